package mesh

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// floor is the top of a span on which the walker has footing and headroom.
type floor struct {
	low, high float32 // of the ground in the cell
	ceiling   float32
	beside    [4]int32 // the floor that each of the steps leads to, or 0
	layer     int32    // from 1; 0 before it has one
	kept      bool     // it is the radius away from every edge
}

// floors holds a tile's floors, column by column. Floor 0 stands for none.
type floors struct {
	all    []floor
	starts []int32 // of each column in all, and then the end
}

func (b *baker) findFloors() {
	b.all, b.starts = append(b.all[:0], floor{}), b.starts[:0]
	for z := range b.side {
		for x := range b.side {
			b.starts = append(b.starts, int32(len(b.all)))
			center := vec{float64(int(b.origin.x)+x) + 0.5, float64(int(b.origin.z)+z) + 0.5}.mul(b.cell)
			b.addFloors(b.lowest[z*b.side+x], float32(center.x), float32(center.z))
		}
	}
	b.starts = append(b.starts, int32(len(b.all)))
	for z := range b.side {
		for x := range b.side {
			column := z*b.side + x
			if x > 0 {
				b.joinColumns(column-1, column, 0)
			}
			if z > 0 {
				b.joinColumns(column-b.side, column, 1)
			}
		}
	}
}

// addFloors adds those of a column, from the span at its bottom up.
func (b *baker) addFloors(at int32, x, z float32) {
	footing := float32(none)
	for ; at != 0; at = b.spans[at].next {
		s, ceiling := &b.spans[at], float32(sky)
		if s.next != 0 {
			ceiling = b.spans[s.next].low
		}
		// What is steep but low, such as a pipe, is stepped on.
		if s.footHigh > footing {
			footing = s.footHigh
		}
		if s.barrier >= s.high-hair || s.high-footing > b.Step+hair || ceiling-s.high < b.Height-hair || !b.Region.Contains(geom.V3(x, s.high, z)) {
			continue
		}
		b.all = append(b.all, floor{low: s.high, high: s.high, ceiling: ceiling, kept: true})
		if s.high <= s.footHigh+hair {
			b.all[len(b.all)-1].low = s.footLow
		}
	}
}

// joinColumns ties each floor of a column to the one of the next that the walker can step to.
func (b *baker) joinColumns(from, to, direction int) {
	step, height := b.Step+hair, b.Height-hair
	for i, j := b.starts[from], b.starts[to]; i < b.starts[from+1] && j < b.starts[to+1]; {
		f, g := &b.all[i], &b.all[j]
		switch {
		case f.low-g.high <= step && g.low-f.high <= step && f.ceiling-g.high >= height && g.ceiling-f.high >= height:
			f.beside[direction], g.beside[direction+2] = j, i
			i, j = i+1, j+1
		case f.high < g.high:
			i++
		default:
			j++
		}
	}
}

// atEdge reports whether any of the eight cells round a floor cannot be stepped to.
func (b *baker) atEdge(f *floor) bool {
	east, north, west, south := &b.all[f.beside[0]].beside, &b.all[f.beside[1]].beside, &b.all[f.beside[2]].beside, &b.all[f.beside[3]].beside
	return east[1] == 0 || east[1] != north[0] || north[2] == 0 || north[2] != west[1] ||
		west[3] == 0 || west[3] != south[2] || south[0] == 0 || south[0] != east[3]
}

// erode drops each floor of which any part is nearer to an edge than the radius.
func (b *baker) erode() {
	// How many floors a disc has along Z from its middle, at each distance along X.
	var store [32]int
	disc, radius := store[:0], b.clearance()
	for x := 0.0; x < radius; x++ {
		disc = append(disc, int(math.Ceil(math.Sqrt(float64(radius*radius)-float64(x*x)))))
	}
	for i := 1; i < len(b.all); i++ {
		if !b.atEdge(&b.all[i]) {
			continue
		}
		b.all[i].kept = false
		for _, alongX := range [...]int{0, 2} {
			for x, spine := 0, int32(i); x < len(disc) && spine != 0; x, spine = x+1, b.all[spine].beside[alongX] {
				for _, alongZ := range [...]int{1, 3} {
					for z, at := 0, spine; z < disc[x] && at != 0; z, at = z+1, b.all[at].beside[alongZ] {
						b.all[at].kept = false
					}
				}
			}
		}
	}
}
