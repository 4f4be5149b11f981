package gui

import (
	"image"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/stage"
)

// staged has a tool that covers the window, with a button at its corner, around a stage
// that a game's button fills a quarter of.
type staged struct {
	*kit
	*stage.Stage
	game, tool Button
	clicks     map[string]int
}

func newStaged(t *testing.T) staged {
	k := newKit(t, nil)
	s := staged{kit: k, Stage: stage.Of(k.World), clicks: map[string]int{}}
	s.Rect = image.Rect(200, 100, 600, 400)
	frame := Add[Widget](k.Root(), "tool", "Static")
	frame.SetTool(true)
	frame.SetArea(Px(0), Px(0), Percent(100), Percent(100))
	s.tool, s.game = Add[Button](frame, "ok"), Add[Button](k.Root(), "ok")
	s.tool.SetSize(geom.V2(80, 30))
	s.game.SetArea(Percent(50), Percent(50), Percent(50), Percent(50))
	s.tool.OnClicked(func() { s.clicks["tool"]++ })
	s.game.OnClicked(func() { s.clicks["game"]++ })
	k.frames(1)
	return s
}

func (s staged) clickBoth(t *testing.T, game, tool int) {
	t.Helper()
	clear(s.clicks)
	s.clickAt(geom.V2(500, 350))
	s.clickAt(geom.V2(10, 10))
	if s.frames(2); s.clicks["game"] != game || s.clicks["tool"] != tool {
		t.Errorf("clicks: %v, want %d for the game and %d for the tool", s.clicks, game, tool)
	}
}

func TestTheGamesWidgetsLieOnTheStageAndOnlyTheyAreScaled(t *testing.T) {
	s := newStaged(t)
	if got, want := s.game.Rect(), (Rect{200, 150, 200, 150}); got != want {
		t.Errorf("the game's button is at %v, want %v", got, want)
	}
	s.clickBoth(t, 1, 1)
	s.check(s.SetDesignSize(geom.V2(800, 600)))
	if game, tool := s.game.Rect(), s.tool.WindowRect(); game != (Rect{400, 300, 400, 300}) || tool != (Rect{0, 0, 80, 30}) {
		t.Errorf("with a design size, the game's button is at %v and the tool's at %v", game, tool)
	}
	s.clickBoth(t, 1, 1)
	s.at("tool").SetVisible(false)
	for _, p := range s.drawn() {
		if p.Box != [4]float32{} && (p.Box[0] < 399 || p.Box[1] < 249 || p.Box[2] > 600 || p.Box[3] > 400) {
			t.Fatalf("the game's button draws at %v", p.Box)
		}
	}
	s.NoWidgets = true
	if s.frames(1); len(s.drawn()) > 0 {
		t.Error("hidden widgets are drawn")
	}
}

func TestAModalWidgetOfTheGameLeavesToolsAlone(t *testing.T) {
	s := newStaged(t)
	dialog := Add[Widget](s.Root(), "dialog", "Static")
	dialog.SetSize(geom.V2(50, 50))
	dialog.SetModal(true)
	s.clickBoth(t, 0, 1)
	dialog.Destroy()
	dialog = Add[Widget](s.at("tool"), "dialog", "Static")
	dialog.SetArea(Px(700), Px(0), Px(50), Px(50))
	dialog.SetModal(true)
	s.clickBoth(t, 0, 0)
}

func TestADeafStageKeepsInputFromTheGame(t *testing.T) {
	s := newStaged(t)
	s.check(s.input.Bind("fire", "mouse:left", "x"))
	s.push(input.PointerEvent(210, 120), input.ButtonEvent(input.ButtonLeft, true))
	if at := s.input.Pointer(); !s.input.Held("fire") || at != geom.V2(10, 20) {
		t.Errorf("a press on the stage holds fire: %v, at %v", s.input.Held("fire"), at)
	}
	s.Deaf = true
	if s.push(input.KeyEvent(input.KeyX, true)); s.input.Held("fire") {
		t.Error("a deaf game holds an action")
	}
	s.push(input.ButtonEvent(input.ButtonLeft, false))
	s.clickBoth(t, 0, 1)
}
