package collide

import "math"

// ray returns where a ray from outside enters a convex shape, and the normal.
func (s *Shape) ray(from, d vec, reach float64) (t float64, n vec, ok bool) {
	span := span{enter: math.Inf(-1), leave: math.Inf(1)}
	switch h := s.half; s.kind {
	case Sphere:
		span.round(from, d, s.radius)
	case Capsule:
		span.round(vec{from.x, 0, from.z}, vec{d.x, 0, d.z}, s.radius)
		// A ray that meets the endless tube beyond an end can only hit that cap.
		y := from.y
		if span.enter > 0 && span.enter <= span.leave {
			y += float64(d.y * span.enter)
		} else if y = clamp64(y, -h.y, h.y); (vec{from.x, from.y - y, from.z}).length() >= s.radius {
			y = from.y
		}
		if math.Abs(y) > h.y {
			span.enter, span.leave = math.Inf(-1), math.Inf(1)
			span.round(from.sub(vec{y: math.Copysign(h.y, y)}), d, s.radius)
		}
	case Box:
		span.slab(vec{x: 1}, from.x, d.x, h.x)
		span.slab(vec{y: 1}, from.y, d.y, h.y)
		span.slab(vec{z: 1}, from.z, d.z, h.z)
	case Cylinder:
		span.round(vec{from.x, 0, from.z}, vec{d.x, 0, d.z}, h.x)
		span.slab(vec{y: 1}, from.y, d.y, h.y)
	case Hull:
		for i := range s.hull.faces {
			f := &s.hull.faces[i]
			if span.plane(f.normal, f.normal.dot(from)-f.offset, f.normal.dot(d)); span.enter > span.leave {
				break
			}
		}
	case Triangle:
		n := s.normal()
		n = n.mul(-math.Copysign(1, n.dot(d)))
		if s.pierced(from, d, 0) {
			span.plane(n, n.dot(from.sub(s.corners[0])), n.dot(d))
		}
	}
	return math.Abs(span.enter), span.normal, span.enter >= 0 && span.enter <= span.leave && span.enter <= reach
}

// span is the stretch of a line that lies within some convex regions.
type span struct {
	enter, leave float64
	normal       vec // where it enters
}

// plane keeps what is under a plane, given the line's height and climb.
func (s *span) plane(n vec, height, climb float64) {
	switch t := -height / climb; {
	case climb < 0 && t > s.enter:
		s.enter, s.normal = t, n
	case climb > 0 && t < s.leave:
		s.leave = t
	case climb == 0 && height > 0:
		s.leave = math.Inf(-1)
	}
}

func (s *span) slab(n vec, from, d, half float64) {
	s.plane(n, from-half, d)
	s.plane(n.neg(), -from-half, -d)
}

// round starts the span with what is within radius of the origin.
func (s *span) round(from, d vec, radius float64) {
	speed := d.dot(d)
	if speed < 1e-30 {
		if from.length() > radius {
			s.leave = math.Inf(-1)
		}
		return
	}
	// Going to the nearest point first keeps a far ray from losing digits.
	mid := -from.dot(d) / speed
	nearest := from.along(d, mid)
	room := float64(radius*radius) - nearest.dot(nearest)
	if room < 0 {
		s.leave = math.Inf(-1)
		return
	}
	half := math.Sqrt(room / speed)
	s.enter, s.leave, s.normal = mid-half, mid+half, nearest.along(d, -half).mul(1/radius)
}
