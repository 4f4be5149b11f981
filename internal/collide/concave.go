package collide

import "github.com/carina-engine/carina/geom"

// concave is a surface of triangles: a mesh or a height field. Arguments and
// results are all in its own frame. The other shape is always convex.
type concave interface {
	// gather appends the triangles that may touch box, in a fixed order.
	gather(s *Scratch, dst []Face, box geom.Box) []Face
	// collide is Scratch.Collide with the surface as a, at the zero Pose.
	collide(s *Scratch, dst []Manifold, b *Shape, pose Pose, margin float32) []Manifold
	// ray is Scratch.Ray.
	ray(s *Scratch, origin, direction geom.Vec3, reach float32) (Hit, bool)
	// cast is Scratch.Cast with the surface as the target.
	cast(s *Scratch, moving *Shape, from Pose, direction geom.Vec3, reach float32) (Hit, bool)
}

// Face is one triangle of a surface, counter-clockwise from outside.
type Face struct {
	Corners [3]geom.Vec3
	Part    uint32 // its number in a mesh or height field
}

// newConcave wraps a surface that lies within bounds.
func newConcave(kind Kind, surface concave, bounds geom.Box) *Shape {
	return &Shape{kind: kind, concave: surface, bounds: bounds, outer: bounds.Min.Abs().Max(bounds.Max.Abs()).Len()}
}

// triangle returns a convex shape with two sides and no thickness, which is
// good until the next call.
func (s *Scratch) triangle(a, b, c geom.Vec3) *Shape {
	s.tri.kind, s.tri.corners = Triangle, [3]vec{widen(a), widen(b), widen(c)}
	return &s.tri
}
