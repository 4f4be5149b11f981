package trees

import (
	"strconv"
	"strings"
	"testing"

	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
)

const family = "a a/b a/b/c a/d e f"

func TestTheButtonExpandsAndADoubleClickAccepts(t *testing.T) {
	k := newKit(t, family)
	k.shows("a e f")
	k.ClickAt(12, k.y(0.5))
	k.shows("a b d e f")
	k.heard("tree.expanded 1", Expanded, ui.Changed)
	k.click(2, ui.Mods{})
	k.ClickAt(150, k.y(2.5))
	k.heard("tree.changed 4, tree.accepted 4", ui.Changed, ui.Accepted)
	k.ClickAt(12, k.y(0.5))
	k.shows("a e f")
	k.heard("tree.collapsed 1", Collapsed, ui.Changed)
	k.click(8, ui.Mods{})
	k.heard("tree.changed 0", ui.Changed)
}

func TestCtrlAndShiftSelectSeveralOnlyIfAllowed(t *testing.T) {
	k := newKit(t, "a b c d e")
	k.click(0, ui.Mods{})
	k.click(2, ui.Mods{Shift: true})
	k.shows("a b c* d e")
	k.tree.SetMultiple(true)
	k.click(0, ui.Mods{Shift: true})
	k.shows("a* b* c* d e")
	k.click(3, ui.Mods{Shift: true})
	k.shows("a b c* d* e")
	k.click(0, ui.Mods{Ctrl: true})
	k.click(2, ui.Mods{Ctrl: true})
	k.shows("a* b c d* e")
	k.RightClick(150, k.y(3.5))
	k.shows("a* b c d* e")
	k.click(3, ui.Mods{})
	k.shows("a b c d* e")
	k.Keys("shift+up", "ctrl+up", "ctrl+up", "ctrl+space")
	k.shows("a* b c* d* e")
	k.RightClick(150, k.y(1.5))
	k.shows("a b* c d e")
	k.Keys("selectall")
	k.shows("a* b* c* d* e*")
	k.tree.SetMultiple(false)
	k.shows("a* b c d e")
}

func TestKeysAndAGamepadWalkTheTree(t *testing.T) {
	for _, device := range []string{"", "pad+"} {
		k := newKit(t, family)
		below := k.Add(nil, "Button", "below", "Area", "0 310 100 340")
		k.Set(k.Root(), "Navigable", "true")
		k.tree.w.Focus()
		for _, step := range [][2]string{
			{"down", "a* e f"}, {"right", "a* b d e f"}, {"right", "a b* d e f"}, {"right", "a b* c d e f"}, {"down", "a b c* d e f"},
			{"left", "a b* c d e f"}, {"left", "a b* d e f"}, {"left", "a* b d e f"}, {"next", "a b d e f*"},
		} {
			k.Keys(device + step[0])
			k.shows(step[1])
		}
		k.Keys(device+"enter", device+"down")
		k.heard("tree.accepted 6", ui.Accepted)
		if leaves := device != ""; below.Focused() != leaves {
			t.Errorf("after %sdown on the last row, the button below has the focus: %v", device, !leaves)
		}
	}
}

func TestTypingFindsARow(t *testing.T) {
	k := newKit(t, "Apple bean Berry 树林")
	k.tree.w.Focus()
	for _, step := range [][2]string{{"b", "Apple bean* Berry 树林"}, {"bb", "Apple bean* Berry 树林"}, {"BER", "Apple bean Berry* 树林"}, {"树", "Apple bean Berry 树林*"}} {
		k.Update(2)
		k.Write(step[0])
		k.shows(step[1])
	}
}

func TestALazyItemAsksForItsChildrenOnce(t *testing.T) {
	k := newKit(t, "a b")
	k.tree.SetLazy(k.named["a"], true)
	k.click(0, ui.Mods{})
	k.Keys("right")
	k.heard("tree.childrenNeeded 1", ChildrenNeeded)
	k.add(k.named["a"], "late")
	k.shows("a* late b")
	k.Keys("left", "right")
	k.heard("", ChildrenNeeded)
}

func TestRenaming(t *testing.T) {
	k := newKit(t, "a b")
	k.click(0, ui.Mods{})
	if k.Keys("f2") {
		t.Error("F2 was taken by a tree that is not renamable")
	}
	k.Set(k.tree.w, "Renamable", "true")
	rename := func(text string, keys ...string) {
		k.Keys("f2")
		k.Write(text)
		k.Keys(keys...)
	}
	rename("[b]甲", "enter")
	k.heard("__auto_editbox__.accepted [b]甲, tree.renamed 1 [b]甲 a", Renamed, ui.Accepted) // the tree accepts nothing
	rename("no", "escape")
	rename("", "backspace", "enter")
	rename("", "enter")
	k.heard("", Renamed)
	rename("x", "left", "home", "down")
	k.click(1, ui.Mods{})
	k.shows("x b*")
	rename("gone")
	k.tree.Remove(k.named["b"])
	k.shows("x")
	k.heard("tree.renamed 1 x [b]甲", Renamed)
	if !k.tree.w.Focused() || k.WantsKeys() {
		t.Error("the keys have not returned to the tree")
	}
}

func TestADragSaysWhereItDropsAndMovesNothing(t *testing.T) {
	k := newKit(t, family, "Draggable", "true", "MultiSelect", "true")
	k.tree.Reveal(k.named["a/b/c"]) // the rows are a b c d e f, with the IDs 1 to 6
	k.Step()
	for _, c := range []struct {
		selected string
		from, to float32
		want     string
	}{
		{"", 5.5, 1.5, "[6] 2 0"}, {"", 5.5, 3.1, "[6] 1 4"}, {"", 5.5, 3.9, "[6] 1 0"}, {"", 5.5, 0.9, "[6] 1 2"}, {"", 2.5, 9, "[3] 0 0"},
		{"", 0.5, 2.5, ""}, {"", 0.5, 3.1, ""}, {"", 5.5, 20, ""},
		{"f a/b a/b/c", 5.5, 4.5, "[2 6] 5 0"}, {"a/d e", 3.5, 4.1, "[4 5] 0 6"},
	} {
		var selected []*Item
		for _, path := range strings.Fields(c.selected) {
			selected = append(selected, k.named[path])
		}
		k.tree.Select(selected...)
		k.Update(1)
		k.Drag(150, k.y(c.from), 170, k.y(c.to))
		if got := strings.TrimPrefix(k.Heard(Dropped), "tree.dropped "); got != c.want {
			t.Errorf("%+v dropped %q", c, got)
		}
	}
	k.shows("a b c d* e* f")
	k.Down(150, k.y(3.5))
	k.Move(150, k.y(5.5))
	k.Keys("escape")
	k.Up(150, k.y(5.5))
	k.Set(k.tree.w, "Draggable", "false")
	k.Drag(150, k.y(0.5), 150, k.y(5.5))
	k.heard("", Dropped)
}

func TestADragExpandsWhatItRestsOnAndScrollsAtTheEdge(t *testing.T) {
	k := newKit(t, family, "Draggable", "true")
	for i := range 50 {
		k.add(&k.tree.root, strconv.Itoa(i))
	}
	k.Down(150, k.y(2.5))
	k.Move(150, k.y(0.5))
	k.Wait(1)
	k.heard("tree.expanded 1", Expanded)
	k.Move(150, 299)
	k.Wait(1)
	if top := k.tree.top(); top < 10 {
		t.Errorf("a second at the edge scrolled %d rows", top)
	}
}

func TestRevealShowsTheWholeRowAlsoWhereBarsLieOverTheRows(t *testing.T) {
	k := newKit(t, "")
	k.Define("Old", "CEGUI/Tree", uitest.Area(itemArea, "0 0 100% 100%")+uitest.States("Enabled")+
		uitest.Child("__auto_vscrollbar__", "VerticalScrollbar", "100%-10 0 100% 100%")+uitest.Child("__auto_hscrollbar__", "HorizontalScrollbar", "0 100%-10 100% 100%"))
	for _, tree := range []*Tree{k.tree, k.Add(nil, "Old", "old", "Area", "0 0 300 300").Behaviour.(*Tree)} {
		k.tree = tree
		last := &tree.root
		for range 60 {
			last = k.add(last, "a text that is not short")
		}
		tree.Reveal(last)
		k.Step()
		box, bar := tree.rowBox(59), tree.w.Part("__auto_hscrollbar__")
		if x := tree.left() + tree.start(last); box.Min.Y < 250 || !bar.Visible() || box.Max.Y > bar.Box().Min.Y || x < 0 || x > 200 {
			t.Errorf("%s: the row is at %v, its text at %v and the bar at %v", tree.w.Name(), box, x, bar.Box())
		}
	}
}

func TestARowHasItsOwnTooltip(t *testing.T) {
	k := newKit(t, "a b", "TooltipText", "tree")
	k.named["b"].Tooltip = "bee"
	for row, want := range []string{"tree", "bee"} {
		k.Move(150, k.y(float32(row)+0.5))
		k.Wait(1)
		if got := k.Tooltip().Text(); got != want {
			t.Errorf("row %d has the tooltip %q", row, got)
		}
	}
}
