// Package gametest tests a game from go test: it presses actions, steps time and
// looks at the world, headless and as fast as the game goes.
//
//	func TestTheHeroRuns(t *testing.T) {
//		g := gametest.Open(t, newGame())
//		g.Press("forward")
//		g.Seconds(1)
//		if at := g.Position("/game/hero"); at.Z > -5 {
//			t.Errorf("the hero is at %v", at)
//		}
//	}
//
// [Scripts] runs a game's tests in JavaScript and TypeScript.
package gametest

import (
	"cmp"
	"errors"
	"flag"
	"math"
	"os"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/scripttest"
)

// Game is an open game under test. A method that fails ends the test, as does an
// error in the game's scripts. Use it on the test's own goroutine.
type Game struct {
	*carina.Game
	t      testing.TB
	player scripttest.Player
	user   string // the folder "user:"
}

// Open opens a new game with some flags, the engine's or its own, and closes it
// when the test ends. It has an empty "user:" folder, prints to the test's log,
// and is headless unless its Mode or a flag says offscreen.
func Open(t testing.TB, game *carina.Game, flags ...string) *Game {
	t.Helper()
	return open(t, game, flags, t.TempDir())
}

// Restart closes the game, as a player who quits, and opens a new one on the same
// "user:" folder. It has the saves, preferences and controls that this one left.
func (g *Game) Restart(game *carina.Game, flags ...string) *Game {
	g.t.Helper()
	g.must(g.Close())
	return open(g.t, game, flags, g.user)
}

func open(t testing.TB, game *carina.Game, flags []string, user string) *Game {
	t.Helper()
	g := &Game{Game: game, t: t, player: scripttest.Player{Input: game.Input}, user: user}
	game.Stdout, game.Log = t.Output(), app.NewLog(t.Output())
	t.Cleanup(func() {
		if err := errors.Join(game.Close(), game.Err()); err != nil && !t.Failed() {
			t.Error(err)
		}
	})
	g.must(scripttest.Start(game, flags, user))
	return g
}

func (g *Game) must(err error) {
	g.t.Helper()
	if err = cmp.Or(err, g.Err()); err != nil {
		g.t.Fatal(err)
	}
}

// Press holds actions from the next tick on.
func (g *Game) Press(actions ...string) {
	g.t.Helper()
	for _, action := range actions {
		g.must(g.player.Hold(action, 1, 0))
	}
}

// Release lets go of some actions, or of all if none is named.
func (g *Game) Release(actions ...string) {
	g.t.Helper()
	if len(actions) == 0 {
		g.player.ReleaseAll()
	}
	for _, action := range actions {
		g.must(g.player.Hold(action, 0, 0))
	}
}

// Tap holds an action for one tick, and runs one more without it.
func (g *Game) Tap(action string) {
	g.t.Helper()
	g.Press(action)
	g.Ticks(1)
	if g.Release(action); !g.Quitting() {
		g.Ticks(1)
	}
}

// SetControl moves a key, button, trigger or half axis, such as "w" or
// "pad1:+leftx", to a level from 0 to 1. Its pad is plugged in if need be. Unlike
// Press, this goes through the game's bindings, contexts and players.
func (g *Game) SetControl(name string, level float32) {
	g.t.Helper()
	g.must(g.player.SetControl(name, level))
}

// TapControl holds a control for one tick, and runs one more without it.
func (g *Game) TapControl(name string) {
	g.t.Helper()
	g.SetControl(name, 1)
	g.Ticks(1)
	if g.SetControl(name, 0); !g.Quitting() {
		g.Ticks(1)
	}
}

// Plug plugs in a gamepad.
func (g *Game) Plug(pad int) {
	g.t.Helper()
	g.must(g.player.Plug(pad, true))
}

// Unplug takes a pad away.
func (g *Game) Unplug(pad int) {
	g.t.Helper()
	g.must(g.player.Unplug(pad))
}

// PointAt puts the pointer at a place in the window, with no motion.
func (g *Game) PointAt(x, y float32) { g.player.PointAt(geom.V2(x, y)) }

// MoveMouse moves the mouse to the right and down, and with it the pointer unless
// that is captured.
func (g *Game) MoveMouse(dx, dy float32) { g.player.MoveMouse(geom.V2(dx, dy)) }

// Scroll turns the wheel away from the player.
func (g *Game) Scroll(notches float32) { g.player.Scroll(notches) }

// TypeText types characters for the next tick. They work no action, but "\n", "\t"
// and "\b" tap Enter, Tab and Backspace.
func (g *Game) TypeText(text string) { g.player.Type(text) }

// Ticks runs n frames of one tick each. It fails if the game quits before the last.
func (g *Game) Ticks(n int) {
	g.t.Helper()
	for range n {
		if g.Quitting() {
			g.t.Fatal("the game quit while the test was waiting")
		}
		g.must(g.RunFrames(1))
	}
}

// Seconds runs so much game time.
func (g *Game) Seconds(duration float64) {
	g.t.Helper()
	g.Ticks(g.ticksIn(duration))
}

func (g *Game) ticksIn(seconds float64) int {
	const rounding = 1e-6 // 0.1 s is 6 ticks, not 6.000000000000001
	return int(math.Ceil(seconds*float64(g.Systems.TickRate()) - rounding))
}

// Until runs ticks until a condition holds, and fails if that takes more than so
// many seconds of game time.
func (g *Game) Until(timeout float64, condition func() bool) {
	g.t.Helper()
	for left := g.ticksIn(timeout); !condition(); left-- {
		if left <= 0 {
			g.t.Fatalf("still not true after %v s of game time", timeout)
		}
		g.Ticks(1)
	}
}

// At returns the object at a path, which must exist.
func (g *Game) At(path string) ecs.Entity {
	g.t.Helper()
	e, err := g.Registry.Find(path)
	g.must(err)
	return e
}

// Get returns a field or property of the object at a path, as scripts see it: any
// number is a float64, and an enumeration is its name.
func (g *Game) Get(path, member string) any {
	g.t.Helper()
	e := g.At(path)
	m, err := g.Registry.Member(e, member)
	g.must(err)
	value, err := m.Get(e)
	g.must(err)
	return value
}

// Position returns where in the world the object at a path is.
func (g *Game) Position(path string) geom.Vec3 {
	g.t.Helper()
	position, _ := g.Get(path, "worldPosition").(geom.Vec3)
	return position
}

// Hash returns the hash of the simulation.
func (g *Game) Hash() uint64 {
	g.t.Helper()
	hash, err := g.Snapshots.Hash()
	g.must(err)
	return hash
}

// MatchScreenshot runs one tick of an offscreen game, and compares its picture
// with testdata/screenshots/NAME.png. A pixel differs if a channel is off by more
// than 0.03, and a share of the pixels, from 0 to 1, may differ.
func (g *Game) MatchScreenshot(name string, share float64) {
	g.t.Helper()
	g.Ticks(1)
	picture, err := g.Render.Picture()
	g.must(err)
	written, err := scripttest.CheckPicture(picture, "testdata", name, scripttest.Leeway{Tolerance: 0.03, Share: share}, updating())
	if g.must(err); written != "" {
		g.t.Log("wrote", written)
	}
}

// updating reports whether golden pictures are to be written: with CARINA_UPDATE=1,
// or with a flag -update that the test's package defines.
func updating() bool {
	f := flag.Lookup("update")
	return os.Getenv("CARINA_UPDATE") == "1" || f != nil && f.Value.String() == "true"
}
