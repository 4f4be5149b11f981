package input

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/datafile"
	"github.com/carina-engine/carina/registry"
)

const mapVersion = 1

// An inputMap is a parsed map, from a file or a value.
type inputMap struct {
	entries           []entry
	passing           map[string]bool // by context
	include, gamepads asset.ID
	file              *datafile.File
}

// An entry is one action of a map.
type entry struct {
	action    string
	proposals []proposal
	context   string
	player    int8    // or everyone
	deadZone  float32 // negative unless given
	path      []any
}

func parseMapFile(data []byte) (*inputMap, error) {
	file, err := datafile.Parse(data, mapVersion)
	if err != nil {
		return nil, err
	}
	m, err := parseMap(file.Top)
	if err == nil && m.include != "" {
		err = datafile.At(errors.New("only game.toml and a map given as a value can include a file"), "include")
	}
	if err != nil {
		return nil, file.Locate(err)
	}
	m.file = file
	return m, nil
}

func parseMap(top map[string]any) (*inputMap, error) {
	m := &inputMap{passing: map[string]bool{}}
	file := func(into *asset.ID, value any) error {
		name, ok := value.(string)
		if *into = asset.ID(name); !ok {
			return errors.New("expected the name of a file")
		}
		return nil
	}
	err := eachKey(top, func(key string, value any) error {
		switch key {
		case "version":
			if v, _ := registry.Convert[float64](value); v != mapVersion {
				return fmt.Errorf("this carina reads version %d, not %v", mapVersion, value)
			}
			return nil
		case "include":
			return file(&m.include, value)
		case "gamepads":
			return file(&m.gamepads, value)
		case "contexts":
			return eachKey(value, m.context)
		case "players":
			return eachKey(value, m.player)
		}
		return m.action(entry{action: key, context: baseContext, player: everyone, deadZone: -1, path: []any{key}}, value)
	})
	if err != nil {
		return nil, err
	}
	return m, m.checkTwins()
}

// eachKey goes through a table in order, and places its errors.
func eachKey(value any, read func(key string, value any) error) error {
	table, ok := value.(map[string]any)
	if !ok {
		return errors.New("expected a table")
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if err := read(key, table[key]); err != nil {
			return datafile.At(err, key)
		}
	}
	return nil
}

func (m *inputMap) context(name string, table any) error {
	fixed := name == baseContext || name == globalContext
	if name == "" {
		return errors.New("a context needs a name")
	} else if !fixed {
		m.passing[name] = false
	}
	return eachKey(table, func(key string, value any) error {
		if passing, isFlag := value.(bool); key == "passing" && isFlag && !fixed {
			m.passing[name] = passing
			return nil
		} else if key == "passing" {
			return errors.New(`expected true or false, in a context other than "game" and "global"`)
		} else if isFlag {
			return errors.New(`expected controls; a context's only switch is "passing"`)
		}
		return m.action(entry{action: key, context: name, player: everyone, deadZone: -1, path: []any{"contexts", name, key}}, value)
	})
}

func (m *inputMap) player(number string, table any) error {
	n, err := strconv.Atoi(number)
	if err != nil {
		return errors.New("expected a player's number, such as 0")
	} else if err := checkPlayer(n); err != nil {
		return err
	}
	return eachKey(table, func(key string, value any) error {
		return m.action(entry{action: key, player: int8(n), deadZone: -1, path: []any{"players", number, key}}, value)
	})
}

// action takes controls, or a table of options and of actions whose names go on
// after a dot, which is how TOML reads move.left = "a".
func (m *inputMap) action(e entry, value any) (err error) {
	table, isTable := value.(map[string]any)
	if len(e.path) > 16 {
		return errors.New("the name has too many parts")
	} else if !isTable {
		e.proposals, err = parseControls(e.action, value)
		m.entries = append(m.entries, e)
		return err
	}
	if zone, given := table["deadZone"]; given && len(table) == 1 || len(table) == 0 {
		return errors.New(`the action has no controls; list them under "controls"`)
	} else if given {
		e.deadZone, err = registry.Convert[float32](zone)
		if err != nil || e.deadZone < 0 || e.deadZone > 0.9 || e.player != everyone {
			return datafile.At(errors.New("expected a number from 0 to 0.9, for all players alike"), "deadZone")
		}
	}
	return eachKey(table, func(key string, value any) error {
		inner := e
		inner.path = append(slices.Clip(e.path), key)
		switch _, isNumber := value.(float64); {
		case key == "deadZone":
			return nil
		case isNumber:
			return errors.New(`expected controls; an action's only number is "deadZone"`)
		case key != "controls":
			inner.action += "." + key
		}
		return m.action(inner, value)
	})
}

func parseControls(action string, value any) ([]proposal, error) {
	controls, err := listOf(value)
	if err != nil {
		return nil, err
	}
	return parseBindings(action, controls)
}

// listOf takes one name, or a list of them.
func listOf(value any) ([]string, error) {
	if one, ok := value.(string); ok {
		return []string{one}, nil
	}
	list, err := registry.Convert[[]string](value)
	if err != nil || value == nil {
		return nil, errors.New("expected a name in quotes, or a list of them")
	}
	return list, nil
}

// checkTwins refuses an action that is in two contexts, or both 2D and not.
func (m *inputMap) checkTwins() error {
	contexts, sizes := map[string]string{}, map[string]int{}
	for _, e := range m.entries {
		if size, seen := sizes[e.action]; seen && size != len(e.proposals) && len(e.proposals[0].bindings) > 0 {
			return datafile.At(fmt.Errorf("%q has 2D controls in one place and not in another", e.action), e.path...)
		} else if len(e.proposals[0].bindings) > 0 {
			sizes[e.action] = len(e.proposals)
		}
		for _, one := range e.proposals {
			if first := contexts[one.action]; first != "" && e.context != "" && first != e.context {
				return e.clash(first)
			}
			contexts[one.action] = cmp.Or(e.context, contexts[one.action])
		}
	}
	return nil
}

func (e entry) clash(context string) error {
	return datafile.At(fmt.Errorf("%q is in the context %q already; an action has one, so give this another name", e.action, context), e.path...)
}

// contextOf returns where the map puts an action, or "".
func (m *inputMap) contextOf(action string) string {
	for _, e := range m.entries {
		if e.context != "" && slices.ContainsFunc(e.proposals, func(one proposal) bool { return one.action == action }) {
			return e.context
		}
	}
	return ""
}
