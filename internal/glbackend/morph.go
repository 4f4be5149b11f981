//go:build cgo

package glbackend

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

// morphs is the device's copy of a mesh's morph targets, as morph.glsl reads them.
type morphs struct {
	buffer, texture uint32
	count, vertices int32 // both 0 if there are none to read
	matrices        int   // that one instance's weights take among the skins
}

// uploadMorphs leaves a mesh whose targets are too many for the GPU at its default shape.
func (r *Renderer) uploadMorphs(src *drawlist.Mesh) (m morphs) {
	const texelsPerVertex = 2
	size := texelsPerVertex * len(src.Positions) * len(src.Morphs)
	if size > r.maxTexels {
		r.report(fmt.Errorf("mesh %s: its morph targets have %d vertices in all, but this GPU takes %d", src.Name, size/texelsPerVertex, r.maxTexels/texelsPerVertex))
	}
	if size == 0 || size > r.maxTexels {
		return m
	}
	texels := make([]vec4, size)
	for t, target := range src.Morphs {
		own := texels[texelsPerVertex*t*len(src.Positions):]
		for v, p := range target.Positions {
			own[texelsPerVertex*v] = vec4{p.X, p.Y, p.Z}
		}
		for v, n := range target.Normals {
			own[texelsPerVertex*v+1] = vec4{n.X, n.Y, n.Z}
		}
	}
	m = morphs{count: int32(len(src.Morphs)), vertices: int32(len(src.Positions)), matrices: src.WeightMatrices()}
	gl.GenBuffers(1, &m.buffer)
	gl.BindBuffer(gl.TEXTURE_BUFFER, m.buffer)
	gl.BufferData(gl.TEXTURE_BUFFER, sizeOf(texels), address(texels), gl.STATIC_DRAW)
	gl.GenTextures(1, &m.texture)
	gl.ActiveTexture(gl.TEXTURE0 + morphUnit)
	gl.BindTexture(gl.TEXTURE_BUFFER, m.texture)
	gl.TexBuffer(gl.TEXTURE_BUFFER, gl.RGBA32F, m.buffer)
	return m
}

func (m *morphs) bind(p *program) {
	gl.ActiveTexture(gl.TEXTURE0 + morphUnit)
	gl.BindTexture(gl.TEXTURE_BUFFER, m.texture)
	gl.Uniform2i(p.at("morphSize"), m.count, m.vertices)
}

func (m *morphs) free() {
	gl.DeleteTextures(1, &m.texture)
	gl.DeleteBuffers(1, &m.buffer)
}
