package sprite_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/sprite"
)

// game is an App that keeps a copy of each frame's 2D part.
type game struct {
	*app.App
	*sprite.Plugin
	scene   *scene.Plugin
	gfx     *render.Plugin
	files   fstest.MapFS
	log     strings.Builder
	surface drawlist.Surface
	last    drawlist.Flat
	freed   []*drawlist.Texture
	discard bool
}

// The colours of the four 8x8 frames of art:four.png.
var frameColors = [...]color.RGBA{{200, 30, 10, 255}, {20, 180, 40, 255}, {10, 50, 220, 255}, {250, 240, 5, 255}}

var black = color.RGBA{A: 255}

func pngOf(t testing.TB, side int, texel func(x, y int) color.Color) *fstest.MapFile {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		img.Set(i%side, i/side, texel(i%side, i/side))
	}
	var file bytes.Buffer
	must(t, png.Encode(&file, img))
	return &fstest.MapFile{Data: file.Bytes()}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newHeadless(t testing.TB) *game {
	g := &game{App: app.New(), Plugin: &sprite.Plugin{}, scene: &scene.Plugin{}, gfx: &render.Plugin{}}
	g.Log = app.NewLog(&g.log)
	four := pngOf(t, 16, func(x, y int) color.Color { return frameColors[y/8*2+x/8] })
	g.files = fstest.MapFS{"four.png": four, "other.png": four}
	must(t, g.Assets.AssignFS("art", g.files))
	must(t, g.Use(g.scene, g.gfx, g.Plugin))
	must(t, g.App.Open())
	t.Cleanup(func() { must(t, g.Close()) })
	return g
}

func newGame(t testing.TB, width, height int) *game {
	g := newHeadless(t)
	g.surface = drawlist.Surface{Width: width, Height: height, Scale: 1}
	ecs.Resource[drawlist.Builder](g.World).Attach(g)
	return g
}

func (g *game) Name() string                  { return "a copier" }
func (g *game) Surface() drawlist.Surface     { return g.surface }
func (g *game) Picture() (*image.RGBA, error) { return nil, errors.ErrUnsupported }

func (g *game) Submit(l *drawlist.List) error {
	if g.freed = append(g.freed, l.FreeTextures...); !g.discard {
		g.last = l.Flat
		g.last.Sprites, g.last.Layers = slices.Clone(l.Sprites), slices.Clone(l.Flat.Layers)
	}
	return nil
}

func (g *game) frame(t testing.TB) *drawlist.Flat {
	t.Helper()
	must(t, g.RunFrames(1))
	return &g.last
}

func fileOf(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
