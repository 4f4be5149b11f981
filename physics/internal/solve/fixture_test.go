package solve

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

const (
	tick    = 1.0 / 60
	gravity = 9.81
)

// yard is a world without collision detection: boxes, each of which rests on
// the tops of the same others throughout.
type yard struct {
	solver    Solver
	parallel  Parallel
	bodies    []Body
	contacts  []Contact
	positions []geom.Vec3
	rotations []geom.Quat
	inertias  []Symmetric    // inverse, in the body's axes
	feet      [][4]geom.Vec3 // each contact's points, in B's axes
}

func newYard() *yard { return &yard{solver: Solver{Kernels: simd.Select(true)}} }

// cube adds a box of 1 m.
func (y *yard) cube(mass float32, at geom.Vec3) int32 {
	k := 1 / mass
	y.bodies = append(y.bodies, Body{InverseMass: geom.V3(k, k, k), Acceleration: geom.V3(0, -gravity, 0)})
	y.positions, y.rotations = append(y.positions, at), append(y.rotations, geom.QuatIdentity())
	y.inertias = append(y.inertias, Symmetric{XX: 6 * k, YY: 6 * k, ZZ: 6 * k})
	return int32(len(y.bodies) - 1)
}

// rest puts b on a, or on the ground at height 0.
func (y *yard) rest(a, b int32) *Contact {
	lo, hi := geom.V3(-0.5, -0.5, -0.5), geom.V3(0.5, 0.5, 0.5)
	if a != Static {
		offset := y.positions[a].Sub(y.positions[b])
		lo, hi = lo.Max(lo.Add(offset)), hi.Min(hi.Add(offset))
	}
	y.feet = append(y.feet, [4]geom.Vec3{{X: lo.X, Y: -0.5, Z: lo.Z}, {X: hi.X, Y: -0.5, Z: lo.Z}, {X: hi.X, Y: -0.5, Z: hi.Z}, {X: lo.X, Y: -0.5, Z: hi.Z}})
	y.contacts = append(y.contacts, Contact{A: a, B: b, Count: 4, Friction: 0.5})
	return &y.contacts[len(y.contacts)-1]
}

func (y *yard) measure() {
	for i := range y.bodies {
		y.bodies[i].InverseInertia = y.inertias[i].Rotated(y.rotations[i])
	}
	for i := range y.contacts {
		c := &y.contacts[i]
		centre, top := geom.Vec3{}, float32(0)
		if c.Normal = geom.V3(0, 1, 0); c.A != Static {
			centre, top, c.Normal = y.positions[c.A], 0.5, y.rotations[c.A].Rotate(c.Normal)
		}
		for k, foot := range y.feet[i] {
			p := &c.Points[k]
			p.AnchorB = y.rotations[c.B].Rotate(foot)
			p.AnchorA = y.positions[c.B].Sub(centre).Add(p.AnchorB)
			p.Separation = p.AnchorA.Dot(c.Normal) - top
		}
	}
}

func (y *yard) step(dt float32) {
	y.measure()
	y.solver.Step(dt, y.bodies, y.contacts, nil, y.parallel)
	for i := range y.bodies {
		b := &y.bodies[i]
		y.positions[i], y.rotations[i] = y.positions[i].Add(b.Move), b.Turn.Mul(y.rotations[i]).Normalize()
	}
}

func (y *yard) run(steps int) {
	for range steps {
		y.step(tick)
	}
}

// stack adds cubes of some masses, from the ground up, each off the line by up to jitter.
func (y *yard) stack(jitter float32, masses ...float32) {
	random := rand.New(rand.NewPCG(1, 2))
	below := int32(Static)
	for i, mass := range masses {
		b := y.cube(mass, geom.V3(jitter*(2*random.Float32()-1), 0.5+float32(i), jitter*(2*random.Float32()-1)))
		y.rest(below, b)
		below = b
	}
}

func (y *yard) pyramid(rows int) {
	for row := range rows {
		for i := range rows - row {
			b := y.cube(1, geom.V3(float32(i)+float32(row)/2, 0.5+float32(row), 0))
			if row == 0 {
				y.rest(Static, b)
				continue
			}
			left := b - int32(rows-row+1)
			y.rest(left, b)
			y.rest(left+1, b)
		}
	}
}

func near(t *testing.T, what string, got, want, tolerance float32) {
	t.Helper()
	if !(math.Abs(float64(got-want)) <= float64(tolerance)) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func BenchmarkPyramids(b *testing.B) {
	for name, vector := range map[string]bool{"vector": true, "scalar": false} {
		b.Run(name, func(b *testing.B) {
			y := newYard()
			y.solver.Kernels = simd.Select(vector)
			for range 7 {
				y.pyramid(20)
			}
			y.run(10)
			for b.Loop() {
				y.solver.Step(tick, y.bodies, y.contacts, nil, nil)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(y.contacts)), "ns/contact")
		})
	}
}
