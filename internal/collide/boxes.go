package collide

import "math"

// The kinds of axis that can part two boxes. A Cache's lowest bits hold the
// last one used.
const (
	faceOfA Cache = iota
	faceOfB
	twoEdges
	axisBits Cache = 3
)

// boxes fills s.ring for two boxes by the separating axis test, leaving it
// empty if they are more than margin apart. It returns false where the nearest
// features are ones that the test does not measure, such as two corners.
func (s *Scratch) boxes(fa *frame, poseB *Pose, margin, slop float64, cache *Cache) bool {
	p := &s.pair
	s.ring.n = 0
	rel, ha, hb := &p.rel, p.a.half, p.b.half
	x, y, z := rel.x.abs(), rel.y.abs(), rel.z.abs()
	gapsA := rel.at.abs().sub(ha).along(x, -hb.x).along(y, -hb.y).along(z, -hb.z)
	axisA, gapA, nextA := greatest(gapsA)
	if gapA > margin {
		return true
	}
	back := rel.unturn(rel.at)
	gapsB := back.abs().sub(hb).sub(vec{x.dot(ha), y.dot(ha), z.dot(ha)})
	axisB, gapB, nextB := greatest(gapsB)
	if gapB > margin {
		return true
	}

	// Another kind of axis must beat the last one clearly to take over.
	kind, gap, next := faceOfA, gapA, nextA
	bias := slop / 2
	if *cache&axisBits == faceOfB {
		bias = -slop / 4
	}
	level := vec{x.part(axisA), y.part(axisA), z.part(axisA)}
	if gapB > gapA+bias {
		kind, gap, next = faceOfB, gapB, nextB
		level = x
		switch axisB {
		case 1:
			level = y
		case 2:
			level = z
		}
	}
	// Boxes that only graze along an edge do not touch, as if it were bevelled.
	// Otherwise a crate would trip on every seam in a floor of tiles.
	if math.Abs(next) < 2*slop {
		return true
	}

	// Between faces that lie flat on each other, edges have nothing to add.
	incident, cos, _ := greatest(level)
	flush := cos > 0.9999 && gap > -10*slop
	if !flush {
		bias = slop
		if *cache&axisBits == twoEdges {
			bias = slop / 2
		}
		if n, edgeGap := p.edgeAxis(gap + bias); n != (vec{}) {
			if edgeGap > margin {
				return true
			}
			*cache, p.n, p.pa = *cache&^axisBits|twoEdges, n, p.a.support(n)
			s.spread(fa, slop)
			return math.Abs(s.ring.least()-edgeGap) < slop
		}
	}

	*cache = *cache&^axisBits | kind
	if kind == faceOfA {
		s.ring.boxFace(fa, rel, ha, hb, axisA, incident, false, slop)
	} else {
		inverse := frame{
			vec{rel.x.x, rel.y.x, rel.z.x}, vec{rel.x.y, rel.y.y, rel.z.y}, vec{rel.x.z, rel.y.z, rel.z.z},
			back.neg(),
		}
		var fb frame
		fb.place(poseB)
		s.ring.boxFace(&fb, &inverse, hb, ha, axisB, incident, true, slop)
		s.ring.plane.at = s.ring.plane.at.add(fb.at.sub(fa.at))
	}
	return flush && s.ring.n > 0 || s.ring.least() < gap+float64(2*slop)
}

// greatest returns which part of v is the greatest, that part, and the next.
func greatest(v vec) (axis int, first, second float64) {
	axis, first, second = 1, v.y, v.x
	if v.x > v.y {
		axis, first, second = 0, v.x, v.y
	}
	if v.z > first {
		return 2, v.z, first
	}
	if v.z > second {
		second = v.z
	}
	return axis, first, second
}

func (v vec) part(axis int) float64 { return v.roll(axis).z }

// roll turns the parts of v round so that the given one comes last.
func (v vec) roll(axis int) vec {
	switch axis {
	case 0:
		return vec{v.y, v.z, v.x}
	case 1:
		return vec{v.z, v.x, v.y}
	}
	return v
}

// rolled returns the axes of f, turned round so that the given one comes last.
func (f *frame) rolled(axis int) (x, y, z *vec) {
	switch axis {
	case 0:
		return &f.y, &f.z, &f.x
	case 1:
		return &f.z, &f.x, &f.y
	}
	return &f.x, &f.y, &f.z
}

// edgeAxis returns the normal across an edge of each box along which they lie
// farthest apart, and that gap. The normal is zero if no gap is above least.
func (p *pair) edgeAxis(least float64) (n vec, gap float64) {
	ha, t := p.a.half, p.rel.at
	gap = least
	for j := range 3 {
		pu, pv, pe := p.rel.rolled(j)
		e, hb := *pe, p.b.half.roll(j)
		m := e.abs()
		// Part i of each vector here belongs to the axis (a's i) x e.
		toward := e.cross(t)
		reach := vec{
			float64(ha.y*m.z) + float64(ha.z*m.y),
			float64(ha.z*m.x) + float64(ha.x*m.z),
			float64(ha.x*m.y) + float64(ha.y*m.x),
		}.along(pv.abs(), hb.x).along(pu.abs(), hb.y)
		gaps := toward.abs().sub(reach)
		// No axis is longer than 1, so most fail before their length is known.
		floor := clamp64(gap, math.Inf(-1), 0)
		if gaps.x <= floor && gaps.y <= floor && gaps.z <= floor {
			continue
		}
		for i, axis := range [...]vec{{0, -e.z, e.y}, {e.z, 0, -e.x}, {-e.y, e.x, 0}} {
			if l := axis.length(); l > 1e-4 && gaps.part(i) > gap*l {
				n, gap = axis.mul(math.Copysign(1/l, toward.part(i))), gaps.part(i)/l
			}
		}
	}
	return n, gap
}

// boxFace fills the ring with a face of one box, cut to a face of another, the
// base. The base has the frame f and the half size h, and sees the other at rel.
// It is the second of the pair if second is set.
func (r *ring) boxFace(f, rel *frame, h, other vec, axis, incident int, second bool, slop float64) {
	h, other = h.roll(axis), other.roll(incident)
	pu, pv, pw := rel.rolled(incident)
	c, w := rel.at.roll(axis), pw.roll(axis)
	u, v := pu.roll(axis).mul(other.x), pv.roll(axis).mul(other.y)
	up := math.Copysign(1, c.z)
	down := -up * math.Copysign(1, w.z)
	c = c.along(w, down*other.z)
	c.z -= float64(up * h.z)

	corners := [4]vec{c.add(u).add(v), c.sub(u).add(v), c.sub(u).sub(v), c.add(u).sub(v)}
	points, spare := corners[:], 0
	reach, hx, hy := u.abs().add(v.abs()), h.x+float64(slop/8), h.y+float64(slop/8)
	if c.x+reach.x > hx {
		points, spare = clip(&r.spare[spare], points, 1, 0, hx), spare^1
	}
	if reach.x-c.x > hx {
		points, spare = clip(&r.spare[spare], points, -1, 0, hx), spare^1
	}
	if c.y+reach.y > hy {
		points, spare = clip(&r.spare[spare], points, 0, 1, hy), spare^1
	}
	if reach.y-c.y > hy {
		points = clip(&r.spare[spare], points, 0, -1, hy)
	}

	// The plane's normal goes from the first box to the second, and its y axis
	// turns over with it to keep it right-handed.
	sign := up
	r.faces = [2]uint32{uint32(boxFace(axis, up)), uint32(boxFace(incident, down))}
	if second {
		sign, r.faces = -up, [2]uint32{r.faces[1], r.faces[0]}
	}
	r.steep = w.z*w.z < steepCos*steepCos
	x, y, z := f.rolled(axis)
	r.plane.x, r.plane.y, r.plane.z, r.plane.at = *x, y.mul(sign), z.mul(sign), z.mul(up*h.z)
	if len(points) == 4 && &points[0] == &corners[0] {
		for i := range corners {
			q := &corners[i]
			r.marks[i] = mark{q.x, q.y * sign, q.z * up, q.z * sign / 2}
		}
		r.n = 4
		return
	}
	for _, q := range points {
		r.add(q.x, float64(q.y*sign), float64(q.z*up), q.z*sign/2, slop)
	}
}
