// Package solids lets a feature use the shapes of the colliders, which package
// physics keeps to itself.
package solids

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/snapshot"
)

// Solid is one shape of a collider that is no trigger, placed in the world.
type Solid struct {
	Entity ecs.Entity
	Shape  *collide.Shape
	Pose   collide.Pose
	Layers uint32
}

// Source is a world's way to its colliders as they are now. Its functions are
// nil without the physics plugin, and are for code that runs alone.
type Source struct {
	// Revision differs whenever what Static gives may have changed. It is not saved.
	Revision func() uint64
	// Static appends the solids that are part of no body, in no fixed order.
	Static func(dst []Solid) []Solid
	// Under appends the solids at and beneath an entity, also those of bodies.
	Under func(dst []Solid, e ecs.Entity) []Solid
}

// Of returns a world's source.
func Of(w *ecs.World, store *snapshot.Store) *Source {
	snapshot.Local[Source](store)
	return ecs.Resource[Source](w)
}
