package solve

import "math"

// gear is a motor or a limit that is holding, and so is solved as a further lock
// of its cluster. Alone it would know only its own two bodies' mass, and wobble
// under a load that hangs from them.
type gear struct {
	free        *freedom // the motion that it is for
	sum         *float64 // its impulse so far, or nil while nothing holds
	sign        float64  // of its row
	least, most float64
}

// fitGears gives the tie a row for each motion that may be held in this step. A
// Ball gets them only for the limits that were holding, since most are not.
func (l *tie) fitGears() {
	rules, limits := &l.joint.Rules, &l.joint.State.Limits
	fit := func(axis int) {
		l.gears[l.rows-l.locked] = gear{free: &l.free[axis]}
		l.rows++
	}
	switch {
	case rules.Kind == Fixed || rules.locksCoordinate():
	case rules.Kind != Ball && (rules.Limited || rules.MotorForce > 0), rules.Limited && limits[0]+limits[1] > 0:
		fit(0)
	}
	if rules.Cone > 0 && limits[2] > 0 {
		fit(coneAxis)
	}
}

// engage picks the drive for the gear in row k, and reports whether it is another.
func (l *tie) engage(k int, t *jointTiming, bias bool) bool {
	rules, g := &l.joint.Rules, &l.gears[k-l.locked]
	f, was, cone := g.free, g.sum, g.free == &l.free[coneAxis]
	*g, l.goals[k] = gear{free: f}, 0
	limit := func(side int, sign, room float64) {
		*g = gear{f, &l.limits[side], sign, 0, math.Inf(1)}
		if room > 0 {
			l.goals[k] = -room / t.h
		} else if bias {
			l.goals[k] = -t.correction(room)
		}
		if bias {
			l.goals[k] -= sign * f.curve * t.h / 2
		}
	}
	switch most := float64(rules.MotorForce) * t.h; {
	case cone:
		if l.limits[2] > 0 {
			limit(2, -1, float64(rules.Cone)-f.value)
		}
	case l.limits[0] > 0:
		limit(0, 1, f.value-float64(rules.Min))
	case l.limits[1] > 0:
		limit(1, -1, float64(rules.Max)-f.value)
	case math.Abs(l.motors[0]) < most:
		*g, l.goals[k] = gear{f, &l.motors[0], 1, -most, most}, l.motorSpeed(t.h)
	}
	r := &l.locks[k]
	r.line, r.arm[0], r.arm[1] = f.line.mul(g.sign), f.arm[0].mul(g.sign), f.arm[1].mul(g.sign)
	r.turn[0], r.turn[1] = f.turn[0].mul(g.sign), f.turn[1].mul(g.sign)
	return g.sum != was
}

// slip reports whether a further impulse is too much for the gear in row k. It
// then leaves that at its bound, and disengages it.
func (l *tie) slip(k int, impulse float64) bool {
	g := &l.gears[k-l.locked]
	if g.sum == nil {
		return false
	}
	sum := *g.sum + impulse
	if sum >= g.least && sum <= g.most {
		return false
	}
	sum = max(g.least, min(g.most, sum))
	l.project(g.free)
	l.drive(g.free, g.sign*(sum-*g.sum))
	*g.sum = sum
	l.disengage(k)
	return true
}

func (l *tie) disengage(k int) { l.gears[k-l.locked].sum, l.locks[k], l.goals[k] = nil, row{}, 0 }
