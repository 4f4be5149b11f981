package physics

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/drive"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/scene"
)

const (
	// A wheel climbs what is no steeper than this cosine to the body's up, and
	// is not caught by what is beside it.
	leastUpward, mostSideways = 0.3, 0.7
	// A body is loose if it has less than this share of the vehicle's mass.
	looseShare = 0.02
	mostBalls  = 256
)

// mount is what a tick knows of a wheel beside its physics.
type mount struct {
	entity ecs.Entity
	rest   collide.Pose // in the vehicle's own space
	ball   *collide.Shape
	grip   float32

	hit        sim.CastHit
	ground     ecs.Entity // the hit's body
	groundPose collide.Pose
}

// restPose returns where the game has placed a wheel.
func (w *Wheel) restPose(t *scene.Transform) collide.Pose {
	rest := collide.Pose{Position: t.Position, Rotation: t.Rotation}
	if w.mounted && t.Position.Y == w.shownY {
		rest.Position.Y = w.restY
	}
	if w.mounted && t.Rotation == w.shown {
		rest.Rotation = w.rest
	}
	return rest
}

// wheelRadius returns a wheel's radius in the world.
func (p *Plugin) wheelRadius(e ecs.Entity, w *Wheel, vehicle frame) float32 {
	size := geom.V3(1, 1, 1).Mul(2 * cmp.Or(w.Radius, defaultWheelRadius))
	if look := p.vehicles.looks.Read(e); look != nil && w.Radius == 0 {
		size = look.Size
	}
	// Whichever way it is turned, two of its three sizes are the diameter.
	size = size.Scale(p.scene.Transforms.Read(e).Scale).Abs()
	middle := max(min(size.X, size.Y), min(max(size.X, size.Y), size.Z))
	return middle / 2 * vehicle.scale.Abs().Y
}

// mountWheels adds a vehicle's wheels to its ride, but for those with bad values.
func (p *Plugin) mountWheels(r *ride, v *Vehicle) {
	center := r.frame.Local(r.center)
	foremost, hindmost := float32(-math.MaxFloat32), float32(math.MaxFloat32)
	for e := range p.app.World.Children(r.entity) {
		w := p.Wheels.Read(e)
		if w == nil || e.IsLocal() {
			continue
		}
		if !w.complete { // it has been overwritten
			p.Wheels.Get(e).setDefaults()
		}
		m, radius := mount{entity: e, rest: w.restPose(p.scene.Transforms.Read(e)), grip: w.Grip}, p.wheelRadius(e, w, r.frame)
		err := cmp.Or(w.check(), checkSettings(setting{"its radius in the world", radius, 0.001, 1000}))
		if err == nil && (!isNear(m.rest.Position) || !m.rest.Rotation.IsFinite()) {
			err = fmt.Errorf("it is at %v and turned by %v, but must be finite and within %v m", m.rest.Position, m.rest.Rotation, MaxSize)
		}
		if err == nil {
			m.ball, err = p.vehicles.ball(radius)
		}
		if err != nil {
			p.fail(e, "Wheel", err)
			continue
		}
		rest := m.rest.Position.Scale(r.frame.scale).Sub(center)
		foremost, hindmost = max(foremost, rest.Z), min(hindmost, rest.Z)
		r.mounts = append(r.mounts, m)
		r.Wheels = append(r.Wheels, drive.Wheel{
			Rest: rest, Radius: radius, Travel: w.Travel * r.frame.scale.Abs().Y, Frequency: w.Frequency, Damping: w.DampingRatio, WheelState: w.state,
		})
		r.stamp = r.stamp.vector(m.rest.Position).floats(radius, w.Travel, w.Frequency)
	}
	for i := range r.Wheels {
		w := &r.Wheels[i]
		// A middle axle counts as a rear one.
		front := w.Rest.Z > geom.Lerp(hindmost, foremost, 0.55)
		w.Driven = v.Drive == AllWheelDrive || front == (v.Drive == FrontWheelDrive)
		w.Steered = v.Steered == AllSteered || front == (v.Steered == FrontSteered)
		w.Parking = !front
	}
}

func (vs *vehicles) ball(radius float32) (*collide.Shape, error) {
	if ball := vs.balls[radius]; ball != nil {
		return ball, nil
	}
	if vs.balls == nil || len(vs.balls) == mostBalls {
		vs.balls = map[float32]*collide.Shape{}
	}
	ball, err := collide.NewSphere(radius)
	vs.balls[radius] = ball
	return ball, err
}

// feel finds a wheel's ground. A ball rolls over edges and gaps as a wheel
// does, but is wider; where it meets a wall, a ray takes its place.
func (p *Plugin) feel(s *sim.Scratch, r *ride, w *drive.Wheel, m *mount, dt float32) {
	up, arm := r.Rotation.Rotate(geom.V3(0, 1, 0)), r.Rotation.Rotate(w.Rest)
	// From above the bump stop, to as far down as the wheel may come in this step.
	top := w.Travel + w.Radius/2
	from := r.center.Add(arm).Add(up.Mul(top))
	reach := top + drive.Droop(w.Frequency) + float32((max(-r.Velocity.Dot(up), 0)+2)*dt)
	hit, found := p.sim.Cast(s, m.ball, collide.Pose{Position: from, Rotation: geom.QuatIdentity()}, up.Neg(), reach, r.filter)
	if across := hit.Normal.Dot(r.Rotation.Rotate(geom.V3(1, 0, 0))); found && (hit.Normal.Dot(up) < leastUpward || max(across, -across) > mostSideways) {
		hit, found = p.sim.Ray(s, from, up.Neg(), reach+w.Radius, r.filter)
		hit.Distance, found = hit.Distance-w.Radius, found && hit.Normal.Dot(up) >= leastUpward
	}
	if !found {
		return
	}
	lift := top - hit.Distance
	m.hit, m.ground, m.groundPose = hit, ecs.EntityFromBits(p.sim.BodyKey(hit.Body)), p.sim.State(hit.Body).Pose
	w.Ground = drive.Ground{
		Found: true, Lift: lift, Normal: hit.Normal, Arm: arm.Add(up.Mul(lift)).Sub(hit.Normal.Mul(w.Radius)),
		Velocity: p.sim.VelocityAt(hit.Body, hit.Point), Friction: m.grip * p.sim.Collider(hit.Collider).Friction / defaultFriction,
	}
	if mass := p.sim.Mass(hit.Body); mass > 0 {
		w.Ground.Loose = mass < looseShare*r.Mass
	}
	at := p.sim.ColliderPose(hit.Collider)
	r.stamp = r.stamp.word(hit.Key.Entity).vector(at.Position).floats(at.Rotation.X, at.Rotation.Y, at.Rotation.Z, w.Ground.Friction).vector(w.Ground.Velocity)
	// Reshaped ground shows only in the lift.
	if moved := max(lift, -drive.Droop(w.Frequency)) - w.Lift; lift < w.Travel && max(moved, -moved) > 0.005 {
		r.asleep = false
	}
}

// showWheel writes a wheel's component, and lifts, steers and spins it.
func (p *Plugin) showWheel(r *ride, from *drive.Wheel, m *mount, dt float32) {
	w, t := p.Wheels.Get(m.entity), p.scene.Transforms.Get(m.entity)
	w.state, w.Grounded, w.Load, w.Slip, w.Lift, w.Contact = from.WheelState, from.Load > 0, from.Load, from.Slip, from.Lift, Hit{}
	if w.Grounded {
		w.Contact = Hit{Entity: ecs.EntityFromBits(m.hit.Key.Entity), Body: m.ground, Point: m.hit.Point, Normal: m.hit.Normal, Distance: from.Radius}
	}
	w.spin = float32(math.Remainder(float64(w.spin+from.Rim*dt/from.Radius), 2*math.Pi))
	turn := geom.AxisAngle(geom.V3(0, 1, 0), from.Angle).Mul(geom.AxisAngle(geom.V3(1, 0, 0), w.spin))
	t.Position.Y, t.Rotation = m.rest.Position.Y+from.Lift/r.frame.scale.Y, mirrored(turn, r.frame.scale).Mul(m.rest.Rotation)
	w.restY, w.shownY, w.rest, w.shown, w.mounted = m.rest.Position.Y, t.Position.Y, m.rest.Rotation, t.Rotation, true
}

// drawWheels outlines each wheel: green while it grips, red in a skid and grey
// in the air.
func (p *Plugin) drawWheels(lines *debugdraw.Lines) {
	if p.vehicles.tyres == nil {
		return
	}
	for e, w := range p.vehicles.tyres.Each() {
		color := geom.RGB(0.6, 0.6, 0.6)
		if w.Slip > 0 {
			color = geom.RGB(1, 0.2, 0.2)
		} else if w.Grounded {
			color = geom.RGB(0.2, 1, 0.3)
		}
		hub := p.frameOf(e).Position
		lines.Sphere(hub, p.wheelRadius(e, w, p.frameOf(p.app.World.Parent(e))), color)
		if w.Grounded {
			lines.Line(hub, w.Contact.Point, color)
		}
	}
}
