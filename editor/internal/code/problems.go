package code

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// problems is the pane that lists them.
type problems struct {
	c     *core.Core
	pane  *shell.Pane
	list  gui.ListBox
	empty gui.Label
	rows  []core.Problem
}

func (p *problems) build(c *core.Core, s *shell.Shell) error {
	p.c, p.pane = c, s.Panel(shell.Bottom, "Problems", "problems")
	p.list = gui.Add[gui.ListBox](p.pane, "list")
	p.list.SetStretch(1)
	p.list.SetSortable(false)
	p.list.SetVisible(false)
	p.list.OnAccepted(func(row int) { _ = p.jump(row) }) // it is shown
	p.empty = gui.Add[gui.Label](p.pane, "empty", "Hint")
	p.empty.SetText("No problems have been found.")
	p.empty.SetTextAlign(gui.TextCenter)
	p.empty.SetStretch(1)
	c.AddCommand(core.Command{
		Path: "Script/Next Problem", Shortcut: "Shift+F8", Separator: true, Enabled: func() bool { return len(p.rows) > 0 },
		Run: func() error {
			row := (p.list.Selected() + 1) % len(p.rows)
			return errors.Join(p.list.SetSelected(row), p.jump(row))
		},
	})
	return p.list.SetColumns([]gui.ListColumn{{Text: "Problem"}, {Text: "File", Share: 0.25}, {Text: "Line", Width: 56, Align: gui.TextRight}})
}

func colourOf(p core.Problem) geom.Color {
	if p.Warning {
		return look.Warning
	}
	return look.Error
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// refresh lists errors before warnings, and what several sources have found once.
func (p *problems) refresh() {
	order := func(a, b core.Problem) int {
		if a.Warning != b.Warning && a.Warning {
			return 1
		} else if a.Warning != b.Warning {
			return -1
		}
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(firstLine(a.Text), firstLine(b.Text)))
	}
	rows := slices.CompactFunc(slices.SortedStableFunc(slices.Values(p.c.Problems()), order), func(a, b core.Problem) bool { return order(a, b) == 0 })
	if slices.Equal(rows, p.rows) {
		return
	}
	p.rows = rows
	items, badge := make([]gui.ListItem, len(rows)), ""
	for i, row := range rows {
		icon, line := "error", ""
		if row.Warning {
			icon = "warning"
		}
		if row.Line > 0 {
			line = strconv.Itoa(row.Line)
		}
		items[i] = gui.ListItem{Text: firstLine(row.Text), Cells: []string{string(row.File), line}, Icon: look.Icon(icon), Color: colourOf(row), Tooltip: row.Text}
		badge = strconv.Itoa(len(rows))
	}
	p.c.Fail(p.list.SetItems(items))
	p.list.SetVisible(len(rows) > 0)
	p.empty.SetVisible(len(rows) == 0)
	p.pane.SetBadge(badge)
}

func (p *problems) jump(row int) error {
	if row < 0 || row >= len(p.rows) || p.rows[row].File == "" {
		return nil
	}
	at := p.rows[row]
	err := p.c.OpenText(at.File, at.Line)
	if d, ok := p.c.Document(at.File).(*Document); ok && at.Line > 0 {
		d.goTo(at.Column)
	}
	return err
}
