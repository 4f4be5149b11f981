package anim

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/rig"
)

// farthest bounds a blend space's coordinates, so that their products are finite.
const farthest = 1e9

// motion is a clip or a blend space of one rig.
type motion struct {
	clips   []*rig.Clip
	blend   *blendPlan // nil for a clip
	length  float64    // of its clock: seconds for a clip, and 1 for a blend space
	markers []marker   // by time
}

type marker struct {
	name   string
	time   float64
	owners uint32 // the bits of the clips that must have half the weight; 0 for any
}

// shares is the weight of each of a motion's clips. They come to 1.
type shares [maxPoints]float32

// share weighs the clips by gradient bands (R. S. Johansen, "Automated
// Semi-Procedural Animation for Character Locomotion", 2009): a point's weight falls
// from 1 to 0 on the way to each other point, and the least of those counts. All of
// into must be 0.
func (m *motion) share(at geom.Vec2, into *shares) {
	if m.blend == nil {
		into[0] = 1
		return
	} else if m.blend.y == noParameter {
		shareLine(m.blend.points, at.X, into)
		return
	}
	var sum float32
	for i, p := range m.blend.points {
		weight, offset := float32(1), at.Sub(p)
		for j, other := range m.blend.points {
			if way := other.Sub(p); j != i {
				if w := 1 - offset.Dot(way)/way.Dot(way); w < weight {
					weight = w
				}
				if weight <= 0 {
					weight = 0
					break
				}
			}
		}
		into[i], sum = weight, sum+weight
	}
	for i := range m.clips {
		into[i] /= sum // the nearest point has at least a half
	}
}

// shareLine is what gradient bands come to on a line: interpolation between neighbours.
func shareLine(points []geom.Vec2, x float32, into *shares) {
	below, above := -1, -1
	for i, p := range points {
		if p.X <= x {
			if below < 0 || p.X > points[below].X {
				below = i
			}
		} else if above < 0 || p.X < points[above].X {
			above = i
		}
	}
	if below < 0 || above < 0 {
		into[max(below, above)] = 1
		return
	}
	part := (x - points[below].X) / (points[above].X - points[below].X)
	into[below], into[above] = 1-part, part
}

// rate returns how far the clock goes in a second. A blend space's cycle is the
// weighted mean of its clips', among which a still pose does not count.
func (m *motion) rate(s *shares) float64 {
	if m.blend == nil {
		return 1
	}
	var weight, seconds float32
	for i, c := range m.clips {
		if c.Duration > 0 {
			weight, seconds = weight+s[i], seconds+float32(s[i]*c.Duration*m.blend.slowness[i])
		}
	}
	if !(seconds > 0) {
		return 1
	}
	return float64(weight) / float64(seconds)
}

// timeOf turns the motion's clock into that of one of its clips.
func (m *motion) timeOf(clip int, time float64) float32 {
	if m.blend == nil {
		return float32(time)
	}
	return float32(time * float64(m.clips[clip].Duration))
}

func (m *motion) sortMarkers() {
	slices.SortStableFunc(m.markers, func(a, b marker) int { return cmp.Compare(a.time, b.time) })
}

// inherit gives a blend space the markers of its clips. The first "step" of each is
// one marker, as is the second, at the mean of their phases. As that phase does not
// move with the weights, no change of them can repeat or skip it.
func (m *motion) inherit(parts []*motion) {
	type occurrence struct {
		name string
		nth  int
	}
	places, counts := map[occurrence]int{}, map[int]float64{}
	for i, part := range parts {
		seen := map[string]int{}
		for _, own := range part.markers {
			key := occurrence{own.name, seen[own.name]}
			seen[own.name]++
			place, ok := places[key]
			if !ok {
				place, places[key] = len(m.markers), len(m.markers)
				m.markers = append(m.markers, marker{name: own.name})
			}
			m.markers[place].owners |= 1 << i
			if counts[place]++; part.length > 0 {
				m.markers[place].time += own.time / part.length
			}
		}
	}
	for place, count := range counts {
		m.markers[place].time /= count
	}
}

// heard reports whether the clips that have a marker weigh enough for it.
func (k *marker) heard(s *shares) bool {
	var weight float32
	for i := 0; k.owners>>i != 0; i++ {
		if k.owners>>i&1 != 0 {
			weight += s[i]
		}
	}
	return k.owners == 0 || weight >= 0.5
}
