package physics_test

import (
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

func TestForcesAndImpulses(t *testing.T) {
	g := newGame(t)
	g.must(g.SetGravity(geom.Vec3{}))
	// A cube of 6 kg and 1 m has an inertia of 1 about any axis.
	cube := func(x float32) ecs.Entity {
		return g.spawn("", scene.At(x, 0, 0), physics.Collider{}, physics.RigidBody{Mass: 6, AngularDamping: physics.None})
	}
	struck, pushed, turned, locked := cube(0), cube(10), cube(20), cube(30)
	g.Bodies.Get(locked).LockPosition.X, g.Bodies.Get(locked).LockRotation.Z = true, true
	g.ApplyImpulseAt(struck, geom.V3(0, 6, 0), geom.V3(0.5, 0, 0))
	g.ApplyImpulseAt(locked, geom.V3(6, 6, 0), geom.V3(30.5, 0, 0))
	g.nearVec("the struck edge", g.VelocityAt(struck, geom.V3(0.5, 0, 0)), geom.V3(0, 2.5, 0), 1e-4)
	for range 30 {
		g.ApplyForce(pushed, geom.V3(0, 0, 12))
		g.ApplyTorque(turned, geom.V3(0, 2, 0))
		g.ticks(1)
	}
	g.ticks(5)
	for e, want := range map[ecs.Entity][2]geom.Vec3{struck: {{Y: 1}, {Z: 3}}, pushed: {{Z: 1}}, turned: {1: {Y: 1}}, locked: {{Y: 1}}} {
		g.nearVec("velocity", g.Bodies.Read(e).Velocity, want[0], 0.01)
		g.nearVec("angular velocity", g.Bodies.Read(e).AngularVelocity, want[1], 0.01)
	}
}

func TestWhatWakesABody(t *testing.T) {
	for name, disturb := range map[string]func(g game, crate, floor ecs.Entity){
		"a force":        func(g game, crate, _ ecs.Entity) { g.ApplyForce(crate, geom.V3(0, 600, 0)) },
		"a velocity":     func(g game, crate, _ ecs.Entity) { g.Bodies.Get(crate).Velocity.Y = 4 },
		"a move":         func(g game, crate, _ ecs.Entity) { g.scene.Transforms.Get(crate).Position.X += 500 },
		"gravity":        func(g game, _, _ ecs.Entity) { g.must(g.SetGravity(geom.V3(0, 9, 0))) },
		"a lost floor":   func(g game, _, floor ecs.Entity) { g.World.Destroy(floor) },
		"a moved floor":  func(g game, _, floor ecs.Entity) { g.scene.Transforms.Get(floor).Position.Y -= 2 },
		"a floor's mask": func(g game, _, floor ecs.Entity) { g.Colliders.Get(floor).Mask = 0 },
	} {
		g := newGame(t)
		floor := g.floor()
		g.spawn("/turned", scaledAt(geom.V3(3, 1, 2), geom.V3(-1.1, 1.1, 1.1)).Rotated(geom.V3(0, 1, 0), 0.7))
		crate := g.crate("/turned/crate", 0, 0, 0)
		if g.ticks(90); !g.Bodies.Read(crate).Asleep || g.Stats().Moving != 0 {
			t.Fatalf("%s: it is not asleep at %v", name, g.at(crate))
		}
		g.nearVec("at rest, it", g.at(crate), geom.V3(3, 0.55, 2), 0.01)
		disturb(g, crate, floor)
		if g.ticks(20); g.at(crate).Y > 0.3 && g.at(crate).Y < 0.8 {
			t.Errorf("%s left it at %v", name, g.at(crate))
		}
	}
}

func TestAKinematicBodyCarriesWhenMovedAndNotWhenTeleported(t *testing.T) {
	g := newGame(t)
	mover := g.spawn("/mover", scene.At(0, 0, 0))
	deck := g.spawn("/mover/deck", scene.At(0, -0.5, 0), physics.Collider{Size: geom.V3(20, 1, 20)}, physics.RigidBody{Kinematic: true})
	crate := g.crate("", 0, 0.5, 0)
	g.ticks(60)
	for range 60 {
		g.scene.Transforms.Get(mover).Position.X += 1.0 / 60
		g.ticks(1)
	}
	g.nearVec("the deck's velocity", g.Bodies.Read(deck).Velocity, geom.V3(1, 0, 0), 1e-3)
	g.nearVec("the crate's", g.Bodies.Read(crate).Velocity, geom.V3(1, 0, 0), 0.01)
	g.ticks(30)
	g.nearVec("the stopped deck", g.scene.Transforms.Read(deck).Position, geom.V3(0, -0.5, 0), 0)
	before := g.at(crate)
	g.scene.Transforms.Get(mover).Position.X += 3
	g.scene.Teleport(mover)
	g.ticks(10)
	g.nearVec("after a teleport, the crate", g.at(crate), before, 0.01)
	g.Bodies.Get(deck).Velocity.Y = 1
	g.ticks(60)
	g.near("lifted by a velocity, it", g.at(crate).Y, 1.5, 0.02)
}

func TestBodiesUnderBodies(t *testing.T) {
	g := newGame(t)
	g.floor()
	rocket := g.spawn("/rocket", scene.At(0, 5, 0), physics.Collider{}, physics.RigidBody{GravityScale: physics.None, Velocity: geom.V3(1, 1, 0), AngularVelocity: geom.V3(0, 1, 0)})
	dropped := g.crate("/rocket/dropped", 3, -3, 0)
	fin := g.spawn("/rocket/fin", scene.At(0, 2, 0), physics.Collider{}, physics.RigidBody{Kinematic: true})
	g.ticks(120)
	g.nearVec("the rocket", g.at(rocket), geom.V3(2, 7, 0), 0.01)
	g.nearVec("a dynamic child", g.at(dropped), geom.V3(3, 0.5, 0), 0.01)
	g.nearVec("a kinematic child", g.at(fin), geom.V3(2, 9, 0), 0.01)
	g.near("its collider", g.topAt(2, 0), 9.5, 0.01)
	if !g.Bodies.Read(dropped).Asleep {
		t.Error("the dynamic child is awake")
	}
}

func TestASteadyTickOfTheWholePluginAllocatesNothing(t *testing.T) {
	g := newGame(t)
	g.floor()
	g.spawn("", scene.At(0, 3, 0), physics.Collider{Trigger: true})
	ball := g.spawn("/game/ball", scene.At(0, 0.5, 0), physics.Collider{Shape: physics.Sphere}, physics.RigidBody{})
	paddle := g.spawn("", scene.At(9, 1, 0), physics.RigidBody{Kinematic: true})
	g.must(g.World.SetParent(g.spawn("", physics.Collider{}), paddle))
	reader, events := g.Events.Reader("test"), 0
	var found []ecs.Entity
	g.OnTick("play", func(t systems.Tick) {
		if t.Number%100 == 0 {
			g.ApplyImpulse(ball, geom.V3(0, 7*g.Mass(ball), 0))
		}
		g.scene.Transforms.Get(paddle).Rotation = geom.Euler(0, float32(t.Time), 0)
		g.topAt(0, 0)
		g.ShapeCast(physics.Volume{Size: geom.V3(1, 1, 1), Position: geom.V3(0, 9, 0)}, geom.V3(0, -1, 0), physics.Unlimited, physics.Query{Ignore: []ecs.Entity{ball}})
		found = g.Touching(g.Overlap(found[:0], physics.Volume{Shape: physics.Sphere, Size: geom.V3(1, 1, 1)}, physics.Query{}), ball)
		events += len(reader.Read())
	})
	g.ticks(300)
	events = 0
	if n := testing.AllocsPerRun(1, func() {
		for range 100 {
			_ = g.Systems.StepTick()
		}
	}); n != 0 || events < 10 {
		t.Errorf("%v allocations, with %d events", n, events)
	}
}

func TestAWriteThroughAPointerHeldOverAQueryCounts(t *testing.T) {
	g := newGame(t)
	floor, crate := g.floor(), g.crate("/game/crate", 0, 0.5, 0)
	g.ticks(60)
	body, collider, above := g.Bodies.Get(crate), g.Colliders.Get(floor), g.scene.Transforms.Get(g.World.Parent(crate))
	g.topAt(0, 0)
	body.Velocity.X, collider.Friction, above.Position.Z = 1, 0, 5
	g.ticks(60)
	g.nearVec("the crate", g.at(crate), geom.V3(1, 0.5, 5), 0.01)
}

func TestABodyMadeAsleepWaitsToBeDisturbed(t *testing.T) {
	g := newGame(t)
	g.floor()
	crate := g.spawn("", scene.At(0, 2, 0), physics.Collider{}, physics.RigidBody{Asleep: true})
	g.ticks(10)
	g.near("its height", g.at(crate).Y, 2, 0)
	g.Bodies.Get(crate).Asleep = false
	g.ticks(60)
	g.near("once woken, its height", g.at(crate).Y, 0.5, 0.01)
}

func TestASuddenKinematicMoveIsATeleport(t *testing.T) {
	for name, jump := range map[string]scene.Transform{
		"far":    scene.At(50, 0.5, 0),
		"near":   scene.At(4, 0.5, 0),
		"turned": scene.At(0, 0.5, 0).Rotated(geom.V3(0, 1, 0), 3),
	} {
		g := newGame(t)
		g.floor()
		wall := g.spawn("", scene.At(0, 0.5, 0), physics.Collider{Size: geom.V3(1, 1, 8)}, physics.RigidBody{Kinematic: true})
		crate := g.crate("", 2, 0.5, 0)
		g.ticks(5)
		*g.scene.Transforms.Get(wall) = jump
		g.ticks(3)
		g.nearVec(name+": the crate", g.at(crate), geom.V3(2, 0.5, 0), 0.005)
		g.nearVec(name+": the wall", g.at(wall), jump.Position, 0)
	}

	g := newGame(t)
	train := g.spawn("", physics.Collider{}, physics.RigidBody{Kinematic: true})
	g.ticks(1)
	for _, speed := range []float32{90, 180, 270, 10} {
		g.scene.Transforms.Get(train).Position.X += speed / 60
		g.ticks(1)
		g.near("the speed of one that gathers it", g.Bodies.Read(train).Velocity.X, speed, 0.01)
	}
}
