package drawlist

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/geom"
)

// Purpose says what a view is drawn for. Views are drawn in this order, and those of one purpose in the
// order of their Order.
type Purpose uint8

// The purposes.
const (
	Shadow     Purpose = iota // depth alone, of what casts shadows
	Reflection                // a mirror, or a face of a probe
	Picture                   // a camera that draws into a texture
	Screen                    // a camera that draws into the frame
)

// AllLayers lets a view see everything.
const AllLayers = ^uint32(0)

// Lens is where a view is and what it takes in.
type Lens struct {
	Camera         geom.Affine // camera to world, without scale; it looks along -Z
	Projection     mgl32.Mat4  // camera to clip space
	ViewProjection mgl32.Mat4  // world to clip space
	Frustum        geom.Frustum
	Near, Far      float32
	Orthographic   bool
}

// View is the scene as one camera, light or mirror sees it. Every feature culls for each of a frame's views.
type View struct {
	Lens
	Purpose Purpose
	Order   int32
	Layers  uint32 // it shows the things that have one of these
	// Viewport is in pixels from the top left of what is drawn on.
	Viewport image.Rectangle
	Target   *Texture // what a Picture is drawn on
	Flipped  bool     // it shows a mirror image, so front faces wind the other way
	// Viewer is the camera's view that this one serves, which decides levels of detail. A camera's own is itself.
	Viewer *View

	ViewLighting
	Surroundings

	// The calls are there once the frame has ended.
	Opaque  []Call
	Glass   []Call // they show what is behind them, bent; from far to near
	Blended []Call // from far to near

	index          int
	batches        []*Batch
	loose          *Table
	glass, blended seeThrough
}

// Index returns the view's place in List.Views.
func (v *View) Index() int { return v.index }

// Passes returns the view's calls, in the order they are drawn.
func (v *View) Passes() [3][]Call { return [...][]Call{v.Opaque, v.Glass, v.Blended} }
