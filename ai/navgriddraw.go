package ai

import (
	"github.com/carina-engine/carina/ai/internal/grid"
	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/geom"
)

// mostCellMarks bounds the marks of one grid or field. A larger one gets them on every few cells.
const mostCellMarks = 1 << 16

var (
	gridWallColor  = geom.Color{R: 1, G: 0.15, B: 0.1, A: 1}
	gridDearColor  = geom.Color{R: 1, G: 0.6, B: 0.05, A: 1}
	gridCheapColor = geom.Color{R: 0.2, G: 1, B: 0.3, A: 1}
	gridFlowColor  = geom.Color{R: 0.1, G: 0.7, B: 1, A: 1}
)

// drawGrids passes over grids and fields with errors, which those who use them report.
func (p *Plugin) drawGrids(lines *debugdraw.Lines) {
	for e := range p.grids.all.Each() {
		if g, err := p.gridOf(e); err == nil {
			g.drawWalls(lines)
			g.drawCosts(lines)
		}
	}
	for e := range p.grids.fields.Each() {
		if f, err := p.flowOf(e); err == nil {
			f.drawDirections(lines)
		}
	}
}

// line draws between two places given in cells, a little above the ground.
func (g *gridSurface) line(lines *debugdraw.Lines, x0, y0, x1, y1 float64, color geom.Color) {
	lift := geom.V3(0, float32(0.03*g.cellSize), 0)
	lines.Line(g.world(grid.Point{X: x0, Y: y0}).Add(lift), g.world(grid.Point{X: x1, Y: y1}).Add(lift), color)
}

// drawWalls outlines the open cells, with one line for each straight stretch.
// It keeps just off the cells' edges, where the faces of a level's walls would hide it.
func (g *gridSurface) drawWalls(lines *debugdraw.Lines) {
	const inset = 0.04
	g.walker.Outline(func(a, b, inwards Cell) {
		dx, dy := inset*float64(inwards[0]), inset*float64(inwards[1])
		g.line(lines, float64(a[0])+dx, float64(a[1])+dy, float64(b[0])+dx, float64(b[1])+dy, gridWallColor)
	})
}

// eachMark calls mark with the cells that get a mark, and the number of cells between them.
func (g *gridSurface) eachMark(mark func(c Cell, spacing float64)) {
	columns, rows := g.walker.Size()
	step := 1
	for columns*rows > mostCellMarks*step*step {
		step++
	}
	for y := 0; y < rows; y += step {
		for x := 0; x < columns; x += step {
			mark(Cell{x, y}, float64(step))
		}
	}
}

// drawCosts crosses the open cells that do not cost 1.
func (g *gridSurface) drawCosts(lines *debugdraw.Lines) {
	g.eachMark(func(c Cell, spacing float64) {
		cost, color := g.walker.Cost(c), gridDearColor
		if cost == 0 || cost == 1 {
			return
		} else if cost < 1 {
			color = gridCheapColor
		}
		at, r := grid.Center(c), 0.2*spacing
		g.line(lines, at.X-r, at.Y-r, at.X+r, at.Y+r, color)
		g.line(lines, at.X-r, at.Y+r, at.X+r, at.Y-r, color)
	})
}

func (f *flowSurface) drawDirections(lines *debugdraw.Lines) {
	f.eachMark(func(c Cell, spacing float64) {
		next, ok := Flow{f}.Next(c)
		if !ok || next == c {
			return
		}
		at := grid.Center(c)
		r := 0.3 * spacing / at.Distance(grid.Center(next))
		dx, dy := r*float64(next[0]-c[0]), r*float64(next[1]-c[1])
		x, y := at.X+dx, at.Y+dy
		f.line(lines, at.X-dx, at.Y-dy, x, y, gridFlowColor)
		f.line(lines, x-0.7*dx-0.4*dy, y-0.7*dy+0.4*dx, x, y, gridFlowColor)
		f.line(lines, x-0.7*dx+0.4*dy, y-0.7*dy-0.4*dx, x, y, gridFlowColor)
	})
}
