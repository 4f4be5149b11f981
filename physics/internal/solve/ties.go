package solve

import "github.com/carina-engine/carina/geom"

// jointPass is what a sweep asks of each joint.
type jointPass int

const (
	warmJoints jointPass = iota
	pushJoints
	relaxJoints
)

func (s *Solver) prepareJoints() {
	var ground Body
	body := func(i int32) *Body {
		if i == Static {
			return &ground
		}
		return &s.bodies[i]
	}
	for i := range s.joints {
		j := &s.joints[i]
		j.prepare(body(j.A), body(j.B), s.timing)
	}
}

// sweepJoints goes through the joints in the order given.
func (s *Solver) sweepJoints(pass jointPass) {
	for i := range s.joints {
		j := &s.joints[i]
		a, b := &s.states[j.A+1], &s.states[j.B+1]
		velocityA, spinA, velocityB, spinB := a.Velocity, a.Spin, b.Velocity, b.Spin
		if pass == warmJoints {
			j.warmStart(a, b)
		} else {
			j.solve(a, b, s.timing, pass == pushJoints)
		}
		a.acceptJoint(s.links[j.A+1].movable, velocityA, spinA)
		b.acceptJoint(s.links[j.B+1].movable, velocityB, spinB)
	}
}

// acceptJoint keeps what a joint did to the old velocities from counting as
// the contacts' work. It undoes it for an immovable body, which a joint that
// has turned NaN would otherwise spoil for all.
func (st *state) acceptJoint(movable bool, velocity, spin geom.Vec3) {
	if !movable {
		st.Velocity, st.Spin = velocity, spin
		return
	}
	st.unpressed = st.unpressed.Add(st.Velocity.Sub(velocity))
	st.unpressedSpin = st.unpressedSpin.Add(st.Spin.Sub(spin))
}
