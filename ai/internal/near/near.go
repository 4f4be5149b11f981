// Package near finds the points near a place. An index is rebuilt from nothing
// whenever its points move, in time proportional to their number.
package near

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
)

// Hit is a point that a query found. Hits come nearest first, and among equals
// by Index, so they depend neither on the size of the cells nor on the table's.
type Hit struct {
	Index      int32 // in the slice given to Build
	DistanceSq float32
}

func (h Hit) before(o Hit) bool {
	return h.DistanceSq < o.DistanceSq || h.DistanceSq == o.DistanceSq && h.Index < o.Index
}

// Index sorts points into square columns by X and Z. The table of columns wraps
// round, so that it needs no bounds and a row of neighbours is one run of memory.
// Distances count all three axes. The zero value is empty. Any number of
// goroutines may query it at once.
type Index struct {
	cell, scale  float32
	width, depth int     // powers of two
	starts       []int32 // of each column in items
	items        []item
	columns      []int32 // of each point, or -1
}

type item struct {
	at    geom.Vec3
	index int32
}

// Len returns the number of points that can be found.
func (x *Index) Len() int { return len(x.items) }

func (x *Index) coordinate(v float32) int {
	const most = 1 << 29
	return int(math.Floor(float64(geom.Clamp(v*x.scale, -most, most))))
}

// Build replaces the points, leaving out any that is not finite. Queries are
// fastest with cells about as wide as their usual radius.
func (x *Index) Build(points []geom.Vec3, cell float32) {
	if !(cell >= 1e-6 && cell <= 1e12) {
		cell = 1
	}
	x.cell, x.scale = cell, 1/cell
	box, count := geom.EmptyBox(), 0
	for _, p := range points {
		if p.IsFinite() {
			box, count = box.Extend(p), count+1
		}
	}
	x.items = slices.Grow(x.items[:0], len(points))[:count]
	x.columns = slices.Grow(x.columns[:0], len(points))[:len(points)]
	if count == 0 {
		for i := range x.columns {
			x.columns[i] = -1
		}
		return
	}
	most := 4*count + 16
	side := func(lo, hi float32) int {
		n, cells := 1, x.coordinate(hi)-x.coordinate(lo)
		for n <= cells && n < most {
			n *= 2
		}
		return n
	}
	x.width, x.depth = side(box.Min.X, box.Max.X), side(box.Min.Z, box.Max.Z)
	for x.width*x.depth > most {
		if x.width > x.depth {
			x.width /= 2
		} else {
			x.depth /= 2
		}
	}
	// Room for the largest table, so that points that spread out allocate nothing.
	x.starts = slices.Grow(x.starts[:0], most+2)[:x.width*x.depth+2]
	clear(x.starts)
	for i, p := range points {
		x.columns[i] = -1
		if p.IsFinite() {
			c := x.coordinate(p.Z)&(x.depth-1)*x.width + x.coordinate(p.X)&(x.width-1)
			x.columns[i] = int32(c)
			x.starts[c+2]++
		}
	}
	for c := 2; c < len(x.starts); c++ {
		x.starts[c] += x.starts[c-1]
	}
	// Filling a column moves its cursor to the start of the next.
	for i, c := range x.columns {
		if c >= 0 {
			x.items[x.starts[c+1]] = item{points[i], int32(i)}
			x.starts[c+1]++
		}
	}
}

// ByPlace appends the indices of all the points given to Build, column by column,
// and then of those that were left out. Queries made in this order find what
// they need in the cache.
func (x *Index) ByPlace(order []int32) []int32 {
	for _, it := range x.items {
		order = append(order, it.index)
	}
	for i, c := range x.columns {
		if c < 0 {
			order = append(order, int32(i))
		}
	}
	return order
}

// Within appends the points at most a radius from a centre.
func (x *Index) Within(hits []Hit, center geom.Vec3, radius float32) []Hit {
	from := len(hits)
	hits = x.Gather(hits, center, radius)
	Sort(hits[from:])
	return hits
}

// Nearest appends the first k that Within would. The radius may be infinite.
func (x *Index) Nearest(hits []Hit, center geom.Vec3, radius float32, k int) []Hit {
	const few = 32 // up to here, insertion beats sorting
	if k <= 0 || len(x.items) == 0 || !center.IsFinite() {
		return hits
	}
	from, k := len(hits), min(k, len(x.items))
	first := x.cell
	if radius <= 1.5*x.cell { // a smaller circle would take in much the same columns
		first = radius
	}
	for reach := first; ; reach = min(radius, 2*reach) {
		if hits = hits[:from]; k > few {
			hits = x.Within(hits, center, reach)
		} else {
			hits = x.best(hits, center, reach, k)
		}
		if len(hits)-from >= k || !(reach < radius) {
			return hits[:min(len(hits), from+k)]
		}
	}
}

func (x *Index) best(hits []Hit, center geom.Vec3, radius float32, k int) []Hit {
	from, limit := len(hits), radius*radius
	x.runs(center, radius, func(run []item) {
		for _, it := range run {
			h := Hit{it.index, it.at.Sub(center).LenSq()}
			if h.DistanceSq > limit {
				continue
			}
			if len(hits)-from < k {
				hits = append(hits, h)
			} else if !h.before(hits[len(hits)-1]) {
				continue
			}
			i := len(hits) - 1
			for ; i > from && h.before(hits[i-1]); i-- {
				hits[i] = hits[i-1]
			}
			if hits[i] = h; len(hits)-from == k {
				limit = hits[len(hits)-1].DistanceSq
			}
		}
	})
	return hits
}

// runs visits, once each, all the items that may be within a radius.
func (x *Index) runs(center geom.Vec3, radius float32, visit func([]item)) {
	if len(x.items) == 0 || !(radius >= 0) || !center.IsFinite() {
		return
	}
	radius *= 1 + 1e-6 // a distance may round down to the radius
	left, top := x.coordinate(center.X-radius), x.coordinate(center.Z-radius)
	across := min(x.coordinate(center.X+radius)-left+1, x.width)
	down := min(x.coordinate(center.Z+radius)-top+1, x.depth)
	left &= x.width - 1
	for z := top; z < top+down; z++ {
		row := x.starts[z&(x.depth-1)*x.width:]
		visit(x.items[row[left]:row[min(left+across, x.width)]])
		if over := left + across - x.width; over > 0 {
			visit(x.items[row[0]:row[over]])
		}
	}
}
