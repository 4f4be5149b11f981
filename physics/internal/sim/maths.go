package sim

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

func finite(x float32) bool { return abs(x) <= math.MaxFloat32 }

// amount reports whether x is finite and not negative.
func amount(x float32) bool { return x >= 0 && x <= math.MaxFloat32 }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func inWorld(p geom.Vec3) bool {
	return abs(p.X) <= Extent && abs(p.Y) <= Extent && abs(p.Z) <= Extent
}

// samePose compares bits, since 0 and -0 may lead to different bits later.
func samePose(p, q *collide.Pose) bool { return poseBits(p) == poseBits(q) }

func poseBits(p *collide.Pose) [7]uint32 {
	f := math.Float32bits
	return [7]uint32{f(p.Position.X), f(p.Position.Y), f(p.Position.Z), f(p.Rotation.X), f(p.Rotation.Y), f(p.Rotation.Z), f(p.Rotation.W)}
}

// turnOf returns a rotation's axis times its angle, the short way round.
func turnOf(q geom.Quat) geom.Vec3 {
	v := geom.V3(q.X, q.Y, q.Z)
	if q.W < 0 {
		v = v.Neg()
	}
	sin := v.Len()
	if sin < 1e-2*abs(q.W) {
		return v.Mul(2 / abs(q.W))
	}
	if sin == 0 {
		return v
	}
	return v.Mul(2 * geom.Atan2(sin, abs(q.W)) / sin)
}

// shortened returns v, cut down to a length.
func shortened(v geom.Vec3, length float32) geom.Vec3 {
	if v.LenSq() > length*length {
		return v.Normalize().Mul(length)
	}
	return v
}

func grown(b geom.Box, by float32) geom.Box {
	d := geom.Vec3{X: by, Y: by, Z: by}
	return geom.Box{Min: b.Min.Sub(d), Max: b.Max.Add(d)}
}

// stretched returns the box that b sweeps as it moves.
func stretched(b geom.Box, move geom.Vec3) geom.Box {
	return geom.Box{Min: b.Min.Add(move.Min(geom.Vec3{})), Max: b.Max.Add(move.Max(geom.Vec3{}))}
}

func holds(outer, inner *geom.Box) bool {
	return outer.Min.X <= inner.Min.X && outer.Min.Y <= inner.Min.Y && outer.Min.Z <= inner.Min.Z &&
		outer.Max.X >= inner.Max.X && outer.Max.Y >= inner.Max.Y && outer.Max.Z >= inner.Max.Z
}

// hash digests values, to tell later whether they have changed.
type hash uint64

func (h hash) word(x uint64) hash {
	h = (h ^ hash(x) + 1) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}

// floats takes 0 and -0 for the same.
func (h hash) floats(x, y float32) hash {
	bits := func(x float32) uint64 {
		if x == 0 {
			return 0
		}
		return uint64(math.Float32bits(x))
	}
	return h.word(bits(x)<<32 | bits(y))
}

func (h hash) vec(v geom.Vec3) hash { return h.floats(v.X, v.Y).floats(v.Z, 0) }

func (h hash) pose(p collide.Pose) hash {
	q := p.Rotation.Normalize()
	return h.vec(p.Position).floats(q.X, q.Y).floats(q.Z, q.W)
}

// axes is a rotation as a matrix, which turns many vectors faster.
type axes struct{ x, y, z geom.Vec3 }

func axesOf(q geom.Quat) axes {
	x, y, z := geom.TRS{Rotation: q, Scale: geom.V3(1, 1, 1)}.Affine().Axes()
	return axes{x, y, z}
}

// out takes a vector from these axes to the world's.
func (m *axes) out(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: float32(m.x.X*v.X) + float32(m.y.X*v.Y) + float32(m.z.X*v.Z),
		Y: float32(m.x.Y*v.X) + float32(m.y.Y*v.Y) + float32(m.z.Y*v.Z),
		Z: float32(m.x.Z*v.X) + float32(m.y.Z*v.Y) + float32(m.z.Z*v.Z),
	}
}

// in takes a vector from the world's axes to these.
func (m *axes) in(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: m.x.Dot(v), Y: m.y.Dot(v), Z: m.z.Dot(v)}
}

// bounded keeps each component within a limit, and makes a NaN zero.
func bounded(v geom.Vec3, limit float32) geom.Vec3 {
	if abs(v.X) <= limit && abs(v.Y) <= limit && abs(v.Z) <= limit {
		return v
	}
	for _, x := range [3]*float32{&v.X, &v.Y, &v.Z} {
		if *x = max(-limit, min(*x, limit)); !finite(*x) {
			*x = 0
		}
	}
	return v
}

// across returns the part of v at right angles to a unit vector.
func across(v, unit geom.Vec3) geom.Vec3 { return v.Sub(unit.Mul(v.Dot(unit))) }
