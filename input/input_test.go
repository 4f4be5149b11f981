package input_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Fatal(args ...any)
	Cleanup(func())
}

// game notes what the action "jump" does in each tick: P for pressed, H for
// held on, R for released and a dot for idle.
type game struct {
	*app.App
	in    *input.Plugin
	t     failer
	ticks []byte
	log   strings.Builder
}

func newGame(t failer, jump ...string) *game {
	g := &game{App: app.New(), in: &input.Plugin{}, t: t}
	g.Log = app.NewLog(&g.log)
	t.Cleanup(func() { g.must(g.Close()) })
	g.must(g.Use(g.in))
	g.must(g.in.Bind("jump", jump...))
	g.ticks = make([]byte, 0, 1<<12)
	g.OnTick("note", func(systems.Tick) { g.ticks = append(g.ticks, g.letter()) })
	return g
}

func (g *game) letter() byte {
	switch held, pressed, released := g.in.Held("jump"), g.in.Pressed("jump"), g.in.Released("jump"); {
	case pressed && !held, released && held:
		return '?'
	case pressed:
		return 'P'
	case held:
		return 'H'
	case released:
		return 'R'
	}
	return '.'
}

func (g *game) must(err error) {
	if err != nil {
		g.t.Fatal(err)
	}
}

// play pushes events, runs frames, and returns the letters of their ticks.
func (g *game) play(frames int, events ...input.Event) string {
	g.ticks = g.ticks[:0]
	g.in.Push(events...)
	g.must(g.RunFrames(frames))
	return string(g.ticks)
}

func (g *game) hash() uint64 {
	h, err := g.Snapshots.Hash()
	g.must(err)
	return h
}

func (g *game) call(name string, args ...any) (any, error) {
	for _, f := range g.Registry.Functions() {
		if f.Name == name {
			return f.Call(ecs.Entity{}, args...)
		}
	}
	panic("no function " + name)
}

func down(k input.Key) input.Event { return input.KeyEvent(k, true) }

func up(k input.Key) input.Event { return input.KeyEvent(k, false) }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestTapBetweenTicksIsOnePressAndOneRelease(t *testing.T) {
	g := newGame(t, "space")
	g.Systems.SetTickRate(1)
	for frame := range 40 {
		switch frame {
		case 3:
			g.in.Push(down(input.KeySpace))
		case 5:
			g.in.Push(up(input.KeySpace))
		}
		g.must(g.Step(100 * time.Millisecond))
	}
	expect(t, "ticks", string(g.ticks), ".PR.")
}

func TestEachTapIsOneJumpAtAnyFrameRate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rate := rapid.SampledFrom([]int{20, 60, 144, 240}).Draw(t, "rate")
		g := newGame(t, "space")
		inFrames := 0
		g.OnFrame("count", func(systems.Tick) {
			if g.in.Pressed("jump") {
				inFrames++
			}
		})
		// Ten taps a second at most, each held for no time or for some frames.
		taps := rapid.IntRange(1, 12).Draw(t, "taps")
		run := func(frames int) {
			for range frames {
				g.must(g.Step(time.Second / time.Duration(rate)))
			}
		}
		for range taps {
			g.in.Push(down(input.KeySpace))
			run(rapid.IntRange(0, 9).Draw(t, "held"))
			g.in.Push(up(input.KeySpace))
			run(rate/10 + rapid.IntRange(0, 9).Draw(t, "gap"))
		}
		run(rate / 5)
		ticks := string(g.ticks)
		edges := strings.NewReplacer("H", "", ".", "").Replace(ticks)
		if edges != strings.Repeat("PR", taps) || inFrames != taps {
			t.Fatalf("%d taps gave the ticks %s and %d presses in frames", taps, ticks, inFrames)
		}
	})
}

func TestQuickTapsWaitTheirTurnButNotForEver(t *testing.T) {
	tap := []input.Event{down(input.KeySpace), up(input.KeySpace)}
	g := newGame(t, "space")
	expect(t, "three taps", g.play(7, slices.Repeat(tap, 3)...), "PRPRPR.")
	expect(t, "a hundred", g.play(10, slices.Repeat(tap, 100)...), "PRPRPRPR..")
	expect(t, "and held", g.play(10, append(slices.Repeat(tap, 100), tap[0])...), "PRPRPRPHHH")
}

func TestLosingFocusReleasesEverything(t *testing.T) {
	g := newGame(t, "w")
	g.must(g.in.Bind("menu", "alt"))
	g.must(g.in.Bind("drag", "mouse:left"))
	g.must(g.in.Bind("throw", "w.up"))
	expect(t, "before", g.play(2, down(input.KeyW), down(input.KeyLeftAlt), input.ButtonEvent(input.ButtonLeft, true)), "PH")
	expect(t, "menu held", g.in.Held("menu") && g.in.Held("drag"), true)
	expect(t, "after", g.play(1, input.FocusLostEvent()), "R")
	for _, action := range []string{"menu", "drag", "throw"} {
		expect(t, action, g.in.Held(action), false)
	}
	expect(t, "a late key-up", g.play(2, up(input.KeyW)), "..")
	expect(t, "on return", g.play(2, down(input.KeyW)), "PH")
}

func TestBindings(t *testing.T) {
	w, s, ctrl := input.KeyW, input.KeyS, input.KeyRightControl
	click := input.ButtonEvent(input.ButtonRight, true)
	// Each event has a tick of its own.
	for _, c := range []struct {
		controls string
		events   []input.Event
		want     string
	}{
		{"w", []input.Event{down(w), down(w), up(w), up(w)}, "PHR."},
		{"w s", []input.Event{down(w), down(s), up(w), up(s)}, "PHHR"},
		{"ctrl&s", []input.Event{down(s), up(s), down(ctrl), down(s), up(ctrl)}, "...PR"},
		{"CTRL&S", []input.Event{down(ctrl), down(s)}, ".P"},
		{"w", []input.Event{down(ctrl), down(w)}, ".P"},
		{"w.down", []input.Event{down(w), {}, up(w), {}}, "PR.."},
		{"keyb0:w.up", []input.Event{down(w), up(w), {}}, ".PR"},
		{"mouse:right", []input.Event{input.ButtonEvent(input.ButtonLeft, true), click}, ".P"},
		{"mouse:+x", []input.Event{input.MotionEvent(-3, 9), input.MotionEvent(3, 0), {}}, ".PR"},
		{"mouse:right&mouse:+y", []input.Event{input.MotionEvent(0, 3), click, input.MotionEvent(0, 3)}, "..P"},
		{"wheel:up", []input.Event{input.MotionEvent(0, 5), input.WheelEvent(0, -1), input.WheelEvent(0, 1)}, "..P"},
		{"relmouse0:+zbtn", []input.Event{input.WheelEvent(0, 0.5), input.WheelEvent(0, 0.5), {}}, ".PR"},
		{"keyb0:help", []input.Event{down(input.KeyUnknown), down(255), input.ButtonEvent(9, true)}, "..."},
	} {
		g := newGame(t, strings.Fields(c.controls)...)
		var got strings.Builder
		for _, e := range c.events {
			got.WriteString(g.play(1, e))
		}
		expect(t, c.controls, got.String(), c.want)
	}
}

func TestValuesAndAxes(t *testing.T) {
	g := newGame(t)
	g.must(g.in.Bind("left", "a", "left", "mouse:-x"))
	g.must(g.in.Bind("right", "d", "mouse:+x"))
	g.play(1, down(input.KeyA), down(input.KeyLeft))
	expect(t, "two keys one way", g.in.Axis("left", "right"), -1)
	g.play(1, input.MotionEvent(10, 0), input.MotionEvent(30, 7), input.MotionEvent(-5, 0))
	expect(t, "travel", g.in.Travel("right"), 4)
	expect(t, "key and travel", g.in.Value("left"), 1.5)
	g.play(1, down(input.KeyD))
	expect(t, "both ways", g.in.Axis("left", "right"), 0)
}

func TestTravelIsCountedOnceAtAnyFrameRate(t *testing.T) {
	for _, rate := range []int{20, 240} {
		g := newGame(t, "mouse:+x")
		var total float32
		g.OnTick("sum", func(systems.Tick) { total += g.in.Travel("jump") })
		for range rate {
			g.in.Push(input.MotionEvent(10, 0))
			g.must(g.Step(time.Second / time.Duration(rate)))
		}
		g.play(1)
		expect(t, "travel", total, float32(rate))
	}
}

func TestMistakesNameTheNearestName(t *testing.T) {
	g := newGame(t, "space")
	g.must(g.in.NewView("tool").Bind("grab", "g"))
	for _, c := range []struct {
		function string
		args     []any
		want     string
	}{
		{"input.bind", []any{"jump", "spcae"}, `did you mean "space"?`},
		{"input.bind", []any{"jump", []any{"w", "mouse:lfet"}}, `did you mean "mouse:left"?`},
		{"input.bind", []any{"jump", "ctrl&"}, "a name is missing"},
		{"input.bind", []any{"jump", "mouse:+x&w"}, "before &"},
		{"input.bind", []any{"jump", "w.short"}, "not one of pressed, down, up, long, longdown, double"},
		{"input.bind", []any{"jump", "pad16:a"}, "from 0 to 15"},
		{"input.bind", []any{"jump", 3.0}, "expected"},
		{"input.bind", []any{"", "w"}, "needs a name"},
		{"input.bind", []any{"tool.garb", "w"}, `did you mean "tool.grab"?`},
		{"input.pressed", []any{"jmup"}, `did you mean "jump"?`},
		{"input.axis", []any{"jump", "jum"}, `did you mean "jump"?`},
		{"input.held", []any{"jump", 8.0}, "from 0 to 7"},
		{"input.vector", []any{"jump"}, "no 2D action"},
		{"input.pushContext", []any{"menu"}, "declare it"},
		{"input.assign", []any{1.0, "mouse"}, `there are "keyboard"`},
		{"input.joinWith", []any{"ctrl&s"}, "no plain key"},
		{"input.rebind", []any{"jmup", "w"}, `did you mean "jump"?`},
		{"input.listen", []any{map[string]any{"only": "mouse"}}, `"keyboard" or "pad"`},
		{"input.held", []any{"tool.grab"}, "belongs to a view"},
	} {
		if _, err := g.call(c.function, c.args...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s%v: got %v, want %s", c.function, c.args, err, c.want)
		}
	}
	expect(t, "the old binding", g.play(1, down(input.KeySpace)), "P")
	expect(t, "the log", g.log.String(), "")

	expect(t, "from Go", g.in.Held("jmp") || g.in.Pressed("jmp"), false)
	expect(t, "the log", g.log.String(), "error: input: no action is named \"jmp\"; did you mean \"jump\"?\n")
}

func TestScriptsBindAndAsk(t *testing.T) {
	g := newGame(t)
	_, err := g.call("input.bind", "fire", []any{"f", "wheel:up"})
	g.must(err)
	g.play(1, down(input.KeyF), input.WheelEvent(0, 2))
	for name, want := range map[string]any{"held": true, "pressed": true, "released": false, "value": 3.0, "travel": 2.0} {
		got, err := g.call("input."+name, "fire")
		g.must(err)
		expect(t, name, got, want)
	}
	got, err := g.call("input.axis", "fire", "jump")
	g.must(err)
	expect[any](t, "axis", got, -3.0)
}

func TestRebindingReleasesTheOldKey(t *testing.T) {
	g := newGame(t, "w")
	g.play(1, down(input.KeyW))
	g.must(g.in.Bind("jump", "s"))
	expect(t, "ticks", g.play(2)+g.play(1, down(input.KeyS)), "R.P")
}

func TestPause(t *testing.T) {
	g := newGame(t, "space")
	g.must(g.in.Bind("pause", "p"))
	g.OnTick("pause", func(systems.Tick) {
		if g.in.Pressed("pause") {
			t.Error("the key that ended the pause was pressed again in a tick")
		}
	})
	g.OnFrame("resume", func(systems.Tick) {
		if g.in.Pressed("pause") {
			g.Systems.SetPaused(false)
		}
	})
	g.Systems.SetPaused(true)
	expect(t, "paused", g.play(3, down(input.KeySpace), up(input.KeySpace)), "")
	expect(t, "a tap in the pause is dropped", g.play(3, down(input.KeyP)), "..")

	g.Systems.SetPaused(true)
	g.play(1, up(input.KeyP), down(input.KeySpace))
	expect(t, "a key held from the pause", g.play(3, down(input.KeyP)), "HH")
}

func TestSourceStandsInForTheDevices(t *testing.T) {
	events := [][]input.Event{{down(input.KeySpace)}, {input.MotionEvent(7, 0)}, {}, {up(input.KeySpace)}, {}}
	live := newGame(t, "space", "mouse:+x")
	tape := map[uint64][]input.State{}
	live.in.SetSource(input.SourceFunc(func(states []input.State, tick uint64) []input.State {
		tape[tick] = live.in.DeviceSource().AppendStates(nil, tick)
		return append(states, tape[tick]...)
	}))
	replay := newGame(t, "w")
	replay.must(replay.in.Bind("other", "s"))
	replay.in.SetSource(input.SourceFunc(func(_ []input.State, tick uint64) []input.State { return tape[tick] }))
	for i, frame := range events {
		want := "PHHR."[i : i+1]
		expect(t, "live", live.play(1, frame...), want)
		expect(t, "replay", replay.play(1, down(input.KeyW), up(input.KeyW), down(input.KeyS)), want)
		expect(t, "hash", replay.hash(), live.hash())
	}
	replay.in.SetSource(nil)
	expect(t, "taps that the source hid", replay.play(2), "..")
}

func TestHashDoesNotDependOnHowASourceSpellsItsStates(t *testing.T) {
	hash := func(states ...input.State) uint64 {
		g := newGame(t)
		g.in.SetSource(input.SourceFunc(func(s []input.State, _ uint64) []input.State { return append(s, states...) }))
		g.play(2)
		return g.hash()
	}
	a, b := input.State{Action: "a", Level: 1}, input.State{Action: "b", Travel: 2}
	half := input.State{Action: "b", Level: -1, Travel: 1}
	expect(t, "equal", hash(half, input.State{Action: "idle"}, input.State{Action: "a", Level: 7}, half), hash(a, b))
	expect(t, "unequal", hash(a) == hash(a, b), false)
}

func TestRestoredGameGoesOnAlike(t *testing.T) {
	g := newGame(t)
	g.in.SetSource(input.SourceFunc(func(states []input.State, tick uint64) []input.State {
		return append(states, input.State{Action: "jump", Level: float32(tick / 3 % 2)})
	}))
	g.play(4)
	var saved snapshot.Snapshot
	g.must(g.Snapshots.Take(&saved))
	expect(t, "first", g.play(4), "HR..")
	want := g.hash()
	g.must(g.Snapshots.Restore(&saved))
	expect(t, "again", g.play(4), "HR..")
	expect(t, "hash", g.hash(), want)
}

func TestKeyThatLoadsAGameIsNotPressedAgain(t *testing.T) {
	g := newGame(t, "f9")
	var saved snapshot.Snapshot
	g.must(g.Snapshots.Take(&saved))
	expect(t, "before", g.play(1, down(input.KeyF9)), "P")
	g.must(g.Snapshots.Restore(&saved))
	expect(t, "after", g.play(2), "HH")
}

func TestViewSeesADragExactlyAndLeavesTheGameAlone(t *testing.T) {
	g, plain := newGame(t), newGame(t)
	v := g.in.NewView("tool")
	g.must(v.Bind("jump", "mouse:left"))
	g.must(v.Bind("right", "mouse:+x"))
	var dragged float32
	presses := 0
	g.OnFrame("tool", func(systems.Tick) {
		for v.Next() {
			if v.Held("jump") {
				dragged += v.State("right").Travel
			}
			if v.Pressed("jump") {
				presses++
			}
		}
	})
	drag := []input.Event{
		input.MotionEvent(1000, 0), input.ButtonEvent(input.ButtonLeft, true), input.MotionEvent(10, 0),
		input.MotionEvent(20, 0), input.ButtonEvent(input.ButtonLeft, false), input.MotionEvent(1000, 0),
	}
	expect(t, "the game's own jump", g.play(2, slices.Repeat(drag, 2)...), "..")
	expect(t, "dragged", dragged, 6)
	expect(t, "presses", presses, 2)
	plain.play(2)
	expect(t, "hash", g.hash(), plain.hash())

	g.must(g.in.Bind("tool.jump", "mouse:right"))
	g.play(1, drag...)
	expect(t, "dragged after rebinding", dragged, 6)
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	g := newGame(t, "space", "mouse:+x")
	v := g.in.NewView("tool")
	g.must(v.Bind("grab", "space"))
	steps := 0
	g.OnFrame("tool", func(systems.Tick) {
		for v.Next() {
			steps++
		}
	})
	frames := func() {
		g.in.Push(down(input.KeySpace), input.MotionEvent(1, 1), up(input.KeySpace))
		g.must(g.RunFrames(3))
	}
	frames()
	expect(t, "allocations", testing.AllocsPerRun(50, frames), 0)
	expect(t, "steps", steps, 52*4)
}
