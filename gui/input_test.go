package gui

import (
	"maps"
	"testing"

	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// presses binds each control to an action of its name, and counts what ticks see of those.
func (k *kit) presses(controls map[string]string) map[string]int {
	counts := map[string]int{}
	for action, control := range controls {
		k.check(k.Input.Bind(action, control))
	}
	k.OnTick("count", func(systems.Tick) {
		for action := range controls {
			if k.Input.Pressed(action) {
				counts[action]++
			}
		}
	})
	return counts
}

func (k *kit) hold(control string, level float32) {
	k.t.Helper()
	k.push(input.ControlEvent(must(input.FindControl(control)), level))
}

func (k *kit) sweep(from geom.Vec2, button input.Button) {
	k.push(input.PointerEvent(from.X, from.Y), input.WheelEvent(0, 1), input.ButtonEvent(button, true))
	k.push(input.MotionEvent(400, 5), input.PointerEvent(from.X+400, from.Y+5))
	k.push(input.ButtonEvent(button, false))
}

func TestCamerasStayStillUnderTheInterface(t *testing.T) {
	for class, props := range map[string]map[string]any{"MayaCamera": nil, "FlyCamera": nil, "FollowCamera": {"targetPath": "/game/player", "orbit": true, "smoothing": 0}} {
		t.Run(class, func(t *testing.T) {
			k := newKit(t, nil, &camera.Plugin{})
			k.hero("/game/player")
			e := k.make(class, "/game/camera", props)
			k.make("EditBox", "/gui/chat", map[string]any{"position": geom.V2(500, 100), "size": geom.V2(200, 40)})
			place := func() scene.Transform { return *ecs.NewMap[scene.Transform](k.World).Read(e) }
			k.frames(120)
			start := place()
			for _, button := range []input.Button{input.ButtonLeft, input.ButtonRight, input.ButtonMiddle} {
				k.sweep(geom.V2(600, 120), button) // and out of it
			}
			k.keys("w", "left", "space", "equal")
			if place() != start {
				t.Fatalf("the camera went from %v to %v", start, place())
			}
			for _, button := range []input.Button{input.ButtonLeft, input.ButtonRight} {
				k.sweep(geom.V2(200, 120), button) // and into it
			}
			if place().Rotation == start.Rotation || k.WantsKeys() {
				t.Error("a drag that began on the scene did not turn the camera")
			}
		})
	}
}

func TestTypingWorksNoActionAndNoKeySticks(t *testing.T) {
	k := newKit(t, nil)
	counts := k.presses(map[string]string{"walk": "w", "jump": "space", "fire": "mouse:left", "pause": "escape", "save": "f5"})
	box := Add[EditBox](k.Root(), "chat")

	k.hold("w", 1)
	k.click(box)
	k.hold("w", 0)
	if k.Input.Held("walk") {
		t.Error("a key that was down before the box had the focus sticks")
	}
	k.keys("w", "space", "f5")
	k.hold("space", 1)
	k.keys("escape")
	k.hold("space", 1) // it repeats
	k.hold("space", 0)
	if want := map[string]int{"walk": 1, "save": 1}; !maps.Equal(counts, want) || k.Input.Held("jump") {
		t.Errorf("the game saw %v, want %v", counts, want)
	}

	for name, leave := range map[string]func(){"destroyed": func() { k.at("other").Destroy() }, "hidden": func() { k.at("other").SetVisible(false) }} {
		other := Add[EditBox](k.Root(), "other")
		other.SetVisible(true)
		other.Focus()
		k.hold("w", 1)
		leave()
		k.hold("w", 0)
		before := counts["walk"]
		if k.keys("w"); counts["walk"] != before+1 || k.Input.Held("walk") {
			t.Errorf("the keys are not the game's again when the box is %s", name)
		}
	}
}

func TestLosingTheWindowEndsAPress(t *testing.T) {
	k := newKit(t, nil)
	button, clicks := Add[Button](k.Root(), "ok"), 0
	button.OnClicked(func() { clicks++ })
	at := button.Rect().Center()
	k.push(input.PointerEvent(at.X, at.Y), input.ButtonEvent(input.ButtonLeft, true), input.FocusLostEvent())
	k.push(input.ButtonEvent(input.ButtonLeft, false), input.PointerEvent(900, 600))
	if clicks > 0 || k.WantsPointer() {
		t.Errorf("%d clicks; the pointer is wanted: %v", clicks, k.WantsPointer())
	}
}

func TestTabGoesByIndexThenByTheTree(t *testing.T) {
	k := newKit(t, map[string]string{"form.layout": layout(window("Column", "form", "Navigable=true",
		window("Editbox", "name"), window("Label", "hint"), window("Button", "off", "Disabled=true"), window("Button", "unseen", "Visible=false"),
		window("Checkbox", "skipped", "TabIndex=-1"), window("Row", "row", window("Button", "ok")), window("Slider", "first", "TabIndex=1")))})
	k.load("form.layout")
	for _, path := range []string{"first", "name", "row/ok", "first"} {
		k.keys("tab")
		k.hasFocus("form/" + path)
	}
	k.keys("leftshift+tab")
	k.hasFocus("form/row/ok")
}

func TestAGamepadWorksAMenuButNotAHUD(t *testing.T) {
	k := newKit(t, nil)
	counts := k.presses(map[string]string{"jump": "pad:a", "duck": "pad:down", "back": "pad:b"})
	menu, clicks := k.menuScreen("menu"), 0
	must(Find[Button](menu, "c")).OnClicked(func() { clicks++ })
	menu.SetNavigable(false)
	k.keys("pad:down", "pad:a")

	menu.SetNavigable(true)
	k.keys("pad:down")
	k.hasFocus("menu/a")
	k.hold("pad:+lefty", 1)
	k.hasFocus("menu/b")
	k.frames(24) // long enough for one repeat
	k.hold("pad:+lefty", 0)
	k.frames(60)
	k.keys("pad:a", "pad:b")
	if want := map[string]int{"jump": 1, "duck": 1, "back": 1}; clicks != 1 || !maps.Equal(counts, want) {
		t.Errorf("%d clicks, and the game saw %v", clicks, counts)
	}
}

func TestAMessageFreesACapturedPointer(t *testing.T) {
	k := newKit(t, nil)
	counts := k.presses(map[string]string{"fire": "mouse:left"})
	k.Input.SetPointerMode(input.PointerCaptured)
	button := Add[Button](k.Root(), "under")
	k.click(button)
	result := k.Message("Sure?", MessageOptions{})
	k.frames(1)
	k.click(button)
	k.click(k.at("message/body/buttons/0"))
	if counts["fire"] != 1 || !result.Done() {
		t.Errorf("%d shots; answered: %v", counts["fire"], result.Done())
	}
}

func TestClicksLandOnAnySurface(t *testing.T) {
	k := newKit(t, nil)
	screen := k.attach(0, 0, 0) // it starts minimised
	button, clicks := Add[Button](k.Root(), "corner"), 0
	button.SetSize(geom.V2(100, 40))
	button.SetAlign(End, End)
	button.OnClicked(func() { clicks++ })
	for i, c := range []struct {
		surface drawlist.Surface
		scale   float32
	}{{drawlist.Surface{Width: 800, Height: 600, Scale: 1}, 1}, {drawlist.Surface{Width: 1600, Height: 1200, Scale: 2}, 1}, {drawlist.Surface{Width: 1600, Height: 1200, Scale: 2}, 2}} {
		k.frames(2)
		screen.surface = c.surface
		k.check(k.SetScale(c.scale))
		k.clickAt(geom.V2(800-100*c.scale-2, 590))
		k.clickAt(geom.V2(800-100*c.scale+2, 590))
		before := button.Rect()
		if want := (Rect{800/c.scale - 100, 600/c.scale - 40, 100, 40}); before != want || clicks != i+1 {
			t.Errorf("%+v: it is at %v, want %v; %d clicks", c, before, want, clicks)
		}
		screen.surface.Width, screen.surface.Height = 0, 0
		if k.frames(2); button.Rect() != before {
			t.Errorf("minimised, it moved to %v", button.Rect())
		}
	}
}

func TestEnterInAnEditBoxPressesTheDefaultButton(t *testing.T) {
	k := newKit(t, nil)
	form, clicks := Add[Window](k.Root(), "form"), 0
	form.SetDefaultButton("ok")
	Add[EditBox](form, "name").Focus()
	Add[Button](form, "ok").OnClicked(func() { clicks++ })
	if k.keys("enter"); clicks != 1 {
		t.Errorf("%d clicks", clicks)
	}
}
