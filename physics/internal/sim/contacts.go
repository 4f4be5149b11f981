package sim

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// ContactPoint is a place where two colliders press on each other, or nearly do.
type ContactPoint struct {
	A, B       Key
	Point      geom.Vec3
	Normal     geom.Vec3 // from A to B
	Separation float32   // negative in overlap
	Force      float32   // along the normal
}

// ContactPoints appends the points that the last step left, those of sleeping
// bodies too, in no fixed order. They are for drawing.
func (w *World) ContactPoints(dst []ContactPoint) []ContactPoint {
	for p := range w.allPairs {
		ca, cb, a, b := w.ends(p)
		if ca.body == 0 || cb.body == 0 {
			continue
		}
		for i := range p.patches {
			m := &p.patches[i]
			normal := p.baseOf(a, b).axes.out(m.normal)
			for _, pt := range m.points[:m.count] {
				onA, onB := a.Pose.Point(pt.anchors[0]), b.Pose.Point(pt.anchors[1])
				dst = append(dst, ContactPoint{ca.key, cb.key, onA.Lerp(onB, 0.5), normal, pt.separation + onB.Sub(onA).Dot(normal), pt.force})
			}
		}
	}
	return dst
}

// Touching appends, in order, the keys of the colliders that have had an Enter
// with the collider of a key, and no Exit.
func (w *World) Touching(dst []Key, key Key) []Key {
	n, id := len(dst), w.colliderByKey[key]
	for p := w.colliders[id].pairs; p != nil; p = p.next[p.side(id)] {
		if p.touching {
			dst = append(dst, p.keys[1-p.side(id)])
		}
	}
	slices.SortFunc(dst[n:], Key.Compare)
	return dst
}

// allPairs yields each pair once, in no fixed order.
func (w *World) allPairs(yield func(*pair) bool) {
	for i := range w.colliders {
		id := ColliderID(i)
		for p := w.colliders[id].pairs; p != nil; p = p.next[p.side(id)] {
			if p.ids[0] == id && !yield(p) {
				return
			}
		}
	}
}
