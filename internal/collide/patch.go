package collide

import (
	"math"
)

// patch is the part of a core that faces the other shape: a face, a segment or
// a point.
type patch struct {
	points []vec
	normal vec // of a face
	id     uint32
	frame  frame // the shape's, as seen from the plane of contact
	store  [MaxHullPoints]vec
}

// facing returns the normal and number of the flat face that best faces d,
// among those that reach farthest that way. Round shapes have none.
func (s *Shape) facing(d vec) (vec, int) {
	switch s.kind {
	case Box:
		switch m := d.abs(); {
		case m.y >= m.x && m.y >= m.z:
			return vec{y: math.Copysign(1, d.y)}, boxFace(1, d.y)
		case m.x >= m.z:
			return vec{x: math.Copysign(1, d.x)}, boxFace(0, d.x)
		}
		return vec{z: math.Copysign(1, d.z)}, boxFace(2, d.z)
	case Cylinder:
		return vec{y: math.Copysign(1, d.y)}, boxFace(1, d.y)
	case Triangle:
		n := s.normal()
		return n.mul(math.Copysign(1, n.dot(d))), 0
	case Hull:
		corner := uint64(1) << farthestPoint(s.hull.points, d)
		best, most := 0, math.Inf(-1)
		for i := range s.hull.faces {
			if f := &s.hull.faces[i]; f.members&corner != 0 && f.normal.dot(d) > most {
				best, most = i, f.normal.dot(d)
			}
		}
		return s.hull.faces[best].normal, best
	}
	return vec{}, 0
}

func boxFace(axis int, sign float64) int { return 2*axis + int(math.Float64bits(sign)>>63) }

// fill makes t the patch of s that faces d. The other shape's centre is at
// toward, in the frame of s.
func (t *patch) fill(s, other *Shape, d, toward vec, slop float64) {
	n, face := s.facing(d)
	t.normal, t.id = n, uint32(face)
	h, out := s.half, t.store[:0]
	switch s.kind {
	case Box:
		u, v := vec{x: h.x}, vec{z: h.z}
		if n.x != 0 {
			u = vec{y: h.y}
		} else if n.z != 0 {
			v = vec{y: h.y}
		}
		c := n.mul(n.abs().dot(h))
		out = append(out, c.add(u).add(v), c.sub(u).add(v), c.sub(u).sub(v), c.add(u).sub(v))
	case Triangle:
		out = append(out, s.corners[:]...)
	case Hull:
		for _, i := range s.hull.faces[face].ring {
			out = append(out, s.hull.points[i])
		}
	case Cylinder:
		if math.Abs(d.y) < math.Sqrt2/2 {
			p := s.support(d)
			out, t.id = append(out, vec{p.x, h.y, p.z}, vec{p.x, -h.y, p.z}), 0
			break
		}
		// A small thing near the rim must not fall between two corners.
		if other.kind == Triangle || float64(other.outer) > h.x {
			toward = vec{}
		}
		out = s.rim(out, d, toward, slop)
	default:
		out = append(out, h, h.neg())
	}
	if n := len(out); n > 2 && t.normal.dot(d) < 0.3 {
		// Seen edge on, a face is its leading edge.
		i := farthestPoint(out, d)
		next, previous := out[(i+1)%n], out[(i+n-1)%n]
		if previous.sub(out[i]).unit().dot(d) > next.sub(out[i]).unit().dot(d) {
			next = previous
		}
		out[0], out[1] = out[i], next
		out = out[:2]
	}
	t.points = out
}

// view rewrites the patch of a shape whose frame is own in the axes of a plane.
func (t *patch) view(plane, own *frame) {
	f := &t.frame
	f.relate(plane, own)
	for i, p := range t.points {
		t.points[i] = f.turn(p).add(f.at)
	}
	t.normal = f.turn(t.normal)
}

// spread finds the contact points of s.pair about the normal that it holds.
// They are left in s.ring, with the pair's radii allowed for. The result is
// to be added to the manifold's normal.
func (s *Scratch) spread(lead *frame, slop float64) (lean vec) {
	p, r, a, b := &s.pair, &s.ring, &s.patches[0], &s.patches[1]
	u := p.n.square()
	plane := frame{x: u, y: p.n.cross(u), z: p.n, at: p.pa}
	r.plane = frame{lead.turn(plane.x), lead.turn(plane.y), lead.turn(plane.z), lead.turn(plane.at)}

	a.fill(p.a, p.b, p.n, p.rel.at, slop)
	b.fill(p.b, p.a, p.rel.unturn(p.n.neg()), p.rel.unturn(p.rel.at.neg()), slop)
	a.view(&plane, &frame{x: vec{x: 1}, y: vec{y: 1}, z: vec{z: 1}})
	b.view(&plane, &p.rel)
	r.faces[0], r.faces[1] = a.id, b.id

	// Points of one patch are cut to the outline of the other, the base.
	base, other, side := a, b, 1.0
	if len(a.points) == 2 || p.a.kind == Cylinder && len(b.points) > 2 && len(b.points) < capPoints {
		base, other, side = b, a, -1
	}
	r.n = 0
	r.steep = len(a.points) > 2 && a.normal.z < steepCos || len(b.points) > 2 && -b.normal.z < steepCos
	ra, rb := p.a.radius, p.b.radius
	if len(base.points) == 2 {
		return r.plane.turn(s.alongside(a.points, b.points, slop))
	}
	slope := base.normal.mul(1 / base.normal.z)
	for _, q := range r.cut(other.points, base.points, slop/64) {
		gap := float64(side * slope.dot(q.sub(base.points[0])))
		r.add(q.x, q.y, gap-ra-rb, q.z+float64((ra-rb-float64(side*gap))/2), slop)
	}
	return vec{}
}

// alongside finds the ends of the stretch where two nearly parallel segments,
// seen along the normal, lie side by side.
//
// While both ends all but touch, the least rocking sends the nearest point from
// one to the other, and swings its normal. So the result leans that normal
// toward the one at the middle of the stretch.
func (s *Scratch) alongside(a, b []vec, slop float64) (lean vec) {
	p := &s.pair
	ea, eb := a[1].sub(a[0]), b[1].sub(b[0])
	flat := vec{ea.x, ea.y, 0}
	length := flat.length()
	if length <= 3*math.Abs(ea.z) {
		return vec{}
	}
	u := flat.mul(1 / length)
	from, run := b[0].sub(a[0]).dot(u), eb.dot(u)
	if run*run < 0.9*eb.dot(eb) {
		return vec{}
	}
	lo, hi := max(0, min(from, from+run)), min(length, max(from, from+run))
	if lo >= hi {
		return vec{}
	}
	ca, cb := p.a.girth(), p.b.girth()
	for _, t := range [...]float64{lo, hi} {
		qa, qb := a[0].along(ea, t/length), b[0].along(eb, (t-from)/run)
		aside := float64(u.x*(qb.y-qa.y)) - float64(u.y*(qb.x-qa.x))
		if math.Abs(aside) > float64((ca+cb)/8)+slop {
			continue
		}
		// Round sides meet off their crests, and lower, as their axes diverge.
		angle := aside / (ca + cb + slop)
		sag := angle * angle / 2
		top, bottom := qa.z+p.a.radius-float64(ca*sag), qb.z-p.b.radius+float64(cb*sag)
		q := qa.along(qb.sub(qa), ca/(ca+cb+1e-30))
		lean = lean.along(vec{-u.y, u.x, 0}, angle/2)
		s.ring.add(q.x, q.y, bottom-top, (top+bottom)/2, slop)
	}
	if s.ring.n < 2 || ca+cb == 0 {
		return vec{}
	}
	rise := max(s.ring.marks[0].gap, s.ring.marks[1].gap) - p.dist
	return lean.mul(clamp64(2-rise/(2*slop), 0, 1))
}

// girth returns the radius of a capsule's or cylinder's side, or else 0.
func (s *Shape) girth() float64 {
	if s.kind == Cylinder {
		return s.half.x
	}
	return s.radius
}

// cut returns the part of a polygon or segment that lies within slack of a
// convex outline, as seen along Z.
func (r *ring) cut(points, outline []vec, slack float64) []vec {
	a, b, c := outline[0], outline[len(outline)/3], outline[2*len(outline)/3]
	winding := math.Copysign(1, b.sub(a).cross(c.sub(a)).z)
	segment, spare := len(points) == 2, 0
	from := outline[len(outline)-1]
	for _, to := range outline {
		nx, ny := float64((to.y-from.y)*winding), float64((from.x-to.x)*winding)
		offset := float64(nx*to.x) + float64(ny*to.y) + float64(slack*(math.Abs(nx)+math.Abs(ny)))
		from = to
		var outside uint
		for i := range points {
			if float64(nx*points[i].x)+float64(ny*points[i].y) > offset {
				outside++
			}
		}
		if outside == 0 {
			continue
		}
		if outside == uint(len(points)) {
			return nil
		}
		points = clip(&r.spare[spare], points, nx, ny, offset)
		spare ^= 1
		if segment && len(points) == 3 {
			// A segment crosses once each way, at the same point.
			if points[0].sub(points[1]).length() < 1e-9 {
				points = points[1:]
			} else {
				points = points[:2]
			}
		}
	}
	return points
}

// clip writes to dst the part of a polygon where nx*x + ny*y <= offset.
func clip(dst *[maxRing]vec, points []vec, nx, ny, offset float64) []vec {
	if len(points) == 0 {
		return nil
	}
	n, from := 0, points[len(points)-1]
	before := float64(nx*from.x) + float64(ny*from.y) - offset
	for _, to := range points {
		after := float64(nx*to.x) + float64(ny*to.y) - offset
		if n > maxRing-3 {
			break
		}
		if (before > 0) != (after > 0) {
			dst[n] = from.along(to.sub(from), before/(before-after))
			n++
		}
		if after <= 0 {
			dst[n] = to
			n++
		}
		from, before = to, after
	}
	return dst[:n]
}
