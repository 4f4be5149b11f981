package solve

import "github.com/carina-engine/carina/geom"

// Symmetric is a symmetric 3x3 matrix, such as an inertia tensor.
type Symmetric struct{ XX, YY, ZZ, XY, XZ, YZ float32 }

// Apply returns the product of m and v.
func (m Symmetric) Apply(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: float32(m.XX*v.X) + float32(m.XY*v.Y) + float32(m.XZ*v.Z),
		Y: float32(m.XY*v.X) + float32(m.YY*v.Y) + float32(m.YZ*v.Z),
		Z: float32(m.XZ*v.X) + float32(m.YZ*v.Y) + float32(m.ZZ*v.Z),
	}
}

// Add returns the sum of m and n.
func (m Symmetric) Add(n Symmetric) Symmetric {
	return Symmetric{m.XX + n.XX, m.YY + n.YY, m.ZZ + n.ZZ, m.XY + n.XY, m.XZ + n.XZ, m.YZ + n.YZ}
}

// Inverse returns the inverse of m, or zero unless m is positive definite.
func (m Symmetric) Inverse() Symmetric {
	// The determinant of a very small or large body's tensor is beyond float32.
	xx, yy, zz := float64(m.XX), float64(m.YY), float64(m.ZZ)
	xy, xz, yz := float64(m.XY), float64(m.XZ), float64(m.YZ)
	cx, cy, cz := yy*zz-yz*yz, xz*yz-xy*zz, xy*yz-xz*yy
	det := float64(xx*cx) + float64(xy*cy) + float64(xz*cz)
	if !(det > 0) {
		return Symmetric{}
	}
	k := 1 / det
	return Symmetric{
		XX: float32(k * cx), YY: float32(k * (xx*zz - xz*xz)), ZZ: float32(k * (xx*yy - xy*xy)),
		XY: float32(k * cy), XZ: float32(k * cz), YZ: float32(k * (xy*xz - xx*yz)),
	}
}

// Rotated returns the tensor of a body that has turned by q, of unit length.
func (m Symmetric) Rotated(q geom.Quat) Symmetric {
	if m.isotropic() {
		return m
	}
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float32(q.X*x2), float32(q.Y*y2), float32(q.Z*z2)
	xy, xz, yz := float32(q.X*y2), float32(q.X*z2), float32(q.Y*z2)
	wx, wy, wz := float32(q.W*x2), float32(q.W*y2), float32(q.W*z2)
	x, y, z := geom.V3(1-yy-zz, xy-wz, xz+wy), geom.V3(xy+wz, 1-xx-zz, yz-wx), geom.V3(xz-wy, yz+wx, 1-xx-yy)
	mx, my, mz := m.Apply(x), m.Apply(y), m.Apply(z)
	return Symmetric{x.Dot(mx), y.Dot(my), z.Dot(mz), x.Dot(my), x.Dot(mz), y.Dot(mz)}
}

// Locked returns the inverse inertia m of a body that cannot turn about some
// world axes. What holds the axis takes part of each torque, so this is the
// Schur complement, and not m with a row and column cleared.
func (m Symmetric) Locked(x, y, z bool) Symmetric {
	if x {
		m = m.without(geom.V3(m.XX, m.XY, m.XZ), m.XX)
		m.XX, m.XY, m.XZ = 0, 0, 0
	}
	if y {
		m = m.without(geom.V3(m.XY, m.YY, m.YZ), m.YY)
		m.XY, m.YY, m.YZ = 0, 0, 0
	}
	if z {
		m = m.without(geom.V3(m.XZ, m.YZ, m.ZZ), m.ZZ)
		m.XZ, m.YZ, m.ZZ = 0, 0, 0
	}
	return m
}

func (m Symmetric) without(c geom.Vec3, pivot float32) Symmetric {
	if pivot <= 0 {
		return m
	}
	return m.Add(Symmetric{
		-c.X * c.X / pivot, -c.Y * c.Y / pivot, -c.Z * c.Z / pivot,
		-c.X * c.Y / pivot, -c.X * c.Z / pivot, -c.Y * c.Z / pivot,
	})
}

// isotropic reports whether m is the same about every axis.
func (m Symmetric) isotropic() bool {
	return m.XX == m.YY && m.YY == m.ZZ && m.XY == 0 && m.XZ == 0 && m.YZ == 0
}
