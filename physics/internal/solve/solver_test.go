package solve

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

func randomVec(r *rand.Rand) geom.Vec3 {
	return geom.V3(2*r.Float32()-1, 2*r.Float32()-1, 2*r.Float32()-1)
}

// tangle is bodies and contacts of every kind, at random. Body 0 touches so
// many others that its contacts overflow.
func tangle(seed uint64, n, touching int, closed bool) (bodies []Body, contacts []Contact, centres []geom.Vec3) {
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		k := 0.1 + r.Float32()
		b := Body{Velocity: randomVec(r).Mul(4), InverseMass: geom.V3(k, k, k), InverseInertia: Symmetric{XX: k, YY: k, ZZ: k}, Spin: randomVec(r)}
		if !closed {
			b.Acceleration, b.Torque, b.Damping = randomVec(r), randomVec(r), float32(r.IntN(3))
			b.InverseInertia = Symmetric{XX: k, YY: 2 * k, ZZ: 3 * k}.Rotated(geom.AxisAngle(randomVec(r), 1)).Locked(i%5 == 1, false, i%7 == 1)
			if i%9 == 8 {
				b.InverseMass, b.InverseInertia = geom.Vec3{}, Symmetric{}
			}
		}
		bodies, centres = append(bodies, b), append(centres, randomVec(r))
	}
	for i := range touching {
		c := Contact{
			A: r.Int32N(int32(n)), Normal: randomVec(r).Normalize(), Count: 1 + r.Int32N(4), Friction: r.Float32(),
			Restitution: float32(r.IntN(2)) / 2, Rolling: float32(r.IntN(8)/7) / 10, Grip: Grip{randomVec(r), randomVec(r)},
		}
		if i < 50 {
			c.A = 0
		}
		c.B = (c.A + 1 + r.Int32N(int32(n-1))) % int32(n)
		for k := range c.Points {
			at := randomVec(r)
			c.Points[k] = Point{at.Sub(centres[c.A]), at.Sub(centres[c.B]), (r.Float32() - 0.5) / 50, r.Float32()}
			if k >= int(c.Count) {
				nan := float32(math.NaN())
				c.Points[k] = Point{geom.V3(nan, nan, nan), geom.V3(nan, nan, nan), nan, nan}
			}
		}
		if !closed && i%10 == 3 {
			c.A = Static
		} else if !closed && i%10 == 7 {
			c.B = Static
		}
		contacts = append(contacts, c)
	}
	return bodies, contacts, centres
}

// crowd gives each range a goroutine, the last first.
type crowd struct{}

func (crowd) For(n, grain int, fn func(lo, hi int)) {
	var all sync.WaitGroup
	for lo := (n - 1) / grain * grain; lo >= 0; lo -= grain {
		all.Go(func() { fn(lo, min(lo+grain, n)) })
	}
	all.Wait()
}

func memory[T any](s []T) string {
	return unsafe.String((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0])))
}

func TestSameBitsHoweverItRuns(t *testing.T) {
	used := Solver{Kernels: simd.Select(true)}
	for seed, size := range [][2]int{{5000, 4000}, {2, 1}, {9, 70}, {40, 300}, {300, 500}} {
		wantBodies, wantContacts, _ := tangle(uint64(seed), size[0], size[1], false)
		new(Solver).Step(tick, wantBodies, wantContacts, nil, nil)
		for i, b := range wantBodies {
			if !b.Velocity.IsFinite() || !b.Spin.IsFinite() || !b.Move.IsFinite() || !b.Turn.IsFinite() {
				t.Fatalf("%v: body %d is %+v", size, i, b)
			}
		}
		for name, s := range map[string]*Solver{"scalar": {}, "vector": {Kernels: simd.Select(true)}, "used": &used} {
			bodies, contacts, _ := tangle(uint64(seed), size[0], size[1], false)
			s.Step(tick, bodies, contacts, nil, crowd{})
			if memory(bodies) != memory(wantBodies) || memory(contacts) != memory(wantContacts) {
				t.Errorf("%v: %s kernels on workers differ from scalar ones alone", size, name)
			}
		}
	}
}

func TestContactsKeepMomentum(t *testing.T) {
	for seed := range uint64(10) {
		bodies, contacts, centres := tangle(seed, 60, 120, true)
		momenta := func() (linear, angular geom.Vec3) {
			for i, b := range bodies {
				p := b.Velocity.Mul(1 / b.InverseMass.X)
				linear, angular = linear.Add(p), angular.Add(centres[i].Cross(p)).Add(b.Spin.Mul(1/b.InverseInertia.XX))
			}
			return linear, angular
		}
		linear, angular := momenta()
		s := Solver{Kernels: simd.Select(true)}
		s.Step(tick, bodies, contacts, nil, nil)
		if !s.spans[0].serial {
			t.Fatal("nothing overflowed")
		}
		linearAfter, angularAfter := momenta()
		near(t, "the change in momentum", linearAfter.Distance(linear), 0, 2e-3)
		near(t, "the change in angular momentum", angularAfter.Distance(angular), 0, 2e-3)
	}
}

func TestNaNStaysInItsIsland(t *testing.T) {
	y := newYard()
	y.stack(0, 1)
	y.stack(0, 1)
	y.bodies[0].Velocity.X = float32(math.NaN())
	y.run(30)
	near(t, "the sound box's height", y.positions[1].Y, 0.5, 1e-3)
}

func TestContactCarriesTheWeight(t *testing.T) {
	y := newYard()
	y.stack(0, 2, 3)
	y.run(60)
	for i, mass := range []float32{5, 3} {
		c := &y.contacts[i]
		near(t, "the impulse", c.Impulse, mass*gravity*tick, 1e-3)
		for _, p := range c.Points {
			near(t, "a corner's force", p.Force, mass*gravity/4, 0.3)
		}
	}
}

func TestStackStandsAtAnyTickRate(t *testing.T) {
	for _, rate := range []int{20, 30, 50, 60, 144, 240} {
		y := newYard()
		y.stack(0.01, slices.Repeat([]float32{1}, 20)...)
		start := y.positions[19]
		for range 10 * rate {
			y.step(1 / float32(rate))
		}
		near(t, fmt.Sprint("the top's travel at ", rate, " Hz"), y.positions[19].Distance(start), 0, 0.05)
	}
}

func TestFrictionIsTheSameInEveryDirection(t *testing.T) {
	for degrees := float32(0); degrees < 360; degrees += 25 {
		y := newYard()
		y.stack(0, 1)
		y.inertias[0] = Symmetric{XX: 1, YY: 3, ZZ: 12}
		y.run(5)
		sin, cos := geom.Sincos(geom.Radians(degrees))
		way := geom.V3(cos, 0, sin)
		y.bodies[0].Velocity = way.Mul(5)
		y.run(90)
		want := way.Mul(5 * 5 / (2 * 0.5 * gravity)).Add(geom.V3(0, 0.5, 0))
		near(t, fmt.Sprint("the miss at ", degrees, " degrees"), y.positions[0].Distance(want), 0, 0.025)
	}
}

func TestFrictionSlowsATwist(t *testing.T) {
	y := newYard()
	y.stack(0, 1)
	y.bodies[0].Spin.Y = 10
	y.run(15)
	const slowing = 0.5 * gravity * math.Sqrt2 / 2 * 6 // friction at the corners, over the inertia
	near(t, "the spin", y.bodies[0].Spin.Y, 10-slowing/4, 0.05)
	y.run(30)
	near(t, "the final spin", y.bodies[0].Spin.Y, 0, 1e-4)
}

func TestBallRollsAndComesToRest(t *testing.T) {
	const radius = 0.5
	speedAfter := func(rolling float32, steps int) float32 {
		bodies := []Body{{
			Velocity: geom.V3(7, 0, 0), InverseMass: geom.V3(1, 1, 1), Acceleration: geom.V3(0, -gravity, 0),
			InverseInertia: Symmetric{XX: 10, YY: 10, ZZ: 10},
		}}
		contacts := []Contact{{A: 0, B: Static, Normal: geom.V3(0, -1, 0), Count: 1, Friction: 0.5, Rolling: rolling}}
		contacts[0].Points[0].AnchorA.Y = -radius
		var s Solver
		for range steps {
			s.Step(tick, bodies, contacts, nil, nil)
			contacts[0].Points[0].Separation += bodies[0].Move.Y
		}
		near(t, "the slip", bodies[0].Velocity.X+bodies[0].Spin.Z*radius, 0, 1e-3)
		return bodies[0].Velocity.X
	}
	near(t, "a ball's speed once it rolls", speedAfter(0, 120), 5, 1e-3)
	near(t, "its speed after 2 s of resistance", speedAfter(0.05, 120), 5-2*5.0/7*0.05/radius*gravity, 0.01)
	near(t, "its speed after 8 s", speedAfter(0.05, 480), 0, 1e-4)
}

func TestOverlapIsUndoneGently(t *testing.T) {
	y := newYard()
	y.stack(0, 1, 1, 1)
	for i := range y.positions {
		y.positions[i].Y -= 0.4 * float32(i+1)
	}
	for range 90 {
		y.step(tick)
		if rise := y.bodies[0].Move.Y / tick; rise > 1.51 {
			t.Fatalf("the lowest box rose at %v m/s", rise)
		}
		if height := y.positions[2].Y; height > 2.55 {
			t.Fatalf("the top box was thrown to %v m", height)
		}
	}
	near(t, "the top's height", y.positions[2].Y, 2.5, 0.002)
}

func TestHeavyLoadDoesNotSinkThrough(t *testing.T) {
	y := newYard()
	y.stack(0, 1, 1000)
	y.run(1200)
	// Two contacts in series, each of four springs that carry a quarter of the light box.
	const omega = 2 * math.Pi * contactFrequency * substepRate
	near(t, "the load's sag", 1.5-y.positions[1].Y, 2*1000*gravity/(omega*omega), 0.005)
	near(t, "its speed", y.bodies[1].Velocity.Len(), 0, 0.02)
}

func TestStackThatLandsReboundsLittle(t *testing.T) {
	y := newYard()
	y.stack(0, 1, 1, 1, 1)
	for i := range y.bodies {
		y.positions[i].Y, y.bodies[i].Velocity.Y = y.positions[i].Y+0.03, -5
	}
	for range 60 {
		if y.step(tick); y.bodies[3].Velocity.Y > 5*0.15 {
			t.Fatalf("the top box rebounds at %v m/s", y.bodies[3].Velocity.Y)
		}
	}
}

func TestKinematicBodyCarries(t *testing.T) {
	y := newYard()
	lift := y.cube(1, geom.Vec3{})
	y.rest(lift, y.cube(50, geom.V3(0, 1, 0)))
	velocity := geom.V3(0.5, 1, 0)
	y.bodies[lift], y.inertias[lift] = Body{Velocity: velocity, Damping: 1}, Symmetric{}
	y.run(60)
	near(t, "the lift's error", y.positions[0].Distance(velocity), 0, 1e-5)
	near(t, "the load's slip", y.bodies[1].Velocity.Distance(velocity), 0, 1e-3)
}

func TestLockedAxesHold(t *testing.T) {
	y := newYard()
	y.stack(0, 1)
	b := &y.bodies[0]
	b.InverseMass.Y, b.Acceleration.Y, y.inertias[0] = 0, 0, Symmetric{}
	y.positions[0].Y, b.Velocity.X = 0.4, 1
	y.run(60)
	near(t, "the error of a box held in the floor", y.positions[0].Distance(geom.V3(1, 0.4, 0)), 0, 1e-4)

	// With two axes held, the inertia about the third is the tensor's own element.
	inertia := Symmetric{XX: 1, YY: 2, ZZ: 5}.Rotated(geom.Euler(0.3, 0.7, 1.1))
	locked := inertia.Inverse().Locked(true, false, true)
	near(t, "the inverse inertia", locked.YY, 1/inertia.YY, 1e-5)
	if locked.YY = 0; locked != (Symmetric{}) {
		t.Errorf("locked axes can turn: %+v", locked)
	}
}

func TestDampingTorqueAndLimits(t *testing.T) {
	y := newYard()
	for range 3 {
		y.bodies[y.cube(1, geom.Vec3{})].Acceleration = geom.Vec3{}
	}
	damped, turned, fast := &y.bodies[0], &y.bodies[1], &y.bodies[2]
	damped.Velocity.X, damped.Spin.Y, damped.Damping, damped.SpinDamping = 1, 1, 2, 3
	turned.Torque.Z = 0.5
	fast.Velocity.X, fast.Acceleration.X, fast.Spin.Y = 1e30, 1e6, 1e9
	y.run(60)
	near(t, "the damped speed", damped.Velocity.X, geom.Exp(-2), 1e-4)
	near(t, "the damped spin", damped.Spin.Y, geom.Exp(-3), 1e-4)
	near(t, "the spin from a torque", turned.Spin.Z, 3, 1e-3)
	near(t, "the turn from it", y.rotations[1].Angle(geom.QuatIdentity()), 1.5, 0.01)
	near(t, "the greatest speed", fast.Velocity.X, 500, 1e-3)
	near(t, "the way gone at it", y.positions[2].X, 500, 0.01)
	near(t, "the greatest spin", fast.Spin.Y, 200, 1e-3)
}

// tumble returns a free body, and a function for its angular momentum and energy.
func tumble(inertia Symmetric, spin geom.Vec3) (*yard, func() (geom.Vec3, float32)) {
	y := newYard()
	y.cube(1, geom.Vec3{})
	y.inertias[0], y.bodies[0].Spin = inertia.Inverse(), spin
	return y, func() (geom.Vec3, float32) {
		l := inertia.Rotated(y.rotations[0]).Apply(y.bodies[0].Spin)
		return l, l.Dot(y.bodies[0].Spin) / 2
	}
}

func TestSpinAboutTheMiddleAxisFlips(t *testing.T) {
	y, measure := tumble(Symmetric{XX: 1, YY: 2, ZZ: 2.8}, geom.V3(0.1, 6, 0))
	momentum, energy := measure()
	lowest := float32(1)
	for range 600 {
		y.step(tick)
		lowest = min(lowest, y.rotations[0].Rotate(geom.V3(0, 1, 0)).Y)
	}
	near(t, "the lowest that its axis pointed", lowest, -1, 0.01)
	momentumAfter, energyAfter := measure()
	near(t, "the drift of its angular momentum", momentumAfter.Distance(momentum)/momentum.Len(), 0, 0.01)
	near(t, "its energy", energyAfter, energy, energy/1000)
}

func TestFastThinBodiesGainNoEnergy(t *testing.T) {
	for _, inertia := range []Symmetric{{XX: 1e-3, YY: 1, ZZ: 1}, {XX: 1e-9, YY: 5e-9, ZZ: 5.9e-9}, {XX: 1e7, YY: 1e9, ZZ: 1.005e9}} {
		for _, speed := range []float32{1, 20, 100} {
			y, measure := tumble(inertia, geom.V3(1, 0.7, 0.4).Mul(speed))
			_, energy := measure()
			y.run(600)
			if _, after := measure(); !(after < energy*1.02) {
				t.Errorf("%v at %v rad/s: energy went from %v to %v", inertia, speed, energy, after)
			}
		}
	}
}

func TestSteadyStepAllocatesNothing(t *testing.T) {
	y := newYard()
	y.pyramid(6)
	if n := testing.AllocsPerRun(5, func() { y.step(tick) }); n != 0 {
		t.Errorf("%v allocations a step", n)
	}
}

func TestLayoutSuitsTheCache(t *testing.T) {
	if b, s := unsafe.Sizeof(block{}), unsafe.Sizeof(state{}); b%32 != 0 || s%64 != 0 {
		t.Errorf("a block has %d bytes, and a state %d", b, s)
	}
}
