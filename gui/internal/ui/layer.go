package ui

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
)

// A layer is drawn over the ones before it. Widgets outside the first are lifted
// out of the tree: only the display clips them.
type layer uint8

const (
	treeLayer layer = iota
	modalLayer
	topLayer
	popupLayer
	tipLayer
)

func (w *Widget) setLayer(l layer) {
	if l == w.layer {
		return
	}
	c := w.ctx
	c.lifted = without(c.lifted, w)
	if w.layer = l; l != treeLayer {
		c.lift(w)
	}
	w.reshaped()
}

// restingLayer is the layer of w while it is not a popup.
func (w *Widget) restingLayer() layer {
	switch {
	case w.destroyed:
	case w.topmost:
		return topLayer
	case w.modal:
		return modalLayer
	}
	return treeLayer
}

// rank is the highest layer of w and those above it, so that a dialog in a
// topmost window is in front of that.
func (w *Widget) rank() (l layer) {
	for ; w != nil; w = w.parent {
		l = max(l, w.layer)
	}
	return l
}

// lift puts w, and then what is lifted out of it, in front of their layer.
func (c *Context) lift(w *Widget) {
	c.lifted = append(without(c.lifted, w), w)
	for i, n := 0, len(c.lifted)-1; n > 0; n-- {
		if inner := c.lifted[i]; w.Contains(inner) {
			c.lifted = append(slices.Delete(c.lifted, i, i+1), inner)
		} else {
			i++
		}
	}
	c.sortLifted()
}

// raiseLiftedIn puts the dialogs that appear with w in front of those that were showing.
func (c *Context) raiseLiftedIn(w *Widget) {
	inside := func(l *Widget) bool { return l.layer < popupLayer && !l.hidden && w.Contains(l) }
	if slices.ContainsFunc(c.lifted, inside) {
		for _, l := range slices.Clone(c.lifted) {
			if inside(l) {
				c.lift(l)
			}
		}
	}
}

// Modal reports whether w is set to be modal.
func (w *Widget) Modal() bool { return w.modal }

// SetModal makes w, whenever it shows, dim all that is behind it and take all
// input. The focus moves into it, and back afterwards. The last to show is in front.
func (w *Widget) SetModal(on bool) {
	w.modal, w.ctx.stale, w.ctx.shifted = on, true, true
	if w.layer < popupLayer {
		w.setLayer(w.restingLayer())
	}
}

// SetTopmost keeps w in front of the tree and of modal dialogs, and usable while
// they show, as a console needs.
func (w *Widget) SetTopmost(on bool) {
	if w.topmost = on; w.layer < popupLayer {
		w.setLayer(w.restingLayer())
	}
}

// Modal returns the modal widget in front, or nil. Those on a deaf stage do not count.
func (c *Context) Modal() *Widget {
	if w := c.modalOn(false); w != nil || !c.Listening() {
		return w
	}
	return c.modalOn(true)
}

func (c *Context) modalOn(staged bool) *Widget {
	for _, w := range slices.Backward(c.lifted) {
		if w.modal && w.Showing() && w.Staged() == staged {
			return w
		}
	}
	return nil
}

// blocked reports whether a modal widget, or a deaf stage, keeps input from w.
func (c *Context) blocked(w *Widget) bool {
	modal := c.Modal()
	if staged := w.Staged(); staged && c.stage.Deaf {
		return true
	} else if modal == nil || modal.Staged() && !staged {
		return false
	}
	for ; w != nil; w = w.parent {
		if w.layer != treeLayer {
			return slices.Index(c.lifted, w) < slices.Index(c.lifted, modal)
		}
	}
	return true
}

// OpenPopup shows w over everything else, moved to lie on the display. owner is
// what opened it, or nil. It closes on Escape, on a press outside it and its owner,
// when the owner goes away, and when a popup opens whose owner is not in it.
//
// It does not move the focus. If that is inside when it closes, it goes back.
func (w *Widget) OpenPopup(owner *Widget) {
	if w.layer == popupLayer || w.destroyed || w.parent == nil {
		return
	}
	c := w.ctx
	for top := c.Popup(); top != nil && !top.Contains(owner) && !top.Contains(w); top = c.Popup() {
		top.ClosePopup()
	}
	w.popupOwner, w.lastFocus = owner, c.keys.focus
	w.setLayer(popupLayer)
	w.SetVisible(true)
	c.hideTip()
}

// IsPopup reports whether w is open as a popup.
func (w *Widget) IsPopup() bool { return w.layer == popupLayer }

// ClosePopup hides w and the popups opened after it, if it is one.
func (w *Widget) ClosePopup() {
	if w.layer != popupLayer {
		return
	}
	c := w.ctx
	for w.layer == popupLayer && c.Popup() != w {
		c.Popup().ClosePopup()
	}
	owner, back := w.popupOwner, w.lastFocus
	w.popupOwner, w.lastFocus = nil, nil
	w.setLayer(w.restingLayer())
	if w.Contains(c.keys.focus) {
		c.restoreFocus(back)
	}
	w.SetVisible(false)
	for _, told := range [...]*Widget{w, owner} {
		if told == nil || told.destroyed {
			continue
		}
		if watcher, ok := told.Behaviour.(PopupWatcher); ok {
			watcher.PopupClosed(w)
		}
	}
}

// Popup returns the popup in front, or nil.
func (c *Context) Popup() *Widget {
	for _, w := range slices.Backward(c.lifted) {
		if w.layer == popupLayer {
			return w
		}
	}
	return nil
}

// ClosePopups closes every popup.
func (c *Context) ClosePopups() { c.closePopupsAround(nil) }

// closePopupsAround closes popups from the front until one holds w or is owned by it.
func (c *Context) closePopupsAround(w *Widget) (closed bool) {
	for range len(c.lifted) {
		top := c.Popup()
		if top == nil || top.Contains(w) || top.popupOwner != nil && top.popupOwner.Contains(w) {
			break
		}
		top.ClosePopup()
		closed = true
	}
	return closed
}

func (c *Context) closeOrphans() {
	for i := 0; i < len(c.lifted); i++ {
		w := c.lifted[i]
		if w.layer == popupLayer && (!w.usable() || c.stage.Deaf && w.Staged() || w.popupOwner != nil && (!w.popupOwner.usable() || c.blocked(w.popupOwner))) {
			w.ClosePopup()
		}
	}
}

// PlaceOnDisplay is [Widget.Place] with a rectangle of the display.
func (w *Widget) PlaceOnDisplay(r Rect) {
	w.ctx.Layout()
	w.Place(skin.At(r.Min.Sub(w.parent.origin()), r.Size()))
}

// PlaceBeside places w, with a size, below a rectangle of the display or else to
// its right. Where there is no room it takes the opposite side.
func (w *Widget) PlaceBeside(anchor Rect, size geom.Vec2, below bool) {
	display := w.Display()
	at := anchor.Min
	if below {
		if at.Y = anchor.Max.Y; at.Y+size.Y > display.Y && anchor.Min.Y >= size.Y {
			at.Y = anchor.Min.Y - size.Y
		}
	} else if at.X = anchor.Max.X; at.X+size.X > display.X && anchor.Min.X >= size.X {
		at.X = anchor.Min.X - size.X
	}
	w.PlaceOnDisplay(skin.At(at, size))
}
