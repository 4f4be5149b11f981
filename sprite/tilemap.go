package sprite

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/tiled"
)

// MaxCells is the most cells that a tile map has.
const MaxCells = tiled.MaxCells

// The bits that may be added to a tile's number. They are those of the Tiled
// editor, and apply from the last to the first.
const (
	FlipX     uint32 = drawlist.CellFlipX     // mirrors left to right
	FlipY     uint32 = drawlist.CellFlipY     // mirrors top to bottom
	Transpose uint32 = drawlist.CellTranspose // swaps X and Y; with FlipX, a quarter turn clockwise
)

// TileMap shows a grid of tiles, with its top left corner at its entity. A cell
// is as many units as a tile is texels. A zero TileSize stands for 16.
type TileMap struct {
	Texture  asset.ID   `doc:"The image of the tiles, which are numbered from 1 in reading order." file:"picture"`
	TileSize geom.Vec2  `doc:"The width and height of a tile, in whole texels." min:"1" carina:",uniform"`
	Margin   int32      `doc:"The texels left of and above the first tile." min:"0"`
	Spacing  int32      `doc:"The texels between tiles." min:"0"`
	Columns  int32      `doc:"The map's width in cells." min:"0"`
	Rows     int32      `doc:"The map's height in cells." min:"0"`
	Cells    []uint32   `doc:"Each cell's tile, row by row from the top; 0 is empty, as are those beyond the end of the list."`
	RepeatX  bool       `doc:"The map goes on without end to the left and the right."`
	RepeatY  bool       `doc:"The map goes on without end upwards and downwards."`
	Color    geom.Color `doc:"Multiplies the tiles."`
	Order    int16      `doc:"Higher orders are drawn over lower ones. Sprites of the same order lie over the map."`
	Nearest  bool       `doc:"Shows texels as sharp squares, for pixel art."`
	Hidden   bool       `doc:"It is not drawn."`
}

func (m TileMap) withDefaults() TileMap {
	m.TileSize, m.Color = cmp.Or(m.TileSize, geom.V2(16, 16)), orWhite(m.Color)
	return m
}

func (m *TileMap) check() error {
	whole := func(v float32) bool { return v >= 1 && v <= drawlist.MaxTextureSide && v == float32(int(v)) }
	switch size := m.withDefaults().TileSize; {
	case !whole(size.X) || !whole(size.Y):
		return fmt.Errorf("the tileSize is %v, but must be whole texels from 1 to %d", size, drawlist.MaxTextureSide)
	case min(m.Margin, m.Spacing, m.Columns, m.Rows) < 0:
		return fmt.Errorf("the margin, spacing, columns and rows are %d, %d, %d and %d, but none may be negative", m.Margin, m.Spacing, m.Columns, m.Rows)
	case int64(max(m.Columns, 1))*int64(max(m.Rows, 1)) > MaxCells:
		return fmt.Errorf("a map of %dx%d cells: the limit is %d in all", m.Columns, m.Rows, MaxCells)
	}
	return nil
}

func (m *TileMap) holds(column, row int) bool {
	return column >= 0 && row >= 0 && column < int(m.Columns) && row < int(m.Rows)
}

// wrapped returns the cell that a repeating map shows in another's place.
func (m *TileMap) wrapped(column, row int) (int, int) {
	if m.RepeatX && m.Columns > 0 {
		column -= roundDown(column, int(m.Columns))
	}
	if m.RepeatY && m.Rows > 0 {
		row -= roundDown(row, int(m.Rows))
	}
	return column, row
}

// roundDown returns the greatest multiple of step that is not above n.
func roundDown(n, step int) int { return n - (n%step+step)%step }

// Cell returns what a cell holds, which is 0 outside a map that does not repeat.
func (m *TileMap) Cell(column, row int) uint32 {
	column, row = m.wrapped(column, row)
	if i := row*int(m.Columns) + column; m.holds(column, row) && i < len(m.Cells) {
		return m.Cells[i]
	}
	return 0
}

// SetCell puts a tile in a cell; 0 empties it.
func (m *TileMap) SetCell(column, row int, tile uint32) error {
	if column, row = m.wrapped(column, row); !m.holds(column, row) {
		return fmt.Errorf("there is no cell %d, %d in a map of %d columns and %d rows", column, row, m.Columns, m.Rows)
	}
	if missing := int(m.Columns)*int(m.Rows) - len(m.Cells); missing > 0 {
		if err := m.check(); err != nil {
			return err
		}
		m.Cells = append(m.Cells, make([]uint32, missing)...)
	}
	m.Cells[row*int(m.Columns)+column] = tile
	return nil
}

// grid is a map's first cell in some space.
type grid struct{ origin, across, down geom.Vec2 }

func (m *TileMap) grid(at *geom.Affine) grid {
	size := m.withDefaults().TileSize
	return grid{geom.V2(at[0][3], at[1][3]), geom.V2(at[0][0], at[1][0]).Mul(size.X), geom.V2(at[0][1], at[1][1]).Mul(size.Y)}
}

// cell returns the column and row at a point. They are far outside any map if the grid has no area.
func (g grid) cell(point geom.Vec2) (column, row int) {
	// These products are exact, so a point on an edge is in the cell that starts there.
	cross := func(a, b geom.Vec2) float64 { return float64(a.X)*float64(b.Y) - float64(a.Y)*float64(b.X) }
	whole := func(v float64) int {
		if v /= cross(g.across, g.down); !(v > -2*MaxCells) {
			return -2 * MaxCells
		}
		return int(math.Floor(min(v, 2*MaxCells)))
	}
	point = point.Sub(g.origin)
	return whole(cross(point, g.down)), whole(cross(g.across, point))
}

func (p *Plugin) gridNow(e ecs.Entity) grid {
	m := p.TileMaps.Read(e)
	if m == nil {
		panic(p.lacks(e, "TileMap"))
	}
	at := p.scene.WorldOf(e)
	return m.grid(&at)
}

// CellToWorld returns the centre of a cell of e's map.
func (p *Plugin) CellToWorld(e ecs.Entity, column, row int) geom.Vec2 {
	g := p.gridNow(e)
	return g.origin.Add(g.across.Mul(float32(column) + 0.5)).Add(g.down.Mul(float32(row) + 0.5))
}

// WorldToCell returns the cell of e's map at a place, which may lie outside the
// map.
func (p *Plugin) WorldToCell(e ecs.Entity, point geom.Vec2) (column, row int) {
	return p.gridNow(e).cell(point)
}

// LoadTiled gives e's map the cells and the tile set of a layer in a JSON file
// of the Tiled editor. The empty name means the first tile layer. After an
// error nothing has changed.
func (p *Plugin) LoadTiled(e ecs.Entity, file asset.ID, layer string) error {
	if !p.TileMaps.Has(e) {
		panic(p.lacks(e, "TileMap"))
	}
	data, err := p.app.Assets.Read(file)
	if err != nil {
		return err
	}
	l, err := tiled.Decode(data, layer, func(name string) ([]byte, error) { return p.app.Assets.Read(file.Relative(name)) })
	if err != nil {
		return fmt.Errorf("%s: %w", p.app.Assets.Describe(file), err)
	}
	m := *p.TileMaps.Read(e)
	m.Columns, m.Rows, m.Cells, m.TileSize = l.Columns, l.Rows, l.Cells, geom.V2(float32(l.TileWidth), float32(l.TileHeight))
	if m.Margin, m.Spacing = l.Margin, l.Spacing; l.Image != "" {
		m.Texture = file.Relative(l.Image)
	}
	if err = m.check(); err == nil {
		_, err = p.sheet(m.Texture)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", p.app.Assets.Describe(file), err)
	}
	*p.TileMaps.Get(e) = m
	return nil
}
