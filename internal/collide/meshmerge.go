package collide

import "math"

const (
	// parallelTouch is the cosine of the angle, 0.25 degrees, within which touches
	// share a manifold. Four points cannot stand for ground that is more bent.
	parallelTouch = 0.99999
	// crowdedTouch, 2 degrees, takes its place where there are too many.
	crowdedTouch = 0.9994
	// maxSurfaceManifolds is the most that one shape has with one surface. The deepest are kept.
	maxSurfaceManifolds = 16
)

// merge appends a manifold for each direction in which the touches push.
func (v *visitor) merge(dst []Manifold) []Manifold {
	touches, parallel := v.touches, parallelTouch
	if len(touches) > maxSurfaceManifolds {
		parallel = crowdedTouch
	}
	for range maxSurfaceManifolds {
		if len(touches) == 0 {
			break
		}
		lead := touches[0]
		for i := range touches {
			if t := &touches[i]; t.rank() < lead.rank() {
				lead = *t
			}
		}
		rest := touches[:0]
		v.merged = v.merged[:0]
		for _, t := range touches {
			if t.normal.dot(lead.normal) < parallel {
				rest = append(rest, t)
			} else {
				v.merged = append(v.merged, v.spots[t.first:t.end]...)
			}
		}
		touches, dst = rest, append(dst, v.manifoldOf(&lead, v.merged))
	}
	return dst
}

// rank orders touches by depth. A triangle's own normal is exact, so it goes before its equals.
func (t *touch) rank() float64 {
	if t.flat {
		return t.separation - alike/5
	}
	return t.separation
}

func (v *visitor) manifoldOf(lead *touch, spots []spot) Manifold {
	n := lead.normal
	m := Manifold{Normal: n.narrow(), Part: v.all[lead.facet].part}
	// One corner may be in two manifolds, so its id also tells roughly which way it is pushed.
	way := n.mul(6).add(vec{8.5, 8.5, 8.5})
	salt := uint32(way.x)<<8 | uint32(way.y)<<4 | uint32(way.z)
	chosen, count := chooseSpots(spots, n, float64(v.shape.inner)/100)
	for _, s := range chosen[:count] {
		middle := s.at.along(n, -s.separation/2)
		m.Points[m.Count] = Point{A: middle.narrow(), B: middle.sub(v.frame.at).narrow(), Separation: float32(s.separation), ID: mixID(s.id, salt)}
		m.Count++
	}
	return m
}

// chooseSpots picks up to four spots: first of those that touch or are the
// next to, as they bear the load, and then of the rest.
func chooseSpots(spots []spot, n vec, apart float64) (chosen [4]spot, count int) {
	level, bearing := max(deepestOf(spots), 0)+4*alike, 0
	for i := range spots {
		if spots[i].separation < level {
			spots[i], spots[bearing] = spots[bearing], spots[i]
			bearing++
		}
	}
	chosen, count = widestSpots(spots[:bearing], n, apart)
	for ; count < len(chosen); count++ {
		most := apart * apart
		for _, s := range spots[bearing:] {
			least := math.Inf(1)
			for i := range count {
				d := s.at.sub(chosen[i].at)
				least = min(least, d.dot(d))
			}
			if least > most {
				chosen[count], most = s, least
			}
		}
		if most == apart*apart {
			break
		}
	}
	return chosen, count
}

// widestSpots picks up to four spots that span most, one of them about as deep
// as any. It starts from the outermost, since at rest the deepest is a matter
// of rounding. Spots closer than apart count as one.
func widestSpots(spots []spot, n vec, apart float64) (chosen [4]spot, count int) {
	farthest := func(d vec) spot {
		best, most := 0, math.Inf(-1)
		for i := range spots {
			// Of spots in a line, as where an edge was cut, the first stands unless clearly beaten.
			if h := spots[i].at.dot(d); h > most+1e-9 {
				best, most = i, h
			}
		}
		return spots[best]
	}
	side := n.square()
	a := farthest(side.along(n.cross(side), 0.37))
	b, deepest, span := a, a, 0.0
	for _, s := range spots {
		if d := s.at.sub(a.at).cross(n).length(); d > span {
			b, span = s, d
		}
		if s.separation < deepest.separation {
			deepest = s
		}
	}
	if span <= apart {
		return [4]spot{deepest}, 1
	}
	chosen, count = [4]spot{a, b}, 2
	side = b.at.sub(a.at).cross(n).unit()
	for range 2 {
		if s := farthest(side); s.at.sub(a.at).dot(side) > apart {
			chosen[count] = s
			count++
		}
		side = side.neg()
	}
	if deepestOf(chosen[:count]) < deepest.separation+alike/10 {
		return chosen, count
	}
	nearest, least := 0, math.Inf(1)
	for i := range count {
		if d := chosen[i].at.sub(deepest.at).length(); d < least {
			nearest, least = i, d
		}
	}
	if count < len(chosen) && least > apart {
		nearest = count
		count++
	}
	chosen[nearest] = deepest
	return chosen, count
}
