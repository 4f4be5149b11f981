package carina_test

import (
	"testing"

	"github.com/carina-engine/carina/geom"
)

func TestTheManualsGuardArrivesAndPatrols(t *testing.T) {
	g, out := playPage(t, "docs/agents.md", 330)
	if out != "arrived: true\nat point 0\n" {
		t.Errorf("printed %q", out)
	}
	for _, line := range []string{"/game/guard.chase /game/wall", "/game/guard.patrol {4 0 3} {4 0 -3} /game/wall pause 1", "/game/guard.flee {0 0 0} 5", "/game/guard.wander 3", "/game/guard.goto 4 0 0"} {
		if _, err := g.Console.Eval(line); err != nil {
			t.Fatal(err)
		}
	}
	guard, _ := g.Registry.Lookup("/game/guard")
	if err := g.RunFrames(120); err != nil || g.Scene.WorldOf(guard).Translation().Distance(geom.V3(4, 0, 0)) > 0.11 {
		t.Errorf("the console's order left it at %v: %v", g.Scene.WorldOf(guard).Translation(), err)
	}
}
