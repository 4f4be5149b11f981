package controls_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
)

// addTabs makes tabs that have no text, and so are 50 pixels wide.
func addTabs(k *uitest.Kit, area string, names ...string) (*ui.Widget, *controls.Tabs) {
	w := k.Add(nil, "Tabs", "tabs", "Area", area)
	for _, name := range names {
		k.Add(w, "DefaultWindow", name)
	}
	k.Step()
	k.Heard()
	return w, w.Behaviour.(*controls.Tabs)
}

func tab(w *ui.Widget, page string) *ui.Widget {
	w.Context().Layout()
	return w.Part("__auto_TabPane__Buttons/__auto_btn" + page)
}

func showing(w *ui.Widget) (names string) {
	for page := range w.Content() {
		if page.Visible() {
			names += page.Name()
		}
	}
	return names
}

func TestTabsShowOnePage(t *testing.T) {
	k := newKit(t)
	w, tabs := addTabs(k, "0 0 300 200", "a", "b", "c", "d")
	k.Expect(w.Find("a"), 0, 20, 300, 200)
	k.ClickAt(75, 10)
	same(t, "clicked", showing(w)+" "+state(tab(w, "b"))+" "+state(tab(w, "a")), "b TopSelected TopNormal")

	w.Find("c").SetEnabled(false)
	k.ClickAt(125, 10)
	k.Add(w.Find("b"), "Button", "inside", "Size", "50 50").Focus()
	k.Keys("ctrl+tab")
	same(t, "past a disabled page", showing(w), "d")
	same(t, "the focus", k.Focus(), tab(w, "d"))
	k.Keys("right", "pad+previous", "left")
	same(t, "signals", k.Heard(ui.Changed), "tabs.changed 1, tabs.changed 3, tabs.changed 0, tabs.changed 3, tabs.changed 1")
	k.Keys("tab")
	same(t, "Tab enters the page", k.Focus(), w.Find("b/inside"))

	w.Find("a").SetText("Sound")
	same(t, "a tab's text", tab(w, "a").Text(), "Sound")
	w.Find("b").SetIndex(0)
	k.Expect(tab(w, "b"), 0, 0, 50, 20)
	same(t, "index after a move", tabs.Selected(), 0)
	w.Find("b").Destroy()
	same(t, "after the page has gone", showing(w), "a")
	same(t, "its tab", tab(w, "b"), nil)
	moved := w.Find("d")
	same(t, "moving", k.Root().Add(moved), nil)
	same(t, "a page that has left shows", moved.Visible(), true)
	w.Destroy()
	same(t, "widgets left", k.Count(), 1)
}

func TestALayoutSelectsATab(t *testing.T) {
	w := newKit(t).Load(`<Window type="Tabs" name="t"><Property name="SelectedTab" value="1"/>
		<Window type="DefaultWindow" name="a"/><Window type="DefaultWindow" name="b"/><Window type="DefaultWindow" name="c"/></Window>`)
	same(t, "showing", showing(w), "b")
}

func TestTabsThatOverflowScroll(t *testing.T) {
	k := newKit(t)
	w, tabs := addTabs(k, "0 0 120 200", "a", "b", "c", "d", "e")
	left, right := w.Part("__auto_TabPane__ScrollLeft"), w.Part("__auto_TabPane__ScrollRight")
	same(t, "arrows at the start", fmt.Sprint(left.Visible(), right.Visible()), "false true")
	k.Click(right)
	k.Expect(tab(w, "b"), 0, 0, 50, 20)
	tabs.Select(3)
	k.Expect(tab(w, "d"), 60, 0, 110, 20)
	tabs.Select(4)
	k.Expect(tab(w, "e"), 70, 0, 120, 20)
	same(t, "arrows at the end", fmt.Sprint(left.Visible(), right.Visible()), "true false")
	k.Set(w, "Width", "300")
	k.Expect(tab(w, "a"), 0, 0, 50, 20)
}

// Every class, with and without a look, meets odd values, input and destruction.
func TestNothingBreaksTheControls(t *testing.T) {
	values := []string{"0", "1", "-5", "1e9", "0.001", "true", "false", "", "Text", "Pane", "Tabs", "Bottom", "WordWrapRightAligned", "l:9 t:9 r:-9 b:1e9", "{1,-1}", "50 50", "0 0 90 90"}
	keys := []string{"left", "right", "up", "down", "tab", "ctrl+tab", "enter", "home", "end", "pagedown", "pad+next"}
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		pick := func(from []string) string { return from[r.IntN(len(from))] }
		k := newKit(t)
		types := k.Library().TypeNames()
		for _, class := range controls.Classes() {
			types = append(types, class.Name)
		}
		for i := range 200 {
			var all []*ui.Widget
			k.Root().Walk(func(w *ui.Widget) { all = append(all, w) })
			w := all[r.IntN(len(all))]
			switch act := r.IntN(10); {
			case act < 2 || w == k.Root():
				k.Add(w, pick(types), fmt.Sprint("w", i), "Area", "0 0 90 90")
			case act < 6 && len(w.Class().Properties) > 0:
				_ = w.SetProperty(w.Class().Properties[r.IntN(len(w.Class().Properties))].Name, pick(values)) // most are refused
			case act == 6:
				k.Drag(r.Float32()*100, r.Float32()*100, r.Float32()*100, r.Float32()*100)
				k.Scroll(w, r.Float32()*4-2)
			case act == 7:
				w.Focus()
				k.Keys(pick(keys), pick(keys))
			case act == 8:
				w.Destroy()
			}
			k.Step()
			if !w.Destroyed() && !w.Rect().Size().IsFinite() {
				t.Fatalf("seed %d: %s is at %v", seed, w.Type(), w.Rect())
			}
		}
		k.Wait(0.2)
		before := k.Stats
		k.Step()
		same(t, fmt.Sprint("work at rest, seed ", seed), k.Stats, before)
		k.Warnings = nil
	}
}
