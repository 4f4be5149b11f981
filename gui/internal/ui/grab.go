package ui

// The signals of a widget that is Grabbable. Points are in its own coordinates.
const (
	Grabbed  Signal = "grabbed"  // with the point of the press
	Dragged  Signal = "dragged"  // with the pointer's
	Released Signal = "released" // with false if it was cancelled
)

// grabSlop is the pixels that a press on a text field may move and still be a click.
const grabSlop = 3

// grab is a press of the left button on a grabbable widget.
type grab struct {
	w      *Widget
	active bool // Grabbed has been emitted
}

// grabs reports whether the left button would grab w. A text field that has the focus is typed in instead.
func (w *Widget) grabs() bool { return w.grabbable && !(w.typed() && w.Focused()) }

func (w *Widget) typed() bool {
	_, types := w.Behaviour.(Typer)
	return types
}

// offerGrab reports whether an event belongs to a grab, and then handles it.
func (c *Context) offerGrab(w *Widget, p Pointer) bool {
	g := &c.mouse.grab
	switch {
	case p.Kind == PointerDown && p.Button == ButtonLeft && !p.Repeat && w.grabs():
		if *g = (grab{w, !w.typed()}); g.active {
			w.Emit(Grabbed, p.At)
		}
	case g.w != w || p.Kind == PointerLeave:
		return false
	case p.Kind == PointerMove:
		if !g.active && p.Travel.Len() > grabSlop {
			g.active = true
			w.Emit(Grabbed, p.At.Sub(p.Travel))
		}
		if g.active {
			w.Emit(Dragged, p.At)
		}
	case p.Kind == PointerUp || p.Kind == PointerCancel:
		active := g.active
		if *g = (grab{}); active {
			w.Emit(Released, p.Kind == PointerUp)
		} else if field, ok := w.Behaviour.(interface{ SelectAll() }); ok && p.Kind == PointerUp {
			c.SetFocus(w)
			field.SelectAll()
		}
	}
	return true
}

// cancelGrab reports whether there was one.
func (c *Context) cancelGrab() bool {
	if w := c.mouse.grab.w; w == nil || !w.Pressed() {
		return false
	}
	c.cancelPress()
	return true
}
