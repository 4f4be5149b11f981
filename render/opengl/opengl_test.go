//go:build cgo && linux

package opengl_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/render/opengl"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const side = 80

// stage sees x and y from -4 to 4 at z = 0, ten pixels to the metre, on black.
type stage struct {
	*app.App
	t   *testing.T
	gfx *render.Plugin
}

func newStage(t *testing.T) stage {
	t.Helper()
	s := stage{app.New(), t, &render.Plugin{}}
	s.must(s.Use(&scene.Plugin{}, s.gfx, &opengl.Offscreen{Width: side, Height: side}))
	t.Cleanup(func() { s.must(s.Close()) })
	s.World.Spawn(scene.At(0, 0, 4), render.Camera{FOV: math.Pi / 2})
	s.gfx.SetClearColor(geom.RGB(0, 0, 0))
	s.must(s.gfx.SetPost(render.Post{ToneMap: render.ToneMapNone, Antialiasing: render.AntialiasingNone}))

	halves := image.NewRGBA(image.Rect(0, 0, 8, 1)) // red on the left, blue on the right
	for x := range 8 {
		halves.SetRGBA(x, 0, color.RGBA{R: uint8(255 * (1 - x/4)), B: uint8(255 * (x / 4)), A: 255})
	}
	var file bytes.Buffer
	s.must(png.Encode(&file, halves))
	s.must(s.Assets.AssignFS("home", fstest.MapFS{"halves.png": {Data: file.Bytes()}}))
	return s
}

func (s stage) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s stage) shoot() *image.RGBA {
	s.t.Helper()
	s.must(s.RunFrames(1))
	s.must(s.Err())
	img, err := s.gfx.Picture()
	s.must(err)
	return img
}

func near(a, b color.RGBA, tolerance int) bool {
	off := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(off(a.R, b.R), off(a.G, b.G), off(a.B, b.B)) <= tolerance
}

func (s stage) want(img *image.RGBA, x, y int, r, g, b uint8) {
	s.t.Helper()
	if got := img.RGBAAt(x, y); !near(got, color.RGBA{r, g, b, 255}, 2) {
		s.t.Errorf("pixel %d, %d is %v, want %d %d %d", x, y, got, r, g, b)
	}
}

func TestSizeTextureAndTiling(t *testing.T) {
	s := newStage(t)
	s.World.Spawn(scene.At(0, 1, 0), render.Shape{Kind: render.Quad, Size: geom.V3(4, 2, 0), Texture: "halves.png", Tiling: 2, Unlit: true})
	img := s.shoot()
	for x := 25; x < 60; x += 20 {
		s.want(img, x, 20, 255, 0, 0)
		s.want(img, x+10, 39, 0, 0, 255)
	}
	for _, outside := range []image.Point{{19, 30}, {60, 30}, {45, 19}, {45, 40}} {
		s.want(img, outside.X, outside.Y, 0, 0, 0)
	}
}

func TestLightsFollowLambertAndTheInverseSquare(t *testing.T) {
	s := newStage(t)
	s.gfx.SetAmbient(geom.Color{}, geom.Color{})
	s.World.Spawn(render.Shape{Kind: render.Quad, Size: geom.V3(8, 8, 0)})
	s.World.Spawn(scene.At(0, 0, 0).Rotated(geom.V3(0, 1, 0), math.Pi/3), render.Light{Color: geom.RGB(1, 0, 0)})
	s.World.Spawn(scene.At(0, 0, 2), render.Light{Kind: render.Point, Color: geom.RGB(0, 1, 0), Range: 100})
	s.want(s.shoot(), 40, 40, 188, 137, 0) // a half and a quarter, in sRGB
}

func TestAMirroredShapeIsTheMirrorImage(t *testing.T) {
	s := newStage(t)
	s.World.Spawn(scene.At(0, 1, 1).LookingAt(geom.Vec3{}), render.Light{Shadows: render.ShadowsOff}) // the same for both sides
	shapes := ecs.NewQuery(s.World, ecs.With[render.Shape]())
	for kind, name := range render.Box.Names() {
		shapes.DestroyAll()
		for _, x := range []float32{1, -1} {
			child := s.World.Spawn(
				scene.Transform{Position: geom.V3(1.7, 0, 0), Rotation: geom.Euler(0.9, 0.4, 0.2)},
				render.Shape{Kind: render.ShapeKind(kind), Size: geom.V3(2, 2.5, 1.5), Texture: "halves.png"})
			s.must(s.World.SetParent(child, s.World.Spawn(scene.Transform{Scale: geom.V3(x, 1, 1)})))
		}
		img, covered, wrong := s.shoot(), 0, 0
		for i := range side * side / 2 {
			left, right := img.RGBAAt(i/side, i%side), img.RGBAAt(side-1-i/side, i%side)
			if !near(left, color.RGBA{}, 20) {
				covered++
			}
			if !near(left, right, 8) {
				wrong++
			}
		}
		// A pixel whose centre is on an edge may fall to either side.
		if calls := s.gfx.Stats().DrawCalls; covered < 100 || wrong > 3 || calls != 1 {
			t.Errorf("%s: %d of %d pixels differ, in %d calls", name, wrong, covered, calls)
		}
	}
}

// resizable is a real device whose surface changes as a window's does.
type resizable struct {
	drawlist.Sink
	surface drawlist.Surface
}

func (r *resizable) Surface() drawlist.Surface { return r.surface }

// busy draws a bit of everything, on a surface that the test can change.
func (s stage) busy() *resizable {
	builder := ecs.Resource[drawlist.Builder](s.World)
	r := &resizable{builder.Sink(), builder.Sink().Surface()}
	builder.Attach(r)
	s.World.Spawn(render.Shape{Kind: render.Quad, Size: geom.V3(4, 4, 0), Color: geom.RGB(0, 1, 0), Unlit: true})
	s.World.Spawn(scene.At(3, -3, 0), render.Shape{Color: geom.RGBA(1, 1, 1, 0.5), Texture: "halves.png"})
	s.World.Spawn(render.Light{Kind: render.Point})
	s.OnFrame("draw", func(systems.Tick) {
		s.gfx.Canvas().Rect(2, 2, 10, 5, geom.RGB(1, 0, 0))
		s.gfx.Canvas().Text("l", 2, 60, 0, geom.Color{})
		s.gfx.Lines().Line(geom.V3(0, -3, 0), geom.V3(1, -3, 0), geom.Color{})
	})
	return r
}

func TestARetinaFrameIsFilledAndTheCanvasKeepsItsPlace(t *testing.T) {
	s := newStage(t)
	r := s.busy()
	for _, points := range []int{80, 120} {
		r.surface = drawlist.Surface{Width: 2 * points, Height: 2 * points, Scale: 2}
		img := s.shoot()
		if w, h := s.gfx.Size(); w != points || h != points || img.Rect.Dx() != 2*points {
			t.Errorf("size %dx%d with a picture of %v, for %d points", w, h, img.Rect, points)
		}
		s.want(img, points/2, points/2, 0, 255, 0)
		s.want(img, points*3/2-1, points*3/2-1, 0, 255, 0)
		s.want(img, points/2-1, points/2-1, 0, 0, 0)
		s.want(img, 23, 13, 255, 0, 0)
		s.want(img, 24, 14, 0, 0, 0)
	}
}

func TestMinimisingAndRestoring(t *testing.T) {
	s := newStage(t)
	r := s.busy()
	normal, before := r.surface, s.shoot()
	for _, size := range []image.Point{{0, 0}, {800, 0}, {0, 600}} {
		r.surface.Width, r.surface.Height = size.X, size.Y
		s.must(s.RunFrames(10))
		if s.gfx.Stats() != (render.Stats{}) {
			t.Errorf("at %v it drew %+v", size, s.gfx.Stats())
		}
		if r.surface = normal; !bytes.Equal(s.shoot().Pix, before.Pix) {
			t.Errorf("after %v the picture differs", size)
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	s := newStage(t)
	s.busy()
	s.must(s.RunFrames(5))
	if n := testing.AllocsPerRun(10, func() { s.must(s.RunFrames(1)) }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	for want, plugins := range map[string][]app.Plugin{
		"render.Plugin":   {&opengl.Offscreen{}},
		"from 1 to 16384": {&scene.Plugin{}, &render.Plugin{}, &opengl.Offscreen{Width: 20000}},
		"already draws":   {&scene.Plugin{}, &render.Plugin{}, &opengl.Offscreen{}, &opengl.Offscreen{}},
	} {
		if err := app.New().Use(plugins...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCloseLetsGoOfTheDevice(t *testing.T) {
	s := newStage(t)
	if s.shoot(); !strings.Contains(s.gfx.Renderer(), "OpenGL 4.") {
		t.Errorf("the renderer is %q", s.gfx.Renderer())
	}
	s.must(s.Close())
	if _, err := s.gfx.Picture(); err == nil {
		t.Error("a closed device gave a picture")
	}
}
