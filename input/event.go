package input

// An Event is one thing that a device did. Make one with [KeyEvent],
// [ButtonEvent], [MotionEvent], [PointerEvent], [WheelEvent] or [FocusLostEvent]. The zero
// Event has no effect.
type Event struct {
	kind    eventKind
	control control // which key or button
	x, y    float32 // how far the mouse or its wheel moved
}

type eventKind uint8

const (
	eventNone eventKind = iota
	eventDown
	eventUp
	eventMotion
	eventWheel
	eventPointer
	eventFocusLost
	eventClosed // the service was deleted
)

// KeyEvent reports that a key went down or up. Auto-repeat may be passed on
// as further downs, which are ignored, as is [KeyUnknown].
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
		return Event{kind: eventDown, control: c}
	}
	return Event{kind: eventUp, control: c}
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
