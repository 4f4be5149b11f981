package layouts

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/editor/internal/inspector"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/preview"
)

// unset is the choice that leaves a property out.
const unset = "(default)"

// Of the properties that every widget has, these are in the first section, in Layout, and in none.
var (
	basicProperties  = strings.Fields("Text TooltipText Visible Disabled Font FontSize Alpha")
	layoutProperties = strings.Fields("HorizontalAlignment VerticalAlignment Stretch ColumnSpan Margin Padding MinSize MaxSize")
	otherSpellings   = strings.Fields("MarginProperty GridSize")
)

// properties is the panel that edits the selected widget.
type properties struct {
	*workspace
	pane   *shell.Pane
	empty  gui.Label
	scroll gui.ScrollPane
	sheet  *inspector.Sheet
	values map[string]preview.Property
	shape  string // all that the choice of controls depends on
}

func (p *properties) build(w *workspace) {
	p.workspace, p.pane = w, w.s.Panel(shell.Right, "Widget", "widget")
	p.empty = hint(p.pane, "Select a widget of a layout.")
	p.scroll = gui.Add[gui.ScrollPane](p.pane, "scroll")
	p.scroll.SetStretch(1)
	p.sheet = inspector.NewSheet(p.scroll, w.c, w.s)
	p.sheet.Drag = func(string) func(bool) {
		w.begin()
		return w.end
	}
}

func (p *properties) refresh() {
	var all []preview.Property
	var shape strings.Builder
	e := p.selected
	if e != nil {
		fmt.Fprint(&shape, p.document.File(), e.number, e.tag, p.markup.typeOf(e))
	}
	if p.values = map[string]preview.Property{}; e != nil && !e.imports() {
		for _, property := range p.view.Properties(e.number) {
			if property, ok := p.asWritten(e, property); ok {
				all, p.values[property.Name] = append(all, property), property
				fmt.Fprint(&shape, property.Name, property.Kind, len(property.Words))
			}
		}
	}
	p.empty.SetVisible(e == nil)
	p.scroll.SetVisible(e != nil)
	if shape.String() == p.shape {
		p.sheet.Refresh()
		return
	}
	p.shape = shape.String()
	if p.sheet.Clear(); e != nil && e == p.selected {
		p.fill(e, all)
	}
}

// asWritten gives a property the value of the text. One that its control could not show, such as a binding, is a text.
func (p *properties) asWritten(e *element, property preview.Property) (_ preview.Property, listed bool) {
	name := property.Name
	if p.markup.dialog {
		listed = dialogAttributes[name] != ""
	} else {
		listed = areaProperties[name] == nil && !slices.Contains(otherSpellings, name)
	}
	value, written := p.markup.property(e, name)
	if property.Kind == preview.Choice {
		words := slices.DeleteFunc(slices.Clone(property.Words), func(word string) bool { return word == "" })
		if written && !slices.Contains(words, value) {
			words = append(words, value)
		}
		property.Words, property.Default = append([]string{unset}, words...), unset
	} else if property.Kind == preview.Text && name != "Text" {
		property.Default = readable(property.Default)
	}
	if !written && (property.Kind == preview.Text || property.Kind == preview.Choice) {
		property.Value = property.Default
	} else if written {
		property.Value = value
	}
	if _, ok := typed(property.Kind, property.Value); !ok {
		property.Kind = preview.Text
	}
	return property, listed
}

// readable writes CEGUI's lengths as people do.
func readable(value string) string {
	var words []string
	for _, found := range unified.FindAllString(value, -1) {
		l, _ := parseLength(found) // the interface wrote it
		words = append(words, plainLength(l))
	}
	switch {
	case words == nil:
		return value
	case strings.Contains(value, "top:") && len(words) == 4:
		words = []string{words[1], words[0], words[3], words[2]}
	}
	return strings.Join(words, " ")
}

// typed returns a property's text as the value of a control.
func typed(kind preview.Kind, text string) (value any, ok bool) {
	switch kind {
	case preview.Bool:
		on, err := cegui.ParseBool(text)
		return on, err == nil || text == ""
	case preview.Int, preview.Number:
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		return number, err == nil || text == ""
	case preview.Colour:
		corners, err := cegui.ParseCorners(text)
		channel := func(shift int) float32 { return float32(corners[0]>>shift&0xff) / 0xff }
		even := corners == cegui.Corners{corners[0], corners[0], corners[0], corners[0]}
		return geom.Color{R: channel(16), G: channel(8), B: channel(0), A: channel(24)}, err == nil && even || text == ""
	}
	return text, true
}

// spelt undoes typed.
func spelt(value any) string {
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 32)
	case geom.Color:
		rgba := strings.ToUpper(v.Hex()[1:] + "ff")
		return rgba[6:8] + rgba[:6]
	}
	return fmt.Sprint(value)
}

func (p *properties) fill(e *element, all []preview.Property) {
	class, _ := p.c.Registry.Class(p.view.Class(e.number)) // the interface has registered it
	first := p.sheet.Section(class.Name, class.Doc)
	name := inspector.Field{Name: "Name", Get: func() any {
		if p.selected == nil {
			return ""
		}
		return p.markup.name(p.selected)
	}}
	if e.declared() {
		name.Set = func(v any) error { return p.rename(spelt(v)) }
	}
	first.Add(name)
	if typ := p.markup.typeOf(e); e.tag == "Window" {
		types := p.view.Types()
		if !slices.Contains(types, typ) {
			types = append(types, typ)
		}
		first.Add(inspector.Field{Name: "Type", Choices: types, Get: func() any { return typ }, Set: func(v any) error { return p.retype(spelt(v)) }})
	}
	listed := map[string]bool{}
	add := func(section func() *inspector.Section, names []string, wanted func(preview.Property) bool) {
		for _, property := range all {
			if wanted != nil && wanted(property) {
				names = append(slices.Clip(names), property.Name)
			}
		}
		var made *inspector.Section
		for _, name := range names {
			if _, has := p.values[name]; has && !listed[name] {
				if listed[name] = true; made == nil {
					made = section()
				}
				made.Add(p.field(name))
			}
		}
	}
	folded := func(title, doc string) func() *inspector.Section {
		return func() *inspector.Section {
			section := p.sheet.Section(title, doc)
			section.Fold()
			return section
		}
	}
	themed := func(property preview.Property) bool {
		return property.FromLook && !strings.HasSuffix(property.Name, "Formatting") && property.Kind != preview.Image
	}
	add(func() *inspector.Section { return first }, basicProperties, nil)
	if e.declared() {
		section := p.sheet.Section("Layout", "Where it is in its parent.")
		for i, name := range [...]string{"X", "Y", "Width", "Height"} {
			section.Add(p.lengthField(i, name))
		}
		add(func() *inspector.Section { return section }, layoutProperties, nil)
	}
	add(func() *inspector.Section { return p.sheet.Section("Behaviour", "What only this kind of widget has.") }, nil,
		func(property preview.Property) bool { return !property.Common && !themed(property) })
	add(folded("Look", "What its skin lets it change."), nil, themed)
	add(folded("More", "What every widget has."), nil, func(preview.Property) bool { return true })
}

func (p *properties) field(name string) inspector.Field {
	property := p.values[name]
	read := func(text string) any {
		value, _ := typed(property.Kind, text) // asWritten has chosen the kind by it
		return value
	}
	f := inspector.Field{
		Name: name, Doc: "The property " + name + ".", Choices: property.Words,
		Get:     func() any { return read(p.values[name].Value) },
		Default: func() any { return read(property.Default) },
		Set: func(value any) error {
			defer p.follow()
			if value == read(property.Default) {
				return p.dropProperty(name)
			}
			return p.setProperty(name, spelt(value))
		},
	}
	if property.Kind == preview.Int {
		f.Type = reflect.TypeFor[int32]()
	} else if name == "Alpha" && property.Kind == preview.Number {
		f.Max = 1
	}
	return f
}

// follow reads the values again at once, as the sheet does after a Set.
func (p *properties) follow() {
	if e := p.selected; e != nil {
		for _, property := range p.view.Properties(e.number) {
			p.values[property.Name], _ = p.asWritten(e, property)
		}
	}
}

func (p *properties) lengthField(i int, name string) inspector.Field {
	const spelling = "Pixels, a share of the parent, or both, as in 100%-20. "
	return inspector.Field{
		Name: name, Doc: spelling + [...]string{"A row, a column or a grid ignores it.", "With 0 the content decides."}[i/2],
		Get: func() any {
			box, _ := p.box()
			return plainLength(areaOf(box)[i])
		},
		Set: func(value any) error {
			l, err := parseLength(spelt(value))
			if err != nil && spelt(value) != "" {
				return err
			}
			return p.setArea(func(box preview.Box) area {
				a := areaOf(box)
				a[i] = l
				return a
			})
		},
	}
}
