package sim

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/solve"
)

// The masses whose inverses and inertias stay well within a float32.
const (
	minMass = 1e-9
	maxMass = 1e15
)

// weigh works out a body's mass properties from its colliders. A dynamic body
// with nothing solid is as a ball of 1 kg and 1 m across.
func (w *World) weigh(b *body) {
	b.mass, b.localCenter, b.inverseInertia, b.outer, b.inner = 0, geom.Vec3{}, solve.Symmetric{}, 0, Extent
	b.lever = 0
	if b.Kind == Static || !b.used {
		return
	}
	var total float32
	if b.Kind == Dynamic {
		for _, id := range b.colliders {
			total += w.colliders[id].weight()
		}
		for _, id := range b.colliders {
			if c := &w.colliders[id]; c.weight() > 0 {
				b.localCenter = b.localCenter.Add(c.Local.Point(c.Shape.Mass().Center).Mul(c.weight() / total))
			}
		}
	}
	var inertia solve.Symmetric // for each kilogram
	for _, id := range b.colliders {
		if c := &w.colliders[id]; total > 0 && c.weight() > 0 {
			inertia = inertia.Add(scaled(c.inertiaAbout(b.localCenter), c.weight()/total))
		}
	}
	if b.Kind == Dynamic {
		b.localCenter = b.localCenter.Add(b.CenterOffset)
		if total == 0 {
			total, inertia = 1, solve.Symmetric{XX: 0.1, YY: 0.1, ZZ: 0.1}
		}
		if b.mass = b.Mass; b.mass == 0 {
			b.mass = geom.Clamp(total, minMass, maxMass)
		}
		b.inverseInertia = scaled(inertia.Inverse(), 1/b.mass)
	}
	for _, id := range b.colliders {
		c := &w.colliders[id]
		far := c.Local.Position.Distance(b.localCenter)
		b.outer = max(b.outer, far+c.Shape.OuterRadius())
		if c.Shape.Kind() != collide.Sphere {
			far += c.Shape.OuterRadius()
		}
		b.lever = max(b.lever, far)
		b.inner = min(b.inner, c.inner)
	}
}

func (c *collider) weight() float32 {
	if c.Trigger {
		return 0
	}
	return min(float32(c.Density*c.Shape.Mass().Mass), 1e30)
}

// inertiaAbout returns the inertia of a kilogram of the collider about a point
// in its body's frame.
func (c *collider) inertiaAbout(point geom.Vec3) solve.Symmetric {
	m := c.Shape.Mass()
	i := &m.Inertia
	own := scaled(solve.Symmetric{XX: i[0][0], YY: i[1][1], ZZ: i[2][2], XY: i[0][1], XZ: i[0][2], YZ: i[1][2]}, 1/m.Mass)
	d := c.Local.Point(m.Center).Sub(point)
	s := d.Scale(d)
	return own.Rotated(c.Local.Rotation.Normalize()).Add(solve.Symmetric{
		XX: s.Y + s.Z, YY: s.X + s.Z, ZZ: s.X + s.Y,
		XY: -float32(d.X * d.Y), XZ: -float32(d.X * d.Z), YZ: -float32(d.Y * d.Z),
	})
}

func scaled(m solve.Symmetric, s float32) solve.Symmetric {
	return solve.Symmetric{
		XX: float32(m.XX * s), YY: float32(m.YY * s), ZZ: float32(m.ZZ * s),
		XY: float32(m.XY * s), XZ: float32(m.XZ * s), YZ: float32(m.YZ * s),
	}
}

// unlocked returns v without the components that the three lowest locks name.
func unlocked(v geom.Vec3, locks Locks) geom.Vec3 {
	if locks&LockX != 0 {
		v.X = 0
	}
	if locks&LockY != 0 {
		v.Y = 0
	}
	if locks&LockZ != 0 {
		v.Z = 0
	}
	return v
}

// response returns the inverse mass and inertia in world axes.
func (b *body) response() (geom.Vec3, solve.Symmetric) {
	if b.Kind != Dynamic {
		return geom.Vec3{}, solve.Symmetric{}
	}
	m, i := 1/b.mass, b.inverseInertia.Rotated(b.Pose.Rotation.Normalize())
	if b.Locks >= LockTurnX {
		i = i.Locked(b.Locks&LockTurnX != 0, b.Locks&LockTurnY != 0, b.Locks&LockTurnZ != 0)
	}
	return unlocked(geom.V3(m, m, m), b.Locks), i
}

// arm returns the way from the body's origin to its centre of mass.
func (b *body) arm() geom.Vec3 {
	if b.localCenter == (geom.Vec3{}) {
		return geom.Vec3{}
	}
	return b.axes.out(b.localCenter)
}

// Mass returns a dynamic body's mass, and 0 for any other.
func (w *World) Mass(id BodyID) float32 { return w.body(id).mass }

// Center returns a body's centre of mass in the world; unless the body is
// dynamic, that is its origin.
func (w *World) Center(id BodyID) geom.Vec3 {
	b := w.body(id)
	return b.Pose.Position.Add(b.arm())
}

// Response returns how a body yields to impulses: its inverse mass along each
// world axis and its inverse inertia, locks included. Both are zero unless it
// is dynamic.
func (w *World) Response(id BodyID) (inverseMass geom.Vec3, inverseInertia solve.Symmetric) {
	return w.body(id).response()
}

// VelocityAt returns the velocity of the part of a body that is at a point in
// the world.
func (w *World) VelocityAt(id BodyID, point geom.Vec3) geom.Vec3 {
	return w.body(id).velocityAt(point)
}

func (b *body) velocityAt(point geom.Vec3) geom.Vec3 {
	if b.Kind == Static {
		return geom.Vec3{}
	}
	return b.Velocity.Add(b.Spin.Cross(point.Sub(b.Pose.Position.Add(b.arm()))))
}

// ApplyImpulse changes a dynamic body's velocities at once, as a blow at a point
// in the world does. It changes the body's State, and the next step lists the
// body in [World.Moved]. An impulse that is not finite is ignored.
func (w *World) ApplyImpulse(id BodyID, impulse, point geom.Vec3) {
	b := w.body(id)
	m, i := b.response()
	velocity := b.Velocity.Add(impulse.Scale(m))
	spin := b.Spin.Add(i.Apply(point.Sub(w.Center(id)).Cross(impulse)))
	if b.Kind == Dynamic && velocity.IsFinite() && spin.IsFinite() {
		b.Velocity, b.Spin = velocity, spin
		w.touchBody(id)
	}
}
