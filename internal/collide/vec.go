package collide

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// vec is a vector in double precision.
type vec struct{ x, y, z float64 }

func widen(v geom.Vec3) vec { return vec{float64(v.X), float64(v.Y), float64(v.Z)} }

func (v vec) narrow() geom.Vec3 { return geom.Vec3{X: float32(v.x), Y: float32(v.y), Z: float32(v.z)} }
func (v vec) add(w vec) vec     { return vec{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vec) sub(w vec) vec     { return vec{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vec) neg() vec          { return vec{-v.x, -v.y, -v.z} }
func (v vec) abs() vec          { return vec{math.Abs(v.x), math.Abs(v.y), math.Abs(v.z)} }
func (v vec) mul(s float64) vec { return vec{float64(v.x * s), float64(v.y * s), float64(v.z * s)} }
func (v vec) dot(w vec) float64 { return float64(v.x*w.x) + float64(v.y*w.y) + float64(v.z*w.z) }
func (v vec) length() float64   { return math.Sqrt(v.dot(v)) }

// along returns v + w*s.
func (v vec) along(w vec, s float64) vec {
	return vec{v.x + float64(w.x*s), v.y + float64(w.y*s), v.z + float64(w.z*s)}
}

func (v vec) cross(w vec) vec {
	return vec{
		float64(v.y*w.z) - float64(v.z*w.y),
		float64(v.z*w.x) - float64(v.x*w.z),
		float64(v.x*w.y) - float64(v.y*w.x),
	}
}

// unit returns v at length 1, or zero for zero.
func (v vec) unit() vec { return v.mul(1 / math.Sqrt(v.dot(v)+1e-300)) }

// square returns some unit vector at right angles to v.
func (v vec) square() vec {
	if math.Abs(v.x) > math.Abs(v.y) {
		return vec{-v.z, 0, v.x}.unit()
	}
	if v.y == 0 && v.z == 0 {
		return vec{y: 1}
	}
	return vec{0, v.z, -v.y}.unit()
}

// clamp64 limits x to [lo, hi], without the cost of min and max's care for NaN.
func clamp64(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// frame is a pose as three axes and an origin.
type frame struct{ x, y, z, at vec }

// set makes f the rotation (x, y, z, w), which need not have length 1.
func (f *frame) set(v vec, w float64) {
	s := 2 / (v.dot(v) + float64(w*w) + 1e-300)
	t := v.mul(s)
	a, b := t.mul(v.x), t.mul(w)
	yy, yz, zz := float64(t.y*v.y), float64(t.z*v.y), float64(t.z*v.z)
	f.x = vec{1 - yy - zz, a.y + b.z, a.z - b.y}
	f.y = vec{a.y - b.z, 1 - a.x - zz, yz + b.x}
	f.z = vec{a.z + b.y, yz - b.x, 1 - a.x - yy}
}

// place makes f the pose p.
func (f *frame) place(p *Pose) {
	q := &p.Rotation
	f.set(vec{float64(q.X), float64(q.Y), float64(q.Z)}, float64(q.W))
	f.at = widen(p.Position)
}

// between gives f the axes of the rotation b as seen from a.
func (f *frame) between(a, b *geom.Quat) {
	u, s := parts(a)
	v, t := parts(b)
	f.set(v.mul(s).along(u, -t).sub(u.cross(v)), float64(s*t)+u.dot(v))
}

// parts splits a rotation, taking the zero Quat as none.
func parts(q *geom.Quat) (vec, float64) {
	if q.W == 0 && *q == (geom.Quat{}) {
		return vec{}, 1
	}
	return vec{float64(q.X), float64(q.Y), float64(q.Z)}, float64(q.W)
}

// relate makes f the frame b as seen from a.
func (f *frame) relate(a, b *frame) {
	f.x, f.y, f.z, f.at = a.unturn(b.x), a.unturn(b.y), a.unturn(b.z), a.unturn(b.at.sub(a.at))
}

// turn takes a direction out of the frame.
func (f *frame) turn(v vec) vec {
	return vec{
		float64(f.x.x*v.x) + float64(f.y.x*v.y) + float64(f.z.x*v.z),
		float64(f.x.y*v.x) + float64(f.y.y*v.y) + float64(f.z.y*v.z),
		float64(f.x.z*v.x) + float64(f.y.z*v.y) + float64(f.z.z*v.z),
	}
}

// unturn takes a direction into the frame.
func (f *frame) unturn(v vec) vec {
	return vec{
		float64(f.x.x*v.x) + float64(f.x.y*v.y) + float64(f.x.z*v.z),
		float64(f.y.x*v.x) + float64(f.y.y*v.y) + float64(f.y.z*v.z),
		float64(f.z.x*v.x) + float64(f.z.y*v.y) + float64(f.z.z*v.z),
	}
}

// point takes a point out of the frame.
func (f *frame) point(v vec) vec { return f.turn(v).add(f.at) }
