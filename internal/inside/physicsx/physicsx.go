// Package physicsx is what package physics offers to the engine alone.
package physicsx

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/physics"
)

// Package physics documents each under the name in quotes.
var (
	AppendCharacter = inside.Borrow[func(p *physics.Plugin, b []byte, e ecs.Entity) []byte]("physics.appendCharacter")
	SetCharacter    = inside.Borrow[func(p *physics.Plugin, e ecs.Entity, state []byte) error]("physics.setCharacter")
	ReplayCharacter = inside.Borrow[func(p *physics.Plugin, e ecs.Entity, dt float32)]("physics.replayCharacter")
)
