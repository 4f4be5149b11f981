package ui_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

func TestAreasResolve(t *testing.T) {
	k := newKit(t)
	for _, c := range []struct {
		properties string
		want       ui.Rect
	}{
		{"Area={{0.25,10},{0.5,0},{0.75,-10},{1,-20}}", skin.R(210, 300, 590, 580)},
		{"Area=25%+10 50% 75%-10 100%-20", skin.R(210, 300, 590, 580)},
		{"Area=10.5 -10.5 31 10", skin.R(11, -11, 32, 10)}, // halves go away from zero
		{"Size=100 50;HorizontalAlignment=Centre;VerticalAlignment=Bottom;Position=5 -5", skin.R(355, 545, 455, 595)},
		{"Size=10 900;MinSize=10% 0;MaxSize=0 50%", skin.R(0, 0, 80, 300)},
		{"Size=10 10;MinSize=50 50;MaxSize=30 0", skin.R(0, 0, 30, 50)}, // the maximum wins
		{"Size=300 100;AspectMode=Shrink;AspectRatio=2", skin.R(0, 0, 200, 100)},
		{"Size=300 100;AspectMode=Expand;AspectRatio=2", skin.R(0, 0, 300, 150)},
		{"Size=300 100;AspectMode=Expand;AspectRatio=2;MaxSize=0 120", skin.R(0, 0, 240, 120)},
		{"PixelAligned=false;Area=0.5 0 10.25 1", skin.R(0.5, 0, 10.25, 1)},
		{"UnifiedWidth={0.5,0};XPosition=7", skin.R(7, 0, 407, 600)},
	} {
		w := k.Add(nil, "DefaultWindow", "w", strings.FieldsFunc(c.properties, func(r rune) bool { return r == '=' || r == ';' })...)
		want(t, c.properties, w.Rect(), c.want)
	}
}

func TestTheDialectsDifferOverTheTitleBar(t *testing.T) {
	const old = `<GUILayout><Window Type="Old/Window" Name="A"><Property Name="UnifiedAreaRect" Value="{{0,100},{0,100},{0,301},{0,300}}"/>
		<Window Type="DefaultWindow" Name="A/B"><Property Name="UnifiedAreaRect" Value="{{0.5,0.25},{0,0},{1,0.25},{1,0}}"/></Window></Window></GUILayout>`
	k := newKit(t)
	w, _ := k.TryLoad(old)
	k.Expect(w.Find("A/B"), 201.25, 100, 302.25, 300)
	k.Dialect = ui.Dialect07
	w, _ = k.TryLoad(old)
	k.Expect(w.Find("A/B"), 201, 124, 298, 296)
}

func TestGeometryFollowsTheDisplay(t *testing.T) {
	k := newKit(t)
	inner := k.Add(k.Add(nil, "Window", "w", "Area", "25% 0 75% 50%"), "Widget", "inner")
	k.Expect(inner, 204, 24, 596, 296)
	resize(k, 400, 400)
	k.Expect(inner, 104, 24, 296, 196)
	k.Set(inner.Parent(), "TitlebarEnabled", "false")
	k.Expect(inner, 104, 4, 296, 196)
}

func TestAnAreaThatIsNotFiniteIsIgnored(t *testing.T) {
	k := newKit(t)
	w := k.Add(nil, "Widget", "w", "Area", "1 2 3 4")
	w.SetArea(ui.Area{Position: ui.Pixels(geom.V2(float32(math.NaN()), 0)), Size: ui.Pair{Y: ui.Dim{Scale: float32(math.Inf(1))}}})
	k.Expect(w, 1, 2, 3, 4)
}

func TestARowSharesItsRoom(t *testing.T) {
	k := newKit(t)
	row := k.Add(nil, "Row", "row", "Area", "0 0 420 60", "Spacing", "10", "Padding", "5")
	a := k.Add(row, "Button", "a", "Size", "50 20", "VerticalAlignment", "Centre")
	b := k.Add(row, "Button", "b", "Stretch", "1")
	c := k.Add(row, "Button", "c", "Stretch", "3", "Margin", "0 2 20 8")
	k.Expect(a, 5, 20, 55, 40)
	k.Expect(b, 65, 5, 145, 55)
	k.Expect(c, 155, 7, 395, 47)
	k.Set(c, "MaxSize", "100 0")
	k.Expect(b, 65, 5, 285, 55)
	b.SetVisible(false)
	k.Set(row, "Justify", "End")
	k.Expect(a, 235, 20, 285, 40)
	k.Set(row, "Justify", "Spread")
	a.SetIndex(2)
	k.Expect(a, 365, 20, 415, 40)
	want(t, "the index", a.Index(), 2)
}

func TestContainersWrapTheirContent(t *testing.T) {
	k := newKit(t)
	window := k.Add(nil, "Window", "w", "Position", "100 100")
	grid := k.Add(window, "Grid", "grid", "Spacing", "10 5")
	k.Add(grid, "Button", "a", "Size", "30 20")
	b := k.Add(grid, "Button", "b", "Size", "100 25")
	c := k.Add(grid, "Button", "c", "Size", "60 20")
	d := k.Add(grid, "Button", "d")
	e := k.Add(grid, "Button", "e", "ColumnSpan", "2", "Height", "10")
	k.Expect(b, 174, 124, 274, 149)
	k.Expect(d, 174, 154, 274, 174)
	k.Expect(e, 104, 179, 274, 189)
	k.Expect(window, 100, 100, 278, 193)
	k.Set(c, "Size", "80 30")
	k.Expect(window, 100, 100, 298, 203)
	k.Set(grid, "Width", "400", "ColumnStretch", "0 1")
	k.Expect(d, 194, 154, 504, 184)
}

func TestWrappedTextPushesWhatFollowsDown(t *testing.T) {
	k := newKit(t)
	column := k.Add(nil, "Column", "column", "Width", "120")
	label := k.Add(k.Add(column, "Column", "inner"), "Label", "label", "HorzFormatting", "WordWrapLeftAligned", "Text", "one")
	after := k.Add(column, "Button", "after", "Height", "10")
	line := after.Rect().Min.Y
	label.SetText("wwwwwwww wwwwwwww wwwwwwww")
	if y := after.Rect().Min.Y; line < 10 || y < 3*line-3 || y > 3*line {
		t.Errorf("one line ends at %v and three at %v", line, y)
	}
	want(t, "the column's bottom", column.Rect().Max.Y, after.Rect().Max.Y)
}

func TestUnifiedValuesSurviveText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	dim := func() ui.Dim {
		return ui.Dim{Scale: float32(rng.IntN(33)-16) / 8, Offset: float32(rng.IntN(999) - 500)}
	}
	for range 200 {
		a := ui.Area{Position: ui.Pair{X: dim(), Y: dim()}, Size: ui.Pair{X: dim(), Y: dim()}}
		got, _ := ui.ParseArea(a.String())
		want(t, a.String(), got, a)
	}
	w := newKit(t).Add(nil, "Widget", "w", "MarginProperty", "{top:{0,1},left:{0,2},bottom:{0,3},right:{0.5,4}}")
	got, _ := w.Property("Margin")
	want(t, "the margin", got, "{top:{0,1},left:{0,2},bottom:{0,3},right:{0.5,4}}")
}

// scene makes the same random tree for a seed, laying it out after each change or never.
func scene(t *testing.T, seed uint64, eager bool) string {
	k, rng := newKit(t), rand.New(rand.NewPCG(seed, 7))
	all := []*ui.Widget{k.Add(nil, "Widget", "top")}
	pick := func() *ui.Widget { return all[rng.IntN(len(all))] }
	number := func(n int) string { return fmt.Sprint(rng.IntN(n)) }
	for range 120 {
		switch w := pick(); rng.IntN(12) {
		case 0, 1, 2, 3:
			types := []string{"Row", "Column", "Grid", "Label", "Button", "Window", "Pane", "Widget"}
			if made, err := k.Create(types[rng.IntN(len(types))], number(1000), w); err == nil {
				all = append(all, made)
			}
		case 4:
			k.Set(w, "Size", number(200)+" "+number(60)+"%")
		case 5:
			w.SetText(strings.Repeat("ab ", rng.IntN(20)))
			_ = w.SetProperty("HorzFormatting", "WordWrapLeftAligned") // only labels have it
		case 6:
			w.SetVisible(rng.IntN(3) > 0)
		case 7:
			k.Set(w, "Stretch", number(3), "Margin", number(9))
		case 8:
			_ = w.Add(pick()) // refused where it would make a circle
		case 9:
			k.Set(w, "Position", number(50)+" "+number(50), "Padding", number(5))
		case 10:
			if w != all[0] && len(w.Children()) == 0 {
				w.Destroy()
			}
		case 11:
			k.Library().SetDisplay(geom.V2(float32(400+rng.IntN(400)), 500), 1)
		}
		if eager {
			k.Layout()
		}
	}
	var b strings.Builder
	k.Root().Walk(func(w *ui.Widget) {
		if w.Showing() {
			fmt.Fprintln(&b, w.Path(), w.Type(), w.Rect())
		}
	})
	return b.String()
}

func TestLayoutDoesNotDependOnWhenItRan(t *testing.T) {
	for seed := range *seeds {
		eager, lazy := strings.Split(scene(t, seed, true), "\n"), strings.Split(scene(t, seed, false), "\n")
		for i := range eager {
			if eager[i] != lazy[i] {
				t.Fatalf("seed %d: step by step\n%s\nat once\n%s", seed, eager[i], lazy[i])
			}
		}
	}
}
