package collide

import "math"

// A triangle alone would stop a shape that slides into its edge, though in a
// surface that edge is usually no obstacle. Such ghosts are told from the
// triangles nearby, with no table of neighbours, so that it also works where a
// corner lies on another triangle's edge or where many triangles share one:
//
//   - A normal is real only if no triangle at the point rises along it.
//   - A point is real only if no other triangle hides it from the shape.

const (
	// grazing is the sine of the angle that counts as none.
	grazing = 3e-4
	// sliding is the sine of the angle within which a move runs along a plane.
	sliding = 2e-5
	// peek is how far from a contact a triangle is looked at, in metres.
	peek = 0.02
)

// facet is a triangle with its plane worked out.
type facet struct {
	corners [3]vec
	normal  vec
	inward  [3]vec  // unit, from the edge that starts at each corner
	slack   float64 // the distance that rounding could explain
	part    uint32
}

func (f *facet) set(face *Face) {
	a, b, c := widen(face.Corners[0]), widen(face.Corners[1]), widen(face.Corners[2])
	n := b.sub(a).cross(c.sub(a)).unit()
	f.corners, f.normal, f.part = [3]vec{a, b, c}, n, face.Part
	f.inward = [3]vec{n.cross(b.sub(a)).unit(), n.cross(c.sub(b)).unit(), n.cross(a.sub(c)).unit()}
	f.slack = 2e-5 + float64(4e-7*math.Sqrt(max(a.dot(a), b.dot(b), c.dot(c))))
}

// height returns how far a point is in front of the plane.
func (f *facet) height(p vec) float64 { return f.normal.dot(p.sub(f.corners[0])) }

// inside returns how far a point is within an edge.
func (f *facet) inside(edge int, p vec) float64 { return f.inward[edge].dot(p.sub(f.corners[edge])) }

// within returns how far a point is within all three edges.
func (f *facet) within(p vec) float64 { return min(f.inside(0, p), f.inside(1, p), f.inside(2, p)) }

// face turns the normal to the side of a contact normal, or, if that says
// little, to the side of the shape's centre.
func (f *facet) face(n, center vec) {
	side := f.normal.dot(n)
	if math.Abs(side) < 0.7 {
		side = f.height(center)
	}
	if side < 0 {
		f.normal = f.normal.neg()
	}
}

// rise returns the most that the triangle climbs along n for each metre from
// one of its points.
func (f *facet) rise(p, n vec) float64 {
	uphill, free := n.along(f.normal, -n.dot(f.normal)), true
	most := 0.0
	for i, c := range f.corners {
		if f.inside(i, p) > f.slack {
			continue
		}
		free = free && f.inward[i].dot(uphill) >= 0
		// Otherwise the steepest way is along an edge, towards an end that p is not at.
		edge := f.corners[(i+1)%3].sub(c)
		length := edge.length()
		slope, at := edge.dot(n)/length, edge.dot(p.sub(c))/length
		if at < length-f.slack {
			most = max(most, slope)
		}
		if at > f.slack {
			most = max(most, -slope)
		}
	}
	if free {
		return uphill.length()
	}
	return most
}

// beyond is what the other triangles at a point of a facet are like.
type beyond struct {
	blocked bool // one climbs along the contact's normal, which is thus a ghost
	cliff   bool // one drops steeply behind the facet's plane, or the surface ends
	climbs  bool // one comes in front of it
}

// lookPast judges a contact with normal n at a point of the facet.
func (f *facet) lookPast(near []facet, p, n, center vec) (b beyond) {
	// Where a whole edge is in contact, its end says less than a point towards the shape.
	for i, c := range f.corners {
		edge := f.corners[(i+1)%3].sub(c)
		if length := edge.length(); f.inside(i, p) <= f.slack && math.Abs(edge.dot(n)) < grazing*length {
			edge = edge.mul(1 / length)
			at := edge.dot(p.sub(c))
			p = p.along(edge, clamp64(clamp64(edge.dot(center.sub(p)), -peek, peek), -at, length-at))
			break
		}
	}
	own, others := f.rise(p, n), 0.0
	rim := f.within(p) <= f.slack
	for i := range near {
		g := &near[i]
		if g.part == f.part || math.Abs(g.height(p)) > f.slack+g.slack || g.within(p) < -f.slack-g.slack {
			continue
		}
		others, rim = max(others, g.rise(p, n)), false
		b.cliff = b.cliff || g.rise(p, f.normal.neg()) > 0.5
		b.climbs = b.climbs || g.rise(p, f.normal) > grazing
	}
	if b.cliff = b.cliff || rim; b.cliff {
		// No plane can stand in for a sharp edge, so there the normal may be a little off.
		b.blocked = others > min(own, 0.05)+grazing
	} else {
		b.blocked = max(own, others) > grazing
	}
	return b
}

// hidden reports whether other triangles screen the facet, all round one of
// its points, from an eye: as the top of a platform screens its sides from
// what slides on it.
func (f *facet) hidden(near []facet, p, eye vec) bool {
	middle := f.corners[0].add(f.corners[1]).add(f.corners[2]).mul(1.0 / 3)
	for _, c := range f.corners {
		way := c.along(middle.sub(c), 0.3).sub(p)
		if !f.screened(near, p.along(way, min(1, peek/(way.length()+1e-30))), eye) {
			return false
		}
	}
	return true
}

func (f *facet) screened(near []facet, p, eye vec) bool {
	for i := range near {
		g := &near[i]
		from, to := g.height(eye), g.height(p)
		if from*to >= 0 || math.Abs(to) < g.slack/8 || g.within(eye.along(p.sub(eye), from/(from-to))) < -g.slack {
			continue
		}
		for _, c := range g.corners {
			if math.Abs(f.height(c)) > g.slack { // one in the same plane hides nothing
				return true
			}
		}
	}
	return false
}

// nearest returns the point of the triangle that is closest to p.
func (f *facet) nearest(p vec) vec {
	best, least := p.along(f.normal, -f.height(p)), math.Inf(1)
	for i, c := range f.corners {
		if f.inside(i, p) >= 0 {
			continue
		}
		edge := f.corners[(i+1)%3].sub(c)
		q := c.along(edge, clamp64(edge.dot(p.sub(c))/edge.dot(edge), 0, 1))
		if d := q.sub(p).length(); d < least {
			best, least = q, d
		}
	}
	return best
}
