package planar

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

func camera(orthographic bool) *drawlist.View {
	v := &drawlist.View{Viewport: image.Rect(10, 20, 410, 220)}
	v.Camera, v.Orthographic, v.Projection = geom.Identity(), orthographic, mgl32.Perspective(1, 2, 0.1, 100)
	if orthographic {
		v.Projection = mgl32.Ortho(-8, 8, -4, 4, 0.1, 100)
	}
	v.ViewProjection, v.Frustum = v.Projection, geom.FrustumOf(v.Projection)
	return v
}

func project(v *drawlist.View, p geom.Vec3) geom.Vec3 {
	return geom.Vec3Of(mgl32.TransformCoordinate(p.Mgl(), v.ViewProjection))
}

// A ray from the eye bounces off the mirror. All that it then meets lies at one place in the picture, which is
// where the camera sees the bounce, and what it would have met behind the mirror is clipped.
func TestThePictureFollowsTheLawOfReflection(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(name string, most float32) float32 { return rapid.Float32Range(-most, most).Draw(t, name) }
		viewer := camera(rapid.Bool().Draw(t, "orthographic"))
		mirror := geom.TRS{
			Position: geom.V3(number("x", 1), number("y", 1), -8), Rotation: geom.Euler(number("pitch", 0.8), number("yaw", 0.8), number("roll", 3)),
			Scale: geom.V3(3, 2, 1),
		}.Affine()
		window, ok := See(viewer, &mirror)
		if !ok || window.Area() > 400*200/4 {
			t.Fatalf("the window is %v, %v", window, ok)
		}
		var v drawlist.View
		Reflect(&v, viewer, &mirror, window, 1)

		bounce := mirror.Point(geom.V3(number("u", 0.5), number("v", 0.5), 0))
		ray := bounce.Normalize()
		if viewer.Orthographic {
			ray = geom.V3(0, 0, -1)
		}
		_, _, normal := mirror.Axes()
		thing, hidden := bounce.Add(ray.Reflect(normal).Mul(5)), bounce.Sub(ray.Reflect(normal).Mul(0.5))
		got, seen := project(&v, thing), project(viewer, bounce)
		x, y := float32(window.Min.X)+(got.X+1)/2*float32(v.Viewport.Dx()), float32(window.Min.Y)+(got.Y+1)/2*float32(v.Viewport.Dy())
		if want := geom.V2((seen.X+1)*200, (seen.Y+1)*100); want.Distance(geom.V2(x, y)) > 0.05 {
			t.Fatalf("it is at %v, %v, want %v", x, y, want)
		}
		if max(got.Abs().X, got.Abs().Y, got.Abs().Z) > 1 || !v.Frustum.Touches(geom.Sphere{Center: thing}) {
			t.Fatalf("what is in front is out of view, at %v", got)
		}
		if project(&v, hidden).Z >= -1 || v.Frustum.Touches(geom.Sphere{Center: hidden}) {
			t.Fatal("what is behind the mirror is in view")
		}
	})
}

func TestOnlyTheFrontOfAMirrorInViewIsSeen(t *testing.T) {
	for name, place := range map[string]geom.TRS{
		"from behind": {Position: geom.V3(0, 0, -5), Rotation: geom.Euler(0, math.Pi, 0)},
		"at our back": {Position: geom.V3(0, 0, 5), Rotation: geom.Euler(0, math.Pi, 0)},
		"to the side": {Position: geom.V3(9, 0, -5)},
		"too far":     {Position: geom.V3(0, 0, -101)},
	} {
		place.Scale = geom.V3(1, 1, 1)
		if _, ok := See(camera(false), new(place.Affine())); ok {
			t.Errorf("a mirror %s is seen", name)
		}
	}
	floor := geom.TRS{Position: geom.V3(0, -0.1, 0), Rotation: geom.Euler(-math.Pi/2, 0, 0), Scale: geom.V3(1000, 1000, 1)}.Affine()
	if got, _ := See(camera(false), &floor); got != Window(image.Rect(0, 0, 400, 99+margin)) {
		t.Errorf("a floor that reaches behind the eye covers %v, want the lower half", got)
	}
}
