package render

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// Camera shows the scene from its entity, along -Z. A zero FOV, Near or Far
// stands for 60 degrees, 0.1 m and 1,000 m.
//
// Of the cameras that have the same Viewport or Target, the one of the highest
// Priority is used. Among equals a local camera wins, and then the one already in
// use. A scene without a camera is seen from (4, 3, 6), looking at the origin.
type Camera struct {
	FOV      float32  `doc:"The angle from the bottom of the view to the top, in radians." carina:"fov"`
	Height   float32  `doc:"Above 0, the view is orthographic and this many metres high." min:"0"`
	Near     float32  `doc:"The distance in metres at which the view begins." min:"0"`
	Far      float32  `doc:"The distance in metres at which the view ends." min:"0"`
	Priority int32    `doc:"Of the cameras with the same viewport or target, the one with the highest priority is used."`
	Viewport Viewport `doc:"The part of the window that it fills, in fractions from the top left. Smaller ones are drawn over larger ones."`
	Layers   uint32   `doc:"The bits of the layers that it shows; 0 shows all."`
	Target   string   `doc:"With a name, it draws into the texture camera:NAME instead of the window."`
	// Resolution is that of the Target; zero stands for 512 by 512.
	Resolution geom.Vec2 `doc:"The width and height of the target in texels." carina:",uniform" min:"0" max:"16384"`
	Disabled   bool      `doc:"Takes the camera out of use."`
}

// Viewport is a part of the window, in fractions of its size from the top left.
// A zero Width or Height reaches to the window's edge.
type Viewport struct {
	X, Y          float32 `min:"0" max:"1"`
	Width, Height float32 `min:"0" max:"1"`
}

func (v Viewport) filled() Viewport {
	v.Width, v.Height = min(cmp.Or(v.Width, 1), 1-v.X), min(cmp.Or(v.Height, 1), 1-v.Y)
	return v
}

func (v Viewport) valid() bool {
	return v.X >= 0 && v.X < 1 && v.Y >= 0 && v.Y < 1 && v.Width >= 0 && v.Width <= 1 && v.Height >= 0 && v.Height <= 1
}

func (c Camera) withDefaults() Camera {
	c.FOV, c.Near, c.Far = cmp.Or(c.FOV, math.Pi/3), cmp.Or(c.Near, 0.1), cmp.Or(c.Far, 1000)
	c.Resolution = cmp.Or(c.Resolution, geom.V2(512, 512))
	return c
}

func (c Camera) check() error {
	c = c.withDefaults()
	switch size := c.Resolution; {
	case !(c.FOV > 0 && c.FOV < math.Pi):
		return fmt.Errorf("fov is %v, but must be between 0 and pi: it is in radians, and 60 degrees is 1.05", c.FOV)
	case !(c.Near > 0 && c.Near < c.Far && c.Far <= math.MaxFloat32):
		return fmt.Errorf("near is %v and far is %v, but they must be finite, with 0 < near < far", c.Near, c.Far)
	case !isAmount(c.Height):
		return fmt.Errorf("height is %v, but must be finite and not negative", c.Height)
	case !c.Viewport.valid():
		return fmt.Errorf("the viewport is %v, but must be in fractions of the window, and begin inside it", c.Viewport)
	case !(min(size.X, size.Y) >= 1 && max(size.X, size.Y) <= drawlist.MaxTextureSide):
		return fmt.Errorf("resolution is %v, but each side must be from 1 to %d", size, drawlist.MaxTextureSide)
	case strings.ContainsAny(c.Target, ":/\\"):
		return fmt.Errorf("the target %q must be a plain name, such as monitor; textures then call it camera:monitor", c.Target)
	}
	return nil
}
