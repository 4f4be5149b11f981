package trees

import (
	"errors"
	"fmt"
	"iter"
)

// Limits of one tree.
const (
	MaxItems = 2_000_000
	MaxDepth = 4096
)

// An Item is one node of a tree. Call [Tree.Refresh] after changing its fields.
type Item struct {
	Text    string
	Icon    string
	Tooltip string
	Value   any
	Colour  uint32   // of its text as AARRGGBB, or 0 for the look's
	Marks   []string // images at the right of its row

	place
	parent, children *Item
	id               int
	depth            int32 // 1 at the top level
	expanded         bool
	selected         bool
	lazy             bool // it may have children that have not been asked for
}

// ID returns a number that no other item of its tree has had. It is 0 for the root, and for nil.
func (it *Item) ID() int {
	if it == nil {
		return 0
	}
	return it.id
}

// Parent returns the item that it is in, or nil for the root.
func (it *Item) Parent() *Item { return it.parent }

// Depth returns how many items it is in, with the root.
func (it *Item) Depth() int { return int(it.depth) }

// Children yields the items that are directly in it.
func (it *Item) Children() iter.Seq[*Item] {
	return func(yield func(*Item) bool) {
		for child := firstOf(it.children); child != nil && yield(child); {
			child = child.next()
		}
	}
}

// Expanded reports whether its children show when it does.
func (it *Item) Expanded() bool { return it.expanded }

// Lazy reports whether expanding it will ask for its children.
func (it *Item) Lazy() bool { return it.lazy }

func (it *Item) branch() bool { return it.children != nil || it.lazy }

// holds reports whether other is the item, or anywhere in it.
func (it *Item) holds(other *Item) bool {
	for other != nil && other.depth > it.depth {
		other = other.parent
	}
	return other == it
}

// shown returns the item, or else the collapsed one that hides it.
func (it *Item) shown() *Item {
	for above := it.parent; above != nil; above = above.parent {
		if !above.expanded {
			it = above
		}
	}
	return it
}

// model is the items of a tree.
type model struct {
	root   Item
	byID   map[int]*Item
	lastID int
	steps  int // counts visits to items, as a measure of work
}

func (m *model) rows() int { return int(m.root.children.total().rows) }

func (m *model) selectedCount() int { return int(m.root.children.total().selected) }

// Count returns how many items there are.
func (m *model) Count() int { return len(m.byID) }

// Item returns the item with an ID. That of the root, which holds the top level, is 0.
func (m *model) Item(id int) (*Item, error) {
	if id == 0 {
		return &m.root, nil
	} else if it := m.byID[id]; it != nil {
		return it, nil
	}
	return nil, fmt.Errorf("there is no item %d", id)
}

// all yields an item and all that is in it, in their order.
func (m *model) all(top *Item) iter.Seq[*Item] {
	return func(yield func(*Item) bool) {
		for it := top; it != nil && yield(it); {
			it = m.after(it, top, true)
		}
	}
}

var errDepth = fmt.Errorf("items cannot nest more than %d deep", MaxDepth)

// Add makes the last item of a parent.
func (t *Tree) Add(parent *Item, text string) (*Item, error) {
	if t.Count() >= MaxItems {
		return nil, fmt.Errorf("a tree cannot have more than %d items", MaxItems)
	} else if parent.depth >= MaxDepth {
		return nil, errDepth
	}
	t.lastID++
	it := &Item{Text: text, id: t.lastID, depth: parent.depth + 1}
	t.byID[it.id], parent.lazy = it, false
	t.attach(it, parent, parent.children.total().siblings)
	t.Refresh()
	return it, nil
}

// A Draft describes an item for [Tree.AddAll].
type Draft struct {
	Expanded, Lazy bool
	Children       int
	// Child describes each of those, as the function given to AddAll does.
	Child func(index int, it *Item) Draft
}

// AddAll makes so many items after the others in a parent, with all that is in them, in a time
// that is linear in their number. There must be room for them. Their IDs count up from the one
// that is returned, an item's before its children's. describe sets an item's fields.
func (t *Tree) AddAll(parent *Item, count int, describe func(index int, it *Item) Draft) (first int) {
	first = t.lastID + 1
	var asking []*Item
	if count > 0 {
		parent.children, parent.lazy = t.join(parent.children, t.grow(parent, count, describe, &asking)), false
		t.recount(parent)
		t.Refresh()
	}
	for _, it := range asking {
		t.SetExpanded(it, true)
	}
	return first
}

// grow returns a treap of new items. It notes those that are to ask for their children at once.
func (m *model) grow(parent *Item, count int, describe func(int, *Item) Draft, asking *[]*Item) *Item {
	var room [32]*Item
	spine := room[:0] // the right edge of the treap, whose items lack their right sides
	fold := func(above *Item) (top *Item) {
		for n := len(spine); n > 0 && (above == nil || spine[n-1].priority() < above.priority()); n-- {
			top, spine = m.link(spine[n-1].left, spine[n-1], top), spine[:n-1]
		}
		return top
	}
	for i := range count {
		m.lastID++
		it := &Item{id: m.lastID, parent: parent, depth: parent.depth + 1}
		m.byID[it.id] = it
		d := describe(i, it)
		if it.lazy, it.expanded = d.Lazy, d.Expanded && !d.Lazy; d.Lazy && d.Expanded {
			*asking = append(*asking, it)
		}
		it.children = m.grow(it, d.Children, d.Child, asking)
		it.left = fold(it)
		spine = append(spine, it)
	}
	return fold(nil)
}

// Move puts an item into a parent, before one of its children or with nil at the end.
func (t *Tree) Move(it, parent, before *Item) error {
	switch {
	case it.holds(parent):
		return errors.New("an item cannot be put inside itself")
	case before != nil && before.parent != parent:
		return fmt.Errorf("item %d is not directly in item %d", before.id, parent.id)
	case before == it:
		return nil
	}
	if deeper := parent.depth + 1 - it.depth; deeper != 0 {
		for inner := range t.all(it) {
			if inner.depth+deeper > MaxDepth {
				return errDepth
			}
		}
		for inner := range t.all(it) {
			inner.depth += deeper
		}
	}
	t.detach(it)
	index := parent.children.total().siblings
	if before != nil {
		index = t.before(before).siblings
	}
	t.attach(it, parent, index)
	t.narrowed()
	return nil
}

// Remove destroys an item with all that is in it. The root only loses its children.
func (t *Tree) Remove(it *Item) {
	if it == &t.root {
		t.Empty(it)
		return
	}
	if it.holds(t.cursor) {
		if t.cursor = it.next(); t.cursor == nil {
			t.cursor = t.atRow(t.row(it.shown()) - 1)
		}
	}
	defer t.announce(t.selectedCount())
	for inner := range t.all(it) {
		t.forget(inner)
	}
	t.detach(it)
	t.narrowed()
}

// Empty destroys all that is in an item.
func (t *Tree) Empty(it *Item) {
	if it.holds(t.cursor) {
		t.cursor = t.byID[it.id]
	}
	defer t.announce(t.selectedCount())
	for inner := range t.all(it) {
		if inner != it {
			t.forget(inner)
		}
	}
	it.children = nil
	t.recount(it)
	t.narrowed()
}

func (t *Tree) forget(it *Item) {
	delete(t.byID, it.id)
	if it == t.renaming {
		t.endRename(false)
	}
	if it == t.anchor {
		t.anchor = nil
	}
	if it == t.wanted {
		t.wanted = nil
	}
	if it == t.drag.item || it == t.drag.over {
		t.drag = drag{}
	}
}

// SetLazy makes an item look as if it had children, and emit [ChildrenNeeded] when it is next expanded.
func (t *Tree) SetLazy(it *Item, on bool) {
	if it.parent != nil && on {
		t.SetExpanded(it, false)
	}
	it.lazy = on && it.parent != nil
	t.Refresh()
}

// SetExpanded shows or hides an item's children.
func (t *Tree) SetExpanded(it *Item, on bool) {
	if on == it.expanded || it == &t.root {
		return
	}
	it.expanded = on
	t.recount(it)
	if !on {
		t.narrowed()
		t.w.Emit(Collapsed, it.id)
		return
	}
	t.Refresh()
	if it.lazy {
		it.lazy = false
		t.w.Emit(ChildrenNeeded, it.id)
	}
	t.w.Emit(Expanded, it.id)
}

// Reveal expands what an item is in, and scrolls to it.
func (t *Tree) Reveal(it *Item) {
	if it == &t.root {
		return
	}
	for above := it.parent; above != nil; above = above.parent {
		t.SetExpanded(above, true)
	}
	t.wanted = it
	t.Refresh()
}
