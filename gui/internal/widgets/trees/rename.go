package trees

import (
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/edits"
)

// Rename lets the user type another text for an item, in its row.
func (t *Tree) Rename(it *Item) {
	t.endRename(true)
	if it == &t.root || !t.w.Showing() || t.w.Disabled() {
		return
	}
	if t.editor == nil || t.editor.Destroyed() {
		if t.editor = t.w.AddPart(t.w.Sibling("Editbox"), "__auto_editbox__"); t.editor == nil {
			return
		}
	}
	t.Reveal(it)
	t.renaming = it
	t.editor.SetText(it.Text)
	t.editor.SetVisible(true)
	t.w.Context().SetFocus(t.editor)
	if e, ok := t.editor.Behaviour.(edits.Editor); ok {
		e.Editing().SelectAll()
	}
}

// endRename hides the edit box. The item takes its text if that is to be kept, is new and is not empty.
func (t *Tree) endRename(keep bool) {
	it := t.renaming
	if it == nil {
		return
	}
	t.renaming = nil
	if t.editor.Focused() {
		t.w.Context().SetFocus(t.w)
	}
	t.editor.SetVisible(false)
	t.narrowed()
	if text, before := t.editor.Text(), it.Text; keep && text != before && text != "" {
		it.Text = text
		t.w.Emit(Renamed, it.id, text, before)
	}
}

func (t *Tree) renameKey(k ui.Key) bool {
	ends := k.Name == "enter" || k.Name == "escape"
	if ends {
		t.endRename(k.Name == "enter")
	}
	return ends
}

// Heard implements [ui.Listener].
func (t *Tree) Heard(part *ui.Widget, s ui.Signal) {
	if part == t.editor && s == ui.Blurred {
		t.endRename(true)
	}
}

// placeEditor keeps the edit box on its row, and ends the renaming when that is out of view.
func (t *Tree) placeEditor() {
	it := t.renaming
	if it == nil {
		return
	}
	view, box := t.scroller.View, t.rowBox(t.row(it))
	if it.shown() != it || box.Intersect(view).Empty() {
		t.endRename(true)
		return
	}
	// The text stays where it was.
	inset := t.editor.NamedArea("TextArea").Min.X
	left := min(max(t.left()+t.textStart(it)-inset, view.Min.X), view.Max.X-min(view.Width(), 80))
	t.editor.Place(skin.R(left, box.Min.Y, view.Max.X, box.Max.Y))
}
