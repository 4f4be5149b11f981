//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

const minRoughness = 0.1 // below it a highlight is smaller than a pixel, and sparkles

type materialState struct{}

// featuresOf picks the least shader that draws a mesh with a material, in a view that asks for f.
func featuresOf(mesh *drawlist.Mesh, m *drawlist.Material, f feature) feature {
	set := func(bit feature, on bool) {
		if on {
			f |= bit
		}
	}
	hasNormals, hasUVs := len(mesh.Normals) > 0, len(mesh.UVs) > 0
	if f&depthOnly == 0 && !m.Unlit && (hasNormals || mesh.Primitive == drawlist.Triangles) {
		f |= lit
		set(normals, hasNormals)
		set(twoSided, hasNormals && m.DoubleSided)
		set(specular, m.Gloss > 0)
	} else {
		f &^= lightFeatures
	}
	if m.Emissive != [3]float32{} {
		f |= emissive
		set(emissiveMap, hasUVs && m.EmissiveTexture != nil)
	}
	set(vertexColor, len(mesh.Colors) > 0)
	set(colorMap, hasUVs && m.Texture != nil)
	set(mask, m.Alpha == drawlist.Mask)
	set(skinned, len(mesh.Joints) > 0)
	return f
}

// useMaterial binds a call's shader and material, and says which faces are drawn.
func (r *Renderer) useMaterial(c *drawlist.Call, f feature) (*program, error) {
	mat := c.Material
	f = featuresOf(c.Mesh, mat, f)
	p, err := r.use(variant{"mesh", f})
	if err == nil && f&colorMap != 0 {
		err = r.bind(colorUnit, mat.Texture)
	}
	if err == nil && f&emissiveMap != 0 {
		err = r.bind(emissiveUnit, mat.EmissiveTexture)
	}
	if err != nil {
		return nil, err
	}
	gl.Uniform4f(p.at("baseColor"), mat.Color[0], mat.Color[1], mat.Color[2], mat.Color[3])
	gl.Uniform3f(p.at("emissive"), mat.Emissive[0], mat.Emissive[1], mat.Emissive[2])
	gl.Uniform1f(p.at("cutoff"), mat.Cutoff)
	gl.Uniform1f(p.at("roughness"), max(1-mat.Gloss, minRoughness))
	handedness, front := float32(1), uint32(gl.CCW)
	if c.Mirrored {
		handedness = -1
	}
	if c.Mirrored != r.view.Flipped {
		front = gl.CW
	}
	gl.Uniform1f(p.at("handedness"), handedness)
	gl.FrontFace(front)
	if mat.DoubleSided {
		gl.Disable(gl.CULL_FACE)
	} else {
		gl.Enable(gl.CULL_FACE)
	}
	return p, nil
}
