// Package planar works out the view that a camera has through a flat mirror.
//
// A mirror is a square of side 1 that faces +Z, placed by a matrix whose Z axis is its unit normal.
package planar

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// Window is the pixels of a view that a mirror may cover, counted from its bottom left.
type Window image.Rectangle

// Area counts the pixels.
func (w Window) Area() int { return image.Rectangle(w).Dx() * image.Rectangle(w).Dy() }

// margin is the pixels around a mirror that its picture also holds, for waves and blur to reach into.
const margin = 4

// See returns where a view shows the front of a mirror, or false if it does not.
func See(v *drawlist.View, mirror *geom.Affine) (Window, bool) {
	_, _, normal := mirror.Axes()
	toEye := v.Camera.Translation().Sub(mirror.Translation())
	if v.Orthographic {
		_, _, toEye = v.Camera.Axes()
	}
	if !(normal.Dot(toEye) > 0) {
		return Window{}, false
	}
	// Each plane of the frustum adds at most one corner. The rest is room for rounding to do worse.
	var buffers [2][16]geom.Vec3
	polygon := buffers[0][:0]
	for _, corner := range [...]geom.Vec3{{X: -0.5, Y: -0.5}, {X: 0.5, Y: -0.5}, {X: 0.5, Y: 0.5}, {X: -0.5, Y: 0.5}} {
		polygon = append(polygon, mirror.Point(corner))
	}
	for i, plane := range v.Frustum {
		polygon = clip(buffers[(i+1)%2][:0], polygon, plane)
	}
	lo, hi := geom.V2(1, 1), geom.V2(-1, -1)
	for _, p := range polygon {
		c := v.ViewProjection.Mul4x1(p.Mgl().Vec4(1))
		at := geom.V2(c[0], c[1]).Mul(1 / max(c[3], 1e-6))
		lo, hi = lo.Min(at), hi.Max(at)
	}
	if !(lo.X < hi.X && lo.Y < hi.Y) {
		return Window{}, false
	}
	size := v.Viewport.Size()
	pixel := func(at geom.Vec2) image.Point {
		return image.Pt(int((geom.Clamp(at.X, -1, 1)+1)/2*float32(size.X)), int((geom.Clamp(at.Y, -1, 1)+1)/2*float32(size.Y)))
	}
	window := image.Rectangle{Min: pixel(lo), Max: pixel(hi)}.Inset(-margin).Intersect(image.Rectangle{Max: size})
	return Window(window), !window.Empty()
}

// clip appends the part of a convex polygon that is in front of a plane.
func clip(out, polygon []geom.Vec3, plane geom.Plane) []geom.Vec3 {
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		da, db := plane.Distance(a), plane.Distance(b)
		if da >= 0 {
			out = append(out, a)
		}
		if (da >= 0) != (db >= 0) {
			out = append(out, a.Lerp(b, da/(da-db)))
		}
	}
	return out
}

// Reflect makes v what viewer sees in a window of a mirror, with resolution times as many pixels each way.
func Reflect(v, viewer *drawlist.View, mirror *geom.Affine, window Window, resolution float32) {
	_, _, n := mirror.Axes()
	plane := geom.Plane{Normal: n, D: -n.Dot(mirror.Translation())}
	var reflection geom.Affine
	for row, a := range n.Mgl() {
		reflection[row] = [4]float32{-2 * a * n.X, -2 * a * n.Y, -2 * a * n.Z, -2 * a * plane.D}
		reflection[row][row]++
	}
	v.Lens, v.Viewer, v.Flipped = viewer.Lens, viewer, !viewer.Flipped
	v.Camera = reflection.Mul(viewer.Camera)
	toCamera := v.Camera.Inverse().Mgl()

	part, whole := image.Rectangle(window), viewer.Viewport.Size()
	scaled := func(pixels int) int { return int(math.Ceil(float64(float32(pixels) * resolution))) }
	v.Viewport = image.Rect(0, 0, scaled(part.Dx()), scaled(part.Dy()))
	crop := mgl32.Ident4()
	crop[0], crop[12] = float32(whole.X)/float32(part.Dx()), float32(whole.X-part.Min.X-part.Max.X)/float32(part.Dx())
	crop[5], crop[13] = float32(whole.Y)/float32(part.Dy()), float32(whole.Y-part.Min.Y-part.Max.Y)/float32(part.Dy())
	v.Projection = crop.Mul4(viewer.Projection)

	const near, far = 4, 5
	v.Frustum = geom.FrustumOf(v.Projection.Mul4(toCamera))
	end := viewer.Frustum[far]
	v.Frustum[near] = plane
	v.Frustum[far] = geom.Plane{Normal: reflection.Vector(end.Normal), D: end.Distance(reflection.Translation())}

	x, y, z := v.Camera.Axes()
	// The floor keeps depths apart when the eye is all but in the mirror.
	away := plane.Distance(v.Camera.Translation())
	if !v.Orthographic {
		away = min(away, -0.002)
	}
	slant(&v.Projection, mgl32.Vec4{n.Dot(x), n.Dot(y), n.Dot(z), away})
	v.ViewProjection = v.Projection.Mul4(toCamera)
}

// slant moves a projection's near plane onto a plane in the camera's space, so that what is behind the mirror
// is clipped. The far plane swings to pass through the frustum's farthest corner (Lengyel, 2005).
func slant(projection *mgl32.Mat4, plane mgl32.Vec4) {
	inClip := projection.Inv().Transpose().Mul4x1(plane)
	farthest := max(inClip[0], -inClip[0]) + max(inClip[1], -inClip[1]) + inClip[2] + inClip[3]
	projection.SetRow(2, plane.Mul(2/farthest).Sub(projection.Row(3)))
}
