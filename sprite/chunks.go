package sprite

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/scene"
)

const (
	chunkSide = 128 // in cells
	// mostRepeats bounds the draw calls of a small map that repeats, along each axis.
	mostRepeats = 64
)

// chunk is a square of cells as the device holds it.
type chunk struct {
	cells drawlist.Texture
	area  image.Rectangle // around those that are not empty
	edit  uint64          // of its map, when it was last compared
}

// shownMap is what is kept of a map between frames.
type shownMap struct {
	entity ecs.Entity
	order  int16
	edit   uint64 // grows whenever the component may have changed
	sheet  *drawlist.Texture
	tiles  image.Point // across and down the sheet; zero if the map cannot be drawn
	chunks map[image.Point]*chunk
}

// tiler keeps the maps' chunks. Only those in view are made, or compared after a change.
type tiler struct {
	changed  *ecs.Query
	drawn    ecs.Map[scene.Drawn]
	seen     ecs.Version
	assets   uint64
	maps     []*shownMap // from back to front
	byEntity map[ecs.Entity]*shownMap
}

func (t *tiler) open(w *ecs.World) {
	*t = tiler{changed: ecs.NewQuery(w, ecs.Watch[TileMap](), ecs.IncludeLocal()), drawn: ecs.NewMap[scene.Drawn](w), byEntity: map[ecs.Entity]*shownMap{}}
}

func (p *Plugin) updateMaps() {
	t := &p.tiler
	t.maps = slices.DeleteFunc(t.maps, func(s *shownMap) bool {
		if p.TileMaps.Has(s.entity) {
			return false
		}
		for _, c := range s.chunks {
			p.builder.ReleaseTexture(&c.cells)
		}
		delete(t.byEntity, s.entity)
		return true
	})
	if now := p.app.Assets.Generation(); now != t.assets {
		t.assets = now
		for _, s := range t.maps {
			p.updateMap(s)
		}
	}
	for rows := range t.changed.Changed(&t.seen) {
		for _, e := range rows.Entities() {
			s := t.byEntity[e]
			if s == nil {
				s = &shownMap{entity: e, chunks: map[image.Point]*chunk{}}
				t.byEntity[e], t.maps = s, append(t.maps, s)
			}
			p.updateMap(s)
		}
	}
	slices.SortFunc(t.maps, func(a, b *shownMap) int {
		return cmp.Or(cmp.Compare(a.order, b.order), a.entity.Index()-b.entity.Index())
	})
}

func (p *Plugin) updateMap(s *shownMap) {
	m := p.TileMaps.Read(s.entity).withDefaults()
	s.order, s.edit, s.tiles = m.Order, s.edit+1, image.Point{}
	sheet, err := p.sheet(m.Texture)
	if s.sheet, err = sheet, cmp.Or(m.check(), err); err == nil && len(m.Cells) > int(m.Columns)*int(m.Rows) {
		err = fmt.Errorf("there are %d cells, but only %d columns and %d rows", len(m.Cells), m.Columns, m.Rows)
	}
	if err == nil && m.Texture != "" {
		fit := func(side int, tile float32) int {
			return max(side-int(m.Margin)+int(m.Spacing), 0) / (int(tile) + int(m.Spacing))
		}
		if s.tiles = image.Pt(fit(sheet.Width, m.TileSize.X), fit(sheet.Height, m.TileSize.Y)); s.tiles.X*s.tiles.Y == 0 {
			err = fmt.Errorf("no tile of %vx%v fits in %s, which is %dx%d", m.TileSize.X, m.TileSize.Y, sheet.Name, sheet.Width, sheet.Height)
		}
	}
	if err != nil {
		p.fail(s.entity, "TileMap", err)
	}
}

// addTiles adds a layer for each chunk in view.
func (p *Plugin) addTiles(flat *drawlist.Flat, s *shownMap, v *view) {
	m := p.TileMaps.Read(s.entity).withDefaults()
	if m.Hidden || s.tiles.X*s.tiles.Y == 0 {
		return
	}
	g := m.grid(&p.tiler.drawn.Read(s.entity).Affine)
	g = grid{v.world.Origin.Add(v.snapped(v.world.Vector(g.origin))), v.world.Vector(g.across), v.world.Vector(g.down)}
	var seen image.Rectangle
	for _, x := range [...]int{v.bounds.Min.X, v.bounds.Max.X} {
		for _, y := range [...]int{v.bounds.Min.Y, v.bounds.Max.Y} {
			column, row := g.cell(geom.V2(float32(x), float32(y)))
			seen = seen.Union(image.Rect(column, row, column+1, row+1))
		}
	}
	whole := image.Rect(0, 0, int(m.Columns), int(m.Rows))
	if whole.Empty() {
		return
	}
	seen.Min.X, seen.Max.X = drawnSpan(seen.Min.X, seen.Max.X, whole.Max.X, m.RepeatX)
	seen.Min.Y, seen.Max.Y = drawnSpan(seen.Min.Y, seen.Max.Y, whole.Max.Y, m.RepeatY)
	tiles := drawlist.Tiles{
		Quad: drawlist.Quad{
			Origin: g.origin, Across: g.across, Down: g.down, Color: drawlist.Premultiplied(m.Color, false), Flags: flagsOf(m.Nearest),
			Region: [4]float32{float32(m.Margin), float32(m.Margin), m.TileSize.X, m.TileSize.Y},
		},
		Spacing: float32(m.Spacing), Columns: s.tiles.X, Count: s.tiles.X * s.tiles.Y,
	}
	for top := roundDown(seen.Min.Y, whole.Max.Y); top < seen.Max.Y; top += whole.Max.Y {
		for left := roundDown(seen.Min.X, whole.Max.X); left < seen.Max.X; left += whole.Max.X {
			shift := image.Pt(left, top)
			s.addChunks(flat, &m, tiles, seen.Sub(shift).Intersect(whole), shift)
		}
	}
}

// drawnSpan cuts the cells in view along one axis to those that the map has.
func drawnSpan(from, to, size int, repeats bool) (int, int) {
	if !repeats {
		return max(from, 0), min(to, size)
	}
	middle, reach := from+(to-from)/2, size*mostRepeats/2
	return max(from, middle-reach), min(to, middle+reach)
}

// addChunks draws some of a map's cells, shifted by whole cells.
func (s *shownMap) addChunks(flat *drawlist.Flat, m *TileMap, tiles drawlist.Tiles, cells image.Rectangle, shift image.Point) {
	for y := cells.Min.Y / chunkSide * chunkSide; y < cells.Max.Y; y += chunkSide {
		for x := cells.Min.X / chunkSide * chunkSide; x < cells.Max.X; x += chunkSide {
			c := s.chunk(m, image.Pt(x, y))
			if tiles.Cells, tiles.Corner, tiles.Area = &c.cells, image.Pt(x, y).Add(shift), c.area.Intersect(cells).Add(shift); !tiles.Area.Empty() {
				flat.Layers = append(flat.Layers, drawlist.Layer{Texture: s.sheet, Tiles: tiles})
			}
		}
	}
}

// chunk returns the chunk with a corner. It is sent to the device again only if one of its own cells differs.
func (s *shownMap) chunk(m *TileMap, corner image.Point) *chunk {
	c := s.chunks[corner]
	if c == nil {
		c = &chunk{cells: drawlist.Texture{Name: "a tile map's cells", Format: drawlist.Data, Nearest: true, NoMipmaps: true}}
		s.chunks[corner] = c
	}
	if c.edit == s.edit {
		return c
	}
	t := &c.cells
	w, h := min(int(m.Columns)-corner.X, chunkSide), min(int(m.Rows)-corner.Y, chunkSide)
	differs := w != t.Width || h != t.Height
	if differs {
		t.Width, t.Height, t.Pixels = w, h, make([]byte, 4*w*h)
	}
	c.edit, c.area = s.edit, image.Rectangle{}
	for y := range h {
		first, last := w, -1
		for x := range w {
			cell, texel := m.Cell(corner.X+x, corner.Y+y), t.Pixels[4*(y*w+x):]
			if cell != binary.LittleEndian.Uint32(texel) {
				binary.LittleEndian.PutUint32(texel, cell)
				differs = true
			}
			if cell&drawlist.CellTile != 0 {
				first, last = min(first, x), x
			}
		}
		if last >= 0 {
			c.area = c.area.Union(image.Rect(first, y, last+1, y+1).Add(corner))
		}
	}
	if differs {
		t.Version++
	}
	return c
}
