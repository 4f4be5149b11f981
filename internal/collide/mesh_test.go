package collide

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
)

// dice are the seeded chances of the tests of surfaces.
type dice struct{ *rand.Rand }

func newDice() dice { return dice{rand.New(rand.NewPCG(10, 2))} }

func (d dice) within(x float32) float32 { return (2*d.Float32() - 1) * x }
func (d dice) point(x, y, z float32) geom.Vec3 {
	return geom.V3(d.within(x), d.within(y), d.within(z))
}
func (d dice) turn() geom.Quat { return geom.AxisAngle(d.point(1, 1, 1), d.within(math.Pi)) }

// visitors returns a shape of each convex kind, about a metre across.
func (d dice) visitors() []*Shape {
	var cloud []geom.Vec3
	for range 20 {
		cloud = append(cloud, d.point(1, 1, 1).Normalize().Mul(0.6))
	}
	return []*Shape{
		built(NewSphere(0.5)), built(NewCapsule(0.3, 1.8)), built(NewBox(geom.V3(1, 0.6, 1.4))),
		built(NewCylinder(0.5, 0.8)), built(NewHull(cloud)),
	}
}

func built(s *Shape, err error) *Shape {
	if err != nil {
		panic(err)
	}
	return s
}

func hillHeights(side int, roughness float32) []float32 {
	d, heights := newDice(), make([]float32, side*side)
	for i := range heights {
		heights[i] = float32(math.Sin(float64(i%side)/3)*math.Cos(float64(i/side)/4)) + d.within(roughness)
	}
	return heights
}

func cornersOf(faces []Face) (points []geom.Vec3) {
	for _, f := range faces {
		points = append(points, f.Corners[:]...)
	}
	return points
}

// roughSurfaces returns one landscape 12 m across, as a field and as a mesh.
func roughSurfaces() map[string]*Shape {
	hills := built(NewHeightField(hillHeights(13, 0.3), 13, geom.V3(12, 1, 12)))
	return map[string]*Shape{"field": hills, "mesh": built(NewMesh(cornersOf(hills.Triangles(nil)), nil))}
}

// rayByBarycentrics is the textbook test of a ray and a triangle.
func rayByBarycentrics(f Face, origin, direction geom.Vec3, frontOnly bool) (float64, bool) {
	a, d := widen(f.Corners[0]), widen(direction)
	e1, e2, o := widen(f.Corners[1]).sub(a), widen(f.Corners[2]).sub(a), widen(origin).sub(a)
	det := e1.dot(d.cross(e2))
	u, v, t := o.dot(d.cross(e2))/det, d.dot(o.cross(e1))/det, e2.dot(o.cross(e1))/det
	return t, u >= 0 && v >= 0 && u+v <= 1 && t >= 0 && (det > 0 || !frontOnly)
}

func TestSurfaceRaysAgreeWithEveryTriangle(t *testing.T) {
	d, surfaces := newDice(), roughSurfaces()
	var soup []geom.Vec3
	for range 200 {
		at, size := d.point(5, 2, 5), d.within(2)
		soup = append(soup, at, at.Add(d.point(size, size, size)), at.Add(d.point(size, size, size)))
	}
	surfaces["soup"] = built(NewMesh(soup, nil))
	for name, surface := range surfaces {
		var s Scratch
		d, faces, hits := newDice(), surface.Triangles(nil), 0
		for i := range 1000 {
			origin, direction := d.point(8, 3, 8), d.point(1, 1, 1)
			direction = direction.Scale([]geom.Vec3{{X: 1, Y: 1, Z: 1}, {X: 1, Y: 0.2, Z: 1}, {Y: 1}, {X: 1}, {Y: 1, Z: 1}}[i%5]).Normalize()
			reach := []float32{4, math.MaxFloat32, float32(math.Inf(1))}[i%3]
			want, part := math.Inf(1), uint32(0)
			for _, f := range faces {
				if at, ok := rayByBarycentrics(f, origin, direction, name == "field"); ok && at < want && at <= float64(reach) {
					want, part = at, f.Part
				}
			}
			hit, ok := s.Ray(surface, Pose{}, origin, direction, reach)
			if ok == math.IsInf(want, 1) || ok && (math.Abs(float64(hit.Distance)-want) > 1e-4 || hit.Part != part || hit.Normal.Dot(direction) > 0) {
				t.Fatalf("%s, ray %d: got %+v (%v), want triangle %d at %v", name, i, hit, ok, part, want)
			}
			if ok {
				hits++
			}
		}
		if hits < 50 {
			t.Errorf("%s: only %d rays hit", name, hits)
		}
	}
}

func TestRaysDoNotSlipBetweenTriangles(t *testing.T) {
	for name, surface := range roughSurfaces() {
		var s Scratch
		d := newDice()
		for _, f := range surface.Triangles(nil) {
			for _, target := range []geom.Vec3{f.Corners[0], f.Corners[0].Lerp(f.Corners[1], 0.5), f.Corners[1].Lerp(f.Corners[2], d.Float32())} {
				if max(target.Abs().X, target.Abs().Z) > 5.9 {
					continue
				}
				for _, back := range []geom.Vec3{{Y: 5}, d.point(1, 0, 1).Add(geom.Vec3{Y: 5}), d.point(100, 0, 100).Add(geom.Vec3{Y: 900})} {
					if _, ok := s.Ray(surface, Pose{}, target.Add(back), back.Neg().Normalize(), 1000); !ok {
						t.Fatalf("%s: a ray slipped through at %v", name, target)
					}
				}
			}
		}
	}
}

func TestSurfaceCastsAgreeWithEveryTriangle(t *testing.T) {
	for name, surface := range roughSurfaces() {
		var s Scratch
		d, faces := newDice(), surface.Triangles(nil)
		shapes := d.visitors()
		for i := range 150 {
			shape, from := shapes[i%len(shapes)], Pose{d.point(3, 0, 3).Add(geom.Vec3{Y: 3}), d.turn()}
			direction := d.point(1, 0, 1).Sub(geom.Vec3{Y: 1.5}).Normalize()
			want := Hit{Distance: 10}
			for _, f := range faces {
				if h, ok := s.Cast(shape, from, direction, want.Distance, s.triangle(f.Corners[0], f.Corners[1], f.Corners[2]), Pose{}); ok {
					want = h
				}
			}
			if got, ok := s.Cast(shape, from, direction, 10, surface, Pose{}); !ok || math.Abs(float64(got.Distance-want.Distance)) > 2e-3 {
				t.Errorf("%s, cast %d of kind %d: got %+v (%v), want %+v", name, i, shape.kind, got, ok, want)
			}
		}
	}
}

func TestSurfacesRefuseBadData(t *testing.T) {
	nan, one := float32(math.NaN()), geom.V3(1, 1, 1)
	fault := func(_ *Shape, err error) error { return err }
	triangle := []geom.Vec3{{}, {X: 1}, {Z: 1}}
	for want, err := range map[string]error{
		"three for each":   fault(NewMesh(triangle[:2], nil)),
		"uses point 3":     fault(NewMesh(triangle, []uint32{0, 1, 3})),
		"point 1 of":       fault(NewMesh([]geom.Vec3{{}, {X: nan}, {Z: 1}}, nil)),
		"some area":        fault(NewMesh([]geom.Vec3{{}, {X: 1}, {X: 2}}, nil)),
		"whole rows":       fault(NewHeightField(make([]float32, 5), 2, one)),
		"height 2 of":      fault(NewHeightField([]float32{0, 0, nan, 0}, 2, one)),
		"side of a height": fault(NewHeightField(make([]float32, 4), 2, geom.V3(1, 1, 0))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	m := built(NewMesh([]geom.Vec3{{}, {}, {X: 1}, {}, {Z: 1}, {X: 1}}, nil))
	if faces := m.Triangles(nil); len(faces) != 1 || faces[0].Part != 1 || len(m.concave.(*mesh).points) != 3 {
		t.Errorf("got %v, want only triangle 1, on three points", faces)
	}
}

func TestMeshOfCoincidentTriangles(t *testing.T) {
	var indices []uint32
	for range 1000 {
		indices = append(indices, 0, 1, 2)
	}
	var s Scratch
	m := built(NewMesh([]geom.Vec3{{}, {X: 1}, {Z: 1}}, indices))
	if hit, ok := s.Ray(m, Pose{}, geom.V3(0.2, 1, 0.2), geom.V3(0, -1, 0), 2); !ok || hit.Part != 0 {
		t.Errorf("got %+v (%v), want the first triangle", hit, ok)
	}
}

func BenchmarkMillionTriangles(b *testing.B) {
	const side = 708
	hills := built(NewHeightField(hillHeights(side, 0.05), side, geom.V3(side, 1, side)))
	points := cornersOf(hills.Triangles(nil))
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			m := built(NewMesh(points, nil)).concave.(*mesh)
			b.ReportMetric(float64(12*len(m.points)+16*len(m.triangles)+32*len(m.nodes))/float64(len(m.triangles)), "B/triangle")
		}
	})
	for name, surface := range map[string]*Shape{"field": hills, "mesh": built(NewMesh(points, nil))} {
		var s Scratch
		d := newDice()
		b.Run(name+"/ray", func(b *testing.B) {
			for b.Loop() {
				s.Ray(surface, Pose{}, d.point(300, 0, 300).Add(geom.Vec3{Y: 3}), d.point(1, 0, 1).Sub(geom.Vec3{Y: 0.2}).Normalize(), 100)
			}
		})
		for i, shape := range d.visitors()[:3] {
			poses := make([]Pose, 256)
			for k := range poses {
				poses[k].Position = d.point(300, 0, 300).Add(geom.Vec3{Y: 3})
				hit, _ := s.Cast(shape, poses[k], geom.Vec3{Y: -1}, 10, surface, Pose{})
				poses[k].Position.Y -= hit.Distance
			}
			b.Run(name+"/rest/"+[]string{"sphere", "capsule", "box"}[i], func(b *testing.B) {
				var found []Manifold
				for b.Loop() {
					found = s.Collide(found[:0], surface, Pose{}, shape, poses[d.IntN(len(poses))], 0.02, nil)
				}
			})
		}
	}
}
