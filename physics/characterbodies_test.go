package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/pick"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// drive moves a kinematic body at a velocity, as a script or the step would.
func (g game) drive(e ecs.Entity, velocity geom.Vec3, byScript bool) {
	if !byScript {
		g.Bodies.Get(e).Velocity = velocity
		return
	}
	g.Systems.Remove("drive")
	g.Systems.Add(systems.TickGame, "drive", func(t systems.Tick) {
		at := &g.scene.Transforms.Get(e).Position
		*at = at.Add(velocity.Mul(t.Dt))
	})
}

func TestCharacterRidesPlatformsAndLifts(t *testing.T) {
	each(t, []bool{false, true}, func(g game, byScript bool) {
		lift := g.block(-2, -0.2, -2, 2, 0, 2, physics.RigidBody{Kinematic: true})
		h, other := g.hero(1, 0, 0, physics.Character{}), g.hero(0.3, 0, 0, physics.Character{})
		for _, velocity := range []geom.Vec3{{X: 6}, {Y: 30}, {Y: -30}, {X: -3, Y: 2, Z: 1}} {
			g.drive(lift, velocity, byScript)
			h.run(geom.Vec3{}, 0.5, h.staysGrounded, func() {
				g.nearVec("its place on the lift", h.feet().Sub(g.at(lift)), geom.V3(1, 0.1, 0), 0.001)
				g.nearVec("its neighbour's", other.feet().Sub(g.at(lift)), geom.V3(0.3, 0.1, 0), 0.001)
				g.nearVec("its velocity", h.c().Velocity(), velocity, 0.01)
			})
		}
		h.c().Jump(1)
		var peak float32
		h.run(geom.Vec3{}, 1, func() { peak = max(peak, h.feet().Y-g.at(lift).Y-0.1) })
		g.near("a jump, as seen from the lift", peak, 1, 0.002)
		g.nearVec("where it lands", h.feet().Sub(g.at(lift)), geom.V3(1, 0.1, 0), 0.06)
		h.staysGrounded()
	})
}

func TestCharacterTurnsWithATurntable(t *testing.T) {
	g := newGame(t)
	table := g.spawn("", scene.At(0, -0.5, 0), physics.Collider{Shape: physics.Cylinder, Size: geom.V3(8, 1, 8)}, physics.RigidBody{Kinematic: true})
	g.spawn("/team", scene.At(5, 1, 0).Rotated(geom.V3(0, 1, 0), math.Pi).Scaled(2))
	h := hero{g, g.spawn("/team/hero", scene.At(1, -0.5, 0), physics.Character{})}
	g.ticks(2)
	g.Bodies.Get(table).AngularVelocity = geom.V3(0, math.Pi/2, 0)
	h.run(geom.Vec3{}, 5, h.staysGrounded)
	g.nearVec("its feet after a turn and a quarter", h.feet(), geom.V3(0, 0, -3), 0.01)
	g.nearVec("its facing", g.scene.Forward(h.e), geom.V3(-1, 0, 0), 0.01)
}

func TestCharacterIsPushedButNotThroughAWall(t *testing.T) {
	g := newGame(t)
	g.floor()
	g.sheet(geom.V3(4, 0, -9), geom.V3(0, 0, 18), geom.V3(0, 4, 0), 3, 2)
	ram := g.block(-3, 0, -5, -1, 3, 5, physics.RigidBody{Kinematic: true})
	h := g.hero(0, 0, 0, physics.Character{})
	g.drive(ram, geom.V3(3, 0, 0), true)
	h.run(geom.V3(-2, 0, 0), 1, h.staysGrounded)
	g.nearVec("its feet", h.feet(), geom.V3(2.35, 0, 0), 0.002)
	h.run(geom.Vec3{}, 2, func() {
		if feet := h.feet(); feet.X > 3.66 || feet.Y < -0.01 {
			t.Errorf("it was crushed to %v", feet)
		}
	})
}

func TestCharacterPushesWithALimitedForce(t *testing.T) {
	// Friction holds a crate with 0.6 of its weight.
	each(t, []float32{0.5, 50, 150, 200}, func(g game, mass float32) {
		g.floor()
		crate := g.spawn("", scene.At(0.85, 0.5, 0), physics.Collider{}, physics.RigidBody{Mass: mass})
		h := g.hero(0, 0, 0, physics.Character{})
		h.run(geom.V3(2, 0, 0), 1, h.staysGrounded)
		gain := max(1000/mass-0.6*9.81, 0)
		// Once it keeps up, friction still takes its share of each tick's push.
		g.near("the crate's speed", g.Bodies.Read(crate).Velocity.X, min(gain, 2-0.6*9.81/60), 0.05)
		g.nearVec("the crate, from the feet", g.at(crate).Sub(h.feet()), geom.V3(0.85, 0.5, 0), 0.02)
	})
}

func TestCharacterStandsOnBodies(t *testing.T) {
	each(t, []float32{0.2, 30}, func(g game, mass float32) {
		g.floor()
		crate := g.spawn("", scene.At(0, 0.5, 0), physics.Collider{}, physics.RigidBody{Mass: mass})
		h := g.hero(0.2, 2, 0, physics.Character{})
		h.run(geom.Vec3{}, 2)
		g.nearVec("its feet", h.feet(), geom.V3(0.2, 1, 0), 0.02)
		if h.c().Ground() != crate || g.Bodies.Read(crate).Velocity.Len() > 0.01 {
			g.t.Errorf("it stands on %v, and the crate is %+v", h.c().Ground(), g.Bodies.Read(crate))
		}
	})

	g := newGame(t)
	g.floor()
	g.block(-0.1, 0, -1, 0.1, 0.4, 1)
	plank := g.block(-2, 0.4, -0.5, 2, 0.5, 0.5, physics.RigidBody{Mass: 30})
	h := g.hero(1.5, 0.5, 0, physics.Character{})
	h.run(geom.Vec3{}, 1.5)
	if h.feet().Y > 0.3 || h.c().Ground() != plank {
		t.Fatalf("its weight left it at %v on a seesaw", h.feet())
	}
	g.spawn("", scene.At(-1.5, 1.4, 0), physics.Collider{}, physics.RigidBody{Mass: 400})
	var peak float32
	h.run(geom.Vec3{}, 1.2, func() { peak = max(peak, h.feet().Y) })
	if peak < 0.7 {
		t.Errorf("a heavier crate lifted it only to %v", peak)
	}
}

func TestCharactersMeet(t *testing.T) {
	g := newGame(t)
	g.floor()
	a, b := g.hero(-1, 0, 0, physics.Character{}), g.hero(1, 0, 0, physics.Character{})
	ghost := g.hero(-3, 0, 0, physics.Character{Layers: 2, Mask: 1})
	a.c().Mask, b.c().Mask = 1, 1
	b.c().Walk, ghost.c().Walk = geom.V3(-4, 0, 0), geom.V3(6, 0, 0)
	a.run(geom.V3(4, 0, 0), 1)
	g.nearVec("one", a.feet(), geom.V3(-0.35, 0, 0), 0.002)
	g.nearVec("the other", b.feet(), geom.V3(0.35, 0, 0), 0.002)
	g.nearVec("one on another layer", ghost.feet(), geom.V3(3, 0, 0), 0.002)

	var crowd []ecs.Entity
	for range 12 {
		crowd = append(crowd, g.spawn("", scene.At(0, 0, 20), physics.Character{}))
	}
	g.ticks(60)
	for i, e := range crowd {
		g.near("the height of one of a crowd", g.at(e).Y, 0, 0.001)
		for _, f := range crowd[:i] {
			if d := g.at(e).Distance(g.at(f)); d < 0.69 {
				t.Fatalf("two that were made on one spot are %v m apart", d)
			}
		}
	}
}

func TestCharacterIsSensedFoundAndStruck(t *testing.T) {
	g := newGame(t)
	g.floor()
	g.spawn("/coin", scene.At(2, 1, 0), physics.Collider{Trigger: true})
	g.spawn("/wall", scene.At(5, 1, 0), physics.Collider{Size: geom.V3(1, 2, 4)})
	h := hero{g, g.spawn("/hero", scene.At(0, 0.25, 0), physics.Character{})}
	g.spawn("/hero/shield", scene.At(0.3, 1, 0.4), physics.Collider{Size: geom.V3(0.1, 0.5, 0.5)})
	if hit, ok := g.RayCast(geom.V3(0, 5, 0), geom.V3(0, -1, 0), physics.Unlimited, physics.Query{}); !ok || hit.Entity != h.e || hit.Body != h.e {
		t.Fatalf("before the first tick a ray finds %v", hit)
	} else {
		g.near("its head", hit.Point.Y, 2.05, 1e-4)
	}

	var heard []string
	for _, signal := range []string{"enter", "exit", "hit", "landed"} {
		_, err := g.Registry.Listen(h.e, signal, func(args []any) error {
			i := slices.IndexFunc(args, func(arg any) bool { _, ok := arg.(ecs.Entity); return ok })
			heard = append(heard, signal+" "+g.Registry.Path(args[i].(ecs.Entity)))
			return nil
		})
		g.must(err)
	}
	h.run(geom.Vec3{}, 0.5)
	h.run(geom.V3(4, 0, 0), 1.5)
	h.run(geom.V3(-1, 0, 0), 0.2)
	h.c().Walk = geom.Vec3{}
	ball := g.spawn("/ball", scene.At(3.95, 1.2, -3), physics.Collider{Shape: physics.Sphere, Size: geom.V3(0.2, 0.2, 0.2), Restitution: 1},
		physics.RigidBody{Velocity: geom.V3(0, 0, 30), GravityScale: physics.None})
	g.ticks(12)
	want := "landed /floor, enter /floor, enter /coin, exit /coin, hit /wall, enter /wall, exit /wall, enter /ball, hit /ball, exit /ball"
	if got := strings.Join(heard, ", "); got != want {
		t.Errorf("it heard\n%s, want\n%s", got, want)
	}
	g.near("the ball's speed", g.Bodies.Read(ball).Velocity.Z, -30, 0.5)

	g.World.Destroy(h.e)
	if hit, _ := g.RayCast(geom.V3(3.95, 5, 0), geom.V3(0, -1, 0), physics.Unlimited, physics.Query{}); hit.Point.Y > 0.001 {
		t.Errorf("once it is destroyed a ray finds %v", hit)
	}
}

func TestAProjectileStrikesACharacter(t *testing.T) {
	g := newGame(t)
	g.floor()
	h, events := g.hero(0, 0, 0, physics.Character{}), g.Events.Reader("test")
	g.Fire(geom.V3(-3, 1, 0), physics.Projectile{Velocity: geom.V3(400, 0, 0)})
	g.ticks(1)
	if !slices.ContainsFunc(events.Read(), func(v physics.Event) bool { _, ok := v.Other(h.e); return ok && v.Kind == physics.Struck }) {
		t.Error("nothing struck it")
	}
}

func TestCharacterComesUpThroughTerrain(t *testing.T) {
	g := newGame(t)
	g.spawn("", render.Terrain{Size: geom.V3(20, 1, 20), Heights: []float32{-1, 5, 5, 5, 5, 5, 5, 5, 5}}, physics.Collider{})
	for _, x := range []float32{0, 3} {
		h := g.hero(x, 0, 0, physics.Character{})
		h.run(geom.Vec3{}, 0.1, h.staysGrounded)
		g.nearVec("its feet", h.feet(), geom.V3(x, 5, 0), 1e-4)
	}
}

// Crates, a spinning bar and each other press the characters against thin walls.
func TestJostledCharactersStayOutOfTheLevel(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		g, dice := newGame(t), rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		within := func(most float32) float32 { return most * (2*dice.Float32() - 1) }
		g.sheet(geom.V3(-2, 0, -2), geom.V3(0, 0, 4), geom.V3(4, 0, 0), 2, 2)
		for _, at := range []float32{-2, 2} {
			g.sheet(geom.V3(at, 0, -2), geom.V3(0, 0, 4), geom.V3(0, 20, 0), 1, 1)
			g.block(-2, 0, at-0.001, 2, 20, at+0.001)
		}
		bar := scene.At(within(1), 1+within(1), within(1))
		g.spawn("", bar, physics.Collider{Size: geom.V3(5, 0.5, 0.5)}, physics.RigidBody{Kinematic: true, AngularVelocity: geom.V3(within(3), within(9), within(3))})
		g.crate("", within(1), 2.5, within(1))
		var crowd [4]ecs.Entity
		for i := range crowd {
			crowd[i] = g.spawn("", scene.At(within(1.6), 0, within(1.6)), physics.Character{})
		}
		for tick := range 40 {
			for _, e := range crowd {
				if c := g.Characters.Get(e); tick%20 == 0 {
					c.Walk = geom.V3(within(9), 0, within(9))
					c.Jump(within(1))
				}
			}
			g.ticks(1)
			for _, e := range crowd {
				if at := g.at(e); !(max(at.X, -at.X, at.Z, -at.Z) < 1.655 && at.Y > -0.005) {
					r.Fatalf("at tick %d one is at %v", tick, at)
				}
			}
		}
	})
}

func TestABadCharacterIsNamedAndLeftOut(t *testing.T) {
	nan := float32(math.NaN())
	for want, parts := range map[string][]any{
		"radius is -1":     {physics.Character{Radius: -1}},
		"walk is":          {physics.Character{Walk: geom.V3(nan, 0, 0)}},
		"mass is NaN":      {physics.Character{Mass: nan}},
		"cannot also have": {physics.Character{}, physics.Collider{Trigger: true}},
	} {
		g := newGame(t)
		g.floor()
		good := g.hero(-1, 0, 0, physics.Character{Walk: geom.V3(3, 0, 0)})
		good.c().Move(geom.V3(nan, 0, 0))
		bad := g.spawn("/bad", append(parts, scene.At(0, 1, 0))...)
		if log := g.ticksWithErrors(38); strings.Count(log, "/bad") != 1 || !strings.Contains(log, want) {
			t.Errorf("the log has %q, want %q once", log, want)
		}
		g.nearVec("another", good.feet(), geom.V3(1, 0, 0), 0.001)
		g.Colliders.Remove(bad)
		*g.Characters.Get(bad) = physics.Character{Height: 2, Radius: 0.3, Mass: 1, GravityScale: 1, Layers: 1, Mask: 1}
		g.ticksWithErrors(40)
		g.near("its height once it is mended", g.at(bad).Y, 0, 0.001)
	}
}

// town is n characters that wander among stairs, crates and a turntable, on flat
// or hilly ground.
func town(t testing.TB, n int, hilly bool) game {
	g, dice := newGame(t), rand.New(rand.NewPCG(1, 2))
	side := int(math.Ceil(math.Sqrt(float64(n))))
	size := 3 * float32(side)
	if g.floor(); hilly {
		var points []geom.Vec3
		at := func(x, z int) geom.Vec3 {
			return geom.V3(float32(x), 0.3+0.3*float32(math.Sin(float64(x)/2)*math.Cos(float64(z)/3)), float32(z))
		}
		for x := -4; x < 3*side+4; x++ {
			for z := -4; z < 3*side+4; z++ {
				points = append(points, at(x, z), at(x, z+1), at(x+1, z), at(x+1, z), at(x, z+1), at(x+1, z+1))
			}
		}
		g.spawn("", physics.Collider{Shape: physics.Mesh, Points: points})
	}
	g.spawn("", scene.At(5, 0.1, 5), physics.Collider{Size: geom.V3(5, 0.2, 5)}, physics.RigidBody{Kinematic: true, AngularVelocity: geom.V3(0, 1, 0)})
	for i := range n / 10 {
		x, z := size*dice.Float32(), size*dice.Float32()
		for _, step := range []float32{0, 1, 2} {
			g.block(x+0.3*step, 0, z, x+2, 0.2*(step+1), z+2)
		}
		if i < 6 {
			g.crate("", x+1.5, 1.2, z+1)
		}
	}
	for i := range n {
		g.spawn("", scene.At(3*float32(i%side), 0.7, 3*float32(i/side)), physics.Character{})
	}
	all := ecs.NewQuery1[physics.Character](g.World)
	g.Systems.Add(systems.TickAI, "wander", func(t systems.Tick) {
		for e, c := range all.Each() {
			i := uint64(e.Index())
			sin, cos := geom.Sincos(float32((g.Systems.Clock().Tick*(1+i%2)+37*i)%240) * math.Pi / 120)
			if c.Walk = geom.V3(3*cos, 0, 3*sin); (g.Systems.Clock().Tick+i)%240 == 0 {
				c.Jump(1)
			}
		}
	})
	return g
}

func TestCharactersAreDeterministic(t *testing.T) {
	one, four, loaded := town(t, 80, false), town(t, 80, false), town(t, 80, false)
	four.Systems.SetWorkers(4)
	for range 4 {
		one.ticks(35)
		four.ticks(35)
		four.RayCast(geom.V3(0, 9, 0), geom.V3(0, -1, 0), physics.Unlimited, physics.Query{})
		loaded.ticks(35)
		if a, b, c := one.hash(), four.hash(), loaded.hash(); a != b || a != c {
			t.Fatalf("the hash is %x on one worker, %x on four and %x after a load", a, b, c)
		}
		loaded = town(t, 80, false)
		var state snapshot.Snapshot
		one.must(one.Snapshots.Take(&state))
		data, err := one.Snapshots.Marshal(&state)
		one.must(err)
		saved, err := loaded.Snapshots.Unmarshal(data)
		one.must(err)
		one.must(loaded.Snapshots.Restore(saved))
	}
}

func TestCharactersDoNotAllocate(t *testing.T) {
	g := town(t, 36, true)
	g.ticks(250)
	if n := testing.AllocsPerRun(30, func() { _ = g.Systems.StepTick() }); n != 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}

func BenchmarkCharacters(b *testing.B) {
	for _, ground := range []string{"boxes", "mesh"} {
		b.Run(ground, func(b *testing.B) {
			g := town(b, 1000, ground == "mesh")
			g.ticks(60)
			b.ReportAllocs()
			for b.Loop() {
				_ = g.Systems.StepTick()
			}
		})
	}
}

func TestCamerasStopAtWallsOnly(t *testing.T) {
	g := newGame(t)
	target := g.spawn("/hero", physics.Character{})
	g.spawn("/hero/shield", scene.At(0, 1, 1), physics.Collider{})
	g.spawn("", scene.At(0, 0, 2), physics.Character{})
	g.spawn("", scene.At(0, 1, 3), physics.Collider{Trigger: true})
	g.crate("", 0, 1, 4)
	wall := g.block(-5, 0, 6.2, 5, 5, 7)
	sweep, before := ecs.Resource[pick.Obstacles](g.World).Sweep, g.hash()
	g.near("the free share", sweep(geom.V3(0, 1, 0), geom.V3(0, 1, 10), 0.2, target), 0.6, 1e-3)
	g.near("the share away from the wall", sweep(geom.V3(0, 1, 6.1), geom.V3(0, 1, 0), 0.2, target), 1, 0)
	if g.hash() != before {
		t.Error("a camera changed the simulation")
	}
	g.World.Destroy(wall)
	g.near("the share without the wall", sweep(geom.V3(0, 1, 0), geom.V3(0, 1, 10), 0.2, target), 1, 0)
}
