// Package vecmath is the maths of scripts' vectors, in the 64 bits that their
// numbers have. Each product is converted before it is added to, so that no
// compiler fuses the two.
package vecmath

import (
	"encoding/hex"
	"math"
	"strings"

	"github.com/carina-engine/carina/geom"
)

// Lanes holds up to four numbers. Those that a vector lacks are zero, or are
// left out of its results.
type Lanes [4]float64

// OfVec3 widens a vector.
func OfVec3(v geom.Vec3) Lanes { return Lanes{float64(v.X), float64(v.Y), float64(v.Z)} }

// OfQuat widens a rotation.
func OfQuat(q geom.Quat) Lanes { return Lanes{float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)} }

// ParseHex reads "#rrggbb" or "#rrggbbaa".
func ParseHex(text string) (c Lanes, ok bool) {
	digits, ok := strings.CutPrefix(text, "#")
	bytes, err := hex.DecodeString(digits)
	if !ok || err != nil || len(bytes) != 3 && len(bytes) != 4 {
		return c, false
	}
	c[3] = 1
	for i, b := range bytes {
		c[i] = float64(b) / 255
	}
	return c, true
}

// Vec3 narrows v.
func (v Lanes) Vec3() geom.Vec3 { return geom.V3(float32(v[0]), float32(v[1]), float32(v[2])) }

// Quat narrows v.
func (v Lanes) Quat() geom.Quat {
	return geom.Quat{X: float32(v[0]), Y: float32(v[1]), Z: float32(v[2]), W: float32(v[3])}
}

// Color narrows v.
func (v Lanes) Color() geom.Color {
	return geom.RGBA(float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]))
}

// Add returns v + w × times.
func (v Lanes) Add(w Lanes, times float64) Lanes {
	return Lanes{v[0] + float64(w[0]*times), v[1] + float64(w[1]*times), v[2] + float64(w[2]*times), v[3] + float64(w[3]*times)}
}

// Scale multiplies lane by lane.
func (v Lanes) Scale(w Lanes) Lanes {
	return Lanes{float64(v[0] * w[0]), float64(v[1] * w[1]), float64(v[2] * w[2]), float64(v[3] * w[3])}
}

// Dot returns the dot product.
func (v Lanes) Dot(w Lanes) float64 {
	p := v.Scale(w)
	return p[0] + p[1] + p[2] + p[3]
}

// Cross returns the right-handed cross product.
func (v Lanes) Cross(w Lanes) Lanes {
	return Lanes{float64(v[1]*w[2]) - float64(v[2]*w[1]), float64(v[2]*w[0]) - float64(v[0]*w[2]), float64(v[0]*w[1]) - float64(v[1]*w[0])}
}

// Len returns the length.
func (v Lanes) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Normalize returns v at length 1. The zero vector stays zero.
func (v Lanes) Normalize() Lanes {
	if l := v.Len(); l != 0 {
		return Lanes{v[0] / l, v[1] / l, v[2] / l, v[3] / l}
	}
	return Lanes{}
}

// Lerp is the function [Lerp] for each lane.
func (v Lanes) Lerp(w Lanes, t float64) Lanes {
	return Lanes{Lerp(v[0], w[0], t), Lerp(v[1], w[1], t), Lerp(v[2], w[2], t), Lerp(v[3], w[3], t)}
}

// MoveToward steps toward a target, and never past it.
func (v Lanes) MoveToward(target Lanes, step float64) Lanes {
	d := target.Add(v, -1)
	if l := d.Len(); l <= step || l == 0 {
		return target
	}
	return v.Add(d.Normalize(), step)
}

// Project returns the part of v that lies along w, or zero if w is zero.
func (v Lanes) Project(w Lanes) Lanes {
	if n := w.Dot(w); n != 0 {
		return Lanes{}.Add(w, v.Dot(w)/n)
	}
	return Lanes{}
}

// Angle returns the angle between two vectors, from 0 to π. Unlike an arc
// cosine, it keeps its precision where they are nearly parallel.
func (v Lanes) Angle(w Lanes) float64 { return math.Atan2(v.Cross(w).Len(), v.Dot(w)) }

// Turn turns the first two lanes anticlockwise.
func (v Lanes) Turn(radians float64) Lanes {
	sin, cos := math.Sincos(radians)
	return Lanes{float64(v[0]*cos) - float64(v[1]*sin), float64(v[0]*sin) + float64(v[1]*cos)}
}

// Min returns the smaller of each lane.
func (v Lanes) Min(w Lanes) Lanes {
	return Lanes{min(v[0], w[0]), min(v[1], w[1]), min(v[2], w[2]), min(v[3], w[3])}
}

// Max returns the larger of each lane.
func (v Lanes) Max(w Lanes) Lanes {
	return Lanes{max(v[0], w[0]), max(v[1], w[1]), max(v[2], w[2]), max(v[3], w[3])}
}

// Map applies a function to each lane.
func (v Lanes) Map(f func(float64) float64) Lanes { return Lanes{f(v[0]), f(v[1]), f(v[2]), f(v[3])} }

// Within reports whether no lanes differ by more than a tolerance.
func (v Lanes) Within(w Lanes, tolerance float64) bool {
	for i := range v {
		if v[i] != w[i] && !(math.Abs(v[i]-w[i]) <= tolerance) {
			return false
		}
	}
	return true
}

// Lerp returns a at t = 0 and b at t = 1, both exactly.
func Lerp(a, b, t float64) float64 {
	if t == 1 {
		return b
	}
	return a + float64((b-a)*t)
}

// InverseLerp returns the t at which Lerp gives x, or 0 if a equals b.
func InverseLerp(a, b, x float64) float64 {
	if a == b {
		return 0
	}
	return (x - a) / (b - a)
}

// Smoothstep goes from 0 at a to 1 at b, level at both ends.
func Smoothstep(a, b, x float64) float64 {
	if a == b && x >= b {
		return 1
	}
	t := min(max(InverseLerp(a, b, x), 0), 1)
	return t * t * (3 - float64(2*t))
}

// MoveToward steps toward a target, and never past it.
func MoveToward(x, target, step float64) float64 {
	if math.Abs(target-x) <= step {
		return target
	}
	return x + float64(math.Copysign(1, target-x)*step)
}

// Wrap brings x into the range from lo up to hi by whole multiples of its width.
func Wrap(x, lo, hi float64) float64 {
	if hi <= lo {
		return lo
	}
	r := math.Mod(x-lo, hi-lo)
	if r < 0 {
		r += hi - lo
	}
	if lo+r >= hi {
		return lo
	}
	return lo + r
}

// Round rounds halves up, as Math.round does.
func Round(x float64) float64 {
	floor := math.Floor(x)
	if x-floor >= 0.5 {
		return floor + 1
	}
	return floor
}
