package ai

import (
	"math"

	"github.com/carina-engine/carina/ai/internal/grid"
	"github.com/carina-engine/carina/geom"
)

// gridSurface is a grid in its place in the world. It implements surface.
type gridSurface struct {
	walker   grid.Walker
	origin   geom.Vec3
	cellSize float64
}

func (g *gridSurface) local(p geom.Vec3) grid.Point {
	return grid.Point{X: (float64(p.X) - float64(g.origin.X)) / g.cellSize, Y: (float64(p.Z) - float64(g.origin.Z)) / g.cellSize}
}

func (g *gridSurface) world(p grid.Point) geom.Vec3 {
	return geom.V3(float32(float64(g.origin.X)+float64(p.X*g.cellSize)), g.origin.Y, float32(float64(g.origin.Z)+float64(p.Y*g.cellSize)))
}

func (g *gridSurface) nearest(_ *scratch, p geom.Vec3) (geom.Vec3, bool) {
	q, ok := g.walker.Nearest(g.local(p))
	return g.world(q), ok
}

func (g *gridSurface) beside(s *scratch, p geom.Vec3) (geom.Vec3, bool) { return g.nearest(s, p) }

func (g *gridSurface) margin() float32 { return float32(g.cellSize) }

func (g *gridSurface) path(s *scratch, dst []waypoint, from, to geom.Vec3) ([]waypoint, outcome) {
	before := len(dst)
	whole := g.walker.Way(&s.grid, g.local(from), g.local(to), func(corner grid.Point) { dst = append(dst, waypoint{Point: g.world(corner)}) })
	if whole {
		return dst, wholeWay
	} else if len(dst) > before {
		return dst, partWay
	}
	return dst, noWay
}

func (g *gridSurface) move(_ *scratch, from, to geom.Vec3) geom.Vec3 {
	return g.world(g.walker.Move(g.local(from), g.local(to)))
}

func (g *gridSurface) random(_ *scratch, center geom.Vec3, radius float32, seed uint64) (geom.Vec3, bool) {
	q, ok := g.walker.Random(g.local(center), float64(radius)/g.cellSize, seed)
	return g.world(q), ok
}

func (g *gridSurface) version() uint64 {
	h := g.walker.Digest()
	for _, v := range [...]float64{float64(g.origin.X), float64(g.origin.Y), float64(g.origin.Z), g.cellSize, g.walker.Margin} {
		h = grid.Mix(h ^ math.Float64bits(v))
	}
	return h
}
