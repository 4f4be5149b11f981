package pick

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// Obstacles is a local resource, by which a plugin that knows what is solid keeps
// follow cameras out of it.
type Obstacles struct {
	// Sweep, unless it is nil, returns the share of the way from one point to
	// another that a sphere can go, passing through one object and its subtree.
	// Frames call it, so it must leave the simulation alone.
	Sweep func(from, to geom.Vec3, radius float32, ignore ecs.Entity) float32
}
