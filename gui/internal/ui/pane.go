package ui

import "github.com/carina-engine/carina/geom"

// ContentSize returns the size that suits what is in w, whatever size it was given.
func (w *Widget) ContentSize() geom.Vec2 { return w.contentSize() }

// ContentHeight returns the height that suits what is in w at a width.
func (w *Widget) ContentHeight(width float32) float32 { return w.heightFor(width) }

// Lifted reports whether w is drawn over the tree, as a popup or a modal dialog is.
func (w *Widget) Lifted() bool { return w.layer != treeLayer }

// tellPaneOwner has a [PaneOwner] arranged when the text or the state of a child
// changes, which a tab shows.
func (w *Widget) tellPaneOwner() {
	if owner := w.Owner(); owner != nil && !w.auto {
		if _, ok := owner.Behaviour.(PaneOwner); ok {
			owner.Relayout()
		}
	}
}
