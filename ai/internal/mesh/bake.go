package mesh

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

const (
	// MaxTiles is the most tiles that a mesh's solids may cover.
	MaxTiles = 1 << 15
	// maxCover is the most tiles of all solids together, where each counts its own.
	maxCover = 1 << 20
)

// For runs a function over the ranges of n items, perhaps on several goroutines.
type For func(n, grain int, fn func(lo, hi int))

// baker is the working memory for baking a tile.
type baker struct {
	*Mesh
	origin    spot // the cell of column 0, 0
	pad, side int  // a tile is baked with a border, so that its neighbours agree with it
	raster
	floors
	layers
	outline
}

// bakers lends bakers to goroutines.
type bakers struct {
	mutex sync.Mutex
	idle  []*baker
}

func (m *Mesh) borrow() *baker {
	m.bakers.mutex.Lock()
	defer m.bakers.mutex.Unlock()
	if last := len(m.bakers.idle) - 1; last >= 0 {
		b := m.bakers.idle[last]
		m.bakers.idle = m.bakers.idle[:last]
		return b
	}
	return &baker{Mesh: m, pad: m.border(), side: tileSide + 2*m.border()}
}

func (m *Mesh) giveBack(b *baker) {
	m.bakers.mutex.Lock()
	defer m.bakers.mutex.Unlock()
	m.bakers.idle = append(m.bakers.idle, b)
}

// clearance is the radius in cells, less what rounding may have added.
func (m *Mesh) clearance() float64 { return float64(m.Radius)/m.cell - 1e-4 }

// border is how many cells beyond a tile bear on it.
func (m *Mesh) border() int { return int(math.Ceil(m.clearance())) + 2 }

// cover is a rectangle of tiles, with both its ends.
type cover struct{ lo, hi spot }

func (c cover) count() int { return max(0, int(c.hi.x-c.lo.x+1)) * max(0, int(c.hi.z-c.lo.z+1)) }

func (c cover) each(yield func(spot) bool) {
	for z := c.lo.z; z <= c.hi.z; z++ {
		for x := c.lo.x; x <= c.hi.x; x++ {
			if !yield(spot{x, z}) {
				return
			}
		}
	}
}

// coverOf returns the tiles that a solid bears on.
func (m *Mesh) coverOf(s Solid) cover {
	box, pad := s.Shape.Bounds(s.Pose), float64(m.border()+1)
	lo, hi := m.flat(box.Min.Max(m.Region.Min)), m.flat(box.Max.Min(m.Region.Max))
	if lo.x > hi.x+pad || lo.z > hi.z+pad {
		return cover{hi: spot{-1, -1}}
	}
	return cover{tileOf(lo.sub(vec{pad, pad})), tileOf(hi.add(vec{pad, pad}))}
}

func tileOf(v vec) spot {
	const far = 1 << 24
	return spot{int32(math.Floor(clamp(v.x/tileSide, -far, far))), int32(math.Floor(clamp(v.z/tileSide, -far, far)))}
}

// Update makes the mesh that of the solids, and returns how many tiles it had
// to bake for that. After an error the mesh is as it was.
func (m *Mesh) Update(solids []Solid, parallel For) (int, error) {
	covers, now := make([]cover, len(solids)), make(map[Solid]bool, len(solids))
	for i, s := range solids {
		covers[i], now[s] = m.coverOf(s), true
	}
	if err := m.checkSize(covers); err != nil {
		return 0, err
	}
	near := map[spot][]Solid{} // of each tile that must be baked
	for _, sets := range [...][2]map[Solid]bool{{now, m.solids}, {m.solids, now}} {
		for s := range sets[0] {
			if !sets[1][s] {
				for at := range m.coverOf(s).each {
					near[at] = nil
				}
			}
		}
	}
	if m.solids = now; len(near) == 0 {
		return 0, nil
	}
	for i, s := range solids {
		for at := range covers[i].each {
			if list, stale := near[at]; stale {
				near[at] = append(list, s)
			}
		}
	}
	stale := slices.SortedFunc(maps.Keys(near), spot.compare)
	baked := make([]*tile, len(stale))
	parallel(len(stale), 1, func(lo, hi int) {
		b := m.borrow()
		defer m.giveBack(b)
		for i := lo; i < hi; i++ {
			baked[i] = b.bake(stale[i], near[stale[i]])
		}
	})
	m.replace(baked)
	return len(stale), nil
}

func (m *Mesh) checkSize(covers []cover) error {
	const advice = "give it a size, a mask or a larger cellSize"
	covered, total := make(map[spot]bool, len(m.tiles)), 0
	for _, c := range covers {
		if c.count() <= MaxTiles {
			for at := range c.each {
				covered[at] = true
			}
		}
		if c.count() > MaxTiles || len(covered) > MaxTiles {
			return fmt.Errorf("the colliders cover more than the limit of %d tiles, each %.3g m square; %s", MaxTiles, tileSide*m.cell, advice)
		}
		if total += c.count(); total > maxCover {
			return fmt.Errorf("counted collider by collider, more than the limit of %d tiles are covered; %s", maxCover, advice)
		}
	}
	return nil
}

// bake returns a tile, which may have no polygons.
func (b *baker) bake(at spot, solids []Solid) *tile {
	t := &tile{at: at, low: math.Inf(1), high: math.Inf(-1), digest: at.bits()}
	first := spot{at.x * tileSide, at.z * tileSide}
	b.origin = first.add(spot{-int32(b.pad), -int32(b.pad)})
	if len(solids) == 0 {
		return t
	}
	if top, ok := b.plainTop(solids); ok {
		square := []corner{{spot{0, 0}, seam}, {spot{tileSide, 0}, seam}, {spot{tileSide, tileSide}, seam}, {spot{0, tileSide}, seam}}
		t.polys = []poly{{baked: square, ground: &ground{low: top, high: top}}}
	} else {
		b.rasterise(solids)
		b.findFloors()
		b.erode()
		for g := range b.eachLayer {
			b.trace()
			b.straighten()
			b.cutConvex()
			t.polys = b.appendPolys(t.polys, g)
		}
	}
	t.finish(first)
	return t
}

// plainTop returns the height of a level box, if the tile has nothing else and
// is far from its edges. Open ground is mostly such tiles.
func (b *baker) plainTop(solids []Solid) (float64, bool) {
	s := solids[0]
	if len(solids) > 1 || s.Barrier || s.Shape.Kind() != collide.Box || s.Pose.Rotation.X != 0 || s.Pose.Rotation.Z != 0 {
		return 0, false
	}
	own := s.Shape.Bounds(collide.Pose{})
	top := s.Pose.Position.Y + own.Max.Y
	window := b.window(top, top)
	for _, x := range [...]float32{window.Min.X, window.Max.X} {
		for _, z := range [...]float32{window.Min.Z, window.Max.Z} {
			if !own.Contains(s.Pose.Local(geom.V3(x, s.Pose.Position.Y, z))) || !b.Region.Contains(geom.V3(x, top, z)) {
				return 0, false
			}
		}
	}
	return float64(top), true
}

// window returns the world's box over the tile and its border, with a cell to spare.
func (b *baker) window(low, high float32) geom.Box {
	lo, hi := b.origin.vec().sub(vec{1, 1}).mul(b.cell), b.origin.vec().add(vec{float64(b.side + 1), float64(b.side + 1)}).mul(b.cell)
	return geom.Box{Min: geom.V3(float32(lo.x), low, float32(lo.z)), Max: geom.V3(float32(hi.x), high, float32(hi.z))}
}

// finish moves the polygons from the tile's own cells to the world's.
func (t *tile) finish(first spot) {
	for i := range t.polys {
		p := &t.polys[i]
		p.min, p.max = vec{math.Inf(1), math.Inf(1)}, vec{math.Inf(-1), math.Inf(-1)}
		for j := range p.baked {
			c := &p.baked[j]
			c.at = c.at.add(first)
			v := c.at.vec()
			p.min, p.max = vec{min(p.min.x, v.x), min(p.min.z, v.z)}, vec{max(p.max.x, v.x), max(p.max.z, v.z)}
			t.digest = mix(mix(t.digest, c.at.bits()), uint64(c.across))
		}
		t.low, t.high = min(t.low, p.ground.low), max(t.high, p.ground.high)
		t.digest = mix(mix(t.digest, math.Float64bits(p.ground.low)), math.Float64bits(p.ground.high))
	}
}
