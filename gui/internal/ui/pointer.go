package ui

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
)

// PointerKind says what the mouse did.
type PointerKind uint8

// The kinds.
const (
	PointerMove   PointerKind = iota // over the widget, or anywhere while it holds a press
	PointerDown                      // also with Repeat set, see [Widget.SetAutoRepeat]
	PointerUp                        // of the press that it handled
	PointerCancel                    // that press is over without a release
	PointerLeave                     // it is no longer hovered
)

// Button is a button of the mouse.
type Button uint8

// The buttons.
const (
	ButtonLeft Button = iota
	ButtonRight
	ButtonMiddle
)

// Mods says which modifier keys are down. Ctrl stands for Command too.
type Mods struct{ Shift, Ctrl, Alt bool }

// Pointer is an event of the mouse.
type Pointer struct {
	Mods
	Kind   PointerKind
	Button Button
	At     geom.Vec2 // in the widget's own coordinates
	Screen geom.Vec2
	// Travel is how far the pointer is from where the button went down.
	Travel geom.Vec2
	Clicks int  // 2 for a double click, and so on
	Repeat bool // of a held press
	Inside bool // the pointer is over the widget, or something in it
}

const (
	multiClickTime = 0.4 // seconds
	multiClickSlop = 5   // pixels
)

type mouse struct {
	at, downAt geom.Vec2
	known      bool
	staged     bool // at is on the stage
	mods       Mods
	hit        *Widget // what is under the pointer
	hot        *Widget // the nearest handler at or above it
	entered    []*Widget
	captor     *Widget // holds the press of button
	pressed    *Widget // what the last press hit
	button     Button
	held       uint8 // buttons whose press the interface took
	free       uint8 // buttons whose press went to the game
	clicks     int
	downTime   float64
	nextRepeat float64
	window     *Widget // the active window
	grab       grab
}

// WidgetAt returns what the mouse would hit at a point of the display, or of the stage
// while that listens, or nil.
func (c *Context) WidgetAt(at geom.Vec2) *Widget { return c.widgetOn(c.Listening(), at) }

func (c *Context) widgetOn(staged bool, at geom.Vec2) *Widget {
	c.Layout()
	display := c.side(staged)
	for _, w := range slices.Backward(c.lifted) {
		if w.layer == tipLayer || !w.Showing() || w.Staged() != staged {
			continue
		}
		if hit := w.hitTest(at, w.origin(), display); hit != nil || w.modal {
			return hit
		}
	}
	if c.root.hidden {
		return nil
	} else if !c.stage.on() {
		return c.root.hitTest(at, geom.Vec2{}, display)
	}
	for _, w := range slices.Backward(c.root.stack) {
		if !w.hidden && w.layer == treeLayer && w.Staged() == staged {
			if hit := w.hitTest(at, w.box.Min, display); hit != nil {
				return hit
			}
		}
	}
	return nil
}

// clips returns what clips w, its client children and its other children, given
// what its parent allows.
func (w *Widget) clips(origin geom.Vec2, allowed Rect) (own, client, frame Rect) {
	if !w.clipped {
		allowed = Rect{Max: w.Display()}
	}
	own = allowed.Intersect(skin.At(origin, w.Size()))
	if w.noClip {
		return own, allowed, allowed
	}
	return own, own.Intersect(skin.At(origin.Add(w.client.Min), w.client.Size())), own
}

func (w *Widget) hitTest(at, origin geom.Vec2, allowed Rect) *Widget {
	own, client, frame := w.clips(origin, allowed)
	for _, child := range slices.Backward(w.stack) {
		if child.hidden || child.layer != treeLayer {
			continue
		}
		clip := client
		if child.nonClient {
			clip = frame
		}
		if hit := child.hitTest(at, origin.Add(child.box.Min), clip); hit != nil {
			return hit
		}
	}
	if own.Contains(at) && !w.PassThrough() && !w.rolledUp() {
		return w
	}
	return nil
}

// Hovered reports whether the pointer is over w, or over something in it that
// does not handle the mouse, while nothing else holds a press.
func (w *Widget) Hovered() bool { return w == w.ctx.mouse.hit || w == w.ctx.mouse.hot }

// HoveredWithin reports whether w or anything in it is hovered.
func (w *Widget) HoveredWithin() bool { return w.Contains(w.ctx.mouse.hit) }

// Pressed reports whether w holds a press.
func (w *Widget) Pressed() bool { return w == w.ctx.mouse.captor }

// Capture hands the press that is held, if any, to w; nobody is told.
func (w *Widget) Capture() {
	if m := &w.ctx.mouse; m.held != 0 {
		m.captor.repaintWithOwner()
		m.captor = w
		w.repaintWithOwner()
	}
}

// ReleaseCapture lets go of the press that w holds, so that others are hovered again.
func (w *Widget) ReleaseCapture() {
	if w.Pressed() {
		w.ctx.mouse.captor, w.ctx.shifted = nil, true
		w.repaintWithOwner()
	}
}

// PointerAt returns where the pointer is on the display.
func (c *Context) PointerAt() geom.Vec2 { return c.mouse.at }

// WantsPointer reports whether the mouse is the interface's for now: over a widget,
// holding a press, or under a modal dialog or popup. A drag that began in the game
// stays the game's.
func (c *Context) WantsPointer() bool {
	c.settle()
	m := &c.mouse
	if m.held == 0 && m.free != 0 {
		return false
	}
	return m.hit != nil || m.held != 0 || c.Modal() != nil || c.Popup() != nil
}

// Cursor returns the shape that the pointer should have.
func (c *Context) Cursor() Cursor {
	if c.drag.active {
		return CursorHand
	}
	w := c.mouse.captor
	if w == nil {
		w = c.mouse.hot
	}
	if w == nil {
		return CursorArrow
	}
	if w.grabs() && w.typed() {
		return CursorSizeH
	}
	if chooser, ok := w.Behaviour.(Cursorer); ok {
		return chooser.Cursor(c.mouse.at.Sub(w.origin()))
	}
	return CursorArrow
}

// repaintWithOwner repaints w, which may be nil, and the widgets it is a part of.
func (w *Widget) repaintWithOwner() {
	for ; w != nil; w = w.parent {
		if w.Repaint(); !w.auto {
			return
		}
	}
}

func (c *Context) hover() {
	m := &c.mouse
	var hit, hot *Widget
	if m.known && (m.free == 0 || m.held != 0) {
		hit = c.widgetOn(m.staged, m.at)
	}
	if m.captor != nil && !m.captor.Contains(hit) {
		hit = nil
	}
	for w := hit; w != nil && hot == nil && !hit.Disabled(); w = w.bubble() {
		if _, ok := w.Behaviour.(PointerHandler); ok && (m.captor == nil || m.captor == w) {
			hot = w
		}
	}
	if hit == m.hit && hot == m.hot {
		return
	}
	oldHit, oldHot := m.hit, m.hot
	m.hit, m.hot = hit, hot
	for _, w := range [...]*Widget{oldHit, oldHot, hit, hot} {
		w.repaintWithOwner()
	}
	if oldHot != hot {
		c.send(oldHot, Pointer{Kind: PointerLeave})
	}
	for n := len(m.entered); n > 0 && !m.entered[n-1].Contains(hit); n = len(m.entered) {
		w := m.entered[n-1]
		m.entered = slices.Delete(m.entered, n-1, n)
		w.Emit(Left)
	}
	c.enter(hit)
}

func (c *Context) enter(w *Widget) {
	if w == nil || w == c.root || slices.Contains(c.mouse.entered, w) {
		return
	}
	c.enter(w.parent)
	c.mouse.entered = append(c.mouse.entered, w)
	w.Emit(Entered)
}

// bubble returns who gets the mouse events that w does not handle.
func (w *Widget) bubble() *Widget {
	if w.layer != treeLayer {
		return nil
	}
	return w.parent
}

func (c *Context) send(w *Widget, p Pointer) bool {
	if w == nil || w.destroyed {
		return false
	}
	h, ok := w.Behaviour.(PointerHandler)
	m := &c.mouse
	p.Mods, p.Screen, p.At = m.mods, m.at, m.at.Sub(w.origin())
	p.Button, p.Clicks, p.Travel, p.Inside = m.button, m.clicks, m.at.Sub(m.downAt), w.Contains(m.hit)
	c.handling++
	defer c.handled()
	return c.offerGrab(w, p) || ok && h.Pointer(p)
}

func (c *Context) handled() { c.handling-- }

// MovePointer says where the pointer is, and returns [Context.WantsPointer].
func (c *Context) MovePointer(at geom.Vec2, mods Mods) bool {
	m := &c.mouse
	if !at.IsFinite() {
		return c.WantsPointer()
	}
	at, staged := c.locate(at)
	moved := at != m.at || !m.known || staged != m.staged
	m.at, m.known, m.mods, m.staged = at, true, mods, staged
	if moved {
		c.shifted = true
		c.settle()
		c.tip.moved(c.now)
		c.moveDrag()
		if m.captor != nil {
			c.send(m.captor, Pointer{Kind: PointerMove})
		} else {
			c.send(m.hot, Pointer{Kind: PointerMove})
		}
	}
	return c.WantsPointer()
}

// LosePointer says that there is no pointer, as when the game has captured it.
func (c *Context) LosePointer() {
	if m := &c.mouse; m.known {
		c.cancelPress()
		c.cancelDrag()
		m.known, m.held, m.free, c.shifted = false, 0, 0, true
	}
}

// Press handles a button going down at the pointer, and reports whether the
// interface took it.
func (c *Context) Press(b Button, mods Mods) bool {
	m := &c.mouse
	m.mods = mods
	if !c.WantsPointer() {
		m.free |= 1 << b
		c.blurByClick(nil)
		c.activate(nil)
		return false
	}
	m.held |= 1 << b
	if m.captor != nil {
		return true
	}
	c.handling++
	defer c.handled()
	c.hideTip()
	hit := m.hit
	c.countClick(b, hit)
	if c.closePopupsAround(hit) && c.Popup() == nil && b == ButtonLeft || hit == nil {
		m.pressed = nil
		return true
	}
	c.activate(hit)
	if hit.Disabled() {
		return true
	}
	if b == ButtonLeft && hit.grabs() && hit.typed() {
		c.blurByClick(hit)
	} else {
		c.focusByClick(hit)
	}
	for w := hit; w != nil; w = w.bubble() {
		m.captor = w
		if c.send(w, Pointer{Kind: PointerDown}) {
			m.nextRepeat = c.now + float64(w.repeatDelay)
			w.repaintWithOwner()
			break
		}
		m.captor = nil
	}
	if b == ButtonLeft {
		c.armDrag(hit)
	}
	if b == ButtonLeft && m.clicks == 2 {
		hit.whole().Emit(DoubleClicked)
	}
	c.shifted = true
	return true
}

// whole returns w, or the widget that it is a part of.
func (w *Widget) whole() *Widget {
	for w.auto && w.parent != nil {
		w = w.parent
	}
	return w
}

func (c *Context) countClick(b Button, hit *Widget) {
	m := &c.mouse
	if b != m.button || hit != m.pressed || c.now-m.downTime > multiClickTime || m.at.Distance(m.downAt) > multiClickSlop {
		m.clicks = 0
	}
	m.clicks++
	m.button, m.pressed, m.downTime, m.downAt = b, hit, c.now, m.at
}

// Release handles a button going up.
func (c *Context) Release(b Button, mods Mods) {
	c.settle()
	m := &c.mouse
	taken := m.held&(1<<b) != 0
	m.mods, m.held, m.free, c.shifted = mods, m.held&^(1<<b), m.free&^(1<<b), true
	if b == ButtonLeft {
		c.endDrag(c.dropTarget())
	}
	if !taken || b != m.button {
		return
	}
	c.handling++
	defer c.handled()
	if w := m.captor; w != nil {
		m.captor = nil
		w.repaintWithOwner()
		c.send(w, Pointer{Kind: PointerUp})
	}
	if hit := m.pressed; b == ButtonRight && hit != nil && hit == m.hit && hit.usable() {
		hit.whole().Emit(RightClicked)
		c.offerRightClick(hit)
	}
}

func (c *Context) cancelPress() {
	if w := c.mouse.captor; w != nil {
		w.ReleaseCapture()
		c.send(w, Pointer{Kind: PointerCancel})
	}
}

func (c *Context) repeatPress() {
	m := &c.mouse
	if w := m.captor; w != nil && w.repeats && c.now >= m.nextRepeat {
		m.nextRepeat = max(m.nextRepeat+float64(w.repeatRate), c.now-float64(w.repeatRate))
		c.send(w, Pointer{Kind: PointerDown, Repeat: true})
	}
}

// Wheel handles the wheel, and reports whether the interface took it.
func (c *Context) Wheel(delta geom.Vec2, mods Mods) bool {
	if !c.WantsPointer() {
		return false
	}
	c.mouse.mods = mods
	c.hideTip()
	c.handling++
	defer c.handled()
	hit := c.mouse.hit
	if popup := c.Popup(); popup != nil && (hit == nil || hit.rank() != popupLayer) {
		return true // what it hangs from must not scroll away
	}
	for w := hit; w != nil; w = w.bubble() {
		if h, ok := w.Behaviour.(WheelHandler); ok && !w.Disabled() && h.Wheel(delta) {
			break
		}
	}
	return true
}

// Mods returns the modifiers of the last event of the mouse.
func (c *Context) Mods() Mods { return c.mouse.mods }

// ReleaseAll ends all presses and repeats, as when the window loses the focus.
func (c *Context) ReleaseAll() {
	c.cancelPress()
	c.cancelDrag()
	c.mouse.held, c.mouse.free, c.keys.padHeld = 0, 0, Key{}
	c.KeyUp(Key{})
	c.hideTip()
}
