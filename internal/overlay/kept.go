package overlay

import (
	"image"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/text"
)

const (
	maxIconSide = 128 // larger pictures are not packed
	looseIcons  = 3   // so many small pictures are not worth a page
	iconStep    = 8   // icons start at multiples of this, so that their first mipmaps do not mix
)

// Kept is an atlas for drawings that are kept from frame to frame: its glyphs and icons stay where they are
// until Drop. The zero value is ready.
type Kept struct {
	atlas     atlas
	icons     map[iconKey]glyph
	iconPages []*page
	limit     int // pages beyond which it is crowded
	fresh     bool
}

// Placed is a glyph on the screen.
type Placed struct {
	Page     *drawlist.Texture // nil if the glyph has no shape
	Min, Max geom.Vec2         // in device pixels
	From, To geom.Vec2         // in texels
}

// Glyph returns a glyph with an em of a width and a height, and its origin at pen, grown by an outline, all
// in device pixels.
func (k *Kept) Glyph(g *text.Glyph, em, pen geom.Vec2, outline float32) Placed {
	if !(em.Y >= 0.5 && em.Y < 1e6 && em.X > 0 && em.X < 1e6) {
		return Placed{}
	}
	pixels, zoom := rendering(em.Y)
	x := floor(pen.X + 0.5)
	if pixels <= maxPhasePixels {
		x = floor(pen.X*phases+0.5) / phases
	}
	width, zoomAcross := rendering(em.X)
	if g.OnGrid {
		width = em.X
	}
	found := k.atlas.glyph(glyphKey{
		face: g.Face, id: g.ID, onGrid: g.OnGrid, size: pixels, width: max(width, 0.25), shift: x - floor(x),
		outline: floor(4*min(outline/zoom, pixels/2)+0.5) / 4,
	})
	if found.page == nil {
		return Placed{}
	}
	// The empty rim is left out.
	b, origin, scale := found.bounds.Inset(1), geom.V2(floor(x), floor(pen.Y+0.5)), geom.V2(zoomAcross, zoom)
	from := geom.V2(float32(found.at.X+1), float32(found.at.Y+1))
	return Placed{
		Page: &found.page.texture,
		Min:  origin.Add(geom.V2(float32(b.Min.X)*scale.X, float32(b.Min.Y)*scale.Y)),
		Max:  origin.Add(geom.V2(float32(b.Max.X)*scale.X, float32(b.Max.Y)*scale.Y)),
		From: from, To: from.Add(geom.V2(float32(b.Dx()), float32(b.Dy()))),
	}
}

type iconKey struct {
	texture *drawlist.Texture
	version uint32
}

// Icon returns a texture that holds a picture, and where the picture starts in it. Small pictures share
// textures, so that hundreds of them take one draw call.
func (k *Kept) Icon(t *drawlist.Texture) (*drawlist.Texture, geom.Vec2) {
	if max(t.Width, t.Height) > maxIconSide || t.Format != drawlist.Data || t.Streamed || t.Nearest || len(t.Pixels) != 4*t.Width*t.Height {
		return t, geom.Vec2{}
	}
	key := iconKey{t, t.Version}
	icon, ok := k.icons[key]
	if !ok {
		if k.icons == nil {
			k.icons = map[iconKey]glyph{}
		}
		if len(k.icons) >= looseIcons {
			icon = k.pack(t)
		}
		k.icons[key] = icon
	}
	if icon.page == nil {
		return t, geom.Vec2{}
	}
	return &icon.page.texture, geom.V2(float32(icon.at.X), float32(icon.at.Y))
}

func (k *Kept) pack(t *drawlist.Texture) (icon glyph) {
	room, fits := image.Pt((t.Width+iconStep-1)/iconStep*iconStep, (t.Height+iconStep-1)/iconStep*iconStep), false
	for _, icon.page = range k.iconPages {
		if icon.at, fits = icon.page.place(room); fits {
			break
		}
	}
	if !fits {
		icon.page = &page{texture: drawlist.Texture{
			Name: "icon atlas", Width: pageSide, Height: pageSide, Pixels: make([]byte, 4*pageSide*pageSide),
			Format: drawlist.Data, WrapU: drawlist.Clamp, WrapV: drawlist.Clamp,
		}}
		k.iconPages = append(k.iconPages, icon.page)
		icon.at, _ = icon.page.place(room)
	}
	for y := range t.Height {
		copy(icon.page.texture.Pixels[4*((icon.at.Y+y)*pageSide+icon.at.X):], t.Pixels[4*y*t.Width:][:4*t.Width])
	}
	icon.page.texture.Version++
	return icon
}

func (k *Kept) pages() int { return len(k.atlas.pages) + len(k.iconPages) }

// Crowded reports whether it is time to Drop. Ask once before each round of drawing: the first round after a Drop
// shows how many pages are really needed.
func (k *Kept) Crowded() bool {
	if k.fresh {
		k.limit, k.fresh = 2*k.pages(), false
	}
	return k.pages() > max(k.limit, keptPages)
}

// Drop forgets every glyph and icon, and appends the textures that are to be freed.
func (k *Kept) Drop(free []*drawlist.Texture) []*drawlist.Texture {
	for _, p := range slices.Concat(k.atlas.pages, k.iconPages) {
		free = append(free, &p.texture)
	}
	k.atlas.pages, k.iconPages, k.icons, k.fresh = nil, nil, nil, true
	clear(k.atlas.glyphs)
	return free
}
