package ai

import (
	"math"

	"github.com/carina-engine/carina/ai/internal/orca"
	"github.com/carina-engine/carina/geom"
)

const (
	// crowdSlack is the part of its speed by which an agent that cannot avoid
	// everyone may do worse than it could, to get on.
	crowdSlack = 0.05
	// mostVeer is the tangent of half the widest turn aside, and keepRight the
	// part of that with which an agent meets those who come the other way.
	mostVeer, keepRight = 0.65, 0.45
	// How fast veering and braking change, in their whole range a second.
	veerRate, brakeRate = 3, 6
)

func (c *crowd) walkSome(lo, hi int) {
	s := c.borrow()
	defer c.giveBack(s)
	for _, disc := range c.byPlace[lo:hi] {
		i := int(disc)
		if i >= len(c.walkers) {
			continue
		}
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
	// Manners can lock a few agents in a dance, so one that has long got nowhere
	// drops them every other while; but not in a press, which pushing would jam.
	if stalled := a.route.stalled; stalled > 1.5 && int(2*stalled)%2 == 1 && m.queueing && len(s.soft) < mostNeighbours-1 {
		m.brake, m.blunt = 0, true
	}
	st.hemmed = m.hemmed
	st.brake = approach(st.brake, m.brake, brakeRate*dt)
	w.accelerate(h, dt)

	if m.escape != (geom.Vec2{}) {
		// As a wish, the way out is known to the others, who make room.
		st.wish, st.coasting = st.wish.Lerp(m.escape.Normalize().Mul(a.Speed), 0.3), true
	}
	wish := st.tempered()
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
	w.reconsider(&m, h.room, dt)
	w.contend(s, &m, h.going, c.tick, dt)
	if h.going {
		w.review(&m, walled, dt, seed)
	} else {
		st.yearn(h.room > 0 && !m.queueing, walled, dt)
	}
}

// yearn counts the time that an agent has tried to get home in peace. If that is
// long, or a wall is in the way, it makes its home where it is.
func (st *stride) yearn(trying, walled bool, dt float32) {
	const longest = 8 // seconds
	if st.yearned += dt; !trying {
		st.yearned = 0
	}
	if walled && trying || st.yearned > longest {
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
			// At the root of acceleration times distance it could circle its goal for ever.
			speed = min(speed, geom.Sqrt(0.6*a.Acceleration*h.room))
		}
		want = planar(h.towards.Sub(st.feet)).Normalize().Mul(speed)
	}
	change := want.Sub(st.wish)
	if most, length := float32(a.Acceleration*dt), change.Len(); most > 0 && length > most {
		want = st.wish.Add(change.Mul(most / length))
	}
	st.wish = want
}

func approach(value, to, step float32) float32 { return value + geom.Clamp(to-value, -step, step) }

// tempered returns the wish, slowed to queue and turned aside.
func (st *stride) tempered() geom.Vec2 {
	if st.claim.yielding {
		return st.claim.retreat
	}
	wish := st.wish.Mul(1 - st.brake)
	if st.veer == 0 || st.brake > 1 {
		return wish
	}
	t := float32(st.veer * mostVeer)
	tt := float32(t * t)
	return rotated(wish, 2*t/(1+tt), (1-tt)/(1+tt))
}

// reconsider turns an agent to its right in the measure that others hold it up.
// Two who meet head on then pass, and opposing crowds form lanes. One that gets
// nowhere that way, and is in no queue, tries its left.
func (w *walker) reconsider(m *meeting, room, dt float32) {
	st, stalled := &w.a.stride, w.a.route.stalled
	var veer, strain float32
	if wishSq := st.wish.LenSq(); room > 0 && wishSq > 0 {
		if m.barred {
			veer = geom.Clamp(0.9-planar(st.velocity).Dot(st.wish)/wishSq, 0, 1)
		}
		if m.oncoming {
			veer = max(veer, keepRight)
		}
		if m.oncoming && stalled > 0.8 || m.barred && stalled+st.yearned > 2 {
			strain = 1
		}
		if m.blunt {
			veer = 0
		} else if int((stalled+st.yearned)/2)%2 == 1 && !m.queueing {
			veer = -veer
		}
	}
	veer *= geom.Clamp(room/(2*w.a.Radius)-0.5, 0, 1) // close to its goal it would only circle
	st.veer, st.strain = approach(st.veer, veer, veerRate*dt), approach(st.strain, strain, dt)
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
