package physics

import (
	"errors"
	"fmt"
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/physics/internal/solve"
)

// JointKind says which motions a [Joint] leaves free.
type JointKind uint8

// The kinds of joint.
const (
	FixedJoint    JointKind = iota // none
	BallJoint                      // any turn about the anchor
	HingeJoint                     // turning about the axis
	SliderJoint                    // moving along the axis
	DistanceJoint                  // all but the distance from the anchor to OtherAnchor
)

// Names lists the kinds as scripts spell them.
func (JointKind) Names() []string { return []string{"fixed", "ball", "hinge", "slider", "distance"} }

const (
	// mostJointValue keeps the products of a joint's numbers finite.
	mostJointValue = 1e15
	// shortestSpan is the length below which a distance joint's ends are one point.
	shortestSpan = 1e-3
	// widestTwistingCone keeps a ball with twist limits from swinging right round,
	// where its twist has no meaning.
	widestTwistingCone = 2.4
)

// Joint ties a body to another, or to the world. Its object's place is the anchor,
// so it is best made a child of its body:
//
//	g.Spawn("/game/door/hinge", scene.At(-0.5, 0, 0), physics.Joint{Kind: physics.HingeJoint})
//
// It takes hold in the next step, with the bodies as they then stand, and angles
// and travel count from there. Limits, motor and spring act on a hinge's angle,
// a ball's twist, a slider's travel or a distance joint's length.
type Joint struct {
	Kind  JointKind  `doc:"Which motions it leaves free."`
	Body  ecs.Entity `doc:"The body that it holds; by default the nearest at or above the joint."`
	Other ecs.Entity `doc:"The body or static collider that it holds that to; by default the world."`

	Axis        geom.Vec3 `doc:"What a hinge turns about, a slider moves along or a ball twists about, in the joint's own space; by default Y."`
	OtherAnchor geom.Vec3 `doc:"The far end of a distance joint, in the space of other, or else in the world. It may be moved at any time."`

	Min  float32 `doc:"The least angle, travel or length, in radians or metres. With min and max both 0 there are no limits."`
	Max  float32 `doc:"The greatest angle, travel or length. A distance joint with only a max is a rope."`
	Cone float32 `doc:"The radians by which a ball's axis may swing aside; 0 is no limit. With twist limits it is at most 2.4." min:"0" max:"3.1416"`

	MotorSpeed float32 `doc:"The radians or metres a second that the motor aims for."`
	MotorForce float32 `doc:"The motor's greatest torque or force; 0 turns it off. With no speed, it is friction." min:"0"`

	Frequency    float32 `doc:"How often a second the spring would swing with its two bodies alone; 0 is no spring." min:"0"`
	DampingRatio float32 `doc:"At 0 the spring swings for ever, and at 1 it settles without overshooting." min:"0"`
	Target       float32 `doc:"The angle, travel or length at which the spring rests; 0 is where the joint took hold."`

	Collide     bool    `doc:"Let the two bodies collide with each other."`
	BreakForce  float32 `doc:"It breaks under more newtons than these; 0 is never." min:"0"`
	BreakTorque float32 `doc:"It breaks under more newton metres than these; 0 is never." min:"0"`
	Broken      bool    `doc:"Whether it has broken, or lost a body, and so does nothing. It can be set."`

	Angle  float32   `doc:"The radians by which a hinge has turned, counting whole turns, or a ball has twisted." carina:",readonly"`
	Travel float32   `doc:"The metres by which a slider has moved, or a distance joint's length." carina:",readonly"`
	Force  geom.Vec3 `doc:"The newtons with which it pulled its body in the last step, in the world." carina:",readonly"`
	Torque geom.Vec3 `doc:"The newton metres with which it turned its body about the anchor." carina:",readonly"`

	hold  jointHold
	state sim.JointState
	last  jointSettings // as the last step had them; a change wakes the bodies
}

// jointSettings is what can change without the joint taking hold anew.
type jointSettings struct {
	rules           solve.JointRules
	otherAnchor     geom.Vec3
	collide, acting bool
	breakForce      float32
	breakTorque     float32
}

func (j *Joint) limited() bool { return j.Min != 0 || j.Max != 0 }

// checkGiven also refuses a zero axis, which only in Go stands for the default.
func (j *Joint) checkGiven() error {
	if isNear(j.Axis) && j.Axis.Normalize() == (geom.Vec3{}) {
		return fmt.Errorf("axis is %v, but must have a length; leave it out for Y", j.Axis)
	}
	return j.check()
}

func (j *Joint) check() error {
	type field struct {
		name         string
		value, least float32
	}
	for _, f := range [...]field{
		{"min", j.Min, -MaxSize}, {"max", j.Max, -MaxSize}, {"target", j.Target, -MaxSize}, {"motorSpeed", j.MotorSpeed, -MaxSize},
		{"cone", j.Cone, 0}, {"frequency", j.Frequency, 0}, {"dampingRatio", j.DampingRatio, 0},
	} {
		if !(f.value >= f.least && f.value <= MaxSize) {
			return fmt.Errorf("%s is %v, but must be from %v to %v", f.name, f.value, f.least, MaxSize)
		}
	}
	for _, f := range [...]field{{name: "motorForce", value: j.MotorForce}, {name: "breakForce", value: j.BreakForce}, {name: "breakTorque", value: j.BreakTorque}} {
		if !(f.value >= 0) {
			return fmt.Errorf("%s is %v, but must be 0 or more", f.name, f.value)
		}
	}
	const halfTurn = math.Pi + 1e-4
	switch {
	case j.Kind > DistanceJoint:
		return fmt.Errorf("there is no kind %d", j.Kind)
	case !isNear(j.Axis):
		return fmt.Errorf("axis is %v, but must be a finite direction", j.Axis)
	case !isNear(j.OtherAnchor):
		return fmt.Errorf("otherAnchor is %v, but must be within %v m", j.OtherAnchor, MaxSize)
	case j.Body.IsLocal() || j.Other.IsLocal():
		return errors.New("body and other cannot be local objects")
	case j.Body == j.Other && !j.Body.IsZero():
		return errors.New("body and other are the same object")
	case j.Min > j.Max:
		return fmt.Errorf("min is %v, which is above max, %v", j.Min, j.Max)
	case j.Kind == FixedJoint && (j.limited() || j.MotorForce != 0 || j.MotorSpeed != 0 || j.Frequency != 0):
		return errors.New("a fixed joint has no limits, motor or spring; give it another kind")
	case j.Kind != BallJoint && j.Cone != 0:
		return errors.New("only a ball joint has a cone")
	case j.Kind != DistanceJoint && j.OtherAnchor != (geom.Vec3{}):
		return errors.New("only a distance joint has an otherAnchor; the others hold at the joint's own position")
	case j.Kind == BallJoint && max(-j.Min, j.Max, j.Cone, j.Target, -j.Target) > halfTurn:
		return errors.New("a ball's min, max, cone and target are radians, and must be within half a turn")
	case j.Kind == DistanceJoint && min(j.Min, j.Target) < 0:
		return errors.New("a distance joint's min and target are lengths, and cannot be negative")
	}
	return nil
}

// settings returns what the step is to do with a joint that has taken hold.
func (j *Joint) settings() jointSettings {
	r := solve.JointRules{
		Kind: solve.JointKind(j.Kind), Limited: j.limited(), Min: j.Min, Max: j.Max, Cone: j.Cone,
		MotorSpeed: j.MotorSpeed, MotorForce: min(j.MotorForce, mostJointValue),
		Frequency: j.Frequency, DampingRatio: j.DampingRatio, Target: j.Target,
	}
	if j.Kind == BallJoint && r.Limited && (r.Cone == 0 || r.Cone > widestTwistingCone) {
		r.Cone = widestTwistingCone
	}
	if j.Kind == DistanceJoint {
		if r.Target == 0 {
			r.Target = j.hold.length
		}
		if !r.Limited && r.Frequency == 0 && r.MotorForce == 0 {
			r.Limited, r.Min, r.Max = true, j.hold.length, j.hold.length
		}
	}
	return jointSettings{r, j.OtherAnchor, j.Collide, true, j.BreakForce, j.BreakTorque}
}
