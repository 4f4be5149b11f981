//go:build cgo && linux

package glbackend

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shapes"
)

func compilesMany(t *testing.T) *stage {
	t.Helper()
	if testing.Short() {
		t.Skip("it compiles several shaders")
	}
	return newStage(t)
}

func smallTexture(format drawlist.Format, width int, pixels ...byte) *drawlist.Texture {
	return &drawlist.Texture{Name: "texels", Width: width, Height: len(pixels) / 4 / width, Format: format, Nearest: true, Pixels: pixels}
}

func sized(x, y, z, width, height float32) *geom.Affine {
	return &geom.Affine{{width, 0, 0, x}, {0, height, 0, y}, {0, 0, 1, z}}
}

func turnedY(x, y float32, angle float64, scale geom.Vec3) *geom.Affine {
	return placed(geom.V3(x, y, 0), geom.AxisAngle(geom.V3(0, 1, 0), float32(angle)), scale)
}

// specBRDF is appendix B of the glTF specification, term by term, times pi and the cosine.
func specBRDF(n, l, v mgl64.Vec3, base, metallic, roughness float64) float64 {
	h, alpha2 := l.Add(v).Normalize(), math.Pow(roughness, 4)
	distribution := alpha2 / (math.Pi * math.Pow(n.Dot(h)*n.Dot(h)*(alpha2-1)+1, 2))
	masking := func(c float64) float64 { return 1 / (math.Abs(c) + math.Sqrt(alpha2+(1-alpha2)*c*c)) }
	specular := distribution * masking(n.Dot(l)) * masking(n.Dot(v))
	fresnel := func(f0 float64) float64 { return f0 + (1-f0)*math.Pow(1-math.Abs(v.Dot(h)), 5) }
	dielectric := (1-fresnel(0.04))*base/math.Pi + fresnel(0.04)*specular
	return math.Pi * max(n.Dot(l), 0) * ((1-metallic)*dielectric + metallic*specular*fresnel(base))
}

func TestShadingIsTheBRDFOfGLTF(t *testing.T) {
	s, quad, random := newStage(t), shapes.Quad(false), rand.New(rand.NewPCG(1, 2))
	for _, towards := range []float64{0, 0.7, 1.5, 2.2} {
		light := mgl64.Vec3{math.Sin(towards), 0.1, math.Cos(towards)}.Normalize()
		var want [16][3]float64
		place := func(i int) (x, y float64) { return float64(i%4*2 - 3), float64(i/4*2 - 3) }
		p := s.frame(func(l *drawlist.List) {
			l.Lights = append(l.Lights, sun(float32(light[0]), float32(light[1]), float32(light[2])))
			for i := range want {
				tilt, metallic, roughness := towards/2+0.4*random.Float64()-0.3, float64(i%3)/2, min(0.3+0.8*random.Float64(), 1)
				m := matte(0.9, 0.3, 0.02)
				m.Metallic, m.Gloss, m.Specular = float32(metallic), float32(1-roughness), true
				x, y := place(i)
				s.put(quad, m, turnedY(float32(x), float32(y), tilt, geom.V3(1.8, 1.8, 1)))
				for c := range 3 {
					want[i][c] = specBRDF(mgl64.Vec3{math.Sin(tilt), 0, math.Cos(tilt)}, light, mgl64.Vec3{0, 0, 1}, float64(m.Color[c]), metallic, roughness)
				}
			}
		})
		for i, c := range want {
			x, y := place(i)
			p.want("a patch", x, y, c[0], c[1], c[2])
		}
	}
}

// A polished ball's highlight is far smaller than a pixel, and must not come and go as the ball moves.
func TestASmallHighlightDoesNotSparkle(t *testing.T) {
	s, ball, m := compilesMany(t), shapes.Sphere(false), matte(1, 1, 1)
	m.Metallic, m.Gloss = 1, 1
	least, most := math.Inf(1), 0.0
	for step := range 6 {
		p := s.frame(func(l *drawlist.List) {
			l.Lights = append(l.Lights, drawlist.Light{Vector: geom.V3(0, 0, 1), Color: [3]float32{0.002, 0.002, 0.002}})
			s.put(ball, m, placed(geom.V3(1, 1, 0).Mul(float32(step)/48), geom.Quat{}, geom.V3(2, 2, 2)))
		})
		sum := 0.0
		for i := 0; i < len(p.Pix); i += 4 {
			sum += float64(geom.RGB(float32(p.Pix[i])/255, 0, 0).Linear().R)
		}
		least, most = min(least, sum), max(most, sum)
	}
	if most > 1.5*least || least == 0 {
		t.Errorf("the highlight's light goes from %v to %v", least, most)
	}
}

func TestNormalMapsFollowTheirSurface(t *testing.T) {
	s, without, with := compilesMany(t), shapes.Quad(false), shapes.Quad(false)
	with.Tangents = [][4]float32{{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}}
	light := mgl64.Vec3{0.3, 0.2, 0.9}.Normalize()
	leaning := mgl64.Vec3{191, 170, 230}.Mul(2.0 / 255).Sub(mgl64.Vec3{1, 1, 1})
	cases := []struct {
		what  string
		turn  float64
		scale geom.Vec3
		x, y  float64 // what becomes of the map's red and green
	}{
		{"plain", 0, geom.V3(1, 1, 1), 1, 1},
		{"mirrored across", 0, geom.V3(-1, 1, 1), -1, 1},
		{"mirrored upwards", 0, geom.V3(1, -1, 1), 1, -1},
		// From behind a bump is a dent.
		{"from behind", math.Pi, geom.V3(1, 1, 1), 1, -1},
		{"mirrored and from behind", math.Pi, geom.V3(-1, 1, 1), -1, -1},
	}
	for _, mesh := range []*drawlist.Mesh{with, without} {
		p := s.frame(func(l *drawlist.List) {
			l.Lights = append(l.Lights, sun(0.3, 0.2, 0.9))
			m := matte(1, 1, 1)
			m.NormalTexture, m.NormalScale, m.DoubleSided = smallTexture(drawlist.Data, 1, 191, 170, 230, 255), 1, true
			for i, c := range cases {
				s.put(mesh, m, turnedY(1.5*float32(i)-3, 0, c.turn, c.scale))
			}
			m.NormalScale = 0.5
			s.put(mesh, m, at(0, 2, 0))
			m.NormalTexture, m.NormalScale = smallTexture(drawlist.Data, 1, 128, 128, 255, 255), 1
			s.put(mesh, m, at(2, 2, 0))
		})
		want := func(what string, x, y, red, green float64) {
			t.Helper()
			v := mgl64.Vec3{red * leaning[0], green * leaning[1], leaning[2]}.Normalize().Dot(light)
			p.want(what, x, y, v, v, v)
		}
		for i, c := range cases {
			want(c.what, 1.5*float64(i)-3, 0, c.x, c.y)
		}
		want("at half strength", 0, 2, 0.5, 0.5)
		want("a flat map", 2, 2, 0, 0)
	}
}

func TestEveryMapHasItsOwnPlace(t *testing.T) {
	s, quad := compilesMany(t), shapes.Quad(false)
	quad.UVs2 = []geom.Vec2{{X: 0.75}, {X: 0.75}, {X: 0.75}, {X: 0.75}}
	m := matte(1, 1, 1)
	m.Texture = smallTexture(drawlist.SRGBA, 2, 255, 0, 0, 255, 0, 255, 0, 255)
	m.Mappings[drawlist.ColorMap].Transform = [2][3]float32{{0, 1, 0}, {1, 0, 0}} // u and v change places
	m.Emissive, m.EmissiveTexture = [3]float32{0, 0, 2}, smallTexture(drawlist.SRGBA, 2, 0, 0, 0, 255, 0, 0, 99, 255)
	m.Mappings[drawlist.EmissiveMap].Second = true
	m.Metallic, m.MetalRoughTexture = 0.5, smallTexture(drawlist.Data, 2, 0, 255, 0, 255, 0, 204, 255, 255)
	m.OcclusionTexture, m.OcclusionStrength = smallTexture(drawlist.Data, 1, 51, 0, 0, 255), 0.5
	z, glow := mgl64.Vec3{0, 0, 1}, 2*float64(geom.RGB(99.0/255, 0, 0).Linear().R)
	p := s.frame(func(l *drawlist.List) {
		l.Lights = append(l.Lights, sun(0, 0, 1))
		s.put(quad, m, sized(0, 0, 0, 8, 8))
	})
	p.want("top left", -2, 2, specBRDF(z, z, z, 1, 0, 1), specBRDF(z, z, z, 0, 0, 1), specBRDF(z, z, z, 0, 0, 1)+glow)
	p.want("bottom right", 2, -2, specBRDF(z, z, z, 0, 0.5, 0.8), specBRDF(z, z, z, 1, 0.5, 0.8), specBRDF(z, z, z, 0, 0.5, 0.8)+glow)

	occluded := matte(1, 1, 1)
	occluded.OcclusionTexture, occluded.OcclusionStrength = m.OcclusionTexture, 0.5
	s.frame(func(l *drawlist.List) {
		l.Sky, l.Ground = [3]float32{1, 1, 1}, [3]float32{1, 1, 1}
		s.put(quad, occluded, at(0, 0, 0))
	}).want("half of an occlusion of 0.2", 0, 0, 0.6, 0.6, 0.6)

	s.frame(func(l *drawlist.List) {
		l.Debug = drawlist.ShowNormals
		s.put(quad, matte(1, 1, 1), turnedY(0, 0, math.Pi/6, geom.V3(2, 2, 2)))
	}).wantShown("normals", 0, 0, 0.75, 0.5, 0.5+math.Sqrt(3)/4)
}

// wantShown is want for an sRGB colour.
func (s shot) wantShown(what string, x, y, r, g, b float64) {
	s.t.Helper()
	c := geom.RGB(float32(r), float32(g), float32(b)).Linear()
	s.want(what, x, y, float64(c.R), float64(c.G), float64(c.B))
}

func TestGlassBendsAbsorbsAndBlurs(t *testing.T) {
	s, quad := compilesMany(t), shapes.Quad(false)
	// The wall is white to the right of x = 0, and black to the left.
	behind := func(m drawlist.Material, matrix *geom.Affine) shot {
		return s.frame(func(*drawlist.List) {
			s.put(quad, flat(1, 1, 1), sized(2, 0, -20, 4, 8))
			s.put(quad, m, matrix)
		})
	}
	glass := matte(1, 1, 1)
	glass.Transmission, glass.Gloss, glass.Thickness = 1, 1, 2
	const incidence = math.Pi / 3
	for _, ior := range []float64{1, 1.33, 2.4} {
		glass.IOR = float32(ior)
		p, dark := behind(glass, turnedY(0, 0, incidence, geom.V3(14, 4, 2))), 0
		for p.RGBAAt(dark, side/2).R < 150 && dark < side {
			dark++
		}
		// The ray turns towards the normal, and goes on for the scaled thickness.
		want := 4 * math.Sin(incidence-math.Asin(math.Sin(incidence)/ior))
		if got := float64(dark)/8 - 4; math.Abs(got-want) > 1.0/8 {
			t.Errorf("at an index of %v the edge is seen at %v, want %v", ior, got, want)
		}
	}

	glass.IOR, glass.AttenuationColor, glass.AttenuationDistance, glass.Color[2] = 1.5, [3]float32{1, 0.5, 1}, 1, 0.1
	p := behind(glass, sized(0, 0, 0, 8, 8))
	p.want("through 2 m", 2, 0, 0.96, 0.96*0.25, 0.096)
	p.want("clear, beside the edge", -0.3, 0, 0, 0, 0)
	glass.Gloss = 0.5
	p = behind(glass, sized(0, 0, 0, 8, 8))
	if left, right := p.RGBAAt(side/2-3, side/2).R, p.RGBAAt(side/2+2, side/2).R; left < 60 || left >= right || right > 235 {
		t.Errorf("rough glass shows %d and %d on the two sides of the edge", left, right)
	}
}

func TestTexturesOfAnySize(t *testing.T) {
	s, quad := newStage(t), shapes.Quad(false)
	s.sink.renderer.maxSide = side
	wide := &drawlist.Texture{Width: 4 * side, Height: 1}
	for i := range wide.Width {
		wide.Pixels = append(wide.Pixels, byte(i%2*255), byte(i/(2*side)*255), 0, 255)
	}
	p := s.frame(func(*drawlist.List) {
		for i, texture := range []*drawlist.Texture{
			wide,
			smallTexture(drawlist.Data, 3, 0, 0, 0, 255, 128, 64, 255, 255, 0, 0, 0, 255),
			{Width: 1, Height: 1, Format: drawlist.Half, Pixels: []byte{0, 0x38, 0, 0x34, 0, 0x3c, 0, 0x3c}},
			{Width: 8, Height: 8, Format: drawlist.Rendered},
		} {
			m := flat(1, 1, 1)
			m.Texture = texture
			s.put(quad, m, sized(0, float32(2*i-3), 0, 8, 1))
		}
	})
	p.want("scaled down, left", -2, -3, 0.5, 0, 0)
	p.want("scaled down, right", 2, -3, 0.5, 1, 0)
	p.want("three texels of data", 0, -1, 128.0/255, 64.0/255, 1)
	p.want("half floats", 0, 1, 0.5, 0.25, 1)
	p.want("a camera that has not drawn", 0, 3, 0, 0, 0)
}
