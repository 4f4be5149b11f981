package physics_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// reopened returns a new game that has loaded this one's save.
func (g game) reopened() game {
	g.t.Helper()
	var s snapshot.Snapshot
	g.must(g.Snapshots.Take(&s))
	data, err := g.Snapshots.Marshal(&s)
	g.must(err)
	fresh := newGame(g.t)
	loaded, err := fresh.Snapshots.Unmarshal(data)
	g.must(err)
	g.must(fresh.Snapshots.Restore(loaded))
	return fresh
}

// lamp hangs asleep, 1 m under a hook of its own.
func (g game) lamp(hook ...any) (lamp, cord, top ecs.Entity) {
	top = g.spawn("/hook", append(hook, scene.At(0, 6, 0), physics.Collider{Size: geom.V3(0.2, 0.2, 0.2)})...)
	lamp = g.crate("/lamp", 0, 5, 0)
	cord = g.spawn("/lamp/cord", physics.Joint{Kind: physics.DistanceJoint, Other: top})
	if g.ticks(60); !g.Bodies.Read(lamp).Asleep {
		g.t.Fatal("the lamp does not sleep")
	}
	return lamp, cord, top
}

func TestAChangeWakesAJointsBodiesAlsoAcrossASave(t *testing.T) {
	const fallen = 5 - 9.81/8
	for name, c := range map[string]struct {
		change func(g game, cord, hook ecs.Entity)
		height float32
	}{
		"nothing":         {func(g game, cord, _ ecs.Entity) { g.Joints.Get(cord) }, 5},
		"destroyed":       {func(g game, cord, _ ecs.Entity) { g.World.Destroy(cord) }, fallen},
		"removed":         {func(g game, cord, _ ecs.Entity) { g.Joints.Remove(cord) }, fallen},
		"broken":          {func(g game, cord, _ ecs.Entity) { g.Joints.Get(cord).Broken = true }, fallen},
		"weakened":        {func(g game, cord, _ ecs.Entity) { g.Joints.Get(cord).BreakForce = 1 }, 5 - 9.81/2*29*29/3600},
		"lengthened":      {func(g game, cord, _ ecs.Entity) { g.Joints.Get(cord).Max = 1.5 }, 4.5},
		"hook destroyed":  {func(g game, _, hook ecs.Entity) { g.World.Destroy(hook) }, fallen},
		"hook raised":     {func(g game, _, hook ecs.Entity) { g.scene.Transforms.Get(hook).Position.Y += 0.01 }, 5.01},
		"far end lowered": {func(g game, cord, _ ecs.Entity) { g.Joints.Get(cord).OtherAnchor.Y = -0.25 }, 4.75},
	} {
		for _, hookBody := range [][]any{nil, {physics.RigidBody{Kinematic: true}}} {
			t.Run(fmt.Sprint(name, len(hookBody)), func(t *testing.T) {
				g := newGame(t)
				lamp, cord, hook := g.lamp(hookBody...)
				c.change(g, cord, hook)
				loaded := g.reopened()
				g.ticks(1)
				if asleep := g.Bodies.Read(lamp).Asleep; asleep != (name == "nothing") {
					t.Errorf("asleep is %v", asleep)
				}
				g.ticks(29)
				loaded.ticks(30)
				if name != "hook raised" || hookBody == nil { // a kinematic hook throws the lamp, and the rod catches it
					g.near("the lamp's height", g.at(lamp).Y, c.height, 0.02)
				}
				if g.hash() != loaded.hash() {
					t.Error("the loaded game went another way")
				}
				if name == "hook destroyed" && !g.Joints.Read(cord).Broken {
					t.Error("the joint is not broken")
				}
			})
		}
	}
}

func TestAKinematicBodyDragsWhatHangsFromIt(t *testing.T) {
	g := newGame(t)
	lamp, _, hook := g.lamp(physics.RigidBody{Kinematic: true})
	for range 60 {
		g.scene.Transforms.Get(hook).Position.Y += 0.05
		g.ticks(1)
	}
	g.nearVec("the lamp", g.at(lamp), geom.V3(0, 8, 0), 0.002)
	g.nearVec("its velocity", g.Bodies.Read(lamp).Velocity, geom.V3(0, 3, 0), 0.01)
}

func TestAJointBreaksOnceAndCanBeAttachedAgain(t *testing.T) {
	for _, j := range []physics.Joint{{BreakForce: 30}, {BreakTorque: 60}} {
		g := newGame(t)
		shelf := g.crate("/shelf", 2, 0, 0)
		bolt, signals := g.spawn("/shelf/bolt", scene.At(-2, 0, 0), j), 0
		_, err := g.Registry.Listen(bolt, "broke", func([]any) error { signals++; return nil })
		g.must(err)
		for _, mass := range []float32{1, 2, 2.9, 3.2} {
			g.Bodies.Get(shelf).Mass = mass
			if g.ticks(20); g.Joints.Read(bolt).Broken != (mass > 3) {
				t.Fatalf("under %v kg, broken is %v", mass, mass <= 3)
			}
		}
		if g.ticks(20); signals != 1 || g.at(shelf).Y > -1 || g.Joints.Read(bolt).Force != (geom.Vec3{}) {
			t.Errorf("it signalled %d times, and the shelf is at %v", signals, g.at(shelf))
		}
		b, place := g.Bodies.Get(shelf), g.at(shelf)
		b.Mass, b.Velocity, b.AngularVelocity = 1, geom.Vec3{}, geom.Vec3{}
		g.AttachJoint(bolt)
		g.ticks(20)
		g.nearVec("the shelf", g.at(shelf), place, 0.005)
	}
}

func TestJoinedBodiesCollideOnlyIfAsked(t *testing.T) {
	g := newGame(t)
	floor, crate := g.floor(), g.crate("/crate", 0, 0.5, 0)
	rail := g.spawn("/crate/rail", physics.Joint{Kind: physics.SliderJoint, Other: floor, Collide: true, Min: -0.75})
	g.ticks(60)
	g.near("its height", g.at(crate).Y, 0.5, 0.01)
	g.Joints.Get(rail).Collide = false
	g.ticks(60)
	g.near("its height", g.at(crate).Y, -0.25, 0.01)
}

func TestAClonedDoorTakesHoldWhereItIsPut(t *testing.T) {
	g := newGame(t)
	door, hinge := g.door(physics.Joint{Max: 1, MotorSpeed: 1, MotorForce: 1000})
	g.ticks(30)
	twin, err := g.Registry.Clone(door, "/twin")
	g.must(err)
	g.scene.Transforms.Get(twin).Position.X += 10
	g.ticks(60)
	g.near("the angle", g.Joints.Read(hinge).Angle, 1, 0.005)
	g.nearVec("the twin", g.at(twin), g.at(door).Add(alongX.Mul(10)), 0.005)
}

func TestAClonedRigKeepsItsRestPose(t *testing.T) {
	g := newGame(t)
	pair := g.spawn("/pair", scene.Transform{})
	a, b := g.spawn("/pair/a", sphereOf(1), weightless(1)), g.spawn("/pair/b", scene.At(2, 0, 0), sphereOf(1), weightless(1))
	g.spawn("/pair/b/spring", physics.Joint{Kind: physics.DistanceJoint, Other: a, Frequency: 1, DampingRatio: 1})
	g.ticks(1)
	g.scene.Transforms.Get(b).Position.X = 4
	twin, err := g.Registry.Clone(pair, "/twin")
	g.must(err)
	g.scene.Transforms.Get(twin).Position.Y = 10
	g.ticks(150)
	for path, want := range map[string]geom.Vec3{"/pair/b": {X: 3}, "/twin/a": {X: 1, Y: 10}, "/twin/b": {X: 3, Y: 10}} {
		e, _ := g.Registry.Lookup(path)
		g.nearVec(path, g.at(e), want, 0.005)
	}
}

func TestMovingAJointMovesItsAnchor(t *testing.T) {
	g := newGame(t)
	door, hinge := g.door(physics.Joint{})
	g.ticks(1)
	g.scene.Transforms.Get(hinge).Position.X = 0.5
	j := g.Joints.Get(hinge)
	j.Frequency, j.DampingRatio, j.Target = 2, 1, math.Pi
	g.ticks(90)
	g.nearVec("the door", g.at(door), geom.V3(1.5, 1, 0), 0.005)
}

func TestAJointFollowsScalesAndTurnsAbove(t *testing.T) {
	g := newGame(t)
	g.spawn("/house", scene.At(5, 0, 0).Rotated(alongX, math.Pi/2).Scaled(2))
	door := g.spawn("/house/door", scene.At(0.5, 0, 0), physics.Collider{}, weightless(1))
	g.spawn("/house/door/hinge", scene.At(-0.5, 0, 0), physics.Joint{Kind: physics.HingeJoint, Frequency: 2, DampingRatio: 1, Target: math.Pi / 2})
	g.ticks(90)
	g.nearVec("the door", g.at(door), geom.V3(5, 1, 0), 0.005)
}

func TestATeleportedBodyIsDrawnBackWithoutExploding(t *testing.T) {
	g := newGame(t)
	r, ball := g.chain(geom.Vec3{}, alongY.Neg(), 20)
	r.run(5)
	g.scene.Transforms.Get(ball).Position.X += 5
	_, speed := r.run(120)
	if stretch, _ := r.run(1); stretch > 0.02 || speed > 40 {
		t.Errorf("the chain reached %v m/s, and gapes by %v m", speed, stretch)
	}
}

func TestABadJointIsOneErrorThatNamesIt(t *testing.T) {
	nan := float32(math.NaN())
	for want, j := range map[string]physics.Joint{
		"frequency is NaN":      {Kind: physics.HingeJoint, Frequency: nan},
		"motorForce is -1":      {Kind: physics.HingeJoint, MotorForce: -1},
		"axis is":               {Axis: geom.V3(nan, 0, 0)},
		"above max":             {Kind: physics.SliderJoint, Min: 1},
		"no kind 9":             {Kind: 9},
		"a fixed joint has no":  {MotorForce: 1},
		"only a ball":           {Kind: physics.HingeJoint, Cone: 1},
		"only a distance":       {OtherAnchor: alongX},
		"within half a turn":    {Kind: physics.BallJoint, Max: 45},
		"cannot be negative":    {Kind: physics.DistanceJoint, Min: -1, Max: 1},
		"ends are at one place": {Kind: physics.DistanceJoint},
		"ends are on /crate":    {},
		"no RigidBody or":       {},
		"no RigidBody at":       {},
	} {
		g := newGame(t)
		crate, empty := g.crate("/crate", 0, 0, 0), g.spawn("/empty", scene.Transform{})
		switch want {
		case "ends are on /crate":
			j.Other = crate
		case "no RigidBody or":
			j.Other = empty
		case "no RigidBody at":
			j.Body = empty
		}
		e := g.spawn("/crate/joint", j)
		if log := g.ticksWithErrors(30); strings.Count(log, "\n") != 1 || !strings.Contains(log, "/crate/joint") || !strings.Contains(log, want) {
			t.Errorf("want one error with %q, got %q", want, log)
		}
		g.near("the free crate's height", g.at(crate).Y, -9.81/8, 0.02)
		place := g.at(crate)
		g.Joints.Set(e, physics.Joint{})
		g.ticksWithErrors(30)
		g.nearVec("the crate, once its joint is mended,", g.at(crate), place, 0.005)
	}
}

func TestAJointWaitsForABodyThatIsLeftOut(t *testing.T) {
	g := newGame(t)
	lamp, _, _ := g.lamp()
	g.Bodies.Get(lamp).Mass = -1
	if log := g.ticksWithErrors(5); strings.Count(log, "\n") != 1 {
		t.Errorf("want the body's error alone, got %q", log)
	}
	g.Bodies.Get(lamp).Mass = 2
	g.ticksWithErrors(30)
	g.near("the lamp's height", g.at(lamp).Y, 5, 0.002)
}
