package prefab

import (
	"fmt"
	"image"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/format/picture"
)

// textureKey is what makes a texture: many materials share an atlas.
type textureKey struct {
	image   int
	sampler gltf.Sampler
	meaning meaning
}

// meaning is what a picture's texels stand for.
type meaning struct {
	kind   uint8
	factor float32 // of glossiness
}

const (
	colors = iota
	numbers
	glossiness // in alpha
)

func (b *builder) buildMaterials() error {
	// An image whose header is bad is reported when it is decoded.
	for _, img := range b.file.Images {
		if size, err := picture.Size(img.Data); err == nil {
			if err := b.charge(4 * int64(size.X) * int64(size.Y)); err != nil {
				return err
			}
		}
	}
	pictures := make([]*image.NRGBA, len(b.file.Images))
	for i, img := range b.file.Images {
		if img.Name == "" {
			continue // no material uses it
		}
		err := img.Err
		if pictures[i] = img.Picture; err == nil && img.Picture == nil {
			pictures[i], err = picture.Decode(img.Data)
		}
		if err != nil {
			err = fmt.Errorf("texture %s: %w", img.Name, err)
		}
		b.Images = append(b.Images, Image{img.Name, err})
	}
	made := map[textureKey]*drawlist.Texture{}
	for i := range b.file.Materials {
		in := &b.file.Materials[i]
		m := newMaterial(in)
		for slot, use := range mapsOf(in, &m) {
			t := use.from
			if t == nil || pictures[t.Image] == nil && slot > drawlist.EmissiveMap {
				continue // a check would make no sense of normals or roughness
			}
			key := textureKey{t.Image, t.Sampler, use.meaning}
			if made[key] == nil {
				p, err := b.interpret(pictures[t.Image], use.meaning)
				if err != nil {
					return err
				}
				made[key] = newTexture(p, t.Sampler)
				if made[key].Name = b.Rig.Source + " " + b.file.Images[t.Image].Name; use.meaning.kind != colors {
					made[key].Format = drawlist.Data
				}
			}
			*use.to, m.Mappings[slot] = made[key], mappingOf(t)
			if use.meaning.kind == glossiness {
				m.Gloss = 0 // the map has the factor in it
			}
		}
		b.materials = append(b.materials, m)
	}
	return nil
}

// mapUse says where one of a material's maps comes from and goes.
type mapUse struct {
	from    *gltf.Texture
	to      **drawlist.Texture
	meaning meaning
}

func mapsOf(in *gltf.Material, m *drawlist.Material) [drawlist.MapCount]mapUse {
	data := meaning{kind: numbers}
	uses := [...]mapUse{
		drawlist.ColorMap:        {in.BaseColorTexture, &m.Texture, meaning{}},
		drawlist.EmissiveMap:     {in.EmissiveTexture, &m.EmissiveTexture, meaning{}},
		drawlist.NormalMap:       {in.NormalTexture, &m.NormalTexture, data},
		drawlist.MetalRoughMap:   {in.MetalRoughTexture, &m.MetalRoughTexture, data},
		drawlist.OcclusionMap:    {in.OcclusionTexture, &m.OcclusionTexture, data},
		drawlist.TransmissionMap: {in.TransmissionTexture, &m.TransmissionTexture, data},
		drawlist.ThicknessMap:    {in.ThicknessTexture, &m.ThicknessTexture, data},
	}
	if in.GlossTexture != nil {
		uses[drawlist.MetalRoughMap] = mapUse{in.GlossTexture, &m.MetalRoughTexture, meaning{glossiness, m.Gloss}}
	}
	return uses
}

// interpret returns a picture as the shaders read it.
func (b *builder) interpret(p *image.NRGBA, m meaning) (*image.NRGBA, error) {
	if m.kind != glossiness {
		return p, nil
	}
	if err := b.charge(int64(len(p.Pix))); err != nil {
		return nil, err
	}
	out := image.NewNRGBA(p.Rect)
	for i := 0; i < len(out.Pix); i += 4 {
		out.Pix[i+1], out.Pix[i+3] = 255-uint8(float32(p.Pix[i+3])*m.factor+0.5), 255
	}
	return out, nil
}

func mappingOf(t *gltf.Texture) drawlist.Mapping {
	m := drawlist.Mapping{Second: t.TexCoord == 1}
	if x := t.Transform; x != nil && *x != (gltf.UVTransform{Scale: [2]float32{1, 1}}) {
		sin, cos := geom.Sincos(x.Rotation)
		m.Transform = [2][3]float32{{cos * x.Scale[0], sin * x.Scale[1], x.Offset[0]}, {-sin * x.Scale[0], cos * x.Scale[1], x.Offset[1]}}
		if m.Transform == ([2][3]float32{}) {
			m.Transform[0][2] = 1e-20 // all zeros would mean no transform
		}
	}
	return m
}

func newMaterial(m *gltf.Material) drawlist.Material {
	modes := [...]drawlist.Alpha{gltf.Opaque: drawlist.Opaque, gltf.Mask: drawlist.Mask, gltf.Blend: drawlist.Blend}
	return drawlist.Material{
		Color: m.BaseColor, Emissive: m.Emissive, Metallic: max(0, min(m.Metallic, 1)), Gloss: 1 - max(0, min(m.Roughness, 1)),
		Specular: true, NormalScale: m.NormalScale, OcclusionStrength: m.OcclusionStrength,
		Transmission: m.Transmission, IOR: m.IOR, Thickness: m.Thickness,
		AttenuationColor: m.AttenuationColor, AttenuationDistance: m.AttenuationDistance,
		Alpha: modes[m.AlphaMode], Cutoff: m.AlphaCutoff, DoubleSided: m.DoubleSided, Unlit: m.Unlit,
	}
}

// newTexture stands the check in for a nil picture.
func newTexture(p *image.NRGBA, s gltf.Sampler) *drawlist.Texture {
	if p == nil {
		return Check()
	}
	wraps := [...]drawlist.Wrap{gltf.Repeat: drawlist.Repeat, gltf.Clamp: drawlist.Clamp, gltf.Mirror: drawlist.Mirror}
	return &drawlist.Texture{
		Width: p.Rect.Dx(), Height: p.Rect.Dy(), Pixels: p.Pix,
		WrapU: wraps[s.WrapS], WrapV: wraps[s.WrapT], Nearest: s.Nearest, NoMipmaps: s.NoMipmaps,
	}
}

func (b *builder) material(i int) drawlist.Material {
	if i == gltf.None {
		return newMaterial(new(gltf.DefaultMaterial()))
	}
	return b.materials[i]
}
