package lists

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// Pointer implements [ui.PointerHandler].
func (l *List) Pointer(p ui.Pointer) bool {
	if l.combo != nil {
		return l.combo.pointAtList(p)
	}
	if p.Kind == ui.PointerMove && l.pointed() != l.hover {
		l.w.Repaint()
	}
	if p.Kind != ui.PointerDown || p.Button == ui.ButtonMiddle {
		return false
	}
	m := l.m
	switch index := m.indexAt(l.rowAt(p.At)); {
	case index < 0 || m.Item(index).Disabled:
	case p.Button == ui.ButtonRight:
		// A menu that opens now is for all that is selected, if this is a part of it.
		if !m.IsSelected(index) {
			l.choose(index, ui.Mods{})
		}
	case p.Clicks == 2 && index == m.cursor && m.IsSelected(index) && (!m.multiple || !p.Ctrl && !p.Shift):
		l.w.Emit(ui.Accepted, index)
	default:
		l.choose(index, p.Mods)
	}
	return true
}

// choose selects as a click on an item does.
func (l *List) choose(index int, mods ui.Mods) {
	switch m := l.m; {
	case m.multiple && mods.Shift && m.anchor >= 0:
		m.span(m.rowOf(m.anchor), m.rowOf(index), mods.Ctrl)
	case m.multiple && mods.Ctrl:
		m.mark(index, !m.IsSelected(index))
		m.anchor = index
	default:
		m.only(index)
	}
	l.goTo(index)
}

// goTo moves the cursor.
func (l *List) goTo(index int) {
	l.m.cursor = index
	l.ScrollTo(index)
	l.m.announce(chosen)
}

// page returns how many rows Page Down goes.
func (l *List) page() int { return max(1, int(l.view().Height()/l.height)-1) }

// Wheel implements [ui.WheelHandler].
func (l *List) Wheel(delta geom.Vec2) bool { return l.scroller.Wheel(delta) }

// Key implements [ui.KeyHandler].
func (l *List) Key(k ui.Key) bool {
	m := l.m
	if l.combo != nil || !l.w.Focused() || k.Alt {
		return false
	}
	if to, moves := m.walk(k.Name, m.cursor, l.page()); moves {
		switch {
		case to < 0:
			// A gamepad has no Tab, so a fresh press at either end leaves the list.
			return m.count > 0 && (!k.Pad || k.Repeat)
		case m.multiple && !k.Shift && (k.Ctrl || k.Pad):
			l.goTo(to)
		default:
			l.choose(to, k.Mods)
		}
		return true
	}
	switch k.Name {
	case "left", "right":
		return l.scroller.Key(k)
	case "selectall":
		if !m.multiple || k.Shift {
			return false
		}
		m.span(0, m.count-1, false)
		m.announce(chosen)
		l.wanted = -1 // the view stays where it is
		return true
	case "enter", "space":
		return l.press(k)
	}
	return false
}

// press handles Enter, Space and a gamepad's A on the item with the cursor.
func (l *List) press(k ui.Key) bool {
	m, index, space := l.m, l.m.cursor, k.Name == "space"
	switch {
	case index < 0 || m.Item(index).Disabled:
		return false
	case k.Repeat || space && l.search.active(l.w.Context().Now()):
	case space || k.Pad && m.multiple:
		l.choose(index, ui.Mods{Ctrl: true})
	default:
		if !m.IsSelected(index) {
			l.choose(index, ui.Mods{})
		}
		l.w.Emit(ui.Accepted, index)
	}
	return true
}

// Search implements [ui.Searcher].
func (l *List) Search(text string) {
	if index := l.search.find(l.m, l.m.cursor, text); index >= 0 {
		l.choose(index, ui.Mods{})
	}
}
