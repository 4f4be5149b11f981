package grid

import "math"

// Point is a place in units of cells. Cell [0, 0] spans 0 to 1 each way.
type Point struct{ X, Y float64 }

// Center returns the middle of a cell.
func Center(c Cell) Point { return Point{float64(c[0]) + 0.5, float64(c[1]) + 0.5} }

// Cell returns the cell that holds a point. For a NaN, it is outside any grid.
func (p Point) Cell() Cell { return Cell{floor(p.X), floor(p.Y)} }

func floor(v float64) int {
	const far = 1 << 30
	if !(v > -far) {
		return -far
	} else if v > far {
		return far
	}
	return int(math.Floor(v))
}

func (p Point) distanceSq(q Point) float64 {
	dx, dy := p.X-q.X, p.Y-q.Y
	return float64(dx*dx) + float64(dy*dy)
}

// Distance returns the length of the line between two points.
func (p Point) Distance(q Point) float64 { return math.Sqrt(p.distanceSq(q)) }

// within is the value from low to high that is nearest to v, or low for a NaN.
func within(v, low, high float64) float64 {
	if !(v > low) {
		return low
	} else if v > high {
		return high
	}
	return v
}

// clamp returns the nearest point that lies in one of the grid's cells.
func (g *Grid) clamp(p Point) Point {
	return Point{within(p.X, 0, float64(g.width)-skin), within(p.Y, 0, float64(g.height)-skin)}
}

// skin is the overlap with a wall that does not count, since callers round points.
const skin = 1.0 / 512

// The range of a Walker's margin.
const (
	MinMargin = 4 * skin
	MaxMargin = 0.5 - 4*skin
)

// Walker is a square that moves freely over the open cells. It fits any one of them.
type Walker struct {
	*Grid
	Margin float64 // half its side
}

// Nearest returns a place near p where the walker fits: p itself if it does
// there. It returns false if no cell is open.
func (w Walker) Nearest(p Point) (Point, bool) {
	c, ok := w.nearestOpen(p)
	if !ok {
		return p, false
	}
	middle, slack := Center(c), 0.5-w.Margin
	x, y := within(p.X-middle.X, skin-0.5, 0.5-skin), within(p.Y-middle.Y, skin-0.5, 0.5-skin)
	if p.Cell() == c {
		x, y = p.X-middle.X, p.Y-middle.Y
	}
	// It may overlap a neighbour in its row, one in its column, and the one between those.
	beside, below := c[0]+int(math.Copysign(1, x)), c[1]+int(math.Copysign(1, y))
	overX, overY := math.Abs(x) > slack+skin/2, math.Abs(y) > slack+skin/2
	backX, backY := overX && !w.Open(Cell{beside, c[1]}), overY && !w.Open(Cell{c[0], below})
	if overX && overY && !backX && !backY && !w.Open(Cell{beside, below}) {
		backX = math.Abs(x) < math.Abs(y)
		backY = !backX
	}
	if backX {
		x = math.Copysign(slack, x)
	}
	if backY {
		y = math.Copysign(slack, y)
	}
	return Point{middle.X + x, middle.Y + y}, true
}

// Clear reports whether the walker can go straight from one point to another.
func (w Walker) Clear(from, to Point) bool { return w.sweep(from, to, math.MaxFloat32) }

// sweep is Clear over cells that cost no more than dearest.
func (w Walker) sweep(a, b Point, dearest float32) bool {
	if a.Y > b.Y {
		a, b = b, a
	}
	r := w.Margin - skin
	top, bottom, slope := floor(a.Y-r), floor(b.Y+r), (b.X-a.X)/(b.Y-a.Y)
	if top < 0 || bottom < 0 || bottom >= w.height {
		return false
	}
	weigh := dearest != math.MaxFloat32 && !w.uniform()
	for y := top; y <= bottom; y++ {
		// The part of the line along which the walker overlaps this row.
		left, right := a.X, b.X
		if enter := float64(y) - r; enter > a.Y {
			left += float64((enter - a.Y) * slope)
		}
		if leave := float64(y+1) + r; leave < b.Y {
			right -= float64((b.Y - leave) * slope)
		}
		if left > right {
			left, right = right, left
		}
		first, last := floor(left-r), floor(right+r)
		if first < 0 || last < 0 || last >= w.width {
			return false
		}
		if wall := nextBit(w.rows.line(y + 1)[:(last+1)>>6+1], first+1, blocked); wall >= 0 && wall <= last+1 {
			return false
		}
		for x := first; weigh && x <= last; x++ {
			if w.costs[w.index(Cell{x, y})] > dearest {
				return false
			}
		}
	}
	return true
}

// Move goes from a point towards another, sliding along walls, and returns where that ends.
func (w Walker) Move(from, to Point) Point {
	if w.Clear(from, to) {
		return to
	}
	p, ok := w.Nearest(from)
	length := from.Distance(to)
	if !ok || !(length > 0) || math.IsInf(length, 0) {
		return p
	}
	const stride = 0.25 // short enough to meet one line of cells at a time
	steps := math.Ceil(length / stride)
	dx, dy := (to.X-from.X)/steps, (to.Y-from.Y)/steps
	for range int(min(steps, float64(w.width+w.height)/stride)) {
		before := p
		p.X = w.slide(&w.columns, p.X, p.Y, dx)
		p.Y = w.slide(&w.rows, p.Y, p.X, dy)
		if p == before {
			break
		}
	}
	return p
}

// slide moves one coordinate by a short step, across the lines of a board, as far as it can.
func (w Walker) slide(b *board, along, across, step float64) float64 {
	reach, r := math.Copysign(w.Margin, step), w.Margin-skin
	line := floor(along + step + reach)
	if b.isOpen(line+1, floor(across-r)+1) && b.isOpen(line+1, floor(across+r)+1) {
		return along + step
	}
	return float64(line) + 0.5 - math.Copysign(0.5, step) - reach
}

// Random returns a point within radius of center that can be walked to from
// there. It takes a few straight walks, and ends at one of their ends.
func (w Walker) Random(center Point, radius float64, seed uint64) (Point, bool) {
	const tries = 12
	p, ok := w.Nearest(center)
	if !ok {
		return p, false
	}
	draw := func() float64 {
		seed = Mix(seed)
		return float64(int64(seed)) / (1 << 63)
	}
	center, radius = p, within(radius, 0, float64(w.width+w.height))
	for range tries {
		x, y := draw(), draw()
		if float64(x*x)+float64(y*y) > 1 {
			continue
		}
		aim := Point{center.X + float64(x*radius), center.Y + float64(y*radius)}
		if end := w.Move(p, aim); end == aim {
			return end, true
		} else if end.Distance(center) <= radius {
			p = end
		}
	}
	return p, true
}
