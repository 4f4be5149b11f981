package ui

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
)

// Stage confines the game's widgets to a part of the display, and leaves all of it to
// those of tools. A staged widget counts from the stage's corner, in the stage's own
// pixels, and so does the pointer while it is on the stage. The zero Stage confines nothing.
type Stage struct {
	Rect   Rect
	Zoom   float32 // the display's pixels to one of the stage's
	Hidden bool    // staged widgets are not drawn
	Deaf   bool    // they get no input
}

type staging struct {
	Stage
	backdrop skin.Drawing
	focus    *Widget // what had the keyboard when the stage went deaf
}

func (s *Stage) on() bool { return s.Zoom > 0 }

func (s *Stage) bounds() Rect { return Rect{Max: s.Rect.Size().Mul(1 / s.Zoom)} }

// Listening reports whether there is a stage, and its widgets get input.
func (c *Context) Listening() bool { return c.stage.on() && !c.stage.Deaf }

// SetStage sets the stage. The keyboard goes with the input, to it or from it.
func (c *Context) SetStage(s Stage) {
	if s == c.stage.Stage {
		return
	}
	listened := c.Listening()
	c.stage.Stage = s
	c.Restage()
	switch focus := c.keys.focus; {
	case !s.on() || listened == c.Listening():
	case s.Deaf && focus.Staged():
		c.stage.focus = focus
		c.SetFocus(nil)
	case !s.Deaf && !focus.Staged():
		c.restoreFocus(c.stage.focus)
		c.stage.focus = nil
	}
}

// Restage follows a change in what [Hooks.IsTool] answers.
func (c *Context) Restage() {
	c.root.Relayout()
	c.sortLifted()
}

// Staged reports whether w, which may be nil, is confined to the stage.
func (w *Widget) Staged() bool {
	if w == nil || w.parent == nil || !w.ctx.stage.on() {
		return false
	}
	for w.parent.parent != nil {
		w = w.parent
	}
	if c := w.ctx; w == c.tip.widget {
		return c.tip.staged
	}
	return !w.ctx.Hooks.IsTool(w)
}

// Display returns the size of what w may lie on: the stage, or else the display.
func (w *Widget) Display() geom.Vec2 { return w.ctx.side(w.Staged()).Max }

func (c *Context) side(staged bool) Rect {
	if staged {
		return c.stage.bounds()
	}
	return Rect{Max: c.lib.Display()}
}

// heeded reports whether keys that nothing has the focus for may go to w.
func (c *Context) heeded(w *Widget) bool { return w.parent == nil || w.Staged() == c.Listening() }

// sortLifted puts the stage's lifted widgets behind the others, and each side in the order of its layers.
func (c *Context) sortLifted() {
	order := func(w *Widget) int {
		if w.Staged() {
			return int(w.rank())
		}
		return int(w.rank() + tipLayer)
	}
	slices.SortStableFunc(c.lifted, func(a, b *Widget) int { return order(a) - order(b) })
	c.stale, c.shifted = true, true
}

// locate returns a point of the display as the pointer has it, and whether that is on the
// stage. A press stays on the side where it began.
func (c *Context) locate(at geom.Vec2) (_ geom.Vec2, staged bool) {
	m, s := &c.mouse, &c.stage
	if staged = m.staged && s.on(); m.held|m.free == 0 {
		staged = c.Listening() && s.Rect.Contains(at) && !slices.ContainsFunc(c.lifted, func(w *Widget) bool {
			return w.layer != tipLayer && w.Showing() && !w.Staged() &&
				(w.modal || w.layer == popupLayer || w.hitTest(at, w.origin(), c.root.Bounds()) != nil)
		})
	}
	if staged {
		at = at.Sub(s.Rect.Min).Mul(1 / s.Zoom)
	}
	return at, staged
}
