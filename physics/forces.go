package physics

import (
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics/internal/sim"
)

// settings is the saved resource of what holds for the whole world.
type settings struct {
	Gravity geom.Vec3
	Given   bool
}

// Gravity returns the acceleration of free fall: at first, 9.81 m/s² down.
func (p *Plugin) Gravity() geom.Vec3 {
	if p.settings.Given {
		return p.settings.Gravity
	}
	return geom.V3(0, -9.81, 0)
}

// SetGravity changes the acceleration of free fall, which snapshots hold.
func (p *Plugin) SetGravity(gravity geom.Vec3) error {
	if !isNear(gravity) {
		return fmt.Errorf("gravity is %v, but must be finite and within %v each way", gravity, MaxSize)
	}
	*p.settings = settings{gravity, true}
	return nil
}

// pushed returns the dynamic body of a body's or a collider's entity, for
// writing, or nil. A push that is not finite is reported, and does nothing.
func (p *Plugin) pushed(e ecs.Entity, push, point geom.Vec3) (*RigidBody, sim.BodyID) {
	if !push.IsFinite() || !point.IsFinite() {
		p.fail(e, "RigidBody", fmt.Errorf("it is pushed by %v at %v, which is not finite", push, point))
		return nil, 0
	}
	p.sync()
	id, ok := p.bodyOf(e)
	if n := p.unitOf(id); ok && n != nil && n.kind == sim.Dynamic && push != (geom.Vec3{}) {
		return p.Bodies.Get(n.entity), id
	}
	return nil, 0
}

// loaded is pushed for what needs nothing from the sim, and so no sync.
func (p *Plugin) loaded(e ecs.Entity, push geom.Vec3) *RigidBody {
	if !push.IsFinite() {
		p.fail(e, "RigidBody", fmt.Errorf("it is pushed by %v, which is not finite", push))
		return nil
	}
	e = p.bodyAbove(e)
	if b := p.Bodies.Read(e); b == nil || b.Kinematic || push == (geom.Vec3{}) {
		return nil
	}
	return p.Bodies.Get(e)
}

// ApplyForce pushes the dynamic body that e is or is part of, at its centre of
// mass, during the next step. Like the other pushes it is in newtons and the
// world's axes, wakes the body, and does nothing to anything else.
func (p *Plugin) ApplyForce(e ecs.Entity, force geom.Vec3) {
	if b := p.loaded(e, force); b != nil {
		b.force = b.force.Add(force)
	}
}

// ApplyForceAt is ApplyForce at a point in the world, which also turns the body.
func (p *Plugin) ApplyForceAt(e ecs.Entity, force, point geom.Vec3) {
	if b, id := p.pushed(e, force, point); b != nil {
		b.force, b.torque = b.force.Add(force), b.torque.Add(point.Sub(p.sim.Center(id)).Cross(force))
	}
}

// ApplyTorque turns a dynamic body during the next step, in newton metres.
func (p *Plugin) ApplyTorque(e ecs.Entity, torque geom.Vec3) {
	if b := p.loaded(e, torque); b != nil {
		b.torque = b.torque.Add(torque)
	}
}

// ApplyImpulse changes a dynamic body's velocity at once, as a blow of so many
// newton seconds at its centre of mass does.
func (p *Plugin) ApplyImpulse(e ecs.Entity, impulse geom.Vec3) {
	if b, id := p.pushed(e, impulse, geom.Vec3{}); b != nil {
		p.strike(b, id, impulse, geom.Vec3{})
	}
}

// ApplyImpulseAt is ApplyImpulse at a point in the world, which also turns the body.
func (p *Plugin) ApplyImpulseAt(e ecs.Entity, impulse, point geom.Vec3) {
	if b, id := p.pushed(e, impulse, point); b != nil {
		p.strike(b, id, impulse, point.Sub(p.sim.Center(id)).Cross(impulse))
	}
}

// ApplyAngularImpulse changes a dynamic body's turning at once, in newton metre seconds.
func (p *Plugin) ApplyAngularImpulse(e ecs.Entity, impulse geom.Vec3) {
	if b, id := p.pushed(e, impulse, geom.Vec3{}); b != nil {
		p.strike(b, id, geom.Vec3{}, impulse)
	}
}

func (p *Plugin) strike(b *RigidBody, id sim.BodyID, linear, angular geom.Vec3) {
	inverseMass, inverseInertia := p.sim.Response(id)
	b.Velocity, b.AngularVelocity = b.Velocity.Add(linear.Scale(inverseMass)), b.AngularVelocity.Add(inverseInertia.Apply(angular))
}

// Mass returns the kilograms of the dynamic body that e is or is part of, and
// otherwise 0.
func (p *Plugin) Mass(e ecs.Entity) float32 {
	p.sync()
	if id, ok := p.bodyOf(e); ok {
		return p.sim.Mass(id)
	}
	return 0
}

// VelocityAt returns the velocity of the part of e's body that is at a point in the world.
func (p *Plugin) VelocityAt(e ecs.Entity, point geom.Vec3) geom.Vec3 {
	p.sync()
	if id, ok := p.bodyOf(e); ok {
		return p.sim.VelocityAt(id, point)
	}
	return geom.Vec3{}
}
