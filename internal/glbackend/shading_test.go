//go:build cgo && linux

package glbackend

import (
	"math"
	"testing"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shapes"
)

func TestLightFollowsItsFormulas(t *testing.T) {
	s, quad, one := newStage(t), shapes.Quad(false), geom.V3(1, 1, 1)
	bare := shapes.Quad(false)
	bare.Normals = nil
	tilt := geom.AxisAngle(geom.V3(1, 0, 0), -math.Pi/6) // the normal rises to (0, 1/2, √3/2)

	p := s.frame(func(l *drawlist.List) {
		l.Lights = append(l.Lights, sun(0, 1, 0))
		s.put(quad, matte(1, 0.5, 0), placed(geom.V3(-2, 0, 0), tilt, one))
		s.put(bare, matte(1, 0.5, 0), placed(geom.V3(0, 0, 0), tilt, one))
		stretched := placed(geom.V3(2, 0, 0), geom.Quat{}, geom.V3(1, 2, 1)).Mul(*placed(geom.Vec3{}, tilt, one))
		s.put(quad, matte(1, 1, 1), &stretched)
	})
	p.want("Lambert's cosine", -2, 0, 0.5, 0.25, 0)
	p.want("no normals", 0, 0, 0.5, 0.25, 0)
	stretched := 0.25 / math.Hypot(0.25, math.Sqrt(3)/2)
	p.want("uneven scale", 2, 0, stretched, stretched, stretched)

	s.frame(func(l *drawlist.List) {
		l.Sky, l.Ground = [3]float32{1, 0, 0}, [3]float32{0, 1, 0}
		m := matte(1, 1, 1)
		m.Emissive = [3]float32{0, 0, 0.3}
		s.put(quad, m, placed(geom.Vec3{}, tilt, one))
	}).want("ambient and emissive", 0, 0, 0.75, 0.25, 0.3)

	p = s.frame(func(l *drawlist.List) {
		l.Lights = append(l.Lights, drawlist.Light{Vector: geom.V3(0, 0, 1)},
			drawlist.Light{Vector: geom.V3(0, 0, 1), Color: [3]float32{0, 0, 0.2}},
			drawlist.Light{Vector: geom.V3(-2, 0, 2), Color: [3]float32{2, 0, 0}, Range: 4})
		s.put(quad, matte(1, 1, 1), placed(geom.Vec3{}, geom.Quat{}, one.Mul(8)))
	})
	p.want("a point light 2 m away", -2, 0, 2.0/4*(15.0/16)*(15.0/16), 0, 0.2)
	p.want("out of its range", 2, 0, 0, 0, 0.2)

	peak := 0.04 / 4 / math.Pow(0.5, 4)
	s.frame(func(l *drawlist.List) {
		l.Lights = append(l.Lights, sun(0, 0, 1))
		m := matte(0, 0, 0)
		m.Gloss = 0.5
		s.put(quad, m, at(0, 0, 0))
	}).want("the peak of a highlight", 0, 0, peak, peak, peak)
}

func TestMirroredAndTwoSidedFaces(t *testing.T) {
	s, quad, box := newStage(t), shapes.Quad(false), shapes.Box(false)
	turned, one := geom.AxisAngle(geom.V3(0, 1, 0), math.Pi), geom.V3(1, 1, 1)
	both := matte(1, 1, 1)
	both.DoubleSided = true
	p := s.frame(func(l *drawlist.List) {
		l.Lights = append(l.Lights, sun(0, 0, 1))
		s.put(box, matte(1, 1, 1), placed(geom.V3(-2, 2, 0), geom.Quat{}, geom.V3(-1, 1, 1)))
		s.put(quad, matte(1, 1, 1), placed(geom.V3(0, 2, 0), geom.Quat{}, geom.V3(1, -1, 1)))
		s.put(quad, matte(1, 1, 1), placed(geom.V3(-2, 0, 0), turned, one))
		s.put(quad, both, placed(geom.V3(0, 0, 0), turned, one))
		s.put(quad, both, placed(geom.V3(2, 0, 0), turned, geom.V3(-1, 1, 1)))
	})
	p.want("mirrored box", -2, 2, 1, 1, 1)
	p.want("mirrored quad", 0, 2, 1, 1, 1)
	p.want("back face", -2, 0, 0, 0, 0)
	p.want("two-sided back face", 0, 0, 1, 1, 1)
	p.want("mirrored two-sided back face", 2, 0, 1, 1, 1)
}

func TestTexturesAndVertexColours(t *testing.T) {
	s, quad := newStage(t), shapes.Quad(false)
	corners := &drawlist.Texture{Width: 2, Height: 2, Nearest: true, Pixels: []byte{
		255, 0, 0, 255, 0, 255, 0, 255,
		188, 188, 188, 255, 255, 255, 255, 0,
	}}
	checks := &drawlist.Texture{Width: 128, Height: 128}
	for i := range 128 * 128 {
		v := byte((i + i/128) % 2 * 255)
		checks.Pixels = append(checks.Pixels, v, v, v, 255)
	}
	painted := shapes.Quad(false)
	painted.Colors = [][4]float32{{1, 0.5, 0, 1}, {1, 0.5, 0, 1}, {1, 0.5, 0, 1}, {1, 0.5, 0, 1}}
	p := s.frame(func(l *drawlist.List) {
		l.Clear = [4]float32{0, 0, 0.25, 1}
		m := flat(1, 1, 1)
		m.Texture, m.Alpha, m.Cutoff = corners, drawlist.Mask, 0.5
		s.put(quad, m, placed(geom.V3(-2, 2, 0), geom.Quat{}, geom.V3(4, 4, 1)))
		m.Texture = checks
		s.put(quad, m, at(2, 2, 0))
		s.View().Draw(&drawlist.Batch{Mesh: painted, Material: flat(0.5, 1, 1)}, at(2, -2, 0), drawlist.Tint{0xffff, 0x8000, 0, 0}, 0)
		s.put(quad, drawlist.Material{Emissive: [3]float32{0.5, 0.5, 0.5}, EmissiveTexture: corners}, at(-2, -2, 0))
	})
	p.want("top left texel", -3, 3, 1, 0, 0)
	p.want("top right texel", -1, 3, 0, 1, 0)
	p.want("sRGB 188 is half the light", -3, 1, 0.503, 0.503, 0.503)
	p.want("masked texel", -1, 1, 0, 0, 0.25)
	p.want("mipmaps average light", 2, 2, 0.5, 0.5, 0.5)
	p.want("material, vertex colour and tint", 2, -2, 0.5, 0.25, 0)
	p.want("emissive map", -2.25, -1.75, 0.5, 0, 0)
}

func TestBlendingComesAfterOpaqueFromFarToNear(t *testing.T) {
	s, quad := newStage(t), shapes.Quad(false)
	glass := func(r, g, b float32) drawlist.Material {
		return drawlist.Material{Color: [4]float32{r, g, b, 0.5}, Unlit: true, Alpha: drawlist.Blend}
	}
	s.frame(func(*drawlist.List) {
		s.put(quad, glass(1, 0, 0), at(0, 0, 2))
		s.put(quad, glass(0, 1, 0), at(0, 0, 1))
		s.put(quad, glass(1, 1, 1), at(0, 0, -1))
		s.put(quad, flat(0, 0, 1), at(0, 0, 0))
	}).want("two panes before a wall and one behind", 0, 0, 0.5, 0.25, 0.25)
}

func TestLinesAndPoints(t *testing.T) {
	s := newStage(t)
	const y = -1.0 / 16 // the middle of a row of pixels
	p := s.frame(func(l *drawlist.List) {
		s.put(shapes.Quad(false), flat(0, 0, 1), at(0, 0, 5))
		l.Lines = append(l.Lines, debugdraw.Segment{From: geom.V3(-4, y, 0), To: geom.V3(4, y, 0), Color: geom.RGB(0.5, 0, 0)})
		s.put(&drawlist.Mesh{Primitive: drawlist.Points, Positions: []geom.Vec3{{}}}, matte(0, 1, 0), at(2-y, 2+y, 0))
		s.put(shapes.Quad(true), matte(1, 1, 0), at(-2, -2+y, 0))
	})
	p.want("line", -2, y, 0.214, 0, 0)
	p.want("line behind a wall", 0, y, 0, 0, 1)
	p.want("point", 2-y, 2+y, 0, 1, 0)
	p.want("wire", -2, -1.5+y, 1, 1, 0)
	p.want("inside the wire", -2, -2, 0, 0, 0)
}
