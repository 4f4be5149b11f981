package near

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
)

func TestQueriesMatchAScanOfEveryPoint(t *testing.T) {
	inf := float32(math.Inf(1))
	number := rapid.OneOf(rapid.Float32Range(-20, 20), rapid.SampledFrom([]float32{-2, -1, 0, 1, 2, 3, 1e5, -1e12}))
	point := rapid.Custom(func(t *rapid.T) geom.Vec3 {
		return geom.V3(number.Draw(t, "x"), number.Draw(t, "y")/4, number.Draw(t, "z"))
	})
	var x Index
	rapid.Check(t, func(t *rapid.T) {
		points := append(rapid.SliceOfN(point, 0, 80).Draw(t, "points"), geom.V3(inf, 0, 0), geom.V3(0, inf-inf, 0))
		x.Build(points, rapid.SampledFrom([]float32{0, 0.3, 1, 7}).Draw(t, "cell"))
		for range 8 {
			center, k := point.Draw(t, "center"), rapid.IntRange(0, 50).Draw(t, "k")
			radius := rapid.SampledFrom([]float32{-1, 0, 1, 2.5, 11, 1e6, inf}).Draw(t, "radius")
			var want []Hit
			for i, p := range points {
				if d := p.Sub(center).LenSq(); p.IsFinite() && radius >= 0 && d <= radius*radius {
					want = append(want, Hit{int32(i), d})
				}
			}
			slices.SortStableFunc(want, func(a, b Hit) int { return cmp.Compare(a.DistanceSq, b.DistanceSq) })
			if got := x.Within([]Hit{{}}, center, radius)[1:]; !slices.Equal(got, want) {
				t.Fatalf("Within gave %v, want %v", got, want)
			}
			if got := x.Nearest([]Hit{{}}, center, radius, k)[1:]; !slices.Equal(got, want[:min(k, len(want))]) {
				t.Fatalf("Nearest gave %v, want the first %d of %v", got, k, want)
			}
		}
	})
}

func TestRebuildingAndAskingAllocateNothing(t *testing.T) {
	var x Index
	points, hits, spread := make([]geom.Vec3, 100), make([]Hit, 0, 100), float32(0)
	if n := testing.AllocsPerRun(10, func() {
		for i := range points {
			points[i] = geom.V3(float32(i%10), 0, float32(i/10)).Mul(spread)
		}
		spread++
		x.Build(points, 1)
		hits = x.Nearest(x.Within(hits[:0], points[55], 3)[:0], points[55], 30, 6)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestByPlaceListsEachPointOnce(t *testing.T) {
	nowhere := geom.V3(float32(math.Inf(1)), 0, 0)
	var x Index
	for _, c := range []struct {
		points []geom.Vec3
		want   []int32
	}{
		{[]geom.Vec3{{X: 2}, nowhere, {}, {X: 1}}, []int32{2, 3, 0, 1}},
		{[]geom.Vec3{nowhere, nowhere}, []int32{0, 1}},
		{nil, nil},
	} {
		if x.Build(c.points, 1); !slices.Equal(x.ByPlace(nil), c.want) {
			t.Errorf("%v come in the order %v, want %v", c.points, x.ByPlace(nil), c.want)
		}
	}
}
