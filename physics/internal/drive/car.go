// Package drive works out what a vehicle's wheels and engine do to its body in
// one step. It knows no shapes: the ground under each wheel is a moving plane.
//
// Springs and tyres are far stiffer than a step is short. So the body's motion
// is foreseen in substeps of a fixed length, and the result is the mean force
// over them, which makes a vehicle the same at any tick rate.
//
// In the body's frame +Z is ahead, +Y up and +X to the left.
package drive

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics/internal/solve"
)

const (
	substepRate = 480
	// earth is the gravity under which wheels rest where they were placed.
	earth = 9.81
)

// Car is a vehicle in the course of a step.
type Car struct {
	Body
	Controls
	Engine Engine
	State
	Wheels []Wheel

	MaxSteer float32 // radians
	Brakes   float32 // the deceleration that the full pedal asks for
	Drag     float32 // deceleration over the square of speed
	AntiRoll float32 // a bar's stiffness, as a share of its springs'
	Lean     float32 // how far down from the centre of mass to the ground the tyres push
	Leveling float32
	Assist   bool

	// Results: the mean force at the centre of mass, the mean torque, and the
	// forward speed over the ground.
	Force, Torque geom.Vec3
	Speed         float32

	forward, left, up geom.Vec3
	pivot, wheelbase  float32 // the Z about which it turns, and the farthest steered wheel from that
}

// Body is the chassis, in world axes. Step leaves its foreseen velocities.
type Body struct {
	Mass           float32
	InverseMass    geom.Vec3
	InverseInertia solve.Symmetric
	Rotation       geom.Quat
	Velocity, Spin geom.Vec3
	Gravity        geom.Vec3
	Acceleration   geom.Vec3 // from gravity and whatever else is known to push it
}

// Controls are what the driver does.
type Controls struct {
	Throttle, Steer float32 // from -1 to 1; steering is positive to the right
	Brake           float32
	Handbrake       bool
}

// State is what a car keeps from step to step.
type State struct {
	Gear     int32   // -1 for reverse, or from 1
	Revs     float32 // as a share of the redline
	Shifting float32 // seconds until the clutch closes
	Steering float32 // Steer, as far as the wheel has followed it
}

// Wheel is a wheel in the course of a step.
type Wheel struct {
	Rest                     geom.Vec3 // its hub at rest, from the centre of mass in the body's frame
	Radius, Travel           float32
	Frequency, Damping       float32
	Steered, Driven, Parking bool
	WheelState
	Ground Ground

	// Results.
	Angle    float32   // of steering, positive to the left
	Load     float32   // the mean force along the ground's normal
	Slip     float32   // metres a second of sliding, beyond what a tyre that grips has
	Force    geom.Vec3 // the mean force on the body
	Arm      geom.Vec3 // from the centre of mass to where the tyre pushed, when the step began
	foreseen geom.Vec3 // how far that point was taken to move over the ground

	sprung, stiffness, damper float32
	partner                   int // across the anti-roll bar; itself if there is none
	contact
}

// WheelState is what a wheel keeps from step to step.
type WheelState struct {
	Lift   float32   // of the hub above its rest
	Rim    float32   // the speed of the tread about the hub
	Strain geom.Vec2 // of the tyre, ahead and to the left
}

// Ground is what a wheel's cast found.
type Ground struct {
	Found    bool
	Lift     float32   // at which the wheel touches it
	Arm      geom.Vec3 // from the centre of mass to the point
	Normal   geom.Vec3
	Velocity geom.Vec3
	Friction float32 // between it and this tyre
	Loose    bool    // it is too light to throw the car
}

// contact is where a wheel meets the ground in a substep.
type contact struct {
	normalArm, tyreArm geom.Vec3
	ahead, side        geom.Vec3
	reach              float32 // the lift at which it would touch
	slant              float32 // metres of lift for each along the normal
	stopMass, tyreMass float32 // its share of the body's mass along and across the normal
	load               float32
	velocity           geom.Vec3 // of the tyre's point over the ground
}

// Droop returns how far a wheel hangs below its rest: the sag of its spring.
func Droop(frequency float32) float32 {
	omega := 2 * math.Pi * frequency
	return earth / (omega * omega)
}

// Step advances the wheels and the engine by dt, and sets the results.
func (c *Car) Step(dt float32) {
	c.forward, c.left, c.up = c.Rotation.Rotate(geom.V3(0, 0, 1)), c.Rotation.Rotate(geom.V3(1, 0, 0)), c.Rotation.Rotate(geom.V3(0, 1, 0))
	c.tune()
	over, friction := c.overGround()
	c.Speed = over.Dot(c.forward)
	c.steer(over, friction, dt)
	gas, brake := c.pedals(over.Len())
	c.shift(gas, friction > 0, dt)
	for i := range c.Wheels {
		c.meet(&c.Wheels[i])
	}

	count := max(1, int(float32(dt*substepRate)+0.99))
	h, share := dt/float32(count), 1/float32(count)
	c.Force, c.Torque = geom.Vec3{}, geom.Vec3{}
	for range count {
		c.substep(gas, brake, h, share)
	}
	c.Speed += c.Force.Scale(c.InverseMass).Add(c.Acceleration).Dot(c.forward) * dt
	c.level()
}

// overGround returns the body's velocity over what its wheels touch, and their
// mean friction, which is 0 in the air.
func (c *Car) overGround() (velocity geom.Vec3, friction float32) {
	var touching float32
	for i := range c.Wheels {
		if w := &c.Wheels[i]; w.Ground.Found && w.Ground.Lift > -Droop(w.Frequency) {
			velocity, friction = velocity.Add(w.Ground.Velocity), friction+w.Ground.Friction
			touching++
		}
	}
	touching = max(touching, 1)
	return c.Velocity.Sub(velocity.Mul(1 / touching)), friction / touching
}

// meet sets up a wheel's contact for the substeps.
func (c *Car) meet(w *Wheel) {
	w.Load, w.Slip, w.Force, w.foreseen = 0, 0, geom.Vec3{}, geom.Vec3{}
	w.contact = contact{reach: -math.MaxFloat32}
	if !w.Ground.Found {
		return
	}
	n, arm := w.Ground.Normal, w.Ground.Arm
	sin, cos := geom.Sincos(w.Angle)
	axle := c.left.Mul(cos).Sub(c.forward.Mul(sin))
	w.ahead = axle.Cross(n).Normalize()
	w.side = n.Cross(w.ahead)
	w.reach, w.slant = w.Ground.Lift, 1/max(n.Dot(c.up), 0.5)
	w.Arm = arm.Sub(c.up.Mul(arm.Dot(c.up) * (1 - c.Lean)))
	w.normalArm, w.tyreArm = arm, w.Arm
	wheels := float32(len(c.Wheels))
	w.stopMass = 1 / (wheels * c.yield(arm, n))
	w.tyreMass = 1 / (wheels * max(c.yield(w.Arm, w.ahead), c.yield(w.Arm, w.side)))
}

// yield returns the speed that a point gains along a direction from a unit
// impulse, or more if the body has locks.
func (c *Car) yield(arm, direction geom.Vec3) float32 {
	lever := arm.Cross(direction)
	return 1/c.Mass + lever.Dot(c.InverseInertia.Apply(lever))
}

// substep finds every wheel's force from the same velocities, so that their
// order favours no side, and then moves the body on.
func (c *Car) substep(gas, brake, h, share float32) {
	var load, drivenLoad float32
	for i := range c.Wheels {
		w := &c.Wheels[i]
		c.suspend(w, h)
		if load += w.bearing(); w.Driven {
			drivenLoad += w.bearing()
		}
	}
	push, limit := c.pull(gas, h)
	if gas == 0 {
		brake += float32(engineBraking * c.Revs)
	}
	force, torque := c.Velocity.Mul(-min(c.Drag*c.Velocity.Len(), 1/h)*c.Mass), geom.Vec3{}
	for i := range c.Wheels {
		w := &c.Wheels[i]
		// Both follow the load, as with a limited-slip differential and a brake balancer.
		axle := axle{brake: brake * c.Mass * w.bearing() / load, limit: limit, assist: c.Assist, locked: c.Handbrake && w.Parking}
		if w.Driven {
			axle.push = push * w.bearing() / drivenLoad
		}
		grip := w.roll(axle, h)
		w.Lift = max(min(w.reach, w.Travel), w.Lift-float32(dropSpeed*h), -Droop(w.Frequency))
		if !w.Ground.Found {
			continue
		}
		along, across := w.Ground.Normal.Mul(w.load), w.ahead.Mul(grip.X).Add(w.side.Mul(grip.Y))
		force, torque = force.Add(along).Add(across), torque.Add(w.normalArm.Cross(along)).Add(w.tyreArm.Cross(across))
		w.Force, w.Load = w.Force.Add(along.Add(across).Mul(share)), w.Load+float32(w.load*share)
		w.foreseen = w.foreseen.Add(w.velocity.Mul(h))
	}
	c.Force, c.Torque = c.Force.Add(force.Mul(share)), c.Torque.Add(torque.Mul(share))
	c.Velocity = c.Velocity.Add(force.Scale(c.InverseMass).Add(c.Acceleration).Mul(h))
	c.Spin = c.Spin.Add(c.InverseInertia.Apply(torque).Mul(h))
	turn := c.Spin.Mul(h)
	for i := range c.Wheels {
		if w := &c.Wheels[i]; w.Ground.Found {
			w.reach += float32(c.closing(w) * h)
			yaw := turn.Dot(w.Ground.Normal)
			w.ahead, w.side = w.ahead.Add(w.side.Mul(yaw)), w.side.Sub(w.ahead.Mul(yaw))
			w.normalArm, w.tyreArm = w.normalArm.Add(turn.Cross(w.normalArm)), w.tyreArm.Add(turn.Cross(w.tyreArm))
		}
	}
}

// level turns a car in the air back onto its wheels, unless it is already over.
func (c *Car) level() {
	for i := range c.Wheels {
		if c.Wheels[i].Load > 0 {
			return
		}
	}
	sky := c.Gravity.Neg().Normalize()
	upright := min(2*c.up.Dot(sky), 1)
	if upright <= 0 {
		return
	}
	const spring, damper, yawDamper = 6, 4, 1.5
	yaw := c.up.Mul(c.Spin.Dot(c.up))
	wanted := c.up.Cross(sky).Mul(spring).Sub(c.Spin.Sub(yaw).Mul(damper)).Sub(yaw.Mul(yawDamper)).Mul(c.Leveling * upright)
	c.Torque = c.Torque.Add(c.InverseInertia.Inverse().Apply(wanted))
}
