package overlay

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

func screen() *drawlist.List {
	return &drawlist.List{Surface: drawlist.Surface{Width: 16000, Height: 2000, Scale: 1}}
}

func TestTheAtlasGrowsForOneFrameAndShrinksAgain(t *testing.T) {
	var p Painter
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	l := screen()
	p.Paint(l, []Item{{Kind: Text, Text: letters, Size: 700, Color: geom.RGB(1, 1, 1)}})
	most := len(p.atlas.pages)
	if len(l.Overlay) != 6*len(letters) || most <= keptPages || len(l.FreeTextures) != 0 {
		t.Fatalf("%d vertices from %d pages, %d of them freed", len(l.Overlay), most, len(l.FreeTextures))
	}
	p.Paint(l, []Item{{Kind: Text, Text: letters, Size: 20, Color: geom.RGB(1, 1, 1)}})
	if len(l.Overlay) != 6*len(letters) || len(p.atlas.pages) != keptPages || len(l.FreeTextures) != most-keptPages {
		t.Errorf("%d vertices from %d pages; %d freed", len(l.Overlay), len(p.atlas.pages), len(l.FreeTextures))
	}
}

func TestOddInputDoesNotPanic(t *testing.T) {
	var p Painter
	odd := []float32{0, -1, 0.6, 3, -1e-9, 1e30, float32(math.NaN()), float32(math.Inf(1))}
	for _, size := range odd {
		for _, at := range odd {
			for _, kind := range []Kind{Box, Line, Polyline, Loop, Polygon, Text, Push, Clip, Pop} {
				it := Item{
					Kind: kind, Text: "a\t\x00\xff\u00a0\r\n", Size: size, Outline: at, A: geom.V2(at, at), B: geom.V2(size, at),
					Color: geom.RGB(1, 1, 1), OutlineColor: geom.RGB(1, 1, 1), Points: []geom.Vec2{{}, {X: at}, {X: size, Y: size}, {Y: at}},
				}
				text := it
				text.Kind, text.A = Text, geom.Vec2{}
				p.Paint(screen(), []Item{it, text})
			}
		}
	}
}

func TestRepaintingAllocatesAndUploadsNothing(t *testing.T) {
	var p Painter
	l, items := screen(), []Item{{Kind: Text, Text: "Score 100", Size: 16, Color: geom.RGB(1, 1, 1)}}
	p.Paint(l, items)
	page := l.Strokes[0].Glyphs
	version := page.Version
	if n := testing.AllocsPerRun(5, func() { p.Paint(l, items) }); n != 0 || page.Version != version {
		t.Errorf("%g allocations, %d uploads", n, page.Version-version)
	}
}

func TestEarsAddUpToTheirPolygon(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		radii := rapid.SliceOfN(rapid.IntRange(1, 100), 3, 40).Draw(t, "radii")
		points, want := make([]geom.Vec2, len(radii)), float32(0)
		for i, r := range radii {
			sin, cos := geom.Sincos(2 * math.Pi * float32(i) / float32(len(radii)))
			points[i] = geom.V2(cos, sin).Mul(float32(r))
		}
		for i, a := range points {
			want += a.Cross(points[(i+1)%len(points)])
		}
		var got float32
		new(Painter).clipEars(points, func(ear [3]int32) {
			area := points[ear[1]].Sub(points[ear[0]]).Cross(points[ear[2]].Sub(points[ear[0]]))
			got += max(area, -area)
		})
		if math.Abs(float64(got/want-1)) > 1e-3 {
			t.Fatalf("twice the area is %v, want %v", got, want)
		}
	})
}
