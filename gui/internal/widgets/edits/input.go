package edits

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/text"
)

// key handles the keys that mean the same in one line and in many.
func (f *Field) key(k ui.Key) bool {
	start, end := f.selection()
	switch k.Name {
	case "left", "right":
		forwards := k.Name == "right" != f.face.backwards()
		to := f.beside(forwards, k.Word)
		if start < end && !k.Shift && !k.Word {
			if to = start; forwards {
				to = end
			}
		}
		f.move(place{offset: to}, k.Shift)
	case "home":
		f.move(place{}, k.Shift)
	case "end":
		f.move(place{offset: len(f.text)}, k.Shift)
	case "backspace", "delete":
		if k.Name == "delete" && k.Shift && start < end {
			return f.key(ui.Key{Name: "cut"})
		}
		f.erase(k.Name == "delete", k.Word)
	case "selectall":
		if k.Shift {
			return false
		}
		f.SelectAll()
	case "copy", "cut":
		if start == end || f.masked {
			break
		}
		if set := f.w.Context().Hooks.SetClipboard; set != nil {
			set(f.Selected())
		}
		if k.Name == "cut" {
			f.erase(false, false)
		}
	case "paste":
		f.enter(k.Text, false)
	case "undo":
		_ = f.readOnly || f.Undo()
	case "redo":
		_ = f.readOnly || f.Redo()
	default:
		return false
	}
	return true
}

// beside returns the offset one character or word from the caret. A password is one word, so as not to show its spaces.
func (f *Field) beside(forwards, word bool) int {
	at := f.caret.offset
	switch {
	case word && f.masked && forwards:
		return len(f.text)
	case word && f.masked:
		return 0
	case word && forwards:
		return text.NextWord(f.text, at)
	case word:
		return text.PreviousWord(f.text, at)
	case forwards:
		return text.Next(f.text, at)
	}
	return text.Previous(f.text, at)
}

func (f *Field) erase(forwards, word bool) {
	if f.readOnly {
		return
	}
	if start, end := f.selection(); start < end {
		f.edit(start, end, "", false)
		return
	}
	at, other := f.caret.offset, f.beside(forwards, word)
	// Backspace takes a vowel sign or an accent off its letter, as it was typed apart.
	if r, size := utf8.DecodeLastRuneInString(f.text[:at]); !forwards && !word && unicode.In(r, unicode.Mn, unicode.Mc) && !unicode.Is(unicode.Variation_Selector, r) {
		other = at - size
	}
	f.edit(min(at, other), max(at, other), "", !word)
}

// drag is a selection that the mouse is making.
type drag struct {
	clicks     int // 0 if there is none; 2 selects words and 3 paragraphs
	start, end int // what the press selected
	at         geom.Vec2
	wait       float32 // seconds until the next scroll, while the pointer is outside
}

// dragRate is the seconds between the steps in which a drag beyond the edge scrolls.
const dragRate = 0.04

// Pointer implements [ui.PointerHandler].
func (f *Field) Pointer(p ui.Pointer) bool {
	switch {
	case p.Kind == ui.PointerDown && p.Button == ui.ButtonLeft && !p.Repeat:
		f.drag = drag{clicks: min(max(p.Clicks, 1), 3), at: p.At, wait: dragRate}
		if _, f.drag.start, f.drag.end = f.unitAt(p.At); p.Shift {
			f.drag.start, f.drag.end = f.anchor, f.anchor
		}
		f.dragOn()
		return true
	case p.Kind == ui.PointerMove && f.drag.clicks > 0:
		if f.drag.at = p.At; f.w.Bounds().Contains(p.At) || !f.w.Focused() {
			f.dragOn()
		}
	case p.Kind == ui.PointerUp && f.drag.clicks > 0:
		if !f.w.Bounds().Contains(p.At) {
			f.dragOn()
		}
		f.drag = drag{}
	case p.Kind == ui.PointerCancel:
		f.drag = drag{}
	}
	return false
}

// unitAt returns the caret at a point, and the word or paragraph there that the drag takes as a whole.
func (f *Field) unitAt(at geom.Vec2) (caret place, start, end int) {
	caret, under := f.face.hit(at)
	switch {
	case f.drag.clicks == 1:
		return caret, caret.offset, caret.offset
	case f.drag.clicks == 2 && !f.masked:
		start, end = text.WordAt(f.text, under)
		return place{offset: end}, start, end
	}
	end = min(f.paragraphEnd(under)+1, len(f.text))
	return place{offset: end}, f.paragraphStart(under), end
}

func (f *Field) paragraphStart(at int) int { return strings.LastIndexByte(f.text[:at], '\n') + 1 }

func (f *Field) paragraphEnd(at int) int {
	if n := strings.IndexByte(f.text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(f.text)
}

func (f *Field) dragOn() {
	caret, start, _ := f.unitAt(f.drag.at)
	// The text may have changed since the press.
	from, to := f.whole(f.drag.start), f.whole(f.drag.end)
	if f.anchor = from; start < from {
		f.anchor, caret.offset = to, start
	}
	f.move(caret, true)
}

// whole returns the nearest offset that is in the text and not within a code point.
func (f *Field) whole(offset int) int {
	offset = min(offset, len(f.text))
	for offset > 0 && offset < len(f.text) && !utf8.RuneStart(f.text[offset]) {
		offset--
	}
	return offset
}

// Cursor implements [ui.Cursorer].
func (f *Field) Cursor(geom.Vec2) ui.Cursor { return ui.CursorText }

// blink is the caret's clock.
type blink struct {
	steady bool
	period float32 // seconds on, and then off
	age    float32
}

const blinkPeriod = 0.53

func (b *blink) lit() bool { return b.steady || !(b.period > 0) || int(b.age/b.period)%2 == 0 }

// Tick implements [ui.Ticker], while the field has the focus.
func (f *Field) Tick(dt float32) {
	lit := f.blink.lit()
	if f.blink.age += dt; f.blink.age >= 2*f.blink.period {
		f.blink.age = 0
	}
	if lit != f.blink.lit() && !f.readOnly {
		f.w.Repaint()
	}
	if f.drag.clicks > 0 && !f.w.Bounds().Contains(f.drag.at) {
		if f.drag.wait -= dt; f.drag.wait <= 0 {
			f.drag.wait = max(f.drag.wait+dragRate, 0)
			f.dragOn()
		}
	}
}

// FocusChanged implements [ui.FocusWatcher].
func (f *Field) FocusChanged(focused bool) {
	f.blink.age, f.history.open = 0, false
	f.w.SetTicking(focused)
}
