package geom

import "github.com/go-gl/mathgl/mgl32"

// Vec2Of converts from mathgl.
func Vec2Of(v mgl32.Vec2) Vec2 { return Vec2{v[0], v[1]} }

// Mgl converts v to mathgl.
func (v Vec2) Mgl() mgl32.Vec2 { return mgl32.Vec2{v.X, v.Y} }

// Vec3Of converts from mathgl.
func Vec3Of(v mgl32.Vec3) Vec3 { return Vec3{v[0], v[1], v[2]} }

// Mgl converts v to mathgl.
func (v Vec3) Mgl() mgl32.Vec3 { return mgl32.Vec3{v.X, v.Y, v.Z} }

// QuatOf converts from mathgl.
func QuatOf(q mgl32.Quat) Quat { return Quat{q.V[0], q.V[1], q.V[2], q.W} }

// Mgl converts q to mathgl, at the unit length that mathgl's rotations need.
func (q Quat) Mgl() mgl32.Quat {
	q = q.Normalize()
	return mgl32.Quat{W: q.W, V: mgl32.Vec3{q.X, q.Y, q.Z}}
}

// ColorOf converts from mathgl's (r, g, b, a).
func ColorOf(v mgl32.Vec4) Color { return Color{v[0], v[1], v[2], v[3]} }

// Mgl converts c to mathgl's (r, g, b, a).
func (c Color) Mgl() mgl32.Vec4 { return mgl32.Vec4{c.R, c.G, c.B, c.A} }

// AffineOf returns the top three rows of m, dropping any projection.
func AffineOf(m mgl32.Mat4) Affine {
	return Affine{
		{m[0], m[4], m[8], m[12]},
		{m[1], m[5], m[9], m[13]},
		{m[2], m[6], m[10], m[14]},
	}
}

// Mgl returns m as a 4x4 matrix, column-major as mathgl and GL have it.
func (m Affine) Mgl() mgl32.Mat4 {
	return mgl32.Mat4{
		m[0][0], m[1][0], m[2][0], 0,
		m[0][1], m[1][1], m[2][1], 0,
		m[0][2], m[1][2], m[2][2], 0,
		m[0][3], m[1][3], m[2][3], 1,
	}
}
