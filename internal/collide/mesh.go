package collide

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
)

// mesh is triangles in a tree of boxes that never changes.
type mesh struct {
	points    []geom.Vec3
	triangles []meshTriangle // in the order of the leaves
	nodes     []meshNode     // a branch is followed by its first child
}

type meshTriangle struct {
	corners [3]uint32
	part    uint32
}

type meshNode struct {
	box   geom.Box
	index uint32 // of a leaf's first triangle, or of a branch's second child
	count uint32 // of a leaf's triangles; 0 in a branch
}

// NewMesh returns a surface with two sides and no inside. Every three indices
// are a triangle, whose place among them is its Part; without indices the
// points are taken in order. Equal points are welded, and triangles with no
// area are dropped. The arguments are not kept.
func NewMesh(points []geom.Vec3, indices []uint32) (*Shape, error) {
	count := len(indices)
	if indices == nil {
		count = len(points)
	}
	if count%3 != 0 {
		return nil, fmt.Errorf("a mesh has %d corners: it must have three for each triangle", count)
	}
	m := &mesh{}
	welded, numbers := make([]uint32, len(points)), make(map[geom.Vec3]uint32, len(points))
	for i, p := range points {
		if a := p.Abs(); !(a.X <= maxSize && a.Y <= maxSize && a.Z <= maxSize) {
			return nil, fmt.Errorf("point %d of a mesh is %v: it must be within %v of the origin", i, p, maxSize)
		}
		n, known := numbers[p]
		if !known {
			n = uint32(len(m.points))
			numbers[p], m.points = n, append(m.points, p)
		}
		welded[i] = n
	}
	items := make([]meshItem, 0, count/3)
	for part := range count / 3 {
		t := meshTriangle{part: uint32(part)}
		for k := range t.corners {
			i := uint32(3*part + k)
			if indices != nil {
				i = indices[i]
			}
			if uint64(i) >= uint64(len(points)) {
				return nil, fmt.Errorf("triangle %d of a mesh uses point %d, but there are only %d", part, i, len(points))
			}
			t.corners[k] = welded[i]
		}
		if f := m.face(&t); f.hasArea() {
			items = append(items, meshItem{f.box(), t})
		}
	}
	if len(items) == 0 {
		return nil, errors.New("a mesh needs a triangle that has some area")
	}
	m.build(items)
	return newConcave(Mesh, m, m.nodes[0].box), nil
}

func (m *mesh) face(t *meshTriangle) Face {
	return Face{[3]geom.Vec3{m.points[t.corners[0]], m.points[t.corners[1]], m.points[t.corners[2]]}, t.part}
}

func (f *Face) box() geom.Box {
	c := &f.Corners
	return geom.Box{Min: c[0].Min(c[1]).Min(c[2]), Max: c[0].Max(c[1]).Max(c[2])}
}

// hasArea reports whether the triangle is wide enough for its length to have a
// normal that is more than rounding.
func (f *Face) hasArea() bool {
	a := widen(f.Corners[0])
	u, v := widen(f.Corners[1]).sub(a), widen(f.Corners[2]).sub(a)
	return u.cross(v).length() > 1e-7*max(u.dot(u), v.dot(v))
}

func (m *mesh) gather(_ *Scratch, dst []Face, box geom.Box) []Face {
	var stack [meshDepth]uint32
	for i, top := uint32(0), 0; ; {
		if n := &m.nodes[i]; bvh.Touch(&n.box, &box) {
			if n.count == 0 {
				stack[top], top, i = n.index, top+1, i+1
				continue
			}
			for k := range n.count {
				f := m.face(&m.triangles[n.index+k])
				if own := f.box(); bvh.Touch(&own, &box) {
					dst = append(dst, f)
				}
			}
		}
		if top == 0 {
			return dst
		}
		top--
		i = stack[top]
	}
}

func (m *mesh) collide(s *Scratch, dst []Manifold, b *Shape, pose Pose, margin float32) []Manifold {
	v := s.visit(m, b, pose)
	return v.collide(dst, margin)
}

func (m *mesh) ray(_ *Scratch, origin, direction geom.Vec3, reach float32) (Hit, bool) {
	t := tracer{box: geom.Box{Min: origin, Max: origin}, direction: direction, reach: reach}
	m.trace(&t)
	return t.hit, t.found
}

func (m *mesh) cast(s *Scratch, moving *Shape, from Pose, direction geom.Vec3, reach float32) (Hit, bool) {
	t := s.visit(m, moving, from).tracer(direction, reach)
	m.trace(&t)
	return t.hit, t.found
}

// trace shows a tracer the triangles along its way, the nearer child's first.
func (m *mesh) trace(t *tracer) {
	type waiting struct {
		node  uint32
		enter float32
	}
	path := bvh.PathOf(t.box, t.direction)
	var stack [meshDepth + 1]waiting
	for top := 1; top > 0; {
		top--
		next := stack[top]
		if next.enter > t.reach {
			continue
		}
		n := &m.nodes[next.node]
		if n.count > 0 {
			for k := range n.count {
				f := m.face(&m.triangles[n.index+k])
				t.try(&f, &path)
			}
			continue
		}
		near, far := waiting{node: next.node + 1}, waiting{node: n.index}
		var hitNear, hitFar bool
		near.enter, hitNear = path.Enter(&m.nodes[near.node].box, t.reach)
		far.enter, hitFar = path.Enter(&m.nodes[far.node].box, t.reach)
		if far.enter < near.enter {
			near, far, hitNear, hitFar = far, near, hitFar, hitNear
		}
		if hitFar {
			stack[top], top = far, top+1
		}
		if hitNear {
			stack[top], top = near, top+1
		}
	}
}
