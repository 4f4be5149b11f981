package ui

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/suggest"
)

const defaultModalColour = 0x73000000

// Repaint asks for w to be painted again. It accepts nil.
func (w *Widget) Repaint() {
	if w != nil {
		w.needsPaint, w.ctx.stale = true, true
	}
}

// Caption returns the text that the look draws.
func (w *Widget) Caption() skin.Text {
	if c, ok := w.Behaviour.(Captioner); ok {
		return c.Caption()
	}
	return w.text
}

// Font returns the widget's font, never nil. A part without one has that of the
// widget that it is a part of, unless the skin is CEGUI's own kind.
func (w *Widget) Font() *skin.Font {
	for w.font == "" && w.auto && w.parent != nil && w.whole().natural {
		w = w.parent
	}
	lib := w.ctx.lib
	if w.font != "" {
		if f := lib.Font(w.font); f != nil {
			return f
		}
		if !w.lacksFont {
			w.lacksFont = true
			w.ctx.warnAt(w.Source, "there is no font %q%s", w.font, suggest.Hint(w.font, lib.FontNames()))
		}
	}
	return lib.DefaultFont()
}

// SetFont names the font, or the default for "".
func (w *Widget) SetFont(name string) {
	if name != w.font {
		w.font, w.lacksFont = name, false
		w.Walk((*Widget).restyled)
		w.reshaped()
	}
}

// TextSize returns the size of a text in the widget's font, wrapped at a width unless that is 0.
func (w *Widget) TextSize(t skin.Text, width float32) geom.Vec2 { return w.Font().Measure(t, width) }

// Screen returns what the context draws on.
func (c *Context) Screen() *skin.Screen { return c.screen }

// Draw paints what has changed and returns the whole frame. With no change it does nothing.
func (c *Context) Draw() *drawlist.Panels {
	c.Layout()
	if !c.stale {
		return c.screen.Panels()
	}
	c.stale = false
	c.Stats.Composed++
	c.screen.Begin()
	display, modal := c.root.Bounds(), c.Modal()
	if !c.root.hidden {
		c.root.draw(geom.Vec2{}, display, 1)
	}
	for _, w := range c.lifted {
		if !w.Showing() {
			continue
		}
		if w == modal {
			c.screen.Paint(&c.backdrop, w, nil).Fill(display, w.ColourProperty("ModalColour", defaultModalColour))
			c.screen.Add(&c.backdrop, geom.Vec2{}, display, w.alpha)
		}
		w.draw(w.origin(), display, w.parent.shownAlpha())
	}
	c.screen.End()
	return c.screen.Panels()
}

func (w *Widget) shownAlpha() float32 {
	if w.inheritsAlpha && w.parent != nil {
		return w.alpha * w.parent.shownAlpha()
	}
	return w.alpha
}

func (w *Widget) draw(origin geom.Vec2, allowed Rect, alpha float32) {
	if !w.inheritsAlpha {
		alpha = 1
	}
	alpha *= w.alpha
	own, client, frame := w.clips(origin, allowed)
	if screen := w.ctx.screen; w.look != nil && !own.Empty() && alpha > 0 {
		if w.needsPaint || screen.Stale(&w.drawing) {
			w.paint()
		}
		screen.Add(&w.drawing, origin, own, alpha)
	}
	for _, child := range w.stack {
		if child.hidden || child.layer != treeLayer {
			continue
		}
		clip := client
		if child.nonClient {
			clip = frame
		}
		child.draw(origin.Add(child.box.Min), clip, alpha)
	}
}

func (w *Widget) paint() {
	w.needsPaint = false
	w.ctx.Stats.Painted++
	p := w.ctx.screen.Paint(&w.drawing, w, w.look)
	p.State("Shadow") // apart from the rest, which stays clipped
	switch b := w.Behaviour.(type) {
	case Painter:
		b.Paint(p)
	case Stater:
		p.State(b.State())
	default:
		p.State(w.EnabledState())
	}
	if w.ShowsFocus() {
		p.Clip(skin.Everywhere)
		p.State("FocusRing")
	}
}

// EnabledState returns the state Disabled if w is and the look has it, and otherwise Enabled.
func (w *Widget) EnabledState() string {
	if w.Disabled() {
		return w.FirstState("Disabled", "Enabled")
	}
	return "Enabled"
}
