//go:build cgo && linux

package sprite_test

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/render/opengl"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/sprite"
)

type shot struct {
	t *testing.T
	*image.RGBA
}

func (s shot) want(what string, x, y int, want color.RGBA) {
	s.t.Helper()
	if got := s.RGBAAt(x, y); got != want {
		s.t.Errorf("%s: %v at %d, %d, want %v", what, got, x, y, want)
	}
}

func TestPictures(t *testing.T) {
	g, v := newHeadless(t), geom.V2
	must(t, g.Use(&opengl.Offscreen{Width: 64, Height: 64}))
	everything := ecs.NewQuery(g.World, ecs.With[scene.Transform]())
	dark := sprite.Camera2D{Background: geom.RGB(0, 0, 0)}
	// draw shows entities, each a list of components, and destroys them.
	draw := func(t *testing.T, entities ...[]any) shot {
		t.Helper()
		for _, components := range entities {
			g.World.Spawn(components...)
		}
		g.frame(t)
		everything.DestroyAll()
		img, err := g.gfx.Picture()
		must(t, err)
		must(t, g.Err())
		return shot{t, img}
	}
	camera := []any{scene.At(32, 32, 0), dark}
	z := geom.V3(0, 0, 1)

	t.Run("pivot, flip, turn and frame", func(t *testing.T) {
		four := sprite.Sprite{Texture: "art:four.png"}
		flipped, framed := four, four
		flipped.FlipX, flipped.Pivot = true, v(-0.5, -0.5)
		framed.FrameSize, framed.Frame, framed.Size = v(8, 8), 2, v(20, 20)
		s := draw(t, camera, []any{scene.At(10, 10, 0), four}, []any{scene.At(60, 2, 0), flipped},
			[]any{scene.At(10, 50, 0).Rotated(z, math.Pi/2), four}, []any{scene.At(50, 50, 0), framed})
		s.want("top left", 2, 2, frameColors[0])
		s.want("bottom right", 17, 17, frameColors[3])
		s.want("beside", 18, 17, black)
		s.want("flipped", 59, 2, frameColors[0])
		s.want("flipped", 44, 17, frameColors[3])
		s.want("turned", 17, 42, frameColors[0])
		s.want("a magnified frame's corner", 59, 40, frameColors[2])
	})

	t.Run("order, tint and adding", func(t *testing.T) {
		s := draw(t, camera,
			[]any{scene.At(32, 32, 0), sprite.Sprite{Color: geom.RGBA(0, 1, 0, 0.2), Order: 1}},
			[]any{scene.At(16, 32, 0), sprite.Sprite{Color: geom.RGB(0.2, 0, 0.4), Order: 2, Additive: true}},
			[]any{scene.At(32, 32, 0), sprite.Sprite{Color: geom.RGB(100./255, 0, 0), Order: -1}})
		s.want("covered", 40, 32, color.RGBA{80, 51, 0, 255})
		s.want("added", 20, 32, color.RGBA{131, 51, 102, 255})
	})

	t.Run("see-through texels leave no fringe", func(t *testing.T) {
		g.files["dots.png"] = pngOf(t, 16, func(x, y int) color.Color {
			return []color.NRGBA{{255, 255, 255, 255}, {}, {}}[(x+y)%3]
		})
		dots := sprite.Sprite{Texture: "art:dots.png"}
		s := draw(t, []any{scene.At(32, 32, 0), sprite.Camera2D{Background: geom.RGB(1, 1, 1)}},
			[]any{scene.At(32, 32, 0).Scaled(2.7).Rotated(z, 0.3), dots}, []any{scene.At(5, 5, 0).Scaled(0.3), dots})
		if darkest := slices.Min(s.Pix); darkest < 254 {
			t.Errorf("white on white has a pixel of %d", darkest)
		}
	})

	t.Run("nearest has no colours between", func(t *testing.T) {
		s := draw(t, camera, []any{scene.At(32.3, 32, 0).Scaled(6.3).Rotated(z, 0.5), sprite.Sprite{Texture: "art:four.png", Nearest: true}})
		for i := range 64 * 64 {
			if c := s.RGBAAt(i%64, i/64); !slices.Contains(frameColors[:], c) {
				t.Fatalf("%v at %d, %d", c, i%64, i/64)
			}
		}
	})

	t.Run("tiles have no seams and do not bleed", func(t *testing.T) {
		// In this sheet, tiles of 7 texels lie a texel apart.
		g.files["spaced.png"] = pngOf(t, 17, func(x, y int) color.Color {
			if x%8 == 0 || y%8 == 0 {
				return color.White
			}
			return frameColors[y/8*2+x/8]
		})
		cells := slices.Repeat([]uint32{3}, 256*256)
		for _, m := range []sprite.TileMap{
			{Texture: "art:four.png", TileSize: v(8, 8)}, {Texture: "art:four.png", TileSize: v(8, 8), Nearest: true},
			{Texture: "art:spaced.png", TileSize: v(7, 7), Margin: 1, Spacing: 1},
		} {
			m.Columns, m.Rows, m.Cells = 256, 256, cells
			for i, zoom := range []float32{0.07, 0.3, 0.61, 1, 1.5, 7.77, 300} {
				lens, middle := dark, 128*m.TileSize.X // where four chunks meet
				lens.Zoom = zoom
				s := draw(t, []any{scene.At(middle+0.5/zoom, middle-0.3/zoom, 0).Rotated(z, float32(i%2)), lens}, []any{m})
				for i := 0; i < 64*64 && !t.Failed(); i++ {
					s.want(string(m.Texture), i%64, i/64, frameColors[2])
				}
			}
		}
	})

	t.Run("tiles flip as in Tiled", func(t *testing.T) {
		s := draw(t, camera, []any{sprite.TileMap{
			Texture: "art:four.png", Columns: 4, Rows: 2, Cells: []uint32{1, 1 | sprite.FlipX, 1 | sprite.FlipY, 1 | sprite.Transpose | sprite.FlipX, 0, 2, 1},
		}})
		for column, topLeft := range []int{0, 1, 2, 2} {
			s.want("top left", 16*column, 0, frameColors[topLeft])
		}
		s.want("a quarter turn's top right", 63, 0, frameColors[0])
		s.want("empty", 5, 20, black)
		s.want("beyond the sheet", 20, 20, black)
	})

	t.Run("the letterbox cuts the world and the view, but not the window", func(t *testing.T) {
		c, white := g.gfx.Canvas(), color.RGBA{255, 255, 255, 255}
		c.Rect(0, 0, 2, 2, geom.RGB(1, 1, 1))
		c.Push(render.Placement{Space: render.ViewSpace})
		c.Rect(14, -9, 1, 10, geom.RGB(1, 1, 1))
		c.Push(render.Placement{Space: render.WorldSpace})
		c.Rect(100, 0, 1, 1, geom.RGB(1, 1, 1))
		s := draw(t, []any{scene.At(100, 0, 0), sprite.Camera2D{Size: v(16, 8), Background: geom.RGB(0.2, 0.4, 0.6)}},
			[]any{scene.At(94, 0, 0), sprite.Sprite{Size: v(2, 100), Color: geom.RGB(1, 0, 0)}})
		s.want("bar", 8, 15, black)
		s.want("sprite", 8, 16, color.RGBA{255, 0, 0, 255})
		s.want("background", 20, 47, color.RGBA{51, 102, 153, 255})
		s.want("window", 1, 1, white)
		s.want("view", 59, 19, white)
		s.want("view, cut", 59, 15, black)
		s.want("world", 35, 35, white)
	})

	t.Run("2D lies over 3D", func(t *testing.T) {
		g.gfx.SetClearColor(geom.RGB(0, 0, 1))
		must(t, g.gfx.SetRenderPath("cheap"))
		s := draw(t, camera, []any{render.Camera{}}, []any{scene.At(10, 10, 0), sprite.Sprite{Texture: "art:four.png"}})
		s.want("sprite", 3, 3, frameColors[0])
		s.want("scene", 50, 50, color.RGBA{0, 0, 255, 255})
	})
}
