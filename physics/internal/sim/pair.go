package sim

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

const (
	slop      = 0.005    // surfaces this near are touching
	margin    = 4 * slop // and this near have a contact, however slow
	pairBlock = 128      // pairs are allocated this many at a time
)

// pair is two colliders whose fat boxes overlap. Which pairs exist depends on
// the world's history, so one that is empty must be as good as none.
//
// What the step's serial passes read comes first, within one cache line.
type pair struct {
	ids     [2]ColliderID // the lower key first
	active  bool          // it is in World.active or World.fresh
	barred  bool          // the two may not meet, or no longer exist
	sensing bool          // one is a trigger

	// For the step in hand.
	updated bool    // its patches have been made for the bodies' motion
	rouses  bool    // its sleepers must wake
	rides   bool    // it may be at a seam
	solved  bool    // the solver has it
	touches bool    // what touching becomes
	news    bool    // it has events
	moves   bool    // one of its bodies does
	stale   bool    // it has no more reason to exist
	count   int32   // how many contacts the solver gets
	first   int32   // the place of the first among them
	impulse float32 // what the solver gave
	speed   float32 // of the fastest blow that the step began with

	contact
	one [1]patch // room for the usual case

	point, normal geom.Vec3 // of the blow
	when          float32   // a fast body's sweep hits
	strike        geom.Vec3 // and along which normal

	keys       [2]Key
	next, prev [2]*pair // in each collider's list
	nextGround *pair
}

// contact is the part of a pair that is saved. It is all zero while the pair
// has no patches and is not touching.
type contact struct {
	patches  []patch
	touching bool  // Enter has been reported, and Exit has not
	trigger  bool  // as reported with Enter
	base     uint8 // which of the bodies holds relative and the patches' normals
	cache    collide.Cache
	owed     blow // a Hit that is not over, and is reported a step later
	// stamp, while neither body moves, digests all that they rest on.
	stamp uint64
	// shapes, unless zero, says that the patches may be used again for colliders
	// with these digests, while one body is near this pose on the other.
	shapes   uint64
	relative collide.Pose
	owners   [2]uint64 // the keys of the bodies, as reported with Enter
}

type blow struct{ impulse, speed float32 }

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

func (p *pair) baseOf(a, b *body) *body {
	if p.base == 0 {
		return a
	}
	return b
}
