package mesh

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// Waypoint is a corner of a path.
type Waypoint struct {
	Point geom.Vec3
	Link  uint64 // the ID of the link that leads here from the point before, or 0
}

// bend is a corner of a way through gates.
type bend struct {
	at   vec
	gate int // the one of which it is an end
}

// Path appends a straightened way between the mesh's points nearest to from and
// to, with both its ends, and reports whether it arrives. If it cannot, it ends
// as near as it can. A goal that is off the mesh by more than an edge's margin
// is not arrived at. Nothing is appended if the mesh is empty or a point is not finite.
func (m *Mesh) Path(s *Scratch, dst []Waypoint, from, to geom.Vec3) (_ []Waypoint, whole bool) {
	start, starts := m.locate(from, anyIsland)
	goal, ends := m.locate(to, anyIsland)
	if !starts || !ends {
		return dst, false
	}
	whole = goal.distance(m.flat(to)) <= m.margin()
	if goal.in.island != start.in.island {
		wanted := m.world(goal)
		goal, _ = m.locate(to, start.in.island)
		whole = whole && m.world(goal).Distance(wanted) < hair // islands may touch at a corner
	}
	if !m.search(s, start, goal) { // links lead there only the other way
		l := m.locator(to, anyIsland)
		for _, p := range s.visited {
			l.tryPoly(p)
		}
		goal, whole = l.best, false
		m.search(s, start, goal)
	}
	dst, s.gates = append(dst, Waypoint{Point: m.answer(start, from)}), s.gates[:0]
	for _, by := range s.route {
		if by.jump == nil {
			s.gates = passGate(s.gates, by.edge)
			continue
		}
		dst = append(m.appendWalk(s, dst, start, by.jump.from), Waypoint{m.world(by.jump.to), by.jump.link})
		start, s.gates = by.jump.to, s.gates[:0]
	}
	dst = m.appendWalk(s, dst, start, goal)
	dst[len(dst)-1].Point = m.answer(goal, to)
	return dst, whole
}

// margin is the most cells from the mesh to a point of the ground that it was
// baked from: that in the corner of a room.
func (m *Mesh) margin() float64 { return float64(math.Sqrt2*(m.clearance()+2)) + leeway }

// Margin is margin in metres.
func (m *Mesh) Margin() float32 { return float32(m.margin() * m.cell) }

// passGate appends a gate, unless that only leads back through the last one.
func passGate(gates []*edge, e *edge) []*edge {
	if last := len(gates) - 1; last >= 0 && gates[last].a == e.b && gates[last].b == e.a {
		return gates[:last]
	}
	return append(gates, e)
}

// appendWalk appends the way through s.gates, without its start.
func (m *Mesh) appendWalk(s *Scratch, dst []Waypoint, start, end place) []Waypoint {
	const mostPulls = 64
	s.funnel(start.vec, end.vec)
	for i := 0; i < mostPulls && s.pull(start.in); i++ {
		s.funnel(start.vec, end.vec)
	}
	from, gate := start, 0
	for _, b := range s.bends {
		if b.gate >= 0 {
			dst, from = m.appendLeg(s, dst, from, b.at, s.gates[gate:b.gate])
			gate = b.gate
		}
	}
	return dst
}

// funnel finds the bends of the shortest way through the gates, with its start and end.
func (s *Scratch) funnel(start, end vec) {
	apex := bend{start, -1}
	left, right := apex, apex
	s.bends = append(s.bends[:0], apex)
	for i := 0; i <= len(s.gates); i++ {
		l, r := end, end
		if i < len(s.gates) {
			l, r = s.gates[i].b, s.gates[i].a
			if apex.gate < 0 && left.at == start && right.at == start && side(r, l, start) <= 1e-9 && start.distanceSq(start.onto(r, l)) < 1e-12 {
				continue // it starts in this gate
			}
		}
		switch {
		case side(apex.at, left.at, r) > 0:
			apex = left
		case side(apex.at, right.at, l) < 0:
			apex = right
		default:
			if side(apex.at, right.at, r) >= 0 {
				right = bend{r, i}
			}
			if side(apex.at, left.at, l) <= 0 {
				left = bend{l, i}
			}
			continue
		}
		s.bends, left, right, i = append(s.bends, apex), apex, apex, apex.gate
	}
	s.bends = append(s.bends, bend{end, len(s.gates)})
}

// pull takes the gates round the other side of each bend at which there is no
// wall, and reports whether there was one.
func (s *Scratch) pull(start *poly) (pulled bool) {
	gates, done := s.spare[:0], 0
	for _, b := range s.bends[1 : len(s.bends)-1] {
		touches := func(i int) bool { return i >= 0 && i < len(s.gates) && (s.gates[i].a == b.at || s.gates[i].b == b.at) }
		first, last := b.gate, b.gate
		for touches(first - 1) {
			first--
		}
		for touches(last + 1) {
			last++
		}
		if first < done {
			continue
		}
		from, onward := start, (*poly).leaving
		if first > 0 {
			from = s.gates[first-1].to
		}
		if s.gates[first].a == b.at {
			onward = (*poly).arriving
		}
		var store [16]*edge
		round, in := store[:0], from
		for in != nil && in != s.gates[last].to && len(round) < len(store) {
			e := onward(in, b.at)
			if e == nil {
				break
			}
			round, in = append(round, e), e.to
		}
		if in != s.gates[last].to {
			continue
		}
		for _, part := range [...][]*edge{s.gates[done:first], round} {
			for _, e := range part {
				gates = passGate(gates, e)
			}
		}
		done, pulled = last+1, true
	}
	if pulled {
		for _, e := range s.gates[done:] {
			gates = passGate(gates, e)
		}
		s.gates, s.spare = gates, s.gates
	}
	return pulled
}

// appendLeg appends the end of a straight walk through gates, and before it the
// points that keep the line near the ground.
func (m *Mesh) appendLeg(s *Scratch, dst []Waypoint, from place, to vec, gates []*edge) ([]Waypoint, place) {
	const stride = 2 // cells between looks at uneven ground
	at := from
	note := func(v vec) { s.profile = append(s.profile, point{v.x, at.in.ground.at(v), v.z}) }
	s.profile = s.profile[:0]
	note(at.vec)
	for i := 0; i <= len(gates); i++ {
		next := to
		if i < len(gates) {
			next = gates[i].crossing(at.vec, to)
		}
		if !at.in.ground.level() {
			for j, looks := 1.0, math.Ceil(at.distance(next)/stride); j < looks; j++ {
				note(at.lerp(next, j/looks))
			}
		}
		if note(next); i < len(gates) {
			at = place{next, gates[i].to}
		}
	}
	if from.distanceSq(to) > 1e-12 {
		dst = m.appendProfile(dst, s.profile)
	}
	return dst, place{to, at.in}
}

// appendProfile appends a profile's end, after the points that stray from the line to it.
func (m *Mesh) appendProfile(dst []Waypoint, profile []point) []Waypoint {
	first, last := profile[0], profile[len(profile)-1]
	from, along := vec{first.x, first.z}, vec{last.x - first.x, last.z - first.z}
	worst, most := 0, max(float64(m.Step)*0.75, m.cell)
	for i := 1; i < len(profile)-1; i++ {
		p := profile[i]
		t := vec{p.x, p.z}.sub(from).dot(along) / along.dot(along)
		if off := math.Abs(p.y - lerp(first.y, last.y, t)); off > most {
			worst, most = i, off
		}
	}
	if worst > 0 {
		return m.appendProfile(m.appendProfile(dst, profile[:worst+1]), profile[worst:])
	}
	return append(dst, Waypoint{Point: geom.V3(float32(last.x*m.cell), float32(last.y), float32(last.z*m.cell))})
}
