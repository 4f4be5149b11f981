package ui

import "slices"

// A Commander is a menu. While [Widget.SetCommands] is on, it is offered what
// happens outside it, even when it is hidden.
type Commander interface {
	// Shortcut gets the keys that the widgets around the focus have not handled.
	Shortcut(k Key) bool
	// RightClick gets the right clicks on its owner and what is in that.
	RightClick() bool
}

// A FocusKeeper is a widget on which a click leaves the focus where it is.
type FocusKeeper interface{ KeepsFocus() }

// SetCommands starts or stops the calls of a [Commander].
func (w *Widget) SetCommands(on bool) {
	if w.ctx.commanders = without(w.ctx.commanders, w); on && !w.destroyed {
		w.ctx.commanders = append(w.ctx.commanders, w)
	}
}

// Typing reports whether the widget with the focus takes characters.
func (c *Context) Typing() bool { return c.typer() != nil }

// command asks the commanders of an owner, or all of them for nil, from the newest
// until one agrees. Those that the user could not reach are left out.
func (c *Context) command(owner *Widget, ask func(*Widget, Commander) bool) bool {
	for _, w := range slices.Backward(c.commanders) {
		if owner != nil && w.Owner() != owner || w.parent == nil || w.disabled || !w.parent.usable() || c.blocked(w) {
			continue
		}
		if commander, ok := w.Behaviour.(Commander); ok && ask(w, commander) {
			return true
		}
	}
	return false
}

// offerShortcut asks the menus nearest to the focus first. While the stage listens, those
// of tools get only the function keys.
func (c *Context) offerShortcut(k Key) bool {
	ask := func(w *Widget, commander Commander) bool {
		return (!c.Listening() || w.Staged() || isFunctionKey(k.Name)) && commander.Shortcut(k)
	}
	for w := c.keys.focus; w != nil; w = w.parent {
		if c.command(w, ask) {
			return true
		}
	}
	return c.command(nil, ask)
}

func (c *Context) offerRightClick(hit *Widget) {
	for hit != nil && !c.command(hit, func(_ *Widget, commander Commander) bool { return commander.RightClick() }) {
		hit = hit.bubble()
	}
}

// KeysInUse reports whether the player last moved the focus by keys or a gamepad, and not by the mouse.
func (c *Context) KeysInUse() bool { return c.keys.ring }

// UseKeys says that keys are moving within the widget that has the focus, which should now show.
func (c *Context) UseKeys() { c.showRing(true) }
