package edits

import (
	"strings"
	"unicode/utf8"

	"github.com/carina-engine/carina/gui/internal/skin"
)

// log lets an Area grow at its end without copying its text each time.
type log struct {
	buffer   strings.Builder // while nothing else has changed the text, it ends with that
	maxLines int
}

// MaxLines returns how many paragraphs Append keeps, or 0 for all.
func (a *Area) MaxLines() int { return a.log.maxLines }

// SetMaxLines makes Append drop the oldest paragraphs beyond so many; 0 keeps all.
func (a *Area) SetMaxLines(n int) { a.log.maxLines = max(n, 0) }

// AppendLine is [Area.Append] on a line of its own.
func (a *Area) AppendLine(s string, argb uint32) {
	if a.text != "" {
		s = "\n" + s
	}
	a.Append(s, argb)
}

// Append adds to the end of the text, in a colour unless that is 0. It leaves the selection alone, and the view
// too, unless that is at the end: then it follows.
func (a *Area) Append(s string, argb uint32) {
	s = a.fitted(a.clean(s), 0)
	// A log makes room, also when its lines are so long that it is full before it has them all.
	if extra := a.length + utf8.RuneCountInString(s) - a.capacity; extra > 0 && a.log.maxLines > 0 {
		a.drop(min(a.paragraphEnd(a.offset(extra))+1, len(a.text)))
	}
	s = a.fitted(s, a.length)
	at, buffer := len(a.text), &a.log.buffer
	if held := buffer.String(); !strings.HasSuffix(held, a.text) || len(held) > 2*at {
		buffer.Reset()
		buffer.WriteString(a.text)
	}
	buffer.WriteString(s)
	a.text, a.length = buffer.String()[buffer.Len()-at-len(s):], a.length+utf8.RuneCountInString(s)
	a.replaced(at, 0, len(s))
	if argb != 0 {
		a.mark(skin.Span{Start: at, End: len(a.text), Colour: argb})
	}
	if extra := a.Lines() - a.log.maxLines; extra > 0 && a.log.maxLines > 0 {
		cut, _ := a.page.bounds(extra)
		a.drop(cut)
	}
	a.toEnd = a.toEnd || a.atEnd && a.drag.clicks == 0
	a.w.SetText(a.text)
}

// drop forgets the first bytes of the text.
func (a *Area) drop(cut int) {
	a.text, a.length = a.text[cut:], a.length-utf8.RuneCountInString(a.text[:cut])
	a.anchor, a.caret.offset, a.history = max(a.anchor-cut, 0), max(a.caret.offset-cut, 0), history{}
	a.replaced(0, cut, 0)
}

// ScrollToEnd shows the last row.
func (a *Area) ScrollToEnd() {
	a.toEnd = true
	a.refresh()
}
