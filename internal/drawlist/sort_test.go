package drawlist

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
)

func TestSortingByDepthIsAStableSort(t *testing.T) {
	random, camera := rand.New(rand.NewPCG(1, 1)), geom.Identity()
	var s Sorter
	for _, n := range []int{1, 2000, 42, 43, 100} {
		var table Table
		var all []uint32
		calls, depths := make([]Call, 3), map[uint32]float32{}
		for i := range calls {
			calls[i] = Call{Table: &table, Material: new(Material), Center: geom.V3(0, 0, float32(i))}
			for range n {
				row, m, look := table.Grow(1), geom.Identity(), Plain(White())
				m[2][3] = float32(random.IntN(2000)-1000) / 8
				table.Set(row, &m, &look)
				calls[i].Rows, all, depths[row] = append(calls[i].Rows, row), append(all, row), m[2][3]+float32(i)
			}
		}
		slices.SortStableFunc(all, func(a, b uint32) int { return cmp.Compare(depths[a], depths[b]) })
		var got []uint32
		var last *Material
		for _, c := range s.Sort(calls, &camera, FarToNear) {
			if c.Material == last || slices.ContainsFunc(c.Rows, func(row uint32) bool { return calls[int(row)/n].Material != c.Material }) {
				t.Fatalf("of %d: a call is split for nothing, or has another's rows", n)
			}
			got, last = append(got, c.Rows...), c.Material
		}
		if !slices.Equal(got, all) {
			t.Errorf("%d instances are in the wrong order", 3*n)
		}

		nearer := func(a, b uint32) int { return cmp.Compare(depths[b], depths[a]) }
		solid := s.Sort(calls, &camera, NearToFar)
		if len(solid) != 3 || !slices.IsSortedFunc(solid, func(a, b Call) int { return nearer(a.Rows[0], b.Rows[0]) }) {
			t.Fatalf("of %d: %d calls from near to far, or in the wrong order", n, len(solid))
		}
		for _, c := range solid {
			if want := slices.SortedStableFunc(slices.Values(calls[int(c.Rows[0])/n].Rows), nearer); !slices.Equal(c.Rows, want) {
				t.Errorf("%d instances are not from near to far", n)
			}
		}
	}
}
