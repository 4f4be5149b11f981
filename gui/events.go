package gui

import (
	"fmt"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/suggest"
)

// eventSignals gives the signals of those of CEGUI's events that have another name here.
var eventSignals = map[string]string{
	"MouseClick": "clicked", "MouseDoubleClick": "doubleClicked", "CloseClicked": "closed", "Sized": "resized",
	"MouseEnter": "entered", "MouseEntersArea": "entered", "MouseEntersSurface": "entered",
	"MouseLeave": "left", "MouseLeavesArea": "left", "MouseLeavesSurface": "left",
	"Activated": "focused", "Deactivated": "blurred", "TextAccepted": "accepted", "ListSelectionAccepted": "changed",
	"TextChanged": "changed", "CheckStateChanged": "changed", "SelectStateChanged": "changed", "ValueChanged": "changed",
	"ScrollPositionChanged": "changed", "ScrollPosChanged": "changed", "ProgressChanged": "changed",
	"SelectionChanged": "changed", "ItemSelectionChanged": "changed", "TabSelectionChanged": "changed",
	"BranchOpened": "expanded", "BranchClosed": "collapsed",
}

// Handle gives a name, which layouts' Event elements use, a function. It comes before
// a script's of that name, and may be given before or after the layout is loaded.
func (p *Plugin) Handle(name string, call func(w Widget, args []any)) {
	p.handlers[name] = func(w Widget, args []any) error {
		call(w, args)
		return nil
	}
}

// SetScriptCaller says how an Event element reaches a function that a script exports.
// The module is "" unless the element names one. Package carina calls it.
func (p *Plugin) SetScriptCaller(call func(module asset.ID, function string, args []any) error) {
	p.script = call
}

// connectEvents listens for the widget's Event elements, in place of any earlier ones.
func (n *node) connectEvents() {
	for _, cancel := range n.events {
		cancel()
	}
	n.events = nil
	r := n.p.app.Registry
	for _, event := range n.w.Events {
		signal, renamed := eventSignals[event.Name]
		if !renamed {
			signal = event.Name
		}
		cancel, err := r.Listen(n.e, signal, func(args []any) error { return n.call(event, args) })
		if err != nil {
			var names []string
			for _, s := range r.Signals(n.e) {
				names = append(names, s.Name)
			}
			n.p.library.Warnf("%s: a %s has no event %q%s", event.Where(), n.class.Name, event.Name, suggest.Hint(signal, names))
			continue
		}
		n.events = append(n.events, cancel)
	}
}

// call runs an Event's function: "name", or "module.js#name".
func (n *node) call(event cegui.Event, args []any) (err error) {
	p := n.p
	module, function, named := strings.Cut(event.Function, "#")
	if !named {
		module, function = "", module
	}
	switch handler := p.handlers[event.Function]; {
	case handler != nil:
		err = handler(Widget{n}, args)
	case p.script != nil:
		err = p.script(asset.ID(module), function, append([]any{n.e}, args...))
	default:
		err = fmt.Errorf("nothing is called %q; give that name a function with Handle", event.Function)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", event.Where(), err)
	}
	return nil
}
