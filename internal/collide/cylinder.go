package collide

import "math"

// besideCylinder settles contact with the round side of a cylinder, on which a
// search converges slowly. It measures from the axis instead, and keeps the
// answer if bounds from above and below prove it, as overFace does.
func (p *pair) besideCylinder(limit, tolerance float64) bool {
	a, b := p.a, p.b
	var ra, rb float64
	if a.kind == Cylinder {
		ra, p.a = a.half.x, p.axis(0, a)
	}
	if b.kind == Cylinder {
		rb, p.b = b.half.x, p.axis(1, b)
	}
	crossed := false
	if p.a.kind == Capsule && p.b.kind == Capsule {
		p.segments()
	} else {
		crossed = !p.gjk(limit+ra+rb, 1e-10)
	}
	p.a, p.b = a, b
	if crossed {
		return false
	}
	if p.dist -= ra + rb; p.dist > limit {
		return true
	}

	// The point q of one shape is to be tried against the other, a cylinder.
	// It is drawn back from an end, where the way out would be through the cap.
	n, q, back := p.n, p.pb, clamp64(-p.dist, 0, math.Inf(1))
	if a.kind == Cylinder {
		if math.Abs(n.y) > 0.02 {
			return false
		}
		n = vec{n.x, 0, n.z}.unit()
		if b.kind <= Capsule || b.kind == Cylinder {
			t := q.sub(p.rel.at).dot(p.rel.y)
			if over := math.Abs(q.y) + back - a.half.y; over > 0 && math.Abs(p.rel.y.y) > 0.5 {
				t = clamp64(t-math.Copysign(over, q.y)/p.rel.y.y, -b.half.y, b.half.y)
			}
			out := p.rel.y.mul(n.dot(p.rel.y)).sub(n)
			if out.dot(out) < 0.5 {
				return false
			}
			q = p.rel.at.along(p.rel.y, t).along(out.unit(), rb)
		}
		dist := p.apart(n)
		p.dist, p.n, p.pa, p.pb = dist, n, q.along(n, -dist), q
		return a.bears(q, n, dist, tolerance)
	}
	m := p.rel.unturn(n.neg())
	if math.Abs(m.y) > 0.02 {
		return false
	}
	m = vec{m.x, 0, m.z}.unit()
	p.n = p.rel.turn(m.neg())
	p.dist = p.apart(p.n)
	p.pb = p.pa.along(p.n, p.dist)
	return b.bears(p.rel.unturn(p.pa.sub(p.rel.at)), m, p.dist, tolerance)
}

// axis returns a cylinder's axis as a capsule of no radius.
func (p *pair) axis(slot int, cylinder *Shape) *Shape {
	s := &p.axes[slot]
	s.kind, s.half.y = Capsule, cylinder.half.y
	return s
}

// snap replaces a normal that a search left slightly off by that of the face
// it was heading for, so that a cylinder feels a flat floor as flat.
func (p *pair) snap(tolerance float64) {
	na, _ := p.a.facing(p.n)
	nb, _ := p.b.facing(p.rel.unturn(p.n.neg()))
	for _, n := range [...]vec{na, p.rel.turn(nb.neg())} {
		if n.dot(p.n) > 0.999 {
			if dist := p.apart(n); dist >= p.dist-tolerance {
				p.dist, p.n = dist, n
				return
			}
		}
	}
}

// capPoints is how many corners stand in for the rim of a cap.
const capPoints = 12

// rim appends the corners that stand in for the cap of a cylinder that faces
// d. They are fixed to the cylinder, so that it stands still on them, except
// that one moves to the lowest point of a rim that is tilted by more than slop.
// If toward is not zero the first lies that way.
func (s *Shape) rim(dst []vec, d, toward vec, slop float64) []vec {
	const cos, sin = 0.8660254037844386, 0.5
	r, first := s.half.x, len(dst)
	p := vec{x: r}
	if toward.y = 0; toward.dot(toward) > 1e-12 {
		p = toward.unit().mul(r)
	}
	y := math.Copysign(s.half.y, d.y)
	for range capPoints {
		dst = append(dst, vec{p.x, y, p.z})
		p = p.mul(cos).along(vec{-p.z, 0, p.x}, sin)
	}
	near := &dst[first+farthestPoint(dst[first:], d)]
	if lowest := s.support(d); lowest.sub(*near).dot(d) > slop/16 {
		*near = lowest
	}
	return dst
}
