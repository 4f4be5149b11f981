package mesh

import "math"

// sheetSide is the cells along a tile with one more at each end.
const sheetSide = tileSide + 2

// layers is the working memory for sorting a tile's floors into layers. A layer
// has at most one floor in a cell, and those in touching cells are joined, so
// it can be treated as flat.
type layers struct {
	sheet    [sheetSide * sheetSide]int32 // the current layer's floor in each cell, or 0
	from, to spot                         // the corners of its bounds
	waiting  []cellFloor
	heights  []float32
}

// cellFloor is a floor with its cell in the tile.
type cellFloor struct {
	spot
	floor int32
}

func sheetIndex(s spot) int { return int(s.z+1)*sheetSide + int(s.x+1) }

// eachLayer puts one layer after another on the sheet, and yields its ground.
func (b *baker) eachLayer(yield func(*ground) bool) {
	var layer int32
	for z := range tileSide {
		for x := range tileSide {
			column := (z+b.pad)*b.side + x + b.pad
			for i := b.starts[column]; i < b.starts[column+1]; i++ {
				if f := &b.all[i]; f.kept && f.layer == 0 {
					layer++
					if b.grow(cellFloor{spot{int32(x), int32(z)}, i}, layer); !yield(b.measure()) {
						return
					}
				}
			}
		}
	}
}

// grow spreads a layer by whole runs along X, so that its seams are straight.
func (b *baker) grow(seed cellFloor, layer int32) {
	clear(b.sheet[:])
	b.from, b.to = seed.spot, seed.spot
	b.waiting = append(b.waiting[:0], seed)
	for next := 0; next < len(b.waiting); next++ {
		c := b.waiting[next]
		if b.all[c.floor].layer != 0 {
			continue
		}
		for c.x > 0 && b.all[b.all[c.floor].beside[2]].kept {
			c.x, c.floor = c.x-1, b.all[c.floor].beside[2]
		}
		if !b.fits(c) {
			continue
		}
		b.from = spot{min(b.from.x, c.x), min(b.from.z, c.z)}
		var wasOpen [4]bool
		for ; c.x < tileSide && b.all[c.floor].kept; c.x, c.floor = c.x+1, b.all[c.floor].beside[0] {
			f := &b.all[c.floor]
			f.layer, b.sheet[sheetIndex(c.spot)] = layer, c.floor
			for d := 1; d < 4; d += 2 {
				other, at := &b.all[f.beside[d]], c.add(steps[d])
				open := other.kept && other.layer == 0 && at.z >= 0 && at.z < tileSide
				if open && !wasOpen[d] {
					b.waiting = append(b.waiting, cellFloor{at, f.beside[d]})
				}
				wasOpen[d] = open
			}
		}
		b.to = spot{max(b.to.x, c.x), max(b.to.z, c.z+1)}
	}
}

// fits reports whether the run that starts at c neither overlaps the layer nor
// touches another storey of it.
func (b *baker) fits(c cellFloor) bool {
	clashes := func(floor int32, at int) bool {
		there := b.sheet[at]
		return there != 0 && there != floor
	}
	// The floors just beyond the run's ends are there, since it is away from edges.
	at, floor := sheetIndex(c.spot)-1, b.all[c.floor].beside[2]
	for x := c.x - 1; ; x, at, floor = x+1, at+1, b.all[floor].beside[0] {
		f := &b.all[floor]
		if clashes(floor, at) || clashes(f.beside[1], at+sheetSide) || clashes(f.beside[3], at-sheetSide) {
			return false
		}
		if x >= c.x && (x == tileSide || !f.kept) {
			return true
		}
	}
}

// ground is the heights of a layer, at the corners of its cells.
type ground struct {
	low, high float64
	from, to  vec // the first and the last corner
	stride    int
	samples   []uint16 // from low to high; nil if it is level
}

func (g *ground) level() bool { return g.samples == nil }

// at returns the height at a point of the layer.
func (g *ground) at(v vec) float64 {
	if g.level() {
		return g.low
	}
	const inside = 1e-9
	x, z := clamp(v.x-g.from.x, 0, g.to.x-g.from.x-inside), clamp(v.z-g.from.z, 0, g.to.z-g.from.z-inside)
	s, u := g.samples[int(z)*g.stride+int(x):], x-float64(int(x))
	near, far := lerp(float64(s[0]), float64(s[1]), u), lerp(float64(s[g.stride]), float64(s[g.stride+1]), u)
	return lerp(g.low, g.high, lerp(near, far, z-float64(int(z)))/math.MaxUint16)
}

// measure returns the ground of the layer on the sheet.
func (b *baker) measure() *ground {
	first := b.origin.add(spot{int32(b.pad), int32(b.pad)})
	g := &ground{from: b.from.add(first).vec(), to: b.to.add(first).vec(), stride: int(b.to.x-b.from.x) + 1}
	b.heights = b.heights[:0]
	low, high := float32(sky), float32(none)
	for z := b.from.z; z <= b.to.z; z++ {
		for x := b.from.x; x <= b.to.x; x++ {
			h := b.cornerHeight(sheetIndex(spot{x, z}))
			if b.heights = append(b.heights, h); h == none {
				continue
			}
			if h < low {
				low = h
			}
			if h > high {
				high = h
			}
		}
	}
	if g.low, g.high = float64(low), float64(high); high-low > hair {
		g.samples = make([]uint16, len(b.heights))
		for i, h := range b.heights {
			g.samples[i] = uint16(clamp((float64(h)-g.low)/(g.high-g.low), 0, 1) * math.MaxUint16)
		}
	}
	return g
}

// cornerHeight returns the mean of the four floors round the least corner of a
// cell, or none if none of them is of the layer.
func (b *baker) cornerHeight(at int) float32 {
	var ahead int32 // the floor in that cell
	switch {
	case b.sheet[at] != 0:
		ahead = b.sheet[at]
	case b.sheet[at-1] != 0:
		ahead = b.all[b.sheet[at-1]].beside[0]
	case b.sheet[at-sheetSide] != 0:
		ahead = b.all[b.sheet[at-sheetSide]].beside[1]
	case b.sheet[at-sheetSide-1] != 0:
		ahead = b.all[b.all[b.sheet[at-sheetSide-1]].beside[0]].beside[1]
	default:
		return none
	}
	f := &b.all[ahead]
	west, south := &b.all[f.beside[2]], &b.all[f.beside[3]]
	both := &b.all[west.beside[3]]
	return (((f.low + f.high) + (west.low + west.high)) + ((south.low + south.high) + (both.low + both.high))) / 8
}
