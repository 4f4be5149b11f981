package edits

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
)

// maxNotes is how many notes an area keeps, and maxNoteLength how many code points of each.
const maxNotes, maxNoteLength = 1000, 300

// A note marks the paragraph that holds an offset.
type note struct {
	at   int
	text string
	argb uint32
}

// AddNote marks a paragraph, counted from 1, and shows the first line of a message after it.
func (a *Area) AddNote(line int, text string, argb uint32) {
	if len(a.notes) < maxNotes {
		start, _ := a.page.bounds(min(max(line, 1), a.Lines()) - 1)
		text, _, _ = strings.Cut(text, "\n")
		a.notes = append(a.notes, note{start, first(text, maxNoteLength), argb})
		a.w.Repaint()
	}
}

// ClearNotes undoes AddNote.
func (a *Area) ClearNotes() {
	if a.notes != nil {
		a.notes = nil
		a.w.Repaint()
	}
}

func (a *Area) moveNotes(at, removed, inserted int) {
	for i := range a.notes {
		if n := &a.notes[i]; n.at >= at+removed {
			n.at += inserted - removed
		} else {
			n.at = min(n.at, at)
		}
	}
}

func (a *Area) paintNotes(p *skin.Painter) {
	if len(a.notes) == 0 {
		return
	}
	const wash, bar = 0x26ffffff, 3
	page, left, y := &a.page, a.view.Min.X-a.gutter(), a.top()
	p.Clip(skin.R(left, a.view.Min.Y, a.view.Max.X, a.view.Max.Y))
	for i, s := range a.shown {
		start, end := page.bounds(page.top.paragraph + i)
		below := y + float32(page.guess(page.top.paragraph+i))
		if k := slices.IndexFunc(a.notes, func(n note) bool { return n.at >= start && n.at <= end }); k >= 0 {
			n, font := a.notes[k], page.font
			p.Fill(skin.R(left, y, a.view.Max.X, below), skin.Solid(n.argb&wash))
			if a.numbered {
				p.Fill(skin.R(left, y, left+bar, below), skin.Solid(n.argb))
			}
			x := a.left() + s.layout.Lines[len(s.layout.Lines)-1].Width*font.Em.X + 2*font.Height
			at := geom.V2(max(x, a.view.Min.X), below-float32(page.spacing()))
			p.Line(font, &font.Shape(n.text, 0).Lines[0], a.lettersAt(at), skin.Solid(n.argb), nil)
		}
		y = below
	}
}
