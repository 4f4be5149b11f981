package movingai

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const sample = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"

func TestEverySpellingOfAMapReadsAlike(t *testing.T) {
	want := &Map{4, 2, []bool{true, true, true, false, false, false, false, true}}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, text := range []string{
		sample, wide, "\ufeff" + sample, strings.TrimSpace(sample), "\n" + sample + "\n \n",
		strings.ReplaceAll(sample, "\n", "\r\n"), strings.ReplaceAll(sample, "\n", "\r"), strings.ReplaceAll(sample, "\n", " \t\n  "),
		"Width\t4\nHEIGHT  2\nMap\n.GS@\nOTW.",
	} {
		if got, err := Decode([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{sample, "", `line 1: the file ends before the line "map"`},
		{"octile", "tile", `line 1: the type is "tile"`},
		{"height", "heigtt", `line 2: expected type, height, width or map, got "heigtt"`},
		{"height 2", "height -2", `line 2: the height is "-2"`},
		{"width 4\n", "", "line 3: a width and a height must come"},
		{"height 2\nwidth 4", "height 9000\nwidth 9000", "line 4: a grid of 9000x9000 cells is too large"},
		{"width 4", "width 4611686018427387904", "is too large"},
		{"OTW.", "OT█.", `line 6: cell [2, 1] is '█'`},
		{"OTW.", "OTW", "line 6: the row has 3 cells, but the width is 4"},
		{".GS@\n", "\r\n\r\n.GS@@\n", "line 7: the row has 5 cells"},
		{"OTW.\n", "", "line 5: the file ends after 1 rows"},
		{"OTW.\n", "OTW.\n....", "line 7: there are more rows"},
	} {
		if _, err := Decode([]byte(strings.Replace(sample, c.old, c.now, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.now, err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Decode(data)
		if err == nil && (m.Width < 1 || m.Height < 1 || len(m.Open) != m.Width*m.Height) {
			t.Errorf("%d cells in a map of %dx%d", len(m.Open), m.Width, m.Height)
		}
	})
}
