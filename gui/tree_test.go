package gui

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
)

// invoke calls a method by name, as a script does.
func (k *kit) invoke(h Handle, method string, args ...any) (any, error) {
	k.t.Helper()
	m, err := k.Registry.Member(h.base().e, method)
	k.check(err)
	return m.Call(h.base().e, args...)
}

func outlineOf(items []TreeItem) string {
	var words []string
	for _, item := range items {
		if words = append(words, item.Text); item.Children != nil {
			words[len(words)-1] += "(" + outlineOf(item.Children) + ")"
		}
	}
	return strings.Join(words, " ")
}

func TestATreeIsFilledRenamedAndRearrangedThroughItsSignals(t *testing.T) {
	k := newKit(t, nil)
	tree := Add[Tree](k.Root(), "tree")
	tree.SetDraggable(true)
	tree.SetRenamable(true)
	type secret struct{ n int }
	k.check(tree.SetItems([]TreeItem{{Text: "a", Lazy: true}, {Text: "b", Value: secret{7}}}))
	var h heard
	tree.OnChanged(note[TreeID](&h, "changed"))
	tree.OnAccepted(note[TreeID](&h, "accepted"))
	tree.OnExpanded(note[TreeID](&h, "expanded"))
	tree.OnCollapsed(note[TreeID](&h, "collapsed"))
	tree.OnChildrenNeeded(func(id TreeID) {
		_, err := tree.AddItem(TreeItem{Text: "c"}, id)
		k.check(err)
	})
	tree.OnRenamed(func(id TreeID, text, before string) { h = append(h, fmt.Sprint(id, " ", before, " to ", text)) })
	tree.OnDropped(func(ids []TreeID, parent, before TreeID) {
		for _, id := range ids {
			k.check(tree.MoveItem(id, parent, before))
		}
	})
	tree.Focus()
	k.keys("down", "right", "down", "enter", "f2")
	k.write("树")
	k.keys("enter", "left", "left")
	h.are(t, "changed 1", "expanded 1", "changed 3", "accepted 3", "3 c to 树", "changed 1", "collapsed 1")

	k.push(input.PointerEvent(100, 40), input.ButtonEvent(input.ButtonLeft, true))
	k.push(input.PointerEvent(100, 15), input.ButtonEvent(input.ButtonLeft, false))
	if got := outlineOf(tree.Items()); got != "a(树 b)" || tree.ParentOf(2) != 1 || tree.Item(2).Value != (secret{7}) || tree.Pointed() != 1 {
		t.Errorf("the items are %s, and the second is %+v", got, tree.Item(2))
	}
	k.check(tree.RemoveItem(1))
	k.frames(2)
	h.are(t, "changed 2", "changed 0")
	if tree.Count() != 0 || tree.HasItem(2) {
		t.Errorf("%d items are left", tree.Count())
	}
}

func TestATreeTakesAScriptsItemsAndRefusesMistakes(t *testing.T) {
	k := newKit(t, nil)
	type object = map[string]any
	k.make("Tree", "/gui/tree", object{"items": []any{"a", object{"text": "b", "value": 3.0, "children": []any{"c", object{"text": "d"}}}}})
	tree, _ := As[Tree](k.at("tree"))
	id, err := k.invoke(tree, "addItem", 12.0, 4.0)
	k.check(err)
	item, err := k.invoke(tree, "item", 2.0)
	k.check(err)
	want := object{"text": "b", "value": 3.0, "icon": "", "tooltip": "", "expanded": false, "lazy": false}
	if id != 5.0 || !reflect.DeepEqual(item, want) {
		t.Errorf("added %v, and read %v", id, item)
	}
	for want, call := range map[string][]any{
		"no item 9":         {"addItem", "x", 9.0},
		`"text"`:            {"addItem", object{"txet": "x"}},
		"item 1: ":          {"addItem", object{"children": []any{"x", []any{}}}},
		"inside itself":     {"moveItem", 2.0, 5.0},
		"not directly in":   {"moveItem", 1.0, 2.0, 5.0},
		"there is no item ": {"removeItem", -1.0},
	} {
		if _, err := k.invoke(tree, call[0].(string), call[1:]...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %s", call, err, want)
		}
	}
	circle := []TreeItem{{}}
	circle[0].Children = circle
	if err := tree.SetItems(circle); err == nil {
		t.Error("items without end were taken")
	}
	k.make("Tree", "/gui/copy", object{"items": k.get("/gui/tree", "items")})
	if twin, _ := As[Tree](k.at("copy")); outlineOf(twin.Items()) != "a b(c d(12))" {
		t.Errorf("the copy has %s", outlineOf(twin.Items()))
	}
	k.check(tree.SetSelected(5))
	if !tree.Item(2).Expanded || !reflect.DeepEqual(k.get("/gui/tree", "selection"), []any{5.0}) {
		t.Errorf("the selection is %v", tree.Selection())
	}
}

func TestATreesContextMenuActsOnTheRowThatWasClicked(t *testing.T) {
	k := newKit(t, nil)
	tree := Add[Tree](k.Root(), "tree")
	k.check(tree.SetItems([]TreeItem{{Text: "a"}, {Text: "b"}, {Text: "c"}}))
	menu := Add[Menu](tree, "menu")
	menu.SetContext(true)
	rename := menu.AddItem("Rename", "F2")
	rename.OnClicked(func() { k.check(tree.EditItem(tree.Selected())) })
	menu.AddItem("Delete", "Del").OnClicked(func() { k.check(tree.RemoveItem(tree.Selected())) })
	k.push(input.PointerEvent(100, 40), input.ButtonEvent(input.ButtonRight, true), input.ButtonEvent(input.ButtonRight, false))
	if r := menu.Rect(); !menu.Visible() || geom.V2(r.X, r.Y) != geom.V2(100, 40) {
		t.Fatalf("the menu is at %v", r)
	}
	k.click(rename)
	k.keys("delete") // the edit box's
	k.write("x")
	k.keys("enter", "up", "delete")
	if got := outlineOf(tree.Items()); got != "x c" {
		t.Errorf("the items are %s", got)
	}
	k.keys("end", "pad:y", "pad:down", "pad:a")
	if got := outlineOf(tree.Items()); got != "x" {
		t.Errorf("the items are %s", got)
	}
}

func TestItemsThatAreAddedAtOnceAreNumberedInOrder(t *testing.T) {
	k := newKit(t, nil)
	tree := Add[Tree](k.Root(), "tree")
	tree.SetSize(geom.V2(200, 200))
	items := make([]TreeItem, 500)
	for i := range items {
		items[i] = TreeItem{Value: 2 * i, Expanded: true, Children: []TreeItem{{Value: 2*i + 1, Marks: []string{"Carina/Dot", "Carina/Plus"}}}}
	}
	first, err := tree.AddItems(items[:200], 0)
	k.check(err)
	_, err = tree.AddItems(items[200:], 0)
	k.check(err)
	for _, wanted := range []TreeID{999, 401, 0} {
		k.check(tree.ScrollTo(first + wanted))
		var seen []TreeID
		tree.VisitInView(func(id TreeID, value any) {
			if seen = append(seen, id-first); value != int(id-first) || id-first != seen[0]+TreeID(len(seen)-1) {
				t.Errorf("item %d has the value %v, after %v", id, value, seen)
			}
		})
		if !slices.Contains(seen, wanted) || len(seen) > 12 {
			t.Errorf("scrolled to %d, it shows %v", wanted, seen)
		}
	}
	var clicked []int
	tree.OnMarkClicked(func(id TreeID, mark int) { clicked = append(clicked, int(id-first), mark) })
	for x := float32(185); x > 100 && len(clicked) < 2; x -= 4 {
		k.clickAt(geom.V2(x, 40))
	}
	if !slices.Equal(clicked, []int{1, 1}) {
		t.Errorf("the rightmost mark of the second row signalled %v", clicked)
	}
}
