package text

import "testing"

func TestFittedLettersHaveSharpTopsAtEverySize(t *testing.T) {
	var z Rasterizer
	face := new(Shaper).BuiltIn()
	// The top row of a z or a T is a bar, which covers its pixels fully if it starts on their edge.
	for _, letter := range "zT" {
		id, _ := face.NominalGlyph(letter)
		for size := float32(15); size <= 30; size += 0.75 {
			img := z.DrawFitted(face, uint32(id), size, size, 0, 0, false)
			x, y := (img.Rect.Min.X+img.Rect.Max.X)/2, img.Rect.Min.Y
			for img.AlphaAt(x, y).A < 3 {
				y++
			}
			if got := img.AlphaAt(x, y).A; got < 250 {
				t.Errorf("at %v the top of %c is covered %d", size, letter, got)
			}
			wide := z.DrawFitted(face, uint32(id), 2*size, size, 0, 0, false).Rect.Inset(1)
			if narrow := img.Rect.Inset(1); wide.Dy() != narrow.Dy() || wide.Dx() < 2*narrow.Dx()-3 || wide.Dx() > 2*narrow.Dx() {
				t.Errorf("at %v, %c fills %v, and %v when twice as wide", size, letter, narrow, wide)
			}
		}
	}
}

// The widths are FreeType's, with its automatic hinter.
func TestLettersOnAGridAreSpacedAsFreeTypeSpacesThem(t *testing.T) {
	var s Shaper
	for _, c := range []struct {
		text       string
		grid, want float32
	}{
		{"File", 12, 20}, {"Start Game", 12, 62}, {"Loading 100%", 12, 80},
		{"File", 16, 27}, {"Start Game", 16, 84}, {"Loading 100%", 16, 104},
		{"File", 20, 34}, {"Start Game", 20, 105}, {"Loading 100%", 20, 129},
	} {
		line := s.Layout(Request{Text: c.text, Grid: c.grid}).Lines[0]
		if got := line.Width * c.grid; abs(got-c.want) > 1.01 {
			t.Errorf("%q at %v is %v wide, want %v", c.text, c.grid, got, c.want)
		}
		for _, g := range line.Glyphs {
			if x := g.X * c.grid; !g.OnGrid || abs(x-round(x)) > 0.02 {
				t.Errorf("%q at %v has a letter at %v", c.text, c.grid, x)
			}
		}
	}
}

func TestAStemOnTheGridCoversAColumnOfPixels(t *testing.T) {
	var z Rasterizer
	face := new(Shaper).BuiltIn()
	id, _ := face.NominalGlyph('H')
	for size := float32(12); size <= 24; size += 0.5 {
		img, full := z.DrawFitted(face, uint32(id), size, size, 0, 0, true), 0
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			if img.AlphaAt(x, -2).A > 240 {
				full++
			}
		}
		if full < 2 {
			t.Errorf("at %v the legs of an H cover %d columns", size, full)
		}
	}
}
