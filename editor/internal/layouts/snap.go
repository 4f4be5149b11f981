package layouts

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

const (
	gridStep  = 8 // pixels of the display
	snapReach = 5 // pixels of the editor
)

func round(v float32) float32 { return float32(math.Round(float64(v))) }

func abs(v float32) float32 { return max(v, -v) }

// A snapper draws edges to those of other rectangles, or else to a grid.
type snapper struct {
	others []rect
	origin geom.Vec2 // of the grid
	reach  float32
}

// A guide is a line of the display that an edge has met.
type guide struct {
	axis int
	at   float32
}

func lines(r rect, i int) [3]float32 {
	return [3]float32{axis(r.Min, i), axis(r.Max, i), (axis(r.Min, i) + axis(r.Max, i)) / 2}
}

// pull returns how far some edges must go along an axis for one of them to snap.
func (s *snapper) pull(i int, edges ...float32) (by float32, guides []guide) {
	best := s.reach
	for _, other := range s.others {
		for kind, line := range lines(other, i) {
			for own, edge := range edges {
				if (kind == 2) == (own == 2) && abs(line-edge) < best { // middles meet only middles
					best, by, guides = abs(line-edge), round(line-edge), []guide{{i, line}}
				}
			}
		}
	}
	if guides == nil {
		from := edges[0] - axis(s.origin, i)
		by = round(round(from/gridStep)*gridStep - from)
	}
	return by, guides
}

// dragged returns a rectangle after a drag of its edges, or with no grip of all of it. The snapper may be nil.
func dragged(r rect, grip, by geom.Vec2, s *snapper) (rect, []guide) {
	var edges [2][3]float32
	var met []guide
	for i := range edges {
		e, d := lines(r, i), round(axis(by, i))
		moving := e[:]
		switch side := axis(grip, i); {
		case side < 0:
			moving = e[:1]
		case side > 0:
			moving = e[1:2]
		case grip != geom.Vec2{} || d == 0:
			moving = nil
		}
		shift := func(d float32) {
			for k := range moving {
				moving[k] += d
			}
		}
		if shift(d); s != nil && moving != nil {
			more, guides := s.pull(i, moving...)
			shift(more)
			met = append(met, guides...)
		}
		if len(moving) == 1 && e[1]-e[0] < 1 {
			shift(axis(grip, i) * (1 - (e[1] - e[0])))
		}
		edges[i] = e
	}
	return rect{Min: geom.V2(edges[0][0], edges[1][0]), Max: geom.V2(edges[0][1], edges[1][1])}, met
}
