package arena

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
)

// Input is what a player does in one tick. Its zero value does nothing.
type Input struct {
	// Move is along the world's X and Z. Beyond a length of 1 it counts as 1.
	Move geom.Vec2 `min:"-2" max:"2"`
	// Aim is the heading of an attack, in radians from +Z.
	Aim          float32 `min:"-4" max:"4"`
	Jump, Attack bool
	// Take puts the Tool in the hero's hand, unless it is in mid-swing.
	Take bool
	Tool Tool
	// Seen is the server's tick at which the player sees the others. [Open] sets it.
	Seen uint32
}

// Heading returns a direction as an [Input] has its Aim.
func Heading(direction geom.Vec3) float32 { return geom.Atan2(direction.X, direction.Z) }

// RunSpeed is in metres a second.
const RunSpeed = 5.5

const (
	jumpHeight = 1.35
	turnRate   = 13 // radians a second
	follow     = 8  // the ticks after a blow for which a hero keeps its aim
)

func newBody() physics.Character {
	return physics.Character{Acceleration: 45, AirAcceleration: 25, GravityScale: 2.2, Layers: heroLayer, Mask: levelLayer}
}

// step is run by the server, and ahead of it by the hero's owner.
func (ar *Arena) step(e ecs.Entity, in Input, dt float32) {
	s, body, t := ar.Stances.Get(e), ar.physics.Characters.Get(e), ar.scene.Transforms.Get(e)
	if s == nil || body == nil {
		return
	}
	if s.Down {
		in, s.Recovery = Input{}, 0
	}
	if s.Recovery > 0 {
		s.Recovery--
	}
	if s.Recovery == 0 && in.Take && in.Tool <= s.Best {
		s.Tool = in.Tool
	}
	attack := s.Tool.Attack()
	if s.Recovery == 0 && in.Attack {
		s.Recovery = attack.Period
		s.Swings++
	}

	way, age := geom.V3(in.Move.X, 0, in.Move.Y), attack.Period-s.Recovery
	way = way.Mul(1 / max(way.Len(), 1))
	switch {
	case age <= attack.Windup && in.Seen != 0: // a silent player keeps the last aim
		t.Rotation = geom.Euler(0, in.Aim, 0)
	case age > attack.Windup+follow && way.Len() > 0.01:
		t.Rotation = t.Rotation.RotateToward(geom.Euler(0, Heading(way), 0), turnRate*dt)
	}
	body.Walk = way.Mul(RunSpeed)
	if age <= attack.Windup+follow {
		body.Walk = body.Walk.Mul(0.6)
	}
	// A new body has yet to find the ground, and is not in the air for that.
	s.Airborne = !body.Grounded() && body.Velocity().Y != 0
	if in.Jump && body.Jump(jumpHeight) {
		s.Airborne = true
	}
	if age == attack.Windup && ar.strike != nil {
		ar.strike(e, in.Seen)
	}
}
