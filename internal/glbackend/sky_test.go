//go:build cgo && linux

package glbackend

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shapes"
	"github.com/carina-engine/carina/internal/sky"
)

func panoramaDome(p *drawlist.Panorama, heading, energy float32) *drawlist.Dome {
	return &drawlist.Dome{Panorama: p, Rotation: heading, Energy: energy, Irradiance: sky.Turned(p.Irradiance, heading, energy)}
}

func whiteOf(metallic, roughness float32) drawlist.Material {
	return drawlist.Material{Color: [4]float32{1, 1, 1, 1}, Metallic: metallic, Gloss: 1 - roughness, Specular: true}
}

func TestLightOfTheSky(t *testing.T) {
	if testing.Short() {
		t.Skip("filters a panorama")
	}
	s := newStage(t)
	ball, quad := shapes.Sphere(false), shapes.Quad(false)
	// Red comes from everywhere, green from the half towards +X, and blue from the upper half.
	halves := sky.NewPanorama("halves", 256, 128, func(x, y int) geom.Vec3 { return geom.V3(1, float32(x/128), float32(1-y/64)) })

	t.Run("white furnace", func(t *testing.T) {
		for _, dome := range []*drawlist.Dome{panoramaDome(halves, 0, 0.5), nil} {
			shot := s.frame(func(l *drawlist.List) {
				l.Dome, l.Clear, l.Sky, l.Ground = dome, [4]float32{0.5}, [3]float32{0.5}, [3]float32{0.5}
				for i := range 25 {
					m := whiteOf(float32(i%5)/4, float32(i/5)/4)
					s.put(ball, m, placed(geom.V3(float32(i%5-2)*1.6, float32(i/5-2)*1.6, 0), geom.Quat{}, geom.V3(1.6, 1.6, 1.6)))
				}
			})
			for i := 0; i < len(shot.Pix); i += 4 {
				if red := shot.Pix[i]; red < 187 || red > 189 { // a half is 188
					t.Fatalf("with the sky %v, pixel %d, %d has %d", dome != nil, i/4%side, i/4/side, red)
				}
			}
		}
	})

	// A surface whose normal makes the cosine c with the middle of a lit half shows (1 + c) / 2.
	t.Run("half lit", func(*testing.T) {
		for _, heading := range []float32{0, 1} {
			for _, turn := range []geom.Quat{{}, geom.Euler(0, 1, 0), geom.Euler(-0.9, -0.5, 0), geom.Euler(0.7, 0, 0)} {
				n, east := turn.Rotate(geom.V3(0, 0, 1)), geom.Euler(0, heading, 0).Rotate(geom.V3(1, 0, 0))
				s.frame(func(l *drawlist.List) {
					l.Dome = panoramaDome(halves, heading, 1)
					s.put(quad, matte(1, 1, 1), placed(geom.Vec3{}, turn, geom.V3(4, 4, 1)))
				}).want(fmt.Sprint("facing ", n), 0, 0, 1, float64(1+n.Dot(east))/2, float64(1+n.Y)/2)
			}
		}
	})

	// Seen head on, the filter for a roughness of 1 is the cosine too, and that for 0 changes nothing.
	t.Run("metal", func(*testing.T) {
		const heading = 0.5
		shot := s.frame(func(l *drawlist.List) {
			l.Dome = panoramaDome(halves, heading, 1)
			s.put(quad, whiteOf(1, 1), at(0, 0, 0))
			s.put(quad, whiteOf(1, 0), placed(geom.V3(2, 0, 0), geom.Euler(-0.3, 0.6, 0), geom.V3(1, 1, 1)))
			s.put(quad, whiteOf(1, 0), placed(geom.V3(-2, 0, 0), geom.Euler(0.3, 0.1, 0), geom.V3(1, 1, 1)))
		})
		if got, want := geom.RGB(float32(shot.RGBAAt(32, 32).G)/255, 0, 0).Linear().R, float32(1-math.Sin(heading))/2; max(got-want, want-got) > 0.03 {
			t.Errorf("rough metal shows %v, want %v", got, want)
		}
		shot.want("polished, turned up and east", 2, 0, 1, 1, 1)
		shot.want("polished, turned down and less far", -2, 0, 1, 0, 0)
		shot.want("the background, up and right", 3.5, 3.5, 1, 1, 1)
		shot.want("the background, down and left", -3.9, -3.5, 1, 0, 0)
	})
}

func TestTheProceduralSkyIsTheOneThatLights(t *testing.T) {
	s := newStage(t)
	a := sky.Weather{Sun: sky.SunAt(17, -1), Ground: geom.V3(0.3, 0.2, 0.1)}.Atmosphere()
	shot := s.frame(func(l *drawlist.List) {
		l.Dome = &drawlist.Dome{Atmosphere: a, Energy: 0.5}
		l.Projection, l.Orthographic = mgl32.Perspective(math.Pi/2, 1, 1, 100), false
	})
	for i := range 25 {
		x, y := float64(i%5)*1.5-3+1.0/16, float64(i/5)*1.5-3+1.0/16 // the middles of pixels
		c := sky.Radiance(&a, geom.V3(float32(x), float32(y), -4).Normalize()).Mul(0.5)
		shot.want("the sky", x, y, float64(c.X), float64(c.Y), float64(c.Z))
	}
}

func TestFogIsTheIntegralOfItsDensity(t *testing.T) {
	s := newStage(t)
	quad, eye := shapes.Quad(false), geom.V3(0, 1, 6)
	for _, fog := range []drawlist.Fog{
		{Density: 0.1}, {Density: 0.3, Start: 4}, {Density: 0.1, Height: -1, Falloff: 0.6}, {Density: 0.2, Start: 3, Height: 1, Falloff: 2},
	} {
		fog.Away, fog.Toward = geom.V3(0, 1, 0), geom.V3(0, 1, 0)
		shot := s.frame(func(l *drawlist.List) {
			l.Fog, l.Camera, l.Orthographic = fog, *at(eye.X, eye.Y, eye.Z), false
			s.put(quad, flat(1, 0, 0), placed(geom.Vec3{}, geom.Quat{}, geom.V3(8, 8, 1)))
		})
		for y := -3 + 1.0/16; y < 4; y++ {
			const steps = 2000
			to, depth := geom.V3(1.0/16, float32(y), 0), 0.0
			for i := range steps {
				if p := eye.Lerp(to, (float32(i)+0.5)/steps); p.Distance(eye) > fog.Start {
					depth += float64(fog.Density*to.Distance(eye)/steps) * math.Exp(float64(fog.Falloff*(fog.Height-p.Y)))
				}
			}
			shot.want(fmt.Sprint(fog, " at ", y), 1.0/16, y, math.Exp(-depth), 1-math.Exp(-depth), 0)
		}
	}
}
