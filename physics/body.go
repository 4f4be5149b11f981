package physics

import (
	"fmt"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/sim"
)

const (
	defaultAngularDamping = 0.05
	// mostSpeed only refuses nonsense; the step has far lower limits.
	mostSpeed = 1e9
	// A kinematic move that is this much faster than the last one, in metres or
	// radians a second, is taken for a teleport.
	jumpSpeed, jumpSpin = 100, 60
)

// Axes picks among the world's axes.
type Axes struct {
	X bool `doc:"The X axis."`
	Y bool `doc:"The Y axis."`
	Z bool `doc:"The Z axis."`
}

// RigidBody lets its object move, with the colliders on it and under it. A
// dynamic body falls and is pushed, and setting its position puts it there. A
// kinematic one goes where the game moves it, or at its Velocity, and carries
// and pushes dynamic ones.
//
// The zero value is a dynamic body with the mass of its colliders. When one is
// added, a zero GravityScale becomes 1 and zero AngularDamping 0.05; see [None].
type RigidBody struct {
	Kinematic       bool      `doc:"Move only as the game says, by position or velocity, and push dynamic bodies aside."`
	Mass            float32   `doc:"Kilograms. Left out, it reads as 0 and comes from the colliders' volumes and densities; see totalMass."`
	CenterOfMass    geom.Vec3 `doc:"Moves the centre of mass from that of the colliders, in metres along the body's own axes."`
	Velocity        geom.Vec3 `doc:"Of the centre of mass, in metres a second in the world."`
	AngularVelocity geom.Vec3 `doc:"The axis of turning in the world, with radians a second as its length."`
	Damping         float32   `doc:"The rate a second at which the velocity dies away." min:"0"`
	AngularDamping  float32   `doc:"The rate a second at which the turning dies away." min:"0"`
	GravityScale    float32   `doc:"Multiplies gravity for this body."`
	LockPosition    Axes      `doc:"The world's axes along which it cannot move, such as {z: true}."`
	LockRotation    Axes      `doc:"The world's axes about which it cannot turn."`
	Asleep          bool      `doc:"Whether it has come to rest, and costs nothing until something disturbs it. It can be set."`
	NoSleep         bool      `doc:"Never fall asleep."`
	Discrete        bool      `doc:"Turn off continuous collision, so that at speed it may pass through thin things."`

	force, torque geom.Vec3 // for the next step, about the centre of mass
	rest          float32   // seconds for which it has been still
	// Where the last step left it in the world, if placed. That tells a move
	// by the game, also after a restore.
	last   collide.Pose
	placed bool
	// Under a moved parent, its Transform gives that pose back only roughly.
	// This is a hash of what it gives, or 0.
	rounded digest
	// The velocities of the last kinematic move, which end with it.
	carried, carriedSpin geom.Vec3
	complete             bool // the defaults have been filled in
}

func (b *RigidBody) setDefaults() {
	if !b.complete {
		b.complete = true
		if b.Mass == 0 {
			b.Mass = unset()
		}
		b.GravityScale, b.AngularDamping = orDefault(b.GravityScale, 1), orDefault(b.AngularDamping, defaultAngularDamping)
	}
}

func checkMass(mass float32) error {
	if !(mass >= minMass && mass <= MaxMass) {
		return fmt.Errorf("mass is %v, but must be from %v to %v kg; leave it out to take it from the shape, or leave out the RigidBody for a thing that never moves", mass, minMass, MaxMass)
	}
	return nil
}

func (b *RigidBody) check() error {
	switch {
	case !(b.Velocity.Len() <= mostSpeed):
		return fmt.Errorf("velocity is %v, but must be finite and at most %v", b.Velocity, mostSpeed)
	case !(b.AngularVelocity.Len() <= mostSpeed):
		return fmt.Errorf("angularVelocity is %v, but must be finite and at most %v", b.AngularVelocity, mostSpeed)
	case !isNear(b.CenterOfMass):
		return fmt.Errorf("centerOfMass is %v, but must be within %v m", b.CenterOfMass, MaxSize)
	case !isAmount(b.Damping):
		return fmt.Errorf("damping is %v, but must be finite and not negative", b.Damping)
	case !isAmount(b.AngularDamping):
		return fmt.Errorf("angularDamping is %v, but must be finite and not negative", b.AngularDamping)
	case !(b.GravityScale >= -mostSpeed && b.GravityScale <= mostSpeed):
		return fmt.Errorf("gravityScale is %v, but must be finite and within %v", b.GravityScale, mostSpeed)
	case !isUnset(b.Mass):
		return checkMass(b.Mass)
	}
	return nil
}

func (a Axes) locks(x sim.Locks) (locks sim.Locks) {
	for i, on := range [...]bool{a.X, a.Y, a.Z} {
		if on {
			locks |= x << i
		}
	}
	return locks
}

func (b *RigidBody) settings() sim.Body {
	def := sim.Body{
		Kind: sim.Dynamic, Mass: max(b.Mass, 0), GravityScale: b.GravityScale, Damping: b.Damping, SpinDamping: b.AngularDamping,
		Locks: b.LockPosition.locks(sim.LockX) | b.LockRotation.locks(sim.LockTurnX), NoSleep: b.NoSleep, Discrete: b.Discrete,
		CenterOffset: b.CenterOfMass,
	}
	if b.Kinematic {
		def.Kind = sim.Kinematic
	}
	return def
}

// state returns the body's state, given the pose that its Transforms make.
func (b *RigidBody) state(pose collide.Pose) sim.State {
	if b.rounded != 0 && b.rounded == digestOf(pose) {
		pose = b.last
	}
	return sim.State{
		Pose: pose, Velocity: b.Velocity, Spin: b.AngularVelocity, Force: b.force, Torque: b.torque,
		Still: b.rest, Asleep: b.Asleep && !b.Kinematic,
	}
}

func (b *RigidBody) setState(s *sim.State) {
	b.Velocity, b.AngularVelocity, b.force, b.torque, b.rest, b.Asleep = s.Velocity, s.Spin, s.Force, s.Torque, s.Still, s.Asleep
	b.last, b.placed = s.Pose, true
}

// jumps reports whether going to a pose in one step is too sudden to be a motion.
func (b *RigidBody) jumps(to collide.Pose, dt float32) bool {
	return b.last.Position.Distance(to.Position)/dt > b.carried.Len()+jumpSpeed ||
		b.last.Rotation.Angle(to.Rotation)/dt > b.carriedSpin.Len()+jumpSpin
}

func digestOf(pose collide.Pose) digest {
	q := pose.Rotation
	return digest(0).vector(pose.Position).floats(q.X, q.Y, q.Z, q.W) | 1
}
