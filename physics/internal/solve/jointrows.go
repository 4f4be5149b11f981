package solve

import "github.com/carina-engine/carina/geom"

// triple is a vector in double precision. A small body on a long arm, or a heavy
// one on a light chain, gives systems too ill-conditioned for float32.
type triple struct{ x, y, z float64 }

func tripleOf(v geom.Vec3) triple { return triple{float64(v.X), float64(v.Y), float64(v.Z)} }

func (v triple) vec() geom.Vec3        { return geom.Vec3{X: float32(v.x), Y: float32(v.y), Z: float32(v.z)} }
func (v triple) dot(w triple) float64  { return v.x*w.x + v.y*w.y + v.z*w.z }
func (v triple) mul(k float64) triple  { return triple{v.x * k, v.y * k, v.z * k} }
func (v triple) scale(w triple) triple { return triple{v.x * w.x, v.y * w.y, v.z * w.z} }

// plus returns v + k*w.
func (v triple) plus(w triple, k float64) triple {
	return triple{v.x + k*w.x, v.y + k*w.y, v.z + k*w.z}
}

func (v triple) cross(w triple) triple {
	return triple{v.y*w.z - v.z*w.y, v.z*w.x - v.x*w.z, v.x*w.y - v.y*w.x}
}

// tensor is a symmetric matrix, by rows.
type tensor struct{ x, y, z triple }

func tensorOf(m Symmetric) tensor {
	return tensor{tripleOf(geom.V3(m.XX, m.XY, m.XZ)), tripleOf(geom.V3(m.XY, m.YY, m.YZ)), tripleOf(geom.V3(m.XZ, m.YZ, m.ZZ))}
}

func (m *tensor) apply(v triple) triple { return triple{m.x.dot(v), m.y.dot(v), m.z.dot(v)} }

// row is one scalar constraint C, whose rate is
//
//	line·(vB - vA) + arm[0]·wA + arm[1]·wB
type row struct {
	line  triple
	arm   [2]triple
	turn  [2]triple // what a unit impulse adds to each spin
	value float64   // C
	curve float64   // the second derivative of C while the velocities stay
}

// end is a tie's view of one of its bodies.
type end struct {
	body    int32 // Static for any that impulses do not move
	state   *state
	mass    triple // inverse
	inertia tensor // inverse
}

// tie is a joint in the course of a step.
type tie struct {
	joint *Joint
	ends  [2]end

	locked int // how many of locks it has
	locks  [6]row
	held   [6]float64 // their impulses
	slack  [6]float64 // their compliance
	drives

	// In a cluster with others, a tie may have rows after its locks for gears. Until
	// the step starts, rows counts all that it may have.
	rows  int
	gears [2]gear
	goals [6]float64 // the rates that its rows are to have

	force, torque triple // impulses so far in this step

	first int // the earliest tie of its cluster that shares a body with it
	row   int // of its first lock, in the cluster's system
}

func axesOf(q geom.Quat) (x, y, z triple) {
	i, j, k, w := float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)
	return triple{1 - 2*(j*j+k*k), 2 * (i*j + w*k), 2 * (i*k - w*j)},
		triple{2 * (i*j - w*k), 1 - 2*(i*i+k*k), 2 * (j*k + w*i)},
		triple{2 * (i*k + w*j), 2 * (j*k - w*i), 1 - 2*(i*i+j*j)}
}

// aim makes r the constraint along a line, between the ends of two arms.
func (l *tie) aim(r *row, line, armA, armB triple, value, curve float64) {
	r.line, r.value, r.curve = line, value, curve
	r.arm[0], r.arm[1] = line.cross(armA), armB.cross(line)
	l.respond(r)
}

// pivot makes r the constraint about an axis.
func (l *tie) pivot(r *row, axis triple, value float64) {
	r.line, r.value, r.curve = triple{}, value, 0
	r.arm[0], r.arm[1] = axis.mul(-1), axis
	l.respond(r)
}

func (l *tie) respond(r *row) {
	r.turn[0], r.turn[1] = l.ends[0].inertia.apply(r.arm[0]), l.ends[1].inertia.apply(r.arm[1])
}

// linearize works out the rows for where the bodies are now.
func (l *tie) linearize() {
	j, a, b := l.joint, l.ends[0].state, l.ends[1].state
	anchorA, anchorB := a.Turn.Rotate(j.AnchorA), b.Turn.Rotate(j.AnchorB)
	gap := tripleOf(j.Gap.Add(b.Move.Sub(a.Move)).Add(anchorB.Sub(j.AnchorB)).Sub(anchorA.Sub(j.AnchorA)))
	ra, rb, wa, wb := tripleOf(anchorA), tripleOf(anchorB), tripleOf(a.Spin), tripleOf(b.Spin)
	// Anchors move on arcs. Aiming for where those end, and not along their
	// tangents, keeps a swing from losing its energy to the corrections.
	bend := wb.cross(wb.cross(rb)).plus(wa.cross(wa.cross(ra)), -1)
	l.unproject()
	main := &l.free[0].row
	if j.Rules.Kind == Distance {
		l.linearizeDistance(gap, ra, rb, bend)
	} else {
		frameA := a.Turn.Mul(j.FrameA)
		q := frameA.Inverse().Mul(b.Turn.Mul(j.FrameB))
		if q.W < 0 {
			q = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
		}
		x, y, z := axesOf(frameA)
		if j.Rules.Kind == Slider {
			reach := ra.plus(gap, 1) // the rail is A's, so A is pushed where B's anchor is
			l.aim(&l.locks[0], y, reach, rb, gap.dot(y), 0)
			l.aim(&l.locks[1], z, reach, rb, gap.dot(z), 0)
			l.lockTurns(2, q, x, y, z)
			l.aim(main, x, reach, rb, gap.dot(x), 0)
		} else {
			l.aim(&l.locks[0], triple{x: 1}, ra, rb, gap.x, bend.x)
			l.aim(&l.locks[1], triple{y: 1}, ra, rb, gap.y, bend.y)
			l.aim(&l.locks[2], triple{z: 1}, ra, rb, gap.z, bend.z)
			l.linearizeTurns(q, x, y, z)
		}
	}
	if j.Rules.Kind != Fixed && j.Rules.locksCoordinate() {
		last := &l.locks[l.locked-1]
		*last = *main
		last.value -= float64(j.Rules.Min)
	}
}

func (l *tie) linearizeDistance(gap, ra, rb, bend triple) {
	a, b := l.ends[0].state, l.ends[1].state
	if l.joint.Rules.pullsToPoint() {
		for i, line := range [...]triple{{x: 1}, {y: 1}, {z: 1}} {
			l.aim(&l.free[i].row, line, ra, rb, gap.dot(line), 0)
		}
		return
	}
	length := float64(gap.vec().Len())
	if length < 1e-6 {
		l.aim(&l.free[0].row, triple{y: -1}, ra, rb, length, 0) // any line will do
		return
	}
	line := gap.mul(1 / length)
	v := tripleOf(b.Velocity.Sub(a.Velocity)).plus(tripleOf(b.Spin).cross(rb), 1).plus(tripleOf(a.Spin).cross(ra), -1)
	across := v.cross(line)
	l.aim(&l.free[0].row, line, ra, rb, length, bend.dot(line)+across.dot(across)/max(length, 0.1))
}

func (l *tie) lockTurns(at int, q geom.Quat, x, y, z triple) {
	l.pivot(&l.locks[at], x, 2*float64(q.X))
	l.pivot(&l.locks[at+1], y, 2*float64(q.Y))
	l.pivot(&l.locks[at+2], z, 2*float64(q.Z))
}

// linearizeTurns is given B's rotation q in A's frame, whose axes are x, y and z.
func (l *tie) linearizeTurns(q geom.Quat, x, y, z triple) {
	j := l.joint
	rules := &j.Rules
	axis, _, _ := axesOf(q) // B's, in A's frame
	switch rules.Kind {
	case Fixed:
		l.lockTurns(3, q, x, y, z)
	case Hinge:
		l.pivot(&l.locks[3], y, -axis.z)
		l.pivot(&l.locks[4], z, axis.y)
		j.State.Angle = twist(q, j.State.Angle)
		l.pivot(&l.free[0].row, x, float64(j.State.Angle))
	default:
		if !l.driven && !rules.Limited {
			return
		}
		// Twist changes with the spin along the bisector of the axes, and without
		// bound as they come to oppose each other.
		k := 1 / max(1+axis.x, 0.25)
		l.pivot(&l.free[0].row, x.mul((1+axis.x)*k).plus(y, axis.y*k).plus(z, axis.z*k), float64(twist(q, 0)))
		sine := geom.Sqrt(float32(axis.y*axis.y + axis.z*axis.z))
		swing := float64(geom.Atan2(sine, float32(axis.x)))
		aboutY, aboutZ := 1.0, 0.0
		if sine > 1e-6 {
			aboutY, aboutZ = -axis.z/float64(sine), axis.y/float64(sine)
		}
		if l.axes > 1 {
			l.pivot(&l.free[1].row, y, swing*aboutY)
			l.pivot(&l.free[2].row, z, swing*aboutZ)
		}
		if rules.Cone > 0 {
			l.pivot(&l.free[coneAxis].row, y.mul(aboutY).plus(z, aboutZ), swing)
		}
	}
}

// motion is the velocities of a tie's bodies, or a change in them.
type motion struct{ linear, spinA, spinB triple }

func (l *tie) motion() motion {
	a, b := l.ends[0].state, l.ends[1].state
	return motion{tripleOf(b.Velocity.Sub(a.Velocity)), tripleOf(a.Spin), tripleOf(b.Spin)}
}

func (r *row) rate(m *motion) float64 {
	return r.line.dot(m.linear) + r.arm[0].dot(m.spinA) + r.arm[1].dot(m.spinB)
}

// gather adds an impulse along a row to a change, whose linear part is then an
// impulse on B.
func (m *motion) gather(r *row, impulse float64) {
	m.linear, m.spinA, m.spinB = m.linear.plus(r.line, impulse), m.spinA.plus(r.turn[0], impulse), m.spinB.plus(r.turn[1], impulse)
}

// push gives the bodies a gathered change.
func (l *tie) push(m *motion) {
	if a := &l.ends[0]; a.body != Static {
		a.state.jolt(m.linear.scale(a.mass).vec().Neg(), m.spinA.vec())
	}
	if b := &l.ends[1]; b.body != Static {
		b.state.jolt(m.linear.scale(b.mass).vec(), m.spinB.vec())
	}
}

// jolt changes a body's velocities, and keeps that from counting as the
// contacts' work.
func (st *state) jolt(velocity, spin geom.Vec3) {
	st.Velocity, st.unpressed = st.Velocity.Add(velocity), st.unpressed.Add(velocity)
	st.Spin, st.unpressedSpin = st.Spin.Add(spin), st.unpressedSpin.Add(spin)
}

// coupling returns how much a unit impulse along one of the tie's rows changes
// the rate of another.
func (l *tie) coupling(r, s *row) float64 {
	return r.line.dot(s.line.scale(l.ends[0].mass.plus(l.ends[1].mass, 1))) + r.arm[0].dot(s.turn[0]) + r.arm[1].dot(s.turn[1])
}
