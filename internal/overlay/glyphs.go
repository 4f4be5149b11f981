package overlay

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/text"
)

// Glyphs is an atlas for upright text that is kept from frame to frame: a glyph stays where it is until Drop.
// The zero value is ready.
type Glyphs struct {
	atlas atlas
	limit int // pages beyond which it is crowded
	fresh bool
}

// Placed is a glyph on the screen.
type Placed struct {
	Page     *drawlist.Texture // nil if the glyph has no shape
	Min, Max geom.Vec2         // in device pixels
	From, To geom.Vec2         // in texels
}

// Place returns a glyph with an em of a width and a height, and its origin at pen, all in device pixels.
func (g *Glyphs) Place(face *text.Face, id uint32, em, pen geom.Vec2) Placed {
	if !(em.Y >= 0.5 && em.Y < 1e6) {
		return Placed{}
	}
	pixels, zoom := rendering(em.Y)
	x := floor(pen.X + 0.5)
	if pixels <= maxPhasePixels {
		x = floor(pen.X*phases+0.5) / phases
	}
	found := g.atlas.glyph(glyphKey{face: face, id: id, size: pixels, shift: x - floor(x)})
	if found.page == nil {
		return Placed{}
	}
	// The empty rim is left out.
	b, origin, scale := found.bounds.Inset(1), geom.V2(floor(x), floor(pen.Y+0.5)), geom.V2(zoom*em.X/em.Y, zoom)
	from := geom.V2(float32(found.at.X+1), float32(found.at.Y+1))
	return Placed{
		Page: &found.page.texture,
		Min:  origin.Add(geom.V2(float32(b.Min.X)*scale.X, float32(b.Min.Y)*scale.Y)),
		Max:  origin.Add(geom.V2(float32(b.Max.X)*scale.X, float32(b.Max.Y)*scale.Y)),
		From: from, To: from.Add(geom.V2(float32(b.Dx()), float32(b.Dy()))),
	}
}

// Crowded reports whether it is time to Drop. Ask once before each round of drawing: the first round after a Drop
// shows how many pages are really needed.
func (g *Glyphs) Crowded() bool {
	if g.fresh {
		g.limit, g.fresh = 2*len(g.atlas.pages), false
	}
	return len(g.atlas.pages) > max(g.limit, keptPages)
}

// Drop forgets every glyph, and appends the textures that are to be freed.
func (g *Glyphs) Drop(free []*drawlist.Texture) []*drawlist.Texture {
	for _, p := range g.atlas.pages {
		free = append(free, &p.texture)
	}
	g.atlas.pages, g.fresh = nil, true
	clear(g.atlas.glyphs)
	return free
}
