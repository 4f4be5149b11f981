package particles

import (
	"testing"

	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func TestParticlesFollowEveryCameraAndKeepTheirLayers(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	s := g.watch()
	g.World.Spawn(render.Camera{Viewport: render.Viewport{X: 0.5}, Layers: 2}, scene.At(100, 0, 20))
	aside := g.World.Spawn(Emitter{}, scene.At(100, 0, 0), render.Visibility{Layers: 2})
	g.ok(g.Burst(aside, 3))
	g.ok(g.Burst(g.World.Spawn(Emitter{}, scene.At(100, 0, 0)), 50))
	g.ok(g.Burst(g.World.Spawn(Emitter{}, scene.At(0, 0, 0), render.Visibility{Far: 10}), 50))
	g.ok(g.Burst(g.World.Spawn(Emitter{}, scene.At(0, 0, 1)), 5))
	g.ok(g.RunFrames(2))
	g.World.Destroy(aside)
	g.ok(g.RunFrames(2))
	if len(s.sprays) != 2 || s.sprays[0].Count != 3 || s.sprays[0].Hidden != 0 || s.sprays[1].Count != 5 || s.sprays[1].Hidden != 1<<1 {
		t.Errorf("got %+v, want 3 for both cameras, and 5 hidden from the second", s.sprays)
	}
}
