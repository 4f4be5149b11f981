package solve

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// JointKind says which motions a joint leaves free.
type JointKind uint8

// The kinds of joint. Their axis is X of their frames.
const (
	Fixed    JointKind = iota // none
	Ball                      // any turn
	Hinge                     // turning about the axis
	Slider                    // moving along the axis
	Distance                  // all, and it acts on the length between the anchors
)

// Joint ties body B to body A. Its coordinate is how far B has turned about the
// axis or moved along it, or a Distance's length.
type Joint struct {
	A, B int32 // indices of bodies, or Static
	// AnchorA and AnchorB lead to each anchor from its centre of mass, and Gap
	// from A's anchor to B's.
	AnchorA, AnchorB, Gap geom.Vec3
	FrameA, FrameB        geom.Quat // of unit length; equal where the angle is 0
	Rules                 JointRules
	// State is read and written: give what the last step left, or zero.
	State JointState
}

// JointRules is what a joint does to its coordinate.
type JointRules struct {
	Kind     JointKind
	Limited  bool
	Min, Max float32
	Cone     float32 // how far a Ball's axes may part; 0 for any amount

	MotorSpeed, MotorForce          float32
	Frequency, DampingRatio, Target float32
}

// JointState is what a joint carries from step to step.
type JointState struct {
	// The forces of its rows, from which the next step starts.
	Locks           [6]float32
	Motors, Springs [3]float32
	Limits          [3]float32 // lower, upper and cone

	Angle float32 // a Hinge's, which counts whole turns
	// Force and Torque, about the anchor, are the step's means of what acted on B.
	Force, Torque geom.Vec3
}

// Twist returns how far frame b is turned from frame a about their X axes: of
// the angles that are whole turns apart, the nearest to near.
func Twist(a, b geom.Quat, near float32) float32 { return twist(a.Inverse().Mul(b), near) }

func twist(q geom.Quat, near float32) float32 {
	angle := 2 * float64(geom.Atan2(q.X, q.W))
	return float32(angle + 2*math.Pi*math.Round((float64(near)-angle)/(2*math.Pi)))
}

// locksCoordinate reports whether the limits leave no play, as a rod's do.
func (r *JointRules) locksCoordinate() bool { return r.Limited && r.Min == r.Max }

// pullsToPoint reports whether the joint is just a spring of no length. That has
// no line to act along, so it acts and damps along all three axes.
func (r *JointRules) pullsToPoint() bool {
	return r.Kind == Distance && r.Frequency > 0 && r.Target == 0 && !r.Limited && r.MotorForce == 0
}

// locks returns the number of motions that are held at all times.
func (r *JointRules) locks() int {
	n := [...]int{Fixed: 6, Ball: 3, Hinge: 5, Slider: 5, Distance: 0}[r.Kind]
	if r.Kind != Fixed && r.locksCoordinate() {
		n++
	}
	return n
}
