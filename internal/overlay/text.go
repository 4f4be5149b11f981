package overlay

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/text"
)

const (
	maxPhasePixels = 32   // up to this size, whole-pixel steps would space letters unevenly
	phases         = 4    // positions within a pixel at which such glyphs are rendered
	maxExactPixels = 128  // larger text is scaled down from one of four sizes to the octave
	maxGlyphPixels = 1024 // larger text is magnified from this size
)

func (p *Painter) layout(it *Item) *text.Layout {
	face, _ := p.Files.Font(it.File) // a failure was reported when the item was made
	return p.shaper.Layout(text.Request{Text: it.Text, Face: face, Width: it.B.X / it.Size})
}

// Measure returns the width and height of a Text item.
func (p *Painter) Measure(it *Item) geom.Vec2 {
	l := p.layout(it)
	return geom.V2(l.Width*it.Size, l.Height*it.Size)
}

func (p *Painter) text(it *Item, color [4]uint8) {
	if size := it.Size * p.scale; !(size >= 0.5 && size < 1e6) || color == [4]uint8{} {
		return
	}
	l := p.layout(it)
	// What lies behind the letters fades with them.
	behind := func(c geom.Color) [4]uint8 {
		c.A *= min(it.Color.A, 1)
		return drawlist.Premultiplied(c, false)
	}
	var outline float32
	if it.Outline > 0 {
		outline = min(it.Outline/it.Size, 0.5)
	}
	if it.Shadow != (geom.Vec2{}) {
		p.glyphs(it, l, it.A.Add(it.Shadow), outline, behind(it.ShadowColor))
	}
	if outline > 0 {
		p.glyphs(it, l, it.A, outline, behind(it.OutlineColor))
	}
	p.glyphs(it, l, it.A, 0, color)
}

// rendering returns the size to render text at, and the factor to draw that by.
func rendering(size float32) (pixels, zoom float32) {
	switch {
	case size <= maxPhasePixels:
		return floor(4*size+0.5) / 4, 1
	case size <= maxExactPixels:
		return floor(size + 0.5), 1
	}
	pixels = min(float32(math.Exp2(math.Ceil(4*math.Log2(float64(size)))/4)), maxGlyphPixels)
	return pixels, size / pixels
}

// glyphs draws a layout once, grown by outline ems. Upright text sits on whole pixels, to be sharp.
func (p *Painter) glyphs(it *Item, l *text.Layout, origin geom.Vec2, outline float32, color [4]uint8) {
	size := it.Size * p.scale
	pixels, zoom := rendering(size)
	pen := drawlist.Placement{Axis: p.place.Axis.Mul(zoom / p.scale)}
	upright := pen.Axis.Y == 0 && pen.Axis.X > 0
	if upright {
		pen.Axis.X = zoom
	}
	reach, width := geom.V2(3*size, 3*size), max(it.B.X, 0)
	key := glyphKey{size: pixels, outline: floor(4*outline*pixels+0.5) / 4}
	for _, line := range l.Lines {
		start := origin.Add(geom.V2((width-line.Width*it.Size)*it.Align, line.Baseline*it.Size))
		for _, g := range line.Glyphs {
			pen.Origin = p.place.Point(start.Add(geom.V2(g.X, g.Y).Mul(it.Size)))
			if !p.shows(pen.Origin.Sub(reach), pen.Origin.Add(reach)) {
				continue
			}
			key.face, key.id = g.Face, g.ID
			if upright {
				x := floor(pen.Origin.X + 0.5)
				if pixels <= maxPhasePixels {
					x = floor(pen.Origin.X*phases+0.5) / phases
				}
				pen.Origin, key.shift = geom.V2(floor(x), floor(pen.Origin.Y+0.5)), x-floor(x)
			}
			if placed := p.atlas.glyph(key); placed.page != nil {
				p.glyph(pen, placed, color)
			}
		}
	}
}

// glyph leaves out the outer half of a rendering's empty rim, where filtering would reach its neighbours.
func (p *Painter) glyph(pen drawlist.Placement, g glyph, color [4]uint8) {
	corner, at := geom.V2(float32(g.bounds.Min.X)+0.5, float32(g.bounds.Min.Y)+0.5), geom.V2(float32(g.at.X)+0.5, float32(g.at.Y)+0.5)
	size := geom.V2(float32(g.bounds.Dx()-1), float32(g.bounds.Dy()-1))
	corners := rectangle(corner, corner.Add(size))
	for i, c := range corners {
		corners[i] = pen.Point(c)
	}
	p.quad(drawlist.Vertex2D{Ink: drawlist.GlyphInk, Color: color}, corners, rectangle(at, at.Add(size)), &g.page.texture, nil)
}
