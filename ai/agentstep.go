package ai

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

// flowing is a surface that knows the way to one goal from everywhere.
type flowing interface {
	surface
	// onward returns a point to walk straight towards from a walkable one, and
	// the metres from the latter to the goal. It is false where no way leads there.
	onward(at geom.Vec3) (towards geom.Vec3, remaining float32, ok bool)
	// goal returns where the ways end.
	goal() geom.Vec3
}

func (p *Plugin) openAgents() {
	p.Agents = ecs.NewMap[Agent](p.app.World)
	ecs.OnAdd(p.app.World, func(_ ecs.Entity, a *Agent, _ *ecs.Commands) { a.setDefaults() })
	registry.Component[Agent](p.app.Registry).Check((*Agent).check).Class("Node")
}
