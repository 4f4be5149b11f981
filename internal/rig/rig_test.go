package rig

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// chain returns a rig of n joints, each the child of the one before.
func chain(n int) *Rig {
	r := &Rig{Source: "chain.glb", Extents: make([]Extent, n), Weights: []float32{7, 7, 7}}
	for i := range n {
		r.Parents = append(r.Parents, int32(i-1))
		r.Rest = append(r.Rest, geom.TRS{Scale: geom.V3(1, 1, 1)})
	}
	return r
}

func one(clip *Clip, time float32) *Mix {
	var m Mix
	m.Sample(clip, time, 1)
	return &m
}

func posed(track Track, time float32) *Pose {
	r := chain(1)
	r.AddClip("", []Track{track})
	var p Pose
	p.Set(simd.Select(true), r, r.Clips()[0], time)
	return &p
}

func TestStepAndLinearKeys(t *testing.T) {
	track := Track{Times: []float32{1, 2, 2, 4}, Values: []float32{10, 0, 0, 20, 0, 0, 30, 0, 0, 50, 0, 0}}
	nan := float32(math.NaN())
	for _, c := range []struct{ time, linear, step float32 }{
		{-1, 10, 10}, {1, 10, 10}, {1.5, 15, 10}, {2, 30, 30}, {3, 40, 30}, {4, 50, 50}, {9, 50, 50}, {nan, 10, 10},
	} {
		for curve, want := range map[Curve]float32{Linear: c.linear, Step: c.step} {
			track.Curve = curve
			if got := posed(track, c.time).Joints[0].Translation().X; got != want {
				t.Errorf("curve %d at %v s: got %v, want %v", curve, c.time, got, want)
			}
		}
	}
}

// Given the values and slopes of a cubic polynomial, the spline is that polynomial.
func TestCubicKeys(t *testing.T) {
	f := func(x float32) float32 { return x*x*x - 2*x }
	track := Track{Target: 1, Property: Weights, Curve: Cubic, Times: []float32{0, 0.5, 3}}
	for _, x := range track.Times {
		slope := 3*x*x - 2
		track.Values = append(track.Values, slope, -slope, f(x), -f(x), slope, -slope)
	}
	for x := float32(0); x <= 3; x += 0.125 {
		w := posed(track, x).Weights
		if w[0] != 7 || math.Abs(float64(w[1]-f(x))) > 1e-5 || w[2] != -w[1] {
			t.Errorf("at %v s: got %v, want [7 %v %v]", x, w, f(x), -f(x))
		}
	}
}

func number(t *rapid.T, lo, hi float32) float32 {
	return lo + (hi-lo)*float32(rapid.IntRange(0, 1000).Draw(t, "thousandths"))/1000
}

func vector(t *rapid.T, lo, hi float32) geom.Vec3 {
	return geom.V3(number(t, lo, hi), number(t, lo, hi), number(t, lo, hi))
}

// Between keys the angle grows in proportion to time, whatever the keys' signs and lengths.
func TestRotationsTurnAtASteadyRate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		axis, start, turn, time := vector(t, 0.1, 1), number(t, -3, 3), number(t, -3.1, 3.1), number(t, 0, 1)
		a, b := geom.AxisAngle(axis, start), geom.AxisAngle(axis, start+turn)
		k := rapid.SampledFrom([]float32{1, -1, 0.9, -2}).Draw(t, "factor")
		track := Track{Property: Rotation, Times: []float32{0, 1}, Values: []float32{a.X, a.Y, a.Z, a.W, k * b.X, k * b.Y, k * b.Z, k * b.W}}
		v := geom.V3(1, 0, 0)
		got, want := posed(track, time).Joints[0].Point(v), geom.AxisAngle(axis, start+turn*time).Rotate(v)
		if got.Distance(want) > 2e-6 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestBoundsAndReachHoldEveryPose(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := chain(rapid.IntRange(1, 4).Draw(t, "joints"))
		var tracks []Track
		for i := range r.Rest {
			r.Parents[i] = int32(rapid.IntRange(NoParent, i-1).Draw(t, "parent"))
			r.Rest[i] = geom.TRS{Position: vector(t, -2, 2), Rotation: geom.AxisAngle(vector(t, -1, 1), 1), Scale: vector(t, -2, 2)}
			r.Extents[i].Add(geom.Sphere{Center: vector(t, -1, 1), Radius: number(t, 0, 1)})
			for property, width := range []int{Position: 3, Rotation: 4, Scale: 3} {
				track := Track{Target: i, Property: Property(property), Curve: Curve(rapid.IntRange(0, 2).Draw(t, "curve"))}
				track.Times = []float32{0, 1, 4}[:rapid.IntRange(0, 3).Draw(t, "keys")]
				for range len(track.Times) * width * []int{1, 1, 3}[track.Curve] {
					track.Values = append(track.Values, number(t, -3, 3))
				}
				if len(track.Times) > 0 {
					tracks = append(tracks, track)
				}
			}
		}
		r.AddClip("", tracks)
		clip := r.Clips()[0]
		var p Pose
		for time := float32(0); time <= 4; time += 0.25 {
			p.Set(simd.Kernels{}, r, clip, time)
			for i, e := range r.Extents {
				point := p.Joints[i].Point(e.Sphere.Center.Add(geom.V3(time-2, 1, -1).Normalize().Mul(e.Sphere.Radius)))
				for _, s := range []geom.Sphere{r.Bounds(&p), new(Sweeper).Reach(r, one(clip, 0))} {
					if s.Center.Distance(point) > s.Radius*1.0001+1e-4 {
						t.Fatalf("at %v s joint %d puts a point at %v, outside %v", time, i, point, s)
					}
				}
			}
		}
	})
}

func TestEveryClipCanBeNamed(t *testing.T) {
	r := chain(1)
	if _, err := r.At(0); err == nil || err.Error() != "chain.glb has no clips" {
		t.Errorf("got %v", err)
	}
	for _, name := range []string{"Run", "", "Run"} {
		r.AddClip(name, nil)
	}
	if want := []string{"Run", "#1", "#2"}; !slices.Equal(r.keys(), want) {
		t.Errorf("keys %q, want %q", r.keys(), want)
	}
	if _, err := r.Find("run"); err == nil || !strings.Contains(err.Error(), `did you mean "Run"? Its clips are "Run", "#1", "#2"`) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkPose(b *testing.B) {
	const joints, keys = 60, 30
	r := chain(joints)
	var tracks []Track
	for i := range joints {
		turn := Track{Target: i, Property: Rotation}
		for k := range keys {
			q := geom.Euler(float32(k)/10, float32(i), 0)
			turn.Times, turn.Values = append(turn.Times, float32(k)/keys), append(turn.Values, q.X, q.Y, q.Z, q.W)
		}
		tracks = append(tracks, turn)
	}
	r.AddClip("", tracks)
	var p Pose
	kernels := simd.Select(true)
	for b.Loop() {
		p.Set(kernels, r, r.Clips()[0], 0.41)
	}
}
