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
	gl.Disable(gl.CULL_FACE)
	room := r.maxTexels / texelsPerBillboard
	for page := 0; page < len(billboards); page += room {
		items := billboards[page:min(page+room, len(billboards))]
		gl.BindVertexArray(r.names.billboardVAO)
		r.growQuads(len(items))
		bindTexels(r.names.billboardTexture, send(&r.billboards, items))
		for _, s := range sprays {
			first, end := max(s.First-page, 0), min(s.First+s.Count-page, len(items))
			if first >= end || s.Hidden>>r.view.Index()&1 != 0 {
				continue
			}
			if err := r.prepareSpray(s); err != nil {
				return err
			}
			gl.DrawElementsWithOffset(gl.TRIANGLES, int32((end-first)*indicesPerQuad), gl.UNSIGNED_INT, uintptr(first*indicesPerQuad*4))
			r.calls++
		}
	}
	return nil
}

func (r *Renderer) prepareSpray(s drawlist.Spray) error {
	r.blend(s.Additive, false)
	v := variant{"billboard", r.output.features | r.viewFeatures&foggy}
	if s.Additive {
		v.features |= emissive
	}
	if s.Texture != nil {
		v.features |= colorMap
		if err := r.bind(colorUnit, s.Texture); err != nil {
			return err
		}
	}
	_, err := r.use(v)
	return err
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
