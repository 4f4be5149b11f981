package gametest_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/gametest"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/prefs"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// newGame has a hero who moves a step in each tick of the action "right".
func newGame() *carina.Game {
	g := carina.New(carina.Config{})
	step := g.Flags.Float64("step", 1, "metres a tick")
	g.Fail(errors.Join(g.Input.Bind("right", "d"), g.Input.Bind("break"), g.Input.Bind("quit")))
	hero, x := g.Spawn("/game/hero"), float32(0)
	g.OnTick("move", func(systems.Tick) {
		x += g.Input.Value("right") * float32(*step)
		g.World.Set(hero, scene.At(x, 0, 0))
		if g.Input.Pressed("break") {
			g.Fail(errors.New("broken"))
		} else if g.Input.Pressed("quit") {
			g.Quit()
		}
	})
	return g
}

func TestPressingAndStepping(t *testing.T) {
	g := gametest.Open(t, newGame(), "--step=2")
	g.Press("right")
	g.Seconds(0.1)
	g.Release()
	g.Ticks(3)
	g.Tap("right")
	if got := g.Position("/game/hero"); got != geom.V3(14, 0, 0) || g.Systems.Clock().Tick != 11 {
		t.Errorf("the hero is at %v in tick %d", got, g.Systems.Clock().Tick)
	}
	g.Press("right")
	if g.Until(1, func() bool { return g.Position("/game/hero").X >= 20 }); g.Systems.Clock().Tick != 14 {
		t.Errorf("Until ran to tick %d", g.Systems.Clock().Tick)
	}
}

func TestEachGameIsItsOwn(t *testing.T) {
	var hashes []uint64
	for _, seed := range []string{"1", "1", "2"} {
		g := gametest.Open(t, newGame(), "--seed", seed)
		if g.Assets.Exists("user:note.txt") == nil {
			t.Error("user: holds another game's file")
		}
		if err := g.Assets.Write("user:note.txt", nil); err != nil {
			t.Fatal(err)
		}
		g.Ticks(2)
		hashes = append(hashes, g.Hash())
	}
	if hashes[0] != hashes[1] || hashes[1] == hashes[2] {
		t.Errorf("the seeds 1, 1 and 2 gave %x", hashes)
	}
}

func TestARestartKeepsThePlayersFilesAndNothingElse(t *testing.T) {
	g := gametest.Open(t, newGame())
	g.Fail(g.Prefs.Set("volume", 0.25))
	g.Tap("right")
	g = g.Restart(newGame(), "--step=5")
	g.Tap("right")
	if volume, x := prefs.Get(g.Prefs, "volume", 1.0), g.Position("/game/hero").X; volume != 0.25 || x != 5 {
		t.Errorf("the volume is %v, and the hero at %v", volume, x)
	}
}

// spy takes a test's failure in place of it.
type spy struct {
	testing.TB
	failure string
}

func (s *spy) Failed() bool                      { return s.failure != "" }
func (s *spy) Fatalf(format string, args ...any) { s.Fatal(fmt.Sprintf(format, args...)) }

func (s *spy) Fatal(args ...any) {
	s.failure = fmt.Sprint(args...)
	runtime.Goexit()
}

func TestMistakesEndTheTest(t *testing.T) {
	for want, body := range map[string]func(g *gametest.Game){
		`did you mean "right"`:    func(g *gametest.Game) { g.Press("rihgt") },
		`did you mean "hero"`:     func(g *gametest.Game) { g.At("/game/her") },
		`did you mean "position"`: func(g *gametest.Game) { g.Get("/game/hero", "posiiton") },
		"not true after 0.5 s":    func(g *gametest.Game) { g.Until(0.5, func() bool { return false }) },
		"broken":                  func(g *gametest.Game) { g.Tap("break") },
		"the game quit":           func(g *gametest.Game) { g.Tap("quit"); g.Ticks(1) },
		"run offscreen":           func(g *gametest.Game) { g.MatchScreenshot("a", 0) },
	} {
		s, done := &spy{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			body(gametest.Open(s, newGame()))
		}()
		if <-done; !strings.Contains(s.failure, want) {
			t.Errorf("got %q, want %q", s.failure, want)
		}
	}
}

func TestScriptsRunInGamesOfTheirOwn(t *testing.T) {
	dir, games := t.TempDir(), 0
	err := os.WriteFile(filepath.Join(dir, "a.test.js"), []byte(`import { at, expect, tap, test } from "carina:test";
for (const name of ["one", "two"]) test(name, async () => { await tap("right"); expect(at("/game/hero").position.x).toBe(3); });`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	if gametest.Scripts(t, dir, func() *carina.Game { games++; return newGame() }, "--step=3"); games != 3 {
		t.Errorf("%d games listed and ran two tests", games)
	}
}

func TestWorkingDevices(t *testing.T) {
	g := gametest.Open(t, newGame())
	g.Fail(g.Input.Bind("right", "pad:+leftx", "mouse:+x", "wheel:up", "d"))
	g.Press("quit")
	g.Release() // the devices work beside pressed actions
	g.SetControl("pad1:+leftx", 0.6)
	g.Ticks(2)
	g.Unplug(1)
	g.PointAt(5, 5)
	g.MoveMouse(20, 1)
	g.Scroll(4)
	g.TypeText("ab\bc")
	g.Ticks(1)
	line := g.Input.Edit("")
	g.TapControl("d")
	if x, at := g.Position("/game/hero").X, g.Input.Pointer(); x != 1+2+4+1 || at != geom.V2(25, 6) || line != "ac" {
		t.Errorf("the hero is at %v and the pointer at %v, with the text %q", x, at, line)
	}
}
