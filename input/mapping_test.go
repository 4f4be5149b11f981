package input_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/inputx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

const server, states = "/sys/servers/input", "/sys/share/input/states/"

// say gives an object a command as the console does.
func (g *game) say(path, command string, words ...string) any {
	e, err := g.Registry.Find(path)
	g.must(err)
	c, err := g.Registry.Command(e, command)
	g.must(err)
	var args []any
	for _, word := range words {
		args = append(args, registry.Word(word))
	}
	result, err := c.Run(e, e, args...)
	g.must(err)
	return result
}

// load maps pairs of a control and an action.
func (g *game) load(pairs ...string) {
	g.say(server, "beginmap")
	for pair := range slices.Chunk(pairs, 2) {
		if g.say(server, "map", pair...) != true {
			g.t.Fatal(g.log.String())
		}
	}
	g.say(server, "endmap")
}

func (g *game) exists(path string) bool {
	_, ok := g.Registry.Lookup(path)
	return ok
}

// keys runs a frame for each letter: the space bar goes down before a D, and up before a U.
func (g *game) keys(script string) string {
	g.ticks = g.ticks[:0]
	for _, letter := range script {
		if letter != '.' {
			g.in.Push(input.KeyEvent(input.KeySpace, letter == 'D'))
		}
		g.must(g.RunFrames(1))
	}
	return string(g.ticks)
}

func dots(n int) string { return strings.Repeat(".", n) }

func TestEveryState(t *testing.T) {
	for _, test := range []struct{ state, keys, want string }{
		{"pressed", "D..U.", "PHHR."},
		{"down", "D..U.", "PR..."},
		{"up", "D..U.", "...PR"},
		{"long", "D" + dots(62) + "U.", dots(60) + "PHHR."},
		{"long", "D" + dots(59) + "U.", dots(62)},
		{"long", "D" + dots(40) + "UD" + dots(40), dots(83)},
		{"longdown", "D" + dots(130) + "U", dots(60) + "PR" + dots(70)},
		{"double", "DU" + dots(28) + "D.U", dots(30) + "PR."},
		{"double", "DU" + dots(29) + "D.U", dots(34)},
		{"double", "DUDUDUDU", "..PR..PR"},
	} {
		g := newGame(t)
		g.load("keyb0:space."+test.state, "jump")
		expect(t, test.state, g.keys(test.keys), test.want)
	}
}

func TestALongPressTakesASecondAtAnyFrameRate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGame(t, "space.longdown")
		view, viewed := g.in.NewView("tool"), 0
		g.must(view.Bind("grab", "space.longdown"))
		g.OnFrame("tool", func(systems.Tick) {
			for view.Next() {
				if view.Pressed("grab") {
					viewed++
				}
			}
		})
		frame := time.Duration(rapid.IntRange(2, 100).Draw(t, "ms")) * time.Millisecond
		frames := rapid.IntRange(1, int(2*time.Second/frame)).Draw(t, "frames")
		g.in.Push(input.KeyEvent(input.KeySpace, true))
		for range frames {
			g.must(g.Step(frame))
		}
		g.in.Push(input.KeyEvent(input.KeySpace, false))
		g.must(errors.Join(g.Step(5*time.Second), g.RunFrames(3))) // a stall lengthens no press
		want := 0
		if time.Duration(frames-1)*frame >= time.Second {
			want = 1
		}
		if got := strings.Count(string(g.ticks), "P"); got != want || viewed != want {
			t.Fatalf("%d presses in ticks and %d in the view, want %d", got, viewed, want)
		}
	})
}

func TestEveryNebulaChannelMaps(t *testing.T) {
	g := newGame(t)
	for key := range strings.FieldsSeq(`a z 0 9 f1 f24 num0 num9 bs tab return shift ctrl menu pause capital esc space prior
		next end home left up right down select print exec snap insert delete help lwin rwin apps mult plus sep minus decimal divide
		numlock scroll semicolon slash tilde leftbracket backslash rightbracket quote comma underbar period equality`) {
		g.must(inputx.Map(g.in, "keyb0:"+key+".down", "any"))
	}
	for control := range strings.FieldsSeq("mouse0:btn2.double relmouse0:btn0.up relmouse0:-x relmouse0:+y relmouse0:+zbtn.down") {
		g.must(inputx.Map(g.in, control, "any"))
	}
}

func TestABadMappingIsFalseWithAWarning(t *testing.T) {
	for _, test := range []struct{ control, action, want string }{
		{"keyb0:spcae.down", "other", `"keyb0:space"`},
		{"keyb7:a.down", "other", "keyb7:a"},
		{"joy0:btn999.down", "other", "joy0:btn999"},
		{"keyb0:a.triple", "other", "longdown"},
		{"relmouse0:+x.down", "other", "takes no state"},
		{"relmouse0:+zbtn.long", "other", "never held"},
		{"keyb0:a.down&keyb0:b", "other", "before &"},
		{"keyb0:a", "other/one", "no slash"},
		{"keyb0:a", "", "not empty"},
		{"keyb0:a", "script:", "is empty"},
	} {
		g := newGame(t)
		if g.say(server, "map", test.control, test.action) != false || g.exists(states) || g.Err() != nil {
			t.Errorf("%v was mapped, or failed the game", test)
		}
		if log := g.log.String(); !strings.HasPrefix(log, "warning: ") || !strings.Contains(log, test.want) {
			t.Errorf("%v logged %q", test, log)
		}
	}
}

func TestAnUnknownActionIsIdleWithOneWarning(t *testing.T) {
	g := newGame(t)
	if g.say(server, "getbutton", "jmup") != false || g.say(server, "getslider", "jmup") != 0.0 || g.Err() != nil {
		t.Error("it is active, or failed the game")
	}
	if log := g.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, `"jump"`) {
		t.Errorf("the log has %q", log)
	}
	if inputx.EndMap(g.in) == nil {
		t.Error("a map ended that never began")
	}
}

func TestANewMapDropsWhatItDoesNotRepeat(t *testing.T) {
	g := newGame(t, "j")
	g.load("keyb0:space.pressed", "jump", "keyb0:w.pressed", "walk", "keyb0:up.pressed", "walk", "keyb0:f.pressed", "fire")
	g.in.Push(input.KeyEvent(input.KeyW, true), input.KeyEvent(input.KeyF, true))
	expect(t, "mapped", g.keys("D."), "PH")
	g.load("keyb0:w.pressed", "walk")
	expect(t, "dropped", g.keys(".UD"), "R..")
	if !g.in.Held("walk") || g.in.Held("fire") || g.Err() != nil || !g.exists(states+"walk") || g.exists(states+"fire") {
		t.Errorf("walk must go on and fire end; the log has %q", g.log.String())
	}
	g.in.Push(input.KeyEvent(input.KeyW, false), input.KeyEvent(input.KeyUp, true), input.KeyEvent(input.KeyJ, true))
	if expect(t, "the game's own key", g.keys("."), "P"); g.in.Held("walk") {
		t.Error("the second key of walk was kept")
	}
	g.load("keyb0:space.pressed", "jump")
	g.keys("UD")
	g.must(g.in.Bind("jump"))
	expect(t, "mapped, and then bound anew", g.keys(".U"), "HR")
}

func TestASliderIsTheSumOfItsMappings(t *testing.T) {
	g := newGame(t)
	g.load("relmouse0:+x", "right", "keyb0:d.pressed", "right", "keyb0:right.pressed", "right", "keyb0:right.pressed", "right")
	g.in.Push(input.KeyEvent(input.KeyD, true), input.KeyEvent(input.KeyRight, true), input.MotionEvent(5, 0))
	g.keys(".")
	got := []any{g.say(server, "getslider", "right"), g.say(states+"right", "getslider"), g.say(states+"right", "getbutton"), g.in.Value("right")}
	if want := []any{2.5, 2.5, true, float32(1.5)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAQualifierMustBeHeld(t *testing.T) {
	g := newGame(t)
	g.load("keyb0:shift&keyb0:space.down", "jump")
	expect(t, "without", g.keys("DU"), "..")
	g.in.Push(input.KeyEvent(input.KeyRightShift, true))
	expect(t, "with", g.keys("DU"), "PR")
}

func TestAMappingReachesAView(t *testing.T) {
	g := newGame(t)
	view := g.in.NewView("tool")
	g.must(view.Bind("grab", "g"))
	g.load("keyb0:space.pressed", "tool.grab")
	if g.keys("D"); !view.Next() || !view.Held("grab") || inputx.Map(g.in, "a", "tool.garb") == nil {
		t.Error("grab is not held, or garb was mapped")
	}
}

func TestScriptsRunInEachActiveFrameAndLeaveTheHashAlone(t *testing.T) {
	g, plain := newGame(t), newGame(t)
	var ran []string
	inputx.SetScriptRunner(g.in, func(code string) error {
		if ran = append(ran, code); code == "remap" {
			g.load()
			return errors.New("it went wrong")
		}
		return nil
	})
	g.load("keyb0:space.down", "script:once", "keyb0:space.pressed", "script:each", "keyb0:space.up", "script:remap", "keyb0:x", "idle")
	g.keys("D")
	plain.keys("D")
	a, errA := g.Snapshots.Hash()
	b, errB := plain.Snapshots.Hash()
	if g.must(errors.Join(errA, errB)); a != b {
		t.Error("the map changed the hash")
	}
	g.Systems.SetPaused(true)
	g.keys("..UDU")
	expect(t, "ran", strings.Join(ran, " "), "once each each each remap")
	if err := g.Err(); err == nil || !strings.Contains(err.Error(), `"script:remap": it went wrong`) {
		t.Errorf("got %v", err)
	}
}

func TestAScriptThatNothingRunsIsReported(t *testing.T) {
	g := newGame(t)
	g.load("keyb0:space.down", "script:exit")
	if g.keys("D"); g.Err() == nil || !strings.Contains(g.log.String(), "SetScriptRunner") {
		t.Errorf("the log has %q", g.log.String())
	}
}

func TestDeletingTheServiceReleasesAndIgnores(t *testing.T) {
	g := newGame(t)
	g.load("keyb0:space.pressed", "jump")
	for range 3 {
		expect(t, "open", g.keys("D."), "PH")
		for range 2 { // taps that wait their turn must not play on
			g.in.Push(input.KeyEvent(input.KeySpace, false), input.KeyEvent(input.KeySpace, true))
		}
		expect(t, "taps", g.keys(".."), "RP")
		e, _ := g.Registry.Lookup(server)
		g.must(g.Registry.Destroy(e))
		expect(t, "deleted", g.keys(".UD."), "R...")
		_, err := g.Registry.Create("NDI8SERVER", server, nil)
		g.must(err)
		expect(t, "back", g.keys("."), ".")
	}
}

func TestASteadyFrameWithAMapAllocatesNothing(t *testing.T) {
	g := newGame(t)
	inputx.SetScriptRunner(g.in, func(string) error { return nil })
	g.load("keyb0:space.long", "jump", "keyb0:space.double", "jump", "keyb0:space.pressed", "script:each")
	g.keys("DUD.")
	if n := testing.AllocsPerRun(100, func() { g.keys("U"); g.keys("D") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
