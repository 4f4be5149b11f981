package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
)

// tangle joins bodies of any proportions at random, with loops, and with nothing
// that could add energy.
func (g game) tangle(r *rand.Rand) (bodies []ecs.Entity) {
	between := func(lo, hi float32) float32 { return geom.Lerp(lo, hi, r.Float32()) }
	within := func(reach float32) geom.Vec3 {
		return geom.V3(between(-1, 1), between(-1, 1), between(-1, 1)).Mul(reach)
	}
	maybe := func(value float32) float32 { return value * float32(r.IntN(2)) }
	ends := []ecs.Entity{{}}
	for range 2 + r.IntN(7) {
		b := freeBody(geom.Pow(10, between(-1, 2)))
		b.Velocity, b.LockPosition.Z, b.LockRotation.X = within(3), r.IntN(8) == 0, r.IntN(8) == 0
		apart := physics.Collider{Size: within(1).Abs().Add(geom.V3(0.1, 0.1, 0.1)), Mask: 2}
		body := g.spawn("", placed(within(1.5)).Rotated(within(1), 2), apart, b)
		for range 1 + r.IntN(5)/4 {
			j := physics.Joint{Kind: physics.JointKind(r.IntN(5)), Other: ends[r.IntN(len(ends))], Axis: within(1)}
			if j.Kind != physics.FixedJoint {
				j.MotorForce, j.Frequency, j.DampingRatio = maybe(geom.Pow(10, between(-1, 5))), maybe(between(0, 20)), maybe(1)
				j.Min, j.Max = maybe(between(-1.5, 0)), maybe(between(0, 1.5))
			}
			at := g.at(body).Add(within(0.5))
			switch j.Kind {
			case physics.BallJoint:
				j.Cone = maybe(between(0.05, 2))
			case physics.DistanceJoint:
				j.Min, j.Max = 0, maybe(1)*(at.Distance(g.at(j.Other))+0.3)
			}
			g.join(body, at, j)
		}
		ends = append(ends, body)
	}
	return ends[1:]
}

func TestRandomRigsGainNoEnergy(t *testing.T) {
	rigs := 60
	if testing.Short() {
		rigs = 5
	}
	for seed := range uint64(rigs) {
		g := newGame(t)
		bodies := g.tangle(rand.New(rand.NewPCG(seed, 1)))
		// Spin is left out, since it starts at none.
		energy := func() (perKilogram float32) {
			var sum, mass float32
			for _, e := range bodies {
				b := g.Bodies.Read(e)
				sum, mass = sum+b.Mass*(b.Velocity.LenSq()/2+9.81*g.at(e).Y), mass+b.Mass
			}
			return sum / mass
		}
		start := energy()
		for tick := range 120 {
			if g.ticks(1); energy() > start+2 {
				t.Errorf("rig %d has gained %v J/kg by tick %d", seed, energy()-start, tick)
				break
			}
		}
	}
}
