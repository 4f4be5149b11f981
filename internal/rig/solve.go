package rig

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// straight is the square of the sine below which two directions give no plane.
const straight = 1e-7

func (p *Pose) solve(r *Rig, g *goal) {
	if g.ik.Weight > 0 {
		p.reach(r, &g.ik)
	} else {
		p.look(r, &g.look)
	}
}

// reach bends the middle joint until the limb is as long as the way to the target,
// swings the root to point it there, and then rolls it towards the pole.
func (p *Pose) reach(r *Rig, g *IK) {
	a, b, c := p.Joints[g.Root].Translation(), p.Joints[g.Middle].Translation(), p.Joints[g.End].Translation()
	upper, lower, way := b.Sub(a), c.Sub(b), g.Target.Sub(a)
	u, l := upper.Len(), lower.Len()

	bend, hinge := geom.QuatIdentity(), geom.Vec3{}
	if u*l > 0 {
		hinge = p.hinge(r, g, upper.Normalize(), lower.Normalize())
		// By the law of cosines, this is the angle by which the limb is short of straight.
		cos := max(-1, min(1, (way.LenSq()-float32(u*u)-float32(l*l))/(2*u*l)))
		wanted := geom.Atan2(geom.Sqrt((1-cos)*(1+cos)), cos)
		bend = geom.AxisAngle(hinge, wanted-geom.Atan2(upper.Cross(lower).Dot(hinge), upper.Dot(lower)))
	}
	swing := geom.RotationBetween(upper.Add(bend.Rotate(lower)), way)
	if along := way.Normalize(); g.HasPole {
		// Taken from the hinge, the elbow's side is known even when the limb is straight.
		side, pole := along.Cross(swing.Rotate(hinge)), g.Pole.Sub(a).Normalize()
		if sin, cos := side.Cross(pole).Dot(along), side.Dot(pole); float32(sin*sin)+float32(cos*cos) > straight {
			swing = geom.AxisAngle(along, geom.Atan2(sin, cos)).Mul(swing)
		}
	}
	p.turn(r, g.Middle, bend, g.Weight)
	p.turn(r, g.Root, swing, g.Weight)
	p.link(r)
}

// hinge returns the axis about which a limb bends: as it is bent now, or else at rest,
// or else such that its middle goes forwards.
func (p *Pose) hinge(r *Rig, g *IK, upper, lower geom.Vec3) geom.Vec3 {
	axis := upper.Cross(lower)
	if axis.LenSq() <= straight {
		root := r.atRest(g.Root)
		a, b, c := root.Translation(), r.atRest(g.Middle).Translation(), r.atRest(g.End).Translation()
		carried := p.Joints[g.Root].Mul(root.Inverse())
		axis = carried.Vector(b.Sub(a)).Normalize().Cross(carried.Vector(c.Sub(b)).Normalize())
	}
	for _, side := range [...]geom.Vec3{{Z: 1}, {Y: 1}} {
		if !(axis.LenSq() > straight) {
			axis = side.Cross(upper)
		}
	}
	return upper.Cross(axis.Normalize().Cross(upper)).Normalize()
}

// look turns about the joint's own up and then about its side, as a neck does, so
// that it never rolls over to look behind.
func (p *Pose) look(r *Rig, g *Look) {
	forward := g.Forward
	if forward == (geom.Vec3{}) {
		forward.Z = 1
	}
	carried := p.Joints[g.Joint].Mul(r.atRest(g.Joint).Inverse())
	from, to := carried.Vector(forward).Normalize(), g.Target.Sub(p.Joints[g.Joint].Translation()).Normalize()
	if from == (geom.Vec3{}) || to == (geom.Vec3{}) {
		return
	}
	up := carried.Vector(geom.V3(0, 1, 0)).Normalize()
	if angle := from.Angle(to); g.Limit > 0 && angle > g.Limit {
		axis := from.Cross(to)
		if axis.LenSq() <= straight {
			axis = geom.LookRotation(from, up).Rotate(geom.V3(0, 1, 0))
		}
		to = geom.AxisAngle(axis, g.Limit).Rotate(from)
	}
	var turn geom.Quat
	if a, b := up.Cross(from), up.Cross(to); a.LenSq() > straight && b.LenSq() > straight {
		turn = geom.AxisAngle(up, geom.Atan2(a.Cross(b).Dot(up), a.Dot(b)))
	}
	p.turn(r, g.Joint, geom.RotationBetween(turn.Rotate(from), to).Mul(turn), g.Weight)
	p.link(r)
}

// turn gives a joint a share of a rotation in the model's space.
func (p *Pose) turn(r *Rig, joint int, q geom.Quat, share float32) {
	axis := geom.V3(q.X, q.Y, q.Z)
	angle := math.Remainder(float64(2*geom.Atan2(axis.Len(), q.W)), 2*math.Pi)
	if parent := r.Parents[joint]; parent != NoParent {
		axis = axisIn(p.Joints[parent], axis)
	}
	local := p.Local(joint)
	if local.Rotation = geom.AxisAngle(axis, float32(angle)*share).Mul(local.Rotation); local.Rotation.IsFinite() {
		setLocal(p.pose.rows, joint, local)
	}
}
