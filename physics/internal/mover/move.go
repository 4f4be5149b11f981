package mover

import "github.com/carina-engine/carina/geom"

// Input is what one tick asks of a capsule. Its vectors are in metres.
type Input struct {
	Footing // how it stood; not Grounded if it is taking off
	// Carry is how far the ground has taken the place where it stood.
	Carry geom.Vec3
	// Walk is its own level move, and Rise its own move up. On the ground,
	// Rise is not used.
	Walk geom.Vec3
	Rise float32
	// Height is the one that it wants, if that is more than it has.
	Height float32
}

// Result is what came of a move. Its points are in the world.
type Result struct {
	Footing
	Feet   geom.Vec3
	Ground Contact // if Grounded
	// Grew says that there is room for the height that was wanted.
	Grew bool
	// Bumped says that a ceiling ended its rise.
	Bumped bool
	// Touches has the nearest contact with each solid that it touches, in
	// their order. The next move reuses it.
	Touches []Contact

	walls planes
}

// Clip returns what is left of a level velocity by the walls that the capsule
// touches, unless they can be pushed.
func (r *Result) Clip(v geom.Vec3) geom.Vec3 { return r.walls.clip(v) }

// Move makes the move that Begin was given, or reports false if that needs more room.
func (m *Mover) Move(in *Input, r *Result) bool {
	*r = Result{}
	if m.buried > 0 {
		r.Feet = m.origin.Add(up.Mul(m.buried))
		return true
	}
	s := stance{Footing: in.Footing}
	carried := m.slide(geom.Vec3{}, in.Carry, only{upTo: Loose, noFloor: true})
	s.at = m.recover(carried)
	rise := in.Rise
	if lifted := s.at.Y - carried.Y; rise > 0 && lifted > snug { // a lift has caught up with it
		rise = max(rise-lifted, 0)
	}

	switch {
	case s.Grounded:
		s = m.walkFar(s, in.Walk)
	case rise > 0:
		from := s.at
		s.at = m.slide(from, up.Mul(rise), everything)
		r.Bumped = s.at.Y-from.Y < rise/2 || m.underCeiling(s.at)
		s.at, _ = m.stride(s.at, in.Walk, up, &planes{})
		s.Footing = Footing{}
	default:
		s.at, _ = m.stride(s.at, in.Walk, up, &planes{})
		s = m.fall(s.at, -rise)
		if s.Grounded && s.on.gap > 0 {
			s.at, _, _ = m.drop(s.at, 2*snug/m.level)
		}
	}

	if m.cramped && !m.roomy {
		return false
	}
	if more := in.Height - m.build.Height; more > 0 {
		_, _, stopped := m.sweep(s.at, up.Mul(more), only{upTo: Driven})
		r.Grew = !stopped
	}
	r.Footing, r.Feet, r.Ground = s.Footing, m.origin.Add(s.at), s.on
	r.Ground.Point = r.Ground.Point.Add(m.origin)
	r.Touches = m.touching[:0]
	for _, c := range m.touch(s.at, nearby) {
		c.Point = c.Point.Add(m.origin)
		if n := len(r.Touches); n == 0 || r.Touches[n-1].Solid != c.Solid {
			r.Touches = append(r.Touches, c)
		} else if c.gap < r.Touches[n-1].gap {
			r.Touches[n-1] = c
		}
	}
	for _, c := range r.Touches {
		if c.rank < Loose && (abs(c.Normal.Y) < 0.1 || !r.Grounded && abs(c.Normal.Y) < m.level) {
			r.walls.add(flat(c.Normal).Normalize())
		}
	}
	return true
}

// underCeiling reports whether the head is against something that is nearer to level than to upright.
func (m *Mover) underCeiling(at geom.Vec3) bool {
	for _, c := range m.touch(at, snug) {
		if c.Normal.Y < -0.7 {
			return true
		}
	}
	return false
}

// walkFar walks in strides that are short enough to meet each stair.
func (m *Mover) walkFar(s stance, h geom.Vec3) stance {
	n := min(int(h.Len()/(m.build.Radius/2)), 31) + 1
	h = h.Mul(1 / float32(n))
	for ; n > 0 && s.Grounded; n-- {
		s = m.walk(s, h)
	}
	if n > 0 {
		s.at, _ = m.stride(s.at, h.Mul(float32(n)), up, &planes{})
	}
	return s
}
