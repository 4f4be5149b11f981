package collide

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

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
		room := p.dist - gap - float64(slop/8)
		stride := room / closing
		if bend := spinM.bend(n) + spinT.bend(n); bend > 0 {
			// A bound from the true speeds of the points, less a term for their
			// curving, is concave in time. So it is safe up to its chord's root.
			try := min(left, math.Sqrt(room/bend))
			lost := spinM.gain(moving, &fm, n.neg(), try) + spinT.gain(target, &ft, n, try) +
				float64(try*(float64(bend*try/2)-move.dot(n)))
			if lost <= room && try == left {
				return Hit{}, false
			}
			stride = max(stride, try*room/max(room, lost))
		}
		t += stride
		pm, pt := sweep.At(float32(t)), targetSweep.At(float32(t))
		fm.place(&pm)
		ft.place(&pt)
	}
}

// spin bounds how fast turning can push a shape's surface out along a normal.
type spin struct {
	turn  vec
	pivot vec     // in the shape's frame
	arm   float64 // from the pivot to the farthest point of the core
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
	w.pivot, w.offset = pivot, pivot.length()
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

// bend bounds the acceleration of any point along n.
func (w *spin) bend(n vec) float64 {
	return float64(w.turn.cross(n).length() * w.turn.length() * w.arm)
}

// gain returns how much farther along n the shape would reach after a time, if
// its points kept their present velocities about the pivot.
func (w *spin) gain(s *Shape, f *frame, n vec, time float64) float64 {
	if w.turn == (vec{}) {
		return 0
	}
	now, then := f.unturn(n), f.unturn(n.along(n.cross(w.turn), time))
	return s.support(then).sub(w.pivot).dot(then) - s.support(now).sub(w.pivot).dot(now)
}
