package ai

import (
	"math"

	"github.com/carina-engine/carina/ai/internal/near"
	"github.com/carina-engine/carina/ai/internal/orca"
	"github.com/carina-engine/carina/geom"
)

var (
	mostNeighbours         = 8
	horizon        float32 = 1
	mendTime       float32 = 0.15
	firmCore       float32 = 0.85
	crowdSlack     float32 = 0.1
	mostVeer       float32 = 1
	intent float32 = 0.5
	followShare float32 = 1
	yieldShare float32 = 1
	squeeze float32 = 0.3
	keepRight float32 = 0.3
	headTime float32 = 0.4
	headGap float32 = 1.3
	backUp float32 = 0.3
	lane float32 = 1
	along float32 = 0
	veerRate       float32 = 3
)

// disc is an agent or a character as the others see it during a tick.
type disc struct {
	at       geom.Vec3
	velocity geom.Vec2
	radius   float32
	priority int32
	goal     geom.Vec2
	way geom.Vec2 // the unit vector along its wish
	remaining float32
	strain float32
	pace geom.Vec2
	fixed    bool // it makes way for nobody
	ghost    bool
	going    bool // it has somewhere to go
	arrived  bool // it stands at its goal, or as near as others let it
}

// announced returns the velocity that others reckon with. Part of it is the wish:
// a packed crowd that knew only how its members do move would stand for ever.
func (w *walker) announced() geom.Vec2 {
	st := &w.a.stride
	if w.a.Paused {
		return planar(st.velocity)
	}
	return planar(st.velocity).Lerp(st.veered(), intent)
}

// veered returns the wish, turned aside.
func (st *stride) veered() geom.Vec2 {
	wish := st.wish.Mul(1 - st.brake)
	if st.veer == 0 || st.brake > 1 {
		return wish
	}
	// The rational form of a turn, by about mostVeer at the most.
	t := float32(st.veer * mostVeer)
	tt := float32(t * t)
	return rotated(wish, 2*t/(1+tt), (1-tt)/(1+tt))
}

func (w *walker) disc() disc {
	a := w.a
	return disc{
		at: w.at, velocity: w.announced(), radius: a.Radius, priority: a.Priority, goal: planar(a.order.goal),
		fixed: a.Paused || a.Speed == 0 || a.stride.leap.underway(), ghost: a.Ghost,
		pace: planar(a.stride.velocity), way: a.stride.wish.Normalize(), remaining: a.route.remaining, strain: a.stride.strain,
		going:   a.order.progress == Underway && a.order.resting == 0 && !a.Paused,
		arrived: a.order.progress == Arrived && (a.order.task == TaskGoTo || a.order.task == TaskFlow),
	}
}

// neighbours finds discs. The large ones have an index of their own, since the
// small ones about an agent would hide a large one whose centre is further off.
type neighbours struct {
	small, large  near.Index
	points, giant []geom.Vec3
	giants        []int32
	usual, widest float32 // the largest radius in each
}

func (n *neighbours) build(discs []disc) {
	var sum float32
	for i := range discs {
		sum += discs[i].radius
	}
	mean, nowhere := sum/float32(max(len(discs), 1)), geom.Vec3{X: float32(math.Inf(1))}
	n.points, n.giant, n.giants, n.usual, n.widest = n.points[:0], n.giant[:0], n.giants[:0], 0, 0
	for i := range discs {
		d, at := &discs[i], nowhere
		switch {
		case d.ghost:
		case d.radius > 2*mean:
			n.giant, n.giants, n.widest = append(n.giant, d.at), append(n.giants, int32(i)), max(n.widest, d.radius)
		default:
			if at = d.at; d.radius > n.usual {
				n.usual = d.radius
			}
		}
		n.points = append(n.points, at)
	}
	n.small.Build(n.points, 6*mean)
	n.large.Build(n.giant, 6*n.widest)
}

// around returns the discs that may come within a distance of a point, and so
// that disc itself.
func (n *neighbours) around(hits []near.Hit, at geom.Vec3, distance float32) []near.Hit {
	hits = n.small.Nearest(hits[:0], at, distance+n.usual, mostNeighbours+1)
	if small := len(hits); len(n.giants) > 0 {
		hits = n.large.Nearest(hits, at, distance+n.widest, mostNeighbours/2+1)
		for i := small; i < len(hits); i++ {
			hits[i].Index = n.giants[hits[i].Index]
		}
	}
	return hits
}

// meeting is what an agent learns from its neighbours.
type meeting struct {
	queueing bool // it touches one that is also on its way
	brake float32
	oncoming bool // one in front of it comes the other way
	barred bool // one close in front of it does not go its way
	taken    bool // it is as near its goal as those who are there let it come
	hemmed   bool // another stands on its home
}

// meet turns the neighbours of walker i into limits on its velocity.
func (c *crowd) meet(s *steering, i int, h heading) (m meeting) {
	w, self := &c.walkers[i], &c.discs[i]
	a := w.a
	s.firm, s.soft = s.firm[:0], s.soft[:0]
	if a.Ghost || a.Speed == 0 {
		return m
	}
	// It need not look beyond its goal, or it would shy from those who stand there.
	ahead, look := horizon, a.Radius+float32(a.Speed*horizon)
	if h.going {
		ahead = geom.Clamp(h.room/a.Speed, horizon/4, horizon)
	} else {
		ahead, look = horizon/2, a.Radius+float32(a.Speed*horizon/2)
	}
	ahead = max(ahead, 2*c.dt)
	s.hits = c.bodies.around(s.hits, self.at, look)
	for _, hit := range s.hits {
		other := &c.discs[hit.Index]
		if rise := other.at.Y - self.at.Y; int(hit.Index) == i || rise > a.Height || -rise > a.Height {
			continue
		}
		pair := orca.Pair{Offset: planar(other.at.Sub(self.at)), Closing: self.velocity.Sub(other.velocity), Radius: self.radius + other.radius, Share: 0.5, Room: 0.5}
		apart := pair.Offset.Len()
		if apart < 1e-4 {
			pair.Offset, apart = partingWay(i, int(hit.Index)).Mul(1e-4), 1e-4
		}
		both := self.going && other.going && !other.fixed
		abreast := self.way.Dot(other.way)
		inFront := pair.Offset.Dot(self.way) > float32(0.3*apart)
		if both && abreast > 0 {
			if lead := pair.Offset.Dot(self.way.Add(other.way)); lead > 0 {
				pair.Share = followShare
				if side := pair.Offset.Cross(self.way); inFront && max(side, -side) < lane*pair.Radius && other.priority >= self.priority {
					pace := (apart-headGap*pair.Radius)/headTime + along*other.pace.Dot(self.way)
					m.brake = max(m.brake, min(1-pace/a.Speed, 1+backUp))
				}
			} else if lead < 0 {
				pair.Share = 1 - followShare
			}
		} else if both {
			m.oncoming = m.oncoming || inFront
			strain := max(self.strain, other.strain)
			pair.Radius *= 1 - float32(squeeze*strain)
		}
		if inFront && !(both && abreast > 0.95) && apart < 2*pair.Radius {
			m.barred = true
		}
		if apart < float32(1.15*pair.Radius) {
			m.queueing = m.queueing || other.going && !other.fixed
			m.taken = m.taken || h.going && w.crowdedOut(self, other)
		}
		if !h.going && planarDistance(other.at, a.stride.home) < float32(0.9*pair.Radius) {
			m.hemmed = true
		}
		if gap := apart - float32(firmCore*pair.Radius); gap < float32(2*a.Speed*c.dt) && apart > 0.35*(self.radius+other.radius) {
			s.firm = append(s.firm, orca.Limit{Normal: pair.Offset.Mul(-1 / apart), Least: -max(gap, 0) / (2 * c.dt)})
		}
		if other.fixed || other.priority > self.priority {
			pair.Share, pair.Room = 1, 1
		} else if other.priority < self.priority {
			continue
		}
		if w.a.order.task == TaskChase && h.going && other.goal != self.goal && planar(other.at) == self.goal {
			continue // its quarry
		}
		s.soft = append(s.soft, pair.Avoid(self.velocity, ahead, max(mendTime, c.dt)))
	}
	return m
}

// crowdedOut reports whether a neighbour that an agent touches stands for good on
// its goal, or is one of a crowd that has gathered there.
func (w *walker) crowdedOut(self, other *disc) bool {
	if other.going {
		return false
	}
	mine, theirs := planar(self.at).Distance(self.goal), planar(other.at).Distance(self.goal)
	if w.a.route.remaining > float32(1.5*mine)+self.radius || theirs >= mine { // a wall lies between
		return false
	}
	if other.arrived && other.goal.Distance(self.goal) < self.radius {
		return w.a.route.stalled > 0.1
	}
	return theirs < other.radius+self.radius && w.a.route.stalled > 1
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

func (c *crowd) walkSome(lo, hi int) {
	s := c.borrow()
	defer c.giveBack(s)
	for i := lo; i < hi; i++ {
		switch w := &c.walkers[i]; {
		case w.a.Paused:
		case w.a.stride.leap.underway():
			w.fly(c.dt)
		case w.settle(s):
			c.walkOne(s, i)
		}
	}
}

func (c *crowd) walkOne(s *steering, i int) {
	w := &c.walkers[i]
	a, st, dt, seed := w.a, &w.a.stride, c.dt, mixSeed(c.seed, w.entity.Bits())
	if w.character != nil {
		st.feet = w.slide(s, w.at)
	}
	h := w.pursue(dt, seed)
	if !w.link.IsZero() {
		return
	}
	m := c.meet(s, i, h)
	st.hemmed = m.hemmed
	st.brake += geom.Clamp(m.brake-st.brake, -6*dt, 6*dt)
	w.accelerate(h, dt)

	wish := st.veered()
	from, walled := st.feet, false
	v := s.solver.Solve(s.firm, s.soft, wish, a.Speed, float32(crowdSlack*a.Speed))
	if v.LenSq() > 1e-6 {
		st.feet = w.slide(s, from.Add(geom.V3(v.X, 0, v.Y).Mul(dt)))
		// A wall that stops the step is one more limit, with which it chooses again.
		back := planar(st.feet.Sub(from)).Sub(v.Mul(dt))
		if lost := back.Len(); lost > float32(0.05*dt*v.Len())+float32(4e-7*from.Len()) {
			normal := back.Mul(1 / lost)
			walled = normal.Dot(st.wish) < float32(-0.5*st.wish.Len())
			if len(s.soft) > 0 {
				s.firm = append(s.firm, orca.Limit{Normal: normal, Least: min(normal.Dot(planar(st.feet.Sub(from)))/dt, 0)})
				v = s.solver.Solve(s.firm, s.soft, wish, a.Speed, float32(crowdSlack*a.Speed))
				st.feet = w.slide(s, from.Add(geom.V3(v.X, 0, v.Y).Mul(dt)))
			}
		}
	}
	st.velocity = st.feet.Sub(from).Mul(1 / dt)
	w.moved = w.moved || st.feet != from
	w.reconsider(&m, h.going && h.room > a.Radius, dt)
	if h.going {
		w.review(&m, walled, dt, seed)
	} else if walled {
		st.home = st.feet
	}
}

// slide returns where an agent's feet get to on their way to a point.
func (w *walker) slide(s *steering, to geom.Vec3) geom.Vec3 {
	if w.ground.surface == nil {
		return to
	}
	return w.ground.surface.move(&s.scratch, w.a.stride.feet, to)
}

// accelerate brings the wish nearer to the velocity that a heading asks for. It
// starts from the last wish and not from the velocity, which others may have
// held back, so that an agent takes a gap as soon as one opens.
func (w *walker) accelerate(h heading, dt float32) {
	a, st := w.a, &w.a.stride
	var want geom.Vec2
	if h.room > 0 {
		speed := min(a.Speed, h.room/dt)
		if a.Acceleration > 0 {
			speed = min(speed, geom.Sqrt(a.Acceleration*h.room)) // brakes at half its strength
		}
		want = planar(h.towards.Sub(st.feet)).Normalize().Mul(speed)
	}
	change := want.Sub(st.wish)
	if most, length := float32(a.Acceleration*dt), change.Len(); most > 0 && length > most {
		want = st.wish.Add(change.Mul(most / length))
	}
	st.wish = want
}

// reconsiderVeer turns an agent to its right in the measure that others hold it
// up. Two who meet head on then pass, and opposing crowds form lanes. One that
// gets nowhere that way tries its left.
func (w *walker) reconsider(m *meeting, going bool, dt float32) {
	a, st := w.a, &w.a.stride
	var want, held float32
	if wishSq := st.wish.LenSq(); going && wishSq > 0 {
		held = geom.Clamp(0.9-planar(st.velocity).Dot(st.wish)/wishSq, 0, 1)
		if m.barred {
			want = held
		}
		if m.oncoming {
			want = max(want, keepRight)
		}
		if int(a.route.stalled/2)%2 == 1 && !m.queueing {
			want = -want
		}
	}
	if going && m.oncoming && a.route.stalled > 0.5 {
		st.strain = min(st.strain+dt, 1)
	} else {
		st.strain = max(st.strain-dt, 0)
	}
	st.veer += geom.Clamp(want-st.veer, float32(-veerRate*dt), float32(veerRate*dt))
}

// turnToward turns a rotation by at most an angle towards facing a level way.
func turnToward(q geom.Quat, way geom.Vec2, most float32) geom.Quat {
	length := way.Len()
	if !(length > 0.01 && length < math.MaxFloat32) {
		return q
	}
	// Halfway between +Z and the way is the half angle that a quaternion holds.
	to := geom.Quat{Y: way.X, W: length + way.Y}
	if way.Y < 0 {
		to = geom.Quat{Y: length - way.Y, W: way.X}
	}
	to = to.Normalize()
	if half := most / 2; half < 0.5 {
		if dot := q.Dot(to); float32(dot*dot) >= 1-float32(half*half) {
			return to
		}
	}
	return q.RotateToward(to, most)
}
