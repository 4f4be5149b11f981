package obj

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// cutter cuts polygons into triangles by clipping ears. It keeps its memory from
// one to the next.
type cutter struct {
	ring   []vertex
	reflex []int // only these can lie within an ear
}

// vertex is a corner in the polygon's plane, linked to those that remain.
type vertex struct {
	x, y          float64
	before, after int
	clipped       bool
}

// turn is positive if a, b, c run counter-clockwise.
func turn(a, b, c *vertex) float64 {
	return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x))
}

func (c *cutter) turnAt(i int) float64 {
	v := &c.ring[i]
	return turn(&c.ring[v.before], v, &c.ring[v.after])
}

// cut appends len(polygon) - 2 triangles, which cover a polygon that does not cross
// itself. It takes its work from steps, and gives up once that is negative.
func (c *cutter) cut(out, polygon []uint32, positions []float32, normal geom.Vec3, steps *int64) []uint32 {
	if len(polygon) == 3 {
		return append(out, polygon...)
	}
	c.flatten(polygon, positions, normal)
	i, misses := 1, 0
	for left := len(polygon); left > 2 && *steps >= 0; {
		v := &c.ring[i]
		*steps -= int64(len(c.reflex))
		// A polygon that crosses itself may have no ear, and must still end.
		if left > 3 && misses < left && len(c.reflex) > 0 && !c.isEar(i) {
			i, misses = v.after, misses+1
			continue
		}
		out = append(out, polygon[v.before], polygon[i], polygon[v.after])
		c.ring[v.before].after, c.ring[v.after].before, v.clipped = v.after, v.before, true
		c.reflex = slices.DeleteFunc(c.reflex, func(r int) bool { return c.ring[r].clipped || c.turnAt(r) > 0 })
		i, misses, left = v.after, 0, left-1
	}
	return out
}

// flatten drops the axis nearest to the normal, so that the polygon runs counter-clockwise.
func (c *cutter) flatten(polygon []uint32, positions []float32, normal geom.Vec3) {
	size := normal.Abs()
	x, y, facing := 0, 1, normal.Z
	if size.X > size.Y && size.X > size.Z {
		x, y, facing = 1, 2, normal.X
	} else if size.Y > size.Z {
		x, y, facing = 2, 0, normal.Y
	}
	if facing < 0 {
		x, y = y, x
	}
	c.ring, c.reflex = c.ring[:0], c.reflex[:0]
	for i, index := range polygon {
		p, n := positions[3*int(index):], len(polygon)
		c.ring = append(c.ring, vertex{x: float64(p[x]), y: float64(p[y]), before: (i + n - 1) % n, after: (i + 1) % n})
	}
	for i := range c.ring {
		if c.turnAt(i) <= 0 {
			c.reflex = append(c.reflex, i)
		}
	}
}

func (c *cutter) isEar(i int) bool {
	tip := &c.ring[i]
	before, after := &c.ring[tip.before], &c.ring[tip.after]
	if t := turn(before, tip, after); t <= 0 {
		return t == 0 && (samePlace(tip, before) || samePlace(tip, after) || samePlace(before, after))
	}
	return !slices.ContainsFunc(c.reflex, func(r int) bool {
		// A face with a hole comes by the same place twice.
		p := &c.ring[r]
		return !samePlace(p, before) && !samePlace(p, tip) && !samePlace(p, after) &&
			turn(before, tip, p) >= 0 && turn(tip, after, p) >= 0 && turn(after, before, p) >= 0
	})
}

func samePlace(a, b *vertex) bool { return a.x == b.x && a.y == b.y }
