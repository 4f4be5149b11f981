package camera_test

import (
	"errors"
	"image"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// screen keeps the matrix that the last frame was drawn with.
type screen struct {
	size   drawlist.Surface
	matrix mgl32.Mat4
}

func (s *screen) Surface() drawlist.Surface     { return s.size }
func (s *screen) Submit(l *drawlist.List) error { s.matrix = l.ViewProjection; return nil }
func (*screen) Picture() (*image.RGBA, error)   { return nil, errors.ErrUnsupported }
func (*screen) Name() string                    { return "test" }

type game struct {
	*app.App
	t       failer
	scene   scene.Plugin
	in      input.Plugin
	render  render.Plugin
	cameras camera.Plugin
	screen  screen
	camera  ecs.Entity
	log     strings.Builder
}

func newGame(t failer, components ...any) *game {
	g := &game{App: app.New(), t: t, screen: screen{size: drawlist.Surface{Width: 1600, Height: 1200, Scale: 2}}}
	g.Log = app.NewLog(&g.log)
	t.Cleanup(func() { g.must(g.Close()) })
	g.must(g.Use(&g.scene, &g.in, &g.render, &g.cameras))
	ecs.Resource[drawlist.Builder](g.World).Attach(&g.screen)
	if len(components) > 0 {
		var err error
		g.camera, err = g.Registry.Place("/camera", components...)
		g.must(err)
	}
	g.play(1)
	return g
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatalf("%v", err)
	}
}

func (g *game) play(frames int, events ...input.Event) {
	g.in.Push(events...)
	g.must(g.RunFrames(frames))
}

// drag does the whole of a drag inside one frame, amid other motion.
func (g *game) drag(b input.Button, dx, dy float32) {
	g.play(1, input.MotionEvent(99, 99), input.ButtonEvent(b, true), input.MotionEvent(dx, dy), input.ButtonEvent(b, false), input.MotionEvent(99, 99))
}

func (g *game) call(method string, args ...any) {
	m, err := g.Registry.Member(g.camera, method)
	g.must(err)
	_, err = m.Call(g.camera, args...)
	g.must(err)
}

func (g *game) project(p geom.Vec3) geom.Vec3 {
	return geom.Vec3Of(mgl32.TransformCoordinate(p.Mgl(), g.screen.matrix))
}

func (g *game) near(what string, got, want geom.Vec3) {
	g.t.Helper()
	if !(got.Distance(want) <= 1e-4*max(1, want.Len())) {
		g.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// expect checks where the camera is, and that it looks at target, upright.
func (g *game) expect(eye, target geom.Vec3) {
	g.t.Helper()
	world := g.scene.WorldOf(g.camera)
	g.near("eye", world.Translation(), eye)
	g.near("forward", g.scene.Forward(g.camera), target.Sub(eye).Normalize())
	right, _, _ := world.Axes()
	g.near("roll", geom.V3(0, right.Y, 0), geom.Vec3{})
}

func spherical(yaw, pitch, distance float64) geom.Vec3 {
	flat := distance * math.Cos(pitch)
	return geom.V3(float32(flat*math.Sin(yaw)), float32(distance*math.Sin(pitch)), float32(flat*math.Cos(yaw)))
}

var (
	origin geom.Vec3
	front  = camera.Orbit(geom.V3(0, 0, 10), origin)
)

func TestStartingViews(t *testing.T) {
	newGame(t, camera.Maya{}).expect(geom.V3(9, 9, 9), origin)
	newGame(t, camera.Maya{}, scene.At(1, 2, 3)).expect(geom.V3(1, 2, 3), origin)
	newGame(t, camera.Orbit(geom.V3(0, 5, 0), origin)).expect(geom.V3(0, 5, 0), origin)
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.Float32Range(-20, 20)
		target := geom.V3(number.Draw(t, "x"), number.Draw(t, "y"), number.Draw(t, "z"))
		eye := target.Add(spherical(float64(number.Draw(t, "yaw")), float64(number.Draw(t, "pitch")), 7))
		newGame(t, camera.Orbit(eye, target)).expect(eye, target)
	})
}

func TestDragOrbits(t *testing.T) {
	g := newGame(t, front)
	g.drag(input.ButtonLeft, 100, 60)
	g.expect(spherical(-0.5, 0.3, 10), origin)

	g.play(1, input.KeyEvent(input.KeyLeftAlt, true))
	g.drag(input.ButtonLeft, -200, -120)
	g.expect(spherical(0.5, -0.3, 10), origin)

	g.drag(input.ButtonLeft, 0, 5000)
	g.expect(geom.V3(0, 10, 0), origin)
}

func TestPanKeepsThePointUnderThePointer(t *testing.T) {
	target := geom.V3(1, 2, 3)
	g := newGame(t, camera.Orbit(geom.V3(5, 6, -7), target))
	onScreen := func() geom.Vec3 { return g.project(target).Scale(geom.V3(400, -300, 0)) }
	g.drag(input.ButtonMiddle, 120, -45)
	g.near("points from the middle", onScreen(), geom.V3(120, -45, 0))
	g.play(1, input.KeyEvent(input.KeyLeftShift, true))
	g.drag(input.ButtonLeft, -20, 145)
	g.near("with shift", onScreen(), geom.V3(100, 100, 0))
}

func TestPanFollowsThePointerInAForcedPerspective(t *testing.T) {
	g := newGame(t, front)
	gfx, err := app.Find[*render.Plugin](g.App)
	if err = errors.Join(err, gfx.SetPerspective(render.Perspective{FOV: 0.4})); err != nil {
		t.Fatal(err)
	}
	g.drag(input.ButtonMiddle, 120, -45)
	g.near("points from the middle", g.project(origin).Scale(geom.V3(400, -300, 0)), geom.V3(120, -45, 0))
}

func TestZoom(t *testing.T) {
	g := newGame(t, front)
	g.drag(input.ButtonRight, 150, 50)
	g.expect(spherical(0, 0, 10/math.E), origin)
	g.play(1, input.WheelEvent(0, -2))
	g.expect(spherical(0, 0, 10*math.Exp(-1+0.3)), origin)
	for _, c := range []struct{ notches, distance float32 }{{1e6, 1e-3}, {-1e6, 1e5}} {
		g.play(1, input.WheelEvent(0, c.notches))
		g.expect(geom.V3(0, 0, c.distance), origin)
	}
}

func TestKeysTurnAsFastAtAnyFrameRateAndInAPause(t *testing.T) {
	for _, rate := range []int{20, 250} {
		g := newGame(t, front)
		g.Systems.SetPaused(true)
		g.in.Push(input.KeyEvent(input.KeyLeft, true), input.KeyEvent(input.KeyEqual, true))
		for range rate {
			g.must(g.Step(time.Second / time.Duration(rate)))
		}
		g.expect(spherical(1.5, 0, 10*math.Exp(-1.5)), origin)
	}
}

func TestKeyTapInsideAFrameCounts(t *testing.T) {
	g := newGame(t, front)
	g.play(2, input.KeyEvent(input.KeyDown, true), input.KeyEvent(input.KeyDown, false))
	g.expect(spherical(0, 1.5/60, 10), origin)
}

func TestResetAndRebinding(t *testing.T) {
	g := newGame(t, front)
	for _, b := range []input.Button{input.ButtonLeft, input.ButtonMiddle, input.ButtonRight} {
		g.drag(b, 40, 50)
	}
	g.play(1, input.KeyEvent(input.KeySpace, true))
	g.expect(geom.V3(0, 0, 10), origin)

	g.must(g.in.Bind("camera.look", "mouse:back"))
	g.drag(input.ButtonLeft, 40, 50)
	g.drag(input.ButtonBack, 200, 0)
	g.expect(spherical(-1, 0, 10), origin)
}

func TestFramingFitsAnySphereInAnyWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		radius := float32(math.Pow(10, rapid.Float64Range(-4, 5).Draw(t, "exponent")))
		s := geom.Sphere{Center: geom.V3(3, -2, 1).Mul(radius), Radius: radius}
		fov := rapid.Float32Range(0.2, 2).Draw(t, "fov")
		g := newGame(t, camera.Framing(s), render.Camera{FOV: fov})
		g.screen.size.Width, g.screen.size.Height = 2*rapid.IntRange(200, 2000).Draw(t, "width"), 2*rapid.IntRange(200, 2000).Draw(t, "height")
		g.play(1)
		var widest float32
		for i := range 2000 {
			p := g.project(s.Center.Add(spherical(2.4*float64(i), math.Asin(float64(i)/1000-1), float64(radius)))).Abs()
			if !(max(p.X, p.Y, p.Z) < 1) {
				t.Fatalf("a point of the sphere is out of view, at %v", p)
			}
			widest = max(widest, p.X, p.Y)
		}
		if widest < 0.75 {
			t.Fatalf("the sphere fills only %v of the view", widest)
		}
		for _, notches := range []float32{25, -50} {
			if g.play(1, input.WheelEvent(0, notches)); !(g.project(s.Center).Abs().Z < 1) {
				t.Fatalf("the centre is clipped after %v notches", notches)
			}
		}
	})
}

func TestScriptsPlaceTheCamera(t *testing.T) {
	g := newGame(t)
	var err error
	g.camera, err = g.Registry.Create("MayaCamera", "/game/camera", map[string]any{"position": []any{0.0, 2.0, 6.0}})
	g.must(err)
	g.call("lookAt", []any{0.0, 2.0, 0.0})
	g.play(1)
	g.expect(geom.V3(0, 2, 6), geom.V3(0, 2, 0))
	g.drag(input.ButtonLeft, 80, 0)
	g.call("reset")
	g.play(1)
	g.expect(geom.V3(0, 2, 6), geom.V3(0, 2, 0))

	g.scene.LookAt(g.camera, geom.V3(6, 2, 6))
	g.play(1)
	g.expect(geom.V3(0, 2, 6), geom.V3(6, 2, 6))
	g.call("lookAt", g.World.Spawn(scene.At(0, 2, 5)))
	g.drag(input.ButtonLeft, 100, 0)
	g.expect(geom.V3(0, 2, 5).Add(spherical(-0.5, 0, 1)), geom.V3(0, 2, 5))

	// With a field of 60 degrees a sphere fits at twice its radius, and there is a tenth to spare.
	g.call("frame", []any{1.0, 0.0, 0.0}, 50.0)
	g.play(1)
	g.drag(input.ButtonRight, 80, 0)
	g.play(1, input.KeyEvent(input.KeyHome, true))
	g.expect(geom.V3(1, 0, 0).Add(spherical(math.Pi/5, math.Pi/9, 110)), geom.V3(1, 0, 0))
}

func TestOnlyTheActiveCameraIsSteered(t *testing.T) {
	g := newGame(t, front)
	other := g.World.Spawn(ecs.Local{}, render.Camera{Priority: 1})
	g.drag(input.ButtonLeft, 100, 0)
	g.World.Destroy(other)
	g.play(1)
	g.expect(geom.V3(0, 0, 10), origin)
}

func TestCameraLeavesTheSimulationAlone(t *testing.T) {
	with, without := newGame(t, front), newGame(t)
	var hashes []uint64
	for _, g := range []*game{with, without} {
		g.must(g.in.Bind("left", "a"))
		g.must(g.in.Bind("look", "l"))
	}
	with.play(1, input.KeyEvent(input.KeyLeft, true), input.ButtonEvent(input.ButtonLeft, true), input.MotionEvent(5, 5))
	without.play(1)
	for _, g := range []*game{with, without} {
		hash, err := g.Snapshots.Hash()
		g.must(err)
		hashes = append(hashes, hash)
	}
	if with.in.Held("left") || with.in.Held("look") || hashes[0] != hashes[1] {
		t.Errorf("the camera's input reached the game; the hashes are %x", hashes)
	}
}

func TestBadNumbersAreReportedOnceAndCanBeMended(t *testing.T) {
	g := newGame(t, front)
	g.cameras.Mayas.Get(g.camera).Yaw = float32(math.NaN())
	g.play(3)
	if log := g.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "/camera: Maya: its numbers must be finite") {
		t.Errorf("the log has %q", log)
	}
	g.expect(geom.V3(0, 0, 10), origin)
	g.cameras.Mayas.Get(g.camera).Yaw = 1
	g.play(1)
	g.expect(spherical(1, 0, 10), origin)
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	g := newGame(t, camera.Framing(geom.Sphere{Radius: 1}))
	if n := testing.AllocsPerRun(50, func() { g.drag(input.ButtonLeft, 1, 1) }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}
