package mesh

import (
	"cmp"
	"math"
)

// vec is a point seen from above. Its products are rounded before they are
// summed, which forbids fused multiply-adds.
type vec struct{ x, z float64 }

func (v vec) add(w vec) vec             { return vec{v.x + w.x, v.z + w.z} }
func (v vec) sub(w vec) vec             { return vec{v.x - w.x, v.z - w.z} }
func (v vec) mul(s float64) vec         { return vec{float64(v.x * s), float64(v.z * s)} }
func (v vec) dot(w vec) float64         { return float64(v.x*w.x) + float64(v.z*w.z) }
func (v vec) cross(w vec) float64       { return float64(v.x*w.z) - float64(v.z*w.x) }
func (v vec) lerp(w vec, t float64) vec { return v.add(w.sub(v).mul(t)) }
func (v vec) distance(w vec) float64    { return math.Sqrt(v.distanceSq(w)) }

func (v vec) distanceSq(w vec) float64 {
	d := v.sub(w)
	return d.dot(d)
}

// boxDistanceSq returns the squared distance to a rectangle.
func (v vec) boxDistanceSq(lo, hi vec) float64 {
	return v.distanceSq(vec{clamp(v.x, lo.x, hi.x), clamp(v.z, lo.z, hi.z)})
}

// onto returns the nearest point of a segment.
func (v vec) onto(a, b vec) vec {
	return a.lerp(b, clamp(v.sub(a).dot(b.sub(a))/a.distanceSq(b), 0, 1))
}

// side is positive if c is to the left of the line from a to b.
func side(a, b, c vec) float64 { return b.sub(a).cross(c.sub(a)) }

func clamp(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	} else if x > hi {
		return hi
	}
	return x
}

func lerp(a, b, t float64) float64 { return a + float64((b-a)*t) }

// spot is a corner of a cell, or a cell or tile by its least corner.
type spot struct{ x, z int32 }

// steps are the four directions, each a left turn from the one before.
var steps = [4]spot{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}

func (s spot) add(t spot) spot    { return spot{s.x + t.x, s.z + t.z} }
func (s spot) vec() vec           { return vec{float64(s.x), float64(s.z)} }
func (s spot) compare(t spot) int { return cmp.Or(cmp.Compare(s.z, t.z), cmp.Compare(s.x, t.x)) }
func (s spot) bits() uint64       { return uint64(uint32(s.x))<<32 | uint64(uint32(s.z)) }

// turn is side for spots of one tile, and is exact.
func turn(a, b, c spot) int32 { return (b.x-a.x)*(c.z-a.z) - (b.z-a.z)*(c.x-a.x) }

func (p *poly) contains(v vec) bool {
	for i := range p.edges {
		if e := &p.edges[i]; side(e.a, e.b, v) < 0 {
			return false
		}
	}
	return true
}

// closest returns the polygon's point that is nearest to v.
func (p *poly) closest(v vec) vec {
	best, least := v, math.Inf(1)
	for i := range p.edges {
		if e := &p.edges[i]; side(e.a, e.b, v) < 0 {
			if on := v.onto(e.a, e.b); on.distanceSq(v) < least {
				best, least = on, on.distanceSq(v)
			}
		}
	}
	return best
}

// leaving returns the polygon's edge that starts at a corner, or nil.
func (p *poly) leaving(v vec) *edge {
	for i := range p.edges {
		if p.edges[i].a == v {
			return &p.edges[i]
		}
	}
	return nil
}

// arriving returns the polygon's edge that ends at a corner, or nil.
func (p *poly) arriving(v vec) *edge {
	for i := range p.edges {
		if p.edges[i].b == v {
			return &p.edges[i]
		}
	}
	return nil
}
