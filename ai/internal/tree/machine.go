package tree

import (
	"errors"
	"fmt"
	"slices"
)

const (
	onEnd = 1<<Success | 1<<Failure
	onAny = onEnd | 1<<Running
)

var endings = map[string]uint8{"success": 1 << Success, "failure": 1 << Failure, "end": onEnd}

// machine compiles the states and the transitions of a table.
func (c *compiler) machine(index int, table map[string]any, at site, id uint64) error {
	r := &reader{compiler: c, table: table, at: at}
	states := r.list("states")
	n := node{op: opMachine, first: c.reserve(len(states)), id: mix(id, "states", 0)}
	n.end = n.first + len(states)
	c.nodes[index] = n
	var names []string
	for i, state := range states {
		written, _ := state.(map[string]any)
		name, _ := written["name"].(string)
		if name == "" || name == "*" {
			return at.in("states", i).blame(errors.New(`a state is a table with a name, other than "*"`))
		} else if slices.Contains(names, name) {
			return at.in("states", i, "name").blame(fmt.Errorf("there is a state %q already", name))
		}
		names = append(names, name)
		id := mix(n.id, name, 0)
		body := c.wrap(n.first+i, node{op: opState, name: name}, id)
		if err := c.node(body, state, at.in("states", i), id); err != nil {
			return err
		}
		c.nodes[body].name = ""
	}
	if ways, ok := table["transitions"].([]any); table["transitions"] == nil || ok && len(ways) == 0 {
		return r.err
	}
	for i, written := range r.list("transitions") {
		if err := c.reader(written, at.in("transitions", i), "from", "to", "when", "after", "on").way(index, names); err != nil {
			return err
		}
	}
	return r.err
}

func (r *reader) way(machine int, names []string) error {
	state := func(key string) int {
		name := read[string](r, key)
		i := slices.Index(names, name)
		if i < 0 {
			r.fail(key, Unknown("there is no state", name, names))
		}
		return r.nodes[machine].first + i
	}
	from := machine
	if r.table["from"] != "*" {
		from = state("from")
	}
	w := way{to: state("to"), when: r.condition("when"), after: r.seconds("after"), on: onAny}
	if on := read[string](r, "on"); on != "" {
		if w.on = endings[on]; w.on == 0 {
			r.fail("on", Unknown("there is no ending", on, []string{"success", "failure", "end"}))
		}
	} else if w.when == nil && w.after == 0 {
		w.on = onEnd
	}
	if r.err == nil {
		r.size += 16 // so that subtrees cannot multiply bare transitions without limit
		r.nodes[from].ways = append(r.nodes[from].ways, w)
	}
	return r.err
}

// machine takes at most one transition, and then runs the state.
func (r *Runner) machine(n *node) Status {
	at := r.running(n)
	if at == n.end {
		at = r.enter(n.first)
	} else if to := r.wayFrom(n, at); to != 0 {
		r.halt(at)
		at = r.enter(to)
	}
	return r.tick(at)
}

func (r *Runner) enter(state int) int {
	if !r.Abandoned {
		r.Host.Entered(r.Program.nodes[state].name)
	}
	return state
}

// wayFrom returns the state that the first open transition leads to, or 0.
func (r *Runner) wayFrom(machine *node, at int) int {
	state := &r.Program.nodes[at]
	status, elapsed := r.Slots[state.first].Status, r.Now-r.Slots[at].Time
	if status == Idle { // an edit has replaced what the state does
		status = Running
	}
	for group, ways := range [...][]way{machine.ways, state.ways} {
		for i := range ways {
			if w := &ways[i]; (group == 1 || w.to != at) && w.on>>status&1 != 0 && Reached(elapsed, w.after) && r.holds(w.when) {
				return w.to
			}
		}
	}
	return 0
}
