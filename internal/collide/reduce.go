package collide

import (
	"math"
	"math/bits"
)

// Four points cannot bear a load that lies inside a larger outline but outside
// their own. If they were picked afresh each step, the body would tip onto a
// point left out, be given that one, right itself and lose it again, for ever.
// So a Cache keeps the size of the ring and a bit for each pick, counted from
// the point farthest along (nx, ny).
const (
	sizeShift     = 2
	picksShift    = 7
	maxRemembered = 32 - picksShift
)

// four is places in a ring.
type four [4]int

func (f four) sorted() four {
	a, b, c, d := min(f[0], f[1]), max(f[0], f[1]), min(f[2], f[3]), max(f[2], f[3])
	a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
	return four{a, min(b, c), max(b, c), d}
}

func (f *four) area(marks []mark) float64 {
	a, c := &marks[f[0]], &marks[f[2]]
	return area(a, &marks[f[1]], c) + area(a, c, &marks[f[3]])
}

// reduce cuts the ring down to four points.
func (r *ring) reduce(nx, ny, slop float64, cache *Cache) {
	if r.straighten(slop); r.n == 4 {
		return
	}
	marks, n := r.marks[:r.n], r.n
	picks := widest(marks, nx, ny)
	if n <= maxRemembered {
		start, most := 0, math.Inf(-1)
		for i := range marks {
			if h := float64(marks[i].x*nx) + float64(marks[i].y*ny); h > most {
				start, most = i, h
			}
		}
		span := picks.area(marks)
		step := int(math.Copysign(1, span))
		if mask := uint32(*cache >> picksShift); int(*cache>>sizeShift&31) == n && bits.OnesCount32(mask) == 4 && mask>>n == 0 {
			var old four
			for i := range old {
				old[i] = around(start+step*bits.TrailingZeros32(mask), n)
				mask &= mask - 1
			}
			if old = old.sorted(); old != picks {
				if old.deepen(marks, slop/16); math.Abs(old.area(marks)) > 0.55*math.Abs(span) {
					picks = old
				}
			}
		}
		*cache = *cache&axisBits | Cache(n)<<sizeShift
		for _, i := range picks {
			*cache |= 1 << (picksShift + around(step*(i-start), n))
		}
	}
	for i, pick := range picks {
		marks[i] = marks[pick]
	}
	r.n = len(picks)
}

// straighten drops points that lie on the way between their neighbours, down to
// four. They come from sides that all but coincide, and slide wildly along them.
func (r *ring) straighten(slop float64) {
	marks, kept := r.marks[:r.n], 0
	before := marks[len(marks)-1]
	for i, s := range marks {
		after := &marks[around(i+1, len(marks))]
		in, out := vec{x: s.x - before.x, y: s.y - before.y}, vec{x: after.x - s.x, y: after.y - s.y}
		bend, way := float64(in.x*out.y)-float64(in.y*out.x), in.add(out)
		if r.n > 4 && bend*bend < slop*slop*way.dot(way) && in.dot(out) > 0 {
			r.n--
			continue
		}
		marks[kept], before = s, s
		kept++
	}
}

// around brings a place that is less than a turn outside a ring of n back into it.
func around(i, n int) int {
	if i < 0 {
		return i + n
	}
	if i >= n {
		return i - n
	}
	return i
}

// deepen brings in the deepest point, if it is deeper than all four by more than
// noise. It replaces whichever leaves the most area, but not the deepest two,
// which bear the load.
func (f *four) deepen(marks []mark, noise float64) {
	deepest := 0
	for i := range marks {
		if marks[i].gap < marks[deepest].gap {
			deepest = i
		}
	}
	best, most := *f, -1.0
	for i, pick := range f {
		if marks[pick].gap <= marks[deepest].gap+noise {
			return
		}
		deeper := 0
		for _, other := range f {
			if marks[other].gap <= marks[pick].gap {
				deeper++
			}
		}
		try := *f
		try[i] = deepest
		try = try.sorted()
		if span := math.Abs(try.area(marks)); deeper > 2 && span > most {
			best, most = try, span
		}
	}
	*f = best
}

// widest picks the deepest point and the three that span the most with it. Each
// choice leans a little toward (nx, ny), so that noise does not settle the ties
// of a level or symmetric contact.
func widest(marks []mark, nx, ny float64) (picks four) {
	most := math.Inf(-1)
	for i := range marks {
		s := &marks[i]
		if v := float64(0.001*(float64(s.x*nx)+float64(s.y*ny))) - s.gap; v > most {
			picks[0], most = i, v
		}
	}
	a := &marks[picks[0]]
	most = -1
	for i := range marks {
		d := vec{x: marks[i].x - a.x, y: marks[i].y - a.y}
		d.z = 0.2 * (float64(d.x*ny) - float64(d.y*nx) + float64(d.x*nx) + float64(d.y*ny))
		if v := d.dot(d); v > most {
			picks[1], most = i, v
		}
	}
	b, lean := &marks[picks[1]], 0.02*math.Sqrt(most)
	nx, ny = nx*lean, ny*lean
	most = math.Inf(-1)
	for i := range marks {
		s := &marks[i]
		if v := math.Abs(area(a, b, s)) + float64(s.x*nx) + float64(s.y*ny); v > most && s != a && s != b {
			picks[2], most = i, v
		}
	}
	c := &marks[picks[2]]
	if area(a, b, c) > 0 {
		a, b = b, a
	}
	most = math.Inf(-1)
	for i := range marks {
		s := &marks[i]
		if s == a || s == b || s == c {
			continue
		}
		v := area(a, b, s)
		if w := area(b, c, s); w > v {
			v = w
		}
		if w := area(c, a, s); w > v {
			v = w
		}
		if v += float64(s.x*nx) + float64(s.y*ny); v > most {
			picks[3], most = i, v
		}
	}
	return picks.sorted()
}
