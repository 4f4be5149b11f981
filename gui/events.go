package gui

import (
	"fmt"
	"maps"
	"slices"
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

// setScriptCaller says how an Event element reaches a function that a script exports.
// The module is "" unless the element names one. check, which may be nil, says
// beforehand why a call would find nothing. Package carina calls it.
func (p *Plugin) setScriptCaller(call func(module asset.ID, function string, args []any) error, check func(module asset.ID, function string) error) {
	p.script, p.checkScript = call, check
}

// checkEvents warns of new Event elements that name no function. It waits for a frame,
// since a name is often given its function just after the layout is loaded.
func (p *Plugin) checkEvents() {
	for _, event := range p.unchecked {
		var err error
		switch {
		case p.handlers[event.Function] != nil:
		case p.script == nil:
			err = errNoHandler(event)
		case p.checkScript != nil:
			err = p.checkScript(functionOf(event))
		}
		if err != nil {
			hint := suggest.Hint(event.Function, slices.Sorted(maps.Keys(p.handlers)))
			p.library.Warnf("%s: %v%s", event.Where(), err, hint)
		}
	}
	p.unchecked = nil
}

func errNoHandler(event cegui.Event) error {
	return fmt.Errorf("nothing is called %q; give that name a function with Handle", event.Function)
}

// functionOf reads an Event's function: "name", or "module.js#name".
func functionOf(event cegui.Event) (module asset.ID, function string) {
	if file, name, named := strings.Cut(event.Function, "#"); named {
		return asset.ID(file), name
	}
	return "", event.Function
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
			n.p.library.Warnf("%s: a %s has no event %q%s", event.Where(), n.class.Name, event.Name, suggest.Then(suggest.Hint(signal, names), "it has "+strings.Join(names, ", ")))
			continue
		}
		n.events, n.p.unchecked = append(n.events, cancel), append(n.p.unchecked, event)
	}
}

// call runs an Event's function.
func (n *node) call(event cegui.Event, args []any) (err error) {
	p := n.p
	module, function := functionOf(event)
	switch handler := p.handlers[event.Function]; {
	case handler != nil:
		err = handler(Widget{n}, args)
	case p.script != nil:
		err = p.script(module, function, append([]any{n.e}, args...))
	default:
		err = errNoHandler(event)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", event.Where(), err)
	}
	return nil
}
