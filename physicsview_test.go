package carina_test

import (
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

func TestTheDebugViewDrawsALargeTerrainOnlyNearTheCamera(t *testing.T) {
	const side = 401
	g := carina.New(carina.Config{Mode: carina.Headless})
	t.Cleanup(func() { _ = g.Close() })
	eye := geom.V3(130, 5, -60)
	g.Spawn("/game/camera", render.Camera{}, scene.At(eye.X, eye.Y, eye.Z))
	g.Spawn("/game/ground", render.Terrain{Size: geom.V3(400, 1, 400), Heights: make([]float32, side*side)}, physics.Collider{}, scene.At(10, 0, 0))
	g.Physics.ShowShapes = true
	var all, near int
	g.OnDraw3D("count", func(_ systems.Tick, lines *debugdraw.Lines) {
		all, near = len(lines.Segments()), 0
		for _, s := range lines.Segments() {
			if middle := s.From.Lerp(s.To, 0.5).Sub(eye); max(middle.X, -middle.X, middle.Z, -middle.Z) < 10.25 {
				near++
			}
		}
	})
	if err := g.RunFrames(2); err != nil {
		t.Fatal(err)
	}
	// 20 by 20 cells have 420 edges each way and 400 diagonals; the whole has 480,800.
	if near != 1240 || all > 40_000 {
		t.Errorf("%d lines are drawn, %d of them around the camera", all, near)
	}
}
