//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

const texelsPerSprite = 3

// spriting is what sprites are drawn from.
type spriting struct {
	stream     stream
	texture    []uint32 // just one, since passing the address of a field would allocate
	first, end int      // the part of Flat.Sprites that is on the device
}

// drawLayers draws the background of a 2D game, and the sprites and tiles.
func (r *Renderer) drawLayers(l *drawlist.List) error {
	b := l.Bounds
	if l.Alone && (b.Dx() != l.Surface.Width || b.Dy() != l.Surface.Height) {
		gl.ClearColor(0, 0, 0, 1)
		gl.Clear(gl.COLOR_BUFFER_BIT)
	}
	if !b.Empty() {
		gl.Enable(gl.SCISSOR_TEST)
		defer gl.Disable(gl.SCISSOR_TEST)
		gl.Scissor(int32(b.Min.X), int32(l.Surface.Height-b.Max.Y), int32(b.Dx()), int32(b.Dy()))
	}
	if c := l.Background; l.Alone {
		gl.ClearColor(float32(c[0])/0xff, float32(c[1])/0xff, float32(c[2])/0xff, 1)
		gl.Clear(gl.COLOR_BUFFER_BIT)
	}
	gl.BindVertexArray(r.names.billboardVAO)
	r.spriting.first, r.spriting.end = 0, 0
	for i := range l.Flat.Layers {
		var err error
		if layer := &l.Flat.Layers[i]; layer.Tiles.Cells != nil {
			err = r.drawTiles(l.Surface, layer.Texture, &layer.Tiles)
		} else {
			err = r.drawSprites(l, layer)
		}
		if err != nil {
			return err
		}
	}
	if l.Alone {
		return r.drawFlatSprays(l)
	}
	return nil
}

// drawSprites sends the sprites a buffer texture's worth at a time.
func (r *Renderer) drawSprites(l *drawlist.List, layer *drawlist.Layer) error {
	p, err := r.useFlat(variant{name: "sprite"}, l.Surface, layer.Texture)
	if err != nil {
		return err
	}
	gl.Uniform1i(p.at("quads"), bufferUnit)
	s := &r.spriting
	if s.texture == nil {
		s.texture = make([]uint32, 1)
		gl.GenTextures(1, &s.texture[0])
	}
	for first, end := layer.First, layer.First+layer.Count; first < end; first = s.end {
		if first >= s.end {
			s.first, s.end = first, min(first+r.maxTexels/texelsPerSprite, len(l.Sprites))
			r.growQuads(s.end - s.first)
			gl.ActiveTexture(gl.TEXTURE0 + bufferUnit)
			gl.BindTexture(gl.TEXTURE_BUFFER, s.texture[0])
			gl.TexBuffer(gl.TEXTURE_BUFFER, gl.RGBA32UI, send(&s.stream, l.Sprites[s.first:s.end]))
		}
		count := min(end, s.end) - first
		gl.DrawElementsWithOffset(gl.TRIANGLES, int32(count*indicesPerQuad), gl.UNSIGNED_INT, uintptr((first-s.first)*indicesPerQuad*4))
		r.calls++
	}
	return nil
}

func (r *Renderer) drawTiles(s drawlist.Surface, image *drawlist.Texture, t *drawlist.Tiles) error {
	if err := r.bind(flatUnit, t.Cells); err != nil {
		return err
	}
	p, err := r.useFlat(variant{name: "sprite_tiles"}, s, image)
	if err != nil {
		return err
	}
	gl.Uniform1i(p.at("cells"), flatUnit)
	gl.Uniform4f(p.at("origin"), t.Origin.X, t.Origin.Y, float32(t.Corner.X), float32(t.Corner.Y))
	gl.Uniform4f(p.at("sides"), t.Across.X, t.Across.Y, t.Down.X, t.Down.Y)
	gl.Uniform4f(p.at("area"), float32(t.Area.Min.X), float32(t.Area.Min.Y), float32(t.Area.Max.X), float32(t.Area.Max.Y))
	gl.Uniform4f(p.at("tile"), t.Region[0], t.Region[1], t.Region[2], t.Region[3])
	gl.Uniform4f(p.at("sheet"), t.Spacing, float32(t.Columns), float32(t.Count), float32(t.Flags&drawlist.Unfiltered))
	gl.Uniform4f(p.at("tint"), float32(t.Color[0])/0xff, float32(t.Color[1])/0xff, float32(t.Color[2])/0xff, float32(t.Color[3])/0xff)
	gl.DrawArrays(gl.TRIANGLE_STRIP, 0, 4)
	r.calls++
	return nil
}
