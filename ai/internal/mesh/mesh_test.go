package mesh

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

var levels = flag.Int("levels", 0, "how many generated levels each property test tries")

func levelCount(usual int) uint64 {
	if *levels > 0 {
		return uint64(*levels)
	} else if testing.Short() {
		return uint64(usual+3) / 4
	}
	return uint64(usual)
}

var adult = Settings{Radius: 0.35, Height: 1.8, Step: 0.3, Slope: math.Pi / 4, Cell: 0.35 / 3, Region: geom.Box{Min: geom.V3(-1e9, -1e9, -1e9), Max: geom.V3(1e9, 1e9, 1e9)}}

func alone(n, _ int, fn func(lo, hi int)) { fn(0, n) }

func placed(center geom.Vec3, rotation geom.Quat) func(*collide.Shape, error) Solid {
	return func(shape *collide.Shape, err error) Solid {
		if err != nil {
			panic(err)
		}
		return Solid{Shape: shape, Pose: collide.Pose{Position: center, Rotation: rotation}}
	}
}

func box(x, y, z, width, height, depth float32) Solid {
	return placed(geom.V3(x, y, z), geom.Quat{})(collide.NewBox(geom.V3(width, height, depth)))
}

func slab(side float32) Solid { return box(0, -0.5, 0, side, 1, side) }

// ramp rises along +X from a point.
func ramp(foot geom.Vec3, run, rise, width float32) Solid {
	var points []geom.Vec3
	for _, z := range []float32{-width / 2, width / 2} {
		points = append(points, geom.V3(0, 0, z), geom.V3(run, 0, z), geom.V3(run, rise, z))
	}
	return placed(foot, geom.Quat{})(collide.NewHull(points))
}

func hills(side float32, columns int, height func(x, z float64) float64) Solid {
	heights := make([]float32, columns*columns)
	for i := range heights {
		along := func(n int) float64 { return (float64(n)/float64(columns-1) - 0.5) * float64(side) }
		heights[i] = float32(height(along(i%columns), along(i/columns)))
	}
	return placed(geom.Vec3{}, geom.Quat{})(collide.NewHeightField(heights, columns, geom.V3(side, 1, side)))
}

func baked(t testing.TB, s Settings, solids ...Solid) *Mesh {
	t.Helper()
	m := New(s)
	if _, err := m.Update(solids, alone); err != nil {
		t.Fatal(err)
	}
	checkSound(t, m)
	return m
}

// checkSound wants convex polygons, and each edge between two to be known to both.
func checkSound(t testing.TB, m *Mesh) {
	t.Helper()
	for _, p := range m.polys {
		var area float64
		for _, e := range p.edges {
			area += side(p.edges[0].a, e.a, e.b)
			if !p.contains(e.a) || e.a == e.b {
				t.Fatalf("polygon %v is not convex", p.baked)
			}
			if e.to != nil && !slices.Contains(e.to.edges, edge{e.b, e.a, p}) {
				t.Fatalf("the edge from %v to %v leads only one way", e.a, e.b)
			}
		}
		if area <= 0 {
			t.Fatalf("polygon %v has no area", p.baked)
		}
	}
}

func length(way []Waypoint) (sum float32) {
	for i := 1; i < len(way); i++ {
		sum += way[i].Point.Distance(way[i-1].Point)
	}
	return sum
}

func reaches(m *Mesh, from, to geom.Vec3) bool {
	way, whole := m.Path(new(Scratch), nil, from, to)
	return whole && way[len(way)-1].Point.Distance(to) < 0.2
}

// clutter returns solids of every kind, at any angle, on a square.
func clutter(r *rand.Rand, side float32, count int) (solids []Solid) {
	between := func(lo, hi float32) float32 { return geom.Lerp(lo, hi, r.Float32()) }
	for range count {
		at, turn := geom.V3(between(-side/2, side/2), 0, between(-side/2, side/2)), geom.Euler(0, between(0, 7), 0)
		if r.IntN(3) == 0 {
			turn = geom.Quat{}
		}
		var s Solid
		switch r.IntN(9) {
		case 0, 1, 2:
			s = placed(at, turn)(collide.NewBox(geom.V3(between(2, 8), 5, between(0.05, 0.5))))
		case 3:
			s = placed(at, turn)(collide.NewBox(geom.V3(between(1, 3), between(0.1, 2.5), between(1, 3))))
		case 4:
			s = placed(at, turn)(collide.NewCylinder(between(0.1, 1), between(0.2, 5)))
		case 5:
			s = placed(at, turn)(collide.NewSphere(between(0.3, 1.5)))
		case 6:
			s = placed(at.Add(geom.V3(0, between(0, 2.5), 0)), geom.Euler(between(0, 2), between(0, 7), 0))(collide.NewCapsule(between(0.1, 0.4), between(1, 5)))
		case 7:
			s = ramp(at, between(2, 5), between(0.5, 4), between(1, 3))
			s.Pose.Rotation = turn
		case 8: // a sheet without thickness
			w := between(1, 3)
			s = placed(at, turn)(collide.NewMesh([]geom.Vec3{{X: -w, Y: -1}, {X: w, Y: -1}, {X: w, Y: 3}, {X: -w, Y: 3}}, []uint32{0, 1, 2, 0, 2, 3}))
		}
		solids = append(solids, s)
	}
	return solids
}

// storeys is a deck at 2.6 m over half of a floor of 14 m, with a ramp up to it.
func storeys() []Solid {
	return []Solid{slab(14), box(4, 2.5, 0, 6, 0.2, 14), ramp(geom.V3(-4, 0, 2), 5, 2.6, 2.2)}
}

// level is a floor, two storeys or hills, with clutter.
func level(seed uint64) []Solid {
	r := rand.New(rand.NewPCG(seed, 11))
	ground := []Solid{slab(14)}
	switch phase := r.Float64() * 7; seed % 3 {
	case 1:
		ground = storeys()
	case 2:
		ground = []Solid{hills(14, 15, func(x, z float64) float64 { return 0.7 * math.Sin(x/2+phase) * math.Cos(z/3) })}
	}
	return append(ground, clutter(r, 14, 4+r.IntN(14))...)
}

func TestOpenGroundHasItsAreaAndStraightPaths(t *testing.T) {
	m := baked(t, adult, slab(40))
	if area, want := m.Area(), float32(39.3*39.3); math.Abs(float64(area-want)) > 4*40*float64(adult.Cell) {
		t.Errorf("the area is %v, want about %v", area, want)
	}
	r, s := rand.New(rand.NewPCG(1, 2)), new(Scratch)
	for i := range 300 {
		from, _ := m.Random(s, geom.Vec3{}, 100, r.Uint64())
		to, _ := m.Random(s, geom.Vec3{}, 100, r.Uint64())
		if i%2 == 0 { // on the corners and sides of tiles
			corner := func() float32 { return float32(r.IntN(9)-4) * tileSide / 2 * adult.Cell }
			from, to = geom.V3(corner(), 0, corner()), geom.V3(corner(), 0, corner())
		}
		if way, whole := m.Path(s, nil, from, to); !whole || len(way) > 2 || way[0].Point != from || way[len(way)-1].Point != to {
			t.Fatalf("from %v to %v the way is %v", from, to, way)
		}
	}
}

func TestPathRoundAWallIsTaut(t *testing.T) {
	m := baked(t, adult, slab(30), box(0, 1, -5, 1, 2, 20))
	way, whole := m.Path(new(Scratch), nil, geom.V3(-6, 0, -3), geom.V3(6, 0, -3))
	// Round the corners of the wall, grown by the radius or by a cell more.
	by := func(r float64) float32 { return float32(2*math.Hypot(5.5-r, 8+r) + 1 + 2*r) }
	if got := length(way); !whole || len(way) != 4 || got < by(0.35) || got > by(0.35+float64(adult.Cell)) {
		t.Errorf("the way is %v, of %v m; want %v m", way, got, by(0.35))
	}
}

func TestTheWalkersMeasuresDecide(t *testing.T) {
	gap := func(width float32) []Solid {
		return []Solid{box(0, 1, 3+width/2, 0.3, 2, 6), box(0, 1, -3-width/2, 0.3, 2, 6)}
	}
	slope := func(degrees float64) []Solid {
		run := float32(2 / math.Tan(degrees*math.Pi/180))
		return []Solid{ramp(geom.V3(1-run, 0, 0), run, 2, 8), box(2.5, 1, 0, 3, 2, 8)}
	}
	var stairs []Solid
	for i := float32(0); i < 8; i++ {
		stairs = append(stairs, box(1.5+0.28*i, 0.125+0.25*i, 0, 5, 0.25, 8))
	}
	for name, c := range map[string]struct {
		solids []Solid
		top    float32
		want   bool
	}{
		"a gap of 1 m": {gap(1), 0, true}, "a gap of 0.69 m": {gap(0.69), 0, false},
		"headroom of 1.81 m": {[]Solid{box(0, 2.31, 0, 1, 1, 9)}, 0, true}, "headroom of 1.79 m": {[]Solid{box(0, 2.29, 0, 1, 1, 9)}, 0, false},
		"a step of 0.3 m": {[]Solid{box(2, 0, 0, 4, 0.6, 8)}, 0.3, true}, "a step of 0.31 m": {[]Solid{box(2, 0, 0, 4, 0.62, 8)}, 0.31, false},
		"a slope of 45 degrees": {slope(45), 2, true}, "a slope of 46 degrees": {slope(46), 2, false},
		"stairs": {stairs, 2, true},
		"a pipe": {[]Solid{placed(geom.V3(0, 0.12, 0), geom.Euler(math.Pi/2, 0, 0))(collide.NewCylinder(0.1, 9))}, 0, true},
	} {
		if got := reaches(baked(t, adult, append(c.solids, slab(8))...), geom.V3(-3.3, 0, 0), geom.V3(3, c.top, 0)); got != c.want {
			t.Errorf("with %s, a way is found: %v", name, got)
		}
	}
}

func TestASpiralInsideOneTile(t *testing.T) {
	solids := []Solid{slab(16)}
	tread := func(i int) (geom.Vec3, geom.Quat) {
		turn := geom.Euler(0, float32(i)*math.Pi/10, 0)
		return turn.Rotate(geom.V3(2, 0, 0)).Add(geom.V3(3.7, 0.15*float32(i+1), 3.7)), turn
	}
	for i := range 60 {
		solids = append(solids, placed(tread(i))(collide.NewBox(geom.V3(2.4, 0.1, 1.1))))
	}
	top, _ := tread(58)
	way, whole := baked(t, adult, solids...).Path(new(Scratch), nil, geom.V3(-5, 0, -5), top)
	// Nearly three turns, at no less than the radius of the inner edge.
	if got := length(way); !whole || got < 2.8*2*math.Pi*1.1 || way[len(way)-1].Point.Distance(top) > 0.2 {
		t.Errorf("the way up is %v m, and whole: %v", got, whole)
	}
}

func TestSolidsHaveNoGroundInside(t *testing.T) {
	m := baked(t, adult, slab(20), box(0, 5, 0, 8, 10, 8))
	if at, _ := m.Nearest(geom.Vec3{}); max(at.Abs().X, at.Abs().Z) < 4.35 {
		t.Errorf("%v is on the mesh", at)
	}
	m = baked(t, adult, slab(8), hills(10, 2, func(float64, float64) float64 { return 0.9 }))
	if at, _ := m.Nearest(geom.Vec3{}); math.Abs(float64(at.Y-0.9)) > 1e-3 {
		t.Errorf("%v is on the mesh", at)
	}
}

func TestABarrierLeavesTheFloorAboveIt(t *testing.T) {
	door := box(4, 1.2, 0, 6, 2.4, 0.1)
	door.Barrier = true
	m := baked(t, adult, append(storeys(), door)...)
	for y, blocked := range map[float32]bool{0: true, 2.6: false} {
		if hit, _ := m.Cast(geom.V3(4, y, -2), geom.V3(4, y, 2)); (hit.Normal != geom.Vec3{}) != blocked {
			t.Errorf("at a height of %v the walk ends with %v", y, hit)
		}
	}
}

func TestLinks(t *testing.T) {
	m := baked(t, adult, box(-5, 1.5, 0, 6, 1, 6), box(5, -0.5, 0, 6, 1, 6))
	high, low, s := geom.V3(-6, 2, 2), geom.V3(6, 0, 2), new(Scratch)
	drop := Link{ID: 1, From: geom.V3(-2, 2, 2), To: geom.V3(2, 0, 2), OneWay: true}
	bridge := Link{ID: 2, From: geom.V3(-2, 2, -2), To: geom.V3(2, 0, -2)}
	dear := drop
	dear.Cost = 10
	for i, c := range []struct {
		links    []Link
		down, up uint64
	}{{nil, 0, 0}, {[]Link{drop}, 1, 0}, {[]Link{drop, bridge}, 1, 2}, {[]Link{dear, bridge}, 2, 2}, {[]Link{{ID: 3, From: high, To: geom.V3(0, 0, 9)}}, 0, 0}} {
		m.SetLinks(c.links)
		for _, trip := range []struct {
			from, to geom.Vec3
			want     uint64
		}{{high, low, c.down}, {low, high, c.up}} {
			way, whole := m.Path(s, nil, trip.from, trip.to)
			var took uint64
			for _, w := range way {
				took += w.Link
			}
			end := way[len(way)-1].Point
			if took != trip.want || whole != (took != 0) || !whole && (end.Abs().X > 2.5 || end.Y != trip.from.Y) {
				t.Errorf("case %d: from %v the way is %v, and whole: %v", i, trip.from, way, whole)
			}
		}
	}
}

func TestRandomPointsAreEvenAndWithinReach(t *testing.T) {
	m, s := baked(t, adult, slab(30), box(3, 1, 0, 0.2, 2, 30)), new(Scratch)
	inner := 0
	for seed := range uint64(2000) {
		if at, _ := m.Random(s, geom.V3(-4, 0, 1), 4, seed); at.Distance(geom.V3(-4, 0, 1)) < 2 {
			inner++
		}
		if at, _ := m.Random(s, geom.V3(2, 0, 1), 4, seed); at.X > 2.56 || at.Distance(geom.V3(2, 0, 1)) > 4.001 {
			t.Fatalf("%v is beyond the wall or the radius", at)
		}
	}
	if inner < 430 || inner > 570 {
		t.Errorf("%d of 2000 points are in a quarter of the area", inner)
	}
}

func TestMoveSlidesAlongAWall(t *testing.T) {
	m := baked(t, adult, slab(40), box(3, 1, 0, 0.2, 2, 40))
	if at := m.Move(geom.V3(0, 0, -9), geom.V3(9, 0, 9)); math.Abs(float64(at.Z-9)) > 1e-3 || at.X > 2.55 || at.X < 2.4 {
		t.Errorf("it ends at %v", at)
	}
}

func TestAMeshForgetsItsHistory(t *testing.T) {
	for seed := range levelCount(3) {
		first, second := level(seed), level(seed+3)
		m := baked(t, adult, first...)
		mixed := slices.Concat(first[:len(first)-2], second[len(second)-2:])
		_, _ = m.Update(mixed, alone)
		checkSound(t, m)
		slices.Reverse(mixed)
		if fresh := baked(t, adult, mixed...); fresh.Version() != m.Version() || fresh.edges != m.edges {
			t.Errorf("level %d differs from one that was baked at once", seed)
		}
	}
}

func TestTooMuchGroundIsRefused(t *testing.T) {
	if _, err := New(adult).Update([]Solid{slab(1e6)}, alone); err == nil {
		t.Error("there is no error")
	}
	within := adult
	within.Region = geom.Box{Min: geom.V3(-10, -10, -10), Max: geom.V3(10, 10, 10)}
	if area := baked(t, within, slab(1e6)).Area(); area < 19*19 || area > 19.5*19.5 {
		t.Errorf("the area is %v, want about 19.3 squared", area)
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	m, s := baked(t, adult, level(1)...), new(Scratch)
	var way []Waypoint
	if n := testing.AllocsPerRun(5, func() {
		to, _ := m.Random(s, geom.V3(4, 2.6, 0), 9, 1)
		way, _ = m.Path(s, way[:0], m.Move(geom.V3(-6, 0, -6), geom.V3(6, 0, 6)), to)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
