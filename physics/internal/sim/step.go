package sim

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/solve"
)

// Step advances the world by dt seconds; unless that is more than zero, nothing
// happens. A nil parallel keeps the work on this goroutine.
func (w *World) Step(dt float32, parallel solve.Parallel) {
	w.moved, w.lost, w.events = w.moved[:0], w.lost[:0], w.events[:0]
	w.joints.results = w.joints.results[:0]
	if !(dt > 0 && finite(dt)) {
		return
	}
	w.dt, w.parallel = dt, parallel
	w.takeChanges()
	w.predict()
	w.findContacts()
	w.findYielding()
	w.dropSeams()
	w.solve()
	w.advance()
	w.finishJoints()
	w.sleep()
	w.unbear()
	w.conclude()
	w.parallel = nil
}

// jobs holds the functions that the workers run, made once so that a step does
// not allocate.
type jobs struct {
	look, collide, seams, loadBodies, loadContacts, advance, sweep, settle func(lo, hi int)
}

func (w *World) bindJobs() {
	w.jobs = jobs{
		look:         w.look,
		seams:        w.findSeams,
		collide:      w.overPairs(&w.batch, (*World).collide),
		loadContacts: w.overPairs(&w.batch, (*World).loadContacts),
		sweep:        w.overPairs(&w.swept, (*World).sweepPair),
		settle:       w.overPairs(&w.active, (*World).settle),
		loadBodies:   w.overBodies((*World).loadBody),
		advance:      w.overBodies((*World).advanceBody),
	}
}

func (w *World) overBodies(fn func(*World, *body)) func(lo, hi int) {
	return func(lo, hi int) {
		for _, id := range w.moving[lo:hi] {
			fn(w, &w.bodies[id])
		}
	}
}

func (w *World) overPairs(pairs *[]*pair, fn func(*World, *Scratch, *pair)) func(lo, hi int) {
	return func(lo, hi int) {
		s := w.borrow()
		for _, p := range (*pairs)[lo:hi] {
			fn(w, s, p)
		}
		w.giveBack(s)
	}
}

func (w *World) borrow() *Scratch {
	w.scratchLock.Lock()
	defer w.scratchLock.Unlock()
	if len(w.scratches) == 0 {
		return new(Scratch)
	}
	s := w.scratches[len(w.scratches)-1]
	w.scratches = w.scratches[:len(w.scratches)-1]
	return s
}

func (w *World) giveBack(s *Scratch) {
	w.scratchLock.Lock()
	defer w.scratchLock.Unlock()
	w.scratches = append(w.scratches, s)
}

// spread runs a job over n items, on the workers if there are enough to pay.
func (w *World) spread(n, grain int, job func(lo, hi int)) {
	if w.parallel != nil && n > 2*grain {
		w.parallel.For(n, grain, job)
	} else if n > 0 {
		job(0, n)
	}
}

// takeChanges works out which bodies move, and has the pairs of whatever the
// game changed looked at again. That is harmless where nothing has changed.
func (w *World) takeChanges() {
	if g := bounded(w.Gravity, maxRate); g != w.gravity {
		w.gravity = g
		w.touchAll()
	}
	for _, id := range w.dirtyBodies {
		if b := &w.bodies[id]; b.used && b.Kind == Dynamic && b.Asleep && (b.NoSleep || b.stirred()) {
			b.Asleep, b.Still = false, 0
		}
	}
	w.moving = slices.DeleteFunc(w.moving, func(id BodyID) bool {
		b := &w.bodies[id]
		if b.moving = b.moves(); !b.moving {
			w.halt(b)
		}
		return !b.moving
	})
	for _, id := range w.dirtyBodies {
		if b := &w.bodies[id]; !b.moving && b.moves() {
			b.moving = true
			w.roused = append(w.roused, id)
			for _, c := range b.colliders {
				w.touchCollider(c)
			}
		}
	}
	w.mergeRoused()
	for _, id := range w.dirtyColliders {
		c := &w.colliders[id]
		if c.dirty = false; c.body == 0 {
			w.dead = append(w.dead, id)
		}
		w.seek(id)
		for p := c.pairs; p != nil; p = p.next[p.side(id)] {
			ca, cb, _, _ := w.ends(p)
			p.barred, p.sensing = !w.mayMeet(ca, cb), ca.Trigger || cb.Trigger
			w.activate(p)
		}
	}
	w.dirtyColliders = w.dirtyColliders[:0]
}

func (w *World) touchAll() {
	for id := range w.bodies {
		if b := &w.bodies[id]; b.used {
			w.touchBody(BodyID(id))
			for _, c := range b.colliders {
				w.touchCollider(c)
			}
		}
	}
}

func (b *body) stirred() bool {
	var zero geom.Vec3
	return b.Velocity != zero || b.Spin != zero || b.Force != zero || b.Torque != zero
}

func (b *body) moves() bool {
	var zero geom.Vec3
	return b.used && (b.Kind == Dynamic && !b.Asleep || b.Kind == Kinematic && (b.driven || b.Velocity != zero || b.Spin != zero))
}

// halt leaves a body as one that has never moved.
func (w *World) halt(b *body) {
	b.sweep, b.swing, b.fast, b.driven = collide.Sweep{}, 0, false, false
	for _, id := range b.colliders {
		c := &w.colliders[id]
		c.reach = grown(c.box, margin/2)
	}
}

func (w *World) mergeRoused() {
	byKey := func(a, b BodyID) int { return cmp.Compare(w.bodies[a].key, w.bodies[b].key) }
	slices.SortFunc(w.roused, byKey)
	w.moving = merge(w.moving, w.roused, byKey)
	w.roused = w.roused[:0]
}

// predict finds the pairs that may meet if each body goes on as it is going.
func (w *World) predict() {
	for _, id := range w.moving {
		b := &w.bodies[id]
		w.expect(b)
		move, swing := b.sweep.Move, b.swing
		if b.Kind == Dynamic {
			move, swing = shortened(move, lookAhead), min(swing, lookAhead)
		}
		for _, id := range b.colliders {
			c := &w.colliders[id]
			c.reach = stretched(grown(c.box, margin/2+swing), move)
			w.refit(id, b.sweep.Move)
		}
	}
	w.findPairs()
}

// expect sets a body's sweep from its velocities.
func (w *World) expect(b *body) {
	b.Velocity, b.Spin = bounded(b.Velocity, maxRate), bounded(b.Spin, maxRate)
	if b.Kind == Dynamic && b.Locks != 0 {
		b.Velocity, b.Spin = unlocked(b.Velocity, b.Locks), unlocked(b.Spin, b.Locks>>3)
	}
	b.setSweep(bounded(b.Velocity.Mul(w.dt), 4*Extent), bounded(b.Spin.Mul(w.dt), 1e3))
}

func (b *body) setSweep(move, turn geom.Vec3) {
	b.sweep = collide.Sweep{Start: b.Pose, Pivot: b.arm(), Move: move, Turn: turn}
	b.swing = float32(min(turn.Len(), 2) * b.lever)
	b.fast = move.Len()+b.swing > min(b.inner/2, lookAhead)
}

// conclude reports events, and lets go of what the next step will not need.
func (w *World) conclude() {
	w.spread(len(w.active), 256, w.jobs.settle)
	w.active = slices.DeleteFunc(w.active, func(p *pair) bool {
		if p.news {
			w.report(p)
		}
		p.updated, p.rides, p.solved, p.count, p.impulse = false, false, false, 0, 0
		if p.active = p.moves && !p.stale; p.stale {
			w.removePair(p)
		}
		return !p.active
	})
	for _, id := range w.dead {
		delete(w.colliderByKey, w.colliders[id].key)
	}
	w.freeColliders = append(w.freeColliders, w.dead...)
	w.dead = w.dead[:0]
	w.moved = append(w.moved, w.moving...)
}

// settle finishes a pair at the end of a step, but for its events.
func (w *World) settle(s *Scratch, p *pair) {
	ca, cb, a, b := w.ends(p)
	if p.solved {
		w.storeContacts(p)
	}
	felt := max(a.Kind, b.Kind) != Dynamic
	if !p.barred && !p.sensing && !felt && (a.moving || b.moving) && !a.awake() && !b.awake() {
		w.rest(s, p)
	}
	switch {
	case p.sensing:
		p.touches = !p.barred && senses(s, p, ca, cb, a, b)
	case felt: // as collide found it, before either moved
		p.touches = !p.barred && (p.updated && p.touches || !p.updated && p.touching)
	default:
		least := p.least()
		p.touches = len(p.patches) > 0 && (p.impulse > 0 || least <= slop || least <= margin && p.touching && !p.trigger)
	}
	// One that has just stopped stays, for a trigger that saw it only in passing.
	p.news, p.moves = p.hasNews(), a.moving || b.moving
	p.stale = len(p.patches) == 0 && !p.touches && (p.barred || !bvh.Touch(&ca.fat, &cb.fat))
}
