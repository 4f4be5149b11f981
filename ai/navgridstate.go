package ai

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carina-engine/carina/ai/internal/grid"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/format/movingai"
)

// grids holds what is derived from NavGrids and FlowFields.
type grids struct {
	states  map[ecs.Entity]*gridState
	flows   map[ecs.Entity]*flowSurface
	all     *ecs.Query1[NavGrid]
	fields  *ecs.Query1[FlowField]
	watched *ecs.Query
	since   ecs.Version
	// copies grows whenever a NavGrid was written from outside, and so may have
	// come to share its list of changes with another.
	copies uint64
	path   GridPath // for scripts
}

// gridState is a NavGrid made ready for searches.
type gridState struct {
	gridSurface
	cells      *grid.Grid
	err        error
	stale      bool
	generation uint64 // of the assets
	ownedAt    uint64 // what grids.copies was when the component got a list of changes of its own

	// What the cells were made of.
	file  *movingai.Map
	costs []float32
	basis uint64
	slots []int32 // each cell's place in the component's list of changes, from 1; nil before any change
}

var errLacksComponent = errors.New("the object has no such component")

// gridOf returns e's grid, brought up to date.
func (p *Plugin) gridOf(e ecs.Entity) (*gridState, error) {
	k, n := &p.grids, p.NavGrids.Read(e)
	if n == nil {
		return nil, p.fault(e, "NavGrid", errLacksComponent)
	}
	for chunk := range k.watched.Changed(&k.since) {
		k.copies++
		for _, written := range chunk.Entities() {
			if g := k.states[written]; g != nil {
				g.stale = true
			}
		}
	}
	g := k.states[e]
	if g == nil {
		g = &gridState{stale: true}
		k.states[e] = g
	}
	if now := p.app.Assets.Generation(); g.stale || g.generation != now {
		file, err := p.loadGrid(n)
		if g.err, g.stale, g.generation = err, false, now; err == nil {
			g.follow(n, file)
		}
	}
	if g.err != nil {
		return nil, p.fault(e, "NavGrid", g.err)
	}
	size := float64(cmp.Or(n.CellSize, 1))
	margin := max(grid.MinMargin, min(cmp.Or(float64(n.Clearance)/size, 0.4), grid.MaxMargin))
	g.gridSurface = gridSurface{grid.Walker{Grid: g.cells, Margin: margin}, p.scene.WorldOf(e).Translation().Add(n.Origin), size}
	return g, nil
}

// loadGrid checks a NavGrid, and returns its file if it names one.
func (p *Plugin) loadGrid(n *NavGrid) (*movingai.Map, error) {
	if err := n.check(); err != nil || n.Source == "" {
		return nil, err
	}
	return p.loadMap(n.Source)
}

func (p *Plugin) loadMap(id asset.ID) (*movingai.Map, error) {
	return asset.Load(p.app.Assets, id, movingai.Decode)
}

// follow makes the cells those of a component. If only its changes differ, as
// after most restores, it keeps the rest.
func (g *gridState) follow(n *NavGrid, file *movingai.Map) {
	if basis := n.digest(); g.cells == nil || file != g.file || basis != g.basis {
		g.file, g.basis, g.costs = file, basis, slices.Clone(n.Costs)
		columns, rows := n.size()
		if file != nil {
			columns, rows = file.Width, file.Height
		}
		g.cells, g.slots = grid.New(columns, rows, g.baseCostAt), nil
	}
	columns, _ := g.cells.Size()
	for i, slot := range g.slots {
		if slot != 0 {
			g.slots[i] = 0
			g.cells.Set(Cell{i % columns, i / columns}, g.baseCostAt(i))
		}
	}
	if n.basis != g.basis {
		return
	}
	for i, change := range n.changes {
		if c := change.cell(); g.cells.Holds(c) { // a reloaded file may have shrunk
			*g.slot(c) = int32(i + 1)
			g.cells.Set(c, change.Cost)
		}
	}
}

func (g *gridState) slot(c Cell) *int32 {
	columns, rows := g.cells.Size()
	if g.slots == nil {
		g.slots = make([]int32, columns*rows)
	}
	return &g.slots[c[1]*columns+c[0]]
}

// digest is a hash of the fields that give the cells.
func (n *NavGrid) digest() uint64 {
	columns, rows := n.size()
	h := grid.Mix(uint64(columns)<<32 | uint64(rows))
	for _, r := range n.Source {
		h = grid.Mix(h ^ uint64(r))
	}
	for i, cost := range n.Costs {
		h += grid.Mix(uint64(i)<<32 | uint64(math.Float32bits(cost)))
	}
	return h
}

// baseCost returns a cell's cost before any change.
func (g *gridState) baseCost(c Cell) float32 {
	columns, _ := g.cells.Size()
	return g.baseCostAt(c[1]*columns + c[0])
}

func (g *gridState) baseCostAt(i int) float32 {
	if len(g.costs) > 0 {
		return g.costs[i]
	} else if g.file != nil && !g.file.Open[i] {
		return 0
	}
	return 1
}

// changeCells sets the costs of a rectangle, in the component and in its cells.
func (p *Plugin) changeCells(e ecs.Entity, a, b Cell, cost func(*gridState, Cell) float32) error {
	g, err := p.gridOf(e)
	if err != nil {
		return err
	}
	for _, c := range [2]Cell{a, b} {
		if columns, rows := g.cells.Size(); !g.cells.Holds(c) {
			return p.fault(e, "NavGrid", fmt.Errorf("there is no cell [%d, %d] in %d columns and %d rows", c[0], c[1], columns, rows))
		}
	}
	k, n := &p.grids, p.NavGrids.Get(e)
	if n.basis != g.basis {
		n.basis, n.changes = g.basis, nil
	} else if g.ownedAt != k.copies {
		n.changes = slices.Clone(n.changes)
	}
	g.ownedAt = k.copies
	for y := min(a[1], b[1]); y <= max(a[1], b[1]); y++ {
		for x := min(a[0], b[0]); x <= max(a[0], b[0]); x++ {
			g.change(n, Cell{x, y}, cost(g, Cell{x, y}))
		}
	}
	k.since = p.app.World.Checkpoint() // the cells have followed this write already
	return nil
}

// change keeps in the list only the cells that differ from what the fields give.
func (g *gridState) change(n *NavGrid, c Cell, cost float32) {
	g.cells.Set(c, cost)
	switch slot, differs := g.slot(c), cost != g.baseCost(c); {
	case differs && *slot != 0:
		n.changes[*slot-1].Cost = cost
	case differs:
		n.changes = append(n.changes, cellChange{uint16(c[0]), uint16(c[1]), cost})
		*slot = int32(len(n.changes))
	case *slot != 0:
		last := n.changes[len(n.changes)-1]
		if n.changes[*slot-1] = last; g.cells.Holds(last.cell()) {
			*g.slot(last.cell()) = *slot
		}
		n.changes, *slot = n.changes[:len(n.changes)-1], 0
	}
}

// verify tests a NavGrid from a saved game.
func (n *NavGrid) verify() error {
	cells := make([]uint32, len(n.changes))
	for i, c := range n.changes {
		cells[i] = uint32(c.Y)<<16 | uint32(c.X)
	}
	if slices.Sort(cells); len(slices.Compact(cells)) < len(n.changes) {
		return errors.New("a cell is changed twice")
	}
	return nil
}
