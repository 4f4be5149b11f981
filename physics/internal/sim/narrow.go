package sim

import (
	"math"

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
		p.rouses = (rested || len(p.patches) > 0) && (a.sleeps() || b.sleeps())
	}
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
			p.patches[0].renew()
			return
		}
	}
	s.manifolds = s.Collide(s.manifolds[:0], ca.Shape, ca.pose, cb.Shape, cb.pose, margin+min(motion, lookAhead), &p.cache)
	poseA, poseB := a.Pose, b.Pose
	atA, atB := ca.pose.Position, cb.pose.Position
	axesA, axesB := &a.axes, &b.axes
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
	} else if motion > 0 {
		s.manifolds = closing(s.manifolds, atA, atB, a, b)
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
		return a.Kind == Kinematic && a.fast && !b.Discrete || b.Kind == Kinematic && b.fast && !a.Discrete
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

// adopt makes the scratch's manifolds the pair's patches, and carries over the
// forces of the old ones. The offsets lead from each body to its collider.
func (p *pair) adopt(s *Scratch, base uint8, offsetA, offsetB geom.Vec3, axesA, axesB *axes) {
	if len(s.manifolds) == 0 {
		p.drop()
		return
	}
	s.patches = append(s.patches[:0], p.patches...)
	p.patches, p.base, p.shapes, p.relative = p.patches[:0], base, 0, collide.Pose{}
	on := axesA
	if base == 1 {
		on = axesB
	}
	for i := range s.manifolds {
		m := &s.manifolds[i]
		p.patches = append(p.patches, patch{normal: on.in(m.Normal), part: m.Part, count: int32(m.Count), least: leastOf(m)})
		made := &p.patches[i]
		for k, pt := range m.Points[:m.Count] {
			anchors := [2]geom.Vec3{axesA.in(pt.A.Add(offsetA)), axesB.in(pt.B.Add(offsetB))}
			made.points[k] = point{anchors: anchors, separation: pt.Separation, id: pt.ID}
		}
		made.inherit(s.patches, base)
	}
}

// inherit takes the forces of the old patch that faces most nearly the same
// way, and uses that one up. Points match by feature, or else by place.
func (m *patch) inherit(old []patch, base uint8) {
	var from *patch
	best := float32(0.9)
	for i := range old {
		if o := &old[i]; o.count > 0 {
			likeness := o.normal.Dot(m.normal)
			if o.part == m.part {
				likeness += 0.01
			}
			if likeness > best {
				from, best = o, likeness
			}
		}
	}
	if from == nil {
		return
	}
	m.grip = from.grip
	var given, taken uint8
	for pass := 0; pass < 2 && given != 1<<m.count-1; pass++ {
		for k := range m.points[:m.count] {
			pt := &m.points[k]
			for j := 0; j < int(from.count) && given&(1<<k) == 0; j++ {
				was := &from.points[j]
				if taken&(1<<j) == 0 && (pass == 0 && was.id == pt.id || pass == 1 && was.anchors[1-base].Sub(pt.anchors[1-base]).LenSq() < 4*margin*margin) {
					pt.force, given, taken = was.force, given|1<<k, taken|1<<j
				}
			}
		}
	}
	from.count = 0
}

// renew readies a patch for another step.
func (m *patch) renew() {
	m.ghost, m.least = false, math.MaxFloat32
	for k := range m.points[:m.count] {
		m.least = min(m.least, m.points[k].separation)
	}
}

// least returns the least separation of the patches, as last worked out.
func (p *pair) least() float32 {
	least := float32(math.MaxFloat32)
	for i := range p.patches {
		least = min(least, p.patches[i].least)
	}
	return least
}

// rest makes the manifolds of a pair of which neither body moves, and reports
// whether anything differs from when it last did. It starts from nothing but
// the colliders, and so finds no change in a world that was only rebuilt.
func (w *World) rest(s *Scratch, p *pair) (changed bool) {
	ca, cb, a, b := w.ends(p)
	s.manifolds = s.manifolds[:0]
	if nearA, nearB := grown(ca.box, margin/2), grown(cb.box, margin/2); bvh.Touch(&nearA, &nearB) {
		s.manifolds = s.Collide(s.manifolds, ca.Shape, ca.pose, cb.Shape, cb.pose, margin, nil)
	}
	if len(s.manifolds) == 0 {
		changed = len(p.patches) > 0
		p.drop()
		return changed
	}
	h := hash(0).vec(w.gravity).resting(ca, a).resting(cb, b)
	for i := range s.manifolds {
		m := &s.manifolds[i]
		h = h.vec(m.Normal).floats(leastOf(m), float32(m.Count))
	}
	if p.stamp == uint64(h)|1 {
		return false
	}
	p.adopt(s, baseFor(ca, cb, a, b), ca.pose.Position.Sub(a.Pose.Position), cb.pose.Position.Sub(b.Pose.Position), &a.axes, &b.axes)
	p.stamp, p.cache = uint64(h)|1, 0
	return true
}

// resting digests what a sleeper's balance depends on.
func (h hash) resting(c *collider, b *body) hash {
	h = h.word(c.digest).pose(b.Pose).floats(c.Friction, c.Rolling).word(uint64(b.Kind))
	if b.Kind == Dynamic {
		h = h.floats(b.mass, b.GravityScale).vec(b.localCenter).word(uint64(b.Locks)).word(uint64(len(b.colliders)))
	}
	return h.word(b.Ignore)
}

// settle finishes a pair at the end of a step, and decides whether it touches.
func (w *World) settle(s *Scratch, p *pair) {
	ca, cb, a, b := w.ends(p)
	if p.solved {
		w.storeContacts(p)
	}
	switch {
	case p.barred:
		p.touches = false
		return
	case p.sensing:
		p.touches = senses(s, p, ca, cb, a, b)
		return
	case (a.moving || b.moving) && !a.awake() && !b.awake():
		w.rest(s, p)
	}
	limit := float32(slop)
	if p.touching && !p.trigger {
		limit = margin
	}
	p.touches = len(p.patches) > 0 && (p.impulse > 0 || p.least() <= limit)
}
