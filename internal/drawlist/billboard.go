package drawlist

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// MaxFrames is the most frames that a spray's texture has.
const MaxFrames = 1024

// Billboard is a square that faces the camera. It is 32 bytes, and is uploaded as it stands.
type Billboard struct {
	Position geom.Vec3
	Size     float32    // the length of a side, in metres
	Color    [4]float32 // linear
}

// PackedBillboard is what a Billboard's memory holds if its spray is Packed. Each word is a Pair.
type PackedBillboard struct {
	Position geom.Vec3
	Size     float32
	RG, BA   uint32
	// Turn is the roll in radians, as the bits of a float32. If the spray is Stretched, it is the x and y of
	// the way from the tail to Position, whose z is the high half of Frame.
	Turn uint32
	// Frame has the texture's frame in its low half, in steps of 1/FrameSteps on the way to the next.
	Frame uint32
}

// FrameSteps is the number of mixtures of two frames.
const FrameSteps = 1 << 16 / MaxFrames

// Pair keeps the high 16 bits of two numbers, rounded: their whole range, to one part in 256.
func Pair(high, low float32) uint32 {
	return (math.Float32bits(high)+0x8000)&^0xffff | (math.Float32bits(low)+0x8000)>>16
}

// Facing says how billboards are turned.
type Facing uint8

// The facings.
const (
	ToCamera Facing = iota
	Upright
	Level
	Stretched // along their paths
)

// SprayStyle is how billboards are drawn, apart from their texture and blending. Facing and frames need Packed.
type SprayStyle struct {
	Packed        bool
	Facing        Facing
	Lit           bool
	Columns, Rows uint16  // of frames in the texture; zeros for one
	Softness      float32 // the metres over which they fade into surfaces
}

// Spray is a run of List.Billboards that look alike. They are hidden by solid things, hide nothing
// themselves, and are drawn in the order given unless a Layerer has something to put between them.
// Without a 3D scene they are drawn over the sprites, in their units.
type Spray struct {
	First, Count int
	Texture      *Texture // nil for a soft disc
	Additive     bool     // add light instead of covering what is behind
	Style        SprayStyle
	Hidden       uint64      // a bit for each view that leaves it out, by Index
	Bounds       geom.Sphere // of the whole cloud that it is part of
}

func (s *Spray) looksLike(o *Spray) bool {
	return s.Texture == o.Texture && s.Additive == o.Additive && s.Hidden == o.Hidden && s.Style == o.Style
}
