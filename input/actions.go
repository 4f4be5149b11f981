package input

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/carina-engine/carina/geom"
)

// A State is what one action does in one tick.
type State struct {
	Action string
	Level  float32 // 1 while a key or button holds the action; a stick or trigger gives fractions
	Travel float32 // how far the mouse moved it: 0.1 a point, and 1 a notch of the wheel
	// Carried says that the action is no new press, even if the tick before
	// lacks it: its key went down in a pause, or before a game was loaded.
	Carried bool
	// Extra counts the mappings that hold the action beyond the first. Only the
	// service's getSlider adds it to the value.
	Extra uint8
	// Light says that a stick or trigger gives the level, but has not gone far
	// enough to hold the action.
	Light  bool
	Player uint8 // counted from 0
}

// actions is what the player does in one tick or frame. Presses and releases
// are the differences from the one before.
type actions struct {
	// Only actions that are active, in order of player and name: the simulation's hash must
	// not depend on which others are bound, or in what order.
	now, before []State
}

func (a *actions) held(player uint8, action string) bool { return holds(a.now, player, action) }

func (a *actions) pressed(player uint8, action string) bool {
	return a.held(player, action) && !a.state(player, action).Carried
}

func (a *actions) released(player uint8, action string) bool {
	return !a.held(player, action) && holds(a.before, player, action)
}

func (a *actions) state(player uint8, action string) State {
	if s := find(a.now, player, action); s != nil {
		return *s
	}
	return State{}
}

// vector returns a 2D action's levels, of length 1 at most, and its travel.
func (a *actions) vector(player uint8, action string) (level, travel geom.Vec2) {
	ways := [len(parts)]geom.Vec2{{X: -1}, {X: 1}, {Y: 1}, {Y: -1}}
	for _, s := range a.now {
		rest, ok := strings.CutPrefix(s.Action, action)
		if i := slices.Index(parts[:], rest); ok && i >= 0 && s.Player == player {
			level, travel = level.Add(ways[i].Mul(s.Level)), travel.Add(ways[i].Mul(s.Travel))
		}
	}
	if level.LenSq() > 1 {
		level = level.Normalize()
	}
	return level, travel
}

func holds(states []State, player uint8, action string) bool {
	s := find(states, player, action)
	return s != nil && !s.Light
}

// find scans, since a player holds a few actions at most.
func find(states []State, player uint8, action string) *State {
	for i := range states {
		if states[i].Player == player && states[i].Action == action {
			return &states[i]
		}
	}
	return nil
}

// advance moves on by one tick or frame, whose states come from source.
func (a *actions) advance(source Source, tick uint64) {
	// The copy matters if the source returns a slice of its own.
	states := a.before[:0]
	states = append(states, source.AppendStates(states, tick)...)
	a.before, a.now = a.now, normalize(states)
	for i := range a.now {
		s := &a.now[i]
		s.Carried = !s.Light && (s.Carried || holds(a.before, s.Player, s.Action))
	}
}

// normalize gives equal input equal bytes, whoever supplied it: it sorts,
// merges an action's states, and drops idle ones and numbers out of range.
func normalize(states []State) []State {
	slices.SortStableFunc(states, func(a, b State) int {
		return cmp.Or(cmp.Compare(a.Player, b.Player), cmp.Compare(a.Action, b.Action))
	})
	kept := states[:0]
	for _, s := range states {
		s.Level, s.Travel = within(s.Level, 1), within(s.Travel, math.MaxInt32)
		if s.Player >= MaxPlayers || s.Level == 0 && s.Travel == 0 {
			continue
		}
		if last := len(kept) - 1; last >= 0 && kept[last].Action == s.Action && kept[last].Player == s.Player {
			kept[last].Light = kept[last].Light && s.Light
			kept[last].Level = max(kept[last].Level, s.Level)
			kept[last].Travel += s.Travel
			kept[last].Extra = max(kept[last].Extra, s.Extra)
			kept[last].Carried = kept[last].Carried || s.Carried
		} else {
			kept = append(kept, s)
		}
	}
	return kept
}

// within clamps v to 0 and limit, and turns NaN into 0.
func within(v, limit float32) float32 {
	if v > 0 {
		return min(v, limit)
	}
	return 0
}
