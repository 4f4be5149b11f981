package monitor

import (
	"cmp"
	"fmt"
	"runtime/metrics"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/systems"
)

const (
	refreshSeconds = 0.25 // so that the figures can be read
	summaryWidth   = 190
	rowHeight      = 18
	stageColumn    = 3
	roomy          = 860 // the width from which that column shows
)

// columns are those of the table, before the graphs.
var columns = [...]struct {
	title   string
	width   float32
	align   gui.TextAlign
	text    func(*series) string
	compare func(a, b *series) int
}{
	{"System", 170, gui.TextLeft, func(s *series) string { return s.name }, func(a, b *series) int { return cmp.Compare(a.name, b.name) }},
	{"Mean", 76, gui.TextRight, func(s *series) string { return fmt.Sprintf("%.2f ms", s.mean) }, func(a, b *series) int { return cmp.Compare(b.mean, a.mean) }},
	{"Max", 76, gui.TextRight, func(s *series) string { return fmt.Sprintf("%.2f ms", s.most) }, func(a, b *series) int { return cmp.Compare(b.most, a.most) }},
	{"Stage", 120, gui.TextLeft, func(s *series) string { return s.stage.String() }, func(a, b *series) int { return cmp.Compare(a.stage, b.stage) }},
}

// profiler shows where the frames' time goes. It measures only while it shows.
type profiler struct {
	*core.Core
	pane     *shell.Pane
	samples  samples
	entities *ecs.Query

	measuring, held bool
	since           float32 // seconds since the last refresh
	column          int     // that the table is sorted by
	reversed        bool
	search          string

	graph         gui.Graph
	times, counts gui.Label
	headings      [len(columns)]gui.Button
	table         gui.Column
	rows          []row
	listed        []*series
	values        []float32
}

type row struct {
	gui.Row
	cells [len(columns)]gui.Label
	graph gui.Graph
}

// OpenProfiler adds the Profiler panel.
func OpenProfiler(c *core.Core, s *shell.Shell) error {
	p := &profiler{Core: c, pane: s.Panel(shell.Bottom, "Profiler", "profiler"), entities: ecs.NewQuery(c.World), column: 1}
	body := gui.Add[gui.Row](p.pane, "body")
	body.SetStretch(1)
	body.SetSpacing(2 * look.Gap)

	summary := gui.Add[gui.Column](body, "summary")
	summary.SetSize(geom.V2(summaryWidth, 0))
	summary.SetSpacing(look.Gap)
	tools := s.ToolRow(summary, "tools")
	s.ToolToggle(tools, "pause", "Hold the figures", func(on bool) { p.held = on })
	s.SearchBox(tools, "Filter systems", func(text string) {
		p.search = strings.ToLower(text)
		p.list()
	})
	p.times, p.graph, p.counts = gui.Add[gui.Label](summary, "times"), gui.Add[gui.Graph](summary, "frames"), gui.Add[gui.Label](summary, "counts")
	p.graph.SetStretch(1)
	p.graph.SetSize(geom.V2(0, rowHeight))
	p.graph.SetTooltip(fmt.Sprintf("The times of the last %d frames", keptFrames))

	right := gui.Add[gui.Column](body, "systems")
	right.SetStretch(1)
	right.SetSpacing(0)
	header := gui.Add[gui.Row](right, "header")
	header.SetSpacing(0)
	for i, column := range columns {
		cell := gui.Add[gui.Row](header, fmt.Sprint("column", i))
		if cell.SetSize(geom.V2(column.width, 0)); column.align == gui.TextRight {
			cell.SetJustify(gui.JustifyEnd)
		}
		p.headings[i] = gui.Add[gui.Button](cell, strings.ToLower(column.title), "FlatButton")
		p.headings[i].SetPadding(look.Pad, 2)
		p.headings[i].OnClicked(func() {
			p.column, p.reversed = i, i == p.column && !p.reversed
			p.list()
		})
	}
	scroller := gui.Add[gui.ScrollPane](right, "scroller")
	scroller.SetStretch(1)
	p.table = gui.Add[gui.Column](scroller, "table")
	p.table.SetArea(gui.Px(0), gui.Px(0), gui.Percent(100), gui.Px(0))
	p.table.SetSpacing(1)
	c.App.Systems.Add(systems.FrameEnd, "editor.profiler", p.update)
	return cmp.Or(p.graph.SetColor(look.Good), p.counts.SetColor(look.Muted))
}

func (p *profiler) update(t systems.Tick) {
	// A pause keeps the frames that led to it, if there are any.
	wanted := p.pane.Showing() && !p.held && (p.Mode() != core.Paused || p.samples.frames == 0)
	switch {
	case wanted && !p.measuring:
		p.samples, p.since = samples{}, refreshSeconds
		p.App.Systems.Observe(p.samples.observe, false)
	case wanted:
		p.samples.endFrame(t.RealDt)
		p.graph.SetValues(p.valuesOf(&p.samples.frame))
		if p.since += t.RealDt; p.since >= refreshSeconds {
			p.refresh()
		}
	case p.measuring:
		p.App.Systems.Observe(nil, false)
		p.refresh()
	}
	p.measuring = wanted
}

func (p *profiler) valuesOf(s *series) []float32 {
	p.values = p.samples.inOrder(p.values[:0], s)
	return p.values
}

func (p *profiler) refresh() {
	p.since = 0
	p.samples.sum()
	frame, stats := &p.samples.frame, p.Render.Stats()
	p.graph.SetMax(max(frame.most, 1000.0/30))
	p.times.SetText(fmt.Sprintf("Frame %.1f ms, max %.1f", frame.mean, frame.most))
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	p.counts.SetText(fmt.Sprintf("%d entities, %d draw calls\n%d MB of heap",
		p.entities.Count(), stats.DrawCalls+stats.ShadowCalls, heap[0].Value.Uint64()>>20))
	p.list()
}

// list fills the table.
func (p *profiler) list() {
	staged := p.pane.Size().X >= roomy
	p.headings[stageColumn].Parent().SetVisible(staged)
	for i, b := range p.headings {
		mark := ""
		if i == p.column && (columns[i].align == gui.TextLeft) != p.reversed {
			mark = " ↑"
		} else if i == p.column {
			mark = " ↓"
		}
		b.SetText(columns[i].title + mark)
	}
	p.listed = slices.DeleteFunc(append(p.listed[:0], p.samples.all...), func(s *series) bool {
		return !strings.Contains(strings.ToLower(s.name), p.search) && !strings.Contains(s.stage.String(), p.search)
	})
	slices.SortFunc(p.listed, func(a, b *series) int { return cmp.Or(columns[p.column].compare(a, b), a.rank-b.rank) })
	if p.reversed {
		slices.Reverse(p.listed)
	}
	for len(p.rows) < len(p.listed) {
		p.addRow()
	}
	for i, r := range p.rows {
		if r.SetVisible(i < len(p.listed)); i >= len(p.listed) {
			continue
		}
		s := p.listed[i]
		r.cells[stageColumn].SetVisible(staged)
		for j, cell := range r.cells {
			cell.SetText(columns[j].text(s))
		}
		r.graph.SetValues(p.valuesOf(s))
		r.graph.SetMax(max(s.most, 0.1)) // or the noise of an idle system would look like work
	}
}

func (p *profiler) addRow() {
	r := row{Row: gui.Add[gui.Row](p.table, fmt.Sprint("row", len(p.rows)))}
	r.SetSpacing(0)
	for i, column := range columns {
		cell := gui.Add[gui.Label](r, p.headings[i].Name())
		cell.SetSize(geom.V2(column.width, rowHeight))
		cell.SetPadding(look.Pad, 0)
		cell.SetTextAlign(column.align)
		p.Fail(cell.SetProperty("Ellipsis", "true"))
		r.cells[i] = cell
	}
	p.Fail(r.cells[stageColumn].SetColor(look.Muted))
	r.graph = gui.Add[gui.Graph](r, "graph")
	r.graph.SetSize(geom.V2(keptFrames/2, rowHeight))
	r.graph.SetStretch(1)
	p.rows = append(p.rows, r)
}
