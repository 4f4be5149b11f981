package collide

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
)

// gridHalf is half the width of the grid that a hull is built on. It is the
// most for which a triple product of differences fits an int64, so which side
// of a plane a point is on is exact, and the hull cannot fold or tear.
const gridHalf = 1 << 19

type gridPoint [3]int64

func (p gridPoint) sub(q gridPoint) gridPoint {
	return gridPoint{p[0] - q[0], p[1] - q[1], p[2] - q[2]}
}

// wrapFace is a triangle of a hull in the making.
type wrapFace struct {
	corner  [3]int
	normal  gridPoint
	outside []int // points that see it, each listed at one face only
	top     int   // the farthest of them
	height  float64
	unit    float64 // turns a triple product into a distance
}

type wrapper struct {
	grid  []gridPoint
	scale vec // grid steps to a unit of length
	faces []*wrapFace
}

func (w *wrapper) face(a, b, c int) *wrapFace {
	u, v := w.grid[b].sub(w.grid[a]), w.grid[c].sub(w.grid[a])
	n := gridPoint{u[1]*v[2] - u[2]*v[1], u[2]*v[0] - u[0]*v[2], u[0]*v[1] - u[1]*v[0]}
	size := vec{float64(n[0]) * w.scale.x, float64(n[1]) * w.scale.y, float64(n[2]) * w.scale.z}.length()
	return &wrapFace{corner: [3]int{a, b, c}, normal: n, unit: 1 / size}
}

func (w *wrapper) above(f *wrapFace, point int) int64 {
	d := w.grid[point].sub(w.grid[f.corner[0]])
	return d[0]*f.normal[0] + d[1]*f.normal[1] + d[2]*f.normal[2]
}

// assign lists a point at the face that it stands highest above, if any.
func (w *wrapper) assign(point int, faces []*wrapFace) {
	var best *wrapFace
	most := 0.0
	for _, f := range faces {
		if h := float64(w.above(f, point)) * f.unit; h > most {
			best, most = f, h
		}
	}
	if best != nil {
		best.outside = append(best.outside, point)
		if most > best.height {
			best.top, best.height = point, most
		}
	}
}

// wrap runs quickhull, always on the point that stands out most, until none
// does by tolerance or the hull is full. It returns corners and their triangles.
func wrap(cloud []vec, box geom.Box, start [4]int, tolerance float64) (corners []vec, triangles [][3]int) {
	lo, hi := widen(box.Min), widen(box.Max)
	mid, half := lo.add(hi).mul(0.5), hi.sub(lo).mul(0.5)
	w := wrapper{grid: make([]gridPoint, len(cloud)), scale: vec{gridHalf / half.x, gridHalf / half.y, gridHalf / half.z}}
	for i, p := range cloud {
		for axis := range 3 {
			w.grid[i][axis] = int64(math.Round(p.sub(mid).part(axis) * w.scale.part(axis)))
		}
	}
	a, b, c, d := start[0], start[1], start[2], start[3]
	if w.above(w.face(a, b, c), d) > 0 {
		b, c = c, b
	}
	w.faces = []*wrapFace{w.face(a, b, c), w.face(a, d, b), w.face(b, d, c), w.face(c, d, a)}
	for i := range cloud {
		w.assign(i, w.faces)
	}
	// A closed surface of triangles with n corners has 2n - 4 of them.
	for len(w.faces) < 2*MaxHullPoints-4 {
		best := w.faces[0]
		for _, f := range w.faces {
			if f.height > best.height {
				best = f
			}
		}
		if best.height <= tolerance {
			break
		}
		w.take(best.top)
	}
	var kept []int
	for _, f := range w.faces {
		var t [3]int
		for i, point := range f.corner {
			if t[i] = slices.Index(kept, point); t[i] < 0 {
				t[i] = len(kept)
				kept, corners = append(kept, point), append(corners, cloud[point])
			}
		}
		triangles = append(triangles, t)
	}
	return corners, triangles
}

// take replaces the faces that a point sees by a cone from it to their edge.
func (w *wrapper) take(point int) {
	var horizon [][2]int
	var orphans []int
	w.faces = slices.DeleteFunc(w.faces, func(f *wrapFace) bool {
		if w.above(f, point) <= 0 {
			return false
		}
		orphans = append(orphans, f.outside...)
		for i, from := range f.corner {
			to := f.corner[(i+1)%3]
			if at := slices.Index(horizon, [2]int{to, from}); at >= 0 {
				horizon = slices.Delete(horizon, at, at+1)
			} else {
				horizon = append(horizon, [2]int{from, to})
			}
		}
		return true
	})
	old := len(w.faces)
	for _, e := range horizon {
		w.faces = append(w.faces, w.face(e[0], e[1], point))
	}
	for _, i := range orphans {
		w.assign(i, w.faces[old:])
	}
}
