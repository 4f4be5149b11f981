package ui

import (
	"cmp"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/suggest"
)

const (
	defaultModalColour = 0x73000000
	defaultFocusColour = 0xFFFFC530
	maxFontSize        = 1024 // pixels
	maxOutline         = 16
)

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
	return w.namedFont().Sized(cmp.Or(w.fontSize, w.whole().fontSize))
}

func (w *Widget) namedFont() *skin.Font {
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
	if w.wears != nil {
		if f := lib.Font(w.wears.font); f != nil {
			return f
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

// SetFontSize sets the pixels to the em, or with 0 leaves them to the font.
func (w *Widget) SetFontSize(pixels float32) {
	if pixels > 0 {
		pixels = geom.Clamp(pixels, 1, maxFontSize)
	} else {
		pixels = 0
	}
	if pixels != w.fontSize {
		w.fontSize = pixels
		w.Walk((*Widget).restyled)
		w.reshaped()
	}
}

// Outline returns the width of the line round the letters of w.
func (w *Widget) Outline() float32 { return w.outline }

func (w *Widget) setOutline(pixels float32) { w.outline = geom.Clamp(pixels, 0, maxOutline) }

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
	if s := &c.stage; s.on() && !s.Hidden {
		c.screen.Enter(s.Rect, s.Zoom)
		c.drawSide(true)
		c.screen.Enter(c.root.Bounds(), 1)
	}
	c.drawSide(false)
	c.screen.End()
	return c.screen.Panels()
}

// drawSide draws the widgets on the stage, or all the others.
func (c *Context) drawSide(staged bool) {
	display, modal := c.side(staged), c.modalOn(staged)
	if !c.root.hidden && !c.stage.on() {
		c.root.draw(geom.Vec2{}, display, 1)
	} else if !c.root.hidden {
		for _, w := range c.root.stack {
			if !w.hidden && w.layer == treeLayer && w.Staged() == staged {
				w.draw(w.box.Min, display, 1)
			}
		}
	}
	for _, w := range c.lifted {
		if !w.Showing() || w.Staged() != staged {
			continue
		}
		if w == modal {
			backdrop := &c.backdrop
			if staged {
				backdrop = &c.stage.backdrop
			}
			c.screen.Paint(backdrop, w, nil).Fill(display, w.ColourProperty("ModalColour", defaultModalColour))
			c.screen.Add(backdrop, geom.Vec2{}, display, w.alpha)
		}
		w.draw(w.origin(), display, w.parent.shownAlpha())
	}
	if c.mouse.staged == staged {
		c.drawDrag()
	}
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
		screen.Add(&w.drawing, origin, screen.Spare(own, skin.At(origin, w.Size())), alpha)
	}
	if host, ok := w.Behaviour.(*Host); ok {
		host.draw(origin, own)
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
	whole := w.whole()
	p.Lettering = skin.Lettering{Outline: whole.outline, OutlineColour: whole.outlineColour, Ellipsis: whole.ellipsis}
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
		if !p.State("FocusRing") && w.hidesFocus() {
			w.paintRing(p)
		}
	}
}

// hidesFocus reports whether a widget whose look has no FocusRing may show the focus in no other way.
func (w *Widget) hidesFocus() bool {
	_, types := w.Behaviour.(Typer)
	_, button := w.Behaviour.(Stater)
	return !types && w.layer != popupLayer && (button || !w.whole().natural)
}

// paintRing draws a light line with a dark one inside, which show on any background.
func (w *Widget) paintRing(p *skin.Painter) {
	box := w.Bounds()
	if f, ok := w.Behaviour.(Facer); ok {
		box.Max.Y = cmp.Or(f.FaceHeight(), box.Max.Y)
	}
	p.Border(box, 3, skin.Solid(0xC0000000))
	p.Border(box, 2, w.ColourProperty("FocusColour", defaultFocusColour))
}

// EnabledState returns the state Disabled if w is and the look has it, and otherwise Enabled.
func (w *Widget) EnabledState() string {
	if w.Disabled() {
		return w.FirstState("Disabled", "Enabled")
	}
	return "Enabled"
}
