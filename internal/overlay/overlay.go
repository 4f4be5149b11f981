// Package overlay turns a canvas's shapes, images and text into triangles. They share a draw call until the
// image or the page of glyphs changes.
package overlay

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/text"
)

const maxVertices = 6 << 20 // of a frame: 2^20 rectangles, lines and letters

// Kind says what an Item is.
type Kind uint8

// The kinds of item.
const (
	Box      Kind = iota // from A to B, with corners of radius Size
	Line                 // from A to B, Size thick
	Polyline             // through Points, Size thick
	Loop                 // a closed Polyline
	Polygon              // within Points
	Image                // Region of File, from A and of size B, with a Border that is not stretched but scaled by Size
	Text                 // in the font File, from A, Size to the em, wrapped at B.X
	Push                 // saves the state; then enters Space, moves to A, and turns and scales by the axis B
	Clip                 // cuts what follows to the box from A to B
	Pop                  // brings back the last saved state
)

// Space is what a Push starts from.
type Space uint8

// The spaces.
const (
	Current Space = iota
	Window
	Design
	World
)

// Item is one step of a drawing.
type Item struct {
	Kind              Kind
	Space             Space
	Nearest, Additive bool
	A, B              geom.Vec2
	Size              float32
	Outline           float32 // of a Box, in place of its filling; around Text
	Color             geom.Color
	Points            []geom.Vec2
	File              asset.ID
	Region, Border    [4]float32

	Text                      string
	Align                     float32 // 0 for left to 1 for right
	Shadow                    geom.Vec2
	OutlineColor, ShadowColor geom.Color
}

// state is where items land.
type state struct {
	place drawlist.Placement
	clip  [4]uint16
}

// Painter draws items. It needs Files only for images and fonts.
type Painter struct {
	Files *Files

	shaper text.Shaper
	atlas  atlas

	list *drawlist.List
	state
	saved   []state
	scale   float32 // of place
	points  []geom.Vec2
	fringes []geom.Vec2
	ring    []int32
}

// Paint sets a list's overlay to the given layers, the first at the back.
func (p *Painter) Paint(l *drawlist.List, layers ...[]Item) {
	p.list, l.Overlay, l.Strokes = l, l.Overlay[:0], l.Strokes[:0]
	for _, items := range layers {
		p.saved = p.saved[:0]
		p.enter(Window)
		for i := range items {
			p.paint(&items[i])
		}
	}
	p.atlas.endFrame(l)
}

// EndFrame forgets what is no longer drawn. Call it headless too.
func (p *Painter) EndFrame() {
	p.shaper.EndFrame()
	p.Files.endFrame()
}

func (p *Painter) enter(space Space) {
	l, w := p.list, p.list.Window()
	p.place = drawlist.Placement{Origin: geom.V2(float32(w.Min.X), float32(w.Min.Y)), Axis: geom.V2(l.Surface.Scale, 0)}
	p.clip = [4]uint16{uint16(w.Min.X), uint16(w.Min.Y), uint16(w.Max.X), uint16(w.Max.Y)}
	if b := l.Bounds; space != Window && !b.Empty() {
		p.place, p.clip = l.Design, [4]uint16{uint16(b.Min.X), uint16(b.Min.Y), uint16(b.Max.X), uint16(b.Max.Y)}
		if space == World {
			p.place = l.World
		}
	}
	p.scale = p.place.Axis.Len()
}

func (p *Painter) paint(it *Item) {
	switch color := drawlist.Premultiplied(it.Color, it.Additive); it.Kind {
	case Push:
		if p.saved = append(p.saved, p.state); it.Space != Current {
			p.enter(it.Space)
		}
		p.place = p.place.Mul(drawlist.Placement{Origin: it.A, Axis: it.B})
		p.scale = p.place.Axis.Len()
	case Pop:
		if last := len(p.saved) - 1; last >= 0 {
			p.state, p.saved = p.saved[last], p.saved[:last]
			p.scale = p.place.Axis.Len()
		}
	case Clip:
		p.cut(it.A, it.B)
	case Box:
		half := it.B.Sub(it.A).Mul(p.scale / 2)
		p.box(p.place.Point(it.A.Lerp(it.B, 0.5)), p.place.Axis.Normalize(), half.Max(half.Neg()), it.Size*p.scale, it.Outline*p.scale, color)
	case Line:
		p.polyline(p.placed([]geom.Vec2{it.A, it.B}, false), false, it.Size*p.scale, color)
	case Polyline, Loop:
		p.polyline(p.placed(it.Points, it.Kind == Loop), it.Kind == Loop, it.Size*p.scale, color)
	case Polygon:
		p.polygon(p.placed(it.Points, true), color)
	case Image:
		p.image(it, color)
	case Text:
		p.text(it, color)
	}
}

// corners places a box's corners, in reading order.
func (p *Painter) corners(a, b geom.Vec2) [4]geom.Vec2 {
	return [4]geom.Vec2{p.place.Point(a), p.place.Point(geom.V2(b.X, a.Y)), p.place.Point(geom.V2(a.X, b.Y)), p.place.Point(b)}
}

func extent(c *[4]geom.Vec2) (low, high geom.Vec2) {
	return c[0].Min(c[1]).Min(c[2]).Min(c[3]), c[0].Max(c[1]).Max(c[2]).Max(c[3])
}

func (p *Painter) cut(a, b geom.Vec2) {
	corners, was := p.corners(a, a.Max(b)), p.clip
	low, high := extent(&corners)
	for i, v := range [...]float32{low.X, low.Y, high.X, high.Y} {
		if p.clip[i] = was[i&1]; v > float32(was[i&1]) { // also false for NaN
			p.clip[i] = uint16(min(v, float32(was[i&1+2])) + 0.5)
		}
	}
}

// shows reports whether a box reaches into the clip. It is false for NaN.
func (p *Painter) shows(low, high geom.Vec2) bool {
	return high.X > float32(p.clip[0]) && high.Y > float32(p.clip[1]) && low.X < float32(p.clip[2]) && low.Y < float32(p.clip[3])
}

// reserve adds n vertices, which may use the given textures. It returns nil if the frame is full.
func (p *Painter) reserve(n int, glyphs, image *drawlist.Texture) []drawlist.Vertex2D {
	l := p.list
	first := len(l.Overlay)
	if first+n > maxVertices {
		return nil
	}
	differs := func(have, want *drawlist.Texture) bool { return have != nil && want != nil && have != want }
	if last := len(l.Strokes) - 1; last < 0 || differs(l.Strokes[last].Glyphs, glyphs) || differs(l.Strokes[last].Image, image) {
		l.Strokes = append(l.Strokes, drawlist.Stroke{First: first})
	}
	if s := &l.Strokes[len(l.Strokes)-1]; glyphs != nil {
		s.Glyphs = glyphs
	} else if image != nil {
		s.Image = image
	}
	l.Overlay = slices.Grow(l.Overlay, n)[:first+n]
	return l.Overlay[first:]
}

// quad adds two triangles that are like v, with corners and their UVs in reading order.
func (p *Painter) quad(v drawlist.Vertex2D, corners, uv [4]geom.Vec2, glyphs, image *drawlist.Texture) {
	if v.Color == [4]uint8{} || !p.shows(extent(&corners)) {
		return
	}
	v.Clip = p.clip
	out := p.reserve(6, glyphs, image)
	for n := range out {
		i := [...]int{0, 2, 1, 1, 2, 3}[n]
		v.X, v.Y, v.U, v.V = corners[i].X, corners[i].Y, uv[i].X, uv[i].Y
		out[n] = v
	}
}

func rectangle(a, b geom.Vec2) [4]geom.Vec2 {
	return [4]geom.Vec2{a, {X: b.X, Y: a.Y}, {X: a.X, Y: b.Y}, b}
}

func floor(v float32) float32 { return float32(math.Floor(float64(v))) }
