package physics

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/solids"
	"github.com/carina-engine/carina/physics/internal/sim"
)

// openSolids offers the colliders' shapes to other features.
func (p *Plugin) openSolids() {
	p.hooks.reset = append(p.hooks.reset, func() { p.staticRevision++ })
	*solids.Of(p.app.World, p.app.Snapshots) = solids.Source{
		Revision: func() uint64 {
			p.sync()
			return p.staticRevision
		},
		Static: func(dst []solids.Solid) []solids.Solid {
			p.sync()
			for _, n := range p.units {
				if n != nil && n.kind == sim.Static {
					dst = p.appendSolids(dst, n, n.entity)
				}
			}
			return dst
		},
		Under: func(dst []solids.Solid, e ecs.Entity) []solids.Solid {
			p.sync()
			return p.solidsUnder(dst, e)
		},
	}
}

// appendSolids appends the parts of a unit that belong to the collider of e.
func (p *Plugin) appendSolids(dst []solids.Solid, n *node, e ecs.Entity) []solids.Solid {
	for i := range n.parts {
		if part := &n.parts[i]; part.key.Entity == e.Bits() && !part.def.Trigger {
			dst = append(dst, solids.Solid{Entity: e, Shape: part.def.Shape, Pose: p.sim.ColliderPose(part.id), Layers: part.def.Layers})
		}
	}
	return dst
}

func (p *Plugin) solidsUnder(dst []solids.Solid, e ecs.Entity) []solids.Solid {
	n := p.watcher.find(e)
	if n == nil {
		return dst
	}
	if n.owner != nil {
		dst = p.appendSolids(dst, n.owner, e)
	}
	for child := range p.app.World.Children(e) {
		dst = p.solidsUnder(dst, child)
	}
	return dst
}

// noteStatic moves the revision on if a unit is a static collider.
func (p *Plugin) noteStatic(n *node) {
	if n.id != 0 && n.kind == sim.Static {
		p.staticRevision++
	}
}
