package sim

import (
	"math"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

// sleepers is a stack of two on a floor, and a box of its own far off.
type sleepers struct {
	*yard
	ground, low, high, far BodyID
}

func newSleepers(t *testing.T) sleepers {
	y := sleepers{yard: newYard(t)}
	y.ground = y.add(Kinematic, v3(0, -0.5, 0), cuboid(4, 1, 4))
	y.low, y.high = y.add(Dynamic, v3(0, 0.5, 0), cuboid(1, 1, 1)), y.add(Dynamic, v3(0, 1.5, 0), cuboid(1, 1, 1))
	y.add(Static, v3(20, -0.5, 0), cuboid(4, 1, 4))
	y.far = y.add(Dynamic, v3(20, 0.5, 0), cuboid(1, 1, 1))
	y.run(60)
	if heard := y.heard(); heard != "EEE" || len(y.Moved()) != 0 || !y.State(y.high).Asleep {
		t.Fatalf("heard %q, and %d bodies still move", heard, len(y.Moved()))
	}
	return y
}

func TestWhatWakesAnIsland(t *testing.T) {
	for name, change := range map[string]func(y sleepers){
		"a velocity":      func(y sleepers) { y.throw(y.low, v3(0.01, 0, 0), geom.Vec3{}) },
		"a force":         func(y sleepers) { y.edit(y.low, func(s *State) { s.Force.X = 1 }) },
		"an impulse":      func(y sleepers) { y.ApplyImpulse(y.low, v3(1, 0, 0), y.at(y.low)) },
		"Wake":            func(y sleepers) { y.Wake(y.low) },
		"a teleport":      func(y sleepers) { y.edit(y.low, func(s *State) { s.Pose.Position.Z = 50 }) },
		"a removal":       func(y sleepers) { y.RemoveBody(y.low) },
		"a new mass":      func(y sleepers) { y.tune(y.low, func(b *Body) { b.Mass = 9 }) },
		"no sleep":        func(y sleepers) { y.tune(y.low, func(b *Body) { b.NoSleep = true }) },
		"no floor":        func(y sleepers) { y.RemoveCollider(y.Colliders(y.ground)[0]) },
		"a shifted floor": func(y sleepers) { y.edit(y.ground, func(s *State) { s.Pose.Position.X += 0.01 }) },
		"a moving floor":  func(y sleepers) { y.throw(y.ground, v3(0.01, 0, 0), geom.Vec3{}) },
		"a thinner floor": func(y sleepers) { _ = y.SetCollider(y.Colliders(y.ground)[0], cuboid(4, 0.99, 4)) },
		"a floor of air":  func(y sleepers) { _ = y.SetCollider(y.Colliders(y.ground)[0], cuboid(4, 1, 4).sensor()) },
		"a masked floor": func(y sleepers) {
			c := cuboid(4, 1, 4)
			c.Mask = 2
			_ = y.SetCollider(y.Colliders(y.ground)[0], c)
		},
		"a touch":     func(y sleepers) { y.add(Dynamic, v3(1, 0.5, 0), ball(0.5)) },
		"an intruder": func(y sleepers) { y.add(Static, v3(0.8, 0.5, 0), ball(0.5)) },
		"a link":      func(y sleepers) { y.link(y.low, y.add(Dynamic, v3(0, 9, 0), ball(0.5)), false) },
	} {
		t.Run(name, func(t *testing.T) {
			y := newSleepers(t)
			change(y)
			y.run(1)
			if y.State(y.high).Asleep || !slices.Contains(y.Moved(), y.high) {
				t.Error("the top of the stack sleeps on")
			}
			if !y.State(y.far).Asleep {
				t.Error("another island woke")
			}
		})
	}
}

func TestWhatLetsAnIslandSleep(t *testing.T) {
	for name, change := range map[string]func(y sleepers){
		"a trigger":   func(y sleepers) { y.add(Static, v3(0, 1, 0), ball(2).sensor()) },
		"a neighbour": func(y sleepers) { y.add(Dynamic, v3(1.6, 0.5, 0), cuboid(1, 1, 1)) },
		"a restore":   func(y sleepers) { _ = y.SetContacts(y.AppendContacts(nil)) },
		"no contacts": func(y sleepers) { _ = y.SetContacts(nil) },
		"a move undone": func(y sleepers) {
			y.edit(y.ground, func(s *State) { s.Pose.Position.X = 9 })
			y.edit(y.ground, func(s *State) { s.Pose.Position.X = 0 })
		},
		"a removal undone": func(y sleepers) {
			y.RemoveCollider(y.Colliders(y.ground)[0])
			made(y.AddCollider(y.ground, Key{Entity: 1}, cuboid(4, 1, 4)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			y := newSleepers(t)
			change(y)
			y.run(2)
			if !y.State(y.low).Asleep || slices.ContainsFunc(y.log, func(e Event) bool { return e.Kind == Exit }) {
				t.Errorf("asleep is %v, and heard %q", y.State(y.low).Asleep, y.heard())
			}
		})
	}
}

func TestAHoveringSleeperFallsWhenItHasWeight(t *testing.T) {
	y := newYard(t)
	id, hung := y.add(Dynamic, v3(0, 0, 0), ball(1)), y.add(Dynamic, v3(9, 0, 0), ball(1))
	y.edit(hung, func(s *State) { s.Asleep = true })
	y.tune(id, func(b *Body) { b.GravityScale = 0 })
	y.run(40)
	if !y.State(id).Asleep {
		t.Fatal("it does not sleep")
	}
	y.tune(id, func(b *Body) { b.GravityScale = 1 })
	y.run(60)
	y.near("the fall", y.at(id).Y, -9.81/2, 0.05)
	y.near("the fall of one put to sleep in the air", y.at(hung).Y, 0, 0)
}

func TestNewGravityWakesSleepers(t *testing.T) {
	y := newSleepers(t)
	y.Gravity.Y = 2
	y.run(60)
	y.near("the height", y.at(y.far).Y, 1.5, 0.05)
}

func TestADrivenBodyCarries(t *testing.T) {
	y := newSleepers(t)
	for i := range 120 {
		from := y.State(y.ground).Pose
		y.edit(y.ground, func(s *State) { s.Pose.Position.X = float32(i+1) * 0.0005 })
		if err := y.Drive(y.ground, from, tick); err != nil {
			t.Fatal(err)
		}
		y.run(1)
		if y.State(y.high).Asleep {
			t.Fatal("a passenger fell asleep")
		}
	}
	y.near("the platform's place", y.at(y.ground).X, float32(120)*0.0005, 1e-8)
	y.near("the passenger's place", y.at(y.high).X, 0.06, 0.003)
}

func TestLinkedBodiesMayBeExempt(t *testing.T) {
	y := newSleepers(t)
	y.link(y.low, y.high, true)
	y.run(90)
	y.near("the height", y.at(y.high).Y, 0.5, 0.01)
	y.unlink(y.low, y.high, true)
	y.run(90)
	if d := y.at(y.high).Distance(y.at(y.low)); d < 0.98 {
		t.Errorf("they are %v apart", d)
	}
}

func TestRemovalEndsContactsInOrder(t *testing.T) {
	y := newSleepers(t)
	if got := y.Touching(nil, Key{Entity: 2}); !slices.Equal(got, []Key{{Entity: 1}, {Entity: 3}}) {
		t.Errorf("the lower box touches %v", got)
	}
	if n := len(y.ContactPoints(nil)); n != 12 {
		t.Errorf("there are %d contact points", n)
	}
	y.RemoveBody(y.low)
	y.run(1)
	want := []Event{{Kind: Exit, A: Key{Entity: 1}, B: Key{Entity: 2}, BodyA: 1, BodyB: 2}, {Kind: Exit, A: Key{Entity: 2}, B: Key{Entity: 3}, BodyA: 2, BodyB: 3}}
	if !slices.Equal(y.log, want) {
		t.Errorf("heard %v", y.log)
	}
}

func TestTriggersSeeWhatPasses(t *testing.T) {
	for _, kind := range []Kind{Kinematic, Dynamic} {
		for _, speed := range []float32{2, 20, 500} {
			for _, swap := range []bool{false, true} {
				y := newYard(t)
				y.Gravity = geom.Vec3{}
				gate, shot := cuboid(0.02, 2, 2).sensor(), ball(0.05)
				if swap {
					gate, shot = cuboid(0.02, 2, 2), shot.sensor()
				}
				y.add(Static, v3(0, 0, 0), gate)
				id := y.add(kind, v3(-0.5, 0, 0), shot)
				y.throw(id, v3(speed, 0, 0), geom.Vec3{})
				y.run(30)
				if heard := y.heard(); heard != "EX" || y.State(id).Velocity.X != speed {
					t.Errorf("kind %d at %v m/s: heard %q, and its velocity is %v", kind, speed, heard, y.State(id).Velocity)
				}
			}
		}
	}
}

func TestATriggerSeesSleepersAndTeleports(t *testing.T) {
	y := newSleepers(t)
	zone := y.add(Static, v3(0, 2.2, 0), ball(0.5).sensor())
	for _, c := range []struct {
		x    float32
		want string
	}{{0, "E"}, {0.1, ""}, {5, "X"}} {
		y.edit(zone, func(s *State) { s.Pose.Position.X = c.x })
		y.run(1)
		if heard := y.heard(); heard != c.want {
			t.Errorf("at %v heard %q, want %q", c.x, heard, c.want)
		}
	}
}

func TestWildBodiesSpoilNothing(t *testing.T) {
	y := newSleepers(t)
	nan := float32(math.NaN())
	for _, bad := range []State{{Velocity: v3(nan, 0, 0)}, {Torque: v3(0, nan, 0)}, {Pose: collide.Pose{Position: v3(0, 2e6, 0)}}} {
		if y.SetState(y.low, bad) == nil {
			t.Errorf("%+v was taken", bad)
		}
	}
	if y.SetBody(y.low, Body{Mass: -1}) == nil || y.SetCollider(y.Colliders(y.low)[0], Collider{}) == nil {
		t.Error("a bad body or collider was taken")
	}
	gone := y.add(Dynamic, v3(0, 1-Extent, 0), ball(1))
	y.throw(gone, v3(0, -300, 0), geom.Vec3{})
	y.edit(y.high, func(s *State) { s.Force, s.Torque, s.Spin = v3(0, 3e38, 0), v3(3e38, 0, 3e38), v3(0, 3e38, 0) })
	y.run(1)
	if !slices.Equal(y.Lost(), []BodyID{gone}) || y.at(gone).Y != 1-Extent {
		t.Errorf("lost %v, at %v", y.Lost(), y.at(gone))
	}
	y.run(5)
	for _, id := range []BodyID{y.low, y.high, gone} {
		if s := y.State(id); s.check() != nil || len(y.Lost()) > 0 {
			t.Errorf("a body has %+v, and %v are lost", s, y.Lost())
		}
	}
}

func TestMassFollowsTheColliders(t *testing.T) {
	y := newYard(t)
	heavy := cuboid(1, 1, 1).at(2, 0, 0)
	heavy.Density = 3
	id := y.add(Dynamic, v3(0, 0, 0), cuboid(1, 1, 1), heavy, ball(5).sensor())
	y.near("the mass", y.Mass(id), 4, 1e-5)
	y.near("the centre", y.Center(id).X, 1.5, 1e-5)
	_, inverse := y.Response(id)
	y.near("the inertia about x", 1/inverse.XX, 4.0/6, 1e-4)
	y.near("the inertia about y", 1/inverse.YY, 4.0/6+1.5*1.5+3*0.5*0.5, 1e-4)

	y.Gravity = geom.Vec3{}
	y.throw(id, geom.Vec3{}, v3(0, math.Pi, 0))
	y.run(60)
	y.near("the origin after half a turn", y.at(id).X, 3, 1e-3)
	y.near("the centre after half a turn", y.Center(id).Distance(v3(1.5, 0, 0)), 0, 1e-4)
}
