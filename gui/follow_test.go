package gui

import (
	"image"
	"math"
	"testing"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// monitor is a sink that draws nothing.
type monitor struct{ surface drawlist.Surface }

func (m *monitor) Surface() drawlist.Surface   { return m.surface }
func (*monitor) Submit(*drawlist.List) error   { return nil }
func (*monitor) Picture() (*image.RGBA, error) { return nil, nil }
func (*monitor) Name() string                  { return "monitor" }

func (k *kit) attach(width, height int, scale float32) *monitor {
	m := &monitor{drawlist.Surface{Width: width, Height: height, Scale: scale}}
	k.builder.Attach(m)
	return m
}

// scenery has a camera at the origin to which a metre at a distance of 10 is 36 pixels.
func scenery(t *testing.T, files map[string]string) (*kit, *scene.Plugin) {
	k := newKit(t, files)
	k.make("Camera", "/game/camera", map[string]any{"fov": math.Pi / 2})
	return k, must(app.Find[*scene.Plugin](k.App))
}

func (k *kit) standsAt(w Widget, want geom.Vec2) {
	k.t.Helper()
	r := w.Rect()
	if foot := geom.V2(r.X+r.Width/2, r.Y+r.Height); foot.Distance(want) > 1 || !w.Showing() {
		k.t.Errorf("%s stands at %v, want %v; showing: %v", w.Path(), foot, want, w.Showing())
	}
}

func TestAPlateStandsOverItsNode(t *testing.T) {
	k, world := scenery(t, map[string]string{"plate.layout": layout(window("Column", "plate", "Follow=/game/player", "FollowOffset=0 1 0", "YPosition=-4",
		window("Label", "name", "Text={.name}"), window("ProgressBar", "bar", "Size=80 8", "max={.maxHP}", "value={.hp}")))})
	Add[Widget](k.Root(), "inset").SetPosition(geom.V2(100, 50))
	plate := must(k.LoadAt("plate.layout", "inset/plate"))
	k.shows("/gui/inset/plate/name", "showing", false)

	e := k.hero("/game/player")
	world.Transforms.Get(e).Position = geom.V3(2, 0, -10)
	k.frames(2)
	k.standsAt(plate, geom.V2(640+72, 360-36-4))
	k.shows("/gui/inset/plate/name", "text", "player")
	k.shows("/gui/inset/plate/bar", "value", 75.0)
	if at := k.at("inset/plate/bar").Rect().Center(); k.WidgetAt(at).Alive() {
		t.Error("a plate takes the mouse from the game")
	}

	k.attach(2560, 1440, 2)
	k.check(k.SetScale(2))
	k.frames(2)
	k.standsAt(plate, geom.V2(712/2, 324/2-4))

	for _, unseen := range []geom.Vec3{{X: -2, Z: 10}, {X: 100, Z: -10}, {X: 1, Z: -1e-30}} {
		world.Transforms.Get(e).Position = unseen
		k.frames(1)
		k.shows("/gui/inset/plate", "showing", false)
		if r := plate.Rect(); r.X+r.Width > 0 || !plate.Visible() {
			t.Errorf("for a node at %v it is at %v, and visible is %v", unseen, r, plate.Visible())
		}
	}
	k.check(plate.Follow("", geom.Vec3{}))
	if r := plate.Rect(); r.X != 100 || r.Y != 46 || !plate.Showing() {
		t.Errorf("let go, it is at %v", r)
	}
}

func TestAFollowerMovesBetweenTicks(t *testing.T) {
	k, world := scenery(t, nil)
	e, label := must(k.Registry.Place("", scene.At(0, 0, -10))), Add[Label](k.Root(), "label")
	label.SetText("x")
	label.FollowEntity(e, geom.Vec3{})
	k.OnTick("run", func(systems.Tick) {
		if at := world.Transforms.Get(e); at != nil {
			at.Position.X++
		}
	})
	k.frames(2)
	k.check(k.Step(time.Second / 60))
	for range 8 { // a quarter of a tick is a quarter of a metre
		r := label.Rect()
		k.check(k.Step(time.Second / 240))
		k.standsAt(label.Widget, geom.V2(r.X+r.Width/2+9, 360))
	}
	k.World.Destroy(e)
	k.shows("/gui/label", "showing", false)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestNearPlatesCoverFarOnesAndGoWithTheirNodes(t *testing.T) {
	k, world := scenery(t, nil)
	var nodes [2]ecs.Entity
	var plates [2]Widget
	for i, name := range []string{"a", "b"} {
		nodes[i], plates[i] = must(k.Registry.Place("/game/"+name, scene.At(0, 0, -10*float32(i+1)))), Add[Button](k.Root(), name).Widget
		plates[i].SetText(name)
		plates[i].FollowEntity(nodes[i], geom.Vec3{})
	}
	for front, z := range []float32{-10, -30} {
		world.Transforms.Get(nodes[0]).Position.Z = z
		if k.frames(2); k.WidgetAt(plates[0].Rect().Center()) != plates[front] {
			t.Errorf("with the first node at %v, plate %d is not in front", z, front)
		}
	}
	waiting := Add[Label](k.Root(), "waiting")
	k.check(waiting.Follow("/game/later", geom.Vec3{}))
	waiting.SetDestroyWithNode(true)
	plates[0].SetDestroyWithNode(true)
	k.World.Destroy(nodes[0])
	k.World.Destroy(nodes[1])
	if k.frames(3); plates[0].Alive() || !plates[1].Alive() || !waiting.Alive() {
		t.Errorf("alive are %v, %v and %v", plates[0].Alive(), plates[1].Alive(), waiting.Alive())
	}
}
