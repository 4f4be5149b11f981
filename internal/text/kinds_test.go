package text

import (
	"os"
	"slices"
	"testing"

	"github.com/go-text/typesetting/font"
)

func TestEachKindOfFontFileIsRead(t *testing.T) {
	for _, c := range []struct {
		file  string
		index int
		text  string
		ems   float32 // by the design of the face: 0.6 for each of Courier's letters, and 1 for a Chinese one
	}{
		{"opentype/urw-base35/NimbusMonoPS-Regular.otf", 0, "Wide", 2.4},
		{"truetype/droid/DroidSansFallbackFull.ttf", 0, "用户名", 3},
		{"truetype/wqy/wqy-microhei.ttc", 1, "密码", 2},
	} {
		t.Run(c.file, func(t *testing.T) {
			data, err := os.ReadFile("/usr/share/fonts/" + c.file)
			if err != nil {
				t.Skip("the font is not installed")
			}
			face, err := ParseIndex(data, c.index)
			if err != nil {
				t.Fatal(err)
			}
			var s Shaper
			l := s.Layout(Request{Text: c.text, Face: face})
			if d := l.Width - c.ems; d*d > 1e-4 {
				t.Errorf("%q is %v ems wide, want %v", c.text, l.Width, c.ems)
			}
			for _, g := range l.Lines[0].Glyphs {
				if g.Face != face || g.ID == 0 || face.GlyphData(font.GID(g.ID)) == nil {
					t.Errorf("the glyph %+v is not one of the font's", g)
				}
			}
			if _, err := ParseIndex(data, 2); err == nil {
				t.Error("a third face was found")
			}
		})
	}
}

func TestChineseComesFromTheSystemAndWrapsBetweenCharacters(t *testing.T) {
	if _, err := os.Stat("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"); err != nil || testing.Short() {
		t.Skip("this scans the system's fonts for WenQuanYi Micro Hei")
	}
	const poem = "床前明月光\uff0c疑是地上霜。"
	var s Shaper
	// Five characters fit, but no line may start with a comma or a full stop.
	l := s.Layout(Request{Text: poem, Width: 5.5})
	var lengths []int
	for _, line := range l.Lines {
		lengths = append(lengths, len(line.Glyphs))
		for _, g := range line.Glyphs {
			if g.ID == 0 || g.Face != l.Lines[0].Glyphs[0].Face {
				t.Errorf("the character at byte %d is missing, or from another face than the first", g.Cluster)
			}
		}
	}
	if !slices.Equal(lengths, []int{4, 5, 3}) {
		t.Errorf("the lines have %v characters", lengths)
	}
}
