package particles

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/geom"
)

// scramble is the output function of SplitMix64, which turns a counter into
// random bits. A particle's luck thus depends on its number alone, whichever
// worker makes it in whichever frame.
func scramble(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// fraction turns the low 16 bits into a number between 0 and 1.
func fraction(bits uint64) float32 { return (float32(uint16(bits)) + 0.5) * (1. / 65536) }

// inCap returns a unit vector that is at most depth below +Y. For u and v
// spread evenly from 0 to 1, it is spread evenly over that cap of the sphere.
func inCap(depth, u, v float32) geom.Vec3 {
	// Short series give the sine and cosine of half the azimuth. Doubling that
	// angle by a quotient leaves their error in the angle and none in the length.
	a := (v - 0.5) * math.Pi
	aa := a * a
	sin, cos := a*(1-aa*(1./6-aa*(1./120))), 1-aa*(1./2-aa*(1./24-aa*(1./720)))
	h := depth * u
	r := geom.Sqrt(h*(2-h)) / (cos*cos + sin*sin)
	return geom.V3(r*(cos*cos-sin*sin), 1-h, r*2*sin*cos)
}

// axesAround returns three axes of which the second is y, a unit vector, or else up.
func axesAround(y geom.Vec3) [3]geom.Vec3 {
	other := geom.V3(0, 0, 1)
	if y == (geom.Vec3{}) {
		y.Y = 1
	} else if y.Z*y.Z > 0.5 {
		other = geom.V3(1, 0, 0)
	}
	x := y.Cross(other).Normalize()
	return [3]geom.Vec3{x, y, x.Cross(y)}
}

func along(axes *[3]geom.Vec3, d geom.Vec3) geom.Vec3 {
	return axes[0].Mul(d.X).Add(axes[1].Mul(d.Y)).Add(axes[2].Mul(d.Z))
}

// birth returns where a particle starts and with what velocity, in the emitter's
// space. stray is its direction if that of the velocity were +Y.
func (p *pool) birth(luck uint64, stray geom.Vec3) (place, velocity geom.Vec3) {
	e := &p.settings
	u, v, w := fraction(luck), fraction(luck>>16), fraction(luck>>32)
	var out geom.Vec3 // of unit length, if it is needed
	switch e.Shape {
	case Box:
		if place = geom.V3(2*u-1, 2*v-1, 2*w-1).Scale(e.Extent); e.Hollow {
			place, out = onFace(place, e.Extent, fraction(luck>>48))
		} else if e.Outward != 0 {
			out = cmp.Or(place.Normalize(), inCap(2, u, v))
		}
	case Point:
		out = inCap(2, u, v)
	case Sphere:
		// The greatest of three even draws is spread as the radii in a ball are.
		if out = inCap(2, u, v); e.Hollow {
			place = out.Mul(e.Radius)
		} else {
			place = out.Mul(e.Radius * max(w, fraction(luck>>48), fraction(scramble(luck))))
		}
	case Cone:
		if e.Hollow {
			u = 1
		}
		// Both the place and the lean grow with the area that they enclose, so the cone is evenly filled.
		out, stray = along(&p.cone, inCap(1, 1, v)), inCap(p.depth, u, v)
		return e.Offset.Add(out.Mul(e.Radius * geom.Sqrt(u))), along(&p.cone, stray).Mul(p.speed).Add(out.Mul(e.Outward))
	case Mesh:
		if out = geom.V3(0, 1, 0); p.surface != nil {
			place, out = p.surface.pick(uint32(luck>>32), u, v)
		}
	}
	if place = place.Add(e.Offset); e.Outward == 0 {
		return place, along(&p.cone, stray).Mul(p.speed)
	}
	velocity = e.Velocity.Add(out.Mul(e.Outward))
	axes := axesAround(velocity.Normalize())
	return place, along(&axes, stray).Mul(velocity.Len())
}

// onFace moves a point of a box onto a face, which u chooses by their areas. A flat box's faces are its edges.
func onFace(at, half geom.Vec3, u float32) (place, normal geom.Vec3) {
	const thin = 1e-12
	x, y, z := half.Y*half.Z, half.X*half.Z, half.X*half.Y
	if min(half.X, half.Y, half.Z) == 0 {
		rim := func(own, a, b float32) float32 { return min(own/thin, 1) * (a + b + thin) }
		x, y, z = rim(half.X, half.Y, half.Z), rim(half.Y, half.X, half.Z), rim(half.Z, half.X, half.Y)
	}
	side := func(v float32) float32 { return float32(math.Copysign(1, float64(v))) }
	switch u *= x + y + z; {
	case u < x:
		normal.X = side(at.X)
		at.X = normal.X * half.X
	case u < x+y:
		normal.Y = side(at.Y)
		at.Y = normal.Y * half.Y
	default:
		normal.Z = side(at.Z)
		at.Z = normal.Z * half.Z
	}
	return at, normal
}
