package collide

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/carina-engine/carina/geom"
)

// MaxHullPoints is the most corners that a hull keeps.
const MaxHullPoints = 64

type hull struct {
	points []vec
	faces  []hullFace
	skin   []Face
}

// hullFace is a flat side of a hull, made of one triangle or several.
type hullFace struct {
	normal  vec
	offset  float64
	members uint64  // a bit for each point of ring
	ring    []uint8 // counter-clockwise from outside
}

// NewHull returns the convex hull of points, which may repeat or lie inside it.
// If it would have more than MaxHullPoints corners, those that stand out most
// are kept, so the result lies a little inside the true hull.
func NewHull(points []geom.Vec3) (*Shape, error) {
	if len(points) < 4 {
		return nil, fmt.Errorf("a hull needs at least 4 points, and has %d", len(points))
	}
	cloud, box := make([]vec, len(points)), geom.EmptyBox()
	for i, p := range points {
		if !p.IsFinite() || widen(p).length() > maxSize {
			return nil, fmt.Errorf("point %d of a hull is %v: it must be finite and within %v of the origin", i, p, maxSize)
		}
		cloud[i], box = widen(p), box.Extend(p)
	}
	size := widen(box.Max).sub(widen(box.Min)).length()
	noise := 4e-7 * widen(box.Min.Abs().Max(box.Max.Abs())).length()
	start, thickness, err := hullStart(cloud, max(2e-5*size, noise))
	if err != nil {
		return nil, err
	}
	// Beyond the rim of a thin hull, a far point is barely above any face.
	corners, triangles := wrap(cloud, box, start, 2e-5*thickness)

	h := &hull{}
	for _, t := range triangles {
		h.skin = append(h.skin, Face{Corners: [3]geom.Vec3{corners[t[0]].narrow(), corners[t[1]].narrow(), corners[t[2]].narrow()}})
	}
	h.merge(corners, triangles, min(max(2e-5*size, noise), thickness/50))
	s := &Shape{kind: Hull, hull: h, mass: massOf(h.skin)}
	s.bounds = s.Bounds(Pose{})
	for _, p := range h.points {
		s.outer = max(s.outer, float32(p.length()))
	}
	depth, _ := s.level(s.center())
	s.inner = float32(max(0, -depth))
	return s, nil
}

// hullStart picks four points that are far apart, and returns the last one's
// height above the others.
func hullStart(cloud []vec, least float64) (start [4]int, height float64, err error) {
	start[0] = farthestPoint(cloud, vec{0.8, 0.5, 0.3})
	var spanned []vec
	for i, fault := range [...]string{"are all in one place", "lie on one line", "lie in one plane"} {
		var way vec
		height = 0
		for j, p := range cloud {
			d := p.sub(cloud[start[0]])
			for _, axis := range spanned {
				d = d.along(axis, -d.dot(axis))
			}
			if l := d.length(); l > height {
				start[i+1], height, way = j, l, d
			}
		}
		if height <= least {
			return start, 0, errors.New("the points of a hull " + fault + ", so it has no volume: use a box or a mesh for a flat thing")
		}
		spanned = append(spanned, way.unit())
	}
	return start, height, nil
}

// merge makes the faces, largest first, each of all the corners that are within
// tolerance of a triangle's plane. It keeps the corners that some face needs.
func (h *hull) merge(corners []vec, triangles [][3]int, tolerance float64) {
	normal := func(t [3]int) vec { return corners[t[1]].sub(corners[t[0]]).cross(corners[t[2]].sub(corners[t[0]])) }
	slices.SortStableFunc(triangles, func(a, b [3]int) int { return cmp.Compare(normal(b).length(), normal(a).length()) })
	var covered []uint64
	var used uint64
	for _, t := range triangles {
		own := uint64(1)<<t[0] | 1<<t[1] | 1<<t[2]
		if slices.ContainsFunc(covered, func(c uint64) bool { return c&own == own }) {
			continue
		}
		f := hullFace{normal: normal(t).unit()}
		f.offset = f.normal.dot(corners[farthestPoint(corners, f.normal)])
		var within []uint8
		for i, p := range corners {
			if own>>i&1 != 0 || f.normal.dot(p) >= f.offset-tolerance {
				own |= 1 << i
				within = append(within, uint8(i))
			}
		}
		covered = append(covered, own)
		if f.ring = outlineOf(corners, within, f.normal, tolerance); len(f.ring) >= 3 {
			for _, i := range f.ring {
				used |= 1 << i
			}
			h.faces = append(h.faces, f)
		}
	}
	for i, p := range corners {
		if used>>i&1 != 0 {
			h.points = append(h.points, p)
		}
	}
	for i := range h.faces {
		f := &h.faces[i]
		for j, old := range f.ring {
			f.ring[j] = uint8(bits.OnesCount64(used & (1<<old - 1)))
			f.members |= 1 << f.ring[j]
		}
	}
}

// outlineOf returns the corners of the convex outline of some points of a plane,
// counter-clockwise about its normal, without those within tolerance of a side.
func outlineOf(points []vec, which []uint8, normal vec, tolerance float64) []uint8 {
	u := normal.square()
	v := normal.cross(u)
	slices.SortFunc(which, func(a, b uint8) int {
		return cmp.Or(cmp.Compare(points[a].dot(u), points[b].dot(u)), cmp.Compare(points[a].dot(v), points[b].dot(v)))
	})
	bulge := func(a, b, c uint8) float64 {
		side := points[c].sub(points[a])
		return points[b].sub(points[a]).cross(side).dot(normal) / side.length()
	}
	var ring []uint8
	for range 2 {
		floor := len(ring)
		for _, i := range which {
			for n := len(ring); n >= floor+2 && bulge(ring[n-2], ring[n-1], i) <= 0; n-- {
				ring = ring[:n-1]
			}
			ring = append(ring, i)
		}
		ring = ring[:len(ring)-1]
		slices.Reverse(which)
	}
	for i := 0; i < len(ring) && len(ring) > 3; i++ {
		n := len(ring)
		before, here, after := points[ring[(i+n-1)%n]], points[ring[i]], points[ring[(i+1)%n]]
		if off, _ := nearestOfSegment(before.sub(here), after.sub(here)); off.length() <= tolerance {
			ring = slices.Delete(ring, i, i+1)
			i--
		}
	}
	return ring
}

// massOf sums a closed surface's tetrahedra with one of its corners. The second
// moment of one with corners 0, a, b and c is V/20 (aa' + bb' + cc' + ss'),
// where s = a + b + c.
func massOf(skin []Face) Mass {
	origin := widen(skin[0].Corners[0])
	var volume float64
	var first vec
	var second [3]vec
	outer := func(p vec, weight float64) {
		for i := range second {
			second[i] = second[i].along(p, weight*p.part(i))
		}
	}
	for _, f := range skin {
		a, b, c := widen(f.Corners[0]).sub(origin), widen(f.Corners[1]).sub(origin), widen(f.Corners[2]).sub(origin)
		v, sum := a.cross(b).dot(c)/6, a.add(b).add(c)
		volume, first = volume+v, first.along(sum, v/4)
		for _, p := range [...]vec{a, b, c, sum} {
			outer(p, v/20)
		}
	}
	center := first.mul(1 / volume)
	outer(center, -volume)
	m := Mass{Mass: float32(volume), Center: origin.add(center).narrow()}
	for i := range 3 {
		for j := range 3 {
			m.Inertia[i][j] = float32(-second[min(i, j)].part(max(i, j)))
		}
		j, k := (i+1)%3, (i+2)%3
		m.Inertia[i][i] = float32(math.Abs(second[j].part(j) + second[k].part(k)))
	}
	return m
}
