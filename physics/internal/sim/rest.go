package sim

import (
	"github.com/carina-engine/carina/internal/bvh"
)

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
