package collide

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
)

// sectors is how many straight pieces stand for a circle.
const sectors = 24

// Triangles appends the shape's surface, in its own frame.
func (s *Shape) Triangles(dst []Face) []Face {
	add := func(a, b, c geom.Vec3) {
		if a != b && b != c && c != a {
			dst = append(dst, Face{Corners: [3]geom.Vec3{a, b, c}})
		}
	}
	switch s.kind {
	case Mesh, HeightField:
		return s.concave.gather(new(Scratch), dst, s.bounds)
	case Hull:
		return append(dst, s.hull.skin...)
	case Triangle:
		add(s.corners[0].narrow(), s.corners[1].narrow(), s.corners[2].narrow())
	case Box:
		for _, f := range [...][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
			add(s.boxCorner(f[0]), s.boxCorner(f[1]), s.boxCorner(f[2]))
			add(s.boxCorner(f[0]), s.boxCorner(f[2]), s.boxCorner(f[3]))
		}
	default:
		var store [sectors/2 + 2]geom.Vec3
		profile := s.profile(store[:0])
		for i := range sectors {
			for j := 1; j < len(profile); j++ {
				add(lathe(profile[j-1], i), lathe(profile[j], i), lathe(profile[j], i+1))
				add(lathe(profile[j-1], i), lathe(profile[j], i+1), lathe(profile[j-1], i+1))
			}
		}
	}
	return dst
}

// Edges appends lines that show the shape, in its own frame.
func (s *Shape) Edges(dst [][2]geom.Vec3) [][2]geom.Vec3 {
	switch s.kind {
	case Mesh, HeightField, Triangle:
		seen := map[[2]geom.Vec3]bool{}
		for _, f := range s.Triangles(nil) {
			for i, from := range f.Corners {
				if to := f.Corners[(i+1)%3]; !seen[[2]geom.Vec3{to, from}] {
					seen[[2]geom.Vec3{from, to}] = true
					dst = append(dst, [2]geom.Vec3{from, to})
				}
			}
		}
	case Hull:
		var joined [MaxHullPoints]uint64
		for _, f := range s.hull.faces {
			for i, from := range f.ring {
				if to := f.ring[(i+1)%len(f.ring)]; joined[to]>>from&1 == 0 {
					joined[from] |= 1 << to
					dst = append(dst, [2]geom.Vec3{s.hull.points[from].narrow(), s.hull.points[to].narrow()})
				}
			}
		}
	case Box:
		for i := range 8 {
			for bit := 1; bit < 8; bit *= 2 {
				if i&bit == 0 {
					dst = append(dst, [2]geom.Vec3{s.boxCorner(i), s.boxCorner(i | bit)})
				}
			}
		}
	default:
		var store [sectors/2 + 2]geom.Vec3
		profile := s.profile(store[:0])
		for i := range sectors {
			for j := 1; j < len(profile); j++ {
				if i%(sectors/4) == 0 {
					dst = append(dst, [2]geom.Vec3{lathe(profile[j-1], i), lathe(profile[j], i)})
				}
				if profile[j].X == s.bounds.Max.X {
					dst = append(dst, [2]geom.Vec3{lathe(profile[j], i), lathe(profile[j], i+1)})
				}
			}
		}
	}
	return dst
}

func (s *Shape) boxCorner(i int) geom.Vec3 {
	return s.bounds.Max.Scale(geom.V3(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1)))
}

// profile appends the outline of a round shape in the XY plane, from the bottom
// of its axis to the top.
func (s *Shape) profile(dst []geom.Vec3) []geom.Vec3 {
	r, h := s.bounds.Max.X, float32(s.half.y)
	if s.kind == Cylinder {
		return append(dst, geom.V3(0, -h, 0), geom.V3(r, -h, 0), geom.V3(r, h, 0), geom.V3(0, h, 0))
	}
	for i := range sectors/4 + 1 {
		sin, cos := geom.Sincos(2 * math.Pi / sectors * float32(i))
		if i == sectors/4 {
			sin, cos = 1, 0
		}
		dst = append(dst, geom.V3(r*sin, -h-float32(r*cos), 0))
	}
	for _, p := range slices.Backward(dst) {
		dst = append(dst, geom.V3(p.X, -p.Y, 0))
	}
	return slices.Compact(dst)
}

// lathe turns a point of a profile about Y to the start of a sector.
func lathe(p geom.Vec3, sector int) geom.Vec3 {
	sin, cos := geom.Sincos(2 * math.Pi / sectors * float32(sector%sectors))
	return geom.V3(p.X*cos, p.Y, p.X*sin)
}
