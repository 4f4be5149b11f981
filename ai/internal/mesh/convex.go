package mesh

import "math"

// cutConvex cuts from each corner that juts into the layer to another that it
// sees, until none juts. A cut joins a hole's ring to another or parts a ring in
// two, so what remains is convex polygons.
func (o *outline) cutConvex() {
	for i := int32(0); int(i) < len(o.ring); i++ {
		for !o.ring[i].gone && o.juts(i) {
			j := o.bestCut(i)
			if j < 0 {
				break // no valid outline comes here
			}
			o.cut(i, j)
		}
	}
}

func (o *outline) corners(i int32) (before, at, after spot) {
	v := &o.ring[i]
	return o.ring[v.prev].at, v.at, o.ring[v.next].at
}

func (o *outline) juts(i int32) bool { return turn(o.corners(i)) < 0 }

// opensTo reports whether the line from a vertex to a spot starts into the layer,
// and whether a cut there would cure the vertex of jutting.
func (o *outline) opensTo(i int32, to spot) (inside, cures bool) {
	before, at, after := o.corners(i)
	in, out := turn(before, at, to), turn(at, after, to)
	if turn(before, at, after) >= 0 {
		return in > 0 && out > 0, false
	}
	return in > 0 || out > 0, in >= 0 && out >= 0
}

// bestCut returns the vertex to cut to, which is near and leaves few that jut.
func (o *outline) bestCut(i int32) int32 {
	from, best, least := o.ring[i].at, int32(-1), math.Inf(1)
	for j := range int32(len(o.ring)) {
		to := o.ring[j].at
		cost := from.vec().distanceSq(to.vec())
		if o.ring[j].gone || cost >= least {
			continue
		}
		leaves, curesHere := o.opensTo(i, to)
		arrives, curesThere := o.opensTo(j, from)
		if !curesHere {
			cost *= 4
		}
		if !curesThere {
			cost *= 2
		}
		if leaves && arrives && cost < least && o.unobstructed(from, to) {
			best, least = j, cost
		}
	}
	return best
}

// unobstructed reports whether no side touches a line between its ends.
func (o *outline) unobstructed(a, b spot) bool {
	for i := range o.ring {
		v := &o.ring[i]
		if v.gone {
			continue
		}
		p, q := v.at, o.ring[v.next].at
		sideP, sideQ := turn(a, b, p), turn(a, b, q)
		if sideP == 0 && (p.x-a.x)*(p.x-b.x)+(p.z-a.z)*(p.z-b.z) < 0 || sideP*sideQ < 0 && turn(p, q, a)*turn(p, q, b) < 0 {
			return false
		}
	}
	return true
}

// cut adds a side from vertex i to j and one back, each starting at a copy.
func (o *outline) cut(i, j int32) {
	there, back := int32(len(o.ring)), int32(len(o.ring)+1)
	v, w := o.ring[i], o.ring[j]
	o.ring = append(o.ring, vertex{at: v.at, prev: v.prev, next: j, kind: back}, vertex{at: w.at, prev: w.prev, next: i, kind: there})
	o.ring[v.prev].next, o.ring[j].prev = there, there
	o.ring[w.prev].next, o.ring[i].prev = back, back
}

// appendPolys appends a polygon for each ring.
func (o *outline) appendPolys(polys []poly, g *ground) []poly {
	first, corners := len(polys), make([]corner, 0, len(o.ring))
	for i := range int32(len(o.ring)) {
		start := len(corners)
		for v := &o.ring[i]; !v.gone; v = &o.ring[v.next] {
			v.gone, v.poly = true, int32(len(polys))
			corners = append(corners, corner{v.at, v.kind})
		}
		if len(corners) > start {
			polys = append(polys, poly{baked: corners[start:], ground: g})
		}
	}
	for _, p := range polys[first:] {
		for i := range p.baked {
			if c := &p.baked[i]; c.across >= 0 {
				c.across = o.ring[c.across].poly
			}
		}
	}
	return polys
}
