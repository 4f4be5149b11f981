package solve

import "math"

// coneAxis is the place of a Ball's cone among a tie's free motions.
const coneAxis = 3

// drives are a tie's motors, springs and limits, which act on the motions that
// its locks leave free.
type drives struct {
	driven bool
	axes   int // how many of the free motions have a motor or a spring
	free   [4]freedom

	motors, springs, limits [3]float64 // impulses

	factored bool
	factor   [21]float64 // of the locks alone
}

// freedom is a free motion. A door's hinge takes part of any torque on the door,
// so a drive's row is first made orthogonal to the locks. It then sees the true
// mass of the motion, and one iteration solves a lone joint exactly.
type freedom struct {
	row
	projected bool
	net       row        // less what the locks take
	taken     [6]float64 // by each lock, for a unit impulse
	mass      float64
	stretch   float64 // a spring's, at the start of the substep
}

func (l *tie) unproject() {
	l.factored = false
	for i := range l.free {
		l.free[i].projected = false
	}
}

// packed lays out a full lower triangle of up to six rows.
func packed() [7]int32 { return [...]int32{0, 1, 3, 6, 10, 15, 21} }

func (l *tie) project(f *freedom) {
	if f.projected {
		return
	}
	starts, n := packed(), l.locked
	own := skyline{starts[:n+1], l.factor[:]}
	if !l.factored {
		for i := range n {
			for k, line := 0, own.line(i); k <= i; k++ {
				line[k] = l.coupling(&l.locks[i], &l.locks[k])
			}
		}
		own.factorize()
		l.factored = true
	}
	for i := range n {
		f.taken[i] = -l.coupling(&l.locks[i], &f.row)
	}
	own.solve(f.taken[:n])
	net := &f.net
	net.line, net.arm = f.line, f.arm
	for i, k := range f.taken[:n] {
		lock := &l.locks[i]
		net.line, net.arm[0], net.arm[1] = net.line.plus(lock.line, k), net.arm[0].plus(lock.arm[0], k), net.arm[1].plus(lock.arm[1], k)
	}
	l.respond(net)
	f.mass, f.projected = 0, true
	if inverse := l.coupling(net, net); inverse > 1e-9*l.coupling(&f.row, &f.row) {
		f.mass = 1 / inverse
	}
}

// rateOf returns how fast a free motion will be once the locks hold.
func (l *tie) rateOf(f *freedom) float64 {
	l.project(f)
	m := l.motion()
	return f.net.rate(&m)
}

func (l *tie) drive(f *freedom, impulse float64) {
	if impulse == 0 {
		return
	}
	var change motion
	change.gather(&f.net, impulse)
	l.push(&change)
	for i, k := range f.taken[:l.locked] {
		l.held[i] += k * impulse
	}
}

func (l *tie) solveDrives(t *jointTiming, bias bool) {
	rules := &l.joint.Rules
	for side, sign := range [...]float64{-1, 1} { // a motor and a limit that cancel would only wind each other up
		if both := min(sign*l.motors[0], l.limits[side]); both > 0 {
			l.motors[0], l.limits[side] = l.motors[0]-sign*both, l.limits[side]-both
		}
	}
	first := 0
	if rules.locksCoordinate() {
		first = 1
	}
	for i := first; i < l.axes; i++ {
		var target, speed float64
		if i == 0 {
			target, speed = float64(rules.Target), l.motorSpeed(t.h)
		}
		f := &l.free[i]
		if rules.Frequency > 0 {
			if bias {
				f.stretch = f.value - target
			}
			l.solveSpring(f, &l.springs[i], t.h)
		}
		if most := float64(rules.MotorForce) * t.h; most > 0 {
			rate := l.rateOf(f)
			sum := max(-most, min(most, l.motors[i]+f.mass*(speed-rate)))
			l.drive(f, sum-l.motors[i])
			l.motors[i] = sum
		}
	}
	if f := &l.free[0]; rules.Limited && first == 0 {
		l.solveLimit(f, &l.limits[0], 1, f.value-float64(rules.Min), t, bias)
		l.solveLimit(f, &l.limits[1], -1, float64(rules.Max)-f.value, t, bias)
	}
	if f := &l.free[coneAxis]; rules.Cone > 0 {
		l.solveLimit(f, &l.limits[2], -1, float64(rules.Cone)-f.value, t, bias)
	}
}

// motorSpeed returns the motor's goal, which stops at the limits.
func (l *tie) motorSpeed(h float64) float64 {
	rules, at := &l.joint.Rules, l.free[0].value
	speed := float64(rules.MotorSpeed)
	if rules.Limited {
		speed = max(min(0, (float64(rules.Min)-at)/h), min(speed, max(0, (float64(rules.Max)-at)/h)))
	}
	return speed
}

// solveSpring brings the substep's impulse to -h*m*(w²*(C + s*h*v) + 2*z*w*v). An
// implicit spring, with s = 1, is always stable but damps itself, so s is only as
// large as its frequency needs.
func (l *tie) solveSpring(f *freedom, sum *float64, h float64) {
	rules := &l.joint.Rules
	w := min(2*math.Pi*float64(rules.Frequency), stiffestSpring/h)
	wh := w * h
	drag := wh * (min(1, 4*wh*wh)*wh + 2*float64(rules.DampingRatio))
	rate := l.rateOf(f)
	impulse := -(f.mass*(wh*w*f.stretch+drag*rate) + *sum) / (1 + drag)
	*sum += impulse
	l.drive(f, impulse)
}

// solveLimit keeps room, which grows with sign times the motion, from falling
// below zero.
func (l *tie) solveLimit(f *freedom, sum *float64, sign, room float64, t *jointTiming, bias bool) {
	if *sum == 0 && room > farFromLimit {
		if m := l.motion(); room+4*t.h*sign*f.rate(&m) > farFromLimit {
			return
		}
	}
	rate := sign * l.rateOf(f)
	impulse := -f.mass * rate
	switch {
	case room > 0:
		impulse -= f.mass * room / t.h
	case bias:
		impulse = -f.mass*t.massScale*(rate+t.correction(room)) - t.impulseScale**sum
	}
	if bias {
		impulse -= f.mass * sign * f.curve * t.h / 2
	}
	impulse = max(impulse, -*sum)
	*sum += impulse
	l.drive(f, sign*impulse)
}

// driveImpulses returns the impulse along each free motion.
func (l *tie) driveImpulses() [4]float64 {
	return [...]float64{
		l.motors[0] + l.springs[0] + l.limits[0] - l.limits[1],
		l.motors[1] + l.springs[1],
		l.motors[2] + l.springs[2],
		coneAxis: -l.limits[2],
	}
}
