package particles

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/meshes"
)

// surface is the triangles on which particles are born.
type surface struct {
	key       surfaceKey
	triangles []triangle
	areas     []float64 // of each triangle and those before it
}

type triangle struct{ corners, normals [3]geom.Vec3 }

// newSurface scales some parts by a size. Without any area, their vertices count alike.
func newSurface(parts []meshes.Part, size geom.Vec3) *surface {
	s, total := new(surface), 0.0
	var points []triangle
	for _, part := range parts {
		m := part.Mesh
		matrix := affine(geom.V3(size.X, 0, 0), geom.V3(0, size.Y, 0), geom.V3(0, 0, size.Z), geom.Vec3{}).Mul(part.Matrix)
		x, y, z := matrix.Axes()
		side := float32(1)
		if matrix.Determinant() < 0 {
			side = -1
		}
		cofactors := affine(y.Cross(z), z.Cross(x), x.Cross(y), geom.Vec3{})
		corner := func(v int) (at, normal geom.Vec3) {
			if len(m.Normals) > 0 {
				normal = cofactors.Vector(m.Normals[v]).Mul(side).Normalize()
			}
			return matrix.Point(m.Positions[v]), normal
		}
		for i := 0; m.Primitive == drawlist.Triangles && i+3 <= cmp.Or(len(m.Indices), len(m.Positions)); i += 3 {
			var t triangle
			for k := range t.corners {
				v := i + k
				if len(m.Indices) > 0 {
					v = int(m.Indices[v])
				}
				t.corners[k], t.normals[k] = corner(v)
			}
			cross := t.corners[1].Sub(t.corners[0]).Cross(t.corners[2].Sub(t.corners[0])).Mul(side)
			for k := range t.normals {
				t.normals[k] = cmp.Or(t.normals[k], cross.Normalize())
			}
			if area := cross.Len(); area > 0 && cross.IsFinite() {
				total += float64(area)
				s.triangles, s.areas = append(s.triangles, t), append(s.areas, total)
			}
		}
		for v := 0; total == 0 && v < len(m.Positions); v++ {
			at, normal := corner(v)
			normal = cmp.Or(normal, geom.V3(0, 1, 0))
			points = append(points, triangle{[3]geom.Vec3{at, at, at}, [3]geom.Vec3{normal, normal, normal}})
		}
	}
	for i := 0; total == 0 && i < len(points); i++ {
		s.triangles, s.areas = points, append(s.areas, float64(i+1))
	}
	return s
}

// pick returns a point and its normal, which are spread evenly over the surface if the arguments are over their ranges.
func (s *surface) pick(choice uint32, u, v float32) (at, normal geom.Vec3) {
	if len(s.areas) == 0 {
		return at, geom.V3(0, 1, 0)
	}
	i, _ := slices.BinarySearch(s.areas, float64(choice)*(1./(1<<32))*s.areas[len(s.areas)-1])
	if u+v > 1 { // the other half of the parallelogram
		u, v = 1-u, 1-v
	}
	t, weights := &s.triangles[min(i, len(s.areas)-1)], geom.V3(1-u-v, u, v)
	return along(&t.corners, weights), along(&t.normals, weights).Normalize()
}
