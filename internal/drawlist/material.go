package drawlist

import "cmp"

// Alpha says what a surface's alpha does.
type Alpha uint8

// The alpha modes.
const (
	Opaque Alpha = iota // ignored
	Mask                // holes where it is below the cutoff
	Blend               // see-through; drawn after what is solid, from far to near
)

// The maps of a material, as Material.Textures and Material.Mappings order them.
const (
	ColorMap = iota
	EmissiveMap
	NormalMap
	MetalRoughMap
	OcclusionMap
	TransmissionMap
	ThicknessMap
	MapCount
)

// Mapping says where a map lies on a mesh.
type Mapping struct {
	Second    bool          // it uses the mesh's second coordinates
	Transform [2][3]float32 // rows that take (u, v, 1) to the map's coordinates; zero changes nothing
}

// Material is how a surface looks, in the terms of glTF. Its colour is the product of Color, Texture, the
// mesh's vertex colours and the instance's tint.
type Material struct {
	Color    [4]float32 // linear
	Emissive [3]float32 // linear light added after shading
	Metallic float32
	Gloss    float32    // 1 - roughness: 0 is matte
	Specular bool       // it has a highlight even without gloss
	UV       [4]float32 // the scale and then the offset of the first coordinates; zero changes nothing

	Texture, EmissiveTexture                           *Texture // SRGBA
	NormalTexture, MetalRoughTexture, OcclusionTexture *Texture // Data
	TransmissionTexture, ThicknessTexture              *Texture // Data
	Mappings                                           [MapCount]Mapping
	NormalScale, OcclusionStrength                     float32 // of their maps

	Transmission        float32    // the share of light that passes through
	IOR                 float32    // the index of refraction; 0 stands for 1.5
	Thickness           float32    // in the mesh's units; 0 is a thin wall, which bends nothing
	AttenuationColor    [3]float32 // what white light has become after AttenuationDistance
	AttenuationDistance float32    // in metres; 0 absorbs nothing

	Alpha       Alpha
	Cutoff      float32 // for Mask
	DoubleSided bool
	Unlit       bool
	NoShadow    bool
	Planar      *Planar // of a mirror or water
	// Sequence is the name by which a render path picks this material. If it is empty, one follows from the rest.
	Sequence string

	Shader *Shader // a user's vertex and fragment functions, or nil
	Inputs *Inputs

	// In a Batch.Override: it keeps nothing of the material under it; its Alpha is no mere suggestion.
	Replaces, ForcesAlpha bool
}

// Textures returns the maps, with nil for those that it lacks.
func (m *Material) Textures() [MapCount]*Texture {
	return [...]*Texture{m.Texture, m.EmissiveTexture, m.NormalTexture, m.MetalRoughTexture, m.OcclusionTexture, m.TransmissionTexture, m.ThicknessTexture}
}

// CastsShadow reports whether surfaces of this material keep light from others.
func (m *Material) CastsShadow() bool { return !m.NoShadow && m.Alpha != Blend && !m.IsGlass() }

// IsGlass reports whether the material reads the picture of what is behind it.
func (m *Material) IsGlass() bool {
	return m.Transmission > 0 || m.Shader != nil && m.Shader.Surface.Scene
}

// With returns m as a Material component changes it. The colours multiply, and what the component leaves empty is
// kept, each map together with its factors.
func (m *Material) With(o *Material) Material {
	out := *o
	out.DoubleSided, out.NoShadow = o.DoubleSided || m.DoubleSided, o.NoShadow || m.NoShadow
	out.Sequence = cmp.Or(o.Sequence, m.Sequence)
	if !o.ForcesAlpha && m.Alpha > o.Alpha {
		out.Alpha, out.Cutoff = m.Alpha, m.Cutoff
	}
	if o.Replaces {
		return out
	}
	keeps := func(i int, own **Texture) bool {
		under := m.Textures()[i]
		if *own != nil || under == nil {
			return false
		}
		*own, out.Mappings[i] = under, m.Mappings[i]
		return true
	}
	for i, c := range m.Color {
		out.Color[i] *= c
	}
	out.Unlit = o.Unlit || m.Unlit
	keeps(ColorMap, &out.Texture)
	if keeps(NormalMap, &out.NormalTexture) {
		out.NormalScale *= m.NormalScale
	}
	if keeps(MetalRoughMap, &out.MetalRoughTexture) {
		out.Metallic, out.Gloss = m.Metallic, m.Gloss
	}
	if keeps(OcclusionMap, &out.OcclusionTexture) {
		out.OcclusionStrength = m.OcclusionStrength
	}
	if o.Emissive == [3]float32{} && o.EmissiveTexture == nil {
		out.Emissive = m.Emissive
		keeps(EmissiveMap, &out.EmissiveTexture)
	}
	if o.Transmission == 0 && m.Transmission > 0 {
		out.Transmission, out.IOR, out.Thickness = m.Transmission, m.IOR, m.Thickness
		out.AttenuationColor, out.AttenuationDistance = m.AttenuationColor, m.AttenuationDistance
		keeps(TransmissionMap, &out.TransmissionTexture)
		keeps(ThicknessMap, &out.ThicknessTexture)
	}
	return out
}
