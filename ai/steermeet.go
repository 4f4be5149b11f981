package ai

import (
	"github.com/carina-engine/carina/ai/internal/orca"
	"github.com/carina-engine/carina/geom"
)

// How agents treat one another. Distances are in parts of a pair's two radii.
// The values come from a search for the quickest passage of two crowds through
// doorways; the flag -doorways of the tests tries a change on many arrangements.
const (
	horizon  = 0.6  // seconds that an agent looks ahead
	mendTime = 0.15 // seconds in which an overlap is undone
	touching = 1.15
	// Within firmCore, two come no nearer whatever else presses on them; but
	// within piledUp, as when made on one spot, they may cross to get free.
	firmCore, piledUp = 0.82, 0.35
	// squeeze is the part of their room that two give up to get past each other,
	// once one of them has long been held up.
	squeeze = 0.35
	// yieldShare is the part of the effort for one who follows another.
	yieldShare = 0.9

	// An agent queues behind another that is within queueLane of its line. It takes
	// queueTime seconds to close up to queueGap, besides queuePace of the other's
	// speed, and backs away at up to queueBack of its own. Queueing keeps the
	// pressure off a doorway, where two crowds that pushed would jam.
	queueLane, queueGap             = 0.65, 0.9
	queueTime, queuePace, queueBack = 0.22, 0.95, 0.25
)

// meeting is what an agent learns from its neighbours.
type meeting struct {
	brake   float32   // the part of its speed that queueing takes
	escape  geom.Vec2 // the way out of a pile
	waiting float32   // the least of those who go its way in front of it
	dispute
	following bool // it is behind one who goes its way
	queueing  bool // one close by is on its way
	oncoming  bool // one in front of it comes the other way
	barred    bool // one close in front of it does not go its way
	blunt     bool // it neither queues nor veers
	taken     bool // it is as near its goal as those who are there let it come
	joined    bool // those have arrived, although its path is partial
	ringed    bool // others are between it and what it chases, and it waits as they do
	hemmed    bool // another has its home, or is passing there
}

// meet turns the neighbours of walker i into limits on its velocity.
func (c *crowd) meet(s *steering, i int, h heading) (m meeting) {
	w, self := &c.walkers[i], &c.discs[i]
	a := w.a
	s.firm, s.soft, m.waiting = s.firm[:0], s.soft[:0], self.waiting
	if a.Ghost || a.Speed == 0 {
		return m
	}
	// It need not look beyond its goal, or it would shy from those who stand there.
	var ahead, look float32 = horizon / 2, horizon / 2
	if h.going {
		ahead, look = geom.Clamp(h.room/a.Speed, horizon/4, horizon), horizon
	} else if h.room > 0 {
		ahead = horizon / 4 // it shoulders its way home
	}
	ahead, stepped := max(ahead, 2*c.dt), float32(2*a.Speed*c.dt)
	s.hits = c.bodies.around(s.hits, self.at, a.Radius+max(float32(a.Speed*look), stepped))
	for _, hit := range s.hits {
		other := &c.discs[hit.Index]
		if rise := other.at.Y - self.at.Y; int(hit.Index) == i || rise > a.Height || -rise > a.Height {
			continue
		}
		radii := self.radius + other.radius
		pair := orca.Pair{Offset: planar(other.at.Sub(self.at)), Closing: self.velocity.Sub(other.velocity), Radius: radii, Share: 0.5, Room: 0.5}
		apart := pair.Offset.Len()
		if apart < 1e-4 {
			pair.Offset, apart = partingWay(i, int(hit.Index)).Mul(1e-4), 1e-4
		}
		if !h.going {
			m.hemmed = m.hemmed || other.home.Distance(self.home) < 0.9*radii
			m.queueing = m.queueing || other.going
			// It lets one pass before it steps back, unless it has far to go itself.
			passing := (other.going || other.homing) && !other.fixed && apart < 1.3*radii
			m.hemmed = m.hemmed || passing && planar(self.at).Distance(self.home) <= 1.5*self.radius
		} else if !other.going && (apart < touching*radii || apart < 2*radii && a.route.stalled > 0.3) {
			if !a.route.partial {
				m.taken = m.taken || c.crowdedOut(w, self, other)
			} else if c.joins(w, self, other) {
				m.taken, m.joined = true, m.joined || other.arrived
			}
		} else if other.going && apart < 1.5*radii && self.held > 0.5 && self.vies(other, a.route.remaining) {
			m.taken = m.taken || !a.route.partial || a.order.object().IsZero() || w.contact != distant
		}
		cramped := !h.going && !other.going && apart < 0.92*radii && other.home.Distance(self.home) < 0.92*radii
		if cramped || apart <= piledUp*radii {
			m.escape = m.escape.Sub(pair.Offset.Mul(1 / apart))
		}
		// It neither dodges nor queues behind what it chases.
		quarry := h.going && a.order.task == TaskChase && planarDistance(other.at, a.order.goal) < 1e-3
		if h.going && a.order.task == TaskChase && !quarry && apart < 2*radii && !a.route.partial {
			m.waitBehind(w, self, other)
		}
		heeded := !quarry && (other.fixed || other.priority >= self.priority)
		if !quarry && !other.fixed && other.priority == self.priority {
			heeded = m.hear(self, other, pair.Offset, apart)
		}
		if heeded {
			m.weigh(&pair, apart, self, other, a.Speed)
			s.soft = append(s.soft, pair.Avoid(self.velocity, ahead, max(mendTime, c.dt)))
		}
		if gap := apart - float32(firmCore*pair.Radius); gap < stepped && apart > piledUp*radii {
			s.firm = append(s.firm, orca.Limit{Normal: pair.Offset.Mul(-1 / apart), Least: -max(gap, 0) / (2 * c.dt)})
		}
	}
	return m
}

// waitBehind notes a neighbour who is nearer to a chaser's target. Only so many can
// touch that at once, and to wait for a place among them is not to be stuck.
func (m *meeting) waitBehind(w *walker, self, other *disc) {
	theirs := planar(other.at).Distance(self.goal)
	switch {
	case theirs >= planar(self.at).Distance(self.goal):
	case !other.going && theirs < 2*other.radius+w.girth+w.reach():
		m.ringed, m.waiting = true, 0
	case other.going && other.goal == self.goal:
		m.ringed, m.waiting = true, min(m.waiting, other.waiting)
	}
}

// weigh settles which of two makes way, and notes how the other hinders self.
func (m *meeting) weigh(pair *orca.Pair, apart float32, self, other *disc, speed float32) {
	inFront, near := pair.Offset.Dot(self.way) > 0.3*apart, apart < 2*pair.Radius
	both, alike := self.going && other.going && !other.fixed, self.way.Dot(other.way)
	slower := other.zeal < 0.8*self.zeal // by choice, so that it is to be overtaken
	m.queueing = m.queueing || both && near
	if both && near && alike > 0 && pair.Offset.Dot(self.way) > 0 {
		m.waiting = min(m.waiting, other.waiting)
	}
	m.barred = m.barred || inFront && near && (!both || alike < 0.95 || slower)
	switch lead := pair.Offset.Dot(self.way.Add(other.way)); {
	case other.fixed || other.priority > self.priority:
		pair.Share, pair.Room = 1, 1
	case !both:
		pair.Radius *= 1 - float32(squeeze*max(self.strain, other.strain))
	case alike <= 0:
		m.oncoming = m.oncoming || inFront
		pair.Radius *= 1 - float32(squeeze*max(self.strain, other.strain))
	case slower && lead > 0, self.zeal < 0.8*other.zeal && lead < 0:
	case lead < 0:
		pair.Share = 1 - yieldShare
	case lead > 0:
		pair.Share = yieldShare
		if side, lane := pair.Offset.Cross(self.way), queueLane*pair.Radius; inFront && side < lane && -side < lane {
			pace := (apart-float32(queueGap*pair.Radius))/queueTime + float32(queuePace*other.pace.Dot(self.way))
			m.following = m.following || near
			m.brake = max(m.brake, min(1-pace/speed, 1+queueBack))
		}
	}
}

// crowdedOut reports whether a standing neighbour that an agent touches is on
// its goal for good, or is one of a crowd that has gathered there.
func (c *crowd) crowdedOut(w *walker, self, other *disc) bool {
	mine, theirs := planar(self.at).Distance(self.goal), planar(other.at).Distance(self.goal)
	if w.a.route.remaining < self.radius && w.a.route.stalled > 4 {
		return true // it covers its goal, and they let it no nearer
	}
	if w.a.route.remaining > float32(1.5*mine)+self.radius || theirs >= mine { // a wall lies between, or nobody
		return false
	}
	stalled := w.a.route.stalled
	if other.arrived && other.goal.Distance(self.goal) < self.radius {
		width := geom.Sqrt(c.gathered[other.goal]) // of one disc with the gathering's area
		return theirs < width || stalled > 0.5 && theirs < 1.2*width || stalled > 2
	}
	radii := other.radius + self.radius
	return stalled > 1 && other.home.Distance(self.goal) < radii || stalled > 4 && theirs < radii
}

// joins reports whether an agent has met the crowd at the end of its partial path.
func (c *crowd) joins(w *walker, self, other *disc) bool {
	return (other.arrived || other.foiled) && other.goal.Distance(self.goal) < self.radius && self.held > 0.25 &&
		w.a.route.remaining < 2*(geom.Sqrt(c.gathered[other.goal])+self.radius+other.radius)
}

// vies reports whether two are both at one goal, and keep each other off it.
func (d *disc) vies(other *disc, remaining float32) bool {
	radii := d.radius + other.radius
	return remaining < 1.5*radii && other.goal.Distance(d.goal) < d.radius && other.held > 0.25 &&
		planar(d.at).Distance(d.goal) <= planar(other.at).Distance(d.goal)
}

// partingWay returns opposite ways for two discs on one spot, and others for
// other pairs, so that a crowd that is made there spreads out.
func partingWay(self, other int) geom.Vec2 {
	const goldenAngle = 2.3999632
	sin, cos := geom.Sincos(goldenAngle * float32((self+other)%1024))
	if self < other {
		return geom.V2(-cos, -sin)
	}
	return geom.V2(cos, sin)
}
