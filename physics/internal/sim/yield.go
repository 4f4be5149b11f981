package sim

import "github.com/carina-engine/carina/geom"

// Yield says how a kinematic body gives way. In a step in which a dynamic body
// overcomes its grip, it is solved with a mass along X and Z, and the step
// changes its velocity. In the others it is as firm as any kinematic body.
type Yield struct {
	Mass float32 // 0 never gives way
	Grip float32 // the newtons that it withstands; at 0 any contact moves it
	// Braced, unless zero, is a level direction of length 1 in which it has no
	// room to give way.
	Braced geom.Vec3
}

const (
	// leastLevel is the level part of a normal below which a contact is a load
	// from above, and no shove.
	leastLevel = 0.5
	// bracedCosine bounds the pushes that count as being along Braced.
	bracedCosine = 0.7
)

// findYielding marks the bodies that give way in this step, and has them move.
func (w *World) findYielding() {
	if !w.yielders {
		return
	}
	for _, p := range w.active {
		if p.count == 0 || !p.rides {
			continue
		}
		ca, cb, a, b := w.ends(p)
		id, sign := cb.body, float32(1)
		if a.Yield.Mass > 0 {
			id, sign, a, b = ca.body, -1, b, a
		}
		if b.Kind != Kinematic || b.Yield.Mass == 0 || b.yielding || !w.shoves(p, a, b, sign) {
			continue
		}
		if b.yielding = true; !b.moving {
			b.moving = true
			w.expect(b)
			w.roused = append(w.roused, id)
		}
	}
	for _, id := range w.roused {
		for _, c := range w.bodies[id].colliders {
			for p := w.colliders[c].pairs; p != nil; p = p.next[p.side(c)] {
				w.activate(p)
			}
		}
	}
	w.mergeRoused()
	w.mergeFresh()
}

// shoves reports whether holding a dynamic body back would take more than the
// other's grip. The sign turns the pair's normals towards that other.
func (w *World) shoves(p *pair, pusher, b *body, sign float32) bool {
	var force float32
	for i := range p.patches {
		m := &p.patches[i]
		normal := b.axes.out(m.normal)
		if (p.base == 0) == (sign > 0) {
			normal = pusher.axes.out(m.normal)
		}
		normal = normal.Mul(sign)
		level := geom.V3(normal.X, 0, normal.Z)
		switch {
		case level.Dot(b.Yield.Braced) > bracedCosine*level.Len():
			continue
		case b.Yield.Grip == 0:
			return true
		case level.Len() < leastLevel:
			continue
		}
		for k, pt := range m.points[:m.count] {
			if force += float32(pt.force * level.Len()); k == 0 {
				at := pusher.Pose.Point(pt.anchors[0])
				if sign < 0 {
					at = pusher.Pose.Point(pt.anchors[1])
				}
				force += max(pusher.velocityAt(at).Sub(b.Velocity).Dot(level), 0) * pusher.mass / w.dt
			}
		}
	}
	return force > b.Yield.Grip
}
