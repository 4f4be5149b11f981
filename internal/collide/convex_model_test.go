package collide

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
)

var convexRounds = flag.Int("convex.rounds", 1, "multiplies the cases of the convex property tests")

var kindNames = [...]string{"sphere", "capsule", "box", "cylinder", "hull", "triangle"}

// solid is a shape beside a description of it that shares no code with it.
type solid struct {
	*Shape
	pose   Pose
	points []vec   // it is the hull of these,
	disc   float64 // swept by a disc about Y
	ball   float64 // and by a ball
}

func sure(s *Shape, err error) *Shape {
	if err != nil {
		panic(err)
	}
	return s
}

func (s solid) String() string {
	return fmt.Sprintf("%s %v disc %v ball %v at %v", kindNames[s.kind], s.points[:min(3, len(s.points))], s.disc, s.ball, s.pose)
}

func turned(q geom.Quat, v vec) vec {
	u, w := vec{float64(q.X), float64(q.Y), float64(q.Z)}, float64(q.W)
	if u == (vec{}) {
		return v
	}
	c := u.cross(v).mul(2 / (u.dot(u) + w*w))
	return v.along(c, w).add(u.cross(c))
}

// extent returns how far the solid reaches along a unit direction.
func (s *solid) extent(n vec) float64 {
	d, most := turned(s.pose.Rotation.Inverse(), n), math.Inf(-1)
	for _, p := range s.points {
		most = max(most, p.dot(d))
	}
	return most + s.disc*math.Sqrt(d.x*d.x+d.z*d.z) + s.ball + widen(s.pose.Position).dot(n)
}

func gapAlong(a, b *solid, n vec) float64 { return -b.extent(n.neg()) - a.extent(n) }

func speck(p vec) *solid { return &solid{points: []vec{p}} }

type chance struct{ *rand.Rand }

func newChance(seed uint64) chance { return chance{rand.New(rand.NewPCG(seed, 7))} }

func (r chance) in(lo, hi float64) float64 { return lo + (hi-lo)*r.Float64() }
func (r chance) way() vec                  { return vec{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}.unit() }

// widest climbs to the greatest gap that it can find along any direction: a
// lower bound on the signed distance.
func (r chance) widest(a, b *solid, hint vec) float64 {
	n := hint.unit()
	best := gapAlong(a, b, n)
	for i, step := 0, 4.0; i < 120; i++ {
		if i > 40 {
			step *= 0.87
		}
		if m := n.along(r.way(), step).unit(); gapAlong(a, b, m) > best {
			n, best = m, gapAlong(a, b, m)
		}
	}
	return best
}

// solid makes a random shape. Neat ones have round sizes and poses, where faces
// and edges coincide.
func (r chance) solid(kind Kind, neat bool) solid {
	size := func() float32 {
		if neat {
			return float32(1+r.IntN(3)) / 4
		}
		return float32(math.Exp(r.in(-2.5, 0.5)))
	}
	var s solid
	x, y, z := size(), size(), size()
	ends := []vec{{y: float64(y)}, {y: -float64(y)}}
	var corners []geom.Vec3
	for i := range 8 {
		corners = append(corners, geom.V3(x*float32(i&1*2-1), y*float32(i&2-1), z*float32(i>>2*2-1)))
	}
	switch kind {
	case Sphere:
		s = solid{Shape: sure(NewSphere(x)), points: []vec{{}}, ball: float64(x)}
	case Capsule:
		s = solid{Shape: sure(NewCapsule(x, 2*(x+y))), points: ends, ball: float64(x)}
	case Cylinder:
		s = solid{Shape: sure(NewCylinder(x, 2*y)), points: ends, disc: float64(x)}
	case Box:
		s.Shape = sure(NewBox(geom.V3(2*x, 2*y, 2*z)))
	case Hull:
		if corners = corners[r.IntN(3):]; !neat {
			corners = nil
			for range 4 + r.IntN(20) {
				corners = append(corners, r.way().narrow().Add(geom.V3(0.3, 0, 0)).Scale(geom.V3(x, y, z)))
			}
		}
		s.Shape = sure(NewHull(corners))
	case Triangle:
		corners = []geom.Vec3{{X: -x, Z: -z}, {X: x, Z: -z}, {X: y, Z: 2 * z}}
		s.Shape = new(Scratch).triangle(corners[0], corners[1], corners[2])
	}
	if s.points == nil {
		for _, c := range corners {
			s.points = append(s.points, widen(c))
		}
	}
	s.pose = Pose{r.way().mul(r.in(0, 1)).narrow(), geom.AxisAngle(r.way().narrow(), float32(r.in(0, 7)))}
	if neat {
		step := func() float32 { return float32(r.IntN(5)-2) / 4 }
		quarter := func() float32 { return float32(r.IntN(2)*r.IntN(4)) * math.Pi / 2 }
		s.pose = Pose{geom.V3(step(), step(), step()), geom.Euler(quarter(), quarter()/2, quarter())}
		if r.IntN(3) == 0 {
			s.pose.Rotation = geom.AxisAngle(r.way().narrow(), float32(math.Exp(r.in(-14, -3)))).Mul(s.pose.Rotation)
		}
	}
	return s
}

// eachPair checks random pairs of every two kinds. Half are moved until they
// all but touch.
func eachPair(t *testing.T, cases int, check func(r chance, s *Scratch, a, b *solid) error) {
	if testing.Short() {
		cases = cases/4 + 1
	}
	s := new(Scratch)
	for ka := range Triangle + 1 {
		for kb := range Triangle {
			failures := 0
			for i := range cases * *convexRounds {
				r := newChance(uint64(i)<<8 | uint64(ka)<<4 | uint64(kb))
				a, b := r.solid(ka, i%2 == 0), r.solid(kb, i%2 == 0)
				if g, _ := s.Closest(a.Shape, a.pose, b.Shape, b.pose, 100); i%4 < 2 {
					b.pose.Position = b.pose.Position.Add(g.Normal.Mul(float32(r.IntN(5)-2)*0.002 - g.Distance))
				}
				if err := check(r, s, &a, &b); err != nil {
					if failures++; failures == 1 {
						t.Errorf("case %d: %v\na: %v\nb: %v", i, err, a, b)
					}
				}
			}
			if failures > 1 {
				t.Errorf("%s and %s: %d cases fail", kindNames[ka], kindNames[kb], failures)
			}
		}
	}
}
