package gui

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/edits"
)

// TextField is what an [EditBox] and a [TextArea] have in common. Its text is never
// markup, and places in it are counted in code points, from 0.
type TextField struct{ Widget }

func (f TextField) field() *edits.Field { return f.w.Behaviour.(edits.Editor).Editing() }

// place returns an index for the simulation. Of a password it is 0, or it would record the length.
func (f TextField) place(member string, index int) int {
	if f.field().Secret() {
		index = 0
	}
	return sampled(f.Widget, member, index)
}

// ReadOnly reports whether the user can only select and copy.
func (f TextField) ReadOnly() bool { return sampled(f.Widget, "readOnly", f.field().ReadOnly()) }

// SetReadOnly says whether the user can only select and copy.
func (f TextField) SetReadOnly(on bool) { f.field().SetReadOnly(on) }

// Placeholder returns the hint that shows while there is no text.
func (f TextField) Placeholder() string {
	return sampled(f.Widget, "placeholder", f.field().Placeholder())
}

// SetPlaceholder sets that hint.
func (f TextField) SetPlaceholder(hint string) { f.field().SetPlaceholder(hint) }

// MaxLength returns the most code points that the user may bring the text to, or 0.
func (f TextField) MaxLength() int { return sampled(f.Widget, "maxLength", f.field().MaxLength()) }

// SetMaxLength limits typing and pasting. 0 sets no limit.
func (f TextField) SetMaxLength(n int) { f.field().SetMaxLength(n) }

// Caret returns where the caret is, or 0 in a password.
func (f TextField) Caret() int { return f.place("caret", f.field().Caret()) }

// SetCaret moves the caret, and selects nothing.
func (f TextField) SetCaret(index int) { f.field().SetCaret(index) }

// SelectionStart returns where the selection starts, or 0 in a password.
func (f TextField) SelectionStart() int {
	start, _ := f.field().Selection()
	return f.place("selectionStart", start)
}

// SelectionEnd returns where the selection ends, or 0 in a password.
func (f TextField) SelectionEnd() int {
	_, end := f.field().Selection()
	return f.place("selectionEnd", end)
}

// SelectedText returns the selected text, or "" in a password.
func (f TextField) SelectedText() string {
	var text string
	if !f.field().Secret() {
		text = f.field().Selected()
	}
	return sampled(f.Widget, "selectedText", text)
}

// Select selects from one place to another, where the caret then is.
func (f TextField) Select(from, to int) { f.field().Select(from, to) }

// SelectAll selects the whole text.
func (f TextField) SelectAll() { f.field().SelectAll() }

// Insert puts a text in place of the selection, as one step to undo. It heeds
// neither ReadOnly, MaxLength nor a pattern.
func (f TextField) Insert(text string) { f.field().Insert(text) }

// Undo takes back the last edit, and reports whether there was one. Setting the text forgets all edits.
func (f TextField) Undo() bool { return sampled(f.Widget, "undo", f.field().Undo()) }

// Redo repeats the edit that was last undone, and reports whether there was one.
func (f TextField) Redo() bool { return sampled(f.Widget, "redo", f.field().Redo()) }

// FindText selects the next place where a text occurs, or the one before, going round at
// the ends. It reports whether there is any. Case counts only if the text has a capital.
func (f TextField) FindText(text string, backwards bool) bool {
	return sampled(f.Widget, "findText", !f.field().Secret() && f.field().Find(text, backwards))
}

// Color returns the colour of its text.
func (f TextField) Color() geom.Color { return f.colorOf("NormalTextColour") }

// SetColor sets the colour of its text. It fails if the look has no property for that.
func (f TextField) SetColor(c geom.Color) error { return f.setColorOf(c, "NormalTextColour") }

// EditBox edits one line.
type EditBox struct{ TextField }

func (b EditBox) box() *edits.Box { return b.w.Behaviour.(*edits.Box) }

// Password reports whether its text is a password.
func (b EditBox) Password() bool { return sampled(b.Widget, "password", b.box().Secret()) }

// SetPassword shows its text as dots, and keeps it from the clipboard and from recordings.
func (b EditBox) SetPassword(on bool) { b.box().SetMasked(on) }

// Pattern returns the regular expression that its whole text must match, or "".
func (b EditBox) Pattern() string { return sampled(b.Widget, "pattern", b.box().Pattern()) }

// SetPattern makes it refuse typing that cannot lead to a match of a regular
// expression, in the syntax of package regexp.
func (b EditBox) SetPattern(pattern string) error { return b.box().SetPattern(pattern) }

// Valid reports whether its text matches the pattern, if there is one.
func (b EditBox) Valid() bool { return sampled(b.Widget, "valid", b.box().Valid()) }

// OnChanged calls a function after each edit. Setting the text is none. See [Widget.On].
func (b EditBox) OnChanged(call func(text string)) (cancel func()) {
	return hearValue(b.Widget, ui.Changed, call)
}

// OnAccepted calls a function when Enter is pressed on a valid text. See [Widget.On].
func (b EditBox) OnAccepted(call func(text string)) (cancel func()) {
	return hearValue(b.Widget, ui.Accepted, call)
}

// OnCancelled calls a function when Escape is pressed in it, before it loses the focus. See [Widget.On].
func (b EditBox) OnCancelled(call func()) (cancel func()) { return b.hear(edits.Cancelled, call) }

func (p *Plugin) registerEdits() {
	field := define[TextField](p, class{
		Name: "TextField", Base: baseClass, Type: "Editbox", Is: behaves[edits.Editor],
		Doc: "What EditBox and TextArea have in common. Its text is never markup, and places in it count code points.",
	})
	field.property("readOnly", "Whether the user can only select and copy.", TextField.ReadOnly, TextField.SetReadOnly)
	field.property("placeholder", "The hint that shows while there is no text.", TextField.Placeholder, TextField.SetPlaceholder)
	field.property("maxLength", "The most code points that the user may bring the text to, or 0.", TextField.MaxLength, TextField.SetMaxLength)
	field.property("color", "The colour of its text.", TextField.Color, TextField.SetColor)
	field.property("caret", "Where the caret is, or 0 in a password.", TextField.Caret, TextField.SetCaret)
	field.property("selectionStart", "Where the selection starts, or 0 in a password.", TextField.SelectionStart, nil)
	field.property("selectionEnd", "Where the selection ends, or 0 in a password.", TextField.SelectionEnd, nil)
	field.property("selectedText", "The selected text, or nothing in a password.", TextField.SelectedText, nil)
	field.method("select(from, to)", "Selects from one place to another, where the caret then is.", TextField.Select)
	field.method("selectAll()", "Selects the whole text.", TextField.SelectAll)
	field.method("insert(text)", "Puts a text in place of the selection, as one step to undo.", TextField.Insert)
	field.method("undo()", "Takes back the last edit, and returns whether there was one.", TextField.Undo)
	field.method("redo()", "Repeats the edit that was last undone, and returns whether there was one.", TextField.Redo)
	field.method("findText(text, backwards?)", "Selects the next place where a text occurs, and returns whether there is any.", TextField.FindText)

	box := define[EditBox](p, class{
		Name: "EditBox", Base: "TextField", Type: "Editbox", Is: behaves[*edits.Box], Doc: "One line to type in.",
	})
	box.property("password", "Whether its text is shown as dots, and never copied or recorded.", EditBox.Password, EditBox.SetPassword)
	box.property("pattern", "A regular expression that its whole text must match, or empty.", EditBox.Pattern, EditBox.SetPattern)
	box.property("valid", "Whether its text matches the pattern.", EditBox.Valid, nil)
	box.signal("changed(text)", "It was edited. Setting the text is no edit.")
	box.signal("accepted(text)", "Enter was pressed on a valid text.")
	box.signal("cancelled()", "Escape was pressed in it, and it is about to lose the focus.")

	p.registerTextArea()
	p.registerSpinner()
}
