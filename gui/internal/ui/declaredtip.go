package ui

// declaredTip is a tooltip that a layout for CEGUI declares as a window. It
// behaves as there: it starts hidden, and each text moves it to the pointer.
type declaredTip struct{ w *Widget }

func newTip(w *Widget) Behaviour {
	if w.auto || w.natural {
		return nil
	}
	w.hidden, w.clipped, w.onTop = true, false, true
	w.SetPassThrough(true)
	return declaredTip{w}
}

func (t declaredTip) TextChanged() {
	c := t.w.ctx
	at, size := c.mouse.at, t.w.tipSize()
	if !c.mouse.known {
		at = c.lib.Display().Mul(0.5) // where CEGUI's pointer starts
	}
	t.w.SetArea(Area{Pixels(at), Pixels(size)})
}
