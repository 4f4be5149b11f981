package collide

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
)

// tracer keeps the first hit of a ray or a moving shape among the triangles
// that it is shown. Of equal hits the lowest Part wins.
type tracer struct {
	box       geom.Box // at the start; a point for a ray
	direction geom.Vec3
	reach     float32
	frontOnly bool
	visitor   *visitor // nil for a ray

	hit   Hit
	found bool
}

func (v *visitor) tracer(direction geom.Vec3, reach float32) tracer {
	return tracer{box: v.shape.boundsIn(&v.frame), direction: direction, reach: reach, visitor: v}
}

func (t *tracer) try(f *Face, path *bvh.Path) {
	if t.visitor == nil {
		t.tryRay(f)
		return
	}
	box := f.box()
	if _, ok := path.Enter(&box, t.reach); ok {
		t.tryShape(f)
	}
}

func (t *tracer) loses(h *Hit) bool {
	return t.found && h.Distance == t.hit.Distance && (h.Depth < t.hit.Depth || h.Depth == t.hit.Depth && h.Part > t.hit.Part)
}

// tryRay widens each triangle by the rounding of its corners, so that no ray
// slips between two, even where one's corner lies on the other's edge.
func (t *tracer) tryRay(f *Face) {
	corners := [3]vec{widen(f.Corners[0]), widen(f.Corners[1]), widen(f.Corners[2])}
	origin, direction := widen(t.box.Min), widen(t.direction)
	n := corners[1].sub(corners[0]).cross(corners[2].sub(corners[0]))
	closing := n.dot(direction)
	if closing == 0 || closing > 0 && t.frontOnly {
		return
	}
	distance := n.dot(corners[0].sub(origin)) / closing
	if !(distance >= 0 && float32(distance) <= t.reach) {
		return
	}
	p, b := origin.along(direction, distance), corners[2]
	for _, c := range corners {
		edge := c.sub(b)
		if in := edge.cross(p.sub(b)).dot(n); in < 0 && in*in > 4e-14*(b.dot(b)+c.dot(c))*edge.dot(edge)*n.dot(n) {
			return
		}
		b = c
	}
	h := Hit{Distance: float32(distance), Point: p.narrow(), Normal: n.unit().mul(math.Copysign(1, -closing)).narrow(), Part: f.Part}
	if !t.loses(&h) {
		t.hit, t.found, t.reach = h, true, h.Distance
	}
}

func (t *tracer) tryShape(face *Face) {
	v, direction := t.visitor, widen(t.direction)
	var f facet
	f.set(face)
	if t.frontOnly && f.normal.dot(direction) > -sliding {
		return
	}
	s := v.scratch
	h, ok := s.Cast(v.shape, v.pose, t.direction, t.reach, s.triangle(face.Corners[0], face.Corners[1], face.Corners[2]), Pose{})
	if h.Part = face.Part; !ok || t.loses(&h) {
		return
	}
	center, p, n := v.center.along(direction, float64(h.Distance)), widen(h.Point), widen(h.Normal)
	if !t.frontOnly {
		f.face(n, center)
	}
	near := v.around(p, center)
	if f.normal.dot(n) > 1-8*grazing*grazing || f.lookPast(near, p, n, center).blocked {
		if f.normal.dot(direction) > -sliding {
			return
		}
		h.Normal = f.normal.narrow()
	}
	if t.frontOnly || !f.hidden(near, p, center) {
		t.hit, t.found, t.reach = h, true, h.Distance
	}
}
