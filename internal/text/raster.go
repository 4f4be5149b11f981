package text

import (
	"image"
	"image/draw"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"

	"github.com/carina-engine/carina/geom"
)

// farthest is how many ems from its origin a glyph may reach.
const farthest = 4

// Rasterizer draws glyphs. The zero value is ready.
type Rasterizer struct {
	vector vector.Rasterizer
	edges  [][2]geom.Vec2
}

// Draw returns a glyph's coverage at size pixels to the em, with its origin shift pixels right of the picture's,
// grown on all sides by outline pixels. The picture's rim is empty. A glyph with no shape gives nil.
func (z *Rasterizer) Draw(face *Face, id uint32, size, shift, outline float32) *image.Alpha {
	z.flatten(outlineOf(face, id), size/float32(face.Upem()), shift)
	return z.fill(size, outline)
}

// fill draws the edges of a glyph whose em is at most size pixels.
func (z *Rasterizer) fill(size, outline float32) *image.Alpha {
	if len(z.edges) == 0 {
		return nil
	}
	low, high := z.edges[0][0], z.edges[0][0]
	for _, e := range z.edges {
		low, high = low.Min(e[1]), high.Max(e[1])
	}
	if !(max(-low.X, -low.Y, high.X, high.Y) < farthest*size+1) {
		return nil
	}
	img := image.NewAlpha(around(low, high, outline).Inset(-1))
	corner := geom.V2(float32(img.Rect.Min.X), float32(img.Rect.Min.Y))
	z.vector.Reset(img.Rect.Dx(), img.Rect.Dy())
	z.vector.DrawOp = draw.Src
	for _, e := range z.edges {
		z.vector.MoveTo(e[0].X-corner.X, e[0].Y-corner.Y)
		z.vector.LineTo(e[1].X-corner.X, e[1].Y-corner.Y)
	}
	z.vector.Draw(img, img.Rect, image.Opaque, image.Point{})
	if outline > 0 {
		for _, e := range z.edges {
			stroke(img, e[0], e[1], outline)
		}
	}
	return img
}

// outlineOf returns nothing for a glyph that is damaged, or is only a bitmap.
func outlineOf(face *Face, id uint32) []font.Segment {
	defer func() { _ = recover() }()
	outline, _ := face.GlyphDataOutline(font.GID(id))
	return outline.Segments
}

// around returns the pixels within reach of a box.
func around(low, high geom.Vec2, reach float32) image.Rectangle {
	down := func(v float32) int { return int(math.Floor(float64(v - reach))) }
	return image.Rect(down(low.X), down(low.Y), -down(-high.X), -down(-high.Y))
}

// flatten turns contours into closed runs of straight edges, in pixels with Y down.
func (z *Rasterizer) flatten(segments []font.Segment, scale, shift float32) {
	z.edges = z.edges[:0]
	var start, pen geom.Vec2
	lineTo := func(p geom.Vec2) {
		if p != pen {
			z.edges, pen = append(z.edges, [2]geom.Vec2{pen, p}), p
		}
	}
	for _, s := range segments {
		var p [3]geom.Vec2
		for i, arg := range s.Args {
			p[i] = geom.V2(arg.X*scale+shift, -arg.Y*scale)
		}
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			lineTo(start)
			start, pen = p[0], p[0]
			continue
		case opentype.SegmentOpLineTo:
			lineTo(p[0])
			continue
		case opentype.SegmentOpQuadTo:
			p = [3]geom.Vec2{pen.Lerp(p[0], 2.0/3), p[1].Lerp(p[0], 2.0/3), p[1]}
		}
		// In n steps a cubic strays at most 3/4 of its second difference over n squared: here 1/20 of a pixel.
		from := pen
		bend := max(from.Add(p[1]).Distance(p[0].Mul(2)), p[0].Add(p[2]).Distance(p[1].Mul(2)))
		steps := 1 + int(min(geom.Sqrt(15*bend), 64))
		for i := 1; i < steps; i++ {
			t := float32(i) / float32(steps)
			a, b, c := from.Lerp(p[0], t), p[0].Lerp(p[1], t), p[1].Lerp(p[2], t)
			lineTo(a.Lerp(b, t).Lerp(b.Lerp(c, t), t))
		}
		lineTo(p[2])
	}
	lineTo(start)
}

// stroke covers what lies within reach of an edge.
func stroke(img *image.Alpha, a, b geom.Vec2, reach float32) {
	box, along := around(a.Min(b), a.Max(b), reach).Intersect(img.Rect), b.Sub(a)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			pixel := &img.Pix[img.PixOffset(x, y)]
			if *pixel == 0xff {
				continue
			}
			p := geom.V2(float32(x)+0.5, float32(y)+0.5).Sub(a)
			distance := p.Distance(along.Mul(geom.Clamp(p.Dot(along)/along.LenSq(), 0, 1)))
			*pixel = max(*pixel, uint8(geom.Clamp(reach+0.5-distance, 0, 1)*0xff+0.5))
		}
	}
}
