package collide

import "math"

// spot is a point of a shape, and how far that is from a surface.
type spot struct {
	at         vec
	separation float64
	id         uint32
}

// soleOn returns the outline of the part of the shape that faces a facet's
// plane: a point, a line or a polygon. Its ids are the shape's own, so they
// last while it slides from one triangle to the next.
func (v *visitor) soleOn(f *facet) []spot {
	s, down := v.shape, v.frame.unturn(f.normal.neg())
	sole := v.sole[:0]
	switch s.kind {
	case Sphere:
		sole = append(sole, spot{at: down.mul(s.radius)})
	case Capsule:
		sole = append(sole, spot{at: s.half.along(down, s.radius)}, spot{at: s.half.neg().along(down, s.radius), id: 1})
	case Box:
		sole = boxSole(sole, s.half, down)
	case Cylinder:
		sole = cylinderSole(sole, s.half, down)
	case Hull:
		// An outline of all the low corners would leave out the lowest, inside it.
		_, face := s.facing(down)
		for _, i := range s.hull.faces[face].ring {
			sole = append(sole, spot{at: s.hull.points[i], id: uint32(i)})
		}
	default:
		for i, c := range s.corners {
			sole = append(sole, spot{at: c, id: uint32(i)})
		}
	}
	for i := range sole {
		sole[i].at = v.frame.point(sole[i].at)
		sole[i].separation = f.height(sole[i].at)
	}
	v.sole = sole
	return sole
}

func boxSole(dst []spot, half, down vec) []spot {
	// A corner's id has a bit for each axis on which it is positive.
	own, u, w, sign := uint32(2), uint32(4), uint32(1), down.y
	if a := down.abs(); a.x > a.y && a.x >= a.z {
		own, u, w, sign = 1, 2, 4, down.x
	} else if a.z > a.y {
		own, u, w, sign = 4, 1, 2, down.z
	}
	if sign < 0 {
		own = 0
	}
	for _, id := range [...]uint32{own, own | u, own | u | w, own | w} {
		side := func(bit uint32, h float64) float64 { return math.Copysign(h, float64(id&bit)-0.5) }
		dst = append(dst, spot{at: vec{side(1, half.x), side(2, half.y), side(4, half.z)}, id: id})
	}
	return dst
}

func cylinderSole(dst []spot, half, down vec) []spot {
	out := vec{down.x, 0, down.z}
	if out.length() < 0.005 {
		out = vec{x: 1} // standing, its points must not wander round the rim
	}
	out = out.unit().mul(half.x)
	if math.Abs(down.y) < 0.7 {
		return append(dst, spot{at: out.add(vec{y: half.y}), id: 8}, spot{at: out.sub(vec{y: half.y}), id: 9})
	}
	for id := range uint32(8) {
		dst = append(dst, spot{at: out.add(vec{y: math.Copysign(half.y, down.y)}), id: id})
		out = vec{out.x - out.z, 0, out.x + out.z}.mul(math.Sqrt2 / 2)
	}
	return dst
}

// footprint returns the part of the sole that is in line with a facet, whose
// edges are each moved out by a pad. It is good until the next call.
func (v *visitor) footprint(f *facet, pads [3]float64) []spot {
	sole, cut := v.soleOn(f), v.cut
	for edge, pad := range pads {
		cut = cut[:0]
		for i := range sole {
			a, b := &sole[i], &sole[(i+1)%len(sole)]
			inA, inB := f.inside(edge, a.at)+pad+f.slack, f.inside(edge, b.at)+pad+f.slack
			if inA >= 0 {
				cut = append(cut, *a)
			}
			// A line has one edge, where a polygon of two corners would have two.
			if (inA >= 0) != (inB >= 0) && (len(sole) > 2 || i == 0) {
				at := a.at.along(b.at.sub(a.at), inA/(inA-inB))
				cut = append(cut, spot{at, f.height(at), mixID(mixID(a.id, b.id), 4*f.part+uint32(edge))})
			}
		}
		sole, cut = cut, sole
	}
	if v.shape.kind == Hull { // its lowest corner may be within the outline
		points := v.shape.hull.points
		i := farthestPoint(points, v.frame.unturn(f.normal.neg()))
		at := v.frame.point(points[i])
		if min(f.inside(0, at)+pads[0], f.inside(1, at)+pads[1], f.inside(2, at)+pads[2]) >= -f.slack {
			sole = append(sole, spot{at, f.height(at), uint32(i)})
		}
	}
	v.sole, v.cut = sole, cut
	return sole
}

func mixID(a, b uint32) uint32 {
	h := (a+1)*0x9e3779b1 ^ (b+1)*0x85ebca6b
	return (h ^ h>>15) * 0xc2b2ae35
}

func deepestOf(spots []spot) float64 {
	least := math.Inf(1)
	for i := range spots {
		if spots[i].separation < least {
			least = spots[i].separation
		}
	}
	return least
}
