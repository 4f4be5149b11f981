package render_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

func TestThePluginNamesWhatItNeeds(t *testing.T) {
	if err := app.New().Use(&render.Plugin{}); err == nil || !strings.Contains(err.Error(), "scene.Plugin") {
		t.Errorf("got %v", err)
	}
}

func TestWhichCameraIsUsed(t *testing.T) {
	g := newHeadless(t)
	expect := func(why string, want ecs.Entity) {
		t.Helper()
		if got, ok := g.gfx.ActiveCamera(); got != want || ok == want.IsZero() {
			t.Errorf("%s: got %v, want %v", why, got, want)
		}
		g.frame(t)
	}
	expect("none", ecs.Entity{})
	first := g.World.Spawn(render.Camera{})
	expect("the only one", first)
	g.World.Spawn(render.Camera{})
	g.World.Set(first, spinning{})
	expect("the one in use, though it changed table", first)
	local := g.World.Spawn(render.Camera{}, ecs.Local{})
	expect("a local one", local)
	high := g.World.Spawn(render.Camera{Priority: 1})
	expect("the highest priority", high)
	g.World.Destroy(high)
	expect("the next best", local)
}

func TestTheLensIgnoresScaleAndMirroring(t *testing.T) {
	g := newGame(t)
	camera := g.World.Spawn(scene.At(0, 0, 1), render.Camera{FOV: math.Pi / 2})
	must(t, g.World.SetParent(camera, g.World.Spawn(scene.Transform{Scale: geom.V3(-2, 3, 4)})))
	// From z = 4, a view of 90 degrees and twice as wide as high ends at x = 8 and y = 4.
	clip := g.frame(t).ViewProjection.Mul4x1(geom.V3(8, 2, 0).Mgl().Vec4(1))
	if got := geom.V2(clip[0], clip[1]).Mul(1 / clip[3]); got.Distance(geom.V2(1, 0.5)) > 1e-5 {
		t.Errorf("the point is at %v, want the right edge, half way up", got)
	}
}

func TestADeepViewKeepsItsFarPlane(t *testing.T) {
	g := newGame(t)
	g.World.Spawn(render.Camera{Near: 0.001, Far: 1e5})
	g.World.Spawn(scene.At(0, 0, -0.99e5), render.Shape{})
	g.World.Spawn(scene.At(0, 0, -1.01e5), render.Shape{})
	if g.frame(t); g.gfx.Stats().Instances != 1 {
		t.Errorf("drew %+v, want one shape", g.gfx.Stats())
	}
}

func TestWhatATickDrawsShowsOnceAtAnyFrameRate(t *testing.T) {
	for _, rate := range []time.Duration{20, 60, 240} {
		g := newGame(t)
		draw := func(systems.Tick) {
			g.call(t, "draw.line", []any{0.0, 0.0, 0.0}, []any{1.0, 0.0, 0.0})
			g.call(t, "draw.rect", 0.0, 0.0, 5.0, 5.0, "#ff0000")
		}
		g.OnTick("in a tick", draw)
		g.OnFrame("in a frame", draw)
		for frame := range 12 {
			must(t, g.Step(time.Second/rate+1))
			if len(g.last.Lines) != 2 || len(g.last.Overlay) != 12 {
				t.Fatalf("at %d a second, frame %d has %d lines and %d corners, want 2 and 12", rate, frame, len(g.last.Lines), len(g.last.Overlay))
			}
		}
		g.Systems.Remove("in a tick")
		g.Systems.Remove("in a frame")
		if l := g.frame(t); len(l.Lines)+len(l.Overlay) != 0 {
			t.Error("a drawing outlived its system")
		}
	}
}

func TestScriptsDraw(t *testing.T) {
	g := newGame(t)
	origin := []any{0.0, 0.0, 0.0}
	g.call(t, "draw.box", origin, []any{1.0, 1.0, 1.0})
	g.call(t, "draw.grid", origin, 10.0, 1.0, []any{1.0, 0.0, 1.0})
	g.call(t, "draw.sphere", origin, 1.0)
	g.call(t, "draw.line2D", []any{0.0, 0.0}, []any{9.0, 9.0})
	g.call(t, "draw.text", "abc", 10.0, 10.0)
	if l := g.frame(t); len(l.Lines) != 12+22+96 || len(l.Overlay) != 6*4 {
		t.Errorf("%d lines and %d corners", len(l.Lines), len(l.Overlay))
	}
	small, _ := g.call(t, "draw.measure", "abc").(geom.Vec2)
	if large := g.call(t, "draw.measure", "abc", 32.0); small.X <= 0 || large != small.Mul(2) {
		t.Errorf("text measures %v, and %v at twice the size", small, large)
	}
}

func TestTheService(t *testing.T) {
	g := newGame(t)
	gfx, err := g.Registry.Find("/sys/servers/gfx")
	must(t, err)
	set, err := g.Registry.Member(gfx, "setClearColor")
	must(t, err)
	_, err = set.Call(gfx, 1.0, 0.0, 1.0, 1.0)
	must(t, err)
	g.gfx.SetAmbient(geom.RGB(0, 1, 0), geom.RGB(0, 0, 1))
	g.World.Spawn(render.Shape{})
	if l := g.frame(t); l.Clear != [4]float32{1, 0, 1, 1} || l.Sky != [3]float32{0, 1, 0} || l.Ground != [3]float32{0, 0, 1} {
		t.Errorf("clear %v, sky %v, ground %v", l.Clear, l.Sky, l.Ground)
	}
	for name, want := range map[string]any{"clearColor": geom.RGB(1, 0, 1), "renderer": "a copier", "drawCalls": 1.0, "instances": 1.0} {
		m, err := g.Registry.Member(gfx, name)
		must(t, err)
		if got, err := m.Get(gfx); got != want {
			t.Errorf("%s is %v (%v), want %v", name, got, err, want)
		}
	}
}

func TestHeadlessSaysWhyThereIsNoPicture(t *testing.T) {
	g := newHeadless(t)
	g.frame(t)
	_, err := g.gfx.Picture()
	if w, h := g.gfx.Size(); err == nil || !strings.Contains(err.Error(), "headless") || w+h != 0 || g.gfx.Renderer() != "" {
		t.Errorf("%v; size %dx%d, renderer %q", err, w, h, g.gfx.Renderer())
	}
}
