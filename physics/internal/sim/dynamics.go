package sim

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/solve"
)

// maxRate bounds the velocities and accelerations that the solver is given, so
// that its sums stay finite and one wild body cannot spoil its neighbours.
const maxRate = 1e9

// solve gives the moving bodies and their contacts to the solver.
func (w *World) solve() {
	for i, id := range w.moving {
		w.bodies[id].index = int32(i)
	}
	w.solveBodies = slices.Grow(w.solveBodies[:0], len(w.moving))[:len(w.moving)]
	w.spread(len(w.moving), 256, w.jobs.loadBodies)

	n := int32(0)
	w.batch = w.batch[:0]
	for _, p := range w.active {
		if p.count > 0 {
			p.first, p.solved, n = n, true, n+p.count
			w.batch = append(w.batch, p)
		}
	}
	w.contacts = slices.Grow(w.contacts[:0], int(n))[:n]
	w.spread(len(w.batch), 128, w.jobs.loadContacts)

	w.Solver.Step(w.dt, w.solveBodies, w.contacts, w.gatherJoints(), w.parallel)
}

func (w *World) ignored(p *pair) bool {
	_, _, a, b := w.ends(p)
	return a.Ignore != 0 && a.Ignore == b.key || b.Ignore != 0 && b.Ignore == a.key
}

// indexOf returns a body's index among the solver's.
func (w *World) indexOf(id BodyID) int32 {
	if b := &w.bodies[id]; b.moving {
		return b.index
	}
	return solve.Static
}

func (w *World) loadBody(b *body) {
	s := &w.solveBodies[b.index]
	*s = solve.Body{Velocity: b.Velocity, Spin: b.Spin}
	if b.yielding {
		s.InverseMass = geom.V3(1/b.Yield.Mass, 0, 1/b.Yield.Mass)
	}
	if b.Kind != Dynamic {
		return
	}
	s.InverseMass, s.InverseInertia = b.response()
	s.Acceleration = unlocked(bounded(w.gravity.Mul(b.GravityScale).Add(b.Force.Add(b.bearing.force).Scale(s.InverseMass)), maxRate), b.Locks)
	s.Torque = bounded(b.Torque.Add(b.bearing.torque), maxRate*b.mass)
	s.Damping, s.SpinDamping = b.Damping, b.SpinDamping
}

// loadContacts gives the solver a pair's patches as the bodies now hold them.
func (w *World) loadContacts(_ *Scratch, p *pair) {
	ca, cb, a, b := w.ends(p)
	apart, armA, armB := b.Pose.Position.Sub(a.Pose.Position), a.arm(), b.arm()
	friction := min(geom.Sqrt(ca.Friction*cb.Friction), 1e3)
	next := p.first
	p.speed = -math.MaxFloat32
	for i := range p.patches {
		m := &p.patches[i]
		if m.ghost {
			continue
		}
		c := &w.contacts[next]
		next++
		c.A, c.B, c.Count = w.indexOf(ca.body), w.indexOf(cb.body), m.count
		c.Normal, c.Grip, c.Impulse = p.baseOf(a, b).axes.out(m.normal), m.grip, 0
		c.Friction, c.Restitution, c.Rolling = friction, max(ca.Restitution, cb.Restitution), max(ca.rolling, cb.rolling)
		least := float32(math.MaxFloat32)
		for k := range m.points[:m.count] {
			pt := &m.points[k]
			ra, rb := a.axes.out(pt.anchors[0]), b.axes.out(pt.anchors[1])
			separation := pt.separation + apart.Sub(ra).Add(rb).Dot(c.Normal)
			c.Points[k] = solve.Point{AnchorA: ra.Sub(armA), AnchorB: rb.Sub(armB), Separation: separation, Force: pt.force}
			if separation < least {
				least = separation
			}
		}
		clear(c.Points[m.count:])
		m.least = least
		// Only a blow or a first touch is reported.
		if !p.touching || p.trigger || b.sweep.Move.Sub(a.sweep.Move).Len()+a.swing+b.swing >= hitSpeed*w.dt {
			w.noteBlow(p, c, least, a, b)
		}
	}
}

// noteBlow records how fast a contact closes at the middle of its nearest points.
func (w *World) noteBlow(p *pair, c *solve.Contact, least float32, a, b *body) {
	var ra, rb geom.Vec3
	var n float32
	for _, pt := range c.Points[:c.Count] {
		if pt.Separation <= least+slop {
			ra, rb, n = ra.Add(pt.AnchorA), rb.Add(pt.AnchorB), n+1
		}
	}
	ra, rb = ra.Mul(1/n), rb.Mul(1/n)
	moveA, moveB := a.sweep.Move.Add(a.sweep.Turn.Cross(ra)), b.sweep.Move.Add(b.sweep.Turn.Cross(rb))
	if speed := moveA.Sub(moveB).Dot(c.Normal) / w.dt; speed > p.speed {
		p.speed, p.normal = speed, c.Normal
		// The base is the one that is hit, and the point lies on its surface.
		if p.base == 0 {
			p.point = a.Pose.Position.Add(a.arm()).Add(ra).Add(c.Normal.Mul(min(least, 0) / 2))
		} else {
			p.point = b.Pose.Position.Add(b.arm()).Add(rb).Sub(c.Normal.Mul(min(least, 0) / 2))
		}
	}
}

// storeContacts keeps the solver's forces, for the next step to start from.
func (w *World) storeContacts(p *pair) {
	next := p.first
	for i := range p.patches {
		m := &p.patches[i]
		if m.ghost {
			continue
		}
		c := &w.contacts[next]
		next++
		sum := c.Impulse + c.Grip.Force.LenSq() + c.Grip.Torque.LenSq()
		for k := range m.points[:m.count] {
			m.points[k].force = max(c.Points[k].Force, 0)
			sum += c.Points[k].Force
		}
		if m.grip = c.Grip; finite(sum) {
			p.impulse += c.Impulse
		} else {
			m.forget()
		}
	}
}

func (m *patch) forget() {
	m.grip = solve.Grip{}
	for k := range m.points {
		m.points[k].force = 0
	}
}

// advance moves the bodies as the solver says, as far as they may go.
func (w *World) advance() {
	w.spread(len(w.moving), 128, w.jobs.advance)
	fast := false
	for _, id := range w.moving {
		b := &w.bodies[id]
		fast = fast || b.stoppable()
		if b.lost {
			w.lost = append(w.lost, id)
		}
		for _, c := range b.colliders {
			w.refit(c, b.sweep.Move)
		}
	}
	w.findPairs()
	w.mergeFresh()
	if fast {
		w.stopFast()
	}
}

func (w *World) advanceBody(b *body) {
	s := &w.solveBodies[b.index]
	end, move, turn := b.target, b.sweep.Move, b.sweep.Turn
	if !b.driven || b.Kind != Kinematic {
		end, move = b.Pose, s.Move
		if b.Kind == Dynamic {
			turn = turnOf(s.Turn)
			b.Velocity, b.Spin = s.Velocity, s.Spin
		} else if b.yielding {
			b.Velocity.X, b.Velocity.Z = s.Velocity.X, s.Velocity.Z
		}
		shift := move
		if turn != (geom.Vec3{}) {
			end.Rotation = s.Turn.Mul(end.Rotation).Normalize()
			if b.localCenter != (geom.Vec3{}) {
				turned := axesOf(end.Rotation)
				shift = shift.Add(b.arm().Sub(turned.out(b.localCenter)))
			}
		}
		end.Position = end.Position.Add(shift)
	}
	b.lost = !inWorld(end.Position) || !finite(end.Rotation.Dot(end.Rotation)+turn.LenSq()+b.Velocity.LenSq()+b.Spin.LenSq())
	if b.lost {
		end, move, turn = b.Pose, geom.Vec3{}, geom.Vec3{}
		b.State = State{Pose: end, Asleep: b.Kind == Dynamic}
	} else if b.Kind == Dynamic {
		b.age(move, w.dt)
	}
	b.Force, b.Torque, b.driven, b.yielding = geom.Vec3{}, geom.Vec3{}, false, false
	b.stop, b.carry, b.round = 1, geom.Vec3{}, 0
	b.setSweep(move, turn)
	for _, id := range b.colliders {
		c := &w.colliders[id]
		c.reach = c.box
	}
	w.put(b, end)
}

// put gives a moving body a pose, and widens its colliders' reach to there.
func (w *World) put(b *body, pose collide.Pose) {
	b.Pose, b.axes = pose, axesOf(pose.Rotation)
	by := float32(margin / 2)
	if b.fast {
		by += b.swing
	}
	for _, id := range b.colliders {
		c := &w.colliders[id]
		c.pose = c.on(pose)
		c.box = c.Shape.Bounds(c.pose)
		c.reach = grown(c.reach.Union(c.box), by)
	}
}
