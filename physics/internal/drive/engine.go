package drive

import "github.com/carina-engine/carina/geom"

const (
	// Idle is the engine's least speed, as a share of the redline.
	Idle = 0.12
	// launch is the speed to which the clutch lets it rise from a standstill.
	launch    = 0.5
	firstGear = 0.28 // its share of the top speed
	shiftTime = 0.15
	// engineBraking is the deceleration at the redline with the throttle shut.
	engineBraking = 1
	// walk is the speed below which a car may change direction, or be held.
	walk = 0.7
)

var usualTorque = []float32{0.55, 0.75, 0.92, 1, 1, 0.95, 0.82}

// Engine is an engine with its gearbox.
type Engine struct {
	Power    float32   // watts at the peak
	TopSpeed float32   // at the redline in top gear
	Gears    int32     // at least 1
	Torque   []float32 // in even steps from rest to the redline, at any scale; nil for the usual

	scale, gearSpeed float32
}

// speedOf returns a gear's speed at the redline. The gears are evenly spaced in
// speed, so their ratios close up towards the top.
func (e *Engine) speedOf(gear int32) float32 {
	switch {
	case gear < 0:
		return -firstGear * e.TopSpeed
	case gear >= e.Gears:
		return e.TopSpeed
	}
	return e.TopSpeed * geom.Lerp(firstGear, 1, float32(gear-1)/float32(e.Gears-1))
}

func (e *Engine) torqueAt(revs float32) float32 {
	last := len(e.Torque) - 1
	at := geom.Clamp(revs, 0, 1) * float32(last)
	i := int(at)
	return geom.Lerp(e.Torque[i], e.Torque[min(i+1, last)], at-float32(i))
}

// peak returns the greatest product of the torque curve and the revs.
func (e *Engine) peak() float32 {
	last := len(e.Torque) - 1
	best := e.Torque[last]
	for i := range last {
		// Where the torque falls, the product is a parabola with a top.
		from, to := float32(i)/float32(last), float32(i+1)/float32(last)
		if slope := (e.Torque[i+1] - e.Torque[i]) * float32(last); slope < 0 {
			to = geom.Clamp((from-e.Torque[i]/slope)/2, from, to)
		}
		best = max(best, to*e.torqueAt(to))
	}
	return best
}

// pedals picks the direction, and returns the throttle in it and the
// deceleration that the brakes are asked for.
func (c *Car) pedals(speed float32) (gas, brake float32) {
	switch {
	case c.Throttle >= 0 && c.Speed > -walk || c.Gear == 0:
		c.Gear = max(c.Gear, 1)
	case c.Throttle < 0 && c.Speed < walk:
		c.Gear = -1
	}
	if gas = c.Throttle; c.Gear < 0 {
		gas = -gas
	}
	brake = c.Brake
	if gas < 0 || c.Throttle*c.Speed < -walk*abs(c.Throttle) {
		gas, brake = 0, max(brake, abs(c.Throttle))
	}
	if c.Assist && c.Throttle == 0 && speed < walk {
		brake = 1
	}
	return gas, brake * c.Brakes
}

// shift changes gear by the speed over the ground, which wheelspin and jumps
// leave alone, and earlier on a light throttle.
func (c *Car) shift(gas float32, grounded bool, dt float32) {
	e := &c.Engine
	if len(e.Torque) == 0 {
		e.Torque = usualTorque
	}
	c.Gear, c.Shifting = min(c.Gear, e.Gears), max(c.Shifting-dt, 0)
	if up := geom.Lerp(0.65, 0.9, gas); grounded && c.Gear > 0 && c.Shifting == 0 {
		if c.Gear < e.Gears && gas > 0 && c.Speed > up*e.speedOf(c.Gear) {
			c.Gear, c.Shifting = c.Gear+1, shiftTime
		} else if c.Gear > 1 && c.Speed < 0.8*up*e.speedOf(c.Gear-1) {
			c.Gear--
		}
	}
	e.gearSpeed = e.speedOf(c.Gear)
	e.scale = e.Power / (e.peak() * e.gearSpeed)
}

// pull turns the engine for a substep, and returns its force at the treads and
// their speed at the redline.
func (c *Car) pull(gas, h float32) (force, limit float32) {
	var rim, driven float32
	for i := range c.Wheels {
		if w := &c.Wheels[i]; w.Driven && !(c.Handbrake && w.Parking) {
			rim, driven = rim+w.Rim, driven+1
		}
	}
	e := &c.Engine
	revs := geom.Clamp(rim/(max(driven, 1)*e.gearSpeed), Idle, 1)
	if c.Gear <= 1 {
		revs = max(revs, launch*gas)
	}
	// The flywheel takes a moment to follow.
	c.Revs = geom.Lerp(max(c.Revs, Idle), revs, min(14*h, 1))
	if c.Shifting > 0 {
		return 0, e.gearSpeed
	}
	return gas * e.scale * e.torqueAt(revs), e.gearSpeed
}
