package sim

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/solve"
)

// patch is a manifold, with what the solver left in it.
type patch struct {
	ghost bool    // it is not solved in this step
	least float32 // the least separation in this step
	made  float32 // and when it was made

	count  int32
	part   uint32
	normal geom.Vec3 // from a to b, in the axes of the base body
	grip   solve.Grip
	points [4]point
}

type point struct {
	// The anchors lead to it from the origin of each body, in that body's axes.
	anchors    [2]geom.Vec3
	separation float32 // when the anchors were at one place
	id         uint32
	force      float32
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
		least := leastOf(m)
		p.patches = append(p.patches, patch{normal: on.in(m.Normal), part: m.Part, count: int32(m.Count), made: least, least: least})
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

// least returns the least separation of the patches, as last worked out.
func (p *pair) least() float32 {
	least := float32(math.MaxFloat32)
	for i := range p.patches {
		least = min(least, p.patches[i].least)
	}
	return least
}
