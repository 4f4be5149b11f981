package mesh

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

const (
	// none is the footing of a span that has none, and sky the ceiling of open ground.
	none, sky = -math.MaxFloat32, math.MaxFloat32
	// hair is the metres by which heights may differ and count as equal.
	hair = 1e-3
)

// span is a solid stretch of a column. Merging spans gives the same in any order.
type span struct {
	low, high         float32
	footLow, footHigh float32 // of its highest face that is flat enough to stand on
	next              int32   // the span above, or 0
	barrier           float32 // the top of its highest barrier, or none
}

func (s *span) merge(t *span) {
	if t.low < s.low {
		s.low = t.low
	}
	if t.high > s.high {
		s.high = t.high
	}
	if t.footHigh > s.footHigh || t.footHigh == s.footHigh && t.footLow > s.footLow {
		s.footLow, s.footHigh = t.footLow, t.footHigh
	}
	if t.barrier > s.barrier {
		s.barrier = t.barrier
	}
}

// raster holds a tile's solids as columns of spans.
type raster struct {
	lowest []int32 // each column's first span, or 0
	spans  []span

	// A convex solid or a height field is one span in each column that it touches.
	filling bool
	filled  []span
	touched []int32

	faces   []collide.Face
	scratch collide.Scratch
}

// point is a vec with a height.
type point struct{ x, y, z float64 }

func (p point) lerp(q point, t float64) point {
	return point{lerp(p.x, q.x, t), lerp(p.y, q.y, t), lerp(p.z, q.z, t)}
}

func (b *baker) rasterise(solids []Solid) {
	if b.lowest == nil {
		b.lowest, b.filled = make([]int32, b.side*b.side), make([]span, b.side*b.side)
	}
	clear(b.lowest)
	b.spans = append(b.spans[:0], span{})
	_, flattest := geom.Sincos(b.Slope + 1e-3)
	for _, s := range solids {
		bounds := s.Shape.Bounds(s.Pose)
		matrix := geom.TRS{Position: s.Pose.Position, Rotation: s.Pose.Rotation.Normalize(), Scale: geom.V3(1, 1, 1)}.Affine()
		if s.Shape.Convex() {
			b.faces = s.Shape.Triangles(b.faces[:0])
		} else {
			b.faces = b.scratch.Gather(b.faces[:0], s.Shape, b.window(bounds.Min.Y-1, bounds.Max.Y+1).Transform(matrix.Inverse()))
		}
		upright := s.Shape.Kind() == collide.HeightField && matrix[1][1] > 0.999
		b.filling = s.Shape.Convex() || upright
		for _, f := range b.faces {
			p, q, r := matrix.Point(f.Corners[0]), matrix.Point(f.Corners[1]), matrix.Point(f.Corners[2])
			up := q.Sub(p).Cross(r.Sub(p)).Normalize().Y
			footing := up >= flattest || !s.Shape.Convex() && -up >= flattest // a mesh has two sides
			b.triangle([3]point{b.inCells(p), b.inCells(q), b.inCells(r)}, max(up, -up) > 0.05, footing, s.Barrier)
		}
		for _, column := range b.touched {
			filled := &b.filled[column]
			if filled.next = 0; upright {
				filled.low = bounds.Min.Y
			}
			b.insert(int(column), *filled)
		}
		b.touched = b.touched[:0]
	}
}

func (b *baker) inCells(p geom.Vec3) point {
	v := b.flat(p)
	return point{v.x, float64(p.Y), v.z}
}

// within returns the first and last of a tile's rows or columns between two
// places, counted in the world's cells.
func (b *baker) within(lo, hi float64, origin int32) (first, last int) {
	least, most := float64(origin), float64(int(origin)+b.side-1)
	return int(math.Floor(clamp(lo, least, most+1))), int(math.Floor(clamp(hi, least-1, most)))
}

// triangle adds a span to each column that a triangle touches. It works in the
// world's cells, so that tiles agree about the columns that they share.
func (b *baker) triangle(t [3]point, lying, footing, barrier bool) {
	if x0, x1 := b.within(min(t[0].x, t[1].x, t[2].x), max(t[0].x, t[1].x, t[2].x), b.origin.x); x0 > x1 {
		return
	}
	var slope vec // metres a cell
	if lying {
		u, v := vec{t[1].x - t[0].x, t[1].z - t[0].z}, vec{t[2].x - t[0].x, t[2].z - t[0].z}
		area := u.cross(v)
		if lying = area != 0; lying {
			rise := vec{t[1].y - t[0].y, t[2].y - t[0].y}
			slope = vec{rise.cross(vec{u.z, v.z}) / area, vec{u.x, v.x}.cross(rise) / area}
		}
	}
	spread := float64((math.Abs(slope.x) + math.Abs(slope.z)) / 2)
	z0, z1 := b.within(min(t[0].z, t[1].z, t[2].z), max(t[0].z, t[1].z, t[2].z), b.origin.z)
	for z := z0; z <= z1; z++ {
		var store [6]point
		strip := cutStrip(store[:0], &t, float64(z))
		if len(strip) == 0 {
			continue
		}
		left, right, bottom, top := strip[0].x, strip[0].x, strip[0].y, strip[0].y
		for _, p := range strip[1:] {
			left, right, bottom, top = min(left, p.x), max(right, p.x), min(bottom, p.y), max(top, p.y)
		}
		x0, x1 := b.within(left, right, b.origin.x)
		row := (z-int(b.origin.z))*b.side - int(b.origin.x)
		s := span{footLow: none, footHigh: none, barrier: none}
		for x := x0; x <= x1; x++ {
			low, high := bottom, top
			switch {
			case bottom == top:
			case lying && (footing || x > x0+1 && x < x1-1):
				middle := t[0].y + slope.dot(vec{float64(x) + 0.5 - t[0].x, float64(z) + 0.5 - t[0].z})
				low, high = clamp(middle-spread, bottom, top), clamp(middle+spread, bottom, top)
			default:
				low, high = heightsOver(strip, float64(x))
			}
			if s.low, s.high = float32(low), float32(high); footing {
				s.footLow, s.footHigh = s.low, s.high
			}
			if barrier {
				s.barrier = s.high
			}
			if !b.filling {
				b.insert(row+x, s)
			} else if filled := &b.filled[row+x]; filled.next != 0 {
				filled.merge(&s)
			} else {
				*filled, b.touched = s, append(b.touched, int32(row+x))
				filled.next = 1 // in use
			}
		}
	}
}

// cutStrip appends the corners of the part of a triangle in the row from z to z+1.
func cutStrip(dst []point, t *[3]point, z float64) []point {
	for i, p := range t {
		q := t[(i+1)%3]
		if p.z < z && q.z < z || p.z > z+1 && q.z > z+1 {
			continue
		}
		from, to := p, q
		if at := clamp(p.z, z, z+1); at != p.z {
			from = p.lerp(q, (at-p.z)/(q.z-p.z))
		}
		if at := clamp(q.z, z, z+1); at != q.z {
			to = p.lerp(q, (at-p.z)/(q.z-p.z))
		}
		dst = append(dst, from, to)
	}
	return dst
}

// heightsOver returns the range of a polygon's heights between x and x+1.
func heightsOver(polygon []point, x float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	p := polygon[len(polygon)-1]
	for _, q := range polygon {
		if (p.x >= x || q.x >= x) && (p.x <= x+1 || q.x <= x+1) {
			from, to := p.y, q.y
			if p.x != q.x {
				rate := (q.y - p.y) / (q.x - p.x)
				from, to = p.y+float64(rate*(clamp(p.x, x, x+1)-p.x)), q.y+float64(rate*(clamp(q.x, x, x+1)-q.x))
			}
			low, high = min(low, from, to), max(high, from, to)
		}
		p = q
	}
	return low, high
}

// insert adds a span to a column, merged with those that it touches.
func (b *baker) insert(column int, s span) {
	below, at, slot := int32(0), b.lowest[column], int32(0)
	for at != 0 && b.spans[at].low <= s.high+hair {
		other := &b.spans[at]
		if other.high+hair < s.low {
			below = at
		} else {
			s.merge(other)
			slot = at
		}
		at = other.next
	}
	if s.next = at; slot == 0 {
		slot, b.spans = int32(len(b.spans)), append(b.spans, s)
	} else {
		b.spans[slot] = s
	}
	if below == 0 {
		b.lowest[column] = slot
	} else {
		b.spans[below].next = slot
	}
}
