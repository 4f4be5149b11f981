package physics

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

// Projectile flies its object through the air, as a bullet, an arrow or a
// grenade, for far less than a [RigidBody] costs. It hits whatever its path
// crosses, at any speed, and nothing collides with it. Its object is destroyed
// at a hit, and when its lifetime is over.
//
// When one is added, a zero GravityScale becomes 1, a zero Lifetime 10, a zero
// Restitution 0.5 and a zero Mask [AllLayers]; see [None].
type Projectile struct {
	Velocity     geom.Vec3  `doc:"Metres a second, in the world."`
	Radius       float32    `doc:"Of the ball that is swept along its path; with 0 it is a point, which is cheaper." min:"0"`
	Mass         float32    `doc:"Kilograms, with which it pushes what it hits; with 0 it pushes nothing." min:"0"`
	Drag         float32    `doc:"The air slows it by this times its speed squared, so it falls at most at the square root of gravity over drag." min:"0"`
	GravityScale float32    `doc:"Multiplies gravity for this projectile."`
	Lifetime     float32    `doc:"The seconds that it has left." min:"0"`
	Owner        ecs.Entity `doc:"Who fired it. It passes through that object, the body or character that it is part of, and all that is under them."`
	Mask         uint32     `doc:"The layers that it hits." carina:",bits"`
	Bounces      int        `doc:"How many more times it bounces off what it hits." min:"0"`
	Restitution  float32    `doc:"The part of its speed into a surface with which it bounces back." min:"0" max:"1"`
	Keep         bool       `doc:"At its last hit, stay there for the rest of its lifetime, and not be destroyed."`
	Stopped      bool       `doc:"Whether it has had its last hit. A handler of hit may clear this to let it fly on."`
	FaceVelocity bool       `doc:"Turn the object's +Z the way that it flies, as an arrow does."`

	complete bool // the defaults have been filled in
	reported bool // so has the fault that it has
}

func (c *Projectile) setDefaults() {
	if !c.complete {
		c.complete = true
		c.GravityScale, c.Restitution = orDefault(c.GravityScale, 1), orDefault(c.Restitution, 0.5)
		c.Lifetime, c.Mask = cmp.Or(c.Lifetime, 10), cmp.Or(c.Mask, AllLayers)
	}
}

func (c *Projectile) check() error {
	switch {
	case !(c.Velocity.LenSq() <= mostSpeed*mostSpeed):
		return fmt.Errorf("velocity is %v, but must be finite and at most %v", c.Velocity, mostSpeed)
	case !(c.Radius >= 0 && c.Radius <= MaxSize):
		return fmt.Errorf("radius is %v, but must be from 0 to %v", c.Radius, MaxSize)
	case !(c.Mass >= 0 && c.Mass <= MaxMass):
		return fmt.Errorf("mass is %v, but must be from 0 to %v kg", c.Mass, MaxMass)
	case !(c.Drag >= 0 && c.Drag <= MaxSize):
		return fmt.Errorf("drag is %v, but must be from 0 to %v", c.Drag, MaxSize)
	case !(c.GravityScale >= -mostSpeed && c.GravityScale <= mostSpeed):
		return fmt.Errorf("gravityScale is %v, but must be finite and within %v", c.GravityScale, mostSpeed)
	case !isAmount(c.Lifetime):
		return fmt.Errorf("lifetime is %v, but must be finite and not negative", c.Lifetime)
	case c.Bounces < 0:
		return fmt.Errorf("bounces is %v, but must not be negative", c.Bounces)
	case !(c.Restitution >= 0 && c.Restitution <= 1):
		return fmt.Errorf("restitution is %v, but must be from 0 to 1", c.Restitution)
	}
	return nil
}

// Fire makes an object that is only a projectile, at a point in the world. Add
// a Shape or a Model to see it. It does not allocate.
func (p *Plugin) Fire(from geom.Vec3, c Projectile) ecs.Entity {
	return p.volley.spawner.Spawn(scene.At(from.X, from.Y, from.Z), c)
}

func (p *Plugin) openProjectiles() {
	w, v := p.app.World, &p.volley
	p.Projectiles = ecs.NewMap[Projectile](w)
	w.Require(p.Projectiles.ID(), ecs.IDOf[scene.Transform](w))
	ecs.OnAdd(w, func(e ecs.Entity, c *Projectile, _ *ecs.Commands) {
		c.setDefaults()
		p.refuseLocal(e, "Projectile")
	})
	v.spawner, v.all, v.fly = ecs.NewSpawner2[scene.Transform, Projectile](w), ecs.NewQuery(w, ecs.With[Projectile]()), p.flyLanes
	p.hooks.afterStep = append(p.hooks.afterStep, p.flyProjectiles)
	p.hooks.signal = append(p.hooks.signal, p.endProjectiles)

	var c Projectile
	c.setDefaults()
	registry.Component[Projectile](p.app.Registry).
		Doc("Flies an object as a bullet, an arrow or a grenade, with gravity and drag. It is destroyed when it hits something.").
		Default(c).Check((*Projectile).check).
		Signal("hit(other, impulse, point, normal)", "It has struck another object, with so many newton seconds. The normal points away from the other.").
		Signal("expire()", "Its lifetime is over, and it is about to be destroyed.").
		Class("Node")
}

// shot is the options of the service's fire. A pointer tells one that is left
// out from one that is 0.
type shot struct {
	Radius       float32    `doc:"Of the ball that is swept; by default a point." min:"0"`
	Mass         float32    `doc:"Kilograms, with which it pushes what it hits; by default 0." min:"0"`
	Drag         float32    `doc:"The air slows it by this times its speed squared." min:"0"`
	GravityScale *float32   `doc:"Multiplies gravity; by default 1."`
	Lifetime     *float32   `doc:"In seconds; by default 10." min:"0"`
	Owner        ecs.Entity `doc:"Who fires it, and is not hit."`
	Mask         *uint32    `doc:"The layers that it hits; by default all." carina:",bits"`
	Bounces      int        `doc:"How many times it bounces." min:"0"`
	Restitution  *float32   `doc:"The part of its speed with which it bounces back; by default 0.5." min:"0" max:"1"`
	Keep         bool       `doc:"Stay at the last hit, and not be destroyed."`
	FaceVelocity bool       `doc:"Turn the object's +Z the way that it flies."`
}

func (p *Plugin) fireShot(_ ecs.Entity, from, velocity geom.Vec3, s shot) (ecs.Entity, error) {
	c := Projectile{
		Velocity: velocity, Radius: s.Radius, Mass: s.Mass, Drag: s.Drag, Owner: s.Owner, Bounces: s.Bounces, Keep: s.Keep, FaceVelocity: s.FaceVelocity,
	}
	c.setDefaults()
	c.GravityScale, c.Lifetime = *cmp.Or(s.GravityScale, &c.GravityScale), *cmp.Or(s.Lifetime, &c.Lifetime)
	c.Mask, c.Restitution = *cmp.Or(s.Mask, &c.Mask), *cmp.Or(s.Restitution, &c.Restitution)
	if err := c.check(); err != nil {
		return ecs.Entity{}, err
	}
	return p.app.Registry.Place("", scene.At(from.X, from.Y, from.Z), c)
}
