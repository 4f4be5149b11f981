package ai

import (
	"errors"
	"maps"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

func (p *Plugin) openGrids() {
	w, k := p.app.World, &p.grids
	p.NavGrids, p.FlowFields = ecs.NewMap[NavGrid](w), ecs.NewMap[FlowField](w)
	w.Require(p.NavGrids.ID(), ecs.IDOf[scene.Transform](w))
	w.Require(p.FlowFields.ID(), ecs.IDOf[scene.Transform](w))
	*k = grids{
		states: map[ecs.Entity]*gridState{}, flows: map[ecs.Entity]*flowSurface{},
		all: ecs.NewQuery1[NavGrid](w, ecs.ReadOnly[NavGrid]()), fields: ecs.NewQuery1[FlowField](w, ecs.ReadOnly[FlowField]()),
		watched: ecs.NewQuery(w, ecs.Watch[NavGrid](), ecs.IncludeLocal()),
	}
	ecs.OnRemove(w, func(e ecs.Entity, _ *NavGrid, _ *ecs.Commands) { delete(k.states, e) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *FlowField, _ *ecs.Commands) { delete(k.flows, e) })
	p.app.Snapshots.OnRestore(func() {
		maps.DeleteFunc(k.states, func(e ecs.Entity, _ *gridState) bool { return !p.NavGrids.Has(e) })
		maps.DeleteFunc(k.flows, func(e ecs.Entity, _ *flowSurface) bool { return !p.FlowFields.Has(e) })
	})
	p.app.Assets.AddKind(func(id asset.ID) error {
		_, err := p.loadMap(id)
		return err
	}, ".map")
	p.sources = append(p.sources, p.gridSurfaceOf)
	p.registerNavGrid()
	p.registerFlowField()
	snapshot.Verify(p.app.Snapshots, func(_ *snapshot.View, _ ecs.Entity, n *NavGrid) error { return n.verify() })
	p.addView("showGrids", "Draws the walls and dear cells of NavGrids, and the directions of FlowFields.", &p.ShowGrids, p.drawGrids)
}

// gridSurfaceOf is the surfaceSource of grids and flow fields.
func (p *Plugin) gridSurfaceOf(e ecs.Entity) (surface, error) {
	switch {
	case p.FlowFields.Has(e):
		f, err := p.flowOf(e)
		if err != nil {
			return nil, err
		}
		return f, nil
	case p.NavGrids.Has(e):
		g, err := p.gridOf(e)
		if err != nil {
			return nil, err
		}
		return &g.gridSurface, nil
	}
	return nil, nil
}

func (p *Plugin) registerNavGrid() {
	registry.Component[NavGrid](p.app.Registry).
		Doc("Level ground made of square cells, each blocked or with a cost, over which ways are found. Cells are [x, y].").
		Default(NavGrid{CellSize: 1}).
		Check(func(n *NavGrid) error {
			_, err := p.loadGrid(n)
			return err
		}).
		Method("findPath(from, to, options?)", "Returns a cheapest way between two cells, in eight directions and round blocked corners, or null.",
			func(e ecs.Entity, from, to Cell, options GridOptions) (*GridPath, error) {
				if found, err := p.FindGridPath(&p.grids.path, e, from, to, options); !found {
					return nil, err
				}
				return &p.grids.path, nil
			}).
		Method("cellCount()", "Returns the numbers of columns and rows, wherever the cells come from.", p.GridSize).
		Method("costAt(cell)", "Returns what a cell costs now: 0 if it is blocked or outside.", p.CellCost).
		Method("setCost(cell, cost)", "Gives a cell a cost, or blocks it with 0.", p.SetCellCost).
		Method("fillCells(corner, opposite, cost)", "Sets the cost of a rectangle of cells, with both its corners.", p.FillCells).
		Method("resetCells(corner?, opposite?)", "Undoes the changes to one cell, to a rectangle, or by default to all.", p.resetSomeCells).
		Method("cellToWorld(cell)", "Returns the centre of a cell.", p.CellToWorld).
		Method("worldToCell(point)", "Returns the cell above or below a point, which may lie outside the grid.", p.WorldToCell).
		Class("Node")
}

func (p *Plugin) resetSomeCells(e ecs.Entity, corner, opposite *Cell) error {
	switch {
	case corner == nil && opposite == nil:
		p.NavGrids.Get(e).changes = nil
		return nil
	case corner == nil:
		return p.fault(e, "NavGrid", errors.New("a rectangle needs its first corner"))
	case opposite == nil:
		opposite = corner
	}
	return p.ResetCells(e, *corner, *opposite)
}

func (p *Plugin) registerFlowField() {
	registry.Component[FlowField](p.app.Registry).
		Doc("Knows the way to its object from every cell of a NavGrid, so that any number of agents share one search.").
		Check(func(f *FlowField) error {
			if p.app.World.Alive(f.Grid) && !p.NavGrids.Has(f.Grid) {
				return p.fault(f.Grid, "NavGrid", errLacksComponent)
			}
			return nil
		}).
		Method("directionAt(point)", "Returns the level unit vector along which to go from a place: zero at the goal, and where no way leads there.",
			func(e ecs.Entity, at geom.Vec3) (geom.Vec3, error) {
				f, err := p.Flow(e)
				if err != nil {
					return geom.Vec3{}, err
				}
				return f.Direction(at), nil
			}).
		Method("distanceAt(point)", "Returns about how many metres the way from a place has, or null if there is none.", askFlow(p, Flow.Distance)).
		Method("nextCell(cell)", "Returns the cell that follows one on a cheapest way, or null. After the goal's cell comes that cell again.", askFlow(p, Flow.Next)).
		Method("costFrom(cell)", "Returns the cost of a cheapest way from a cell, or null.", askFlow(p, Flow.Cost)).
		Class("Node")
}

// askFlow makes a method of a question whose answer may be null.
func askFlow[Q, A any](p *Plugin, ask func(Flow, Q) (A, bool)) func(ecs.Entity, Q) (*A, error) {
	return func(e ecs.Entity, question Q) (*A, error) {
		f, err := p.Flow(e)
		if err != nil {
			return nil, err
		}
		if answer, ok := ask(f, question); ok {
			return &answer, nil
		}
		return nil, nil
	}
}
