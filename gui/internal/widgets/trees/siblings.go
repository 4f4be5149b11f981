package trees

// The children of an item are a treap in their order. Each knows how many rows and
// selected items lie in its part of that, so that finding a row, adding, removing and
// expanding all take logarithmic time at each level, however many siblings there are.

// tally counts the siblings in a part of a treap, with what is in them.
type tally struct {
	siblings int32
	rows     int32 // the siblings and what shows in them
	selected int32 // among the siblings and all in them
}

func (a tally) plus(b tally) tally {
	return tally{a.siblings + b.siblings, a.rows + b.rows, a.selected + b.selected}
}

// place is an item's part in the treap of its siblings.
type place struct {
	left, right, up *Item
	sum             tally
}

// total accepts nil.
func (it *Item) total() tally {
	if it == nil {
		return tally{}
	}
	return it.sum
}

// alone counts one item.
func (it *Item) alone() tally {
	if it.selected {
		return tally{1, 1, 1}
	}
	return tally{1, 1, 0}
}

// own counts one item with what is in it.
func (it *Item) own() tally {
	inside := it.children.total()
	if inside.siblings = 0; !it.expanded {
		inside.rows = 0
	}
	return it.alone().plus(inside)
}

// priority is a hash of the ID, which balances the treap as chance would.
func (it *Item) priority() uint64 {
	x := uint64(it.id) * 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

// link gives an item its two sides, and returns it as the top of a treap.
func (m *model) link(left, it, right *Item) *Item {
	m.steps++
	it.place = place{left: left, right: right, sum: left.total().plus(it.own()).plus(right.total())}
	if left != nil {
		left.up = it
	}
	if right != nil {
		right.up = it
	}
	return it
}

// join returns the treap of a's items and then b's.
func (m *model) join(a, b *Item) *Item {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.priority() > b.priority():
		return m.link(a.left, a, m.join(a.right, b))
	}
	return m.link(m.join(a, b.left), b, b.right)
}

// split returns the treaps of the first n items and of the rest.
func (m *model) split(top *Item, n int32) (first, rest *Item) {
	if top == nil {
		return nil, nil
	}
	if before := top.left.total().siblings; n > before {
		first, rest = m.split(top.right, n-before-1)
		return m.link(top.left, top, first), rest
	}
	first, rest = m.split(top.left, n)
	return first, m.link(rest, top, top.right)
}

// attach makes an item a child of parent, at an index.
func (m *model) attach(it, parent *Item, index int32) {
	first, rest := m.split(parent.children, index)
	it.parent, parent.children = parent, m.join(m.join(first, m.link(nil, it, nil)), rest)
	m.recount(parent)
}

func (m *model) detach(it *Item) {
	parent := it.parent
	first, rest := m.split(parent.children, m.before(it).siblings)
	_, rest = m.split(rest, 1)
	if parent.children = m.join(first, rest); parent.children != nil {
		parent.children.up = nil
	}
	it.parent, it.place = nil, place{}
	m.recount(parent)
}

// recount follows a change of an item or of what is in it.
func (m *model) recount(it *Item) {
	for ; it.parent != nil; it = it.parent {
		for at := it; at != nil; at = at.up {
			m.steps++
			at.sum = at.left.total().plus(at.own()).plus(at.right.total())
		}
	}
}

// recountAll counts a treap afresh, with all that is in its items.
func (m *model) recountAll(top *Item) {
	if top != nil {
		m.steps++
		m.recountAll(top.left)
		m.recountAll(top.children)
		m.recountAll(top.right)
		top.sum = top.left.total().plus(top.own()).plus(top.right.total())
	}
}

// appendSelected appends the selected items of a treap, and those in its items, in their order.
func (m *model) appendSelected(to []*Item, top *Item) []*Item {
	if top.total().selected == 0 {
		return to
	}
	m.steps++
	if to = m.appendSelected(to, top.left); top.selected {
		to = append(to, top)
	}
	return m.appendSelected(m.appendSelected(to, top.children), top.right)
}

// before counts an item's earlier siblings.
func (m *model) before(it *Item) tally {
	sum := it.left.total()
	for ; it.up != nil; it = it.up {
		if m.steps++; it == it.up.right {
			sum = sum.plus(it.up.left.total()).plus(it.up.own())
		}
	}
	return sum
}

// row returns the row of an item that shows.
func (m *model) row(it *Item) int {
	row := -1
	for ; it.parent != nil; it = it.parent {
		row += int(m.before(it).rows) + 1
	}
	return row
}

// atRow returns the item in a row, or nil.
func (m *model) atRow(row int) *Item {
	return m.nth(row, func(t tally) int32 { return t.rows })
}

// nthSelected returns the selected item that has n others before it, or nil.
func (m *model) nthSelected(n int) *Item {
	return m.nth(n, func(t tally) int32 { return t.selected })
}

// nth returns one of the items that a field of a tally counts, in their order, or nil.
func (m *model) nth(index int, count func(tally) int32) *Item {
	it := m.root.children
	if index < 0 || index >= int(count(it.total())) {
		return nil
	}
	for n := int32(index); ; m.steps++ {
		left, own, self := count(it.left.total()), count(it.own()), count(it.alone())
		switch {
		case n < left:
			it = it.left
		case n < left+self:
			return it
		case n < left+own:
			it, n = it.children, n-left-self
		default:
			it, n = it.right, n-left-own
		}
	}
}

// firstOf returns the first item of a treap, or nil.
func firstOf(top *Item) *Item {
	for top != nil && top.left != nil {
		top = top.left
	}
	return top
}

// next returns the sibling after an item, or nil.
func (it *Item) next() *Item {
	if it.right != nil {
		return firstOf(it.right)
	}
	for it.up != nil && it == it.up.right {
		it = it.up
	}
	return it.up
}

// after returns the item that follows it within top, or nil. It goes into it if asked to.
func (m *model) after(it, top *Item, into bool) *Item {
	if m.steps++; into && it.children != nil {
		return firstOf(it.children)
	}
	for ; it != top; it = it.parent {
		if next := it.next(); next != nil {
			return next
		}
	}
	return nil
}

// below returns the item in the next row, or nil.
func (m *model) below(it *Item) *Item { return m.after(it, &m.root, it.expanded) }
