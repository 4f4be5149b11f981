package tween_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
	"github.com/carina-engine/carina/tween"
)

type Lamp struct {
	Power float64 `min:"0"`
	Bulbs int
	Tint  geom.Color
	Label string
	Watts float32 `carina:",readonly"`
}

type game struct {
	*app.App
	*tween.Plugin
	t rapid.TB
}

func newGame(t rapid.TB) game {
	g := game{app.New(), &tween.Plugin{}, t}
	g.must(g.Use(&scene.Plugin{}, g.Plugin))
	registry.Component[Lamp](g.Registry).Check(func(l *Lamp) error {
		if l.Bulbs == 13 {
			return fmt.Errorf("%d is unlucky", l.Bulbs)
		}
		return nil
	}).Class("Node")
	return g
}

func (g game) must(err error) {
	if g.t.Helper(); err != nil {
		g.t.Fatalf("%v", err)
	}
}

func (g game) lamp() ecs.Entity {
	e, err := g.Registry.Spawn("Lamp", nil)
	g.must(err)
	return e
}

func (g game) start(e ecs.Entity, to tween.To, seconds float64, options tween.Options) *registry.Future[bool] {
	g.t.Helper()
	f, err := g.Start(e, to, seconds, options)
	g.must(err)
	return f
}

func (g game) ticks(n int)             { g.must(g.RunFrames(n)) }
func (g game) read(e ecs.Entity) *Lamp { return ecs.NewMap[Lamp](g.World).Read(e) }

func state(f *registry.Future[bool]) string {
	if arrived, _ := f.Result(); f.Done() {
		return fmt.Sprint(arrived)
	}
	return "waiting"
}

func (g game) expect(got, want any) {
	if g.t.Helper(); fmt.Sprint(got) != fmt.Sprint(want) {
		g.t.Errorf("got %v, want %v", got, want)
	}
}

func TestCurves(t *testing.T) {
	for ease, want := range map[tween.Ease]float64{
		tween.Linear: 0.25, tween.InQuad: 1.0 / 16, tween.OutQuad: 7.0 / 16, tween.InOutQuad: 1.0 / 8, tween.OutCubic: 37.0 / 64,
		tween.InQuart: 1.0 / 256, tween.OutSine: math.Sin(math.Pi / 8), tween.InOutSine: (1 - math.Sqrt(0.5)) / 2,
		tween.InExpo: (math.Sqrt(32) - 1) / 1023, tween.OutCirc: math.Sqrt(7) / 4, tween.OutBounce: 121.0 / 256,
	} {
		if got := ease.At(0.25); math.Abs(got-want) > 1e-12 {
			t.Errorf("%s at a quarter is %v, want %v", ease.Names()[ease], got, want)
		}
	}
	for ease := range tween.InOutBounce + 1 {
		name, last, most := ease.Names()[ease], 0.0, 0.0
		for i := range 10001 {
			x := ease.At(float64(i) / 10000)
			if !(math.Abs(x-last) < 0.02) {
				t.Fatalf("%s jumps from %v to %v at step %d", name, last, x, i)
			}
			last, most = x, max(most, x-1, -x)
		}
		overshoots := strings.HasSuffix(name, "Back") || strings.HasSuffix(name, "Elastic")
		if last != 1 || overshoots != (most > 1e-9) || ease == tween.OutBack && math.Abs(most-0.1) > 1e-4 {
			t.Errorf("%s ends at %v and overshoots by %v", name, last, most)
		}
	}
}

func TestTimingFollowsAModelInWholeTicks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGame(t)
		length, delay := rapid.IntRange(1, 7).Draw(t, "length"), rapid.IntRange(0, 4).Draw(t, "delay")
		o := tween.Options{Delay: float64(delay) / 60, Repeat: rapid.IntRange(0, 3).Draw(t, "repeat"), PingPong: rapid.Bool().Draw(t, "pingPong"), Ease: tween.InQuad}
		steps := make([]int, delay)
		for range o.Repeat + 1 {
			for i := range length {
				steps = append(steps, i+1)
			}
			for i := length - 1; o.PingPong && i >= 0; i-- {
				steps = append(steps, i)
			}
		}
		e := g.lamp()
		f := g.start(e, tween.To{"power": length * length}, float64(length)/60, o)
		for i, step := range steps {
			g.expect(state(f), "waiting")
			if g.ticks(1); math.Abs(g.read(e).Power-float64(step*step)) > 1e-9 {
				t.Fatalf("after tick %d the power is %v, want %d", i+1, g.read(e).Power, step*step)
			}
		}
		g.expect(state(f), true)
	})
}

func TestEachKindOfMember(t *testing.T) {
	g := newGame(t)
	e := g.lamp()
	g.start(e, tween.To{
		"position": geom.V3(0, 4, 0), "scale": 3, "rotation": geom.AxisAngle(geom.V3(0, 1, 0), 2*math.Pi-1),
		"Lamp": tween.To{"bulbs": 7, "tint": "#ff0000"},
	}, 1, tween.Options{})
	g.ticks(15)
	at := ecs.NewMap[scene.Transform](g.World).Read(e)
	g.expect([]any{at.Position, at.Scale, g.read(e).Bulbs, g.read(e).Tint}, "[{0 1 0} {1.5 1.5 1.5} 2 {0.25 0 0 0.25}]")
	if yaw := at.Rotation.Euler().Y; math.Abs(float64(yaw)+0.25) > 1e-5 {
		t.Errorf("the yaw is %v, want a quarter of the short way", yaw)
	}
	g.must(g.Stop(e))
	g.start(e, tween.To{"euler": []any{0, 4*math.Pi - 0.25, 0}}, 1, tween.Options{})
	if g.ticks(5); math.Abs(float64(at.Rotation.Euler().Y)+0.25-math.Pi/3) > 1e-4 {
		t.Errorf("angles do not make whole turns: %v", at.Rotation.Euler())
	}
}

func TestOvershootStaysInRange(t *testing.T) {
	g := newGame(t)
	e := g.lamp()
	f := g.start(e, tween.To{"power": 5, "bulbs": 20}, 1, tween.Options{Ease: tween.InBack})
	for range 60 {
		if g.ticks(1); g.read(e).Power < 0 || g.read(e).Bulbs == 13 {
			t.Fatalf("the lamp is %v", *g.read(e))
		}
	}
	g.expect([]any{state(f), g.read(e).Power, g.read(e).Bulbs, g.Err()}, "[true 5 20 <nil>]")
}

func TestEnds(t *testing.T) {
	g := newGame(t)
	a, b, c, d := g.lamp(), g.lamp(), g.lamp(), g.lamp()
	start := func(e ecs.Entity) *registry.Future[bool] {
		return g.start(e, tween.To{"power": 8, "bulbs": 8}, 8.0/60, tween.Options{})
	}
	replaced, stopped, destroyed, stripped := start(a), start(b), start(c), start(d)
	g.ticks(2)
	replacement := g.start(a, tween.To{"power": 0}, 0, tween.Options{})
	g.must(g.Stop(b, "Lamp"))
	g.World.Destroy(c)
	ecs.NewMap[Lamp](g.World).Remove(d)
	heir := g.lamp()
	g.ticks(1)
	g.expect([]string{state(replaced), state(replacement), state(stopped), state(destroyed), state(stripped)}, "[waiting true false false false]")
	power, _ := g.Running(a, "power")
	some, _ := g.Running(a)
	g.ticks(9)
	g.expect([]any{power, some, state(replaced), g.read(a).Power, g.read(a).Bulbs, g.read(b).Bulbs, g.read(heir).Bulbs}, "[false true false 0 8 2 0]")
}

func TestMistakesChangeNothing(t *testing.T) {
	g := newGame(t)
	e := g.lamp()
	before, _ := g.Snapshots.Hash()
	for want, to := range map[string]tween.To{
		`did you mean "power"`: {"bulbs": 1, "powr": 1}, "not a number": {"label": "x"}, "read-only": {"watts": 1}, "unlucky": {"bulbs": 13},
		"below the least": {"power": -1}, "finite": {"position": []any{math.NaN(), 0, 0}}, "at least one": {}, "lookAt: is not": {"lookAt": 1},
		`Lamp has no property "position"`: {"Lamp": tween.To{"position": 1}},
	} {
		if _, err := g.Start(e, to, 1, tween.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", to, err, want)
		}
	}
	for _, o := range []tween.Options{{Delay: math.NaN()}, {Repeat: -1}, {Loop: true}, {Ease: 200}} {
		if _, err := g.Start(e, tween.To{"power": 1}, 0, o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
	after, _ := g.Snapshots.Hash()
	g.expect(after, before)
}

func TestARestoredGameGoesOnAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, other := newGame(t), newGame(t)
		lamps := []ecs.Entity{g.lamp(), g.lamp(), g.lamp()}
		for range rapid.IntRange(1, 20).Draw(t, "steps") {
			e, member := rapid.SampledFrom(lamps).Draw(t, "lamp"), rapid.SampledFrom([]string{"power", "scale"}).Draw(t, "member")
			if n := rapid.IntRange(0, 9).Draw(t, "n"); n == 0 {
				g.must(g.Stop(e, member))
			} else {
				g.start(e, tween.To{member: n}, float64(n)/30, tween.Options{Ease: tween.Ease(3 * n), Delay: float64(n%3) / 50, Loop: n == 4, PingPong: n > 6})
			}
			g.ticks(rapid.IntRange(0, 3).Draw(t, "ticks"))
		}
		var s snapshot.Snapshot
		g.must(g.Snapshots.Take(&s))
		g.must(other.Snapshots.Restore(&s))
		g.ticks(10)
		other.ticks(10)
		want, _ := g.Snapshots.Hash()
		got, _ := other.Snapshots.Hash()
		g.expect(got, want)
	})
}

func TestResultsAcrossARestore(t *testing.T) {
	g := newGame(t)
	e := g.lamp()
	kept := g.start(e, tween.To{"power": 1}, 0.1, tween.Options{})
	var s snapshot.Snapshot
	g.must(g.Snapshots.Take(&s))
	lost := g.start(e, tween.To{"bulbs": 1}, 0.1, tween.Options{})
	g.must(g.Snapshots.Restore(&s))
	g.start(e, tween.To{"scale": 2}, 0, tween.Options{}) // takes the lost one's number
	g.ticks(6)
	g.expect([]any{state(kept), state(lost), g.read(e).Bulbs}, "[true false 0]")
}

func TestLocalTweensRunWhilePausedAndLeaveTheHash(t *testing.T) {
	g := newGame(t)
	g.ticks(1)
	g.Systems.SetPaused(true)
	before, _ := g.Snapshots.Hash()
	e := g.World.Spawn(Lamp{}, ecs.Local{})
	f := g.start(e, tween.To{"power": 2}, 0.1, tween.Options{})
	g.ticks(7)
	after, _ := g.Snapshots.Hash()
	g.expect([]any{state(f), g.read(e).Power, after}, []any{true, 2, before})
}

func TestATickLearnsOfALocalTweenAtOneTickWhateverTheFrameRate(t *testing.T) {
	for _, rate := range []time.Duration{11, 60, 240} {
		g := newGame(t)
		e, ended := g.World.Spawn(Lamp{}, ecs.Local{}), uint64(0)
		g.OnTick("fade", func(tick systems.Tick) {
			if tick.Number == 4 {
				g.start(e, tween.To{"power": 2}, 0.5, tween.Options{}).Then(func(bool, error) { ended = g.Systems.Clock().Tick })
			}
		})
		for range rate {
			g.must(g.Step(time.Second / rate))
		}
		g.expect([]any{ended, g.read(e).Power}, "[33 2]")
	}
}

func crowd(t testing.TB, n int) game {
	g := newGame(t)
	for range n {
		g.start(g.World.Spawn(Lamp{}, scene.Transform{}), tween.To{"position": geom.V3(1, 2, 3), "tint": "#ffffff"}, 1, tween.Options{Ease: tween.OutCubic, Loop: true})
	}
	g.ticks(5)
	return g
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	g := crowd(t, 10)
	g.expect(testing.AllocsPerRun(100, func() { _ = g.RunFrames(1) }), 0)
}

func BenchmarkFrameOf10000Tracks(b *testing.B) {
	g := crowd(b, 5000)
	for b.Loop() {
		g.ticks(1)
	}
}

func TestLanesMoveAlone(t *testing.T) {
	g := newGame(t)
	e, transforms := g.lamp(), ecs.NewMap[scene.Transform](g.World)
	up := g.start(e, tween.To{"position.y": 4}, 1, tween.Options{})
	g.start(e, tween.To{"position": tween.To{"x": 2}, "Lamp": tween.To{"tint.a": 1}}, 0.5, tween.Options{})
	g.ticks(15)
	transforms.Get(e).Position.Z = 7
	var saved snapshot.Snapshot
	g.must(g.Snapshots.Take(&saved))
	g.must(g.Snapshots.Restore(&saved))
	g.ticks(15)
	g.expect(transforms.Read(e).Position, geom.V3(2, 2, 7))
	g.expect(g.read(e).Tint, geom.Color{A: 1})
	g.start(e, tween.To{"position": geom.Vec3{}}, 1, tween.Options{})
	g.ticks(1)
	g.expect(state(up), false)
	for name, want := range map[string]string{"position.w": `no lane "w"`, "rotation.x": "use a lane of euler", "power.x": "no lanes"} {
		if _, err := g.Start(e, tween.To{name: 1}, 1, tween.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
