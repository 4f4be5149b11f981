package collide

import "github.com/carina-engine/carina/geom"

// Triangles appends the shape's surface, in its own frame.
func (s *Shape) Triangles(dst []Face) []Face { return dst }

// Edges appends lines that show the shape, in its own frame.
func (s *Shape) Edges(dst [][2]geom.Vec3) [][2]geom.Vec3 { return dst }
