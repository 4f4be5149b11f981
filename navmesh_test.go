package carina_test

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/ai"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

func TestTheManualsMeshLeadsThroughTheDoorAndUpTheLadder(t *testing.T) {
	g, out := playPage(t, "docs/navmesh.md", 1)
	if out != "null\n19 ladder\n" {
		t.Errorf("printed %q", out)
	}
	for command, want := range map[string]string{
		"/game/nav.findpath -6 0 4 8 1.5 -4":                                                  "/game/ladder",
		`js {lookup("/game/nav").rayCast([-6, 0, 4], [6, 0, 4]).normal.x}`:                    "-1",
		`js {lookup("/game/nav").slide([-6, 0, 4], [6, 0, 5]).z}`:                             "5",
		`js {lookup("/game/nav").nearestPoint([7, 3, -3]).y}`:                                 "1.5",
		`js {lookup("/game/nav").randomPoint([7, 1.5, -3], 50).y}`:                            "1.5",
		`js {lookup("/game/nav").findPath([0, 0, 0], [40, 0, 0], { partial: true }).partial}`: "true",
	} {
		if got, err := g.Console.Eval(command); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s: %v", command, got, want, err)
		}
	}
	if _, err := g.Console.Eval("/game/nav.setstepheight 3"); err == nil || !strings.Contains(err.Error(), "three quarters") {
		t.Errorf("a step above the head gives %v", err)
	}

	var walker ai.Agent
	walker.GoTo(geom.V3(8, 1.5, -4))
	e := g.Spawn("/game/walker", scene.At(-6, 0, 4), physics.Character{}, walker)
	if err := g.RunFrames(480); err != nil || g.Scene.WorldOf(e).Translation().Distance(geom.V3(8, 1.5, -4)) > 0.2 {
		t.Errorf("a character gets to %v: %v", g.Scene.WorldOf(e).Translation(), err)
	}
}

func TestAMeshLiesOnATerrain(t *testing.T) {
	g, _ := playPage(t, "docs/terrain.md", 1)
	ground, _ := g.Registry.Lookup("/game/ground")
	nav := g.Spawn("/game/nav", ai.NavMesh{Size: geom.V3(30, 0, 30)})
	var path ai.MeshPath
	if found, err := g.AI.FindMeshPath(&path, nav, geom.V3(-13, 0, -12), geom.V3(13, 0, 11), ai.PathOptions{Partial: true}); !found || len(path.Points) < 3 {
		t.Fatalf("the way is %v: %v", path, err)
	}
	for _, p := range path.Points {
		if y, err := g.Render.HeightAt(ground, p.X, p.Z); err != nil || max(y-p.Y, p.Y-y) > 0.02 {
			t.Errorf("the way passes %v, and the ground is at %v: %v", p, y, err)
		}
	}
}
