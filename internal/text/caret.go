package text

import (
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/segmenter"
	"github.com/go-text/typesetting/shaping"
)

// Cell is the room of what a reader takes for one character. The letters of a ligature share its width.
type Cell struct {
	Start, End  int32 // in bytes of the text
	Left, Right float32
	RightToLeft bool
}

// edges returns where the cell starts and ends, in the order of reading.
func (c *Cell) edges() (leading, trailing float32) {
	if c.RightToLeft {
		return c.Right, c.Left
	}
	return c.Left, c.Right
}

// X returns where the caret stands before the byte at an offset, or after the line's last.
func (l *Line) X(offset int) float32 {
	var x float32
	for i := range l.Cells {
		c := &l.Cells[i]
		leading, trailing := c.edges()
		// Where the direction changes, the caret stays by the character before it, which was just typed.
		if int(c.Start) < offset && offset <= int(c.End) {
			return trailing
		} else if int(c.Start) >= offset && (int(c.Start) == offset || i == 0) {
			x = leading
		}
	}
	return x
}

// Offset returns the place of the caret that a click at x asks for.
func (l *Line) Offset(x float32) int {
	c := l.CellAt(x)
	if c == nil {
		return l.Start
	} else if x < (c.Left+c.Right)/2 != c.RightToLeft {
		return int(c.Start)
	}
	return int(c.End)
}

// CellAt returns the cell nearest to x, or nil if the line is empty.
func (l *Line) CellAt(x float32) *Cell {
	if len(l.Cells) == 0 {
		return nil
	}
	return &l.Cells[sort.Search(len(l.Cells)-1, func(i int) bool { return l.Cells[i].Right > x })]
}

// Stretches yields the left and right edges of each stretch of the line that shows bytes from start up to end.
// In text of both directions there may be several.
func (l *Line) Stretches(start, end int) iter.Seq2[float32, float32] {
	return func(yield func(left, right float32) bool) {
		first := -1
		for i := range len(l.Cells) + 1 {
			inside := i < len(l.Cells) && int(l.Cells[i].Start) >= start && int(l.Cells[i].Start) < end
			if inside && first < 0 {
				first = i
			} else if !inside && first >= 0 {
				if !yield(l.Cells[first].Left, l.Cells[i-1].Right) {
					return
				}
				first = -1
			}
		}
	}
}

// LineAt returns the index of the line that the caret is in. Where a line wraps, one offset is both the end of
// that line and the start of the next: upstream chooses the former.
func (l *Layout) LineAt(offset int, upstream bool) int {
	return sort.Search(len(l.Lines)-1, func(i int) bool {
		next := l.Lines[i+1].Start
		return offset < next || upstream && offset == next && offset == l.Lines[i].End
	})
}

// unbounded is the end of a paragraph's last cell until bound is called.
const unbounded = math.MaxInt32

// bound makes the lines of a paragraph cover all of its bytes.
func bound(lines []Line, start, end int) {
	for i := len(lines) - 1; i >= 0; i-- {
		line := &lines[i]
		line.Start, line.End = end, end
		for j := range line.Cells {
			c := &line.Cells[j]
			c.End, line.Start = min(c.End, int32(end)), min(line.Start, int(c.Start))
		}
		end = line.Start
	}
	lines[0].Start = start
}

// cellMaker turns the shaper's clusters into cells.
type cellMaker struct {
	segmenter segmenter.Segmenter
	offsets   []int32 // of each letter
	ends      []int32 // of the character that starts with each letter, or 0 if none does
}

func (m *cellMaker) begin(letters []rune, offsets []int32) {
	m.offsets = offsets
	m.ends = append(m.ends[:0], make([]int32, len(letters))...)
	last := 0
	for at := range characters(&m.segmenter, letters) {
		// The spaces that stand for one tab have one offset.
		if offsets[at] != offsets[last] {
			m.ends[last], last = offsets[at], at
		}
	}
	m.ends[last] = unbounded
}

func (m *cellMaker) fill(line *Line, runs shaping.Line) {
	letters := 0
	for _, run := range runs {
		letters += run.Runes.Count
	}
	cells, pen := make([]Cell, 0, letters), 0
	for _, run := range runs {
		backwards, left := run.Direction.Progression() == di.TowardTopLeft, pen
		for i, g := range run.Glyphs {
			if pen += int(g.Advance); i+1 < len(run.Glyphs) && run.Glyphs[i+1].TextIndex() == g.TextIndex() {
				continue
			}
			first := len(cells)
			for at := g.TextIndex(); at < min(g.TextIndex()+g.RunesCount(), len(m.ends)); at++ {
				if m.ends[at] != 0 {
					cells = append(cells, Cell{Start: m.offsets[at], End: m.ends[at], RightToLeft: backwards})
				}
			}
			added := cells[first:]
			if backwards {
				slices.Reverse(added)
			}
			edge := func(i int) float32 { return float32(left+(pen-left)*i/len(added)) / em }
			for i := range added {
				added[i].Left, added[i].Right = edge(i), edge(i+1)
			}
			switch {
			case len(added) == 0 && backwards: // the rest of a character that is still to come
				continue
			case len(added) == 0 && first > 0:
				cells[first-1].Right = float32(pen) / em
			}
			left = pen
		}
	}
	line.Cells = cells
}
