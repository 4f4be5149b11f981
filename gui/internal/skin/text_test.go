package skin

import (
	"math"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// blockFont has letters that are 8 wide and 10 high, 10 apart.
func (e *easel) blockFont() *Font {
	block := &Image{Texture: picture(16), Source: R(0, 0, 8, 10), NativeSize: geom.V2(8, 10), NativeOffset: geom.V2(0, -10)}
	f := &Font{Font: cegui.Font{Name: "Block"}, Bitmaps: map[rune]BitmapGlyph{}}
	for _, r := range ` ab[]\` {
		f.Bitmaps[r] = BitmapGlyph{block, 10}
	}
	e.library.AddFont(f)
	return f
}

func (e *easel) write(t Text, f *Font, horz, vert cegui.Format) []drawlist.Panel {
	return e.draw(newModel(0, 0), "", func(p *Painter) { p.Text(t, f, R(100, 100, 160, 150), horz, vert, White) })
}

func TestTextIsFormattedWithinItsBox(t *testing.T) {
	e := newEasel(t)
	font := e.blockFont()
	for _, c := range []struct {
		text       string
		horz, vert cegui.Format
		want       []float32 // the corner of each letter or image, from that of the box
	}{
		{"ab", cegui.Start, cegui.Start, []float32{0, 0, 10, 0}},
		{"a\nab", cegui.End, cegui.End, []float32{50, 30, 40, 40, 50, 40}},
		{"ab", cegui.Centre, cegui.Centre, []float32{20, 20, 30, 20}},
		{"a b", cegui.Justified, cegui.Start, []float32{0, 0, 50, 0}},
		{"a b aab", cegui.WrapEnd, cegui.Start, []float32{30, 0, 50, 0, 30, 10, 40, 10, 50, 10}},
		{"a b aab a", cegui.WrapJustified, cegui.Start, []float32{0, 0, 50, 0, 0, 10, 10, 10, 20, 10, 40, 10}},
		{"a[image='Set/Tile']b", cegui.Start, cegui.Start, []float32{0, 0, 10, 4, 20, 0}},
		{"[image-size='w:45 h:20'][image='Set/Tile'][vert-alignment='top']a b", cegui.WrapStart, cegui.Start, []float32{0, 0, 45, 0, 0, 20}},
		{"[left-padding='5']a\n[padding='']b", cegui.Start, cegui.Start, []float32{5, 0, 0, 10}},
	} {
		var got []float32
		for _, p := range e.write(Text{c.text, true}, font, c.horz, c.vert) {
			got = append(got, p.Box[0]-100, p.Box[1]-100)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q lies at %v, want %v", c.text, got, c.want)
		}
	}
	if len(e.warnings) > 0 {
		t.Error(e.warnings)
	}
}

func TestOnlyMarkupIsReadForTags(t *testing.T) {
	const tagged = "é[colour='FFFF0000']\tñ[colour='']x"
	e := newEasel(t)
	var colours []uint32
	for _, p := range e.write(Text{tagged, true}, nil, cegui.Start, cegui.Start) {
		colours = append(colours, p.Colors[0])
	}
	if !slices.Equal(colours, []uint32{0xFFFFFFFF, 0xFF0000FF, 0xFFFFFFFF}) {
		t.Errorf("the colours are %08X", colours)
	}
	for _, s := range []string{tagged, `\[`, `a\\[font='']`} {
		plain := e.write(Text{String: s}, nil, cegui.Start, cegui.Start)
		if escaped := e.write(Text{EscapeMarkup(s), true}, nil, cegui.Start, cegui.Start); !slices.Equal(plain, escaped) {
			t.Errorf("%q has %d letters when plain, and %d when escaped", s, len(plain), len(escaped))
		}
	}
	for _, s := range []string{"Press [Esc]", `C:\games [`, "a[i]='b']"} {
		if font := e.library.DefaultFont(); font.Measure(Text{s, true}, 0) != font.Measure(Text{String: s}, 0) {
			t.Errorf("%q is not written as it stands", s)
		}
	}
}

func TestTextIsDrawnTexelForPixelAtEveryDensity(t *testing.T) {
	e := newEasel(t)
	var heightAtOne float64
	for _, density := range []float32{1, 1.5, 2, 3} {
		e.library.SetDisplay(geom.V2(400, 400), density)
		letters := e.write(Text{String: "Hamburg"}, nil, cegui.Centre, cegui.Centre)
		for _, p := range letters {
			if p.Box[0] != Round(p.Box[0]) || p.Box[1] != Round(p.Box[1]) || p.Box[2]-p.Box[0] != p.From[2]-p.From[0] || p.Box[3]-p.Box[1] != p.From[3]-p.From[1] {
				t.Errorf("at density %v, %v shows %v", density, p.Box, p.From)
			}
		}
		height := float64((letters[0].Box[3] - letters[0].Box[1]) / density)
		if density == 1 {
			heightAtOne = height
		}
		if math.Abs(height-heightAtOne) > 1 {
			t.Errorf("at density %v an H is %v high, and not %v", density, height, heightAtOne)
		}
	}
}
