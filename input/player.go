package input

import (
	"fmt"

	"github.com/carina-engine/carina/geom"
)

// A Player is one of the people at this machine, counted from 0.
type Player struct {
	plugin *Plugin
	number uint8
}

// Player returns a player. It panics unless the number is from 0 to MaxPlayers-1.
func (p *Plugin) Player(number int) Player {
	if err := checkPlayer(number); err != nil {
		panic("input: " + err.Error())
	}
	return Player{p, uint8(number)}
}

func checkPlayer(number int) error {
	if number < 0 || number >= MaxPlayers {
		return fmt.Errorf("players are numbered from 0 to %d, so there is no %d", MaxPlayers-1, number)
	}
	return nil
}

// Held reports whether the action is down.
func (pl Player) Held(action string) bool { return pl.about(action).held(pl.number, action) }

// Pressed reports whether the action has just gone down, once for each press.
func (pl Player) Pressed(action string) bool { return pl.about(action).pressed(pl.number, action) }

// Released reports whether the action has just come up.
func (pl Player) Released(action string) bool { return pl.about(action).released(pl.number, action) }

// Value returns the action's level plus its travel. The level is 1 for a held
// key, however many are held, and from 0 to 1 for a stick or trigger.
func (pl Player) Value(action string) float32 {
	s := pl.about(action).state(pl.number, action)
	return s.Level + s.Travel
}

// Travel returns the part of the action's value that comes from the mouse or
// its wheel. That is a distance, which must not be multiplied by a time step.
func (pl Player) Travel(action string) float32 {
	return pl.about(action).state(pl.number, action).Travel
}

// Axis returns the value of positive less that of negative.
func (pl Player) Axis(negative, positive string) float32 {
	return pl.Value(positive) - pl.Value(negative)
}

// Vector returns a 2D action, with X to the right and Y upwards. Keys and sticks
// give a length of 1 at most, and the mouse adds its travel.
func (pl Player) Vector(action string) geom.Vec2 {
	p := pl.plugin
	if !p.known2D(action) {
		p.report(action, p.check2D)
	}
	level, travel := p.current.vector(pl.number, action)
	return level.Add(travel)
}

// about returns the actions to ask, having reported a misspelt one.
func (pl Player) about(action string) *actions {
	p := pl.plugin
	if !p.known(action) {
		p.report(action, p.check)
	}
	return p.current
}

func (p *Plugin) report(action string, check func(string) error) {
	p.mu.Lock()
	first := !p.reported[action]
	p.reported[action] = true
	p.mu.Unlock()
	if first {
		p.app.Fail(fmt.Errorf("input: %w", check(action)))
	}
}

// Bind is [Plugin.Bind] for this player alone, as for two at one keyboard.
func (pl Player) Bind(action string, controls ...string) error {
	all, err := pl.plugin.propose(action, controls)
	if err != nil {
		return fmt.Errorf("input: %w", err)
	}
	pl.bind(all)
	return nil
}

func (pl Player) bind(all []proposal) {
	for _, one := range all {
		a := pl.plugin.declare(one.action)
		if a.byPlayer == nil {
			a.byPlayer = map[uint8][]binding{}
		}
		a.byPlayer[pl.number], pl.plugin.dirty = one.bindings, true
	}
}

// PushContext is [Plugin.PushContext] for this player alone.
func (pl Player) PushContext(name string) error { return pl.plugin.push(layer{name, int8(pl.number)}) }

// PopContext undoes [Player.PushContext], as [Plugin.PopContext] does its own.
func (pl Player) PopContext(name string) error { return pl.plugin.pop(layer{name, int8(pl.number)}) }

// Context returns the name of the player's top context, or "game".
func (pl Player) Context() string {
	return pl.plugin.recordedWord("input.context", pl.plugin.stack.top(func(l layer) bool { return l.covers(pl.number) }))
}

// Held is [Player.Held].
func (p *Plugin) Held(action string) bool { return Player{plugin: p}.Held(action) }

// Pressed is [Player.Pressed].
func (p *Plugin) Pressed(action string) bool { return Player{plugin: p}.Pressed(action) }

// Released is [Player.Released].
func (p *Plugin) Released(action string) bool { return Player{plugin: p}.Released(action) }

// Value is [Player.Value].
func (p *Plugin) Value(action string) float32 { return Player{plugin: p}.Value(action) }

// Travel is [Player.Travel].
func (p *Plugin) Travel(action string) float32 { return Player{plugin: p}.Travel(action) }

// Axis is [Player.Axis].
func (p *Plugin) Axis(negative, positive string) float32 {
	return Player{plugin: p}.Axis(negative, positive)
}

// Vector is [Player.Vector].
func (p *Plugin) Vector(action string) geom.Vec2 { return Player{plugin: p}.Vector(action) }
