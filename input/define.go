package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/datafile"
)

// mapFiles are the files to follow for changes.
type mapFiles struct {
	maps       []loadedMap
	gamepads   map[asset.ID]*gamepadMappings
	generation uint64
}

type loadedMap struct {
	id     asset.ID
	parsed *inputMap
}

// Load binds the actions of a map in a TOML file, and declares its contexts. It
// follows the file's changes. After an error nothing has changed.
func (p *Plugin) Load(file asset.ID) error {
	if err := p.loadRecorded(file); err != nil {
		return fmt.Errorf("input: %w", err)
	}
	return nil
}

// Define is [Plugin.Load] for a map that is given as a value, with the keys of the
// file. An error starts with the key that is wrong.
func (p *Plugin) Define(value map[string]any) error {
	p.mustBeOpen("Define")
	m, err := parseMap(value)
	if err == nil {
		err = p.prepare(m, "")
	}
	if err == nil && m.include != "" {
		err = datafile.At(p.loadRecorded(m.include), "include")
	}
	if err == nil {
		p.apply(m)
	}
	return err
}

// loadRecorded tells a replay what came of a file, which may be the player's own
// and so be missing then.
func (p *Plugin) loadRecorded(id asset.ID) error {
	type outcome struct {
		Error   string
		Actions []string
	}
	err := p.load(id)
	was := recorded(p, "input.load", func() outcome {
		if err != nil {
			return outcome{Error: err.Error()}
		}
		return outcome{Actions: slices.DeleteFunc(p.Actions(), func(name string) bool { return !p.known(name) })}
	})
	if !p.replaying() {
		return err
	} else if was.Error != "" {
		return errors.New(was.Error)
	}
	for _, name := range was.Actions {
		p.declare(name)
	}
	return nil
}

func (p *Plugin) mustBeOpen(method string) {
	if p.app == nil {
		panic("input: " + method + " needs the plugin to be open; give it to App.Use first")
	}
}

func (p *Plugin) load(id asset.ID) error {
	p.mustBeOpen("Load")
	m, err := asset.Load(p.app.Assets, id, parseMapFile)
	if err != nil {
		return err
	}
	if err := p.prepare(m, id); err != nil {
		return fmt.Errorf("%s: %w", p.app.Assets.Describe(id), m.file.Locate(err))
	}
	f := &p.files
	i := slices.IndexFunc(f.maps, func(l loadedMap) bool { return l.id == id })
	if i < 0 {
		if len(f.maps) == 0 {
			p.app.Assets.AddHolder(func(keep func(asset.ID)) {
				for _, l := range f.maps {
					keep(l.id)
				}
			})
		}
		i, f.maps = len(f.maps), append(f.maps, loadedMap{id, &inputMap{}})
	}
	// What the file no longer says is undone. Its actions stay, since the game may ask about them.
	p.clearEntries(f.maps[i].parsed)
	f.maps[i].parsed = m
	p.apply(m)
	return nil
}

// prepare checks a map against what is bound, and loads its gamepads.
func (p *Plugin) prepare(m *inputMap, from asset.ID) error {
	included := &inputMap{}
	if m.include != "" {
		if file, err := asset.Load(p.app.Assets, m.include, parseMapFile); err == nil { // else loading it reports that
			included = file
		}
	}
	for _, e := range m.entries {
		all, err := p.fit(e.action, e.proposals)
		if err != nil {
			return datafile.At(err, e.path...)
		}
		for _, one := range all {
			if context := cmp.Or(included.contextOf(one.action), p.boundIn(one.action, from)); context != "" && e.context != "" && context != e.context {
				return e.clash(context)
			}
		}
	}
	if id := m.gamepads; id != "" && from != "" {
		return datafile.At(p.loadGamepads(from.Relative(string(id))), "gamepads")
	} else if id != "" {
		return datafile.At(p.loadGamepads(id), "gamepads")
	}
	return nil
}

// boundIn returns the context in which a game's action has controls, or "". A
// file that is loaded again may move its own actions.
func (p *Plugin) boundIn(name string, file asset.ID) string {
	a := p.table[name]
	if !p.known(name) || len(a.controls)+len(a.byPlayer)+len(p.mappings.all[name]) == 0 ||
		slices.ContainsFunc(p.files.maps, func(l loadedMap) bool { return l.id == file && l.parsed.contextOf(name) != "" }) {
		return ""
	}
	return a.context
}

func (p *Plugin) loadGamepads(id asset.ID) error {
	mappings, err := asset.Load(p.app.Assets, id, parseGamepads)
	if f := &p.files; err == nil && f.gamepads[id] != mappings {
		if f.gamepads == nil {
			f.gamepads = map[asset.ID]*gamepadMappings{}
		}
		f.gamepads[id], p.host.gamepads = mappings, append(p.host.gamepads, mappings.lines)
	}
	return err
}

func (p *Plugin) clearEntries(m *inputMap) {
	for _, e := range m.entries {
		for _, one := range e.proposals {
			if a := p.table[one.action]; a != nil && e.player == everyone {
				a.controls, a.deadZone = nil, defaultDeadZone
			} else if a != nil {
				delete(a.byPlayer, uint8(e.player))
			}
		}
	}
	p.dirty = true
}

// apply adds up a map's entries for one action, as when a 2D one has a stick and
// a key for each part.
func (p *Plugin) apply(m *inputMap) {
	for name, passing := range m.passing {
		if p.stack.passing == nil {
			p.stack.passing = map[string]bool{}
		}
		p.stack.passing[name] = passing
	}
	type key struct {
		action string
		player int8
	}
	sums := map[key][]binding{}
	for _, e := range m.entries {
		all, _ := p.fit(e.action, e.proposals) // prepare has checked it
		for _, one := range all {
			k := key{one.action, e.player}
			sums[k] = append(sums[k], one.bindings...)
			sum := []proposal{{one.action, sums[k]}}
			if e.player != everyone {
				p.Player(int(e.player)).bind(sum)
				continue
			}
			p.bind(sum)
			a := p.table[one.action]
			if a.context = e.context; e.deadZone >= 0 {
				a.deadZone = e.deadZone
			}
		}
	}
	p.dirty = true
}

// reloadMaps takes in the files that have changed. A bad one leaves the old map.
func (p *Plugin) reloadMaps() {
	f := &p.files
	now := p.app.Assets.Generation()
	if now == f.generation {
		return
	}
	f.generation = now
	for id := range f.gamepads {
		_ = p.loadGamepads(id) // the server warns of a bad reload
	}
	for _, l := range f.maps {
		if m, err := asset.Load(p.app.Assets, l.id, parseMapFile); err == nil && m != l.parsed {
			if err := p.load(l.id); err != nil {
				p.app.Log.Warn(err.Error() + "; the old map stays")
			}
		}
	}
}
