package physics

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

func (p *Plugin) register(r *registry.Registry) {
	w := r.World()
	w.Require(p.Colliders.ID(), ecs.IDOf[scene.Transform](w))
	w.Require(p.Bodies.ID(), ecs.IDOf[scene.Transform](w))
	var collider Collider
	var body RigidBody
	collider.setDefaults()
	body.setDefaults()
	touching := func(e ecs.Entity) []ecs.Entity { return p.Touching([]ecs.Entity{}, e) }
	const touchingDoc = "Returns the objects that it touched or, as a trigger, held at the last step."

	declareSignals(registry.Component[Collider](r)).
		Doc("Makes an object solid, or a trigger. Alone it is static; at or under a RigidBody it is part of that.").
		Default(collider).Check(p.checkCollider).
		Method("touching()", touchingDoc, touching).
		Class("Node")

	push := func(atCenter func(ecs.Entity, geom.Vec3), at func(ecs.Entity, geom.Vec3, geom.Vec3)) any {
		return func(e ecs.Entity, amount geom.Vec3, point *geom.Vec3) {
			if point == nil {
				atCenter(e, amount)
			} else {
				at(e, amount, *point)
			}
		}
	}
	declareSignals(registry.Component[RigidBody](r)).
		Doc("Lets an object fall and be pushed, with the colliders on it and under it; or, if kinematic, carry and push others.").
		Default(body).Check((*RigidBody).check).
		Property("totalMass", "The kilograms that it has, whether given or from its colliders; 0 if it is kinematic.", p.Mass, nil).
		Method("applyForce(force, point?)", "Pushes with so many newtons during the next step, at a point in the world or else the centre of mass.", push(p.ApplyForce, p.ApplyForceAt)).
		Method("applyImpulse(impulse, point?)", "Strikes at once with so many newton seconds, at a point in the world or else the centre of mass.", push(p.ApplyImpulse, p.ApplyImpulseAt)).
		Method("applyTorque(torque)", "Turns with so many newton metres about the world's axes during the next step.", p.ApplyTorque).
		Method("applyAngularImpulse(impulse)", "Changes the turning at once, by so many newton metre seconds.", p.ApplyAngularImpulse).
		Method("velocityAt(point)", "Returns the velocity of the part of the body that is at a point in the world.", p.VelocityAt).
		Method("touching()", touchingDoc, touching).
		Class("Node")
	p.registerService(r)
}

// checkCollider also builds a shape that the collider alone decides.
func (p *Plugin) checkCollider(c *Collider) error {
	if c.Source == "" && len(c.Points) == 0 {
		return c.check()
	}
	_, err := p.formOf(ecs.Entity{}, c, splat(1), false)
	return err
}

// Stats says how much work the simulation is.
type Stats struct {
	Bodies   int // static colliders among them
	Moving   int // the bodies that the last step moved
	Contacts int // the patches of contact that it solved
	Shapes   int // in memory; equal colliders share one
}

// Stats returns the size of the simulation and of its last step.
func (p *Plugin) Stats() Stats {
	p.sync()
	counts := p.sim.Counts()
	return Stats{counts.Bodies, counts.Moving, counts.Contacts, len(p.forms.all)}
}

// service is the component of /sys/servers/physics.
type service struct{}

func (p *Plugin) registerService(r *registry.Registry) {
	registry.ServiceAs(r, "physics", "PhysicsServer", service{}).Doc("Gravity, casts and overlaps, and a view of the colliders.").
		Property("gravity", "The acceleration of free fall, in metres a second squared. It is saved with the game.",
			func(ecs.Entity) geom.Vec3 { return p.Gravity() }, func(_ ecs.Entity, v geom.Vec3) error { return p.SetGravity(v) }).
		Method("rayCast(origin, direction, options?)", "Returns the first collider that a ray enters, or null.", p.scriptRayCast).
		Method("rayCastAll(origin, direction, options?)", "Returns every collider that a ray enters, nearest first.", p.scriptRayCastAll).
		Method("shapeCast(volume, direction, options?)", "Moves a box, sphere, capsule or cylinder along a line, and returns the first collider that it meets, or null.", p.scriptShapeCast).
		Method("overlap(volume, options?)", "Returns the bodies and static colliders that a box, sphere, capsule or cylinder touches.", p.scriptOverlap).
		Method("fire(from, velocity, options?)", "Makes a Projectile without a name, and returns it. Add a Shape or a Model to see it.", p.fireShot).
		Property("showShapes", "Draws the colliders: static ones grey, kinematic blue, awake green, asleep violet and triggers yellow.",
			func(ecs.Entity) bool { return p.ShowShapes }, func(_ ecs.Entity, on bool) { p.ShowShapes = on }).
		Property("showContacts", "Draws a red line along the normal at each point of contact.",
			func(ecs.Entity) bool { return p.ShowContacts }, func(_ ecs.Entity, on bool) { p.ShowContacts = on }).
		Property("bodies", "How many bodies and static colliders there are.", func(ecs.Entity) int { return p.Stats().Bodies }, nil).
		Property("moving", "How many bodies the last step moved.", func(ecs.Entity) int { return p.Stats().Moving }, nil).
		Property("contacts", "How many patches of contact the last step solved.", func(ecs.Entity) int { return p.Stats().Contacts }, nil).
		Property("shapes", "How many shapes are in memory; equal colliders share one.", func(ecs.Entity) int { return p.Stats().Shapes }, nil).
		Simulated("gravity", "fire").
		Module("physics")
}
