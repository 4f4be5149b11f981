package ui

// declaredTip is a tooltip that a layout for CEGUI declares as a window. It
// behaves as there: it starts hidden, and each text moves it to the pointer.
// It keeps the size it was given where the text fits, since that size was measured
// with CEGUI's hinted letters, which can be wider than ours.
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
	at, size := c.mouse.at, t.w.tipSize().Max(t.w.area.Size.Of(t.w.base().Size()))
	if !c.mouse.known {
		at = t.w.Display().Mul(0.5) // where CEGUI's pointer starts
	}
	t.w.SetArea(Area{Pixels(at), Pixels(size)})
}
