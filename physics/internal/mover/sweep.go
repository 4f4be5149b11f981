package mover

import "github.com/carina-engine/carina/geom"

// only says which pieces are in the way of a sweep.
type only struct {
	upTo    Rank
	noFloor bool
}

var everything = only{upTo: Peer}

// around returns the box that holds the capsule as its feet go from a to b, and a margin.
func (m *Mover) around(a, b geom.Vec3, margin float32) geom.Box {
	r := m.build.Radius + margin
	return geom.Box{Min: a.Min(b).Sub(geom.V3(r, margin, r)), Max: a.Max(b).Add(geom.V3(r, m.build.Height+margin, r))}
}

// sweep returns the share of the move d that the feet can make, and what stops
// them if that is not all of it.
//
// The gap to a convex piece is a convex function of the share, so Newton's
// method closes in from the safe side, and a tangent that stays clear proves a miss.
func (m *Mover) sweep(from, d geom.Vec3, which only) (free float32, stop Contact, stopped bool) {
	box, first := m.around(from, from.Add(d), 0), float32(1)
	free = 1
	for i := range m.pieces {
		p := &m.pieces[i]
		if !p.bounds.Overlaps(box) || p.rank > which.upTo || p.floor && which.noFloor {
			continue
		}
		if p.known && min(p.leastGap(from), p.leastGap(from.Add(d.Mul(first)))) >= -slop {
			continue
		}
		c := m.measure(p, from)
		limit := min(c.gap, 0) - slop
		for t, tries := float32(0), 0; ; tries++ {
			closing := -c.Normal.Dot(d)
			if closing <= 0 {
				break
			}
			next := t + (c.gap-limit)/closing
			if !(next < first) {
				break
			}
			if c.gap-limit < slop/8 || tries == 16 {
				first, free, stop, stopped = next, max(t+c.gap/closing, 0), *c, true
				break
			}
			t = next
			c = m.measure(p, from.Add(d.Mul(t)))
		}
	}
	return free, stop, stopped
}

// planes are the normals of what a move has met.
type planes struct {
	normals [6]geom.Vec3
	count   int
}

// add reports whether there was room for another.
func (ps *planes) add(n geom.Vec3) bool {
	if ps.count == len(ps.normals) {
		return false
	}
	ps.normals[ps.count] = n
	ps.count++
	return true
}

// clip returns the move nearest to d that goes into none of the planes: d
// itself, its part along one plane or along the crease of two, or none at all.
// It depends only on what is wanted now, so no corner can hold a capsule that
// wants to leave.
func (ps *planes) clip(d geom.Vec3) (best geom.Vec3) {
	normals, tolerance := ps.normals[:ps.count], -1e-4*d.Len()
	try := func(v geom.Vec3) {
		for _, n := range normals {
			if v.Dot(n) < tolerance {
				return
			}
		}
		if v.LenSq() > best.LenSq() {
			best = v
		}
	}
	if try(d); best == d {
		return d
	}
	for i, n := range normals {
		if into := d.Dot(n); into < 0 {
			try(d.Sub(n.Mul(into)))
		}
		for _, other := range normals[:i] {
			if crease := n.Cross(other); crease.LenSq() > 1e-8 {
				try(crease.Mul(crease.Dot(d) / crease.LenSq()))
			}
		}
	}
	return best
}

func negligible(d geom.Vec3) bool { return d.LenSq() < 1e-14 }

// slide moves the feet by d, along whatever they meet.
func (m *Mover) slide(at, d geom.Vec3, which only) geom.Vec3 {
	var met planes
	for next := d; !negligible(next); next = met.clip(d) {
		free, stop, stopped := m.sweep(at, next, which)
		at, d = at.Add(next.Mul(free)), d.Mul(1-free)
		if !stopped || !met.add(stop.Normal) {
			break
		}
	}
	return at
}

// touch lists the contacts within a margin of the capsule. The list is reused.
func (m *Mover) touch(at geom.Vec3, margin float32) []Contact {
	box, list := m.around(at, at, margin), m.touching[:0]
	for i := range m.pieces {
		p := &m.pieces[i]
		if p.bounds.Overlaps(box) && (!p.known || p.leastGap(at) <= margin) {
			if c := m.measure(p, at); c.gap <= margin {
				list = append(list, *c)
			}
		}
	}
	m.touching = list
	return list
}

// recover takes the capsule out of what has moved into it, by no more than
// its room, so that it stays among the pieces that are known.
func (m *Mover) recover(at geom.Vec3) geom.Vec3 {
	const shallow = slop / 8
	budget := m.room
	limited := func(d geom.Vec3) geom.Vec3 {
		l := d.Len()
		if l > budget {
			d, l, m.cramped = d.Mul(budget/l), budget, true
		}
		budget -= l
		return d
	}
	overlaps := m.touch(at, -shallow)
	if len(overlaps) == 0 {
		return at
	}

	var apart geom.Vec3
	for i := range m.pieces {
		if p := &m.pieces[i]; p.rank == Peer && p.known && p.seen == at && p.last.gap < -shallow {
			apart = apart.Add(p.last.Normal.Mul(-p.last.gap / 2))
		}
	}
	if most := m.build.Radius / 2; apart.Len() > most { // the rest is for the walls
		apart = apart.Normalize().Mul(most)
	}
	at = m.slide(at, limited(apart), only{upTo: Loose})

	for _, rank := range [...]Rank{Loose, Driven, Fixed} {
		for range 4 {
			deepest, box := Contact{gap: -shallow}, m.around(at, at, 0)
			for i := range m.pieces {
				if p := &m.pieces[i]; p.rank == rank && p.bounds.Overlaps(box) && m.measure(p, at).gap < deepest.gap {
					deepest = p.last
				}
			}
			out := deepest.Normal.Mul(-deepest.gap)
			if negligible(out) {
				break
			}
			if m.walkable(deepest.Normal) { // straight up, or it would creep downhill
				out = up.Mul(-deepest.gap / deepest.Normal.Y)
			}
			from := at
			if out = limited(out); rank == Fixed && deepest.gap < -m.build.Radius/2 {
				at = at.Add(out) // it was put there, and may have to pass through a neighbour
			} else {
				at = m.slide(at, out, only{upTo: rank})
			}
			budget += max(out.Len()-at.Distance(from), 0)
		}
	}
	return at
}
