package replica

import (
	"math"
	"math/bits"
	"slices"
)

// leave is how many radii away an entity that a view has is dropped, so that one
// at the edge does not come and go.
const leave = 1.1

// Spot says who sees an entity. Its owner always does.
type Spot struct {
	Position [3]float32
	Zone     uint32
	Owner    uint64 // 0 is nobody
	// Anywhere is for all of its zone, at any distance.
	Anywhere bool
	// Always is Anywhere, and in zone 0 for all zones.
	Always bool
	// Parent, if not nil, is seen by whoever sees this entity.
	Parent *Entity
}

// Interest says what a view sees.
type Interest struct {
	Position [3]float32
	Radius   float32 // 0 is any distance
	Zone     uint32
}

func (in *Interest) distanceSquared(to *[3]float32) float32 {
	x, y, z := to[0]-in.Position[0], to[1]-in.Position[1], to[2]-in.Position[2]
	return x*x + y*y + z*z
}

// grid sorts a frame's entities into hashed columns, as wide as the longest
// reach, so that a view looks at nine of them.
type grid struct {
	perMetre float64
	starts   []int32 // of each bucket in points
	points   []point
	buckets  []uint32  // by entity
	parents  bool      // some entity has one
	special  []*Entity // those that some view sees at any distance
}

type point struct {
	position [3]float32
	zone     uint32
	index    int32
}

func (g *grid) column(x float32) int32 {
	const far = 1 << 30
	if c := math.Floor(float64(x) * g.perMetre); c > -far {
		return int32(min(c, far))
	}
	return -far // NaN too
}

func (g *grid) bucket(x, z int32, zone uint32) uint32 {
	hash := (uint32(x)*0x9e3779b1 ^ uint32(z)*0x85ebca77 ^ zone*0xc2b2ae3d) * 0x27d4eb2f
	return uint32(uint64(hash) * uint64(len(g.starts)-1) >> 32)
}

func (g *grid) fill(entities []*Entity, views []*View) {
	reach := float32(1)
	for _, v := range views {
		reach = max(reach, v.Radius*leave)
	}
	g.perMetre = 1 / float64(reach)
	g.starts, g.points = resized(g.starts, len(entities)+2), resized(g.points, len(entities))
	g.buckets, g.special = resized(g.buckets, len(entities)), g.special[:0]
	clear(g.starts)
	g.parents = false
	for i, e := range entities {
		g.buckets[i] = g.bucket(g.column(e.Position[0]), g.column(e.Position[2]), e.Zone)
		g.starts[g.buckets[i]]++
		g.parents = g.parents || e.Parent != nil
		if e.Always || e.Anywhere || e.Owner != 0 {
			g.special = append(g.special, e)
		}
	}
	for i := 1; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	for i, e := range entities {
		g.starts[g.buckets[i]]--
		g.points[g.starts[g.buckets[i]]] = point{e.Position, e.Zone, int32(i)}
	}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// set has a bit for each of a frame's entities.
type set []uint64

func (s *set) reset(n int) {
	*s = resized(*s, (n+63)/64)
	clear(*s)
}

func (s set) has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }
func (s set) add(i int)      { s[i>>6] |= 1 << (i & 63) }

// next returns the first member from i on, or -1.
func (s set) next(i int) int {
	for ; i>>6 < len(s); i = i&^63 + 64 {
		if rest := s[i>>6] >> (i & 63); rest != 0 {
			return i + bits.TrailingZeros64(rest)
		}
	}
	return -1
}

// look fills v.seen with the entities that the view sees in this frame.
func (v *View) look() {
	entities, g := v.server.entities, &v.server.grid
	v.seen.reset(len(entities))
	v.had.reset(len(entities))
	for _, s := range v.slots {
		if s.seen && s.entity.index >= 0 {
			v.had.add(s.entity.index)
		}
	}
	if v.Radius == 0 {
		for i := range g.points {
			if p := &g.points[i]; p.zone == v.Zone {
				v.seen.add(int(p.index))
			}
		}
	} else {
		x, z := g.column(v.Position[0]), g.column(v.Position[2])
		for i := range int32(9) {
			b := g.bucket(x+i%3-1, z+i/3-1, v.Zone)
			v.lookAmong(g.points[g.starts[b]:g.starts[b+1]])
		}
	}
	for _, e := range g.special {
		if e.Owner == v.player || e.Always && e.Zone == 0 || (e.Always || e.Anywhere) && e.Zone == v.Zone {
			v.seen.add(e.index)
		}
	}
	for i := v.seen.next(0); i >= 0 && g.parents; i = v.seen.next(i + 1) {
		for p := entities[i].Parent; p != nil && p.index >= 0 && !v.seen.has(p.index); p = p.Parent {
			v.seen.add(p.index)
		}
	}
}

// lookAmong has no branch on distance, which no predictor could guess.
func (v *View) lookAmong(points []point) {
	in, seen, had := v.Interest, v.seen, v.had
	near := in.Radius * in.Radius
	far := near * leave * leave
	for i := range points {
		p := &points[i]
		d, word, at := in.distanceSquared(&p.position), p.index>>6, p.index&63
		seen[word] |= bit(p.zone == in.Zone) & (bit(d <= near) | bit(d <= far)&(had[word]>>at)) << at
	}
}

func bit(on bool) (b uint64) {
	if on {
		b = 1
	}
	return b
}

// weight is how fast an entity's claim on a full budget grows.
func (v *View) weight(s *slot) float32 {
	switch {
	case s.leaving || s.owner:
		return 16
	case v.Radius == 0 || s.entity.Always || s.entity.Anywhere:
		return 2
	}
	if share := v.distanceSquared(&s.entity.Position) / (v.Radius * v.Radius); share < 1 {
		return 4 - 3*float32(math.Sqrt(float64(share)))
	}
	return 1
}
