package ui

import (
	"errors"
	"fmt"
	"iter"
	"slices"
)

// Parent returns the widget that holds w, which may be a pane, or nil.
func (w *Widget) Parent() *Widget { return w.parent }

// Owner returns the nearest widget above w that is not a part, or nil.
func (w *Widget) Owner() *Widget {
	p := w.parent
	for p != nil && p.auto {
		p = p.parent
	}
	return p
}

// Children returns what w holds itself, parts too, in the order of adding. Do not
// change or keep the slice.
func (w *Widget) Children() []*Widget { return w.children }

// Content yields the children that are not parts, also those in panes.
func (w *Widget) Content() iter.Seq[*Widget] {
	return func(yield func(*Widget) bool) { w.content(yield) }
}

func (w *Widget) content(yield func(*Widget) bool) bool {
	for _, child := range w.children {
		if child.auto && !child.content(yield) || !child.auto && !yield(child) {
			return false
		}
	}
	return true
}

func (w *Widget) depth() (n int) {
	for ; w.parent != nil; w = w.parent {
		n++
	}
	return n
}

func (w *Widget) height() (n int) {
	for _, child := range w.children {
		n = max(n, child.height()+1)
	}
	return n
}

// Add moves child to the end of w's children, or of its pane's.
func (w *Widget) Add(child *Widget) error {
	switch {
	case w.destroyed || child.destroyed:
		return errors.New("the widget has been destroyed")
	case child.auto:
		return fmt.Errorf("%s is a part of its parent, and cannot be moved", child.name)
	case child.Contains(w) || child == w.ctx.root:
		return fmt.Errorf("%s cannot be put inside itself", child.name)
	case w.depth()+child.height() >= MaxDepth:
		return fmt.Errorf("widgets nest more than %d deep", MaxDepth)
	}
	child.detach()
	w.paneFor(child).attach(child)
	child.announce()
	if hook := w.ctx.Hooks.Added; hook != nil && w.ctx.building == 0 {
		hook(child)
	}
	return nil
}

func (w *Widget) paneFor(child *Widget) *Widget {
	if o, ok := w.Behaviour.(PaneOwner); ok {
		if pane := o.Pane(child); pane != nil {
			return pane
		}
	}
	return w
}

// watchers calls f for the behaviours that count w among their children.
func (w *Widget) watchers(f func(ChildWatcher)) {
	for p := w.parent; p != nil && !w.auto; p = p.parent {
		if watcher, ok := p.Behaviour.(ChildWatcher); ok && !p.destroyed {
			f(watcher)
		}
		if !p.auto {
			return
		}
	}
}

func (w *Widget) announce() { w.watchers(func(c ChildWatcher) { c.ChildAdded(w) }) }

func (w *Widget) attach(child *Widget) {
	child.parent, child.distance = w, 0
	w.children = append(w.children, child)
	w.stackOnTop(child)
	child.Walk(func(below *Widget) { below.needsPaint = true })
	child.Relayout()
	child.reshaped()
	w.ctx.raiseLiftedIn(child)
}

func (w *Widget) detach() {
	p := w.parent
	if p == nil {
		return
	}
	w.reshaped()
	p.children, p.stack = without(p.children, w), without(p.stack, w)
	w.watchers(func(c ChildWatcher) { c.ChildRemoved(w) })
	w.parent, w.placed = nil, false
}

// Destroy removes w with all that is in it. The root only loses its children, and
// beside a stage only those on it.
func (w *Widget) Destroy() {
	if w == w.ctx.root {
		for _, child := range slices.Backward(slices.Clone(w.children)) {
			if !w.ctx.stage.on() || child.Staged() {
				child.Destroy()
			}
		}
		return
	}
	if w.destroyed {
		return
	}
	if d, ok := w.Behaviour.(Destroyer); ok {
		d.Destroyed()
	}
	w.ClosePopup()
	w.SetTicking(false)
	w.SetCommands(false)
	w.destroyed = true
	for len(w.children) > 0 {
		last := w.children[len(w.children)-1]
		last.Destroy()
		last.detach() // in case it was being destroyed already
	}
	w.setLayer(treeLayer)
	w.ctx.count--
	if hook := w.ctx.Hooks.Destroyed; hook != nil {
		hook(w)
	}
	w.detach()
}

// Index returns the place of w among its siblings that are not parts.
func (w *Widget) Index() (n int) {
	if w.parent == nil {
		return 0
	}
	for _, sibling := range w.parent.children {
		if sibling == w {
			break
		}
		if !sibling.auto {
			n++
		}
	}
	return n
}

// SetIndex moves w among its siblings, which is their order in a container and for Tab.
func (w *Widget) SetIndex(index int) {
	p := w.parent
	if p == nil {
		return
	}
	p.children = without(p.children, w)
	at := len(p.children)
	for i, sibling := range p.children {
		if sibling.auto {
			continue
		}
		if index--; index < 0 {
			at = i
			break
		}
	}
	p.children = slices.Insert(p.children, at, w)
	w.reshaped()
}

// stackOnTop puts a child in front of those of its kind: always on top, or not.
func (w *Widget) stackOnTop(child *Widget) {
	at := len(w.stack)
	for !child.onTop && at > 0 && w.stack[at-1].onTop {
		at--
	}
	w.stack = slices.Insert(w.stack, at, child)
}

// Raise puts w in front of its siblings, but for those that are always on top.
func (w *Widget) Raise() {
	p := w.parent
	if p == nil || p.stack[len(p.stack)-1] == w && w.layer == treeLayer {
		return
	}
	p.stack = without(p.stack, w)
	p.stackOnTop(w)
	if w.layer != treeLayer && w.layer != popupLayer {
		w.ctx.lift(w)
	}
	w.ctx.stale, w.ctx.shifted = true, true
}

// Lower puts w behind its siblings.
func (w *Widget) Lower() {
	p := w.parent
	if p == nil {
		return
	}
	p.stack = without(p.stack, w)
	at := 0
	for w.onTop && at < len(p.stack) && !p.stack[at].onTop {
		at++
	}
	p.stack = slices.Insert(p.stack, at, w)
	w.ctx.stale, w.ctx.shifted = true, true
}

// AlwaysOnTop reports whether w stays in front of its other siblings.
func (w *Widget) AlwaysOnTop() bool { return w.onTop }

// SetAlwaysOnTop keeps w in front of its other siblings.
func (w *Widget) SetAlwaysOnTop(on bool) {
	if on == w.onTop {
		return
	}
	if w.onTop = on; w.parent != nil {
		w.parent.stack = without(w.parent.stack, w)
		w.parent.stackOnTop(w)
		w.ctx.stale, w.ctx.shifted = true, true
	}
}
