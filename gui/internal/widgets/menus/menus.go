// Package menus is the behaviour of menu bars, popup menus and their items. As in
// CEGUI, an item's submenu is its child. An item's text is always plain.
package menus

import (
	"iter"

	"github.com/carina-engine/carina/gui/internal/ui"
)

const itemArea = "ItemRenderArea"

// Classes returns the classes, for one context.
func Classes() []*ui.Class {
	base := &ui.Class{
		Properties: []ui.Property{ui.NumberField("ItemSpacing", func(h holder) *float32 { return &h.common().spacing })},
		Ignored:    []string{"AllowMultiplePopups", "AutoCloseNestedPopups", "SortEnabled", "SortMode"},
	}
	return []*ui.Class{
		{Name: "CEGUI/Menubar", Base: base, Focus: ui.KeyFocus, New: newBar, Ignored: []string{"AutoResizeEnabled"}},
		{
			Name: "CEGUI/PopupMenu", Base: base, Focus: ui.KeyFocus, New: newMenu, Ignored: []string{"FadeInTime", "FadeOutTime"},
			Properties: []ui.Property{
				ui.BoolField("AutoResizeEnabled", func(m *Menu) *bool { return &m.fits }),
				ui.Bool("ContextMenu", (*Menu).IsContext, (*Menu).SetContext),
			},
		},
		itemClass(),
	}
}

// A holder is a [Bar] or a [Menu].
type holder interface{ common() *list }

// list is what a bar and a menu have in common.
type list struct {
	w       *ui.Widget
	spacing float32
	current *Item // the one that is lit
}

func (l *list) common() *list { return l }

// KeepsFocus implements [ui.FocusKeeper], so that a command finds the focus where it was.
func (l *list) KeepsFocus() {}

// ChildAdded implements [ui.ChildWatcher].
func (l *list) ChildAdded(*ui.Widget) {}

// ChildRemoved implements [ui.ChildWatcher].
func (l *list) ChildRemoved(child *ui.Widget) {
	if l.current != nil && l.current.w == child {
		l.current = nil
	}
	child.Unplace()
}

// items yields the items that are visible.
func (l *list) items() iter.Seq[*Item] {
	return func(yield func(*Item) bool) {
		for _, child := range l.w.Children() {
			if it, ok := child.Behaviour.(*Item); ok && child.Visible() && !yield(it) {
				return
			}
		}
	}
}

func (l *list) light(it *Item) {
	if it == l.current {
		return
	}
	for _, changed := range [...]*Item{l.current, it} {
		if changed != nil {
			changed.w.Repaint()
		}
	}
	l.current = it
}

// beside returns the next item after from, or before it, that can be chosen. It goes
// round, and starts at an end if from is nil.
func (l *list) beside(from *Item, back bool) *Item {
	var first, last, before, after *Item
	passed := false
	for it := range l.items() {
		if it.choosable() {
			if last = it; first == nil {
				first = it
			}
			if passed && after == nil {
				after = it
			} else if !passed && it != from {
				before = it
			}
		}
		passed = passed || it == from
	}
	switch {
	case back && before != nil:
		return before
	case back:
		return last
	case after != nil:
		return after
	}
	return first
}

// opened returns the submenu that is open, or nil.
func (l *list) opened() *Menu {
	for it := range l.items() {
		if sub := it.Submenu(); sub != nil && sub.w.IsPopup() {
			return sub
		}
	}
	return nil
}

// above returns the item whose submenu this is, or nil.
func (l *list) above() *Item { return behaviour[Item](l.w.Parent()) }

// top returns the bar or the menu that this one is nested in, or itself.
func (l *list) top() *list {
	for l.above() != nil && l.above().list() != nil {
		l = l.above().list()
	}
	return l
}

// find returns the item, here or in a submenu, that has a key as its shortcut.
func (l *list) find(k ui.Key) *Item {
	for it := range l.items() {
		if !it.choosable() {
			continue
		}
		if it.shortcut.matches(k) {
			return it
		}
		if sub := it.Submenu(); sub != nil {
			if found := sub.find(k); found != nil {
				return found
			}
		}
	}
	return nil
}

// shortcut chooses the item that has a key, unless the key types into an edit box.
func (l *list) shortcut(k ui.Key) bool {
	if k.Pad || types(k) && l.w.Context().Typing() {
		return false
	}
	it := l.find(k)
	if it != nil && (!k.Repeat || it.repeats()) {
		it.choose()
	}
	return it != nil
}

// frame returns the room round the look's area for items.
func (l *list) frame() ui.Rect {
	area := l.w.NamedArea(itemArea)
	return ui.Rect{Min: area.Min, Max: l.w.Size().Sub(area.Max)}
}

// behaviour returns the behaviour of w, or nil if there is no w or it has another.
func behaviour[B any](w *ui.Widget) *B {
	if w == nil {
		return nil
	}
	b, _ := w.Behaviour.(*B)
	return b
}
