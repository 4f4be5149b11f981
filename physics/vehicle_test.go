package physics_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

const (
	carMass, carHeight = 1200, 0.65 // of its centre, at rest
	carBase, carTrack  = 2.6, 1.6
	rollingLoss        = 0.015 * 9.81
)

// car is a game with one vehicle, whose wheels are front left, front right,
// rear left and rear right.
type car struct {
	game
	e      ecs.Entity
	wheels [4]ecs.Entity
}

func (g game) car(path string, at scene.Transform, v physics.Vehicle, w physics.Wheel) car {
	c := car{game: g, e: g.spawn(path, at, physics.Collider{Size: geom.V3(1.7, 0.6, 4)}, physics.RigidBody{Mass: carMass, AngularDamping: physics.None}, v)}
	for i, name := range []string{"fl", "fr", "rl", "rr"} {
		c.wheels[i] = g.spawn(path+"/"+name, scene.At(carTrack*(0.5-float32(i%2)), -0.3, carBase*(0.5-float32(i/2))), w)
	}
	return c
}

// onPlain is a car at rest on 8 km of level ground.
func onPlain(t testing.TB, v physics.Vehicle, w physics.Wheel, friction float32) car {
	g := newGame(t)
	g.spawn("/plain", scene.At(0, -1, 0), physics.Collider{Size: geom.V3(8000, 2, 8000), Friction: friction})
	return g.car("/car", scene.At(0, carHeight, 0), v, w)
}

func (c car) v() *physics.Vehicle        { return c.Vehicles.Get(c.e) }
func (c car) body() *physics.RigidBody   { return c.Bodies.Get(c.e) }
func (c car) wheel(i int) *physics.Wheel { return c.Wheels.Read(c.wheels[i]) }
func (c car) place() geom.Vec3           { return c.scene.Transforms.Read(c.e).Position }
func (c car) seconds(s float32)          { c.t.Helper(); c.ticks(int(s*float32(c.Systems.TickRate()) + 0.5)) }
func (c car) upright() float32 {
	return c.scene.Transforms.Read(c.e).Rotation.Rotate(geom.V3(0, 1, 0)).Y
}

// reach drives at full throttle up to a speed, and returns how long that took.
func (c car) reach(speed float32) (seconds float32) {
	for c.v().Throttle = 1; c.v().Speed < speed; seconds += 1 / float32(c.Systems.TickRate()) {
		if c.ticks(1); seconds > 30 {
			c.t.Fatalf("it reaches only %v m/s, want %v", c.v().Speed, speed)
		}
	}
	c.v().Throttle = 0
	return seconds
}

func TestVehicleRestsAsItWasBuilt(t *testing.T) {
	c := onPlain(t, physics.Vehicle{}, physics.Wheel{}, 0)
	for _, e := range c.wheels {
		c.scene.Transforms.Get(e).Position.Z += 0.5 // the weight is now to the rear
	}
	c.seconds(2)
	c.nearVec("the place", c.place(), geom.V3(0, carHeight, 0), 0.001)
	c.near("the front load", c.wheel(0).Load, carMass*9.81/2*0.8/carBase, 20)
	c.near("the rear load", c.wheel(3).Load, carMass*9.81/2*1.8/carBase, 20)
	c.nearVec("the contact", c.wheel(0).Contact.Point, geom.V3(0.8, 0, 1.8), 0.005)
	if !c.body().Asleep || !c.v().Grounded || c.Registry.Path(c.wheel(0).Contact.Entity) != "/plain" {
		t.Errorf("it should sleep on the plain: %+v, %+v", c.body(), c.wheel(0))
	}
}

func TestVehicleSagsAndBouncesAsASpring(t *testing.T) {
	for _, hertz := range []float32{1.2, 2.5} {
		omega := 2 * math.Pi * hertz
		c := onPlain(t, physics.Vehicle{}, physics.Wheel{Frequency: hertz}, 0)
		c.body().GravityScale, c.body().NoSleep = 1.5, true
		c.seconds(3)
		sag := 0.5 * 9.81 / (omega * omega)
		c.near("the sag", carHeight-c.place().Y, sag, 0.01*sag)
		c.near("the wheel's height", c.at(c.wheels[2]).Y, 0.35, 0.001)

		c = onPlain(t, physics.Vehicle{}, physics.Wheel{Frequency: hertz, DampingRatio: 0.05}, 0)
		c.body().Velocity.Y, c.body().NoSleep = -0.3, true
		var crossings []float32
		var lowest [4]float32
		for tick, before := 0, float32(-1); len(crossings) < 4 && tick < 600; tick++ {
			c.ticks(1)
			y := c.place().Y - carHeight
			if lowest[len(crossings)] = min(lowest[len(crossings)], y); before > 0 && y <= 0 {
				crossings = append(crossings, (float32(tick)+before/(before-y))/60)
			}
			before = y
		}
		c.near("the frequency", 3/(crossings[3]-crossings[0]), hertz, 0.01*hertz)
		c.near("the decay of a bounce", lowest[1]/lowest[0], geom.Exp(-2*math.Pi*0.05), 0.04)
	}
}

func TestVehicleBrakesAsFrictionAllows(t *testing.T) {
	for _, s := range []struct {
		ground, mu float32
		noAssist   bool
	}{{0.6, 1.1, false}, {0.15, 0.275, false}, {0.6, 0.8 * 1.1, true}} {
		c := onPlain(t, physics.Vehicle{Drag: physics.None, NoAssist: s.noAssist, Braking: 30}, physics.Wheel{}, s.ground)
		c.reach(20)
		c.seconds(0.5)
		from, speed := c.place(), c.v().Speed
		c.v().Brake = 1
		c.seconds(0.5)
		if skids := c.wheel(0).Slip > 5; skids != s.noAssist {
			t.Errorf("%+v: the slip is %v", s, c.wheel(0).Slip)
		}
		c.seconds(speed / (s.mu * 9.81))
		want := speed * speed / (2 * s.mu * 9.81)
		c.nearVec("the stop", c.place().Sub(from), geom.V3(0, 0, want), 0.03*want)
	}
}

func TestVehicleTurnsAboutItsFixedAxle(t *testing.T) {
	for steered, base := range []float64{carBase, carBase, carBase / 2} {
		c := onPlain(t, physics.Vehicle{Throttle: 1, Steer: 1, TopSpeed: 1.5, Gears: 1, Power: 1000, Steered: physics.Steered(steered)}, physics.Wheel{}, 0)
		c.seconds(5)
		b := c.body()
		want := math.Hypot(base/math.Tan(0.6), base-carBase/2)
		c.near("the radius, to the right", b.Velocity.Len()/-b.AngularVelocity.Y, float32(want), float32(0.02*want))
		for i := range c.wheels {
			c.near("the slip", c.wheel(i).Slip, 0, 0)
		}
	}
}

func TestVehicleTakesDefaultsWhenOverwritten(t *testing.T) {
	c := onPlain(t, physics.Vehicle{}, physics.Wheel{}, 0)
	c.seconds(1)
	c.Vehicles.Set(c.e, physics.Vehicle{Throttle: 1, TopSpeed: 5})
	c.Wheels.Set(c.wheels[0], physics.Wheel{})
	c.seconds(3)
	c.near("the speed", c.v().Speed, 5, 0.1)
}

func TestVehicleTopSpeed(t *testing.T) {
	// With one gear and a flat curve, the force is the power over the top speed.
	c := onPlain(t, physics.Vehicle{Throttle: 1, Gears: 1, TorqueCurve: []float32{1}, Power: 300e3, Drag: 0.01}, physics.Wheel{}, 0)
	c.seconds(15)
	c.near("the speed against drag", c.v().Speed, geom.Sqrt((300e3/50/carMass-rollingLoss)/0.01), 0.2)

	c = onPlain(t, physics.Vehicle{Throttle: 1, TopSpeed: 30}, physics.Wheel{}, 0)
	var gears []int
	for range 12 * 60 {
		c.ticks(1)
		gears = append(gears, c.v().Gear)
	}
	c.near("the speed at the redline", c.v().Speed, 30, 0.3)
	c.near("the revs", c.v().RPM, 7000, 10)
	c.near("the drift to one side", c.place().X, 0, 0.05)
	if gears = slices.Compact(gears); !slices.Equal(gears, []int{1, 2, 3, 4, 5}) {
		t.Errorf("the gears were %v", gears)
	}
	c.v().Throttle = -1
	c.seconds(6)
	c.near("the speed in reverse", c.v().Speed, -0.28*30, 0.2)
	c.near("the gear", float32(c.v().Gear), -1, 0)
	c.v().Throttle, c.v().Brake = 0, 1
	c.seconds(2)
	c.near("the gear at rest", float32(c.v().Gear), 1, 0)
}

func onSlope(t testing.TB, slope, heading float32, v physics.Vehicle) car {
	g, tilt := newGame(t), geom.AxisAngle(geom.V3(1, 0, 0), slope)
	far := geom.V3(300, 20, -200)
	g.spawn("/slope", scene.Transform{Position: far, Rotation: tilt}, physics.Collider{Size: geom.V3(200, 2, 200)})
	at := scene.Transform{Position: far.Add(tilt.Rotate(geom.V3(0, 1+carHeight, 0))), Rotation: tilt.Mul(geom.AxisAngle(geom.V3(0, 1, 0), heading))}
	return g.car("/car", at, v, physics.Wheel{})
}

func TestVehicleHoldsOnASlope(t *testing.T) {
	for _, heading := range []float32{0, 0.8, math.Pi / 2, math.Pi} {
		c := onSlope(t, 0.5, heading, physics.Vehicle{})
		c.body().NoSleep = true
		c.seconds(4)
		from := c.place()
		c.seconds(10)
		c.nearVec("the place", c.place(), from, 0.0005)
		c.near("the speed", c.body().Velocity.Len(), 0, 0.001)
		c.body().NoSleep = false
		if c.seconds(1); !c.body().Asleep {
			t.Errorf("it stays awake at a heading of %v", heading)
		}
	}
	for _, s := range []struct {
		slope float32
		holds bool
	}{{0.76, true}, {0.88, false}} { // about atan(1.1)
		c := onSlope(t, s.slope, 0, physics.Vehicle{Brake: 1})
		if c.seconds(3); c.body().Velocity.Len() < 0.05 != s.holds {
			t.Errorf("%+v: the velocity is %v", s, c.body().Velocity)
		}
	}
}

func TestVehicleRollsOnceItsHandbrakeIsOff(t *testing.T) {
	c := onSlope(t, 0.2, 0, physics.Vehicle{NoAssist: true, Handbrake: true})
	if c.seconds(3); !c.body().Asleep {
		t.Fatal("the handbrake does not hold it")
	}
	c.v().Handbrake = false
	if c.seconds(2); c.v().Speed < 2 {
		t.Errorf("the speed is %v", c.v().Speed)
	}
}

func TestVehicleWakes(t *testing.T) {
	for name, disturb := range map[string]func(c car, plain ecs.Entity){
		"throttle":       func(c car, _ ecs.Entity) { c.v().Throttle = 1 },
		"no ground":      func(c car, plain ecs.Entity) { c.World.Destroy(plain) },
		"lower ground":   func(c car, plain ecs.Entity) { c.scene.Transforms.Get(plain).Position.Y -= 0.1 },
		"thinner ground": func(c car, plain ecs.Entity) { c.Colliders.Get(plain).Size.Y = 1.8 },
		"lost wheels":    func(c car, _ ecs.Entity) { c.World.Destroy(c.wheels[0]); c.World.Destroy(c.wheels[1]) },
		"no vehicle":     func(c car, _ ecs.Entity) { c.Vehicles.Remove(c.e) },
		"more gravity":   func(c car, _ ecs.Entity) { c.must(c.SetGravity(geom.V3(0, -20, 0))) },
		"a lift":         func(c car, _ ecs.Entity) { c.scene.Transforms.Get(c.e).Position.Y += 20 },
		"a blow":         func(c car, _ ecs.Entity) { c.ApplyImpulse(c.e, geom.V3(5*carMass, 0, 0)) },
	} {
		c := onPlain(t, physics.Vehicle{}, physics.Wheel{}, 0)
		c.seconds(1.5)
		if !c.body().Asleep {
			t.Fatal("it does not sleep")
		}
		disturb(c, c.wheel(0).Contact.Entity)
		if c.seconds(1); c.place().Distance(geom.V3(0, carHeight, 0)) < 0.05 {
			t.Errorf("after %s it stays at %v", name, c.place())
		}
	}
}

func TestVehicleIsHardToOverturn(t *testing.T) {
	for drive := range physics.Drive(3) {
		c := onPlain(t, physics.Vehicle{Drive: drive}, physics.Wheel{}, 0)
		c.reach(30)
		var most float32
		for tick := range 360 {
			c.v().Steer, c.v().Throttle = float32(1-tick/60%2*2), float32(1-tick/150)
			c.ticks(1)
			b := c.body()
			if c.upright() < 0.98 || b.Velocity.Len() > 8 && b.Velocity.Angle(c.scene.Forward(c.e)) > 0.6 {
				t.Fatalf("drive %d, tick %d: it leans to %v, and slides at %v", drive, tick, c.upright(), b.Velocity.Angle(c.scene.Forward(c.e)))
			}
			most = max(most, b.AngularVelocity.Y*b.Velocity.Len())
		}
		if most < 8 {
			t.Errorf("drive %d turns at only %v m/s²", drive, most)
		}
	}
}

func TestVehicleHandbrakeSwingsTheTail(t *testing.T) {
	c := onPlain(t, physics.Vehicle{}, physics.Wheel{}, 0)
	c.reach(18)
	c.v().Steer, c.v().Handbrake = -1, true
	c.seconds(1)
	if slide := c.body().Velocity.Angle(c.scene.Forward(c.e)); slide < 0.3 || c.wheel(2).Slip < 5 {
		t.Errorf("it slides at %v rad, with a slip of %v", slide, c.wheel(2).Slip)
	}
}

func TestVehicleLandsOnItsBumpStops(t *testing.T) {
	c := onPlain(t, physics.Vehicle{}, physics.Wheel{}, 0)
	c.scene.Transforms.Get(c.e).Position.Y += 3
	c.seconds(0.5)
	c.near("the droop", c.wheel(0).Lift, -9.81/(2*math.Pi*1.4*2*math.Pi*1.4), 0.001)
	c.seconds(0.3)
	lowest, highest := float32(9), float32(0)
	for range 120 {
		c.ticks(1)
		lowest, highest = min(lowest, c.place().Y), max(highest, c.place().Y)
	}
	c.near("the lowest height", lowest, carHeight-0.2, 0.06)
	c.near("the rebound", highest, carHeight, 0.15)
	c.nearVec("the rest", c.place(), geom.V3(0, carHeight, 0), 0.01)
}

// bumpy is a run over logs, and then a bend.
func bumpy(c car) (lifted float32) {
	for i := range 5 {
		c.spawn("", scene.At(float32(i%2)*2-1, -0.1, 15+4*float32(i)).Rotated(geom.V3(0, 0, 1), math.Pi/2), physics.Collider{Shape: physics.Capsule, Size: geom.V3(0.4, 2, 0.4)})
	}
	c.v().Throttle = 1
	for range 4 * c.Systems.TickRate() {
		c.ticks(1)
		lifted = max(lifted, c.wheel(0).Lift)
	}
	c.v().Steer = 0.5
	c.seconds(2)
	return lifted
}

func TestVehicleIsAlikeAtAnyTickRate(t *testing.T) {
	var ends [2]geom.Vec3
	for i, rate := range []int{60, 240} {
		c := onPlain(t, physics.Vehicle{}, physics.Wheel{}, 0)
		c.Systems.SetTickRate(rate)
		c.near("the lift over a log", bumpy(c), 0.1, 0.04)
		ends[i] = c.place()
	}
	if ends[0].Distance(ends[1]) > 0.02*ends[1].Len() {
		t.Errorf("it ends at %v at 60 Hz, and at %v at 240", ends[0], ends[1])
	}
}

func TestVehicleCrossesHills(t *testing.T) {
	g := newGame(t)
	g.spawn("/hills", hillyTerrain(65, 128), physics.Collider{})
	c := g.car("/car", scene.At(0, 2, -55), physics.Vehicle{Throttle: 1, TopSpeed: 16}, physics.Wheel{})
	var lowest, highest float32
	for tick := 0; c.place().Z < 50; tick++ {
		c.v().Steer = 3 * c.scene.Forward(c.e).X
		if c.ticks(1); tick > 900 || c.upright() < 0.8 {
			t.Fatalf("at tick %d it is at %v, and leans to %v", tick, c.place(), c.upright())
		}
		w := c.wheel(0)
		if lowest, highest = min(lowest, w.Lift), max(highest, w.Lift); w.Grounded && tick > 60 {
			ground, _ := c.RayCast(c.at(c.wheels[0]), w.Contact.Normal.Neg(), physics.Unlimited, physics.Query{Ignore: []ecs.Entity{c.e}})
			c.near("the hub's height", ground.Distance, 0.35, 0.06)
		}
	}
	if highest-lowest < 0.15 {
		t.Errorf("a wheel moves only from %v to %v", lowest, highest)
	}
}

func TestVehicleRidesAPlatform(t *testing.T) {
	g := newGame(t)
	deck := g.spawn("/deck", scene.At(0, -0.5, 0), physics.Collider{Size: geom.V3(30, 1, 30)}, physics.RigidBody{Kinematic: true})
	c := g.car("/car", scene.At(5, carHeight, 0), physics.Vehicle{}, physics.Wheel{})
	c.seconds(1.5)
	for tick := range 600 {
		b, share := g.Bodies.Get(deck), min(float32(tick)/120, 1)
		b.Velocity, b.AngularVelocity = geom.V3(3, 1, 2).Mul(share), geom.V3(0, 0.4*share, 0)
		g.ticks(1)
	}
	c.nearVec("the place on the deck", g.scene.WorldOf(deck).Inverse().Point(c.place()), geom.V3(5, 0.5+carHeight, 0), 0.03)
	c.near("the speed", c.v().Speed, 0, 0.05)
}

func TestVehiclePushesBackOnWhatItDrivesOn(t *testing.T) {
	g := newGame(t)
	g.spawn("/ice", scene.At(0, -1.5, 0), physics.Collider{Size: geom.V3(200, 1, 200), Friction: physics.None})
	raft := g.spawn("/raft", scene.At(0, -0.5, 0), physics.Collider{Size: geom.V3(10, 1, 60)}, physics.RigidBody{Mass: 2 * carMass})
	c := g.car("/car", scene.At(0, carHeight, 0), physics.Vehicle{Drag: physics.None}, physics.Wheel{})
	c.reach(9)
	c.near("the raft's speed", g.Bodies.Read(raft).Velocity.Z, -c.body().Velocity.Z/2, 0.03)

	c = onPlain(t, physics.Vehicle{}, physics.Wheel{}, 0)
	plank := c.spawn("/plank", scene.At(0.8, 0.05, 8), physics.Collider{Size: geom.V3(0.5, 0.1, 1)}, physics.RigidBody{Mass: 1})
	c.reach(15)
	c.nearVec("a light plank", c.at(plank), geom.V3(0.8, 0.05, 8), 1)
}

func TestVehicleIsNotThrownByLooseThings(t *testing.T) {
	c := onPlain(t, physics.Vehicle{}, physics.Wheel{}, 0)
	c.reach(25)
	c.spawn("/brick", scene.At(0.8, 0.14, c.place().Z+10), physics.Collider{Size: geom.V3(0.4, 0.28, 0.4)}, physics.RigidBody{Mass: 3})
	for range 60 {
		c.ticks(1)
		c.near("the height", c.place().Y, carHeight, 0.03)
	}
}

func TestVehicleLevelsInTheAir(t *testing.T) {
	for leveling, want := range map[float32]float32{1: 1, physics.None: float32(math.Cos(0.8))} {
		c := newGame(t).car("/car", scene.At(0, 0, 0).Rotated(geom.V3(1, 0, 1), 0.8), physics.Vehicle{Leveling: leveling}, physics.Wheel{})
		c.seconds(2)
		c.near("its up", c.upright(), want, 0.005)
	}
}

func TestVehicleHoldsATrailerAndSleepsWithIt(t *testing.T) {
	c := onSlope(t, 0.3, math.Pi, physics.Vehicle{})
	at := *c.scene.Transforms.Read(c.e)
	at.Position = at.Position.Add(at.Rotation.Rotate(geom.V3(0, 0, -5)))
	trailer := c.car("/trailer", at, physics.Vehicle{NoAssist: true}, physics.Wheel{})
	_, err := c.Registry.Create("Joint", "/car/hitch", map[string]any{"kind": "ball", "position": geom.V3(0, 0, -2.5), "other": trailer.e})
	c.must(err)
	c.body().NoSleep = true
	c.seconds(4)
	from := trailer.place()
	c.seconds(5)
	c.nearVec("the trailer", trailer.place(), from, 0.001)
	c.body().NoSleep = false
	if c.seconds(1); !c.body().Asleep || !trailer.body().Asleep {
		t.Error("they stay awake")
	}
}

// Whatever its size, tuning and driver, a car gains no more energy than its engine gives.
func TestVehicleNeverBlowsUp(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		number := func(name string, least, most float32) float32 { return rapid.Float32Range(least, most).Draw(r, name) }
		g, scale := newGame(t), number("scale", 0.1, 4)
		g.Systems.SetTickRate(rapid.SampledFrom([]int{30, 60, 144}).Draw(r, "rate"))
		g.floor()
		c := g.car("/car", scene.At(0, scale*carHeight+0.5, 0).Scaled(scale),
			physics.Vehicle{Steer: number("steer", -1, 1), AntiRoll: number("antiRoll", 0, 10), Lean: number("lean", 0, 1), NoAssist: rapid.Bool().Draw(r, "noAssist")},
			physics.Wheel{Frequency: number("frequency", 0.5, 10), DampingRatio: number("dampingRatio", 0.1, 5), Grip: number("grip", 0, 5), Travel: number("travel", 0, 0.3)})
		c.body().Mass, c.body().Velocity = number("mass", 0.5, 1e5), geom.V3(3, 0, 4)
		energy := func() float32 { return c.body().Velocity.LenSq()/2 + 9.81*c.place().Y }
		start := energy()
		for range 60 {
			if c.ticks(1); !(energy() < start+0.5) {
				r.Fatalf("the energy of a kilogram grows from %v to %v", start, energy())
			}
		}
	})
}

func TestVehicleTurnsItsWheels(t *testing.T) {
	c := onPlain(t, physics.Vehicle{Steer: -1}, physics.Wheel{}, 0)
	onSide := geom.AxisAngle(geom.V3(0, 0, 1), -math.Pi/2) // as a cylinder is, with its Y along the axle
	for _, e := range c.wheels {
		c.scene.Transforms.Get(e).Rotation = onSide
	}
	c.seconds(1)
	radius := carBase / math.Tan(0.6)
	for i, angle := range []float64{math.Atan(carBase / (radius - carTrack/2)), math.Atan(carBase / (radius + carTrack/2)), 0, 0} {
		axle := c.scene.Transforms.Read(c.wheels[i]).Rotation.Rotate(geom.V3(0, 1, 0))
		c.nearVec("the axle", axle, geom.V3(float32(math.Cos(angle)), 0, -float32(math.Sin(angle))), 0.001)
	}
	c.v().Steer = 0
	c.reach(5)
	c.seconds(0.3)
	before := c.scene.Transforms.Read(c.wheels[2]).Rotation
	c.ticks(1)
	want := geom.AxisAngle(geom.V3(1, 0, 0), c.v().Speed/0.35/60).Mul(before)
	c.near("the roll's error", c.scene.Transforms.Read(c.wheels[2]).Rotation.Angle(want), 0, 0.005)
}

func convoy(t testing.TB, count, workers int) game {
	g := newGame(t)
	g.Systems.SetWorkers(workers)
	g.spawn("/plain", scene.At(0, -1, 0), physics.Collider{Size: geom.V3(8000, 2, 8000)})
	for i := range count {
		path := "/car" + strings.Repeat("s", i/26) + string(rune('a'+i%26))
		g.car(path, scene.At(float32(i%26)*4, 1, float32(i/26)*40), physics.Vehicle{Throttle: float32(i%4) / 3, Steer: float32(i%3-1) * float32(min(i%4, 1))}, physics.Wheel{})
	}
	return g
}

func TestVehiclesAreDeterministic(t *testing.T) {
	one, four := convoy(t, 12, 1), convoy(t, 12, 4)
	one.ticks(150)
	saved := new(snapshot.Snapshot)
	one.must(one.Snapshots.Take(saved))
	data, err := one.Snapshots.Marshal(saved)
	one.must(err)
	one.ticks(100)
	four.ticks(250)
	want := one.hash()
	if four.hash() != want {
		t.Error("four workers give another hash")
	}
	loaded := newGame(t)
	saved, err = loaded.Snapshots.Unmarshal(data)
	loaded.must(err)
	loaded.must(loaded.Snapshots.Restore(saved))
	if loaded.ticks(100); loaded.hash() != want {
		t.Error("a restored game gives another hash")
	}
}

func TestVehicleAllocatesNothing(t *testing.T) {
	c := onPlain(t, physics.Vehicle{Throttle: 1, Steer: 0.4}, physics.Wheel{}, 0)
	c.seconds(1)
	if n := testing.AllocsPerRun(50, func() { _ = c.Systems.StepTick() }); n != 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}

func TestVehicleErrorsNameTheNode(t *testing.T) {
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(c car){
		"/car|throttle":     func(c car) { c.v().Throttle = nan },
		"/car|topSpeed is":  func(c car) { c.v().TopSpeed = 0 },
		"/car|torqueCurve":  func(c car) { c.v().TorqueCurve = []float32{0, 0} },
		"/car/rl|radius is": func(c car) { c.Wheels.Get(c.wheels[2]).Radius = -1 },
		"/car/fl|within":    func(c car) { c.scene.Transforms.Get(c.wheels[0]).Position.X = 1e9 },
		"/spare|Vehicle":    func(c car) { c.spawn("/spare", physics.Wheel{}) },
	} {
		c := onPlain(t, physics.Vehicle{}, physics.Wheel{}, 0)
		other := c.car("/other", scene.At(9, carHeight, 0), physics.Vehicle{Throttle: 1}, physics.Wheel{})
		spoil(c)
		log := c.ticksWithErrors(60)
		if path, cause, _ := strings.Cut(want, "|"); strings.Count(log, "\n") != 1 || !strings.Contains(log, path) || !strings.Contains(log, cause) {
			t.Errorf("want one error with %q, got %s", want, log)
		}
		if !c.place().IsFinite() || other.v().Speed < 3 {
			t.Errorf("%s: it is at %v, and the other goes at %v", want, c.place(), other.v().Speed)
		}
	}
	if _, err := newGame(t).Registry.Create("Wheel", "/w", map[string]any{"radius": -1.0}); err == nil || !strings.Contains(err.Error(), "/w") {
		t.Errorf("a negative radius by name gives %v", err)
	}
}

func BenchmarkVehicles(b *testing.B) {
	g := convoy(b, 260, 1)
	for _, v := range ecs.NewQuery1[physics.Vehicle](g.World).Each() {
		v.Throttle, v.Steer, v.TopSpeed = 1, 0, 5
	}
	g.ticks(60)
	for b.Loop() {
		g.ticks(1)
	}
}
