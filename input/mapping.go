package input

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/registry"
)

const (
	scriptPrefix = "script:"
	statesPath   = "/sys/share/input/states/"
)

var errNoRunner = errors.New("nothing runs scripts; call SetScriptRunner")

// mappings is what Map has added.
type mappings struct {
	all      map[string][]binding // by action
	order    map[string]int       // in which the actions first came
	repeated map[string][]binding // since beginMap; nil outside a map
}

// beginMap starts a new input map, which endMap completes. The old one
// works until then. Called again, it starts over.
func (p *Plugin) beginMap() { p.mappings.repeated = map[string][]binding{} }

// mapControl adds a control to an action at once, beside those that [Plugin.Bind] gave
// it. The control is spelt as for Bind, such as "keyb0:space.down". The action
// gets an object under /sys/share/input/states, unless it belongs to a [View] or
// is "script:" and code for setScriptRunner. After an error nothing has
// changed.
func (p *Plugin) mapControl(control, action string) error {
	p.mustBeOpen("Map")
	b, err := parseBinding(control)
	if err == nil {
		err = p.prepareAction(action)
	}
	if err != nil {
		return fmt.Errorf("input: cannot map %q to %q: %w", control, action, err)
	}
	b.mapped = true
	m := &p.mappings
	if _, ok := m.order[action]; !ok {
		m.order[action] = len(m.order)
	}
	if m.repeated != nil {
		m.repeated[action] = withBinding(m.repeated[action], b)
	}
	p.setMapped(action, withBinding(m.all[action], b))
	return nil
}

func withBinding(bindings []binding, b binding) []binding {
	if slices.ContainsFunc(bindings, b.same) {
		return bindings
	}
	return append(bindings, b)
}

// prepareAction checks that an action can be mapped, and makes its object.
func (p *Plugin) prepareAction(action string) error {
	if v := p.viewOf(action); v != nil {
		return v.check(action)
	}
	switch code, isScript := strings.CutPrefix(action, scriptPrefix); {
	case isScript && strings.TrimSpace(code) == "":
		return errors.New("the script is empty")
	case isScript:
		return nil
	case registry.SafeName(action) != action:
		return errors.New(`an action's name has no slash or control character, and is not empty, "." or ".."`)
	}
	_, err := p.app.Registry.Create(stateClass, statesPath+action, nil)
	return err
}

// endMap drops the mappings that were not repeated since beginMap. An
// action that loses its last one loses its object, but can still be asked about.
func (p *Plugin) endMap() (err error) {
	m := &p.mappings
	if m.repeated == nil {
		return errors.New("input: no map was begun; call beginMap first")
	}
	for _, action := range slices.Sorted(maps.Keys(m.all)) {
		kept := m.repeated[action]
		if p.setMapped(action, kept); kept == nil {
			err = errors.Join(err, p.removeState(action))
		}
	}
	m.repeated = nil
	return err
}

func (p *Plugin) removeState(action string) error {
	r := p.app.Registry
	if e, ok := r.Lookup(statesPath + action); ok && r.Name(e) == action && r.ClassOf(e).Name == stateClass {
		return r.Destroy(e)
	}
	return nil
}

func (p *Plugin) setMapped(action string, bindings []binding) {
	if p.mappings.all[action] = bindings; bindings == nil {
		delete(p.mappings.all, action)
	}
	if !strings.HasPrefix(action, scriptPrefix) {
		p.declare(action)
	}
	p.dirty = true
}

// setScriptRunner names the function that runs the code of a "script:" action,
// at the end of each frame in which that is active. Its errors go to
// [app.App.Fail]. A game of package carina gives it the console as it opens.
func (p *Plugin) setScriptRunner(run func(code string) error) { p.scripts.run = run }

// scripts are actions that are named by their code. They follow frames, so that
// one can end a pause, and are no part of the simulation.
type scripts struct {
	run    func(code string) error
	reader reader
	active []State
}

func (s *scripts) runActive(a *app.App) {
	s.active = s.reader.AppendStates(s.active[:0], 0) // first, since a script may change the map
	for _, state := range s.active {
		if state.Light {
			continue
		}
		err := errNoRunner
		if s.run != nil {
			err = s.run(strings.TrimPrefix(state.Action, scriptPrefix))
		}
		if err != nil {
			a.Fail(fmt.Errorf("input: the action %q: %w", state.Action, err))
		}
	}
}
