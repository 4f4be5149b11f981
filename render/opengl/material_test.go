//go:build cgo && linux

package opengl_test

import (
	"testing/fstest"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// usersCaster is a roof whose shader moves it by a metre and cuts a hole in it.
func usersCaster(y *yard) {
	y.must(y.Assets.AssignFS("own", fstest.MapFS{"roof.glsl": {Data: []byte(`
		void vertex() { VERTEX.z += 0.5; }
		void fragment() { if (all(lessThan(abs(UV - 0.5), vec2(0.25)))) discard; }`)}}))
	y.sun(-1, 2, 0)
	y.put(scene.At(0, 2, 0), render.Shape{Kind: render.Plane, Size: geom.V3(2, 0, 2)}, render.Material{Shader: "own:roof.glsl"},
		render.Visibility{Layers: 1, ShadowOnly: true})
	y.expect(y.shoot(), func(x, z float64) float64 {
		return shaded(0.5, max(fromSquare(x-1, z-1, 2), -fromSquare(x-1, z-1, 1)), 0.08)
	})
}
