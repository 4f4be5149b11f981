package mover

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

// piece is a convex part of a solid.
type piece struct {
	bounds geom.Box
	// last is the contact with the feet at seen. The piece lies wholly behind
	// its plane, which often shows without measuring that a sweep misses.
	last  Contact
	seen  geom.Vec3
	known bool

	rank  Rank
	floor bool
	kind  collide.Kind
	solid int
	// v has a triangle's corners and normal, a box's half size, or a peer's Aside.
	v     [4]geom.Vec3
	shape *collide.Shape
	pose  collide.Pose
}

// leastGap returns a gap that the true one, with the feet at a point, is not below.
func (p *piece) leastGap(at geom.Vec3) float32 {
	return p.last.gap + p.last.Normal.Dot(at.Sub(p.seen))
}

// measure returns the contact with a piece when the feet are at a point. It is
// good until the piece is measured again.
func (m *Mover) measure(p *piece, at geom.Vec3) *Contact {
	if p.known && p.seen == at {
		return &p.last
	}
	r := m.build.Radius
	low, length := geom.V3(at.X, at.Y+r, at.Z), max(m.build.Height-r-r, 0)
	c, distance := &p.last, float32(0)
	switch {
	case p.kind == collide.Triangle:
		c.Point, c.Normal, distance = toTriangle(low, length, &p.v)
	case p.rank == Peer:
		c.Point, c.Normal, distance = toUpright(low, length, &p.bounds, p.v[0])
	default:
		if p.kind == collide.Box {
			c.Point, c.Normal, distance = toBox(low, length, &p.pose, p.v[0])
		}
		if distance < 1e-3 { // any other shape, or the capsule's axis is in the box
			middle := collide.Pose{Position: low.Add(up.Mul(length / 2))}
			g, _ := m.scratch.Closest(p.shape, p.pose, m.build.Shape, middle, 1e9)
			c.Point, c.Normal, distance = g.A, g.Normal, g.Distance+r
		}
	}
	c.Solid, c.rank, c.gap = p.solid, p.rank, distance-r
	p.seen, p.known = at, true
	return c
}

// The functions below take the capsule's axis, which rises by length from low.
// They return the nearest point of a piece, the way from there to the axis, and
// its length.

// toUpright measures against an upright capsule, which its bounds describe.
func toUpright(low geom.Vec3, length float32, b *geom.Box, aside geom.Vec3) (point, normal geom.Vec3, distance float32) {
	core, r := b.Center(), float32((b.Max.X-b.Min.X)/2)
	core.Y = geom.Clamp(low.Y, b.Min.Y+r, max(b.Max.Y-r, b.Min.Y+r))
	low.Y = geom.Clamp(core.Y, low.Y, low.Y+length)
	d := low.Sub(core)
	if normal, distance = aside, d.Len(); distance > 1e-4 {
		normal = d.Mul(1 / distance)
	}
	return core.Add(normal.Mul(r)), normal, distance - r
}

// toBox measures against a box. Along the axis, the slope of the squared
// distance never falls, and is straight except where the axis crosses the plane
// of a face. So two neighbouring crossings bracket its zero.
func toBox(low geom.Vec3, length float32, pose *collide.Pose, half geom.Vec3) (point, normal geom.Vec3, distance float32) {
	from, along := low.Sub(pose.Position), up
	turned := pose.Rotation != geom.QuatIdentity()
	if turned {
		back := pose.Rotation.Inverse()
		from, along = back.Rotate(from), back.Rotate(up)
	}
	outside := func(t float32) geom.Vec3 {
		q := from.Add(along.Mul(t))
		return geom.V3(beyond(q.X, half.X), beyond(q.Y, half.Y), beyond(q.Z, half.Z))
	}
	t, d := float32(0), outside(0)
	if slope := d.Dot(along); slope < 0 {
		end, endSlope := length, outside(length).Dot(along)
		if endSlope < 0 {
			t = end
		} else {
			for _, axis := range [...][3]float32{{from.X, along.X, half.X}, {from.Y, along.Y, half.Y}, {from.Z, along.Z, half.Z}} {
				for _, face := range [...]float32{-axis[2], axis[2]} {
					if u := (face - axis[0]) / axis[1]; u > t && u < end {
						if s := outside(u).Dot(along); s < 0 {
							t, slope = u, s
						} else {
							end, endSlope = u, s
						}
					}
				}
			}
			t += float32((end - t) * (slope / (slope - endSlope)))
		}
		d = outside(t)
	}
	if turned {
		d = pose.Rotation.Rotate(d)
	}
	low.Y += t
	return low.Sub(d), d.Normalize(), d.Len()
}

func beyond(x, half float32) float32 {
	switch {
	case x > half:
		return x - half
	case x < -half:
		return x + half
	}
	return 0
}

// toTriangle measures against both sides of a triangle. The distance is
// negative if the axis pierces it.
func toTriangle(low geom.Vec3, length float32, v *[4]geom.Vec3) (point, normal geom.Vec3, distance float32) {
	normal = v[3]
	near := low
	a := normal.Dot(low.Sub(v[0]))
	b := a + float32(normal.Y*length)
	if a+b < 0 {
		normal, a, b = normal.Neg(), -a, -b
	}
	if b < a {
		near.Y += length
	}
	distance = min(a, b)
	if point = near.Sub(normal.Mul(distance)); distance < 0 {
		point = low.Add(up.Mul(length * (a / (a - b))))
	}
	if within(point, v) {
		return point, normal, distance
	}

	var way geom.Vec3
	least := float32(1e30)
	for i, j := 0, 2; i < 3; i, j = i+1, i {
		from, edge := v[j], v[i].Sub(v[j])
		to := low.Sub(from)
		q := from.Add(edge.Mul(share(flat(to).Dot(edge), flat(edge).LenSq())))
		if q.Y < low.Y || q.Y > low.Y+length {
			if q.Y > low.Y {
				to.Y += length
			}
			q = from.Add(edge.Mul(share(to.Dot(edge), edge.LenSq())))
		}
		d := geom.V3(low.X-q.X, geom.Clamp(q.Y, low.Y, low.Y+length)-q.Y, low.Z-q.Z)
		if l := d.LenSq(); l < least {
			least, point, way = l, q, d
		}
	}
	if distance = geom.Sqrt(least); distance > 1e-5 {
		normal = way.Mul(1 / distance)
	}
	return point, normal, distance
}

// share returns part/whole, kept between 0 and 1.
func share(part, whole float32) float32 {
	switch {
	case part <= 0:
		return 0
	case part >= whole:
		return 1
	}
	return part / whole
}

// within reports whether a point of a triangle's plane is in the triangle.
func within(p geom.Vec3, v *[4]geom.Vec3) bool {
	for i, j := 0, 2; i < 3; i, j = i+1, i {
		if !(v[i].Sub(v[j]).Cross(p.Sub(v[j])).Dot(v[3]) > 0) {
			return false
		}
	}
	return true
}

// under reports whether a triangle that faces up lies straight below a point.
func (p *piece) under(point geom.Vec3) bool {
	height := p.v[3].Dot(point.Sub(p.v[0])) / p.v[3].Y
	return p.v[3].Y > 0 && height >= 0 && within(point.Sub(up.Mul(height)), &p.v)
}
