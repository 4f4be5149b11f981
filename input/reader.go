package input

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
)

// maxEdges bounds the presses and releases that wait for one action, so that
// hammering a key during a stall does not play on for long afterwards.
const maxEdges = 8

// A reader turns events into the states of actions, for one consumer that
// samples them at its own pace. A sample shows at most one press or release
// of an action. Further ones wait their turn, so no tap is lost or doubled
// however events and samples interleave.
type reader struct {
	touches []touch
	now     float64 // the real time of the frame, in seconds
	actions []tracked
	sampled bool // since this was last cleared
	fresh   bool // events have come since the last sample
}

// A touch is a control that is not at rest, or was pressed a moment ago.
type touch struct {
	Control
	level  float32
	down   bool
	at     float64 // when it last went down
	serial uint64  // of that event
	long   bool    // it has lasted for longPress
	first  bool    // it can begin a double press, not having ended one
}

// slack allows for frames whose lengths add up to a rounding error too little or too much.
const slack = 1e-4

func (r *reader) applyAll(events []Event) {
	for _, e := range events {
		r.apply(e)
	}
}

func (r *reader) apply(e Event) {
	switch r.fresh = true; e.kind {
	case eventDown, eventUp, eventLevel:
		r.set(e)
	case eventMotion, eventWheel:
		r.move(e)
	case eventClosed:
		for i := range r.actions {
			t := &r.actions[i]
			*t = tracked{wiring: t.wiring, shown: t.shown}
		}
		fallthrough
	case eventFocusLost, eventUnplugged:
		// All at once, and without the actions that a key's going up taps:
		// the player has let go of nothing.
		r.touches = slices.DeleteFunc(r.touches, func(c touch) bool { return e.kind != eventUnplugged || c.device == e.on.device })
		for i := range r.actions {
			r.refresh(&r.actions[i])
		}
	}
}

func (r *reader) find(on Control) *touch {
	for i := range r.touches {
		if r.touches[i].Control == on {
			return &r.touches[i]
		}
	}
	return nil
}

func (r *reader) set(e Event) {
	c := r.find(e.on)
	if c == nil {
		r.touches = append(r.touches, touch{Control: e.on})
		c = &r.touches[len(r.touches)-1]
	}
	switch c.level = e.x; {
	case e.kind == eventDown:
		double := c.first && r.now-c.at <= doublePress+slack
		*c = touch{Control: e.on, level: e.x, down: true, at: r.now, serial: e.serial, first: !double}
		if double {
			r.changed(c, onDown, onDouble)
		} else {
			r.changed(c, onDown)
		}
	case e.kind == eventUp && c.down:
		c.down, c.long = false, false
		r.changed(c, onUp)
	default:
		for i := range r.actions {
			if t := &r.actions[i]; t.deadZone >= releaseLevel {
				r.refresh(t)
			}
		}
	}
}

// age finds the presses that have become long. It comes after a frame's events,
// so that a stalled frame does not lengthen a press that ended in it.
func (r *reader) age() {
	r.touches = slices.DeleteFunc(r.touches, func(c touch) bool { return c.level == 0 && r.now-c.at > doublePress+slack })
	for i := range r.touches {
		if c := &r.touches[i]; c.down && !c.long && r.now-c.at >= longPress-slack {
			c.long, r.fresh = true, true
			r.changed(c, onLong)
		}
	}
}

// changed updates every action after a control has passed some edges.
func (r *reader) changed(c *touch, edges ...trigger) {
	for i := range r.actions {
		t := &r.actions[i]
		if !t.uses(c.Control) {
			continue
		}
		r.refresh(t)
		for j := range t.bindings {
			if b := &t.bindings[j]; slices.Contains(edges, b.trigger) && t.hears(b.channel, c) && t.isNew(b, c) && r.qualified(t, b) {
				t.tap()
				break
			}
		}
	}
}

// refresh notes a press or release if the held keys call for one.
func (r *reader) refresh(t *tracked) {
	held := false
	for i := range t.bindings {
		held = held || r.holds(t, &t.bindings[i])
	}
	if held != t.held() {
		t.addEdges(1)
	}
}

// hears keeps "joy:" from a gamepad, whose raw numbers mean other things on each
// make, unless the channel names that very device.
func (w *wiring) hears(ch channel, c *touch) bool {
	return ch.has(c.device, c.control) && w.devices.has(c.device) && !(c.control.isRaw() && ch.device == keyboard && w.gamepads.has(c.device))
}

func (w *wiring) isNew(b *binding, c *touch) bool { return c.serial > max(b.since, w.gained[c.device]) }

func (r *reader) holds(t *tracked, b *binding) bool {
	for i := range r.touches {
		c := &r.touches[i]
		if c.down && t.hears(b.channel, c) && t.isNew(b, c) && (b.trigger == whileHeld || b.trigger == whileLong && c.long) && r.shaped(t, c) > 0 {
			return r.qualified(t, b)
		}
	}
	return false
}

func (r *reader) qualified(t *tracked, b *binding) bool {
	for _, q := range b.qualifiers {
		if !slices.ContainsFunc(r.touches, func(c touch) bool { return c.down && t.hears(q, &c) }) {
			return false
		}
	}
	return true
}

// shaped returns a control's level, stretched so that it rises from 0 at the
// edge of the dead zone. A radial zone keeps the stick's direction.
func (r *reader) shaped(t *tracked, c *touch) float32 {
	if !c.control.isAnalog() {
		return 1
	}
	reach := geom.V2(c.level, 0)
	if across := c.control.across(); t.radial && across != 0 {
		for _, half := range [...]control{across, across.opposite()} {
			if other := r.find(Control{c.device, half}); other != nil {
				reach.Y += other.level
			}
		}
	}
	length := reach.Len()
	if length <= t.deadZone {
		return 0
	}
	return c.level / length * min((length-t.deadZone)/(1-t.deadZone), 1)
}

// level returns how far the action's controls are moved. A stick counts even if
// it was pushed before its binding began to, so that steering goes on after a menu.
func (r *reader) level(t *tracked) (level float32) {
	if !t.shown && !t.analog {
		return 0
	}
	for i := range t.bindings {
		b := &t.bindings[i]
		if !b.either[0].isAnalog() || b.asButton || b.trigger != whileHeld {
			if t.shown && r.holds(t, b) {
				return 1
			}
			continue
		}
		for j := range r.touches {
			c := &r.touches[j]
			if t.hears(b.channel, c) && (!c.down || c.control.isHalfAxis() || t.isNew(b, c)) && r.qualified(t, b) {
				level = max(level, r.shaped(t, c))
			}
		}
	}
	if t.shown && (t.edges > 0 || level == 0) { // a tap that is over already
		return 1
	}
	return level
}

// extra counts what holds an action beyond the first, with all of Bind's controls as one.
func (r *reader) extra(t *tracked) uint8 {
	mapped, bound := 0, 0
	for i := range t.bindings {
		switch b := &t.bindings[i]; {
		case !r.holds(t, b):
		case b.mapped:
			mapped++
		default:
			bound = 1
		}
	}
	return uint8(min(max(mapped+bound-1, 0), math.MaxUint8))
}

func (r *reader) move(e Event) {
	for i := range r.actions {
		t := &r.actions[i]
		for j := range t.bindings {
			b := &t.bindings[j]
			switch travel := b.axis.travel(e); {
			case travel == 0 || !t.devices.has(keyboard) || !r.qualified(t, b):
			case !b.asButton:
				t.travel += travel
			case e.kind == eventMotion:
				t.nudged = true
			default:
				for t.notches = min(t.notches+travel, maxEdges); t.notches >= 1; t.notches-- {
					t.tap()
				}
			}
		}
	}
}

// AppendStates takes a sample.
func (r *reader) AppendStates(states []State, _ uint64) []State {
	r.sampled, r.fresh = true, false
	for i := range r.actions {
		t := &r.actions[i]
		carried := t.shown
		if t.edges > 0 {
			t.edges--
			t.shown = !t.shown
		}
		s := State{Action: t.name, Player: t.player, Level: r.level(t), Travel: t.travel, Carried: carried && t.shown}
		if t.nudged {
			s.Level = 1
		}
		if s.Level > 0 || s.Travel > 0 {
			s.Light, s.Extra = !t.shown && !t.nudged && s.Travel == 0, r.extra(t)
			states = append(states, s)
		}
		t.travel, t.nudged = 0, false
	}
	return states
}

// behind reports whether presses or releases wait to be sampled.
func (r *reader) behind() bool {
	for i := range r.actions {
		if r.actions[i].edges > 0 {
			return true
		}
	}
	return false
}

// skip forgets what has happened since the last sample, but not what is held.
func (r *reader) skip() {
	r.fresh = false
	for i := range r.actions {
		t := &r.actions[i]
		t.shown = t.held()
		t.edges, t.travel, t.nudged, t.notches = 0, 0, false, 0
	}
}
