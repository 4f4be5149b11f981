package edits

import (
	"slices"
	"sort"

	"github.com/carina-engine/carina/gui/internal/skin"
)

// A Highlighter appends the spans of one paragraph, in order and in its own bytes. It gets the state that it
// returned for the paragraph before, or 0.
type Highlighter func(spans []skin.Span, paragraph string, state int) ([]skin.Span, int)

// colours holds the colours of an Area's text.
type colours struct {
	highlighter Highlighter
	lexed       int         // the last paragraph whose state is right
	marks       []skin.Span // of the whole text, in order; they lie over the highlighter's
	spans       []skin.Span // of the paragraphs in view
	scratch     []skin.Span
}

// SetHighlighter sets the function that colours paragraphs as they come into view, or nil.
func (a *Area) SetHighlighter(h Highlighter) {
	a.highlighter, a.lexed = h, 0
	a.refresh()
}

// SetColour colours the text between two indexes. The colour moves with the text as that is edited.
func (a *Area) SetColour(start, end int, argb uint32) {
	a.mark(skin.Span{Start: a.offset(start), End: a.offset(end), Colour: argb})
	a.refresh()
}

// ClearColours undoes SetColour.
func (a *Area) ClearColours() {
	a.marks = nil
	a.refresh()
}

// within returns the marks that reach into some bytes.
func (c *colours) within(start, end int) (from, to int) {
	from = sort.Search(len(c.marks), func(i int) bool { return c.marks[i].End > start })
	return from, max(from, sort.Search(len(c.marks), func(i int) bool { return c.marks[i].Start >= end }))
}

func (c *colours) mark(s skin.Span) {
	if s.Start < s.End {
		from, to := c.within(s.Start, s.End)
		c.scratch = painted(c.scratch[:0], c.marks[from:to], s)
		c.marks = slices.Replace(c.marks, from, to, c.scratch...)
	}
}

// replace follows an edit that starts in a paragraph. What is inserted within a mark takes its colour.
func (c *colours) replace(at, removed, inserted, paragraph int) {
	c.lexed = min(c.lexed, paragraph)
	from, _ := c.within(at, at)
	kept := c.marks[:from]
	for _, m := range c.marks[from:] {
		if m.Start >= at {
			m.Start = max(m.Start-removed, at) + inserted
		}
		if m.End > at+removed {
			m.End += inserted - removed
		} else {
			m.End = at
		}
		if m.Start < m.End {
			kept = append(kept, m)
		}
	}
	c.marks = kept
}

// add appends a paragraph's spans, and returns where they are.
func (c *colours) add(p *page, i int) (from, to int) {
	from = len(c.spans)
	for at := min(c.lexed, i); c.highlighter != nil && at <= i; at++ {
		var state int
		if c.spans, state = c.highlighter(c.spans[:from], p.textOf(at), p.paragraphs[at].state); at+1 < len(p.paragraphs) {
			p.paragraphs[at+1].state, c.lexed = state, max(c.lexed, at+1)
		}
	}
	start, end := p.bounds(i)
	first, last := c.within(start, end)
	for _, m := range c.marks[first:last] {
		m.Start, m.End = m.Start-start, m.End-start
		if n := len(c.spans); n == from || c.spans[n-1].End <= m.Start {
			c.spans = append(c.spans, m)
			continue
		}
		c.scratch = painted(c.scratch[:0], c.spans[from:], m)
		c.spans = append(c.spans[:from], c.scratch...)
	}
	return from, len(c.spans)
}
