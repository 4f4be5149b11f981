package collide

import "github.com/carina-engine/carina/geom"

// Scratch is the working memory of queries. The zero value is ready; it serves
// one goroutine at a time, and no result depends on what it did before.
type Scratch struct {
	pair    pair
	patches [2]patch
	ring    ring
	tri     Shape
	faces   []Face
	surface surfaceScratch
}

// Manifold is where two shapes touch, or soon may, across one plane.
type Manifold struct {
	Normal geom.Vec3 // unit, from a to b
	Count  int       // of Points, from 1 to 4
	Points [4]Point
	Part   uint32 // a triangle of the mesh or height field, if there is one
}

// Point is one point of a manifold, midway between the two surfaces.
type Point struct {
	A, B       geom.Vec3 // the point, in world axes, from the position of a and of b
	Separation float32   // along the normal; negative in overlap
	ID         uint32    // the same from step to step while the same faces meet
}

// Cache is what Collide remembers of a pair between steps: which face gave the
// normal, and which points were kept. It starts at zero, and any value is safe.
// It sways the choice between equally good answers, so a saved game holds it.
type Cache uint32

// Collide appends the manifolds of a and b, with the points that are at most
// margin apart. Two convex shapes give at most one, and two concave shapes
// none. Boxes that only graze along an edge, within 2 mm, give none either. The
// cache may be nil.
func (s *Scratch) Collide(dst []Manifold, a *Shape, poseA Pose, b *Shape, poseB Pose, margin float32, cache *Cache) []Manifold {
	switch {
	case a.concave != nil:
		return s.collideConcave(dst, a, poseA, b, poseB, margin, false)
	case b.concave != nil:
		return s.collideConcave(dst, b, poseB, a, poseA, margin, true)
	}
	first, second := &poseA, &poseB
	swapped := !leads(a, b)
	if swapped {
		a, b, first, second = b, a, second, first
	}
	offset, within := widen(second.Position).sub(widen(first.Position)), float64(margin)
	if reach := float64(a.outer+b.outer) + within; a.kind != Triangle && !(offset.dot(offset) <= reach*reach*1.000001) {
		return dst
	}
	p, r := &s.pair, &s.ring
	p.a, p.b = a, b
	var fa frame
	fa.place(first)
	if b.kind == Sphere {
		p.rel.x, p.rel.y, p.rel.z = vec{x: 1}, vec{y: 1}, vec{z: 1}
	} else {
		p.rel.between(&first.Rotation, &second.Rotation)
	}
	p.rel.at = fa.unturn(offset)
	slop := p.slop()
	if cache == nil {
		cache = new(Cache)
	}
	if a.kind == Box && b.kind == Box && !p.lost() {
		if s.boxes(&fa, second, within, slop, cache) {
			if r.n == 0 {
				return dst
			}
			return r.finish(dst, offset, swapped, within, slop, cache)
		}
	}
	if p.measure(within, slop/32); !(p.dist <= within) {
		return dst
	}
	if b.kind == Sphere {
		dst = append(dst, Manifold{Normal: fa.turn(p.n).narrow(), Count: 1})
		m, mid := &dst[len(dst)-1], fa.turn(p.pa.add(p.pb).mul(0.5))
		m.Points[0] = Point{A: mid.narrow(), B: mid.sub(offset).narrow(), Separation: float32(p.dist)}
		if swapped {
			m.swap()
		}
		return dst
	}
	lean := s.spread(&fa, slop)
	for i := range r.marks[:r.n] {
		if q := &r.marks[i]; q.gap < p.dist {
			q.gap = p.dist
		}
	}
	// The nearest point itself may be none of those: where round sides cross, or
	// on a rim between its corners.
	rim, least := r.steep && (a.kind == Cylinder || b.kind == Cylinder), r.least()
	tip := rim || least > p.dist+float64(slop/16) || least > within
	if tip {
		r.clear(p.size() / 8)
	}
	at := len(dst)
	if dst = r.finish(dst, offset, swapped, within, slop, cache); len(dst) == at {
		dst = append(dst, Manifold{Normal: r.plane.z.narrow()})
		if swapped {
			dst[at].swap()
		}
	}
	if lean != (vec{}) {
		if swapped {
			lean = lean.neg()
		}
		dst[at].Normal = widen(dst[at].Normal).add(lean).unit().narrow()
	}
	if tip {
		dst[at].insert(r.point(mark{gap: p.dist, z: p.dist / 2}, tipID, offset, swapped))
	}
	if b.kind == Hull {
		s.nextCorners(&dst[at], offset, swapped, within)
	}
	return dst
}

// nextCorners fills the manifold of a hull on a face with the lowest corners
// that are not of its own face. Without warning of them, a finely cut hull
// would sink and be thrown back each time that it rocks onto another face.
func (s *Scratch) nextCorners(m *Manifold, offset vec, swapped bool, margin float64) {
	floor, own, h := &s.patches[0], &s.patches[1], s.pair.b.hull
	if len(floor.points) < 3 || floor.normal.z < 1-1e-9 {
		return
	}
	up := own.frame.unturn(vec{z: 1})
	for taken := h.faces[own.id].members; m.Count < len(m.Points); {
		next, least := -1, margin-own.frame.at.z
		for i := range h.points {
			if height := h.points[i].dot(up); height < least && taken>>i&1 == 0 {
				next, least = i, height
			}
		}
		if next < 0 {
			return
		}
		q := [1]vec{own.frame.point(h.points[next])}
		if len(s.ring.cut(q[:], floor.points, 0)) == 0 {
			return
		}
		taken |= 1 << next
		m.insert(s.ring.point(mark{q[0].x, q[0].y, q[0].z, q[0].z / 2}, uint32(next)<<4|cornerID, offset, swapped))
	}
}

// The lowest bits of the ids of points that are not of the ring.
const (
	cornerID = 14
	tipID    = 15
)

// insert adds a point, in place of the nearest if the manifold is full.
func (m *Manifold) insert(p Point) {
	if m.Count < len(m.Points) {
		m.Points[m.Count] = p
		m.Count++
		return
	}
	nearest := &m.Points[0]
	for i := range m.Points {
		if q := &m.Points[i]; q.A.Sub(p.A).LenSq() < nearest.A.Sub(p.A).LenSq() {
			nearest = q
		}
	}
	*nearest = Point{p.A, p.B, p.Separation, nearest.ID}
}

// swap exchanges the roles of the two shapes.
func (m *Manifold) swap() {
	m.Normal = m.Normal.Neg()
	for i := range m.Points[:m.Count] {
		p := &m.Points[i]
		p.A, p.B = p.B, p.A
	}
}

// local returns other as seen from pose, whose frame is f.
func (f *frame) local(pose, other Pose) Pose {
	return Pose{f.unturn(widen(other.Position).sub(f.at)).narrow(), pose.Rotation.Inverse().Mul(other.Rotation)}
}

func (s *Scratch) collideConcave(dst []Manifold, a *Shape, poseA Pose, b *Shape, poseB Pose, margin float32, swapped bool) []Manifold {
	if b.concave != nil {
		return dst
	}
	var f frame
	f.place(&poseA)
	first := len(dst)
	dst = a.concave.collide(s, dst, b, f.local(poseA, poseB), margin)
	for i := first; i < len(dst); i++ {
		m := &dst[i]
		m.Normal = f.turn(widen(m.Normal)).narrow()
		for j := range m.Points[:m.Count] {
			p := &m.Points[j]
			p.A, p.B = f.turn(widen(p.A)).narrow(), f.turn(widen(p.B)).narrow()
		}
		if swapped {
			m.swap()
		}
	}
	return dst
}
