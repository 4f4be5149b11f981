package text

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"pgregory.net/rapid"
)

func near(a, b, tolerance float32) bool { return math.Abs(float64(a-b)) <= float64(tolerance) }

func TestMeasuresAgreeWithTheFontPackageAndScanNoSystemFonts(t *testing.T) {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 100, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	var s Shaper
	l := s.Layout(Request{Text: "Hi\t€\u200b\r\n\nGrüße, wörld – Привет "})
	width, height := float32(font.MeasureString(face, "Grüße, wörld – Привет "))/6400, 3*float32(face.Metrics().Height)/6400
	if !near(l.Width, width, 0.005) || !near(l.Height, height, 0.005) || s.faces.system != nil {
		t.Errorf("%v by %v, want %v by %v; scanned: %v", l.Width, l.Height, width, height, s.faces.system != nil)
	}
}

func TestWrappingFillsLinesAndLosesNothing(t *testing.T) {
	mono, err := Parse(gomono.TTF)
	if err != nil {
		t.Fatal(err)
	}
	var s Shaper
	letter := s.Layout(Request{Text: "m", Face: mono}).Width
	rapid.Check(t, func(t *rapid.T) {
		room := rapid.IntRange(8, 30).Draw(t, "room")
		var words []string
		var want []int // letters in each line
		used := room
		for _, n := range rapid.SliceOfN(rapid.IntRange(1, 8), 1, 20).Draw(t, "words") {
			if words, used = append(words, strings.Repeat("m", n)), used+1+n; used > room {
				want, used = append(want, 0), n
			}
			want[len(want)-1] += n
		}
		var got []int
		for _, line := range s.Layout(Request{Text: strings.Join(words, " "), Face: mono, Width: float32(room) * letter}).Lines {
			got = append(got, len(line.Glyphs))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("lines of %v letters, want %v", got, want)
		}
	})
}

func TestShaping(t *testing.T) {
	data, err := os.ReadFile("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
	if err != nil {
		t.Skip("DejaVu Sans is not installed")
	}
	face, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	var s Shaper
	width := func(text string) float32 { return s.Layout(Request{Text: text, Face: face}).Width }
	if width("AV") > width("A")+width("V")-0.02 {
		t.Error("AV is not kerned")
	}
	// Unicode's presentation forms name the glyphs that shaping must choose, from left to right.
	for text, want := range map[string]string{
		"fi":                      "\ufb01",
		"\u0628\u0628\u0628":      "\ufe90\ufe92\ufe91",
		"\u0644\u0627":            "\ufefb",
		"a \u05d0\u05d1 c":        "a\u05d1\u05d0c",
		"\u05d0\u05d1 12 \u05d2!": "!\u05d212\u05d1\u05d0",
		"a 12 \u05d0 3 c":         "a123\u05d0c",
		"a \u05d0 1.5, c":         "a1.5\u05d0,c",
		"a \u05d0 12 \u05d1 c":    "a\u05d112\u05d0c",
	} {
		var got, ids []uint32
		for _, g := range s.Layout(Request{Text: text, Face: face}).Lines[0].Glyphs {
			got = append(got, g.ID)
		}
		for _, r := range want {
			id, _ := face.NominalGlyph(r)
			ids = append(ids, uint32(id))
		}
		if !slices.Equal(got, ids) {
			t.Errorf("%+q gives glyphs %v, want %v", text, got, ids)
		}
	}
	if testing.Short() {
		return
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	if g := s.Layout(Request{Text: "a\u0628"}).Lines[0].Glyphs; g[0].Face != s.faces.builtIn || g[1].Face == g[0].Face || g[1].ID == 0 {
		t.Errorf("an Arabic letter did not come from a system font: %v", g)
	}
}

func TestOnlyLayoutsInUseAreKept(t *testing.T) {
	var s Shaper
	steady := s.Layout(Request{Text: "steady"})
	for i := range 10 * keptFrames {
		s.Layout(Request{Text: strconv.Itoa(i)})
		if s.Layout(Request{Text: "steady"}) != steady || len(s.layouts) > 2*keptFrames+2 {
			t.Fatalf("frame %d: shaped again, or %d layouts", i, len(s.layouts))
		}
		s.EndFrame()
	}
}

func FuzzFont(f *testing.F) {
	f.Add(goregular.TTF, "Wave é\tfi\nx")
	f.Fuzz(func(_ *testing.T, data []byte, text string) {
		face, err := Parse(data)
		if err != nil {
			return
		}
		var z Rasterizer
		for _, line := range new(Shaper).Layout(Request{Text: text, Face: face, Width: 3}).Lines {
			for _, g := range line.Glyphs {
				z.Draw(g.Face, g.ID, 20, 0.25, 1)
			}
		}
	})
}

func TestAPileOfAccentsStaysInItsLine(t *testing.T) {
	var s Shaper
	line := s.Layout(Request{Text: "Z" + strings.Repeat("\u0301\u0302\u0316", 20) + "a"}).Lines[0]
	for _, g := range line.Glyphs {
		if g.Y < -1 || g.Y > 0.6 {
			t.Fatalf("an accent is %v ems from the baseline", g.Y)
		}
	}
	if few := s.Layout(Request{Text: "q\u0302\u0301"}).Lines[0]; len(few.Glyphs) != 3 {
		t.Errorf("a letter with two accents has %d glyphs", len(few.Glyphs))
	}
}

func TestAnOverrideReversesNothing(t *testing.T) {
	var s Shaper
	glyphs := s.Layout(Request{Text: "Eve\u202e gave you 100"}).Lines[0].Glyphs
	if !slices.IsSortedFunc(glyphs, func(a, b Glyph) int { return int(a.Cluster - b.Cluster) }) {
		t.Errorf("the letters are out of order: %v", glyphs)
	}
}
