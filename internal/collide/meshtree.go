package collide

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
)

const (
	meshLeaf = 4  // the most triangles in a leaf
	meshBins = 12 // one more than the cuts that are tried
	// meshDepth bounds the tree's height: from half of it down, nodes are halved by count.
	meshDepth = 64
)

// meshItem is a triangle being sorted into the tree.
type meshItem struct {
	box      geom.Box
	triangle meshTriangle
}

// meshBin is a set of triangles, by its bounds and its size.
type meshBin struct {
	box   geom.Box
	count int
}

func (b *meshBin) add(box *geom.Box, count int) {
	if count == 0 {
		return
	}
	if b.count += count; b.count == count {
		b.box = *box
		return
	}
	lo, hi := &b.box.Min, &b.box.Max
	lo.X, lo.Y, lo.Z = min(lo.X, box.Min.X), min(lo.Y, box.Min.Y), min(lo.Z, box.Min.Z)
	hi.X, hi.Y, hi.Z = max(hi.X, box.Max.X), max(hi.Y, box.Max.Y), max(hi.Z, box.Max.Z)
}

// cost is as the number of triangles that a random ray would have to try.
func (b *meshBin) cost() float64 {
	s := widen(b.box.Size())
	return float64(s.dot(vec{s.y, s.z, s.x}) * float64(b.count))
}

func (m *mesh) build(items []meshItem) {
	m.nodes = make([]meshNode, 0, len(items)*3/4+1)
	m.branch(items, 0, 0, boxOfItems(items))
	m.triangles = make([]meshTriangle, len(items))
	for i := range items {
		m.triangles[i] = items[i].triangle
	}
	m.nodes, m.points = slices.Clone(m.nodes), slices.Clone(m.points) // lets go of the spare room
}

func boxOfItems(items []meshItem) geom.Box {
	var all meshBin
	for i := range items {
		all.add(&items[i].box, 1)
	}
	return all.box
}

// branch appends the subtree of some items, which start at first among all.
func (m *mesh) branch(items []meshItem, first, depth int, box geom.Box) {
	at := len(m.nodes)
	if len(items) <= meshLeaf {
		m.nodes = append(m.nodes, meshNode{box, uint32(first), uint32(len(items))})
		return
	}
	m.nodes = append(m.nodes, meshNode{box: box})
	var left, right meshBin
	if depth < meshDepth/2 {
		left, right = splitItems(items)
	}
	if left.count == 0 {
		left.count = len(items) / 2
		left.box, right.box = boxOfItems(items[:left.count]), boxOfItems(items[left.count:])
	}
	m.branch(items[:left.count], first, depth+1, left.box)
	m.nodes[at].index = uint32(len(m.nodes))
	m.branch(items[left.count:], first+left.count, depth+1, right.box)
}

// splitItems cuts across the axis along which the items spread most, where
// that costs least, and moves those of the left to the front. Both sides are
// empty if there is no such cut.
func splitItems(items []meshItem) (left, right meshBin) {
	// A sample is enough to place the bins, as the outer two take all that is beyond.
	var centers meshBin
	for i := 0; i < len(items); i += 1 + len(items)/256 {
		c := items[i].box.Min.Add(items[i].box.Max)
		centers.add(&geom.Box{Min: c, Max: c}, 1)
	}
	spread, axis := centers.box.Size().Mgl(), 0
	for a := range spread {
		if spread[a] > spread[axis] {
			axis = a
		}
	}
	if spread[axis] < 1e-20 {
		return left, right
	}
	start, scale := centers.box.Min.Mgl()[axis], meshBins/spread[axis]
	binOf := func(b *geom.Box) int {
		c := b.Min.X + b.Max.X
		switch axis {
		case 1:
			c = b.Min.Y + b.Max.Y
		case 2:
			c = b.Min.Z + b.Max.Z
		}
		return int(clamp64(float64((c-start)*scale), 0, meshBins-1))
	}
	var bins [meshBins]meshBin
	for i := range items {
		bins[binOf(&items[i].box)].add(&items[i].box, 1)
	}
	after := bins
	for b := meshBins - 2; b > 0; b-- {
		after[b].add(&after[b+1].box, after[b+1].count)
	}
	var before meshBin
	cut, least := 0, math.Inf(1)
	for b := 1; b < meshBins; b++ {
		before.add(&bins[b-1].box, bins[b-1].count)
		if cost := before.cost() + after[b].cost(); cost < least && before.count > 0 && after[b].count > 0 {
			cut, least, left, right = b, cost, before, after[b]
		}
	}
	for i, j := 0, left.count; i < left.count; i++ {
		for binOf(&items[i].box) >= cut {
			items[i], items[j] = items[j], items[i]
			j++
		}
	}
	return left, right
}
