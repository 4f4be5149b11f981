package inspector

import "github.com/carina-engine/carina/gui"

// An entry is a text field whose text counts at Enter, or when the focus leaves it. Until
// then it is the user's, whatever the value does.
type entry struct {
	gui.TextField
	line   *line
	store  func(text string)
	text   string // what it is to show
	hint   string // and what for an empty text
	edited bool
}

// newEntry adds an edit box that stretches.
func newEntry(l *line, parent gui.Handle, name string, store func(text string)) *entry {
	box := gui.Add[gui.EditBox](parent, name)
	e := follow(l, box.TextField, store)
	stretch(box.Widget, 1)
	box.OnChanged(func(string) { e.touch() })
	box.OnAccepted(func(string) { e.leave() })
	box.OnCancelled(func() { e.edited = false })
	return e
}

func follow(l *line, field gui.TextField, store func(text string)) *entry {
	e := &entry{TextField: field, line: l, store: store}
	field.SetEnabled(!l.readOnly)
	field.On("blurred", func([]any) {
		e.finish()
		e.draw()
	})
	return e
}

func (e *entry) touch() { e.edited, e.line.sheet.typed = true, e.finish }

// leave gives the keyboard up, so that Undo is the editor's again.
func (e *entry) leave() {
	e.line.sheet.core.GUI.Blur()
	e.finish()
	e.draw()
}

func (e *entry) finish() {
	if e.edited {
		e.edited, e.line.sheet.typed = false, nil
		if text := e.Text(); text != e.text && e.Alive() {
			e.store(text)
		}
	}
}

// show gives it the text of the values, or a dash if they differ.
func (e *entry) show(values []any, format func(any) string) {
	e.text = ""
	if first, same := common(values); same {
		e.text = format(first)
		e.SetPlaceholder(e.hint)
	} else {
		e.SetPlaceholder(mixed)
	}
	e.draw()
}

func (e *entry) draw() {
	if e.Alive() && !e.Focused() && !e.edited && e.Text() != e.text {
		e.SetText(e.text)
	}
}
