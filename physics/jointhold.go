package physics

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/physics/internal/solve"
)

// jointHold is where a joint has taken hold. Its pairs are other, then body.
type jointHold struct {
	bodies [2]ecs.Entity   // the second is zero until it has
	frames [2]collide.Pose // in each body's frame, with the axis as X
	far    geom.Vec3       // the OtherAnchor that the first frame is at
	length float32         // of a distance joint

	// What it was worked out from. A change makes it take hold anew.
	kind     JointKind
	named    [2]ecs.Entity
	axis     geom.Vec3
	position geom.Vec3
	rotation geom.Quat
	// The bits of the joint's own handle and of its bodies'. A clone keeps these,
	// while its handles come to mean the copies.
	key  uint64
	keys [2]uint64
}

// errLeftOut marks a body that has a fault of its own, which is reported there.
var errLeftOut = errors.New("a body is left out of the simulation")

// AttachJoint mends a joint, and has it take hold in the next step with the
// bodies as they then stand. Call it after moving one of them on purpose.
func (p *Plugin) AttachJoint(e ecs.Entity) {
	j := p.Joints.Get(e)
	if j == nil {
		panic(fmt.Sprintf("physics: %s has no Joint; add one first", p.app.Registry.Describe(e)))
	}
	j.hold, j.Broken, j.Angle, j.Travel = jointHold{}, false, 0, 0
}

// unload forgets the joint's forces.
func (j *Joint) unload() {
	j.state, j.Force, j.Torque = sim.JointState{JointState: solve.JointState{Angle: j.Angle}}, geom.Vec3{}, geom.Vec3{}
}

// lostBody reports whether a body that the joint holds or names is destroyed.
func (p *Plugin) lostBody(j *Joint) bool {
	dead := func(e ecs.Entity) bool { return !e.IsZero() && !p.app.World.Alive(e) }
	h := &j.hold
	return dead(j.Body) || dead(j.Other) || h.named == [2]ecs.Entity{j.Other, j.Body} && (dead(h.bodies[0]) || dead(h.bodies[1]))
}

// holdBodies returns the sim's joint, after taking hold if that is due.
func (p *Plugin) holdBodies(e ecs.Entity, j *Joint) (def sim.Joint, err error) {
	h, place := &j.hold, p.scene.Transforms.Read(e)
	alike := !h.bodies[1].IsZero() && h.kind == j.Kind && h.named == [2]ecs.Entity{j.Other, j.Body}
	moved := h.bodies[1] != e && h.bodies[0] != e && (h.position != place.Position || h.rotation != place.Rotation)
	// The frames of a clone are good only if both bodies were cloned with it.
	strayed := h.key != e.Bits() && (h.keys[0] == h.bodies[0].Bits() || h.keys[1] == h.bodies[1].Bits())
	// A rod without a length is refused, and is measured again once it is given one.
	unmeasured := h.far != j.OtherAnchor && h.length == 0 && !j.last.acting
	if !alike || unmeasured || moved || strayed || h.axis != j.Axis {
		if err := p.takeHold(e, j, alike); err != nil {
			return def, err
		}
	}
	h.key, h.keys = e.Bits(), [2]uint64{h.bodies[0].Bits(), h.bodies[1].Bits()}
	if h.far != j.OtherAnchor {
		h.frames[0], h.far = p.farEnd(j, h.bodies[0]), j.OtherAnchor
	}
	def = sim.Joint{Frames: h.frames, Rules: j.settings().rules, Collide: j.Collide, State: j.state}
	for side, body := range h.bodies {
		var ok bool
		if def.Bodies[side], ok = p.bodyOf(body); !ok && !body.IsZero() {
			return def, errLeftOut
		}
	}
	if j.Kind == DistanceJoint && def.Rules.Limited && def.Rules.Max == 0 {
		return def, errors.New("a rod's ends are at one place; set otherAnchor, or use a ball joint")
	}
	return def, nil
}

// takeHold fixes the joint's frames where its bodies are. With keep, its angle
// or travel goes on from what it was.
func (p *Plugin) takeHold(e ecs.Entity, j *Joint, keep bool) error {
	place, own := p.scene.Transforms.Read(e), p.frameOf(e)
	if err := own.check(); err != nil {
		return err
	}
	h := jointHold{kind: j.Kind, named: [2]ecs.Entity{j.Other, j.Body}, axis: j.Axis, position: place.Position, rotation: place.Rotation}
	ends := h.named
	if ends[1].IsZero() {
		ends[1] = e
	}
	var ids [2]sim.BodyID
	for side, end := range ends {
		if end.IsZero() {
			continue
		}
		body, err := p.jointBody(end, side == 1)
		if err != nil {
			return err
		}
		var ok bool
		if ids[side], ok = p.bodyOf(body); !ok {
			return errLeftOut
		}
		h.bodies[side] = ecs.EntityFromBits(p.sim.BodyKey(ids[side]))
	}
	if h.bodies[0] == h.bodies[1] {
		return fmt.Errorf("both of its ends are on %s; set body or other to another", p.app.Registry.Describe(h.bodies[1]))
	}

	axis := j.Axis.Scale(signs(own.scale)).Normalize()
	if axis == (geom.Vec3{}) {
		axis = geom.V3(0, 1, 0)
	}
	x := geom.V3(1, 0, 0)
	anchor := collide.Pose{Position: own.Position, Rotation: own.Rotation.Mul(geom.RotationBetween(x, axis)).Normalize()}
	h.frames = [2]collide.Pose{anchor, anchor}
	if !keep {
		j.Angle, j.Travel = 0, 0
	} else if j.Kind != DistanceJoint {
		h.frames[0] = anchor.Mul(collide.Pose{Position: x.Mul(-j.Travel), Rotation: geom.AxisAngle(x, -j.Angle)})
	}
	for side, id := range ids {
		if id != 0 {
			h.frames[side] = p.frameOf(h.bodies[side]).Relative(h.frames[side])
		}
	}
	if j.Kind == DistanceJoint {
		h.frames[0], h.far = p.farEnd(j, h.bodies[0]), j.OtherAnchor
		j.Travel = anchor.Position.Distance(p.farPoint(j))
		if j.Travel >= shortestSpan {
			h.length = j.Travel
		}
	}
	if j.MotorSpeed != 0 && j.MotorForce == 0 {
		p.app.Log.Warn(p.app.Registry.Describe(e) + ": Joint: motorSpeed does nothing until motorForce is above 0")
	}
	j.hold, j.last = h, jointSettings{}
	j.unload()
	return nil
}

// jointBody returns the body that an end of a joint means.
func (p *Plugin) jointBody(end ecs.Entity, mustMove bool) (ecs.Entity, error) {
	for e := end; !e.IsZero(); e = p.app.World.Parent(e) {
		if _, solid := p.bodyOf(e); p.Bodies.Has(e) || !mustMove && (solid || p.Colliders.Has(e)) {
			return e, nil
		}
	}
	name := p.app.Registry.Describe(end)
	if mustMove {
		return end, fmt.Errorf("there is no RigidBody at or above %s; put the joint under its body, or set body", name)
	}
	return end, fmt.Errorf("there is no RigidBody or Collider at or above %s; leave other out for the world", name)
}

// farEnd returns a distance joint's other anchor in the frame of its body.
func (p *Plugin) farEnd(j *Joint, body ecs.Entity) collide.Pose {
	return collide.Pose{Position: p.frameOf(body).Local(p.farPoint(j)), Rotation: geom.QuatIdentity()}
}

func (p *Plugin) farPoint(j *Joint) geom.Vec3 {
	other := p.frameOf(j.Other)
	return other.Point(j.OtherAnchor.Scale(other.scale))
}
