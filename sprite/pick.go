package sprite

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/pick"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// mostPickedCells is the size of the largest map whose empty cells a search passes through.
const mostPickedCells = 1 << 18

// openPicking lets a tool find the rectangles of sprites and tiles.
func (p *Plugin) openPicking() {
	w := p.app.World
	snapshot.Local[pick.Sources](p.app.Snapshots)
	sources, worlds := ecs.Resource[pick.Sources](w), ecs.NewMap[scene.World](w)
	type item struct {
		e     ecs.Entity
		key   uint64 // as an entry's
		y     float32
		isMap bool
	}
	var items []item
	triangles := &drawlist.Mesh{}
	sources.Flat = append(sources.Flat, func(s *pick.Search) {
		p.updateLooks()
		p.updateMaps()
		items = items[:0]
		for _, m := range p.tiler.maps {
			if !p.TileMaps.Read(m.entity).Hidden && s.Counts(m.entity) {
				items = append(items, item{m.entity, orderBits(m.order) << 48, lowest, true})
			}
		}
		for e := range p.batcher.query.Entities() {
			if l := p.looks.of.Read(e); l.color != [4]uint8{} && s.Counts(e) {
				items = append(items, item{e, l.key, lowest, false})
				if l.ySort {
					items[len(items)-1].y = worlds.Read(e).Affine[1][3]
				}
			}
		}
		slices.SortStableFunc(items, func(a, b item) int {
			return cmp.Or(cmp.Compare(a.key>>48, b.key>>48), cmp.Compare(a.y, b.y), cmp.Compare(a.key, b.key))
		})
		for _, it := range items {
			place := worlds.Read(it.e).Affine
			if place[2] = [4]float32{}; it.isMap {
				s.Mesh(it.e, triangles, p.TileMaps.Read(it.e).withDefaults().corners(), place, true)
			} else {
				l := p.looks.of.Read(it.e)
				s.Mesh(it.e, triangles, appendRectangle(nil, l.corner, l.corner.Add(l.size)), place, true)
			}
		}
	})
}

// lowest is above every place that a sprite can be sorted by.
const lowest = -3e38

// corners returns those of triangles that cover the cells that are not empty.
func (m TileMap) corners() (corners []geom.Vec3) {
	columns, rows := int(m.Columns), int(m.Rows)
	at := func(column, row int) geom.Vec2 { return geom.V2(float32(column), float32(row)).Scale(m.TileSize) }
	if columns*rows > mostPickedCells {
		return appendRectangle(nil, at(0, 0), at(columns, rows))
	}
	for row := range rows {
		for column := 0; column < columns; column++ {
			first := column
			for m.Cell(column, row) != 0 {
				column++
			}
			if column > first {
				corners = appendRectangle(corners, at(first, row), at(column, row+1))
			}
		}
	}
	return corners
}

func appendRectangle(corners []geom.Vec3, from, to geom.Vec2) []geom.Vec3 {
	a, b, c, d := geom.V3(from.X, from.Y, 0), geom.V3(to.X, from.Y, 0), geom.V3(to.X, to.Y, 0), geom.V3(from.X, to.Y, 0)
	return append(corners, a, b, c, a, c, d)
}
