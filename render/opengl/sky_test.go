//go:build cgo && linux

package opengl_test

import (
	"bytes"
	"math"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/render/opengl"
	"github.com/carina-engine/carina/scene"
)

func glowing(r, g, b float32, size geom.Vec3) render.Shape {
	return render.Shape{Size: size, Color: geom.RGB(r, g, b), Unlit: true}
}

func encoded(linear float64) uint8 {
	return uint8(geom.RGB(float32(linear), 0, 0).SRGB().R*255 + 0.5)
}

// reflectionStage has no light but what shapes give off. Its subtests start with no shapes.
func reflectionStage(t *testing.T) func(name string, test func(stage)) {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles several shaders")
	}
	s := newStage(t)
	s.gfx.SetAmbient(geom.Color{}, geom.Color{})
	s.World.Spawn(render.Light{Color: geom.RGB(0, 0, 0)})
	things := ecs.NewQuery(s.World, ecs.With[scene.Transform](), ecs.Without[scene.Eye]())
	return func(name string, test func(stage)) {
		t.Run(name, func(t *testing.T) {
			things.DestroyAll()
			s.t = t
			test(s)
		})
	}
}

func TestReflections(t *testing.T) {
	run := reflectionStage(t)
	chrome := render.Material{Metallic: 1, Roughness: 0.001}

	// The eye is 4 m before the mirror. What is 6 m before it appears 10 m away, at 4 pixels to the metre.
	run("mirror", func(s stage) {
		s.World.Spawn(scene.At(1, 0, 0), render.Mirror{Size: geom.V2(4, 6), Color: geom.RGB(1, 1, 1)})
		s.World.Spawn(scene.At(3, 2, 6.5), glowing(1, 0, 0, geom.V3(2, 2, 1)))
		s.World.Spawn(scene.At(3, 2, 6.5), glowing(0, 0, 1, geom.V3(1, 1, 0.5))) // shows if back faces are drawn
		s.World.Spawn(scene.At(-3, -2, 6.5), glowing(1, 1, 0, geom.V3(4, 2, 1))) // reaches past the mirror's edge
		s.World.Spawn(scene.At(1, 0, -1), glowing(0, 1, 0, geom.V3(3, 3, 1)))    // behind the mirror
		s.World.Spawn(scene.At(0, 0, 8).Rotated(geom.V3(0, 1, 0), math.Pi), render.Mirror{Size: geom.V2(30, 30)})
		img := s.shoot()
		for _, inside := range [][2]int{{48, 28}, {55, 35}, {52, 32}} {
			s.want(img, inside[0], inside[1], 255, 0, 0)
		}
		s.want(img, 30, 48, 255, 255, 0)
		for _, outside := range [][2]int{{45, 32}, {56, 32}, {52, 27}, {52, 38}, {29, 48}, {50, 45}} {
			s.want(img, outside[0], outside[1], 0, 0, 0)
		}

		// Fog dims the red box once, over the whole way.
		s.World.Spawn(scene.At(0, 0, 0), render.Fog{Density: 0.1})
		s.want(s.shoot(), 52, 32, encoded(math.Exp(-0.1*float64(geom.V3(3.1, 1.9, 10).Len()))), 0, 0)
	})

	run("probe", func(s stage) {
		for _, wall := range []struct{ at, color geom.Vec3 }{
			{geom.V3(10, 0, 0), geom.V3(1, 0, 0)}, {geom.V3(-10, 0, 0), geom.V3(0, 1, 1)}, {geom.V3(0, 10, 0), geom.V3(0, 1, 0)},
			{geom.V3(0, -10, 0), geom.V3(1, 0, 1)}, {geom.V3(0, 0, 10), geom.V3(0, 0, 1)}, {geom.V3(0, 0, -10), geom.V3(1, 1, 0)},
		} {
			s.World.Spawn(scene.At(wall.at.X, wall.at.Y, wall.at.Z), glowing(wall.color.X, wall.color.Y, wall.color.Z, geom.V3(10, 10, 10)))
		}
		probe := s.World.Spawn(scene.At(0, 0, 0), render.ReflectionProbe{Interior: true, Layers: 1})
		plate := s.World.Spawn(render.Shape{Kind: render.Quad, Size: geom.V3(7, 7, 0)}, chrome, render.Visibility{Layers: 2})
		// The ray that bounces at x reaches the far wall's plane at 9x/4, so it leaves that wall at x = 2.22.
		// Without the box it would do so at x = 4.
		img := s.shoot()
		s.want(img, 40, 40, 0, 0, 255)
		s.want(img, 60, 40, 0, 0, 255)
		s.want(img, 64, 40, 255, 0, 0)
		s.want(img, 15, 40, 0, 255, 255)
		s.want(img, 40, 15, 0, 255, 0)
		s.want(img, 40, 64, 255, 0, 255)

		// From a cube's centre the wall ahead has a form factor of 0.554, and each beside it 0.111.
		ecs.NewMap[render.Material](s.World).Remove(plate)
		got := s.shoot().RGBAAt(40, 40)
		if want := (geom.RGB(0.223, 0.223, 0.777).SRGB()); math.Abs(float64(got.R)-255*float64(want.R)) > 8 || math.Abs(float64(got.B)-255*float64(want.B)) > 8 {
			s.t.Errorf("a matte plate shows %v, want %v", got, want)
		}
		s.World.Destroy(probe)
		s.want(s.shoot(), 40, 40, 0, 0, 0)
	})

	// The water stands upright, so the camera looks straight into it.
	run("water", func(s stage) {
		s.World.Spawn(scene.At(0, 0, 0).Rotated(geom.V3(1, 0, 0), math.Pi/2), render.Water{Color: geom.RGB(0, 0, 1), Clarity: 9, Waves: 1e-6, Resolution: 1})
		s.World.Spawn(scene.At(-2, 0, -1.5), glowing(1, 0, 0, geom.V3(4, 2, 1)))
		s.World.Spawn(scene.At(2, 0, -3.5), glowing(1, 0, 0, geom.V3(4, 2, 1)))
		s.World.Spawn(scene.At(0, 0, 6), glowing(0, 1, 0, geom.V3(9, 9, 1)))
		// Head on, water reflects 2%. Red falls by Beer's law, here to 1/e in 2 m.
		img := s.shoot()
		s.want(img, 38, 40, encoded(0.98*math.Exp(-0.5)), encoded(0.02), 0)
		s.want(img, 41, 40, encoded(0.98*math.Exp(-1.5)), encoded(0.02), 0)
	})

	run("foam", func(s stage) {
		s.gfx.SetAmbient(geom.RGB(1, 1, 1), geom.RGB(1, 1, 1))
		defer s.gfx.SetAmbient(geom.Color{}, geom.Color{})
		s.World.Spawn(scene.At(0, 0, 0).Rotated(geom.V3(1, 0, 0), math.Pi/2), render.Water{Color: geom.RGB(0, 0, 1), Foam: 0.15, Resolution: 1})
		s.World.Spawn(scene.At(-4, 0, -0.55), glowing(0, 0, 0, geom.V3(8, 20, 1)))
		s.World.Spawn(scene.At(4, 0, -0.66), glowing(0, 0, 0, geom.V3(8, 20, 1)))
		img, reddest := s.shoot(), [2]uint8{}
		for i := range 30 * side {
			reddest[0], reddest[1] = max(reddest[0], img.RGBAAt(i%30, i/30).R), max(reddest[1], img.RGBAAt(50+i%30, i/30).R)
		}
		if reddest[0] < 128 || reddest[1] > 50 {
			s.t.Errorf("foam has a red of %v at depths of 0.05 and 0.16 m, and should end at 0.15", reddest)
		}
	})

	run("panorama", func(s stage) {
		file := append([]byte("#?RADIANCE\n\n-Y 1 +X 16\n"), bytes.Repeat([]byte{128, 0, 0, 131}, 8)...) // 4 on the left
		file = append(file, bytes.Repeat([]byte{0, 0, 128, 130}, 8)...)                                  // 2 on the right
		s.must(s.Assets.AssignFS("skies", fstest.MapFS{"two.hdr": {Data: file}}))
		s.World.Spawn(scene.At(0, 0, 0), render.Sky{Panorama: "skies:two.hdr", Energy: 0.125})
		img := s.shoot()
		s.want(img, 10, 40, 188, 0, 0)
		s.want(img, 70, 40, 0, 0, 137)
	})

	run("fog on a clear colour", func(s stage) {
		s.must(s.gfx.SetPost(render.Post{Antialiasing: render.AntialiasingNone}))
		s.gfx.SetClearColor(geom.RGB(0.12, 0.16, 0.2))
		s.World.Spawn(scene.At(0, 0, -100), render.Fog{Density: 0.1}, render.Shape{Size: geom.V3(50, 50, 1)})
		img := s.shoot()
		s.want(img, 40, 40, 31, 41, 51)
		s.want(img, 5, 5, 31, 41, 51)
	})
}

// BenchmarkSky draws a polished ball at 640x360. First frames include opening the device.
func BenchmarkSky(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	for _, name := range []string{"clear colour", "still", "moving"} {
		open := func() (a *app.App, frame func()) {
			a, gfx := app.New(), &render.Plugin{}
			must(a.Use(&scene.Plugin{}, gfx, &opengl.Offscreen{Width: 640, Height: 360}))
			a.World.Spawn(render.Shape{Kind: render.Sphere, Gloss: 1})
			sky, skies := ecs.Entity{}, ecs.NewMap[render.Sky](a.World)
			if gfx.SetClearColor(geom.RGB(0, 0, 0)); name != "clear colour" {
				sky = a.World.Spawn(render.Sky{})
			}
			return a, func() {
				if name == "moving" {
					skies.Get(sky).Hour += 0.005
				}
				must(a.RunFrames(1))
			}
		}
		b.Run(name+"/first", func(b *testing.B) {
			for b.Loop() {
				a, frame := open()
				frame()
				must(a.Close())
			}
		})
		b.Run(name+"/steady", func(b *testing.B) {
			a, frame := open()
			frame()
			for b.Loop() {
				frame()
			}
			must(a.Close())
		})
	}
}
