package grid

import (
	"math"
	"math/bits"
	"slices"
)

// Scratch is the working memory of one goroutine's queries. The zero value is
// ready, and serves any number of grids.
type Scratch struct {
	nodes []node
	stamp uint32 // of the nodes that wait in this search; one more marks those expanded
	queue queue
	seen  []uint64 // like a board of rows
	spans []span
	way   []Cell
	kept  []int
}

// node is what a search knows of a cell.
type node struct {
	cost   float64
	parent int32
	stamp  uint32
}

// begin starts a search from one cell.
func (s *Scratch) begin(g *Grid, start int) {
	if len(s.nodes) < len(g.costs) || s.stamp > math.MaxUint32-4 {
		s.nodes, s.stamp = make([]node, len(g.costs)), 0
	}
	s.stamp += 2
	s.nodes[start] = node{0, int32(start), s.stamp}
	s.queue = append(s.queue[:0], entry{at: int32(start)})
}

// improves reports whether a cost is the best yet for a cell not yet expanded.
func (s *Scratch) improves(at int, cost float64) bool {
	n := &s.nodes[at]
	return n.stamp < s.stamp || n.stamp == s.stamp && cost < n.cost
}

func (s *Scratch) enqueue(at, parent int, cost, rest float64) {
	s.nodes[at] = node{cost, int32(parent), s.stamp}
	s.queue.push(entry{cost + rest, float32(rest), int32(at)})
}

// next returns the most promising cell not yet expanded, or -1.
func (s *Scratch) next() int {
	for len(s.queue) > 0 {
		if at := s.queue.pop().at; s.nodes[at].stamp == s.stamp {
			s.nodes[at].stamp++
			return int(at)
		}
	}
	return -1
}

// Path appends every cell of a cheapest way, with both its ends. If there is no
// way it appends nothing, and returns false.
func (g *Grid) Path(s *Scratch, dst []Cell, from, to Cell) ([]Cell, bool) {
	// Even where costs differ, jumping is the quick way to learn that there is no way.
	if !g.Open(from) || !g.Open(to) || !g.jumpSearch(s, from, to) {
		return dst, false
	}
	if !g.uniform() {
		g.stepSearch(s, from, to)
	}
	first, c := len(dst), to
	for dst = append(dst, c); c != from; {
		// From a parent the way runs diagonally and then straight; this is its reverse.
		parent := g.cell(int(s.nodes[g.index(c)].parent))
		for c != parent {
			d := lastStep(parent, c)
			c = Cell{c[0] - d[0], c[1] - d[1]}
			dst = append(dst, c)
		}
	}
	slices.Reverse(dst[first:])
	return dst, true
}

// lastStep returns the step by which a way that runs diagonally and then straight arrives.
func lastStep(from, to Cell) Cell {
	switch dx, dy := to[0]-from[0], to[1]-from[1]; {
	case abs(dx) > abs(dy):
		return Cell{sign(dx), 0}
	case abs(dx) < abs(dy):
		return Cell{0, sign(dy)}
	default:
		return Cell{sign(dx), sign(dy)}
	}
}

// PathTowards is Path from the open cell nearest to from, to the cell nearest to
// to that can be reached. It appends nothing only if no cell is open.
func (g *Grid) PathTowards(s *Scratch, dst []Cell, from, to Cell) []Cell {
	from, ok := g.nearestOpen(Center(from))
	if !ok {
		return dst
	}
	if dst, ok = g.Path(s, dst, from, to); !ok {
		dst, _ = g.Path(s, dst, from, g.nearestReachable(s, from, to))
	}
	return dst
}

// stepSearch is A* from neighbour to neighbour, for a goal that can be reached.
func (g *Grid) stepSearch(s *Scratch, from, to Cell) {
	s.begin(g, g.index(from))
	goal, offsets, cheapest := g.index(to), g.offsets(), float64(g.cheapest)
	for at := s.next(); at != goal; at = s.next() {
		c, soFar := g.cell(at), s.nodes[at].cost
		for moves := g.moves(at); moves != 0; moves &= moves - 1 {
			i := bits.TrailingZeros8(moves) & 7
			next := at + offsets[i]
			if cost := soFar + stepCost(stepLength(i), g.costs[at], g.costs[next]); s.improves(next, cost) {
				s.enqueue(next, at, cost, float64(cheapest*octile(c[0]+directions[i][0]-to[0], c[1]+directions[i][1]-to[1])))
			}
		}
	}
}
