package collide

import "github.com/carina-engine/carina/geom"

// Scratch is the working memory of queries. The zero value is ready; it serves
// one goroutine at a time, and no result depends on what it did before.
type Scratch struct {
	tri     Shape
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
	ID         uint32    // the same from step to step while the same features meet
}

// Cache is what Collide remembers of a pair between steps. It starts at zero.
// It sways the choice between equally good answers, so it is part of a saved
// game; any value is safe.
type Cache uint32

// Hit is where a ray or a moving shape meets a target.
type Hit struct {
	Distance float32   // how far it went; for Impact, the time from 0 to 1
	Point    geom.Vec3 // on the target
	Normal   geom.Vec3 // unit, out of the target
	Depth    float32   // how deep the shapes overlap there; 0 unless they started so
	Part     uint32    // the triangle of a mesh or height field
}

// Gap is the shortest way between two shapes, or out of their overlap.
type Gap struct {
	Distance float32   // negative in overlap
	A, B     geom.Vec3 // on each surface, in the world
	Normal   geom.Vec3 // unit, from a to b: moving b along it parts them
	Part     uint32    // the triangle of a mesh or height field
}

// Collide appends the manifolds of a and b, with the points that are at most
// margin apart. Two convex shapes give at most one, and two concave shapes
// none. The cache may be nil.
func (s *Scratch) Collide(dst []Manifold, a *Shape, poseA Pose, b *Shape, poseB Pose, margin float32, cache *Cache) []Manifold {
	return dst
}

// Closest returns the gap between a and b, if it is at most within. Against a
// concave shape it is that of the nearest or deepest triangle.
func (s *Scratch) Closest(a *Shape, poseA Pose, b *Shape, poseB Pose, within float32) (Gap, bool) {
	return Gap{}, false
}

// Overlap reports whether a and b touch.
func (s *Scratch) Overlap(a *Shape, poseA Pose, b *Shape, poseB Pose) bool {
	return false
}

// Ray returns where a ray first enters target, within reach. The direction has
// length 1. A ray that starts inside a solid does not hit it.
func (s *Scratch) Ray(target *Shape, pose Pose, origin, direction geom.Vec3, reach float32) (Hit, bool) {
	return Hit{}, false
}

// Cast moves a convex shape along a direction of length 1, and returns where it
// first touches target, within reach. Shapes that start in touch or overlap
// hit at distance 0, with the depth and the normal of the shortest way out, if
// the move goes against that normal; a move along the surface or away is free.
func (s *Scratch) Cast(moving *Shape, from Pose, direction geom.Vec3, reach float32, target *Shape, pose Pose) (Hit, bool) {
	return Hit{}, false
}

// Impact returns the first time, up to limit, at which a convex shape comes
// within gap of target, as both move and turn. It is never late. A negative
// gap allows that much overlap, which lets shapes that already touch slide or
// roll on. Shapes that start within gap hit at time 0.
func (s *Scratch) Impact(moving *Shape, sweep Sweep, target *Shape, targetSweep Sweep, gap, limit float32) (Hit, bool) {
	return Hit{}, false
}
