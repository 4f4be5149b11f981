package physics_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// shots returns a function that gives the projectiles' hits since its last call.
func (g game) shots() func() []physics.Event {
	reader := g.Events.LocalReader("test")
	return func() (hits []physics.Event) {
		for _, v := range reader.Read() {
			if v.Projectile {
				hits = append(hits, v)
			}
		}
		return hits
	}
}

func TestProjectileRange(t *testing.T) {
	for _, degrees := range []float32{15, 45, 70} {
		g := newGame(t)
		floor, shots := g.floor(), g.shots()
		sin, cos := geom.Sincos(geom.Radians(degrees))
		e := g.Fire(geom.V3(0, 0.002, 0), physics.Projectile{Velocity: geom.V3(25*cos, 25*sin, 0)})
		g.ticks(300)
		hits := shots()
		if len(hits) != 1 || hits[0].A != e || hits[0].B != floor || g.World.Alive(e) {
			t.Fatalf("got %+v, want one hit of the floor, which ends it", hits)
		}
		want := 25 * 25 * 2 * sin * cos / 9.81
		g.nearVec("the landing", hits[0].Point, geom.V3(want, 0, 0), want/1000)
	}
}

func TestProjectileDrag(t *testing.T) {
	for _, drag := range []float32{0.002, 0.05, 3} {
		g := newGame(t)
		fall := g.Fire(geom.Vec3{}, physics.Projectile{Drag: drag, Lifetime: 60})
		level := g.Fire(geom.Vec3{}, physics.Projectile{Drag: drag, GravityScale: physics.None, Velocity: geom.V3(40, 0, 0)})
		g.ticks(120)
		k := float64(drag)
		terminal := math.Sqrt(9.81 / k)
		dropped, flown := float32(math.Log(math.Cosh(2*9.81/terminal))/k), float32(math.Log(1+k*40*2)/k)
		g.near("the drop", -g.at(fall).Y, dropped, dropped/100)
		g.near("the level flight", g.at(level).X, flown, flown/100)
		g.ticks(1800)
		g.near("the terminal speed", -g.Projectiles.Read(fall).Velocity.Y, float32(terminal), float32(terminal)/500)
	}
}

func TestProjectilesNeverTunnel(t *testing.T) {
	sheet := physics.Collider{Points: []geom.Vec3{{Y: -50, Z: -50}, {Y: 50}, {Y: -50, Z: 50}}, Shape: physics.Mesh}
	pane := physics.Collider{Size: geom.V3(0.002, 50, 50)}
	oncoming := physics.RigidBody{Kinematic: true, Velocity: geom.V3(-30, 0, 0)}
	for name, wall := range map[string][]any{
		"sheet": {sheet}, "pane": {pane}, "oncoming sheet": {sheet, oncoming}, "oncoming pane": {pane, oncoming},
		"flying pane": {pane, physics.RigidBody{Velocity: oncoming.Velocity, GravityScale: physics.None}},
	} {
		g := newGame(t)
		g.spawn("/wall", append(wall, scene.At(10, 0, 0))...)
		shots := g.shots()
		const count = 200
		for i := range count {
			// Many end a tick exactly on the wall.
			speed := []float32{30, 60, 600, 1e5}[i%4]
			g.Fire(geom.V3(float32(i/8)*0.125, 0, 0), physics.Projectile{Velocity: geom.V3(speed, 0, 0), Radius: float32(i/4%2) * 0.05})
		}
		if g.ticks(30); len(shots()) != count {
			t.Errorf("%s: some of the %d passed through", name, count)
		}
	}
}

func TestProjectilesHitACharacterThatRunsAtThem(t *testing.T) {
	g := newGame(t)
	g.floor()
	runner := g.spawn("/runner", scene.At(15, 0, 0), physics.Character{})
	shots := g.shots()
	g.Fire(geom.V3(15, 1, 0), physics.Projectile{Owner: runner, Velocity: geom.V3(-1, 0, 0), GravityScale: physics.None})
	const count = 100
	for i := range count {
		g.Fire(geom.V3(float32(i)*0.03, 1, 0), physics.Projectile{Velocity: geom.V3(20, 0, 0), GravityScale: physics.None})
	}
	g.Characters.Get(runner).Walk = geom.V3(-9, 0, 0)
	g.ticks(50)
	if n := len(shots()); n != count || g.at(runner).X > 12 {
		t.Errorf("%d of %d hit the runner, who got to %v", n, count, g.at(runner))
	}
}

func TestProjectileKeepsMomentum(t *testing.T) {
	g := newGame(t)
	g.must(g.SetGravity(geom.Vec3{}))
	stuck, bounced := g.crate("/stuck", 5, 0, 0), g.crate("/bounced", 5, 0, 5)
	g.Fire(geom.Vec3{}, physics.Projectile{Velocity: geom.V3(50, 0, 0), Mass: 0.25})
	ball := g.Fire(geom.V3(0, 0, 5), physics.Projectile{Velocity: geom.V3(50, 0, 0), Mass: 0.25, Bounces: 1, Restitution: 1})
	g.ticks(10)
	g.nearVec("the velocity after a hit", g.Bodies.Read(stuck).Velocity, geom.V3(50*0.25/1.25, 0, 0), 0.01)
	g.nearVec("the velocity after a bounce", g.Bodies.Read(bounced).Velocity, geom.V3(2*50*0.25/1.25, 0, 0), 0.01)
	g.nearVec("the ball's velocity", g.Projectiles.Read(ball).Velocity, geom.V3(50*-0.75/1.25, 0, 0), 0.01)
}

func TestProjectileBouncesThenStaysAndExpires(t *testing.T) {
	g := newGame(t)
	g.floor()
	e := g.spawn("/grenade", scene.At(0, 5.1, 0), physics.Projectile{Radius: 0.1, Bounces: 2, Restitution: 0.6, Keep: true, Lifetime: 4})
	var heard []string
	for _, signal := range []string{"hit", "expire"} {
		_, err := g.Registry.Listen(e, signal, func([]any) error {
			heard = append(heard, signal)
			return nil
		})
		g.must(err)
	}
	g.ticks(62)
	var top float32
	for range 177 {
		g.ticks(1)
		top = max(top, g.at(e).Y-0.1)
	}
	g.near("the bounce", top, 5*0.6*0.6, 0.018)
	g.near("its resting height", g.at(e).Y, 0.1, 0.002)
	if g.ticks(1); g.World.Alive(e) || !slices.Equal(heard, []string{"hit", "hit", "hit", "expire"}) {
		t.Errorf("heard %v, and alive is %v after 4 s", heard, g.World.Alive(e))
	}
}

func TestBouncingProjectilesStayInAClosedMesh(t *testing.T) {
	g := newGame(t)
	g.spawn("/room", scene.At(300, 0, 0), physics.Collider{
		Points: []geom.Vec3{{X: 9}, {X: -1, Y: 2}, {X: -1, Y: -1, Z: 2}, {X: -1, Y: -1, Z: -2}}, Indices: []uint32{0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2},
	})
	var all []ecs.Entity
	for i := range 100 {
		way := geom.Euler(float32(i), float32(i*i), 0).Rotate(geom.V3(float32(1+i), 0, 0))
		all = append(all, g.Fire(geom.V3(300, 0, 0), physics.Projectile{Velocity: way, Bounces: 1e6, Restitution: float32(i%10+1) / 10, Radius: float32(i%3/2) * 0.05}))
	}
	g.ticks(150)
	for i, e := range all {
		if at := g.at(e); at.Y < -1 || at.Y > 2 || at.X < 299 || at.X > 309 || at.Abs().Z > 2 {
			t.Errorf("projectile %d got out, to %v", i, at)
		}
	}
}

func TestProjectilePassesOwnerTriggersAndOtherLayers(t *testing.T) {
	g := newGame(t)
	g.spawn("/tank", scene.At(2, 0, 0), physics.Collider{}, physics.RigidBody{Kinematic: true})
	gun := g.spawn("/tank/gun", scene.At(0, 1, 0))
	g.spawn("/zone", scene.At(4, 0, 0), physics.Collider{Trigger: true})
	g.spawn("/ghost", scene.At(6, 0, 0), physics.Collider{Layers: 2})
	target, shots := g.spawn("/target", scene.At(8, 0, 0), physics.Collider{}), g.shots()
	var by ecs.Entity
	_, err := g.Registry.Listen(target, "hit", func(args []any) error {
		by = g.Projectiles.Read(args[0].(ecs.Entity)).Owner
		return nil
	})
	g.must(err)
	// Its velocity is in the world, whatever its parent.
	turned := scene.At(0, 0, 0)
	turned.Rotation = geom.Euler(0, 1, 0)
	g.spawn("/shots", turned)
	shell := g.spawn("/shots/shell", physics.Projectile{Velocity: geom.V3(100, 0, 0), Owner: gun, Mask: 1, FaceVelocity: true, Keep: true})
	g.ticks(10)
	if hits := shots(); len(hits) != 1 || hits[0].B != target || hits[0].Owner != gun || by != gun {
		t.Errorf("got %+v by %v, want one hit of the target by the gun", hits, by)
	}
	g.nearVec("the shell", g.at(shell), geom.V3(7.5, -0.03, 0), 0.01)
	g.nearVec("its facing", g.scene.Forward(shell), geom.V3(1, 0, 0), 0.01)
}

func TestBadProjectileIsReportedOnceAndHarmsNoOther(t *testing.T) {
	g := newGame(t)
	bad := g.spawn("/bad", physics.Projectile{Velocity: geom.V3(float32(math.NaN()), 0, 0)})
	good := g.Fire(geom.Vec3{}, physics.Projectile{})
	if log := g.ticksWithErrors(60); strings.Count(log, "/bad: velocity") != 1 {
		t.Errorf("the log is %q", log)
	}
	g.Projectiles.Get(bad).Velocity = geom.Vec3{}
	g.ticksWithErrors(60)
	g.near("the mended one", g.at(bad).Y, -9.81/2, 0.01)
	g.near("the other", g.at(good).Y, -9.81*2, 0.01)
}

// hail is bouncing projectiles over hills and crates.
func hail(t testing.TB, count int, radius float32) game {
	g := newGame(t)
	g.spawn("/hills", hillyTerrain(65, 128), physics.Collider{})
	for i := range 20 {
		g.crate("", float32(i%5)*4-8, 3, float32(i/5)*4-8)
	}
	for i := range count {
		way := geom.Euler(float32(i), float32(i*i%1009), 0).Rotate(geom.V3(0, 0, float32(5+i%11)))
		g.Fire(geom.V3(float32(i%29)-14, 6, float32(i%31)-15), physics.Projectile{
			Velocity: way, Radius: radius, Mass: 0.05, Drag: 0.01, Bounces: i % 3 * 1000, Restitution: 1, Lifetime: 1000,
		})
	}
	return g
}

func TestProjectilesAreDeterministic(t *testing.T) {
	one, four := hail(t, 1100, 0), hail(t, 1100, 0)
	four.Systems.SetWorkers(4)
	one.ticks(30)
	four.ticks(30)
	var now snapshot.Snapshot
	four.must(four.Snapshots.Take(&now))
	file, err := four.Snapshots.Marshal(&now)
	four.must(err)
	loaded := newGame(t)
	saved, err := loaded.Snapshots.Unmarshal(file)
	loaded.must(err)
	loaded.must(loaded.Snapshots.Restore(saved))
	shots := one.shots()
	for _, g := range []game{one, four, loaded} {
		g.ticks(40)
	}
	if n := len(shots()); n < 300 || four.hash() != one.hash() || loaded.hash() != one.hash() {
		t.Errorf("after %d hits the hashes are %x, %x with 4 workers and %x after loading", n, one.hash(), four.hash(), loaded.hash())
	}
}

func TestSteadyFireAllocatesNothing(t *testing.T) {
	g := newGame(t)
	g.floor()
	g.crate("", 0, 0.5, 0)
	burst := func() {
		for i := range 20 {
			g.Fire(geom.V3(0, 3, 0), physics.Projectile{Velocity: geom.V3(float32(i), -40, 0), Mass: 0.001, Radius: float32(i%2) * 0.1})
		}
		_ = g.Systems.StepTick()
	}
	for range 30 {
		burst()
	}
	if n := testing.AllocsPerRun(20, burst); n != 0 {
		t.Errorf("%v allocations a tick", n)
	}
}

func BenchmarkProjectiles10000(b *testing.B) {
	for _, radius := range []float32{0, 0.05} {
		b.Run(fmt.Sprint("radius=", radius), func(b *testing.B) {
			g := hail(b, 10000, radius)
			var start snapshot.Snapshot
			g.must(g.Snapshots.Take(&start))
			for i := 0; b.Loop(); i++ {
				if i%40 == 39 { // before most have landed
					b.StopTimer()
					g.must(g.Snapshots.Restore(&start))
					b.StartTimer()
				}
				_ = g.Systems.StepTick()
			}
		})
	}
}
