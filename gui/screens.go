package gui

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/registry"
)

// screen is an entry of the stack.
type screen struct {
	n       *node
	focus   *ui.Widget // what had the keyboard when it was covered
	covered bool       // the stack has hidden it
	closed  bool       // it has signalled that
}

// leave signals closed for a screen that goes, unless it has already, or is a window
// for which that signal is only a request.
func (s screen) leave() {
	if !s.closed && !s.n.w.Destroyed() && s.n.w.BoolProperty("HideOnClose", true) {
		s.n.w.Emit(ui.Closed)
	}
}

// noteClosed is told of each signal closed.
func (p *Plugin) noteClosed(n *node) {
	for i := range p.screens {
		p.screens[i].closed = p.screens[i].closed || p.screens[i].n == n
	}
}

// Push shows a widget as the top screen, and hides those under it unless it is modal.
// A navigable one takes the focus. One that is in the stack already moves to its top.
// A screen that is destroyed, closed or hidden leaves the stack by itself.
func (p *Plugin) Push(h Handle) error { return p.stack(h.base(), false) }

// Replace is [Plugin.Push] in the place of the top screen, which is hidden.
func (p *Plugin) Replace(h Handle) error { return p.stack(h.base(), true) }

// Pop hides the top screen, which signals closed, and returns it, or the zero Widget if there is none. The one
// under it comes back, with the focus where it was.
func (p *Plugin) Pop() Widget {
	top := p.top()
	if top.Alive() {
		top.SetVisible(false)
		p.pruneScreens()
	}
	return p.sampledWidget("pop", top)
}

// Screen returns the top screen, or the zero Widget.
func (p *Plugin) Screen() Widget { return p.sampledWidget("screen", p.top()) }

// Screens returns the stack, from the bottom up.
func (p *Plugin) Screens() (all []Widget) {
	p.pruneScreens()
	paths := []string{}
	for _, s := range p.screens {
		paths = append(paths, Widget{s.n}.Path())
	}
	for _, path := range recorded(p, "screens", paths) {
		if e, ok := p.app.Registry.Lookup(path); ok && p.tree.nodes[e] != nil {
			all = append(all, Widget{p.tree.nodes[e]})
		}
	}
	return all
}

func (p *Plugin) top() Widget {
	if p.pruneScreens(); len(p.screens) == 0 {
		return Widget{}
	}
	return Widget{p.screens[len(p.screens)-1].n}
}

func (p *Plugin) stack(w Widget, replacing bool) error {
	if !w.Alive() || w.w == p.ctx.Root() {
		return errors.New("a screen must be a living widget under " + rootPath)
	}
	top := p.top()
	for _, s := range p.screens {
		if s.n != w.node && (s.n.w.Contains(w.w) || w.w.Contains(s.n.w)) {
			return fmt.Errorf("%s and %s cannot both be screens, since one is in the other", w.Path(), Widget{s.n}.Path())
		}
	}
	if top.Alive() && top.w.FocusedWithin() {
		p.screens[len(p.screens)-1].focus = p.ctx.Focus()
	}
	if replacing && top.Alive() && top != w {
		top.SetVisible(false)
		p.screens[len(p.screens)-1].leave()
	}
	p.screens = slices.DeleteFunc(p.screens, func(s screen) bool { return s.n == w.node || replacing && s.n == top.node })
	p.screens = append(p.screens, screen{n: w.node})
	w.Raise()
	p.showScreens()
	return nil
}

// pruneScreens drops those that have gone.
func (p *Plugin) pruneScreens() {
	count := len(p.screens)
	if count == 0 {
		return
	}
	p.settle()
	top := p.screens[count-1].n
	gone := func(s screen) bool { return s.n.w.Destroyed() || !s.covered && !s.n.w.Visible() }
	for _, s := range p.screens {
		if gone(s) {
			s.leave()
		}
	}
	p.screens = slices.DeleteFunc(p.screens, gone)
	if left := len(p.screens); left > 0 && p.screens[left-1].n != top {
		p.showScreens()
	} else if left < count {
		p.coverScreens()
	}
}

func (p *Plugin) coverScreens() {
	covered := false
	for i, s := range slices.Backward(p.screens) {
		s.n.w.SetVisible(!covered)
		p.screens[i].covered, covered = covered, covered || !s.n.w.Modal()
	}
}

// showScreens follows a change of the top screen.
func (p *Plugin) showScreens() {
	p.coverScreens()
	top := p.screens[len(p.screens)-1]
	if top.focus != nil && top.focus.Focus() || top.n.w.FocusedWithin() {
		return
	}
	if top.n.w.BoolProperty("Navigable", false) {
		top.n.w.Focus()
	}
}

func (p *Plugin) registerScreens(b registry.Builder[server]) {
	type self = ecs.Entity
	show := func(replacing bool) any {
		return p.byEntity(func(_ self, given any) (w Widget, err error) {
			switch given := given.(type) {
			case ecs.Entity:
				w, err = p.Widget(given)
			case string:
				if e, there := p.app.Registry.Deref(p.root, registry.Ref(given)); there {
					w, err = p.Widget(e)
				} else if path.Ext(given) == "" && !strings.Contains(given, ":") {
					w, err = Find[Widget](p.Root(), given) // for its error
				} else {
					w, err = p.Load(asset.ID(given))
				}
			default:
				err = fmt.Errorf("expected a widget, its path or a layout's file, got %v", given)
			}
			if err != nil {
				return Widget{}, err
			}
			return w, p.stack(w, replacing)
		})
	}
	b.Method("push(screen)", "Shows a widget, or a layout's file, as the top screen, and returns it. Those under it hide unless it is modal.", show(false))
	b.Method("replace(screen)", "Is push in the place of the top screen.", show(true))
	b.Method("pop()", "Hides the top screen and returns it, or null. The one under it comes back.", p.byEntity(func(self) Widget { return p.Pop() }))
	b.Property("screen", "The top screen, or null.", p.byEntity(func(self) Widget { return p.Screen() }), nil)
	b.Property("screens", "The stack of screens, from the bottom up.", p.byEntity(func(self) []Widget { return p.Screens() }), nil)
}
