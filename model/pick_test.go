package model_test

import (
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/scene"
)

// A ray from above must stop at the highest vertex that is drawn, in any pose.
func TestPickingFollowsThePose(t *testing.T) {
	g := newGame(t)
	drawn := g.record()
	hero := g.World.Spawn(scene.Transform{Position: geom.V3(1, -1, 0), Rotation: geom.Euler(0.3, 1, 0)}, model.New("art:hero.glb"))
	for _, clip := range []string{"", "Run"} {
		if clip != "" {
			g.ok(g.anim.Play(hero, clip))
		}
		g.frames(7)
		var top geom.Vec3
		for _, p := range drawn.points {
			if p.Y == drawn.box.Max.Y {
				top = p
			}
		}
		hit, ok := g.render.Pick(geom.Ray{Origin: top.Add(geom.V3(0, 5, 0)), Direction: geom.V3(0, -1, 0)})
		if !ok || hit.Entity != hero || hit.Point.Distance(top) > 1e-3 {
			t.Errorf("clip %q: hit %+v, want %v", clip, hit, top)
		}
		if hit, ok := g.render.Pick(geom.Ray{Origin: top.Add(geom.V3(-5, 0.01, 0)), Direction: geom.V3(1, 0, 0)}); ok {
			t.Errorf("clip %q: a ray over the head hit %+v", clip, hit)
		}
	}
}
