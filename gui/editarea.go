package gui

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/edits"
)

// TextArea edits many lines, or shows a log of them. It costs only what is in view.
type TextArea struct{ TextField }

func (a TextArea) area() *edits.Area { return a.w.Behaviour.(*edits.Area) }

// Wrap reports whether long lines break at its width.
func (a TextArea) Wrap() bool { return sampled(a.Widget, "wrap", a.area().Wrap()) }

// SetWrap says whether long lines break at its width, as they do at first, or scroll.
func (a TextArea) SetWrap(on bool) { a.area().SetWrap(on) }

// LineNumbers reports whether its lines are numbered.
func (a TextArea) LineNumbers() bool { return sampled(a.Widget, "lineNumbers", a.area().LineNumbers()) }

// SetLineNumbers says whether its lines are numbered.
func (a TextArea) SetLineNumbers(on bool) { a.area().SetLineNumbers(on) }

// Code reports whether Tab indents and Enter indents the new line.
func (a TextArea) Code() bool { return sampled(a.Widget, "code", a.area().Code()) }

// SetCode says whether Tab indents and Enter indents the new line.
func (a TextArea) SetCode(on bool) { a.area().SetCode(on) }

// Lines returns the number of lines. One that wraps counts once.
func (a TextArea) Lines() int { return sampled(a.Widget, "lines", a.area().Lines()) }

// Line returns the caret's line, from 1.
func (a TextArea) Line() int { return sampled(a.Widget, "line", a.area().Line()) }

// SetLine moves the caret to the start of a line, and shows it.
func (a TextArea) SetLine(line int) { a.area().SetLine(line) }

// MaxLines returns how many lines appending keeps, or 0 for all.
func (a TextArea) MaxLines() int { return sampled(a.Widget, "maxLines", a.area().MaxLines()) }

// SetMaxLines makes appending drop the oldest lines beyond so many. 0 keeps all.
func (a TextArea) SetMaxLines(n int) { a.area().SetMaxLines(n) }

// Append adds to the end of the text, in a colour unless that is zero. The view
// follows only if it was at the end, and the selection stays.
func (a TextArea) Append(text string, c geom.Color) { a.area().Append(text, argbOf(c)) }

// AppendLine is [TextArea.Append] on a new line.
func (a TextArea) AppendLine(text string, c geom.Color) { a.area().AppendLine(text, argbOf(c)) }

// ScrollToEnd shows the last line.
func (a TextArea) ScrollToEnd() { a.area().ScrollToEnd() }

// ScrollPages moves the view down by so many of its heights, or up if they are negative.
func (a TextArea) ScrollPages(pages float64) { a.area().ScrollPages(pages) }

// Tint colours the text between two places. The colour moves with the text as that is edited.
func (a TextArea) Tint(start, end int, c geom.Color) { a.area().SetColour(start, end, argbOf(c)) }

// ClearTints takes away the colours that Tint and Append gave.
func (a TextArea) ClearTints() { a.area().ClearColours() }

// AddNote marks a line, counted from 1, in a colour, and shows a message after it. The
// note moves with the line as the text is edited. Of several on a line the first shows.
func (a TextArea) AddNote(line int, text string, c geom.Color) {
	a.area().AddNote(line, text, argbOf(c))
}

// ClearNotes takes all notes away.
func (a TextArea) ClearNotes() { a.area().ClearNotes() }

// A Highlighter colours one line by calling tint with ranges of its bytes, in order.
// It gets the state that it returned for the line before, or 0 for the first.
type Highlighter func(line string, state int, tint func(start, end int, c geom.Color)) int

// SetHighlighter sets the function that colours lines as they come into view, or nil.
func (a TextArea) SetHighlighter(h Highlighter) {
	if h == nil {
		a.area().SetHighlighter(nil)
		return
	}
	var spans []skin.Span
	var done, length int
	tint := func(start, end int, c geom.Color) {
		if start, end = max(start, done), min(end, length); start < end {
			spans, done = append(spans, skin.Span{Start: start, End: end, Colour: argbOf(c)}), end
		}
	}
	a.area().SetHighlighter(func(before []skin.Span, line string, state int) ([]skin.Span, int) {
		spans, done, length = before, 0, len(line)
		state = h(line, state, tint)
		return spans, state
	})
}

func argbOf(c geom.Color) (argb uint32) {
	for _, channel := range [...]float32{c.A, c.R, c.G, c.B} {
		argb = argb<<8 | uint32(geom.Clamp(channel, 0, 1)*0xFF+0.5)&0xFF
	}
	return argb
}

// OnChanged calls a function after each edit. Setting the text and appending are none. See [Widget.On].
func (a TextArea) OnChanged(call func()) (cancel func()) { return a.hear(ui.Changed, call) }

// OnAccepted calls a function when Ctrl+Enter is pressed. See [Widget.On].
func (a TextArea) OnAccepted(call func()) (cancel func()) { return a.hear(ui.Accepted, call) }

func (p *Plugin) registerTextArea() {
	area := define[TextArea](p, class{
		Name: "TextArea", Base: "TextField", Type: "MultiLineEditbox", Is: behaves[*edits.Area],
		Doc: "Many lines to type in, or a log to read.",
	})
	area.property("wrap", "Whether long lines break at its width, or scroll.", TextArea.Wrap, TextArea.SetWrap)
	area.property("lineNumbers", "Whether its lines are numbered.", TextArea.LineNumbers, TextArea.SetLineNumbers)
	area.property("code", "Whether Tab indents and Enter indents the new line.", TextArea.Code, TextArea.SetCode)
	area.property("lines", "The number of lines. One that wraps counts once.", TextArea.Lines, nil)
	area.property("line", "The caret's line, from 1.", TextArea.Line, TextArea.SetLine)
	area.property("maxLines", "How many lines appending keeps, or 0 for all.", TextArea.MaxLines, TextArea.SetMaxLines)
	area.method("append(text, color?)", "Adds to the end of the text. The view follows only if it was at the end.", TextArea.Append)
	area.method("appendLine(text, color?)", "Adds a line to the end of the text.", TextArea.AppendLine)
	area.method("scrollToEnd()", "Shows the last line.", TextArea.ScrollToEnd)
	area.method("scrollPages(pages)", "Moves the view down by so many of its heights, or up if they are negative.", TextArea.ScrollPages)
	area.method("tint(start, end, color)", "Colours the text between two places.", TextArea.Tint)
	area.method("clearTints()", "Takes away the colours that tint and append gave.", TextArea.ClearTints)
	area.method("addNote(line, text, color)", "Marks a line, counted from 1, and shows a message after it.", TextArea.AddNote)
	area.method("clearNotes()", "Takes all notes away.", TextArea.ClearNotes)
	area.signal("changed()", "It was edited. Setting the text and appending are no edits.")
	area.signal("accepted()", "Ctrl+Enter was pressed.")
}
