package particles

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

type game struct {
	*app.App
	*Plugin
	t   rapid.TB
	log bytes.Buffer
}

func newGame(t rapid.TB) *game {
	g := &game{App: app.New(), Plugin: &Plugin{}, t: t}
	g.Log = app.NewLog(&g.log)
	g.ok(g.Use(&scene.Plugin{}, &render.Plugin{}, g.Plugin))
	return g
}

func (g *game) ok(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) of(e ecs.Entity) []Particle { return slices.Collect(g.Particles(e)) }

func (g *game) hash() uint64 {
	hash, err := g.Snapshots.Hash()
	g.ok(err)
	return hash
}

func vector(t *rapid.T, name string) geom.Vec3 {
	n := rapid.SliceOfN(rapid.IntRange(-10, 10), 3, 3).Draw(t, name)
	return geom.V3(float32(n[0]), float32(n[1]), float32(n[2]))
}

// flight solves dv/dt = gravity - drag*v from the origin.
func flight(v, gravity geom.Vec3, drag, t float32) (position, velocity geom.Vec3) {
	if drag == 0 {
		return v.Mul(t).Add(gravity.Mul(t * t / 2)), v.Add(gravity.Mul(t))
	}
	terminal, left := gravity.Mul(1/drag), math.Exp(-float64(drag*t))
	return terminal.Mul(t).Add(v.Sub(terminal).Mul(float32(1-left) / drag)), terminal.Add(v.Sub(terminal).Mul(float32(left)))
}

// Whatever the frames' lengths, particle n is born at n/rate and flies as the equation says.
func TestAStreamFollowsTheClosedForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGame(t)
		defer g.Close()
		emitter := Emitter{
			Rate: rapid.SampledFrom([]float32{7, 100, 3000}).Draw(t, "rate"), Lifetime: rapid.SampledFrom([]float32{0.03, 0.5, 2}).Draw(t, "lifetime"),
			Velocity: vector(t, "velocity"), Gravity: vector(t, "gravity"), Drag: rapid.SampledFrom([]float32{0, 0.5, 10, 1000}).Draw(t, "drag"),
		}
		place := scene.At(1, 2, 3).Rotated(geom.V3(0, 0, 1), math.Pi/2).Scaled(5)
		e, turned := g.World.Spawn(emitter, place), geom.V3(-emitter.Velocity.Y, emitter.Velocity.X, emitter.Velocity.Z)
		var now float64
		for _, ms := range rapid.SliceOfN(rapid.IntRange(0, 100), 1, 20).Draw(t, "frames") {
			g.ok(g.Step(time.Duration(ms) * time.Millisecond))
			now += float64(ms) / 1000
		}
		rate, live, numbers := float64(emitter.Rate), g.of(e), map[float64]bool{}
		for _, p := range live {
			number := (now - float64(p.Age)) * rate
			position, velocity := flight(turned, emitter.Gravity, emitter.Drag, p.Age)
			if p.Position.Distance(position.Add(place.Position)) > 2e-4 || p.Velocity.Distance(velocity) > 2e-4 || math.Abs(math.Remainder(number, 1)) > 0.01 {
				t.Fatalf("particle %v is %+v, want it %v from the emitter at %v", number, p, position, velocity)
			}
			numbers[math.Round(number)] = true
		}
		if want := min(now, float64(emitter.Lifetime)) * rate; math.Abs(float64(len(live))-want) > 1.01 || len(numbers) != len(live) || g.Stats() != (Stats{Live: len(live)}) {
			t.Fatalf("%d particles, %d of them different, want %v; %+v", len(live), len(numbers), want, g.Stats())
		}
	})
}

func TestSpreadAndVariationAreEven(t *testing.T) {
	for _, spread := range []float64{0.3, math.Pi / 2, math.Pi} {
		const n = 20_000
		g, axis := newGame(t), geom.V3(2, -1, 2).Normalize()
		defer g.Close()
		e := g.World.Spawn(Emitter{Lifetime: 2, Velocity: axis.Mul(4), Spread: float32(spread), LifetimeVariation: 0.5, SpeedVariation: 0.5})
		g.ok(g.Burst(e, n))
		g.ok(g.RunFrames(1))
		var direction geom.Vec3
		var speed, life float32
		for _, p := range g.of(e) {
			v, d := p.Velocity.Len(), p.Velocity.Normalize()
			if v < 1.999 || v > 4.001 || p.Lifetime < 1 || p.Lifetime > 2 || float64(d.Dot(axis)) < math.Cos(spread)-1e-5 {
				t.Fatalf("spread %v: %+v", spread, p)
			}
			direction, speed, life = direction.Add(d.Mul(1./n)), speed+v/n, life+p.Lifetime/n
		}
		// The centroid of a cap of the unit sphere is halfway up its height.
		centroid := axis.Mul(float32(1+math.Cos(spread)) / 2)
		if direction.Distance(centroid) > 0.015*float32(min(spread, 1)) || math.Abs(float64(speed)-3) > 0.02 || math.Abs(float64(life)-1.5) > 0.01 {
			t.Errorf("spread %v: mean direction %v (want %v), speed %v, lifetime %v", spread, direction, centroid, speed, life)
		}
	}
}

func TestAMovingEmitterLeavesAnEvenTrail(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	e := g.World.Spawn(Emitter{Rate: 1000}, scene.At(0, 0, 0))
	g.ok(g.RunFrames(1))
	g.OnTick("move", func(t systems.Tick) { g.scene.Transforms.Get(e).Position.X += 60 * t.Dt })
	for range 10 {
		g.ok(g.Step(25 * time.Millisecond))
	}
	for _, p := range g.of(e) {
		if want := max(60*(0.25-p.Age), 0); math.Abs(float64(p.Position.X-want)) > 1e-3 {
			t.Fatalf("%+v, want it at %v", p, want)
		}
	}
	if g.Stats().Live != 266 {
		t.Errorf("got %+v", g.Stats())
	}
}

func TestBurstsStayWhereTheyWereCalled(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	e, want := g.World.Spawn(Emitter{Lifetime: 0.5}), []int{1500, 0, 3, 1000}
	for x, n := range want {
		g.scene.Transforms.Get(e).Position.X = float32(x)
		g.ok(g.Burst(e, n))
	}
	g.World.Destroy(e)
	g.ok(g.RunFrames(25))
	got := make([]int, len(want))
	for _, p := range g.of(e) {
		got[int(p.Position.X)]++
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if g.ok(g.RunFrames(10)); g.Stats().Live != 0 || len(g.pools)+len(g.poolOf)+g.slots != 0 {
		t.Errorf("%+v in %d pools are left", g.Stats(), len(g.pools))
	}
}

func TestLimits(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	e := g.World.Spawn(Emitter{Capacity: 100})
	g.ok(g.Burst(e, 130))
	if g.ok(g.RunFrames(1)); g.Stats() != (Stats{Live: 100, Dropped: 30}) || g.log.Len() > 0 {
		t.Errorf("got %+v and %q", g.Stats(), &g.log)
	}
	for _, n := range []int{-1, MaxCapacity + 1} {
		if err := g.Burst(e, n); err == nil || !strings.Contains(err.Error(), "2097152") {
			t.Errorf("a burst of %d: %v", n, err)
		}
	}
	g.slots = MaxParticles - 64 // as if other emitters had the rest
	g.ok(g.Burst(g.World.Spawn(Emitter{}), 70))
	if g.ok(g.RunFrames(1)); g.Stats() != (Stats{Live: 164, Dropped: 36}) || !strings.Contains(g.log.String(), "8388608") {
		t.Errorf("got %+v and %q", g.Stats(), &g.log)
	}
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	for name, c := range map[string]struct {
		value any
		want  string
	}{
		"rate": {3e6, "over the limit of 2097152"}, "lifetime": {0.0, "more than 0"}, "spread": {45.0, "radians"},
		"capacity": {1e7, "limit of 2097152"}, "texture": {"nothing.png", "nothing.png: file does not exist"},
	} {
		if _, err := g.Registry.Create("Emitter", "/fire", map[string]any{name: c.value}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestBadSettingsFromGoAreReportedOnce(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	e, err := g.Registry.Place("/fire", Emitter{Rate: 60})
	g.ok(err)
	g.ok(g.RunFrames(5))
	g.Emitters.Get(e).Gravity.Y = float32(math.NaN())
	g.ok(g.RunFrames(5))
	if log := g.log.String(); g.Stats().Live != 5 || strings.Count(log, "/fire: the length of gravity is NaN") != 1 || !g.of(e)[0].Position.IsFinite() {
		t.Errorf("got %+v and %q", g.of(e), log)
	}
	g.Emitters.Get(e).Gravity.Y = 0
	if g.ok(g.RunFrames(5)); g.Stats().Live != 10 {
		t.Errorf("once mended: %+v", g.Stats())
	}
}

func fountain(rate float32) Emitter {
	return Emitter{Rate: rate, Velocity: geom.V3(0, 5, 0), Spread: 1, LifetimeVariation: 0.5, SpeedVariation: 0.5, Gravity: geom.V3(0, -9.8, 0), Drag: 0.3}
}

func TestWorkersAndKernelsChangeNothing(t *testing.T) {
	run := func(workers int, vector bool) []Particle {
		g := newGame(t)
		defer g.Close()
		g.Systems.SetWorkers(workers)
		g.kernels = simd.Select(vector)
		e := g.World.Spawn(fountain(40_000))
		for range 10 {
			g.ok(g.Burst(e, 100))
			g.ok(g.Step(100 * time.Millisecond))
		}
		return g.of(e)
	}
	if a, b := run(1, false), run(4, true); len(a) < 30_000 || !slices.Equal(a, b) {
		t.Errorf("%d and %d particles differ", len(a), len(b))
	}
}

func TestParticlesAreNoPartOfTheSimulation(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	e := g.World.Spawn(Emitter{Rate: 1000})
	g.ok(g.Step(time.Millisecond))
	var saved snapshot.Snapshot
	g.ok(g.Snapshots.Take(&saved))
	g.ok(g.Burst(e, 10))
	if g.ok(g.Step(10500 * time.Microsecond)); g.hash() != saved.Hash() || g.Stats().Live != 21 {
		t.Errorf("%+v changed the hash from %x to %x", g.Stats(), saved.Hash(), g.hash())
	}

	g.ok(g.Burst(g.World.Spawn(Emitter{}), 5))
	g.ok(g.Snapshots.Restore(&saved))
	heir := g.World.Spawn(Emitter{})
	if g.ok(g.Step(0)); len(g.of(e)) != 21 || len(g.of(heir)) != 0 || g.Stats().Live != 26 {
		t.Errorf("after a restore: %d, %d for a new emitter, and %+v", len(g.of(e)), len(g.of(heir)), g.Stats())
	}
}

func TestPausedParticlesHang(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	e := g.World.Spawn(fountain(600))
	g.ok(g.RunFrames(3))
	before := g.of(e)
	g.Systems.SetPaused(true)
	if g.ok(g.RunFrames(3)); len(before) != 30 || !slices.Equal(before, g.of(e)) {
		t.Errorf("%d particles, then %d", len(before), len(g.of(e)))
	}
}

func TestShortEffectsReuseTheirPools(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	effects := ecs.NewSpawner1[Emitter](g.World)
	frame := func() {
		e := effects.Spawn(Emitter{Lifetime: 0.1})
		g.ok(g.Burst(e, 50))
		g.World.Destroy(e)
		g.ok(g.RunFrames(1))
	}
	for range 20 {
		frame()
	}
	if n := testing.AllocsPerRun(50, frame); n != 0 || g.Stats().Live < 300 {
		t.Errorf("%v allocations in a frame, for %+v", n, g.Stats())
	}
}
