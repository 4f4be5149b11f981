package near

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// Gather is [Index.Within] in no fixed order, for a caller that drops some hits
// before it calls [Sort].
func (x *Index) Gather(hits []Hit, center geom.Vec3, radius float32) []Hit {
	x.runs(center, radius, func(run []item) {
		for _, it := range run {
			if d := it.at.Sub(center).LenSq(); d <= radius*radius {
				hits = append(hits, Hit{it.index, d})
			}
		}
	})
	return hits
}

// Sort puts hits in their order.
func Sort(hits []Hit) {
	const few = 32 // up to here, insertion is faster
	if len(hits) > few {
		slices.SortFunc(hits, func(a, b Hit) int {
			if a.before(b) {
				return -1
			}
			return 1 // no two are equal
		})
		return
	}
	for i, h := range hits {
		for ; i > 0 && h.before(hits[i-1]); i-- {
			hits[i] = hits[i-1]
		}
		hits[i] = h
	}
}
