package grid

// trail is a path of cells whose ends may lie anywhere in their cells.
type trail struct {
	Walker
	cells    []Cell
	from, to Point
}

// point numbers from as -1, then the cells' centres, then to.
func (t *trail) point(i int) Point {
	if i < 0 {
		return t.from
	} else if i >= len(t.cells) {
		return t.to
	}
	return Center(t.cells[i])
}

func (t *trail) cost(i int) float32 { return t.Cost(t.cells[max(0, min(i, len(t.cells)-1))]) }

// sees reports whether a straight line joins two points over ground no dearer than the first's.
func (t *trail) sees(i, j int) bool { return t.sweep(t.point(i), t.point(j), t.cost(i)) }

// farthest returns a point that i sees, as far towards limit as a search by
// doubling and halving finds, and at least the next one.
func (t *trail) farthest(i, limit int) int {
	step, most := sign(limit-i), abs(limit-i)
	if most == 1 || t.sees(i, limit) {
		return limit
	}
	seen, hidden := 1, 2
	for hidden < most && t.sees(i, i+hidden*step) {
		seen, hidden = hidden, 2*hidden
	}
	for hidden = min(hidden, most); hidden-seen > 1; {
		if middle := (seen + hidden) / 2; t.sees(i, i+middle*step) {
			seen = middle
		} else {
			hidden = middle
		}
	}
	return i + seen*step
}

// corners returns the points to keep of a path, numbered as a trail's. A short
// cut replaces only cells of one cost, so it never makes the way dearer.
func (t *trail) corners(kept []int, first, last int) []int {
	kept = append(kept[:0], first)
	for i := first; i < last; {
		end := i
		for end < last && (t.uniform() || t.cost(end+1) == t.cost(i)) {
			end++
		}
		start := len(kept)
		for end = max(end, i+1); i < end; kept = append(kept, i) {
			i = t.farthest(i, end)
		}
		// Looking ahead overshoots each bend. Looking back finds its other side.
		for k := len(kept) - 2; k >= start; k-- {
			before, after := kept[k-1], kept[k+1]
			a, b := t.point(before), t.point(after)
			length := func(i int) float64 { return a.Distance(t.point(i)) + b.Distance(t.point(i)) }
			earliest := t.farthest(after, before)
			if earliest == before {
				kept = append(kept[:k], kept[k+1:]...)
				continue
			}
			best := kept[k]
			for j := earliest; j < kept[k]; j++ {
				if length(j) < length(best) {
					best = j
				}
			}
			if best != kept[k] && t.sees(before, best) && t.sees(after, best) {
				kept[k] = best
			}
		}
	}
	return kept
}

// Straighten drops the cells of a path that the walker can pass in straight
// lines, in place, and returns the rest.
func (w Walker) Straighten(s *Scratch, path []Cell) []Cell {
	t := trail{Walker: w, cells: path}
	s.kept = t.corners(s.kept, 0, len(path)-1)
	for k, i := range s.kept {
		path[k] = path[i]
	}
	return path[:len(s.kept)]
}

// Way calls corner with each corner of a straightened way, from the place nearest
// to from. A goal in a blocked cell or out of reach gives a way that is not whole,
// and a grid with no open cell gives no corners.
func (w Walker) Way(s *Scratch, from, to Point, corner func(Point)) (whole bool) {
	from, ok := w.Nearest(from)
	if !ok {
		return false
	}
	s.way = w.PathTowards(s, s.way[:0], from.Cell(), to.Cell())
	end := s.way[len(s.way)-1]
	whole = end == to.Cell()
	middle := Center(end)
	to, _ = w.Nearest(Point{within(to.X, middle.X-0.5, middle.X+0.5-skin), within(to.Y, middle.Y-0.5, middle.Y+0.5-skin)})
	t := trail{w, s.way, from, to}
	s.kept = t.corners(s.kept, -1, len(s.way))
	for _, i := range s.kept {
		corner(t.point(i))
	}
	return whole
}
