package collide

import "github.com/carina-engine/carina/geom"

// Pose is a place and a facing. The zero Pose is the origin, unturned.
type Pose struct {
	Position geom.Vec3
	Rotation geom.Quat
}

// Point takes a point from the pose's frame to its parent's.
func (p Pose) Point(local geom.Vec3) geom.Vec3 { return p.Rotation.Rotate(local).Add(p.Position) }

// Local takes a point from the parent's frame to the pose's.
func (p Pose) Local(point geom.Vec3) geom.Vec3 {
	return p.Rotation.Inverse().Rotate(point.Sub(p.Position))
}

// Mul returns child, which is given in p's frame, in the frame of p's parent.
func (p Pose) Mul(child Pose) Pose {
	return Pose{p.Point(child.Position), p.Rotation.Mul(child.Rotation)}
}

// Relative returns other as seen from p, so that p.Mul of the result is other.
func (p Pose) Relative(other Pose) Pose {
	return Pose{p.Local(other.Position), p.Rotation.Inverse().Mul(other.Rotation)}
}

// Sweep is a steady motion over the time from 0 to 1. With only Start set it
// stands still.
type Sweep struct {
	Start Pose
	Pivot geom.Vec3 // what it turns about, in world axes, from Start.Position
	Move  geom.Vec3 // how far the pivot goes
	Turn  geom.Vec3 // the axis, in world axes, times the angle in radians
}

// At returns the pose at time t.
func (w Sweep) At(t float32) Pose {
	if w.Turn == (geom.Vec3{}) {
		return Pose{w.Start.Position.Add(w.Move.Mul(t)), w.Start.Rotation}
	}
	q := geom.AxisAngle(w.Turn, w.Turn.Len()*t)
	shift := w.Pivot.Sub(q.Rotate(w.Pivot)).Add(w.Move.Mul(t))
	return Pose{w.Start.Position.Add(shift), q.Mul(w.Start.Rotation).Normalize()}
}
