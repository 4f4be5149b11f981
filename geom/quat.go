package geom

import "math"

// Quat is a rotation, as a quaternion with vector part (X, Y, Z) and scalar
// part W. The zero value acts as the identity, and length does not matter:
// any multiple of a quaternion is the same rotation.
type Quat struct{ X, Y, Z, W float32 }

// minNorm is the squared length at or below which a quaternion counts as
// zero. Dividing by anything larger cannot overflow.
const minNorm = 1e-36

// QuatIdentity returns the unit quaternion that does not rotate.
func QuatIdentity() Quat { return Quat{W: 1} }

// AxisAngle returns the rotation about axis, anticlockwise when the axis
// points at the viewer. The axis may have any length; a zero axis gives the
// identity.
func AxisAngle(axis Vec3, radians float32) Quat {
	axis = axis.Normalize()
	if axis == (Vec3{}) {
		return QuatIdentity()
	}
	sin, cos := Sincos(radians / 2)
	v := axis.Mul(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// Euler returns the rotation that rolls by z about the Z axis, then pitches
// by x about the X axis, then yaws by y about the Y axis. In this order a
// camera or a character turns and looks up without tilting.
func Euler(x, y, z float32) Quat {
	sx, cx := Sincos(x / 2)
	sy, cy := Sincos(y / 2)
	sz, cz := Sincos(z / 2)
	yawPitch := Quat{float32(cy * sx), float32(sy * cx), -float32(sy * sx), float32(cy * cx)}
	return yawPitch.Mul(Quat{Z: sz, W: cz})
}

// LookRotation returns the rotation that turns +Z to forward, and +Y as near
// to up as it can. A zero forward gives the identity. If up is zero or
// parallel to forward, the roll is arbitrary.
func LookRotation(forward, up Vec3) Quat {
	z := forward.Normalize()
	if z == (Vec3{}) {
		return QuatIdentity()
	}
	x := up.Normalize().Cross(z)
	if x.LenSq() < 1e-12 {
		x = z.perpendicular()
	}
	// A short cross product is mostly rounding error, so square it up again.
	y := z.Cross(x).Normalize()
	return fromBasis(y.Cross(z), y, z)
}

// RotationBetween returns the shortest turn that takes one direction to
// another. If either is zero, that is the identity.
func RotationBetween(from, to Vec3) Quat {
	from, to = from.Normalize(), to.Normalize()
	if from == (Vec3{}) || to == (Vec3{}) {
		return QuatIdentity()
	}
	axis := from.Cross(to)
	if axis.LenSq() < 1e-12 {
		axis = from.perpendicular()
	}
	// A short cross product is mostly rounding error, so square it up again.
	return AxisAngle(from.Cross(axis.Normalize().Cross(from)), from.Angle(to))
}

// fromBasis returns the rotation that takes the axes to the orthonormal x, y
// and z. Each case is the quaternion times four times its largest component,
// which keeps the sums away from cancellation.
func fromBasis(x, y, z Vec3) Quat {
	var q Quat
	switch {
	case x.X+y.Y+z.Z > 0:
		q = Quat{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z}
	case x.X >= y.Y && x.X >= z.Z:
		q = Quat{1 + x.X - y.Y - z.Z, x.Y + y.X, z.X + x.Z, y.Z - z.Y}
	case y.Y >= z.Z:
		q = Quat{x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y, z.X - x.Z}
	default:
		q = Quat{z.X + x.Z, y.Z + z.Y, 1 - x.X - y.Y + z.Z, x.Y - y.X}
	}
	return q.Normalize()
}

// Mul returns the rotation that applies r first and then q.
func (q Quat) Mul(r Quat) Quat {
	q, r = q.orIdentity(), r.orIdentity()
	return Quat{
		float32(q.W*r.X) + float32(q.X*r.W) + (float32(q.Y*r.Z) - float32(q.Z*r.Y)),
		float32(q.W*r.Y) + float32(q.Y*r.W) + (float32(q.Z*r.X) - float32(q.X*r.Z)),
		float32(q.W*r.Z) + float32(q.Z*r.W) + (float32(q.X*r.Y) - float32(q.Y*r.X)),
		float32(q.W*r.W) - float32(q.X*r.X) - (float32(q.Y*r.Y) + float32(q.Z*r.Z)),
	}
}

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	// With u the vector part and t = 2(u × v)/|q|², the result is v + w t + u × t.
	u := Vec3{q.X, q.Y, q.Z}
	t := u.Cross(v).Mul(q.twoOverNorm())
	return v.Add(t.Mul(q.W)).Add(u.Cross(t))
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Dot returns the dot product of q and r as four-dimensional vectors. It is
// negative when blending from q to r would go the long way round.
func (q Quat) Dot(r Quat) float32 {
	return (float32(q.X*r.X) + float32(q.Y*r.Y)) + (float32(q.Z*r.Z) + float32(q.W*r.W))
}

// Normalize returns q at length 1, and the identity for the zero value. Call
// it on a rotation that is multiplied again and again, so that rounding does
// not build up.
func (q Quat) Normalize() Quat {
	n := q.Dot(q)
	if n <= minNorm {
		return QuatIdentity()
	}
	l := Sqrt(n)
	return Quat{q.X / l, q.Y / l, q.Z / l, q.W / l}
}

// Slerp turns from q at t = 0 to r at t = 1 the short way round, at a steady
// rate. The result has length 1.
func (q Quat) Slerp(r Quat, t float32) Quat {
	q, r = q.Normalize(), r.Normalize()
	cos := q.Dot(r)
	a, b := 1-t, t
	// Over a tiny arc the chord is as good, and the arc cosine is not.
	if c := abs(cos); c < 0.99999 {
		angle := math.Acos(float64(c))
		a, b = float32(math.Sin(float64(a)*angle)), float32(math.Sin(float64(b)*angle))
	}
	if cos < 0 {
		b = -b
	}
	return Quat{
		float32(q.X*a) + float32(r.X*b),
		float32(q.Y*a) + float32(r.Y*b),
		float32(q.Z*a) + float32(r.Z*b),
		float32(q.W*a) + float32(r.W*b),
	}.Normalize()
}

// Angle returns the size of the shortest turn from q to r, from 0 to π.
func (q Quat) Angle(r Quat) float32 {
	d := q.Inverse().Mul(r)
	return float32(2 * Atan2(Vec3{d.X, d.Y, d.Z}.Len(), abs(d.W)))
}

// RotateToward turns q by at most an angle toward target, and returns target
// itself once that is within reach.
func (q Quat) RotateToward(target Quat, radians float32) Quat {
	angle := q.Angle(target)
	if angle <= radians || angle == 0 {
		return target
	}
	return q.Slerp(target, radians/angle)
}

// Euler returns the angles that the function [Euler] turns into q: X from
// -π/2 to π/2, Y and Z from -π to π. Looking straight up or down, where yaw
// and roll are the same turn, it reports all of it as yaw.
func (q Quat) Euler() Vec3 {
	// With c and s the cosine and sine of half the pitch, expanding Euler gives
	//
	//	(W - X, Y + Z) = (c - s) (cos, sin) of (yaw + roll)/2
	//	(W + X, Y - Z) = (c + s) (cos, sin) of (yaw - roll)/2
	//
	// which, unlike an arc sine, keeps its precision near the poles.
	q = q.orIdentity()
	x, y, z, w := float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)
	sum, diff := math.Atan2(y+z, w-x), math.Atan2(y-z, w+x)
	minus, plus := math.Hypot(y+z, w-x), math.Hypot(y-z, w+x)
	const pole = 1e-6
	switch {
	case minus < pole*plus:
		sum = diff
	case plus < pole*minus:
		diff = sum
	}
	return Vec3{
		float32(2 * math.Atan2(plus-minus, plus+minus)),
		float32(math.Remainder(sum+diff, 2*math.Pi)),
		float32(math.Remainder(sum-diff, 2*math.Pi)),
	}
}

// IsFinite reports whether no component of q is NaN or infinite.
func (q Quat) IsFinite() bool { return poison(q.X)+poison(q.Y)+poison(q.Z)+poison(q.W) == 0 }

func (q Quat) orIdentity() Quat {
	if q == (Quat{}) {
		q.W = 1
	}
	return q
}

// twoOverNorm returns 2/|q|², the factor in a rotation by a quaternion of any
// length, and 0 for a zero quaternion, which makes that rotation the identity.
func (q Quat) twoOverNorm() float32 {
	if n := q.Dot(q); n > minNorm {
		return 2 / n
	}
	return 0
}
