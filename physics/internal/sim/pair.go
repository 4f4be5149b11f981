package sim

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/solve"
)

const (
	slop      = 0.005    // surfaces this near are touching
	margin    = 4 * slop // and this near have a contact, however slow
	fatMargin = 0.08     // how far a collider strays before the tree hears of it
	pairBlock = 128      // pairs are allocated this many at a time
)

// pair is two colliders whose fat boxes overlap. Which pairs exist depends on
// the world's history, so one that is empty must be as good as none.
type pair struct {
	ids        [2]ColliderID // the lower key first
	active     bool          // it is in World.active or World.fresh
	barred     bool          // the two may not meet, or no longer exist
	sensing    bool          // one is a trigger
	updated    bool          // its patches have been made for this step's motion
	rouses     bool          // its sleepers must wake
	touches    bool          // what touching becomes at the end of the step
	first      int32         // its place among the solver's contacts
	solved     bool
	keys       [2]Key
	next, prev [2]*pair // in each collider's list
	nextGround *pair

	impulse float32 // what the solver gave
	// The fastest blow that the step began with.
	speed         float32
	point, normal geom.Vec3
	// When and where a fast body's sweep hits.
	when   float32
	strike struct{ Point, Normal geom.Vec3 }

	contact
	one [1]patch // room for the usual case
}

// contact is the part of a pair that is saved. It is all zero while the pair
// has no patches and is not touching.
type contact struct {
	touching bool      // Enter has been reported, and Exit has not
	trigger  bool      // as reported with Enter
	owners   [2]uint64 // the keys of the bodies, as reported with Enter
	owed     blow      // a Hit that is not over, and is reported a step later
	cache    collide.Cache
	// stamp, while neither body moves, digests all that they rest on.
	stamp uint64
	// shapes, unless zero, says that the patches may be used again for colliders
	// with these digests, while one body is near this pose on the other.
	shapes   uint64
	relative collide.Pose
	base     uint8 // which of the bodies holds relative and the patches' normals
	patches  []patch
}

type blow struct{ impulse, speed float32 }

// patch is a manifold, with what the solver left in it.
type patch struct {
	normal geom.Vec3 // from a to b, in the axes of the base body
	part   uint32
	count  int32
	points [4]point
	grip   solve.Grip

	// For the step in hand.
	least float32 // the least separation
	ghost bool    // it is not solved
}

type point struct {
	// The anchors lead to it from the origin of each body, in that body's axes.
	anchors    [2]geom.Vec3
	separation float32 // when the anchors were at one place
	id         uint32
	force      float32
}

func (p *pair) empty() bool { return len(p.patches) == 0 && !p.touching }

// side returns which of the pair's colliders id is.
func (p *pair) side(id ColliderID) int {
	if p.ids[0] == id {
		return 0
	}
	return 1
}

// drop forgets the pair's manifolds.
func (p *pair) drop() {
	p.patches, p.cache, p.stamp, p.shapes, p.relative, p.base = p.patches[:0], 0, 0, 0, collide.Pose{}, 0
}

func comparePairs(p, q *pair) int {
	if p.keys[0] != q.keys[0] {
		return p.keys[0].Compare(q.keys[0])
	}
	return p.keys[1].Compare(q.keys[1])
}

func (w *World) ends(p *pair) (ca, cb *collider, a, b *body) {
	ca, cb = &w.colliders[p.ids[0]], &w.colliders[p.ids[1]]
	return ca, cb, &w.bodies[ca.body], &w.bodies[cb.body]
}

func (w *World) addPair(a, b ColliderID) *pair {
	if len(w.freePairs) == 0 {
		block := make([]pair, pairBlock)
		for i := range block {
			p := &block[pairBlock-1-i]
			p.patches = p.one[:0]
			w.freePairs = append(w.freePairs, p)
		}
	}
	p := w.freePairs[len(w.freePairs)-1]
	w.freePairs = w.freePairs[:len(w.freePairs)-1]
	if w.colliders[a].key.Compare(w.colliders[b].key) > 0 {
		a, b = b, a
	}
	*p = pair{ids: [2]ColliderID{a, b}, contact: contact{patches: p.patches[:0]}}
	for side, id := range p.ids {
		c := &w.colliders[id]
		p.keys[side], p.next[side] = c.key, c.pairs
		if c.pairs != nil {
			c.pairs.prev[c.pairs.side(id)] = p
		}
		c.pairs = p
	}
	w.activate(p)
	return p
}

func (w *World) removePair(p *pair) {
	for side, id := range p.ids {
		next, prev := p.next[side], p.prev[side]
		if next != nil {
			next.prev[next.side(id)] = prev
		}
		if prev != nil {
			prev.next[prev.side(id)] = next
		} else {
			w.colliders[id].pairs = next
		}
	}
	w.freePairs = append(w.freePairs, p)
}

func (w *World) activate(p *pair) {
	if !p.active {
		p.active = true
		w.fresh = append(w.fresh, p)
	}
}

// mergeFresh sorts the newly active pairs in among the rest.
func (w *World) mergeFresh() {
	slices.SortFunc(w.fresh, comparePairs)
	w.active = merge(w.active, w.fresh, comparePairs)
	w.fresh = w.fresh[:0]
}

// merge adds sorted items to a sorted list, from the back.
func merge[T any](list, items []T, compare func(a, b T) int) []T {
	end := len(list)
	list = append(list, items...)
	for j := len(items) - 1; j >= 0; j-- {
		i, _ := slices.BinarySearchFunc(list[:end], items[j], compare)
		copy(list[i+j+1:], list[i:end])
		list[i+j], end = items[j], i
	}
	return list
}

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
	return max(a.Kind, b.Kind) == Dynamic && !slices.Contains(links, link{other, true})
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
	for _, id := range w.seekers {
		c := &w.colliders[id]
		if c.seeking = false; c.body == 0 {
			continue
		}
		w.found = w.trees[1].Query(w.found[:0], c.fat)
		if c.tree != 0 {
			w.found = w.trees[0].Query(w.found, c.fat)
		}
		w.mark++
		for p := c.pairs; p != nil; p = p.next[p.side(id)] {
			w.colliders[p.ids[1-p.side(id)]].mark = w.mark
		}
		for _, other := range w.found {
			if o := &w.colliders[other]; o.mark != w.mark && w.mayMeet(c, o) {
				w.addPair(id, ColliderID(other)).sensing = c.Trigger || o.Trigger
			}
		}
	}
	w.seekers = w.seekers[:0]
}

// stale reports whether a pair has no more reason to exist.
func (p *pair) stale(ca, cb *collider) bool {
	return p.empty() && (p.barred || !bvh.Touch(&ca.fat, &cb.fat))
}

func (p *pair) baseOf(a, b *body) *body {
	if p.base == 0 {
		return a
	}
	return b
}
