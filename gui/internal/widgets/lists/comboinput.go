package lists

import "github.com/carina-engine/carina/gui/internal/ui"

// pick is the user's choice of an item.
func (c *Combo) pick(index int) {
	if index < 0 || c.m.Item(index).Disabled {
		return
	}
	c.SetOpen(false)
	if c.m.Select(index) == nil {
		c.w.Emit(ui.Accepted, index)
	}
}

// Pointer implements [ui.PointerHandler]. A press opens the list, and may be dragged onto an item.
func (c *Combo) Pointer(p ui.Pointer) bool {
	switch {
	case p.Kind == ui.PointerDown && p.Button == ui.ButtonLeft:
		c.SetOpen(!c.IsOpen())
		return true
	case c.IsOpen() && c.drop.w.HoveredWithin() && (p.Kind == ui.PointerMove || p.Kind == ui.PointerUp):
		p.At = p.Screen.Sub(c.drop.w.Rect().Min)
		c.pointAtList(p)
	}
	return false
}

// pointAtList handles the mouse over the list, in its coordinates.
func (c *Combo) pointAtList(p ui.Pointer) bool {
	l := c.drop
	if l == nil {
		return false
	}
	switch item := l.shownAt(l.rowAt(p.At)); {
	case item == nil || item.Disabled:
	case p.Kind == ui.PointerMove && item.index != c.m.cursor:
		c.m.cursor = item.index
		l.w.Repaint()
	case p.Kind == ui.PointerUp && p.Button == ui.ButtonLeft:
		c.pick(item.index)
	}
	return true
}

// Key implements [ui.KeyHandler]. It gets what the edit box leaves.
func (c *Combo) Key(k ui.Key) bool {
	open, typed := c.IsOpen(), c.keyTaker() != c.w && !k.Pad
	switch {
	case k.Alt && (k.Name == "down" || k.Name == "up") || k.Name == "f4" && !k.Alt:
		c.SetOpen(!open)
		return true
	case k.Name == "space" && (typed || c.search.active(c.w.Context().Now())):
		return !typed
	case k.Name == "enter" || k.Name == "space":
		return c.press(k, typed)
	case open:
		to, moves := c.m.walk(k.Name, c.m.cursor, c.drop.page())
		if to >= 0 {
			c.drop.goTo(to)
		}
		return moves || k.Name == "left" || k.Name == "right"
	case k.Pad || k.Alt:
		return false // its arrows go between widgets
	}
	to, moves := c.m.walk(k.Name, c.m.Selected(), defaultRows)
	if to >= 0 && to != c.m.Selected() {
		c.pick(to)
	}
	return moves && c.m.count > 0
}

// press handles Enter, Space and a gamepad's A.
func (c *Combo) press(k ui.Key, typed bool) bool {
	switch {
	case k.Repeat:
	case c.IsOpen():
		c.pick(c.m.cursor)
		c.SetOpen(false)
	case typed:
		return false // on to a dialog's default button
	default:
		c.SetOpen(true)
	}
	return true
}

// Search implements [ui.Searcher].
func (c *Combo) Search(text string) {
	if !c.IsOpen() {
		if index := c.search.find(c.m, c.m.Selected(), text); index != c.m.Selected() {
			c.pick(index)
		}
	} else if index := c.search.find(c.m, c.m.cursor, text); index >= 0 {
		c.drop.goTo(index)
	}
}
