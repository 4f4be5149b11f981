package lists

import (
	"slices"

	"github.com/carina-engine/carina/gui/internal/ui"
)

// An Entry is a child widget that is an item of its list, as CEGUI's ItemEntry is.
type Entry struct {
	w        *ui.Widget
	list     *List // nil unless it is in one that holds entries
	selected bool  // while it is not
}

// Selected reports whether it is.
func (e *Entry) Selected() bool {
	if e.list == nil {
		return e.selected
	}
	return slices.ContainsFunc(e.list.m.selected, func(index int) bool { return e.list.entryAt(index) == e.w })
}

// SetSelected selects it, or lets it go.
func (e *Entry) SetSelected(on bool) {
	if e.selected = on; e.list != nil {
		e.list.m.mark(e.list.indexOfEntry(e.w), on)
		e.list.m.announce(chosen)
	}
}

// TextChanged implements [ui.TextWatcher].
func (e *Entry) TextChanged() {
	if e.list != nil {
		e.list.m.stale = true
		e.list.m.announce(edited)
	}
}

// State implements [ui.Stater].
func (e *Entry) State() string {
	switch {
	case !e.Selected():
		return e.w.EnabledState()
	case e.w.Disabled():
		return e.w.FirstState("SelectedDisabled", "SelectedEnabled", "Enabled")
	}
	return e.w.FirstState("SelectedEnabled", "Enabled")
}

func (l *List) entryAt(index int) *ui.Widget {
	if index < 0 || index >= len(l.m.items) {
		return nil
	}
	return l.m.items[index].entry
}

func (l *List) indexOfEntry(w *ui.Widget) int {
	return slices.IndexFunc(l.m.items, func(s stored) bool { return s.entry == w })
}

// ChildAdded implements [ui.ChildWatcher].
func (l *List) ChildAdded(child *ui.Widget) {
	e, ok := child.Behaviour.(*Entry)
	if !ok || !l.holdsEntries {
		return
	}
	if err := l.m.insert(l.m.count, stored{entry: child}); err != nil {
		l.w.Context().Warn("%s: %v", l.w.Path(), err)
		return
	}
	if e.list = l; e.selected {
		e.SetSelected(true)
	}
}

// ChildRemoved implements [ui.ChildWatcher].
func (l *List) ChildRemoved(child *ui.Widget) {
	if e, ok := child.Behaviour.(*Entry); ok && e.list == l {
		e.list, e.selected = nil, false
		if index := l.indexOfEntry(child); index >= 0 {
			l.m.items[index].entry = nil // it may be moving, and must live
			_ = l.m.Remove(index)        // a list with entries has no source
		}
	}
}

// measureEntries returns the height of the tallest entry, or 0.
func (l *List) measureEntries() (tallest float32) {
	if !l.holdsEntries {
		return 0
	}
	for i := range l.m.items {
		if w := l.entryAt(i); w != nil && w.Look().HasArea("ContentSize") {
			tallest = max(tallest, w.NamedArea("ContentSize").Height(), 1)
		}
	}
	return tallest
}

func (l *List) arrangeEntries() {
	if !l.holdsEntries {
		return
	}
	for i := range l.m.items {
		l.entryAt(i).Place(l.rowBox(l.m.rowOf(i)))
	}
}
