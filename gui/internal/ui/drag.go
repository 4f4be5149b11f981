package ui

import "github.com/carina-engine/carina/geom"

// The signals of dragging one widget onto another.
const (
	DragStarted Signal = "dragStarted"
	DragEnded   Signal = "dragEnded" // with the target, or a nil widget
	Received    Signal = "received"  // by the target, with the source
)

const (
	dragSlop   = 6   // pixels that a press may move and still be a click
	ghostAlpha = 0.7 // of the copy at the pointer
	ghostSide  = 256 // a taller source, such as a list, has no copy
)

// drag is a press on a drag source. Nothing moves in the tree: that is for whoever hears of it.
type drag struct {
	source *Widget
	grip   geom.Vec2 // where it is held
	active bool      // the pointer has left the slop
}

// armDrag looks for a source at a press, unless something in that, such as a scroll bar, holds the press.
func (c *Context) armDrag(hit *Widget) {
	c.drag = drag{}
	for w := hit; w != nil; w = w.bubble() {
		if w.dragSource {
			c.drag = drag{source: w, grip: c.mouse.at.Sub(w.origin())}
		}
		if w.dragSource || w.Pressed() {
			return
		}
	}
}

func (c *Context) moveDrag() {
	d := &c.drag
	if d.source != nil && !d.active && c.mouse.at.Distance(c.mouse.downAt) > dragSlop {
		d.active = true
		c.cancelPress()
		d.source.Emit(DragStarted)
		c.settle()
	}
	c.stale = c.stale || d.active
}

// dropTarget returns what would receive the source now, or nil.
func (c *Context) dropTarget() *Widget {
	for w := c.mouse.hit; w != nil && c.drag.active && w != c.drag.source; w = w.bubble() {
		if w.dropTarget && !w.Disabled() {
			return w
		}
	}
	return nil
}

func (c *Context) endDrag(target *Widget) {
	d := c.drag
	if c.drag = (drag{}); !d.active {
		return
	}
	if c.stale = true; target != nil {
		target.Emit(Received, d.source)
	}
	d.source.Emit(DragEnded, target)
}

// cancelDrag reports whether there was one.
func (c *Context) cancelDrag() bool {
	active := c.drag.active
	c.endDrag(nil)
	return active
}

func (c *Context) drawDrag() {
	d, display := c.drag, c.side(c.mouse.staged)
	if !d.active {
		return
	}
	if target := c.dropTarget(); target != nil {
		target.paintRing(c.screen.Paint(&c.dropRing, target, nil))
		c.screen.Add(&c.dropRing, target.origin(), display, 1)
	}
	if !d.source.ghostless && d.source.Size().Y <= ghostSide {
		d.source.draw(c.mouse.at.Sub(d.grip), display, ghostAlpha)
	}
}
