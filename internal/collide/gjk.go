package collide

import "math"

// vertex is a point w of b's core minus a's, and the point of a's that gave it.
type vertex struct{ w, a vec }

// simplex is up to four vertices, weighted to give its point nearest the origin.
type simplex struct {
	v      [4]vertex
	weight [4]float64
	n      int
}

// extreme sets v to the vertex that lies farthest along d.
func (p *pair) extreme(v *vertex, d vec) {
	v.a = p.a.support(d.neg())
	v.w = p.rel.turn(p.b.support(p.rel.unturn(d))).add(p.rel.at).sub(v.a)
}

// search measures between any two cores.
func (p *pair) search(limit, tolerance float64) {
	if !p.gjk(limit, tolerance) {
		p.epa(tolerance)
	}
}

// gjk measures between cores that are apart, by the method of Gilbert, Johnson
// and Keerthi, starting from p.n. It returns false if they touch. The distance
// is the true gap along the normal, so it is never too great.
func (p *pair) gjk(limit, tolerance float64) bool {
	s := &p.simplex
	p.extreme(&s.v[0], p.n.neg())
	s.n, s.weight[0] = 1, 1
	v := s.v[0].w
	p.dist = v.dot(p.n)
	last := math.Inf(1)
	for range 64 {
		upper := v.length()
		if upper < 1e-10 {
			return false
		}
		n, next := v.mul(1/upper), &s.v[s.n]
		p.extreme(next, n.neg())
		lower := next.w.dot(n)
		if lower >= p.dist-1e-12 {
			p.dist, p.n = lower, n
		}
		// Rounding has the last word once the simplex stops coming closer.
		if p.dist > limit && p.dist > 0 || upper-lower <= tolerance && lower > 0 || upper >= last {
			break
		}
		last = upper
		s.n++
		if v = s.shrink(); s.n == 4 {
			return false
		}
	}
	if p.dist <= 0 {
		return false
	}
	p.pa = vec{}
	for i := range s.n {
		p.pa = p.pa.along(s.v[i].a, s.weight[i])
	}
	p.pb = p.pa.add(v)
	return true
}

// shrink returns the simplex's point nearest the origin, and drops the vertices
// that have no part in it. Four are left only if they hold the origin.
func (s *simplex) shrink() (v vec) {
	a, b, c, d := s.v[0].w, s.v[1].w, s.v[2].w, s.v[3].w
	switch s.n {
	case 2:
		var t float64
		v, t = nearestOfSegment(a, b)
		s.weight[0], s.weight[1] = 1-t, t
	case 3:
		var w vec
		v, w = nearestOfTriangle(a, b, c)
		s.weight = [4]float64{w.x, w.y, w.z}
	default:
		// The origin lies on d's side of the old triangle, so only the three
		// new faces can be nearest.
		shares := [3]float64{b.cross(c).dot(d), c.cross(a).dot(d), a.cross(b).dot(d)}
		volume := b.sub(a).cross(c.sub(a)).dot(d.sub(a))
		flat := math.Abs(volume) <= 1e-11*(math.Abs(shares[0])+math.Abs(shares[1])+math.Abs(shares[2]))
		least := math.Inf(1)
		for i, share := range shares {
			if share*volume > 0 && !flat {
				continue
			}
			j, k := (i+1)%3, (i+2)%3
			if u, w := nearestOfTriangle(s.v[j].w, s.v[k].w, d); u.dot(u) < least {
				v, least = u, u.dot(u)
				s.weight[i], s.weight[j], s.weight[k], s.weight[3] = 0, w.x, w.y, w.z
			}
		}
		if math.IsInf(least, 1) {
			return vec{}
		}
	}
	kept := 0
	for i := range s.n {
		if s.weight[i] > 0 {
			s.v[kept], s.weight[kept] = s.v[i], s.weight[i]
			kept++
		}
	}
	s.n = kept
	return v
}

// nearestOfSegment returns the point nearest the origin, and b's weight in it.
func nearestOfSegment(a, b vec) (vec, float64) {
	e := b.sub(a)
	t, l := -a.dot(e), e.dot(e)
	switch {
	case t <= 0:
		return a, 0
	case t >= l:
		return b, 1
	}
	// This is at right angles to e however near the origin it is.
	return e.cross(a.cross(e)).mul(1 / l), t / l
}

// nearestOfTriangle returns the point nearest the origin, and the weights of
// the corners in it.
func nearestOfTriangle(a, b, c vec) (v, weights vec) {
	ab, bc, ca := b.sub(a), c.sub(b), a.sub(c)
	n := ab.cross(bc)
	area := n.dot(n)
	var w vec
	if area > 1e-22*ab.dot(ab)*bc.dot(bc) {
		w = vec{n.dot(b.cross(bc)), n.dot(c.cross(ca)), n.dot(a.cross(ab))}
		if w.x > 0 && w.y > 0 && w.z > 0 {
			return n.mul(n.dot(a) / area), w.mul(1 / (w.x + w.y + w.z))
		}
	}
	least := math.Inf(1)
	if w.x <= 0 {
		u, t := nearestOfSegment(b, c)
		v, weights, least = u, vec{0, 1 - t, t}, u.dot(u)
	}
	if w.y <= 0 {
		if u, t := nearestOfSegment(c, a); u.dot(u) < least {
			v, weights, least = u, vec{t, 0, 1 - t}, u.dot(u)
		}
	}
	if w.z <= 0 {
		if u, t := nearestOfSegment(a, b); u.dot(u) < least {
			v, weights = u, vec{1 - t, t, 0}
		}
	}
	return v, weights
}
