package solve

const (
	// give is the locks' compliance, as a share of their bodies' inverse mass. It
	// bounds the tension of a taut bridge, and shares the load among joints that
	// hold the same motion.
	give = 1e-3
	// mostWhip bounds the square of the radians by which a body's swing under its
	// load advances in a substep.
	mostWhip = 0.5
	// stiffestSpring is the most radians by which a spring's swing advances in a substep.
	stiffestSpring = 1
	// mostCorrection is the fastest that an error is undone, in metres or radians
	// a second.
	mostCorrection = 8
	// farFromLimit is the room, in metres or radians, within which a limit is solved.
	farFromLimit = 0.05
)

// jointTiming is a substep's length and the softness of joints.
type jointTiming struct {
	dt, h                             float64
	biasRate, massScale, impulseScale float64
}

func newJointTiming(t timing) jointTiming {
	s := soften(0.25*t.invH, 2, t.h)
	return jointTiming{float64(t.dt), float64(t.h), float64(s.biasRate), float64(s.massScale), float64(s.impulseScale)}
}

func (t *jointTiming) correction(value float64) float64 {
	return max(-mostCorrection, min(mostCorrection, t.biasRate*value))
}

func (r *rigs) clustersOf(lo, hi int) []cluster {
	if lo == hi {
		return nil
	}
	return r.clusters[r.starts[lo]:r.starts[hi]]
}

// prepare starts the step for a range of rigs.
func (r *rigs) prepare(lo, hi int) {
	clusters := r.clustersOf(lo, hi)
	for n := range clusters {
		b := &clusters[n]
		for i := range b.ties {
			l := &b.ties[i]
			for side := range int32(2) {
				l.ends[side].state = &r.states[l.joint.body(side)+1]
			}
			l.begin(r.timing.h)
		}
		b.linearize()
	}
}

// push runs in each substep before the bodies move.
func (r *rigs) push(lo, hi int) {
	for rig := lo; rig < hi; rig++ {
		clusters := r.clustersOf(rig, rig+1)
		for _, b := range clusters {
			for i := range b.ties {
				b.ties[i].warmStart()
			}
		}
		for i := range clusters {
			clusters[i].solve(&r.timing, true)
		}
	}
}

// relax runs in each substep after the bodies have moved, and takes back the
// velocity that only corrected errors.
func (r *rigs) relax(lo, hi int) {
	clusters := r.clustersOf(lo, hi)
	for n := range clusters {
		b := &clusters[n]
		b.linearize()
		b.solve(&r.timing, false)
		for i := range b.ties {
			b.ties[i].tally()
		}
	}
}

// finish writes the joints' states.
func (r *rigs) finish() {
	for i := range r.ties {
		r.ties[i].finish(&r.timing)
	}
}

func (l *tie) begin(h float64) {
	rules, s := &l.joint.Rules, &l.joint.State
	l.axes, l.force, l.torque = 0, triple{}, triple{}
	if rules.Frequency > 0 || rules.MotorForce > 0 {
		if l.axes = 1; rules.Kind == Ball || rules.pullsToPoint() {
			l.axes = 3
		}
	}
	l.rows = l.locked
	ranged := rules.Limited && !rules.locksCoordinate()
	l.driven = l.axes > 0 || rules.Cone > 0 || ranged
	// The rules may have changed, and what they now lack must not go on acting.
	impulse := func(force float32, acts bool) float64 {
		if !acts {
			return 0
		}
		return h * float64(force)
	}
	for i, force := range s.Locks {
		l.held[i] = impulse(force, i < l.locked)
	}
	for i := range 3 {
		free := i < l.axes && (i > 0 || !rules.locksCoordinate())
		l.motors[i], l.springs[i] = impulse(s.Motors[i], free && rules.MotorForce > 0), impulse(s.Springs[i], free && rules.Frequency > 0)
	}
	l.limits = [...]float64{impulse(s.Limits[0], ranged), impulse(s.Limits[1], ranged), impulse(s.Limits[2], rules.Cone > 0)}
}

func (l *tie) finish(t *jointTiming) {
	s, perSecond := &l.joint.State, 1/t.h
	for i, impulse := range l.held {
		s.Locks[i] = float32(impulse * perSecond)
	}
	for i := range 3 {
		s.Motors[i], s.Springs[i], s.Limits[i] = float32(l.motors[i]*perSecond), float32(l.springs[i]*perSecond), float32(l.limits[i]*perSecond)
	}
	s.Force, s.Torque = l.force.mul(1/t.dt).vec(), l.torque.mul(1/t.dt).vec()
	if !s.Force.IsFinite() || !s.Torque.IsFinite() {
		*s = JointState{}
	}
}

func (l *tie) warmStart() {
	var change motion
	for i := range l.locked {
		change.gather(&l.locks[i], l.held[i])
	}
	if l.driven {
		for i, impulse := range l.driveImpulses() {
			if impulse != 0 {
				change.gather(&l.free[i].row, impulse)
			}
		}
	}
	l.push(&change)
}

// tally adds the substep's impulses to the step's.
func (l *tie) tally() {
	for i := range l.locked {
		l.count(&l.locks[i], l.held[i])
	}
	if l.driven {
		for i, impulse := range l.driveImpulses() {
			if impulse != 0 {
				l.count(&l.free[i].row, impulse)
			}
		}
	}
}

func (l *tie) count(r *row, impulse float64) {
	if r.line == (triple{}) {
		l.torque = l.torque.plus(r.arm[1], impulse)
	} else {
		l.force = l.force.plus(r.line, impulse)
	}
}
