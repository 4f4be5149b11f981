// Package pick finds the first drawn triangle along a ray. Each feature that draws meshes adds a source.
package pick

import (
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// Sources is a local resource. World transforms are current when its functions are called.
type Sources struct {
	List []func(*Search)
	// Flat is for the 2D world. Its sources only serve a Visit, from back to front, with meshes in the XY plane.
	Flat []func(*Search)
}

// Search is a ray, and the nearest hit so far.
type Search struct {
	Ray    geom.Ray
	Counts func(ecs.Entity) bool // false for what the ray passes through
	// Nodes makes a mesh of a model count as the object of its node, if it has one. Counts still gets the model.
	Nodes bool
	// Visit, if it is set, gets every mesh that counts, and there is no ray. It may keep the positions.
	Visit func(e ecs.Entity, m *drawlist.Mesh, positions []geom.Vec3, place geom.Affine)

	Entity   ecs.Entity // zero until there is a hit
	Distance float32    // the farthest to look, until then
	Normal   geom.Vec3  // faces the ray
}

// Reaches reports whether something within a sphere could be the next hit.
func (s *Search) Reaches(bounds geom.Sphere) bool {
	if s.Visit != nil {
		return true
	}
	distance, ok := s.Ray.HitSphere(bounds)
	return ok && distance < s.Distance
}

// Mesh tries the triangles of a mesh, with the given positions for its own. It passes over their backs
// unless both is set.
func (s *Search) Mesh(e ecs.Entity, m *drawlist.Mesh, positions []geom.Vec3, place geom.Affine, both bool) {
	if m.Primitive != drawlist.Triangles {
		return
	} else if s.Visit != nil {
		s.Visit(e, m, positions, place)
		return
	}
	// The direction keeps the length that it gets in the mesh's space, so distances stay those of the world.
	inverse := place.Inverse()
	origin, direction := inverse.Point(s.Ray.Origin), inverse.Vector(s.Ray.Direction)
	count, corner := len(positions), func(i int) geom.Vec3 { return positions[i] }
	if len(m.Indices) > 0 {
		count, corner = len(m.Indices), func(i int) geom.Vec3 { return positions[m.Indices[i]] }
	}
	const slack = 1e-5 // so that no ray slips between two triangles
	for i := 0; i+2 < count; i += 3 {
		// Möller and Trumbore: origin + t*direction = a + u*ab + v*ac, by Cramer's rule.
		a := corner(i)
		ab, ac, from := corner(i+1).Sub(a), corner(i+2).Sub(a), origin.Sub(a)
		p := direction.Cross(ac)
		determinant := ab.Dot(p)
		if determinant == 0 || determinant < 0 && !both {
			continue
		}
		q := from.Cross(ab)
		u, v, t := from.Dot(p)/determinant, direction.Dot(q)/determinant, ac.Dot(q)/determinant
		if u >= -slack && v >= -slack && u+v <= 1+slack && t >= 0 && t < s.Distance {
			normal := place.Vector(ab).Cross(place.Vector(ac)).Normalize()
			s.Entity, s.Distance = e, t
			s.Normal = normal.Mul(-float32(math.Copysign(1, float64(normal.Dot(s.Ray.Direction)))))
		}
	}
}
