package physics

import (
	"cmp"
	"errors"
	"slices"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// jointKeeper keeps the sim's joints like the components. Joints that are asleep
// and untouched cost it nothing.
type jointKeeper struct {
	query   *ecs.Query
	since   ecs.Version
	due     []uint64 // to be looked at in this step
	waiting []uint64 // for a body, and so due in every step
	broke   []ecs.Entity
}

func (p *Plugin) openJoints() {
	w := p.app.World
	p.Joints = ecs.NewMap[Joint](w)
	w.Require(p.Joints.ID(), ecs.IDOf[scene.Transform](w))
	p.joints.query = ecs.NewQuery(w, ecs.Watch[Joint](), ecs.Watch[scene.Transform]())
	ecs.OnAdd(w, func(_ ecs.Entity, j *Joint, _ *ecs.Commands) { j.Axis = cmp.Or(j.Axis, geom.V3(0, 1, 0)) })
	ecs.OnRemove(w, func(e ecs.Entity, j *Joint, _ *ecs.Commands) {
		p.sim.RemoveJoint(e.Bits())
		if !j.last.acting || j.hold.key != e.Bits() {
			return
		}
		// A save made before the next step must know of this too.
		for _, body := range j.hold.bodies {
			if b := p.Bodies.Get(body); b != nil {
				b.Asleep, b.rest = false, 0
			}
		}
	})
	registry.Component[Joint](p.app.Registry).
		Doc("Ties a body to another, or to the world, at the place of its own object. Make it a child of its body.").
		Default(Joint{Axis: geom.V3(0, 1, 0)}).Check((*Joint).checkGiven).
		Method("attach()", "Mends it, and has it take hold in the next step with the bodies as they then stand.", p.AttachJoint).
		Signal("broke()", "Its force or torque has passed breakForce or breakTorque.").
		Class("Node")
	p.hooks.beforeStep = append(p.hooks.beforeStep, p.syncJoints)
	p.hooks.afterStep = append(p.hooks.afterStep, p.storeJoints)
	p.hooks.signal = append(p.hooks.signal, p.signalJoints)
	p.hooks.draw = append(p.hooks.draw, p.drawJoints)
	p.hooks.reset = append(p.hooks.reset, func() { p.joints.waiting, p.joints.since = p.joints.waiting[:0], 0 })
}

func (p *Plugin) syncJoints(systems.Tick) {
	k := &p.joints
	k.due = p.sim.TakeLooseJoints(append(k.due[:0], k.waiting...))
	for c := range k.query.Changed(&k.since) {
		for _, e := range c.Entities() {
			k.due = append(k.due, e.Bits())
		}
	}
	slices.Sort(k.due)
	k.waiting = k.waiting[:0]
	for _, key := range slices.Compact(k.due) {
		if e := ecs.EntityFromBits(key); p.Joints.Has(e) {
			p.syncJoint(e, p.Joints.Get(e))
		}
	}
}

// syncJoint changes nothing that is saved unless the joint or its bodies have
// changed, so it does not matter that a restore has it look at every joint.
func (p *Plugin) syncJoint(e ecs.Entity, j *Joint) {
	held, now := j.hold.bodies, jointSettings{}
	j.Broken = j.Broken || p.lostBody(j)
	err := j.check()
	if err == nil && !j.Broken {
		def, failure := p.holdBodies(e, j)
		if err = failure; err == nil {
			err = p.sim.SetJoint(e.Bits(), def)
		}
		if err == nil {
			now = j.settings()
		} else {
			p.joints.waiting = append(p.joints.waiting, e.Bits())
		}
	}
	if err != nil && !errors.Is(err, errLeftOut) {
		p.fail(e, "Joint", err)
	}
	if !now.acting {
		p.sim.RemoveJoint(e.Bits())
		j.unload()
	}
	if now != j.last {
		j.last = now
		p.wakeJoined(held)
		p.wakeJoined(j.hold.bodies)
	}
}

func (p *Plugin) wakeJoined(bodies [2]ecs.Entity) {
	for _, body := range bodies {
		if id, ok := p.bodyOf(body); ok {
			p.sim.Wake(id)
		}
	}
}

func (p *Plugin) storeJoints(systems.Tick) {
	k := &p.joints
	k.broke = k.broke[:0]
	for _, result := range p.sim.SolvedJoints() {
		e := ecs.EntityFromBits(result.Key)
		j := p.Joints.Get(e)
		j.state, j.Angle, j.Travel = *result.State, result.Angle, result.Travel
		j.Force, j.Torque = j.state.Force, j.state.Torque
		if j.BreakForce > 0 && j.Force.Len() > j.BreakForce || j.BreakTorque > 0 && j.Torque.Len() > j.BreakTorque {
			j.Broken = true
			k.broke, k.waiting = append(k.broke, e), append(k.waiting, result.Key)
		}
	}
	k.since = p.app.World.Checkpoint() // what the step wrote is no change
}

func (p *Plugin) signalJoints(systems.Tick) {
	for _, e := range p.joints.broke {
		if p.Joints.Has(e) && p.app.Registry.Heard(e) {
			p.emit(e, "broke")
		}
	}
}

// drawJoints marks both ends of each joint that acts, and its axis.
func (p *Plugin) drawJoints(lines *debugdraw.Lines) {
	color := geom.RGB(1, 0.5, 0)
	for e := range p.joints.query.Entities() {
		j := p.Joints.Read(e)
		if !j.last.acting || p.lostBody(j) {
			continue
		}
		var ends [2]geom.Vec3
		for side, body := range j.hold.bodies {
			end := p.frameOf(body).Mul(j.hold.frames[side])
			ends[side] = end.Position
			lines.Sphere(end.Position, 0.1, color)
			if side == 1 && j.Kind != FixedJoint && j.Kind != DistanceJoint {
				lines.Arrow(end.Position, end.Point(geom.V3(0.5, 0, 0)), color)
			}
		}
		lines.Line(ends[0], ends[1], color)
	}
}
