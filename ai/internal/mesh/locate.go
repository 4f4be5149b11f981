package mesh

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

const anyIsland = -1

// locator keeps the nearest place so far to a point.
type locator struct {
	m      *Mesh
	to     vec
	height float64
	island int32
	level  bool // it takes no place that is above or below the point
	best   place
	least  float64 // its squared distance, in cells
}

func (m *Mesh) locator(p geom.Vec3, island int32) locator {
	return locator{m: m, to: m.flat(p), height: float64(p.Y), island: island, least: math.Inf(1)}
}

// riseSq returns the squared cells to a range of heights. The first part of the
// walker's height is free, so that a point over the ground belongs straight under it.
func (l *locator) riseSq(low, high float64) float64 {
	rise := math.Abs(l.height-clamp(l.height, low, high)) - float64(0.45*float64(l.m.Height))
	if rise <= 0 {
		return 0
	}
	rise /= l.m.cell
	return float64(rise * rise)
}

func (l *locator) tryPoly(p *poly) {
	if l.to.boxDistanceSq(p.min, p.max) >= l.least || l.island != anyIsland && p.island != l.island {
		return
	}
	at := p.closest(l.to)
	height := p.ground.at(at)
	rise := l.riseSq(height, height)
	if d := at.distanceSq(l.to) + rise; d < l.least && (rise == 0 || !l.level) {
		l.best, l.least = place{at, p}, d
	}
}

func (l *locator) tryTile(t *tile) {
	if t == nil {
		return
	}
	lo := t.at.vec().mul(tileSide)
	if l.to.boxDistanceSq(lo, lo.add(vec{tileSide, tileSide}))+l.riseSq(t.low, t.high) < l.least {
		for i := range t.polys {
			l.tryPoly(&t.polys[i])
		}
	}
}

// locate returns the place of an island that is nearest to p.
func (m *Mesh) locate(p geom.Vec3, island int32) (place, bool) {
	if !p.IsFinite() {
		return place{}, false
	}
	l := m.locator(p, island)
	home := tileOf(l.to)
	if t := m.tiles[home]; t != nil {
		// Nearly every point that is asked about is on the mesh.
		for i := range t.polys {
			if q := &t.polys[i]; l.to.x >= q.min.x && l.to.x <= q.max.x && l.to.z >= q.min.z && l.to.z <= q.max.z && q.contains(l.to) {
				if l.tryPoly(q); l.least == 0 {
					return l.best, true
				}
			}
		}
		l.tryTile(t)
	}
	reach := min(math.Sqrt(l.least), tileSide)
	for at := range (cover{tileOf(l.to.sub(vec{reach, reach})), tileOf(l.to.add(vec{reach, reach}))}).each {
		if at != home {
			l.tryTile(m.tiles[at])
		}
	}
	if l.least > tileSide*tileSide {
		for _, t := range m.ordered {
			l.tryTile(t)
		}
	}
	return l.best, l.best.in != nil
}

// Nearest returns the point of the mesh that is nearest to p, or false if the
// mesh is empty or p is not finite.
func (m *Mesh) Nearest(p geom.Vec3) (geom.Vec3, bool) {
	at, ok := m.locate(p, anyIsland)
	if !ok {
		return geom.Vec3{}, false
	}
	return m.answer(at, p), true
}

// Beside is Nearest, but prefers a point at the height of p, within a few of the
// walker's heights, to a nearer one on another floor.
func (m *Mesh) Beside(p geom.Vec3) (geom.Vec3, bool) {
	const heights = 5
	at, ok := m.locate(p, anyIsland)
	if !ok {
		return geom.Vec3{}, false
	}
	l := m.locator(p, anyIsland)
	if height := at.in.ground.at(at.vec); l.riseSq(height, height) > 0 {
		reach := heights * float64(m.Height) / m.cell
		l.level, l.best, l.least = true, at, float64(reach*reach)
		for _, t := range m.ordered {
			l.tryTile(t)
		}
		at = l.best
	}
	return m.answer(at, p), true
}

// answer is world, but gives back the very X and Z of p if the place has them.
func (m *Mesh) answer(at place, p geom.Vec3) geom.Vec3 {
	if at.vec == m.flat(p) {
		return geom.V3(p.X, float32(at.in.ground.at(at.vec)), p.Z)
	}
	return m.world(at)
}

// Random returns a point within a radius of center, seen from above, that can
// be walked to from there without leaving that circle. All are equally likely.
func (m *Mesh) Random(s *Scratch, center geom.Vec3, radius float32, seed uint64) (geom.Vec3, bool) {
	start, ok := m.locate(center, anyIsland)
	if !ok || !(radius >= 0) {
		return geom.Vec3{}, false
	}
	reach := float64(radius) / m.cell
	window := func(p *poly) (lo, size vec) {
		lo = vec{max(p.min.x, start.x-reach), max(p.min.z, start.z-reach)}
		return lo, vec{min(p.max.x, start.x+reach), min(p.max.z, start.z+reach)}.sub(lo)
	}
	s.begin(m)
	s.visit(start.in)
	var total float64
	for i := 0; i < len(s.visited); i++ {
		p := s.visited[i]
		_, size := window(p)
		total += float64(size.x * size.z)
		for _, e := range p.edges {
			if e.to != nil && start.distance(start.onto(e.a, e.b)) < reach {
				s.visit(e.to)
			}
		}
	}
	draw := func() float64 {
		seed = mix(seed, 1)
		return float64(seed>>11) / (1 << 53)
	}
	for range 64 {
		left := float64(draw() * total)
		for _, p := range s.visited {
			lo, size := window(p)
			if left -= float64(size.x * size.z); left > 0 {
				continue
			}
			if at := lo.add(vec{float64(size.x * draw()), float64(size.z * draw())}); p.contains(at) && at.distance(start.vec) <= reach {
				return m.world(place{at, p}), true
			}
			break
		}
	}
	return m.world(start), true
}
