package registry

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/carina-engine/carina/ecs"
)

// listener is a function that a signal calls.
type listener struct {
	signal string
	call   func(args []any) error
	ended  func() bool // may be nil
	of     ecs.Entity
	path   string // that it had when this was added
}

// tap is a function that all signals of some entities call.
type tap struct {
	hears func(ecs.Entity) bool
	call  func(ecs.Entity, string, []any) error
}

// addTap adds a function that gets every signal of every entity, after its
// connections and before its listeners. hears says which entities it acts on,
// for [Registry.Heard].
func (r *Registry) addTap(hears func(ecs.Entity) bool, call func(e ecs.Entity, signal string, args []any) error) {
	r.emission.taps = append(r.emission.taps, tap{hears, call})
}

// Heard reports whether anything might receive a signal of e. Unlike Emit it
// does not allocate, so a system that signals for a crowd asks it first.
func (r *Registry) Heard(e ecs.Entity) bool {
	return len(r.listeners[e]) > 0 || r.wirings.Has(e) || slices.ContainsFunc(r.emission.taps, func(t tap) bool { return t.hears(e) })
}

// hears is [Registry.Heard] for one signal, which e need not have.
func (r *Registry) hears(e ecs.Entity, signal string) bool {
	if slices.ContainsFunc(r.listeners[e], func(l *listener) bool { return l.signal == signal }) {
		return true
	}
	if w := r.wirings.Read(e); w != nil && slices.ContainsFunc(w.Connections, func(c connection) bool { return c.Signal == signal }) {
		return true
	}
	return slices.ContainsFunc(r.emission.taps, func(t tap) bool { return t.hears(e) }) &&
		slices.ContainsFunc(r.Signals(e), func(s Signal) bool { return s.Name == signal })
}

// emission tracks the signals that are being delivered.
type emission struct {
	depth, deliveries int
	loop              error // once set, all of them end
	taps              []tap
}

// Listen calls a function at each signal of e, after its connections, until e
// is destroyed or cancel is called. A function is in no snapshot: it stays
// across a restore, with what is then at its entity's path or else with its entity.
func (r *Registry) Listen(e ecs.Entity, signal string, call func(args []any) error) (cancel func(), err error) {
	return r.listen(e, signal, call, nil)
}

// listen also drops the listeners of e whose owners have ended.
func (r *Registry) listen(e ecs.Entity, signal string, call func(args []any) error, ended func() bool) (cancel func(), err error) {
	s, err := r.signal(e, signal)
	if err != nil {
		return nil, err
	}
	if len(r.listeners) >= r.sweepAt {
		r.sweepListeners()
	}
	if list := r.listeners[e]; len(list) == cap(list) {
		list = slices.DeleteFunc(slices.Clone(list), func(l *listener) bool { return l.ended != nil && l.ended() })
		r.listeners[e] = slices.Grow(list, len(list))
	}
	l := &listener{s.Name, call, ended, e, r.Path(e)}
	r.listeners[e] = append(r.listeners[e], l)
	return func() {
		e := l.of
		l.call = nil
		// The list may be being walked, so it is replaced, not edited.
		if r.listeners[e] = slices.DeleteFunc(slices.Clone(r.listeners[e]), func(other *listener) bool { return other == l }); len(r.listeners[e]) == 0 {
			delete(r.listeners, e)
		}
	}, nil
}

// once returns the next signal's argument, or the list of them if it has several.
func (r *Registry) once(e ecs.Entity, signal string) (next *Future[any], err error) {
	next = &Future[any]{}
	var cancel func()
	cancel, err = r.Listen(e, signal, func(args []any) error {
		var value any
		if cancel(); len(args) == 1 {
			value = args[0]
		} else if len(args) > 1 {
			value = args
		}
		next.Settle(value, nil)
		return nil
	})
	return next, err
}

// restoreListeners follows paths, since a save from another release may give
// an id to another object. A restore leaves local objects, and so their listeners.
func (r *Registry) restoreListeners() {
	before := r.listeners
	r.listeners = make(map[ecs.Entity][]*listener, len(before))
	for _, e := range slices.SortedFunc(maps.Keys(before), func(a, b ecs.Entity) int { return cmp.Compare(a.Bits(), b.Bits()) }) {
		for _, l := range before[e] {
			if l.path != "" && !e.IsLocal() {
				if there, ok := r.Lookup(l.path); ok {
					l.of = there
				}
			}
			if r.world.Alive(l.of) {
				r.listeners[l.of] = append(r.listeners[l.of], l)
			}
		}
	}
}

// noteMoved keeps the listeners of an entity and its subtree from going back to
// their old paths at a restore.
func (r *Registry) noteMoved(e ecs.Entity) {
	if len(r.listeners) == 0 {
		return
	}
	for _, l := range r.listeners[e] {
		l.path = r.Path(e)
	}
	for child := range r.world.Children(e) {
		r.noteMoved(child)
	}
}

func (r *Registry) sweepListeners() {
	for e := range r.listeners {
		if !r.world.Alive(e) {
			delete(r.listeners, e)
		}
	}
	r.sweepAt = 2*len(r.listeners) + 64
}

func (r *Registry) checkEmit(e ecs.Entity, signal string, args []any) (Signal, error) {
	s, err := r.signal(e, signal)
	if err == nil && len(args) != len(s.Params) {
		err = fmt.Errorf("%s.%v: expected %d arguments, got %d", r.Describe(e), s, len(s.Params), len(args))
	}
	return s, err
}

// Emit delivers a signal of e now. A receiver's error does not keep the others
// from getting it, except that [ErrSignalLoop] ends all deliveries.
func (r *Registry) Emit(e ecs.Entity, signal string, args ...any) error {
	s, err := r.checkEmit(e, signal, args)
	if err != nil {
		return err
	}
	m := &r.emission
	if m.depth == 0 {
		m.deliveries, m.loop = 0, nil
	}
	m.depth++
	defer func() { m.depth-- }()
	name := r.Describe(e) + "." + s.Name
	proceed := func() bool {
		if m.deliveries++; m.loop == nil && (m.depth > MaxSignalDepth || m.deliveries > MaxDeliveries) {
			m.loop = fmt.Errorf("%s: %w: the limits are %d deep and %d in all", name, ErrSignalLoop, MaxSignalDepth, MaxDeliveries)
		}
		return m.loop == nil
	}
	var failures []error
	for _, c := range r.Connections(e) {
		if c.Signal == s.Name && r.world.Alive(c.Target) && proceed() {
			failures = append(failures, r.deliver(c, e, args))
		}
	}
	for _, tap := range m.taps {
		if proceed() {
			failures = append(failures, tap.call(e, s.Name, r.untyped(args)))
		}
	}
	for _, l := range r.listeners[e] {
		if l.signal == s.Name && l.call != nil && proceed() {
			failures = append(failures, l.call(r.untyped(args)))
		}
	}
	if m.loop != nil {
		return m.loop
	} else if err := errors.Join(failures...); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (r *Registry) deliver(c Connection, source ecs.Entity, args []any) error {
	command, err := r.Command(c.Target, c.Command)
	if err == nil {
		_, err = command.Run(c.Target, source, args...)
		if _, unwanted := errors.AsType[resultError](err); unwanted {
			return nil
		}
	} else if _, none := r.signal(c.Target, c.Command); none == nil {
		err = r.Emit(c.Target, c.Command, args...)
	}
	return err
}

// untyped turns Words into what they look like, for receivers that state no types.
func (r *Registry) untyped(args []any) []any {
	values, _ := (&gatherer{r: r, args: args}).all([]Param{{Type: anyType, Optional: true, Rest: true}})
	return values
}

// resultError is that of a script's method which ran well, but whose result cannot be converted.
type resultError interface {
	error
	OnlyResult()
}
