// Package bvh is a dynamic tree of boxes in one flat array, for finding what
// is near a box or along a line.
//
// The order in which a query meets leaves depends on the tree's history, so a
// caller that must be deterministic sorts what it finds. Queries only read:
// any number may run at once while nothing changes the tree. Boxes must be
// finite.
package bvh

import "github.com/carina-engine/carina/geom"

// A Leaf names one box of a tree until it is removed. Zero is none.
type Leaf int32

// A Tree holds boxes, each with a number of the caller's. The zero value is
// an empty tree. It allocates only when it holds more than it ever has.
type Tree struct {
	nodes  []node // nodes[0] is unused, so that 0 means none
	root   int32
	free   int32 // the first unused node; they are chained by parent
	leaves int
	items  []item // Rebuild's working space
}

type node struct {
	box         geom.Box
	left, right int32 // in a leaf, 0 and the caller's value
	parent      int32
	height      int32 // 0 in a leaf, and unused in a free node
}

const (
	unused = -1
	// lean is how much taller than its sibling a subtree may grow. Some slack
	// lets area decide the shape; the limit keeps the height logarithmic even
	// for boxes that coincide or nest.
	lean = 6
)

// Len returns the number of leaves.
func (t *Tree) Len() int { return t.leaves }

// Box returns a leaf's box.
func (t *Tree) Box(l Leaf) geom.Box { return t.nodes[l].box }

// Value returns the number that a leaf was given.
func (t *Tree) Value(l Leaf) int32 { return t.nodes[l].right }

// Clear removes every leaf and keeps the memory.
func (t *Tree) Clear() { *t = Tree{nodes: t.nodes[:0], items: t.items} }

// Insert adds a box.
func (t *Tree) Insert(box geom.Box, value int32) Leaf {
	l := t.Stage(box, value)
	t.link(int32(l))
	return l
}

// Stage adds a box that queries do not find until it is moved or the tree is
// rebuilt. Staging many and rebuilding is quicker than inserting each.
func (t *Tree) Stage(box geom.Box, value int32) Leaf {
	t.leaves++
	return Leaf(t.alloc(node{box: box, right: value}))
}

// Remove takes a leaf out.
func (t *Tree) Remove(l Leaf) {
	t.unlink(int32(l))
	t.release(int32(l))
	t.leaves--
}

// Move gives a leaf a new box and a place in the tree to suit it.
func (t *Tree) Move(l Leaf, box geom.Box) {
	t.unlink(int32(l))
	t.nodes[l].box = box
	t.link(int32(l))
}

// Nudge gives a leaf a new box and only widens its ancestors. It is far
// cheaper than Move and as correct, but queries slow down as leaves stray, so
// it suits many small moves with a Rebuild now and then.
func (t *Tree) Nudge(l Leaf, box geom.Box) {
	nodes := t.nodes
	nodes[l].box = box
	for i := nodes[l].parent; i != 0; i = nodes[i].parent {
		wider := union(&nodes[i].box, &box)
		if wider == nodes[i].box {
			return
		}
		nodes[i].box = wider
	}
}

func (t *Tree) alloc(n node) int32 {
	if i := t.free; i != 0 {
		t.free = t.nodes[i].parent
		t.nodes[i] = n
		return i
	}
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{height: unused})
	}
	t.nodes = append(t.nodes, n)
	return int32(len(t.nodes) - 1)
}

func (t *Tree) release(i int32) {
	t.nodes[i] = node{parent: t.free, height: unused}
	t.free = i
}

// replace puts a node where old was under parent.
func (t *Tree) replace(parent, old, i int32) {
	t.nodes[i].parent = parent
	switch p := &t.nodes[parent]; {
	case parent == 0:
		t.root = i
	case p.left == old:
		p.left = i
	default:
		p.right = i
	}
}

func (t *Tree) link(leaf int32) {
	if t.root == 0 {
		t.root = leaf
		return
	}
	sibling := t.sibling(&t.nodes[leaf].box)
	pair := t.alloc(node{left: sibling, right: leaf})
	t.replace(t.nodes[sibling].parent, sibling, pair)
	t.nodes[sibling].parent, t.nodes[leaf].parent = pair, pair
	t.mend(pair)
}

func (t *Tree) unlink(leaf int32) {
	n := &t.nodes[leaf]
	if n.height != 0 {
		panic("bvh: the leaf is not in the tree; forget a Leaf once it is removed")
	}
	pair := n.parent
	n.parent = 0
	if pair == 0 {
		if t.root == leaf {
			t.root = 0
		}
		return
	}
	p := t.nodes[pair]
	t.replace(p.parent, pair, p.left^p.right^leaf)
	t.release(pair)
	t.mend(p.parent)
}

// sibling picks the node to pair a box with. Pairing costs the area of the new
// parent plus the growth of every ancestor; the search follows the child with
// the lower bound on that cost, while the bound is under the best cost so far.
func (t *Tree) sibling(box *geom.Box) int32 {
	nodes, own := t.nodes, area(*box)
	i := t.root
	best, bestCost := i, area(union(&nodes[i].box, box))
	growth := bestCost - area(nodes[i].box)
	for nodes[i].left != 0 {
		var next int32
		var nextBound, nextGrowth, nextGap float32
		for _, c := range [2]int32{nodes[i].left, nodes[i].right} {
			n := &nodes[c]
			cost := growth + area(union(&n.box, box))
			if cost <= bestCost {
				best, bestCost = c, cost
			}
			if n.left == 0 {
				continue
			}
			grown := cost - area(n.box)
			gap := n.box.Min.Add(n.box.Max).Sub(box.Min).Sub(box.Max).LenSq()
			if bound := grown + own; next == 0 || bound < nextBound || bound == nextBound && gap < nextGap {
				next, nextBound, nextGrowth, nextGap = c, bound, grown, gap
			}
		}
		if next == 0 || nextBound > bestCost {
			break
		}
		i, growth = next, nextGrowth
	}
	return best
}

// mend refits and rotates from a branch up, until nothing changes.
func (t *Tree) mend(i int32) {
	for i != 0 {
		n := &t.nodes[i]
		box, height := n.box, n.height
		t.rotate(i)
		t.fit(n)
		if n.box == box && n.height == height {
			return
		}
		i = n.parent
	}
}

func (t *Tree) fit(n *node) {
	l, r := &t.nodes[n.left], &t.nodes[n.right]
	n.box, n.height = union(&l.box, &r.box), 1+max(l.height, r.height)
}

// rotate swaps a child of a branch with one of its nephews, if that rights a
// lean or saves area.
func (t *Tree) rotate(i int32) {
	nodes := t.nodes
	var down, up int32
	var saved float32
	l, r := nodes[i].left, nodes[i].right
	for range 2 {
		l, r = r, l
		uncle, parent := &nodes[l], &nodes[r]
		if parent.left == 0 {
			continue
		}
		a, b := parent.left, parent.right
		if parent.height-uncle.height > lean {
			if nodes[b].height > nodes[a].height {
				a = b
			}
			down, up = l, a
			break
		}
		was := area(parent.box)
		for range 2 {
			a, b = b, a
			stays := &nodes[b]
			s := was - area(union(&uncle.box, &stays.box))
			if s > saved && max(uncle.height, stays.height)-nodes[a].height < lean {
				down, up, saved = l, a, s
			}
		}
	}
	if down != 0 {
		parent := nodes[up].parent
		t.replace(i, down, up)
		t.replace(parent, up, down)
		if p := &nodes[parent]; nodes[p.left^p.right^down].height-nodes[down].height > lean {
			t.rotate(parent)
		}
		t.fit(&nodes[parent])
	}
}

func union(a, b *geom.Box) geom.Box {
	return geom.Box{
		Min: geom.Vec3{X: min(a.Min.X, b.Min.X), Y: min(a.Min.Y, b.Min.Y), Z: min(a.Min.Z, b.Min.Z)},
		Max: geom.Vec3{X: max(a.Max.X, b.Max.X), Y: max(a.Max.Y, b.Max.Y), Z: max(a.Max.Z, b.Max.Z)},
	}
}

// area returns half a box's surface, which is as its chance of being met.
func area(b geom.Box) float32 {
	x, y, z := b.Max.X-b.Min.X, b.Max.Y-b.Min.Y, b.Max.Z-b.Min.Z
	return x*y + z*(x+y)
}
