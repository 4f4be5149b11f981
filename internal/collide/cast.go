package collide

import "github.com/carina-engine/carina/geom"

// Hit is where a ray or a moving shape meets a target.
type Hit struct {
	Distance float32   // how far it went; for Impact, the time from 0 to 1
	Point    geom.Vec3 // on the target
	Normal   geom.Vec3 // unit, out of the target
	Depth    float32   // how deep the shapes overlap there; 0 unless they started so
	Part     uint32    // the triangle of a mesh or height field
}

// from takes a hit out of the frame f.
func (h Hit) from(f *frame) Hit {
	h.Point, h.Normal = f.point(widen(h.Point)).narrow(), f.turn(widen(h.Normal)).narrow()
	return h
}

// Ray returns where a ray first enters target, within reach. The direction has
// length 1. A ray that starts inside a solid does not hit it.
func (s *Scratch) Ray(target *Shape, pose Pose, origin, direction geom.Vec3, reach float32) (Hit, bool) {
	var f frame
	f.place(&pose)
	from, d := f.unturn(widen(origin).sub(f.at)), f.unturn(widen(direction))
	if target.concave != nil {
		hit, ok := target.concave.ray(s, from.narrow(), d.narrow(), reach)
		if !ok {
			return Hit{}, false
		}
		return hit.from(&f), true
	}
	t, n, ok := target.ray(from, d, float64(reach))
	if !ok {
		return Hit{}, false
	}
	return Hit{Distance: float32(t), Point: widen(origin).along(widen(direction), t).narrow(), Normal: f.turn(n).narrow()}, true
}

// Cast moves a convex shape along a direction of length 1, and returns where it
// first touches target, within reach. Shapes that start in touch or overlap
// hit at distance 0, with the depth and the normal of the shortest way out, if
// the move goes against that normal; a move along the surface or away is free.
func (s *Scratch) Cast(moving *Shape, from Pose, direction geom.Vec3, reach float32, target *Shape, pose Pose) (Hit, bool) {
	if moving.concave != nil {
		return Hit{}, false
	}
	var ft, fm frame
	ft.place(&pose)
	if target.concave != nil {
		hit, ok := target.concave.cast(s, moving, ft.local(pose, from), ft.unturn(widen(direction)).narrow(), reach)
		if !ok {
			return Hit{}, false
		}
		return hit.from(&ft), true
	}
	fm.place(&from)
	p := &s.pair
	lead, swapped := p.set(target, &ft, moving, &fm)
	d, start := lead.unturn(widen(direction)), p.rel.at
	if swapped {
		d = d.neg()
	}

	// Distance is convex along a line, so Newton's method never oversteps. It
	// aims just short of touching, where the normal is still well defined.
	const short, parallel = 2e-7, 1e-5
	tolerance, t := p.fine(), 0.0
	for step := 0; ; step++ {
		left := float64(reach) - t
		p.measure(left+2*short, tolerance)
		closing := -p.n.dot(d)
		if p.dist <= 2*short || step == 64 {
			if step == 0 && !(closing > parallel) {
				return Hit{}, false
			}
			break
		}
		if !(closing > 1e-9 && p.dist-2*short <= closing*left) {
			return Hit{}, false
		}
		t += (p.dist - short) / closing
		p.rel.at = start.along(d, t)
	}
	hit := p.hit(lead, swapped)
	if t > 0 {
		hit.Distance, hit.Depth = min(float32(t+clamp64(p.dist, 0, 2*short)), reach), 0
		if swapped {
			hit.Point = lead.point(p.pb.along(d, -t)).narrow()
		}
	}
	return hit, true
}

// hit describes what measure found, for a pair that was set with the target first.
func (p *pair) hit(lead *frame, swapped bool) Hit {
	point, n := p.pa, p.n
	if swapped {
		point, n = p.pb, n.neg()
	}
	return Hit{Point: lead.point(point).narrow(), Normal: lead.turn(n).narrow(), Depth: float32(max(0, -p.dist))}
}
