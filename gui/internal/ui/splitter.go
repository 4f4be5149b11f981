package ui

import "github.com/carina-engine/carina/geom"

// splitterStep is how many pixels an arrow key moves a splitter.
const splitterStep = 16

func splitterClass() *Class {
	return &Class{Name: "Splitter", Focus: KeyFocus, New: func(w *Widget) Behaviour { return &Splitter{w: w} }}
}

// Splitter is the behaviour of a bar in a row or a column that shares the room between its two neighbours.
type Splitter struct {
	w    *Widget
	from float32 // the size of the neighbour before it, at the press
}

// sides returns the neighbours and the axis that they follow each other on.
func (s *Splitter) sides() (before, after *Widget, axis int, ok bool) {
	if s.w.parent == nil {
		return nil, nil, 0, false
	}
	c, ok := s.w.parent.Behaviour.(*Container)
	if !ok || c.kind == gridKind {
		return nil, nil, 0, false
	}
	passed := false
	for _, sibling := range s.w.parent.children {
		switch {
		case sibling == s.w:
			passed = true
		case !sibling.flows():
		case !passed:
			before = sibling
		case after == nil:
			after = sibling
		}
	}
	return before, after, int(c.kind), before != nil && after != nil
}

// moveTo gives the neighbour before it a size, within the limits of both.
func (s *Splitter) moveTo(size float32) (moved bool) {
	before, after, axis, ok := s.sides()
	if !ok {
		return false
	}
	s.w.ctx.Layout()
	along := func(v geom.Vec2) float32 { return axes(v)[axis] }
	was := along(before.Size())
	both := was + along(after.Size())
	least, most := before.limits()
	otherLeast, otherMost := after.limits()
	// A size of 0 would mean the preferred one.
	low, high := max(along(least), both-along(otherMost), 1), min(along(most), both-max(along(otherLeast), 1))
	if size = min(max(size, low), high); low > high || size == was {
		return false
	}
	// With every child at the size that it asks for, there is no room left to share.
	for _, sibling := range s.w.parent.children {
		if sibling.flows() && sibling.stretch > 0 {
			sibling.setLength(axis, max(along(sibling.Size()), 1))
		}
	}
	before.setLength(axis, size)
	after.setLength(axis, both-size)
	return true
}

// setLength sets the width or the height alone.
func (w *Widget) setLength(axis int, pixels float32) {
	_ = w.SetProperty([2]string{"Width", "Height"}[axis], FormatNumber(pixels)) // it is a number
}

// at returns the size of the neighbour before it.
func (s *Splitter) at() (size float32, axis int) {
	before, _, axis, ok := s.sides()
	if !ok {
		return 0, 0
	}
	s.w.ctx.Layout()
	return axes(before.Size())[axis], axis
}

// Pointer implements [PointerHandler].
func (s *Splitter) Pointer(p Pointer) bool {
	s.w.Repaint()
	switch at, axis := s.at(); {
	case p.Kind == PointerDown:
		s.from = at
		return p.Button == ButtonLeft
	case p.Kind == PointerMove && s.w.Pressed():
		s.moveTo(s.from + axes(p.Travel)[axis])
	case (p.Kind == PointerUp || p.Kind == PointerCancel) && at != s.from:
		s.w.Emit(Moved)
	}
	return true
}

// Key implements [KeyHandler].
func (s *Splitter) Key(k Key) bool {
	at, axis := s.at()
	step := axes(directions[k.Name])[axis] * splitterStep
	if step != 0 && s.moveTo(at+step) {
		s.w.Emit(Moved)
	}
	return step != 0
}

// Cursor implements [Cursorer].
func (s *Splitter) Cursor(geom.Vec2) Cursor {
	if _, _, axis, ok := s.sides(); ok {
		return [2]Cursor{CursorSizeH, CursorSizeV}[axis]
	}
	return CursorArrow
}

// State implements [Stater].
func (s *Splitter) State() string {
	if !s.w.Disabled() && (s.w.Pressed() || s.w.Hovered()) {
		return s.w.FirstState("Hover", "Normal")
	}
	return "Normal"
}
