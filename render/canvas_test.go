//go:build cgo && linux

package render_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/glbackend"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

// easel draws a canvas alone, on black.
type easel struct {
	*game
	*glbackend.Offscreen
	scale float32
	paint func(*render.Canvas)
}

func (e *easel) Surface() drawlist.Surface {
	return drawlist.Surface{Width: 96, Height: 96, Scale: e.scale}
}

func (e *easel) Submit(l *drawlist.List) error {
	l.Alone = true
	return e.Offscreen.Submit(l)
}

func (e *easel) Name() string                  { return e.Offscreen.Name() }
func (e *easel) Picture() (*image.RGBA, error) { return e.Offscreen.Picture() }

func newEasel(t *testing.T) *easel {
	t.Helper()
	sink, err := glbackend.NewOffscreen(96, 96)
	must(t, err)
	t.Cleanup(sink.Close)
	e := &easel{game: newHeadless(t), Offscreen: sink, scale: 1}
	ecs.Resource[drawlist.Builder](e.World).Attach(e)
	e.OnFrame("paint", func(systems.Tick) { e.paint(e.gfx.Canvas()) })

	// Each of the nine slices, of 2x2 texels, has a red of its own.
	nine := image.NewNRGBA(image.Rect(0, 0, 6, 6))
	for i := range 36 {
		nine.SetNRGBA(i%6, i/6, color.NRGBA{R: uint8(20 + 20*(i/12*3+i%6/2)), A: 0xff})
	}
	var file bytes.Buffer
	must(t, png.Encode(&file, nine))
	must(t, e.Assets.AssignFS("art", fstest.MapFS{"nine.png": {Data: file.Bytes()}, "bad.ttf": {Data: []byte("no font")}}))
	return e
}

func (e *easel) draw(t *testing.T, paint func(*render.Canvas)) *image.RGBA {
	t.Helper()
	e.paint = paint
	must(t, e.RunFrames(1))
	img, err := e.Picture()
	must(t, err)
	return img
}

// inked returns how many pixels' worth of full red a picture has, the box around them, and the most in one.
func inked(img *image.RGBA) (area float64, box image.Rectangle, most uint8) {
	for i := 0; i < len(img.Pix); i += 4 {
		if red := img.Pix[i]; red > 0 {
			x, y := i%img.Stride/4, i/img.Stride
			area, box, most = area+float64(red)/255, box.Union(image.Rect(x, y, x+1, y+1)), max(most, red)
		}
	}
	return area, box, most
}

func TestCanvasPictures(t *testing.T) {
	e, white, v := newEasel(t), geom.RGB(1, 1, 1), geom.V2

	t.Run("shapes cover their area once", func(t *testing.T) {
		half := geom.RGBA(1, 1, 1, 0.6)
		ell := []geom.Vec2{v(10, 10), v(40, 10), v(40, 20), v(20, 20), v(20, 40), v(10, 40)}
		for name, shape := range map[string]struct {
			area  float64
			paint func(*render.Canvas)
		}{
			"rectangle":  {20.5 * 10.25, func(c *render.Canvas) { c.Rect(3.3, 4.6, 20.5, 10.25, half) }},
			"round":      {30*20 - (4-math.Pi)*64, func(c *render.Canvas) { c.RoundRect(5, 5, 30, 20, 8, half, 0) }},
			"rim":        {30*20 - 26*16, func(c *render.Canvas) { c.RoundRect(5, 5, 30, 20, 0, half, 2) }},
			"circle":     {math.Pi * 15 * 15, func(c *render.Canvas) { c.Circle(v(22.3, 21), 15, half, 0) }},
			"ring":       {math.Pi * (15*15 - 12*12), func(c *render.Canvas) { c.Circle(v(22, 21), 15, half, 3) }},
			"line":       {50 * 3, func(c *render.Canvas) { c.Line(v(4, 4), v(34, 44), 3, half) }},
			"hairline":   {50 * 0.3, func(c *render.Canvas) { c.Line(v(4, 4), v(34, 44), 0.3, half) }},
			"polyline":   {90 * 4, func(c *render.Canvas) { c.Polyline(ell, 4, half) }},
			"concave":    {500, func(c *render.Canvas) { c.Polygon(ell, half, 0) }},
			"loop":       {120 * 2, func(c *render.Canvas) { c.Polygon(ell, half, 2) }},
			"other hand": {450, func(c *render.Canvas) { c.Polygon([]geom.Vec2{v(5, 5), v(15, 35), v(35, 5)}, half, 0) }},
			"turned": {4 * 50, func(c *render.Canvas) {
				c.Push(render.Placement{Position: v(20, 10), Angle: 0.7, Scale: 2})
				c.Rect(0, 0, 10, 5, half)
			}},
		} {
			for _, e.scale = range []float32{2, 1} {
				area, _, most := inked(e.draw(t, shape.paint))
				if want := 0.6 * shape.area * float64(e.scale*e.scale); math.Abs(area/want-1) > 0.03 || most > 154 {
					t.Errorf("%s at scale %v: an area of %.1f, want %.1f; the brightest pixel is %d", name, e.scale, area, want, most)
				}
			}
		}
	})

	t.Run("colours and edges are exact", func(t *testing.T) {
		img := e.draw(t, func(c *render.Canvas) {
			c.Rect(0, 0, 96, 96, geom.Color{})
			c.Rect(4, 6, 10, 20, geom.RGB(51./255, 102./255, 7./255))
		})
		if area, box, _ := inked(img); box != image.Rect(4, 6, 14, 26) || math.Abs(area-40) > 1e-6 || img.RGBAAt(4, 6) != (color.RGBA{51, 102, 7, 255}) {
			t.Errorf("box %v, area %v, corner %v", box, area, img.RGBAAt(4, 6))
		}
	})

	t.Run("clips nest, and end with Pop", func(t *testing.T) {
		area, box, _ := inked(e.draw(t, func(c *render.Canvas) {
			c.Push(render.Placement{Position: v(10, 10)})
			c.Clip(0, 0, 30, 30)
			c.Push(render.Placement{Scale: 2})
			c.Clip(5, 10, 100, 100)
			c.Rect(-50, -50, 200, 200, white)
			c.Pop()
			c.Pop()
			c.Rect(90, 90, 1, 1, white)
		}))
		if area != 20*10+1 || box != image.Rect(20, 30, 91, 91) {
			t.Errorf("area %v in %v", area, box)
		}
	})

	t.Run("a nine-slice keeps its border", func(t *testing.T) {
		img := e.draw(t, func(c *render.Canvas) {
			c.Image("art:nine.png", 10, 20, render.ImageStyle{Size: v(50, 30), Border: [4]float32{2, 2, 2, 2}, BorderScale: 3})
		})
		slice := func(at, size int) int { return min(at/6, 1) + min(at/(size-6), 1) }
		for i := range 50 * 30 {
			if x, y := i%50, i/50; int(img.RGBAAt(10+x, 20+y).R) != 20+20*(3*slice(y, 30)+slice(x, 50)) {
				t.Fatalf("%v at %d, %d", img.RGBAAt(10+x, 20+y), x, y)
			}
		}
	})

	t.Run("text is aligned, outlined and as sharp on a dense screen", func(t *testing.T) {
		text := func(x, size float32, style render.TextStyle) *image.RGBA {
			return e.draw(t, func(c *render.Canvas) { c.StyledText("HH", x, 0, size, white, style) })
		}
		large := text(0, 40, render.TextStyle{})
		e.scale = 2
		if dense := text(0, 20, render.TextStyle{}); !bytes.Equal(dense.Pix, large.Pix) {
			t.Error("20 pixels at scale 2 differ from 40 at scale 1")
		}
		e.scale = 1
		_, plain, _ := inked(text(48, 40, render.TextStyle{Align: render.AlignCenter}))
		_, rimmed, _ := inked(text(48, 40, render.TextStyle{Align: render.AlignCenter, Outline: 3, OutlineColor: white}))
		if off := plain.Min.X + plain.Max.X - 96; off < -2 || off > 2 || rimmed != plain.Inset(-3) {
			t.Errorf("the text lies in %v, and its outline in %v", plain, rimmed)
		}
	})

	t.Run("a screen of widgets is one call, and allocates nothing", func(t *testing.T) {
		triangle := []geom.Vec2{v(0, 0), v(9, 0), v(0, 9)}
		e.draw(t, func(c *render.Canvas) {
			for i := range 20 {
				c.Push(render.Placement{Position: v(float32(i), 0)})
				c.Clip(0, 0, 40, 20)
				c.Image("art:nine.png", 0, 0, render.ImageStyle{})
				c.Polygon(triangle, white, 0)
				c.Line(v(0, 0), v(5, 5), 1, white)
				c.StyledText("OK then", 0, 0, 9, white, render.TextStyle{Outline: 1, Width: 20})
				c.Pop()
			}
		})
		if n := testing.AllocsPerRun(5, func() { _ = e.RunFrames(1) }); n != 0 || e.gfx.Stats().DrawCalls > 2 {
			t.Errorf("%v allocations, %+v", n, e.gfx.Stats())
		}
	})

	t.Run("the console gives points as one word", func(t *testing.T) {
		img := e.draw(t, func(*render.Canvas) {
			for _, f := range e.Registry.Functions() {
				if f.Name == "draw.polygon" {
					_, err := registryx.FunctionCommand(f, false).Run(ecs.Entity{}, ecs.Entity{}, registry.Word("2 2 12 2 12 7 2 7"), registry.Word("#ff0000"))
					must(t, err)
				}
			}
		})
		if area, _, _ := inked(img); area != 50 {
			t.Errorf("an area of %v", area)
		}
	})

	t.Run("a camera's picture keeps its colours", func(t *testing.T) {
		e.gfx.SetClearColor(geom.RGB(0.2, 0.4, 0.6))
		must(t, e.gfx.SetRenderPath("cheap"))
		defer e.World.Destroy(e.World.Spawn(render.Camera{Target: "map", Resolution: geom.V2(16, 16)}))
		img := e.draw(t, func(c *render.Canvas) { c.Image("camera:map", 4, 4, render.ImageStyle{}) })
		if _, box, _ := inked(img); box != image.Rect(4, 4, 20, 20) || img.RGBAAt(10, 10) != (color.RGBA{51, 102, 153, 255}) {
			t.Errorf("%v in %v", img.RGBAAt(10, 10), box)
		}
	})

	t.Run("a camera's texture without a camera is named once", func(t *testing.T) {
		defer e.World.Destroy(e.World.Spawn(render.Camera{Target: "monitor", Disabled: true}))
		e.draw(t, func(c *render.Canvas) {
			c.Image("camera:monitor", 0, 0, render.ImageStyle{})
			c.Image("camera:moniter", 0, 0, render.ImageStyle{})
		})
		early := e.log.String()
		must(t, e.RunFrames(130))
		const want = `"camera:moniter" is black, because no Camera has that target; did you mean "camera:monitor"?`
		if log := e.log.String(); strings.Contains(early, "black") || strings.Count(log, "black") != 1 || !strings.Contains(log, want) {
			t.Errorf("the log has %q", log)
		}
	})

	t.Run("bad files and styles are named", func(t *testing.T) {
		must(t, e.Err())
		e.draw(t, func(c *render.Canvas) {
			c.Image("art:none.png", 0, 0, render.ImageStyle{})
			c.Image("art:nine.png", 0, 0, render.ImageStyle{Region: [4]float32{4, 0, 4, 4}})
			c.Image("art:nine.png", 0, 0, render.ImageStyle{Border: [4]float32{3, 0, 3, 0}})
			c.StyledText("a", 0, 0, 0, white, render.TextStyle{Font: "art:bad.ttf"})
		})
		for _, want := range []string{"none.png", "is not within", "leaves no middle", "bad.ttf: not a TTF"} {
			if !strings.Contains(e.log.String(), want) {
				t.Errorf("the log lacks %q:\n%s", want, &e.log)
			}
		}
	})
}
