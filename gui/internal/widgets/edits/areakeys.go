package edits

import (
	"math"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// Key implements [ui.KeyHandler].
func (a *Area) Key(k ui.Key) bool {
	if k.Pad {
		return a.padKey(k)
	}
	switch k.Name {
	case "up", "down", "pageup", "pagedown":
		a.moveVertically(k)
	case "home", "end":
		if k.Ctrl {
			return a.key(k)
		}
		a.moveInRow(k)
	case "enter":
		if k.Ctrl {
			a.w.Emit(ui.Accepted)
		} else if a.code {
			a.breakLine()
		} else {
			a.enter("\n", true)
		}
		return !a.readOnly
	case "tab":
		if !a.code || a.readOnly || k.Ctrl || k.Alt {
			return false
		}
		a.tab(k.Shift)
	default:
		return a.key(k)
	}
	return true
}

// padKey scrolls, and at either end lets the focus move on.
func (a *Area) padKey(k ui.Key) bool {
	a.ready()
	switch {
	case k.Name == "up" && a.position > 0:
		return a.Wheel(geom.V2(0, 1))
	case k.Name == "down" && !a.atEnd:
		return a.Wheel(geom.V2(0, -1))
	}
	return false
}

// ScrollPages moves the view down by so many of its heights, less a row.
func (a *Area) ScrollPages(pages float64) {
	a.ready()
	p := &a.page
	p.setTop(p.from(p.top, pages*a.pageHeight()))
	a.refresh()
}

func (a *Area) pageHeight() float64 {
	spacing := a.page.spacing()
	return max(math.Floor(float64(a.view.Height())/spacing)-1, 1) * spacing
}

func (a *Area) moveVertically(k ui.Key) {
	a.ready()
	p := &a.page
	top, row, offset := a.caretRow()
	goal, down := a.goal, p.spacing()
	if math.IsNaN(float64(goal)) {
		goal = a.indentOf(row) + row.X(offset)*p.font.Em.X
	}
	paging := strings.HasPrefix(k.Name, "page")
	if paging {
		down = a.pageHeight()
	}
	if strings.HasSuffix(k.Name, "up") {
		down = -down
	}
	// Text that is only read shows no caret, so there the arrows scroll.
	reading := a.readOnly && !k.Shift
	if paging || reading {
		p.setTop(p.from(p.top, down))
		a.refresh()
	}
	if !reading {
		to, _ := a.find(p.from(top, down+p.spacing()/2), goal)
		a.move(to, k.Shift)
		a.goal = goal
	}
}

func indentation(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// moveInRow handles Home and End. In code, Home goes to the end of the indentation first.
func (a *Area) moveInRow(k ui.Key) {
	a.ready()
	top, row, offset := a.caretRow()
	start := a.caret.offset - offset
	to := place{offset: start + row.Start}
	if k.Name == "end" {
		to = place{start + row.End, true}
	} else if n := len(indentation(a.page.textOf(top.paragraph))); a.code && row.Start == 0 && offset != n {
		to.offset += n
	}
	a.move(to, k.Shift)
}

// tab types the indent, or else shifts the selected lines.
func (a *Area) tab(back bool) {
	start, end := a.selection()
	if !back && !strings.Contains(a.text[start:end], "\n") {
		a.enter(a.indent, true)
		return
	}
	caretOnly, fromEnd := start == end, a.paragraphEnd(end)-end
	if !caretOnly && a.text[end-1] == '\n' {
		end--
	}
	start, end = a.paragraphStart(start), a.paragraphEnd(end)
	var shifted strings.Builder
	for line := range strings.Lines(a.text[start:end]) {
		if back {
			line = a.outdent(line)
		} else if line != "\n" {
			shifted.WriteString(a.indent)
		}
		shifted.WriteString(line)
	}
	grown := shifted.Len() - (end - start)
	if grown == 0 || grown > 0 && grown > a.limit()-a.length {
		return
	}
	a.edit(start, end, shifted.String(), false)
	if end += grown; caretOnly {
		end = max(end-fromEnd, start)
		start = end
	}
	a.selectBytes(start, end)
}

func (a *Area) outdent(line string) string {
	if rest, ok := strings.CutPrefix(line, "\t"); ok {
		return rest
	}
	spaces := len(a.indent)
	if a.indent == "\t" {
		spaces = 4
	}
	return line[min(len(line)-len(strings.TrimLeft(line, " ")), spaces):]
}
