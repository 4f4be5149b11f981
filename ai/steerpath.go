package ai

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

const (
	// strayLimit is the seconds for which an agent pushes against a wall before it
	// looks for a new path.
	strayLimit = 0.25
	// stallRetry is the seconds between the searches of one that makes no headway.
	stallRetry = 2
	// queuePatience is how much longer an agent waits among others that are on the move.
	queuePatience = 6
)

// settle puts an agent's feet on its surface if they are not, and reports
// whether there is one. s may be nil on open ground.
func (w *walker) settle(s *steering) bool {
	st := &w.a.stride
	if st.placed {
		return true
	}
	idle := st.home == w.at || st.home == st.feet
	if st.feet, st.placed = w.at, true; w.ground.surface != nil {
		var on geom.Vec3
		if st.floored { // so that what is built over it does not put it on the roof
			on, st.placed = w.ground.surface.beside(&s.scratch, w.at)
		} else {
			on, st.placed = w.ground.surface.nearest(&s.scratch, w.at)
		}
		if st.placed {
			st.feet, w.moved = on, on != w.at
		} else if w.a.order.progress == Underway {
			w.giveUp(reasonUnreachable)
		}
	}
	if st.floored = st.placed; idle {
		st.home = st.feet
	}
	return st.placed
}

// search gives an agent a path to its goal. s may be nil on open ground.
func (w *walker) search(s *steering, seed uint64) {
	a := w.a
	o, r, feet := &a.order, &a.route, a.stride.feet
	if o.task == TaskWander && len(r.corners) == 0 {
		o.goal = w.stroll(s, seed)
	} else if o.task == TaskFlee {
		if goal := w.refuge(s, seed); goal != o.goal && goal != feet {
			o.goal, r.timed = goal, false
		} else {
			o.goal = goal
		}
	}
	r.corners, r.next, r.partial, r.goal = r.corners[:0], 1, false, o.goal
	r.wanted, r.waited, r.age, r.strayed = false, 0, 0, 0
	if w.ground.surface == nil {
		r.corners = append(r.corners, corner{point: feet}, corner{point: geom.V3(o.goal.X, feet.Y, o.goal.Z)})
		r.partial = w.character == nil && w.overhead(feet) // a character may yet climb
		return
	}
	var got outcome
	s.way, got = w.ground.surface.path(&s.scratch, s.way[:0], feet, o.goal)
	r.partial = got != wholeWay
	const usual = 6 // corners
	r.corners = append(slices.Grow(r.corners, usual), corner{point: feet})
	for i, p := range s.way {
		if i > 0 || len(s.way) > 1 && !s.way[1].Link.IsZero() { // a link needs a corner to start from
			r.corners = append(r.corners, corner{point: p.Point, link: p.Link})
		}
	}
	if len(r.corners) == 1 {
		r.corners = append(r.corners, r.corners[0])
	}
	r.partial = r.partial || w.overhead(r.corners[len(r.corners)-1].point)
	r.survey()
}

// survey works out the lengths and bends of a new path.
func (r *route) survey() {
	for i := len(r.corners) - 2; i > 0; i-- {
		c, after := &r.corners[i], &r.corners[i+1]
		c.rest = after.rest + c.point.Distance(after.point)
		if !c.link.IsZero() || !after.link.IsZero() {
			continue
		}
		in, on := planar(c.point.Sub(r.corners[i-1].point)).Normalize(), planar(after.point.Sub(c.point)).Normalize()
		if bend := in.Cross(on); bend > 1e-3 {
			c.turn, c.out = 1, in.Sub(on).Normalize()
		} else if bend < -1e-3 {
			c.turn, c.out = -1, in.Sub(on).Normalize()
		}
	}
}

// wraps reports whether a taut string from a place to the corner after corner i
// would still bend round corner i. It lets a crowd round a corner in a wide
// stream, where each making for the very point would jam.
func (r *route) wraps(i int32, from geom.Vec3, margin float32) bool {
	c := &r.corners[i]
	on := planar(r.corners[i+1].point.Sub(c.point))
	return float32(planar(c.point.Sub(from)).Cross(on)*c.turn) > float32(margin*on.Len())
}

// advance moves on to the corner that an agent should make for.
func (w *walker) advance(dt float32) {
	a := w.a
	r, feet := &a.route, a.stride.feet
	if i := r.next - 1; r.corners[i].turn != 0 && int(r.next) < len(r.corners) && r.wraps(i, feet, a.Radius/2) &&
		planar(feet.Sub(r.corners[i].point)).Dot(planar(r.corners[r.next].point.Sub(r.corners[i].point))) < 0 {
		r.next-- // it was pushed back round the last one
	}
	for ; int(r.next) < len(r.corners)-1; r.next++ {
		c, after := &r.corners[r.next], &r.corners[r.next+1]
		apart, level := planarDistance(c.point, feet), max(c.point.Y-feet.Y, feet.Y-c.point.Y) <= max(a.Height, 0.5)
		if !after.link.IsZero() {
			if level && apart <= max(a.Radius, float32(a.Speed*dt)) && !r.wanted {
				w.link, a.stride.leap = after.link, leap{from: feet, to: after.point}
				r.next++
			}
			return
		}
		// It cuts a corner that it is all but at, unless it has caught on that.
		rounded := apart <= 0.02 && r.held < 0.1 || apart < 1e-4
		if c.turn == 0 && apart > max(a.Radius/2, float32(a.Speed*dt)) || c.turn != 0 && !rounded && r.wraps(r.next, feet, 0) {
			return
		}
	}
}

// heading is where an agent wants to go in this tick.
type heading struct {
	towards geom.Vec3
	room    float32 // metres before it must stand
	going   bool    // it is on its way, and not waiting or at home
}

// pursue carries an agent's order a tick further.
func (w *walker) pursue(dt float32, seed uint64) heading {
	a := w.a
	o, r, st := &a.order, &a.route, &a.stride
	switch {
	case o.progress != Underway:
		return w.homeward()
	case o.resting > 0:
		o.resting = max(o.resting-dt, 0)
		return w.homeward()
	case o.task == TaskFlee && planarDistance(st.feet, o.center) >= o.distance:
		w.arrive()
		return heading{}
	case o.task == TaskFlow:
		if h, known := w.flow(seed); known {
			return h
		}
	}
	if len(r.corners) < 2 {
		return heading{} // its search has yet to come
	}
	if w.advance(dt); !w.link.IsZero() {
		return heading{}
	}
	c := &r.corners[r.next]
	r.remaining = c.rest + c.point.Distance(st.feet)
	if c.rest == 0 && max(c.point.Y-st.feet.Y, st.feet.Y-c.point.Y) <= max(a.Height, 0.5) {
		r.remaining = planarDistance(c.point, st.feet)
	}
	h := heading{c.point.Add(geom.V3(c.out.X, 0, c.out.Y).Mul(a.Radius / 2)), r.remaining, true}
	const nearEnough = 0.1 // to the end of a partial path, whatever its reach
	there := r.remaining <= w.reach() && (!r.partial || r.remaining <= nearEnough)
	beside := w.contact == inReach || w.contact == adjacent && there && !r.wanted
	switch o.task {
	case TaskChase, TaskFollow:
		const closeUp = 0.85 // a follower aims nearer than it must be, since it lags
		gap := max(closeUp*o.distance, a.Radius+w.girth+w.reach())
		// A short path too, or it would catch through a wall.
		if beside || planarDistance(st.feet, o.goal) <= gap && max(o.goal.Y-st.feet.Y, st.feet.Y-o.goal.Y) <= max(a.Height, gap) && r.remaining <= gap+0.5 && (!r.partial || o.task == TaskFollow) {
			if r.stalled, r.held, r.timed = 0, 0, false; o.task == TaskChase {
				w.arrive()
			}
			return heading{}
		}
		if there && !r.partial && o.goal.Distance(r.goal) <= 0.01 && planarDistance(st.feet, o.goal) <= gap+1 && !w.overhead(st.feet) && o.task == TaskChase {
			w.arrive() // the target stands by a wall, where no agent can
			return heading{}
		}
		if !r.partial {
			h.room += a.Speed // it means to touch, so it does not slow down for that
			if o.task == TaskFollow {
				h.room = max(r.remaining-gap, 0) + 0.1
			}
		}
	case TaskFlee:
	default:
		if beside || r.partial && st.feet.Distance(o.goal) <= a.Reach {
			w.finishLeg(noReason, seed)
			return heading{}
		}
		if there && !(r.wanted && o.task == TaskGoTo) && !w.unmeasured() {
			why := noReason
			if r.partial || w.ground.surface == nil && w.overhead(st.feet) {
				why = reasonUnreachable
			}
			w.finishLeg(why, seed)
			return heading{}
		}
	}
	if there {
		h.room = 0
	}
	return h
}

// unmeasured reports whether an agent has learnt only in this tick that its path
// ends short of an object, and so cannot know yet whether it stands beside that.
func (w *walker) unmeasured() bool {
	return w.a.route.partial && w.a.route.age == 0 && w.contact == distant && !w.a.order.object().IsZero() && w.a.order.task != TaskFlow
}

// reach allows for rounding, which would keep an agent from ever being exactly there.
func (w *walker) reach() float32 { return max(w.a.Reach, 0.005+float32(4e-7*w.at.Len())) }

// flow follows the field, and reports whether that knows a way from here. Where
// it does not, the agent searches for one.
func (w *walker) flow(seed uint64) (h heading, known bool) {
	a, r := w.a, &w.a.route
	towards, remaining, known := w.ground.flow.onward(a.stride.feet)
	if r.astray == known {
		r.forget()
		r.astray = !known
	}
	if !known {
		return heading{}, false
	}
	if r.goal != a.order.goal {
		r.goal, r.timed = a.order.goal, false
	}
	if r.remaining = remaining; remaining <= w.reach() {
		w.finishLeg(noReason, seed)
		return heading{}, true
	}
	return heading{towards, remaining, true}, true
}

// homeward leads an agent that has made way back to where it stood.
func (w *walker) homeward() heading {
	st := &w.a.stride
	off := planarDistance(st.home, st.feet)
	swept, led := off > 4+float32(10*w.a.Radius), w.character != nil && !st.steered && !st.hemmed
	if st.coasting || swept || led {
		st.home, st.coasting = st.feet, st.wish != geom.Vec2{}
	} else if off > w.reach() && !st.hemmed {
		return heading{towards: st.home, room: off}
	}
	return heading{}
}

// review sees whether an agent on its way is getting anywhere.
func (w *walker) review(m *meeting, walled bool, dt float32, seed uint64) {
	a := w.a
	o, r := &a.order, &a.route
	o.ended, o.stood = ending{}, 0
	if r.held += dt; !r.timed || r.remaining < r.mark-a.Radius/2 || a.stride.claim.yielding {
		r.mark, r.held = r.remaining, 0
	}
	if !r.timed || r.remaining < r.best-a.Radius/4 {
		r.best, r.timed, r.stalled, r.waiting = r.remaining, true, 0, 0
	} else if m.queueing {
		r.stalled += dt / queuePatience
		r.waiting = min(r.waiting, m.waiting) + dt/queuePatience
	} else if a.Speed > 0 {
		r.stalled, r.waiting = r.stalled+dt, r.waiting+dt
	}
	if m.ringed {
		r.waiting = min(r.waiting, m.waiting)
	}
	if r.strayed += dt; !walled {
		r.strayed = 0
	}
	if (o.task != TaskFlow || r.astray) && (r.strayed > strayLimit || r.stalled > 0.25 && r.age > stallRetry && r.remaining > w.reach()) {
		r.wanted = true
	}
	why := reasonStuck
	if r.partial {
		why = reasonUnreachable
	}
	switch fixed := o.task != TaskChase && o.task != TaskFollow && o.task != TaskFlee; {
	case fixed && m.taken && (!r.partial || m.joined || w.contact != distant) && !r.wanted:
		w.finishLeg(noReason, seed)
	case w.contact == adjacent && r.held > 1 && o.task != TaskFollow: // others have the end of its path
		w.finishLeg(noReason, seed)
	case fixed && m.taken && !r.wanted, o.task == TaskWander && r.stalled > 1:
		w.finishLeg(why, seed)
	case a.Patience > 0 && r.waiting > a.Patience && o.task != TaskFollow:
		w.finishLeg(why, seed)
	}
}
