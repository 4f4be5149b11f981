package collide

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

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

// Impact returns the first time, up to limit, at which a convex shape comes
// within gap of target, as both move and turn. It is never late, and early by
// at most a quarter of a millimetre, unless a shape spins for long within a hair
// of the other. A negative gap allows that much overlap, which lets shapes that
// already touch slide or roll on. Shapes that start within gap hit at time 0.
func (s *Scratch) Impact(moving *Shape, sweep Sweep, target *Shape, targetSweep Sweep, gap, limit float32) (Hit, bool) {
	if moving.concave != nil {
		return Hit{}, false
	}
	// Measuring from the start keeps the digits of a move far from the origin.
	origin := sweep.Start.Position
	sweep.Start.Position, targetSweep.Start.Position = geom.Vec3{}, targetSweep.Start.Position.Sub(origin)
	var first Hit
	found := false
	if target.concave == nil {
		first, found = s.advance(moving, &sweep, target, &targetSweep, float64(gap), limit)
	} else {
		s.faces = target.concave.gather(s, s.faces[:0], swept(moving, &sweep, &targetSweep, gap, limit))
		for i := range s.faces {
			f := &s.faces[i]
			triangle := s.triangle(f.Corners[0], f.Corners[1], f.Corners[2])
			hit, ok := s.advance(moving, &sweep, triangle, &targetSweep, float64(gap), limit)
			if ok && (!found || hit.Distance < first.Distance || hit.Depth > first.Depth) {
				first, found, limit = hit, true, hit.Distance
				first.Part = f.Part
			}
		}
	}
	if found {
		first.Point = first.Point.Add(origin)
	}
	return first, found
}

// swept returns a box in the target's frame that holds the whole of a motion.
func swept(moving *Shape, sweep, target *Sweep, gap, limit float32) geom.Box {
	from, to := target.Start.Relative(sweep.Start), target.At(limit).Relative(sweep.At(limit))
	box := moving.Bounds(from).Union(moving.Bounds(to))
	// A point that turns through an angle strays from the straight line by less
	// than half the arc's length.
	arm := widen(sweep.Pivot).length() + float64(moving.outer)
	far := widen(sweep.Pivot.Sub(target.Start.Position).Sub(target.Pivot)).length() + widen(sweep.Move.Sub(target.Move)).length() + arm
	arc := float64(widen(sweep.Turn).length()*arm) + float64(2*widen(target.Turn).length()*far)
	r := float32(arc*float64(limit)/2) + max(gap, 0) + 0.001
	return geom.Box{Min: box.Min.Sub(geom.V3(r, r, r)), Max: box.Max.Add(geom.V3(r, r, r))}
}

// advance is Impact for two convex shapes, by conservative advancement: each
// step is the time that the gap along the normal needs to close at its fastest.
func (s *Scratch) advance(moving *Shape, sweep *Sweep, target *Shape, targetSweep *Sweep, gap float64, limit float32) (Hit, bool) {
	p := &s.pair
	var fm, ft frame
	fm.place(&sweep.Start)
	ft.place(&targetSweep.Start)
	spinM, spinT := spinOf(moving, sweep, &fm), spinOf(target, targetSweep, &ft)
	move := widen(sweep.Move).sub(widen(targetSweep.Move))
	fastest := move.length() + float64(spinM.turn.length()*spinM.arm) + float64(spinT.turn.length()*spinT.arm)
	for t, step := 0.0, 0; ; step++ {
		lead, swapped := p.set(target, &ft, moving, &fm)
		slop, left := p.slop(), float64(limit)-t
		p.measure(gap+float64(fastest*left)+slop, slop/16)
		if p.dist-gap <= slop/4 || step == 256 {
			hit := p.hit(lead, swapped)
			hit.Distance = float32(t)
			return hit, true
		}
		n := lead.turn(p.n)
		if swapped {
			n = n.neg()
		}
		closing := spinM.speed(n) + spinT.speed(n) - move.dot(n)
		if !(p.dist-gap <= closing*left) {
			return Hit{}, false
		}
		t += (p.dist - gap - float64(slop/8)) / closing
		pm, pt := sweep.At(float32(t)), targetSweep.At(float32(t))
		fm.place(&pm)
		ft.place(&pt)
	}
}

// spin bounds how fast turning can push a shape's surface out along a normal.
type spin struct {
	turn vec
	arm  float64 // from the pivot to the farthest point of the core
	// A capsule or cylinder gains nothing by turning about its own axis, so its
	// middle's distance from the pivot and its axis's swing bound it as well.
	offset, swing float64
}

func spinOf(s *Shape, sweep *Sweep, f *frame) spin {
	w := spin{turn: widen(sweep.Turn), swing: math.Inf(1)}
	if w.turn == (vec{}) {
		return w
	}
	pivot := f.unturn(widen(sweep.Pivot))
	w.offset = pivot.length()
	core := max(0, float64(s.outer)-s.radius)
	w.arm = w.offset + core
	switch s.kind {
	case Capsule, Cylinder:
		w.swing = w.turn.cross(f.y).length() * core
	case Triangle, Hull:
		points := s.corners[:]
		if s.kind == Hull {
			points = s.hull.points
		}
		w.arm = 0
		for _, q := range points {
			w.arm = max(w.arm, q.sub(pivot).length())
		}
	}
	return w
}

func (w *spin) speed(n vec) float64 {
	across := w.turn.cross(n).length()
	return min(float64(across*w.arm), float64(across*w.offset)+w.swing)
}
