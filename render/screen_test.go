package render_test

import (
	"image"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// The game's surface is 200 by 100.

func TestRaysAndPointsAgreeWithWhatIsDrawn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, n := newGame(t), func(lo, hi float32) float32 { return rapid.Float32Range(lo, hi).Draw(t, "n") }
		g.surface = drawlist.Surface{Width: 400, Height: 200, Scale: 2}
		c := render.Camera{FOV: n(0.3, 2), Viewport: render.Viewport{X: 0.25, Y: 0.1, Width: 0.5}}
		if rapid.Bool().Draw(t, "orthographic") {
			c.Height = n(1, 20)
		}
		g.World.Spawn(scene.Transform{Position: geom.V3(n(-9, 9), n(-9, 9), n(-9, 9)), Rotation: geom.Euler(n(-3, 3), n(-3, 3), n(-3, 3))}, c)
		v, at := g.frame(t).View, geom.V2(n(51, 149), n(11, 99))
		point := g.gfx.ScreenRay(at).At(n(2, 50))
		clip := v.ViewProjection.Mul4x1(point.Mgl().Vec4(1))
		drawn := geom.V2(50+50*(1+clip[0]/clip[3]), 10+45*(1-clip[1]/clip[3]))
		back, seen := g.gfx.ToScreen(point)
		if drawn.Sub(at).Len() > 0.05 || back.Sub(at).Len() > 0.05 || !seen || !v.Frustum.Touches(geom.Sphere{Center: point}) {
			t.Fatalf("%v is drawn at %v and comes back as %v, %v", at, drawn, back, seen)
		}
		if _, seen := g.gfx.ToScreen(v.Camera.Point(geom.V3(0, 0, 1))); seen {
			t.Fatal("a point behind the camera is seen")
		}
	})
}

func TestViewportsAreDrawnFromLargeToSmall(t *testing.T) {
	g := newGame(t)
	add := func(x float32, c render.Camera) ecs.Entity { return g.World.Spawn(scene.At(x, 0, 0), c) }
	add(3, render.Camera{Viewport: render.Viewport{X: 0.8, Height: 0.2}})
	add(2, render.Camera{Viewport: render.Viewport{X: 0.5}})
	add(9, render.Camera{Viewport: render.Viewport{Width: 0.5}, Priority: -1})
	add(9, render.Camera{Disabled: true})
	left := add(1, render.Camera{Viewport: render.Viewport{Width: 0.5, Height: 1}})
	add(4, render.Camera{Target: "monitor", Resolution: geom.V2(64, 32)})
	var got []image.Rectangle
	for _, v := range g.frame(t).Views {
		if v.Purpose >= drawlist.Picture {
			if got = append(got, v.Viewport); v.Camera.Translation().X != float32(len(got)) || (v.Target != nil) != (len(got) == 4) {
				t.Errorf("view %d is from %v, with the target %v", len(got), v.Camera.Translation(), v.Target)
			}
		}
	}
	want := [...]image.Rectangle{image.Rect(0, 0, 100, 100), image.Rect(100, 0, 200, 100), image.Rect(160, 0, 200, 20), image.Rect(0, 0, 64, 32)}
	if main, _ := g.gfx.ActiveCamera(); len(got) != 4 || [4]image.Rectangle(got) != want || main != left {
		t.Errorf("viewports %v, main camera %v", got, main)
	}
	for x, at := range []geom.Vec2{{X: 10, Y: 10}, {X: 190, Y: 50}, {X: 190, Y: 10}} {
		if from := g.gfx.ScreenRay(at).Origin.X; from != float32(x+1) {
			t.Errorf("the ray at %v is from camera %v", at, from)
		}
	}
}

func TestPickingGoesByTrianglesAndNeedsNoDevice(t *testing.T) {
	g := newHeadless(t)
	must(t, g.gfx.SetDisplayMode(render.DisplayMode{Width: 100, Height: 100}))
	g.World.Spawn(scene.At(0, 0, 10), render.Camera{Height: 10, Layers: 1}) // 10 pixels to the metre
	wall := g.World.Spawn(scene.At(0, 0, -2), render.Shape{Size: geom.V3(8, 8, 1)})
	diamond := g.World.Spawn(scene.Transform{Scale: geom.V3(-2, 2, 2)}, render.Shape{Kind: render.Octahedron, Size: geom.V3(2, 2, 2)})
	g.World.Spawn(scene.At(0, 0, 5), render.Shape{Size: geom.V3(9, 9, 1), Hidden: true})
	g.World.Spawn(scene.At(0, 0, 6), render.Shape{Size: geom.V3(9, 9, 1)}, render.Visibility{Layers: 2})
	slant := float32(1 / math.Sqrt(3))
	for at, want := range map[geom.Vec2]render.Hit{
		{X: 55, Y: 45}: {Entity: diamond, Point: geom.V3(0.5, 0.5, 1), Normal: geom.V3(slant, slant, slant), Distance: 9},
		{X: 62, Y: 38}: {Entity: wall, Point: geom.V3(1.2, 1.2, -1.5), Normal: geom.V3(0, 0, 1), Distance: 11.5}, // within the diamond's sphere
		{X: 95, Y: 50}: {},
	} {
		got, ok := g.gfx.PickAt(at)
		if ok == want.Entity.IsZero() || got.Entity != want.Entity || got.Point.Distance(want.Point) > 1e-4 ||
			got.Normal.Distance(want.Normal) > 1e-4 || math.Abs(float64(got.Distance-want.Distance)) > 1e-4 {
			t.Errorf("at %v: got %+v, want %+v", at, got, want)
		}
	}
}

func TestTheGroundUnderAPoint(t *testing.T) {
	g := newGame(t)
	g.World.Spawn(scene.At(0, 5, 0), render.Camera{FOV: math.Pi / 2})
	g.frame(t)
	if got, _ := g.call(t, "screen.toGround", []any{100.0, 100.0}, 1.0).(geom.Vec3); got.Distance(geom.V3(0, 1, -4)) > 1e-4 {
		t.Errorf("45 degrees down from 4 m is at %v", got)
	}
	if got := g.call(t, "screen.toGround", []any{100.0, 10.0}); got != nil {
		t.Errorf("the sky is at %v", got)
	}
}

func TestDebugViewsGoRound(t *testing.T) {
	g := newGame(t)
	g.World.Spawn(scene.At(0, 0, 0), render.Shape{Kind: render.Sphere, Size: geom.V3(2, 2, 2)})
	for i, want := range []drawlist.DebugShading{drawlist.Shaded, drawlist.ShowWireframe, drawlist.ShowNormals, drawlist.ShowCascades, drawlist.Shaded} {
		g.gfx.SetDebugView(g.gfx.DebugView() + 1)
		l := g.frame(t)
		if l.Debug != want || (len(l.Lines) > 0) != (i == 0) {
			t.Errorf("view %d: shading %d with %d lines", i+1, l.Debug, len(l.Lines))
		}
		for _, s := range l.Lines {
			if math.Abs(float64(s.From.Len()-1)) > 1e-4 {
				t.Fatalf("%v is not on the bounding sphere", s.From)
			}
		}
	}
}
