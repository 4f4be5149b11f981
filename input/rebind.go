package input

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/prefs"
)

// choices are the controls that players have picked in place of the game's.
type choices struct {
	loaded   bool
	byPlayer [MaxPlayers]map[string][]binding
}

func choicesKey(player int) string { return "input.controls." + strconv.Itoa(player) }

// loadChoices waits for the first use, by when the command line has said where
// "user:" is. A choice for an action that is not bound yet is kept for it.
func (p *Plugin) loadChoices() {
	if p.choices.loaded || p.app == nil {
		return
	}
	p.choices.loaded = true
	store, err := app.Find[*prefs.Plugin](p.app)
	if err != nil {
		return
	}
	// Recordings hold actions, so the choices need not be in them.
	defer p.journal.SetSimulating(p.journal.SetSimulating(false))
	for player := range MaxPlayers {
		stored := prefs.Get[map[string]any](store, choicesKey(player), nil)
		for _, action := range slices.Sorted(maps.Keys(stored)) {
			all, err := parseControls(action, stored[action])
			if err != nil {
				p.app.Log.Warn(fmt.Sprintf("the preference %q: %v; the game's own controls are used", choicesKey(player), err))
			}
			p.Player(player).choose(all)
		}
	}
}

func (pl Player) choose(all []proposal) {
	chosen := &pl.plugin.choices.byPlayer[pl.number]
	for _, one := range all {
		if *chosen == nil {
			*chosen = map[string][]binding{}
		}
		(*chosen)[one.action], pl.plugin.dirty = one.bindings, true
	}
}

// change applies a change of the player's choices, and stores them.
func (pl Player) change(apply func()) error {
	p := pl.plugin
	if p.mustBeOpen("rebinding"); p.replaying() {
		return nil
	}
	p.loadChoices()
	apply()
	p.dirty = true
	store, err := app.Find[*prefs.Plugin](p.app)
	if err != nil {
		return nil // the choices last for this run
	}
	stored := map[string][]string{}
	for action, bindings := range p.choices.byPlayer[pl.number] {
		stored[action] = textsOf(bindings)
	}
	if len(stored) == 0 {
		return store.Set(choicesKey(int(pl.number)), nil)
	}
	return store.Set(choicesKey(int(pl.number)), stored)
}

func textsOf(bindings []binding) []string {
	texts := []string{}
	for _, b := range bindings {
		texts = append(texts, b.text)
	}
	return texts
}

// partsNamed returns an action of the game or of a view, or a 2D one's parts.
func (p *Plugin) partsNamed(action string) ([]string, error) {
	var err error
	switch v := p.viewOf(action); {
	case p.table[action] != nil:
		return []string{action}, nil
	case p.is2D(action):
		return []string{action + parts[0], action + parts[1], action + parts[2], action + parts[3]}, nil
	case v != nil:
		err = v.check(action)
	default:
		err = p.check(action)
	}
	return nil, fmt.Errorf("input: %w", err)
}

// question names a sample, so that each is stored only when its own answer changes.
func (pl Player) question(kind, about string) string {
	return kind + ":" + strconv.Itoa(int(pl.number)) + ":" + about
}

// Rebind gives an action the player's own controls in place of the game's, and
// keeps them in the preferences for later runs. Those that the input server's map added stay.
func (pl Player) Rebind(action string, controls ...string) error {
	if _, err := pl.plugin.partsNamed(action); err != nil {
		return err
	}
	all, err := pl.plugin.propose(action, controls)
	if err != nil {
		return fmt.Errorf("input: %w", err)
	}
	return pl.change(func() { pl.choose(all) })
}

// ResetControls gives an action the game's controls again, or all if the name is empty.
func (pl Player) ResetControls(action string) error {
	chosen := &pl.plugin.choices.byPlayer[pl.number]
	if action == "" {
		return pl.change(func() { clear(*chosen) })
	}
	names, err := pl.plugin.partsNamed(action)
	if err != nil {
		return err
	}
	return pl.change(func() {
		for _, name := range names {
			delete(*chosen, name)
		}
	})
}

// Controls lists what works an action for the player. For a 2D action it lists
// those of each part in turn.
func (pl Player) Controls(action string) ([]string, error) {
	p := pl.plugin
	names, err := p.partsNamed(action)
	if err != nil {
		return nil, err
	}
	return recorded(p, pl.question("input.controls", action), func() []string {
		var all []binding
		p.loadChoices()
		for _, name := range names {
			all = append(all, p.controlsOf(name, pl.number)...)
		}
		return textsOf(all)
	}), nil
}

// Conflicts lists the other actions that a control would work for the player, were
// it given to an action: those in the same context, or in "global". The game's
// actions and each view's are compared only among themselves.
func (pl Player) Conflicts(action, control string) ([]string, error) {
	p := pl.plugin
	names, err := p.partsNamed(action)
	if err != nil {
		return nil, err
	}
	proposals, err := parseBindings(action, []string{control})
	if err != nil {
		return nil, fmt.Errorf("input: %w", err)
	}
	return recorded(p, pl.question("input.conflicts", action), func() []string {
		p.loadChoices()
		a, found := p.table[names[0]], []string{}
		for name, other := range p.table {
			together := a.context == other.context || a.context == globalContext || other.context == globalContext
			if together && a.view == other.view && !slices.Contains(names, name) && slices.ContainsFunc(proposals, func(one proposal) bool {
				return slices.ContainsFunc(p.controlsOf(name, pl.number), one.bindings[0].clashes)
			}) {
				found = append(found, name)
			}
		}
		slices.Sort(found)
		return found
	}), nil
}
