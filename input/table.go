package input

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/suggest"
)

const defaultDeadZone = 0.2

// An action is what the game has said of one name. Mappings and the player's own
// choices are kept apart, since they may come before it and outlive its controls.
type action struct {
	view     *View
	context  string
	deadZone float32
	controls []binding
	byPlayer map[uint8][]binding // in place of controls
	adoption *adoption
}

// Bind makes controls work an action, in place of those that did. A control is
// a key ("w", "space", "shift"), a button ("mouse:left", "pad:a"), a direction
// ("mouse:+x", "wheel:up", "pad:-leftx") or a chord ("ctrl&s"). 2D controls
// ("wasd", "pad:leftstick") make an action for [Plugin.Vector]. With none, the
// action exists but only a [Source] can work it. After an error nothing has changed.
//
// Controls from the input server's map stay, and those from [Player.Rebind] win. An action
// of a [View] is named with the view's prefix, as in "camera.look".
func (p *Plugin) Bind(action string, controls ...string) error {
	all, err := p.propose(action, controls)
	if err != nil {
		return fmt.Errorf("input: %w", err)
	}
	p.bind(all)
	return nil
}

func (p *Plugin) bind(all []proposal) {
	for _, one := range all {
		p.declare(one.action).controls, p.dirty = one.bindings, true
	}
}

// propose parses controls, and checks them against what the action is already.
func (p *Plugin) propose(action string, controls []string) ([]proposal, error) {
	all, err := parseBindings(action, controls)
	if err != nil {
		return nil, err
	}
	return p.fit(action, all)
}

func (p *Plugin) fit(action string, all []proposal) ([]proposal, error) {
	switch flat := len(all) == 1; {
	case strings.HasPrefix(action, scriptPrefix):
		return nil, fmt.Errorf("only a map in Nebula's way can have the action %q", action)
	case flat && p.is2D(action) && len(all[0].bindings) == 0:
		all = partsOf(action)
	case flat && p.is2D(action):
		return nil, fmt.Errorf(`%q is a 2D action; give it a control such as "wasd", or bind a part, such as %q`, action, action+parts[2])
	case !flat && p.viewOf(action) == nil && p.viewOf(all[0].action) != nil:
		return nil, fmt.Errorf("a 2D action cannot be named %q, since a view has that name", action)
	case !flat && p.table[action] != nil:
		return nil, fmt.Errorf("%q is a button or slider already, and cannot take 2D controls", action)
	}
	if v := p.viewOf(action); v != nil { // no other has an effect
		return all, v.check(all[0].action)
	}
	return all, nil
}

// declare returns an action, which it makes if need be.
func (p *Plugin) declare(name string) *action {
	if a := p.table[name]; a != nil {
		return a
	}
	if p.table == nil {
		p.table, p.vectors = map[string]*action{}, map[string]bool{}
	}
	a := &action{view: p.viewOf(name), context: baseContext, deadZone: defaultDeadZone}
	p.table[name], p.dirty = a, true
	if whole, ok := wholeOf(name); ok && !slices.ContainsFunc(parts[:], func(part string) bool { return p.table[whole+part] == nil }) {
		p.vectors[whole] = true
	}
	// Asking about an unknown action is an error, so a replay must know this one.
	if a.view == nil && p.journal != nil && !p.journal.Simulating() {
		p.journal.Note(declareKind, []byte(name))
	}
	return a
}

// wholeOf returns "move" for "move.left".
func wholeOf(name string) (string, bool) {
	for _, part := range parts {
		if whole, ok := strings.CutSuffix(name, part); ok {
			return whole, true
		}
	}
	return "", false
}

// is2D leaves out a view's own "left", "right", "up" and "down".
func (p *Plugin) is2D(name string) bool {
	return p.vectors[name] && (p.table[name+parts[0]].view == nil || p.viewOf(name) != nil)
}

// known reports whether the game can ask about a button or slider.
func (p *Plugin) known(name string) bool {
	a := p.table[name]
	return a != nil && a.view == nil
}

// Has reports whether the game has an action.
func (p *Plugin) Has(action string) bool { return p.known(action) || p.known2D(action) }

func (p *Plugin) known2D(name string) bool { return p.vectors[name] && p.known(name+parts[0]) }

// Actions lists the game's actions in alphabetical order, the 2D ones with their parts.
func (p *Plugin) Actions() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(p.table)), maps.Keys(p.vectors))
	names = slices.DeleteFunc(names, func(name string) bool { return !p.Has(name) })
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *Plugin) check(action string) error {
	switch {
	case p.known(action):
		return nil
	case p.viewOf(action) != nil:
		return fmt.Errorf("the action %q belongs to a view, which the game cannot read; bind one of your own", action)
	case p.known2D(action):
		return fmt.Errorf("%q is a 2D action; ask for its vector, or about a part, such as %q", action, action+parts[2])
	}
	if names := p.Actions(); len(names) > 0 {
		return fmt.Errorf("no action is named %q%s", action, suggest.Hint(action, names))
	}
	return fmt.Errorf("no action is named %q; bind it first", action)
}

func (p *Plugin) check2D(action string) error {
	if p.known2D(action) {
		return nil
	}
	return cmp.Or(p.check(action), fmt.Errorf(`%q is no 2D action; bind one to a control such as "wasd" or "pad:leftstick"`, action))
}

// controlsOf returns what works an action for a player, whatever the contexts.
func (p *Plugin) controlsOf(name string, player uint8) []binding {
	a, mapped := p.table[name], p.mappings.all[name]
	if a == nil {
		return mapped
	}
	own, ok := p.choices.byPlayer[player][name]
	if !ok {
		if own, ok = a.byPlayer[player]; !ok {
			own = a.controls
		}
		if a.view != nil {
			own = a.view.adopted(a, own)
		}
	}
	return slices.Concat(own, mapped)
}

// settle gives the readers the wiring that the bindings, contexts and players
// call for. It waits until events come, so that many changes cost one.
func (p *Plugin) settle() {
	if !p.dirty {
		return
	}
	p.loadChoices()
	p.dirty = false
	names := slices.Sorted(maps.Keys(p.table))
	var game, scripts []wiring
	for player := range uint8(MaxPlayers) {
		if p.seats.everSeated>>player&1 == 0 && player > 0 {
			continue
		}
		game = append(game, p.wire(names, nil, player, p.seats.devicesOf(player))...)
	}
	p.ticks.rewire(game, p.router.serial)
	p.frames.rewire(game, p.router.serial)
	for _, v := range p.views {
		v.rewire(names)
	}
	gate := p.gateOf(0)
	for _, name := range slices.Sorted(maps.Keys(p.mappings.all)) {
		if strings.HasPrefix(name, scriptPrefix) {
			scripts = append(scripts, wiring{name: name, devices: allDevices, gamepads: p.seats.gamepads(), deadZone: defaultDeadZone, bindings: gate.pass(baseContext, p.controlsOf(name, 0))})
		}
	}
	// In the order of the map, in which they run.
	slices.SortStableFunc(scripts, func(a, b wiring) int { return cmp.Compare(p.mappings.order[a.name], p.mappings.order[b.name]) })
	p.scripts.reader.rewire(scripts, p.router.serial)
}

// wire returns the wiring of a view's actions, or of the game's.
func (p *Plugin) wire(names []string, v *View, player uint8, devices deviceSet) (all []wiring) {
	gate := p.gateOf(player)
	for _, name := range names {
		if a := p.table[name]; a.view == v {
			whole, _ := wholeOf(name)
			devices := devices
			if a.context == globalContext && player == 0 { // so that Escape works when all have joined by pad
				devices |= p.seats.unowned()
			}
			all = append(all, wiring{
				name: name, player: player, devices: devices, gamepads: p.seats.gamepads(), deadZone: a.deadZone, radial: p.vectors[whole],
				bindings: gate.pass(a.context, p.controlsOf(name, player)),
			})
		}
	}
	return all
}
