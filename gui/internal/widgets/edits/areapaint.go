package edits

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/text"
)

// Paint implements [ui.Painter].
func (a *Area) Paint(p *skin.Painter) {
	a.frame(p, true)
	font := a.page.font
	if font == nil || a.page.top.paragraph+len(a.shown) > a.Lines() {
		return // it has not been arranged
	}
	a.paintMargin(p)
	a.paintNotes(p)
	p.Clip(a.view)
	spacing := float32(a.page.spacing())
	if a.text == "" && a.placeholder != "" {
		lines := font.Shape(a.placeholder, a.view.Width()).Lines
		for i := range lines {
			p.Line(font, &lines[i], a.lettersAt(a.view.Min.Add(geom.V2(0, float32(i)*spacing))), a.faint("PlaceholderColour"), nil)
		}
	}
	name, _ := a.w.Property("SelectionBrushImage")
	brush, ink, y := a.w.Context().Library().Image(name), a.ink(), a.top()
	from, to := a.selection()
	for i, s := range a.shown {
		start, end := a.page.bounds(a.page.top.paragraph + i)
		a.scratch = painted(a.scratch[:0], a.spans[s.from:s.to], a.selectedSpan(from-start, to-start))
		caretRow := -1
		if a.caret.offset >= start && a.caret.offset <= end {
			caretRow = s.layout.LineAt(a.caret.offset-start, a.caret.upstream)
		}
		for n := range s.layout.Lines {
			if row := &s.layout.Lines[n]; y+spacing > a.view.Min.Y && y < a.view.Max.Y {
				at := geom.V2(a.left()+a.indentOf(row), y)
				a.paintSelection(p, row, at, brush, from-start, to-start, n+1 == len(s.layout.Lines))
				p.Line(font, row, a.lettersAt(at), ink, a.scratch)
				if n == caretRow {
					a.paintCaret(p, at.Add(geom.V2(row.X(a.caret.offset-start)*font.Em.X, 0)))
				}
			}
			y += spacing
		}
	}
}

// top returns where the first paragraph in view starts.
func (a *Area) top() float32 { return a.view.Min.Y - skin.Round(float32(a.page.top.y)) }

// lettersAt centres the letters in the row that starts at a place.
func (a *Area) lettersAt(row geom.Vec2) geom.Vec2 {
	return geom.V2(row.X, row.Y+(float32(a.page.spacing())-a.page.font.Height)/2)
}

// paintMargin draws the lines' numbers, and marks the caret's line if they are numbered.
func (a *Area) paintMargin(p *skin.Painter) {
	if !a.numbered {
		return
	}
	page, left := &a.page, a.view.Min.X-a.gutter()
	p.Clip(skin.R(left, a.view.Min.Y, a.view.Max.X, a.view.Max.Y))
	y, right, current := a.top(), a.view.Min.X-page.font.Extent("0"), page.at(a.caret.offset)
	for i, s := range a.shown {
		height, ink := float32(page.guess(page.top.paragraph+i)), a.faint("LineNumberColour")
		if page.top.paragraph+i == current && a.w.Focused() {
			ink = a.ink()
			p.Fill(skin.R(left, y, a.view.Max.X, y+height), a.w.ColourProperty("CurrentLineColour", ink[0]&0x10ffffff))
		}
		p.Line(page.font, &s.number.Lines[0], a.lettersAt(geom.V2(right-s.number.Width*page.font.Em.X, y)), ink, nil)
		y += height
	}
}

// paintSelection marks a row's selected bytes, and the line break after it.
func (a *Area) paintSelection(p *skin.Painter, row *text.Line, at geom.Vec2, brush *skin.Image, from, to int, last bool) {
	if from == to || to <= row.Start || from > row.End {
		return
	}
	font := a.page.font
	mark := func(left, right float32) {
		a.highlight(p, skin.R(at.X+left, at.Y, at.X+right, at.Y+float32(a.page.spacing())), brush)
	}
	for left, right := range row.Stretches(from, to) {
		mark(left*font.Em.X, right*font.Em.X)
	}
	if width := font.Height / 3; last && to > row.End && row.RightToLeft {
		mark(-width, 0)
	} else if last && to > row.End {
		mark(row.Width*font.Em.X, row.Width*font.Em.X+width)
	}
}

func (a *Area) paintCaret(p *skin.Painter, at geom.Vec2) {
	width := a.caretWidth(a.view)
	if a.wrap { // spaces may hang over the edge
		at.X = geom.Clamp(at.X, a.view.Min.X, a.view.Max.X-width)
	}
	a.drawCaret(p, skin.At(at, geom.V2(width, float32(a.page.spacing()))))
}
