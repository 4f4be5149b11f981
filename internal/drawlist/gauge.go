package drawlist

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/geom"
)

// DefaultLayers are those of a thing without a Visibility.
const DefaultLayers = 1

// Visibility has the fields of render.Visibility, which describes them.
type Visibility struct {
	Layers               uint32
	Near, Far            float32
	NoShadow, ShadowOnly bool
}

// Gauge says which things a view shows, and how large its viewer sees them. A mirror and a shadow so agree
// with their camera on levels of detail.
type Gauge struct {
	// Height is that of the viewer's viewport, in pixels.
	Height float32

	eye      geom.Vec3
	zoom     float32 // a radius of 1 at a distance of 1 covers this share of the height
	distant  float32 // 1 in perspective, and 0 where size does not depend on distance
	perMetre float32 // what distances are multiplied by
	layers   uint32
	shadow   bool
}

// Gauge returns the gauge of one of the frame's views.
func (b *Builder) Gauge(v *View) Gauge {
	viewer, detail := cmp.Or(v.Viewer, v), cmp.Or(b.Detail, 1)
	g := Gauge{
		Height: float32(viewer.Viewport.Dy()), eye: viewer.Camera.Translation(), perMetre: 1 / detail,
		zoom: detail * float32(math.Abs(float64(viewer.Projection.At(1, 1)))), layers: v.Layers, shadow: v.Purpose == Shadow,
	}
	if !viewer.Orthographic {
		g.distant = 1
	}
	return g
}

// Level returns how many of two shares of the viewer's height a sphere's diameter is less than. It goes by
// distance and not depth, so that turning the camera changes no level.
func (g *Gauge) Level(s *geom.Sphere, a, b float32) (level int) {
	to, size := s.Center.Sub(g.eye), s.Radius*g.zoom
	squared := to.Dot(to)*g.distant + (1 - g.distant)
	if size *= size; size < a*a*squared {
		level++
	}
	if size < b*b*squared {
		level++
	}
	return level
}

// ShowsDefault reports whether the view shows things without a Visibility.
func (g *Gauge) ShowsDefault() bool { return g.layers&DefaultLayers != 0 }

// Shows reports whether the view shows a thing at a place.
func (g *Gauge) Shows(v *Visibility, at *geom.Affine) bool {
	if v.Layers&g.layers == 0 || g.shadow && v.NoShadow || !g.shadow && v.ShadowOnly {
		return false
	}
	if v.Near == 0 && v.Far == 0 {
		return true
	}
	distance := at.Translation().Distance(g.eye) * g.perMetre
	return distance >= v.Near && (v.Far == 0 || distance < v.Far)
}
