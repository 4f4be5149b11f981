package gui

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/trees"
	"github.com/carina-engine/carina/registry"
)

// The limits of a [Tree].
const (
	MaxTreeItems = trees.MaxItems
	MaxTreeDepth = trees.MaxDepth
)

// Tree shows items that hold others. Only the rows in view cost anything to draw.
type Tree struct{ Widget }

// TreeID names an item of a [Tree] for as long as that lives, and never another. Zero
// stands for no item, and as a parent for the top level.
type TreeID int

// TreeItem is what an item of a [Tree] has. Its texts are never markup.
type TreeItem struct {
	Text string
	// Icon is an image of an imageset, such as "Icons/Folder", or a picture file.
	Icon    string
	Tooltip string
	// Color is that of its text while it is not selected. Zero leaves it to the skin.
	Color geom.Color
	// Marks are images at the right of its row. See [Tree.OnMarkClicked].
	Marks []string
	// Value is for the game, and may be anything.
	Value    any
	Expanded bool
	// Lazy makes it look as if it had children. See [Tree.OnChildrenNeeded].
	Lazy bool
	// Children are added with it. Only [Tree.Items] returns them.
	Children []TreeItem
}

func (t Tree) tree() *trees.Tree { return t.w.Behaviour.(*trees.Tree) }

// with calls a function with an item, or with the root for 0.
func (t Tree) with(id TreeID, use func(*trees.Item)) error {
	it, err := t.tree().Item(int(id))
	if err == nil {
		use(it)
	}
	return err
}

// ask returns what a function reads from an item, or zero if there is no such item.
func ask[T any](t Tree, member string, id TreeID, read func(*trees.Item) T) (answer T) {
	if it, err := t.tree().Item(int(id)); err == nil {
		answer = read(it)
	}
	return sampled(t.Widget, member+":"+strconv.Itoa(int(id)), answer)
}

// Count returns how many items it has, at all levels.
func (t Tree) Count() int { return sampled(t.Widget, "count", t.tree().Count()) }

// checkRoom returns what is left of so much room for items after these, below a depth.
func checkRoom(items []TreeItem, room, depth int) (left int, err error) {
	for _, item := range items {
		if room--; room < 0 || depth >= MaxTreeDepth {
			return 0, fmt.Errorf("a tree cannot have more than %d items, or nest them more than %d deep", MaxTreeItems, MaxTreeDepth)
		}
		if room, err = checkRoom(item.Children, room, depth+1); err != nil {
			return 0, err
		}
	}
	return room, nil
}

// add is for items that there is room for.
func (t Tree) add(parent *trees.Item, items []TreeItem) TreeID {
	return TreeID(t.tree().AddAll(parent, len(items), drafts(items)))
}

func drafts(items []TreeItem) func(int, *trees.Item) trees.Draft {
	return func(i int, it *trees.Item) trees.Draft {
		item := &items[i]
		item.copyTo(it)
		d := trees.Draft{Expanded: item.Expanded, Lazy: item.Lazy, Children: len(item.Children)}
		if d.Children > 0 {
			d.Child = drafts(item.Children)
		}
		return d
	}
}

func (item *TreeItem) copyTo(it *trees.Item) {
	it.Text, it.Icon, it.Tooltip, it.Value = item.Text, item.Icon, item.Tooltip, item.Value
	if it.Marks, it.Colour = slices.Clone(item.Marks), 0; item.Color != (geom.Color{}) {
		it.Colour = argbOf(item.Color)
	}
}

func (t Tree) fill(it *trees.Item, item TreeItem) {
	item.copyTo(it)
	t.tree().SetLazy(it, item.Lazy)
	t.tree().SetExpanded(it, item.Expanded)
}

// AddItem adds an item, with its Children, after the others in a parent.
func (t Tree) AddItem(item TreeItem, parent TreeID) (TreeID, error) {
	return t.AddItems([]TreeItem{item}, parent)
}

// AddItems is [Tree.AddItem] for many, and much faster than adding them one by one. Their IDs
// count up from the one that it returns, an item's before those of its Children.
func (t Tree) AddItems(items []TreeItem, parent TreeID) (first TreeID, err error) {
	in, err := t.tree().Item(int(parent))
	if err == nil {
		_, err = checkRoom(items, MaxTreeItems-t.tree().Count(), in.Depth())
	}
	if err != nil {
		return 0, err
	}
	return t.add(in, items), nil
}

// VisitInView calls a function with each item whose row is in view and its Value, without
// allocating. A large tree can thus bring only those up to date.
func (t Tree) VisitInView(visit func(id TreeID, value any)) {
	t.tree().VisitInView(func(it *trees.Item) { visit(TreeID(it.ID()), it.Value) })
}

// SetItems replaces all its items. After an error nothing has changed.
func (t Tree) SetItems(items []TreeItem) error {
	if _, err := checkRoom(items, MaxTreeItems, 0); err != nil {
		return err
	}
	return t.with(0, func(root *trees.Item) {
		t.tree().Empty(root)
		t.add(root, items)
	})
}

func copyOfItem(it *trees.Item) TreeItem {
	return TreeItem{
		Text: it.Text, Icon: it.Icon, Tooltip: it.Tooltip, Color: colorOfARGB(it.Colour), Marks: slices.Clone(it.Marks),
		Expanded: it.Expanded(), Lazy: it.Lazy(),
	}
}

// Item returns a copy of an item without its Children, or the zero one if there is none.
func (t Tree) Item(id TreeID) TreeItem {
	// A value is the game's own, and would not come out of a recording as it went in.
	item := ask(t, "item", id, copyOfItem)
	_ = t.with(id, func(it *trees.Item) { item.Value = it.Value }) // no item has no value
	return item
}

// Items returns a copy of all its items, nested.
func (t Tree) Items() []TreeItem { return t.itemsIn(0) }

func (t Tree) itemsIn(parent TreeID) (items []TreeItem) {
	for _, id := range t.ChildrenOf(parent) {
		item := t.Item(id)
		item.Children = t.itemsIn(id)
		items = append(items, item)
	}
	return items
}

// HasItem reports whether an item is there.
func (t Tree) HasItem(id TreeID) bool {
	return ask(t, "hasItem", id, func(it *trees.Item) bool { return it.ID() != 0 })
}

// SetItem replaces what an item has, but for its children.
func (t Tree) SetItem(id TreeID, item TreeItem) error {
	return t.with(id, func(it *trees.Item) { t.fill(it, item) })
}

// SetItemText replaces an item's text.
func (t Tree) SetItemText(id TreeID, text string) error {
	return t.with(id, func(it *trees.Item) {
		it.Text = text
		t.tree().Refresh()
	})
}

// RemoveItem takes an item out with all that is in it, or for 0 all items.
func (t Tree) RemoveItem(id TreeID) error { return t.with(id, t.tree().Remove) }

// MoveItem puts an item into a parent, before one of its children or for 0 after them all.
func (t Tree) MoveItem(id, parent, before TreeID) error {
	items, err := t.find(id, parent, before)
	if err != nil {
		return err
	}
	if before == 0 {
		items[2] = nil
	}
	return t.tree().Move(items[0], items[1], items[2])
}

func (t Tree) find(ids ...TreeID) (items []*trees.Item, err error) {
	items = make([]*trees.Item, len(ids))
	for i, id := range ids {
		if items[i], err = t.tree().Item(int(id)); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// ParentOf returns the item that one is directly in, or 0.
func (t Tree) ParentOf(id TreeID) TreeID {
	return ask(t, "parentOf", id, func(it *trees.Item) TreeID { return TreeID(it.Parent().ID()) })
}

// ChildrenOf returns the items that are directly in one, or for 0 the top level.
func (t Tree) ChildrenOf(id TreeID) []TreeID {
	return ask(t, "childrenOf", id, func(it *trees.Item) (ids []TreeID) {
		for child := range it.Children() {
			ids = append(ids, TreeID(child.ID()))
		}
		return ids
	})
}

// Expand shows an item's children.
func (t Tree) Expand(id TreeID) error {
	return t.with(id, func(it *trees.Item) { t.tree().SetExpanded(it, true) })
}

// Collapse hides an item's children. Those that are selected stay so.
func (t Tree) Collapse(id TreeID) error {
	return t.with(id, func(it *trees.Item) { t.tree().SetExpanded(it, false) })
}

// ScrollTo expands what an item is in, and scrolls as little as shows it.
func (t Tree) ScrollTo(id TreeID) error { return t.with(id, t.tree().Reveal) }

// EditItem lets the user type another text for an item, in its row. See [Tree.OnRenamed].
func (t Tree) EditItem(id TreeID) error { return t.with(id, t.tree().Rename) }

// Pointed returns the item under the pointer, or 0.
func (t Tree) Pointed() TreeID { return sampled(t.Widget, "pointed", TreeID(t.tree().Pointed().ID())) }

// Scroll returns how many pixels of rows lie above the view.
func (t Tree) Scroll() float64 {
	t.w.Context().Layout()
	return sampled(t.Widget, "scroll", t.tree().Scroller().Vert.Position())
}

// SetScroll moves the view, no further than the rows go.
func (t Tree) SetScroll(to float64) { t.tree().Scroller().Vert.SetPosition(to) }

// Selected returns the selected item, the first of several, or 0.
func (t Tree) Selected() TreeID {
	return sampled(t.Widget, "selected", TreeID(t.tree().Selected().ID()))
}

// SetSelected selects only one item and scrolls to it, or none for 0.
func (t Tree) SetSelected(id TreeID) error {
	return t.with(id, func(it *trees.Item) {
		t.tree().Select(it)
		t.tree().Reveal(it)
	})
}

// Selection returns the selected items from the top, also those in collapsed ones.
func (t Tree) Selection() (ids []TreeID) {
	for _, it := range t.tree().Selection() {
		ids = append(ids, TreeID(it.ID()))
	}
	return sampled(t.Widget, "selection", ids)
}

// SetSelection selects some items and no others. Unless it is [Tree.Multiple], only the last counts.
func (t Tree) SetSelection(ids []TreeID) error {
	items, err := t.find(ids...)
	if err == nil {
		t.tree().Select(items...)
	}
	return err
}

// Multiple reports whether several items can be selected.
func (t Tree) Multiple() bool { return t.flag("MultiSelect") }

// SetMultiple lets the user select several items, with Ctrl and Shift.
func (t Tree) SetMultiple(on bool) { t.setFlag("MultiSelect", on) }

// Renamable reports whether F2 edits an item's text.
func (t Tree) Renamable() bool { return t.flag("Renamable") }

// SetRenamable lets F2 edit an item's text.
func (t Tree) SetRenamable(on bool) { t.setFlag("Renamable", on) }

// Draggable reports whether the user can drag items.
func (t Tree) Draggable() bool { return t.flag("Draggable") }

// SetDraggable lets the user drag the selected items. See [Tree.OnDropped].
func (t Tree) SetDraggable(on bool) { t.setFlag("Draggable", on) }

// OnChanged calls a function when the selection has changed, by the user or the code.
// It gets [Tree.Selected]. See [Widget.On].
func (t Tree) OnChanged(call func(TreeID)) (cancel func()) {
	return hearValue(t.Widget, ui.Changed, call)
}

// OnAccepted calls a function when the user has double clicked an item, or pressed Enter on it.
func (t Tree) OnAccepted(call func(TreeID)) (cancel func()) {
	return hearValue(t.Widget, ui.Accepted, call)
}

// OnExpanded calls a function when an item has been expanded.
func (t Tree) OnExpanded(call func(TreeID)) (cancel func()) {
	return hearValue(t.Widget, trees.Expanded, call)
}

// OnCollapsed calls a function when an item has been collapsed.
func (t Tree) OnCollapsed(call func(TreeID)) (cancel func()) {
	return hearValue(t.Widget, trees.Collapsed, call)
}

// OnChildrenNeeded calls a function when a Lazy item has been expanded. The item is then no longer Lazy.
func (t Tree) OnChildrenNeeded(call func(TreeID)) (cancel func()) {
	return hearValue(t.Widget, trees.ChildrenNeeded, call)
}

// OnMarkClicked calls a function when the user has clicked one of an item's Marks, which also selects the item.
func (t Tree) OnMarkClicked(call func(id TreeID, mark int)) (cancel func()) {
	return hearThree(t.Widget, trees.MarkClicked, func(id TreeID, mark int, _ any) { call(id, mark) })
}

// OnRenamed calls a function when the user has given an item another text. To refuse
// that, set the one before again.
func (t Tree) OnRenamed(call func(id TreeID, text, before string)) (cancel func()) {
	return hearThree(t.Widget, trees.Renamed, call)
}

// OnDropped calls a function when the user has dragged items to a place. Nothing has
// moved: to agree, give each with parent and before to [Tree.MoveItem].
func (t Tree) OnDropped(call func(ids []TreeID, parent, before TreeID)) (cancel func()) {
	return hearThree(t.Widget, trees.Dropped, call)
}

// hearThree is On for a function that takes three arguments.
func hearThree[A, B, C any](w Widget, s ui.Signal, call func(A, B, C)) (cancel func()) {
	return w.On(string(s), func(args []any) {
		var given [3]any // what a script emits may be anything
		copy(given[:], args)
		a, _ := registry.Convert[A](given[0])
		b, _ := registry.Convert[B](given[1])
		c, _ := registry.Convert[C](given[2])
		call(a, b, c)
	})
}
