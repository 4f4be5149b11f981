package skin

import (
	"sort"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/text"
)

// Text is something to write.
type Text struct {
	String string
	Markup bool // tags such as [colour='FFFF0000'] are obeyed. Never set it for what a player wrote.
}

// Lettering is how a widget's text is written, beside its font and colour.
type Lettering struct {
	Outline       float32 // pixels round each letter
	OutlineColour uint32
	// Ellipsis ends a line that is too wide for its box in dots, and keeps the first of too many lines in view.
	Ellipsis bool
}

// Span colours the bytes of a text from Start up to End.
type Span struct {
	Start, End int
	Colour     uint32
}

// Wraps reports whether a horizontal formatting breaks lines at the width of its box.
func Wraps(horz cegui.Format) bool { return horz >= cegui.WrapStart }

// Measure returns the size of a text, wrapped at a width unless that is 0.
func (f *Font) Measure(t Text, width float32) geom.Vec2 {
	if m := f.marked(t, width); m != nil {
		if m.rows != nil {
			return m.size
		}
		t.String = m.plain
	}
	l := f.Shape(t.String, width)
	return geom.V2(l.Width*f.Em.X, float32(len(l.Lines))*f.Height)
}

// textOf returns what a text component writes. Only what the look itself spells is markup for certain.
func (r reader) textOf(c *cegui.TextComponent) (Text, *Font) {
	name := c.Font
	if c.FontProperty != "" {
		name = r.property(c.Pos, r.subject, c.FontProperty)
	}
	font := r.look.library.fontAt(c.Pos, name, r.subject.Font())
	if own := r.subject.Font(); own != nil && font != own {
		font = font.Sized(own.pixels)
	}
	switch {
	case c.TextProperty != "" && c.TextProperty != "Text":
		return Text{String: r.property(c.Pos, r.subject, c.TextProperty)}, font
	case c.Text != "" && c.TextProperty == "":
		return Text{String: c.Text, Markup: true}, font
	}
	return r.subject.Caption(), font
}

// share returns how much of the spare room lies before something that is so formatted.
func share(format cegui.Format) float32 {
	switch format {
	case cegui.Centre, cegui.WrapCentre:
		return 0.5
	case cegui.End, cegui.WrapEnd:
		return 1
	}
	return 0
}

// Text writes a text formatted within a box, which does not cut it. The font may be nil for the default.
func (p *Painter) Text(t Text, font *Font, box Rect, horz, vert cegui.Format, colours Corners) {
	if t.String == "" {
		return
	}
	if font == nil {
		font = p.screen.library.DefaultFont()
	}
	var width float32
	if Wraps(horz) {
		width = max(box.Width(), 1)
	}
	in := ink{colours: colours, tints: true}
	if m := font.marked(t, width); m != nil {
		if m.rows != nil {
			p.rows(m, box, horz, vert, colours)
			return
		}
		t.String, in.spans = m.plain, m.spans
	}
	lines := font.Shape(t.String, width).Lines
	top := box.Min.Y + (box.Height()-float32(len(lines))*font.Height)*share(vert)
	if p.Lettering.Ellipsis && len(lines) > 1 {
		top = max(top, box.Min.Y)
	}
	first := int(geom.Clamp((p.clip.Min.Y-top)/font.Height-1, 0, float32(len(lines))))
	for i := first; i < len(lines); i++ {
		spare := box.Width() - lines[i].Width*font.Em.X
		at := geom.V2(box.Min.X+spare*share(horz), top+float32(i)*font.Height)
		if at.Y-font.Height > p.clip.Max.Y {
			break
		}
		in.source, in.perSpace = t.String, 0
		if p.Lettering.Ellipsis && spare < -1 && p.elided(font, lines[i], geom.V2(box.Min.X, at.Y), box.Width(), &in) {
			continue
		}
		if glyphs := lines[i].Glyphs; len(glyphs) > 1 && spare > 0 &&
			(horz == cegui.Justified || horz == cegui.WrapJustified && !endsParagraph(t.String, lines, i)) {
			if spaces := spacesBetween(t.String, glyphs[0], glyphs[len(glyphs)-1]); spaces > 0 {
				in.perSpace = spare / spaces
			}
		}
		p.line(font, &lines[i], at, &in)
	}
}

// elided draws as much of a line as fits a width together with dots, unless that is nothing.
func (p *Painter) elided(font *Font, line text.Line, at geom.Vec2, width float32, in *ink) bool {
	dots, glyphs := &font.Shape("...", 0).Lines[0], line.Glyphs
	room := width/font.Em.X - dots.Width
	if room <= 0 || len(glyphs) < 2 {
		return false
	}
	dotsAt := at
	if last := len(glyphs) - 1; glyphs[0].Cluster > glyphs[last].Cluster { // it ends on the left
		n := last
		for n > 0 && line.Width-glyphs[n-1].X <= room {
			n--
		}
		at.X += width - line.Width*font.Em.X
		line.Glyphs, dotsAt.X = glyphs[n:], at.X+(glyphs[n].X-dots.Width)*font.Em.X
	} else {
		n := 0
		for n < last && glyphs[n+1].X <= room {
			n++
		}
		for n > 0 && glyphs[n-1].Cluster == glyphs[n].Cluster {
			n--
		}
		if n == 0 {
			return false
		}
		line.Glyphs, dotsAt.X = glyphs[:n], at.X+glyphs[n].X*font.Em.X
	}
	p.line(font, &line, at, in)
	p.line(font, dots, dotsAt, &ink{colours: in.colours})
	return true
}

func between(s string, a, b text.Glyph) string {
	return s[min(a.Cluster, b.Cluster):max(a.Cluster, b.Cluster)]
}

func spacesBetween(s string, a, b text.Glyph) float32 {
	return float32(strings.Count(between(s, a, b), " "))
}

// endsParagraph reports whether a line that has glyphs is the last before a line break or the end.
func endsParagraph(s string, lines []text.Line, i int) bool {
	return i+1 == len(lines) || len(lines[i+1].Glyphs) == 0 ||
		strings.Contains(between(s, lines[i].Glyphs[0], lines[i+1].Glyphs[0]), "\n")
}

// ink says how the glyphs of a line are coloured and spread.
type ink struct {
	colours  Corners
	spans    []Span
	tints    bool // the spans multiply the colours, and do not replace them
	source   string
	perSpace float32
}

func (in *ink) at(cluster int) Corners {
	i := sort.Search(len(in.spans), func(i int) bool { return in.spans[i].End > cluster })
	switch {
	case i == len(in.spans) || in.spans[i].Start > cluster:
		return in.colours
	case in.tints:
		return Modulate(in.colours, Solid(in.spans[i].Colour))
	}
	return Solid(in.spans[i].Colour)
}

// Line draws one line of [Font.Shape] with its top left corner at a place. Spans, which are in order and do not
// overlap, give other colours to parts of the text that was shaped.
func (p *Painter) Line(font *Font, line *text.Line, at geom.Vec2, colours Corners, spans []Span) {
	p.line(font, line, at, &ink{colours: colours, spans: spans})
}

func (p *Painter) line(font *Font, line *text.Line, at geom.Vec2, in *ink) {
	if l := p.Lettering; l.Outline > 0 && font.Face != nil {
		under := ink{colours: Modulate(Solid(l.OutlineColour), Solid(in.colours[0]|0xFFFFFF)), source: in.source, perSpace: in.perSpace}
		p.glyphs(font, line, at, &under, l.Outline*p.density)
	}
	p.glyphs(font, line, at, in, 0)
}

// glyphs draws a line once, grown by so many of the screen's pixels.
func (p *Painter) glyphs(font *Font, line *text.Line, at geom.Vec2, in *ink, grown float32) {
	clip, em := p.device(p.clip), font.Em.Mul(p.density)
	// A line starts on a whole pixel, so that equal words look equal wherever they are.
	origin := geom.V2(snap(at.X*p.density), snap((at.Y+font.Baseline)*p.density))
	reach := 3 * max(font.Height*p.density, em.X)
	if origin.Y+reach < clip.Min.Y || origin.Y-reach > clip.Max.Y {
		return
	}
	for i, g := range line.Glyphs {
		if in.perSpace > 0 && i > 0 {
			origin.X += spacesBetween(in.source, line.Glyphs[i-1], g) * in.perSpace * p.density
		}
		pen := geom.V2(origin.X+g.X*em.X, origin.Y+g.Y*em.Y)
		if !(pen.X+reach > clip.Min.X && pen.X-reach < clip.Max.X) {
			continue
		}
		colours := in.at(int(g.Cluster))
		if g.Face == nil {
			p.bitmap(font.Bitmaps[rune(g.ID)].Image, pen, em, colours)
		} else if c := p.screen.atlas.Glyph(&line.Glyphs[i], em, pen, grown); c.Page != nil {
			p.addWithin(quad{box: Rect{c.Min, c.Max}, from: Rect{c.From, c.To}, colours: colours, flags: drawlist.CoverageOnly}, c.Page, clip)
		}
	}
}

func (p *Painter) bitmap(img *Image, pen, em geom.Vec2, colours Corners) {
	if img == nil || img.Texture == nil {
		return
	}
	corner := geom.V2(snap(pen.X+img.NativeOffset.X*em.X), snap(pen.Y+img.NativeOffset.Y*em.Y))
	size := geom.V2(snap(img.NativeSize.X*em.X), snap(img.NativeSize.Y*em.Y))
	p.add(quad{box: At(corner, size), from: img.Source, colours: colours}, img.Texture)
}
