package solve

import "math"

// gear is a motor or a limit that is holding, and so is solved as a further lock
// of its cluster. Alone it would know only its own two bodies' mass, and wobble
// under a load that hangs from them.
type gear struct {
	free        *freedom // the motion that it is for
	sum         *float64 // its impulse so far
	sign        float64  // of its row
	least, most float64
}

// mostGears returns how many of a joint's drives can be gears at once.
func (r *JointRules) mostGears() (n int) {
	if r.Kind != Fixed && !r.locksCoordinate() && (r.Limited || r.gearsMotor()) {
		n++
	}
	if r.Cone > 0 {
		n++
	}
	return n
}

// gearsMotor reports whether the motor can be a gear. A Ball's that is only
// friction is not worth it.
func (r *JointRules) gearsMotor() bool {
	return r.MotorForce > 0 && (r.Kind != Ball || r.MotorSpeed != 0)
}

// engage picks the tie's gears, and reports whether they are others than before.
func (l *tie) engage(t *jointTiming, bias bool) bool {
	rules, main := &l.joint.Rules, &l.free[0]
	was, rows := [...]*float64{l.gears[0].sum, l.gears[1].sum}, l.rows
	l.rows = l.locked
	switch most := float64(rules.MotorForce) * t.h; {
	case l.limits[0] > 0:
		l.engageLimit(main, 0, 1, main.value-float64(rules.Min), t, bias)
	case l.limits[1] > 0:
		l.engageLimit(main, 1, -1, float64(rules.Max)-main.value, t, bias)
	case rules.gearsMotor() && !rules.locksCoordinate() && math.Abs(l.motors[0]) < most:
		l.addGear(gear{main, &l.motors[0], 1, -most, most}, l.motorSpeed(t.h))
	}
	if cone := &l.free[coneAxis]; l.limits[2] > 0 {
		l.engageLimit(cone, 2, -1, float64(rules.Cone)-cone.value, t, bias)
	}
	return l.rows != rows || was != [...]*float64{l.gears[0].sum, l.gears[1].sum}
}

func (l *tie) engageLimit(f *freedom, limit int, sign, room float64, t *jointTiming, bias bool) {
	goal := -max(room, 0) / t.h
	if bias {
		goal -= t.correction(min(room, 0)) + sign*f.curve*t.h/2
	}
	l.addGear(gear{f, &l.limits[limit], sign, 0, math.Inf(1)}, goal)
}

func (l *tie) addGear(g gear, goal float64) {
	r, f := &l.locks[l.rows], g.free
	r.line, r.arm[0], r.arm[1] = f.line.mul(g.sign), f.arm[0].mul(g.sign), f.arm[1].mul(g.sign)
	r.turn[0], r.turn[1] = f.turn[0].mul(g.sign), f.turn[1].mul(g.sign)
	l.gears[l.rows-l.locked], l.goals[l.rows] = g, goal
	l.rows++
}

// slip reports whether a further impulse is too much for the gear in row k. It
// then leaves that at its bound, and gives its place to the last row.
func (l *tie) slip(k int, impulse float64) bool {
	g := &l.gears[k-l.locked]
	sum := *g.sum + impulse
	if sum >= g.least && sum <= g.most {
		return false
	}
	sum = max(g.least, min(g.most, sum))
	l.project(g.free)
	l.drive(g.free, g.sign*(sum-*g.sum))
	*g.sum = sum
	l.rows--
	*g, l.locks[k], l.goals[k] = l.gears[l.rows-l.locked], l.locks[l.rows], l.goals[l.rows]
	return true
}
