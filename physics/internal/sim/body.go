package sim

import (
	"errors"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/solve"
)

// Extent is how far from the origin a body may be, along each axis.
const Extent = 1e6

// BodyID names a body until it is removed. Zero is none.
type BodyID int32

// Kind says what moves a body.
type Kind uint8

// The kinds of body.
const (
	Static    Kind = iota // nothing
	Kinematic             // its velocities alone, or [World.Drive]
	Dynamic               // forces, contacts and joints
)

// Locks is a set of world axes along or about which a dynamic body cannot move.
type Locks uint8

// The locks.
const (
	LockX Locks = 1 << iota
	LockY
	LockZ
	LockTurnX
	LockTurnY
	LockTurnZ
)

// Body is what a step does not change about a body.
type Body struct {
	Kind         Kind
	Mass         float32   // 0 for what its colliders weigh
	CenterOffset geom.Vec3 // added to the colliders' centre of mass, in the body's frame
	GravityScale float32   // 0 is weightless
	Damping      float32   // per second
	SpinDamping  float32
	Locks        Locks
	NoSleep      bool
	Discrete     bool // it is not kept from passing through things when fast
	// Ignore, unless 0, is the key of a body whose contacts with this one are
	// reported but not solved.
	Ignore uint64
	// Feels has a kinematic body's touches of static and kinematic colliders
	// reported too, as they are when a step starts.
	Feels bool
	// Yield lets dynamic bodies shove a kinematic one.
	Yield Yield
}

// State is what a step changes about a body. All of it must be saved.
type State struct {
	Pose     collide.Pose // of its origin
	Velocity geom.Vec3    // of its centre of mass
	Spin     geom.Vec3    // angular velocity, in world axes
	// Force, at the centre of mass, and Torque act during the next step, which
	// clears them.
	Force, Torque geom.Vec3
	Still         float32 // for how many seconds it has barely moved
	// Asleep is for dynamic bodies. A step wakes one that has been given a
	// velocity or a force, or whose surroundings have changed.
	Asleep bool
}

type body struct {
	Body
	State
	key       uint64
	colliders []ColliderID // in key order
	links     []link
	joints    []*joint // in key order

	mass           float32
	localCenter    geom.Vec3
	inverseInertia solve.Symmetric // in its own frame
	outer          float32         // from the centre of mass to the farthest point
	lever          float32         // as outer, but a ball turning on the spot counts for nothing
	axes           axes            // of Pose
	inner          float32         // the least inner radius of its colliders

	used, dirty bool
	moving      bool // it is in World.moving or World.roused
	driven      bool
	yielding    bool // in the step in hand
	bearing     bearing
	target      collide.Pose // where a driven body ends the step

	// For the step in hand, while it is moving.
	index int32         // in World.moving
	sweep collide.Sweep // the motion expected, and after solving the real one
	swing float32       // the most that turning moves a point of it
	fast  bool
	lost  bool
	stop  float32   // the part of its sweep that it may go
	carry geom.Vec3 // how far what stopped it then pushes it
	round int       // the last round of stopping that changed stop
}

// link ties a body to another, for waking and sleeping together.
type link struct {
	other  BodyID
	exempt bool // they do not collide
}

func (d *Body) check() error {
	switch {
	case d.Kind > Dynamic:
		return errors.New("a body must be static, kinematic or dynamic")
	case !amount(d.Mass) || d.Mass != 0 && (d.Mass < minMass || d.Mass > maxMass):
		return errors.New("mass must be from 1e-9 to 1e15, or 0 for that of the colliders")
	case !amount(d.Damping) || !amount(d.SpinDamping):
		return errors.New("damping must be a finite number that is not negative")
	case !finite(d.GravityScale):
		return errors.New("the gravity scale must be finite")
	case !inWorld(d.CenterOffset):
		return errors.New("the centre of mass must be finite and near the body")
	}
	return nil
}

func (s *State) check() error {
	switch {
	case !s.Velocity.IsFinite() || !s.Spin.IsFinite():
		return errors.New("the velocity is not finite")
	case !s.Force.IsFinite() || !s.Torque.IsFinite():
		return errors.New("the force or torque is not finite")
	case !finite(s.Still):
		return errors.New("the time at rest is not finite")
	}
	return checkPose(s.Pose)
}

func checkPose(p collide.Pose) error {
	switch {
	case !p.Position.IsFinite() || !finite(p.Rotation.Dot(p.Rotation)):
		return errors.New("the position or rotation is not finite")
	case !inWorld(p.Position):
		return errors.New("the position is more than 1,000 km from the origin")
	}
	return nil
}

// AddBody adds a body without colliders. The key orders it among the others,
// and must be the same whenever the world is rebuilt.
func (w *World) AddBody(key uint64, def Body, state State) (BodyID, error) {
	if err := errors.Join(def.check(), state.check()); err != nil {
		return 0, err
	}
	if w.bodyByKey[key] != 0 {
		panic("sim: two bodies have one key; remove the first before adding the second")
	}
	id := take(&w.bodies, &w.freeBodies)
	b := &w.bodies[id]
	*b = body{Body: def, State: state, key: key, used: true, dirty: b.dirty, colliders: b.colliders[:0], links: b.links[:0]}
	w.bodyByKey[key] = id
	w.yielders = w.yielders || def.Yield.Mass > 0
	w.weigh(b)
	w.replace(id)
	return id, nil
}

// RemoveBody removes a body and its colliders.
func (w *World) RemoveBody(id BodyID) {
	b := w.body(id)
	b.used = false
	for len(b.colliders) > 0 {
		w.RemoveCollider(b.colliders[len(b.colliders)-1])
	}
	w.loosen(b)
	for len(b.links) > 0 {
		w.unlink(id, b.links[0].other, b.links[0].exempt)
	}
	delete(w.bodyByKey, b.key)
	// The step frees the slot, once no list names it.
	w.touchBody(id)
}

// FindBody returns the body with a key, or zero.
func (w *World) FindBody(key uint64) BodyID { return w.bodyByKey[key] }

// BodyKey returns the key that a body was added with.
func (w *World) BodyKey(id BodyID) uint64 { return w.body(id).key }

// Body returns a body's settings.
func (w *World) Body(id BodyID) Body { return w.body(id).Body }

// SetBody changes a body's settings. An error leaves them as they were.
func (w *World) SetBody(id BodyID, def Body) error {
	b := w.body(id)
	if err := def.check(); err != nil || def == b.Body {
		return err
	}
	b.Body = def
	w.yielders = w.yielders || def.Yield.Mass > 0
	w.weigh(b)
	w.replace(id)
	return nil
}

// State returns a body's state.
func (w *World) State(id BodyID) State { return w.body(id).State }

// SetState changes a body's state; a new pose teleports it. An error leaves it
// as it was.
func (w *World) SetState(id BodyID, state State) error {
	b := w.body(id)
	if err := state.check(); err != nil {
		return err
	}
	was := b.State
	b.State = state
	switch {
	case !samePose(&was.Pose, &state.Pose):
		w.replace(id)
	case was != state:
		w.touchBody(id)
	}
	return nil
}

// Drive makes the next step, of dt, carry a kinematic body from a pose to the
// one that it has now, pushing what is in the way. It sets the velocities of
// that move, which the body keeps until they are set again. Call it just before
// the step.
func (w *World) Drive(id BodyID, from collide.Pose, dt float32) error {
	b := w.body(id)
	if b.Kind != Kinematic {
		panic("sim: only a kinematic body can be driven")
	}
	if err := checkPose(from); err != nil {
		return err
	}
	if !b.driven {
		b.target = b.Pose
	}
	b.Velocity = b.target.Point(b.localCenter).Sub(from.Point(b.localCenter)).Mul(1 / dt)
	b.Spin = geom.Vec3{}
	if from.Rotation != b.target.Rotation {
		b.Spin = turnOf(b.target.Rotation.Mul(from.Rotation.Normalize().Inverse())).Mul(1 / dt)
	}
	b.Pose, b.driven = from, true
	w.replace(id)
	return nil
}

// Wake wakes a body, and at the next step all that it touches. It changes the
// body's State, and the next step lists the body in [World.Moved].
func (w *World) Wake(id BodyID) {
	if b := w.body(id); b.Kind == Dynamic {
		b.Asleep, b.Still = false, 0
		w.touchBody(id)
	}
}

// Colliders returns a body's colliders in key order. The slice is the world's.
func (w *World) Colliders(id BodyID) []ColliderID { return w.body(id).colliders }

// link ties two bodies into one island. Each call needs an unlink of its own.
func (w *World) link(a, b BodyID, exempt bool) {
	w.body(a).links = append(w.body(a).links, link{b, exempt})
	w.body(b).links = append(w.body(b).links, link{a, exempt})
	w.relink(a, b)
}

// unlink undoes one link, if it is still there.
func (w *World) unlink(a, b BodyID, exempt bool) {
	for _, end := range [2][2]BodyID{{a, b}, {b, a}} {
		links := &w.bodies[end[0]].links
		if i := slices.Index(*links, link{end[1], exempt}); i >= 0 {
			*links = slices.Delete(*links, i, i+1)
		}
	}
	w.relink(a, b)
}

// relink has the pairs of two bodies judged again. Those of either will do,
// and a static one may have very many.
func (w *World) relink(a, b BodyID) {
	w.touchBody(a)
	w.touchBody(b)
	if w.bodies[a].Kind == Static {
		a = b
	}
	for _, c := range w.bodies[a].colliders {
		w.touchCollider(c)
	}
}

func (w *World) body(id BodyID) *body {
	b := &w.bodies[id]
	if !b.used {
		panic("sim: no such body; forget a BodyID when its body is removed")
	}
	return b
}

func (w *World) touchBody(id BodyID) {
	if b := &w.bodies[id]; !b.dirty {
		b.dirty = true
		w.dirtyBodies = append(w.dirtyBodies, id)
	}
}

// replace brings a body's colliders to where the game has put it.
func (w *World) replace(id BodyID) {
	w.touchBody(id)
	b := &w.bodies[id]
	b.axes = axesOf(b.Pose.Rotation)
	for _, c := range b.colliders {
		w.install(c)
	}
}

// take returns a free slot, or a new one.
func take[T any, ID ~int32](slots *[]T, free *[]ID) ID {
	if n := len(*free); n > 0 {
		id := (*free)[n-1]
		*free = (*free)[:n-1]
		return id
	}
	if n := len(*slots); n == cap(*slots) {
		*slots = slices.Grow(*slots, n) // slots are large, and append would copy them more often
	}
	var zero T
	*slots = append(*slots, zero)
	return ID(len(*slots) - 1)
}
