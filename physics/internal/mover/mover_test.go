package mover

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

func must(s *collide.Shape, err error) *collide.Shape {
	if err != nil {
		panic(err)
	}
	return s
}

type dice struct{ *rand.Rand }

func roll(t *rapid.T) dice { return dice{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))} }

func (d dice) in(lo, hi float32) float32 { return lo + (hi-lo)*d.Float32() }

func (d dice) vec(lo, hi float32) geom.Vec3 { return geom.V3(d.in(lo, hi), d.in(lo, hi), d.in(lo, hi)) }

func (d dice) turn() geom.Quat {
	switch d.IntN(3) {
	case 0:
		return geom.QuatIdentity()
	case 1:
		return geom.AxisAngle(up, d.in(0, 7))
	}
	return geom.Euler(d.in(0, 7), d.in(0, 7), d.in(0, 7))
}

func (d dice) build() Build {
	b := Build{Radius: d.in(0.15, 0.6), StepHeight: d.in(0, 0.6), MaxSlope: d.in(0.3, 1.2)}
	b.Height = 2*b.Radius + d.in(0, 1.3)
	b.Shape = must(collide.NewCapsule(b.Radius, b.Height))
	return b
}

func (d dice) shape() *collide.Shape {
	switch d.IntN(8) {
	case 0:
		return must(collide.NewSphere(d.in(0.1, 1.5)))
	case 1:
		return must(collide.NewCylinder(d.in(0.1, 1), d.in(0.1, 3)))
	case 2:
		return must(collide.NewHull([]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}, {X: -1}, d.vec(-2, 2), d.vec(-2, 2)}))
	case 3, 4:
		return must(collide.NewMesh([]geom.Vec3{d.vec(-3, 3), d.vec(-3, 3), d.vec(-3, 3), d.vec(-3, 3)}, []uint32{0, 1, 2, 2, 1, 3}))
	}
	return must(collide.NewBox(d.vec(0.02, 3)))
}

// gapTo is the collision package's own measure, which shares no code with the mover's.
func gapTo(scratch *collide.Scratch, s *Solid, b Build, feet geom.Vec3, within float32) float32 {
	if g, ok := scratch.Closest(s.Shape, s.Pose, b.Shape, collide.Pose{Position: feet.Add(up.Mul(b.Height / 2))}, within); ok {
		return g.Distance
	}
	return within
}

func TestGapsAgreeWithTheGeneralMethod(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		for range 20 {
			b, s := d.build(), Solid{Pose: collide.Pose{Position: d.vec(-2, 2), Rotation: d.turn()}}
			switch d.IntN(3) {
			case 0:
				s.Shape = must(collide.NewBox(d.vec(0.1, 3)))
			case 1:
				s.Shape = must(collide.NewMesh([]geom.Vec3{d.vec(-2, 2), d.vec(-2, 2), d.vec(-2, 2)}, []uint32{0, 1, 2}))
			default:
				s.Shape, s.Rank, s.Pose.Rotation = d.build().Shape, Peer, geom.Quat{}
			}
			var m Mover
			m.Begin(geom.Vec3{}, b, &Input{Rise: 10}, true)
			m.Add(&s)
			got, want := m.measure(&m.pieces[0], geom.Vec3{}).gap, gapTo(&m.scratch, &s, b, geom.Vec3{}, 20)
			if want > -b.Radius+0.01 && abs(got-want) > 1e-4 || want < 0 != (got < 0) && abs(want) > 1e-4 {
				t.Fatalf("the gap to a shape of kind %d is %v, want %v", s.Shape.Kind(), got, want)
			}
		}
	})
}

// clutter returns a floor or a rough field, with things strewn on it.
func (d dice) clutter(center geom.Vec3) (solids []Solid) {
	ground := Solid{Shape: must(collide.NewBox(geom.V3(400, 0.02, 400))), Pose: collide.Pose{Position: center}}
	if d.IntN(2) == 0 {
		heights := make([]float32, 41*41)
		for i := range heights {
			heights[i] = d.in(0, 1.2)
		}
		ground.Shape = must(collide.NewHeightField(heights, 41, geom.V3(40, 1, 40)))
	}
	solids = append(solids, ground)
	for range 14 {
		at := geom.V3(d.in(-4, 4), d.in(-0.5, 2), d.in(-4, 4))
		solids = append(solids, Solid{Shape: d.shape(), Pose: collide.Pose{Position: center.Add(at), Rotation: d.turn()}})
	}
	return solids
}

func TestRandomWalksNeverEndInsideOrBeneathAnything(t *testing.T) {
	ticks := 150
	if testing.Short() {
		ticks = 30
	}
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		center := geom.V3(1, 0, 1).Mul([]float32{0, 0, 2000}[d.IntN(3)])
		solids, b, dt := d.clutter(center), d.build(), []float32{1.0 / 20, 1.0 / 60, 1.0 / 240}[d.IntN(3)]
		r := Result{Feet: center.Add(geom.V3(0, 7, 0))}
		var m Mover
		var scratch collide.Scratch
		var walk geom.Vec3
		rise := float32(-40)
		for tick := range ticks {
			if d.IntN(12) == 0 {
				goal := center.Add(d.vec(-4, 4))
				walk = flat(goal.Sub(r.Feet)).Normalize().Mul(d.in(0, 12))
			}
			if flat(r.Feet.Sub(center)).Len() > 8 {
				walk = flat(center.Sub(r.Feet))
			}
			if r.Grounded && d.IntN(25) == 0 {
				r.Footing, rise = Footing{}, d.in(1, 8)
			}
			rise -= 20 * dt
			from, in := r.Feet, Input{Footing: r.Footing, Walk: walk.Mul(dt), Rise: rise * dt}
			for _, roomy := range []bool{false, true} {
				box := m.Begin(from, b, &in, roomy)
				for i := range solids {
					if solids[i].Shape.Bounds(solids[i].Pose).Overlaps(box) {
						m.Add(&solids[i])
					}
				}
				if m.Move(&in, &r) {
					break
				}
			}
			if r.Grounded || r.Bumped {
				rise = 0
			}

			if moved, most := flat(r.Feet.Sub(from)).Len(), 2*in.Walk.Len()+abs(in.Rise)+0.02; !(moved <= most) {
				t.Fatalf("tick %d: it went %v m, but at most %v were asked for", tick, moved, most)
			}
			here := geom.Box{Min: r.Feet.Sub(geom.V3(1, 0.1, 1)), Max: r.Feet.Add(geom.V3(1, b.Height, 1))}
			for i := range solids {
				if !solids[i].Shape.Bounds(solids[i].Pose).Overlaps(here) {
					continue
				}
				if gap := gapTo(&scratch, &solids[i], b, r.Feet, 0); gap < -0.005 {
					t.Fatalf("tick %d: it is %v m inside solid %d, of kind %d", tick, -gap, i, solids[i].Shape.Kind())
				}
			}
			if _, ok := scratch.Ray(solids[0].Shape, solids[0].Pose, r.Feet.Add(up.Mul(0.05)), up.Neg(), 100); !ok {
				t.Fatalf("tick %d: at %v it is beneath the ground", tick, r.Feet)
			}
		}
	})
}

func TestClippingFindsTheNearestFreeMove(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		var ps planes
		for range 1 + d.IntN(4) {
			ps.add(d.vec(-1, 1).Normalize())
		}
		deepest := func(v geom.Vec3) float32 {
			least := float32(math.MaxFloat32)
			for _, n := range ps.normals[:ps.count] {
				least = min(least, v.Dot(n))
			}
			return least
		}
		want := d.vec(-1, 1)
		got := ps.clip(want)
		if deepest(got) < -1e-3 {
			t.Fatalf("%v goes into a plane", got)
		}
		for range 300 {
			if other := got.Add(d.vec(-0.3, 0.3)); deepest(other) >= 0 && other.Distance(want) < got.Distance(want)-1e-4 {
				t.Fatalf("%v is free, and nearer to %v than %v is", other, want, got)
			}
		}
	})
}
