package carina_test

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina"
)

// playPage runs the first script of a page of the manual for some frames.
func playPage(t *testing.T, page string, frames int) (*carina.Game, string) {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	script := regexp.MustCompile("(?s)```js\n(.*?)```").FindSubmatch(text)[1]
	g, out := openWithServices(t, fstest.MapFS{"main.js": {Data: script}}), new(strings.Builder)
	g.Stdout = out
	if err := errors.Join(g.Scripts.Run("main.js"), g.RunFrames(frames)); err != nil {
		t.Fatal(err)
	}
	return g, out.String()
}

func TestTheManualsBulletHits(t *testing.T) {
	g, out := playPage(t, "docs/projectiles.md", 10)
	if out != "hit /game/crate\ngun dealt 20\n" {
		t.Errorf("printed %q", out)
	}
	if _, err := g.Console.Eval("/sys/servers/physics.fire 0 1 0 0 0 -200 mass 50"); err != nil {
		t.Fatal(err)
	}
	const laser = `js {const s = physics.fire([0, 9, 0], [1, 0, 0], { gravityScale: 0 }); [s.gravityScale, s.lifetime].join()}`
	if got, err := g.Console.Eval(laser); err != nil || !strings.Contains(got, "0,10") {
		t.Errorf("a weightless shot has %s: %v", got, err)
	}
	crate, _ := g.Registry.Lookup("/game/crate")
	if err := g.RunFrames(10); err != nil || g.Physics.Bodies.Read(crate).Velocity.Z > -50 {
		t.Errorf("after the console's shot the crate's velocity is %v: %v", g.Physics.Bodies.Read(crate).Velocity, err)
	}
}

func TestTheManualsBallLandsOnTheTerrain(t *testing.T) {
	g, _ := playPage(t, "docs/terrain.md", 90)
	ground, _ := g.Registry.Lookup("/game/ground")
	ball, _ := g.Registry.Lookup("/game/ball")
	at := g.Scene.WorldOf(ball).Translation()
	if y, err := g.Render.HeightAt(ground, at.X, at.Z); err != nil || at.Y-y < 0.49 || at.Y-y > 0.55 {
		t.Errorf("the ball is at %v, and the ground at %v: %v", at, y, err)
	}
}

func TestAFrameCannotFire(t *testing.T) {
	const script = `import { onFrame, physics } from "carina";
onFrame(() => { try { physics.fire([0, 0, 0], [1, 0, 0]) } catch (e) { console.log(e.message) } });`
	g, out := openWithServices(t, fstest.MapFS{"main.js": {Data: []byte(script)}}), new(strings.Builder)
	g.Stdout = out
	if err := errors.Join(g.Scripts.Run("main.js"), g.RunFrames(1)); err != nil || !strings.Contains(out.String(), "cannot change the simulation") {
		t.Errorf("printed %q: %v", out, err)
	}
}
