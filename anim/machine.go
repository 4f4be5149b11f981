package anim

import (
	"fmt"
	"math"
	"strings"
)

// start says how a track is to begin.
type start struct {
	mode          Mode
	speed, fade   float32
	sync, restart bool
}

// newTrack returns a track at the end that it plays from.
func (c *character) newTrack(clip string, how start) track {
	c.state.Starts++
	t := track{Clip: clip, Speed: how.speed, Mode: how.mode, Serial: c.state.Starts}
	if m := c.motion(clip); m != nil && t.backward(c.Speed) {
		t.Time = m.length
	}
	return t
}

// begin puts a clip in the place of a layer's.
func (c *character) begin(l *layer, clip string, how start) {
	t := c.newTrack(clip, how)
	if old, m := c.motion(l.Main.Now.Clip), c.motion(clip); how.sync && old != nil && m != nil && old.length > 0 {
		t.Time = l.Main.Now.Time / old.length * m.length
	}
	l.Main.start(t, how.fade, how.mode != Once && !how.restart && !how.sync)
}

// enter takes the mode and the speed from the state.
func (c *character) enter(l *layer, p *layerPlan, state int, how start) {
	s := &p.states[state]
	how.mode, how.speed = s.mode, c.speedOf(s)
	c.begin(l, s.clip, how)
	l.State, l.Manual, l.Entered = p.stateNames.list[state], false, true
}

func (c *character) speedOf(s *statePlan) float32 {
	if s.speedBy == noParameter {
		return s.speed
	}
	return s.speed * c.state.Parameters[s.speedBy].Value
}

// leave takes a layer from its state machine.
func (l *layer) leave() { l.State, l.Manual, l.Entered = "", l.Manual || l.State != "", false }

// triggerUse is what the layers did with the triggers in a tick.
type triggerUse struct{ used, awaited uint64 }

// decide runs a layer's state machine for a tick, in which it takes at most one
// transition.
func (c *character) decide(l *layer, p *layerPlan, triggers *triggerUse) {
	c.announce(l)
	at := p.stateNames.index[l.State]
	s, now := &p.states[at], &l.Main.Now
	now.Clip, now.Mode, now.Speed = s.clip, s.mode, c.speedOf(s)
	for group, ways := range [...][]way{p.fromAny, s.ways} {
		for i := range ways {
			w := &ways[i]
			if group == 0 && w.to == at {
				continue
			}
			if bits, holds := w.when.holds(c.state.Parameters); holds && now.reached(w.exit) {
				triggers.used |= bits
				c.enter(l, p, w.to, start{fade: w.fade, sync: w.sync, restart: w.to == at})
				c.announce(l)
				return
			} else if holds {
				triggers.awaited |= bits
			}
		}
	}
}

func (c *character) announce(l *layer) {
	if l.Entered {
		l.Entered = false
		c.send(EnteredSignal, l.State, l.Name)
	}
}

// reached reports whether an exit time has come. One within a cycle comes once in
// each, so that a loop is always left at the same phase.
func (t *track) reached(exit float64) bool {
	switch {
	case exit == 0 || t.Done:
		return true
	case t.Mode == Once || exit > 1:
		return t.Played >= exit
	}
	return t.Played >= exit && math.Floor(t.Played-exit) > math.Floor(t.Before-exit)
}

// spendTriggers ends all triggers but those that wait for an exit time.
func (c *character) spendTriggers(triggers triggerUse) {
	for bit, i := range c.plan.triggers {
		if (triggers.awaited&^triggers.used)>>bit&1 == 0 {
			c.state.Parameters[i].Value = 0
		}
	}
}

// orStates adds the states, which can be played too, to an error about a clip.
func (p *layerPlan) orStates(err error) error {
	if len(p.states) == 0 {
		return err
	}
	return fmt.Errorf(`%w (the layer's states are "%s")`, err, strings.Join(p.stateNames.list, `", "`))
}
