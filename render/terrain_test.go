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
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func TestTerrainIsDrawnWhereHeightAtSays(t *testing.T) {
	g := newGame(t)
	const columns, rows = 70, 5 // two tiles
	hills := render.Terrain{Size: geom.V3(30, 2, 8), Columns: columns}
	for i := range columns * rows {
		hills.Heights = append(hills.Heights, float32(i*i%7)/7)
	}
	place := scene.At(1, -3, -30)
	place.Rotation = geom.Euler(0, 0.2, 0)
	e, err := g.Registry.Place("/hills", place, hills)
	must(t, err)
	_, err = g.Registry.Place("/eye", render.Camera{})
	must(t, err)
	agree := func() {
		t.Helper()
		for i := range 40 {
			x, z := float32(i)*0.37-6, float32(i%9)*0.41-32
			want, err := g.gfx.HeightAt(e, x, z)
			must(t, err)
			hit, ok := g.gfx.Pick(geom.Ray{Origin: geom.V3(x, 50, z), Direction: geom.V3(0, -1, 0)})
			if !ok || math.Abs(float64(hit.Point.Y-want)) > 1e-3 {
				t.Fatalf("at %v, %v the drawn ground is at %v (%v), and heightAt says %v", x, z, hit.Point.Y, ok, want)
			}
		}
	}
	agree()
	if n := len(g.frame(t).Opaque); n != 2 {
		t.Errorf("%d draw calls, want 2", n)
	}
	clear(ecs.NewMap[render.Terrain](g.World).Get(e).Heights)
	agree()
	g.discard = true
	if n := testing.AllocsPerRun(5, func() { g.frame(t) }); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
	g.discard = false
	g.World.Destroy(e)
	if n := len(g.frame(t).Opaque); n != 0 {
		t.Errorf("%d draw calls after it was destroyed", n)
	}
}

func TestHeightmapKeepsSixteenBits(t *testing.T) {
	g := newHeadless(t)
	img := image.NewGray16(image.Rect(0, 0, 3, 2))
	img.SetGray16(2, 0, color.Gray16{Y: 1000})
	var file bytes.Buffer
	must(t, png.Encode(&file, img))
	must(t, g.Assets.AssignFS("maps", fstest.MapFS{"h.png": {Data: file.Bytes()}}))
	e, err := g.Registry.Place("/hills", render.Terrain{Heightmap: "maps:h.png", Size: geom.V3(4, 65.535, 4)})
	must(t, err)
	if y, err := g.gfx.HeightAt(e, 2, -2); err != nil || math.Abs(float64(y-1)) > 1e-5 {
		t.Errorf("the top right corner is at %v (%v), want 1", y, err)
	}
}

func TestBadTerrainIsRefused(t *testing.T) {
	g := newHeadless(t)
	four := []any{0.0, 0.0, 0.0, 0.0}
	for want, props := range map[string]map[string]any{
		"do not make a square":    {"heights": four[:3]},
		"whole rows of 3 columns": {"heights": four, "columns": 3.0},
		"4 by 1 heights":          {"heights": four, "columns": 4.0},
		"both heights and":        {"heights": four, "heightmap": "h.png"},
		"missing.png":             {"heightmap": "missing.png"},
		"above 0":                 {"size": []any{1.0, 0.0, 1.0}},
		"1 colors":                {"heights": four, "colors": []any{"#ffffff"}},
	} {
		if _, err := g.Registry.Create("Terrain", "/hills", props); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
