package collide

import (
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"pgregory.net/rapid"
)

func TestBadSizesAreErrors(t *testing.T) {
	for _, bad := range []float32{0, -1, float32(math.NaN()), float32(math.Inf(1)), 1e20} {
		for name, build := range map[string]func() (*Shape, error){
			"sphere's radius":   func() (*Shape, error) { return NewSphere(bad) },
			"side of a box":     func() (*Shape, error) { return NewBox(geom.V3(1, bad, 1)) },
			"capsule's radius":  func() (*Shape, error) { return NewCapsule(bad, 1) },
			"capsule's height":  func() (*Shape, error) { return NewCapsule(1, bad) },
			"cylinder's radius": func() (*Shape, error) { return NewCylinder(bad, 1) },
			"cylinder's height": func() (*Shape, error) { return NewCylinder(1, bad) },
		} {
			if _, err := build(); err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("a %s of %v gives %v", name, bad, err)
			}
		}
	}
}

func TestDegenerateHullsAreErrors(t *testing.T) {
	tilt := Pose{geom.V3(50, 60, 70), geom.Euler(1, 2, 3)}
	at := func(x, z float32) geom.Vec3 { return tilt.Point(geom.V3(x, 0, z)) }
	for want, points := range map[string][]geom.Vec3{
		"at least 4": {{X: 1}, {Y: 1}, {Z: 1}},
		"one place":  {{X: 1}, {X: 1}, {X: 1}, {X: 1}},
		"one line":   {at(0, 0), at(1, 1), at(2, 2), at(3, 3)},
		"one plane":  {at(0, 0), at(1, 0), at(0, 1), at(1, 1), at(3, 2)},
		"point 2":    {{}, {X: 1}, {Y: float32(math.NaN())}, {Z: 1}},
	} {
		if _, err := NewHull(points); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func sameMass(t *testing.T, name string, got, want Mass, tolerance float64) {
	t.Helper()
	worst := max(math.Abs(float64(got.Mass/want.Mass-1)), float64(got.Center.Distance(want.Center)))
	for i := range 9 {
		worst = max(worst, math.Abs(float64((got.Inertia[i/3][i%3]-want.Inertia[i/3][i%3])/want.Inertia[0][0])))
	}
	if !(worst <= tolerance) {
		t.Errorf("%s: mass %+v, want %+v", name, got, want)
	}
}

func TestRoundMassesAreSumsOfDiscs(t *testing.T) {
	for name, c := range map[string]struct {
		shape  *Shape
		radius func(y float64) float64
	}{
		"sphere":   {sure(NewSphere(1.5)), func(y float64) float64 { return math.Sqrt(2.25 - y*y) }},
		"cylinder": {sure(NewCylinder(0.7, 3)), func(float64) float64 { return 0.7 }},
		"capsule":  {sure(NewCapsule(0.5, 3)), func(y float64) float64 { return math.Sqrt(0.25 - math.Pow(max(0, math.Abs(y)-1), 2)) }},
	} {
		var volume, about, across float64
		for y := -1.4995; y < 1.5; y += 0.001 {
			r := c.radius(y)
			m := math.Pi * r * r * 0.001
			volume, about, across = volume+m, about+m*r*r/2, across+m*(r*r/4+y*y)
		}
		want := Mass{Mass: float32(volume), Inertia: [3][3]float32{{0: float32(across)}, {1: float32(about)}, {2: float32(across)}}}
		sameMass(t, name, c.shape.Mass(), want, 1e-5)
	}
}

func TestHullOfALatticeIsABox(t *testing.T) {
	principal := vec{13, 10, 5}.mul(0.5) // of a box of 1 by 2 by 3
	sameMass(t, "box", sure(NewBox(geom.V3(1, 2, 3))).Mass(), Mass{Mass: 6, Inertia: [3][3]float32{{0: 6.5}, {1: 5}, {2: 2.5}}}, 1e-6)
	for seed := range uint64(40) {
		r := newChance(seed)
		pose := r.solid(Sphere, seed%2 == 0).pose
		var points []geom.Vec3
		for _, i := range r.Perm(250) {
			points = append(points, pose.Point(geom.V3(float32(i%5-2)/4, float32(i/5%5-2)/2, float32(i/25%5-2)*0.75)))
		}
		s := sure(NewHull(points))
		if len(s.hull.points) != 8 || len(s.hull.faces) != 6 || len(s.Edges(nil)) != 12 {
			t.Errorf("seed %d: %d corners, %d faces and %d edges", seed, len(s.hull.points), len(s.hull.faces), len(s.Edges(nil)))
		}
		want := Mass{Mass: 6, Center: pose.Position}
		for i := range 27 {
			axis := turned(pose.Rotation, []vec{{x: 1}, {y: 1}, {z: 1}}[i/9])
			want.Inertia[i%3][i/3%3] += float32(principal.part(i/9) * axis.part(i%3) * axis.part(i/3%3))
		}
		sameMass(t, "hull", s.Mass(), want, 1e-5)
	}
}

func TestHullHoldsItsPoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newChance(rapid.Uint64().Draw(t, "seed"))
		grid, noise := float64(rapid.IntRange(1, 8).Draw(t, "grid")), math.Pow(10, -float64(rapid.IntRange(1, 9).Draw(t, "noise")))
		scale := geom.V3(1, float32(math.Pow(10, -float64(rapid.IntRange(0, 3).Draw(t, "flatness")))), 1)
		pose := r.solid(Sphere, r.IntN(2) == 0).pose
		cloud := solid{}
		points := make([]geom.Vec3, rapid.IntRange(4, MaxHullPoints).Draw(t, "points"))
		for i := range points {
			p := r.way().mul(grid)
			p = vec{math.Round(p.x), math.Round(p.y), math.Round(p.z)}.mul(1/grid).along(r.way(), noise)
			points[i] = pose.Point(p.narrow().Scale(scale))
			cloud.points = append(cloud.points, widen(points[i]))
		}
		s, err := NewHull(points)
		if err != nil {
			if !strings.Contains(err.Error(), "no volume") || len(points) > 30 {
				t.Fatal(err)
			}
			return
		}
		for range 50 {
			if n := r.way(); !(math.Abs(s.support(n).dot(n)-cloud.extent(n)) < 5e-4) {
				t.Fatalf("along %v it reaches %v, not %v", n, s.support(n).dot(n), cloud.extent(n))
			}
		}
		for _, f := range s.hull.faces {
			for _, i := range f.ring {
				if off := cloud.extent(f.normal) - s.hull.points[i].dot(f.normal); !(off < 5e-4) {
					t.Fatalf("a face has a corner %v below the hull", off)
				}
			}
		}
		closedSurface(t, s, 1e-3)
	})
}

// closedSurface checks that a shape's triangles pair off their edges, and hold its volume.
func closedSurface(t rapid.TB, s *Shape, tolerance float64) {
	edges, volume := map[[2]geom.Vec3]int{}, 0.0
	for _, f := range s.Triangles(nil) {
		c := f.Corners
		volume += widen(c[0]).cross(widen(c[1])).dot(widen(c[2])) / 6
		for i := range c {
			edges[[2]geom.Vec3{c[i], c[(i+1)%3]}]++
		}
	}
	for e, n := range edges {
		if n != 1 || edges[[2]geom.Vec3{e[1], e[0]}] != 1 {
			t.Fatalf("%s: the edge %v is open", kindNames[s.kind], e)
		}
	}
	if m := float64(s.Mass().Mass); !(m > 0 && math.Abs(volume/m-1) < tolerance) {
		t.Fatalf("%s: the triangles hold %v of %v", kindNames[s.kind], volume, m)
	}
}

func TestOutlinesLieOnTheShape(t *testing.T) {
	dot, scratch := sure(NewSphere(1e-9)), new(Scratch)
	for kind := range Triangle {
		s := specimen(kind)
		closedSurface(t, s, 0.04)
		edges := s.Edges(nil)
		for _, e := range edges {
			if g, _ := scratch.Closest(s, Pose{}, dot, Pose{Position: e[1]}, 1); math.Abs(float64(g.Distance)) > 1e-5 {
				t.Errorf("%s: an edge ends %v from the surface", kindNames[kind], g.Distance)
			}
		}
		if len(edges) < 12 {
			t.Errorf("%s: %d edges", kindNames[kind], len(edges))
		}
	}
}

func TestLargeHullIsSimplified(t *testing.T) {
	r, points := newChance(1), make([]geom.Vec3, 5000)
	for i := range points {
		points[i] = r.way().narrow()
	}
	s := sure(NewHull(points))
	// The best 64 points on a sphere hold a little over 90% of it.
	if share := s.Mass().Mass / (4 * math.Pi / 3); len(s.hull.points) != MaxHullPoints || share < 0.88 {
		t.Errorf("%d corners hold %v of the ball", len(s.hull.points), share)
	}
}
