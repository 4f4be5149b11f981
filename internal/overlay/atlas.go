package overlay

import (
	"image"
	"slices"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/text"
)

const (
	pageSide  = 1024
	keptPages = 4 // more are made only while one frame needs them
)

// glyphKey names one rendering of a glyph.
type glyphKey struct {
	face                 *text.Face
	id                   uint32
	size, shift, outline float32 // in pixels
	width                float32 // of the em, for a glyph that is fitted to the pixels; else 0
	onGrid               bool
}

// glyph is a rendering's place in the atlas.
type glyph struct {
	page   *page // nil if it has no shape
	at     image.Point
	bounds image.Rectangle // from the pen
}

// page is a texture with glyphs on shelves.
type page struct {
	texture drawlist.Texture
	shelves []shelf
	bottom  int
	keys    []glyphKey
	used    uint64 // the last frame that drew from it
}

type shelf struct{ x, y, height int }

// atlas holds the glyphs in use. When it is full it drops the page that has gone unused for longest, and if
// this frame has drawn from every page it grows.
type atlas struct {
	pages      []*page
	glyphs     map[glyphKey]glyph
	frame      uint64
	rasterizer text.Rasterizer
}

func (a *atlas) glyph(key glyphKey) glyph {
	g, ok := a.glyphs[key]
	if !ok {
		g = a.add(key)
	}
	if g.page != nil {
		g.page.used = a.frame
	}
	return g
}

func (a *atlas) add(key glyphKey) (g glyph) {
	if a.glyphs == nil {
		a.glyphs = map[glyphKey]glyph{}
	}
	if img := a.draw(key); img != nil {
		g.bounds = img.Rect
		g.page, g.at = a.place(img.Rect.Size())
		t := &g.page.texture
		for y := range img.Rect.Dy() {
			copy(t.Pixels[(g.at.Y+y)*t.Width+g.at.X:], img.Pix[y*img.Stride:][:img.Rect.Dx()])
		}
		t.Version++
		g.page.keys = append(g.page.keys, key)
	}
	a.glyphs[key] = g
	return g
}

func (a *atlas) draw(key glyphKey) *image.Alpha {
	if key.width > 0 {
		return a.rasterizer.DrawFitted(key.face, key.id, key.width, key.size, key.shift, key.outline, key.onGrid)
	}
	return a.rasterizer.Draw(key.face, key.id, key.size, key.shift, key.outline)
}

func (a *atlas) place(size image.Point) (*page, image.Point) {
	for _, p := range slices.Backward(a.pages) {
		if at, ok := p.place(size); ok {
			return p, at
		}
	}
	w, h := max(size.X, pageSide), max(size.Y, pageSide)
	p := &page{texture: drawlist.Texture{
		Name: "glyph atlas", Width: w, Height: h, Pixels: make([]byte, w*h),
		Format: drawlist.Coverage, WrapU: drawlist.Clamp, WrapV: drawlist.Clamp, NoMipmaps: true,
	}}
	a.pages = append(a.pages, p)
	at, _ := p.place(size)
	return p, at
}

func (p *page) place(size image.Point) (image.Point, bool) {
	for i := range p.shelves {
		if s := &p.shelves[i]; size.Y <= s.height && 2*size.Y >= s.height-8 && s.x+size.X <= p.texture.Width {
			s.x += size.X
			return image.Pt(s.x-size.X, s.y), true
		}
	}
	if size.X > p.texture.Width || p.bottom+size.Y > p.texture.Height {
		return image.Point{}, false
	}
	s := shelf{size.X, p.bottom, min((size.Y+7)&^7, p.texture.Height-p.bottom)}
	p.shelves, p.bottom = append(p.shelves, s), p.bottom+s.height
	return image.Pt(0, s.y), true
}

// endFrame drops spare pages, and lists their textures to be freed.
func (a *atlas) endFrame(l *drawlist.List) {
	for len(a.pages) > keptPages {
		oldest := 0
		for i, p := range a.pages {
			if p.used < a.pages[oldest].used {
				oldest = i
			}
		}
		p := a.pages[oldest]
		if p.used == a.frame {
			break
		}
		for _, key := range p.keys {
			delete(a.glyphs, key)
		}
		a.pages, l.FreeTextures = slices.Delete(a.pages, oldest, oldest+1), append(l.FreeTextures, &p.texture)
	}
	a.frame++
}
