package controls_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
)

func bars(w *ui.Widget) (shown string) {
	w.Context().Layout()
	if w.Part("__auto_hscrollbar__").Visible() {
		shown = "H"
	}
	if w.Part("__auto_vscrollbar__").Visible() {
		shown += "V"
	}
	return shown
}

func TestAPaneShowsTheBarsThatItNeeds(t *testing.T) {
	k := newKit(t)
	pane := k.Add(nil, "Pane", "pane", "Area", "0 0 100 100")
	child := k.Add(pane, "Button", "child")
	for _, c := range [][2]string{
		{"100 100", ""}, {"90 101", "V"}, {"91 101", "HV"}, {"101 90", "H"}, {"101 91", "HV"}, {"100% 300", "V"}, {"100% 100%", ""},
	} {
		k.Set(child, "Size", c[0])
		same(t, c[0], bars(pane), c[1])
	}
	k.Set(pane, "ForceVertScrollbar", "true")
	k.Expect(child, 0, 0, 90, 100)
}

func TestAPaneScrollsClipsAndReveals(t *testing.T) {
	k := newKit(t)
	pane := k.Add(nil, "Pane", "pane", "Area", "100 100 200 200", "VertScrollPosition", "1")
	column := k.Add(pane, "Column", "column", "Size", "100% 0", "Spacing", "0")
	var rows []*ui.Widget
	for i := range 10 {
		rows = append(rows, k.Add(column, "Button", fmt.Sprint("row", i), "Size", "0 40"))
	}
	k.Expect(rows[9], 100, 160, 190, 200)
	same(t, "what is above the pane", k.WidgetAt(geom.V2(150, 90)), nil)
	same(t, "the last row", k.WidgetAt(geom.V2(150, 190)), rows[9])
	k.Scroll(pane, 1)
	k.Expect(rows[9], 100, 190, 190, 230)
	rows[0].Focus()
	k.Expect(rows[0], 100, 100, 190, 140)
	k.Keys("down", "pad+down", "tab")
	k.Expect(rows[3], 100, 160, 190, 200)
	k.Keys("end")
	k.Expect(rows[9], 100, 160, 190, 200)
	k.Drag(195, 185, 195, 0)
	k.Expect(rows[0], 100, 100, 190, 140)

	k.Set(pane, "EndLockEnabled", "true", "VertScrollPosition", "1")
	k.Step()
	k.Expect(k.Add(column, "Button", "news", "Size", "0 40"), 100, 160, 190, 200)
	for _, row := range rows {
		row.Destroy()
	}
	k.Expect(column, 100, 100, 200, 140)
}

func TestAnInnerPaneHandsTheWheelOnAtItsEnd(t *testing.T) {
	k := newKit(t)
	outer := k.Add(nil, "Pane", "outer", "Area", "0 0 200 200", "ContentPaneAutoSized", "false", "ContentArea", "l:0 t:0 r:100 b:900")
	inner := k.Add(outer, "Pane", "inner", "Area", "0 0 100 100")
	slider := k.Add(inner, "Slider", "s", "Area", "0 0 80 130", "CurrentValue", "0.5")
	k.Scroll(inner, -1)
	k.Expect(slider, 0, -30, 80, 100)
	k.Scroll(inner, -1)
	k.Expect(inner, 0, -60, 100, 40)
	same(t, "a slider on the way", property(slider, "CurrentValue"), "0.5")
}

func TestTextWrapsAndScrolls(t *testing.T) {
	k := newKit(t)
	w := k.Add(nil, "Text", "t", "Area", "0 0 100 50", "Text", strings.Repeat("line\n", 9)+"line")
	same(t, "unless allowed", bars(w), "")
	k.Set(w, "VertScrollbar", "true")
	same(t, "bars", bars(w), "V")
	w.Focus()
	k.Keys("end")
	line := float64(w.Font().Height)
	near(t, "at the end", w.Behaviour.(*controls.StaticText).Scroller.Vert.Position(), 10*line-50)
	if r := drawn(k); r.Empty() || r != r.Intersect(skin.R(0, 0, 90, 50)) {
		t.Errorf("the text is drawn over %v", r)
	}
	w.SetText("short")
	same(t, "bars of a short text", bars(w), "")

	column := k.Add(nil, "Column", "c", "Area", "0 100 100 500")
	wrapped := k.Add(column, "Text", "w", "HorzFormatting", "WordWrapLeftAligned", "Text", "wrapping wrapping wrapping")
	same(t, "three lines", float64(wrapped.Rect().Height()), math.Ceil(3*line))
	k.Set(column, "Width", "700")
	same(t, "one line", float64(wrapped.Rect().Height()), math.Ceil(line))
}

func TestAGroupFitsItsChildren(t *testing.T) {
	k := newKit(t)
	group := k.Add(nil, "Group", "g")
	column := k.Add(group, "Column", "c", "Size", "100% 100%", "Spacing", "0")
	k.Add(column, "Button", "a", "Size", "80 30")
	k.Expect(group, 0, 0, 90, 55)
	k.Expect(k.Add(column, "Button", "b", "Size", "120 30"), 5, 50, 125, 80)
	k.Expect(group, 0, 0, 130, 85)
}

func TestScrollingAllocatesNothingAndRestCostsNothing(t *testing.T) {
	k, turn := scrollingPane(t, 50)
	same(t, "allocations", testing.AllocsPerRun(20, turn), 0)
	before := k.Stats
	k.Wait(0.1)
	same(t, "work at rest", k.Stats, before)
}

func scrollingPane(t testing.TB, rows int) (k *uitest.Kit, turn func()) {
	k = newKit(t)
	pane := k.Add(nil, "Pane", "pane", "Area", "0 0 400 600")
	column := k.Add(pane, "Column", "column", "Size", "100% 0")
	for i := range rows {
		k.Add(column, "Button", fmt.Sprint("row", i), "Text", fmt.Sprint("Row ", i), "Padding", "8")
	}
	k.Hooks.Signal = nil
	way := float32(1)
	turn = func() {
		way = -way
		k.Scroll(pane, way)
	}
	turn()
	turn()
	return k, turn
}

func BenchmarkScrollingAPaneOf1000Buttons(b *testing.B) {
	_, turn := scrollingPane(b, 1000)
	b.ReportAllocs()
	for b.Loop() {
		turn()
	}
}
