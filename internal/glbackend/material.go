//go:build cgo

package glbackend

import (
	"cmp"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

// materialValues is the uniform array "material" of material.glsl.
type materialValues [7]vec4

// materialState is what a program's uniforms hold, so that equal values are not sent again.
type materialState struct {
	values     materialValues
	mappings   [2 * drawlist.MapCount]vec4
	handedness float32
	params     []param
}

// drawState is what useMaterial last set. Its zero value knows nothing, and is right whenever other code may
// have changed the context.
type drawState struct {
	maps          [drawlist.MapCount]*drawlist.Texture
	front, culled uint32
}

// mapFeatures has the switch that reads each of a material's maps.
func mapFeatures() [drawlist.MapCount]feature {
	return [...]feature{colorMap, emissiveMap, bumpMap, metalRoughMap, occlusionMap, glassMaps, glassMaps}
}

// featuresOf picks the least shader that draws a mesh with a material, in a view that asks for f.
func featuresOf(mesh *drawlist.Mesh, m *drawlist.Material, f feature) feature {
	set := func(bit feature, on bool) {
		if on {
			f |= bit
		}
	}
	user, seen, maps := m.Shader != nil, f&depthOnly == 0, m.Textures()
	has := func(i int) bool { return maps[i] != nil && (len(mesh.UVs) > 0 || len(mesh.UVs2) > 0) }
	hasNormals := len(mesh.Normals) > 0
	shaded := seen && !m.Unlit && (hasNormals || mesh.Primitive == drawlist.Triangles)
	if shaded || user || f&showNormals != 0 {
		set(normals, hasNormals)
		set(twoSided, hasNormals && m.DoubleSided)
		set(bumpMap, seen && has(drawlist.NormalMap))
		set(tangents, hasNormals && len(mesh.Tangents) > 0 && (user || f&bumpMap != 0))
	}
	if shaded {
		f |= lit
		set(specular, m.Specular || m.Gloss > 0 || m.Metallic > 0 || m.Transmission > 0 || user || has(drawlist.MetalRoughMap))
		set(metalRoughMap, has(drawlist.MetalRoughMap))
		set(occlusionMap, has(drawlist.OcclusionMap))
		set(transmissive, m.Transmission > 0)
		set(glassMaps, m.Transmission > 0 && (has(drawlist.TransmissionMap) || has(drawlist.ThicknessMap)))
	} else {
		f &^= lightFeatures | skyLight | probeLight
	}
	if seen {
		set(emissive, m.Emissive != [3]float32{} || user && m.Shader.Surface.Emission)
		set(emissiveMap, f&emissive != 0 && has(drawlist.EmissiveMap))
		set(overScene, m.IsGlass() && m.Alpha == drawlist.Blend)
	}
	if seen || m.Alpha == drawlist.Mask || user {
		set(vertexColor, len(mesh.Colors) > 0)
		set(colorMap, has(drawlist.ColorMap))
	}
	for i, bit := range mapFeatures() {
		set(mapped, f&bit != 0 && m.Mappings[i] != drawlist.Mapping{})
	}
	set(mask, m.Alpha == drawlist.Mask)
	set(morphed, len(mesh.Morphs) > 0)
	set(skinned, len(mesh.Joints) > 0)
	return f
}

// useMaterial binds a call's shader and material, and says which faces are drawn.
func (r *Renderer) useMaterial(c *drawlist.Call, f feature) (*program, error) {
	mat := c.Material
	f = featuresOf(c.Mesh, mat, f)
	reflection := r.mirrorView(mat)
	if reflection != nil {
		f |= mirrorLight
	}
	if mat.Planar != nil && mat.Planar.Water != nil {
		return r.useWater(mat.Planar.Water, f, reflection)
	}
	p, err := r.materialProgram(mat, f)
	if err != nil {
		return nil, err
	}
	if err := r.bindMaps(mat, f); err != nil {
		return nil, err
	}
	if reflection != nil {
		r.bindMirror(p, reflection)
	}
	held := &p.material
	values := valuesOf(mat)
	if r.liftsMatte {
		values[5][3] = 1
	}
	if values != held.values {
		held.values = values
		gl.Uniform4fv(p.at("material"), int32(len(values)), &held.values[0][0])
	}
	if f&mapped != 0 {
		if rows := mappingsOf(mat); rows != held.mappings {
			held.mappings = rows
			gl.Uniform4fv(p.at("mappings"), int32(len(rows)), &held.mappings[0][0])
		}
	}
	handedness := float32(1)
	if c.Mirrored {
		handedness = -1
	}
	if handedness != held.handedness {
		held.handedness = handedness
		gl.Uniform1f(p.at("handedness"), handedness)
	}
	r.setFaces(c.Mirrored != r.view.Flipped, mat.DoubleSided)
	return p, nil
}

// materialProgram falls back on the engine's own shader if the user's cannot be compiled.
func (r *Renderer) materialProgram(m *drawlist.Material, f feature) (*program, error) {
	if m.Shader != nil {
		if p := r.useWith(variant{"mesh", f}, m.Shader); p != nil {
			return p, r.sendParams(p, m.Inputs)
		}
	}
	return r.use(variant{"mesh", f})
}

func (r *Renderer) bindMaps(m *drawlist.Material, f feature) error {
	maps := m.Textures()
	for i, bit := range mapFeatures() {
		if t := cmp.Or(maps[i], r.texturing.white); f&bit != 0 && t != r.drawn.maps[i] {
			if err := r.bind(colorUnit+uint32(i), t); err != nil {
				return err
			}
			r.drawn.maps[i] = t
		}
	}
	return nil
}

func (r *Renderer) setFaces(clockwise, both bool) {
	var front, culled uint32 = gl.CCW, gl.BACK
	if clockwise {
		front = gl.CW
	}
	if both {
		culled = gl.INVALID_ENUM
	}
	if front != r.drawn.front {
		gl.FrontFace(front)
	}
	if culled != r.drawn.culled && both {
		gl.Disable(gl.CULL_FACE)
	} else if culled != r.drawn.culled {
		gl.Enable(gl.CULL_FACE)
	}
	r.drawn.front, r.drawn.culled = front, culled
}

func valuesOf(m *drawlist.Material) materialValues {
	ior := cmp.Or(m.IOR, 1.5)
	amplitude := (ior - 1) / (ior + 1)
	v := materialValues{
		m.Color,
		{m.Emissive[0], m.Emissive[1], m.Emissive[2], m.Cutoff},
		{m.Metallic, 1 - m.Gloss, m.NormalScale, m.OcclusionStrength},
		cmp.Or(m.UV, vec4{1, 1, 0, 0}),
		{3: m.Thickness},
		{m.Transmission, ior, amplitude * amplitude},
	}
	if m.AttenuationDistance > 0 {
		for i, left := range m.AttenuationColor { // Beer's law, in halvings a metre
			v[4][i] = min(-float32(math.Log2(float64(max(left, 1e-6))))/m.AttenuationDistance, 1e20)
		}
	}
	if m.Inputs != nil {
		v[6] = vec4{m.Inputs.Time, m.Inputs.Amount}
	}
	return v
}

func mappingsOf(m *drawlist.Material) (rows [2 * drawlist.MapCount]vec4) {
	for i, mapping := range m.Mappings {
		t := cmp.Or(mapping.Transform, [2][3]float32{{1, 0, 0}, {0, 1, 0}})
		rows[2*i], rows[2*i+1] = vec4{t[0][0], t[0][1], t[0][2]}, vec4{t[1][0], t[1][1], t[1][2]}
		if mapping.Second {
			rows[2*i][3] = 1
		}
	}
	return rows
}
