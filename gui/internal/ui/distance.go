package ui

import (
	"cmp"
	"slices"
)

// SetDistance says how far from the camera w stands, or with 0 that it is flat on
// the display. See [Context.StackByDistance].
func (w *Widget) SetDistance(metres float32) {
	changed := metres != w.distance
	if w.distance = metres; changed && w.parent != nil && !w.parent.unsorted {
		w.parent.unsorted, w.ctx.unsorted = true, append(w.ctx.unsorted, w.parent)
	}
}

// StackByDistance puts near widgets in front of their far siblings. Those without a
// distance keep their places.
func (c *Context) StackByDistance() {
	stands := func(w *Widget) bool { return w.distance > 0 && !w.onTop }
	farFirst := func(a, b *Widget) int { return cmp.Compare(b.distance, a.distance) }
	for _, parent := range c.unsorted {
		parent.unsorted, c.standing = false, c.standing[:0]
		for _, child := range parent.stack {
			if stands(child) {
				c.standing = append(c.standing, child)
			}
		}
		if !slices.IsSortedFunc(c.standing, farFirst) {
			slices.SortStableFunc(c.standing, farFirst)
			rest := c.standing
			for i, child := range parent.stack {
				if stands(child) {
					parent.stack[i], rest = rest[0], rest[1:]
				}
			}
			c.stale, c.shifted = true, true
		}
		clear(c.standing)
	}
	clear(c.unsorted)
	c.unsorted = c.unsorted[:0]
}
