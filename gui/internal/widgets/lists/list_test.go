package lists_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/lists"
)

const withGap = `["a", "b", {"text": "c", "disabled": true}, "d", "e", "f"]`

func TestClicksSelectOneAndADoubleClickAccepts(t *testing.T) {
	k := newKit(t)
	k.list("Items", withGap)
	for _, row := range []int{1, 1, 2, 8} { // then the same, a disabled one, and none
		k.clickRow(row, ui.Mods{})
	}
	k.clickRow(3, ui.Mods{Ctrl: true})
	k.clickRow(0, ui.Mods{Shift: true})
	k.ClickAt(50, 10)
	same(t, "signals", k.Heard(ui.Changed, ui.Accepted), "l.changed 1, l.changed 3, l.changed 0, l.accepted 0")
}

func TestCtrlAndShiftSelectSeveral(t *testing.T) {
	k := newKit(t)
	_, _, m := k.list("Items", withGap, "MultiSelect", "true")
	for _, step := range []struct {
		row  int
		mods ui.Mods
		want string
	}{
		{1, ui.Mods{}, "[1]"}, {4, ui.Mods{Shift: true}, "[1 3 4]"}, {0, ui.Mods{Shift: true}, "[0 1]"},
		{5, ui.Mods{Ctrl: true}, "[0 1 5]"}, {3, ui.Mods{Ctrl: true, Shift: true}, "[0 1 3 4 5]"}, {1, ui.Mods{Ctrl: true}, "[0 3 4 5]"},
	} {
		k.clickRow(step.row, step.mods)
		same(t, fmt.Sprint(step.row, step.mods), m.Selection(), step.want)
	}
	k.RightClick(50, 70)
	same(t, "a right click within it", m.Selection(), "[0 3 4 5]")
	k.RightClick(50, 30)
	same(t, "a right click outside it", m.Selection(), "[1]")
	k.Keys("shift+down", "ctrl+down", "ctrl+down", "space")
	same(t, "keys", m.Selection(), "[1 3 5]")
	k.Keys("pad+up", "pad+enter")
	same(t, "a gamepad", m.Selection(), "[1 3 4 5]")
	k.Keys("selectall")
	same(t, "all", m.Selection(), "[0 1 3 4 5]")
}

func TestKeysSkipDisabledItemsAndScroll(t *testing.T) {
	k := newKit(t)
	w, l, m := k.list()
	items := numbered(100)
	items[0].Disabled, items[2].Disabled, items[99].Disabled = true, true, true
	k.check(m.SetItems(items))
	w.Focus()
	for _, step := range [][2]string{
		{"down", "1 0"}, {"down", "3 0"}, {"pagedown", "12 60"}, {"end", "98 1780"}, {"down", "98 1780"},
		{"pad+previous", "89 1780"}, {"up", "88 1760"}, {"home", "1 20"}, {"pageup", "1 20"},
	} {
		taken := k.Keys(step[0])
		same(t, step[0], fmt.Sprint(m.Selected(), l.Scroll(), taken), step[1]+" true")
	}
	k.Scroll(w, -2)
	same(t, "the wheel", l.Scroll(), "140")
	k.Heard()
	k.Keys("enter", "pad+enter")
	same(t, "signals", k.Heard(ui.Accepted), "l.accepted 1, l.accepted 1")
}

func TestAGamepadLeavesAtTheEnd(t *testing.T) {
	k := newKit(t)
	w, _, _ := k.list("Items", "a|b", "SelectedIndex", "1")
	below := k.Add(nil, "Button", "ok", "Area", "0 220 100 250")
	w.Focus()
	k.Keys("down")
	k.KeyDown(ui.Key{Name: "down", Pad: true, Repeat: true})
	same(t, "after a key and a repeat", w.Focused(), "true")
	k.Keys("pad+down")
	same(t, "after a press", below.Focused(), "true")
}

func TestTypingFindsAnItem(t *testing.T) {
	k := newKit(t)
	w, _, m := k.list("Items", `["Ann", "Bob", "bea", {"text": "Ben", "disabled": true}, "Bo Li", "Émile", "1", "10", "11"]`)
	w.Focus()
	for _, step := range [][2]string{{"b", "1"}, {"b", "2"}, {"bb", "1"}, {"BE", "2"}, {"bo l", "4"}, {"é", "5"}, {"zz", "5"}, {"11", "8"}, {"a", "0"}} {
		k.Write(step[0])
		same(t, step[0], m.Selected(), step[1])
		k.Update(2)
	}
}

func TestTooltipsFollowTheRows(t *testing.T) {
	k := newKit(t)
	long := strings.Repeat("wide ", 30) + "end"
	k.list("Items", `[{"text": "a", "tooltip": "[colour='FFFF0000']tip"}, "b", "`+long+`"]`, "TooltipText", "own")
	k.clickRow(1, ui.Mods{})
	for row, want := range []string{"[colour='FFFF0000']tip", "own", long} {
		k.Move(50, float32(20*row+10))
		k.Update(1)
		if tip := k.Tooltip(); tip.Text() != want || tip.RichText().Markup {
			t.Errorf("row %d has the tooltip %q", row, tip.Text())
		}
	}
}

func TestItemTextIsNeverMarkup(t *testing.T) {
	k := newKit(t)
	const text = "[colour='FFFF0000']x"
	k.Load(`<Window type="List" name="l"><Property name="Items" value="` + text + `"/></Window>`)
	k.Step()
	same(t, "glyphs", len(k.Draw().List), fmt.Sprint(len(text)))
}

func TestALongTextEndsWithinItsColumn(t *testing.T) {
	k := newKit(t)
	k.list("Items", strings.Repeat("W", 100_000))
	k.Step()
	var right float32
	for _, p := range k.Draw().List {
		right = max(right, p.Box[2])
	}
	if right < 270 || right > 300 {
		t.Errorf("it ends at %v", right)
	}
}

func TestHeadingsSortAndSize(t *testing.T) {
	k := newKit(t)
	w, l, m := k.list("Columns", `["Room", {"text": "Ping", "width": 60}, {"text": "Map", "width": "30%"}]`,
		"Items", `[["keep", "100 ms"], ["Arena", "9 ms"], ["cave", "25 ms"]]`, "SelectedIndex", "0")
	k.Step()
	ping := w.Part("__auto_listheader__/__auto_seg_1")
	same(t, "its edges", []float32{ping.Rect().Min.X, ping.Rect().Max.X}, "[150 210]")
	k.Heard()
	k.Click(ping)
	same(t, "up", shown(m), "Arena|cave|keep")
	k.ClickAt(20, ping.Rect().Max.Y+10)
	k.Click(ping)
	same(t, "down", shown(m), "keep|cave|Arena")
	k.Drag(207, 10, 247, 10)
	same(t, "signals", k.Heard(lists.Sorted, ui.Changed), "l.sorted 1 false, l.changed 1, l.sorted 1 true")
	same(t, "its edges after a drag", []float32{ping.Rect().Min.X, ping.Rect().Max.X}, "[150 250]")
	w.Focus()
	k.Keys("right")
	same(t, "it scrolls with the rows", ping.Rect().Min.X, "120")
	k.check(l.SetColumns(nil))
	k.clickRow(0, ui.Mods{})
	same(t, "the top row without a header", m.Selected(), "0")
}

func TestFollowsTheEnd(t *testing.T) {
	k := newKit(t)
	_, l, m := k.list("EndLockEnabled", "true")
	for _, item := range numbered(15) {
		k.check(m.Insert(m.Count(), item))
		k.Step()
	}
	same(t, "scroll", l.Scroll(), "100")
}

func TestChildWidgetsAreItems(t *testing.T) {
	k := newKit(t)
	w := k.Load(`<Window type="ItemListbox" name="l">
		<Window type="ListboxItem" name="b"><Property name="Text" value="B"/></Window>
		<Window type="ListboxItem" name="a"><Property name="Text" value="A"/><Property name="Selected" value="true"/></Window>
		<Window type="ListboxItem" name="c"><Property name="Text" value="C"/></Window></Window>`)
	m, a, b, c := w.Behaviour.(lists.Lister).Model(), w.Find("a"), w.Find("b"), w.Find("c")
	same(t, "selected", m.Selected(), "1")
	k.Set(w, "SortEnabled", "true")
	same(t, "A is above B", a.Rect().Max.Y, fmt.Sprint(b.Rect().Min.Y))
	k.Click(c)
	same(t, "states", a.Behaviour.(ui.Stater).State()+" "+c.Behaviour.(ui.Stater).State(), "Enabled SelectedEnabled")
	k.check(k.Root().Add(b))
	k.check(m.Remove(0))
	same(t, "what is left", fmt.Sprint(shown(m), m.Selection(), a.Destroyed(), b.Destroyed()), "C[0] true false")
}

func TestScrollingCostsTheRowsThatComeIntoView(t *testing.T) {
	work := func(count int) string {
		k := newKit(t)
		w, l, m := k.list()
		var asked []int
		k.check(m.SetSource(count, func(index int) lists.Item {
			asked = append(asked, index)
			return lists.Item{Text: "Row"}
		}))
		k.Step()
		l.SetScroll(float64(20 * (count - 50)))
		k.Step()
		same(t, "rows read at first and after a jump", fmt.Sprint(len(asked), asked[10]), fmt.Sprint(20, count-50))
		k.Move(50, 50)
		asked, k.Stats = nil, ui.Stats{}
		for range 5 {
			k.Scroll(w, -1)
		}
		same(t, "rows read by five notches", len(asked), "15")
		k.clickRow(9, ui.Mods{})
		same(t, "the last row in view", m.Selected(), fmt.Sprint(count-26))
		stats := k.Stats
		if allocations := testing.AllocsPerRun(5, k.Step); allocations > 0 || k.Stats != stats {
			t.Errorf("at rest it allocates %v times, and does %+v after %+v", allocations, k.Stats, stats)
		}
		return fmt.Sprint(stats, k.Count(), len(k.Draw().List))
	}
	small := work(100)
	same(t, "work for 100,000", work(100_000), small)
	same(t, "work at the limit", work(lists.MaxItems), small)
}

func TestASourceMayMisbehave(t *testing.T) {
	k := newKit(t)
	w, _, m := k.list("Sort", "true")
	var refusals []error
	k.check(m.SetSource(30, func(index int) lists.Item {
		refusals = append(refusals, m.SetItems(nil), m.Refresh(0))
		_, _, _ = m.Item(index), m.Order(), m.Sort(0, index%2 == 0)
		if w.Rect(); index == 20 {
			w.Destroy()
		}
		return lists.Item{}
	}))
	k.Step()
	if len(refusals) == 0 || slices.Contains(refusals, nil) || m.Count() != 30 || !w.Destroyed() {
		t.Errorf("%d items after %v", m.Count(), refusals)
	}
}

func BenchmarkScroll(b *testing.B) {
	for _, count := range []int{100, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			k := newKit(b)
			k.Hooks.Signal = nil
			l := k.Add(nil, "Listbox", "l", "Area", "0 0 300 520").Behaviour.(*lists.List)
			k.check(l.Model().SetItems(numbered(count)))
			k.Move(50, 50)
			l.ScrollTo(count / 2)
			b.ReportAllocs()
			for frame := 0; b.Loop(); frame++ {
				k.Wheel(geom.V2(0, float32(frame/8%2*2-1)), ui.Mods{})
				k.Step()
			}
		})
	}
}

// BenchmarkJump shows rows that have not been seen lately, whose texts must be shaped.
func BenchmarkJump(b *testing.B) {
	k := newKit(b)
	k.Hooks.Signal = nil
	l := k.Add(nil, "Listbox", "l", "Area", "0 0 300 520").Behaviour.(*lists.List)
	k.check(l.Model().SetItems(numbered(100_000)))
	for frame := 0; b.Loop(); frame++ {
		l.ScrollTo(frame * 37 % 100_000)
		k.Step()
	}
}

func BenchmarkSort(b *testing.B) {
	k := newKit(b)
	_, _, m := k.list()
	items := numbered(100_000)
	for i := range items {
		items[i].Text = fmt.Sprint("Row ", i*7919%100_000)
	}
	k.check(m.SetItems(items))
	for frame := 0; b.Loop(); frame++ {
		k.check(m.Sort(0, frame%2 == 0))
		k.Step()
	}
}
