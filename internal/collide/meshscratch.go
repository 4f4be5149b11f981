package collide

import "github.com/carina-engine/carina/geom"

// surfaceScratch is the working memory of meshes and height fields.
type surfaceScratch struct {
	visitor       visitor
	faces         []Face
	all, near     []facet
	unsettled     []int
	touches       []touch
	ghosts        []touch
	spots, merged []spot
	sole, cut     []spot
	single        [1]Manifold
}

// visitor is a convex shape in the frame of a surface.
type visitor struct {
	*surfaceScratch
	scratch *Scratch
	surface concave
	shape   *Shape
	pose    Pose
	frame   frame
	center  vec  // of mass
	above   bool // the surface has one side, and the centre is over it
}

func (s *Scratch) visit(surface concave, shape *Shape, pose Pose) *visitor {
	v := &s.surface.visitor
	*v = visitor{surfaceScratch: &s.surface, scratch: s, surface: surface, shape: shape, pose: pose}
	v.frame.place(&pose)
	v.center = v.frame.point(widen(shape.mass.Center))
	return v
}

// facets replaces dst with the triangles that may come within pad of a box.
func (v *visitor) facets(dst []facet, box geom.Box, pad float32) []facet {
	pads := geom.V3(pad, pad, pad)
	v.faces, dst = v.surface.gather(v.scratch, v.faces[:0], geom.Box{Min: box.Min.Sub(pads), Max: box.Max.Add(pads)}), dst[:0]
	for i := range v.faces {
		dst = append(dst, facet{})
		dst[i].set(&v.faces[i])
	}
	return dst
}

// around returns the triangles near the line between two points. They are good
// until the next call.
func (v *visitor) around(p, q vec) []facet {
	a, b := p.narrow(), q.narrow()
	v.near = v.facets(v.near, geom.Box{Min: a.Min(b), Max: a.Max(b)}, 1.5*peek)
	return v.near
}
