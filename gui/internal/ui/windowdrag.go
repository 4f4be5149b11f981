package ui

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// gripAt returns the edges that a press at a point would drag.
func (f *Window) gripAt(at geom.Vec2) geom.Vec2 {
	size := f.w.Size()
	if !f.Resizable || !f.framed || f.rolledUp || f.w.placed || !f.w.Bounds().Contains(at) {
		return geom.Vec2{}
	}
	side := func(at, length, reach float32) float32 {
		switch {
		case at < reach:
			return -1
		case at >= length-reach:
			return 1
		}
		return 0
	}
	if side(at.X, size.X, f.border) == 0 && side(at.Y, size.Y, f.border) == 0 {
		return geom.Vec2{}
	}
	return geom.V2(side(at.X, size.X, cornerReach*f.border), side(at.Y, size.Y, cornerReach*f.border))
}

// Cursor shows which way an edge moves.
func (f *Window) Cursor(at geom.Vec2) Cursor {
	grip := f.grip
	if !f.w.Pressed() {
		grip = f.gripAt(at)
	}
	switch {
	case grip.X != 0 && grip.Y != 0:
		return CursorSizeCorner
	case grip.X != 0:
		return CursorSizeH
	case grip.Y != 0:
		return CursorSizeV
	}
	return CursorArrow
}

// Pointer sizes the window by its edges.
func (f *Window) Pointer(p Pointer) bool {
	switch {
	case p.Kind == PointerDown && !p.Repeat:
		if f.grip = f.gripAt(p.At); p.Button != ButtonLeft || f.grip == (geom.Vec2{}) {
			return false
		}
		f.begin()
	case p.Kind == PointerMove && f.w.Pressed():
		f.resize(p.Travel)
	case p.Kind == PointerUp && f.w.box != f.start:
		f.w.Emit(Resized)
	}
	return true
}

func (f *Window) begin() { f.start, f.startArea = f.w.box, f.w.area }

func (f *Window) resize(travel geom.Vec2) {
	w, old := f.w, f.start.Size()
	least := geom.V2(2*graspable, max(f.frame.Y, graspable)).Min(old)
	size := w.Limit(old.Add(travel.Scale(f.grip)).Max(least))
	at, base := f.start.Min, w.base()
	if f.grip.X < 0 {
		at.X += old.X - size.X
	}
	if f.grip.Y < 0 {
		// The title bar must not leave by the top.
		size.Y = min(size.Y, max(old.Y, f.start.Max.Y-base.Min.Y))
		at.Y += old.Y - size.Y
	}
	// The scales stay, so that the window still follows its parent.
	s, room := f.startArea.Size, base.Size()
	s.X.Offset, s.Y.Offset = size.X-float32(s.X.Scale*room.X), size.Y-float32(s.Y.Scale*room.Y)
	w.SetSize(s)
	f.moveTo(at)
}

// moveTo changes the offsets so that the box has its corner at a place.
func (f *Window) moveTo(at geom.Vec2) {
	by, p := at.Sub(f.w.NaturalBox().Min), f.w.area.Position
	p.X.Offset += by.X
	p.Y.Offset += by.Y
	f.w.SetPosition(p)
}

func (f *Window) drag(travel geom.Vec2) {
	base, size := f.w.base(), f.start.Size()
	least := geom.V2(base.Min.X+min(0, 2*graspable-size.X), base.Min.Y).Min(f.start.Min)
	most := base.Max.Sub(geom.V2(graspable, graspable)).Max(f.start.Min)
	f.moveTo(roundVec(f.start.Min.Add(travel).Max(least).Min(most)))
}

// Active reports whether w holds the window that was last clicked or focused, or is that.
func (w *Widget) Active() bool { return w.Contains(w.ctx.mouse.window) }

// Activate makes the window around w the active one and raises it, as a click does.
func (w *Widget) Activate() { w.ctx.activate(w) }

// activate makes the window around w the active one, and raises what rises.
func (c *Context) activate(w *Widget) {
	var window *Widget
	for ; w != nil; w = w.parent {
		if _, ok := w.Behaviour.(*Window); ok && window == nil {
			window = w
		}
		if (w.rises || window != nil && w.look == nil && w.PassThrough() && w.holdsOnlyWindows()) && w.reorders {
			w.Raise()
		}
	}
	if old := c.mouse.window; old != window {
		c.mouse.window = window
		for _, changed := range [...]*Widget{old, window} {
			for ; changed != nil; changed = changed.parent {
				if _, ok := changed.Behaviour.(*Window); ok {
					changed.Repaint()
					changed.Part(titlePart).Repaint()
				}
			}
		}
	}
}

// holdsOnlyWindows reports whether w is a mere sheet around windows, as the root
// of a layout often is. It has to rise for them to come to the front.
func (w *Widget) holdsOnlyWindows() bool {
	return !slices.ContainsFunc(w.children, func(child *Widget) bool {
		_, ok := child.Behaviour.(*Window)
		return !ok
	})
}

// title is the behaviour of a title bar.
type title struct {
	w     *Widget
	drags bool
}

func newTitle(w *Widget) Behaviour {
	w.onTop = true
	return &title{w: w, drags: true}
}

func (t *title) window() *Window {
	if t.w.parent == nil {
		return nil
	}
	f, _ := t.w.parent.Behaviour.(*Window)
	return f
}

func (t *title) State() string {
	switch {
	case t.w.Disabled():
		return t.w.FirstState("Disabled", "Inactive")
	case t.w.parent.Active():
		return "Active"
	}
	return t.w.FirstState("Inactive", "Active")
}

// edge reports whether a point of the bar is on the rim that sizes the window.
func (t *title) edge(f *Window, at geom.Vec2) bool {
	at, rim := at.Add(t.w.box.Min), f.border/2
	return f.gripAt(at) != geom.Vec2{} && (at.X < rim || at.Y < rim || at.X >= f.w.Size().X-rim)
}

func (t *title) Cursor(at geom.Vec2) Cursor {
	if f := t.window(); f != nil && !t.w.Pressed() && t.edge(f, at) {
		return f.Cursor(at.Add(t.w.box.Min))
	}
	return CursorArrow
}

func (t *title) Pointer(p Pointer) bool {
	f := t.window()
	switch {
	case f == nil || p.Button != ButtonLeft:
		return false
	case p.Kind == PointerDown && !p.Repeat:
		if t.edge(f, p.At) {
			return false
		}
		if f.begin(); p.Clicks%2 == 0 && f.rolls {
			f.SetRolledUp(!f.rolledUp)
		}
	case p.Kind == PointerMove && t.w.Pressed() && t.drags && f.Movable && !f.w.placed:
		f.drag(p.Travel)
	case p.Kind == PointerUp && f.w.box != f.start:
		f.w.Emit(Moved)
	}
	return true
}
