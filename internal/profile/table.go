package profile

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/carina-engine/carina/systems"
)

const wholeFrame = "whole frame"

// PrintTimings prints what a scheduler's own profiler has gathered.
func (o *Options) PrintTimings(w io.Writer, timings []systems.Timing) {
	var total, frame time.Duration
	for _, t := range timings {
		total, frame = total+t.Total, frame+t.Median
	}
	var folded fold
	rows := [][]string{{"system", "stage", "runs", "median", "p99", "worst", "total", "share"}}
	for _, t := range timings {
		if !o.allSystems && idle(t.System, t.Median, t.Worst, frame) {
			folded.add(t.Total)
			continue
		}
		rows = append(rows, []string{
			t.System, t.Stage.String(), grouped(t.Runs),
			duration(t.Median), duration(t.P99), duration(t.Worst), duration(t.Total), share(t.Total, total), bar(t.Total, total),
		})
	}
	if folded.systems > 0 {
		rows = append(rows, []string{folded.label(), "", "", "", "", "", duration(folded.total), share(folded.total, total), bar(folded.total, total)})
	}
	writeColumns(w, "llrrrrrrb", rows)
	fmt.Fprint(w, folded.hint())
}

func (r *report) writeTable(w io.Writer, all bool) {
	fmt.Fprintf(w, "%s: %s after %s of warm-up, %s, %s\n%s\n\n", r.Game, counted(r.Frames, "frame"), grouped(r.Warmup),
		counted(r.Entities, "entity"), counted(r.DrawCalls, "draw call"), r.conditions(true))
	row := func(name, stage string, s stats) []string {
		allocs, bytes := "-", "-"
		if s.Allocs != nil {
			allocs, bytes = amount(*s.Allocs), amount(*s.Bytes)
		}
		return []string{
			name, stage, grouped(s.Runs), duration(s.Median), duration(s.P99), duration(s.Worst),
			allocs, bytes, share(s.Total, r.Frame.Total),
		}
	}
	rows := [][]string{{"system", "stage", "runs", "median", "p99", "worst", "allocs", "bytes", "share"}}
	var folded fold
	for _, s := range r.Systems {
		if !all && r.idle(s.Name) {
			folded.add(s.Total)
			continue
		}
		rows = append(rows, append(row(s.Name, s.Stage, s.stats), bar(s.Total, r.Frame.Total)))
	}
	if folded.systems > 0 {
		rows = append(rows, []string{folded.label(), "", "", "", "", "", "0", "0", share(folded.total, r.Frame.Total), bar(folded.total, r.Frame.Total)})
	}
	writeColumns(w, "llrrrrrrrb", append(rows, nil, row(wholeFrame, "", r.Frame)))
	fmt.Fprint(w, folded.hint())
	r.writeUnexplained(w)
	PrintScriptSystems(w, r.Scripts)
	if r.GC.Cycles == 0 {
		fmt.Fprint(w, "\nGC: no cycles, no pauses\n")
		return
	}
	fmt.Fprintf(w, "\nGC: %s, pauses of %s in all and %s at worst\n",
		counted(r.GC.Cycles, "cycle"), duration(r.GC.PauseTotal), duration(r.GC.PauseWorst))
}

// conditions names what the times depend on, apart from the game.
func (r *report) conditions(withWorkers bool) string {
	parts := []string{r.Machine.String()}
	if withWorkers {
		parts = append(parts, counted(r.Workers, "worker"))
	}
	return strings.Join(append(parts, r.kernels(), r.renderer()), ", ")
}

func (r *report) kernels() string {
	if r.SIMD {
		return "vector kernels"
	}
	return "scalar kernels"
}

func (r *report) renderer() string {
	if r.Renderer == "" {
		return "headless"
	}
	return r.Renderer
}

// writeColumns aligns each column to the left or right, as its letter in align
// says; b is a last column of bars. A nil row is a rule, and one is drawn under the first row.
func writeColumns(w io.Writer, align string, rows [][]string) {
	const gap = "  "
	widths := make([]int, len(align))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range append([][]string{rows[0], nil}, rows[1:]...) {
		var line strings.Builder
		for i, width := range widths {
			switch {
			case align[i] == 'b':
				line.WriteString(strings.Join(row[min(i, len(row)):], ""))
			case row == nil:
				line.WriteString(strings.Repeat("-", width))
			case align[i] == 'l':
				fmt.Fprintf(&line, "%-*s", width, row[i])
			default:
				fmt.Fprintf(&line, "%*s", width, row[i])
			}
			line.WriteString(gap)
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
}

// duration gives three significant digits.
func duration(d time.Duration) string {
	value, units := float64(d), []string{"ns", "µs", "ms", "s"}
	for value >= 999.5 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	decimals := 0
	switch {
	case units[0] == "ns":
	case value < 9.995:
		decimals = 2
	case value < 99.95:
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64) + " " + units[0]
}

func share(part, whole time.Duration) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}

// bar lets the eye find the costly systems in a long list.
func bar(part, whole time.Duration) string {
	const cells = 20
	return strings.Repeat("#", int(cells*min(part, whole)/max(whole, 1)))
}

// amount shows a mean count, and never rounds a rare event away.
func amount(mean float64) string {
	switch {
	case mean == 0 || mean >= 9.95:
		return grouped(int(mean + 0.5))
	case mean < 0.05:
		return "<0.1"
	}
	return strings.TrimSuffix(strconv.FormatFloat(mean, 'f', 1, 64), ".0")
}

func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func counted(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return grouped(n) + " " + noun
}
