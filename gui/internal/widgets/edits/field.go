// Package edits holds the widgets that are typed into: the edit box, the text
// area and the spinner. Their text is always plain.
//
// Offsets are in bytes, and indexes, which properties and scripts use, in code points.
package edits

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// A face is what differs between the one-line and the many-line Field.
type face interface {
	// clean returns a text as the field can hold it.
	clean(s string) string
	// allows reports whether the user may put a text in place of some bytes.
	allows(start, end int, s string) bool
	// replaced follows an edit, at an offset, of so many bytes.
	replaced(at, removed, inserted int)
	// hit returns the caret for a click, and the offset of the character under it.
	hit(at geom.Vec2) (caret place, under int)
	// backwards reports whether the caret's paragraph runs from right to left.
	backwards() bool
	// reveal brings the caret into view.
	reveal()
}

// place is where a caret is. At a wrap, upstream puts it at the end of the line above.
type place struct {
	offset   int
	upstream bool
}

// A Field is a text with a caret, a selection and a history.
type Field struct {
	w    *ui.Widget
	face face

	text     string
	length   int // in code points
	capacity int // the most that length may ever be
	caret    place
	anchor   int // the other end of the selection
	history  history
	drag     drag
	blink    blink

	maxLength   int // of what the user makes; 0 for capacity
	placeholder string
	readOnly    bool
	masked      bool
}

// An Editor is a [Box] or an [Area].
type Editor interface{ Editing() *Field }

// Editing implements [Editor].
func (f *Field) Editing() *Field { return f }

// Secret reports whether the text is a password.
func (f *Field) Secret() bool { return f.masked }

// ReadOnly reports whether the user can only select and copy.
func (f *Field) ReadOnly() bool { return f.readOnly }

// SetReadOnly says whether the user can only select and copy.
func (f *Field) SetReadOnly(on bool) {
	f.readOnly = on
	f.w.Repaint()
}

// Placeholder returns the hint that shows while there is no text.
func (f *Field) Placeholder() string { return f.placeholder }

// SetPlaceholder sets the hint that shows while there is no text.
func (f *Field) SetPlaceholder(hint string) {
	f.placeholder = hint
	f.w.Relayout()
	f.w.Repaint()
}

// MaxLength returns the most code points that typing may bring the text to, or 0.
func (f *Field) MaxLength() int { return f.maxLength }

// SetMaxLength sets the most code points that typing may bring the text to; 0 sets none.
func (f *Field) SetMaxLength(n int) { f.maxLength = max(n, 0) }

// limit returns the most code points that the user may bring the text to.
func (f *Field) limit() int {
	if f.maxLength > 0 {
		return min(f.capacity, f.maxLength)
	}
	return f.capacity
}

// Length returns the number of code points.
func (f *Field) Length() int { return f.length }

func (f *Field) index(offset int) int {
	if f.length == len(f.text) {
		return offset
	}
	return utf8.RuneCountInString(f.text[:offset])
}

func (f *Field) offset(index int) int {
	if f.length == len(f.text) {
		return min(max(index, 0), f.length)
	}
	return len(first(f.text, index))
}

// first returns the first n code points of a text.
func first(s string, n int) string {
	for at := range s {
		if n--; n < 0 {
			return s[:at]
		}
	}
	return s
}

func (f *Field) selection() (start, end int) {
	return min(f.anchor, f.caret.offset), max(f.anchor, f.caret.offset)
}

// Caret returns the caret's index.
func (f *Field) Caret() int { return f.index(f.caret.offset) }

// SetCaret moves the caret to an index, and selects nothing.
func (f *Field) SetCaret(index int) { f.Select(index, index) }

// Selection returns the indexes between which the text is selected.
func (f *Field) Selection() (start, end int) {
	start, end = f.selection()
	return f.index(start), f.index(end)
}

// Selected returns the selected text.
func (f *Field) Selected() string {
	start, end := f.selection()
	return f.text[start:end]
}

// Select selects from one index to another, where the caret then is.
func (f *Field) Select(from, to int) { f.selectBytes(f.offset(from), f.offset(to)) }

// SelectAll selects the whole text.
func (f *Field) SelectAll() { f.selectBytes(0, len(f.text)) }

func (f *Field) selectBytes(anchor, caret int) {
	f.anchor = anchor
	f.move(place{offset: caret}, true)
}

func (f *Field) move(to place, selecting bool) {
	if f.caret = to; !selecting {
		f.anchor = to.offset
	}
	f.history.open = false
	f.showCaret()
}

func (f *Field) showCaret() {
	f.blink.age = 0
	f.face.reveal()
	f.w.Repaint()
}

// Insert puts a text in place of the selection, as one step to undo. Being the
// program's, it heeds neither ReadOnly, MaxLength nor a pattern.
func (f *Field) Insert(s string) {
	start, end := f.selection()
	f.edit(start, end, f.fitted(f.face.clean(s), f.length-utf8.RuneCountInString(f.Selected())), false)
}

// fitted cuts a text that is to join so many code points to the field's capacity.
func (f *Field) fitted(s string, beside int) string {
	room := f.capacity - beside
	if len(s) <= room {
		return s
	}
	kept := first(s, room)
	if len(kept) < len(s) {
		f.w.Context().Warn("%s: the text is cut to the limit of %d characters", f.w.Path(), f.capacity)
	}
	return kept
}

// Type implements [ui.Typer]. An input method commits several characters at once.
func (f *Field) Type(s string) { f.enter(s, true) }

// enter puts what the user typed or pasted in place of the selection.
func (f *Field) enter(s string, typed bool) {
	s = f.face.clean(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' {
			return -1
		}
		return r
	}, s))
	s = first(s, f.limit()-f.length+utf8.RuneCountInString(f.Selected()))
	if start, end := f.selection(); s != "" && !f.readOnly && f.face.allows(start, end, s) {
		f.edit(start, end, s, typed)
	}
}

// edit replaces some bytes so that it can be undone. Typed edits that follow each other are one step.
func (f *Field) edit(start, end int, s string, typed bool) {
	if start == end && s == "" {
		return
	}
	f.history.add(step{
		at: start, removed: strings.Clone(f.text[start:end]), inserted: strings.Clone(s),
		anchor: f.anchor, caret: f.caret.offset,
	}, typed)
	f.splice(start, end, s, start+len(s), start+len(s))
}

// splice replaces some bytes, sets the selection, and tells the widget.
func (f *Field) splice(start, end int, s string, anchor, caret int) {
	f.length += utf8.RuneCountInString(s) - utf8.RuneCountInString(f.text[start:end])
	f.text = f.text[:start] + s + f.text[end:]
	f.anchor, f.caret = anchor, place{offset: caret}
	f.face.replaced(start, end-start, len(s))
	f.showCaret()
	f.w.SetText(f.text)
	f.w.Emit(ui.Changed, f.text)
}

// given returns the text that the program has set, if that is news.
func (f *Field) given() (s string, news bool) {
	if s = f.w.Text(); s == f.text {
		return s, false
	}
	if s = f.fitted(f.face.clean(s), 0); s == f.text {
		f.w.SetText(s)
		return s, false
	}
	return s, true
}

// reset starts afresh with the program's text. That is no edit, so it does not emit Changed.
func (f *Field) reset(s string, caret int) {
	before := len(f.text)
	f.text, f.length = s, utf8.RuneCountInString(s)
	f.anchor, f.caret, f.history, f.drag = caret, place{offset: caret}, history{}, drag{}
	f.face.replaced(0, before, len(s))
	f.showCaret()
	f.w.SetText(f.text)
}
