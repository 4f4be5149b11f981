package physics

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

func (p *Plugin) register(r *registry.Registry) {
	w := r.World()
	w.Require(p.Colliders.ID(), ecs.IDOf[scene.Transform](w))
	w.Require(p.Bodies.ID(), ecs.IDOf[scene.Transform](w))
	ecs.OnAdd(w, func(_ ecs.Entity, c *Collider, _ *ecs.Commands) { c.setDefaults() })
	ecs.OnAdd(w, func(_ ecs.Entity, b *RigidBody, _ *ecs.Commands) { b.setDefaults() })
	registry.Component[Collider](r).Class("Node")
	registry.Component[RigidBody](r).Class("Node")
}
