package menus

import (
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

const (
	// submenuDelay is the seconds that the pointer rests on an item before submenus
	// follow it. It lets the pointer cut across other items on its way into one.
	submenuDelay = 0.25
	// stripHeight is the room at each end of a menu that is too long, where the pointer scrolls it.
	stripHeight = 16
	stripSpeed  = 400 // pixels a second
	wheelStep   = 60  // pixels a notch
)

// A Menu is a column of items. It is hidden until it is opened.
type Menu struct {
	list
	fits    bool // it takes the size of its items
	context bool

	// Where it hangs while it is open, on the display.
	anchor ui.Rect
	below  bool

	view           ui.Rect
	scroll, excess float32
	drift          float32 // the way that the pointer scrolls it
	wait           float32 // seconds until submenus follow the pointer
}

// An Anchorer says where in itself a context menu that a key opens should hang.
type Anchorer interface{ MenuAnchor() ui.Rect }

func newMenu(w *ui.Widget) ui.Behaviour {
	w.SetVisible(false)
	w.SetClipped(false)
	w.SetCommands(true)
	return &Menu{list: list{w: w, spacing: 2}, fits: true}
}

// IsContext reports whether a right click on its parent opens it.
func (m *Menu) IsContext() bool { return m.context }

// SetContext makes a right click on its parent open it.
func (m *Menu) SetContext(on bool) { m.context = on }

// OpenAt opens it with a corner at a point of the display.
func (m *Menu) OpenAt(at geom.Vec2) { m.OpenBelow(ui.Rect{Min: at, Max: at}) }

// OpenBelow opens it below a rectangle of the display, or above if there is no room.
// A submenu opens at its item, and only if that shows.
func (m *Menu) OpenBelow(anchor ui.Rect) {
	if it := m.above(); it != nil {
		it.open(false)
		return
	}
	m.w.ClosePopup()
	m.open(nil, anchor, true)
	if m.w.Context().KeysInUse() {
		m.step(false)
	}
}

func (m *Menu) open(owner *ui.Widget, anchor ui.Rect, below bool) {
	if m.w.IsPopup() || m.w.Parent() == nil || !m.w.Parent().Showing() || m.w.Disabled() {
		return
	}
	m.anchor, m.below, m.scroll = anchor, below, 0
	m.light(nil)
	m.w.OpenPopup(owner)
	m.w.Context().SetFocus(m.w)
	m.w.Relayout()
}

// PopupClosed implements [ui.PopupWatcher].
func (m *Menu) PopupClosed(*ui.Widget) {
	m.light(nil)
	m.wait, m.drift = 0, 0
	m.w.Relayout()
}

// gutter returns the room at the left of the items, if any of them has a mark or an icon.
func (m *Menu) gutter() (width float32) {
	for it := range m.items() {
		if it.checkable || it.icon != "" {
			width = max(width, skin.Round(it.w.Font().Height+markGap))
		}
	}
	return width
}

// content returns the size of all the items.
func (m *Menu) content() (size geom.Vec2) {
	var keys float32
	for it := range m.items() {
		own := it.size()
		size = geom.V2(max(size.X, own.X), size.Y+own.Y+m.spacing)
		keys = max(keys, it.shortcutWidth())
	}
	return geom.V2(size.X+m.gutter()+keys, max(size.Y-m.spacing, 0))
}

// box returns where the menu belongs in its parent.
func (m *Menu) box(content geom.Vec2) ui.Rect {
	box, display := m.w.NaturalBox(), m.w.Display()
	size := box.Size()
	if m.fits {
		frame := m.frame()
		size = m.w.Limit(content.Add(frame.Min).Add(frame.Max))
	}
	size = size.Min(display)
	if !m.w.IsPopup() {
		return skin.At(box.Min, size)
	}
	// Where there is no room it takes the other side. The core keeps it on the display.
	a := m.anchor
	if it := m.above(); it != nil {
		a = it.anchor(m)
	}
	at := geom.V2(a.Max.X, a.Min.Y)
	if m.below {
		if at = geom.V2(a.Min.X, a.Max.Y); at.Y+size.Y > display.Y && a.Min.Y >= size.Y {
			at.Y = a.Min.Y - size.Y
		}
		if at.X+size.X > display.X && a.Max.X >= size.X {
			at.X = a.Max.X - size.X
		}
	} else if at.X+size.X > display.X && a.Min.X >= size.X {
		at.X = a.Min.X - size.X
	}
	at = at.Min(display.Sub(size)).Max(geom.Vec2{})
	return skin.At(at.Sub(m.w.Parent().Rect().Min), size)
}

// Arrange implements [ui.Arranger]. A menu also places itself, as its parent may be anything.
func (m *Menu) Arrange() {
	content := m.content()
	if m.w.Parent() != nil {
		m.w.Place(m.box(content))
	}
	m.view = m.w.NamedArea(itemArea)
	if m.excess = 0; content.Y > m.view.Height()+1 {
		m.view.Min.Y, m.view.Max.Y = m.view.Min.Y+stripHeight, m.view.Max.Y-stripHeight
		m.excess = content.Y - m.view.Height()
	}
	m.scroll = geom.Clamp(m.scroll, 0, m.excess)
	gutter, y := m.gutter(), skin.Round(m.view.Min.Y-m.scroll)
	for it := range m.items() {
		height := it.size().Y
		it.setGutter(gutter)
		it.w.Place(skin.At(geom.V2(m.view.Min.X, y), geom.V2(m.view.Width(), height)))
		y += skin.Round(height + m.spacing)
	}
	m.w.Repaint()
}

// ClientArea implements [ui.ClientAreaer].
func (m *Menu) ClientArea() ui.Rect {
	if m.excess > 0 {
		return m.view
	}
	return m.w.Bounds()
}

// Paint implements [ui.Painter].
func (m *Menu) Paint(p *skin.Painter) {
	p.State(m.w.EnabledState())
	if it := m.beside(nil, false); it != nil { // it lends its colour
		v := m.view
		if m.scroll > 0 {
			it.drawMark(p, "Carina/Up", skin.R(v.Min.X, v.Min.Y-stripHeight, v.Max.X, v.Min.Y), it.ink(normal))
		}
		if m.scroll < m.excess {
			it.drawMark(p, "Carina/Down", skin.R(v.Min.X, v.Max.Y, v.Max.X, v.Max.Y+stripHeight), it.ink(normal))
		}
	}
}

func (m *Menu) scrollBy(pixels float32) {
	if to := geom.Clamp(m.scroll+pixels, 0, m.excess); to != m.scroll {
		m.scroll = to
		m.closeSubmenu()
		m.w.Relayout()
	}
}

func (m *Menu) closeSubmenu() {
	if open := m.opened(); open != nil {
		open.w.ClosePopup()
	}
}

// Wheel implements [ui.WheelHandler].
func (m *Menu) Wheel(delta geom.Vec2) bool {
	m.scrollBy(-delta.Y * wheelStep)
	return true
}

// Pointer implements [ui.PointerHandler].
func (m *Menu) Pointer(p ui.Pointer) bool {
	switch m.drift = 0; {
	case m.excess == 0 || p.Kind == ui.PointerLeave || !p.Inside:
	case p.At.Y < m.view.Min.Y:
		m.drift = -1
	case p.At.Y >= m.view.Max.Y:
		m.drift = 1
	}
	m.w.SetTicking(true)
	return true
}

// point follows the pointer onto an item.
func (m *Menu) point(it *Item) {
	if it != m.current {
		m.light(it)
		m.wait = submenuDelay
		m.w.SetTicking(true)
	}
	// The pointer has arrived, whatever it crossed.
	for above := m.above(); above != nil && above.menu() != nil; above = above.menu().above() {
		above.menu().light(above)
		above.menu().wait = 0
	}
}

// Tick implements [ui.Ticker].
func (m *Menu) Tick(dt float32) {
	m.scrollBy(m.drift * stripSpeed * dt)
	if m.wait > 0 {
		if m.wait -= dt; m.wait <= 0 && m.current != nil {
			if m.opened() != m.current.Submenu() {
				m.closeSubmenu()
			}
			m.current.open(false)
		}
	}
	m.w.SetTicking(m.wait > 0 || m.drift != 0)
}

// moveTo lights an item for the keys, and scrolls to it.
func (m *Menu) moveTo(it *Item) {
	if m.wait = 0; it == nil {
		return
	}
	m.light(it)
	m.w.Context().Layout()
	box := it.w.Box()
	m.scrollBy(min(box.Min.Y-m.view.Min.Y, max(0, box.Max.Y-m.view.Max.Y)))
}

func (m *Menu) step(back bool) { m.moveTo(m.beside(m.current, back)) }

// FocusChanged implements [ui.FocusWatcher], for a menu that is shown without being opened.
func (m *Menu) FocusChanged(focused bool) {
	switch {
	case m.w.IsPopup():
	case focused && m.current == nil:
		m.step(false)
	case !m.w.FocusedWithin():
		m.light(nil)
	}
}

// Key implements [ui.KeyHandler].
func (m *Menu) Key(k ui.Key) bool {
	if !m.w.Focused() || k.Ctrl || k.Alt {
		return false
	}
	it, bar := m.current, behaviour[Bar](m.top().w)
	switch {
	case k.Name == "up" || k.Name == "down":
		m.step(k.Name == "up")
	case k.Name == "home" || k.Name == "pageup":
		m.moveTo(m.beside(nil, false))
	case k.Name == "end" || k.Name == "pagedown":
		m.moveTo(m.beside(nil, true))
	case k.Name == "enter" || k.Name == "space":
		if it != nil && !k.Repeat {
			it.choose()
		}
	case k.Name == "right" && it != nil && it.Submenu() != nil:
		it.open(true)
	case k.Name == "left" && m.above() != nil && m.above().menu() != nil:
		m.w.ClosePopup()
	case k.Name == "left" || k.Name == "right" || k.Name == "previous" || k.Name == "next":
		if bar != nil {
			bar.step(k.Name == "left" || k.Name == "previous")
		}
		return m.w.IsPopup()
	default:
		return false
	}
	return true
}

// Search implements [ui.Searcher]: a letter lights the next item that starts with it.
func (m *Menu) Search(text string) {
	it := m.current
	for range m.items() {
		if it = m.beside(it, false); it != nil && strings.HasPrefix(strings.ToLower(it.w.Text()), strings.ToLower(text)) {
			m.moveTo(it)
			return
		}
	}
}

// Shortcut implements [ui.Commander]. A context menu has its keys while the focus is
// in its parent, and any other only while it shows.
func (m *Menu) Shortcut(k ui.Key) bool {
	near := m.context && m.w.Owner().FocusedWithin()
	switch {
	case m.above() != nil || !near && !m.w.Visible():
		return false
	case m.w.Visible() || k.Name != "menu" && (k.Name != "f10" || !k.Shift):
		return m.shortcut(k)
	}
	focus := m.w.Context().Focus()
	anchor := focus.Rect()
	if a, ok := focus.Behaviour.(Anchorer); ok {
		anchor = a.MenuAnchor().Move(anchor.Min)
	}
	m.open(nil, anchor, true)
	m.step(false)
	return true
}

// RightClick implements [ui.Commander].
func (m *Menu) RightClick() bool {
	if m.context {
		m.OpenAt(m.w.Context().PointerAt())
	}
	return m.context
}
