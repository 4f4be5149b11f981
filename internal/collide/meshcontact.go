package collide

import "math"

const (
	// alike is the difference in depth that counts as none, in metres.
	alike = 5e-4
	// fewFacets is how many triangles are quicker to scan than to search.
	fewFacets = 24
)

// touch is a shape's contact with one triangle.
type touch struct {
	normal     vec
	separation float64 // of its deepest spot
	first, end int     // of its spots
	facet      int
	flat       bool // the normal is the triangle's own
}

// collide appends the manifolds of the shape and the surface.
func (v *visitor) collide(dst []Manifold, margin32 float32) []Manifold {
	margin := float64(margin32)
	v.all = v.facets(v.all, v.shape.boundsIn(&v.frame), margin32)
	v.touches, v.ghosts, v.spots, v.unsettled = v.touches[:0], v.ghosts[:0], v.spots[:0], v.unsettled[:0]

	// Where the shape's lowest point is over a triangle, the plane is all that matters.
	shallow := float64(v.shape.inner) / 2
	for i := range v.all {
		f := &v.all[i]
		if !v.above {
			f.face(vec{}, v.center)
		}
		lowest := -v.extent(f.normal.neg(), f.corners[0])
		if lowest > margin || v.beside(f, margin) {
			continue
		}
		if lowest > -shallow {
			if sole := v.footprint(f, [3]float64{}); f.bears(sole, lowest) {
				v.press(i, sole, margin)
				continue
			}
		}
		v.unsettled = append(v.unsettled, i)
	}
	settled := v.touches
	for _, i := range v.unsettled {
		if f := &v.all[i]; v.inPlaneOf(settled, f) {
			v.press(i, v.footprint(f, [3]float64{}), margin)
		} else {
			v.meet(i, margin)
		}
	}

	// A ghost means that another triangle is at least as deep. If none is, it was real.
	deepest := margin
	for i := range v.touches {
		deepest = min(deepest, v.touches[i].separation)
	}
	for _, t := range v.ghosts {
		if t.separation < deepest-4*alike {
			v.touches = append(v.touches, t)
		}
	}
	v.dropHidden()
	return v.merge(dst)
}

// extent returns how far the shape reaches past a point, along a direction of length 1.
func (v *visitor) extent(d, p vec) float64 {
	reach := d.dot(v.frame.at.sub(p)) + v.shape.radius
	if v.shape.kind == Sphere {
		return reach
	}
	d = v.frame.unturn(d)
	return reach + d.dot(v.shape.support(d))
}

// beside reports whether the shape is plainly more than a margin off to one side of a facet.
func (v *visitor) beside(f *facet, margin float64) bool {
	if v.shape.kind == Sphere {
		return f.nearest(v.center).sub(v.center).length() > v.shape.radius+margin
	}
	for i, c := range f.corners {
		if f.inside(i, v.center) < 0 && v.extent(f.inward[i], c) < -margin {
			return true
		}
	}
	return false
}

// bears reports whether a sole has a spot at the lowest height, which is no
// nearer to the facet's edges than it is deep. Otherwise the shortest way out
// may be sideways.
func (f *facet) bears(sole []spot, lowest float64) bool {
	for _, s := range sole {
		if s.separation < lowest+alike && f.within(s.at) >= -lowest-f.slack {
			return true
		}
	}
	return false
}

func (v *visitor) inPlaneOf(touches []touch, f *facet) bool {
	for i := range touches {
		if g := &v.all[touches[i].facet]; g.normal.dot(f.normal) > 1-grazing*grazing && math.Abs(g.height(f.corners[0])) < alike {
			return true
		}
	}
	return false
}

// press adds a touch along a facet's own normal, if any of a sole is in range.
func (v *visitor) press(i int, sole []spot, margin float64) {
	t := touch{normal: v.all[i].normal, separation: deepestOf(sole), first: len(v.spots), facet: i, flat: true}
	for _, s := range sole {
		if s.separation <= margin {
			v.spots = append(v.spots, s)
		}
	}
	if t.end = len(v.spots); t.end > t.first {
		v.touches = append(v.touches, t)
	}
}

// meet collides the shape with one triangle, edges and all.
func (v *visitor) meet(i int, margin float64) {
	f, s := &v.all[i], v.scratch
	triangle := s.triangle(f.corners[0].narrow(), f.corners[1].narrow(), f.corners[2].narrow())
	found := s.Collide(v.single[:0], triangle, Pose{}, v.shape, v.pose, float32(margin), nil)
	if len(found) == 0 {
		return
	}
	m := &found[0]
	n := widen(m.Normal)
	t := touch{normal: n, first: len(v.spots), end: len(v.spots) + m.Count, facet: i}
	for _, p := range m.Points[:m.Count] {
		gap := float64(p.Separation)
		v.spots = append(v.spots, spot{widen(p.B).add(v.frame.at).along(n, gap/2), gap, mixID(p.ID, f.part)})
	}
	t.separation = deepestOf(v.spots[t.first:])
	p := v.footOf(&t)
	if !v.above {
		f.face(n, v.center)
	}
	agree := f.normal.dot(n)
	if agree > 1-grazing*grazing {
		t.flat = true
		v.touches = append(v.touches, t)
		return
	}
	past := f.lookPast(v.nearby(p, p), p, n, v.center)
	if v.above && agree < 0 {
		past.blocked = true
	} else if past.blocked {
		v.ghosts = append(v.ghosts, t)
	}
	if !past.blocked && agree < 0.99 {
		v.touches = append(v.touches, t)
		return
	}

	var pads [3]float64
	if past.blocked && past.climbs && t.separation > 0 {
		// At the foot of a ramp its plane goes on under the floor, and gives warning in time.
		for edge := range pads {
			if f.inside(edge, p) <= f.slack && min(f.inside((edge+1)%3, p), f.inside((edge+2)%3, p)) > f.slack {
				pads[edge] = t.separation
			}
		}
	}
	sole := v.footprint(f, pads)
	switch depth := deepestOf(sole); {
	case math.Abs(depth-t.separation) < alike:
		v.press(i, sole, margin)
	case !past.blocked:
		v.touches = append(v.touches, t)
	case depth > min(t.separation, 0)-alike || t.separation < 0 && !past.cliff && !v.overhangs(f, sole):
		v.press(i, sole, margin)
	}
}

// overhangs reports whether a footprint reaches a sharp edge, past which the
// shape may hang far below the plane without being in the surface.
func (v *visitor) overhangs(f *facet, sole []spot) bool {
	for _, s := range sole {
		if p := f.nearest(s.at); f.within(p) <= f.slack && f.lookPast(v.nearby(p, p), p, f.normal, p).cliff {
			return true
		}
	}
	return false
}

// footOf returns the middle of a touch's deepest points, on its triangle.
func (v *visitor) footOf(t *touch) vec {
	var sum vec
	count := 0.0
	for _, s := range v.spots[t.first:t.end] {
		if s.separation < t.separation+alike/5 {
			sum, count = sum.add(s.at.along(t.normal, -s.separation)), count+1
		}
	}
	return v.all[t.facet].nearest(sum.mul(1 / count))
}

// nearby returns at least the triangles near the line between two points of the shape.
func (v *visitor) nearby(p, q vec) []facet {
	if len(v.all) <= fewFacets {
		return v.all
	}
	return v.around(p, q)
}

// dropHidden removes the touches that other triangles screen from the shape.
// One that pushes the same way as the last in sight is harmless.
func (v *visitor) dropHidden() {
	if v.above || len(v.touches) < 2 {
		return
	}
	kept := v.touches[:0]
	for _, t := range v.touches {
		if len(kept) > 0 && kept[len(kept)-1].normal.dot(t.normal) > parallelTouch || v.inSight(&t) {
			kept = append(kept, t)
		}
	}
	v.touches = kept
}

func (v *visitor) inSight(t *touch) bool {
	f := &v.all[t.facet]
	for _, s := range v.spots[t.first:t.end] {
		p := f.nearest(s.at.along(t.normal, -s.separation))
		// A real edge may be in sight when its triangle is not.
		if near := v.nearby(p, v.center); t.flat && !f.hidden(near, p, v.center) || !t.flat && !f.screened(near, p, v.center) {
			return true
		}
	}
	return false
}

// unearth appends the manifold of a shape whose centre is under the ground.
func (v *visitor) unearth(dst []Manifold, ground *facet, margin float32) []Manifold {
	v.all, v.touches, v.spots = append(v.all[:0], *ground), v.touches[:0], v.spots[:0]
	v.press(0, v.footprint(ground, [3]float64{math.MaxFloat32, math.MaxFloat32, math.MaxFloat32}), float64(margin))
	return v.merge(dst)
}
