package drawlist

import "github.com/carina-engine/carina/geom"

// Billboard is a square that faces the camera. It is 32 bytes, and is uploaded as it stands.
type Billboard struct {
	Position geom.Vec3
	Size     float32    // the length of a side, in metres
	Color    [4]float32 // linear
}

// Spray is a run of List.Billboards that look alike. They are hidden by solid things, hide nothing
// themselves, and are drawn in the order given unless a Layerer has something to put between them.
type Spray struct {
	First, Count int
	Texture      *Texture    // nil for a soft disc
	Additive     bool        // add light instead of covering what is behind
	Hidden       uint64      // a bit for each view that leaves it out, by Index
	Bounds       geom.Sphere // of the whole cloud that it is part of
}

func (s *Spray) looksLike(o *Spray) bool {
	return s.Texture == o.Texture && s.Additive == o.Additive && s.Hidden == o.Hidden
}
