package camera_test

import (
	"math"
	"testing"
	"time"

	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/inputx"
	"github.com/carina-engine/carina/internal/pick"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

func (g *game) control(name string, level float32) input.Event {
	c, err := input.FindControl(name)
	g.must(err)
	return input.ControlEvent(c, level)
}

func (g *game) place(path string, components ...any) ecs.Entity {
	e, err := g.Registry.Place(path, components...)
	g.must(err)
	return e
}

func (g *game) drawn(e ecs.Entity) geom.Vec3 {
	return ecs.NewMap[scene.Drawn](g.World).Read(e).Translation()
}

// level returns a camera that is 5 m along +Z from its target.
func level() camera.Follow {
	f := camera.Following("/hero")
	f.Offset, f.Distance, f.Pitch = geom.Vec3{}, 5, 0
	return f
}

func TestFollowingTakesOnePathAtAnyFrameRate(t *testing.T) {
	const speed, smoothing = 6, 0.15
	for _, frames := range [][]int{{50}, {7}, {3, 41, 12}} {
		g := newGame(t, level())
		hero, held := g.place("/hero", scene.At(0, 0, 0)), g.place("/camera/held", scene.At(0, 0, -1))
		g.OnTick("run", func(t systems.Tick) {
			if t.Number > 3 {
				g.scene.Transforms.Get(hero).Position.X += speed * t.Dt
			}
		})
		g.play(2)
		for i := 0; g.drawn(hero).X < 2*speed; i++ {
			g.must(g.Step(time.Duration(frames[i%len(frames)]) * time.Millisecond))
			// A first-order lag behind a ramp.
			at := g.drawn(hero)
			focus := at.Sub(geom.V3(speed*smoothing*float32(-math.Expm1(float64(-at.X/speed/smoothing))), 0, 0))
			g.expect(focus.Add(geom.V3(0, 0, 5)), focus)
			g.near("what hangs under it", g.drawn(held), focus.Add(geom.V3(0, 0, 4)))
			if shown := g.project(focus); math.Abs(float64(shown.X)) > 1e-4 {
				t.Fatalf("the frame was drawn from elsewhere: the focus is at %v", shown)
			}
		}
	}
}

func TestFollowingOutlivesItsTargetAndALoad(t *testing.T) {
	g := newGame(t, level())
	hero := g.place("/hero", scene.At(1, 0, 0))
	g.play(1)
	var saved snapshot.Snapshot
	g.must(g.Snapshots.Take(&saved))
	g.scene.Transforms.Get(hero).Position.X = 50
	g.scene.Teleport(hero)
	g.play(1)
	g.expect(geom.V3(50, 0, 5), geom.V3(50, 0, 0))
	g.must(g.Registry.Destroy(hero))
	g.play(5)
	g.expect(geom.V3(50, 0, 5), geom.V3(50, 0, 0))

	g.must(g.cameras.SetTarget(g.camera, g.World.Spawn(scene.At(52, 0, 0))))
	g.play(9)
	g.expect(geom.V3(52-2/math.E, 0, 5), geom.V3(52-2/math.E, 0, 0))
	g.must(g.Snapshots.Restore(&saved))
	for range 3 { // one of these gets the lost target's handle
		g.World.Spawn(scene.At(-7, 0, 0))
	}
	g.play(1)
	g.expect(geom.V3(52-2/math.E, 0, 5), geom.V3(52-2/math.E, 0, 0))

	g.cameras.Follows.Get(g.camera).Target = "/hero"
	g.play(1)
	g.scene.Transforms.Get(hero).Position.X = 3
	g.play(30)
	g.must(g.Snapshots.Restore(&saved))
	g.play(1)
	g.expect(geom.V3(1, 0, 5), geom.V3(1, 0, 0))
	if g.must(g.Err()); g.cameras.SetTarget(g.camera, g.place("/camera/held", scene.At(0, 0, 0))) == nil {
		t.Error("it follows its own child")
	}
}

func TestFollowingFromBehindUnderAParent(t *testing.T) {
	g, f := newGame(t), level()
	f.Behind = true
	g.place("/rig", scene.At(3, 4, 5).Rotated(geom.V3(1, 0, 0), 1).Scaled(2))
	g.camera = g.place("/rig/camera", f)
	hero := g.place("/hero", scene.At(0, 0, 0))
	g.play(1)
	g.expect(geom.V3(0, 0, -5), origin) // a model faces +Z
	g.scene.LookAt(hero, geom.V3(1, 0, 0))
	g.play(150)
	g.expect(geom.V3(-5, 0, 0), origin)
}

func TestOrbitingAndObstacles(t *testing.T) {
	f := level()
	f.Orbit, f.Player = true, 1
	g := newGame(t, f)
	g.place("/hero", scene.At(0, 0, 0))
	g.must(g.in.Player(1).Assign("keyboard", "pad1"))
	g.play(1)
	g.drag(input.ButtonRight, 100, 50)
	g.expect(spherical(-0.3, 0.15, 5), origin)
	g.in.SetPointerMode(input.PointerCaptured)
	g.play(12, input.MotionEvent(0, -50), g.control("pad1:-rightx", 1), g.control("pad0:+righty", 1))
	g.expect(spherical(0.2, 0, 5), origin)

	wall := float32(0.4)
	ecs.Resource[pick.Obstacles](g.World).Sweep = func(_, _ geom.Vec3, _ float32, _ ecs.Entity) float32 { return wall }
	g.play(1, input.UnplugEvent(1))
	g.expect(spherical(0.2, 0, 2), origin)
	wall = 1
	g.play(18)
	g.expect(spherical(0.2, 0, 5-3/math.E), origin)
	if n := testing.AllocsPerRun(20, func() { g.play(1, input.MotionEvent(1, 1)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestFlying(t *testing.T) {
	for _, rate := range []time.Duration{20, 250} {
		g := newGame(t, camera.Fly{Speed: 2})
		second := func(events ...input.Event) {
			g.in.Push(events...)
			for range rate {
				g.must(g.Step(time.Second / rate))
			}
		}
		g.Systems.SetPaused(true)
		g.drag(input.ButtonRight, math.Pi/2/0.003, 0)
		second(g.control("w", 1), g.control("d", 1), input.MotionEvent(99, 99))
		g.expect(geom.V3(math.Sqrt2, 0, math.Sqrt2), geom.V3(9, 0, math.Sqrt2))
		second(input.FocusLostEvent(), g.control("pad:righttrigger", 0.6), g.control("shift", 1), input.WheelEvent(0, 1))
		g.expect(geom.V3(math.Sqrt2, 0.5*2*4*1.25, math.Sqrt2), geom.V3(9, 5, math.Sqrt2))
		g.drag(input.ButtonRight, 0, -1e5)
		if up := g.scene.Forward(g.camera); up.Y < 0.999 || up.X <= 0 {
			t.Errorf("it looks along %v", up)
		}
	}
}

func TestANebulaMapDrivesTheMayaCamera(t *testing.T) {
	g := newGame(t, front)
	load := func(pairs ...string) {
		inputx.BeginMap(&g.in)
		for i := 0; i < len(pairs); i += 2 {
			g.must(inputx.Map(&g.in, pairs[i], pairs[i+1]))
		}
		g.must(inputx.EndMap(&g.in))
	}
	load("mouse0:btn1.pressed", "look", "keyb0:p.pressed", "pan", "mouse0:btn2.pressed", "zoom", "keyb0:r.down", "reset", "keyb0:f1.down", "debug",
		"relmouse0:-x", "left", "relmouse0:+x", "right", "relmouse0:+y", "up", "relmouse0:-y", "down")
	g.drag(input.ButtonLeft, 50, 50)
	g.expect(front.Eye(), origin)
	g.drag(input.ButtonRight, 100, -40)
	g.expect(spherical(-0.5, 0.2, 10), origin)
	g.drag(input.ButtonMiddle, 200, 0)
	g.play(1, g.control("space", 1))
	g.expect(spherical(-0.5, 0.2, 10/math.E), origin)
	g.play(1, g.control("r", 1))
	g.expect(front.Eye(), origin)
	g.play(1, g.control("p", 1), input.MotionEvent(-300, 0), g.control("p", 0))
	shift := geom.V3(10*float32(math.Tan(math.Pi/6)), 0, 0)
	g.expect(front.Eye().Add(shift), shift)

	gfx := &g.render
	for _, want := range []render.DebugView{render.DebugBounds, render.DebugOff} {
		if g.play(2, g.control("f1", 1), g.control("f1", 0)); gfx.DebugView() != want {
			t.Errorf("the debug view is %v", gfx.DebugView())
		}
	}

	load("keyb0:tab&mouse0:btn1.pressed", "look") // the camera's own zoom gives way
	g.play(1, g.control("home", 1), g.control("home", 0), g.control("tab", 1))
	g.drag(input.ButtonRight, 100, 0)
	g.expect(spherical(-0.5, 0, 10), origin)

	load("keyb0:a.pressed", "left") // a hero's
	g.play(3, g.control("home", 1), g.control("a", 1))
	g.drag(input.ButtonLeft, -100, 0)
	g.expect(spherical(0.5, 0, 10), origin)
}
