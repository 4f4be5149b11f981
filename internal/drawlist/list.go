package drawlist

import (
	"image"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/geom"
)

// Sink draws lists. A window and an offscreen context are sinks.
type Sink interface {
	// Surface returns the size that the next list should have.
	Surface() Surface
	// Submit draws a list. The list and its per-frame slices are reused once it returns.
	Submit(*List) error
	// Picture returns a copy of the last frame drawn.
	Picture() (*image.RGBA, error)
	// Name says which GPU and driver draw.
	Name() string
}

// Surface is the size of what a list is drawn on.
type Surface struct {
	Width, Height int     // in device pixels; either is 0 while a window is minimised
	Scale         float32 // device pixels to one window pixel: 2 on a Retina screen
}

// Empty reports whether there are no pixels to draw.
func (s Surface) Empty() bool { return s.Width <= 0 || s.Height <= 0 }

// List is one frame. A sink draws the views, then the overlay, and then frees. It only frees when the
// surface is empty.
type List struct {
	Surface Surface
	*View           // the main camera's, which is Views[0]
	Views   []*View // all that this frame draws

	Pipeline
	Environment
	Lighting
	Flat

	Tables     []*Table // those that the views' calls use
	Skins      []geom.Affine
	Lines      []debugdraw.Segment
	Sprays     []Spray
	Clouds     []Spray // Sprays, cut wherever the bounds change
	Billboards []Billboard

	FreeMeshes   []*Mesh
	FreeTextures []*Texture
	FreeShaders  []*Shader

	// Blank is the sink's answer, kept until the next frame begins: the Rendered textures that were read
	// though no view has drawn on them.
	Blank []*Texture
}
