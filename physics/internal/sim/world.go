package sim

import (
	"sync"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
	"github.com/carina-engine/carina/physics/internal/solve"
)

// World holds bodies and their colliders. Make one with [New].
type World struct {
	Gravity geom.Vec3
	Solver  solve.Solver

	bodies        []body     // by BodyID; the first is unused
	colliders     []collider // by ColliderID; the first is unused
	freeBodies    []BodyID
	freeColliders []ColliderID
	joints        joints
	bodyByKey     map[uint64]BodyID
	colliderByKey map[Key]ColliderID // removed ones too, until the next step

	// What the game has changed since the last step.
	dirtyBodies    []BodyID
	dirtyColliders []ColliderID
	gravity        geom.Vec3 // as the last step had it
	dead           []ColliderID

	trees     [2]bvh.Tree  // of static colliders, and of the rest
	seekers   []ColliderID // those that may have new neighbours
	sights    [][]int32    // what they have found
	mark      uint64
	freePairs []*pair

	// The step's work. Nothing in it grows with what is static or asleep.
	dt          float32
	parallel    solve.Parallel
	moving      []BodyID // in key order; indexes the solver's bodies
	roused      []BodyID // to join moving
	borne       []BodyID // by Bear, for the next step
	active      []*pair  // in key order
	fresh       []*pair  // to join active
	batch       []*pair  // what the workers are given
	swept       []*pair  // those with a fast body
	solveBodies []solve.Body
	contacts    []solve.Contact
	islands     []island
	grounded    []ColliderID
	jobs        jobs

	scratchLock sync.Mutex
	scratches   []*Scratch

	moved  []BodyID
	lost   []BodyID
	saved  []*pair
	events []Event

	yielders bool // a body has had a Yield
}

// New returns an empty world with the Earth's gravity.
func New() *World {
	w := &World{
		Gravity:       geom.V3(0, -9.81, 0),
		bodies:        make([]body, 1),
		colliders:     make([]collider, 1),
		bodyByKey:     map[uint64]BodyID{},
		colliderByKey: map[Key]ColliderID{},
	}
	w.bindJobs()
	return w
}

// Moved returns the bodies whose [State] the last step may have changed, in key
// order: those that moved, woke or fell asleep. The next step reuses the slice.
func (w *World) Moved() []BodyID { return w.moved }

// Lost returns the bodies that the last step found to be no longer finite, or
// farther out than [Extent]. Each was left where it last was, still and asleep.
func (w *World) Lost() []BodyID { return w.lost }

// Events returns what began, ended or struck in the last step, in the order of
// the colliders' keys. The next step reuses the slice.
func (w *World) Events() []Event { return w.events }

// Counts says how much work a world is.
type Counts struct {
	Bodies   int
	Moving   int // bodies that the last step moved
	Contacts int // manifolds that it solved
}

// Counts returns the size of the world and of its last step.
func (w *World) Counts() Counts {
	return Counts{len(w.bodyByKey), len(w.moved), len(w.contacts)}
}
