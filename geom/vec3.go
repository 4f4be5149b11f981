package geom

import "math"

// Vec3 is a point or a direction in space.
type Vec3 struct{ X, Y, Z float32 }

// V3 returns the vector (x, y, z).
func V3(x, y, z float32) Vec3 { return Vec3{x, y, z} }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Neg returns -v.
func (v Vec3) Neg() Vec3 { return Vec3{-v.X, -v.Y, -v.Z} }

// Mul returns v times the number s.
func (v Vec3) Mul(s float32) Vec3 {
	return Vec3{float32(v.X * s), float32(v.Y * s), float32(v.Z * s)}
}

// Scale multiplies v by w, component by component.
func (v Vec3) Scale(w Vec3) Vec3 {
	return Vec3{float32(v.X * w.X), float32(v.Y * w.Y), float32(v.Z * w.Z)}
}

// Dot returns the dot product of v and w.
func (v Vec3) Dot(w Vec3) float32 {
	return float32(v.X*w.X) + float32(v.Y*w.Y) + float32(v.Z*w.Z)
}

// Cross returns the right-handed cross product of v and w.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float32(v.Y*w.Z) - float32(v.Z*w.Y),
		float32(v.Z*w.X) - float32(v.X*w.Z),
		float32(v.X*w.Y) - float32(v.Y*w.X),
	}
}

// Len returns the length of v.
func (v Vec3) Len() float32 { return float32(math.Sqrt(float64(v.Dot(v)))) }

// LenSq returns the square of the length of v, which is cheaper to compare.
func (v Vec3) LenSq() float32 { return v.Dot(v) }

// Distance returns the distance between the points v and w.
func (v Vec3) Distance(w Vec3) float32 { return v.Sub(w).Len() }

// Normalize returns v at length 1. The zero vector stays zero.
func (v Vec3) Normalize() Vec3 {
	if l := v.Len(); l != 0 {
		return Vec3{v.X / l, v.Y / l, v.Z / l}
	}
	return Vec3{}
}

// Lerp returns v at t = 0 and w at t = 1, and extrapolates beyond them.
func (v Vec3) Lerp(w Vec3, t float32) Vec3 {
	return Vec3{Lerp(v.X, w.X, t), Lerp(v.Y, w.Y, t), Lerp(v.Z, w.Z, t)}
}

// MoveToward returns the point that is step nearer to target than v is, and
// target itself once that is within reach.
func (v Vec3) MoveToward(target Vec3, step float32) Vec3 {
	d := target.Sub(v)
	l := d.Len()
	if l <= step || l == 0 {
		return target
	}
	return v.Add(d.Mul(step / l))
}

// Angle returns the angle between v and w, from 0 to π.
func (v Vec3) Angle(w Vec3) float32 { return Atan2(v.Cross(w).Len(), v.Dot(w)+0) }

// Reflect returns v as it bounces off a plane, whose normal may have any length.
func (v Vec3) Reflect(normal Vec3) Vec3 {
	n := normal.Normalize()
	return v.Sub(n.Mul(2 * v.Dot(n)))
}

// Min returns the smaller of each component of v and w.
func (v Vec3) Min(w Vec3) Vec3 { return Vec3{min(v.X, w.X), min(v.Y, w.Y), min(v.Z, w.Z)} }

// Max returns the larger of each component of v and w.
func (v Vec3) Max(w Vec3) Vec3 { return Vec3{max(v.X, w.X), max(v.Y, w.Y), max(v.Z, w.Z)} }

// Abs returns v with every component made non-negative.
func (v Vec3) Abs() Vec3 { return Vec3{abs(v.X), abs(v.Y), abs(v.Z)} }

// IsFinite reports whether no component of v is NaN or infinite.
func (v Vec3) IsFinite() bool { return poison(v.X)+poison(v.Y)+poison(v.Z) == 0 }

// perpendicular returns a unit vector at right angles to the unit vector v.
func (v Vec3) perpendicular() Vec3 {
	if abs(v.X) < 0.9 {
		return Vec3{X: 1}.Sub(v.Mul(v.X)).Normalize()
	}
	return Vec3{Y: 1}.Sub(v.Mul(v.Y)).Normalize()
}
