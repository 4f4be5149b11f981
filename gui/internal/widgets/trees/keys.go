package trees

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/carina-engine/carina/gui/internal/ui"
)

// searchPause is the seconds without a letter after which the next starts a new search.
const searchPause = 1

type search struct {
	text string
	last float64
}

// Key implements [ui.KeyHandler]. A gamepad's arrow that has nowhere to go leaves the tree.
func (t *Tree) Key(k ui.Key) bool {
	switch {
	case t.renaming != nil && t.editor.Focused():
		return t.renameKey(k)
	case t.drag.moving && k.Name == "escape":
		t.endDrag()
		return true
	case !t.w.Focused() || k.Alt || t.rows() == 0:
		return false
	}
	t.w.Context().Layout()
	row, page := -1, max(int(t.scroller.View.Height()/t.metrics.height)-1, 1)
	if t.cursor != nil {
		t.cursor = t.cursor.shown()
		row = t.row(t.cursor)
	}
	switch k.Name {
	case "up":
		return t.moveTo(row-1, k)
	case "down":
		return t.moveTo(row+1, k)
	case "pageup", "previous":
		return t.moveTo(row-page, k)
	case "pagedown", "next":
		return t.moveTo(row+page, k)
	case "home":
		return t.moveTo(0, k)
	case "end":
		return t.moveTo(t.rows()-1, k)
	case "selectall":
		if !t.multiple || k.Shift {
			return false
		}
		t.selectRows(t.atRow(0), t.atRow(t.rows()-1), false)
		return true
	}
	return t.cursor != nil && t.itemKey(t.cursor, row, k)
}

// itemKey handles the keys that do something to the item that the keys are on.
func (t *Tree) itemKey(it *Item, row int, k ui.Key) bool {
	switch k.Name {
	case "left":
		switch {
		case it.expanded && it.branch():
			t.SetExpanded(it, false)
		case it.depth > 1:
			t.moveTo(t.row(it.parent), k)
		default:
			return !k.Pad
		}
	case "right":
		switch {
		case !it.branch():
			return !k.Pad
		case it.expanded:
			t.moveTo(row+1, k)
		default:
			t.SetExpanded(it, true)
		}
	case "enter":
		if !k.Repeat {
			t.w.Emit(ui.Accepted, it.id)
		}
	case "space":
		if !t.searching() && !k.Repeat {
			t.pick(it, k.Mods)
		}
	case "f2":
		if !t.renamable || k.Mods != (ui.Mods{}) {
			return false
		}
		t.Rename(it)
	default:
		return false
	}
	return true
}

// moveTo takes the keys to a row, or the nearest. With Ctrl the selection stays behind.
func (t *Tree) moveTo(row int, k ui.Key) bool {
	it := t.atRow(min(max(row, 0), t.rows()-1))
	if it == t.cursor && k.Pad && it.selected {
		return false
	}
	if t.w.Context().UseKeys(); t.multiple && k.Ctrl && !k.Shift {
		t.cursor = it
	} else {
		t.pick(it, k.Mods)
	}
	t.Reveal(it)
	return true
}

func (t *Tree) searching() bool {
	return t.search.text != "" && t.w.Context().Now()-t.search.last < searchPause
}

// Search implements [ui.Searcher]: it selects the next row that starts with what is typed.
func (t *Tree) Search(text string) {
	if !t.searching() {
		if t.search.text = ""; text == " " {
			return
		}
	}
	// The same letter again goes on to the next row that starts with it.
	if t.search.text != text {
		t.search.text += text
	}
	t.search.last = t.w.Context().Now()
	first := t.atRow(0)
	it := first
	if t.cursor != nil {
		if it = t.cursor.shown(); t.search.text == text {
			it = cmp.Or(t.below(it), first)
		}
	}
	for range t.rows() {
		if startsWith(it.Text, t.search.text) {
			t.Select(it)
			t.Reveal(it)
			return
		}
		it = cmp.Or(t.below(it), first)
	}
}

// startsWith ignores the case of letters.
func startsWith(text, start string) bool {
	end := 0
	for range start {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return strings.EqualFold(text[:end], start)
}
