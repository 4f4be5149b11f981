package edits

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/text"
)

// textArea is the look's area for the text.
const textArea = "TextArea"

// frame draws the field's state.
func (f *Field) frame(p *skin.Painter, valid bool) {
	w := f.w
	switch {
	case w.Disabled():
		_ = p.State("Disabled") || p.State("Enabled")
	case f.readOnly:
		_ = w.Focused() && p.State("ReadOnlyFocused") || p.State("ReadOnly") || p.State("Enabled")
	default:
		_ = !valid && p.State("Invalid") || w.Focused() && p.State("EnabledFocused") ||
			w.Hovered() && p.State("EnabledHover") || p.State("Enabled")
	}
}

// ink returns the colours of the text.
func (f *Field) ink() skin.Corners {
	normal := f.w.ColourProperty("NormalTextColour", 0xff000000)
	if f.w.Disabled() {
		return f.w.ColourProperty("DisabledTextColour", normal[0])
	}
	return normal
}

// faint returns a colour of the look's, or else the text's at half strength.
func (f *Field) faint(property string) skin.Corners {
	return f.w.ColourProperty(property, skin.Modulate(f.ink(), skin.Solid(0x80ffffff))[0])
}

// highlight draws a stretch of the selection.
func (f *Field) highlight(p *skin.Painter, box ui.Rect, brush *skin.Image) {
	state, colour := "InactiveSelection", "InactiveSelectionColour"
	if f.w.Focused() {
		state, colour = "ActiveSelection", "ActiveSelectionColour"
	}
	const blue = 0x80607fff
	if brush != nil {
		p.Image(brush, box, f.w.ColourProperty(colour, blue))
	} else if !p.StateIn(state, box, skin.White) {
		p.Fill(box, f.w.ColourProperty(colour, blue))
	}
}

// selectedSpan returns the recolouring of a selection, which is empty if the look asks for none.
func (f *Field) selectedSpan(start, end int) skin.Span {
	if normal := f.ink()[0]; start < end {
		if colour := f.w.ColourProperty("SelectedTextColour", normal)[0]; colour != normal {
			return skin.Span{Start: start, End: end, Colour: colour}
		}
	}
	return skin.Span{}
}

func (f *Field) caretSection() string {
	if f.w.Look().HasSection("Carat") {
		return "Carat" // as CEGUI spelt it until 0.7
	}
	return "Caret"
}

// caretWidth returns the room that the caret needs after the text.
func (f *Field) caretWidth(area ui.Rect) float32 {
	width := f.w.Look().SectionBounds(f.caretSection(), f.w, area).Max.X - area.Min.X
	if !(width > 1) || width > area.Width()/2 {
		return 1
	}
	return width
}

// drawCaret draws the caret, if it shows, at the left of a box.
func (f *Field) drawCaret(p *skin.Painter, box ui.Rect) {
	if f.w.Focused() && !f.readOnly && f.blink.lit() && !p.SectionIn(f.caretSection(), box, skin.White) {
		p.Fill(skin.At(box.Min, geom.V2(1, box.Height())), f.ink())
	}
}

// under returns the offset of the character at x in a line.
func under(line *text.Line, x float32) int {
	if cell := line.CellAt(x); cell != nil {
		return int(cell.Start)
	}
	return line.Start
}

// painted appends to out the spans, which are in order, with one more painted over them.
func painted(out, spans []skin.Span, over skin.Span) []skin.Span {
	if over.Start >= over.End {
		return append(out, spans...)
	}
	for _, s := range spans {
		if s.End = min(s.End, over.Start); s.Start < s.End {
			out = append(out, s)
		}
	}
	out = append(out, over)
	for _, s := range spans {
		if s.Start = max(s.Start, over.End); s.Start < s.End {
			out = append(out, s)
		}
	}
	return out
}
