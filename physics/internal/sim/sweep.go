package sim

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
	"github.com/carina-engine/carina/internal/collide"
)

// A fast body is followed along the motion that the solver gave it, and is
// stopped where it first really hits something. It keeps its velocity, so the
// next step solves the blow as any other, with its restitution and momentum.
const (
	// A hit is real if it would go this much deeper than the body already lies
	// in anything, which a seam in the floor that it slides on never does.
	realDepth = 2 * slop
	// Between things already in contact it takes more, lest tumbling stutter.
	contactDepth = 10 * slop
	maxRounds    = 32 // of stopping bodies against those stopped before
)

func (b *body) stoppable() bool { return b.fast && b.Kind == Dynamic && !b.Discrete }

// path returns the body's motion in this step.
func (b *body) path() collide.Sweep {
	if b.moving {
		return b.sweep
	}
	return collide.Sweep{Start: b.Pose}
}

// sweepOn returns the collider's motion when its body has the given one.
func (c *collider) sweepOn(body collide.Sweep) collide.Sweep {
	start := c.on(body.Start)
	body.Start, body.Pivot = start, body.Pivot.Add(body.Start.Position.Sub(start.Position))
	return body
}

// impact is the time of impact of two colliders of which at least one is convex.
// The normal leads from a to b.
func impact(s *Scratch, ca *collider, a collide.Sweep, cb *collider, b collide.Sweep, gap, limit float32) (collide.Hit, bool) {
	if !ca.Shape.Convex() {
		return s.Impact(cb.Shape, b, ca.Shape, a, gap, limit)
	}
	hit, ok := s.Impact(ca.Shape, a, cb.Shape, b, gap, limit)
	hit.Normal = hit.Normal.Neg()
	return hit, ok
}

// stopFast cuts short the moves of fast bodies.
func (w *World) stopFast() {
	w.swept = w.swept[:0]
	for _, p := range w.active {
		ca, cb, a, b := w.ends(p)
		if (a.stoppable() || b.stoppable()) && !p.barred && !p.sensing && bvh.Touch(&ca.reach, &cb.reach) && !w.ignored(p) {
			w.swept = append(w.swept, p)
		}
	}
	w.spread(len(w.swept), 16, w.jobs.sweep)
	stopped := false
	for _, p := range w.swept {
		if p.when < 1 {
			_, _, a, b := w.ends(p)
			a.stopAt(p, b)
			b.stopAt(p, a)
			stopped = true
		}
	}
	if !stopped {
		return
	}
	w.pileUp()
	for _, id := range w.moving {
		if b := &w.bodies[id]; b.stop < 1 {
			b.sweep, b.stop, b.carry = b.taken(), 1, geom.Vec3{}
			end := b.sweep.At(1)
			end.Position = bounded(end.Position, Extent)
			w.put(b, end)
			for _, c := range b.colliders {
				w.refit(c, b.sweep.Move)
			}
		}
	}
	w.findPairs()
	w.mergeFresh()
}

// stopAt stops a body at a pair's impact, if that is its first. What it hit
// and does not stop with it pushes it on, so that the two end in touch.
func (b *body) stopAt(p *pair, other *body) {
	if !b.stoppable() || p.when >= b.stop {
		return
	}
	b.stop, b.round, b.carry = p.when, 1, geom.Vec3{}
	if other.moving && !other.stoppable() {
		center := b.sweep.At(p.when).Point(b.localCenter)
		carried := other.Pose.Point(other.sweep.At(p.when).Local(center))
		b.carry = carried.Sub(center).Sub(across(other.sweep.Move, p.strike).Mul(1 - p.when))
	}
}

// taken returns the part of its sweep that a body goes.
func (b *body) taken() collide.Sweep {
	sweep := b.sweep
	sweep.Move, sweep.Turn = sweep.Move.Mul(b.stop).Add(b.carry), sweep.Turn.Mul(b.stop)
	return sweep
}

// pileUp stops the fast bodies that would run into one that has been stopped.
func (w *World) pileUp() {
	s := w.borrow()
	for round, more := 1, true; more && round < maxRounds; round++ {
		more = false
		for _, p := range w.swept {
			ca, cb, a, b := w.ends(p)
			for range 2 {
				if a.stoppable() && b.stoppable() && b.round == round && b.stop < a.stop {
					if when := runInto(s, ca, cb, a, b); when < a.stop {
						a.stop, a.round, a.carry, more = when, round+1, geom.Vec3{}, true
					}
				}
				ca, cb, a, b = cb, ca, b, a
			}
		}
	}
	w.giveBack(s)
}

// runInto returns when a, going on from the time at which b stopped, hits it.
func runInto(s *Scratch, ca, cb *collider, a, b *body) float32 {
	left, then := a.stop-b.stop, a.sweep.At(b.stop)
	rest := collide.Sweep{Start: then, Pivot: then.Rotation.Rotate(a.localCenter), Move: a.sweep.Move.Mul(left), Turn: a.sweep.Turn.Mul(left)}
	there := collide.Sweep{Start: cb.on(b.taken().At(1))}
	hit, ok := impact(s, ca, ca.sweepOn(rest), cb, there, -min(realDepth, thinner(ca, cb)/2), 1)
	if !ok || hit.Distance == 0 && a.sweep.Move.Dot(hit.Normal) <= 0 {
		return 1
	}
	return b.stop + float32(hit.Distance*left)
}

// thinner returns the lesser inner radius of two colliders; surfaces have none.
func thinner(ca, cb *collider) float32 {
	if !ca.Shape.Convex() || !cb.Shape.Convex() {
		return max(ca.inner, cb.inner)
	}
	return min(ca.inner, cb.inner)
}

// sweepPair finds when a pair's bodies must stop; 1 if they need not.
func (w *World) sweepPair(s *Scratch, p *pair) {
	ca, cb, a, b := w.ends(p)
	p.when = 1
	if b.sweep.Move.Sub(a.sweep.Move).Len()+a.swing+b.swing <= min(max(ca.inner, cb.inner)/2, lookAhead) {
		return
	}
	// The one that goes first is convex, and if it can be, the fast one.
	id := p.ids[0]
	if !ca.Shape.Convex() || cb.Shape.Convex() && b.stoppable() && (!a.stoppable() || cb.inner > ca.inner) {
		ca, cb, a, b, id = cb, ca, b, a, p.ids[1]
	}
	sweepA, sweepB := ca.sweepOn(a.path()), cb.sweepOn(b.path())
	depth := w.depth(id) + realDepth
	if p.solved && p.least() <= margin {
		depth += contactDepth - realDepth
	}
	hit, ok := s.Impact(ca.Shape, sweepA, cb.Shape, sweepB, -min(depth, ca.inner/2), 1)
	switch {
	case !ok:
		return
	case hit.Distance == 0:
		hit, ok = centerHit(s, ca, sweepA, cb, sweepB)
	case !p.solved:
		if first, ok := s.Impact(ca.Shape, sweepA, cb.Shape, sweepB, graze, hit.Distance); ok && first.Distance > 0 {
			hit = first
		}
	}
	if ok {
		p.when, p.strike = hit.Distance, hit.Normal
	}
}

// depth returns how deep a collider began the step in what holds it up.
func (w *World) depth(id ColliderID) (depth float32) {
	if !w.bodies[w.colliders[id].body].stoppable() {
		return 0
	}
	for p := w.colliders[id].pairs; p != nil; p = p.next[p.side(id)] {
		if p.solved {
			depth = max(depth, -p.least())
		}
	}
	return depth
}

// centerHit is the last guard of a shape that starts deep in another: its centre
// stays on its own side, to which the contact then pushes it back.
func centerHit(s *Scratch, ca *collider, a collide.Sweep, cb *collider, b collide.Sweep) (collide.Hit, bool) {
	const pieces = 12 // of the centre's curve
	center := ca.Shape.Mass().Center
	from := b.Start.Local(a.Start.Point(center))
	for i := range pieces {
		t := float32(i+1) / pieces
		to := b.At(t).Local(a.At(t).Point(center))
		length, direction := to.Distance(from), to.Sub(from).Normalize()
		if hit, ok := s.Ray(cb.Shape, collide.Pose{}, from, direction, length+float32(ca.inner/4)); ok && length > 0 {
			short := hit.Distance - ca.inner/4/max(-direction.Dot(hit.Normal), 0.1)
			hit.Distance = (float32(i) + geom.Clamp(short/length, 0, 1)) / pieces
			hit.Normal = b.Start.Rotation.Rotate(hit.Normal)
			return hit, true
		}
		from = to
	}
	return collide.Hit{}, false
}

// senses reports whether a trigger overlaps a collider at the end of a step, or
// the two passed through each other during it.
func senses(s *Scratch, p *pair, ca, cb *collider, a, b *body) bool {
	if bvh.Touch(&ca.box, &cb.box) && s.Overlap(ca.Shape, ca.pose, cb.Shape, cb.pose) {
		return true
	}
	if p.touching && p.trigger || !a.fast && !b.fast || !bvh.Touch(&ca.reach, &cb.reach) {
		return false
	}
	// One that has just left may start in touch, and must not enter again.
	hit, ok := impact(s, ca, ca.sweepOn(a.path()), cb, cb.sweepOn(b.path()), 0, 1)
	return ok && hit.Distance > 0
}
