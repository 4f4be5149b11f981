package collide

import (
	"math"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
)

// quadOf appends a parallelogram, cut into n by n cells.
func quadOf(dst []geom.Vec3, corner, u, v geom.Vec3, n int) []geom.Vec3 {
	at := func(i, j int) geom.Vec3 {
		return corner.Add(u.Mul(float32(i) / float32(n))).Add(v.Mul(float32(j) / float32(n)))
	}
	for i := range n {
		for j := range n {
			dst = append(dst, at(i, j), at(i+1, j), at(i, j+1), at(i+1, j+1), at(i, j+1), at(i+1, j))
		}
	}
	return dst
}

// blockOf appends a closed box.
func blockOf(dst []geom.Vec3, low, size geom.Vec3, n int) []geom.Vec3 {
	x, y, z := geom.Vec3{X: size.X}, geom.Vec3{Y: size.Y}, geom.Vec3{Z: size.Z}
	for range 3 {
		dst = quadOf(quadOf(dst, low, y, x, n), low.Add(z), x, y, n)
		x, y, z = y, z, x
	}
	return dst
}

// flatSurfaces are all level at y = 0, for 4 m round the origin.
func flatSurfaces() map[string]*Shape {
	corner, x, z := geom.V3(-4, 0, -4), geom.Vec3{X: 8}, geom.Vec3{Z: 8}
	var fan []geom.Vec3
	for i := range 40 {
		s0, c0 := geom.Sincos(float32(i) * math.Pi / 20)
		s1, c1 := geom.Sincos(float32((i+1)%40) * math.Pi / 20)
		fan = append(fan, geom.Vec3{}, geom.V3(50*c0, 0, 50*s0), geom.V3(50*c1, 0, 50*s1))
	}
	return map[string]*Shape{
		"field":     built(NewHeightField(make([]float32, 81), 9, geom.V3(8, 1, 8))),
		"coarse":    built(NewMesh(quadOf(nil, corner, x, z, 2), nil)),
		"fine":      built(NewMesh(quadOf(nil, corner, x, z, 24), nil)),
		"slivers":   built(NewMesh(fan, nil)),
		"unmatched": built(NewMesh(quadOf(quadOf(nil, corner, x.Mul(0.5), z, 3), geom.V3(0, 0, -4), z, x.Mul(0.5), 7), nil)),
		"blocks":    built(NewMesh(blockOf(blockOf(nil, geom.V3(-4, -1, -4), geom.V3(4, 1, 8), 2), geom.V3(0, -1, -4), geom.V3(4, 1, 8), 3), nil)),
	}
}

// standing returns a pose near the origin in which a shape's lowest point is
// at a height. It is often upright, and often right over a seam.
func (d dice) standing(shape *Shape, height float32) Pose {
	pose := Pose{Position: d.point(1.5, 0, 1.5)}
	switch d.IntN(4) {
	case 0:
		pose.Rotation = d.turn()
	case 1:
		pose.Rotation = geom.Euler(d.within(0.02), d.within(3), d.within(0.02))
	case 2:
		pose.Rotation = geom.Euler(float32(d.IntN(3))*math.Pi/4, 0, 0)
	}
	if d.IntN(3) == 0 {
		pose.Position = geom.V3(float32(d.IntN(3))/2, 0, float32(d.IntN(3))/2).Add(d.point(0.004, 0, 0.004).Mul(float32(d.IntN(2))))
	}
	pose.Position.Y = height - shape.Bounds(pose).Min.Y
	return pose
}

func leastSeparation(found []Manifold) float32 {
	least := float32(math.Inf(1))
	for _, m := range found {
		for _, p := range m.Points[:m.Count] {
			least = min(least, p.Separation)
		}
	}
	return least
}

func TestFlatSurfacesHaveNoSeams(t *testing.T) {
	up := geom.Vec3{Y: 1}
	for name, surface := range flatSurfaces() {
		var s Scratch
		d := newDice()
		shapes := d.visitors()
		for i := range 400 {
			shape, height := shapes[i%len(shapes)], []float32{0, 0.01, -0.001, -0.01}[i%4]
			pose := d.standing(shape, height)
			// Every other one is turned as a whole, into a slope or a wall.
			world := Pose{}
			if i%8 >= 4 {
				world = Pose{d.point(20, 20, 20), d.turn()}
			}
			found := s.Collide(nil, surface, world, shape, world.Mul(pose), 0.04, nil)
			if len(found) != 1 || found[0].Normal.Distance(world.Rotation.Rotate(up)) > 1e-3 || math.Abs(float64(leastSeparation(found)-height)) > 1.5e-3 {
				t.Errorf("%s, case %d: kind %d at %v, %v up: got %+v", name, i, shape.kind, pose, height, found)
			}
			if hit, ok := s.Cast(shape, pose, d.point(1, 0, 1).Normalize(), 1, surface, Pose{}); ok {
				t.Errorf("%s, case %d: kind %d sliding from %v, %v up, met %+v", name, i, shape.kind, pose, height, hit)
			}
		}
	}
}

func TestNearestContactAgreesWithEveryTriangle(t *testing.T) {
	surfaces := roughSurfaces()
	var steps []geom.Vec3
	for i := range 12 {
		steps = blockOf(steps, geom.V3(float32(i)-6, -2, -6), geom.V3(1, 1.5+float32(i%4)*0.3, 12), 1)
	}
	surfaces["steps"] = built(NewMesh(steps, nil))
	for name, surface := range surfaces {
		var s Scratch
		d := newDice()
		shapes := d.visitors()
		for i := range 500 {
			shape, pose := shapes[i%len(shapes)], Pose{d.point(4, 0, 4).Add(geom.Vec3{Y: 3}), d.turn()}
			hit, _ := s.Cast(shape, pose, geom.Vec3{Y: -1}, 10, surface, Pose{})
			pose.Position.Y -= hit.Distance + d.within(0.01)
			want, _ := s.Closest(surface, Pose{}, shape, pose, 1)
			found := s.Collide(nil, surface, Pose{}, shape, pose, 0.04, nil)
			// One triangle may be left sideways by a shorter way than the surface can.
			if got := leastSeparation(found); got > want.Distance+3e-3 || got < min(want.Distance-3e-3, -0.015) {
				t.Errorf("%s, case %d: kind %d at %v: got %+v, want a separation of %+v", name, i, shape.kind, pose, found, want)
			}
		}
	}
}

func TestRealEdgesStillCount(t *testing.T) {
	var s Scratch
	ball, box := built(NewSphere(0.5)), built(NewBox(geom.V3(1, 1, 1)))
	floor := quadOf(nil, geom.V3(-4, 0, -4), geom.Vec3{Z: 8}, geom.Vec3{X: 8}, 4)
	with := func(more []geom.Vec3) *Shape { return built(NewMesh(slices.Concat(floor, more), nil)) }
	kerb := with(blockOf(nil, geom.V3(0, -1, -2), geom.V3(2, 1.1, 4), 2))
	wall := with(quadOf(nil, geom.V3(0, -1, -2), geom.Vec3{Y: 3}, geom.Vec3{Z: 4}, 3))
	ramp := with(quadOf(nil, geom.V3(0, 0, -2), geom.Vec3{Z: 4}, geom.V3(4, 3, 0), 2))
	fin := with(quadOf(nil, geom.Vec3{}, geom.Vec3{X: 2}, geom.Vec3{Y: 2}, 1))
	for name, c := range map[string]struct {
		surface, shape *Shape
		at, normal     geom.Vec3
	}{
		"ball at a kerb":       {kerb, ball, geom.V3(-0.3, 0.5, 0), geom.V3(-0.6, 0.8, 0)},
		"box at a kerb":        {kerb, box, geom.V3(-0.5, 0.499, 0), geom.V3(-1, 0, 0)},
		"before a thin wall":   {wall, box, geom.V3(-0.51, 0.499, 0), geom.V3(-1, 0, 0)},
		"behind a thin wall":   {wall, ball, geom.V3(0.49, 0.5, 0), geom.V3(1, 0, 0)},
		"at a ramp's foot":     {ramp, box, geom.V3(-0.52, 0.5, 0), geom.V3(-0.6, 0.8, 0)},
		"at a thin wall's end": {fin, box, geom.V3(-0.51, 0.5, 0), geom.V3(-1, 0, 0)},
	} {
		found := s.Collide(nil, c.surface, Pose{}, c.shape, Pose{Position: c.at}, 0.04, nil)
		has := func(n geom.Vec3) bool {
			return slices.ContainsFunc(found, func(m Manifold) bool { return m.Normal.Distance(n) < 1e-3 })
		}
		if len(found) != 2 || !has(c.normal) || !has(geom.Vec3{Y: 1}) {
			t.Errorf("%s: got %+v, want the floor and %v", name, found, c.normal)
		}
		way := geom.Vec3{X: -c.normal.X}.Normalize()
		hit, ok := s.Cast(c.shape, Pose{Position: c.at.Sub(way)}, way, 2, c.surface, Pose{})
		if !ok || hit.Normal.Distance(c.normal) > 5e-3 || math.Abs(float64(hit.Distance-1)) > 0.025 {
			t.Errorf("%s: a cast met %+v (%v), want %v after 1 m", name, hit, ok, c.normal)
		}
	}
}

func TestBoxSlidesAlongALedge(t *testing.T) {
	var s Scratch
	box, ledge := built(NewBox(geom.V3(1, 1, 1))), built(NewMesh(blockOf(nil, geom.V3(-2, -1, -4), geom.V3(2, 1, 8), 8), nil))
	for i := range 600 {
		pose := Pose{Position: geom.V3(-0.2, 0.5-float32(i%3)*0.002, float32(i)/100-3)}
		if found := s.Collide(nil, ledge, Pose{}, box, pose, 0.04, nil); len(found) != 1 || found[0].Normal.Y < 0.9999 || found[0].Count != 4 {
			t.Fatalf("at %v: got %+v, want four points that push up", pose.Position, found)
		}
	}
}

func TestBoxSlidesOntoALedge(t *testing.T) {
	var s Scratch
	box, ledge := built(NewBox(geom.V3(1, 1, 1))), built(NewMesh(blockOf(nil, geom.V3(-2, -1, -4), geom.V3(2, 1, 8), 2), nil))
	for i := range 100 {
		pose := Pose{Position: geom.V3(0.48-float32(i)/100, 0.498, 0.3)}
		if found := s.Collide(nil, ledge, Pose{}, box, pose, 0.04, nil); len(found) != 1 || found[0].Normal.Y < 0.9999 {
			t.Fatalf("at %v: got %+v, want only a push up", pose.Position, found)
		}
	}
}

func TestSlidingKeepsIDsAndAllocatesNothing(t *testing.T) {
	box := built(NewBox(geom.V3(1, 1, 1)))
	for name, surface := range flatSurfaces() {
		var s Scratch
		var found []Manifold
		var first []uint32
		slide := func(i int) {
			pose := Pose{geom.V3(float32(i)*0.0371-1, 0.499, float32(i)*0.0113), geom.Euler(0, 0.3, 0)}
			found = s.Collide(found[:0], surface, Pose{}, box, pose, 0.02, nil)
			s.Cast(box, pose, geom.Vec3{X: 1}, 1, surface, Pose{})
			s.Ray(surface, Pose{}, pose.Position, geom.Vec3{Y: -1}, 1)
		}
		for i := range 50 {
			slide(i)
			var ids []uint32
			for _, p := range found[0].Points[:found[0].Count] {
				ids = append(ids, p.ID)
			}
			if slices.Sort(ids); first == nil {
				first = ids
			}
			if len(ids) != 4 || !slices.Equal(ids, first) {
				t.Fatalf("%s, step %d: ids %v, want %v", name, i, ids, first)
			}
		}
		if n := testing.AllocsPerRun(3, func() { slide(20) }); n != 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}

func TestBuriedShapesArePushedUp(t *testing.T) {
	var s Scratch
	plateau := built(NewHeightField([]float32{0, 0, 0, 9, 9, 9, 9, 9, 9}, 3, geom.V3(20, 1, 20)))
	for _, shape := range newDice().visitors() {
		pose := Pose{Position: geom.V3(1, 4, 5)}
		found := s.Collide(nil, plateau, Pose{}, shape, pose, 0.02, nil)
		if want := shape.Bounds(pose).Min.Y - 9; len(found) != 1 || found[0].Normal.Y != 1 || math.Abs(float64(leastSeparation(found)-want)) > 1e-3 {
			t.Errorf("kind %d: got %+v, want a depth of %v", shape.kind, found, want)
		}
	}
}
