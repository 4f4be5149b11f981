package viewport

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
)

func TestADragMovesSeveralObjectsAsOneStep(t *testing.T) {
	b := openYard(t)
	b.choose("odd/child", "lamp", "lamp/post")
	hash, child, post := b.Hash(), b.place("odd/child"), b.place("lamp/post")
	g, _ := b.v.gizmo()
	b.Drag(b.pixel(g.Origin.Add(geom.V3(1, 0, 0))), b.pixel(g.Origin.Add(geom.V3(-1, 0, 0))))
	b.wantNear(b.place("odd/child"), child.Add(geom.V3(-2, 0, 0)), 0.011)
	b.wantNear(b.place("lamp/post"), post.Add(geom.V3(-2, 0, 0)), 0.011)
	if b.Must(b.Run("Edit/Undo")); b.Hash() != hash || b.SceneDocument().Undo() {
		t.Error("one undo did not take it all back")
	}
}

func TestCtrlInvertsSnapping(t *testing.T) {
	b := openYard(t)
	b.choose("crate")
	lift := func(keys string, want float32) {
		t.Helper()
		from := b.place("crate")
		b.dragWith(keys, b.pixel(from.Add(geom.V3(0, 1, 0))), b.pixel(from.Add(geom.V3(0, 1.37, 0))))
		b.wantNear(b.place("crate"), from.Add(geom.V3(0, want, 0)), 1e-6)
		b.Must(b.Run("Edit/Undo"))
	}
	lift("mouse:left", 0.37)
	lift("Ctrl+mouse:left", 0.5)
	b.Press("Y")
	b.Fill(b.Widget("tools/step"), "0.2")
	lift("mouse:left", 0.4)
	lift("Ctrl+mouse:left", 0.37)
}

func TestTheRingsAndBlocksTurnAndScale(t *testing.T) {
	b := openYard(t)
	b.choose("crate")
	b.Press("7", "E", "Y")
	center := b.pixel(b.place("crate"))
	b.Drag(center.Add(geom.V2(60, -60)), center.Add(geom.V2(-60, -62)))
	crate := func() geom.Affine { return b.Scene.WorldOf(b.object("crate")) }
	b.wantNear(crate().Vector(geom.V3(1, 0, 0)), geom.V3(0, 0, -1), 1e-6)
	b.Press("R") // its own X now points up the screen
	b.Drag(center.Add(geom.V2(0, -80)), center.Add(geom.V2(0, -160)))
	b.wantNear(crate().Vector(geom.V3(1, 1, 1)), geom.V3(1, 1, -2), 1e-6)
	b.Press("W", "T")
	b.Drag(center.Add(geom.V2(0, -80)), center.Add(geom.V2(30, -80-b.v.view.Zoom)))
	b.wantNear(b.place("crate"), geom.V3(0, 0.5, -1), 0)
}

func TestADragCanBeCancelled(t *testing.T) {
	b := openYard(t)
	b.choose("crate")
	hash := b.Hash()
	for name, cancel := range map[string]func(){
		"Escape":           func() { b.Press("Escape") },
		"the right button": func() { b.Press("mouse:right") },
		"a lost focus":     func() { b.Input.Push(input.FocusLostEvent()) },
	} {
		from := b.grip(gizmo.AxisX)
		b.MoveTo(from)
		b.Down("mouse:left")
		b.MoveTo(from.Add(geom.V2(50, 0)))
		if b.Press("Delete", "R"); b.Hash() == hash || b.v.edit.readOut == "" {
			t.Fatal("nothing moves during the drag")
		}
		cancel()
		b.MoveTo(from.Add(geom.V2(90, 0)))
		if b.Up("mouse:left"); b.Hash() != hash || b.SceneDocument().Undo() || b.v.tool != gizmo.Move {
			t.Errorf("%s left a change", name)
		}
		b.wantSelected("crate")
	}
}

func TestAnUndoInTheFrameOfTheReleaseTakesTheDragBack(t *testing.T) {
	b := openYard(t)
	b.choose("crate")
	hash, from := b.Hash(), b.grip(gizmo.AxisX)
	b.MoveTo(from)
	b.Down("mouse:left")
	b.MoveTo(from.Add(geom.V2(30, 0)))
	b.Input.Push(input.PointerEvent(from.X+60, from.Y), input.ButtonEvent(input.ButtonLeft, false))
	if b.Press("Ctrl+Z"); b.Hash() != hash || !b.SceneDocument().Redo() {
		t.Error("the drag was not undone")
	}
}

func TestAClickThatClosesAMenuKeepsTheSelection(t *testing.T) {
	b := openYard(t)
	b.choose("crate")
	b.Click(b.WithText("File"))
	b.ClickAt(b.pixel(b.place("lamp/post")))
	b.wantSelected("crate")
	b.ClickAt(b.pixel(b.place("lamp/post")))
	b.wantSelected("lamp")
}

func TestAClickOnAHandleIsNoStep(t *testing.T) {
	b := openYard(t)
	b.choose("crate")
	b.ClickAt(b.grip(gizmo.AxisX))
	if b.wantSelected("crate"); b.SceneDocument().Undo() {
		t.Error("it made a step")
	}
}

func TestAnObjectMayGoDuringItsDrag(t *testing.T) {
	b := openYard(t)
	b.choose("crate", "ball")
	from := b.grip(gizmo.AxisY)
	b.MoveTo(from)
	b.Down("mouse:left")
	b.MoveTo(from.Add(geom.V2(0, -20)))
	b.Must(b.Registry.Destroy(b.object("crate")))
	was := b.place("ball")
	b.MoveTo(from.Add(geom.V2(0, -40)))
	if b.Up("mouse:left"); b.place("ball").Y <= was.Y {
		t.Error("the other object stopped")
	}
}

func TestRandomDragsAreAllUndone(t *testing.T) {
	b, random := openYard(t), rand.New(rand.NewPCG(3, 5))
	hash, names := b.Hash(), []string{"crate", "ball", "odd", "odd/child", "lamp", "lamp/post", "sun"}
	near := func(at geom.Vec2, reach float32) geom.Vec2 {
		sin, cos := geom.Sincos(2 * math.Pi * random.Float32())
		return at.Add(geom.V2(cos, sin).Mul(reach * random.Float32()))
	}
	steps := 0
	for range 60 {
		b.choose(names[random.IntN(len(names))], names[random.IntN(len(names))])
		b.Press([]string{"W", "E", "R"}[random.IntN(3)], []string{"T", "Y", "5"}[random.IntN(3)], "F")
		g, _ := b.v.gizmo()
		before, from := b.Hash(), near(g.Center().Add(b.v.stage.Corner()), 60)
		if b.Drag(from, near(from, 200)); b.Hash() != before {
			steps++
		}
	}
	for range steps {
		b.SceneDocument().Undo()
	}
	if steps < 20 || b.Hash() != hash || b.SceneDocument().Undo() {
		t.Errorf("%d undos did not end at the start", steps)
	}
}

func TestTheGamesCameraLeavesTheMouseAlone(t *testing.T) {
	b := openYard(t)
	at, was := b.pixel(b.place("crate")), b.v.camera
	b.SetMode(core.Playing)
	eye := b.v.stage.Camera
	b.v.stage.Camera = b.Root() // anything but the editor's
	b.ClickAt(at)
	b.Scroll(2)
	if b.wantSelected(); b.v.camera != was || b.v.icons.images[0].Visible() {
		t.Error("the editor's camera moved, or its icons show")
	}
	b.v.stage.Camera = eye
	b.Frames(1)
	b.ClickAt(at)
	b.wantSelected("crate")
}

func TestAFileLandsOnWhatIsUnderThePointer(t *testing.T) {
	b := openYard(t)
	for _, want := range []geom.Vec3{{X: 0.2, Y: 1, Z: 0.1}, {X: -7, Z: -7}, {X: 1, Z: -4}} {
		b.MoveTo(b.pixel(want))
		b.v.drop("lamp.scene.json")
		placed := b.Selection()[0]
		b.wantNear(b.Scene.WorldOf(placed).Translation(), want, 1e-3)
		if b.Levels.Source(placed) == "" || !b.SceneDocument().Undo() {
			t.Fatal("no instance was placed in a step")
		}
	}
	b.v.camera.Pitch = 0.05
	b.MoveTo(b.pixel(geom.V3(0, 1, 0)))
	b.MoveTo(b.pixel(geom.V3(0, 5, 0)))
	if point, _ := b.v.landing(b.v.hand.at); point.Distance(geom.V3(0, 5, 0)) > 1 {
		t.Errorf("in the sky it lands at %v", point)
	}
}
