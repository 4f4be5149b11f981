package ai

import (
	"cmp"

	"github.com/carina-engine/carina/geom"
)

// Where there is no room to pass, avoidance alone ends in a deadlock. An agent
// that is held up in such a place therefore claims the right of way. Those in its
// way retreat, and pass the claim on to those in theirs; those behind it share it.
// The oldest claim wins. Times are in seconds.
const (
	claimAfter = 0.6 // of being held up
	claimFails = 3   // and then it is the other side's turn
	claimKeeps = 0.5 // after the last sight of one who makes way
	claimJoins = 600 // ticks for which others may join it, so that a stream does not bar the way for ever
	yieldKeeps = 0.25
	claimRange = 2 // in parts of a pair's two radii
)

// claim is a right of way, as one who has it or yields to it knows it.
type claim struct {
	left     float32 // seconds; it is void without any
	since    uint64  // the tick in which it was made
	origin   uint32  // tells apart those of one tick
	hops     uint32  // how many it was passed on through
	yielding bool
	retreat  geom.Vec2 // the velocity with which it yields
}

func (c *claim) beats(other *claim) bool {
	return c.left > 0 && (other.left <= 0 ||
		cmp.Or(cmp.Compare(c.since, other.since), cmp.Compare(c.origin, other.origin), cmp.Compare(c.hops, other.hops)) < 0)
}

// dispute is what an agent learns of its neighbours' claims.
type dispute struct {
	best      claim // that bears on it, as it would hold that; retreat is a direction
	contested bool  // one near it makes way for its own
}

// hear takes note of the claims of two neighbours, and reports whether self is
// still to avoid the other.
func (m *dispute) hear(self, other *disc, offset geom.Vec2, apart float32) bool {
	radii := self.radius + other.radius
	if self.claim.beats(&other.claim) {
		m.contested = m.contested || other.claim.yielding && other.going && apart < claimRange*radii
		return !other.claim.yielding || offset.Dot(self.thrust()) <= 0
	} else if !other.claim.beats(&self.claim) || apart > claimRange*radii {
		return true
	}
	thrust, taken := other.thrust(), other.claim
	along, aside, alike := -offset.Dot(thrust), -thrust.Cross(offset), self.way.Dot(thrust)
	inWay := along > 0 && max(aside, -aside) < radii
	taken.hops, taken.retreat, taken.left = taken.hops+1, geom.Vec2{}, yieldKeeps
	switch {
	case !self.going && !other.claim.yielding && other.held < claimAfter/2:
		return true // it makes way as ever, while that is enough
	case !other.claim.yielding && self.going && alike > 0.3 && along <= 0:
		taken.left = claimKeeps
	case !other.claim.yielding && self.going && alike > 0.7 && self.held < claimAfter/2:
		return true // it is on its way out
	case inWay && (!other.claim.yielding || apart < 1.3*radii):
		side := geom.V2(-thrust.Y, thrust.X)
		if aside < 0 {
			side = side.Neg()
		}
		taken.yielding, taken.retreat = true, thrust.Add(side.Mul(0.7)).Normalize()
	case !other.claim.yielding && self.going && alike <= 0.3 && along > -radii/2:
		taken.yielding = true // it stands by
	default:
		return true
	}
	if taken.beats(&m.best) {
		m.best = taken
	}
	return true
}

// thrust returns the way that one with a claim means to move, or zero.
func (d *disc) thrust() geom.Vec2 {
	if d.claim.yielding {
		return d.claim.retreat.Normalize()
	}
	return d.way
}

// contend brings an agent's claim up to date.
func (w *walker) contend(s *steering, m *meeting, going bool, tick uint64, dt float32) {
	const lookEvery = 8 // ticks
	c, r := &w.a.stride.claim, &w.a.route
	switch c.left -= dt; {
	case m.best.left > 0 && (m.best.yielding || tick-m.best.since < claimJoins && r.held < claimFails):
		*c = m.best
		c.retreat = c.retreat.Mul(w.a.Speed)
	case c.left > 0 && !c.yielding && (!going || r.held > claimFails):
		*c, r.held = claim{}, -claimFails/2
	case c.left > 0 && !c.yielding && m.contested:
		c.left = claimKeeps
	case c.left > 0:
	case going && r.held > claimAfter && m.barred && !m.following && (tick+uint64(w.entity.Index()))%lookEvery == 0 && w.inNarrows(s):
		*c, r.held = claim{left: claimKeeps, since: tick, origin: uint32(w.entity.Index())}, claimAfter
	default:
		*c = claim{}
	}
}

// inNarrows reports whether the surface is too narrow for two to pass with ease,
// where an agent is or a little further along its path.
func (w *walker) inNarrows(s *steering) bool {
	if w.ground.surface == nil {
		return false
	}
	st, on := &w.a.stride, w.ground.surface
	way, room := geom.V3(st.wish.X, 0, st.wish.Y).Normalize(), float32(3.4*w.a.Radius)
	across, at := geom.V3(-way.Z, 0, way.X), st.feet
	for range 4 {
		left, right := on.move(&s.scratch, at, at.Sub(across.Mul(1.1*room))), on.move(&s.scratch, at, at.Add(across.Mul(1.1*room)))
		if right.Sub(left).Dot(across) < room {
			return true
		}
		at = on.move(&s.scratch, at, at.Add(way.Mul(w.a.Radius)))
	}
	return false
}
