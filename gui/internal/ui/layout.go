package ui

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
)

// maxPasses bounds the rounds of one layout, in case behaviours never agree.
const maxPasses = 8

// Relayout asks for the children and parts of w to be placed again.
func (w *Widget) Relayout() {
	if w.arranging {
		return
	}
	w.needsArrange = true
	for ; w != nil; w = w.parent {
		w.hasWork = true
	}
}

// Remeasure says that the size that suits the content of w has changed.
func (w *Widget) Remeasure() {
	if w.measured {
		w.measured = false
		w.reshaped()
	}
}

// reshaped tells those that depend on the place, size or visibility of w.
func (w *Widget) reshaped() {
	w.ctx.stale, w.ctx.shifted = true, true
	for p := w.parent; p != nil && !p.arranging; p = p.parent {
		p.Relayout()
		_, measures := p.Behaviour.(Measurer)
		if measures = measures && p.measured; measures {
			p.measured = false
		}
		// What is in a pane matters to the pane's owner, and a container's size to its parent.
		if !measures && !p.auto {
			return
		}
	}
}

// Layout brings all geometry up to date. It does nothing if nothing has changed.
func (c *Context) Layout() {
	if !c.root.hasWork && c.version == c.lib.Version() || c.laying || c.building > 0 {
		return
	}
	c.laying = true
	if c.version != c.lib.Version() {
		c.restyle()
	}
	for pass := 0; c.root.hasWork && pass < maxPasses; pass++ {
		c.root.layOut()
	}
	c.laying = false
	c.stale, c.shifted = true, true
}

func (w *Widget) layOut() {
	w.hasWork = false
	if w.needsArrange {
		w.arrange()
	}
	// By index, as a behaviour may add and destroy children.
	for i := 0; i < len(w.children); i++ {
		if child := w.children[i]; child.hasWork {
			child.layOut()
		}
	}
}

func (w *Widget) arrange() {
	w.needsArrange = false
	arranger, arranges := w.Behaviour.(Arranger)
	if len(w.children) == 0 && !arranges {
		w.client = w.clientArea()
		return
	}
	w.ctx.Stats.Arranged++
	w.arranging = true
	w.placeChildren()
	if arranges {
		arranger.Arrange()
		// It may have shown or hidden parts on which the look's areas depend.
		w.placeChildren()
	}
	w.arranging = false
	for _, child := range w.children {
		if child.box == child.laid {
			continue
		}
		if child.box.Size() != child.laid.Size() {
			child.needsArrange, child.hasWork, child.needsPaint = true, true, true
		}
		child.laid = child.box
		w.needsPaint = w.needsPaint || child.auto
	}
}

func (w *Widget) placeChildren() {
	w.placeParts()
	w.client = w.clientArea()
	for _, child := range w.children {
		child.box = child.finalBox()
	}
}

func (w *Widget) finalBox() Rect {
	box := w.placement
	if !w.placed {
		box = w.NaturalBox()
	}
	if w.layer == popupLayer || w.layer == tipLayer {
		at := w.parent.origin().Add(box.Min)
		inside := at.Min(w.Display().Sub(box.Size())).Max(geom.Vec2{})
		box = skin.At(box.Min.Add(inside.Sub(at)), box.Size())
	}
	return box
}

// placeParts gives the parts the areas that the look has for them. These may
// depend on each other and on the client area, in any order.
func (w *Widget) placeParts() {
	if w.look == nil || len(w.parts) == 0 {
		return
	}
	for range 3 {
		changed := false
		for i, part := range w.parts {
			if part == nil || part.parent != w {
				continue
			}
			r := w.look.Place(&w.look.Children[i].Area, w)
			part.area, part.sizedBy = Area{Pixels(r.Min), Pixels(r.Size())}, sizedByUser
			if !part.nonClient && !part.outer {
				w.client = w.clientArea()
			}
			box := part.finalBox()
			changed = changed || box != part.box
			part.box = box
		}
		if !changed {
			return
		}
	}
}

func (w *Widget) clientArea() Rect {
	if c, ok := w.Behaviour.(ClientAreaer); ok {
		return c.ClientArea()
	}
	return w.NamedArea("inner_rect")
}
