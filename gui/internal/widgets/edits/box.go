package edits

import (
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/text"
)

// MaxBoxLength is the most code points that a Box holds.
const MaxBoxLength = 1<<15 - 1

// Cancelled is the signal of Escape in a Box, which comes before it loses the focus.
const Cancelled ui.Signal = "cancelled"

// A Box edits one line.
type Box struct {
	Field
	pattern *pattern
	valid   bool
	mask    rune
	format  cegui.Format
	scroll  float32 // how much of the line is hidden at the left

	shown  string // the text, or its dots
	stale  bool   // shown is out of date
	shaped shaped
	hint   shaped
}

// shaped keeps the layout of a text for as long as that is right.
type shaped struct {
	text    string
	font    *skin.Font
	width   float32
	version uint64
	layout  *text.Layout
}

func (s *shaped) of(w *ui.Widget, paragraph string, width float32) *text.Layout {
	want := shaped{paragraph, w.Font(), width, w.Context().Library().Version(), s.layout}
	if want != *s {
		want.layout = want.font.ShapeCells(paragraph, width)
	}
	*s = want
	return s.layout
}

func newBox(w *ui.Widget) ui.Behaviour {
	b := &Box{mask: '*', valid: true}
	b.Field = Field{w: w, face: b, capacity: MaxBoxLength, blink: blink{period: blinkPeriod}}
	return b
}

// SetMasked says whether the text is a password: shown as dots, and never copied.
func (b *Box) SetMasked(on bool) {
	b.masked, b.history = on, history{}
	b.replaced(0, 0, 0)
}

// Pattern returns the regular expression that the text must match, or nothing.
func (b *Box) Pattern() string {
	if b.pattern == nil {
		return ""
	}
	return b.pattern.source
}

// SetPattern makes the box refuse typing that cannot lead to a match of a regular expression.
func (b *Box) SetPattern(source string) error {
	p, err := parsePattern(source)
	if err == nil {
		b.pattern = p
		b.replaced(0, 0, 0)
	}
	return err
}

// Valid reports whether the whole text matches the pattern, if there is one.
func (b *Box) Valid() bool { return b.valid }

// TextChanged implements [ui.TextWatcher].
func (b *Box) TextChanged() {
	if s, news := b.given(); news {
		b.reset(s, len(s))
	}
}

// Caption implements [ui.Captioner], so that no look can write a password.
func (b *Box) Caption() skin.Text {
	if b.stale {
		if b.shown, b.stale = b.text, false; b.masked {
			b.shown = strings.Repeat(string(b.mask), b.length)
		}
	}
	return skin.Text{String: b.shown}
}

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", "\t", " ")

// clean drops the line break that a copied line ends with, and makes others spaces.
func (b *Box) clean(s string) string {
	return oneLine.Replace(strings.TrimRight(strings.ToValidUTF8(s, "\ufffd"), "\r\n"))
}

// allows lets a text that has a gap, from deleting in its middle, be mended.
func (b *Box) allows(start, end int, s string) bool {
	before, after := b.text[:start], b.text[end:]
	p := b.pattern
	return p == nil || p.begins(before+s+after) || !p.begins(before+after) && p.begins(before+s)
}

func (b *Box) replaced(_, _, _ int) {
	b.stale, b.valid = true, b.pattern == nil || b.pattern.whole.MatchString(b.text)
	b.w.Repaint()
}

func (b *Box) line() *text.Line { return &b.shaped.of(b.w, b.Caption().String, 0).Lines[0] }

// shownAt turns an offset in the text into one in what is shown, and textAt turns it back.
func (b *Box) shownAt(offset int) int {
	if b.masked {
		return b.index(offset) * len(string(b.mask))
	}
	return offset
}

func (b *Box) textAt(offset int) int {
	if b.masked {
		return b.offset(offset / len(string(b.mask)))
	}
	return offset
}

func (b *Box) backwards() bool { return b.line().RightToLeft }

// reveal leaves the work to the next call of left, which knows the sizes.
func (b *Box) reveal() {}

func (b *Box) area() ui.Rect {
	area, _ := b.w.Look().Area(textArea, b.w)
	return area
}

// left returns where a line starts so that the caret is in view. Without the focus its start is.
func (b *Box) left(line *text.Line, area ui.Rect) float32 {
	em, room := b.w.Font().Em.X, area.Width()-b.caretWidth(area)
	spare := room - line.Width*em
	switch {
	case spare >= 0:
		b.scroll = -spare * b.share(line)
	case !b.w.Focused():
		if b.scroll = 0; line.RightToLeft {
			b.scroll = -spare
		}
	default:
		x := line.X(b.shownAt(b.caret.offset)) * em
		b.scroll = geom.Clamp(min(max(b.scroll, x-room), x), 0, -spare)
	}
	return area.Min.X - skin.Round(b.scroll)
}

func (b *Box) hit(at geom.Vec2) (place, int) {
	// The scroll is the one last drawn, although the focus that a press brings would change it.
	line := b.line()
	x := (at.X - b.area().Min.X + skin.Round(b.scroll)) / b.w.Font().Em.X
	return place{offset: b.textAt(line.Offset(x))}, b.textAt(under(line, x))
}

// Key implements [ui.KeyHandler]. Enter goes on to the parent, which may have a default button.
func (b *Box) Key(k ui.Key) bool {
	if k.Name == "enter" {
		if b.valid && !k.Repeat {
			b.history.open = false
			b.w.Emit(ui.Accepted, b.text)
		}
		return !b.valid
	}
	if k.Name == "escape" && !k.Repeat {
		b.w.Emit(Cancelled)
	}
	return !k.Pad && b.key(k)
}

// FocusChanged implements [ui.FocusWatcher]. Tab selects the text, so that typing replaces it.
func (b *Box) FocusChanged(focused bool) {
	b.Field.FocusChanged(focused)
	if b.w.ShowsFocus() && b.w.Context().Handling() && !b.readOnly {
		b.SelectAll()
	}
}

// Measure implements [ui.Measurer].
func (b *Box) Measure() geom.Vec2 {
	const ems = 10
	font := b.w.Font()
	return geom.V2(ems*font.Height, font.Height).Add(b.w.Padding().Mul(2))
}

// Paint implements [ui.Painter].
func (b *Box) Paint(p *skin.Painter) {
	b.frame(p, b.valid || b.text == "" || b.w.Focused())
	line, area, font := b.line(), b.area(), b.w.Font()
	at := geom.V2(b.left(line, area), area.Min.Y+(area.Height()-font.Height)/2)
	// In a box that is too low, the letters may reach into the frame.
	p.Clip(skin.R(area.Min.X, min(area.Min.Y, at.Y), area.Max.X, max(area.Max.Y, at.Y+font.Height)))
	if b.text == "" && b.placeholder != "" {
		hint := &b.hint.of(b.w, b.placeholder, 0).Lines[0]
		corner := geom.V2(area.Min.X+(area.Width()-hint.Width*font.Em.X)*b.share(hint), at.Y)
		p.Line(font, hint, corner, b.faint("PlaceholderColour"), nil)
	}
	var spans [1]skin.Span
	if start, end := b.selection(); b.w.Focused() {
		start, end = b.shownAt(start), b.shownAt(end)
		for left, right := range line.Stretches(start, end) {
			b.highlight(p, skin.R(at.X+left*font.Em.X, area.Min.Y, at.X+right*font.Em.X, area.Max.Y), nil)
		}
		spans[0] = b.selectedSpan(start, end)
	}
	p.Line(font, line, at, b.ink(), spans[:])
	b.drawCaret(p, area.Move(geom.V2(at.X+line.X(b.shownAt(b.caret.offset))*font.Em.X-area.Min.X, 0)))
}

// share returns how much of the spare room lies before a line.
func (b *Box) share(line *text.Line) float32 {
	if b.format == cegui.Centre {
		return 0.5
	} else if line.RightToLeft != (b.format == cegui.End) {
		return 1
	}
	return 0
}
