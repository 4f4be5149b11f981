package drive

import "github.com/carina-engine/carina/geom"

// A tyre is a damped spring between the wheel and the road, whose strain d
// grows with the slip velocity s and is rolled away at the speed v:
//
//	d' = -s - d*v/relaxation,   force = k*d + c*d'
//
// At rest that is static friction, which holds without creeping. At speed the
// force settles in proportion to the slip s/v. The relaxation shortens as the
// force nears the limit, which rounds the curve off towards its peak.
const (
	fullStrain = 0.01 // metres at which a tyre lets go
	peakSlip   = 0.12 // the slip ratio, or the tangent of the slip angle, at which it does
	tyreLag    = 0.04 // c/k, in seconds
	// fixedStiffness makes wheels that do not steer slip less, so that a car
	// runs straight at any speed.
	fixedStiffness = 1.5
	// From a slip of slideStart to one of slideEnd, grip falls to sliding.
	slideStart, slideEnd, sliding = 0.2, 0.7, 0.8
	// Friction falls by loadLoss for each further static load on the tyre.
	loadLoss, mostLoad = 0.08, 3
	rollingResistance  = 0.015
	// rimMass is the inertia of a wheel and its shafts, as a mass at the tread
	// and a share of what the wheel bears.
	rimMass = 0.04
	// crawl is the speed below which slip is no longer measured as a ratio.
	crawl = 3
)

// axle is what the car does to one wheel, as forces at the tread.
type axle struct {
	push, brake float32
	limit       float32 // the speed of the tread at the redline, with the sign of the gear
	assist      bool
	locked      bool
}

// aim returns the speed towards which the axle turns the tread, and the least
// and the most force that it has for that.
func (a axle) aim(w *Wheel, speed, sideways float32) (target, least, most float32) {
	drag := float32(rollingResistance * w.load)
	switch {
	case a.locked:
		most = 10 * (w.load + float32(earth*w.sprung))
		return 0, -most, most
	case abs(a.push) > a.brake+drag:
		// Traction control leaves some wheelspin.
		spin := max(0.25*abs(speed), 0.7*crawl)
		if target = a.limit; a.push > 0 {
			if a.assist {
				target = min(target, max(speed, 0)+spin)
			}
			return target, -drag, a.push - a.brake - drag
		}
		if a.assist {
			target = max(target, min(speed, 0)-spin)
		}
		return target, a.push + a.brake + drag, drag
	case a.assist && abs(speed) > crawl/2:
		// Anti-lock brakes keep to the peak, less what cornering takes of it.
		slip := max(1.1*peakSlip-abs(sideways/speed), peakSlip/3)
		target = speed * (1 - slip)
	}
	return target, a.push - a.brake - drag, a.push + a.brake + drag
}

// roll turns a wheel for a substep, and returns its tyre's force ahead and to
// the left.
func (w *Wheel) roll(a axle, h float32) geom.Vec2 {
	mass := rimMass * w.sprung
	speed, sideways := w.velocity.Dot(w.ahead), w.velocity.Dot(w.side)
	weight := earth * w.sprung
	load := min(w.load, mostLoad*weight)
	peak := w.Ground.Friction * load * (1 + loadLoss - loadLoss*load/weight)
	if peak <= 0 {
		a.assist = false
		target, least, most := a.aim(w, 0, 0)
		w.Rim += geom.Clamp(mass*(target-w.Rim)/h, least, most) * h / mass
		w.Strain, w.Slip = geom.Vec2{}, 0
		if w.load > 0 {
			w.Slip = geom.V2(speed-w.Rim, sideways).Len()
		}
		return geom.Vec2{}
	}

	// The body's side is explicit, so the tyre is no stiffer than that bears.
	k := min(peak/fullStrain, w.tyreMass/(h*(h+tyreLag)))
	rate := abs(w.Rim) * (1 + min(w.Strain.Len()*k/peak, 1)) * peakSlip / 2
	rate = rate * k / peak
	if !w.Steered {
		rate /= fixedStiffness
	}
	// Implicitly, force = held - slope*slip.
	keep := 1 / (1 + float32(h*rate))
	held, slope := w.Strain.Mul(k*(float32((1+tyreLag/h)*keep)-tyreLag/h)), k*(h+tyreLag)*keep
	pace := max(abs(speed), crawl)
	slide := geom.V2(speed-w.Rim, sideways).Len()
	limit := peak * geom.Lerp(1, sliding, geom.Clamp((slide/pace-slideStart)/(slideEnd-slideStart), 0, 1))
	within := func(ahead float32) (geom.Vec2, bool) {
		force := geom.V2(ahead, held.Y-float32(slope*sideways))
		if size := force.Len(); size > limit {
			return force.Mul(limit / size), false
		}
		return force, true
	}

	// Try the tread at the axle's aim. If that takes more force than the axle
	// has, the wheel turns freely under what it does have.
	target, least, most := a.aim(w, speed, sideways)
	force, grips := within(held.X - float32(slope*(speed-target)))
	if needed := mass*(target-w.Rim)/h + force.X; needed < least || needed > most {
		free := w.Rim + geom.Clamp(needed, least, most)*h/mass
		force, grips = within((held.X - float32(slope*(speed-free))) / (1 + slope*h/mass))
		target = free - force.X*h/mass
	}
	w.Rim = target
	slip := geom.V2(speed-w.Rim, sideways)
	if w.Strain = w.Strain.Sub(slip.Mul(h)).Mul(keep); !grips && w.Strain.Len()*k > limit {
		w.Strain = force.Mul(1 / k)
	}
	w.Slip = max(slip.Len()-float32(peakSlip*pace), 0)
	return force
}

// Settle tells a slow wheel how far the point at its Arm really moved over the
// ground in the step. The tyre takes up what was not foreseen, such as the
// pull of a trailer, and so holds against that too.
func (w *Wheel) Settle(moved geom.Vec3) {
	if w.Load > 0 && w.velocity.Len() < 1 {
		missed := moved.Sub(w.foreseen)
		missing := geom.V2(missed.Dot(w.ahead), missed.Dot(w.side))
		w.Strain = w.Strain.Sub(missing.Mul(min(1, fullStrain/missing.Len())))
	}
}
