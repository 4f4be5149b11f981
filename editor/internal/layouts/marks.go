package layouts

import (
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/preview"
)

var (
	displayColour = geom.RGB(0.27, 0.31, 0.38)
	guideColour   = geom.RGB(1, 0.42, 0.75)
	selectColour  = geom.RGB(1, 0.62, 0.27)
)

func faded(c geom.Color, alpha float32) geom.Color {
	c.A = alpha
	return c
}

// draw places the display, and marks the selection. It costs nothing more while those stay.
func (c *canvas) draw() {
	size := c.widget.Size()
	if c.fitted {
		room := size.Sub(geom.V2(2*fitMargin, 2*fitMargin))
		c.zoom = geom.Clamp(min(room.X/c.display.X, room.Y/c.display.Y), minZoom, 1)
		c.corner = size.Sub(c.display.Mul(c.zoom)).Mul(0.5)
	}
	c.corner = geom.V2(round(c.corner.X), round(c.corner.Y))
	c.view.SetDisplay(c.display, c.zoom, c.corner)
	display := c.toWidget(rect{Max: c.display})
	c.under = append(c.under[:0], preview.Mark{Rect: rect{Max: size}, Color: look.Field}, preview.Mark{Rect: display, Color: displayColour})
	c.over = c.over[:0]
	mark := func(r rect, colour geom.Color, line float32) {
		c.over = append(c.over, preview.Mark{Rect: r, Color: colour, Line: line})
	}
	if box, ok := c.view.Box(c.hovered); ok {
		mark(c.toWidget(box.Rect), look.Accent, 1)
	}
	if box, ok := c.box(); ok {
		r, base := c.toWidget(box.Rect), c.toWidget(box.Base)
		mark(base, faded(look.Text, 0.2), 1)
		if mark(grown(r, 1), selectColour, 1); c.selected.declared() {
			for _, grip := range handles {
				mark(handle(r, grip), look.Text, 0)
				mark(handle(r, grip), selectColour, 1)
			}
		}
		if !box.Placed { // the point of the parent that its position counts from
			at := base.Min.Add(base.Size().Scale(geom.V2(box.Area[0].Share+box.Align[0], box.Area[1].Share+box.Align[1])))
			mark(rect{Min: at.Sub(geom.V2(6, 1)), Max: at.Add(geom.V2(6, 1))}, look.Good, 0)
			mark(rect{Min: at.Sub(geom.V2(1, 6)), Max: at.Add(geom.V2(1, 6))}, look.Good, 0)
		}
	}
	for _, g := range c.drag.guides {
		line := [2]rect{{Min: geom.V2(g.at, 0), Max: geom.V2(g.at, c.display.Y)}, {Min: geom.V2(0, g.at), Max: geom.V2(c.display.X, g.at)}}[g.axis]
		mark(grown(c.toWidget(line), 0.5), guideColour, 0)
	}
	if c.drag.ordering {
		mark(grown(c.toWidget(c.drag.gap), 1.5), guideColour, 0)
	}
	c.view.SetMarks(c.under, c.over)
}
