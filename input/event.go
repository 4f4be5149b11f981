package input

import (
	"unicode"
	"unicode/utf8"
)

// An Event is one thing that a device did, for [Plugin.Push]. The functions whose
// names end in Event make them. The zero Event has no effect.
type Event struct {
	kind eventKind
	on   Control
	x, y float32 // a control's level; how far the mouse or its wheel moved
	char rune
	name string // of a pad that was plugged in
	// serial orders events among changes of the bindings.
	serial uint64
}

type eventKind uint8

const (
	eventNone  eventKind = iota
	eventLevel           // as it is pushed; the router then tells downs and ups apart
	eventDown
	eventUp
	eventText
	eventMotion
	eventWheel
	eventPointer
	eventGamepad  // one was plugged in
	eventJoystick // likewise, with no standard mapping
	eventUnplugged
	eventFocusLost
	eventClosed // the service was deleted
)

// KeyEvent reports that a key went down or up. Pass auto-repeat on as further
// downs, which edit text and work no action. [KeyUnknown] is ignored.
func KeyEvent(k Key, down bool) Event {
	if k == KeyUnknown || k >= keyCount {
		return Event{}
	}
	return switchEvent(control(k), down)
}

// ButtonEvent reports that a mouse button went down or up. Buttons beyond
// [ButtonForward] are ignored.
func ButtonEvent(b Button, down bool) Event {
	if b >= buttonCount {
		return Event{}
	}
	return switchEvent(firstButton+control(b), down)
}

func switchEvent(c control, down bool) Event {
	if down {
		return ControlEvent(Control{keyboard, c}, 1)
	}
	return ControlEvent(Control{keyboard, c}, 0)
}

// ControlEvent reports the level of any control, from 0 at rest to 1. Moving one
// half of an axis puts the other at rest.
func ControlEvent(c Control, level float32) Event {
	if c.control == 0 {
		return Event{}
	}
	return Event{kind: eventLevel, on: c, x: within(level, 1)}
}

// TextEvent reports that a character was typed. Control characters are ignored.
func TextEvent(char rune) Event {
	if unicode.IsControl(char) || !utf8.ValidRune(char) {
		return Event{}
	}
	return Event{kind: eventText, char: char}
}

// PlugEvent reports that a device took a number from 0 to MaxPads-1. A gamepad
// has the controls "pad:" beside the raw "joy:" ones.
func PlugEvent(pad int, name string, gamepad bool) Event {
	e := UnplugEvent(pad)
	if e.kind != eventNone {
		if e.kind, e.name = eventJoystick, name; gamepad {
			e.kind = eventGamepad
		}
	}
	return e
}

// UnplugEvent reports that a pad is gone. Whatever it held is released.
func UnplugEvent(pad int) Event {
	if pad < 0 || pad >= MaxPads {
		return Event{}
	}
	return Event{kind: eventUnplugged, on: Control{device: device(pad + 1)}}
}

// MotionEvent reports that the mouse moved dx to the right and dy downwards
// since the last such event. The unit is the window's own: points, not the
// pixels of a high-density framebuffer.
func MotionEvent(dx, dy float32) Event {
	return travelEvent(eventMotion, dx, dy)
}

// PointerEvent reports where the mouse is, in points from the window's top left
// corner. It works no action; that takes a [MotionEvent].
func PointerEvent(x, y float32) Event { return travelEvent(eventPointer, x, y) }

// WheelEvent reports that the wheel turned dx notches to the right and dy
// notches away from the user. Touchpads give fractions.
func WheelEvent(dx, dy float32) Event {
	return travelEvent(eventWheel, dx, dy)
}

func travelEvent(kind eventKind, dx, dy float32) Event {
	// The comparisons also fail for NaN, which would never leave a camera again.
	const limit = 1 << 20
	if dx >= -limit && dx <= limit && dy >= -limit && dy <= limit {
		return Event{kind: kind, x: dx, y: dy}
	}
	return Event{}
}

// FocusLostEvent reports that the window no longer receives input. Whatever
// is held is released.
func FocusLostEvent() Event { return Event{kind: eventFocusLost} }

func (e Event) isTravel() bool { return e.kind == eventMotion || e.kind == eventWheel }

func (e Event) isPlug() bool { return e.kind >= eventGamepad && e.kind <= eventUnplugged }
