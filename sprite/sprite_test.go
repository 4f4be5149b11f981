package sprite_test

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/sprite"
	"github.com/carina-engine/carina/systems"
)

func TestSpritesAreCulledAndOrderedAsASimpleModelSays(t *testing.T) {
	g := newGame(t, 100, 100)
	all := ecs.NewQuery(g.World, ecs.With[sprite.Sprite]())
	rapid.Check(t, func(rt *rapid.T) {
		all.DestroyAll()
		type placed struct{ order, y, x int }
		var want []placed
		for range rapid.IntRange(0, 30).Draw(rt, "n") {
			p := placed{rapid.IntRange(-300, 300).Draw(rt, "order") / 100 * 100, rapid.IntRange(-20, 120).Draw(rt, "y"), rapid.IntRange(-20, 120).Draw(rt, "x")}
			g.World.Spawn(scene.At(float32(p.x), float32(p.y), 0), sprite.Sprite{Texture: "art:four.png", Order: int16(p.order), YSort: true})
			if min(p.x, p.y) > -8 && max(p.x, p.y) < 108 {
				want = append(want, p)
			}
		}
		slices.SortStableFunc(want, func(a, b placed) int { return cmp.Or(a.order-b.order, a.y-b.y) })
		got := g.frame(t).Sprites
		if !slices.EqualFunc(got, want, func(q drawlist.Quad, p placed) bool { return q.Origin == geom.V2(float32(p.x-8), float32(p.y-8)) }) {
			rt.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestManySpritesTakeACallForEachTextureAndAllocateNothing(t *testing.T) {
	g := newGame(t, 100, 100)
	for i := range 9000 {
		file := []asset.ID{"art:four.png", "art:other.png"}[i%2]
		g.World.Spawn(scene.At(float32(i%3*70), 0, 0), sprite.Flipbook{Count: 4, FPS: 60},
			sprite.Sprite{Texture: file, FrameSize: geom.V2(8, 8), Additive: i%5 == 0, Nearest: i%7 == 0})
	}
	g.World.Spawn(sprite.TileMap{Texture: "art:four.png", Columns: 1, Rows: 1, Cells: []uint32{1}})
	if f := g.frame(t); len(f.Layers) != 3 || f.Layers[0].Tiles.Cells == nil || f.Layers[1].Count != 3000 || f.Layers[2].Count != 3000 {
		t.Fatalf("%d layers for %d sprites", len(f.Layers), len(f.Sprites))
	}
	g.discard = true
	if n := testing.AllocsPerRun(5, func() { g.frame(t) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestOnlyASizeOfZeroBothWaysIsTheDefault(t *testing.T) {
	g := newGame(t, 100, 100)
	for size, want := range map[geom.Vec2]geom.Vec2{{}: {X: 42, Y: 42}, {Y: 8}: {X: 50, Y: 46}, {X: 8}: {X: 46, Y: 50}} {
		e := g.World.Spawn(scene.At(50, 50, 0), sprite.Sprite{Texture: "art:four.png", Size: size})
		if got := g.frame(t).Sprites; len(got) != 1 || got[0].Origin != want {
			t.Errorf("size %v: got %v, want a corner at %v", size, got, want)
		}
		g.World.Destroy(e)
	}
}

func TestSpritesSlideBetweenTicks(t *testing.T) {
	g := newGame(t, 100, 100)
	e := g.World.Spawn(sprite.Sprite{Pivot: geom.V2(-0.5, -0.5)})
	g.OnTick("move", func(systems.Tick) { g.scene.Transforms.Get(e).Position.X += 10 })
	must(t, g.RunFrames(2))
	var xs [2]float32
	for i := range xs {
		must(t, g.Step(time.Second/240))
		xs[i] = g.last.Sprites[0].Origin.X
	}
	if math.Abs(float64(xs[1]-xs[0]-2.5)) > 0.01 {
		t.Errorf("a quarter of a tick apart it is at %v", xs)
	}
}

func TestFlipbooks(t *testing.T) {
	for mode, want := range map[sprite.Mode]string{sprite.Loop: "123123123", sprite.Once: "123333333", sprite.PingPong: "123212321", sprite.Vanish: "123"} {
		g := newHeadless(t)
		e, ends, got := g.World.Spawn(sprite.Flipbook{First: 1, Count: 3, FPS: 6, Mode: mode}), []uint64{}, ""
		_, err := g.Registry.Listen(e, sprite.FinishedSignal, func([]any) error {
			ends = append(ends, g.Systems.Clock().Tick)
			return nil
		})
		must(t, err)
		for i := 0; i < 9 && g.World.Alive(e); i++ {
			frame := g.Sprites.Read(e).Frame
			got += string('0' + frame)
			if must(t, g.RunFrames(9)); g.Sprites.Read(e).Frame != frame {
				t.Errorf("mode %d: frame %d ended early", mode, i)
			}
			g.frame(t)
		}
		if once := mode == sprite.Once || mode == sprite.Vanish; got != want || once != slices.Equal(ends, []uint64{30}) || !once && len(ends) > 0 {
			t.Errorf("mode %d: frames %s, want %s; finished in ticks %v", mode, got, want, ends)
		}
	}
}

func TestPlayGoesOnWithTheSameRunAndRestartsAnother(t *testing.T) {
	g := newHeadless(t)
	e := g.World.Spawn(sprite.Flipbook{})
	for range 3 {
		must(t, g.Play(e, sprite.Flipbook{First: 4, Count: 4, FPS: 60}))
		g.frame(t)
	}
	was := g.Sprites.Read(e).Frame
	if must(t, g.Play(e, sprite.Flipbook{First: 1, Count: 2})); was != 7 || g.Sprites.Read(e).Frame != 1 || g.Play(e, sprite.Flipbook{}) == nil {
		t.Errorf("frames %d and %d, want 7 and 1, and an error for no frames", was, g.Sprites.Read(e).Frame)
	}
}

func TestARestoreShowsWhatWasSavedAndDrawingLeavesTheHash(t *testing.T) {
	var hashes []uint64
	for _, g := range []*game{newHeadless(t), newGame(t, 100, 100)} {
		g.World.Spawn(sprite.Sprite{Texture: "art:four.png", FrameSize: geom.V2(8, 8)}, sprite.Flipbook{Count: 4, FPS: 20})
		m := g.World.Spawn(sprite.TileMap{Texture: "art:four.png", Columns: 2, Rows: 1, Cells: []uint32{1}})
		var saved snapshot.Snapshot
		must(t, g.RunFrames(2))
		must(t, g.Snapshots.Take(&saved))
		want := *g.frame(t)
		must(t, g.TileMaps.Get(m).SetCell(1, 0, 1))
		must(t, g.RunFrames(4))
		must(t, g.Snapshots.Restore(&saved))
		if got := g.frame(t); !slices.Equal(got.Sprites, want.Sprites) || !slices.Equal(got.Layers, want.Layers) {
			t.Errorf("got %v, want %v", got, want)
		}
		hash, err := g.Snapshots.Hash()
		must(t, err)
		hashes = append(hashes, hash)
	}
	if hashes[0] != hashes[1] {
		t.Errorf("headless and drawn: %x", hashes)
	}
}

func TestOnlyChunksInViewAreMadeAndOnlyChangedOnesAreSent(t *testing.T) {
	g := newGame(t, 100, 100)
	m := g.World.Spawn(scene.At(-128*8+40, 0, 0),
		sprite.TileMap{Texture: "art:four.png", TileSize: geom.V2(8, 8), Columns: 1000, Rows: 1000, Cells: slices.Repeat([]uint32{1}, 1e6)})
	layers := g.frame(t).Layers
	if len(layers) != 2 || layers[0].Tiles.Area != image.Rect(123, 0, 128, 13) || layers[1].Tiles.Area != image.Rect(128, 0, 136, 13) {
		t.Fatalf("layers %+v", layers)
	}
	left, right := layers[0].Tiles.Cells, layers[1].Tiles.Cells
	a, b := left.Version, right.Version
	must(t, g.TileMaps.Get(m).SetCell(130, 2, 3))
	if must(t, g.RunFrames(3)); left.Version != a || right.Version != b+1 {
		t.Errorf("%d and %d uploads, want 0 and 1", left.Version-a, right.Version-b)
	}
	g.World.Destroy(m)
	if g.frame(t); len(g.freed) != 2 {
		t.Errorf("%d textures freed, want 2", len(g.freed))
	}
}

func TestARepeatingMapCoversTheViewOnce(t *testing.T) {
	g := newGame(t, 100, 100)
	cells := []uint32{1, 2, 3, 4, 1, 2}
	e := g.World.Spawn(scene.At(1004, 12, 0), sprite.TileMap{Texture: "art:four.png", TileSize: geom.V2(8, 8), Columns: 3, Rows: 2, Cells: cells, RepeatX: true})
	m, drawn := g.TileMaps.Get(e), map[image.Point]int{}
	for _, layer := range g.frame(t).Layers {
		for tiles, y := layer.Tiles, layer.Tiles.Area.Min.Y; y < tiles.Area.Max.Y; y++ {
			for x := tiles.Area.Min.X; x < tiles.Area.Max.X; x++ {
				shown, want := tiles.Cells.Pixels[4*((y-tiles.Corner.Y)*3+x-tiles.Corner.X)], cells[3*y+(x+300)%3]
				if drawn[image.Pt(x, y)]++; uint32(shown) != want || m.Cell(x, y) != want || drawn[image.Pt(x, y)] > 1 {
					t.Errorf("cell %d, %d shows %d and holds %d, want %d once", x, y, shown, m.Cell(x, y), want)
				}
			}
		}
	}
	if len(drawn) != 2*14 || drawn[image.Pt(-126, 0)] != 1 || m.Cell(0, 2) != 0 {
		t.Errorf("want the columns from -126 to -113 of two rows, got %v", drawn)
	}
	must(t, m.SetCell(-1, 1, 4))
	g.TileMaps.Get(e).RepeatY, g.TileMaps.Get(e).TileSize = true, geom.V2(1, 1)
	ecs.NewMap[scene.Transform](g.World).Get(e).Scale = geom.V3(1e-3, 1e-3, 1)
	if n := len(g.frame(t).Layers); m.Cell(2, -1) != 4 || n < 64*64 || n > 65*65 {
		t.Errorf("a tiny map takes %d calls, and its last cell is %d", n, m.Cell(2, -1))
	}
}

func TestAChangedImageIsShownAndTheOldOneFreed(t *testing.T) {
	g := newGame(t, 100, 100)
	g.World.Spawn(sprite.Sprite{Texture: "art:four.png"})
	old := g.frame(t).Layers[0].Texture
	g.files["four.png"] = pngOf(t, 40, func(int, int) color.Color { return black })
	g.files["four.png"].ModTime = time.Unix(1, 0)
	g.Assets.Refresh()
	g.Assets.Update()
	if f := g.frame(t); f.Layers[0].Texture == old || f.Sprites[0].Across.X != 40 {
		t.Errorf("the sprite is %v wide", f.Sprites[0].Across.X)
	}
	if g.frame(t); !slices.Contains(g.freed, old) || slices.Contains(g.freed, g.last.Layers[0].Texture) {
		t.Error("the old texture was kept, or the new one freed")
	}
}

func TestCamerasMapTheWindow(t *testing.T) {
	v := geom.V2
	for _, c := range []struct {
		fit          sprite.Fit
		bounds       image.Rectangle
		size, corner geom.Vec2 // of the view; what the window's corner shows
	}{
		{sprite.Letterbox, image.Rect(75, 0, 325, 250), v(100, 100), v(10-40, 20-25)},
		{sprite.Whole, image.Rect(100, 25, 300, 225), v(100, 100), v(10-50, 20-31.25)},
		{sprite.Expand, image.Rect(0, 0, 400, 250), v(160, 100), v(10-40, 20-25)},
	} {
		g := newGame(t, 400, 250)
		g.surface.Scale = 2
		e := g.World.Spawn(scene.At(10, 20, 0), sprite.Camera2D{Size: v(100, 100), Zoom: 2, Fit: c.fit})
		f := g.frame(t)
		if !f.Alone || f.Bounds != c.bounds || g.ViewSize(e).Distance(c.size) > 1e-3 || g.ScreenToWorld(e, v(0, 0)).Distance(c.corner) > 1e-3 ||
			g.ScreenToView(e, v(100, 62.5)).Distance(c.size.Mul(0.5)) > 1e-3 {
			t.Errorf("fit %d: bounds %v, size %v, corner %v", c.fit, f.Bounds, g.ViewSize(e), g.ScreenToWorld(e, v(0, 0)))
		}
		// Turned a quarter clockwise, the camera has what lies below it on its right.
		member, err := g.Registry.Member(e, "angle")
		must(t, err)
		must(t, member.Set(e, math.Pi/2))
		at := g.WorldToScreen(e, v(10, 30))
		if at.X < 110 || math.Abs(float64(at.Y-62.5)) > 1e-3 || g.ScreenToWorld(e, at).Distance(v(10, 30)) > 1e-3 {
			t.Errorf("fit %d: shown at %v", c.fit, at)
		}
	}
}

func TestASnappedSpriteThatTheCameraFollowsStandsStill(t *testing.T) {
	g := newGame(t, 301, 301)
	e := g.World.Spawn(sprite.Sprite{Size: geom.V2(7, 7)}, sprite.Camera2D{Size: geom.V2(90, 90), Snap: true})
	g.OnTick("move", func(systems.Tick) { g.scene.Transforms.Get(e).Position.X += 0.37 })
	first := g.frame(t).Sprites[0].Origin
	for range 20 {
		if at := g.frame(t).Sprites[0].Origin; at != first || at.X != float32(int(at.X)) {
			t.Fatalf("at %v, and first at %v", at, first)
		}
	}
}

func TestCellsToWorldAndBack(t *testing.T) {
	g := newHeadless(t)
	e := g.World.Spawn(scene.At(100, 50, 0).Scaled(3), sprite.TileMap{TileSize: geom.V2(10, 20)})
	if column, row := g.WorldToCell(e, geom.V2(130, 49)); column != 1 || row != -1 || g.CellToWorld(e, 1, 0) != geom.V2(145, 80) {
		t.Errorf("cell %d, %d; centre %v", column, row, g.CellToWorld(e, 1, 0))
	}
	rapid.Check(t, func(rt *rapid.T) {
		*g.scene.Transforms.Get(e) = scene.At(7, 9, 0).Rotated(geom.V3(0, 0, 1), rapid.Float32Range(-4, 4).Draw(rt, "angle"))
		x, y := rapid.IntRange(-999, 999).Draw(rt, "x"), rapid.IntRange(-999, 999).Draw(rt, "y")
		if column, row := g.WorldToCell(e, g.CellToWorld(e, x, y)); column != x || row != y {
			rt.Fatalf("came back as %d, %d", column, row)
		}
	})
}

func TestLoadTiled(t *testing.T) {
	g := newHeadless(t)
	g.files["maps/a.tmj"] = fileOf(`{"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8,
		"layers": [{"type": "tilelayer", "width": 2, "height": 1, "data": [0, 4]}],
		"tilesets": [{"firstgid": 1, "image": "../four.png", "tilewidth": 8, "tileheight": 8}]}`)
	e := g.World.Spawn(sprite.TileMap{})
	must(t, g.LoadTiled(e, "art:maps/a.tmj", ""))
	err := g.LoadTiled(e, "art:maps/a.tmj", "sky")
	if m := g.TileMaps.Read(e); m.Cell(1, 0) != 4 || m.TileSize.X != 8 || !strings.HasSuffix(string(m.Texture), "four.png") || err == nil || !strings.Contains(err.Error(), "a.tmj") {
		t.Errorf("%+v, %v", m, err)
	}
}

func TestBadValuesAreReportedHeadlessToo(t *testing.T) {
	for want, component := range map[string]any{
		"none.png":             sprite.Sprite{Texture: "art:none.png"},
		"has frames 0 to 3":    sprite.Sprite{Texture: "art:four.png", FrameSize: geom.V2(8, 8), Frame: 4},
		"frameSize of 17x16":   sprite.Sprite{Texture: "art:four.png", FrameSize: geom.V2(17, 0)},
		"is not within":        sprite.Sprite{Texture: "art:four.png", Region: [4]float32{16, 0, 1, 1}},
		"must be finite":       sprite.Sprite{Size: geom.V2(float32(math.NaN()), 0)},
		"camera's picture":     sprite.Sprite{Texture: "camera:map"},
		"not negative":         sprite.Camera2D{Zoom: -1},
		"the limit is":         sprite.TileMap{Columns: 5000, Rows: 5000},
		"whole texels":         sprite.TileMap{TileSize: geom.V2(1.5, 1)},
		"only 0 columns":       sprite.TileMap{Cells: []uint32{1}},
		"no tile of 32x8 fits": sprite.TileMap{Texture: "art:four.png", TileSize: geom.V2(32, 8)},
	} {
		for _, g := range []*game{newHeadless(t), newGame(t, 10, 10)} {
			_, err := g.Registry.Place("/game/it", component)
			must(t, err)
			if must(t, g.RunFrames(2)); strings.Count(g.log.String(), want) != 1 || !strings.Contains(g.log.String(), "/game/it") {
				t.Errorf("the log has %q, want %q", &g.log, want)
			}
		}
	}
}
