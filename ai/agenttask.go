package ai

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// rethink is the seconds between a fleeing agent's looks for a better refuge,
// and between the searches of one whose moving target is out of reach.
const rethink = 0.5

// planar returns a vector's X and Z.
func planar(v geom.Vec3) geom.Vec2 { return geom.Vec2{X: v.X, Y: v.Z} }

func planarDistance(a, b geom.Vec3) float32 { return planar(a.Sub(b)).Len() }

// mixSeed makes one well-spread number of two.
func mixSeed(a, b uint64) uint64 {
	a = (a ^ b*0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	a = (a ^ a>>29) * 0x94d049bb133111eb
	return a ^ a>>32
}

// unitOf turns a seed into a number from 0 to 1.
func unitOf(seed uint64) float32 { return float32(seed>>40) / (1 << 24) }

// brief brings an agent's goal up to date, and notes whether it needs a path.
// It runs alone, since it looks at other entities.
func (p *Plugin) brief(w *walker) {
	a := w.a
	o, r := &a.order, &a.route
	w.notice(p.crowd.dt)
	if o.age = min(o.age+p.crowd.dt, 2*lately); o.progress != Underway || a.Paused {
		return
	}
	if !o.begun {
		o.begun = true
		w.begin()
	}
	r.age += p.crowd.dt
	if !p.watchTarget(w) || w.staysEnded() || o.resting > 0 {
		return
	}
	if p.measureObject(w); o.task == TaskFlow && !r.astray {
		return
	}
	stale := len(r.corners) == 0
	switch o.task {
	case TaskGoTo, TaskPatrol:
		if o.goal != r.goal {
			stale, r.timed = true, false
		}
	case TaskChase, TaskFollow, TaskFlow:
		moved := o.goal.Distance(r.goal)
		if moved > max(0.2, r.remaining/8) && (!r.partial || r.age > rethink) || moved > 0.01 && r.age > rethink || moved > 0 && w.ground.surface == nil {
			stale, r.timed = true, r.timed && r.partial
		}
	case TaskFlee:
		stale = stale || r.age > rethink
	default:
	}
	if r.wanted = r.wanted || stale; r.wanted && w.ground.surface == nil {
		w.settle(nil)
		w.search(nil, mixSeed(p.crowd.seed, w.entity.Bits())) // it costs nothing, so it need not wait
	}
}

// staysEnded ends a repeated order as it ended before, and in silence, if nothing
// has changed. An agent that has its place in a crowd then does not push on.
func (w *walker) staysEnded() bool {
	a := w.a
	o, was := &a.order, &a.order.ended
	if was.progress == Idle || was.why == reasonStuck || o.task != TaskGoTo && o.task != TaskFlow && o.task != TaskPatrol ||
		was.version != w.ground.version || !a.stride.floored || planarDistance(a.stride.home, was.at) > 2*a.Radius ||
		o.task != TaskPatrol && o.goal.Distance(was.goal) > a.Reach {
		return false
	}
	if o.progress, a.route.partial = was.progress, was.why == reasonUnreachable; o.task == TaskPatrol {
		o.goal = was.goal
	}
	return true
}

// notice finds out whether the game has moved an agent, or changed its ground.
func (w *walker) notice(dt float32) {
	a := w.a
	st, r := &a.stride, &a.route
	// A transform is where the agent put it, but for rounding. A character lags.
	sway := 1e-4 + float32(1e-6*w.at.Len())
	if w.character != nil {
		sway = 1 + a.Radius
	}
	jumped := w.at.Sub(st.feet).LenSq() > float32(sway*sway)
	if jumped {
		st.leap, st.home, st.floored = leap{}, w.at, false
	}
	if jumped || a.Paused || st.version != w.ground.version && !st.leap.underway() {
		st.placed, st.version = false, w.ground.version
		if a.order.progress == Underway && len(r.corners) > 0 {
			r.wanted, r.timed = true, false
		}
	}
	if a.Paused {
		const sprint = 20 // a faster move is a teleport
		if st.velocity = w.at.Sub(st.feet).Mul(1 / dt); st.velocity.Len() > sprint {
			st.velocity = geom.Vec3{}
		}
		st.feet, st.home, st.wish, st.leap, st.claim = w.at, w.at, geom.Vec2{}, leap{}, claim{}
	}
}

// begin does what an order needs the agent's place for.
func (w *walker) begin() {
	switch o := &w.a.order; {
	case o.task == TaskWander && !o.resumed:
		o.center = w.at
	case o.task == TaskPatrol:
		for i, stop := range o.stops {
			if o.patrol.Nearest && !o.resumed && stop.Distance(w.at) < o.stops[o.stop].Distance(w.at) {
				o.stop = int32(i)
			}
		}
		o.goal = o.stops[o.stop]
	}
}

// watchTarget reads the target's place, and reports whether the order stands.
func (p *Plugin) watchTarget(w *walker) bool {
	o := &w.a.order
	if o.task != TaskChase && o.task != TaskFollow && o.task != TaskFlow && (o.task != TaskFlee || o.target.IsZero()) {
		return true
	}
	gone := !p.app.World.Alive(o.target)
	if !gone && o.task == TaskFlow {
		o.goal = w.ground.flow.goal()
		return true
	}
	var at geom.Vec3
	if !gone {
		at = p.scene.WorldOf(o.target).Translation()
	}
	switch gone = gone || !inWorld(at); {
	case gone && o.task == TaskFlee:
		w.arrive()
	case gone:
		w.giveUp(reasonGone)
	case o.task == TaskFlee:
		o.center = at
	default:
		if k := p.physics.Characters.Read(o.target); k != nil {
			w.girth = k.Radius
		}
		if other := p.Agents.Read(o.target); other != nil {
			w.girth = max(w.girth, other.Radius)
			at.Y -= other.Lift
		}
		if inWorld(at) && w.girth <= agentSize {
			o.goal = at
		}
	}
	return !gone
}

// end tells nothing of a repeated order that ends as before without a step.
func (w *walker) end(why reason, news newsKind) {
	o, r, st := &w.a.order, &w.a.route, &w.a.stride
	if o.progress = Arrived; why != noReason {
		o.progress = GaveUp
	}
	if w.news = news; o.ended.progress == o.progress && o.ended.why == why {
		w.news = 0
	}
	o.ended = ending{o.progress, why, st.feet, o.goal, st.version}
	r.remaining, r.next, r.wanted, r.stalled, r.held = 0, int32(len(r.corners)), false, 0, 0
	st.home, st.coasting = st.feet, true
}

func (w *walker) arrive() { w.end(noReason, newsArrive) }

func (w *walker) giveUp(why reason) {
	w.detail = int32(why)
	w.end(why, newsGiveUp)
}

// finishLeg acts on the end of the way to one goal, reached or not.
func (w *walker) finishLeg(why reason, seed uint64) {
	switch o := &w.a.order; {
	case o.task == TaskWander:
		w.rest(float32(o.pause * (0.5 + unitOf(mixSeed(seed, 1)))))
	case o.task == TaskPatrol:
		w.nextStop(why)
	case why == noReason:
		w.arrive()
	default:
		w.giveUp(why)
	}
}

func (w *walker) rest(seconds float32) {
	w.a.route.forget()
	w.a.order.resting, w.a.stride.coasting = seconds, true
}

func (w *walker) nextStop(why reason) {
	o := &w.a.order
	last := int32(len(o.stops) - 1)
	if why == noReason && o.stood > last && o.pause == 0 && !o.patrol.Once {
		w.rest(rethink) // a whole round has taken no step, so it keeps its post in silence
		return
	}
	if o.missed++; why == noReason {
		o.missed, o.stood, w.news, w.detail = 0, min(o.stood, last)+1, newsReach, o.stop
		w.rest(o.pause)
	} else {
		w.rest(0)
	}
	rounds := int32(1)
	if o.patrol.PingPong {
		rounds = 2 // it may try a point twice before it has tried them all
	}
	done := o.patrol.Once && o.stop == last
	if o.patrol.Once && o.patrol.PingPong {
		done = o.stop == 0 && (o.backwards || last == 0)
	}
	switch {
	case done && why == noReason:
		w.end(noReason, newsReach|newsArrive)
		return
	case done || o.missed > rounds*last:
		w.giveUp(why)
		return
	case !o.patrol.PingPong || last == 0:
		o.stop = (o.stop + 1) % (last + 1)
	default:
		if o.backwards = o.stop == last || o.backwards && o.stop > 0; o.backwards {
			o.stop--
		} else {
			o.stop++
		}
	}
	o.goal = o.stops[o.stop]
}

// stroll picks a wanderer's next goal.
func (w *walker) stroll(s *steering, seed uint64) geom.Vec3 {
	o := &w.a.order
	if w.ground.surface == nil {
		sin, cos := geom.Sincos(2 * math.Pi * unitOf(seed))
		return o.center.Add(geom.V3(cos, 0, sin).Mul(o.distance * geom.Sqrt(unitOf(mixSeed(seed, 2)))))
	}
	if point, ok := w.ground.surface.random(&s.scratch, o.center, o.distance, seed); ok {
		return point
	}
	return w.a.stride.feet
}

// refuge picks where to flee to: of the places that lie a run away in several
// directions, the furthest from the threat that does not lead past it. If none
// is better than where the agent stands, it stays.
func (w *walker) refuge(s *steering, seed uint64) geom.Vec3 {
	const directions, hideouts = 12, 4
	a := w.a
	feet, threat := a.stride.feet, a.order.center
	away, apart := planar(feet.Sub(threat)).Normalize(), planarDistance(feet, threat)
	if away == (geom.Vec2{}) {
		away.X, away.Y = geom.Sincos(2 * math.Pi * unitOf(seed))
	}
	run := max(a.order.distance-apart, 0) + 1 + float32(a.Speed*rethink)
	if w.ground.surface == nil {
		return feet.Add(geom.V3(away.X, 0, away.Y).Mul(run))
	}
	run = min(run, 8+float32(2*a.Speed*rethink))
	best, most := feet, apart+a.Radius
	weigh := func(p geom.Vec3, bonus float32) {
		step := planar(p.Sub(feet))
		// How near the straight way there comes to the threat.
		t := geom.Clamp(-step.Dot(away)*apart/max(step.LenSq(), 1e-9), 0, 1)
		closest := away.Mul(apart).Add(step.Mul(t)).Len()
		if worth := planarDistance(p, threat) - float32(2*(apart-closest)) + bonus; worth > most {
			best, most = p, worth
		}
	}
	if len(a.route.corners) > 0 && !a.route.partial {
		weigh(a.order.goal, a.Radius/2) // keeping to its choice stops it dithering
	}
	for i := range directions {
		sin, cos := geom.Sincos(2 * math.Pi * float32(i) / directions)
		way := rotated(away, sin, cos).Mul(run)
		weigh(w.ground.surface.move(&s.scratch, feet, feet.Add(geom.V3(way.X, 0, way.Y))), 0)
	}
	for i := range uint64(hideouts) { // these may lie round a corner
		if p, ok := w.ground.surface.random(&s.scratch, feet, run, mixSeed(seed, i)); ok {
			weigh(p, 0)
		}
	}
	return best
}

// rotated turns a level vector towards the right hand of one who walks along it.
func rotated(v geom.Vec2, sin, cos float32) geom.Vec2 {
	return v.Mul(cos).Add(geom.V2(-v.Y, v.X).Mul(sin))
}
