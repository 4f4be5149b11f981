package grid

import (
	"math"
	"math/bits"
	"slices"
)

// Field holds the cheapest way from every cell to one goal. The zero value is ready to be filled.
type Field struct {
	grid    *Grid
	digest  uint64
	goal    Cell
	limit   float64
	costs   []float64 // of the whole way; infinite if there is none
	lengths []float32
	steps   []uint8 // the direction by which the flood from the goal arrived
	queue   queue
	lines   [2]line
}

// line is a queue in order of arrival.
type line struct {
	entries []entry
	head    int
}

func (l *line) first() float64 {
	if l.head == len(l.entries) {
		return math.Inf(1)
	}
	return l.entries[l.head].total
}

func (l *line) pop() entry {
	e := l.entries[l.head]
	if l.head++; l.head >= 1024 && 2*l.head >= len(l.entries) {
		l.entries, l.head = append(l.entries[:0], l.entries[l.head:]...), 0
	}
	return e
}

// Fill works out the ways that cost no more than limit, unless it holds them already.
func (f *Field) Fill(g *Grid, goal Cell, limit float64) {
	if f.grid == g && f.digest == g.digest && f.goal == goal && f.limit == limit {
		return
	}
	n := len(g.costs)
	f.grid, f.digest, f.goal, f.limit = g, g.digest, goal, limit
	f.costs, f.steps = slices.Grow(f.costs[:0], n)[:n], slices.Grow(f.steps[:0], n)[:n]
	f.lengths = slices.Grow(f.lengths[:0], n)[:n]
	f.costs[0] = math.Inf(1)
	for done := 1; done < n; done *= 2 {
		copy(f.costs[done:], f.costs[:done])
	}
	if g.Open(goal) {
		f.flood()
	}
}

// flood is Dijkstra's search. Where all cells cost the same, the cells reached by
// straight steps come in order of cost, as do the others, so two lines replace the heap.
func (f *Field) flood() {
	g := f.grid
	offsets, uniform := g.offsets(), g.uniform()
	e := entry{at: int32(g.index(f.goal))}
	f.costs[e.at], f.lengths[e.at] = 0, 0
	for more := true; more; e, more = f.next() {
		at := int(e.at)
		if e.total > f.costs[at] {
			continue
		}
		for moves := g.moves(at); moves != 0; moves &= moves - 1 {
			i := bits.TrailingZeros8(moves) & 7
			next := at + offsets[i]
			if f.costs[next] <= e.total {
				continue
			}
			cost := e.total + stepCost(stepLength(i), g.costs[at], g.costs[next])
			if cost >= f.costs[next] || cost > f.limit {
				continue
			}
			f.costs[next], f.lengths[next], f.steps[next] = cost, f.lengths[at]+float32(stepLength(i)), uint8(i)
			if reached := (entry{total: cost, at: int32(next)}); uniform {
				l := &f.lines[i/straightDirections]
				l.entries = append(l.entries, reached)
			} else {
				f.queue.push(reached)
			}
		}
	}
}

func (f *Field) next() (entry, bool) {
	switch straight, slanted := f.lines[0].first(), f.lines[1].first(); {
	case len(f.queue) > 0:
		return f.queue.pop(), true
	case slanted < straight:
		return f.lines[1].pop(), true
	case !math.IsInf(straight, 1):
		return f.lines[0].pop(), true
	}
	return entry{}, false
}

// Cost returns the cost of the way from a cell, or false if the field has none.
func (f *Field) Cost(c Cell) (float64, bool) {
	if !f.grid.Holds(c) {
		return 0, false
	}
	cost := f.costs[f.grid.index(c)]
	return cost, !math.IsInf(cost, 1)
}

// Next returns the cell after one that has a way. After the goal comes the goal.
func (f *Field) Next(c Cell) Cell {
	if c == f.goal {
		return c
	}
	d := directions[f.steps[f.grid.index(c)]]
	return Cell{c[0] - d[0], c[1] - d[1]}
}

// lookAhead is the most cells by which Ahead cuts across the way.
const lookAhead = 8

// Ahead returns a place a few cells along the way that a walker at p can go straight
// to, and the length of the whole way through there. That ends at goal, a point in
// the goal's cell. It returns false if the field has no way from p.
func (f *Field) Ahead(w Walker, p, goal Point) (aim Point, length float64, ok bool) {
	way := [lookAhead + 1]Cell{p.Cell()}
	if _, ok := f.Cost(way[0]); !ok {
		return p, 0, false
	}
	n, cost := 0, w.Cost(way[0])
	for ; n < lookAhead && way[n] != f.goal && w.Cost(way[n]) == cost; n++ {
		way[n+1] = f.Next(way[n])
	}
	for ; ; n /= 2 {
		dearest := cost
		if n <= 1 {
			dearest = math.MaxFloat32
		}
		if way[n] == f.goal && w.sweep(p, goal, dearest) {
			return goal, p.Distance(goal), true
		} else if aim = Center(way[n]); n == 0 || w.sweep(p, aim, dearest) {
			return aim, p.Distance(aim) + float64(f.lengths[w.index(way[n])]) + Center(f.goal).Distance(goal), true
		}
	}
}
