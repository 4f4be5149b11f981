package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// lens returns what a valid camera takes in from a rigid place.
func (c *Camera) lens(place geom.Affine, aspect float32) drawlist.Lens {
	l := drawlist.Lens{Camera: place, Near: c.Near, Far: c.Far, Orthographic: c.Height > 0}
	// The planes come from the camera's numbers. Those taken from a float32
	// matrix misplace the far plane once far/near is large.
	var slope, half geom.Vec2
	if l.Orthographic {
		half = geom.V2(aspect, 1).Mul(c.Height / 2)
		l.Projection = mgl32.Ortho(-half.X, half.X, -half.Y, half.Y, c.Near, c.Far)
	} else {
		slope = geom.V2(aspect, 1).Mul(float32(math.Tan(float64(c.FOV) / 2)))
		l.Projection = mgl32.Perspective(c.FOV, aspect, c.Near, c.Far)
	}
	l.ViewProjection = l.Projection.Mul4(place.Inverse().Mgl())
	l.Frustum = geom.Frustum{
		{Normal: geom.V3(1, 0, -slope.X), D: half.X}, {Normal: geom.V3(-1, 0, -slope.X), D: half.X},
		{Normal: geom.V3(0, 1, -slope.Y), D: half.Y}, {Normal: geom.V3(0, -1, -slope.Y), D: half.Y},
		{Normal: geom.V3(0, 0, -1), D: -c.Near}, {Normal: geom.V3(0, 0, 1), D: c.Far},
	}
	for i := range l.Frustum {
		plane := &l.Frustum[i]
		plane.Normal = place.Vector(plane.Normal.Normalize())
		plane.D -= plane.Normal.Dot(place.Translation())
	}
	return l
}

// rigid keeps where m is and which way it looks, and drops the scale, shear and
// mirroring that a camera inherits from its parents.
func rigid(m geom.Affine) geom.Affine {
	_, y, z := m.Axes()
	return geom.TRS{Position: m.Translation(), Rotation: geom.LookRotation(z, y), Scale: geom.V3(1, 1, 1)}.Affine()
}
