package hdr

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func file(size string, body ...byte) []byte {
	return append([]byte("#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"+size+"\n"), body...)
}

// encodeRow writes each channel apart, with a run wherever a byte repeats.
func encodeRow(row []byte) []byte {
	width := len(row) / 4
	out := []byte{2, 2, byte(width >> 8), byte(width)}
	for channel := range 4 {
		for x := 0; x < width; {
			n := 1
			for x+n < width && n < 127 && row[4*(x+n)+channel] == row[4*x+channel] {
				n++
			}
			if n > 1 {
				out = append(out, byte(128+n), row[4*x+channel])
			} else {
				n = min(3, width-x)
				out = append(out, byte(n))
				for i := range n {
					out = append(out, row[4*(x+i)+channel])
				}
			}
			x += n
		}
	}
	return out
}

func TestEveryEncodingAndOrientationGivesTheSamePixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(8, 300).Draw(t, "width"), rapid.IntRange(1, 3).Draw(t, "height")
		pixels := rapid.SliceOfN(rapid.SampledFrom([]byte{0, 100, 128, 129, 255}), 4*width*height, 4*width*height).Draw(t, "pixels")
		up, left := rapid.Bool().Draw(t, "up"), rapid.Bool().Draw(t, "left")
		sign := map[bool]string{true: "+", false: "-"}
		data := file(fmt.Sprintf("%sY %d %sX %d", sign[up], height, sign[!left], width))
		for y := range height {
			row := pixels[4*width*y:][:4*width]
			if rapid.Bool().Draw(t, "runs") {
				row = encodeRow(row)
			}
			data = append(data, row...)
		}
		m, err := Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		for i := range width * height {
			x, y, p := i%width, i/width, pixels[4*i:]
			if up {
				y = height - 1 - y
			}
			if left {
				x = width - 1 - x
			}
			value := func(c int) float32 { return float32(math.Ldexp(float64(p[c])*float64(min(p[3], 1)), int(p[3])-136)) }
			if r, g, b := m.At(x, y); r != value(0) || g != value(1) || b != value(2) {
				t.Fatalf("pixel %d, %d is %v %v %v, but the file has %v", x, y, r, g, b, p[:4])
			}
		}
	})
}

func TestOldRunsCountInBase256(t *testing.T) {
	m, err := Decode(file("-Y 1 +X 260", 128, 64, 32, 129, 1, 1, 1, 2, 1, 1, 1, 1, 128, 0, 0, 130))
	if err != nil {
		t.Fatal(err)
	}
	if r, g, b := m.At(258, 0); r != 1 || g != 0.5 || b != 0.25 {
		t.Errorf("the run ends with %v %v %v", r, g, b)
	}
	if r, _, _ := m.At(259, 0); r != 2 {
		t.Errorf("the pixel after the run has %v", r)
	}
}

func TestAHeaderMayHaveWindowsLineEnds(t *testing.T) {
	if _, err := Decode(bytes.ReplaceAll(file("-Y 1 +X 1", 9, 9, 9, 128), []byte("\n"), []byte("\r\n"))); err != nil {
		t.Error(err)
	}
}

func broken() map[string][]byte {
	return map[string][]byte{
		"not a Radiance picture":       []byte("P6\n"),
		"line 2: the file ends":        []byte("#?RGBE\nFORMAT"),
		"line 2: the format is":        []byte("#?RGBE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n"),
		"line 5: expected a size":      file("+X 1 -Y 1"),
		"the size is 0 by 1":           file("-Y 1 +X 0"),
		"the size is 16384 by 16384":   file("-Y 16384 +X 16384"),
		"row 1 of 8192: the file is":   file("-Y 8192 +X 16384"),
		"row 2 of 2: the file is cut":  file("-Y 2 +X 1", 9, 9, 9, 128),
		"it has 9 pixels":              file("-Y 1 +X 8", 2, 2, 0, 9),
		"row 1 of 1: a run does not":   file("-Y 1 +X 8", 2, 2, 0, 8, 137, 0),
		"row 1 of 3: a run does not f": file("-Y 3 +X 2", 1, 1, 1, 1),
	}
}

func TestErrorsSayWhereAndWhy(t *testing.T) {
	for want, data := range broken() {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range broken() {
		f.Add(data)
	}
	f.Add(file("+Y 1 -X 9", encodeRow(bytes.Repeat([]byte{7, 8, 9, 128}, 9))...))
	f.Add(file("-Y 1 +X 3", 9, 9, 9, 128, 1, 1, 1, 2))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Decode(data)
		if err != nil {
			return
		}
		for _, corner := range [][2]int{{0, 0}, {m.Width - 1, m.Height - 1}} {
			if r, g, b := m.At(corner[0], corner[1]); !(min(r, g, b) >= 0 && max(r, g, b) <= math.MaxFloat32) {
				t.Errorf("a pixel is %v %v %v", r, g, b)
			}
		}
	})
}
