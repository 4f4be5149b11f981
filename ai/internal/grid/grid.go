// Package grid finds ways over a rectangle of cells, each blocked or with a cost.
//
// A step goes to one of eight neighbours, and a diagonal one needs both cells
// beside it open. It costs its length times the mean of its two cells' costs.
// Every result depends on the costs alone, not on how they came to be.
package grid

import "math"

// Cell is a column and a row.
type Cell = [2]int

// diagonal is the square root of 2 to 30 bits. Sums of it are exact, so ways of
// the same length tie exactly.
const diagonal = 1518500250.0 / (1 << 30)

// Grid holds the cells inside a border of blocked ones, which spares searches
// their tests of bounds. Any number of goroutines may query it while none changes it.
type Grid struct {
	width, height int
	stride        int
	costs         []float32 // 0 is blocked
	rows, columns board
	counts        map[float32]int // of the open cells, by cost
	cheapest      float32
	digest        uint64
}

// New returns a grid whose cell i, in reading order, has cost(i).
func New(width, height int, cost func(i int) float32) *Grid {
	g := &Grid{
		width: width, height: height, stride: width + 2, costs: make([]float32, (width+2)*(height+2)),
		rows: newBoard(height+2, width+2), columns: newBoard(width+2, height+2),
		counts: map[float32]int{}, digest: Mix(uint64(width)<<32 | uint64(height)),
	}
	last, run := float32(0), 0
	for y := range height {
		for x := range width {
			c, at := cost(y*width+x), g.index(Cell{x, y})
			if c == 0 {
				continue
			} else if c != last {
				g.count(last, run)
				last, run = c, 0
			}
			run++
			g.costs[at] = c
			g.digest += cellDigest(at, c)
			g.rows.flip(y+1, x+1)
			g.columns.flip(x+1, y+1)
		}
	}
	g.count(last, run)
	g.rows.markAll()
	g.columns.markAll()
	return g
}

// Size returns the numbers of columns and rows.
func (g *Grid) Size() (width, height int) { return g.width, g.height }

// Digest is a hash of the size and all costs.
func (g *Grid) Digest() uint64 { return g.digest }

// Holds reports whether a cell lies in the grid.
func (g *Grid) Holds(c Cell) bool { return uint(c[0]) < uint(g.width) && uint(c[1]) < uint(g.height) }

// Cost returns a cell's cost, which is 0 if it is blocked or outside.
func (g *Grid) Cost(c Cell) float32 {
	if !g.Holds(c) {
		return 0
	}
	return g.costs[g.index(c)]
}

// Open reports whether a cell can be entered.
func (g *Grid) Open(c Cell) bool { return g.Cost(c) != 0 }

// Set changes the cost of a cell that lies in the grid.
func (g *Grid) Set(c Cell, cost float32) {
	at := g.index(c)
	old := g.costs[at]
	if old == cost {
		return
	}
	g.costs[at] = cost
	g.digest += cellDigest(at, cost) - cellDigest(at, old)
	g.count(cost, 1)
	g.count(old, -1)
	if old == 0 || cost == 0 {
		x, y := c[0]+1, c[1]+1
		g.rows.flip(y, x)
		g.rows.markAround(y, x)
		g.columns.flip(x, y)
		g.columns.markAround(x, y)
	}
}

// count adds n to the number of cells with a cost.
func (g *Grid) count(cost float32, n int) {
	if cost == 0 {
		return
	}
	if g.counts[cost] += n; g.counts[cost] > 0 {
		g.lower(cost)
		return
	}
	if delete(g.counts, cost); cost == g.cheapest {
		g.cheapest = 0
		for c := range g.counts {
			g.lower(c)
		}
	}
}

func (g *Grid) lower(cost float32) {
	if g.cheapest == 0 || cost < g.cheapest {
		g.cheapest = cost
	}
}

// uniform reports whether all open cells cost the same.
func (g *Grid) uniform() bool { return len(g.counts) <= 1 }

func (g *Grid) index(c Cell) int { return (c[1]+1)*g.stride + c[0] + 1 }

func (g *Grid) cell(at int) Cell {
	y := int(uint32(at) / uint32(g.stride))
	return Cell{at - y*g.stride - 1, y - 1}
}

// Measure returns the length and the cost of a path of neighbouring cells.
func (g *Grid) Measure(path []Cell) (length, cost float64) {
	for i := 1; i < len(path); i++ {
		a, b, step := path[i-1], path[i], 1.0
		if a[0] != b[0] && a[1] != b[1] {
			step = math.Sqrt2
		}
		length += step
		cost += stepCost(step, g.costs[g.index(a)], g.costs[g.index(b)])
	}
	return length, cost
}

func stepCost(length float64, from, to float32) float64 {
	return float64(length * (float64(from) + float64(to)) / 2)
}

// directions lists the straight steps, and then the diagonal ones.
var directions = [8]Cell{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}

const straightDirections = 4

// moves returns a bit for each of the directions in which a cell can be left.
func (g *Grid) moves(at int) (set uint8) {
	open := func(at int) uint8 {
		if g.costs[at] != 0 {
			return 1
		}
		return 0
	}
	below, above := at+g.stride, at-g.stride
	e, w, s, n := open(at+1), open(at-1), open(below), open(above)
	return e | w<<1 | s<<2 | n<<3 | e&s&open(below+1)<<4 | w&s&open(below-1)<<5 | e&n&open(above+1)<<6 | w&n&open(above-1)<<7
}

// offsets returns what each of the directions adds to an index.
func (g *Grid) offsets() (offsets [8]int) {
	for i, d := range directions {
		offsets[i] = d[1]*g.stride + d[0]
	}
	return offsets
}

func stepLength(direction int) float64 {
	if direction < straightDirections {
		return 1
	}
	return diagonal
}

// octile is the length of the shortest way over open ground.
func octile(dx, dy int) float64 {
	dx, dy = abs(dx), abs(dy)
	return float64(max(dx, dy)) + float64((diagonal-1)*float64(min(dx, dy)))
}

func abs(n int) int { return max(n, -n) }

func sign(n int) int { return max(-1, min(n, 1)) }

func cellDigest(at int, cost float32) uint64 {
	if cost == 0 {
		return 0
	}
	return Mix(uint64(at)<<32 | uint64(math.Float32bits(cost)))
}

// Mix scrambles a number, as SplitMix64 does.
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
