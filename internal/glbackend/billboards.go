//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

const (
	texelsPerBillboard = 2
	indicesPerQuad     = 6
)

// drawSprays draws the billboards, a buffer texture's worth at a time.
func (r *Renderer) drawSprays(sprays []drawlist.Spray, billboards []drawlist.Billboard) error {
	if len(billboards) > 0 && r.skinEnd > 0 { // the two share a unit
		defer bindTexels(r.names.skinTexture, r.skins.current())
	}
	r.setBlended(true)
	return r.drawBillboards(sprays, billboards, r.prepareSpray)
}

// drawFlatSprays draws the billboards of a game without a 3D scene, as the sprites are drawn.
func (r *Renderer) drawFlatSprays(l *drawlist.List) error {
	return r.drawBillboards(l.Sprays, l.Billboards, func(s *drawlist.Spray) (*program, error) {
		if s.Hidden&1 != 0 {
			return nil, nil
		}
		p, err := r.useFlat(variant{"billboard_flat", sprayFeatures(s)}, l.Surface, nil)
		if err == nil {
			gl.Uniform4f(p.at("placement"), l.World.Origin.X, l.World.Origin.Y, l.World.Axis.X, l.World.Axis.Y)
		}
		return p, err
	})
}

// drawBillboards leaves out the sprays for which prepare makes no program current.
func (r *Renderer) drawBillboards(sprays []drawlist.Spray, billboards []drawlist.Billboard, prepare func(*drawlist.Spray) (*program, error)) error {
	gl.Disable(gl.CULL_FACE)
	room := r.maxTexels / texelsPerBillboard
	for page := 0; page < len(billboards); page += room {
		items := billboards[page:min(page+room, len(billboards))]
		gl.BindVertexArray(r.names.billboardVAO)
		r.growQuads(len(items))
		bindUnit(bufferUnit, gl.TEXTURE_BUFFER, r.names.billboardTexture)
		gl.TexBuffer(gl.TEXTURE_BUFFER, gl.RGBA32UI, send(&r.billboards, items))
		for _, r.spray = range sprays {
			s := &r.spray
			first, end := max(s.First-page, 0), min(s.First+s.Count-page, len(items))
			if first >= end {
				continue
			}
			p, err := prepare(s)
			if p != nil && s.Texture != nil {
				err = r.bind(colorUnit, s.Texture)
			}
			if err != nil {
				return err
			} else if p == nil {
				continue
			}
			style := s.Style
			gl.Uniform4f(p.at("style"), float32(style.Columns), float32(style.Rows), float32(style.Facing), style.Softness)
			gl.DrawElementsWithOffset(gl.TRIANGLES, int32((end-first)*indicesPerQuad), gl.UNSIGNED_INT, uintptr(first*indicesPerQuad*4))
			r.calls++
		}
	}
	return nil
}

func sprayFeatures(s *drawlist.Spray) (f feature) {
	if s.Additive {
		f |= emissive
	}
	if s.Style.Packed {
		f |= packedSpray
	}
	if s.Texture != nil {
		if f |= colorMap; s.Style.Packed && s.Style.Columns > 0 {
			f |= flipBook
		}
	}
	return f
}

func (r *Renderer) prepareSpray(s *drawlist.Spray) (*program, error) {
	if s.Hidden>>r.view.Index()&1 != 0 {
		return nil, nil
	}
	r.blend(s.Additive, false)
	f := sprayFeatures(s) | r.output.features | r.viewFeatures&foggy
	if s.Style.Lit {
		f |= lit | r.viewFeatures&(moreLights|clustered|sunShadow|lampShadows|skyLight)
	}
	if s.Style.Softness > 0 && r.softens {
		f |= overScene
	}
	return r.use(variant{"billboard", f})
}

// soften gives the sprays that fade into surfaces the depth of what has been drawn, until r.softens is cleared.
func (p *scenePass) soften() error {
	for i := range p.list.Sprays {
		if s := &p.list.Sprays[i]; s.Style.Softness > 0 && s.Hidden>>p.camera.Index()&1 == 0 {
			depth, err := p.depthOf(p.canvas)
			bindUnit(sceneDepthUnit, gl.TEXTURE_2D, depth)
			p.canvas.enter()
			p.softens = err == nil
			return err
		}
	}
	return nil
}

// growQuads makes the bound vertex array's indices cover at least n quads.
func (r *Renderer) growQuads(n int) {
	if n <= r.quads {
		return
	}
	r.quads = 2 * n
	indices := make([][indicesPerQuad]uint32, r.quads)
	for i := range indices {
		v := uint32(4 * i)
		indices[i] = [...]uint32{v, v + 1, v + 2, v + 2, v + 1, v + 3}
	}
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, r.names.quadIndices)
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, sizeOf(indices), address(indices), gl.STATIC_DRAW)
}
