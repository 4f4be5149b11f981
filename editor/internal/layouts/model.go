package layouts

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/editor/internal/code"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/preview"
)

const plainType = "DefaultWindow"

// model is the layout in view. Its document's text is the truth, and all else is made from that.
type model struct {
	view     preview.View
	document *code.Document // nil if there is none

	text     string // that is shown, which during a gesture is not yet the document's
	markup   *markup
	selected *element // nil for none
	path     string   // of the selected window, also while the text has an error
	err      error    // while there is one, markup is nil
	warnings []string

	gesture bool
	origin  string // the document's text when the gesture began
	stale   bool   // the panes have not seen a change yet
}

// show builds a text, and finds the selected window in it.
func (m *model) show(text string) {
	old, selected := m.markup, m.selected
	m.text, m.markup, m.selected, m.stale = text, nil, nil, true
	// The mark says that this is UTF-8, whatever the file declares.
	if m.warnings, m.err = m.view.Show(m.document.File(), []byte("\ufeff"+text)); m.err == nil {
		m.markup, m.err = parse(text)
	}
	if m.err != nil || m.path == "" {
		return
	}
	e, exactly := m.markup.find(m.path)
	if !exactly && selected != nil && len(old.windows) == len(m.markup.windows) {
		e = m.markup.windows[selected.number] // it was renamed
	}
	m.choose(e)
}

// sync follows the document, whose edit ends a gesture.
func (m *model) sync() {
	if m.document == nil || m.gesture && m.document.Source() == m.origin {
		return
	}
	if m.gesture = false; m.document.Source() != m.text {
		m.show(m.document.Source())
	}
}

func (m *model) choose(e *element) {
	if m.selected, m.path, m.stale = e, "", true; e != nil {
		m.path = m.markup.path(e)
		m.view.Reveal(e.number)
	}
}

// box returns where the selected window is.
func (m *model) box() (preview.Box, bool) {
	if m.selected == nil {
		return preview.Box{}, false
	}
	return m.view.Box(m.selected.number)
}

// try shows a text within a change, and selects the window that holds a byte of it.
func (m *model) try(text string, at int) error {
	if m.show(text); m.err != nil {
		return m.err
	}
	m.choose(m.markup.at(at))
	return nil
}

// change makes the texts that edit tries one step to undo. After an error nothing has changed.
func (m *model) change(edit func(text *markup, selected *element) error) error {
	if m.sync(); m.markup == nil {
		return errors.New("no layout is open")
	}
	text, path := m.text, m.path
	err := edit(m.markup, m.selected)
	if err != nil && m.text != text {
		m.path = path
		m.show(text)
	} else if err == nil && !m.gesture {
		m.document.Edit(m.text)
	}
	return err
}

// changeSelected is change for an edit that needs a selection.
func (m *model) changeSelected(edit func(text *markup, selected *element) error) error {
	return m.change(func(text *markup, e *element) error {
		if e == nil {
			return errors.New("no widget is selected")
		}
		return edit(text, e)
	})
}

// begin starts a gesture, whose changes are one step.
func (m *model) begin() {
	m.sync()
	m.gesture, m.origin = true, m.text
}

func (m *model) end(keep bool) {
	if m.sync(); m.gesture && keep {
		m.document.Edit(m.text)
	}
	m.gesture = false
	m.sync()
}

// reshape gives the selected window the lengths that a function makes of its box.
func (m *model) reshape(to func(preview.Box) area) error {
	e := m.selected
	box, ok := m.box()
	if !ok || !e.declared() {
		return fmt.Errorf("%s has no place of its own in this file", m.markup.name(e))
	}
	text, err := m.markup.setArea(e, areaOf(box), to(box))
	if err != nil || text == m.text {
		return err
	}
	return m.try(text, e.start)
}

func (m *model) setArea(to func(preview.Box) area) error {
	return m.changeSelected(func(*markup, *element) error { return m.reshape(to) })
}

// setProperty sets one of the selected window's, unless it does not take the value.
func (m *model) setProperty(name, value string) error {
	return m.changeSelected(func(text *markup, e *element) error {
		before := len(m.warnings)
		if err := m.try(text.setProperty(e, name, value), e.start); err != nil || len(m.warnings) <= before {
			return err
		}
		for _, p := range m.selected.settings(name) {
			for _, warning := range m.warnings {
				if _, cause, own := strings.Cut(warning, fmt.Sprintf(":%d: ", m.markup.line(p))); own {
					return errors.New(cause)
				}
			}
		}
		return nil
	})
}

func (m *model) dropProperty(name string) error {
	return m.changeSelected(func(text *markup, e *element) error { return m.try(text.dropProperty(e, name), e.start) })
}

func (m *model) rename(name string) error {
	name = strings.TrimSpace(name)
	return m.changeSelected(func(text *markup, e *element) error {
		switch {
		case name == text.name(e):
			return nil
		case !e.declared():
			return fmt.Errorf("%s cannot be renamed", text.name(e))
		case name == "":
			return m.try(apply(text.text, e.dropAttribute(text.nameKey())...), e.start)
		case strings.Contains(name, "/") && !text.old:
			return errors.New("a name cannot have a slash")
		case text.namesAround(e.parent)[name]:
			return fmt.Errorf("another widget is called %q", name)
		}
		return m.try(apply(text.text, text.setAttribute(e, text.nameKey(), name)), e.start)
	})
}

func (m *model) retype(typ string) error {
	return m.changeSelected(func(text *markup, e *element) error {
		return m.try(apply(text.text, text.setAttribute(e, "type", typ)), e.start)
	})
}

var errOutermost = errors.New("a layout has one outermost widget, which stays")

func (m *model) remove() error {
	return m.changeSelected(func(text *markup, e *element) error {
		if e.number == 0 {
			return errOutermost
		}
		return m.try(text.drop(e), e.parent.start)
	})
}

// move puts the selected window into another, where it keeps its place on the display if it can.
func (m *model) move(parent, before *element) error {
	return m.changeSelected(func(text *markup, e *element) error {
		switch {
		case e.number == 0 || parent == nil || parent.number < 0:
			return errOutermost
		case e.holds(parent) || parent.imports() || e.isPart():
			return fmt.Errorf("%s cannot go into %s", text.name(e), text.name(parent))
		}
		was, _ := m.box()
		if err := m.try(text.move(e, parent, before)); err != nil {
			return err
		}
		if box, ok := m.box(); !ok || box.Placed || parent == e.parent || !e.declared() {
			return nil
		}
		return m.reshape(func(box preview.Box) area {
			// What would be out of sight in the new parent is brought into it.
			size := was.Rect.Size()
			if was.Placed {
				size = box.Rect.Size()
			}
			corner := was.Rect.Min.Min(box.Base.Max.Sub(size)).Max(box.Base.Min)
			return areaFor(box, rect{Min: corner, Max: corner.Add(size)})
		})
	})
}

// step moves the selected window among its siblings, by -1 or 1.
func (m *model) step(by int) error {
	if m.sync(); m.selected == nil || m.selected.number == 0 {
		return nil
	}
	parent := m.selected.parent
	siblings := append(parent.windows(), nil, nil)
	at := slices.Index(siblings, m.selected)
	return m.move(parent, siblings[max(at+by+max(by, 0), 0)])
}

// offset is how far a copy lies from its original, and a new widget from its parent's corner.
const offset = 16

func (m *model) duplicate() error {
	return m.changeSelected(func(text *markup, e *element) error {
		if e.number == 0 || e.isPart() {
			return errors.New("the outermost widget and parts cannot be duplicated")
		}
		if err := m.try(text.copyInto(text, e, e.parent, e.next())); err != nil || !e.declared() {
			return err
		}
		return m.reshape(func(box preview.Box) area { return areaFor(box, moved(box.Rect, geom.V2(offset, offset))) })
	})
}

func moved(r rect, by geom.Vec2) rect { return rect{Min: r.Min.Add(by), Max: r.Max.Add(by)} }

// holders are the classes that new widgets go into, and texted those that start with a text.
var (
	holders = []string{"Widget", "Window", "Row", "Column", "Grid", "ScrollPane", "Tabs", "GroupBox", "Menu", "MenuBar"}
	texted  = []string{"Button", "CheckBox", "RadioButton", "Label", "Window", "GroupBox", "MenuItem"}
)

// slot returns where a new widget goes: into a window that holds others, or else after it.
func (m *model) slot(near *element) (parent, before *element) {
	switch {
	case near == nil || near.number == 0:
		return m.markup.windows[0], nil
	case !near.imports() && slices.Contains(holders, m.view.Class(near.number)):
		return near, nil
	}
	return near.parent, near.next()
}

// paste adds the window that a text has.
func (m *model) paste(clipboard string) error {
	return m.change(func(text *markup, e *element) error {
		wrapped := "<GUILayout><Window>\n" + clipboard + "</Window></GUILayout>"
		if text.dialog {
			wrapped = "<dialog>\n" + clipboard + "</dialog>"
		}
		source, err := parse(wrapped)
		if err != nil || len(source.windows) < 2 {
			return errors.New("the clipboard holds no widget of a layout")
		}
		source.old = text.old
		parent, before := m.slot(e)
		return m.try(text.copyInto(source, source.windows[1], parent, before))
	})
}

// add makes a widget by another, which may be nil, and at a point of the display if one is given.
func (m *model) add(typ string, near *element, at *geom.Vec2) error {
	return m.change(func(text *markup, _ *element) error {
		parent, before := m.slot(near)
		if near != nil && m.view.Class(near.number) == "MenuItem" && strings.HasSuffix(typ, "PopupMenu") {
			parent, before = near, nil
		}
		paged := m.view.Class(parent.number) == "Tabs"
		if err := m.try(text.add(typ, parent, before)); err != nil {
			return err
		}
		e, class := m.selected, m.view.Class(m.selected.number)
		if paged || slices.Contains(texted, class) && !strings.HasSuffix(typ, "Separator") && !strings.HasSuffix(typ, "ImageButton") {
			if err := m.try(m.markup.setProperty(e, "Text", typ[strings.LastIndexByte(typ, '/')+1:]), e.start); err != nil {
				return err
			}
		}
		return m.reshape(func(box preview.Box) area {
			return firstArea(box, slices.Contains(holders, class) && !strings.HasPrefix(class, "Menu") && !strings.HasSuffix(typ, "Separator"), text.dialog, at)
		})
	})
}

// firstArea gives a new widget a place, and a size unless it has a fitting one.
func firstArea(box preview.Box, holder, fixed bool, at *geom.Vec2) area {
	a, size := areaOf(box), box.Rect.Size()
	if box.Placed {
		return a
	}
	corner := geom.V2(offset, offset)
	if at != nil {
		corner = at.Sub(box.Base.Min)
	}
	a[0], a[1] = length{Pixels: round(corner.X)}, length{Pixels: round(corner.Y)}
	switch {
	case holder:
		a[2], a[3] = length{Pixels: 240}, length{Pixels: 160}
	case size.X < 1 || size.Y < 1 || size == box.Base.Size():
		a[2], a[3] = length{Pixels: 120}, length{Pixels: 32}
	case fixed:
		a[2], a[3] = length{Pixels: size.X}, length{Pixels: size.Y}
	}
	return a
}
