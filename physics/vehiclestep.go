package physics

import (
	"cmp"
	"errors"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/drive"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const (
	// A sleeping vehicle looks at static ground once in so many ticks.
	glanceTicks = 8
	// Vehicles go to the workers in at most so many batches, of at least so many.
	vehicleBatches, vehicleBatch = 16, 4
)

// vehicles keeps nothing from tick to tick but memory.
type vehicles struct {
	all    *ecs.Query1[Vehicle]
	tyres  *ecs.Query1[Wheel]
	looks  ecs.Map[render.Shape]
	balls  map[float32]*collide.Shape // by radius
	used   bool
	listed []ecs.Entity
	rides  []ride

	dt      float32
	batches int
	scratch []sim.Scratch
	run     func(lo, hi int)
}

// ride is a vehicle in the course of a tick.
type ride struct {
	drive.Car
	entity ecs.Entity
	body   sim.BodyID
	filter sim.Filter
	frame  frame
	center geom.Vec3
	asleep bool
	stamp  digest
	last   uint64  // the stamp of the last step
	mounts []mount // beside the car's wheels
}

func (p *Plugin) openVehicles() {
	r, w, vs := p.app.Registry, p.app.World, &p.vehicles
	p.Vehicles, p.Wheels, vs.looks = ecs.NewMap[Vehicle](w), ecs.NewMap[Wheel](w), ecs.NewMap[render.Shape](w)
	w.Require(p.Vehicles.ID(), p.Bodies.ID(), p.Colliders.ID())
	w.Require(p.Wheels.ID(), ecs.IDOf[scene.Transform](w))
	ecs.OnAdd(w, func(e ecs.Entity, v *Vehicle, _ *ecs.Commands) {
		v.setDefaults()
		vs.used = true
	})
	ecs.OnAdd(w, func(e ecs.Entity, wheel *Wheel, _ *ecs.Commands) {
		wheel.setDefaults()
		vs.used = !p.refuseLocal(e, "Wheel") || vs.used
	})
	ecs.OnRemove(w, func(e ecs.Entity, _ *Vehicle, _ *ecs.Commands) {
		if b := p.Bodies.Get(e); b != nil {
			b.Asleep = false // nothing else knows that its wheels held it
		}
	})
	var vehicle Vehicle
	var wheel Wheel
	vehicle.setDefaults()
	wheel.setDefaults()
	const doc = "A car on its Wheel children, with an engine, gears, steering and brakes. It faces +Z."
	registry.Component[Vehicle](r).Doc(doc).Default(vehicle).Check((*Vehicle).check)
	r.AddClass(registry.Class{Name: "Vehicle", Doc: doc, Base: "RigidBody", Components: []string{"Vehicle", "Collider"}})
	registry.Component[Wheel](r).Doc("A sprung wheel of the Vehicle that is its parent, which lifts, steers and spins it.").
		Default(wheel).Check((*Wheel).check).Class("Node")

	vs.run = p.rollBatches
	p.hooks.beforeStep = append(p.hooks.beforeStep, p.driveVehicles)
	p.hooks.afterStep = append(p.hooks.afterStep, p.showVehicles)
	p.hooks.reset = append(p.hooks.reset, func() { vs.used = true })
	p.hooks.draw = append(p.hooks.draw, p.drawWheels)
}

// driveVehicles gives the bodies their wheels' forces for this step.
func (p *Plugin) driveVehicles(t systems.Tick) {
	vs := &p.vehicles
	if vs.rides = vs.rides[:0]; !vs.used {
		return
	}
	p.listVehicles()
	for _, e := range vs.listed {
		if p.dozes(e, t.Number) {
			continue
		}
		vs.rides = slices.Grow(vs.rides, 1)[:len(vs.rides)+1]
		if !p.board(&vs.rides[len(vs.rides)-1], e) {
			vs.rides = vs.rides[:len(vs.rides)-1]
		}
	}
	vs.dt, vs.batches = t.Dt, min((len(vs.rides)+vehicleBatch-1)/vehicleBatch, vehicleBatches)
	if missing := vs.batches - len(vs.scratch); missing > 0 {
		vs.scratch = append(vs.scratch, make([]sim.Scratch, missing)...)
	}
	t.For(vs.batches, 1, vs.run)
	for i := range vs.rides {
		if r := &vs.rides[i]; !r.asleep {
			p.pushRide(r)
		}
	}
}

// listVehicles lists them in an order that no table decides, and reports the
// wheels that have none.
func (p *Plugin) listVehicles() {
	w, vs := p.app.World, &p.vehicles
	if vs.all == nil {
		vs.all, vs.tyres = ecs.NewQuery1[Vehicle](w, ecs.ReadOnly[Vehicle]()), ecs.NewQuery1[Wheel](w, ecs.ReadOnly[Wheel]())
	}
	vs.listed = vs.listed[:0]
	for e := range vs.all.Each() {
		vs.listed = append(vs.listed, e)
	}
	slices.SortFunc(vs.listed, func(a, b ecs.Entity) int { return cmp.Compare(a.Index(), b.Index()) })
	for e, wheel := range vs.tyres.Each() {
		// One that has come off a vehicle is no mistake.
		if !wheel.mounted && !p.Vehicles.Has(w.Parent(e)) {
			p.fail(e, "Wheel", errors.New("its parent must be a Vehicle"))
		}
	}
}

// undisturbed reports whether a body is asleep, and has no push that will wake it.
func (b *RigidBody) undisturbed() bool {
	var zero geom.Vec3
	return b.Asleep && b.Velocity == zero && b.AngularVelocity == zero && b.force == zero && b.torque == zero
}

// dozes reports whether a vehicle sleeps through a tick without a look.
func (p *Plugin) dozes(e ecs.Entity, tick uint64) bool {
	v := p.Vehicles.Read(e)
	return p.Bodies.Read(e).undisturbed() && v.fixed && v.Throttle == 0 && geom.Clamp(v.Steer, -1, 1) == v.state.Steering && (tick+uint64(e.Index()))%glanceTicks != 0
}

// board fills in a ride from the components, and reports whether it can go.
func (p *Plugin) board(r *ride, e ecs.Entity) bool {
	v, b, solid := p.Vehicles.Read(e), p.Bodies.Read(e), p.Colliders.Read(e)
	if !v.complete { // it has been overwritten
		p.Vehicles.Get(e).setDefaults()
	}
	if err := v.check(); err != nil {
		p.fail(e, "Vehicle", err)
		return false
	}
	id, ok := p.bodyOf(e)
	if !ok || b.Kinematic {
		return false
	}
	state, mass := p.sim.State(id), p.sim.Mass(id)
	*r = ride{
		entity: e, body: id, frame: p.frameOf(e), center: p.sim.Center(id), asleep: b.undisturbed(), last: v.stamp, mounts: r.mounts[:0],
		filter: sim.Filter{Skip: id, Mask: solid.Mask, Layers: solid.Layers},
		Car: drive.Car{
			Body: drive.Body{Mass: mass, Rotation: state.Pose.Rotation, Velocity: state.Velocity, Spin: state.Spin, Gravity: p.sim.Gravity.Mul(b.GravityScale)},
			Controls: drive.Controls{
				Throttle: geom.Clamp(v.Throttle, -1, 1), Steer: geom.Clamp(v.Steer, -1, 1), Brake: geom.Clamp(v.Brake, 0, 1), Handbrake: v.Handbrake,
			},
			Engine: drive.Engine{Power: cmp.Or(v.Power, 100*mass), TopSpeed: v.TopSpeed, Gears: int32(v.Gears), Torque: v.TorqueCurve},
			State:  v.state, Wheels: r.Wheels[:0],
			MaxSteer: v.SteerAngle, Brakes: v.Braking, Drag: v.Drag, AntiRoll: v.AntiRoll, Lean: v.Lean, Leveling: v.Leveling, Assist: !v.NoAssist,
		},
	}
	r.InverseMass, r.InverseInertia = p.sim.Response(id)
	r.Acceleration = r.Gravity.Add(state.Force.Mul(1 / mass)).Scale(r.InverseMass.Mul(mass))
	r.stamp = r.stamp.vector(r.Gravity).floats(r.Brake, r.Brakes, oneIf(r.Handbrake), oneIf(r.Assist))
	p.mountWheels(r, v)
	return true
}

func oneIf(on bool) float32 {
	if on {
		return 1
	}
	return 0
}

// rollBatches runs on the workers, and writes only rides.
func (p *Plugin) rollBatches(lo, hi int) {
	vs := &p.vehicles
	for i := lo * len(vs.rides) / vs.batches; i < hi*len(vs.rides)/vs.batches; i++ {
		r := &vs.rides[i]
		for j := range r.Wheels {
			p.feel(&vs.scratch[lo], r, &r.Wheels[j], &r.mounts[j], vs.dt)
		}
		if r.asleep = r.asleep && r.Throttle == 0 && r.Steer == r.Steering && uint64(r.stamp) == r.last; !r.asleep {
			r.Step(vs.dt)
		}
	}
}

// pushRide hands a ride's forces to its body and to what it drives on.
func (p *Plugin) pushRide(r *ride) {
	if !r.Force.IsFinite() || !r.Torque.IsFinite() {
		p.fail(r.entity, "Vehicle", errors.New("its wheels' forces are not finite"))
		r.asleep = true
		return
	}
	restless := r.Throttle != 0 || r.Steer != r.Steering || r.Revs > 1.02*drive.Idle
	for i := range r.Wheels {
		w, m := &r.Wheels[i], &r.mounts[i]
		if w.Load == 0 {
			continue
		}
		restless = restless || w.Slip > 0
		mass := p.sim.Mass(m.hit.Body)
		if restless = restless || mass > 0 || w.Ground.Velocity != (geom.Vec3{}); mass > 0 {
			// A wheel takes its ground to be immovable. A light body is spared
			// the share of the force that would shoot it away.
			down := w.Ground.Normal.Mul(w.Load)
			force := down.Mul(min(bearable*mass/r.Mass, 1)).Add(w.Force.Sub(down).Mul(min(mass/r.Mass, 1)))
			p.sim.Bear(m.hit.Body, force.Neg(), force.Cross(m.hit.Point.Sub(p.sim.Center(m.hit.Body))), true)
		}
	}
	p.sim.Bear(r.body, r.Force, r.Torque, restless)
}

// bearable is how many times its own weight a body is pressed with, at most.
const bearable = 10

// showVehicles writes what the step did to the vehicles and their wheels.
func (p *Plugin) showVehicles(t systems.Tick) {
	for i := range p.vehicles.rides {
		r := &p.vehicles.rides[i]
		if r.asleep {
			continue
		}
		v := p.Vehicles.Get(r.entity)
		v.state, v.stamp = r.State, uint64(r.stamp)
		v.Speed, v.RPM, v.Gear, v.Grounded, v.fixed = r.Speed, r.Revs*v.Redline, int(r.Gear), false, true
		now := p.sim.State(r.body)
		if now.Asleep {
			v.Speed = 0
		}
		for j := range r.Wheels {
			w, m := &r.Wheels[j], &r.mounts[j]
			if w.Load > 0 {
				point := r.center.Add(w.Arm)
				w.Settle(shift(r.frame.Pose, now.Pose, point).Sub(shift(m.groundPose, p.sim.State(m.hit.Body).Pose, point)))
				v.Grounded, v.fixed = true, v.fixed && p.sim.Body(m.hit.Body).Kind == sim.Static
			}
			p.showWheel(r, w, m, t.Dt)
		}
	}
}

// shift returns how far a point of a body has moved. It adds differences, which
// are exact for a body that is still, however far out.
func shift(from, to collide.Pose, point geom.Vec3) geom.Vec3 {
	local := from.Local(point)
	return to.Position.Sub(from.Position).Add(to.Rotation.Rotate(local).Sub(from.Rotation.Rotate(local)))
}
