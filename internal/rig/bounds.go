package rig

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// Extent is a sphere that may be absent. The zero value holds nothing.
//
// A skinned vertex is a weighted mean of the places where each of its joints
// alone would put it. So if every joint's extent holds all the vertices that it
// has any weight on, whatever convex shape holds the extents holds the model.
type Extent struct {
	Sphere geom.Sphere
	Filled bool
}

// Add grows e to hold s.
func (e *Extent) Add(s geom.Sphere) {
	if e.Filled {
		s = e.Sphere.Union(s)
	}
	*e = Extent{s, true}
}

// Bounds returns a sphere that holds the model in pose p.
func (r *Rig) Bounds(p *Pose) geom.Sphere {
	var all Extent
	for i, e := range r.Extents {
		if e.Filled {
			all.Add(e.Sphere.Transform(p.Joints[i]))
		}
	}
	return all.Sphere
}

// Reach returns a sphere that holds the model at every time of a clip, between
// the keys too, so that a model outside the view need not be posed at all.
// A nil clip stands for the rest pose.
func (r *Rig) Reach(c *Clip) geom.Sphere {
	if c == nil {
		return r.AtRest
	}
	c.once.Do(func() { c.reach = new(Sweeper).Reach(r, c) })
	return c.reach
}

// freedom is everything that a joint's transform may be during a clip.
type freedom struct {
	position, scale geom.Box
	rotation        geom.Quat
	turns           bool // any rotation is possible
}

// Sweeper is scratch space for the reach of a rig whose rest pose changes.
type Sweeper struct {
	free    []freedom
	hanging []Extent
}

// Reach works up from the leaves, sweeping what hangs from each joint through
// all that the joint can do.
func (s *Sweeper) Reach(r *Rig, c *Clip) geom.Sphere {
	s.free, s.hanging = slices.Grow(s.free[:0], len(r.Rest)), append(s.hanging[:0], r.Extents...)
	free, hanging := s.free[:len(r.Rest)], s.hanging
	for i, t := range r.Rest {
		free[i] = freedom{position: geom.Box{Min: t.Position, Max: t.Position}, scale: geom.Box{Min: t.Scale, Max: t.Scale}, rotation: t.Rotation}
	}
	for _, line := range c.timelines {
		for _, t := range line.tracks {
			switch t.property {
			case Position:
				free[t.target].position = t.hull(line.times)
			case Scale:
				free[t.target].scale = t.hull(line.times)
			case Rotation:
				free[t.target].rotation, free[t.target].turns = quat(t.values), len(t.values) > 4
			case Weights: // the mesh is drawn at its default weights
			}
		}
	}
	var all Extent
	for i, parent := range slices.Backward(r.Parents) {
		if !hanging[i].Filled {
			continue
		}
		holder := &all
		if parent != NoParent {
			holder = &hanging[parent]
		}
		holder.Add(free[i].sweep(hanging[i].Sphere))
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

// hull returns a box that holds every value of a track of vectors.
func (t *track) hull(times []float32) geom.Box {
	box := geom.EmptyBox()
	for i := range times {
		if t.curve != Cubic {
			box = box.Extend(vec3(t.values[3*i:]))
			continue
		}
		// A cubic stays among its Bézier control points, which lie a third
		// of the way along its tangents.
		key := t.values[9*i:]
		in, value, out := vec3(key), vec3(key[3:]), vec3(key[6:])
		before, after := times[i]-times[max(i-1, 0)], times[min(i+1, len(times)-1)]-times[i]
		box = box.Extend(value).Extend(value.Sub(in.Mul(before / 3))).Extend(value.Add(out.Mul(after / 3)))
	}
	return box
}
