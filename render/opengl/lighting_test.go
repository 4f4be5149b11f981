//go:build cgo && linux

package opengl_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shapes"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/render/opengl"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const yardSide = 160

// yard looks straight down on a white floor with no ambient light. It sees x and z from -4 to 4, 20 pixels to
// the metre.
type yard struct {
	stage
	camera ecs.Entity
	things []ecs.Entity
	draw   func(*drawlist.Builder)
}

func above(x, y, z float32) scene.Transform {
	return scene.At(x, y, z).Rotated(geom.V3(1, 0, 0), -math.Pi/2)
}

func (y *yard) put(components ...any) ecs.Entity {
	y.things = append(y.things, y.World.Spawn(components...))
	return y.things[len(y.things)-1]
}

func (y *yard) empty() {
	for _, e := range y.things {
		y.World.Destroy(e)
	}
	y.things, y.draw = nil, nil
	y.must(y.gfx.SetShadows(render.ShadowSettings{}))
	y.gfx.SetDebugView(0)
}

func (y *yard) reset() {
	y.empty()
	y.camera = y.put(above(0, 4, 0), render.Camera{FOV: math.Pi / 2})
	y.put(render.Shape{Kind: render.Plane, Size: geom.V3(500, 0, 500)})
}

// roof puts a level square that only casts.
func (y *yard) roof(at geom.Vec3, side float32) {
	shape := render.Shape{Kind: render.Plane, Size: geom.V3(side, 0, side)}
	y.put(scene.At(at.X, at.Y, at.Z), shape, render.Visibility{Layers: 1, ShadowOnly: true})
}

// sun shines from a direction, and lights the floor to a half.
func (y *yard) sun(x, up, z float32) {
	y.put(scene.At(x, up, z).LookingAt(geom.Vec3{}), render.Light{Intensity: geom.V3(x, up, z).Len() / up / 2})
}

func linear(v uint8) float64 { return float64(geom.RGB(float32(v)/255, 0, 0).Linear().R) }

// expect compares every pixel's red with a function of its place on the floor. That returns -1 for any.
func (y *yard) expect(img *image.RGBA, want func(x, z float64) float64) {
	y.t.Helper()
	wrong := 0
	for i := range yardSide * yardSide {
		x, z := (float64(i%yardSide)+0.5)/20-4, (float64(i/yardSide)+0.5)/20-4
		got, w := linear(img.Pix[4*i]), min(want(x, z), 1)
		if w >= 0 && math.Abs(got-w) > 0.004+0.05*w {
			if wrong++; wrong < 4 {
				y.t.Errorf("at %.3f, %.3f the floor has %.3f, want %.3f", x, z, got, w)
			}
		}
	}
	if wrong >= 4 {
		y.t.Errorf("%d pixels are wrong", wrong)
	}
}

// shaded is light outside a shadow and 0 inside, given how far outside a place is, and anything within blur of the edge.
func shaded(light, outside, blur float64) float64 {
	switch {
	case outside > blur:
		return light
	case outside < -blur:
		return 0
	}
	return -1
}

func fromSquare(x, z, side float64) float64 { return max(math.Abs(x), math.Abs(z)) - side/2 }

// lampOn is the light on the floor at x, z from under a lamp: glTF's inverse square within a range, and a cosine.
func lampOn(x, z, height, intensity, reach float64) float64 {
	d := math.Sqrt(x*x + z*z + height*height)
	return intensity * math.Pow(max(1-math.Pow(d/reach, 4), 0), 2) / (d * d) * height / d
}

func TestLightsAndShadows(t *testing.T) {
	y := &yard{stage: stage{app.New(), t, &render.Plugin{}}}
	y.must(y.Use(&scene.Plugin{}, y.gfx, &opengl.Offscreen{Width: yardSide, Height: yardSide}))
	t.Cleanup(func() { y.t = t; y.must(y.Close()) })
	y.gfx.SetClearColor(geom.RGB(0, 0, 0))
	y.gfx.SetAmbient(geom.Color{}, geom.Color{})
	y.must(y.gfx.SetPost(render.Post{ToneMap: render.ToneMapNone, Antialiasing: render.AntialiasingNone}))
	y.Systems.Add(systems.Frame3D, "yard", func(systems.Tick) {
		if y.draw != nil {
			y.draw(ecs.Resource[drawlist.Builder](y.World))
		}
	})
	for i, test := range []struct {
		name string
		run  func(*yard)
	}{
		{"the sun's shadow", sunShadow}, {"a caster far behind the camera", farCaster}, {"no acne", noAcne},
		{"a shadow starts at its caster", contact}, {"a small move", smallMove}, {"two cameras", twoCameras},
		{"the fade and the blend", fadeAndBlend}, {"a masked caster", maskedCaster}, {"a skinned caster", skinnedCaster},
		{"a caster with a user's shader", usersCaster},
		{"a point light", pointShadows}, {"a spot light", spotShadow}, {"300 lights", manyLamps}, {"a mirror", inAMirror},
	} {
		if testing.Short() && i > 1 {
			break
		}
		t.Run(test.name, func(t *testing.T) {
			y.t = t
			y.reset()
			test.run(y)
		})
	}
}

func sunShadow(y *yard) {
	y.sun(-1, 2, 0.5)
	y.roof(geom.V3(0, 2, 0), 2)
	y.expect(y.shoot(), func(x, z float64) float64 { return shaded(0.5, fromSquare(x-1, z+0.5, 2), 0.06) })
	y.must(y.gfx.SetShadows(render.ShadowSettings{Off: true}))
	y.expect(y.shoot(), func(_, _ float64) float64 { return 0.5 })
}

func farCaster(y *yard) {
	y.sun(0, 1, 1)
	y.roof(geom.V3(1, 800, 800), 2)
	y.expect(y.shoot(), func(x, z float64) float64 { return shaded(0.5, fromSquare(x-1, z, 2), 0.08) })
}

// noAcne holds that a convex thing alone looks the same with shadows as without.
func noAcne(y *yard) {
	for _, size := range []float32{0.1, 500} {
		for _, kind := range []render.ShapeKind{render.Plane, render.Sphere, render.Box} {
			for i, from := range []geom.Vec3{{X: 1, Y: 3, Z: 1}, {X: 8, Y: 1, Z: 3}} {
				y.empty()
				y.put(scene.At(0.3*size, 0.8*size, size).LookingAt(geom.Vec3{}), render.Camera{Near: size / 100, Far: 100 * size})
				y.put(render.Shape{Kind: kind, Size: geom.V3(size, size, size)})
				y.put(scene.At(from.X, from.Y, from.Z).LookingAt(geom.Vec3{}), render.Light{})
				y.must(y.gfx.SetShadows(render.ShadowSettings{Softness: float32(3 * i)}))
				with := y.shoot()
				y.must(y.gfx.SetShadows(render.ShadowSettings{Off: true}))
				without, darker := y.shoot(), 0
				for j := 0; j < len(with.Pix); j += 4 {
					if linear(without.Pix[j])-linear(with.Pix[j]) > 0.015 {
						darker++
					}
				}
				if darker > 0 {
					y.t.Errorf("a %s of %v m, lit from %v, shades %d of its own pixels", kind.Names()[kind], size, from, darker)
				}
			}
		}
	}
}

func contact(y *yard) {
	y.sun(0, 1, -1)
	y.put(scene.At(0, 1, 0), render.Shape{Kind: render.Quad, Size: geom.V3(20, 2, 0)}) // seen edge on
	y.expect(y.shoot(), func(_, z float64) float64 { return shaded(0.5, math.Abs(z-1)-1, 0.05) })
}

// smallMove uses texels far larger than pixels, so that a shift by a part of one would show.
func smallMove(y *yard) {
	y.sun(-1, 2, 0.7)
	y.roof(geom.V3(0, 2, 0), 2)
	y.must(y.gfx.SetShadows(render.ShadowSettings{Resolution: 256, Cascades: 1, Distance: 40}))
	y.World.Set(y.camera, render.Camera{Height: 8})
	first, soft := y.shoot(), 0
	for _, v := range first.Pix {
		if v > 20 && v < 170 {
			soft++
		}
	}
	if soft < 1500 {
		y.t.Errorf("only %d values are in the shadow's edge", soft)
	}
	for pixels := 1; pixels < 5; pixels++ {
		y.World.Set(y.camera, above(float32(pixels)/20, 4+float32(pixels)/30, 0))
		y.must(y.RunFrames(1))
		img := y.shoot()
		for i := range yardSide * (yardSide - pixels) {
			if a, b := first.RGBAAt(i/yardSide+pixels, i%yardSide), img.RGBAAt(i/yardSide, i%yardSide); !near(a, b, 3) {
				y.t.Fatalf("after a move of %d pixels, a place on the floor went from %v to %v", pixels, a, b)
			}
		}
	}
}

func twoCameras(y *yard) {
	y.sun(0, 1, 0)
	y.World.Set(y.camera, render.Camera{FOV: math.Pi / 2, Viewport: render.Viewport{Width: 0.5}})
	y.put(above(200, 9, 0), render.Camera{Height: 8, Viewport: render.Viewport{X: 0.5}})
	y.roof(geom.V3(0, 2, -2), 2)
	y.roof(geom.V3(200, 2, 2), 2)
	y.expect(y.shoot(), func(x, z float64) float64 {
		return shaded(0.5, min(fromSquare(x+2, z+2, 2), fromSquare(x-2, z-2, 2)), 0.1)
	})
}

// fadeAndBlend roofs the floor over, so that only the end of the shadows lets light in.
func fadeAndBlend(y *yard) {
	y.sun(0, 1, 0)
	y.roof(geom.V3(0, 9, 0), 100)
	y.must(y.gfx.SetShadows(render.ShadowSettings{Distance: 6}))
	y.expect(y.shoot(), func(x, z float64) float64 {
		return 0.5 * max(0, min(1, ((x*x+z*z+16)/36-0.85*0.85)/(1-0.85*0.85)))
	})
	y.must(y.gfx.SetShadows(render.ShadowSettings{Distance: 15, Cascades: 2}))
	y.expect(y.shoot(), func(_, _ float64) float64 { return 0 })

	y.gfx.SetDebugView(render.DebugCascades)
	img, mixed := y.shoot(), 0
	for i := range yardSide / 2 {
		if c := img.RGBAAt(i, i); c.R > 60 && c.G > 60 {
			mixed++
		}
	}
	if middle, corner := img.RGBAAt(80, 80), img.RGBAAt(0, 0); middle.R < 99 || middle.G > 9 || corner.G < 99 || corner.R > 9 || mixed < 3 {
		y.t.Errorf("the middle is %v and a corner %v, with %d mixed pixels between; want red blending into green", middle, corner, mixed)
	}
}

func maskedCaster(y *yard) {
	holes := image.NewNRGBA(image.Rect(0, 0, 64, 64))
	for i := range 64 * 64 {
		if fromSquare(float64(i%64)-31.5, float64(i/64)-31.5, 32) > 0 {
			holes.Set(i%64, i/64, color.White)
		}
	}
	var file bytes.Buffer
	y.must(png.Encode(&file, holes))
	y.must(y.Assets.AssignFS("yard", fstest.MapFS{"holes.png": {Data: file.Bytes()}}))
	y.sun(0, 1, 0)
	y.put(scene.At(0, 5, 0), render.Shape{Kind: render.Plane, Size: geom.V3(4, 0, 4), Texture: "yard:holes.png"})
	y.expect(y.shoot(), func(x, z float64) float64 { return shaded(0.5, max(fromSquare(x, z, 4), -fromSquare(x, z, 2)), 0.08) })
}

func skinnedCaster(y *yard) {
	y.sun(0, 1, 0)
	batch := &drawlist.Batch{Mesh: shapes.Box(false), Material: drawlist.Material{Color: [4]float32{1, 1, 1, 1}}}
	for range batch.Mesh.Positions {
		batch.Mesh.Joints, batch.Mesh.Weights = append(batch.Mesh.Joints, [4]uint16{0, 1}), append(batch.Mesh.Weights, [4]float32{0.5, 0.5})
	}
	y.draw = func(b *drawlist.Builder) {
		skin, joints := b.Skins(2)
		joints[0], joints[1] = geom.Identity(), geom.Affine{{3, 0, 0, 4}, {0, 1}, {0, 0, 3, -2}}
		for _, v := range b.Views() {
			v.Draw(batch, &geom.Affine{{1}, {0, 1, 0, 6}, {0, 0, 1}}, drawlist.White(), skin)
		}
	}
	y.expect(y.shoot(), func(x, z float64) float64 { return shaded(0.5, fromSquare(x-2, z+1, 2), 0.06) })
}

// pointShadows has squares halfway down, whose shadows are twice as large and cross the edges of the cube's faces.
func pointShadows(y *yard) {
	y.put(scene.At(0, 2, 0), render.Light{Kind: render.Point, Intensity: 3, Range: 8, Shadows: render.ShadowsOn})
	y.roof(geom.V3(1, 1, 1), 1)
	y.roof(geom.V3(-1, 1, -1), 0.6)
	y.expect(y.shoot(), func(x, z float64) float64 {
		return shaded(lampOn(x, z, 2, 3, 8), min(fromSquare(x-2, z-2, 2), fromSquare(x+2, z+2, 1.2)), 0.2)
	})
}

func spotShadow(y *yard) {
	y.roof(geom.V3(0.5, 1.5, 0), 0.5)
	for range 5 { // out of view, but enough to call for clusters
		y.put(scene.At(99, 0, 0), render.Light{Kind: render.Point})
	}
	spot := y.put(above(0, 3, 0))
	for _, angle := range []float64{0.7, 1.2} {
		y.World.Set(spot, render.Light{
			Kind: render.Spot, Color: geom.RGB(1, 1, 1), Intensity: 6, Range: 10, Angle: float32(angle), InnerAngle: 0.3, Shadows: render.ShadowsOn,
		})
		y.expect(y.shoot(), func(x, z float64) float64 {
			cone := max(0, min(1, (3/math.Sqrt(x*x+z*z+9)-math.Cos(angle))/(math.Cos(0.3)-math.Cos(angle))))
			return shaded(cone*cone*lampOn(x, z, 3, 6, 10), fromSquare(x-1, z, 1), 0.12)
		})
	}
}

func manyLamps(y *yard) {
	intensity := func(column, row int) float64 { return 0.003 + 0.001*float64((column*7+row*3)%8) }
	for i := range 300 {
		y.put(scene.At(float32(i%20)*0.4-3.8, 0.1, float32(i/20)*0.4-3.8),
			render.Light{Kind: render.Point, Range: 0.22, Intensity: float32(intensity(i%20, i/20))})
	}
	for _, lens := range []render.Camera{{FOV: math.Pi / 2}, {Height: 8}} {
		y.World.Set(y.camera, lens)
		y.expect(y.shoot(), func(x, z float64) float64 {
			column, row := int((x+4)/0.4), int((z+4)/0.4)
			if row >= 15 {
				return 0
			}
			return lampOn(x+3.8-0.4*float64(column), z+3.8-0.4*float64(row), 0.1, intensity(column, row), 0.22)
		})
	}
}

// inAMirror looks up at a mirror, which shows the floor behind the camera as if from 4 m.
func inAMirror(y *yard) {
	y.World.Set(y.camera, scene.At(0, 0.5, 0).Rotated(geom.V3(1, 0, 0), math.Pi/2))
	y.put(scene.At(0, 2.25, 0).Rotated(geom.V3(1, 0, 0), math.Pi/2), render.Mirror{Size: geom.V2(4, 4), Color: geom.RGB(1, 1, 1)})
	y.sun(9, 2, 0) // in under the mirror
	y.roof(geom.V3(8, 2, 1), 2)
	for i := range 5 {
		y.put(scene.At(float32(i-2), 0.3, -3), render.Light{Kind: render.Point, Intensity: 0.03, Range: 0.55})
	}
	y.expect(y.shoot(), func(x, z float64) float64 {
		z = -z
		lamp := lampOn(x-max(-2, min(2, math.Round(x))), z+3, 0.3, 0.03, 0.55)
		return shaded(0.5+lamp, max(math.Abs(x+1)-1, 4*(math.Abs(z-1)-1)), 0.4)
	})
}
