package input

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// The router knows what the devices really do, and decides who hears of it: the
// listener, then joining, then the interceptors, and last the game.
type router struct {
	pushed       []Event
	moved        []moved
	serial       uint64 // of the last event that reached the game
	wasPlugged   deviceSet
	keyTaker     taker // who took the last key, and so has the text that it types
	pointer      geom.Vec2
	interceptors []*interceptor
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

// RawKind says what a [Raw] event is.
type RawKind uint8

// The kinds of raw event.
const (
	RawDown      RawKind = iota // a stick or trigger counts from half way
	RawRepeat                   // of a key that is held
	RawUp                       // it cannot be taken, and is void if its down was
	RawText                     // a character, after the key that typed it
	RawMotion                   // the mouse moved by Delta
	RawPointer                  // the pointer has a new place; it cannot be taken
	RawWheel                    // the wheel turned by Delta
	RawUnplugged                // all that the Device held is up; it cannot be taken
	RawFocusLost                // everything is up; it cannot be taken
)

// Raw is what a device did, before it becomes an action or the game's text.
type Raw struct {
	Kind    RawKind
	Device  string    // as in [Device.ID]
	Control string    // as in a binding: "enter", "mouse:left", "pad:a"
	Stroke  Stroke    // what it means to a text field, if anything
	Pointer geom.Vec2 // in window pixels
	Delta   geom.Vec2 // as for [MotionEvent] and [WheelEvent]
	// Shift, Ctrl, Alt and Super say which modifiers are down.
	Shift, Ctrl, Alt, Super bool
}

type interceptor struct{ take func(Raw) bool }

// Intercept shows take each event in order, before the game and its views get
// it, until cancel is called. The newest interceptor comes first. An event for
// which it returns true goes no further, and nor do a taken key's repeats, its text
// and its release reach the game. This is how an interface keeps its input to itself.
//
// take is no part of the simulation, although it may run at the start of a tick.
func (p *Plugin) Intercept(take func(Raw) bool) (cancel func()) {
	r, added := &p.router, &interceptor{take}
	r.interceptors = append([]*interceptor{added}, r.interceptors...)
	return func() {
		added.take = nil
		r.interceptors = slices.DeleteFunc(slices.Clone(r.interceptors), func(i *interceptor) bool { return i == added })
	}
}

var deviceIDs = func() (ids [deviceCount]string) {
	for d := range ids {
		ids[d] = device(d).String()
	}
	return ids
}()

// offer reports whether an interceptor took an event.
func (r *router) offer(kind RawKind, e Event, stroke Stroke) (taken bool) {
	if len(r.interceptors) == 0 {
		return false
	}
	raw := Raw{
		Kind: kind, Device: deviceIDs[e.on.device], Control: words().names[e.on.control], Stroke: stroke, Pointer: r.pointer,
		Shift: r.modifier(KeyLeftShift), Ctrl: r.modifier(KeyLeftControl), Alt: r.modifier(KeyLeftAlt), Super: r.modifier(KeyLeftSuper),
	}
	if e.isTravel() {
		raw.Delta = geom.V2(e.x, e.y)
	}
	forAll := kind == RawUp || kind == RawPointer || kind >= RawUnplugged
	for _, i := range r.interceptors {
		if i.take != nil && i.take(raw) && !forAll {
			return true
		}
	}
	return false
}

// modifier reports whether a left modifier key or its right twin is down.
func (r *router) modifier(left Key) bool {
	return slices.ContainsFunc(r.moved, func(m moved) bool { return m.control == control(left) || m.control == control(left+1) })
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
		stroke := Stroke{Text: string(e.char)}
		if r.keyTaker != theEngine && !r.offer(RawText, e, stroke) && r.keyTaker == nobody {
			p.note(stroke)
		}
	case eventMotion:
		if !r.offer(RawMotion, e, Stroke{}) {
			p.deliver(e)
		}
	case eventWheel:
		if !p.hear(e) && !r.offer(RawWheel, e, Stroke{}) {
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
		e.kind, muted = eventRepeat, true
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
	case kind == RawDown && (p.hear(e) || p.join(e.on)):
		who = theEngine
	case p.router.offer(kind, e, stroke):
		who = anInterceptor
	case stroke.Key != "":
		p.note(stroke)
	}
	if e.on.control.isKey() {
		p.router.keyTaker = who
	}
	p.seats.noteUse(e.on.device)
	return who
}
