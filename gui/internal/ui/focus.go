package ui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/gui/internal/skin"
)

// Key is a key or a gamepad's button going down.
type Key struct {
	Mods
	// Name is backspace, delete, enter, tab, escape, left, right, up, down, home,
	// end, pageup, pagedown, copy, cut, paste, selectall, undo or redo, or else the
	// name of the control, such as "space", "f2" or "a".
	//
	// From a gamepad come the four arrows, enter (A), escape (B), menu (Y), and "previous"
	// and "next" (the bumpers).
	Name   string
	Text   string // what "paste" brings
	Word   bool   // go by words
	Repeat bool
	Pad    bool
}

// Activates reports whether the key presses a button: Enter, Space or a gamepad's A.
func (k Key) Activates() bool { return (k.Name == "enter" || k.Name == "space") && !k.Repeat }

const (
	padRepeatDelay = 0.4 // seconds
	padRepeatRate  = 0.09
)

type keys struct {
	focus      *Widget
	anchor     *Widget // where Tab goes on from while nothing has the focus
	menu       *Widget // the navigable or modal widget that the focus is in
	at         Rect    // where the focus was last seen
	ring       bool    // the focus came by keys, and should show
	modals     []*Widget
	padHeld    Key
	nextRepeat float64
	stops      []*Widget
}

// Focus returns the widget that has the keyboard, or nil.
func (c *Context) Focus() *Widget { return c.keys.focus }

// Focused reports whether w has the keyboard.
func (w *Widget) Focused() bool { return w == w.ctx.keys.focus }

// FocusedWithin reports whether w or anything in it has the keyboard.
func (w *Widget) FocusedWithin() bool { return w.Contains(w.ctx.keys.focus) }

// ShowsFocus reports whether w has the keyboard and the player is using keys or a
// gamepad rather than the mouse. The core then draws the look's state FocusRing, if
// it has one, over the widget.
func (w *Widget) ShowsFocus() bool { return w.Focused() && w.ctx.keys.ring }

// SetFocusMode overrides the class's mode. Parts start with NoFocus, unless they
// are a [Typer].
func (w *Widget) SetFocusMode(m FocusMode) { w.focusMode, w.ctx.shifted = m, true }

// SetNavigable makes Tab, the arrows and a gamepad enter w while it shows and
// nothing has the focus, and stay within it. Otherwise they are the game's.
func (w *Widget) SetNavigable(on bool) { w.navigable = on }

// Focus gives the keyboard to w, or else to the first in it that takes it, and
// scrolls to it. It reports whether any did.
func (w *Widget) Focus() bool {
	c := w.ctx
	c.settle()
	if !w.usable() || c.blocked(w) {
		return false
	}
	if w.focusMode == NoFocus {
		stops := c.tabStops(w)
		if len(stops) == 0 {
			return false
		}
		w = stops[0]
	}
	if !c.Handling() {
		c.showRing(true)
	}
	c.SetFocus(w)
	w.ScrollIntoView()
	return true
}

// ScrollIntoView makes the panes around w show it.
func (w *Widget) ScrollIntoView() {
	for p := w.bubble(); p != nil; p = p.bubble() {
		if r, ok := p.Behaviour.(Revealer); ok {
			r.Reveal(skin.At(w.Rect().Min.Sub(p.origin()), w.Size()))
		}
	}
}

// SetFocus gives the keyboard to exactly w, whatever its mode, or to nobody.
func (c *Context) SetFocus(w *Widget) {
	old := c.keys.focus
	if w == old {
		return
	}
	if c.keys.focus = w; w != nil {
		c.keys.anchor, c.shifted = w, true
		c.noteFocus()
		c.activate(w)
	}
	old.tellFocus(false, w)
	if c.keys.focus == w {
		w.tellFocus(true, old)
	}
}

func (w *Widget) tellFocus(focused bool, other *Widget) {
	if w == nil || w.destroyed {
		return
	}
	w.repaintWithOwner()
	if watcher, ok := w.Behaviour.(FocusWatcher); ok {
		watcher.FocusChanged(focused)
	}
	signal := Blurred
	if focused {
		signal = Focused
	}
	w.Emit(signal)
	if whole := w.whole(); whole != w && (other == nil || other.whole() != whole) {
		whole.Emit(signal)
	}
}

func (c *Context) showRing(on bool) {
	if c.keys.ring != on {
		c.keys.ring = on
		c.keys.focus.repaintWithOwner()
	}
}

func (c *Context) focusByClick(hit *Widget) {
	c.showRing(false)
	for w := hit; w != nil; w = w.parent {
		switch _, keeps := w.Behaviour.(FocusKeeper); {
		case keeps:
			return
		case w.focusMode == ClickFocus, w.focusMode == KeyFocus && w.inMenu():
			c.SetFocus(w)
			return
		case w.layer == popupLayer:
			return
		case w.focusMode == KeyFocus:
			c.blurByClick(w)
			return
		}
	}
	// Dragging a window or a scroll bar leaves the caret where it is.
	if focus := c.keys.focus; focus == nil || !hit.auto || !hit.whole().Contains(focus) {
		c.blurByClick(hit)
	}
}

func (c *Context) restoreFocus(w *Widget) {
	if w != nil && (!w.usable() || c.blocked(w)) {
		w = nil
	}
	c.SetFocus(w)
}

// settleFocus moves the focus into a modal widget that has appeared, back when it
// has gone, and off what cannot have it.
func (c *Context) settleFocus() {
	k, top := &c.keys, c.Modal()
	var back *Widget // a modal widget that follows another at once inherits this
	for n := len(k.modals); n > 0 && !(k.modals[n-1].modal && k.modals[n-1].Showing()); n = len(k.modals) {
		gone := k.modals[n-1]
		k.modals = slices.Delete(k.modals, n-1, n)
		if k.focus == nil || gone.Contains(k.focus) || !k.focus.usable() {
			c.restoreFocus(gone.lastFocus)
		}
		back, gone.lastFocus = gone.lastFocus, nil
	}
	if n := len(k.modals); top != nil && (n == 0 || k.modals[n-1] != top) {
		k.modals = append(without(k.modals, top), top)
		if c.mouse.captor != nil && c.blocked(c.mouse.captor) {
			c.cancelPress()
		}
		c.activate(top)
		if k.focus == nil || c.blocked(k.focus) {
			top.lastFocus = cmp.Or(k.focus, back)
			if stops := c.tabStops(top); len(stops) > 0 {
				c.SetFocus(stops[0])
			}
		}
	}
	if w := k.focus; w != nil && w.usable() && !c.blocked(w) {
		c.noteFocus()
	} else if w != nil {
		c.SetFocus(c.heir())
	}
	if k.anchor != nil && k.anchor.destroyed {
		k.anchor = nil
	}
}

// WantsKeys reports whether typing is the interface's for now.
func (c *Context) WantsKeys() bool {
	c.settle()
	return c.typer() != nil || c.Modal() != nil
}

func (c *Context) typer() Typer {
	if c.keys.focus == nil || c.reading() {
		return nil
	}
	t, _ := c.keys.focus.Behaviour.(Typer)
	return t
}

// reading reports whether the focus is in a text that was only clicked, to copy from
// it, and cannot be changed. The game then keeps its keys.
func (c *Context) reading() bool {
	w := c.keys.focus
	if w == nil || c.keys.ring {
		return false
	}
	_, types := w.Behaviour.(Typer)
	return types && w.BoolProperty("ReadOnly", false) && w.rank() == treeLayer && !w.inMenu()
}

var readingKeys = []string{"copy", "selectall", "pageup", "pagedown"}

// Type handles typed text, and reports whether the interface took it.
func (c *Context) Type(text string) bool {
	c.settle()
	c.handling++
	defer c.handled()
	if t := c.typer(); t != nil {
		c.hideTip()
		t.Type(text)
		return true
	}
	if w := c.keys.focus; w != nil {
		if s, ok := w.Behaviour.(Searcher); ok {
			s.Search(text)
		}
	}
	return c.Modal() != nil
}

// KeyDown handles a key or its repeat, and reports whether the interface took it.
// An arrow of a gamepad repeats by itself until [Context.KeyUp].
func (c *Context) KeyDown(k Key) bool {
	c.settle()
	c.handling++
	defer c.handled()
	if k.Name == "escape" && (c.cancelDrag() || c.cancelGrab()) {
		return true
	}
	if c.reading() && c.Popup() == nil && !slices.Contains(readingKeys, k.Name) {
		return c.offerShortcut(k)
	}
	// Asked first, as handling the key may move the focus or close the dialog.
	greedy := (c.typer() != nil && !k.Pad || c.Modal() != nil || c.Popup() != nil) && !isFunctionKey(k.Name)
	handled := c.offerKey(k) || c.offerShortcut(k) || c.defaultKey(k)
	if handled {
		c.hideTip()
	}
	if _, arrow := directions[k.Name]; k.Pad && arrow && !k.Repeat && (handled || greedy) {
		c.keys.padHeld, c.keys.nextRepeat = k, c.now+padRepeatDelay
	}
	return handled || greedy
}

func isFunctionKey(name string) bool {
	number, ok := strings.CutPrefix(name, "f")
	return ok && number != "" && number[0] >= '1' && number[0] <= '9' || name == "printscreen"
}

// KeyUp handles the release of a key, which ends the repeat of a gamepad's arrow.
func (c *Context) KeyUp(k Key) {
	if k.Pad && k.Name == c.keys.padHeld.Name {
		c.keys.padHeld = Key{}
	}
	if w := c.keys.focus; w != nil {
		if f, ok := w.Behaviour.(KeyFinisher); ok {
			f.KeyReleased()
		}
	}
}

func (c *Context) repeatPad() {
	if k := c.keys.padHeld; k.Pad && c.now >= c.keys.nextRepeat {
		k.Repeat, c.keys.nextRepeat = true, c.now+padRepeatRate
		c.KeyDown(k)
	}
}

// offerKey shows a key to the widget with the focus and those around it. A popup
// that does not have the focus is asked first, unless its owner has.
func (c *Context) offerKey(k Key) bool {
	w := c.keys.focus
	if popup := c.Popup(); popup != nil && !popup.Contains(w) && (popup.popupOwner == nil || !popup.popupOwner.Contains(w)) {
		w = popup
	} else if w == nil {
		w = c.scope()
	}
	for ; w != nil; w = w.parent {
		if h, ok := w.Behaviour.(KeyHandler); ok && h.Key(k) {
			return true
		}
		// Escape closes a popup before it closes the dialog around that.
		if popup := c.Popup(); w.modal || popup != nil && k.Name == "escape" && (w == popup || w == popup.popupOwner) {
			break
		}
	}
	return false
}

func (c *Context) defaultKey(k Key) bool {
	if direction, ok := directions[k.Name]; ok {
		return (k.Pad || c.typer() == nil) && c.Navigate(direction)
	}
	switch k.Name {
	case "tab":
		if k.Ctrl || k.Alt {
			return false
		}
		c.ClosePopups()
		return c.Tab(k.Shift)
	case "enter", "space":
		// A menu that has lost the focus takes it back, and the key presses nothing unseen.
		return c.keys.focus == nil && !k.Repeat && c.Popup() == nil && c.enterScope()
	case "escape":
		if popup := c.Popup(); popup != nil {
			popup.ClosePopup()
			return true
		}
		if modal := c.Modal(); modal != nil && (c.keys.focus == nil || modal.Contains(c.keys.focus)) && modal.Closable() && !k.Repeat {
			modal.Close()
			return true
		}
		// In a menu Escape is the game's, which may want to leave it.
		if c.keys.focus != nil && c.Modal() == nil && (c.typer() != nil || !c.scope().navigable) {
			c.SetFocus(nil)
			c.keys.anchor = nil
			return true
		}
	}
	return false
}
