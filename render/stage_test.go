package render_test

import (
	"image"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func TestTheStageTakesTheWindowsPlace(t *testing.T) {
	g := newGame(t)
	g.surface = drawlist.Surface{Width: 400, Height: 200, Scale: 2}
	s := stage.Of(g.World)
	s.Rect = image.Rect(50, 10, 150, 90)
	g.World.Spawn(scene.At(0, 0, 5), render.Camera{Viewport: render.Viewport{X: 0.5}})
	view := g.frame(t).View
	if at, _ := g.gfx.ToScreen(geom.Vec3{}); view.Viewport != image.Rect(200, 20, 300, 180) || at != geom.V2(75, 40) || g.gfx.Canvas().Size() != geom.V2(100, 80) {
		t.Errorf("the camera fills %v, and has the origin at %v", view.Viewport, at)
	}
	s.Camera = g.World.Spawn(scene.At(0, 0, 9), render.Camera{Disabled: true})
	view = g.frame(t).View
	if ray := g.gfx.ScreenRay(geom.V2(50, 40)); view.Viewport != image.Rect(100, 20, 300, 180) || ray.At(9) != (geom.Vec3{}) {
		t.Errorf("the stage's camera fills %v, and its middle ray is %v", view.Viewport, ray)
	}
}
