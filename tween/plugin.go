// Package tween moves numbers, vectors, rotations and colours smoothly to new
// values. It works on any registered member.
//
// The tweens of simulated entities advance in ticks, and are in snapshots and
// saves. Those of local entities advance in frames, by real time, so that a
// menu moves while the game is paused.
package tween

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drive"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

// To holds the values to reach, by the members' names. Under a component's name
// is a further To, for members of that component. One lane of a vector or a colour
// is named as in "position.y".
type To = map[string]any

// Options say how a tween plays. The zero value plays once, at a steady pace.
type Options struct {
	Ease     Ease    `doc:"How the pace changes. The default is linear."`
	Delay    float64 `doc:"Seconds before it starts, from the values that the members have then." min:"0"`
	Repeat   int     `doc:"How many more times it plays." min:"0"`
	Loop     bool    `doc:"Whether it plays until it is stopped."`
	PingPong bool    `doc:"Whether each play goes there and back, taking the duration each way."`
}

// Plugin runs an App's tweens. Use it between ticks, or from a system that runs
// alone.
type Plugin struct {
	app              *app.App
	simulated, local *player
	// shadows times, in ticks, the local tweens that the simulation starts. Its
	// results come when they would at any other frame rate.
	shadows *player
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	*p = Plugin{app: a, simulated: newPlayer(a, ecs.Resource[tweens](a.World)), local: newPlayer(a, &tweens{})}
	p.shadows = newPlayer(a, &tweens{})
	p.shadows.dry = true
	a.Snapshots.OnRestore(p.simulated.restored)
	a.Systems.Add(systems.TickAnimation, "tween.advance", func(systems.Tick) {
		dt := 1 / float64(a.Systems.TickRate())
		p.simulated.advance(dt)
		p.shadows.advance(dt)
	})
	a.Systems.Add(systems.FrameUpdate, "tween.local", func(t systems.Tick) { p.local.advance(float64(t.RealDt)) })

	registry.EveryObject(a.Registry).
		Method("tween(to, seconds, options?)", "Moves members smoothly to the values in an object, in place of their earlier tweens. "+
			"The result is true once they arrive, or false if the tween is stopped or replaced, or the object destroyed.",
			func(e ecs.Entity, to any, seconds float64, options Options) (*registry.Future[bool], error) {
				values, ok := to.(To)
				if !ok {
					return nil, errors.New(`expected an object of members and their values, such as {"position": [0, 3, 0]}`)
				}
				return p.Start(e, values, seconds, options)
			}).
		Method("stopTweens(...members)", "Stops the tweens of some members, or of all, where they are.", p.Stop).
		Method("isTweening(...members)", "Whether one of some members, or any at all, has a tween.", p.Running).
		Effects("tween").Lasting("tween")
	return nil
}

func (p *Plugin) playerOf(e ecs.Entity) *player {
	if e.IsLocal() {
		return p.local
	}
	return p.simulated
}

// Start moves members of e to new values over so many seconds, in place of any
// tweens that they have. Rotations turn the short way round, and whole numbers
// are rounded.
//
// The result is true once all have arrived, and false if one was stopped or
// replaced, or lost its entity. After an error nothing has changed.
func (p *Plugin) Start(e ecs.Entity, to To, seconds float64, options Options) (*registry.Future[bool], error) {
	if err := options.check(seconds); err != nil {
		return nil, err
	}
	goals, err := p.goals(e, nil, to)
	if err != nil {
		return nil, err
	} else if len(goals) == 0 {
		return nil, errors.New("name at least one member to move")
	}
	result := p.playerOf(e).start(e, goals, seconds, options)
	if e.IsLocal() && journal.Of(p.app.World).Simulating() {
		return p.shadows.start(e, goals, seconds, options), nil
	}
	for _, g := range goals {
		for _, i := range p.shadows.overlapping(e, g.Member, g.lane) {
			p.shadows.end(i, false)
		}
	}
	return result, nil
}

func (o Options) check(seconds float64) error {
	switch {
	case !(seconds >= 0) || math.IsInf(seconds, 0):
		return fmt.Errorf("the duration must be zero or more seconds, not %v", seconds)
	case !(o.Delay >= 0) || math.IsInf(o.Delay, 0):
		return fmt.Errorf("the delay must be zero or more seconds, not %v", o.Delay)
	case o.Repeat < 0:
		return fmt.Errorf("repeat must be zero or more, not %d; to play for ever, set loop", o.Repeat)
	case o.Loop && seconds == 0:
		return errors.New("a loop needs a duration above zero")
	case o.Ease > InOutBounce:
		return fmt.Errorf("there is no curve %d", o.Ease)
	}
	return nil
}

// goal is a member, or a lane of one, with the numbers that it is to reach.
type goal struct {
	drive.Target
	lane string
	to   drive.Numbers
}

// goals reads members of e, or of one of its components.
func (p *Plugin) goals(e ecs.Entity, within *registry.Type, to To) (goals []goal, err error) {
	r := p.app.Registry
	for _, name := range slices.Sorted(maps.Keys(to)) {
		if inner, ok := to[name].(To); ok && within == nil {
			types := r.TypesOf(e)
			if i := slices.IndexFunc(types, func(t *registry.Type) bool { return t.Name == name }); i >= 0 {
				more, err := p.goals(e, types[i], inner)
				if err != nil {
					return nil, err
				}
				goals = append(goals, more...)
				continue
			}
		}
		full := name
		if within != nil {
			full = within.Name + "." + name
		}
		m, lane, err := drive.Find(r, e, full)
		if err != nil {
			return nil, err
		}
		values := To{lane: to[name]}
		if some, ok := to[name].(To); ok && lane == "" && len(some) > 0 && len(some) < min(len(registryx.Lanes(m)), 3) {
			values = some
		}
		for _, lane := range slices.Sorted(maps.Keys(values)) {
			g := goal{lane: lane}
			if g.Target, err = drive.New(p.app.World, m, lane); err == nil {
				g.to, err = g.Convert(e, values[lane])
			}
			if err != nil {
				return nil, err
			}
			goals = append(goals, g)
		}
	}
	return goals, nil
}

// Stop ends the tweens of some members of e, or of all if it names none. The
// members keep the values that they have. A component's name stands for all of
// its members.
func (p *Plugin) Stop(e ecs.Entity, members ...string) error {
	for _, player := range []*player{p.playerOf(e), p.shadows} {
		found, err := player.find(e, members)
		if err != nil {
			return err
		}
		for _, i := range found {
			player.end(i, false)
		}
	}
	return nil
}

// Running reports whether [Plugin.Stop] would end a tween.
func (p *Plugin) Running(e ecs.Entity, members ...string) (bool, error) {
	found, err := p.playerOf(e).find(e, members)
	return len(found) > 0, err
}
