//go:build cgo && linux

package main

import (
	"encoding/json"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/carina-engine/carina/internal/testenv"
)

func readPicture(t *testing.T, file string) image.Image {
	t.Helper()
	f, err := os.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	picture, err := png.Decode(f)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// strays counts the pixels of a that are far from the range of colours around the same place
// in b. That forgives other edges of letters, but not a shape that is missing or misplaced.
func strays(a, b image.Image) (n int) {
	const tolerance = 0x2000
	channels := func(in image.Image, at image.Point) [3]int {
		r, g, b, _ := in.At(at.X, at.Y).RGBA()
		return [3]int{int(r), int(g), int(b)}
	}
	inner := a.Bounds().Inset(1)
	for y := inner.Min.Y; y < inner.Max.Y; y++ {
		for x := inner.Min.X; x < inner.Max.X; x++ {
			own := channels(a, image.Pt(x, y))
			var above, below [3]bool
			all := [3]bool{true, true, true}
			for i := 4; i < 4+9 && (above != all || below != all); i++ {
				for c, v := range channels(b, image.Pt(x+i%3-1, y+i/3%3-1)) {
					above[c], below[c] = above[c] || v > own[c]-tolerance, below[c] || v < own[c]+tolerance
				}
			}
			if above != all || below != all {
				n++
			}
		}
	}
	return n
}

func TestRealSkinsLookAsCEGUIDrawsThem(t *testing.T) {
	list := testenv.Shared(t, "cegui/cases.json")
	data, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Set, Layout, DefaultFont, Image string
		Load                            []string
	}
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if c.Image == "" {
			continue
		}
		t.Run(c.Layout, func(t *testing.T) {
			dir, shot := filepath.Join(filepath.Dir(list), c.Set), filepath.Join(t.TempDir(), "shot.png")
			args := []string{"view", filepath.Join(dir, "layouts", c.Layout), "--font", c.DefaultFont, "--offscreen", "--frames", "1", "--size", "1280x720", "--screenshot", shot}
			for _, file := range c.Load {
				args = append(args, "--load", file)
			}
			if status, _, log := command(args...); status != 0 {
				t.Fatalf("status %d: %s", status, log)
			}
			got, want := readPicture(t, shot), readPicture(t, filepath.Join(dir, c.Image))
			extra, missing := strays(got, want), strays(want, got)
			t.Logf("%d pixels are extra and %d missing", extra, missing)
			if most := 500; extra > most || missing > most {
				t.Errorf("more than %d differ", most)
			}
		})
	}
}
