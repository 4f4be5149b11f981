//go:build cgo

package glbackend

import (
	"fmt"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

const texelsPerSkin = 3

// drawCalls draws any of the entered view's calls, in the order given.
func (r *Renderer) drawCalls(l *drawlist.List, calls []drawlist.Call) error {
	r.sendRows(calls)
	if l.Debug == drawlist.ShowWireframe && r.view.Purpose != drawlist.Shadow {
		gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE)
		defer gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	}
	r.drawn = drawState{}
	features := r.viewFeatures
	if l.Debug == drawlist.ShowNormals && features&depthOnly == 0 {
		features |= showNormals
	}
	for i := range calls {
		c := &calls[i]
		m, err := r.mesh(c.Mesh)
		if err != nil {
			return err
		} else if m.vao == 0 {
			continue
		}
		p, err := r.useMaterial(c, features)
		if err != nil {
			return err
		}
		gl.BindVertexArray(m.vao)
		if len(c.Mesh.Morphs) > 0 {
			m.morphs.bind(p)
		}
		if m.joints == 0 && m.morphs.count == 0 {
			r.drawInstances(m, p, c, r.instances.offsets[i], 0, c.Len())
		} else if err := r.drawSkinned(l, c, m, p, r.instances.offsets[i]); err != nil {
			return err
		}
	}
	return nil
}

// drawSkinned draws a call in one piece if all of the frame's skin matrices fit in a buffer texture. A
// driver may stop at 65,536 texels; then a window slides over the matrices, and the call is split wherever
// an instance falls outside it.
func (r *Renderer) drawSkinned(l *drawlist.List, c *drawlist.Call, m *mesh, p *program, offset int) error {
	room := r.maxTexels / texelsPerSkin
	done := 0
	flush := func(end int) {
		if end > done {
			gl.Uniform1i(p.at("skinBase"), int32(r.skinFirst))
			r.drawInstances(m, p, c, offset, done, end)
			done = end
		}
	}
	for i, row := range c.Rows {
		_, look := c.Table.Row(row)
		first, end := int(look.Skin), int(look.Skin)+m.joints
		if m.morphs.count > 0 { // the weights come after the joints
			if end = int(look.Morph) + m.morphs.matrices; m.joints == 0 {
				first = int(look.Morph)
			}
		}
		if first >= r.skinFirst && end <= r.skinEnd {
			continue
		}
		if end > len(l.Skins) {
			return fmt.Errorf("mesh %s: an instance needs skin matrices %d to %d, but the frame has %d",
				c.Mesh.Name, first, end-1, len(l.Skins))
		}
		flush(i)
		r.skinFirst = min(first, max(len(l.Skins)-room, 0))
		r.skinEnd = min(r.skinFirst+room, len(l.Skins))
		r.sendSkins(l.Skins[r.skinFirst:r.skinEnd])
	}
	flush(c.Len())
	return nil
}

// sendSkins uploads nothing if the device has these matrices, as it does while all models
// are at rest. Those share theirs, so a longer list is of a crowd, and not worth keeping.
func (r *Renderer) sendSkins(skins []geom.Affine) {
	const mostKept = 2048
	if !slices.Equal(skins, r.keptSkins) {
		send(&r.skins, skins)
		if r.keptSkins = r.keptSkins[:0]; len(skins) <= mostKept {
			r.keptSkins = append(r.keptSkins, skins...)
		}
	}
	bindTexels(r.names.skinTexture, r.skins.current())
}

// bindTexels shows a buffer to shaders as an array of vec4.
func bindTexels(texture, buffer uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + bufferUnit)
	gl.BindTexture(gl.TEXTURE_BUFFER, texture)
	gl.TexBuffer(gl.TEXTURE_BUFFER, gl.RGBA32F, buffer)
}
