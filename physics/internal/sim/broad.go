package sim

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

const (
	fatMargin = 0.08 // how far a collider strays before its tree hears of it
	seekGrain = 64   // how many colliders share a list of sights
)

// mayMeet reports whether two colliders collide or sense each other.
func (w *World) mayMeet(ca, cb *collider) bool {
	if ca.body == cb.body || ca.body == 0 || cb.body == 0 || ca.Layers&cb.Mask == 0 || cb.Layers&ca.Mask == 0 {
		return false
	}
	if !ca.Shape.Convex() && !cb.Shape.Convex() {
		return false
	}
	a, b := &w.bodies[ca.body], &w.bodies[cb.body]
	if ca.Trigger || cb.Trigger {
		return ca.Trigger != cb.Trigger && max(a.Kind, b.Kind) != Static
	}
	links, other := a.links, cb.body
	if len(b.links) < len(links) {
		links, other = b.links, ca.body
	}
	return (max(a.Kind, b.Kind) == Dynamic || a.Feels || b.Feels) && !slices.Contains(links, link{other, true})
}

// fattened returns the box for the tree: room to shake, and to go on moving.
func (c *collider) fattened(move geom.Vec3) geom.Box {
	if c.tree == 0 {
		return c.reach
	}
	return stretched(grown(c.reach, fatMargin), shortened(move.Mul(3), 1))
}

// refit keeps a collider's fat box around its reach, and not far beyond it.
func (w *World) refit(id ColliderID, move geom.Vec3) {
	c := &w.colliders[id]
	if loose := grown(c.reach, 2+move.Len()); holds(&c.fat, &c.reach) && holds(&loose, &c.fat) {
		return
	}
	c.fat = c.fattened(move)
	w.trees[c.tree].Move(c.leaf, c.fat)
	w.seek(id)
}

func (w *World) seek(id ColliderID) {
	if c := &w.colliders[id]; !c.seeking {
		c.seeking = true
		w.seekers = append(w.seekers, id)
	}
}

// findPairs adds the pairs of the colliders whose fat boxes have changed.
func (w *World) findPairs() {
	for len(w.sights)*seekGrain < len(w.seekers) {
		w.sights = append(w.sights, nil)
	}
	w.spread(len(w.seekers), seekGrain, w.jobs.look)
	var seen []int32
	for i, id := range w.seekers {
		if i%seekGrain == 0 {
			seen = w.sights[i/seekGrain]
		}
		c := &w.colliders[id]
		c.seeking = false
		w.mark++
		for p := c.pairs; p != nil && seen[0] != 0; p = p.next[p.side(id)] {
			w.colliders[p.ids[1-p.side(id)]].mark = w.mark
		}
		for ; seen[0] != 0; seen = seen[1:] {
			if o := &w.colliders[seen[0]]; o.mark != w.mark && w.mayMeet(c, o) {
				w.addPair(id, ColliderID(seen[0])).sensing = c.Trigger || o.Trigger
			}
		}
		seen = seen[1:]
	}
	w.seekers = w.seekers[:0]
}

// look lists the neighbours of some seekers, with a zero after those of each.
func (w *World) look(lo, hi int) {
	for ; lo < hi; lo += seekGrain {
		seen := w.sights[lo/seekGrain][:0]
		for _, id := range w.seekers[lo:min(lo+seekGrain, hi)] {
			if c := &w.colliders[id]; c.body != 0 {
				if seen = w.trees[1].Query(seen, c.fat); c.tree != 0 {
					seen = w.trees[0].Query(seen, c.fat)
				}
			}
			seen = append(seen, 0)
		}
		w.sights[lo/seekGrain] = seen
	}
}
