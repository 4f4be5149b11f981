package input

import (
	"slices"

	"github.com/carina-engine/carina/geom"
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

type interceptor struct {
	take  func(Raw) bool
	guest bool // it is the game's, and so kept to the stage
}

// Intercept shows take each event in order, before the game and its views get
// it, until cancel is called. The newest interceptor comes first. An event for
// which it returns true goes no further, and nor do a taken key's repeats, its text
// and its release reach the game. This is how an interface keeps its input to itself.
//
// take is no part of the simulation, although it may run at the start of a tick.
func (p *Plugin) Intercept(take func(Raw) bool) (cancel func()) {
	r, added := &p.router, &interceptor{take, p.stage != nil && p.stage.Guest}
	r.interceptors = append([]*interceptor{added}, r.interceptors...)
	return func() {
		added.take = nil
		r.interceptors = slices.DeleteFunc(slices.Clone(r.interceptors), func(i *interceptor) bool { return i == added })
	}
}

// postpone makes the events after the one that an interceptor is being shown wait, in
// order, until the next gap between ticks has passed. It is for an interceptor whose
// answer runs in that gap, and may change where they go.
func (p *Plugin) postpone() {
	if r := &p.router; !r.postponed {
		r.postponed = true
		p.journal.Later(func() { r.postponed = false })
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
		seen := raw
		if i.guest {
			seen.Pointer = raw.Pointer.Sub(r.stage.Corner())
		}
		if i.take != nil && !(i.guest && r.stage.Deaf) && i.take(seen) && !forAll {
			return true
		}
	}
	return false
}
