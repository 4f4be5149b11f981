package mesh

// leeway is the cells by which straightening may move a wall inwards.
const leeway = 1.5

// vertex is a corner in a ring that has the layer to its left. The side that
// starts at it is of its kind.
type vertex struct {
	at         spot
	prev, next int32
	kind       int32 // wall, seam, or the vertex that starts the other side of a cut
	traced     int32 // the next one before straightening
	poly       int32
	gone       bool
}

// outline is the rings round a layer and its holes.
type outline struct {
	ring []vertex
	seen [sheetSide * sheetSide]uint8 // a bit for each side of a cell
}

// trace finds the rings of the layer on the sheet.
func (b *baker) trace() {
	b.ring = b.ring[:0]
	clear(b.seen[:])
	for z := b.from.z; z < b.to.z; z++ {
		for x := b.from.x; x < b.to.x; x++ {
			// Every ring has a side that faces -Z.
			if at := sheetIndex(spot{x, z}); b.sheet[at] != 0 && b.sheet[at-sheetSide] == 0 && b.seen[at]&(1<<3) == 0 {
				b.traceRing(spot{x, z}, 3)
			}
		}
	}
}

// traceRing follows the ring that has the side of a cell which faces in a direction.
func (b *baker) traceRing(cell spot, facing int) {
	ends := [4]spot{{1, 1}, {0, 1}, {0, 0}, {1, 0}} // of a cell's sides
	kindOf := func(cell spot, facing int) int32 {
		if b.all[b.all[b.sheet[sheetIndex(cell)]].beside[facing]].kept {
			return seam
		}
		return wall
	}
	first := int32(len(b.ring))
	for b.seen[sheetIndex(cell)]&(1<<facing) == 0 {
		b.seen[sheetIndex(cell)] |= 1 << facing
		end, kind, faced := cell.add(ends[facing]), kindOf(cell, facing), facing
		ahead := cell.add(steps[(facing+1)%4])
		switch round := ahead.add(steps[facing]); {
		case b.sheet[sheetIndex(ahead)] == 0:
			facing = (facing + 1) % 4
		case b.sheet[sheetIndex(round)] == 0:
			cell = ahead
		default:
			cell, facing = round, (facing+3)%4
		}
		if now := kindOf(cell, facing); facing != faced || now != kind {
			i := int32(len(b.ring))
			b.ring = append(b.ring, vertex{at: end, kind: now, prev: i - 1, next: i + 1, traced: i + 1})
		}
	}
	last := int32(len(b.ring) - 1)
	b.ring[first].prev, b.ring[last].next, b.ring[last].traced = last, first, first
}

// straighten takes the steps out of walls. It only ever cuts ground off, and
// never so much that a passage closes.
func (o *outline) straighten() {
	// Small cuts come first, or a wall would lean to whichever end was tried first.
	for _, most := range [...]float64{0.75, 1, leeway} {
		for again := true; again; {
			again = false
			for i := range o.ring {
				if v := &o.ring[i]; !v.gone && o.canDrop(v, most) {
					o.ring[v.prev].next, o.ring[v.next].prev = v.next, v.prev
					v.gone, again = true, true
				}
			}
		}
	}
}

func (o *outline) canDrop(v *vertex, most float64) bool {
	before := &o.ring[v.prev]
	a, b := before.at, o.ring[v.next].at
	bend := turn(a, v.at, b)
	if v.kind != wall || before.kind != wall || bend < 0 {
		return false
	}
	for i := before.traced; i != v.next; i = o.ring[i].traced {
		if at := o.ring[i].at.vec(); at.distanceSq(at.onto(a.vec(), b.vec())) >= most*most {
			return false
		}
	}
	if bend == 0 {
		return true
	}
	for i := range o.ring {
		switch w := &o.ring[i]; {
		case w.gone || w.at == a || w.at == v.at:
		case w.at == b:
			if o.ring[w.next].at == a {
				return false
			}
		case turn(a, v.at, w.at) >= 0 && turn(v.at, b, w.at) >= 0 && turn(b, a, w.at) >= 0:
			return false
		}
	}
	return true
}
