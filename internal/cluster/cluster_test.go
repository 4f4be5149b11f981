package cluster

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
)

// backwards is workers that take the ranges in the least likely order.
type backwards struct{}

func (backwards) For(n, _ int, fn func(lo, hi int)) {
	for i := n; i > 0; i-- {
		fn(i-1, i)
	}
}

// at returns the lights of the cell that a point is in, which it finds as the shader does.
func (g *Grid) at(point geom.Vec3) []uint32 {
	if len(g.Data) == 0 {
		return nil
	}
	p := point.Sub(g.Eye)
	place := [...]float32{p.Dot(g.Right), p.Dot(g.Up), p.Dot(g.Forward)}
	if d := place[2]; !g.Orthographic {
		place = [...]float32{place[0] / d, place[1] / d, float32(math.Log2(float64(d)))}
	}
	cell, stride := 0, 1
	for i, n := range [...]int{Columns, Rows, Slices} {
		cell += stride * int(geom.Clamp(place[i]*g.Scale[i]+g.Offset[i], 0, float32(n-1)))
		stride *= n
	}
	return g.Data[g.Data[cell]:g.Data[cell+1]]
}

func between(r *rand.Rand, lo, hi float32) float32 { return lo + (hi-lo)*r.Float32() }

func inCube(r *rand.Rand) geom.Vec3 {
	return geom.V3(between(r, -1, 1), between(r, -1, 1), between(r, -1, 1))
}

func TestNoLightThatReachesAPointIsMissingFromItsCell(t *testing.T) {
	var g Grid
	checked := 0
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		unit := rapid.SampledFrom([]float32{0.01, 1, 50}).Draw(t, "unit")
		camera := geom.TRS{Position: inCube(r).Mul(200 * unit), Rotation: geom.AxisAngle(inCube(r), between(r, 0, 6)), Scale: geom.V3(1, 1, 1)}.Affine()
		if rapid.Bool().Draw(t, "mirrored") {
			camera = camera.Mul(geom.Affine{{-1}, {0, 1}, {0, 0, 1}})
		}
		ortho, near, far := rapid.Bool().Draw(t, "orthographic"), 0.1*unit, 100*unit
		left, bottom := between(r, -2, 0.5), between(r, -2, 0.5)
		right, top := left+between(r, 0.05, 4), bottom+between(r, 0.05, 4)
		if rapid.Bool().Draw(t, "flipped") {
			left, right = right, left
		}
		projection := mgl32.Frustum(left*near, right*near, bottom*near, top*near, near, far)
		if ortho {
			projection = mgl32.Ortho(10*unit*left, 10*unit*right, 10*unit*bottom, 10*unit*top, near, far)
		}
		if rapid.Bool().Draw(t, "oblique") {
			projection.SetRow(2, mgl32.Vec4{r.Float32(), r.Float32(), -1, -unit})
		}
		inView := func() geom.Vec3 {
			depth := near * geom.Pow(far/near, r.Float32())
			spread := depth
			if ortho {
				spread = 10 * unit
			}
			return camera.Point(geom.V3(between(r, left, right)*spread, between(r, bottom, top)*spread, -depth))
		}
		// Each light has a point just inside its edge, where a mistake would show.
		var spheres []geom.Sphere
		var points []geom.Vec3
		for range rapid.IntRange(1, 120).Draw(t, "lights") {
			p, radius := inView(), unit*geom.Pow(10, between(r, -2, 1.5))
			spheres = append(spheres, geom.Sphere{Center: p.Add(inCube(r).Normalize().Mul(0.999 * radius)), Radius: radius})
			points = append(points, p, inView())
		}
		g.Build(backwards{}, &camera, &projection, &geom.Frustum{}, spheres, 3)
		for _, p := range points {
			listed := g.at(p)
			if !slices.IsSorted(listed) || len(slices.Compact(slices.Clone(listed))) != len(listed) {
				t.Fatalf("the cell of %v lists %v", p, listed)
			}
			for i, s := range spheres {
				if !s.Contains(p) {
					continue
				}
				if checked++; !slices.Contains(listed, uint32(i+3)) {
					t.Fatalf("light %d, %v, reaches %v, whose cell has %v", i, s, p, listed)
				}
			}
		}
	})
	if checked < 1000 {
		t.Errorf("only %d points were lit", checked)
	}
}

// street is lamps of a 4 m range on 200 m by 200 m of ground, seen from its edge.
type street struct {
	camera     geom.Affine
	projection mgl32.Mat4
	frustum    geom.Frustum
	lamps      []geom.Sphere
	grid       Grid
}

func newStreet(lamps int) *street {
	s := &street{camera: geom.Affine{{1}, {0, 1, 0, 5}, {0, 0, 1}}, projection: mgl32.Perspective(math.Pi/3, 16.0/9, 0.1, 1000)}
	s.frustum = geom.FrustumOf(s.projection.Mul4(s.camera.Inverse().Mgl()))
	for r := rand.New(rand.NewPCG(1, 2)); len(s.lamps) < lamps; {
		if lamp := (geom.Sphere{Center: geom.V3(between(r, -100, 100), 1, between(r, -200, 0)), Radius: 4}); s.frustum.Touches(lamp) {
			s.lamps = append(s.lamps, lamp)
		}
	}
	return s
}

func (s *street) build() { s.grid.Build(backwards{}, &s.camera, &s.projection, &s.frustum, s.lamps, 0) }

func TestCellsListFewLightsAndABuildAllocatesNothing(t *testing.T) {
	s := newStreet(1024)
	if n := testing.AllocsPerRun(3, s.build); n != 0 {
		t.Errorf("%v allocations", n)
	}
	listed, reaching := 0, 0
	for i := range 2500 {
		p := geom.V3(float32(i%50-25)/2.5, 0, -10-float32(i/50))
		listed += len(s.grid.at(p))
		for _, lamp := range s.lamps {
			if lamp.Contains(p) {
				reaching++
			}
		}
	}
	if listed > 3*reaching {
		t.Errorf("the cells list %d lights where %d reach", listed, reaching)
	}
	if beyond := s.grid.at(geom.V3(0, 0, -500)); len(beyond) > 0 {
		t.Errorf("beyond all lights a cell lists %v", beyond)
	}
	s.lamps = append(s.lamps, geom.Sphere{Radius: 1e9})
	if s.build(); !slices.Equal(s.grid.at(geom.V3(0, 0, -500)), []uint32{1024}) {
		t.Errorf("there a cell lists %v, want only the light of vast range", s.grid.at(geom.V3(0, 0, -500)))
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, n := range []int{64, 1024, 4096} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := newStreet(n)
			s.build()
			b.ReportAllocs()
			for b.Loop() {
				s.build()
			}
		})
	}
}
