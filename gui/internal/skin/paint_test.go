package skin

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// model is a widget that is nothing but what a look reads.
type model struct {
	box        Rect
	text       Text
	properties map[string]string
	bar        *model
}

func newModel(width, height float32, pairs ...string) *model {
	m := &model{box: R(0, 0, width, height), properties: map[string]string{"Tint": "", "Across": "", "ShowsIcon": "false", "Icon": ""}}
	for pair := range slices.Chunk(pairs, 2) {
		m.properties[pair[0]] = pair[1]
	}
	return m
}

func (m *model) Size() geom.Vec2 { return m.box.Size() }
func (m *model) Box() Rect       { return m.box }
func (m *model) Caption() Text   { return m.text }
func (m *model) Font() *Font     { return nil }

func (m *model) Where() string { return "model" }

func (m *model) OwnArea(string) (Rect, bool) { return Rect{}, false }

func (m *model) Property(name string) (string, bool) {
	value, ok := m.properties[name]
	return value, ok
}

func (m *model) Relative(path string) Subject {
	if path == "bar" && m.bar != nil {
		return m.bar
	}
	return nil
}

// easel is a screen with the test's looks, a corner of 4 by 3 and a tile of 10 by 6.
type easel struct {
	*Screen
	warnings []string
}

func picture(side int) *drawlist.Texture {
	return &drawlist.Texture{Width: side, Height: side, Pixels: make([]byte, 4*side*side), Format: drawlist.Data}
}

func paintLooks(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/paint.looknfeel")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func newEasel(t testing.TB) *easel {
	file, err := cegui.ParseLooks("paint.looknfeel", paintLooks(t))
	if err != nil || len(file.Warnings) > 0 {
		t.Fatal(err, file)
	}
	l, sheet := NewLibrary(), picture(32)
	e := &easel{Screen: NewScreen(l)}
	l.Warn = func(message string) { e.warnings = append(e.warnings, message) }
	l.AddLooks(file)
	l.AddImage(&Image{Name: "Set/Corner", Texture: sheet, Source: R(0, 0, 4, 3), NativeSize: geom.V2(4, 3)})
	l.AddImage(&Image{Name: "Set/Tile", Texture: sheet, Source: R(10, 10, 20, 16), NativeSize: geom.V2(10, 6)})
	return e
}

// show puts one drawing on the screen, and returns the panels that draw something.
func (e *easel) show(d *Drawing, origin geom.Vec2, clip Rect, alpha float32) []drawlist.Panel {
	e.Begin()
	e.Add(d, origin, clip, alpha)
	e.End()
	return drawn(e.Panels())
}

func drawn(p *drawlist.Panels) []drawlist.Panel {
	return slices.DeleteFunc(slices.Clone(p.List), func(p drawlist.Panel) bool { return p == drawlist.Panel{} })
}

func (e *easel) draw(m *model, look string, paint func(*Painter)) []drawlist.Panel {
	var d Drawing
	paint(e.Paint(&d, m, e.library.Look(look)))
	return e.show(&d, geom.Vec2{}, Everywhere, 1)
}

func state(name string) func(*Painter) { return func(p *Painter) { p.State(name) } }

func TestAnAreaIsWorkedOutFromItsDimensions(t *testing.T) {
	e, m := newEasel(t), newModel(100, 50, "Parts", "4", "Depth", "{0.5,7}")
	m.bar = &model{box: R(0, 2, 100, 20)}
	look := e.library.Look("Heir")
	// The width is 50 - 9.6, rounded, over 4.
	for _, name := range []string{"Sums", "Same"} {
		if got, ok := look.Area(name, m); !ok || got != R(4, 20, 14, 32) {
			t.Errorf("%s is %v", name, got)
		}
	}
	if got, _ := look.AreaIn("Sums", m, R(100, 200, 140, 210)); got != R(104, 220, 106.5, 232) {
		t.Errorf("within a box it is %v", got)
	}
	m.properties["Parts"], m.bar = "0", nil
	if got, _ := look.Area("Sums", m); got != R(4, 0, 4, 32) {
		t.Errorf("divided by zero and with no child it is %v", got)
	}
	if got, ok := look.Area("None", m); ok || got != m.box || len(e.warnings) > 0 {
		t.Errorf("an unknown area is %v, with warnings %q", got, e.warnings)
	}
}

func TestALookOverridesWhatItInherits(t *testing.T) {
	e := newEasel(t)
	if d := e.library.Look("Heir").Definitions; len(d) != 2 || d[0].Initial != "FF00FF00" || d[1].Name != "Across" {
		t.Errorf("the definitions are %v", d)
	}
	if got := e.draw(newModel(100, 51), "Heir", state("Normal")); len(got) != 1 || got[0].Box != [4]float32{90, 23, 100, 29} {
		t.Errorf("the inherited state draws %v", got)
	}
}

func TestMistakesInALookAreReportedOnce(t *testing.T) {
	e, m := newEasel(t), newModel(100, 50, "Icon", "Set/Tlie", "Tint", "green")
	for range 2 {
		e.library.Look("Hen")
		e.library.Look("Base").Area("Loop", m)
		e.draw(m, "Base", state("Broken"))
		e.draw(m, "Base", state("Normal"))
	}
	want := []string{"inherits from itself", `"Loop" stands for itself`, `"frame"`, `"Set/Tile"`, `Tint: "green" is not a colour`}
	if len(e.warnings) != len(want) {
		t.Fatalf("the warnings are %q", e.warnings)
	}
	for i, got := range e.warnings {
		where := "paint.looknfeel:"
		if want[i] == `"Set/Tile"` {
			where = "model:" // the widget named the image
		}
		if !strings.HasPrefix(got, where) || !strings.Contains(got, want[i]) {
			t.Errorf("got %q, want a line and %q", got, want[i])
		}
	}
}

func TestAFrameCoversEachPixelOnce(t *testing.T) {
	e, random := newEasel(t), rand.New(rand.NewPCG(3, 4))
	for range 200 {
		density := []float32{1, 1.25, 1.5, 2}[random.IntN(4)]
		e.library.SetDisplay(geom.V2(200, 200), density)
		m := newModel(float32(8+random.IntN(50)), float32(6+random.IntN(30)), "Across", []string{"Stretched", "Tiled"}[random.IntN(2)])
		width := int(m.box.Max.X*density + 0.5)
		covered := make([]int, width*int(m.box.Max.Y*density+0.5))
		for _, p := range e.draw(m, "Base", state("Normal")) {
			for y := int(p.Box[1]); y < int(p.Box[3]); y++ {
				for x := int(p.Box[0]); x < int(p.Box[2]); x++ {
					covered[y*width+x]++
				}
			}
		}
		if slices.Min(covered) != 1 || slices.Max(covered) != 1 {
			t.Fatalf("%v at density %v is covered %d to %d times", m, density, slices.Min(covered), slices.Max(covered))
		}
	}
}

func TestTheLastTileIsCutAndNotSqueezed(t *testing.T) {
	got := newEasel(t).draw(newModel(8+25, 6+6, "Across", "Tiled"), "Base", state("Normal"))
	if last := got[len(got)-1]; len(got) != 8+3 || last.Box != [4]float32{24, 3, 29, 9} || last.From != [4]float32{10, 10, 15, 16} {
		t.Errorf("%d panels end with %v", len(got), last)
	}
}

func TestCornerColoursSpreadOverAFrameAndSurviveClipping(t *testing.T) {
	e := newEasel(t)
	var d Drawing
	e.Paint(&d, newModel(255, 40, "Tint", "tl:FF000000 tr:FFFF0000 bl:FF000000 br:FFFF0000"), e.library.Look("Base")).State("Normal")
	// Red equals the distance from the left edge.
	for _, p := range e.show(&d, geom.V2(10, 0), R(12, 0, 110, 100), 1) {
		if left, right := uint32(p.Box[0]-10), uint32(p.Box[2]-10); p.Box[2] > 110 || p.Colors[0] != 0xFF000000|left || p.Colors[3] != 0xFF000000|right {
			t.Errorf("%v has the colours %08X", p.Box, p.Colors)
		}
	}
	if got := e.show(&d, geom.Vec2{}, Everywhere, 0.5)[1].Colors[1]; got != 0x80000080 {
		t.Errorf("half faded, red is %08X", got)
	}
}

func TestAnUnclippedStateIsCutOnlyByTheDisplay(t *testing.T) {
	e := newEasel(t)
	var d Drawing
	e.Paint(&d, newModel(40, 40), e.library.Look("Base")).State("Floating")
	got := e.show(&d, geom.V2(1260, 0), R(0, 0, 1, 1), 1)
	if len(got) != 6 || got[5].Box != [4]float32{1264, 3, 1280, 37} {
		t.Errorf("it draws %v", got)
	}
}

func FuzzPaintingALook(f *testing.F) {
	f.Add(paintLooks(f), "[colour='FF00FF00']a [image='Set/Tile'] b\n[padding='l:2 t:1']c", float32(90))
	e := newEasel(f)
	f.Fuzz(func(t *testing.T, data []byte, caption string, width float32) {
		file, err := cegui.ParseLooks("fuzz", data)
		if err != nil {
			return
		}
		clear(e.library.sources)
		e.library.AddLooks(file)
		m := newModel(width, 40, "Across", "Tiled", "Icon", caption)
		m.text = Text{caption, true}
		for _, name := range e.library.LookNames() {
			look := e.library.Look(name)
			for area := range look.areas {
				look.Area(area, m)
			}
			for _, p := range e.draw(m, name, func(p *Painter) {
				for name := range look.states {
					p.State(name)
				}
				p.Text(m.text, nil, m.box, cegui.WrapJustified, cegui.End, White)
			}) {
				if b := p.Box; !(b[0] >= 0 && b[0] <= b[2] && b[2] <= 1280 && b[1] >= 0 && b[1] <= b[3] && b[3] <= 720) {
					t.Fatalf("a panel lies at %v", b)
				}
			}
		}
	})
}
