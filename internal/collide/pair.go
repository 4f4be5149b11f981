package collide

import "math"

// pair is two convex shapes, worked on in the frame of a, and what measure
// found between them.
type pair struct {
	a, b *Shape
	rel  frame // b's

	dist   float64 // negative in overlap
	n      vec     // unit, from a to b
	pa, pb vec     // on each surface

	simplex  simplex
	polytope polytope
	axes     [2]Shape
}

// leads reports whether a should come first in a pair with b. The flatter and
// larger shape does, since its faces decide most cases.
func leads(a, b *Shape) bool {
	switch {
	case a.kind == Triangle || b.kind == Triangle:
		return a.kind == Triangle
	case a.kind <= Capsule || b.kind <= Capsule:
		return a.kind >= b.kind
	}
	return a.outer >= b.outer
}

// set makes p the two shapes, with the one that leads as a. It returns the
// frame of that one, and whether it was the second.
func (p *pair) set(a *Shape, fa *frame, b *Shape, fb *frame) (lead *frame, swapped bool) {
	if swapped = !leads(a, b); swapped {
		a, fa, b, fb = b, fb, a, fa
	}
	p.a, p.b = a, b
	p.rel.relate(fa, fb)
	return fa, swapped
}

// size is the length that tolerances are shares of: the thinner shape's.
func (p *pair) size() float64 {
	if p.a.kind == Triangle || p.b.inner < p.a.inner {
		return float64(p.b.inner) + 1e-4
	}
	return float64(p.a.inner) + 1e-4
}

// slop is a difference in depth that nobody sees: a millimetre, or less for
// small things.
func (p *pair) slop() float64 { return clamp64(0.004*p.size(), 0, 0.001) }

// supportB returns the point of b's core that lies farthest along d.
func (p *pair) supportB(d vec) vec { return p.rel.point(p.b.support(p.rel.unturn(d))) }

// apart returns how far apart the cores lie along n.
func (p *pair) apart(n vec) float64 { return p.supportB(n.neg()).sub(p.a.support(n)).dot(n) }

// center returns a point well inside the core.
func (s *Shape) center() vec {
	if s.kind == Triangle {
		return s.corners[0].add(s.corners[1]).add(s.corners[2]).mul(1.0 / 3)
	}
	return widen(s.mass.Center)
}

// measure finds the signed distance, to within tolerance. It may stop early,
// with a distance that is too low, once that is known to be above limit.
func (p *pair) measure(limit, tolerance float64) {
	a, b := p.a, p.b
	limit += a.radius + b.radius
	switch {
	case p.lost():
		p.dist = math.NaN()
	case b.kind == Sphere && a.kind != Hull:
		p.pb = p.rel.at
		p.dist, p.n = a.nearest(p.pb)
		p.pa = p.pb.along(p.n, -p.dist)
	case a.kind == Capsule:
		p.segments()
	case p.overFace(limit):
	case (a.kind == Cylinder || b.kind == Cylinder) && p.besideCylinder(limit, tolerance):
	default:
		p.search(limit, tolerance)
		if p.dist <= limit && (a.kind == Cylinder || b.kind == Cylinder) {
			p.snap(tolerance)
		}
	}
	p.dist -= a.radius + b.radius
	p.pa, p.pb = p.pa.along(p.n, a.radius), p.pb.along(p.n, -b.radius)
}

// lost reports whether a pose is not finite. Such a shape meets nothing.
func (p *pair) lost() bool { return !(p.rel.at.dot(p.rel.at)+p.rel.x.x < math.MaxFloat64) }

// nearest returns the signed distance from the core to q, and the way out. It
// is not for hulls.
func (s *Shape) nearest(q vec) (float64, vec) {
	h, d := s.half, vec{}
	switch s.kind {
	case Triangle:
		a, b, c := s.corners[0].sub(q), s.corners[1].sub(q), s.corners[2].sub(q)
		d, _ = nearestOfTriangle(a, b, c)
		d = d.neg()
	case Cylinder:
		d.y = q.y - clamp64(q.y, -h.y, h.y)
		if r := (vec{q.x, 0, q.z}).length(); r > h.x {
			d = d.along(vec{q.x, 0, q.z}, 1-h.x/r)
		}
	default:
		d = q.sub(vec{clamp64(q.x, -h.x, h.x), clamp64(q.y, -h.y, h.y), clamp64(q.z, -h.z, h.z)})
	}
	if l := d.length(); l > 1e-12 {
		return l, d.mul(1 / l)
	}
	switch s.kind {
	case Sphere:
		return 0, vec{y: 1}
	case Capsule:
		return 0, vec{x: 1}
	case Triangle:
		return 0, s.normal()
	}
	return s.level(q)
}

// normal returns a triangle's normal, or some unit vector if it has no area.
func (s *Shape) normal() vec {
	e, f := s.corners[1].sub(s.corners[0]), s.corners[2].sub(s.corners[0])
	if n := e.cross(f); n.dot(n) > 1e-60 {
		return n.unit()
	}
	return e.add(f.mul(math.Pi)).square()
}

// level returns the greatest height of q above a tangent plane of a face or
// side of a box, cylinder or hull, and that plane's normal. Inside, this is the
// signed distance.
func (s *Shape) level(q vec) (float64, vec) {
	if s.kind == Hull {
		best, most := 0, math.Inf(-1)
		for i := range s.hull.faces {
			f := &s.hull.faces[i]
			if h := f.normal.dot(q) - f.offset; h > most {
				best, most = i, h
			}
		}
		return most, s.hull.faces[best].normal
	}
	d := q.abs().sub(s.half)
	if s.kind == Cylinder {
		r := vec{q.x, 0, q.z}.length()
		switch {
		case d.y >= r-s.half.x:
			return d.y, vec{y: math.Copysign(1, q.y)}
		case r < 1e-12:
			return -s.half.x, vec{x: 1}
		}
		return r - s.half.x, vec{q.x / r, 0, q.z / r}
	}
	switch {
	case d.y >= d.x && d.y >= d.z:
		return d.y, vec{y: math.Copysign(1, q.y)}
	case d.x >= d.z:
		return d.x, vec{x: math.Copysign(1, q.x)}
	}
	return d.z, vec{z: math.Copysign(1, q.z)}
}

// overFace settles the commonest case without a search: b over a face of a.
// The gap along any direction is a lower bound on the signed distance, and that
// of any one point of b an upper bound, so where the two agree it is exact.
func (p *pair) overFace(limit float64) bool {
	a, c := p.a, p.rel.point(p.b.center())
	var height float64
	var n vec
	if a.kind == Triangle {
		n = a.normal()
		if height = n.dot(c.sub(a.corners[0])); height < 0 {
			height, n = -height, n.neg()
		}
	} else {
		height, n = a.level(c)
	}
	q := p.supportB(n.neg())
	dist := height + n.dot(q.sub(c))
	p.dist, p.n, p.pa, p.pb = dist, n, q.along(n, -dist), q
	switch {
	case dist > limit:
		return true
	case a.kind == Triangle:
		if dist >= 0 {
			return a.pierced(q, n, 0)
		}
		return height > -dist && a.pierced(q, c.sub(q), -dist)
	}
	return a.bears(q, n, dist, 1e-9)
}

// bears reports whether the signed distance to q is no more than dist, given
// that it is that far out along n.
func (s *Shape) bears(q, n vec, dist, tolerance float64) bool {
	if dist > 0 {
		q, dist = q.along(n, -dist), 0
	}
	level, _ := s.level(q)
	return level <= dist+tolerance
}

// pierced reports whether the line through q along d passes through a triangle,
// with more than room to spare from each edge.
func (s *Shape) pierced(q, d vec, room float64) bool {
	var first float64
	from := s.corners[2]
	for i, to := range s.corners {
		wall := to.sub(from).cross(d)
		side := wall.dot(q.sub(from))
		if i == 0 {
			first = side
		}
		if side*first <= 0 || side*side <= room*room*wall.dot(wall) {
			return false
		}
		from = to
	}
	return true
}

// segments measures between the cores of two capsules, or the axes of anything.
func (p *pair) segments() {
	ha, hb, u, at := p.a.half.y, p.b.half.y, p.rel.y, p.rel.at
	// Parallel axes meet in the middle of the stretch that they share.
	s := float64((clamp64(at.y-hb, -ha, ha) + clamp64(at.y+hb, -ha, ha)) / 2)
	if skew := float64(u.x*u.x) + float64(u.z*u.z); skew > 1e-14 {
		t := -(float64(u.x*at.x) + float64(u.z*at.z)) / skew
		s = clamp64(at.y+float64(t*u.y), -ha, ha)
	}
	p.pb = at.along(u, clamp64(vec{y: s}.sub(at).dot(u), -hb, hb))
	p.pa = vec{y: clamp64(p.pb.y, -ha, ha)}
	d := p.pb.sub(p.pa)
	if p.dist = d.length(); p.dist > 1e-9 {
		p.n = d.mul(1 / p.dist)
	} else if across := (vec{u.z, 0, -u.x}); across.dot(across) > 1e-14 {
		p.n = across.unit()
	} else {
		p.n = vec{x: 1}
	}
}
