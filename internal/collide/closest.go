package collide

import "github.com/carina-engine/carina/geom"

// Gap is the shortest way between two shapes, or out of their overlap.
type Gap struct {
	Distance float32   // negative in overlap
	A, B     geom.Vec3 // on each surface, in the world
	Normal   geom.Vec3 // unit, from a to b: moving b along it parts them
	Part     uint32    // the triangle of a mesh or height field
}

// Closest returns the gap between a and b, if it is at most within. Against a
// concave shape it is that of the nearest or deepest triangle.
func (s *Scratch) Closest(a *Shape, poseA Pose, b *Shape, poseB Pose, within float32) (Gap, bool) {
	if b.concave != nil {
		if a.concave != nil {
			return Gap{}, false
		}
		gap, ok := s.Closest(b, poseB, a, poseA, within)
		return gap.swapped(), ok
	}
	var fa, fb frame
	fa.place(&poseA)
	fb.place(&poseB)
	if a.concave == nil {
		return s.pair.gap(a, &fa, b, &fb, within)
	}
	var best Gap
	found := false
	for _, f := range s.near(a, &fa, b, &fb, within) {
		gap, ok := s.pair.gap(s.triangle(f.Corners[0], f.Corners[1], f.Corners[2]), &fa, b, &fb, within)
		if ok && (!found || gap.Distance < best.Distance) {
			best, found, within = gap, true, gap.Distance
			best.Part = f.Part
		}
	}
	return best, found
}

// near returns the triangles of a concave shape that may be within reach of b.
func (s *Scratch) near(a *Shape, fa *frame, b *Shape, fb *frame, reach float32) []Face {
	var rel frame
	rel.relate(fa, fb)
	box, r := b.boundsIn(&rel), min(max(reach, 0), 1e30)
	box = geom.Box{Min: box.Min.Sub(geom.V3(r, r, r)), Max: box.Max.Add(geom.V3(r, r, r))}
	s.faces = a.concave.gather(s, s.faces[:0], box)
	return s.faces
}

func (g Gap) swapped() Gap {
	g.A, g.B, g.Normal = g.B, g.A, g.Normal.Neg()
	return g
}

// fine is the tolerance of queries, which is below what float32 can show.
func (p *pair) fine() float64 { return clamp64(2e-7*p.size(), 1e-9, 1e-7) }

func (p *pair) gap(a *Shape, fa *frame, b *Shape, fb *frame, within float32) (Gap, bool) {
	lead, swapped := p.set(a, fa, b, fb)
	if p.measure(float64(within), p.fine()); !(p.dist <= float64(within)) {
		return Gap{}, false
	}
	gap := Gap{Distance: float32(p.dist), A: lead.point(p.pa).narrow(), B: lead.point(p.pb).narrow(), Normal: lead.turn(p.n).narrow()}
	if swapped {
		gap = gap.swapped()
	}
	return gap, true
}

// Overlap reports whether a and b touch. A concave shape is only its surface.
func (s *Scratch) Overlap(a *Shape, poseA Pose, b *Shape, poseB Pose) bool {
	if b.concave != nil {
		return a.concave == nil && s.Overlap(b, poseB, a, poseA)
	}
	var fa, fb frame
	fa.place(&poseA)
	fb.place(&poseB)
	if a.concave == nil {
		return s.pair.touch(a, &fa, b, &fb)
	}
	for _, f := range s.near(a, &fa, b, &fb, 0) {
		if s.pair.touch(s.triangle(f.Corners[0], f.Corners[1], f.Corners[2]), &fa, b, &fb) {
			return true
		}
	}
	return false
}

// touch is measure without the cost of finding a depth.
func (p *pair) touch(a *Shape, fa *frame, b *Shape, fb *frame) bool {
	p.set(a, fa, b, fb)
	radii := a.radius + b.radius
	if p.a.kind <= Capsule || p.b.kind == Sphere || p.lost() {
		p.measure(0, p.fine())
		return p.dist <= 0
	}
	if !p.overFace(radii) && !p.gjk(radii, p.fine()) {
		return true
	}
	return p.dist <= radii
}
