// Package prefs keeps a player's settings between runs, in user:prefs.json.
// They are no part of the simulation; what a tick reads of them is recorded input.
package prefs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/plain"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

// saveEvery is the least time in seconds between saves, so that dragging a
// slider does not write the file each frame.
const saveEvery = 1

// Plugin is the service /sys/servers/prefs. It reads its file at first use, and
// writes changes within a second, and when it closes.
type Plugin struct {
	app     *app.App
	journal *journal.Journal
	values  map[string]json.RawMessage // nil until first use
	changes map[string]json.RawMessage // not yet saved; nil removes
	wait    float32                    // seconds until a save is allowed
	failing bool
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	*p = Plugin{app: a, journal: journal.Of(a.World), changes: map[string]json.RawMessage{}}
	p.register(a.Registry)
	a.Systems.Add(systems.FrameEnd, "prefs.save", func(t systems.Tick) {
		if p.wait = max(p.wait-t.RealDt, 0); p.wait > 0 || len(p.changes) == 0 {
			return
		}
		err := p.Save()
		if err != nil && !p.failing {
			a.Log.Warn(err.Error())
		}
		p.wait, p.failing = saveEvery, err != nil
	})
	return nil
}

// Close saves what has changed.
func (p *Plugin) Close() error { return p.Save() }

func (p *Plugin) loaded() map[string]json.RawMessage {
	if p.values == nil {
		stored, err := read(p.app.Assets)
		if p.values = stored.Values; err != nil {
			p.app.Log.Warn(err.Error() + "; the defaults are used")
		}
	}
	return p.values
}

// text returns a key's value as JSON, or "".
func (p *Plugin) text(key string) string {
	return p.journal.Text("prefs:", key, string(p.loaded()[key]))
}

// Set gives a key a copy of a value: a number, a string, a boolean, a geom
// value, or a slice or map of those. nil removes the key.
func (p *Plugin) Set(key string, value any) error {
	text, err := plain.Encode(value)
	switch {
	case key == "":
		return errors.New("a preference needs a key")
	case err != nil:
		return fmt.Errorf("the preference %q: %w", key, err)
	case value == nil && p.loaded()[key] != nil:
		p.changes[key] = nil
		delete(p.values, key)
	case value != nil && string(p.loaded()[key]) != text:
		p.changes[key], p.values[key] = json.RawMessage(text), json.RawMessage(text)
	}
	return nil
}

// Keys lists the keys in alphabetical order.
func (p *Plugin) Keys() []string {
	keys := slices.Sorted(maps.Keys(p.loaded()))
	if p.journal.Sampling() {
		now, _ := json.Marshal(keys) // strings always fit
		keys = nil
		_ = json.Unmarshal([]byte(p.journal.Text("prefs.keys", "", string(now))), &keys) // a bad recording has none
	}
	return keys
}

// Get returns a key's value as a T, converted as [registry.Convert] does. It
// returns the fallback if there is no such key, or the value is of another type,
// as it may be in a file that was edited by hand.
func Get[T any](p *Plugin, key string, fallback T) T {
	if text := p.text(key); text != "" {
		if value, err := registry.Convert[T](plain.Decode(text)); err == nil {
			return value
		}
	}
	return fallback
}

// Save writes the changes now. What another run of the game has saved under
// other keys meanwhile is kept. After an error the changes wait for the next try.
func (p *Plugin) Save() error {
	if len(p.changes) == 0 {
		return nil
	}
	stored, err := read(p.app.Assets)
	if damage, ok := errors.AsType[*damageError](err); ok {
		var kept string
		if kept, err = setAside(p.app.Assets, damage.data); err == nil {
			p.app.Log.Warn("the damaged preferences are kept in " + kept)
			stored.Values = maps.Clone(p.values)
		}
	}
	if err == nil {
		maps.Copy(stored.Values, p.changes)
		maps.DeleteFunc(stored.Values, func(_ string, text json.RawMessage) bool { return text == nil })
		err = write(p.app.Assets, stored)
	}
	if err != nil {
		return fmt.Errorf("the preferences are not saved: %w", err)
	}
	clear(p.changes)
	return nil
}
