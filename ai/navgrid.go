package ai

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/carina-engine/carina/ai/internal/grid"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/movingai"
)

// The range of an open cell's cost, and of a cell's size.
const (
	leastCellCost, mostCellCost = 0.001, 1e6
	leastCellSize, mostCellSize = 0.001, 1e6
)

// Cell is a column and a row of a [NavGrid].
type Cell = [2]int

// NavGrid is level ground made of square cells, each blocked or with a cost. Its
// columns run along +X and its rows along +Z, however its object is turned or scaled.
// The cells come from Source, or else from Columns, Rows and Costs.
type NavGrid struct {
	Source    asset.ID  `doc:"A Moving AI .map file. Its open cells cost 1." file:".map"`
	Columns   int32     `doc:"The width in cells, if there is no source." min:"0"`
	Rows      int32     `doc:"The height in cells, if there is no source. 0 stands for as many as the costs fill." min:"0"`
	Costs     []float32 `doc:"What each cell costs to cross, row by row; 0 blocks it. With none, all cost 1." min:"0"`
	Origin    geom.Vec3 `doc:"The outer corner of cell [0, 0], in metres from the object's place in the world."`
	CellSize  float32   `doc:"The side of a cell in metres. 0 stands for 1." min:"0"`
	Clearance float32   `doc:"The metres that agents' centres keep from blocked cells, up to half a cell. 0 stands for 0.4 of a cell." min:"0"`

	changes []cellChange // lie over the cells that the fields give
	basis   uint64       // a digest of those fields; with any others, the changes are void
}

// cellChange is a cost that was set while the game ran.
type cellChange struct {
	X, Y uint16
	Cost float32
}

func (c cellChange) cell() Cell { return Cell{int(c.X), int(c.Y)} }

func checkCellCost(cost float32) error {
	if cost != 0 && !(cost >= leastCellCost && cost <= mostCellCost) {
		return fmt.Errorf("the cost is %v, but must be 0 for a blocked cell, or from %v to %.0f", cost, leastCellCost, mostCellCost)
	}
	return nil
}

// size returns the columns and rows of a grid without a source.
func (n *NavGrid) size() (columns, rows int) {
	if columns, rows = int(n.Columns), int(n.Rows); rows == 0 && columns > 0 {
		rows = (len(n.Costs) + columns - 1) / columns
	}
	return columns, rows
}

// check tests all but the file.
func (n *NavGrid) check() error {
	columns, rows := n.size()
	switch size := cmp.Or(n.CellSize, 1); {
	case !(size >= leastCellSize && size <= mostCellSize):
		return fmt.Errorf("the cellSize is %v, but must be from %v to %.0f", size, leastCellSize, mostCellSize)
	case !n.Origin.IsFinite():
		return fmt.Errorf("the origin is %v, but must be finite", n.Origin)
	case !(n.Clearance >= 0) || columns < 0 || rows < 0:
		return fmt.Errorf("the clearance, columns and rows are %v, %d and %d, but none may be negative", n.Clearance, columns, rows)
	case n.Source != "" && (columns > 0 || rows > 0 || len(n.Costs) > 0):
		return errors.New("it has a source as well as columns, rows or costs; give one or the other, and change a file's cells with setCost")
	case len(n.Costs) > 0 && columns == 0:
		return fmt.Errorf("it has %d costs, but no columns to say how many make a row", len(n.Costs))
	case len(n.Costs) > 0 && len(n.Costs) != columns*rows:
		return fmt.Errorf("it has %d costs, but %d columns and %d rows need %d", len(n.Costs), columns, rows, columns*rows)
	}
	for i, cost := range n.Costs {
		if err := checkCellCost(cost); err != nil {
			return fmt.Errorf("cell [%d, %d]: %w", i%columns, i/columns, err)
		}
	}
	for _, c := range n.changes {
		if err := checkCellCost(c.Cost); err != nil {
			return fmt.Errorf("cell [%d, %d]: %w", c.X, c.Y, err)
		}
	}
	return movingai.CheckSize(columns, rows)
}

// GridOptions changes what [Plugin.FindGridPath] gives.
type GridOptions struct {
	Partial  bool `doc:"If the goal cannot be reached, give the way to the nearest cell that can, marked partial. A blocked start gives way to the nearest open cell."`
	Straight bool `doc:"Give only the cells at which the way turns, joined by clear lines at any angle."`
}

// GridPath is a way over a [NavGrid].
type GridPath struct {
	Points  []Cell  `doc:"The cells from the start to the end."`
	Length  float64 `doc:"Its length in cells, from centre to centre."`
	Cost    float64 `doc:"The sum of each step's length times the mean cost of its two cells, before any straightening."`
	Partial bool    `doc:"It ends short of the goal."`
}

// FindGridPath puts in path a cheapest way between two cells of e's grid, reusing
// its Points, and reports whether there is one. A step goes to any of eight
// neighbours, but cuts no blocked corner. Cells outside the grid are blocked.
func (p *Plugin) FindGridPath(path *GridPath, e ecs.Entity, from, to Cell, options GridOptions) (bool, error) {
	*path = GridPath{Points: path.Points[:0]}
	g, err := p.gridOf(e)
	if err != nil {
		return false, err
	}
	if s := &p.scratch.grid; options.Partial {
		path.Points = g.cells.PathTowards(s, path.Points, from, to)
	} else {
		path.Points, _ = g.cells.Path(s, path.Points, from, to)
	}
	if len(path.Points) == 0 {
		return false, nil
	}
	path.Partial = path.Points[len(path.Points)-1] != to
	if path.Length, path.Cost = g.cells.Measure(path.Points); options.Straight {
		path.Points, path.Length = g.walker.Straighten(&p.scratch.grid, path.Points), 0
		for i, c := range path.Points[1:] {
			path.Length += grid.Center(c).Distance(grid.Center(path.Points[i]))
		}
	}
	return true, nil
}

// GridSize returns the numbers of columns and rows of e's grid, wherever its cells come from.
func (p *Plugin) GridSize(e ecs.Entity) (size [2]int, err error) {
	g, err := p.gridOf(e)
	if err == nil {
		size[0], size[1] = g.cells.Size()
	}
	return size, err
}

// CellCost returns what a cell of e's grid costs now: 0 if it is blocked or outside.
func (p *Plugin) CellCost(e ecs.Entity, c Cell) (float32, error) {
	g, err := p.gridOf(e)
	if err != nil {
		return 0, err
	}
	return g.cells.Cost(c), nil
}

// SetCellCost gives a cell of e's grid a cost, or blocks it with 0, in constant
// time. The change is saved and outlasts a reload of the source, but does not
// carry over to another Source, Columns, Rows or Costs.
func (p *Plugin) SetCellCost(e ecs.Entity, c Cell, cost float32) error {
	return p.FillCells(e, c, c, cost)
}

// FillCells is SetCellCost for the rectangle that has two cells as opposite corners.
func (p *Plugin) FillCells(e ecs.Entity, corner, opposite Cell, cost float32) error {
	if err := checkCellCost(cost); err != nil {
		return p.fault(e, "NavGrid", err)
	}
	return p.changeCells(e, corner, opposite, func(*gridState, Cell) float32 { return cost })
}

// ResetCells undoes the changes in the rectangle that has two cells as opposite corners.
func (p *Plugin) ResetCells(e ecs.Entity, corner, opposite Cell) error {
	return p.changeCells(e, corner, opposite, (*gridState).baseCost)
}

// CellToWorld returns the centre of a cell of e's grid.
func (p *Plugin) CellToWorld(e ecs.Entity, c Cell) (geom.Vec3, error) {
	g, err := p.gridOf(e)
	if err != nil {
		return geom.Vec3{}, err
	}
	return g.world(grid.Center(c)), nil
}

// WorldToCell returns the cell of e's grid that is above or below a point. It may lie outside the grid.
func (p *Plugin) WorldToCell(e ecs.Entity, point geom.Vec3) (Cell, error) {
	g, err := p.gridOf(e)
	if err != nil {
		return Cell{}, err
	}
	return g.local(point).Cell(), nil
}
