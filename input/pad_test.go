package input_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
)

func set(name string, level float32) input.Event {
	c, err := input.FindControl(name)
	if err != nil {
		panic(err)
	}
	return input.ControlEvent(c, level)
}

func taps(names ...string) (events []input.Event) {
	for _, name := range names {
		events = append(events, set(name, 1), set(name, 0))
	}
	return events
}

func leftStick(x, y float32) []input.Event {
	return []input.Event{set("pad:-leftx", -x), set("pad:+leftx", x), set("pad:-lefty", y), set("pad:+lefty", -y)}
}

func near(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }

// signals notes what the service emits.
func (g *game) signals() *[]string {
	var heard []string
	service, _ := g.Registry.Lookup(server)
	for _, name := range []string{"plugged", "unplugged", "joined"} {
		_, err := g.Registry.Listen(service, name, func(args []any) error {
			heard = append(heard, fmt.Sprint(name, args))
			return nil
		})
		g.must(err)
	}
	return &heard
}

func TestAStickHasARoundDeadZoneAndKeepsItsDirection(t *testing.T) {
	g := newGame(t)
	g.must(g.in.Bind("move", "wasd", "pad:leftstick"))
	rapid.Check(t, func(t *rapid.T) {
		stick := geom.V2(rapid.Float32Range(-1, 1).Draw(t, "x"), rapid.Float32Range(-1, 1).Draw(t, "y"))
		g.play(1, leftStick(stick.X, stick.Y)...)
		want := stick.Normalize().Mul(geom.Clamp((stick.Len()-0.2)/0.8, 0, 1))
		if got := g.in.Vector("move"); got.Distance(want) > 1e-5 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestKeysAreNoFasterAslant(t *testing.T) {
	g := newGame(t)
	g.must(g.in.Bind("move", "wasd", "arrows"))
	g.must(g.in.Bind("look", "mouse:motion"))
	g.play(1, down(input.KeyW), down(input.KeyUp), down(input.KeyD), input.MotionEvent(30, 40))
	if v := g.in.Vector("move"); !near(v.X, math.Sqrt2/2) || !near(v.Y, math.Sqrt2/2) || !g.in.Pressed("move.up") {
		t.Errorf("got %v", v)
	}
	expect(t, "the mouse is not limited", g.in.Vector("look"), geom.V2(3, -4))
	g.play(1, down(input.KeyS))
	expect(t, "opposite keys", g.in.Vector("move"), geom.V2(1, 0))
}

func TestATriggerIsASliderAndOneSteadyPress(t *testing.T) {
	g := newGame(t, "pad:righttrigger")
	var ticks string
	for _, level := range []float32{0.1, 0.3, 0.52, 0.48, 0.52, 1, 0.3, 0} {
		ticks += g.play(1, set("pad3:righttrigger", level))
		if got, want := g.in.Value("jump"), max((level-0.2)/0.8, 0); !near(got, want) {
			t.Errorf("at %v the value is %v, want %v", level, got, want)
		}
	}
	expect(t, "ticks", ticks, "..PHHHR.")

	g.must(g.in.Define(map[string]any{"jump": map[string]any{"controls": "pad:righttrigger", "deadZone": 0.8}}))
	expect(t, "a wide dead zone", g.play(1, set("pad:righttrigger", 0.7))+g.play(1, set("pad:righttrigger", 0.9)), ".P")
}

func TestPadBindings(t *testing.T) {
	for _, c := range []struct {
		control string
		events  []input.Event
		want    string
	}{
		{"pad:a", []input.Event{set("pad0:a", 1), set("pad5:a", 1), set("pad0:a", 0), set("pad5:a", 0)}, "PHHR"},
		{"pad1:a", []input.Event{set("pad0:a", 1), set("pad1:a", 1)}, ".P"},
		{"pad:leftbumper&pad:x", []input.Event{set("pad:x", 1), set("pad:leftbumper", 1)}, ".P"},
		{"pad:a.double", taps("pad:a", "pad:a"), "..PR"},
		{"pad:+leftx", []input.Event{set("pad:+leftx", 1), set("pad:-leftx", 1)}, "PR"},
		{"pad:a", []input.Event{set("pad2:a", 1), input.UnplugEvent(1), input.UnplugEvent(2), set("pad2:a", 1)}, "PHRP"},
		{"pad:a.up", []input.Event{set("pad2:a", 1), input.UnplugEvent(2)}, ".."},
		{"pad:a", []input.Event{set("pad:a", 1), input.FocusLostEvent()}, "PR"},
		{"joy0:btn100.pressed", taps("joy1:btn100", "joy0:btn100"), "..PR"},
		{"joy0:+zbtn.down", []input.Event{set("joy0:+z", 0.3), set("joy0:+z", 0.9), {}}, ".PR"},
		{"joy:-b", []input.Event{input.PlugEvent(0, "", true), set("joy0:-b", 1), set("joy1:-b", 1)}, "..P"},
		{"joy0:-b", []input.Event{input.PlugEvent(0, "", true), set("joy0:-b", 1)}, ".P"},
		{"joymouse0:+x", []input.Event{input.MotionEvent(1, 0)}, "P"},
	} {
		g, got := newGame(t, c.control), ""
		for _, e := range c.events {
			got += g.play(1, e)
		}
		expect(t, c.control, got, c.want)
	}
}

func TestPlayersJoinAndKeepTheirPlace(t *testing.T) {
	g := newGame(t, "space", "pad:a")
	heard := g.signals()
	holding := func(events ...input.Event) (players string) {
		g.play(1, events...)
		for i := range 3 {
			if g.in.Player(i).Held("jump") {
				players += fmt.Sprint(i)
			}
		}
		return players
	}
	expect(t, "alone, any device", holding(input.PlugEvent(0, "One", true), input.PlugEvent(1, "Two", true), set("pad1:a", 1)), "0")
	g.must(g.in.JoinWith("pad:a"))
	expect(t, "joining is no jump", holding(set("pad1:a", 0), set("pad1:a", 1), set("pad0:a", 1), down(input.KeySpace)), "")
	expect(t, "the second", holding(set("pad0:a", 0), set("pad0:a", 1)), "1")
	expect(t, "unplugged", holding(input.UnplugEvent(0)), "")
	expect(t, "back under another number", holding(input.PlugEvent(4, "One", true), set("pad4:a", 1)), "1")
	g.play(1)
	expect(t, "signals", strings.Join(*heard, " "), "plugged[pad0 One] plugged[pad1 Two] joined[0 pad1] joined[1 pad0] unplugged[pad0] plugged[pad4 One]")
	expect(t, "devices", fmt.Sprint(g.in.Devices()), "[{keyboard Keyboard and mouse 0 []} {pad1 Two 1 [0]} {pad4 One 1 [1]}]")

	g.must(g.in.Player(1).Assign())
	g.must(g.in.Player(2).Assign("pad4"))
	expect(t, "handed over while held", holding(), "")
	expect(t, "players", slices.Equal(g.in.Players(), []int{0, 2}), true)
}

func TestTwoShareAKeyboard(t *testing.T) {
	g := newGame(t, "space")
	one := g.in.Player(1)
	g.must(one.Bind("jump", "enter"))
	g.must(one.Assign("keyboard"))
	g.must(g.in.Player(0).Assign("keyboard"))
	expect(t, "the first", g.play(1, down(input.KeyEnter)), ".")
	expect(t, "the second", one.Pressed("jump"), true)
	expect(t, "the first", g.play(1, down(input.KeySpace), up(input.KeyEnter)), "P")
	expect(t, "the second", one.Released("jump"), true)
}

func TestPadsPlayersAndTextAllocateNothing(t *testing.T) {
	g := newGame(t, "pad:a")
	g.must(g.in.Bind("move", "pad:leftstick"))
	g.must(g.in.Player(1).Assign("pad0"))
	g.in.Intercept(func(input.Raw) bool { return false })
	events := slices.Concat(leftStick(0.3, 1), taps("pad:a", "backspace"), leftStick(0.1, 0.3), []input.Event{input.TextEvent('é')})
	frames := func() {
		g.in.Push(events...)
		g.must(g.RunFrames(2))
		_, _, _ = g.in.Player(1).Vector("move"), g.in.Typed(), g.in.Context()
	}
	frames()
	frames()
	expect(t, "allocations", testing.AllocsPerRun(20, frames), 0)
}
