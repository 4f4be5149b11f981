package anim

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/rig"
)

// Travel is the root motion of one tick.
type Travel struct {
	Move geom.Vec3 `doc:"What to add to the object's position."`
	Turn float32   `doc:"Radians to turn it by afterwards, about its own Y."`
}

// Travel returns e's root motion in the last tick, whether it was applied or only
// reported.
func (p *Plugin) Travel(e ecs.Entity) Travel {
	if s := p.states.Read(e); s != nil {
		return s.Travel
	}
	return Travel{}
}

func (c *character) pinned() bool { return c.RootMotion != RootInPose && c.pin.Joint != rig.NoParent }

// carry adds a part of a pass to the tick's travel, which is in the model's space.
func (c *character) carry(s *stride, from, to float64) {
	var sum Travel
	for i, clip := range s.motion.clips {
		if share := s.shares[i]; share > 0 {
			move, turn := c.rig.Travel(clip, c.pin, s.motion.timeOf(i, from), s.motion.timeOf(i, to))
			sum = Travel{sum.Move.Add(move.Mul(share)), sum.Turn + float32(turn*share)}
		}
	}
	if s.turned != 0 {
		sum.Move = yaw(s.turned).Rotate(sum.Move)
	}
	all := &c.state.Travel
	all.Move, all.Turn, s.turned = all.Move.Add(sum.Move.Mul(s.weight)), all.Turn+float32(sum.Turn*s.weight), s.turned+sum.Turn
}

func yaw(radians float32) geom.Quat { return geom.AxisAngle(geom.V3(0, 1, 0), radians) }

// settleTravel brings the tick's travel into the space of the entity's parent.
func (c *character) settleTravel() {
	travel, transforms := &c.state.Travel, c.plugin.scene.Transforms
	if *travel == (Travel{}) || !transforms.Has(c.entity) {
		return
	}
	t := transforms.Read(c.entity)
	if travel.Move = t.Rotation.Rotate(travel.Move.Scale(t.Scale)); t.Scale.X*t.Scale.Z < 0 {
		travel.Turn = -travel.Turn
	}
	if c.RootMotion == RootApplied {
		t = transforms.Get(c.entity)
		if t.Position = t.Position.Add(travel.Move); travel.Turn != 0 {
			t.Rotation = t.Rotation.Mul(yaw(travel.Turn)).Normalize()
		}
	}
}
