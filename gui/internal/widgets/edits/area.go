package edits

import (
	"math"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
	"github.com/carina-engine/carina/internal/text"
)

// MaxAreaLength is the most code points that an Area holds.
const MaxAreaLength = 1 << 24

// nearViews is how many heights of the view a scroll may go and still be exact.
const nearViews = 4

// An Area edits many lines. It shapes and draws only those in view.
type Area struct {
	Field
	colours
	page     page
	scroller controls.Scroller
	log      log
	notes    []note

	wrap, numbered, code bool
	indent               string
	gap                  float32

	view     ui.Rect // of the text, without the gutter
	position float64 // that the scroll bar was last given
	goal     float32 // the x that up and down keep to, or NaN
	shown    []shownParagraph

	revealing bool // the caret is to come into view
	atEnd     bool // the last row is in view
	toEnd     bool // it is to be
}

// shownParagraph is what Paint needs, so that a blink shapes nothing.
type shownParagraph struct {
	layout, number *text.Layout
	from, to       int // its part of colours.spans
}

func newArea(w *ui.Widget) ui.Behaviour {
	a := &Area{wrap: true, indent: "\t", atEnd: true, page: page{paragraphs: []paragraph{{}}}}
	a.Field = Field{w: w, face: a, capacity: MaxAreaLength, blink: blink{period: blinkPeriod}}
	a.scroller.Scrolled = a.refresh
	return a
}

// Init implements [ui.Initer].
func (a *Area) Init() { a.scroller.Init(a.w) }

func (a *Area) refresh() {
	a.w.Relayout()
	a.w.Repaint()
}

// Wrap reports whether long lines wrap.
func (a *Area) Wrap() bool { return a.wrap }

// SetWrap says whether long lines wrap.
func (a *Area) SetWrap(on bool) {
	a.wrap = on
	a.refresh()
}

// LineNumbers reports whether lines are numbered.
func (a *Area) LineNumbers() bool { return a.numbered }

// SetLineNumbers says whether lines are numbered.
func (a *Area) SetLineNumbers(on bool) {
	a.numbered = on
	a.refresh()
}

// Code reports whether Tab indents and Enter keeps the indentation.
func (a *Area) Code() bool { return a.code }

// SetCode says whether Tab indents and Enter keeps the indentation.
func (a *Area) SetCode(on bool) { a.code = on }

// Lines returns the number of paragraphs.
func (a *Area) Lines() int { return len(a.page.paragraphs) }

// Line returns the caret's paragraph, from 1.
func (a *Area) Line() int { return a.page.at(a.caret.offset) + 1 }

// SetLine moves the caret to the start of a paragraph, counted from 1.
func (a *Area) SetLine(line int) {
	start, _ := a.page.bounds(min(max(line, 1), a.Lines()) - 1)
	a.selectBytes(start, start)
}

// TextChanged implements [ui.TextWatcher]. A text that only adds to the old one leaves the view alone.
func (a *Area) TextChanged() {
	s, news := a.given()
	if added, grew := strings.CutPrefix(s, a.text); news && grew && a.text != "" {
		a.Append(added, 0)
	} else if news {
		a.toEnd = false
		a.reset(s, 0)
	}
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (a *Area) clean(s string) string {
	if s = strings.ToValidUTF8(s, "\ufffd"); strings.Contains(s, "\r") {
		return lineBreaks.Replace(s)
	}
	return s
}

func (a *Area) allows(_, _ int, _ string) bool { return true }

func (a *Area) replaced(at, removed, inserted int) {
	a.moveNotes(at, removed, inserted)
	a.replace(at, removed, inserted, a.page.replace(a.text, at, removed, inserted))
	a.refresh()
}

func (a *Area) reveal() {
	a.revealing, a.toEnd, a.goal = true, false, float32(math.NaN())
	a.w.Relayout()
}

func (a *Area) gutter() float32 {
	if !a.numbered {
		return 0
	}
	figures := 2
	for n := a.Lines(); n >= 100; n /= 10 {
		figures++
	}
	return skin.Round((float32(figures) + 1.5) * a.w.Font().Extent("0"))
}

// styleFor returns the style of a view of some width, gutter included.
func (a *Area) styleFor(width float32) style {
	s := style{font: a.w.Font(), version: a.w.Context().Library().Version(), gap: a.gap}
	if a.wrap {
		s.width = max(width-a.gutter()-1, s.font.Height)
	}
	return s
}

// extent returns the size of the text in a view that the scroller is trying. For any but the present one it
// only finds out whether the text fits.
func (a *Area) extent(view geom.Vec2) geom.Vec2 {
	p, s := &a.page, a.styleFor(view.X)
	if !a.wrap {
		p.restyle(s)
		return geom.V2(a.gutter()+p.widest+a.caretWidth(skin.At(geom.Vec2{}, view)), float32(float64(p.rows)*p.spacing()))
	}
	spacing, rows := float32(s.spacing()), a.Lines()
	for i := 0; i < a.Lines() && float32(rows)*spacing <= view.Y; i++ {
		rows += len(s.font.ShapeCells(p.textOf(i), s.width).Lines) - 1
	}
	if s == p.style && p.counted && float32(rows)*spacing > view.Y {
		rows = max(rows, p.rows)
	}
	return geom.V2(0, float32(rows)*spacing)
}

func (a *Area) fit() {
	a.view = a.scroller.Fit(textArea, a.extent)
	a.page.restyle(a.styleFor(a.view.Width()))
	a.view.Min.X += a.gutter()
}

// Arrange implements [ui.Arranger].
func (a *Area) Arrange() {
	p, asked := &a.page, a.scroller.Vert.Position()
	a.fit()
	height := float64(max(a.view.Height(), 0))
	if asked != a.position {
		a.scrollBy(asked-a.position, height)
	}
	if a.revealing {
		a.bringCaret(height)
	}
	p.setTop(p.from(p.top, 0))
	bottom := p.from(p.top, height+0.5)
	if a.atEnd = a.toEnd || bottom.paragraph == a.Lines()-1 && !bottom.before(p.end()); a.atEnd {
		p.setTop(p.from(p.end(), -height))
	}
	a.gather(height)
	// What has been measured since may change the bars.
	a.fit()
	a.scroller.Vert.Step, a.scroller.Horz.Step = float32(p.spacing()), float32(p.spacing())
	a.scroller.Vert.SetPosition(p.position())
	if a.revealing {
		a.bringCaretAcross()
	}
	a.position, a.revealing, a.toEnd = a.scroller.Vert.Position(), false, false
	a.w.Repaint()
}

// scrollBy goes by guessed heights for a long way, so that dragging the thumb shapes nothing that it passes.
func (a *Area) scrollBy(down, height float64) {
	p := &a.page
	a.toEnd = down > 0 && a.position+down+height+1 >= float64(p.rows)*p.spacing()
	switch {
	case a.position+down <= 0:
		p.setTop(spot{})
	case math.Abs(down) <= nearViews*height:
		p.setTop(p.from(p.top, down))
	default:
		p.setTop(p.settle(spot{p.top.paragraph, p.top.y + down}, p.guess))
	}
}

// caretRow returns the top of the caret's row, the row, and the caret's offset in its paragraph.
func (a *Area) caretRow() (top spot, row *text.Line, offset int) {
	p := &a.page
	i := p.at(a.caret.offset)
	l, offset := p.layout(i), a.caret.offset-int(p.paragraphs[i].start)
	n := l.LineAt(offset, a.caret.upstream)
	return spot{i, float64(n) * p.spacing()}, &l.Lines[n], offset
}

// bringCaret scrolls as little as shows the caret. After a jump it puts the caret in the middle.
func (a *Area) bringCaret(height float64) {
	p := &a.page
	row, _, _ := a.caretRow()
	lowest := p.from(row, min(p.spacing()-height, 0))
	switch {
	case row.before(p.from(p.top, -height)), p.from(p.top, height).before(lowest):
		p.setTop(p.from(row, -math.Round(height/2/p.spacing())*p.spacing()))
	case row.before(p.top):
		p.setTop(row)
	case p.top.before(lowest):
		p.setTop(lowest)
	}
}

func (a *Area) bringCaretAcross() {
	_, row, offset := a.caretRow()
	x, room := float64(a.indentOf(row)+row.X(offset)*a.page.font.Em.X), float64(a.view.Width()-a.caretWidth(a.view))
	if at := a.scroller.Horz.Position(); x < at {
		a.scroller.Horz.SetPosition(x - room/4)
	} else if x > at+room {
		a.scroller.Horz.SetPosition(x - room*3/4)
	}
}

// gather shapes and colours the paragraphs in view.
func (a *Area) gather(height float64) {
	p := &a.page
	clear(a.shown)
	a.shown, a.spans = a.shown[:0], a.spans[:0]
	for i, y := p.top.paragraph, -p.top.y; i < a.Lines() && y < height; i++ {
		s := shownParagraph{layout: p.layout(i)}
		s.from, s.to = a.add(p, i)
		if a.numbered {
			s.number = p.font.Shape(strconv.Itoa(i+1), 0)
		}
		a.shown, y = append(a.shown, s), y+p.guess(i)
	}
}

// indentOf returns where a row starts: one that runs from right to left keeps to the right.
func (a *Area) indentOf(row *text.Line) float32 {
	if !row.RightToLeft {
		return 0
	}
	room := a.view.Width() - 1
	if !a.wrap {
		room = max(room, a.page.widest)
	}
	return room - row.Width*a.page.font.Em.X
}

// left returns where the text starts across the widget.
func (a *Area) left() float32 { return a.view.Min.X - skin.Round(float32(a.scroller.Horz.Position())) }

// ready brings the rows up to date.
func (a *Area) ready() {
	a.w.Context().Layout()
	a.page.restyle(a.styleFor(a.view.Width() + a.gutter()))
}

// find returns the caret at a height and an x of the text, and the offset of the character there.
func (a *Area) find(s spot, x float32) (place, int) {
	p := &a.page
	l, start := p.layout(s.paragraph), int(p.paragraphs[s.paragraph].start)
	switch n := int(math.Floor(s.y / p.spacing())); {
	case n < 0:
		return place{}, 0
	case n >= len(l.Lines):
		return place{offset: len(a.text)}, len(a.text)
	default:
		row := &l.Lines[n]
		x = (x - a.indentOf(row)) / p.font.Em.X
		offset := row.Offset(x)
		return place{start + offset, offset == row.End}, start + under(row, x)
	}
}

func (a *Area) hit(at geom.Vec2) (place, int) {
	a.ready()
	// The further a drag is outside, the faster it scrolls, up to a page a step.
	height := max(a.view.Height(), 0)
	y := geom.Clamp(at.Y-a.view.Min.Y, -height, 2*height)
	if a.w.Bounds().Contains(at) {
		y = max(min(y, height-1), 0)
	}
	return a.find(a.page.from(a.page.top, float64(y)), at.X-a.left())
}

func (a *Area) backwards() bool {
	a.ready()
	_, row, _ := a.caretRow()
	return row.RightToLeft
}

// Wheel implements [ui.WheelHandler].
func (a *Area) Wheel(delta geom.Vec2) bool {
	a.ready()
	return a.scroller.Wheel(delta)
}

// Measure implements [ui.Measurer].
func (a *Area) Measure() geom.Vec2 {
	const across, down = 16, 5
	return geom.V2(across, down).Mul(a.w.Font().Spacing + a.gap).Add(a.w.Padding().Mul(2))
}
