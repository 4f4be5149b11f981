package shadow

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

type dice struct{ *rand.Rand }

func roll(t *rapid.T) dice { return dice{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))} }

func (d dice) between(lo, hi float32) float32 { return lo + (hi-lo)*d.Float32() }

func (d dice) way() geom.Vec3 {
	return geom.V3(d.between(-1, 1), d.between(-1, 1), d.between(-1, 1)).Normalize()
}

func (d dice) pose(at geom.Vec3) geom.Affine {
	return geom.TRS{Position: at, Rotation: geom.AxisAngle(d.way(), d.between(0, 6)), Scale: geom.V3(1, 1, 1)}.Affine()
}

func (d dice) lens() drawlist.Lens {
	l := drawlist.Lens{Camera: d.pose(d.way().Mul(300)), Near: 0.1, Far: 1000, Orthographic: d.IntN(3) == 0}
	l.Projection = mgl32.Perspective(d.between(0.1, 2.4), d.between(0.5, 3), l.Near, l.Far)
	if h := d.between(1, 60); l.Orthographic {
		l.Projection = mgl32.Ortho(-2*h, 2*h, -h, h, l.Near, l.Far)
	}
	return l
}

// seen returns a point in view, at a distance from the eye or, if that is orthographic, at that depth.
func (d dice) seen(l *drawlist.Lens, distance float32) geom.Vec3 {
	p := geom.V3(d.between(-1, 1)/l.Projection.At(0, 0), d.between(-1, 1)/l.Projection.At(1, 1), -distance)
	if !l.Orthographic {
		p = geom.V3(p.X, p.Y, -1).Normalize().Mul(distance)
	}
	return l.Camera.Point(p)
}

func tile() *drawlist.View { return &drawlist.View{Viewport: image.Rect(0, 0, 1024, 1024)} }

func clip(v *drawlist.View, p geom.Vec3) geom.Vec3 {
	return geom.Vec3Of(mgl32.TransformCoordinate(p.Mgl(), v.ViewProjection))
}

func TestCascadesHoldWhatIsSeenAndAllThatShadesIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		lens, toLight, reach := d.lens(), d.way(), d.between(10, 400)
		spheres := new(Fit).Spheres(&lens, Scene{}, 1+d.IntN(4), reach)
		for range 40 {
			p, whole := d.seen(&lens, d.between(0.5, reach*Whole)), false
			for _, s := range spheres {
				if !s.Contains(p) {
					continue
				}
				whole = whole || p.Distance(s.Center) <= s.Radius*Whole*1.001
				v := tile()
				Cascade(v, toLight, s, 3)
				Narrow(v, s, &lens, 3)
				if c := clip(v, p).Abs(); max(c.X, c.Y, c.Z) > 1-2*3.0/1024 {
					t.Fatalf("%v is at %v, which leaves the filter no room", p, c)
				}
				if caster := p.Add(toLight.Mul(d.between(0, 900))); !v.Frustum.Touches(geom.Sphere{Center: caster, Radius: 0.001}) {
					t.Fatalf("%v shades %v, but is culled", caster, p)
				}
			}
			if !whole {
				t.Fatalf("%v is in none of %v", p, spheres)
			}
		}
	})
}

func TestTexelsStayPutAsTheCameraMovesAndTurns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, fit := roll(t), new(Fit)
		lens, toLight := d.lens(), d.way()
		eye := lens.Camera.Translation()
		level := Scene{Bounds: geom.Sphere{Radius: 900}, Centers: geom.Box{Min: geom.V3(-500, -500, -500), Max: geom.V3(500, 500, 500)}}
		before := slices.Clone(fit.Spheres(&lens, level, 4, 0))
		lens.Camera, level.Bounds.Radius = d.pose(eye.Add(d.way().Mul(d.between(0, 5)))), 870
		for i, s := range fit.Spheres(&lens, level, 4, 0) {
			a, b := tile(), tile()
			Cascade(a, toLight, before[i], 3)
			Cascade(b, toLight, s, 3)
			moved := clip(a, eye).Sub(clip(b, eye)).Mul(512)
			if off := max(math.Abs(math.Remainder(float64(moved.X), 1)), math.Abs(math.Remainder(float64(moved.Y), 1))); off > 0.03 || a.Far != b.Far {
				t.Fatalf("cascade %d moved by %v texels, and from a size of %v to %v", i, moved, a.Far, b.Far)
			}
		}
	})
}

func TestASceneSeenWholeGetsAMapOfItsOwnSize(t *testing.T) {
	for _, radius := range []float32{0.05, 1, 250} {
		lens := drawlist.Lens{Camera: geom.Affine{{1}, {0, 1}, {0, 0, 1, 3 * radius}}, Near: 0.03 * radius, Far: 400 * radius}
		lens.Projection = mgl32.Perspective(1, 1.5, lens.Near, lens.Far)
		got := new(Fit).Spheres(&lens, Scene{Bounds: geom.Sphere{Radius: radius}}, 4, 0)
		if len(got) != 1 || got[0].Radius*Whole < radius || got[0].Radius > 2*radius {
			t.Errorf("a scene of radius %v got %v", radius, got)
		}
	}
}

func TestALampsFacesHoldAllThatItLights(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		lamp, angle := drawlist.Light{Vector: d.way().Mul(20), Range: d.between(1, 50), CosOuter: -1}, d.between(0.05, math.Pi/2)
		if d.IntN(3) > 0 {
			lamp.Axis, lamp.CosOuter = d.way(), float32(math.Cos(float64(angle)))
		}
		for range 40 {
			way := d.way().Add(lamp.Axis).Normalize()
			p := lamp.Vector.Add(way.Mul(lamp.Range * d.between(0.05, 0.99)))
			around, held := geom.Frustum{}, false
			for i := range around {
				around[i].Normal = d.way()
				around[i].D = 0.01 - around[i].Normal.Dot(p)
			}
			for i := range FaceCount(&lamp) {
				f, v := Face(&lamp, i, image.Rect(0, 0, 256, 256), 3), tile()
				Aim(v, &f, lamp.Vector)
				c := clip(v, p).Abs()
				held = held || Matters(&lamp, &f, &around) && v.Frustum.Touches(geom.Sphere{Center: p}) && max(c.X, c.Y) < 1-2*3.0/256 && c.Z < 1
			}
			if !held && way.Dot(lamp.Axis) >= lamp.CosOuter {
				t.Fatalf("%+v lights %v, which no face holds", lamp, p)
			}
		}
	})
}

func TestTilesNeverOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		large, small := rapid.IntRange(0, 40).Draw(t, "large"), rapid.IntRange(0, 96).Draw(t, "small")
		a := NewAtlas(rapid.IntRange(128, 4096).Draw(t, "side"), large, small)
		var tiles []image.Rectangle
		for i := range large + small {
			next := a.Take(i < large)
			if next.Empty() || !next.In(image.Rect(0, 0, a.Size[0], a.Size[1])) || slices.ContainsFunc(tiles, next.Overlaps) || a.Size[0] > widestAtlas {
				t.Fatalf("%v comes after %v in %v", next, tiles, a.Size)
			}
			tiles = append(tiles, next)
		}
	})
}

func TestShadowsChangeHandsByFading(t *testing.T) {
	var b Budget[string]
	grant := func(near, far float32) Claim[string] {
		got := b.Grant([]Claim[string]{{Key: "near", Importance: near}, {Key: "far", Lamp: 1, Importance: far}}, 1, fadeSeconds/4)
		if len(got) != 1 {
			t.Fatalf("a budget of one gave %v", got)
		}
		return got[0]
	}
	for _, far := range []float32{0.5, 1.1, 0.9, 1.2} {
		if c := grant(1, far); c.Key != "near" || c.Strength != 1 {
			t.Errorf("against a rival of %v: %+v", far, c)
		}
	}
	for i, strength := range []float32{0.75, 0.5, 0.25, 0, 0.25, 0.5, 0.75, 1, 1} {
		if c := grant(1, 2); c.Strength != strength || (c.Key == "far") != (i >= 3) {
			t.Errorf("frame %d of the change: %+v, want a strength of %v", i, c, strength)
		}
	}
}

func TestAnOrthographicCameraKeepsItsSharpnessAsItBacksAway(t *testing.T) {
	target := geom.V3(40, 2, -7)
	level := Scene{Bounds: geom.Sphere{Radius: 300}, Mean: geom.V3(0, 2, -7)}
	for _, back := range []geom.Vec3{geom.V3(1, 1, 1).Normalize(), {Y: 1}, {Z: 1}} {
		for _, away := range []float32{10, 50, 170, 900} {
			axes := basis(back)
			lens := drawlist.Lens{Camera: place(axes[0], axes[1], back, target.Add(back.Mul(away))), Near: 0.1, Far: 1000, Orthographic: true}
			lens.Projection = mgl32.Ortho(-4, 4, -3, 3, lens.Near, lens.Far)
			// The view's corners are 5 m from its middle.
			if s := new(Fit).Spheres(&lens, level, 3, 0)[0]; s.Center.Distance(target) > 0.01 || s.Radius > 7.5 {
				t.Errorf("from %v m along %v the finest cascade is %v", away, back, s)
			}
		}
	}
}
