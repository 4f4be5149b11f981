package obj

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"path"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/format/picture"
)

// convertMaps packs a material's pictures as glTF wants them. A map replaces its
// factor, which exporters leave at any value.
func (d *decoder) convertMaps(def *definition, m *gltf.Material) {
	maps := def.maps
	if t := maps["map_kd"]; t != nil {
		m.BaseColorTexture = t.texture(d.image(t))
		copy(m.BaseColor[:], []float32{1, 1, 1})
	}
	if t := maps["map_ke"]; t != nil {
		m.EmissiveTexture, m.Emissive = t.texture(d.image(t)), cmp.Or(m.Emissive, [3]float32{1, 1, 1})
	}
	if t := maps["map_d"]; d.picture(t) != nil {
		i := d.combine("opacity", maps["map_kd"], t, withOpacity)
		m.BaseColorTexture = cmp.Or(maps["map_kd"], t).texture(i)
		if p := d.file.Images[i].Picture; p != nil && m.AlphaMode == gltf.Opaque {
			m.AlphaMode = alphaModeOf(p)
		}
	}
	// Blender writes roughness as map_Ns, and metalness as map_refl.
	rough, metal := cmp.Or(maps["map_pr"], maps["map_ns"]), cmp.Or(maps["map_pm"], maps["map_refl"])
	if d.picture(rough) != nil {
		m.Roughness = 1
	} else {
		rough = nil
	}
	if d.picture(metal) != nil {
		m.Metallic = 1
	} else {
		metal = nil
	}
	if t := cmp.Or(rough, metal); t != nil {
		m.MetalRoughTexture = t.texture(d.combine("roughness and metalness", rough, metal, metalRough))
	}
	if t := cmp.Or(maps["norm"], maps["map_kn"], maps["map_bump"], maps["bump"]); d.picture(t) != nil {
		m.NormalTexture, m.NormalScale = t.texture(d.combine("normals", t, nil, normals)), t.strength
	}
}

func (t *mapping) texture(image int) *gltf.Texture {
	out := &gltf.Texture{Image: image}
	if t.clamp {
		out.Sampler.WrapS, out.Sampler.WrapT = gltf.Clamp, gltf.Clamp
	}
	// V runs the other way here than in the file.
	x := gltf.UVTransform{Offset: [2]float32{t.offset[0], 1 - t.scale[1] - t.offset[1]}, Scale: [2]float32(t.scale[:])}
	if x != (gltf.UVTransform{Scale: [2]float32{1, 1}}) {
		out.Transform = &x
	}
	return out
}

// image returns the index of a mapping's picture, which it decodes on first use.
func (d *decoder) image(t *mapping) int {
	key := path.Dir(t.library) + "\n" + t.name
	if i, ok := d.images[key]; ok {
		return i
	}
	img := gltf.Image{Name: t.name}
	_, data, err := d.fetch(path.Dir(t.library), t.name)
	if size, unknown := picture.Size(data); err == nil && unknown == nil {
		err = d.charge(4 * int64(size.X) * int64(size.Y))
	}
	if err == nil {
		img.Picture, err = picture.Decode(data)
	}
	if err != nil {
		img.Err = fmt.Errorf("%s: line %d: %w", t.library, t.line, err)
	}
	d.images[key], d.file.Images = len(d.file.Images), append(d.file.Images, img)
	return d.images[key]
}

// picture returns nil for no mapping, and for one that cannot be read.
func (d *decoder) picture(t *mapping) *image.NRGBA {
	if t == nil {
		return nil
	}
	i := d.image(t)
	return d.file.Images[i].Picture
}

// combine returns the index of the image that mix makes of two, of which one may be nil.
func (d *decoder) combine(recipe string, a, b *mapping, mix func(a, b *image.NRGBA, size image.Point) *image.NRGBA) int {
	key, size := recipe, image.Point{}
	for _, t := range [...]*mapping{a, b} {
		if key += "\n\n"; d.picture(t) != nil {
			key += fmt.Sprint(d.image(t))
			size = image.Pt(max(size.X, d.picture(t).Rect.Dx()), max(size.Y, d.picture(t).Rect.Dy()))
		}
	}
	if i, ok := d.images[key]; ok {
		return i
	}
	img := gltf.Image{Name: recipe + " from " + cmp.Or(b, a).name}
	if img.Err = d.charge(4 * int64(size.X) * int64(size.Y)); img.Err == nil {
		img.Picture = mix(d.picture(a), d.picture(b), size)
	}
	d.images[key], d.file.Images = len(d.file.Images), append(d.file.Images, img)
	return d.images[key]
}

func paint(size image.Point, at func(x, y int) color.NRGBA) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			out.SetNRGBA(x, y, at(x, y))
		}
	}
	return out
}

// texel reads p as if it had another size. No picture is white.
func texel(p *image.NRGBA, x, y int, size image.Point) color.NRGBA {
	if p == nil {
		return color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	}
	return p.NRGBAAt(x*p.Rect.Dx()/size.X, y*p.Rect.Dy()/size.Y)
}

// withOpacity takes the alpha of a map that has one or is the colour map itself,
// and else its brightness.
func withOpacity(colors, opacity *image.NRGBA, size image.Point) *image.NRGBA {
	if colors == opacity {
		return colors
	}
	grey := opacity.Opaque()
	return paint(size, func(x, y int) color.NRGBA {
		c, o := texel(colors, x, y, size), texel(opacity, x, y, size)
		if c.A = o.A; grey {
			c.A = o.G
		}
		return c
	})
}

// alphaModeOf masks what is cut out, such as leaves, since that needs no sorting.
func alphaModeOf(p *image.NRGBA) gltf.AlphaMode {
	var partial int
	for i := 3; i < len(p.Pix); i += 4 {
		if p.Pix[i] > 16 && p.Pix[i] < 240 {
			partial++
		}
	}
	switch texels := len(p.Pix) / 4; {
	case p.Opaque():
		return gltf.Opaque
	case partial > texels/8:
		return gltf.Blend
	}
	return gltf.Mask
}

func metalRough(rough, metal *image.NRGBA, size image.Point) *image.NRGBA {
	return paint(size, func(x, y int) color.NRGBA {
		return color.NRGBA{G: texel(rough, x, y, size).G, B: texel(metal, x, y, size).G, A: 255}
	})
}

// normals takes a grey picture for heights, and any other for normals already.
func normals(p, _ *image.NRGBA, size image.Point) *image.NRGBA {
	var blueness int64
	for i := 0; i < len(p.Pix); i += 4 {
		blueness += int64(p.Pix[i+2]) - int64(p.Pix[i])
	}
	if blueness > 32*int64(len(p.Pix)/4) {
		return p
	}
	height := func(x, y int) float32 { return float32(p.NRGBAAt((x+size.X)%size.X, (y+size.Y)%size.Y).G) }
	return paint(size, func(x, y int) color.NRGBA {
		const slope = 2.0 / 255 // white stands four texels above black
		n := geom.V3(slope*(height(x-1, y)-height(x+1, y)), slope*(height(x, y+1)-height(x, y-1)), 1).Normalize()
		return color.NRGBA{R: uint8(128 + 127*n.X), G: uint8(128 + 127*n.Y), B: uint8(128 + 127*n.Z), A: 255}
	})
}
