package input_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/inputx"
	"github.com/carina-engine/carina/systems"
)

// host is a window with a few keys of another layout.
type host struct {
	clipboard, gamepads string
	modes               []input.PointerMode
	shapes              []input.PointerShape
}

func (*host) KeyLabel(k input.Key) string {
	return map[input.Key]string{input.KeyW: "z", input.KeyZ: "w", input.KeySemicolon: "é", input.Key1: "&", input.KeyV: "м"}[k]
}
func (h *host) Clipboard() string                  { return h.clipboard }
func (h *host) SetClipboard(text string)           { h.clipboard = text }
func (h *host) SetPointerMode(m input.PointerMode) { h.modes = append(h.modes, m) }
func (h *host) AddGamepads(lines string)           { h.gamepads += lines }

func (h *host) SetPointerShape(s input.PointerShape) { h.shapes = append(h.shapes, s) }

func text(s string) (events []input.Event) {
	for _, char := range s {
		events = append(events, input.TextEvent(char))
	}
	return events
}

func chord(modifier, key string) []input.Event {
	return slices.Concat([]input.Event{set(modifier, 1)}, taps(key), []input.Event{set(modifier, 0)})
}

func TestTypingKeepsItsOrderAndRepeats(t *testing.T) {
	g := newGame(t, "backspace")
	inputx.SetHost(g.in, &host{})
	g.in.SetClipboard("two\nlines")
	back := down(input.KeyBackspace)
	events := slices.Concat(text("ab日\x00"), []input.Event{back, back, up(input.KeyBackspace)}, text("c "), chord("ctrl", "v"), chord("shift", "left"), chord("ctrl", "w"))
	expect(t, "a repeat is no press", g.play(1, events...), "P")
	want := []input.Stroke{
		{Text: "a"}, {Text: "b"}, {Text: "日"}, {Key: "backspace"}, {Key: "backspace"}, {Text: "c"}, {Text: " "},
		{Key: "paste", Text: "two\nlines"}, {Key: "left", Shift: true}, {Key: "undo"},
	}
	if got := g.in.Typed(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	expect(t, "the line", g.in.Edit(">"), ">ac two lines")
	expect(t, "next", g.play(1)+g.in.Edit("é"), "Ré")
}

func TestEachCharacterReachesOneTickAndOneFrame(t *testing.T) {
	for _, rate := range []int{20, 240} {
		g, ticks, frames := newMenuGame(t), "", ""
		g.OnTick("a", func(systems.Tick) { ticks = g.in.Edit(ticks) })
		g.OnFrame("b", func(systems.Tick) { frames = g.in.Edit(frames) })
		for _, e := range text("quick brown") {
			g.in.Push(e)
			g.must(g.Step(time.Second / time.Duration(rate)))
		}
		g.play(1)
		g.Systems.SetPaused(true)
		g.play(1, text("!")...)
		g.Systems.SetPaused(false)
		g.play(1)
		expect(t, "typed", ticks+"/"+frames, "quick brown/quick brown!")
	}
}

func TestTheKeyThatOpensAChatIsNotTyped(t *testing.T) {
	g, line := newMenuGame(t), ""
	g.OnTick("chat", func(systems.Tick) {
		if g.in.Pressed("jump") {
			g.must(g.in.PushContext("menu"))
		}
		line = g.in.Edit(line)
	})
	g.play(1, down(input.KeyJ), input.TextEvent('j'))
	g.play(1, down(input.KeyK), input.TextEvent('k'))
	expect(t, "the line", line, "k")
}

func TestWhatAnInterceptorTakesNeverReachesTheGame(t *testing.T) {
	g := newGame(t, "space", "space.up", "mouse:left", "wheel:up", "pad:+leftx")
	expect(t, "before", g.play(1, input.ButtonEvent(input.ButtonLeft, true)), "P")
	var seen []string
	cancel := g.in.Intercept(func(r input.Raw) bool {
		seen = append(seen, fmt.Sprint(r.Kind, r.Control, r.Stroke.Text, r.Pointer.X))
		return r.Kind != input.RawText
	})
	space := []input.Event{down(input.KeySpace), input.TextEvent(' ')}
	expect(t, "a release always passes", g.play(2, input.PointerEvent(7, 0), input.ButtonEvent(input.ButtonLeft, false)), "R.")
	expect(t, "taken", g.play(1, slices.Concat(space, space, []input.Event{input.WheelEvent(0, 1), set("pad:+leftx", 0.3), set("pad:+leftx", 1)})...), ".")
	expect(t, "text and level", fmt.Sprint(g.in.Typed(), g.in.Value("jump")), "[] 0")
	expect(t, "seen", strings.Join(seen, ","), "57,2mouse:left7,0space7,3 7,1space7,3 7,67,0pad:+leftx7")
	cancel()
	expect(t, "its repeat and release", g.play(2, append(space, up(input.KeySpace), set("pad:+leftx", 0.9))...), "..")
	expect(t, "the next press", g.play(1, space...)+g.in.Edit(""), "P ")
}

func TestLabelsFollowTheLayoutAndPromptsTheDevice(t *testing.T) {
	g := newGame(t, "space", "pad:a")
	g.must(g.in.Bind("move", "wasd", "pad:leftstick"))
	inputx.SetHost(g.in, &host{})
	for control, want := range map[string]string{
		"w": "Z", "semicolon": "É", "1": "1", "q": "Q", "comma": ",", "ctrl&rightshift&f5.long": "Hold Ctrl+Right Shift+F5", "keyb0:prior": "Page Up",
		"mouse:back": "Mouse Back", "wheel:up": "Wheel Up", "num5": "Num 5", "pad2:leftbumper": "Left Bumper", "joy:btn3": "Joystick 3", "keyb0:help": "",
	} {
		got, err := g.in.Label(control)
		g.must(err)
		expect(t, control, got, want)
	}
	prompts := func() string {
		jump, _ := g.in.Player(0).Prompt("jump")
		move, _ := g.in.Player(0).Prompt("move")
		return jump + "/" + move
	}
	expect(t, "keys", prompts(), "Space/Z A S D")
	g.play(1, input.PlugEvent(0, "", true), set("pad:start", 1))
	expect(t, "pad", prompts(), "A/Left Stick")
}

func TestTheGamesPointerShapeReturnsAfterAnInterfaces(t *testing.T) {
	g, h := newGame(t), &host{}
	inputx.SetHost(g.in, h)
	g.in.SetPointerShape(input.ShapeCross)
	g.play(2)
	for _, on := range []bool{true, false} {
		inputx.CoverPointerShape(g.in, input.ShapeText, on)
		g.play(2)
	}
	expect(t, "shapes", fmt.Sprintf("%d", h.shapes), "[5 1 5]")
}

func TestANewWindowGetsThePointerMode(t *testing.T) {
	g := newGame(t)
	g.in.SetPointerMode(input.PointerCaptured)
	for range 2 {
		h := &host{}
		inputx.SetHost(g.in, h)
		g.play(2)
		expect(t, "modes", fmt.Sprintf("%d", h.modes), "[2]")
	}
}
