package rig

import (
	"math"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/geom"
)

// motion is all that a clip does to one property of a joint.
type motion struct {
	joint    int
	property Property
	hull     geom.Box // of a position or a scale
	turns    bool
}

// sway is the least and the greatest value that a clip gives a morph weight.
type sway struct {
	index     int
	low, high float32
}

// note records what a track drives, and how far.
func (p *playable) note(t *track, times []float32) {
	if t.property == Weights {
		for i := range t.width {
			low, high := t.span(times, i)
			p.morphs[t.target+i], p.sways = true, append(p.sways, sway{t.target + i, low, high})
		}
		return
	}
	m := motion{joint: t.target, property: t.property, turns: len(times) > 1}
	if t.property != Rotation {
		m.hull.Min.X, m.hull.Max.X = t.span(times, 0)
		m.hull.Min.Y, m.hull.Max.Y = t.span(times, 1)
		m.hull.Min.Z, m.hull.Max.Z = t.span(times, 2)
	}
	p.driven[t.target] |= 1 << t.property
	p.motions = append(p.motions, m)
}

// span returns bounds on one number of a track's value.
func (t *track) span(times []float32, number int) (low, high float32) {
	low, high = math.MaxFloat32, -math.MaxFloat32
	for i, n := 0, t.width; i < len(times); i++ {
		if t.curve != Cubic {
			low, high = min(low, t.values[n*i+number]), max(high, t.values[n*i+number])
			continue
		}
		// A cubic stays among its Bézier control points, which lie a third
		// of the way along its tangents.
		key := t.values[3*n*i+number:]
		before, after := times[i]-times[max(i-1, 0)], times[min(i+1, len(times)-1)]-times[i]
		in, out := key[n]-float32(key[0]*before/3), key[n]+float32(key[2*n]*after/3)
		low, high = min(low, in, key[n], out), max(high, in, key[n], out)
	}
	return low, high
}

// Outline returns a digest of all that the reach of a mix of r depends on, which
// its times and most changes of its weights leave alone. It is never 0. It tells rigs
// and clips apart by their addresses, so it holds only while they are in use.
func (r *Rig) Outline(m *Mix) uint64 {
	var h uint64
	note := func(x uint64) {
		h = (h ^ x) * 0x9e3779b97f4a7c15
		h ^= h >> 29
	}
	if note(uint64(uintptr(unsafe.Pointer(r)))); m.AtRest() {
		return h | 1
	}
	for i := range m.samples {
		s := &m.samples[i]
		if note(uint64(uintptr(unsafe.Pointer(s.clip)))); s.layer.additive {
			note(uint64(math.Float32bits(ceil(s.weight))) << 32)
		}
	}
	if m.isOneClip() {
		note(1)
	}
	if m.pinned {
		note(uint64(m.pin.Joint)<<8 | 2 | bit(m.pin.Vertical)<<6 | bit(m.pin.Turn)<<7)
	}
	for _, v := range m.morphs() {
		note(uint64(v.index)<<8 | 3)
		note(uint64(math.Float32bits(-ceil(-v.value)))<<32 | uint64(math.Float32bits(ceil(v.value))))
	}
	for i := range m.goals() {
		g := &m.extras.goals[i]
		note(uint64(g.ik.Root)<<32 | uint64(g.ik.Middle))
		note(uint64(g.look.Joint)<<8 | 4 | bit(g.ik.Weight > 0)<<7)
	}
	return h | 1
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func ceil(x float32) float32 { return float32(math.Ceil(float64(x))) }

// isOneClip reports whether the first layer is a clip that hides the rest pose.
func (m *Mix) isOneClip() bool {
	if len(m.samples) == 0 {
		return false
	}
	s := &m.samples[0]
	return s.weight >= 1 && s.layer == (layer{}) && (len(m.samples) == 1 || m.samples[1].opens)
}

// freedom is everything that a joint's transform may be.
type freedom struct {
	position, scale geom.Box
	rotation        geom.Quat
	turns           bool // any rotation is possible
}

// Sweeper is scratch space for [Sweeper.Reach].
type Sweeper struct {
	free    []freedom
	weights []sway
	hanging []Extent
}

// Reach returns a sphere that holds the model in every mix that has the outline of m,
// so that a model outside the view need not be posed at all. It works up from the
// leaves, sweeping what hangs from each joint through all that the joint can do.
func (s *Sweeper) Reach(r *Rig, m *Mix) geom.Sphere {
	if m.AtRest() {
		return r.AtRest
	}
	s.free, s.weights = resized(s.free, len(r.Rest)), resized(s.weights, len(r.Weights))
	for i, t := range r.Rest {
		s.free[i] = freedom{position: boxAt(t.Position), scale: boxAt(t.Scale), rotation: t.Rotation.Normalize()}
	}
	for i, w := range r.Weights {
		s.weights[i] = sway{i, w, w}
	}
	for i, one := range m.samples {
		if one.clip != nil && one.layer.additive {
			s.add(one.clip.prepared(), ceil(one.weight))
		} else if one.clip != nil {
			s.cover(r, m, one.clip, i == 0 && m.isOneClip())
		}
	}
	for _, v := range m.morphs() {
		s.weights[v.index] = sway{v.index, -ceil(-v.value), ceil(v.value)}
	}
	for _, g := range m.goals() {
		for _, joint := range [...]int{g.ik.Root, g.ik.Middle, g.look.Joint} {
			s.free[joint].turns = s.free[joint].turns || g.turns(joint)
		}
	}
	return s.gather(r)
}

func boxAt(v geom.Vec3) geom.Box { return geom.Box{Min: v, Max: v} }

// cover allows all that lies between a clip and what was possible before, or if it
// is alone, only the clip.
func (s *Sweeper) cover(r *Rig, m *Mix, clip *Clip, alone bool) {
	c := clip.prepared()
	for _, motion := range c.motions {
		f, hull := &s.free[motion.joint], motion.hull
		box := &f.position
		switch {
		case motion.property == Rotation:
			q := localOf(c.first.rows, motion.joint).Rotation
			if alone {
				f.rotation = q
			}
			f.turns = f.turns || motion.turns || q != f.rotation
			continue
		case motion.property == Scale:
			box = &f.scale
		case m.pinned && motion.joint == m.pin.Joint:
			t := r.trail(clip, m.pin)
			hull = t.holdAll(hull)
		}
		if !alone {
			hull = hull.Union(*box)
		}
		*box = hull
	}
	for _, w := range c.sways {
		all := &s.weights[w.index]
		all.low, all.high = min(all.low, w.low), max(all.high, w.high)
	}
}

// holdAll returns a box around what hold makes of a box of positions.
func (t *trail) holdAll(box geom.Box) geom.Box {
	held := geom.EmptyBox()
	for corner := range 8 {
		at := geom.V3(float32(corner&1), float32(corner>>1&1), float32(corner>>2))
		held = held.Extend(t.hold(geom.TRS{Position: box.Min.Add(box.Size().Scale(at))}).Position)
	}
	return held
}

// add allows an additive clip at any weight up to the most.
func (s *Sweeper) add(c *playable, most float32) {
	for _, motion := range c.motions {
		f, first := &s.free[motion.joint], localOf(c.first.rows, motion.joint)
		switch motion.property {
		case Position:
			f.position.Min = f.position.Min.Add(motion.hull.Min.Sub(first.Position).Mul(most))
			f.position.Max = f.position.Max.Add(motion.hull.Max.Sub(first.Position).Mul(most))
		case Scale:
			was := f.scale
			for _, end := range [...]geom.Vec3{motion.hull.Min, motion.hull.Max} {
				factor := geom.V3(growth(first.Scale.X, end.X, most), growth(first.Scale.Y, end.Y, most), growth(first.Scale.Z, end.Z, most))
				f.scale = f.scale.Extend(was.Min.Scale(factor)).Extend(was.Max.Scale(factor))
			}
		default:
			f.turns = f.turns || motion.turns
		}
	}
	for _, w := range c.sways {
		all, first := &s.weights[w.index], c.first.weights[w.index]
		all.low, all.high = all.low+float32((w.low-first)*most), all.high+float32((w.high-first)*most)
	}
}

func growth(from, to, weight float32) float32 {
	if from == 0 {
		return 1
	}
	return 1 + float32((to-from)/from*weight)
}

func (s *Sweeper) gather(r *Rig) geom.Sphere {
	var grown float32
	for i, sway := range r.Sway {
		grown += sway.beyond(s.weights[i].low, s.weights[i].high)
	}
	s.hanging = append(s.hanging[:0], r.Extents...)
	for i := range s.hanging {
		s.hanging[i].Sphere.Radius += grown
	}
	var all Extent
	for i, e := range slices.Backward(s.hanging) {
		if !e.Filled {
			continue
		}
		holder := &all
		if parent := r.Parents[i]; parent != NoParent {
			holder = &s.hanging[parent]
		}
		holder.Add(s.free[i].sweep(e.Sphere))
	}
	return all.Sphere
}

// sweep returns a sphere that holds s under every transform that f allows.
func (f *freedom) sweep(s geom.Sphere) geom.Sphere {
	greatest := f.scale.Min.Abs().Max(f.scale.Max.Abs())
	s.Radius = s.Radius*max(greatest.X, greatest.Y, greatest.Z) + s.Center.Scale(f.scale.Size()).Len()/2
	s.Center = s.Center.Scale(f.scale.Center())
	if f.turns {
		s = geom.Sphere{Radius: s.Radius + s.Center.Len()}
	} else {
		s.Center = f.rotation.Rotate(s.Center)
	}
	moves := f.position.Sphere()
	return geom.Sphere{Center: s.Center.Add(moves.Center), Radius: s.Radius + moves.Radius}
}
