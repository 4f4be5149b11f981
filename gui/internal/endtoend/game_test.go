// Package endtoend_test plays examples/login in a whole engine.
package endtoend_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/gametest"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/journal"
)

const example = "../../../examples/login"

func newGame(mode carina.Mode) *carina.Game {
	return carina.New(carina.Config{Dir: example, Mode: mode, Width: 640, Height: 400})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func widget(t *testing.T, g *carina.Game, path string) gui.Widget {
	t.Helper()
	w, err := gui.Find[gui.Widget](g.GUI.Root(), path)
	check(t, err)
	return w
}

func click(t *testing.T, g *gametest.Game, path string) {
	t.Helper()
	at := widget(t, g.Game, path).WindowRect().Center()
	g.PointAt(at.X, at.Y)
	g.TapControl("mouse:left")
	g.Ticks(2)
}

const password = "xyzzy42"

func logIn(t *testing.T, g *gametest.Game) {
	t.Helper()
	click(t, g, "login/form/name")
	g.TypeText("小明")
	click(t, g, "login/form/password")
	g.TypeText(password)
	click(t, g, "login/form/buttons/enter")
}

func TestScripts(t *testing.T) {
	gametest.Scripts(t, example, func() *carina.Game { return newGame(carina.Headless) })
}

// spy sees all that a recording is given, before that is compressed.
type spy struct {
	journal.Reel
	seen bytes.Buffer
}

func (s *spy) Command(kind string, data []byte) {
	s.seen.Write(data)
	s.Reel.Command(kind, data)
}

func (s *spy) Sample(kind string, read func() ([]byte, error)) ([]byte, error) {
	data, err := s.Reel.Sample(kind, read)
	s.seen.Write(data)
	return data, err
}

func TestALoginReplaysWithoutItsPassword(t *testing.T) {
	file := filepath.Join(t.TempDir(), "login.replay")
	g := gametest.Open(t, newGame(carina.Headless), "--record="+file)
	j := journal.Of(g.World)
	tape := &spy{Reel: j.Tape.(journal.Reel)}
	j.Tape = tape
	widget(t, g.Game, "login/form/password").On("changed", func([]any) {})

	click(t, g, "login/form/buttons/language")
	click(t, g, "login/form/buttons/enter")
	g.TapControl("enter")
	logIn(t, g)
	g.TapControl("space")
	for _, answer := range []string{"1", "0"} {
		click(t, g, "hud/leave")
		click(t, g, "message/body/buttons/"+answer)
	}
	logIn(t, g)
	g.TapControl("space")
	title, hash := g.Get("/game/player", "title"), g.Hash()
	j.Tape = tape.Reel
	check(t, g.Replay.Stop())

	data, err := os.ReadFile(file)
	check(t, err)
	if all := tape.seen.String() + string(data); strings.Contains(all, password[:3]) || !strings.Contains(all, "小明") {
		t.Errorf("the recording was given %q", &tape.seen)
	}
	again := gametest.Open(t, newGame(carina.Headless), "--replay="+file)
	check(t, again.RunFrames(1000))
	check(t, again.Err())
	if got := again.Get("/game/player", "title"); got != title || again.Hash() != hash {
		t.Errorf("the replay ends with %q and the hash %x, not %q and %x", got, again.Hash(), title, hash)
	}
}

func TestWidgetsOutliveALoad(t *testing.T) {
	g := gametest.Open(t, newGame(carina.Headless))
	before, during := filepath.Join(t.TempDir(), "before.save"), filepath.Join(t.TempDir(), "during.save")
	check(t, g.Saves.SaveNow(before, nil))
	logIn(t, g)
	g.Tap("hurt")
	saved, hash := g.Get("/game/player", "hp"), g.Hash()
	gui.Add[gui.Label](g.GUI.Root(), "extra").SetText("no part of the simulation")
	check(t, g.Saves.SaveNow(during, nil))
	if g.Hash() != hash {
		t.Error("a widget changed the hash")
	}

	plate := widget(t, g.Game, "hud/plate")
	check(t, g.Saves.LoadNow(before))
	if g.Ticks(1); plate.Showing() || g.Get("/gui/hud/status/health", "value") != 0.0 {
		t.Error("the HUD shows a player who is gone")
	}
	check(t, g.Saves.LoadNow(during))
	g.Ticks(1)
	if hp := g.Get("/gui/hud/status/health", "value").(float64); !plate.Showing() || hp < saved.(float64) || hp > saved.(float64)+0.1 {
		t.Errorf("the bar is at %v after a save of %v; the plate shows: %v", hp, saved, plate.Showing())
	}
	click(t, g, "hud/leave")
	click(t, g, "message/body/buttons/0")
	if g.GUI.Screen().Name() != "login" {
		t.Error("the handlers did not outlive the load")
	}
}
