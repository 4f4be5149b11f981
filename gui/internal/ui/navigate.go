package ui

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/geom"
)

var directions = map[string]geom.Vec2{"left": {X: -1}, "right": {X: 1}, "up": {Y: -1}, "down": {Y: 1}}

// scope returns the widget within which keys move the focus, or nil if they are the game's.
func (c *Context) scope() *Widget {
	if w := c.keys.focus; w != nil {
		var window *Widget
		for ; w.parent != nil; w = w.parent {
			if w.navigable || w.layer != treeLayer {
				return w
			}
			if _, ok := w.Behaviour.(*Window); ok && window == nil {
				window = w
			}
		}
		return cmp.Or(window, w)
	}
	if w := cmp.Or(c.Popup(), c.Modal()); w != nil {
		return w
	}
	for _, w := range slices.Backward(c.lifted) {
		if w.parent != nil && w.parent.usable() {
			if found := w.frontNavigable(); found != nil {
				return found
			}
		}
	}
	return c.root.frontNavigable()
}

func (w *Widget) frontNavigable() *Widget {
	if w.hidden || w.disabled || !w.ctx.heeded(w) {
		return nil
	}
	for _, child := range slices.Backward(w.stack) {
		if found := child.frontNavigable(); found != nil {
			return found
		}
	}
	if w.navigable {
		return w
	}
	return nil
}

// tabStops lists what takes the focus within scope: in the order of the tree, with
// those that have a TabIndex first. The slice lasts until the next call.
func (c *Context) tabStops(scope *Widget) []*Widget {
	clear(c.keys.stops)
	c.keys.stops = scope.appendStops(c.keys.stops[:0])
	order := func(w *Widget) float32 {
		if index := w.whole().tabIndex; index > 0 {
			return index
		}
		return farthest
	}
	slices.SortStableFunc(c.keys.stops, func(a, b *Widget) int { return cmp.Compare(order(a), order(b)) })
	return c.keys.stops
}

func (w *Widget) appendStops(stops []*Widget) []*Widget {
	if w.hidden || w.disabled || w.whole().tabIndex < 0 {
		return stops
	}
	if w.focusMode != NoFocus {
		stops = append(stops, w)
	}
	for _, child := range w.children {
		if child.layer == treeLayer && !w.rolledUp() && (w.parent != nil || w.ctx.heeded(child)) {
			stops = child.appendStops(stops)
		}
	}
	return stops
}

func (c *Context) moveFocus(to *Widget) {
	c.showRing(true)
	c.SetFocus(to)
	to.ScrollIntoView()
}

// enterScope gives the focus to where it last was, or else to the first widget that takes it.
func (c *Context) enterScope() bool {
	scope := c.scope()
	if scope == nil {
		return false
	}
	stops := c.tabStops(scope)
	if len(stops) > 0 {
		c.moveFocus(stops[max(slices.Index(stops, c.keys.anchor), 0)])
	}
	return len(stops) > 0
}

// inMenu reports whether w is in a navigable widget, which keeps the focus.
func (w *Widget) inMenu() bool {
	for ; w != nil; w = w.bubble() {
		if w.navigable {
			return true
		}
	}
	return false
}

// blurByClick follows a click on what takes no focus: hit, or the game for nil.
func (c *Context) blurByClick(hit *Widget) {
	if c.keys.focus.inMenu() && c.typer() == nil {
		return
	}
	c.SetFocus(nil)
	c.keys.anchor = hit
}

// noteFocus remembers what heir needs, which a destroyed widget no longer tells.
func (c *Context) noteFocus() {
	k := &c.keys
	k.at = k.focus.Bounds().Move(k.focus.origin())
	for k.menu = k.focus; k.menu != nil && !k.menu.navigable && !k.menu.modal; {
		k.menu = k.menu.parent
	}
}

// heir returns the widget of the same menu or dialog that is nearest to where the
// focus was, or nil. Of two that are as near, it is the later.
func (c *Context) heir() (nearest *Widget) {
	k := &c.keys
	if k.menu == nil || !k.menu.usable() || c.blocked(k.menu) {
		return nil
	}
	least := float32(4 * farthest)
	for _, w := range c.tabStops(k.menu) {
		if _, types := w.Behaviour.(Typer); types && !k.ring {
			continue // a player with a mouse has not asked to type
		}
		if distance := w.origin().Distance(k.at.Min); distance <= least {
			nearest, least = w, distance
		}
	}
	return nearest
}

// Tab moves the focus to the next widget or the one before, and reports whether
// there is any to move among.
func (c *Context) Tab(back bool) bool {
	scope := c.scope()
	if scope == nil {
		return false
	}
	stops := c.tabStops(scope)
	n := len(stops)
	if n == 0 {
		return false
	}
	at := slices.Index(stops, c.keys.anchor)
	if back {
		at = max(at, 0) + n - 2
	}
	c.moveFocus(stops[(at+1)%n])
	return true
}

// Navigate moves the focus to the nearest widget in a direction. With none that way
// it goes round to the far side. It reports whether there is any to move among.
func (c *Context) Navigate(direction geom.Vec2) bool {
	scope := c.scope()
	if scope == nil {
		return false
	}
	stops := c.tabStops(scope)
	from := c.keys.focus
	switch {
	case len(stops) == 0:
		return false
	case from == nil:
		return c.enterScope()
	}
	start := along(from.Rect(), direction)
	best, around := from, from
	bestCost, aroundAt := float32(4*farthest), start.Min.X
	for _, w := range stops {
		r := along(w.Rect(), direction)
		aside := max(0, r.Min.Y-start.Max.Y+1, start.Min.Y-r.Max.Y+1)
		if w.whole() == from.whole() {
			continue
		}
		if r.Min.X+r.Max.X <= start.Min.X+start.Max.X || r.Min.X < (start.Min.X+start.Max.X)/2 {
			if aside == 0 && r.Min.X < aroundAt {
				around, aroundAt = w, r.Min.X
			}
			continue
		}
		// What lies straight ahead beats what is nearer but off to a side.
		skew := max(r.Min.Y-start.Min.Y, start.Min.Y-r.Min.Y)
		if cost := max(0, r.Min.X-start.Max.X) + float32(3*aside) + skew/64; cost < bestCost {
			best, bestCost = w, cost
		}
	}
	if best == from {
		best = around
	}
	c.moveFocus(best)
	return true
}

// along turns a rectangle so that direction points along x.
func along(r Rect, direction geom.Vec2) Rect {
	if direction.Y != 0 {
		r = Rect{Min: geom.V2(r.Min.Y, r.Min.X), Max: geom.V2(r.Max.Y, r.Max.X)}
	}
	if direction.X+direction.Y < 0 {
		r.Min.X, r.Max.X = -r.Max.X, -r.Min.X
	}
	return r
}
