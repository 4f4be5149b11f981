// Package solve advances rigid bodies by one step under their contacts and
// joints. It knows no shapes, and keeps nothing from one step to the next but
// memory: the result depends only on the arrays given and their order.
//
// Everything is in world axes, and in metres, kilograms, seconds and radians.
package solve

import "github.com/carina-engine/carina/geom"

// Static stands for a body that never moves, in place of an index.
const Static = -1

// Body is an awake body. One with neither inverse mass nor inverse inertia is
// kinematic: it keeps its velocities, whatever they are.
type Body struct {
	// Velocity, of the centre of mass, and Spin are read and written. Along a
	// locked axis they, and Acceleration, must be given as zero.
	Velocity, Spin geom.Vec3

	InverseMass    geom.Vec3 // per axis, zero where it is locked
	InverseInertia Symmetric // about the centre of mass; see [Symmetric.Locked]
	Acceleration   geom.Vec3 // gravity, and force over mass
	Torque         geom.Vec3
	Damping        float32 // per second: speed falls as exp(-Damping*t)
	SpinDamping    float32

	// Move and Turn are results: the centre of mass moves by Move, and the
	// rotation becomes Turn.Mul(rotation).
	Move geom.Vec3
	Turn geom.Quat
}

// Contact is a patch where two bodies touch, or soon may.
type Contact struct {
	A, B   int32     // indices of bodies, or Static
	Normal geom.Vec3 // of unit length, from A to B
	Count  int32     // of Points, 1 to 4
	Points [4]Point

	Friction    float32
	Restitution float32
	// Rolling is the rolling resistance, in metres: the greatest torque
	// against rolling for each newton that presses the bodies together.
	Rolling float32

	// Grip is read and written: give what the last step left, or zero.
	Grip Grip
	// Impulse is a result: all that pushed B along the normal in this step.
	Impulse float32
}

// Point is one point of a contact.
type Point struct {
	// AnchorA and AnchorB lead to the point from each centre of mass. A Static
	// body's is ignored.
	AnchorA, AnchorB geom.Vec3
	Separation       float32 // negative in overlap
	// Force, along the normal, is read and written: give what the last step
	// left for this point, or zero.
	Force float32
}

// Grip is what friction does to a contact's body B.
type Grip struct {
	Force  geom.Vec3 // across the normal
	Torque geom.Vec3 // against twisting and rolling
}

// Parallel runs fn on ranges of at most grain items that cover 0 to n, as
// systems.Tick does.
type Parallel interface {
	For(n, grain int, fn func(lo, hi int))
}

// Settings tunes a step. A zero field has its default.
type Settings struct {
	Substeps    int     // by default, as many as keep contacts stiff at this dt
	BounceSpeed float32 // slower impacts do not bounce; 1 m/s
	PushSpeed   float32 // the fastest that overlap is undone; 1.5 m/s
	MaxSpeed    float32 // 500 m/s
	MaxSpin     float32 // 200 rad/s
}

// state is a body in the course of a step. The kernels read and write its
// vectors 16 bytes at a time, and it fills three cache lines.
type state struct {
	Velocity geom.Vec3
	_        float32
	Spin     geom.Vec3
	_        float32
	Move     geom.Vec3 // since the step began
	_        float32
	angle    geom.Vec3 // the integral of Spin since the step began
	_        float32
	Turn     geom.Quat // since the step began, of unit length; kept up only for bodies with joints

	unpressed, unpressedSpin geom.Vec3 // the velocities, but for this substep's contacts
	gain, spinGain           geom.Vec3 // from forces, in a substep
	keep, keepSpin           float32   // what damping leaves, in a substep
	inverseMass              geom.Vec3
	inverseInertia           Symmetric
	lateSpin                 geom.Vec3 // precession that is added after the step
	_                        [2]float32
}

// timing is the length of a step and of its substeps.
type timing struct {
	dt, h, invH float32
}

// softness makes a constraint a damped spring. With C its error, m its
// effective mass and sum the impulse so far, an iteration adds
//
//	-m*massScale*(dC/dt + biasRate*C) - impulseScale*sum
type softness struct {
	biasRate, massScale, impulseScale float32
}

// soften returns the softness of a spring of a frequency and damping ratio,
// integrated implicitly over h. It is rigid at zero hertz.
func soften(hertz, ratio, h float32) softness {
	if hertz == 0 {
		return softness{massScale: 1}
	}
	omega := 2 * 3.14159265 * hertz
	a := float32(2*ratio) + float32(h*omega)
	b := float32(h * omega * a)
	return softness{omega / a, b / (1 + b), 1 / (1 + b)}
}
