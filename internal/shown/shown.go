// Package shown lets a feature correct where a frame draws an entity, when it knows
// better than the interpolation of its transform does.
package shown

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// Mover is a local resource that package scene fills in.
type Mover struct {
	// Move sets an entity's drawn transform, and brings its bounds and those of its
	// descendants along. It is for a system that runs alone after the scene's
	// interpolation, and lasts until the entity or an ancestor next moves.
	Move func(e ecs.Entity, to geom.Affine)
}
