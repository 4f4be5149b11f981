package scripttest

import (
	"fmt"
	"slices"

	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/suggest"
)

// Player holds actions in place of a person. The game keeps its own source of
// actions, such as a replay, until the first is held.
type Player struct {
	Input *input.Plugin
	held  []input.State
}

// Hold sets an action's level for the ticks and frames to come; 0 releases it.
func (p *Player) Hold(action string, level float32) error {
	if actions := p.Input.Actions(); !slices.Contains(actions, action) {
		return fmt.Errorf("no action is named %q%s", action, suggest.Hint(action, actions))
	} else if !(level >= 0 && level <= 1) {
		return fmt.Errorf("an action's level runs from 0 to 1, and %v is outside that", level)
	}
	if p.held = slices.DeleteFunc(p.held, func(s input.State) bool { return s.Action == action }); level > 0 {
		p.held = append(p.held, input.State{Action: action, Level: level})
	}
	p.Input.SetSource(p)
	p.Input.SetFrameSource(p)
	return nil
}

// ReleaseAll lets go of every action.
func (p *Player) ReleaseAll() { p.held = nil }

// AppendStates implements [input.Source].
func (p *Player) AppendStates(states []input.State, _ uint64) []input.State {
	return append(states, p.held...)
}
