package grid

import "math/bits"

// Outline calls edge with each straight stretch between open and blocked cells:
// its ends, as the cells whose first corners they are, and the step to its open side.
func (g *Grid) Outline(edge func(a, b, inwards Cell)) {
	g.rows.outline(func(line, from, to, side int) { edge(Cell{from, line}, Cell{to, line}, Cell{0, side}) })
	g.columns.outline(func(line, from, to, side int) { edge(Cell{line, from}, Cell{line, to}, Cell{side, 0}) })
}

// outline finds the stretches along the lines, in places that do not count the border.
func (b *board) outline(edge func(line, from, to, side int)) {
	for line := range len(b.open)/b.words - 1 {
		for _, side := range [2]int{1, -1} {
			open, shut := b.line(line+1), b.line(line)
			if side < 0 {
				open, shut = shut, open
			}
			start, carry := 0, uint64(0)
			for i := range open {
				faces := open[i] &^ shut[i]
				for ends := faces ^ (faces<<1 | carry); ends != 0; ends &= ends - 1 {
					if bit := bits.TrailingZeros64(ends); faces>>bit&1 != 0 {
						start = i<<6 + bit
					} else {
						edge(line, start-1, i<<6+bit-1, side)
					}
				}
				carry = faces >> 63
			}
		}
	}
}
