package input

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/stage"
)

// The router knows what the devices really do, and decides who hears of it: the
// listener, then joining, then the interceptors, and last the game.
type router struct {
	stage        *stage.Stage
	pushed       []Event
	moved        []moved
	serial       uint64 // of the last event that reached the game
	keyTaker     taker  // who took the last key, and so has the text that it types
	pointer      geom.Vec2
	texts        map[rune]string // so that a held key allocates nothing
	interceptors []*interceptor
	deaf         bool // the game has been told that it gets no more
	strayed      bool // the pointer has moved since
	postponed    bool // events wait for the next gap between ticks
}

// moved is a control that is not at rest.
type moved struct {
	Control
	down  bool
	taker taker // of its going down; the game hears no more of it until it is up
}

type taker uint8

const (
	nobody taker = iota
	anInterceptor
	theEngine
)

// modifier reports whether a left modifier key or its right twin is down.
func (r *router) modifier(left Key) bool {
	return slices.ContainsFunc(r.moved, func(m moved) bool { return m.control == control(left) || m.control == control(left+1) })
}

func (r *router) textOf(char rune) string {
	text, ok := r.texts[char]
	if !ok {
		if r.texts == nil {
			r.texts = map[rune]string{}
		}
		text = string(char)
		r.texts[char] = text
	}
	return text
}

func (r *router) index(on Control) int {
	return slices.IndexFunc(r.moved, func(m moved) bool { return m.Control == on })
}

func (p *Plugin) route(e Event) {
	r := &p.router
	switch e.kind {
	case eventLevel:
		if c := e.on.control; c.isHalfAxis() && e.x > 0 {
			p.routeLevel(ControlEvent(Control{e.on.device, c.opposite()}, 0))
		}
		p.routeLevel(e)
	case eventText:
		stroke := Stroke{Text: r.textOf(e.char)}
		if r.keyTaker != theEngine && !r.offer(RawText, e, stroke) && r.keyTaker == nobody && !p.stage.Deaf {
			p.note(stroke)
		}
	case eventMotion:
		if !r.offer(RawMotion, e, Stroke{}) {
			p.deliver(e)
		}
	case eventWheel:
		if (p.stage.Deaf || !p.hear(e)) && !r.offer(RawWheel, e, Stroke{}) {
			p.deliver(e)
		}
	case eventPointer:
		r.pointer = geom.V2(e.x, e.y)
		r.offer(RawPointer, e, Stroke{})
		p.deliver(e)
	case eventGamepad, eventJoystick:
		p.plug(e)
	case eventUnplugged:
		r.moved = slices.DeleteFunc(r.moved, func(m moved) bool { return m.device == e.on.device })
		p.plug(e)
		r.offer(RawUnplugged, e, Stroke{})
		p.deliver(e)
	case eventFocusLost, eventClosed:
		r.moved, r.keyTaker = r.moved[:0], nobody
		r.offer(RawFocusLost, e, Stroke{})
		p.deliver(e)
	}
	p.settle() // so that the next event meets what this one has changed
}

func (p *Plugin) routeLevel(e Event) {
	r, key := &p.router, e.on.control.isKey()
	i := r.index(e.on)
	if i < 0 && e.x == 0 {
		return
	} else if i < 0 {
		i, r.moved = len(r.moved), append(r.moved, moved{Control: e.on})
	}
	m := r.moved[i]
	muted := m.taker != nobody
	switch {
	case !m.down && e.x >= pressLevel:
		e.kind, r.moved[i].down = eventDown, true
		if m.taker = p.takerOf(e, RawDown); m.taker != nobody {
			e.kind, e.x = eventLevel, 0 // what a stick did on its way there is undone
		}
		r.moved[i].taker, muted = m.taker, false
	case m.down && e.x < releaseLevel:
		e.kind, r.moved[i] = eventUp, moved{Control: e.on}
		p.hear(e)
		if r.offer(RawUp, e, Stroke{}); key {
			r.keyTaker = nobody
		}
	case m.down && key:
		muted = true // a repeat works no action
		if m.taker == nobody {
			p.takerOf(e, RawRepeat)
		} else if r.keyTaker = m.taker; m.taker == anInterceptor {
			r.offer(RawRepeat, e, p.strokeOf(e.on.control))
		}
	}
	if e.x == 0 && !r.moved[i].down {
		r.moved = slices.Delete(r.moved, i, i+1)
	}
	if !muted {
		p.deliver(e)
	}
}

// takerOf hands a control's going down, or its repeat, to whoever comes first.
func (p *Plugin) takerOf(e Event, kind RawKind) (who taker) {
	stroke := p.strokeOf(e.on.control)
	switch {
	case kind == RawDown && !p.stage.Deaf && (p.hear(e) || p.join(e.on)):
		who = theEngine
	case p.router.offer(kind, e, stroke):
		who = anInterceptor
	case stroke.Key != "" && !p.stage.Deaf:
		p.note(stroke)
	}
	if e.on.control.isKey() {
		p.router.keyTaker = who
	}
	p.seats.noteUse(e.on.device)
	return who
}
