// Package levelx is what package level offers to the engine alone.
package levelx

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/registry"
)

// Package level documents each under the name in quotes.
var (
	Inherited = inside.Borrow[func(p *level.Plugin, root ecs.Entity, e ecs.Entity) map[*registry.Member]any]("level.inherited")
)
