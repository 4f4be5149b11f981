package render

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

// AlphaMode says what a material's alpha does.
type AlphaMode uint8

// The alpha modes.
const (
	// AlphaAuto blends if the albedo's alpha is below 1 or the shader sets ALPHA,
	// and otherwise masks if the albedo map has holes.
	AlphaAuto   AlphaMode = iota
	AlphaOpaque           // alpha is ignored
	AlphaMask             // holes where it is below the cutoff
	AlphaBlend            // see-through
)

// Names lists the modes as scripts spell them.
func (AlphaMode) Names() []string { return []string{"auto", "opaque", "mask", "blend"} }

// Material changes how an entity's Shape or Model looks, in the terms of glTF's
// metallic-roughness model. The colours multiply, and maps that it does not name
// are kept. Entities with equal materials share draw calls.
//
// When one is added, a zero Albedo or AttenuationColor becomes white; a zero
// NormalScale, EmissionStrength or UVScale 1; a zero IOR 1.5; and a zero
// AlphaCutoff 0.5. A zero Roughness is a polished surface.
type Material struct {
	Albedo           geom.Color `doc:"The base colour, multiplied by the maps and by the shape's or model's own colour."`
	Metallic         float32    `doc:"From 0, not metal, to 1, bare metal." min:"0" max:"1"`
	Roughness        float32    `doc:"From 0, polished, to 1, matte." min:"0" max:"1"`
	Emission         geom.Color `doc:"The light that the surface gives off. It lights nothing else."`
	EmissionStrength float32    `doc:"Multiplies the emission. Above 1 it blooms." min:"0"`

	AlbedoMap     asset.ID  `doc:"An image of the base colour, or camera:NAME." file:"picture"`
	NormalMap     asset.ID  `doc:"A normal map with green up, as in glTF and Blender." file:"picture"`
	NormalScale   float32   `doc:"How strong the normal map is."`
	MetalRoughMap asset.ID  `doc:"An image with roughness in green and metallic in blue, in place of those two fields." file:"picture"`
	OcclusionMap  asset.ID  `doc:"An image whose red says how much ambient light arrives." file:"picture"`
	EmissionMap   asset.ID  `doc:"An image of the emission, or camera:NAME. It is multiplied by the emission unless that is black." file:"picture"`
	UVScale       geom.Vec2 `doc:"How many times the maps repeat each way; one number sets both." carina:"uvScale,uniform"`
	UVOffset      geom.Vec2 `doc:"Is added to the texture coordinates; tween it to scroll." carina:"uvOffset"`
	Nearest       bool      `doc:"Show the texels of this material's maps as squares."`

	Transmission        float32    `doc:"The share of light that passes through: 1 is glass." min:"0" max:"1"`
	IOR                 float32    `doc:"The index of refraction: 1.33 for water, 1.5 for glass, 2.4 for diamond." carina:"ior" min:"1"`
	Thickness           float32    `doc:"How far light travels inside, in the mesh's units; 1 is a shape's size. At 0 nothing is bent." min:"0"`
	AttenuationColor    geom.Color `doc:"What white light has become after attenuationDistance inside."`
	AttenuationDistance float32    `doc:"In metres; 0 absorbs nothing." min:"0"`

	AlphaMode   AlphaMode `doc:"What alpha does: nothing, cut holes, or blend."`
	AlphaCutoff float32   `doc:"In a mask, there are holes where alpha is below this." min:"0" max:"1"`
	DoubleSided bool      `doc:"Draw back faces too."`
	Unlit       bool      `doc:"Show the albedo as it is, whatever the lights."`
	Replace     bool      `doc:"Keep none of a model's own colours and maps, nor a shape's texture."`

	Shader asset.ID        `doc:"A GLSL file with a function vertex, a function fragment, or both." file:".glsl"`
	Params registry.Values `doc:"The values of the shader's uniforms, by name: numbers, vectors, colours and images."`
	Amount float32         `doc:"The shader's AMOUNT: a number that, unlike a param, can be tweened."`

	Sequence string `doc:"The sequence of the render path that draws it. If the path has none of this name, it is drawn as any other."`
}

// SetParam sets one of Params to a number, a bool, a vector, a colour or an
// image's name, or removes it if the value is nil.
func (m *Material) SetParam(name string, value any) error {
	all := m.Params.Map()
	if all[name] = registry.Export(value); value == nil {
		delete(all, name)
	}
	params, err := registry.NewValues(all)
	if err == nil {
		m.Params = params
	}
	return err
}

func (m *Material) setDefaults() {
	m.Albedo, m.AttenuationColor = cmp.Or(m.Albedo, white()), cmp.Or(m.AttenuationColor, white())
	m.NormalScale, m.EmissionStrength = cmp.Or(m.NormalScale, 1), cmp.Or(m.EmissionStrength, 1)
	m.UVScale, m.IOR, m.AlphaCutoff = cmp.Or(m.UVScale, geom.V2(1, 1)), cmp.Or(m.IOR, 1.5), cmp.Or(m.AlphaCutoff, 0.5)
}

func (m *Material) check() error {
	const most = 1e9
	for _, f := range [...]struct {
		name             string
		value, low, high float32
	}{
		{"metallic", m.Metallic, 0, 1}, {"roughness", m.Roughness, 0, 1}, {"emissionStrength", m.EmissionStrength, 0, most},
		{"normalScale", m.NormalScale, -most, most}, {"transmission", m.Transmission, 0, 1}, {"ior", m.IOR, 1, most},
		{"thickness", m.Thickness, 0, most}, {"attenuationDistance", m.AttenuationDistance, 0, most},
		{"alphaCutoff", m.AlphaCutoff, 0, 1}, {"amount", m.Amount, -most, most},
		{"uvScale", m.UVScale.X, -most, most}, {"uvScale", m.UVScale.Y, -most, most},
		{"uvOffset", m.UVOffset.X, -most, most}, {"uvOffset", m.UVOffset.Y, -most, most},
	} {
		if !(f.value >= f.low && f.value <= f.high) {
			return fmt.Errorf("%s is %v, but must be from %v to %v", f.name, f.value, f.low, f.high)
		}
	}
	for i, c := range [...]geom.Color{m.Albedo, m.Emission, m.AttenuationColor} {
		if !c.IsFinite() {
			return fmt.Errorf("%s is %v, but must be finite", [...]string{"albedo", "emission", "attenuationColor"}[i], c)
		}
	}
	if m.AlphaMode > AlphaBlend {
		return fmt.Errorf("there is no alpha mode %d", m.AlphaMode)
	}
	return nil
}
