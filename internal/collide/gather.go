package collide

import "github.com/carina-engine/carina/geom"

// Gather appends the triangles of a mesh or height field that may touch a box,
// in a fixed order. The box and the triangles are in the shape's own frame.
func (s *Scratch) Gather(dst []Face, surface *Shape, box geom.Box) []Face {
	return surface.concave.gather(s, dst, box)
}
