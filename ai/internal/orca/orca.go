// Package orca picks velocities with which discs pass one another, by optimal
// reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha). Each
// neighbour rules out a half of the plane of velocities, and a small linear
// programme finds what is left nearest to the wish.
package orca

import "github.com/carina-engine/carina/geom"

// Limit allows the velocities v with Normal·v >= Least. Normal has length 1.
type Limit struct {
	Normal geom.Vec2
	Least  float32
}

// excess returns by how much a velocity breaks the limit.
func (l Limit) excess(v geom.Vec2) float32 { return l.Least - l.Normal.Dot(v) }

// Pair is a neighbour as one disc sees it.
type Pair struct {
	Offset  geom.Vec2 // to the neighbour's centre; not zero
	Closing geom.Vec2 // the disc's velocity less the neighbour's
	Radius  float32   // the sum of both
	Share   float32   // the disc's part of the effort; the two add up to 1
	Room    float32   // its part of the leeway, where no effort is needed; likewise
}

// Avoid returns the limit that keeps a disc, whose velocity is own, clear of its
// neighbour for a horizon in seconds. Discs that overlap part within mend seconds.
func (p Pair) Avoid(own geom.Vec2, horizon, mend float32) Limit {
	apartSq, radiusSq := p.Offset.LenSq(), float32(p.Radius*p.Radius)
	if apartSq <= radiusSq {
		apart := geom.Sqrt(apartSq)
		normal := p.Offset.Mul(-1 / apart)
		return p.limit(own, normal, (p.Radius-apart)/mend-normal.Dot(p.Closing))
	}
	// The velocities that collide form a cone whose tip is cut off by a circle.
	rate := 1 / horizon
	fromCap := p.Closing.Sub(p.Offset.Mul(rate))
	if along, lenSq := fromCap.Dot(p.Offset), fromCap.LenSq(); along < 0 && float32(along*along) > float32(radiusSq*lenSq) {
		length := geom.Sqrt(lenSq)
		return p.limit(own, fromCap.Mul(1/length), float32(p.Radius*rate)-length)
	}
	// The nearer side of the cone passes through the origin.
	across := geom.V2(-p.Offset.Y, p.Offset.X)
	if across.Dot(fromCap) < 0 {
		across = across.Neg()
	}
	normal := across.Mul(geom.Sqrt(apartSq - radiusSq)).Sub(p.Offset.Mul(p.Radius)).Mul(1 / apartSq)
	return p.limit(own, normal, -normal.Dot(p.Closing))
}

func (p Pair) limit(own, normal geom.Vec2, change float32) Limit {
	if change < 0 {
		p.Share = p.Room
	}
	return Limit{normal, normal.Dot(own) + float32(p.Share*change)}
}

// Solver holds the working memory of Solve. The zero value is ready.
type Solver struct{ eased []Limit }

// Solve returns the velocity of at most a speed that is nearest to the wish, and
// within the firm limits and the soft ones. If there is none, all soft limits
// give way by the least amount that leaves one, and by slack more. The firm
// limits must allow standing still.
func (s *Solver) Solve(firm, soft []Limit, wish geom.Vec2, speed, slack float32) geom.Vec2 {
	s.eased = append(append(s.eased[:0], firm...), soft...)
	v, met := nearest(s.eased, wish, speed)
	if met == len(s.eased) {
		return v
	} else if met < len(firm) { // by rounding alone
		return geom.Vec2{}
	}
	v, worst := s.leastBad(firm, soft, met-len(firm), v, speed)
	s.eased = append(s.eased[:0], firm...)
	for _, l := range soft {
		s.eased = append(s.eased, Limit{l.Normal, l.Least - worst - slack})
	}
	if eased, met := nearest(s.eased, wish, speed); met == len(s.eased) {
		return eased
	}
	return v
}

// leastBad returns the velocity whose worst excess over the soft limits is
// least, and that excess. v meets those before from.
func (s *Solver) leastBad(firm, soft []Limit, from int, v geom.Vec2, speed float32) (_ geom.Vec2, worst float32) {
	for i := from; i < len(soft); i++ {
		l := soft[i]
		if l.excess(v) <= worst {
			continue
		}
		// l is now the worst, so go as far its way as keeps each earlier one no worse.
		s.eased = append(s.eased[:0], firm...)
		for _, earlier := range soft[:i] {
			normal := earlier.Normal.Sub(l.Normal)
			if length := normal.Len(); length > 1e-4 {
				s.eased = append(s.eased, Limit{normal.Mul(1 / length), (earlier.Least - l.Least) / length})
			}
		}
		if better, ok := furthest(s.eased, l.Normal, speed); ok {
			v = better
		}
		worst = l.excess(v)
	}
	return v, worst
}

// nearest returns the velocity nearest to the wish within as many of the first
// limits as can be met, and their number.
func nearest(limits []Limit, wish geom.Vec2, speed float32) (v geom.Vec2, met int) {
	if v = wish; wish.LenSq() > float32(speed*speed) {
		v = wish.Mul(speed / wish.Len())
	}
	for i, l := range limits {
		if l.excess(v) > 0 {
			foot, along, lo, hi := border(l, limits[:i], speed)
			if !(lo <= hi) {
				return v, i
			}
			v = foot.Add(along.Mul(between(along.Dot(wish), lo, hi)))
		}
	}
	return v, len(limits)
}

// furthest returns the velocity within the limits that goes furthest in a direction.
func furthest(limits []Limit, direction geom.Vec2, speed float32) (geom.Vec2, bool) {
	v := direction.Mul(speed)
	for i, l := range limits {
		if l.excess(v) > 0 {
			foot, along, lo, hi := border(l, limits[:i], speed)
			if !(lo <= hi) {
				return v, false
			}
			if along.Dot(direction) > 0 {
				lo = hi
			}
			v = foot.Add(along.Mul(lo))
		}
	}
	return v, true
}

// border returns the edge of l as foot + along*t, and the range of t that the
// speed and the other limits allow, which may be empty.
func border(l Limit, others []Limit, speed float32) (foot, along geom.Vec2, lo, hi float32) {
	const parallel = 1e-5
	foot, along = l.Normal.Mul(l.Least), geom.V2(-l.Normal.Y, l.Normal.X)
	room := float32(speed*speed) - float32(l.Least*l.Least)
	if room < 0 {
		return foot, along, 1, 0
	}
	hi = geom.Sqrt(room)
	lo = -hi
	for _, o := range others {
		switch slope, need := o.Normal.Dot(along), o.excess(foot); {
		case slope > parallel:
			if t := need / slope; t > lo {
				lo = t
			}
		case slope < -parallel:
			if t := need / slope; t < hi {
				hi = t
			}
		case need > parallel:
			return foot, along, 1, 0
		}
	}
	return foot, along, lo, hi
}

// between is a clamp that spends nothing on NaNs and signed zeros.
func between(x, lo, hi float32) float32 {
	if x < lo {
		return lo
	} else if x > hi {
		return hi
	}
	return x
}
