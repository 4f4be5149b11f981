package ai

import (
	"errors"
	"fmt"
	"math"

	"github.com/carina-engine/carina/ai/internal/grid"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// FlowField knows the cheapest way to its object from every cell of a [NavGrid],
// so that any number of agents share one search. It is worked out again at its
// first use after the object has entered another cell or the grid has changed.
type FlowField struct {
	Grid  ecs.Entity `doc:"The NavGrid that it covers. By default that is the first there is."`
	Range float32    `doc:"The dearest way that it knows, in metres over cells of cost 1. A small range is quicker to work out. 0 is no limit." min:"0"`
}

// Flow answers questions about a [FlowField], on any number of goroutines. It is
// good until the field or its grid is next changed, moved or restored.
type Flow struct{ field *flowSurface }

// Flow returns e's field, brought up to date.
func (p *Plugin) Flow(e ecs.Entity) (Flow, error) {
	f, err := p.flowOf(e)
	return Flow{f}, err
}

// Direction returns the level unit vector along which to go from a place. It is
// zero at the goal, and where no way leads there. From a blocked cell it leads to the nearest open one.
func (f Flow) Direction(at geom.Vec3) geom.Vec3 {
	towards, _, ok := f.field.onward(at)
	if towards.Y = at.Y; !ok || towards == at {
		return geom.Vec3{}
	}
	return towards.Sub(at).Normalize()
}

// Distance returns about how many metres the way from a place has, or false if there is none.
func (f Flow) Distance(at geom.Vec3) (float32, bool) {
	_, metres, ok := f.field.onward(at)
	return metres, ok
}

// Next returns the cell that follows one on a cheapest way, or false if there is
// none. After the goal's cell comes that cell again.
func (f Flow) Next(c Cell) (Cell, bool) {
	if _, ok := f.field.ways.Cost(c); !ok {
		return c, false
	}
	return f.field.ways.Next(c), true
}

// Cost returns the [GridPath.Cost] of a cheapest way from a cell, or false if there is none.
func (f Flow) Cost(c Cell) (float64, bool) { return f.field.ways.Cost(c) }

// flowSurface is a FlowField made ready for use. It implements flowing.
type flowSurface struct {
	gridSurface
	ways grid.Field
	end  grid.Point
}

func (f *flowSurface) goal() geom.Vec3 { return f.world(f.end) }

func (f *flowSurface) onward(at geom.Vec3) (towards geom.Vec3, remaining float32, ok bool) {
	here := f.local(at)
	start, _ := f.walker.Nearest(here)
	aim, length, ok := f.ways.Ahead(f.walker, start, f.end)
	if !ok {
		return at, 0, false
	} else if start.Cell() != here.Cell() {
		aim = start
	}
	return f.world(aim), float32((here.Distance(start) + length) * f.cellSize), true
}

var errNoGridForField = errors.New("there is no NavGrid for it to cover")

// flowOf returns e's field, brought up to date.
func (p *Plugin) flowOf(e ecs.Entity) (*flowSurface, error) {
	field := p.FlowFields.Read(e)
	if field == nil {
		return nil, p.fault(e, "FlowField", errLacksComponent)
	}
	over := field.Grid
	if over.IsZero() {
		for over = range p.grids.all.Each() {
			break
		}
	}
	switch {
	case over.IsZero():
		return nil, p.fault(e, "FlowField", errNoGridForField)
	case !p.app.World.Alive(over):
		return nil, p.fault(e, "FlowField", errors.New("its grid has been destroyed"))
	case !(field.Range >= 0):
		return nil, p.fault(e, "FlowField", fmt.Errorf("the range is %v, but must not be negative", field.Range))
	}
	g, err := p.gridOf(over)
	if err != nil {
		return nil, p.fault(e, "FlowField", err)
	}
	f := p.grids.flows[e]
	if f == nil {
		f = &flowSurface{}
		p.grids.flows[e] = f
	}
	limit := math.Inf(1)
	if field.Range > 0 {
		limit = float64(field.Range) / g.cellSize
	}
	f.gridSurface = g.gridSurface
	f.end, _ = g.walker.Nearest(g.local(p.scene.WorldOf(e).Translation()))
	f.ways.Fill(g.cells, f.end.Cell(), limit)
	return f, nil
}
