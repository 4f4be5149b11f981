package collide

import "math"

const maxRing = 2*MaxHullPoints + 4

// mark is a contact point in the plane of a ring: its place, the gap there,
// and the height of the gap's middle.
type mark struct{ x, y, gap, z float64 }

// ring is contact points in order round their outline, on their way to becoming
// a manifold.
type ring struct {
	plane frame // in world axes, from the leading shape; z is the normal
	faces [2]uint32
	steep bool // the faces meet at a wide angle, so only an edge can touch
	n     int
	marks [maxRing]mark
	spare [2][maxRing]vec
}

// add appends a point. Of two neighbours within slop it keeps the deeper.
func (r *ring) add(x, y, gap, z, slop float64) {
	if r.n > 0 {
		s := &r.marks[r.n-1]
		if !s.near(x, y, slop) {
			s = &r.marks[0]
		}
		if s.near(x, y, slop) {
			if gap < s.gap {
				*s = mark{x, y, gap, z}
			}
			return
		}
	}
	r.marks[r.n] = mark{x, y, gap, z}
	r.n++
}

func (s *mark) near(x, y, slop float64) bool {
	x, y = x-s.x, y-s.y
	return float64(x*x)+float64(y*y) < slop*slop
}

// clear drops the points that are near the plane's origin.
func (r *ring) clear(radius float64) {
	kept := 0
	for _, s := range r.marks[:r.n] {
		if !s.near(0, 0, radius) {
			r.marks[kept] = s
			kept++
		}
	}
	r.n = kept
}

// least returns the smallest gap, which is infinite in an empty ring.
func (r *ring) least() float64 {
	least := math.Inf(1)
	for i := range r.marks[:r.n] {
		if gap := r.marks[i].gap; gap < least {
			least = gap
		}
	}
	return least
}

// area is twice the signed area of a triangle of marks.
func area(a, b, c *mark) float64 {
	return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x))
}

// point returns a mark as finish would.
func (r *ring) point(s mark, id uint32, offset vec, swapped bool) Point {
	q := r.plane.point(vec{s.x, s.y, s.z})
	p := Point{A: q.narrow(), B: q.sub(offset).narrow(), Separation: float32(s.gap), ID: id}
	if swapped {
		p.A, p.B = p.B, p.A
	}
	return p
}

// steepCos is the cosine of the angle from which faces count as steep.
const steepCos = 0.9

// finish appends the manifold of the points that are within margin. The other
// shape lies at offset from the leading one, and is the caller's a if swapped.
//
// A point's id is its two faces and its place in the ring, counted from a fixed
// direction. Ids made of the edges that cross would change whenever a corner
// slipped over an edge, as they do all the time in a neat stack.
func (r *ring) finish(dst []Manifold, offset vec, swapped bool, margin, slop float64, cache *Cache) []Manifold {
	// The direction is one that nothing in a level is likely to line up with.
	north := vec{0.7648, 0.2913, 0.5746}
	nx, ny := north.dot(r.plane.x), north.dot(r.plane.y)
	if r.steep {
		// Either of the faces at that edge may have been picked.
		r.faces = [2]uint32{}
	}
	if r.n > 4 || r.steep {
		kept := 0
		for _, s := range r.marks[:r.n] {
			if s.gap <= margin {
				r.marks[kept] = s
				kept++
			}
		}
		if r.n = kept; kept > 4 {
			r.reduce(nx, ny, slop, cache)
		}
	}
	n, marks := r.n, r.marks[:4]
	at, most, near := 0, math.Inf(-1), false
	for i := range marks[:n] {
		s := &marks[i]
		if h := float64(s.x*nx) + float64(s.y*ny); h > most {
			at, most = i, h
		}
		near = near || s.gap <= margin
	}
	if !near {
		return dst
	}
	step := 1
	if n > 2 && (area(&marks[0], &marks[1], &marks[2])+area(&marks[0], &marks[2], &marks[n-1]) < 0) != swapped {
		step = n - 1
	}
	normal, id := r.plane.z, r.faces[0]<<12|r.faces[1]<<4
	var fromA vec
	fromB := offset
	if swapped {
		normal, id, fromA, fromB = normal.neg(), r.faces[1]<<12|r.faces[0]<<4, fromB, fromA
	}
	dst = append(dst, Manifold{})
	m := &dst[len(dst)-1]
	m.Normal = normal.narrow()
	for i := range n {
		if s := &marks[at]; s.gap <= margin {
			q, point := r.plane.turn(vec{s.x, s.y, s.z}).add(r.plane.at), &m.Points[m.Count]
			point.A, point.B = q.sub(fromA).narrow(), q.sub(fromB).narrow()
			point.Separation, point.ID = float32(s.gap), id+uint32(i)
			m.Count++
		}
		if at += step; at >= n {
			at -= n
		}
	}
	return dst
}
