package sim

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
	"github.com/carina-engine/carina/internal/collide"
)

const (
	lookAhead = 0.25  // the most that speed widens the margin; sweeps take over beyond it
	graze     = 0.001 // a pass this near is a hit
	horizon   = 1.5   // in steps: the solver brakes for what lies a substep beyond the end
	drift     = 0.002 // how far two bodies shift before their manifold is made afresh
)

// findContacts brings the manifolds of the active pairs up to date, and wakes
// what they disturb, whose pairs are then brought up to date in turn.
func (w *World) findContacts() {
	w.mergeFresh()
	w.batch = append(w.batch[:0], w.active...)
	w.spread(len(w.batch), 64, w.jobs.collide)
	w.rouseUnheld()
	for w.rouseTouched() {
		w.spread(len(w.batch), 64, w.jobs.collide)
	}
	w.mergeRoused()
	w.mergeFresh()
}

// collide brings one pair up to date at the start of a step.
func (w *World) collide(s *Scratch, p *pair) {
	ca, cb, a, b := w.ends(p)
	rested := p.stamp != 0
	switch {
	case p.barred || p.sensing:
		p.rouses, p.updated = len(p.patches) > 0, true
		p.drop()
	case max(a.Kind, b.Kind) != Dynamic:
		p.updated, p.touches = true, feels(s, p, ca, cb)
		p.drop()
	case !a.moving && !b.moving:
		had := len(p.patches) > 0
		changed := w.rest(s, p)
		// A new contact is merely noted, so that a stack can be built asleep.
		p.rouses = changed && (rested || had && len(p.patches) == 0 || p.least() < -margin)
	default:
		p.updated, p.stamp = true, 0
		if !bvh.Touch(&ca.reach, &cb.reach) {
			p.drop()
		} else {
			w.meet(s, p, ca, cb, a, b)
		}
		if len(p.patches) > 0 && !w.ignored(p) {
			p.count, p.rides = int32(len(p.patches)), a.Kind != b.Kind || ca.round != cb.round
		}
		p.rouses = (rested || len(p.patches) > 0) && (a.sleeps() || b.sleeps())
	}
}

// feels reports whether two colliders that cannot push each other touch.
func feels(s *Scratch, p *pair, ca, cb *collider) bool {
	limit := float32(slop)
	if p.touching && !p.trigger {
		limit = margin
	}
	if near := grown(ca.box, limit); !bvh.Touch(&near, &cb.box) {
		return false
	}
	_, ok := s.Closest(ca.Shape, ca.pose, cb.Shape, cb.pose, limit)
	return ok
}

// meet makes the manifolds of a pair of which a body moves.
func (w *World) meet(s *Scratch, p *pair, ca, cb *collider, a, b *body) {
	move := b.sweep.Move.Sub(a.sweep.Move)
	motion := move.Len() + a.swing + b.swing
	var shapes uint64
	var relative collide.Pose
	base := baseFor(ca, cb, a, b)
	// On a rounded side the point of contact does not stay with the body.
	if motion < slop && ca.flat && cb.flat && len(p.patches) > 0 {
		on, small := a, b
		if base == 1 {
			on, small = b, a
		}
		shapes = uint64(hash(ca.digest).word(cb.digest)) | 1
		relative.Position = on.axes.in(small.Pose.Position.Sub(on.Pose.Position))
		relative.Rotation = on.Pose.Rotation.Inverse().Mul(small.Pose.Rotation)
		if shapes == p.shapes && base == p.base && shift(&p.relative, &relative, small) < min(drift, ca.inner/50, cb.inner/50) {
			m := &p.patches[0]
			m.ghost, m.least = false, m.made
			return
		}
	}
	s.manifolds = s.Collide(s.manifolds[:0], ca.Shape, ca.pose, cb.Shape, cb.pose, margin+min(motion, lookAhead), &p.cache)
	poseA, poseB := a.Pose, b.Pose
	atA, atB := ca.pose.Position, cb.pose.Position
	axesA, axesB := &a.axes, &b.axes
	s.manifolds = closing(s.manifolds, atA, atB, a, b)
	if motion > 2*graze && doubtful(s.manifolds, move, a, b) {
		// Follow the motion, and take the manifolds from where it leads.
		sweepA, sweepB := a.foreseen(), b.foreseen()
		until := float32(1)
		if len(s.manifolds) > 0 {
			until = horizon
		}
		hit, ok := impact(s, ca, ca.sweepOn(sweepA), cb, cb.sweepOn(sweepB), graze, until)
		if !ok {
			p.drop()
			return
		}
		poseA, poseB = sweepA.At(hit.Distance), sweepB.At(hit.Distance)
		thenA, thenB := ca.on(poseA), cb.on(poseB)
		s.manifolds = s.Collide(s.manifolds[:0], ca.Shape, thenA, cb.Shape, thenB, margin, &p.cache)
		turnedA, turnedB := axesOf(poseA.Rotation), axesOf(poseB.Rotation)
		atA, atB, axesA, axesB = thenA.Position, thenB.Position, &turnedA, &turnedB
	}
	p.adopt(s, base, atA.Sub(poseA.Position), atB.Sub(poseB.Position), axesA, axesB)
	if len(p.patches) > 0 && shapes != 0 {
		p.shapes, p.relative = shapes, relative
	}
}

// baseFor chooses the body on which the other rides: the one that is not
// dynamic, or else not round, or else the larger.
func baseFor(ca, cb *collider, a, b *body) uint8 {
	second := b.outer > a.outer
	if a.Kind != b.Kind {
		second = a.Kind == Dynamic
	} else if ca.round != cb.round {
		second = ca.round
	}
	if second {
		return 1
	}
	return 0
}

// shift bounds how far a point of a body moves between two nearby poses.
func shift(from, to *collide.Pose, b *body) float32 {
	p, q := from.Rotation, to.Rotation
	d := geom.Quat{X: p.X - q.X, Y: p.Y - q.Y, Z: p.Z - q.Z, W: p.W - q.W}
	return from.Position.Distance(to.Position) + float32(2*geom.Sqrt(d.Dot(d))*(b.outer+b.localCenter.Len()))
}

func leastOf(m *collide.Manifold) float32 {
	least := m.Points[0].Separation
	for _, pt := range m.Points[1:m.Count] {
		least = min(least, pt.Separation)
	}
	return least
}

// doubtful reports whether the manifolds of the present poses may mislead. A
// manifold is a plane without edges, so it would stop a body that is only
// passing; and a fast kinematic body, which no sweep stops, needs one from afar.
func doubtful(manifolds []collide.Manifold, move geom.Vec3, a, b *body) bool {
	if len(manifolds) == 0 {
		return move.Len()+a.swing+b.swing > lookAhead &&
			(a.Kind == Kinematic && a.fast && !b.Discrete || b.Kind == Kinematic && b.fast && !a.Discrete)
	}
	passing := false
	for i := range manifolds {
		m := &manifolds[i]
		least := leastOf(m)
		if least <= 2*graze {
			return false
		}
		passing = passing || least+float32(horizon*move.Dot(m.Normal)) < 0
	}
	return passing
}

// foreseen returns the motion that a manifold is followed along. A dynamic
// body's turning is left to the solver, which the blow will change.
func (b *body) foreseen() collide.Sweep {
	sweep := b.path()
	if b.Kind == Dynamic {
		sweep.Turn = geom.Vec3{}
	}
	return sweep
}

// closing keeps the manifolds that are within the margin, or will be.
func closing(manifolds []collide.Manifold, atA, atB geom.Vec3, a, b *body) []collide.Manifold {
	kept := manifolds[:0]
	for i := range manifolds {
		m := &manifolds[i]
		for _, pt := range m.Points[:m.Count] {
			if pt.Separation <= margin || pt.Separation+b.moveOf(atB, pt.B).Sub(a.moveOf(atA, pt.A)).Dot(m.Normal) < slop {
				kept = append(kept, *m)
				break
			}
		}
	}
	return kept
}

// moveOf returns how far the body's sweep takes a point, to first order.
func (b *body) moveOf(at, offset geom.Vec3) geom.Vec3 {
	if !b.moving {
		return geom.Vec3{}
	}
	return b.sweep.Move.Add(b.sweep.Turn.Cross(at.Sub(b.sweep.Start.Position).Sub(b.sweep.Pivot).Add(offset)))
}
