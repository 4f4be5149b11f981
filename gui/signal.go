package gui

import (
	"encoding/json"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

const (
	// signalKind is the command that delivers a widget's signal: a posted, as JSON.
	signalKind = "gui.signal"
	// mask is what a recording has in place of a password.
	mask = "********"
	// maxWaiting bounds the signals of one frame.
	maxWaiting = 1 << 16
)

// raised is a signal that waits for the toolkit to be at rest.
type raised struct {
	n      *node
	signal string
	args   []any
}

// posted is a signal on its way to the simulation.
type posted struct {
	Path   string     `json:"path"`
	Signal string     `json:"signal"`
	Args   []argument `json:"args,omitempty"`
}

// argument has one of its fields set.
type argument struct {
	Value  any        `json:"value,omitzero"`
	Vector *geom.Vec2 `json:"vector,omitempty"`
	Path   string     `json:"path,omitempty"`
	Secret bool       `json:"secret,omitempty"` // the widget's text, which is not recorded
}

// signalled is told of each of the toolkit's signals.
func (p *Plugin) signalled(w *ui.Widget, s ui.Signal, args []any) {
	n := nodeIn(w)
	if s == ui.Closed {
		p.noteClosed(n)
	}
	if n == nil || p.silent || len(p.outbox) >= maxWaiting || !registryx.Hears(p.app.Registry, n.e, string(s)) {
		return
	}
	p.outbox = append(p.outbox, raised{n, string(s), slices.Clone(args)})
}

// dispatch delivers the signals of tools, and posts the others. Those that their
// handlers cause wait for the next call, so that no circle of them can hang a frame.
// It reports whether it posted any.
func (p *Plugin) dispatch() (pending bool) {
	if len(p.outbox) == 0 {
		return false
	}
	all := p.outbox
	p.outbox = nil
	for _, s := range all {
		if s.n.w.Destroyed() {
			continue
		}
		args := p.outward(s)
		if (Widget{s.n}).IsTool() {
			p.app.Fail(p.app.Registry.Emit(s.n.e, s.signal, args...))
		} else if data, err := json.Marshal(p.pack(s, args)); err == nil {
			p.journal.Post(signalKind, data)
			pending = true
		} else {
			p.app.Fail(err)
		}
	}
	return pending
}

// outward returns a signal's arguments as the registry takes them: as many as it declares.
func (p *Plugin) outward(s raised) (args []any) {
	for _, declared := range p.app.Registry.Signals(s.n.e) {
		if declared.Name == s.signal {
			args = make([]any, len(declared.Params))
		}
	}
	for i, arg := range s.args[:min(len(args), len(s.args))] {
		if w, ok := arg.(*ui.Widget); ok {
			arg = p.handle(w).Entity()
		}
		args[i] = registry.Export(arg)
	}
	return args
}

func (p *Plugin) pack(s raised, args []any) posted {
	r := p.app.Registry
	out := posted{Path: r.Path(s.n.e), Signal: s.signal, Args: make([]argument, len(args))}
	for i, arg := range args {
		switch v := arg.(type) {
		case ecs.Entity:
			out.Args[i].Path = r.Path(v)
		case geom.Vec2:
			out.Args[i].Vector = &v
		case string:
			if out.Args[i].Secret = v != "" && s.n.secret(); !out.Args[i].Secret {
				out.Args[i].Value = v
			}
		default:
			out.Args[i].Value = v
		}
	}
	return out
}

// deliver applies a signalKind command. A widget that is gone by then signals nothing.
func (p *Plugin) deliver(data []byte) {
	var s posted
	if json.Unmarshal(data, &s) != nil {
		return
	}
	r := p.app.Registry
	e, _ := r.Lookup(s.Path)
	n := p.tree.nodes[e]
	if n == nil {
		return
	}
	args := make([]any, len(s.Args))
	for i, arg := range s.Args {
		switch {
		case arg.Secret:
			args[i] = Widget{n}.Text()
		case arg.Vector != nil:
			args[i] = *arg.Vector
		case arg.Path != "":
			other, _ := r.Lookup(arg.Path)
			args[i] = registry.Export(other)
		default:
			args[i] = arg.Value
		}
	}
	p.app.Fail(r.Emit(e, s.Signal, args...))
	p.journal.Resume()
}

// On calls a function at each of a signal, until cancel is called or the widget is
// destroyed. It runs between two ticks, also in a pause, and may change the
// simulation. An unknown signal is reported to [app.App.Fail].
func (w Widget) On(signal string, call func(args []any)) (cancel func()) {
	cancel, err := w.p.app.Registry.Listen(w.e, signal, func(args []any) error {
		call(args)
		return nil
	})
	if err != nil {
		w.p.app.Fail(err)
		return func() {}
	}
	return cancel
}

// hear is On for a function that takes no arguments.
func (w Widget) hear(s ui.Signal, call func()) (cancel func()) {
	return w.On(string(s), func([]any) { call() })
}

// hearValue is On for a function that takes the signal's first argument.
func hearValue[T any](w Widget, s ui.Signal, call func(T)) (cancel func()) {
	return w.On(string(s), func(args []any) {
		var value T
		if len(args) > 0 {
			value, _ = registry.Convert[T](args[0]) // what a script emits may be anything
		}
		call(value)
	})
}

// SetTool marks a widget and all in it as a tool's, such as a console or an editor.
// Their handlers run within the frame, and neither they nor what is read from them is
// recorded, so they must not change the simulation themselves.
func (w Widget) SetTool(on bool) {
	w.tool = on
	w.p.ctx.Restage()
}

// IsTool reports whether the widget, or one that it is in, is a tool's.
func (w Widget) IsTool() bool {
	for above := w.w; above != nil; above = above.Parent() {
		if n := nodeIn(above); n != nil && n.tool {
			return true
		}
	}
	return false
}
