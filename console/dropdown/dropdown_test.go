package dropdown

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/locale"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/replay"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// kit is a headless game with the console, which it works as a user would.
type kit struct {
	*Plugin
	t      testing.TB
	replay *replay.Plugin
	out    bytes.Buffer
}

func newKit(t testing.TB) *kit {
	k, a := &kit{Plugin: &Plugin{}, t: t, replay: &replay.Plugin{}}, app.New()
	a.Log, a.Stdout = app.NewLog(&k.out), &k.out
	k.check(a.Use(&scene.Plugin{}, &locale.Plugin{}, &input.Plugin{}, &render.Plugin{}, &gui.Plugin{}, &console.Plugin{}, k.Plugin, k.replay))
	k.Attach()
	t.Cleanup(func() { k.check(a.Close()) })
	return k
}

func (k *kit) check(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

func (k *kit) frames(n int) {
	k.t.Helper()
	k.check(k.app.RunFrames(n))
	k.check(k.app.Err())
}

// keys taps chords such as "leftctrl+c". One that starts with ' is typed, and grave types its character too.
func (k *kit) keys(chords ...string) {
	k.t.Helper()
	for _, chord := range chords {
		if text, typed := strings.CutPrefix(chord, "'"); typed {
			for _, char := range text {
				k.input.Push(input.TextEvent(char))
			}
		} else {
			k.hold(chord, 1)
			if chord == "grave" {
				k.input.Push(input.TextEvent('`'))
			}
			k.hold(chord, 0)
		}
		k.frames(2)
	}
}

func (k *kit) hold(chord string, level float32) {
	for name := range strings.SplitSeq(chord, "+") {
		c, err := input.FindControl(name)
		k.check(err)
		k.input.Push(input.ControlEvent(c, level))
	}
}

func (k *kit) wantLine(want string) {
	k.t.Helper()
	if got := k.view.Box.Text(); got != want {
		k.t.Errorf("the line is %q, want %q", got, want)
	}
}

func (k *kit) wantEnd(lines ...string) {
	k.t.Helper()
	if got, want := k.view.Log.Text(), strings.Join(lines, "\n"); !strings.HasSuffix("\n"+got, "\n"+want) {
		k.t.Errorf("the log is\n%s\nand should end in\n%s", got, want)
	}
}

func TestItCostsNothingUntilItIsShown(t *testing.T) {
	k := newKit(t)
	k.app.Log.Warn("early")
	fmt.Fprintln(k.app.Stdout, "[colour='FFFF0000']printed")
	k.keys("a", "leftshift+grave")
	if n := k.gui.Stats().Widgets; n != 0 || k.line != nil {
		t.Errorf("there are %d widgets, and the session is %v", n, k.line.Session)
	}
	k.keys("grave")
	k.wantLine("")
	const both = "warning: early\n[colour='FFFF0000']printed\n"
	if !strings.HasPrefix(k.view.Log.Text(), both) || k.out.String() != both {
		t.Errorf("it shows %q, and the terminal %q", k.view.Log.Text(), k.out.String())
	}
	k.frames(10)
	if r := k.view.root.Rect(); r != (gui.Rect{Width: 1280, Height: 360}) {
		t.Errorf("it is at %v", r)
	}
	if n := testing.AllocsPerRun(20, func() { _ = k.app.RunFrames(1) }); n != 0 {
		t.Errorf("a frame with it down allocates %v times", n)
	}
}

func TestCommandsAreAnswered(t *testing.T) {
	k := newKit(t)
	k.keys("grave", "'new nroot /箱; sel /箱", "enter", "'if 1 {", "enter", "'puts -nonewline a; puts -nonewline b}", "enter", "'error no", "enter")
	k.wantEnd("/> new nroot /箱; sel /箱", "/箱", "/箱> if 1 {", "... puts -nonewline a; puts -nonewline b}", "ab", "/箱> error no", "error: no")
	k.input.SetClipboard("1\r\nincr x\r\nset")
	k.keys("'if 1 {", "enter", "leftctrl+c", "leftctrl+l", "'set x ", "leftctrl+v")
	k.wantLine("set")
	if got, want := k.view.Log.Text(), "/箱> set x 1\n1\n/箱> incr x\n2"; got != want {
		t.Errorf("after a paste it shows %q, want %q", got, want)
	}
	if k.line.Session.Trusted() {
		t.Error("a line that scripts can write in is trusted")
	}
}

func TestTabCompletes(t *testing.T) {
	k := newKit(t)
	k.keys("grave", "'new nroot /门/lamp1; new nroot /门/lamp2", "enter", "'sel /门/L x", "left", "left", "tab")
	k.wantLine("sel /门/lamp x")
	k.keys("tab")
	k.wantEnd("lamp1  lamp2")
	k.keys("leftctrl+c", "'/sys/servers/dro", "tab", "'.setk", "tab")
	k.wantLine("/sys/servers/dropdown.setkey")
}

func TestHistoryOutlastsTheGame(t *testing.T) {
	file := filepath.Join(t.TempDir(), "new", "history")
	k := newKit(t)
	k.HistoryFile = file
	k.keys("grave", "up", "'set a 1", "enter", "up", "enter", "enter", "'set b 2", "enter")
	if data, _ := os.ReadFile(file); string(data) != "set a 1\nset b 2\n" {
		t.Errorf("the file has %q", data)
	}
	k = newKit(t)
	k.HistoryFile = file
	k.keys("grave", "'draft", "up", "up", "up")
	k.wantLine("set a 1")
	k.keys("down")
	k.wantLine("set b 2")
	k.keys("down", "down")
	k.wantLine("draft")
}

func TestNoKeyReachesTheGameWhileItIsDown(t *testing.T) {
	k := newKit(t)
	controls := []string{"w", "f5", "space", "leftshift", "enter", "tab", "up", "pageup", "pad:start", "pad:a", "grave", "escape"}
	k.check(k.input.Bind("any", controls...))
	heard := 0
	k.app.OnTick("listen", func(systems.Tick) {
		if heard += len(k.input.Typed()); k.input.Pressed("any") {
			heard++
		}
	})
	k.keys("grave")
	k.frames(10)
	for _, at := range []geom.Vec2{{X: 600, Y: 100}, {X: 600, Y: 600}} { // in the log, and on the game
		for _, control := range slices.Concat(controls[:10], []string{"'x"}) {
			k.input.Push(input.PointerEvent(at.X, at.Y))
			k.keys("mouse:left", control)
		}
		k.wantLine("x")
		k.keys("backspace")
	}
	if k.keys("escape", "grave", "grave"); heard != 0 || k.Visible() {
		t.Fatalf("the game heard %d keys; visible: %v", heard, k.Visible())
	}
	if k.keys("w"); heard != 1 {
		t.Errorf("afterwards the game heard %d keys, want 1", heard)
	}
	k.SetEnabled(false)
	k.SetVisible(true)
	if k.keys("grave"); heard != 3 || k.Visible() {
		t.Errorf("disabled, the game heard %d, want the key and its character too; visible: %v", heard, k.Visible())
	}
}

func TestItGetsOnWithTheGamesOwnInterface(t *testing.T) {
	k := newKit(t)
	dialog := gui.Add[gui.Window](k.gui.Root(), "console")
	dialog.SetModal(true)
	field := gui.Add[gui.EditBox](dialog, "password")
	field.Focus()
	k.keys("grave", "leftctrl+grave", "'abc")
	k.wantLine("abc")
	if k.keys("grave", "'d"); field.Text() != "`d" {
		t.Errorf("the game's field has %q", field.Text())
	}
	k.check(k.SetKey("F12"))
	k.keys("f12")
	k.gui.Root().ClearChildren()
	k.keys("a", "'expr 6*7", "enter", "grave")
	k.wantEnd("42")
	k.wantLine("`")
	if k.SetKey("mouse:left") == nil || k.SetKey("nothing") == nil {
		t.Error("what is no key was taken as one")
	}
}

func TestAReplayRepeatsItsCommands(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.replay")
	k := newKit(t)
	k.check(k.replay.Record(file))
	k.keys("grave", "'new nroot /made", "enter", "'never entered", "escape")
	k.check(k.replay.Stop())

	k = newKit(t)
	_, err := k.replay.Play(file)
	k.check(err)
	k.frames(7)
	if _, made := k.app.Registry.Lookup("/made"); !made || k.gui.Stats().Widgets != 0 {
		t.Errorf("made: %v, with %d widgets", made, k.gui.Stats().Widgets)
	}
	k.SetVisible(true)
	k.view.Box.SetText("exists /made")
	k.keys("enter")
	k.wantEnd("1")
}
