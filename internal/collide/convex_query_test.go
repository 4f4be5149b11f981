package collide

import (
	"fmt"
	"math"
	"testing"

	"github.com/carina-engine/carina/geom"
)

func TestClosestAgreesWithSupportFunctions(t *testing.T) {
	eachPair(t, 40, func(r chance, s *Scratch, a, b *solid) error {
		g, ok := s.Closest(a.Shape, a.pose, b.Shape, b.pose, 100)
		d, n := float64(g.Distance), widen(g.Normal)
		// Deep in a cylinder many ways out are nearly as short as the best.
		tolerance := 3e-5
		if a.kind == Cylinder || b.kind == Cylinder {
			tolerance += 0.005 * max(0, -d)
		}
		if along := gapAlong(a, b, n); !ok || !(math.Abs(along-d) < 3e-5) || math.Abs(n.length()-1) > 1e-6 {
			return fmt.Errorf("%+v, but the gap along that normal is %v", g, along)
		}
		if wider := r.widest(a, b, n); wider > d+tolerance {
			return fmt.Errorf("%+v, but there is a gap of %v", g, wider)
		}
		if out := max(r.widest(a, speck(widen(g.A)), n), r.widest(b, speck(widen(g.B)), n.neg())); out > tolerance {
			return fmt.Errorf("%+v has a point %v outside its shape", g, out)
		}
		if a.kind == Cylinder || b.kind == Cylinder {
			tolerance += 1e-3 // sideways, the nearest point of a curve is only loosely fixed
		}
		if apart := float64(g.A.Distance(g.B)); !(math.Abs(apart-math.Abs(d)) < tolerance) {
			return fmt.Errorf("%+v has points %v apart", g, apart)
		}
		if math.Abs(d) > 1e-5 && s.Overlap(a.Shape, a.pose, b.Shape, b.pose) != (d < 0) {
			return fmt.Errorf("Overlap disagrees with a distance of %v", d)
		}
		if _, ok := s.Closest(a.Shape, a.pose, b.Shape, b.pose, 0.1); ok != (g.Distance <= 0.1) && math.Abs(d-0.1) > 1e-5 {
			return fmt.Errorf("within 0.1 is %v at a distance of %v", ok, d)
		}
		return nil
	})
}

func TestManifoldsLieOnBothShapes(t *testing.T) {
	const margin = 0.02
	eachPair(t, 40, func(r chance, s *Scratch, a, b *solid) error {
		g, _ := s.Closest(a.Shape, a.pose, b.Shape, b.pose, 100)
		cache := Cache(r.IntN(4) | (5+r.IntN(8))<<sizeShift | r.IntN(256)<<picksShift)
		before := cache
		found := s.Collide(nil, a.Shape, a.pose, b.Shape, b.pose, margin, &cache)
		boxes := a.kind == Box && b.kind == Box
		if len(found) == 0 {
			if g.Distance < margin-0.002 && (!boxes || g.Distance < -0.0021 || !grazes(a, b)) {
				return fmt.Errorf("no manifold at a distance of %v", g.Distance)
			}
			return nil
		}
		m := found[0]
		n, least, ids := widen(m.Normal), math.Inf(1), map[uint32]bool{}
		for _, p := range m.Points[:m.Count] {
			at, gap := widen(p.A.Add(a.pose.Position)), float64(p.Separation)
			least, ids[p.ID] = min(least, gap), true
			if !(at.sub(widen(p.B.Add(b.pose.Position))).length() < 1e-5) || gap > margin {
				return fmt.Errorf("bad point in %+v", m)
			}
			if g.Distance < -0.01 {
				continue
			}
			if out := max(r.widest(a, speck(at.along(n, -gap/2)), n), r.widest(b, speck(at.along(n, gap/2)), n.neg())); out > 0.003 {
				return fmt.Errorf("%+v has a point %v outside its shape", m, out)
			}
		}
		if len(ids) != m.Count || m.Count == 0 || math.Abs(n.length()-1) > 1e-6 {
			return fmt.Errorf("bad manifold %+v", m)
		}
		// Reducing to four may lose a millimetre a metre, and so may a steady normal.
		if !(math.Abs(least-float64(g.Distance)) < 0.004+0.005*max(0, -least)) || gapAlong(a, b, n) < float64(g.Distance)-0.011 {
			return fmt.Errorf("%+v, but the shapes are %+v", m, g)
		}
		if again := new(Scratch).Collide(nil, a.Shape, a.pose, b.Shape, b.pose, margin, &before); again[0] != m {
			return fmt.Errorf("a fresh Scratch gives %+v, not %+v", again[0], m)
		}
		return nil
	})
}

// grazes reports whether two boxes are within 2 mm of touching along some axis.
func grazes(a, b *solid) bool {
	for _, s := range []*solid{a, b} {
		for _, axis := range []vec{{x: 1}, {y: 1}, {z: 1}, {x: -1}, {y: -1}, {z: -1}} {
			if math.Abs(gapAlong(a, b, turned(s.pose.Rotation, axis))) < 0.0021 {
				return true
			}
		}
	}
	return false
}

// lowest returns the least of a convex function between 0 and reach.
func lowest(reach float64, f func(float64) float64) float64 {
	lo, hi := 0.0, reach
	for range 24 {
		if mid := (lo + hi) / 2; f(mid) < f(mid+(hi-lo)/16) {
			hi = mid + (hi-lo)/16
		} else {
			lo = mid
		}
	}
	return f(lo)
}

func TestCastsStopAtFirstTouch(t *testing.T) {
	eachPair(t, 16, func(r chance, s *Scratch, a, b *solid) error {
		d := r.way()
		if r.IntN(2) == 0 {
			d = vec{z: 1}.roll(r.IntN(3))
		}
		if r.IntN(4) > 0 {
			b.pose.Position = widen(b.pose.Position).along(d, -3).narrow()
		}
		moved := func(t float64) *solid {
			c := *b
			c.pose.Position = widen(b.pose.Position).along(d, t).narrow()
			return &c
		}
		distance := func(t float64) float64 {
			g, _ := s.Closest(a.Shape, a.pose, b.Shape, moved(t).pose, 100)
			return float64(g.Distance)
		}
		hit, ok := s.Cast(b.Shape, b.pose, d.narrow(), 4, a.Shape, a.pose)
		n, at := widen(hit.Normal), float64(hit.Distance)
		switch start := distance(0); {
		case !ok:
			if least := lowest(4, distance); least < min(start, 0)*1.01-1e-4 {
				return fmt.Errorf("missed, but the distance falls from %v to %v", start, least)
			}
		case !(math.Abs(gapAlong(a, moved(at), n)+float64(hit.Depth)) < 3e-5) || n.dot(d) >= 1e-3:
			return fmt.Errorf("%+v along %v: the gap along the normal is %v", hit, d, gapAlong(a, moved(at), n))
		case !(math.Abs(distance(at)+float64(hit.Depth)) < 3e-5+0.005*float64(hit.Depth)) || at > 0 && hit.Depth != 0:
			return fmt.Errorf("%+v, where the distance is %v", hit, distance(at))
		case at > 0 && max(r.widest(a, speck(widen(hit.Point)), n), r.widest(moved(at), speck(widen(hit.Point)), n.neg())) > 3e-5:
			return fmt.Errorf("%+v is not on both shapes", hit)
		}
		return nil
	})
}

func TestRaysStopAtTheSurface(t *testing.T) {
	dot := sure(NewSphere(1e-9))
	eachPair(t, 16, func(r chance, s *Scratch, a, b *solid) error {
		d := r.way()
		if r.IntN(2) == 0 {
			d = vec{z: 1}.roll(r.IntN(3))
		}
		from := widen(b.pose.Position).mul(0.5).along(d, -float64(r.IntN(4))).narrow()
		distance := func(t float64) float64 {
			g, _ := s.Closest(a.Shape, a.pose, dot, Pose{Position: widen(from).along(d, t).narrow()}, 100)
			return float64(g.Distance)
		}
		hit, ok := s.Ray(a.Shape, a.pose, from, d.narrow(), 3)
		n, start := widen(hit.Normal), distance(0)
		switch {
		case !ok && start > 1e-5 && lowest(3, distance) < -1e-4:
			return fmt.Errorf("the ray from %v along %v missed", from, d)
		case !ok:
		case start < -1e-5 || hit.Distance > 3 || n.dot(d) > 1e-6 || !(math.Abs(distance(float64(hit.Distance))) < 3e-5):
			return fmt.Errorf("the ray from %v along %v gives %+v", from, d, hit)
		case !(math.Abs(gapAlong(a, speck(widen(hit.Point)), n)) < 3e-5):
			return fmt.Errorf("%+v has no tangent plane", hit)
		}
		return nil
	})
}

func TestImpactIsNeverLate(t *testing.T) {
	eachPair(t, 8, func(r chance, s *Scratch, a, b *solid) error {
		d := r.way().mul(r.in(1, 8))
		sa := Sweep{Start: a.pose}
		if r.IntN(2) == 0 {
			sa.Move, sa.Turn, sa.Pivot = r.way().narrow(), r.way().mul(r.in(0, 2)).narrow(), r.way().mul(0.3).narrow()
		}
		sb := Sweep{b.pose, r.way().mul(r.in(0, 0.5)).narrow(), d.mul(2).narrow(), r.way().mul(r.in(0, 8)).narrow()}
		sb.Start.Position = sb.Start.Position.Sub(d.narrow())
		gap := float32(r.IntN(3)-1) * 0.005
		distance := func(t float32) float32 {
			g, _ := s.Closest(a.Shape, sa.At(t), b.Shape, sb.At(t), 100)
			return g.Distance
		}
		hit, ok := s.Impact(b.Shape, sb, a.Shape, sa, gap, 1)
		end := float32(1)
		if ok {
			if end = hit.Distance; !(distance(end) < gap+3.5e-4+0.005*hit.Depth) {
				return fmt.Errorf("%+v is early: the distance is %v", hit, distance(end))
			}
		}
		for i := float32(0); i <= 60 && end > 0; i++ {
			if at := end * i / 60; distance(at) < gap-2e-5 {
				return fmt.Errorf("%+v, %v is late: the distance at %v is %v", hit, ok, at, distance(at))
			}
		}
		return nil
	})
}

func TestBoundsAreTight(t *testing.T) {
	eachPair(t, 4, func(r chance, _ *Scratch, _, b *solid) error {
		box := b.Bounds(b.pose)
		for axis := range 3 {
			n := vec{z: 1}.roll(axis)
			if math.Abs(widen(box.Max).dot(n)-b.extent(n))+math.Abs(widen(box.Min).dot(n)+b.extent(n.neg())) > 1e-4 {
				return fmt.Errorf("bounds %v", box)
			}
		}
		n := r.way()
		if b.extent(n)-widen(b.pose.Position).dot(n) > float64(b.OuterRadius())+1e-4 ||
			b.extent(n)-widen(b.pose.Point(b.Mass().Center)).dot(n) < float64(b.InnerRadius())-1e-4 {
			return fmt.Errorf("radii %v and %v", b.InnerRadius(), b.OuterRadius())
		}
		return nil
	})
}

func TestCastFromTouch(t *testing.T) {
	floor := sure(NewBox(geom.V3(1000, 2, 1000)))
	var s Scratch
	for kind := range Triangle {
		b := newChance(1).solid(kind, true)
		for _, depth := range []float32{0, 0.01} {
			from := Pose{Position: geom.V3(400, 1-b.bounds.Min.Y-depth, -300)}
			for _, free := range []geom.Vec3{{X: 1}, {Y: 1}, {X: 0.6, Z: -0.8}} {
				if hit, ok := s.Cast(b.Shape, from, free, 5, floor, Pose{}); ok {
					t.Errorf("a %s %v deep is stopped along %v: %+v", kindNames[kind], depth, free, hit)
				}
			}
			hit, ok := s.Cast(b.Shape, from, geom.V3(0.6, -0.8, 0), 5, floor, Pose{})
			if !ok || hit.Distance != 0 || hit.Normal != (geom.Vec3{Y: 1}) || math.Abs(float64(hit.Depth-depth)) > 1e-6 {
				t.Errorf("a %s %v deep, going down: %+v, %v", kindNames[kind], depth, hit, ok)
			}
		}
	}
}

func TestImpactOnATurningMeshIsThatOfItsSolid(t *testing.T) {
	slab, s := sure(NewBox(geom.V3(3, 0.02, 3))), new(Scratch)
	var corners []geom.Vec3
	for _, f := range slab.Triangles(nil) {
		corners = append(corners, f.Corners[:]...)
	}
	mesh, hits := sure(NewMesh(corners, nil)), 0
	for i := range 200 * *convexRounds {
		r := newChance(uint64(i))
		b, far, d := r.solid(Kind(i%5), false), geom.V3(1000, 0, 0), r.way().mul(6).narrow()
		target := Sweep{Pose{far, r.solid(Sphere, false).pose.Rotation}, r.way().narrow(), r.way().narrow(), r.way().mul(float64(i % 3)).narrow()}
		sweep := Sweep{Pose{far.Sub(d), b.pose.Rotation}, r.way().mul(0.3).narrow(), d.Mul(2), r.way().mul(float64(i % 4)).narrow()}
		want, should := s.Impact(b.Shape, sweep, slab, target, 0.001, 1)
		got, ok := s.Impact(b.Shape, sweep, mesh, target, 0.001, 1)
		if ok != should || math.Abs(float64(got.Distance-want.Distance)) > 0.002 {
			t.Errorf("case %d: %+v, %v, want %+v, %v", i, got, ok, want, should)
		}
		if ok {
			hits++
		}
	}
	if hits < 100 {
		t.Errorf("only %d cases hit", hits)
	}
}
