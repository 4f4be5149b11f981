package trees

import "github.com/carina-engine/carina/gui/internal/ui"

// Multiple reports whether several items can be selected.
func (t *Tree) Multiple() bool { return t.multiple }

// SetMultiple says whether several items can be selected.
func (t *Tree) SetMultiple(on bool) {
	if t.multiple = on; !on && t.selectedCount() > 1 {
		t.Select(t.Selected())
	}
}

// Selected returns the selected item, the first of several, or nil.
func (t *Tree) Selected() *Item { return t.nthSelected(0) }

// Selection returns the selected items in their order, also those that do not show.
func (t *Tree) Selection() []*Item {
	return t.appendSelected(make([]*Item, 0, t.selectedCount()), t.root.children)
}

// Select selects exactly these items, or the last of them unless several can be. The root stands for none.
func (t *Tree) Select(items ...*Item) {
	chosen := make(map[*Item]bool, len(items))
	for _, it := range items {
		if it != &t.root {
			if !t.multiple {
				clear(chosen)
			}
			chosen[it], t.cursor, t.anchor = true, it, it
		}
	}
	t.setSelected(chosen, false)
}

// setSelected selects some items, and unless it is to add them no others.
func (t *Tree) setSelected(chosen map[*Item]bool, add bool) {
	// Once counting upwards from each has cost as much as counting all would, all are counted at the end.
	changed, budget := false, t.steps+t.Count()
	flip := func(it *Item) {
		if it.selected, changed = !it.selected, true; t.steps <= budget {
			t.recount(it)
		}
	}
	if !add {
		for _, it := range t.Selection() {
			if !chosen[it] {
				flip(it)
			}
		}
	}
	for it := range chosen {
		if !it.selected {
			flip(it)
		}
	}
	if t.steps > budget {
		t.recountAll(t.root.children)
	}
	if t.w.Repaint(); changed {
		t.announce(-1)
	}
}

// announce emits the change of the selection, unless it still has so many items.
func (t *Tree) announce(before int) {
	if t.selectedCount() != before {
		t.w.Repaint()
		t.w.Emit(ui.Changed, t.Selected().ID())
	}
}

func (t *Tree) toggle(it *Item) {
	t.cursor, t.anchor, it.selected = it, it, !it.selected
	t.recount(it)
	t.announce(-1)
}

// selectRows selects the rows from one item that shows to another, beside those already selected if it is to add.
func (t *Tree) selectRows(from, to *Item, add bool) {
	if t.row(from) > t.row(to) {
		from, to = to, from
	}
	chosen := map[*Item]bool{to: true}
	for ; from != to; from = t.below(from) {
		chosen[from] = true
	}
	t.setSelected(chosen, add)
}

// pick is a click on an item that shows.
func (t *Tree) pick(it *Item, mods ui.Mods) {
	switch {
	case t.multiple && mods.Shift && t.anchor != nil:
		t.cursor = it
		t.selectRows(t.anchor.shown(), it, mods.Ctrl)
	case t.multiple && mods.Ctrl:
		t.toggle(it)
	default:
		t.Select(it)
	}
}
