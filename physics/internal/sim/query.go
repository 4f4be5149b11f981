package sim

import (
	"cmp"
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
	"github.com/carina-engine/carina/internal/collide"
)

// Scratch is the working memory of queries. The zero value is ready, and serves
// one goroutine at a time.
type Scratch struct {
	collide.Scratch
	near      []ColliderID
	manifolds []collide.Manifold
	patches   []patch
}

// Filter chooses the colliders that a query sees. The zero value sees all but
// triggers.
type Filter struct {
	Mask     uint32 // the layers to see; 0 is all
	Layers   uint32 // unless 0, only colliders whose mask has one of these
	Triggers bool   // see triggers too
	Skip     BodyID // a body not to see
	// Accept, unless nil, has the last word. It is asked in no fixed order.
	Accept func(ColliderID) bool
}

func (f *Filter) sees(id ColliderID, c *collider) bool {
	return (f.Mask == 0 || f.Mask&c.Layers != 0) && (f.Layers == 0 || f.Layers&c.Mask != 0) &&
		(f.Triggers || !c.Trigger) && c.body != f.Skip && (f.Accept == nil || f.Accept(id))
}

// Target is a collider that a query found.
type Target struct {
	Collider ColliderID
	Body     BodyID
	Key      Key
}

// CastHit is where a ray or a moving shape met a collider.
type CastHit struct {
	collide.Hit
	Target
}

// Touch is a manifold from a query's shape, which is its a, to a collider.
type Touch struct {
	collide.Manifold
	Target
}

func (w *World) target(id ColliderID) Target {
	return Target{id, w.colliders[id].body, w.colliders[id].key}
}

// line is a ray, or a shape that moves along one.
type line struct {
	shape     *collide.Shape // nil for a ray
	from      collide.Pose
	direction geom.Vec3
	reach     float32
}

// trace calls found for each collider on the line, in no fixed order. found
// returns how far to look from then on.
func (w *World) trace(s *Scratch, l line, f *Filter, found func(CastHit) float32) {
	if !(l.reach >= 0) || !l.direction.IsFinite() || !l.from.Position.IsFinite() || !l.from.Rotation.IsFinite() {
		return
	}
	l.reach = min(l.reach, 8*Extent)
	box := geom.Box{Min: l.from.Position, Max: l.from.Position}
	if l.shape != nil {
		box = l.shape.Bounds(l.from)
	}
	path, far := bvh.PathOf(box, l.direction), l.reach
	visit := func(value int32, _ float32) float32 {
		id := ColliderID(value)
		c := &w.colliders[id]
		tight := grown(c.box, margin/2)
		if _, ok := path.Enter(&tight, far); !ok || !f.sees(id, c) {
			return far
		}
		// Each is asked with the whole reach, lest its answer depend on the order.
		var hit collide.Hit
		var ok bool
		if l.shape == nil {
			hit, ok = s.Ray(c.Shape, c.pose, l.from.Position, l.direction, l.reach)
		} else {
			hit, ok = s.Cast(l.shape, l.from, l.direction, l.reach, c.Shape, c.pose)
		}
		if ok {
			far = min(far, found(CastHit{hit, w.target(id)}))
		}
		return far
	}
	for i := range w.trees {
		w.trees[i].Sweep(box, l.direction, far, visit)
	}
}

func compareHits(a, b CastHit) int {
	return cmp.Or(cmp.Compare(a.Distance, b.Distance), a.Key.Compare(b.Key))
}

func (w *World) first(s *Scratch, l line, f *Filter) (best CastHit, ok bool) {
	w.trace(s, l, f, func(hit CastHit) float32 {
		if !ok || compareHits(hit, best) < 0 {
			best, ok = hit, true
		}
		return best.Distance
	})
	return best, ok
}

func (w *World) all(dst []CastHit, s *Scratch, l line, f *Filter) []CastHit {
	n := len(dst)
	w.trace(s, l, f, func(hit CastHit) float32 {
		dst = append(dst, hit)
		return math.MaxFloat32
	})
	slices.SortFunc(dst[n:], compareHits)
	return dst
}

// Ray returns the first collider that a ray enters within reach; of equals, the
// one with the lowest key. The direction has length 1.
func (w *World) Ray(s *Scratch, origin, direction geom.Vec3, reach float32, f Filter) (CastHit, bool) {
	return w.first(s, line{nil, collide.Pose{Position: origin}, direction, reach}, &f)
}

// RayAll appends every collider that a ray enters, nearest first.
func (w *World) RayAll(dst []CastHit, s *Scratch, origin, direction geom.Vec3, reach float32, f Filter) []CastHit {
	return w.all(dst, s, line{nil, collide.Pose{Position: origin}, direction, reach}, &f)
}

// Cast is Ray for a convex shape, with the rules of [collide.Scratch.Cast].
func (w *World) Cast(s *Scratch, shape *collide.Shape, from collide.Pose, direction geom.Vec3, reach float32, f Filter) (CastHit, bool) {
	return w.first(s, line{shape, from, direction, reach}, &f)
}

// CastAll appends every collider that a moving convex shape meets, nearest first.
func (w *World) CastAll(dst []CastHit, s *Scratch, shape *collide.Shape, from collide.Pose, direction geom.Vec3, reach float32, f Filter) []CastHit {
	return w.all(dst, s, line{shape, from, direction, reach}, &f)
}

// Near appends the colliders whose bounds touch a box, in key order.
func (w *World) Near(dst []ColliderID, box geom.Box, f Filter) []ColliderID {
	n := len(dst)
	for i := range w.trees {
		w.trees[i].Visit(box, func(value int32) bool {
			if c := &w.colliders[value]; bvh.Touch(&c.box, &box) && f.sees(ColliderID(value), c) {
				dst = append(dst, ColliderID(value))
			}
			return true
		})
	}
	slices.SortFunc(dst[n:], func(a, b ColliderID) int { return w.colliders[a].key.Compare(w.colliders[b].key) })
	return dst
}

// around returns the colliders that may be within a distance of a shape.
func (w *World) around(s *Scratch, shape *collide.Shape, pose collide.Pose, within float32, f Filter) []ColliderID {
	if checkPose(pose) != nil || !finite(within) {
		return nil
	}
	s.near = w.Near(s.near[:0], grown(shape.Bounds(pose), max(within, 0)+slop), f)
	return s.near
}

// Overlap appends the colliders that a shape touches, in key order.
func (w *World) Overlap(dst []Target, s *Scratch, shape *collide.Shape, pose collide.Pose, f Filter) []Target {
	for _, id := range w.around(s, shape, pose, 0, f) {
		if c := &w.colliders[id]; s.Overlap(shape, pose, c.Shape, c.pose) {
			dst = append(dst, w.target(id))
		}
	}
	return dst
}

// Touches appends the manifolds between a shape and the colliders that are
// within a distance of it, in key order.
func (w *World) Touches(dst []Touch, s *Scratch, shape *collide.Shape, pose collide.Pose, within float32, f Filter) []Touch {
	for _, id := range w.around(s, shape, pose, within, f) {
		c := &w.colliders[id]
		s.manifolds = s.Collide(s.manifolds[:0], shape, pose, c.Shape, c.pose, within, nil)
		for _, m := range s.manifolds {
			dst = append(dst, Touch{m, w.target(id)})
		}
	}
	return dst
}
