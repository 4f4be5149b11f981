package mesh

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// graze is the cells by which a line may pass an edge without crossing it, as
// one between rounded points along it does.
const graze = 0.01

// Hit is where a walk in a straight line ends.
type Hit struct {
	Point  geom.Vec3
	Normal geom.Vec3 // of the wall; zero if none was met
}

// Cast walks straight from the mesh's point nearest to from, until it is over
// or under to, or meets a wall. It reports false if it cannot start.
func (m *Mesh) Cast(from, to geom.Vec3) (Hit, bool) {
	start, ok := m.locate(from, anyIsland)
	if !ok || !to.IsFinite() {
		return Hit{}, false
	}
	end, wall := m.cast(start, m.flat(to))
	hit := Hit{Point: m.answer(end, to)}
	if wall != nil {
		hit.Normal = geom.V3(float32(wall.a.z-wall.b.z), 0, float32(wall.b.x-wall.a.x)).Normalize()
	}
	return hit, true
}

// Move is Cast that slides along the walls. It returns from if it cannot start.
func (m *Mesh) Move(from, to geom.Vec3) geom.Vec3 {
	const slides = 4
	at, ok := m.locate(from, anyIsland)
	if !ok || !to.IsFinite() {
		return from
	}
	goal := m.flat(to)
	wanted := goal.sub(at.vec)
	for range slides {
		var wall *edge
		if at, wall = m.cast(at, goal); wall == nil {
			break
		}
		along := wall.b.sub(wall.a)
		slide := along.mul(goal.sub(at.vec).dot(along) / along.dot(along))
		if goal = at.add(slide); slide.dot(wanted) <= 0 {
			break
		}
	}
	if at.vec != m.flat(to) {
		at = at.offCorner()
	}
	return m.answer(at, to)
}

// offCorner moves a place that is at a corner a little into its polygon. Other
// ground may touch at that corner alone, and the next move could start there.
func (p place) offCorner() place {
	var sum vec
	atCorner := false
	for _, e := range p.in.edges {
		sum, atCorner = sum.add(e.a), atCorner || p.distanceSq(e.a) < graze*graze
	}
	if middle := sum.mul(1 / float64(len(p.in.edges))); atCorner {
		p.vec = p.lerp(middle, 2*graze/p.distance(middle))
	}
	return p
}

// cast returns where a line ends, and the wall that stopped it, if one did.
func (m *Mesh) cast(from place, to vec) (place, *edge) {
	for range 2 * len(m.polys) {
		e := from.in.exit(from.vec, to)
		if e == nil {
			break
		}
		if e.to != nil {
			from.in = e.to
			continue
		}
		inside, outside := max(side(e.a, e.b, from.vec), 0), side(e.a, e.b, to)
		hit := place{from.lerp(to, inside/(inside-outside)).onto(e.a, e.b), from.in}
		past, ok := hit.roundCorner(e, to)
		if !ok {
			return hit, e
		}
		from = past
	}
	return from.in.settle(to), nil
}

// exit returns the edge by which a line leaves the polygon, or nil if it ends
// there or only grazes one.
func (p *poly) exit(from, to vec) (best *edge) {
	least := math.Inf(1)
	for i := range p.edges {
		e := &p.edges[i]
		if outside := -side(e.a, e.b, to); outside <= 0 || float64(outside*outside) <= graze*graze*e.a.distanceSq(e.b) {
			continue
		}
		// How far the line is from passing between the edge's ends.
		if miss := max(side(from, to, e.a), -side(from, to, e.b)); miss < least {
			best, least = e, miss
		}
	}
	return best
}

// settle returns the place nearest to a point that is in the polygon or only just outside.
func (p *poly) settle(to vec) place {
	best := place{p.closest(to), p}
	for i := 0; i < len(best.in.edges) && best.vec != to; i++ {
		if e := &best.in.edges[i]; e.to != nil && side(e.a, e.b, to) < 0 {
			if at := e.to.closest(to); at.distanceSq(to) < best.distanceSq(to) {
				best, i = place{at, e.to}, -1
			}
		}
	}
	return best
}

// roundCorner is for a line that meets a wall at its very end. It returns that
// corner in the polygon into which the line goes on, if there is one.
func (p place) roundCorner(wall *edge, to vec) (place, bool) {
	corner, onward := wall.a, (*poly).arriving
	if p.distanceSq(wall.b) < p.distanceSq(wall.a) {
		corner, onward = wall.b, (*poly).leaving
	}
	if p.distanceSq(corner) > graze*graze {
		return p, false
	}
	admits := func(e *edge) bool { return e != nil && side(e.a, e.b, to) >= -graze*e.a.distance(e.b) }
	in := p.in
	for range mostAtCorner {
		e := onward(in, corner)
		if e == nil || e.to == nil {
			break
		}
		if in = e.to; admits(in.leaving(corner)) && admits(in.arriving(corner)) {
			return place{corner, in}, true
		}
	}
	return p, false
}

// mostAtCorner bounds a walk through the polygons round one corner.
const mostAtCorner = 256
