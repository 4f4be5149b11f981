// Package gizmo has the handles that move, turn and scale objects: where they are on
// the screen, how they look, and what a drag of one comes to. It knows no world and
// no widgets.
package gizmo

import "github.com/carina-engine/carina/geom"

// View is a camera over a rectangle, whose points count pixels from its top left.
type View struct {
	Eye, Right, Up, Back geom.Vec3 // it looks against Back
	Size                 geom.Vec2
	// Zoom is the pixels that a metre takes: at a depth of one metre, unless it is Orthographic.
	Zoom         float32
	Near         float32
	Orthographic bool
}

// Depth returns how far a point is in front of the eye.
func (v *View) Depth(p geom.Vec3) float32 { return v.Eye.Sub(p).Dot(v.Back) }

// Project returns where a point shows, or false if it is not beyond the near plane.
func (v *View) Project(p geom.Vec3) (geom.Vec2, bool) {
	seen := v.Seen(p)
	return v.Pixel(seen), seen.Z >= v.Near
}

// Seen returns how far a point is to the right of the eye, below it and in front of it.
func (v *View) Seen(p geom.Vec3) geom.Vec3 {
	p = p.Sub(v.Eye)
	return geom.V3(p.Dot(v.Right), -p.Dot(v.Up), -p.Dot(v.Back))
}

// Pixel is Project for what Seen returned.
func (v *View) Pixel(seen geom.Vec3) geom.Vec2 {
	zoom := v.Zoom
	if !v.Orthographic {
		zoom /= max(seen.Z, v.Near)
	}
	return geom.V2(v.Size.X/2+seen.X*zoom, v.Size.Y/2+seen.Y*zoom)
}

// Ray returns the ray through a pixel.
func (v *View) Ray(at geom.Vec2) geom.Ray {
	at = at.Sub(v.Size.Mul(0.5)).Mul(1 / v.Zoom)
	aside := v.Right.Mul(at.X).Sub(v.Up.Mul(at.Y))
	if v.Orthographic {
		return geom.Ray{Origin: v.Eye.Add(aside), Direction: v.Back.Neg()}
	}
	return geom.Ray{Origin: v.Eye, Direction: aside.Sub(v.Back).Normalize()}
}

// Unit returns the metres that a pixel covers at a point.
func (v *View) Unit(p geom.Vec3) float32 {
	if v.Orthographic {
		return 1 / v.Zoom
	}
	return v.Depth(p) / v.Zoom
}

// toEye returns the unit vector along which a point is seen, from the point.
func (v *View) toEye(p geom.Vec3) geom.Vec3 {
	if v.Orthographic {
		return v.Back
	}
	return v.Eye.Sub(p).Normalize()
}

// flow returns the pixels a metre at which a point's picture moves as it sets out in a
// direction, and the share of its depth that it gains in that metre.
func (v *View) flow(p, direction geom.Vec3) (pixels geom.Vec2, recedes float32) {
	pixels = geom.V2(direction.Dot(v.Right), -direction.Dot(v.Up))
	if !v.Orthographic {
		seen := v.Seen(p)
		recedes = -direction.Dot(v.Back) / seen.Z
		pixels = pixels.Sub(geom.V2(seen.X, seen.Y).Mul(recedes))
	}
	return pixels.Mul(1 / v.Unit(p)), recedes
}

func abs(x float32) float32 { return max(x, -x) }
