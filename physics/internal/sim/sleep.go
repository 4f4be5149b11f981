package sim

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// An island, the bodies that contacts and links tie together, falls asleep once
// no point of it has gone faster than sleepSpeed for sleepTime. Islands are not
// kept: waking spreads along the same contacts and links.
const (
	sleepSpeed = 0.05
	sleepTime  = 0.5
)

// island is a node of a union-find forest over World.moving.
type island struct {
	parent   int32
	restless bool
}

// sleeps reports whether the body is one that a touch would wake.
func (b *body) sleeps() bool { return b.Kind == Dynamic && !b.moving && b.used }

// awake reports whether the body will go on moving after this step.
func (b *body) awake() bool { return b.moving && !b.lost && !(b.Kind == Dynamic && b.Asleep) }

// age counts the time for which a body has been still. Being pushed out of an
// overlap leaves no velocity, so the move counts too.
func (b *body) age(move geom.Vec3, dt float32) {
	speed := max(b.Velocity.Len(), move.Len()/(2*dt)) + float32(b.Spin.Len()*b.outer)
	if b.NoSleep || speed > sleepSpeed || b.Force != (geom.Vec3{}) || b.Torque != (geom.Vec3{}) {
		b.Still = 0
	} else {
		b.Still = min(b.Still+dt, sleepTime)
	}
}

func (w *World) rouse(id BodyID) {
	if b := &w.bodies[id]; b.sleeps() {
		b.moving, b.Asleep, b.Still = true, false, 0
		w.expect(b)
		w.roused = append(w.roused, id)
	}
}

// rouseUnheld wakes the sleepers that are linked to a moving body, and those
// that fell asleep of themselves and now have weight but nothing to bear it.
func (w *World) rouseUnheld() {
	for _, id := range w.moving {
		for _, l := range w.bodies[id].links {
			w.rouse(l.other)
		}
	}
	for _, id := range w.dirtyBodies {
		b := &w.bodies[id]
		w.rouseUnseated(b)
		if b.dirty = false; !b.used {
			w.freeBodies = append(w.freeBodies, id)
		} else if b.sleeps() && b.Still >= sleepTime && !w.held(b) {
			w.rouse(id)
		}
	}
	w.dirtyBodies = w.dirtyBodies[:0]
}

func (w *World) held(b *body) bool {
	if len(b.joints) > 0 || unlocked(w.gravity.Mul(b.GravityScale), b.Locks) == (geom.Vec3{}) {
		return true
	}
	return slices.ContainsFunc(b.colliders, func(id ColliderID) bool {
		for p := w.colliders[id].pairs; p != nil; p = p.next[p.side(id)] {
			if len(p.patches) > 0 {
				return true
			}
		}
		return false
	})
}

// rouseTouched wakes the islands that the batch has disturbed. It makes their
// pairs the next batch, and reports whether there are any.
func (w *World) rouseTouched() bool {
	for _, p := range w.batch {
		if p.rouses {
			p.rouses = false
			w.rouse(w.colliders[p.ids[0]].body)
			w.rouse(w.colliders[p.ids[1]].body)
		}
	}
	w.batch = w.batch[:0]
	for i := 0; i < len(w.roused); i++ {
		b := &w.bodies[w.roused[i]]
		for _, l := range b.links {
			w.rouse(l.other)
		}
		for _, id := range b.colliders {
			for p := w.colliders[id].pairs; p != nil; p = p.next[p.side(id)] {
				w.activate(p)
				if len(p.patches) > 0 {
					w.rouse(w.colliders[p.ids[1-p.side(id)]].body)
				}
				if !p.updated {
					p.updated = true
					w.batch = append(w.batch, p)
				}
			}
		}
	}
	w.mergeRoused()
	return len(w.batch) > 0
}

// sleep puts the islands that are still to sleep. They leave World.moving at the
// start of the next step.
func (w *World) sleep() {
	if !slices.ContainsFunc(w.moving, func(id BodyID) bool { return w.bodies[id].drowsy() }) {
		return
	}
	w.islands = w.islands[:0]
	for i, id := range w.moving {
		w.islands = append(w.islands, island{int32(i), !w.bodies[id].drowsy()})
	}
	for _, id := range w.moving {
		for _, l := range w.bodies[id].links {
			w.join(&w.bodies[id], &w.bodies[l.other])
		}
	}
	for _, p := range w.active {
		if len(p.patches) > 0 {
			_, _, a, b := w.ends(p)
			w.join(a, b)
		}
	}
	for i, id := range w.moving {
		if b := &w.bodies[id]; !w.islands[w.root(int32(i))].restless {
			b.Asleep, b.Velocity, b.Spin = true, geom.Vec3{}, geom.Vec3{}
			w.touchBody(id) // the next step checks that something holds it
		}
	}
}

func (b *body) drowsy() bool { return b.Kind == Dynamic && b.Still >= sleepTime && !b.fast }

// join makes one island of two. A kinematic body that moves is never drowsy, so
// it keeps what it touches awake.
func (w *World) join(a, b *body) {
	if !a.moving || !b.moving {
		return
	}
	if i, j := w.root(a.index), w.root(b.index); i != j {
		i, j = min(i, j), max(i, j)
		w.islands[j].parent = i
		w.islands[i].restless = w.islands[i].restless || w.islands[j].restless
	}
}

func (w *World) root(i int32) int32 {
	for w.islands[i].parent != i {
		w.islands[i].parent = w.islands[w.islands[i].parent].parent
		i = w.islands[i].parent
	}
	return i
}
