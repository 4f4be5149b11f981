package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

func (d *decoder) materials() (err error) {
	if len(d.doc.Images) > 0 {
		d.file.Images = make([]Image, len(d.doc.Images))
	}
	d.file.Materials, err = each("materials", d.doc.Materials, d.material)
	return err
}

func (d *decoder) material(j *jsonMaterial) (m Material, err error) {
	m = DefaultMaterial()
	m.Name = j.Name
	m.Metallic = or(j.PBR.MetallicFactor, m.Metallic)
	m.Roughness = or(j.PBR.RoughnessFactor, m.Roughness)
	m.AlphaCutoff = or(j.AlphaCutoff, m.AlphaCutoff)
	m.DoubleSided = j.DoubleSided
	m.Unlit = j.Extensions.Unlit != nil
	volume := &j.Extensions.Volume
	m.Transmission, m.Thickness, m.AttenuationDistance = unit(j.Extensions.Transmission.Factor), max(volume.Thickness, 0), max(volume.Distance, 0)
	m.IOR = max(or(j.Extensions.IOR.IOR, m.IOR), 0)
	if err := cmp.Or(
		vector("extensions.KHR_materials_volume.attenuationColor", m.AttenuationColor[:], volume.Color),
		vector("pbrMetallicRoughness.baseColorFactor", m.BaseColor[:], j.PBR.BaseColorFactor),
		vector("emissiveFactor", m.Emissive[:], j.EmissiveFactor),
	); err != nil {
		return m, err
	}
	for i, v := range m.Emissive {
		m.Emissive[i] = max(0, min(v*or(j.Extensions.Emissive.Strength, 1), math.MaxFloat32))
	}
	switch j.AlphaMode {
	case "", "OPAQUE":
	case "MASK":
		m.AlphaMode = Mask
	case "BLEND":
		m.AlphaMode = Blend
	default:
		return m, fmt.Errorf("alphaMode: is %q, and must be OPAQUE, MASK or BLEND", j.AlphaMode)
	}
	for _, t := range mapsOf(&m, j) {
		if *t.texture, err = d.texture(*t.info); err != nil {
			return m, fmt.Errorf("%s.%w", t.field, err)
		}
	}
	if j.NormalTexture != nil {
		m.NormalScale = or(j.NormalTexture.Scale, 1)
	}
	if j.OcclusionTexture != nil {
		m.OcclusionStrength = unit(or(j.OcclusionTexture.Strength, 1))
	}
	if old := j.Extensions.SpecGloss; old != nil {
		if err := d.specularGlossiness(&m, old); err != nil {
			return m, fmt.Errorf("extensions.KHR_materials_pbrSpecularGlossiness.%w", err)
		}
	}
	return m, nil
}

func unit(v float32) float32 { return max(0, min(v, 1)) }

// materialMap pairs a map with its place in the JSON.
type materialMap struct {
	field   string
	texture **Texture
	info    **jsonTextureInfo
}

func mapsOf(m *Material, j *jsonMaterial) []materialMap {
	return []materialMap{
		{"pbrMetallicRoughness.baseColorTexture", &m.BaseColorTexture, &j.PBR.BaseColorTexture},
		{"pbrMetallicRoughness.metallicRoughnessTexture", &m.MetalRoughTexture, &j.PBR.MetalRoughTexture},
		{"emissiveTexture", &m.EmissiveTexture, &j.EmissiveTexture},
		{"normalTexture", &m.NormalTexture, &j.NormalTexture},
		{"occlusionTexture", &m.OcclusionTexture, &j.OcclusionTexture},
		{"extensions.KHR_materials_transmission.transmissionTexture", &m.TransmissionTexture, &j.Extensions.Transmission.Texture},
		{"extensions.KHR_materials_volume.thicknessTexture", &m.ThicknessTexture, &j.Extensions.Volume.Texture},
	}
}

// specularGlossiness gives m the nearest metallic-roughness values. A material
// with a specular map is taken for no metal, since its factor says nothing.
func (d *decoder) specularGlossiness(m *Material, j *jsonSpecGloss) (err error) {
	diffuse, specular := [4]float32{1, 1, 1, 1}, [3]float32{1, 1, 1}
	if err := cmp.Or(vector("diffuseFactor", diffuse[:], j.Diffuse), vector("specularFactor", specular[:], j.Specular)); err != nil {
		return err
	}
	if m.BaseColorTexture, err = d.texture(j.DiffuseTexture); err != nil {
		return fmt.Errorf("diffuseTexture.%w", err)
	}
	if m.GlossTexture, err = d.texture(j.Texture); err != nil {
		return fmt.Errorf("specularGlossinessTexture.%w", err)
	}
	m.BaseColor, m.Metallic, m.Roughness, m.MetalRoughTexture = diffuse, 0, 1-unit(or(j.Glossiness, 1)), nil
	// A metal reflects its colour, and all else about 4%.
	const dielectric = 0.04
	shine, matte := unit(slices.Max(specular[:]))-dielectric, unit(slices.Max(diffuse[:3]))
	if m.GlossTexture != nil || m.BaseColorTexture != nil || shine <= 0 {
		return nil
	}
	m.Metallic = shine / (shine + matte)
	for i, s := range specular {
		m.BaseColor[i] = unit(unit(diffuse[i]) + unit(s) - dielectric*(1-m.Metallic))
	}
	return nil
}

// texture returns nil for no texture, and for one whose only image is in an
// extension.
func (d *decoder) texture(info *jsonTextureInfo) (*Texture, error) {
	if info == nil {
		return nil, nil
	}
	i, err := index("index", info.Index, len(d.doc.Textures))
	if err != nil {
		return nil, err
	}
	j := &d.doc.Textures[i]
	image, errImage := optionalIndex("source", j.Source, len(d.doc.Images))
	sampler, errSampler := optionalIndex("sampler", j.Sampler, len(d.doc.Samplers))
	if err := cmp.Or(errImage, errSampler); err != nil {
		return nil, fmt.Errorf("index: textures[%d].%w", i, err)
	}
	if image == None {
		return nil, nil
	}
	t := &Texture{Image: image}
	if sampler != None {
		s := &d.doc.Samplers[sampler]
		t.Sampler = Sampler{
			WrapS:     wrap(s.WrapS),
			WrapT:     wrap(s.WrapT),
			Nearest:   s.MagFilter == glNearest,
			NoMipmaps: s.MinFilter == glNearest || s.MinFilter == glLinear,
		}
	}
	set := info.TexCoord
	if x := info.Extensions.Transform; x != nil {
		set = or(x.TexCoord, set)
		t.Transform = &UVTransform{Rotation: x.Rotation, Scale: [2]float32{1, 1}}
		if err := cmp.Or(vector("offset", t.Transform.Offset[:], x.Offset), vector("scale", t.Transform.Scale[:], x.Scale)); err != nil {
			return nil, fmt.Errorf("extensions.KHR_texture_transform.%w", err)
		}
	}
	if set != 0 && set != 1 {
		return nil, fmt.Errorf("texCoord: is %v, and only the first two UV maps (0 and 1) are supported", set)
	}
	t.TexCoord = int(set)
	if img := &d.file.Images[image]; img.Name == "" {
		img.Name = uriName(d.doc.Images[image].URI, fmt.Sprintf("images[%d]", image))
		img.Data, img.Err = d.imageBytes(&d.doc.Images[image])
	}
	return t, nil
}

func wrap(mode float64) Wrap {
	switch mode {
	case glClampToEdge:
		return Clamp
	case glMirroredRepeat:
		return Mirror
	}
	return Repeat
}

func (d *decoder) imageBytes(j *jsonImage) ([]byte, error) {
	if j.URI != "" {
		return d.fetch(j.URI)
	}
	if j.BufferView == nil {
		return nil, errors.New("has neither uri nor bufferView")
	}
	data, _, err := d.view("bufferView", j.BufferView)
	if err != nil {
		return nil, err
	}
	if err := d.charge(int64(len(data))); err != nil {
		return nil, err
	}
	return bytes.Clone(data), nil // so that the image does not keep the whole buffer alive
}
