package solve

import "github.com/carina-engine/carina/geom"

func (b *Body) movable() bool {
	m := &b.InverseInertia
	return b.InverseMass != geom.Vec3{} || m.XX != 0 || m.YY != 0 || m.ZZ != 0
}

// startBodies fills the states.
func (s *Solver) startBodies(lo, hi int) {
	h := s.timing.h
	var linear, angular decay
	for i := lo; i < hi; i++ {
		b, st, l := &s.bodies[i], &s.states[i+1], &s.links[i+1]
		*st = state{}
		st.Velocity, st.Spin, st.Turn.W, st.keep, st.keepSpin = b.Velocity, b.Spin, 1, 1, 1
		if l.movable {
			st.Velocity, st.Spin = limit(b.Velocity, s.settings.MaxSpeed), limit(b.Spin, s.settings.MaxSpin)
			st.inverseMass, st.inverseInertia = b.InverseMass, b.InverseInertia
			st.gain = b.Acceleration.Mul(h)
			if b.Torque != (geom.Vec3{}) {
				st.spinGain = b.InverseInertia.Apply(b.Torque).Mul(h)
			}
			st.keep, st.keepSpin = linear.over(b.Damping, h), angular.over(b.SpinDamping, h)
			if !b.InverseInertia.isotropic() {
				// A free body turns at the step's mean spin, and gets the other half
				// of the change at the end. Constraints must have the last word.
				half := precession(b.InverseInertia, st.Spin, s.timing.dt)
				if st.Spin = st.Spin.Add(half); l.free() {
					st.lateSpin = half
				} else {
					st.Spin = st.Spin.Add(half)
				}
			}
		}
		st.unpressed, st.unpressedSpin = st.Velocity, st.Spin
	}
}

// decay remembers the last damping's factor, since most bodies have the same.
type decay struct{ damping, factor float32 }

func (d *decay) over(damping, h float32) float32 {
	if damping == 0 {
		return 1
	}
	if damping != d.damping {
		d.damping, d.factor = damping, geom.Exp(-damping*h)
	}
	return d.factor
}

// accelerate begins a substep. It also warm-starts the contacts without a pass
// over them: their directions are fixed for the step, so applying their
// impulses again is repeating what they did to each body in the last substep.
func (s *Solver) accelerate(lo, hi int) {
	states := s.states[lo+1 : hi+1]
	for i := range states {
		st := &states[i]
		pressed := st.Velocity.Sub(st.unpressed)
		v := st.Velocity.Mul(st.keep).Add(st.gain)
		st.unpressed, st.Velocity = v, v.Add(pressed)
		pressed = st.Spin.Sub(st.unpressedSpin)
		v = st.Spin.Mul(st.keepSpin).Add(st.spinGain)
		st.unpressedSpin, st.Spin = v, v.Add(pressed)
	}
}

// advance moves the bodies through a substep.
func (s *Solver) advance(lo, hi int) {
	h, states := s.timing.h, s.states[lo+1:hi+1]
	for i := range states {
		st := &states[i]
		st.Move, st.angle = st.Move.Add(st.Velocity.Mul(h)), st.angle.Add(st.Spin.Mul(h))
	}
	if len(s.joints) == 0 {
		return
	}
	for i := range states {
		if st := &states[i]; s.links[lo+1+i].jointed {
			st.Turn = turnBy(st.Spin.Mul(h)).Mul(st.Turn).Normalize()
		}
	}
}

// finishBodies writes the results into the bodies.
func (s *Solver) finishBodies(lo, hi int) {
	dt := s.timing.dt
	for i := lo; i < hi; i++ {
		b, st, l := &s.bodies[i], &s.states[i+1], &s.links[i+1]
		if !l.movable {
			b.Move, b.Turn = b.Velocity.Mul(dt), turnBy(b.Spin.Mul(dt))
			continue
		}
		if b.Turn = st.Turn; !l.jointed {
			b.Turn = turnBy(st.angle)
		}
		if l.free() {
			// Each substep moved at its final velocity; this makes the arc exact.
			st.Move = st.Move.Sub(st.Velocity.Sub(limit(b.Velocity, s.settings.MaxSpeed)).Mul(s.timing.h / 2))
			if st.lateSpin != (geom.Vec3{}) {
				st.Spin = st.Spin.Add(b.Turn.Rotate(st.lateSpin))
			}
		}
		b.Velocity, b.Spin = limit(st.Velocity, s.settings.MaxSpeed), limit(st.Spin, s.settings.MaxSpin)
		b.Move = limit(st.Move, s.settings.MaxSpeed*dt)
	}
}

// limit shortens v to a length.
func limit(v geom.Vec3, most float32) geom.Vec3 {
	if v.LenSq() > most*most {
		return v.Normalize().Mul(most)
	}
	return v
}

// turnBy returns the rotation about a vector by its length.
func turnBy(angle geom.Vec3) geom.Quat {
	var scale, cos float32
	if square := angle.LenSq(); square < 0.01 { // where the series' next terms are lost in rounding
		scale = 0.5 - float32(square*(1.0/48-float32(square*(1.0/3840))))
		cos = 1 - float32(square*(1.0/8-float32(square*(1.0/384))))
	} else {
		length := geom.Sqrt(square)
		scale, cos = geom.Sincos(length / 2)
		scale /= length
	}
	return geom.Quat{X: angle.X * scale, Y: angle.Y * scale, Z: angle.Z * scale, W: cos}
}

// precession returns half the change that gyroscopic torque makes to a spin in
// dt, in axes that turn with the body. It solves Euler's equation at the step's
// middle, I(mid - spin) = dt/2 L×mid, for a guess at the momentum L. Whatever
// the guess, the torque is across mid and does no work, so no speed or shape
// makes a body gain energy. A body with a locked axis gets none.
func precession(inverse Symmetric, spin geom.Vec3, dt float32) geom.Vec3 {
	if spin.LenSq() < 1e-4 {
		return geom.Vec3{}
	}
	k := 1 / (inverse.XX + inverse.YY + inverse.ZZ) // only the tensor's proportions matter
	m := Symmetric{inverse.XX * k, inverse.YY * k, inverse.ZZ * k, inverse.XY * k, inverse.XZ * k, inverse.YZ * k}.Inverse()
	var half geom.Vec3
	for range 3 {
		l := m.Apply(spin.Add(half)).Mul(dt / 2)
		// Cramer's rule on the columns of I - [l]×.
		x, y, z := geom.V3(m.XX, m.XY-l.Z, m.XZ+l.Y), geom.V3(m.XY+l.Z, m.YY, m.YZ-l.X), geom.V3(m.XZ-l.Y, m.YZ+l.X, m.ZZ)
		yz := y.Cross(z)
		det := x.Dot(yz)
		if !(det > 0) {
			return geom.Vec3{}
		}
		torque := l.Cross(spin)
		half = geom.V3(torque.Dot(yz), torque.Dot(z.Cross(x)), torque.Dot(x.Cross(y))).Mul(1 / det)
	}
	return half
}
