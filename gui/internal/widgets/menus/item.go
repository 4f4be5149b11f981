package menus

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// An Item is a command, a choice that is on or off, a separator, or the way to a
// submenu. It emits [ui.Clicked], and [ui.Changed] with whether it is checked. The
// menus and the bar that it is in then emit [ui.Accepted] with it.
type Item struct {
	w        *ui.Widget
	shortcut shortcut
	icon     string
	group    int
	gutter   float32 // its menu's room for marks
	dragged  bool    // the press that it holds has left it

	checkable, checked, separator bool
}

func itemClass() *ui.Class {
	return &ui.Class{
		Name: "CEGUI/MenuItem", New: func(w *ui.Widget) ui.Behaviour { return &Item{w: w} },
		Ignored: []string{"AutoPopupTimeout", "PopupOffset", "Selectable", "Selected"},
		Properties: []ui.Property{
			ui.Value("Shortcut", parseShortcut, func(s shortcut) string { return s.text },
				func(it *Item) shortcut { return it.shortcut }, func(it *Item, s shortcut) { it.shortcut = s }),
			ui.StringField("Icon", func(it *Item) *string { return &it.icon }),
			ui.BoolField("Separator", func(it *Item) *bool { return &it.separator }),
			ui.BoolField("Checkable", func(it *Item) *bool { return &it.checkable }),
			ui.Bool("Checked", func(it *Item) bool { return it.checked }, (*Item).setChecked),
			ui.Int("GroupID", func(it *Item) int { return it.group }, (*Item).setGroup),
		},
	}
}

func (it *Item) list() *list {
	if parent := it.w.Parent(); parent != nil {
		if h, ok := parent.Behaviour.(holder); ok {
			return h.common()
		}
	}
	return nil
}

func (it *Item) menu() *Menu { return behaviour[Menu](it.w.Parent()) }
func (it *Item) bar() *Bar   { return behaviour[Bar](it.w.Parent()) }

// Submenu returns the first menu among its children, or nil.
func (it *Item) Submenu() *Menu {
	for _, child := range it.w.Children() {
		if m := behaviour[Menu](child); m != nil {
			return m
		}
	}
	return nil
}

// Widget returns the menu's widget.
func (m *Menu) Widget() *ui.Widget { return m.w }

func (it *Item) choosable() bool {
	return !it.separator && it.w.Visible() && !it.w.Disabled() && !it.w.Destroyed()
}

// repeats reports whether a held shortcut goes on working, as Undo's should.
func (it *Item) repeats() bool { return !it.checkable && it.Submenu() == nil }

func (it *Item) setGroup(group int) {
	it.group, it.checkable = group, it.checkable || group != 0
	if it.checked {
		it.uncheckOthers()
	}
}

func (it *Item) setChecked(on bool) {
	if on == it.checked {
		return
	}
	if it.checked, it.checkable = on, true; on {
		it.uncheckOthers()
	}
	it.w.Repaint()
	it.w.Emit(ui.Changed, on)
}

func (it *Item) uncheckOthers() {
	if it.group == 0 || it.w.Parent() == nil {
		return
	}
	for _, sibling := range it.w.Parent().Children() {
		if other := behaviour[Item](sibling); other != nil && other != it && other.group == it.group {
			other.setChecked(false)
		}
	}
}

// open opens its submenu, if it has one, and for keys lights the first item there.
func (it *Item) open(byKeys bool) {
	sub := it.Submenu()
	if sub == nil || !it.choosable() {
		return
	}
	sub.open(it.w, ui.Rect{}, it.menu() == nil)
	if l := it.list(); l != nil && sub.w.IsPopup() {
		l.light(it)
	}
	if it.w.Repaint(); byKeys && sub.w.IsPopup() && sub.current == nil {
		sub.step(false)
	}
}

// anchor returns the rectangle of the display that its submenu hangs from.
func (it *Item) anchor(sub *Menu) ui.Rect {
	r := it.w.Rect()
	if m := it.menu(); m != nil {
		// The submenu's first item is level with this one.
		r.Min = geom.V2(m.w.Rect().Min.X+2, r.Min.Y-sub.frame().Min.Y)
		r.Max.X = m.w.Rect().Max.X - 2
	}
	return r
}

// PopupClosed implements [ui.PopupWatcher].
func (it *Item) PopupClosed(*ui.Widget) {
	if b := it.bar(); b != nil && b.current == it && !b.w.Focused() && !it.w.Pressed() {
		b.light(nil)
	}
	it.w.Repaint()
}

// choose is what Enter does.
func (it *Item) choose() {
	it.open(true)
	it.Click()
}

// Click closes the menus and emits the item's signals. It does nothing to a
// separator, to a disabled item or to one that has a submenu.
func (it *Item) Click() {
	if !it.choosable() || it.Submenu() != nil {
		return
	}
	if l := it.list(); l != nil {
		top := l.top()
		if open := top.opened(); open != nil {
			open.w.ClosePopup()
		}
		top.w.ClosePopup()
		if b := behaviour[Bar](top.w); b != nil {
			b.giveBack()
		}
	}
	if it.checkable {
		it.setChecked(it.group != 0 || !it.checked)
	}
	it.w.Emit(ui.Clicked)
	for in := it; in != nil && in.list() != nil; in = in.list().above() {
		in.list().w.Emit(ui.Accepted, it.w)
	}
}

// under returns the item under a point of the display, if it is of the same menus.
func (it *Item) under(at geom.Vec2) *Item {
	other := behaviour[Item](it.w.Context().WidgetAt(at))
	if other == it || other != nil && it.list() != nil && other.list() != nil && other.list().top() == it.list().top() {
		return other
	}
	return nil
}

// Pointer implements [ui.PointerHandler]. The item that is pressed follows the press
// into the other items, so that one drag can open a menu and choose from it.
func (it *Item) Pointer(p ui.Pointer) bool {
	switch p.Kind {
	case ui.PointerDown:
		return it.press(p.Button)
	case ui.PointerMove:
		over := it.under(p.Screen)
		if it.dragged = it.dragged || over != it; over != nil {
			over.point()
		}
	case ui.PointerUp:
		if over := it.under(p.Screen); over != nil && (over == it || over.menu() != nil) {
			over.Click()
		} else if it.dragged && over == nil && !it.w.HoveredWithin() {
			it.leave()
		}
	case ui.PointerLeave:
		if !it.w.Pressed() {
			it.leave()
		}
	}
	return true
}

func (it *Item) press(b ui.Button) bool {
	if b != ui.ButtonLeft && it.menu() == nil {
		return false
	}
	it.dragged = false
	if sub := it.Submenu(); sub != nil && sub.w.IsPopup() && it.menu() == nil {
		sub.w.ClosePopup()
	} else {
		it.open(false)
	}
	return true
}

func (it *Item) point() {
	switch m, b := it.menu(), it.bar(); {
	case !it.choosable():
	case m != nil:
		m.point(it)
	case b != nil:
		b.point(it)
	}
}

// leave puts the item's light out, unless the keys or an open submenu need it.
func (it *Item) leave() {
	l, sub := it.list(), it.Submenu()
	if l != nil && l.current == it && (sub == nil || !sub.w.IsPopup()) && (it.bar() == nil || !l.w.Focused()) {
		l.light(nil)
	}
}
