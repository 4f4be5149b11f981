package skin

import (
	"cmp"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/text"
)

// keptMarkup is how many laid out texts with markup a library remembers.
const keptMarkup = 2048

type markedKey struct {
	text  string
	font  *Font
	width float32
}

// marked is markup that has been laid out. With nothing but colours it is a plain text and spans, which is
// shaped as a whole. With fonts, images or padding it is rows of boxes, which run from left to right.
type marked struct {
	plain string
	spans []Span
	rows  []row
	size  geom.Vec2
}

type row struct {
	boxes []box
	size  geom.Vec2
}

// box is a word or an image in a row.
type box struct {
	*piece
	line    *text.Line // nil for an image
	x       float32
	content geom.Vec2
}

func (b *box) height() float32 { return b.padding.Min.Y + b.content.Y + b.padding.Max.Y }

// marked lays out a text's markup. It returns nil if there is none.
func (f *Font) marked(t Text, width float32) *marked {
	if !t.Markup || !strings.ContainsAny(t.String, `[\`) {
		return nil
	}
	if !(width > 0) {
		width = 0
	}
	l, key := f.library, markedKey{t.String, f, width}
	m := l.marked[key]
	if m == nil {
		if len(l.marked) >= keptMarkup {
			clear(l.marked)
		}
		pieces := parseMarkup(t.String, f)
		if m = coloured(pieces, f); m == nil {
			m = flow(pieces, f, width)
			var plain strings.Builder
			for _, p := range pieces {
				plain.WriteString(p.text)
			}
			m.plain = plain.String()
		}
		l.marked[key] = m
	}
	return m
}

// Plain returns the letters that a text shows, without its tags and escapes.
func (f *Font) Plain(t Text) string {
	if m := f.marked(t, 0); m != nil {
		return m.plain
	}
	return t.String
}

// coloured joins pieces that differ only in colour. For others it returns nil.
func coloured(pieces []piece, font *Font) *marked {
	var m marked
	var plain strings.Builder
	for _, p := range pieces {
		if p.image != nil || p.font != font || p.padding != (Rect{}) {
			return nil
		}
		m.spans = append(m.spans, Span{plain.Len(), plain.Len() + len(p.text), p.colour})
		plain.WriteString(p.text)
	}
	m.plain = plain.String()
	return &m
}

// flower breaks pieces into rows.
type flower struct {
	marked
	width float32
	row   row
	pen   float32
}

func flow(pieces []piece, font *Font, width float32) *marked {
	f := flower{width: width}
	for i := range pieces {
		p := &pieces[i]
		f.pen += p.padding.Min.X
		if p.image != nil {
			size := geom.V2(cmp.Or(p.imageSize.X, p.image.Size.X), cmp.Or(p.imageSize.Y, p.image.Size.Y))
			f.put(box{piece: p, content: size}, size.X)
		}
		for line := range strings.Lines(p.text) {
			words, broken := strings.CutSuffix(line, "\n")
			f.write(p, words)
			if broken {
				f.endRow(p.font.Height)
			}
		}
		f.pen += p.padding.Max.X
		if p.padding.Max.X != 0 && len(f.row.boxes) > 0 {
			f.row.size.X += p.padding.Max.X
		}
	}
	f.endRow(font.Height)
	return &f.marked
}

func (f *flower) write(p *piece, s string) {
	put := func(word string) {
		l := p.font.Shape(word, 0)
		size := geom.V2(p.font.Extent(strings.TrimRight(word, " ")), p.font.Height)
		f.put(box{piece: p, line: &l.Lines[0], content: size}, l.Width*p.font.Em.X)
	}
	if f.width == 0 {
		put(s)
		return
	}
	for word := range text.Words(s) {
		put(word)
	}
}

// put adds a box, on a new row if it does not fit, and moves the pen on.
func (f *flower) put(b box, advance float32) {
	const slack = 0.01 // lets a text fit the width that it was measured to have
	if f.width > 0 && len(f.row.boxes) > 0 && b.content.X > 0 && f.pen+b.content.X > f.width+slack {
		f.endRow(0)
	}
	b.x, f.pen = f.pen, f.pen+advance
	f.row.boxes, f.row.size = append(f.row.boxes, b), geom.V2(b.x+b.content.X, max(f.row.size.Y, b.height()))
}

func (f *flower) endRow(heightIfEmpty float32) {
	if len(f.row.boxes) == 0 {
		f.row.size.Y = heightIfEmpty
	}
	f.rows, f.size = append(f.rows, f.row), geom.V2(max(f.size.X, f.row.size.X), f.size.Y+f.row.size.Y)
	f.row, f.pen = row{}, 0
}

func (p *Painter) rows(m *marked, area Rect, horz, vert cegui.Format, colours Corners) {
	top := area.Min.Y + (area.Height()-m.size.Y)*share(vert)
	for _, r := range m.rows {
		left := area.Min.X + (area.Width()-r.size.X)*share(horz)
		for i := range r.boxes {
			b := &r.boxes[i]
			at := geom.V2(left+b.x, top+(r.size.Y-b.height())*share(b.align)+b.padding.Min.Y)
			if tinted := Modulate(colours, Solid(b.colour)); b.line != nil {
				p.Line(b.font, b.line, at, tinted, nil)
			} else {
				p.Image(b.image, At(at, b.content), tinted)
			}
		}
		top += r.size.Y
	}
}
