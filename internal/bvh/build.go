package bvh

import "github.com/carina-engine/carina/geom"

// An item is a leaf being sorted into place.
type item struct {
	center [3]float32 // doubled
	leaf   int32
}

// Rebuild makes the tree afresh from its leaves, staged ones included. Every
// Leaf stays valid.
func (t *Tree) Rebuild() {
	t.items, t.root, t.free = t.items[:0], 0, 0
	// Freed from the end, branches are taken again in the order of a walk.
	for i := int32(len(t.nodes)) - 1; i > 0; i-- {
		if n := &t.nodes[i]; n.height == 0 {
			c := n.box.Min.Add(n.box.Max)
			t.items = append(t.items, item{[3]float32{c.X, c.Y, c.Z}, i})
		} else {
			t.release(i)
		}
	}
	if len(t.items) == 0 {
		return
	}
	bounds := geom.EmptyBox()
	for i := range t.items {
		c := &t.items[i].center
		p := geom.V3(c[0], c[1], c[2])
		bounds = union(&bounds, &geom.Box{Min: p, Max: p})
	}
	t.root = t.build(t.items, 0, 0,
		[3]float32{bounds.Min.X, bounds.Min.Y, bounds.Min.Z}, [3]float32{bounds.Max.X, bounds.Max.Y, bounds.Max.Z})
}

// maxSplits is the depth past which build halves by count, to bound the height
// whatever the boxes.
const maxSplits = 40

// build halves the space from lo to hi, which holds the items' centres, across
// its longest side.
func (t *Tree) build(items []item, parent int32, depth int, lo, hi [3]float32) int32 {
	if len(items) == 1 {
		t.nodes[items[0].leaf].parent = parent
		return items[0].leaf
	}
	half, leftHi, rightLo := len(items)/2, hi, lo
	for ; len(items) > 2 && depth < maxSplits; depth++ {
		axis := 0
		for a := 1; a < 3; a++ {
			if hi[a]-lo[a] > hi[axis]-lo[axis] {
				axis = a
			}
		}
		middle := (lo[axis] + hi[axis]) / 2
		n := partition(items, axis, middle)
		if n > 0 && n < len(items) {
			half, leftHi, rightLo = n, hi, lo
			leftHi[axis], rightLo[axis] = middle, middle
			break
		}
		// One half is empty: close in on the items, and cut again.
		lo, hi = items[0].center, items[0].center
		for i := range items {
			for a, c := range &items[i].center {
				lo[a], hi[a] = min(lo[a], c), max(hi[a], c)
			}
		}
		if lo == hi {
			depth = maxSplits
		}
	}
	i := t.alloc(node{parent: parent, height: 1})
	left := t.build(items[:half], i, depth+1, lo, leftHi)
	right := t.build(items[half:], i, depth+1, rightLo, hi)
	n := &t.nodes[i]
	n.left, n.right = left, right
	// Rotating lifts a large box, such as a floor, out from among small ones.
	t.rotate(i)
	t.fit(n)
	return i
}

// partition moves the items before middle to the front, and counts them.
func partition(items []item, axis int, middle float32) int {
	n := 0
	for i := range items {
		// Always swapping leaves no branch to mispredict.
		before := 0
		if items[i].center[axis] < middle {
			before = 1
		}
		items[i], items[n] = items[n], items[i]
		n += before
	}
	return n
}
