package registry

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
)

// The limits that end an endless loop of signals.
const (
	// MaxSignalDepth is the most signals that can be answering one another.
	MaxSignalDepth = 64
	// MaxDeliveries is the most calls that can follow from one signal.
	MaxDeliveries = 1 << 20
)

// ErrSignalLoop marks signals that answer one another without end.
var ErrSignalLoop = errors.New("signals answer one another without end")

// Signal describes something that an object can announce.
type Signal struct {
	Name, Doc string
	Params    []string // names; an emitter gives a value for each
}

func parseSignal(signature, doc string) (Signal, error) {
	name, list, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(signature), ")"), "(")
	s := Signal{Name: name, Doc: doc, Params: strings.Fields(strings.ReplaceAll(list, ",", " "))}
	if !isIdentifier(name) || slices.ContainsFunc(s.Params, func(p string) bool { return !isIdentifier(p) }) {
		return s, fmt.Errorf(`%s is not a signal's signature, such as "hit(damage, by)"`, describe(signature))
	}
	return s, nil
}

func (s Signal) String() string { return s.Name + "(" + strings.Join(s.Params, ", ") + ")" }

// Connection says what a signal does to another object.
type Connection struct {
	Signal string
	Target ecs.Entity
	// Command is given the signal's arguments. It is the name of a [Command]
	// of the target, such as a method, or of one of its signals.
	Command string
	// Connections run from the lowest Priority up, and among equals the
	// newest first.
	Priority int
}

// wiring is the component of an entity with signals or connections of its own.
type wiring struct {
	Signals     []Signal
	Connections []connection
}

type connection struct {
	Connection
	// A simulated source cannot hold a local target's handle, so it holds its path.
	Path Ref
}

func (r *Registry) resolved(c connection) Connection {
	if c.Path != "" {
		c.Target, _ = r.Lookup(string(c.Path))
	}
	return c.Connection
}

func (r *Registry) wiringOf(e ecs.Entity) *wiring {
	if !r.wirings.Has(e) {
		r.wirings.Set(e, wiring{})
	}
	return r.wirings.Get(e)
}

// Signal declares a signal of every entity with the component, such as
// "hit(damage, by)".
func (b Builder[T]) Signal(signature, doc string) Builder[T] {
	s, err := parseSignal(signature, doc)
	if err != nil {
		panic("registry: " + err.Error())
	}
	b.t.signals = append(b.t.signals, s)
	return b
}

// Signals lists the component's signals.
func (t *Type) Signals() []Signal { return slices.Clone(t.signals) }

// Signals lists e's signals: those of its components, then its own.
func (r *Registry) Signals(e ecs.Entity) (signals []Signal) {
	for _, t := range r.TypesOf(e) {
		signals = append(signals, t.signals...)
	}
	if w := r.wirings.Read(e); w != nil {
		signals = append(signals, w.Signals...)
	}
	return signals
}

func (r *Registry) signal(e ecs.Entity, name string) (Signal, error) {
	if err := r.checkAlive(e); err != nil {
		return Signal{}, err
	}
	var names []string
	for _, s := range r.Signals(e) {
		if names = append(names, s.Name); strings.EqualFold(s.Name, name) {
			return s, nil
		}
	}
	advice := "; declare it first with addSignal"
	if len(names) > 0 {
		advice = suggest.Then(suggest.Hint(name, names), fmt.Sprintf("it has %.400s; addSignal declares another", strings.Join(names, ", ")))
	}
	return Signal{}, fmt.Errorf("%s has no signal %s%s", r.Describe(e), describe(name), advice)
}

// AddSignal gives one entity a signal, unless it has that very one.
func (r *Registry) AddSignal(e ecs.Entity, signature, doc string) error {
	s, err := parseSignal(signature, doc)
	if err = cmp.Or(r.checkAlive(e), err); err != nil {
		return err
	}
	switch old, missing := r.signal(e, s.Name); {
	case missing != nil:
		w := r.wiringOf(e)
		w.Signals = append(slices.Clip(w.Signals), s)
	case len(old.Params) != len(s.Params):
		return fmt.Errorf("%s has the signal %v already", r.Describe(e), old)
	}
	return nil
}

// Connect adds a connection to a signal of source, in place of any with the
// same signal, target and command. It is in snapshots, and lasts while both
// objects do. One that would pass a signal round in a circle is refused.
func (r *Registry) Connect(source ecs.Entity, c Connection) error {
	s, err := r.signal(source, c.Signal)
	if err = cmp.Or(err, r.checkAlive(c.Target)); err != nil {
		return err
	}
	c.Signal = s.Name
	if command, missing := r.Command(c.Target, c.Command); missing == nil {
		c.Command = strings.ToLower(c.Command)
		if len(s.Params) > 0 && len(command.Params) == 0 {
			err = fmt.Errorf("%s takes no arguments", command.Name)
		} else if len(s.Params) == 0 && len(command.Params) > 0 && !command.Params[0].Optional {
			err = fmt.Errorf("it has no arguments for %s", command.Usage())
		}
	} else if passed, none := r.signal(c.Target, c.Command); none != nil {
		err = missing
	} else if c.Command = passed.Name; len(passed.Params) != len(s.Params) {
		err = fmt.Errorf("%v has other arguments", passed)
	} else if r.passesOn(port{c.Target, passed.Name}, port{source, s.Name}) {
		err = ErrSignalLoop
	}
	stored := connection{Connection: c}
	if c.Target.IsLocal() && !source.IsLocal() {
		if stored.Target, stored.Path = (ecs.Entity{}), Ref(r.Path(c.Target)); stored.Path == "" {
			err = cmp.Or(err, errors.New("a local target needs a path"))
		}
	}
	if err != nil {
		return fmt.Errorf("cannot connect %s.%v to %s.%s: %w", r.Describe(source), s, r.Describe(c.Target), c.Command, err)
	}
	r.Disconnect(source, c)
	w := r.wiringOf(source)
	i, _ := slices.BinarySearchFunc(w.Connections, c.Priority, func(old connection, p int) int { return cmp.Compare(old.Priority, p) })
	w.Connections = slices.Insert(slices.Clip(w.Connections), i, stored)
	return nil
}

// port is one signal of one entity.
type port struct {
	e      ecs.Entity
	signal string
}

// passesOn reports whether connections carry a signal from one port to another.
func (r *Registry) passesOn(from, to port) bool {
	seen := map[port]bool{from: true}
	for queue := []port{from}; len(queue) > 0; queue = queue[1:] {
		for _, c := range r.Connections(queue[0].e) {
			if next := (port{c.Target, c.Command}); c.Signal == queue[0].signal && !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return seen[to]
}

// Connections lists the connections of source to living targets, in the order
// in which they run.
func (r *Registry) Connections(source ecs.Entity) (all []Connection) {
	if w := r.wirings.Read(source); w != nil {
		for _, stored := range w.Connections {
			if c := r.resolved(stored); r.world.Alive(c.Target) {
				all = append(all, c)
			}
		}
	}
	return all
}

// Disconnect removes the connections of source that have the Signal, Target and
// Command of like, where a zero one matches any, and returns how many.
func (r *Registry) Disconnect(source ecs.Entity, like Connection) (removed int) {
	w := r.wirings.Get(source)
	if w == nil {
		return 0
	}
	matches := func(wanted, name string) bool { return wanted == "" || strings.EqualFold(wanted, name) }
	w.Connections = slices.DeleteFunc(slices.Clone(w.Connections), func(stored connection) bool {
		if stored.Path == "" && !r.world.Alive(stored.Target) {
			return true
		}
		c := r.resolved(stored)
		if matches(like.Signal, c.Signal) && matches(like.Command, c.Command) && (like.Target.IsZero() || like.Target == c.Target) {
			removed++
			return true
		}
		return false
	})
	return removed
}
