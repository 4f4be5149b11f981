package particles

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

func TestBirthsKeepTheirTimetableAtAnyFrameRate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGame(t)
		defer g.Close()
		loop, prewarm := rapid.Bool().Draw(t, "loop"), rapid.SampledFrom([]float32{0, 0.5}).Draw(t, "prewarm")
		emitter := Emitter{Lifetime: 9, Delay: 0.0625, Duration: 0.25, Loop: loop, Prewarm: prewarm}
		stream, bursts := emitter, emitter
		stream.Rate, stream.RateOverTime = 4000, Curve{{X: 0, Y: 0}, {X: 1, Y: 1}}
		bursts.Bursts = []Burst{{Count: 1}, {At: 0.125, Count: 2, Repeat: 9, Every: 0.09375}}
		s, b := g.World.Spawn(stream), g.World.Spawn(bursts)
		now := float64(prewarm) - 0.0625
		for _, ms := range append(rapid.SliceOfN(rapid.IntRange(0, 100), 0, 12).Draw(t, "frames"), 0) {
			step := time.Duration(ms)*time.Millisecond + 7*time.Microsecond
			g.ok(g.Step(step))
			now += step.Seconds()
		}
		var want, got []float32
		var streamed float64
		for start := 0.0; start < now && (loop || start == 0); start += 0.25 {
			for _, at := range []float64{0, 0.125, 0.125, 0.21875, 0.21875} {
				if start+at <= now {
					want = append(want, float32(now-start-at))
				}
			}
			streamed += 500 * math.Pow(min((now-start)/0.25, 1), 2)
		}
		for _, p := range g.of(b) {
			got = append(got, p.Age)
		}
		slices.Sort(want)
		if slices.Sort(got); !slices.EqualFunc(got, want, func(a, b float32) bool { return near(a, b, 1e-5) }) {
			t.Fatalf("at %v the bursts are aged %v, want %v", now, got, want)
		}
		if live := g.StatsOf(s).Live; math.Abs(float64(live)-streamed) > 1.01 {
			t.Fatalf("at %v the stream has %d, want %v", now, live, streamed)
		}
	})
}

func TestStoppingRestartingAndSeeds(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	emitter := fountain(600)
	emitter.Seed, emitter.Duration, emitter.Lifetime = 7, 0.1, 0.2
	e := g.World.Spawn(emitter)
	g.ok(g.RunFrames(4))
	first := g.of(e)
	for name, again := range map[string]func(){
		"restart": func() { g.Restart(e) },
		"switch": func() {
			g.Emitters.Get(e).Stopped = true
			g.ok(g.RunFrames(1))
			g.Emitters.Get(e).Stopped = false
		},
		"another": func() { e = g.World.Spawn(emitter) },
	} {
		if g.StatsOf(e).Done {
			t.Errorf("%s: done too soon", name)
		}
		if g.ok(g.RunFrames(20)); !g.StatsOf(e).Done {
			t.Errorf("%s: not done", name)
		}
		again()
		if g.ok(g.RunFrames(4)); len(first) != 40 || !slices.Equal(first, g.of(e)) {
			t.Errorf("%s: %d and %d particles differ", name, len(first), len(g.of(e)))
		}
	}
}

func TestPrewarmingIsAsIfItHadRun(t *testing.T) {
	for _, planes := range [][]Plane{nil, {{Position: geom.V3(0, -0.5, 0), Kill: true}}} {
		g := newGame(t)
		defer g.Close()
		emitter := fountain(600)
		emitter.Seed, emitter.Planes = 1, planes
		ran := g.World.Spawn(emitter)
		g.ok(g.RunFrames(60))
		emitter.Prewarm = 1
		warmed := g.World.Spawn(emitter)
		g.ok(g.RunFrames(1))
		a, b := g.of(ran), g.of(warmed)
		for _, all := range [][]Particle{a, b} {
			slices.SortFunc(all, func(p, q Particle) int { return int(1e5 * (p.Age - q.Age)) })
		}
		if len(a) < 300 || !slices.EqualFunc(a, b, func(p, q Particle) bool { return p.Position.Distance(q.Position) < 1e-3 }) {
			t.Errorf("%d particles and %d prewarmed ones differ", len(a), len(b))
		}
	}
}

func TestALoadFindsSteadyEmittersRunningAndOthersOver(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	steady, blast := g.World.Spawn(Emitter{Rate: 100, Bursts: []Burst{{Count: 500}}}), g.World.Spawn(Effect{Source: "explosion"})
	smoke, off := g.World.Spawn(Effect{Source: "smoke"}), g.World.Spawn(Emitter{Rate: 60, Stopped: true})
	var saved snapshot.Snapshot
	g.ok(g.Snapshots.Take(&saved))
	g.ok(g.Snapshots.Restore(&saved))
	g.ok(g.RunFrames(1))
	if a, b, c := len(g.of(steady)), len(g.of(blast)), len(g.of(smoke)); a < 99 || a > 101 || b != 0 || c < 75 {
		t.Errorf("%d steady, %d of an explosion and %d of smoke", a, b, c)
	}
	g.Emitters.Get(off).Stopped = false
	if g.ok(g.RunFrames(3)); len(g.of(off)) != 3 {
		t.Errorf("one that was switched on later has %d", len(g.of(off)))
	}
}

func TestATeleportLeavesNoTrail(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	parent, e := g.World.Spawn(scene.At(0, 0, 0)), g.World.Spawn(Emitter{Rate: 1000, RatePerMetre: 10, Inherit: 1})
	if err := g.World.SetParent(e, parent); err != nil {
		t.Fatal(err)
	}
	ticks := 0
	g.OnTick("jump", func(systems.Tick) {
		if ticks++; ticks == 4 {
			g.scene.Transforms.Get(parent).Position.X = 100
			g.scene.Teleport(parent)
		}
	})
	for range 3 {
		g.ok(g.Step(50 * time.Millisecond))
	}
	for _, p := range g.of(e) {
		if !near(p.Position.X, 0, 1e-3) && !near(p.Position.X, 100, 1e-3) || len(g.of(e)) > 150 {
			t.Fatalf("%+v among %d", p, len(g.of(e)))
		}
	}
}

func TestWhatAMovingEmitterGivesItsParticles(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	trail := g.World.Spawn(Emitter{RatePerMetre: 10, Inherit: 0.5})
	aura := g.World.Spawn(Emitter{LocalSpace: true, Offset: geom.V3(1, 0, 0), Gravity: geom.V3(0, -2, 0), Bursts: []Burst{{Count: 1}}})
	g.ok(g.Step(0))
	g.scene.Transforms.Get(aura).Rotation = geom.AxisAngle(geom.V3(0, 0, 1), math.Pi/2)
	g.scene.Transforms.Get(aura).Position.Z = 4
	g.OnTick("move", func(t systems.Tick) { g.scene.Transforms.Get(trail).Position.X += 6 * t.Dt })
	g.ok(g.RunFrames(30))
	if all := g.of(trail); len(all) < 28 || len(all) > 30 || !near(all[0].Velocity.X, 3, 1e-3) {
		t.Errorf("three metres left %+v", all)
	}
	// It has turned and moved with its emitter, and still falls down.
	if p := g.of(aura)[0]; p.Position.Distance(geom.V3(0, 0.75, 4)) > 1e-3 {
		t.Errorf("got %+v", p)
	}
}
