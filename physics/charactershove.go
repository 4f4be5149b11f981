package physics

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics/internal/mover"
	"github.com/carina-engine/carina/physics/internal/sim"
)

// coasting returns the velocity that a character has apart from its walk and
// its fall, which is the one that bodies meet.
func (c *Character) coasting() geom.Vec3 {
	return c.groundVelocity.Add(limited(c.drift, characterSpeed))
}

// yield returns how its proxy gives way. Its feet hold as hard as they brake,
// and not at all while it is sliding or thrown.
func (c *Character) yield() sim.Yield {
	y := sim.Yield{Mass: c.Mass, Braced: c.braced}
	if c.drift == (geom.Vec3{}) {
		y.Grip = driftBrake * c.Mass
	}
	return y
}

// takeShove gives a character what the step did to its proxy.
func (p *Plugin) takeShove(s *stride, dt float32) {
	c, state := s.c, p.sim.State(s.x.body)
	if s.blow = level(state.Velocity.Sub(c.coasting())); s.blow != (geom.Vec3{}) {
		c.drift = limited(c.drift, characterSpeed).Add(s.blow)
		s.shove = limited(level(state.Pose.Position.Sub(s.x.feet).Sub(c.groundVelocity.Mul(dt))), characterSpeed*dt)
	}
}

// keepShove leaves a blow to a manual character's next step, in which the drift
// moves it, and which finds whether there is a wall that way.
func (s *stride) keepShove() {
	if s.blow != (geom.Vec3{}) {
		s.c.braced, s.shove = s.blow.Normalize(), geom.Vec3{}
	}
}

// brace notes a wall that a blow has driven it against, for as long as that is there.
func (c *Character) brace(blow geom.Vec3, r *mover.Result) {
	for _, way := range [...]geom.Vec3{blow.Normalize(), c.braced} {
		if way != (geom.Vec3{}) && r.Clip(way).Len() < 0.5 {
			c.braced = way
			return
		}
	}
	c.braced = geom.Vec3{}
}
