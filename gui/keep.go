package gui

import (
	"slices"

	"github.com/carina-engine/carina/gui/internal/standard"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// keep notes what a game changes in the interface: its settings, its screens, and which
// of its widgets show, are enabled and say what.
func (p *Plugin) keep() (restore func()) {
	type state struct {
		w                *ui.Widget
		text             string
		visible, enabled bool
	}
	var states []state
	for _, w := range p.context().Root().Children() {
		if n := nodeIn(w); n != nil && !n.tool {
			w.Walk(func(w *ui.Widget) {
				if !w.IsPart() {
					states = append(states, state{w, w.Text(), w.Visible(), w.Enabled()})
				}
			})
		}
	}
	zoom, design, screens, theme := p.zoom, p.design, slices.Clone(p.screens), p.library.Parent(standard.Theme)
	return func() {
		defer func(was bool) { p.silent = was }(p.silent)
		p.silent = true
		for _, s := range states {
			if s.w.Text() != s.text {
				s.w.SetText(s.text)
			}
			s.w.SetVisible(s.visible)
			s.w.SetEnabled(s.enabled)
		}
		p.zoom, p.design, p.screens = zoom, design, slices.Clone(screens)
		p.outbox = slices.DeleteFunc(p.outbox, func(s raised) bool { return !(Widget{s.n}).IsTool() })
		clear(p.messages.waiting)
		if p.library.Parent(standard.Theme) != theme {
			p.library.SetParent(standard.Theme, theme)
		}
	}
}
