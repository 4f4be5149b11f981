package input_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

type table = map[string]any

func newMenuGame(t failer) *game {
	g := newGame(t, "space", "j")
	g.must(g.in.Define(table{
		"open": "escape", "move": "pad:leftstick",
		"contexts": table{
			"menu":   table{"accept": "space", "close": "escape"},
			"car":    table{"passing": true, "brake": "space", "horn": "ctrl&j"},
			"global": table{"shot": "f12"},
		},
	}))
	return g
}

func TestContextsBlockOrPass(t *testing.T) {
	g := newMenuGame(t)
	view := g.in.NewView("tool")
	g.must(view.Bind("grab", "j"))
	works := func(key string) (actions string) {
		g.play(1, set(key, 1))
		for _, action := range []string{"jump", "accept", "brake", "shot"} {
			if g.in.Pressed(action) {
				actions += action
			}
		}
		if view.Next(); view.Pressed("grab") {
			actions += "grab"
		}
		g.play(1, set(key, 0))
		return actions + ","
	}
	all := func() string { return g.in.Context() + ":" + works("space") + works("j") + works("f12") }
	expect(t, "none", all(), "game:jump,jumpgrab,shot,")
	g.must(g.in.PushContext("car"))
	expect(t, "passing", all(), "car:brake,jumpgrab,shot,")
	g.must(g.in.PushContext("menu"))
	expect(t, "blocking", all(), "menu:accept,,shot,")
	g.must(g.in.PopContext("car"))
	g.must(g.in.PopContext(""))
	g.must(g.in.PopContext(""))
	g.must(g.in.Player(1).PushContext("menu"))
	expect(t, "another player's", all(), "game:jump,jumpgrab,shot,")
}

func TestASwitchLeavesNoStuckOrPhantomPress(t *testing.T) {
	g := newMenuGame(t)
	expect(t, "before", g.play(2, append(leftStick(0, 1), down(input.KeySpace))...), "PH")
	g.must(g.in.PushContext("menu"))
	expect(t, "released", g.play(2, down(input.KeySpace)), "R.") // that is the key's repeat
	expect(t, "in the menu", g.in.Held("accept") || g.in.Vector("move").Y != 0, false)
	g.play(1, up(input.KeySpace), down(input.KeySpace))
	expect(t, "pressed anew", g.in.Pressed("accept"), true)
	g.must(g.in.PopContext("menu"))
	expect(t, "after", g.play(2), "..")
	expect(t, "a stick steers on, and presses nothing", g.in.Vector("move").Y == 1 && !g.in.Held("move.up"), true)
	expect(t, "again", g.play(1, up(input.KeySpace), down(input.KeySpace)), "P")
}

func TestOneKeyTogglesAMenuOnceAtAnyFrameRate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, toggles, seen := newMenuGame(t), 0, 0
		toggle := func(systems.Tick) {
			if g.in.Pressed("open") {
				g.must(g.in.PushContext("menu"))
				toggles++
			}
			if g.in.Pressed("close") {
				g.must(g.in.PopContext("menu"))
				toggles++
			}
		}
		watch := func(systems.Tick) {
			if g.in.Pressed("open") || g.in.Pressed("close") {
				seen++
			}
		}
		if rapid.Bool().Draw(t, "in frames") {
			toggle, watch = watch, toggle
		}
		g.OnTick("a", toggle)
		g.OnFrame("b", watch)
		rate := rapid.SampledFrom([]int{20, 60, 240}).Draw(t, "rate")
		for range 3 {
			for i, frames := range []int{rapid.IntRange(0, 6).Draw(t, "held"), rate / 10} {
				g.in.Push(input.KeyEvent(input.KeyEscape, i == 0))
				for range frames {
					g.must(g.Step(time.Second / time.Duration(rate)))
				}
			}
		}
		if toggles != 3 || seen != 3 || g.in.Context() != "menu" {
			t.Fatalf("%d toggles, %d seen, in %s", toggles, seen, g.in.Context())
		}
	})
}

func TestATicksContextIsSavedAndAFramesIsNot(t *testing.T) {
	g := newMenuGame(t)
	g.OnTick("drive", func(t systems.Tick) {
		if t.Number == 1 {
			g.must(g.in.PushContext("car"))
		}
	})
	g.play(1)
	var saved snapshot.Snapshot
	g.must(g.Snapshots.Take(&saved))
	g.must(g.in.PushContext("menu"))
	expect(t, "the hash", g.hash(), saved.Hash())
	g.must(g.in.PopContext("car"))
	g.play(1)
	g.must(g.Snapshots.Restore(&saved))
	expect(t, "on top", g.in.Context(), "menu")
	g.must(g.in.PopContext(""))
	expect(t, "restored", g.in.Context()+g.play(1, down(input.KeySpace)), "car.")
}

func TestGlobalActionsHearDevicesThatAreNobodys(t *testing.T) {
	g := newMenuGame(t)
	g.must(g.in.Player(0).Assign("pad0"))
	expect(t, "jump", g.play(1, down(input.KeySpace), down(input.KeyF12)), ".")
	expect(t, "shot", g.in.Pressed("shot"), true)
}

// The model: a key holds an action if it went down while the action's context
// worked, and that has not stopped since.
func TestAnyOrderOfKeysAndSwitchesMatchesAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newMenuGame(t)
		var isDown, inMenu bool
		holder := ""
		for _, step := range rapid.SliceOfN(rapid.IntRange(0, 3), 1, 30).Draw(t, "steps") {
			was := holder
			switch step {
			case 0:
				if g.in.Push(down(input.KeySpace)); !isDown {
					isDown, holder = true, map[bool]string{false: "jump", true: "accept"}[inMenu]
				}
			case 1:
				g.in.Push(up(input.KeySpace))
				isDown, holder = false, ""
			case 2:
				g.in.Push(input.FocusLostEvent())
				isDown, holder = false, ""
			default:
				if inMenu, holder = !inMenu, ""; inMenu {
					g.must(g.in.PushContext("menu"))
				} else {
					g.must(g.in.PopContext("menu"))
				}
			}
			g.play(1)
			for _, a := range []string{"jump", "accept"} {
				if g.in.Held(a) != (holder == a) || g.in.Pressed(a) != (holder == a && was != a) || g.in.Released(a) != (holder != a && was == a) {
					t.Fatalf("%s is wrong; the key held %q and holds %q", a, was, holder)
				}
			}
		}
	})
}

func TestAMapCannotTakeAnActionFromItsContext(t *testing.T) {
	g := newMenuGame(t)
	inMenu := func(action string, controls any) error {
		return g.in.Define(table{"contexts": table{"menu": table{action: controls}}})
	}
	for want, err := range map[string]error{
		`"jump" is in the context "game"`:   inMenu("jump", "x"),
		`"move" is in the context "game"`:   inMenu("move", "wasd"),
		`"accept" is in the context "menu"`: g.in.Define(table{"accept": "x"}),
		`["space", "pad:a"]`:                g.in.Bind("jump", "space pad:a"),
		`declare car, menu`:                 g.in.PushContext("mneu"),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if g.play(1, set("space", 1)); !g.in.Pressed("jump") {
		t.Error("jump has left the game")
	}
	g.must(inMenu("accept", "x"))
	g.must(g.in.Bind("jump"))
	g.must(inMenu("jump", "x"))
}

func TestOtherSpellingsOfAControlNameTheRightOne(t *testing.T) {
	g := newMenuGame(t)
	for wrong, right := range map[string]string{
		"ctrl+s": "ctrl&s", "Control + Shift + KeyZ": "ctrl&shift&z", "cmd-q": "super&q", "KeyW": "w", "Digit1": "1", "ArrowUp": "up",
		"ShiftLeft": "leftshift", "MetaRight": "rightsuper", "BracketLeft": "leftbracket", "lctrl": "leftctrl", "Numpad4": "num4", "page_up": "pageup",
		"pad:lt": "pad:lefttrigger", "pad1:R1": "pad1:rightbumper", "gamepad:cross": "pad:a", "dpad_up": "pad:up", "pad:dpadleft": "pad:left",
		"lmb": "mouse:left", "MouseRight": "mouse:right", "-": "minus", "spcae": "space",
	} {
		if err := g.in.Bind("act", wrong); !strings.Contains(fmt.Sprint(err), "did you mean "+strconv.Quote(right)) {
			t.Errorf("%s: got %v, want %s", wrong, err, right)
		}
	}
}
