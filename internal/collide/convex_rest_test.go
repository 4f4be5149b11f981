package collide

import (
	"math"
	"testing"

	"github.com/carina-engine/carina/geom"
)

// A resting contact must keep its points and their ids through small tremors.
func TestRestingManifoldsAreSteady(t *testing.T) {
	box, can, pill := specimen(Box), specimen(Cylinder), specimen(Capsule)
	var corners []geom.Vec3
	for i := range 8 {
		corners = append(corners, box.boxCorner(i))
	}
	crate, drum := sure(NewHull(corners)), sure(NewCylinder(10, 1))
	lying, across := geom.Euler(0, 0, math.Pi/2), geom.Euler(0, math.Pi/4, 0)
	for name, c := range map[string]struct {
		a, b   *Shape
		turnA  geom.Quat
		pose   Pose
		points int
	}{
		"boxes in line":     {box, box, geom.Quat{}, Pose{Position: geom.V3(0, 1, 0)}, 4},
		"boxes askew":       {box, box, geom.Quat{}, Pose{geom.V3(0, 1, 0), across}, 4},
		"boxes like bricks": {box, box, geom.Quat{}, Pose{Position: geom.V3(0.5, 1, 0)}, 4},
		"box on its edge":   {box, box, geom.Quat{}, Pose{geom.V3(0, 0.5+math.Sqrt2/2, 0.2), geom.Euler(0, 0, math.Pi/4)}, 2},
		"hulls in line":     {crate, crate, geom.Quat{}, Pose{Position: geom.V3(0, 1, 0)}, 4},
		"hulls askew":       {crate, crate, geom.Quat{}, Pose{geom.V3(0, 1, 0), across}, 4},
		"can on end":        {box, can, geom.Quat{}, Pose{Position: geom.V3(0, 1, 0)}, 4},
		"can on can":        {can, can, geom.Quat{}, Pose{Position: geom.V3(0, 1, 0)}, 4},
		"can on its side":   {box, can, geom.Quat{}, Pose{geom.V3(0.2, 0.9, 0), lying}, 2},
		"logs":              {can, can, lying, Pose{geom.V3(0.2, 0.8, 0), lying}, 2},
		"capsule on a box":  {box, pill, geom.Quat{}, Pose{geom.V3(0.3, 0.8, 0), lying}, 2},
		"capsules":          {pill, pill, lying, Pose{geom.V3(0.2, 0.6, 0), lying}, 2},
		"box near a rim":    {drum, box, geom.Quat{}, Pose{Position: geom.V3(9.1, 1, 2.4)}, 4},
	} {
		for _, swap := range []bool{false, true} {
			r, s := newChance(1), new(Scratch)
			var first Manifold
			var cache Cache
			for i := range 200 {
				a, b, pa, pb, up := c.a, c.b, Pose{Rotation: c.turnA}, c.pose, float32(1)
				pb.Position = pb.Position.Add(r.way().mul(2e-4).narrow())
				pb.Rotation = geom.AxisAngle(r.way().narrow(), 1e-4).Mul(pb.Rotation)
				if swap {
					a, b, pa, pb, up = b, a, pb, pa, -1
				}
				found := s.Collide(nil, a, pa, b, pb, 0.02, &cache)
				if len(found) != 1 || found[0].Count != c.points || found[0].Normal.Distance(geom.V3(0, up, 0)) > 1e-3 {
					t.Errorf("%s, step %d: %+v", name, i, found)
					break
				}
				if i == 0 {
					first = found[0]
				}
				steady := true
				for j, p := range found[0].Points {
					steady = steady && p.ID == first.Points[j].ID && p.A.Distance(first.Points[j].A) < 0.01
				}
				if !steady {
					t.Errorf("%s, step %d: %+v, after %+v", name, i, found[0], first)
					break
				}
			}
		}
	}
}

func TestPebbleOnAKilometreOfFloor(t *testing.T) {
	floor, s := sure(NewBox(geom.V3(1000, 1, 1000))), new(Scratch)
	for _, at := range []geom.Vec3{{}, {X: 1000, Z: -1000}} {
		for kind := range Triangle {
			r := newChance(uint64(kind))
			for range 20 {
				b := r.solid(kind, false)
				b.pose.Position = at.Add(geom.V3(490, 0, -470))
				b.pose.Position.Y = float32(0.499 + b.extent(vec{y: -1}))
				want := -b.extent(vec{y: -1}) - 0.5
				found := s.Collide(nil, b.Shape, b.pose, floor, Pose{Position: at}, 0.0001, nil)
				if len(found) != 1 || found[0].Normal != (geom.Vec3{Y: -1}) {
					t.Fatalf("%v: %+v", b, found)
				}
				least := 1.0
				for _, p := range found[0].Points[:found[0].Count] {
					least = min(least, float64(p.Separation))
				}
				if math.Abs(least-want) > 1e-6 && kind != Cylinder || math.Abs(least-want) > 1e-4 {
					t.Errorf("%v: separation %v, want %v", b, least, want)
				}
			}
		}
	}
}

func TestRollingCylinderFeelsNoBumps(t *testing.T) {
	floor, wheel, s := sure(NewBox(geom.V3(10, 1, 10))), specimen(Cylinder), new(Scratch)
	for angle := float32(0); angle < 7; angle += 0.05 {
		pose := Pose{geom.V3(0, 0.9, 0), geom.Euler(angle, 0, 0).Mul(geom.Euler(0, 0, math.Pi/2))}
		m := s.Collide(nil, floor, Pose{}, wheel, pose, 0.02, nil)[0]
		for i, x := range []float32{0.5, -0.5} {
			p := m.Points[i]
			if m.Count != 2 || p.ID&15 != uint32(i) || p.B.Distance(geom.V3(x, -0.4, 0)) > 1e-5 || math.Abs(float64(p.Separation)) > 1e-6 {
				t.Fatalf("at %v: %+v", angle, m)
			}
		}
	}
}

func TestBoxDoesNotTripOnASeam(t *testing.T) {
	box, s := specimen(Box), new(Scratch)
	for x := float32(-1.05); x < -0.9; x += 0.0004 {
		for _, yaw := range []float32{0, 0.01} {
			for _, m := range s.Collide(nil, box, Pose{}, box, Pose{geom.V3(x, 0.9995, 0), geom.Euler(0, yaw, 0)}, 0.04, nil) {
				if m.Normal.Y < 0.999 {
					t.Fatalf("at %v the next tile pushes along %v", x, m.Normal)
				}
			}
		}
	}
}

func TestConvexQueriesDoNotAllocate(t *testing.T) {
	s, dst := new(Scratch), make([]Manifold, 0, 1)
	for ka := range Triangle {
		for kb := range Triangle {
			a, b := specimen(ka), specimen(kb)
			near, far, down := heap(a, b)[0], Pose{Position: geom.V3(0, 3, 0)}, geom.V3(0, -1, 0)
			if n := testing.AllocsPerRun(2, func() {
				s.Collide(dst, a, Pose{}, b, near, 0.02, nil)
				s.Closest(a, Pose{}, b, near, 1)
				s.Overlap(a, Pose{}, b, near)
				s.Ray(a, Pose{}, far.Position, down, 5)
				s.Cast(b, far, down, 5, a, Pose{})
				s.Impact(b, Sweep{Start: far, Move: down.Mul(5), Turn: down}, a, Sweep{}, 0, 1)
				a.Bounds(near)
			}); n != 0 {
				t.Errorf("%s and %s: %v allocations", kindNames[ka], kindNames[kb], n)
			}
		}
	}
}

func TestWildPosesMeetNothing(t *testing.T) {
	nan, inf, s := float32(math.NaN()), float32(math.Inf(1)), new(Scratch)
	for ka := range Triangle + 1 {
		for kb := range Triangle {
			a, b := newChance(1).solid(ka, true).Shape, specimen(kb)
			for _, p := range []Pose{{Position: geom.V3(nan, 0, 0)}, {Position: geom.V3(0, inf, 0)}, {Position: geom.V3(3e38, 0, 3e38)}, {Rotation: geom.Quat{X: nan}}} {
				if kb == Sphere && p.Position.IsFinite() && !p.Rotation.IsFinite() {
					continue // a ball's facing plays no part
				}
				_, near := s.Closest(a, Pose{}, b, p, 1)
				touching := len(s.Collide(nil, a, Pose{}, b, p, 0.02, nil)) > 0 || s.Overlap(a, Pose{}, b, p)
				_, cast := s.Cast(b, p, geom.V3(1, 0, 0), 5, a, Pose{})
				_, impact := s.Impact(b, Sweep{Start: p, Move: geom.V3(1, 0, 0)}, a, Sweep{}, 0, 1)
				if near || touching || cast || impact {
					t.Errorf("%s and %s at %v meet: %v %v %v %v", kindNames[ka], kindNames[kb], p, near, touching, cast, impact)
				}
			}
		}
	}
}
