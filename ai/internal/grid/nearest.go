package grid

import (
	"math"
	"slices"
)

// span is a run of open cells in a row, in places that count the border.
type span struct{ line, first, last int }

// nearestReachable floods from an open cell, a run at a time, and returns the
// cell nearest to to. Of two as near, it takes the one nearer to from. Straight
// steps reach all there is, since no diagonal one cuts a corner.
func (g *Grid) nearestReachable(s *Scratch, from, to Cell) Cell {
	words := g.rows.words
	s.seen = slices.Grow(s.seen[:0], len(g.rows.open))[:len(g.rows.open)]
	clear(s.seen)
	// visit returns the end of the run around an open place. A run's first bit marks it as seen.
	visit := func(line, place int) int {
		row := g.rows.line(line)
		run := span{line, previousBit(row, place, blocked) + 1, nextBit(row, place, blocked) - 1}
		if word, bit := &s.seen[line*words+run.first>>6], uint64(1)<<(run.first&63); *word&bit == 0 {
			*word |= bit
			s.spans = append(s.spans, run)
		}
		return run.last
	}
	s.spans = s.spans[:0]
	visit(from[1]+1, from[0]+1)
	goal, start := Center(to), Center(from)
	best, least := from, start.distanceSq(goal)
	for len(s.spans) > 0 {
		run := s.spans[len(s.spans)-1]
		s.spans = s.spans[:len(s.spans)-1]
		c := Cell{max(run.first-1, min(to[0], run.last-1)), run.line - 1}
		if d := Center(c).distanceSq(goal); d < least || d == least && Center(c).distanceSq(start) < Center(best).distanceSq(start) {
			best, least = c, d
		}
		for _, line := range [2]int{run.line - 1, run.line + 1} {
			row := g.rows.line(line)[:run.last>>6+1]
			for place := nextBit(row, run.first, 0); place >= 0 && place <= run.last; {
				place = nextBit(row, visit(line, place)+1, 0)
			}
		}
	}
	return best
}

// nearestOpen returns the open cell whose centre is nearest to a point, or false if none is open.
func (g *Grid) nearestOpen(p Point) (best Cell, found bool) {
	if c := p.Cell(); g.Open(c) || len(g.counts) == 0 {
		return c, g.Open(c)
	}
	c, least := g.clamp(p).Cell(), math.Inf(1)
	for _, step := range [2]int{1, -1} {
		for y := c[1]; y >= 0 && y < g.height; y += step {
			if dy := float64(y) + 0.5 - p.Y; found && dy*dy >= least {
				break
			}
			row := g.rows.line(y + 1)
			for _, place := range [2]int{previousBit(row, c[0]+1, 0), nextBit(row, c[0]+1, 0)} {
				if d := Center(Cell{place - 1, y}).distanceSq(p); place >= 0 && (!found || d < least) {
					best, least, found = Cell{place - 1, y}, d, true
				}
			}
		}
	}
	return best, found
}
