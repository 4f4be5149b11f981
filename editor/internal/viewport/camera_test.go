package viewport

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/systems"
)

func TestTheMouseSteersTheCamera(t *testing.T) {
	for _, keys := range [][]string{nil, {"5"}} {
		b := openYard(t)
		b.Press(keys...)
		hash, target, way := b.Hash(), b.v.camera.Target, geom.V2(80, -30)
		middle := b.pixel(target)
		b.dragWith("Alt+mouse:left", middle, middle.Add(way))
		if c := b.v.camera; c.Target != target || geom.V2(c.Yaw, c.Pitch).Distance(geom.V2(0, 0.35)) > 1e-5 {
			t.Errorf("an orbit gave %+v", c)
		}
		if b.dragWith("mouse:middle", middle, middle.Add(way)); b.pixel(target).Distance(middle.Add(way)) > 0.01 {
			t.Error("a pan did not keep the target under the pointer")
		}
		if b.Scroll(3); b.pixel(target).Distance(middle.Add(way)) > 0.01 || b.v.camera.Distance > 7 {
			t.Error("the wheel did not zoom at the pointer")
		}
		if b.wantSelected(); b.Hash() != hash {
			t.Error("looking changed the hash")
		}
	}
}

func TestTheRightButtonFlies(t *testing.T) {
	b := openYard(t)
	b.Press("Q")
	eye, middle := b.v.view.Eye, b.pixel(geom.Vec3{})
	b.MoveTo(middle)
	b.Down("mouse:right")
	b.MoveTo(middle.Add(geom.V2(100, 0)))
	b.wantNear(b.v.view.Eye, eye, 1e-5)
	b.Down("W")
	b.Frames(29)
	b.Up("W")
	b.wantNear(b.v.view.Eye, eye.Sub(b.v.view.Back.Mul(3)), 1e-3) // half a second at 6 m/s
	if b.Up("mouse:right"); b.v.tool != gizmo.Select || b.v.camera.Yaw >= 0.4 {
		t.Errorf("the tool is %d and the yaw %v", b.v.tool, b.v.camera.Yaw)
	}
}

func TestFramingFillsTheView(t *testing.T) {
	b := openYard(t)
	for _, name := range []string{"floor", "lamp", "odd"} {
		b.choose(name)
		b.Press("F")
		low, high := b.outlined()
		size := high.Sub(low)
		if !b.v.stage.Holds(low) || !b.v.stage.Holds(high) || max(size.X/b.v.view.Size.X, size.Y/b.v.view.Size.Y) < 0.4 {
			t.Errorf("%s shows from %v to %v in %v", name, low, high, b.v.stage.Rect)
		}
	}
	b.choose("sun")
	b.Press("F")
	b.wantNear(b.v.camera.Target, b.place("sun"), 0)
}

func TestTheFirstViewLeavesOutTheScenery(t *testing.T) {
	const village = `{"class": "Shape", "position": [50, 0, 0]}, {"class": "Shape", "position": [54, 0, 0]}, {"class": "Shape", "position": [50, 0, 4]},
		{"class": "Shape", "position": [54, 0, 4]}, {"class": "Shape", "position": [52, 0, 2]}, {"class": "Shape", "position": [51, 0, 3]},
		{"class": "Shape", "position": [53, 0, 1]}`
	b := openScene(t, `{"version": 1, "children": [`+village+`, {"class": "Shape", "size": [900, 1, 900]}, {"class": "Shape", "position": [0, 0, -300]}]}`)
	if b.wantNear(b.v.camera.Target, geom.V3(52, 0, 2), 1e-4); b.v.camera.Distance > 15 {
		t.Errorf("a village of 5 m is seen from %v m", b.v.camera.Distance)
	}
	if b.Press("Shift+F"); b.v.camera.Distance < 450 {
		t.Errorf("everything is seen from %v m", b.v.camera.Distance)
	}
}

func TestTheCompassLooksAlongAnAxis(t *testing.T) {
	b := openYard(t)
	for _, k := range b.v.knobs() {
		if k.side == 0 {
			b.ClickAt(k.at.Add(b.v.stage.Corner()))
		}
	}
	b.wantNear(b.v.view.Back, geom.V3(1, 0, 0), 1e-6)
	center := b.v.compassCenter().Add(b.v.stage.Corner())
	b.ClickAt(center)
	if b.wantNear(b.v.view.Back, geom.V3(-1, 0, 0), 1e-6); !b.v.view.Orthographic {
		t.Error("an axis view has perspective")
	}
	if b.Drag(center, center.Add(geom.V2(-30, 30))); b.v.view.Orthographic {
		t.Error("an orbit did not bring the perspective back")
	}
}

func TestEachSceneKeepsItsView(t *testing.T) {
	b := openYard(t)
	b.Press("G", "7")
	want := b.v.camera
	b.Must(b.Open("lamp.scene.json", 0))
	if b.Frames(130); b.v.camera.Target != geom.V3(0, 1, 0) || b.v.camera.Squared {
		t.Errorf("another scene opens with %+v", b.v.camera)
	}
	again := edittest.Game{Dir: b.Dir, User: b.User, Start: "a.scene.json"}
	if next := openGame(t, again); next.v.camera != want || next.v.Grid {
		t.Errorf("the next run has %+v; want %+v", next.v.camera, want)
	}
	for _, damaged := range []string{"{", `{"metres": -1}`, `{"cameras": {"a.scene.json": {"distance": 0}}}`} {
		b.Must(b.App.Assets.Write(memoryFile, []byte(damaged)))
		if next := openGame(t, again); next.v.settings != defaultSettings() || !next.v.camera.valid() {
			t.Errorf("%s gives %+v and %+v", damaged, next.v.settings, next.v.camera)
		}
	}
}

func TestTheViewMenuDrawsCollidersAndNavigationWithoutATick(t *testing.T) {
	b := openScene(t, `{"version": 1, "children": [
		{"class": "Shape", "size": [9, 1, 9], "Collider": {"size": [9, 1, 9]}}, {"name": "nav", "class": "NavMesh"}]}`)
	b.Press("G")
	hash, lines := b.Hash(), 0
	b.App.Systems.Add(systems.Frame3D, "count", func(systems.Tick) { lines = len(b.Render.Lines().Segments()) })
	for _, command := range []string{"View/Debug/Physics Shapes", "View/Debug/AI Nav Meshes"} {
		before := lines
		b.Must(b.Run(command))
		if b.Frames(2); lines <= before {
			t.Errorf("%s draws nothing", command)
		}
	}
	if p, _ := app.Find[*physics.Plugin](b.App); !p.ShowShapes || b.Hash() != hash {
		t.Error("the switch is off, or the hash has changed")
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	b := openYard(t)
	b.choose("crate", "sun")
	b.MoveTo(b.grip(gizmo.AxisX))
	for _, tool := range []string{"W", "E"} {
		b.Press(tool)
		if n := testing.AllocsPerRun(20, func() { _ = b.App.RunFrames(1) }); n > 0 {
			t.Errorf("%v allocations", n)
		}
	}
}

func BenchmarkHundredThousandObjects(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, `{"name": "n%d", "class": %q, "position": [%d, 0, %d]},`, i, []string{"Shape", "Node"}[i%2], i%316*2, i/316*2)
	}
	e := openScene(b, `{"version": 1, "children": [`+text.String()+`]}`)
	e.choose("n50000")
	run := func(name string, step func(i int)) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				step(i)
			}
		})
	}
	run("still", func(int) { e.Frames(1) })
	run("orbit", func(int) {
		e.v.camera.Yaw += 0.001
		e.Frames(1)
	})
	run("pick", func(int) { e.v.surfaceAt(geom.V2(300, 300)) })
	from := e.grip(gizmo.AxisX)
	e.MoveTo(from)
	e.Down("mouse:left")
	run("drag", func(i int) { e.MoveTo(from.Add(geom.V2(float32(10+i%50), 0))) })
}
