package menus

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// A Bar is a row of items, most of which open a menu.
type Bar struct {
	list
	// While F10 has brought the focus, back is where it returns to, which may be nowhere.
	borrowed bool
	back     *ui.Widget
}

func newBar(w *ui.Widget) ui.Behaviour {
	w.SetCommands(true)
	return &Bar{list: list{w: w, spacing: 10}}
}

// Measure implements [ui.Measurer].
func (b *Bar) Measure() geom.Vec2 {
	var size geom.Vec2
	for it := range b.items() {
		own := it.w.ContentSize()
		size = geom.V2(size.X+own.X+b.spacing, max(size.Y, own.Y))
	}
	size.X = max(size.X-b.spacing, 0)
	frame := b.frame()
	return size.Add(frame.Min).Add(frame.Max)
}

// Arrange implements [ui.Arranger].
func (b *Bar) Arrange() {
	x := skin.Round(b.frame().Min.X)
	for it := range b.items() {
		it.setGutter(0)
		size := it.size()
		// A half goes down, also for an item that is higher than the bar.
		y := math.Ceil(float64(b.w.Size().Y-skin.Round(size.Y)) / 2)
		it.w.Place(skin.At(geom.V2(x, float32(y)), size))
		x += size.X + b.spacing
	}
}

// point follows the pointer onto an item. While one menu is open, the others open too.
func (b *Bar) point(it *Item) {
	if open := b.opened(); open != nil && it.Submenu() != nil {
		it.open(false)
	} else if open == nil {
		b.light(it)
	}
}

// step lights the item beside the lit one, and opens its menu if one was open.
func (b *Bar) step(back bool) {
	open := b.opened()
	next := b.beside(b.current, back)
	for open != nil && next != nil && next.Submenu() == nil && open.above().choosable() {
		next = b.beside(next, back)
	}
	if b.light(next); open != nil && next != nil {
		next.open(true)
	}
}

// FocusChanged implements [ui.FocusWatcher].
func (b *Bar) FocusChanged(focused bool) {
	switch {
	case focused && b.current == nil:
		b.step(false)
	case !b.w.FocusedWithin():
		b.borrowed, b.back = false, nil
		b.light(nil)
	}
}

// giveBack returns the focus that F10 took, and reports whether it had.
func (b *Bar) giveBack() bool {
	if !b.borrowed {
		return false
	}
	b.w.Context().SetFocus(b.back) // the context lets go of one that is gone by now
	return true
}

// Key implements [ui.KeyHandler]. A gamepad's Up and Down leave the bar.
func (b *Bar) Key(k ui.Key) bool {
	it := b.current
	switch {
	case !b.w.Focused() || k.Ctrl || k.Alt:
		return false
	case k.Name == "left" || k.Name == "previous":
		b.step(true)
	case k.Name == "right" || k.Name == "next":
		b.step(false)
	case k.Name == "escape":
		return b.giveBack()
	case it != nil && (k.Activates() || k.Name == "down" && !k.Pad && it.Submenu() != nil):
		it.choose()
	default:
		return false
	}
	return true
}

// Shortcut implements [ui.Commander]. F10 goes to the bar and back.
func (b *Bar) Shortcut(k ui.Key) bool {
	if !b.w.Visible() {
		return false
	}
	if b.shortcut(k) {
		return true
	}
	if k.Name != "f10" || k.Mods != (ui.Mods{}) || k.Repeat {
		return false
	}
	c := b.w.Context()
	c.ClosePopups()
	if !b.giveBack() && !b.w.Focused() {
		b.borrowed, b.back = true, c.Focus()
		c.SetFocus(b.w)
	}
	return true
}

// RightClick implements [ui.Commander].
func (b *Bar) RightClick() bool { return false }
