package text

import "testing"

func TestFittedLettersHaveSharpTopsAtEverySize(t *testing.T) {
	var z Rasterizer
	face := new(Shaper).BuiltIn()
	// The top row of a z or a T is a bar, which covers its pixels fully if it starts on their edge.
	for _, letter := range "zT" {
		id, _ := face.NominalGlyph(letter)
		for size := float32(15); size <= 30; size += 0.75 {
			img := z.DrawFitted(face, uint32(id), size, size, 0)
			x, y := (img.Rect.Min.X+img.Rect.Max.X)/2, img.Rect.Min.Y
			for img.AlphaAt(x, y).A < 3 {
				y++
			}
			if got := img.AlphaAt(x, y).A; got < 250 {
				t.Errorf("at %v the top of %c is covered %d", size, letter, got)
			}
			wide := z.DrawFitted(face, uint32(id), 2*size, size, 0).Rect.Inset(1)
			if narrow := img.Rect.Inset(1); wide.Dy() != narrow.Dy() || wide.Dx() < 2*narrow.Dx()-3 || wide.Dx() > 2*narrow.Dx() {
				t.Errorf("at %v, %c fills %v, and %v when twice as wide", size, letter, narrow, wide)
			}
		}
	}
}
