package rig

import "github.com/carina-engine/carina/geom"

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

// Sway is what a morph weight does to the extents. They hold the vertices while it
// is from Low to High, and beyond that a vertex moves by at most Size for each unit.
type Sway struct{ Low, High, Size float32 }

// beyond returns how much the extents must grow for a weight from low to high.
func (s Sway) beyond(low, high float32) float32 {
	return s.Size * max(s.Low-low, high-s.High, 0)
}

// Bounds returns a sphere that holds the model in pose p.
func (r *Rig) Bounds(p *Pose) geom.Sphere {
	var grown float32
	for i, sway := range r.Sway {
		grown += sway.beyond(p.Weights[i], p.Weights[i])
	}
	p.spheres = resized(p.spheres, 2*len(r.Extents))
	local, posed := p.spheres[:len(r.Extents)], p.spheres[len(r.Extents):]
	for i := range local {
		e := &r.Extents[i].Sphere
		local[i] = geom.Sphere{Center: e.Center, Radius: e.Radius + grown}
	}
	p.kernels.TransformSpheres(posed, p.Joints[:len(local)], local)
	box := geom.EmptyBox()
	for i := range posed {
		if s := &posed[i]; r.Extents[i].Filled {
			widen(&box.Min.X, &box.Max.X, s.Center.X, s.Radius)
			widen(&box.Min.Y, &box.Max.Y, s.Center.Y, s.Radius)
			widen(&box.Min.Z, &box.Max.Z, s.Center.Z, s.Radius)
		}
	}
	all := geom.Sphere{Center: box.Center()}
	for i := range posed {
		if reach := posed[i].Center.Distance(all.Center) + posed[i].Radius; reach > all.Radius && r.Extents[i].Filled {
			all.Radius = reach
		}
	}
	return all
}

func widen(low, high *float32, centre, radius float32) {
	if centre-radius < *low {
		*low = centre - radius
	}
	if centre+radius > *high {
		*high = centre + radius
	}
}
