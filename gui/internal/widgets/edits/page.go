package edits

import (
	"slices"
	"sort"
	"strings"

	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/text"
)

// A paragraph is what lies between two line breaks. It takes one row, or more if it wraps.
type paragraph struct {
	start    int32
	rows     int32   // a guess from its length, until it is measured
	width    float32 // 0 until it is measured
	measured bool
	state    int // the highlighter's, at its start
}

// A spot is a height in the text: so many pixels below the top of a paragraph.
type spot struct {
	paragraph int
	y         float64
}

func (s spot) before(t spot) bool {
	return s.paragraph < t.paragraph || s.paragraph == t.paragraph && s.y < t.y
}

// style is all that the shape of paragraphs depends on.
type style struct {
	font    *skin.Font
	version uint64  // of the font's library
	width   float32 // to wrap at, or 0
	gap     float32 // between rows, beyond the font's own
}

func (s style) spacing() float64 { return float64(max(skin.Round(s.font.Spacing+s.gap), 1)) }

// A page knows the rows of a long text, but shapes only the paragraphs that are asked for. As the view is held
// by a paragraph, not by a height, it stays still when guesses are corrected.
type page struct {
	style
	text       string
	paragraphs []paragraph
	top        spot // of the view

	counted   bool // the three below are right
	rows      int
	rowsAbove int // top's paragraph
	widest    float32
}

// replace follows an edit of so many bytes, and returns the first paragraph that it touched.
func (p *page) replace(now string, at, removed, inserted int) int {
	first, last := p.at(at), p.at(at+removed)
	var added []paragraph
	for from, end := at, at+inserted; ; {
		n := strings.IndexByte(now[from:end], '\n')
		if n < 0 {
			break
		}
		from += n + 1
		added = append(added, paragraph{start: int32(from)})
	}
	for i := last + 1; i < len(p.paragraphs); i++ {
		p.paragraphs[i].start += int32(inserted - removed)
	}
	p.paragraphs = slices.Replace(p.paragraphs, first+1, last+1, added...)
	p.paragraphs[first].measured = false
	if p.top.paragraph > last {
		p.top.paragraph += len(added) - (last - first)
	} else if p.top.paragraph > first {
		p.top = spot{paragraph: first}
	}
	p.text, p.counted = now, false
	return first
}

// at returns the paragraph that holds an offset.
func (p *page) at(offset int) int {
	return sort.Search(len(p.paragraphs)-1, func(i int) bool { return int(p.paragraphs[i+1].start) > offset })
}

func (p *page) bounds(i int) (start, end int) {
	if end = len(p.text); i+1 < len(p.paragraphs) {
		end = int(p.paragraphs[i+1].start) - 1
	}
	return int(p.paragraphs[i].start), end
}

func (p *page) textOf(i int) string {
	start, end := p.bounds(i)
	return p.text[start:end]
}

// restyle brings the counts up to date. It costs a little for each paragraph, but only after a change.
func (p *page) restyle(s style) {
	changed := s != p.style
	if p.counted && !changed {
		return
	}
	p.style, p.counted, p.rows, p.widest = s, true, 0, 0
	var rowsPerByte float32
	if s.width > 0 {
		rowsPerByte = s.font.Extent("n") / s.width
	}
	longest, most := 0, 0
	for i := range p.paragraphs {
		q := &p.paragraphs[i]
		start, end := p.bounds(i)
		if changed || !q.measured {
			q.rows, q.width, q.measured = 1+int32(float32(end-start)*min(rowsPerByte, 1)), 0, false
		}
		if i == p.top.paragraph {
			p.rowsAbove = p.rows
		}
		if end-start > most {
			longest, most = i, end-start
		}
		if p.rows += int(q.rows); q.width > p.widest {
			p.widest = q.width
		}
	}
	if s.width == 0 {
		p.height(longest)
	}
}

// layout shapes a paragraph, which corrects the counts.
func (p *page) layout(i int) *text.Layout {
	l, q := p.font.ShapeCells(p.textOf(i), p.width), &p.paragraphs[i]
	more := len(l.Lines) - int(q.rows)
	if p.rows += more; i < p.top.paragraph {
		p.rowsAbove += more
	}
	q.rows, q.width, q.measured = int32(len(l.Lines)), l.Width*p.font.Em.X, true
	p.widest = max(p.widest, q.width)
	return l
}

// height returns a paragraph's true height.
func (p *page) height(i int) float64 {
	if !p.paragraphs[i].measured {
		p.layout(i)
	}
	return p.guess(i)
}

func (p *page) guess(i int) float64 { return float64(p.paragraphs[i].rows) * p.spacing() }

// settle returns the same spot as counted from the paragraph that it is in, going by the given heights. Beyond
// the ends of the text it stays outside the first or last.
func (p *page) settle(s spot, height func(int) float64) spot {
	for s.y < 0 && s.paragraph > 0 {
		s.paragraph--
		s.y += height(s.paragraph)
	}
	for s.paragraph+1 < len(p.paragraphs) && s.y >= height(s.paragraph) {
		s.y -= height(s.paragraph)
		s.paragraph++
	}
	return s
}

// from returns the spot that is some pixels below another.
func (p *page) from(s spot, down float64) spot {
	return p.settle(spot{s.paragraph, s.y + down}, p.height)
}

func (p *page) end() spot {
	last := len(p.paragraphs) - 1
	return spot{last, p.height(last)}
}

func (p *page) setTop(s spot) {
	for i := p.top.paragraph; i < s.paragraph; i++ {
		p.rowsAbove += int(p.paragraphs[i].rows)
	}
	for i := s.paragraph; i < p.top.paragraph; i++ {
		p.rowsAbove -= int(p.paragraphs[i].rows)
	}
	p.top = spot{s.paragraph, max(s.y, 0)}
}

// position returns how far down the view is, as a scroll bar has it.
func (p *page) position() float64 { return float64(p.rowsAbove)*p.spacing() + p.top.y }
