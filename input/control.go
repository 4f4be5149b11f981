package input

import (
	"fmt"
	"strconv"
	"strings"
)

// A control numbers everything on a device that has a level from 0 to 1. An axis
// is two of them, the negative half first. Control 0 is never down.
type control uint16

const (
	padButtons = 15
	joyButtons = 128
	joyAxes    = "xyzrstuvwabcdef" // nine axes, then two for each of three hats

	firstButton    = control(keyCount)
	firstPad       = firstButton + control(buttonCount)
	firstTrigger   = firstPad + padButtons
	firstStick     = firstTrigger + 2
	firstJoyAxis   = firstStick + 8
	firstJoyButton = firstJoyAxis + 2*control(len(joyAxes))
	controlCount   = firstJoyButton + joyButtons
)

// An analog control goes down and comes up at different levels, so that a
// trembling finger is one press.
const pressLevel, releaseLevel = 0.5, 0.4

func (c control) isKey() bool      { return c < firstButton }
func (c control) isMouse() bool    { return c >= firstButton && c < firstPad }
func (c control) isRaw() bool      { return c >= firstJoyAxis }
func (c control) isAnalog() bool   { return c >= firstTrigger && c < firstJoyButton }
func (c control) isHalfAxis() bool { return c >= firstStick && c < firstJoyButton }

func (c control) isModifier() bool { return c >= control(KeyLeftShift) && c <= control(KeyRightSuper) }

// opposite returns the other half of an axis.
func (c control) opposite() control { return firstStick + ((c - firstStick) ^ 1) }

// across returns a half of the stick's other axis, or 0 if c is on no stick.
func (c control) across() control {
	if c < firstStick || c >= firstJoyAxis+4 {
		return 0
	}
	return firstStick + ((c - firstStick) ^ 2)
}

// A device is the keyboard with its mouse, or 1 more than a pad's number.
type device uint8

const (
	keyboard    device = 0
	deviceCount        = 1 + MaxPads
)

// The limits of local play.
const (
	MaxPads    = 16 // gamepads and joysticks together
	MaxPlayers = 8
)

func (d device) String() string {
	if d == keyboard {
		return "keyboard"
	}
	return "pad" + strconv.Itoa(int(d)-1)
}

func findDevice(name string) (device, error) {
	for d := range device(deviceCount) {
		if strings.EqualFold(name, d.String()) {
			return d, nil
		}
	}
	return 0, fmt.Errorf(`no device is named %.80q; there are "keyboard" and "pad0" to "pad%d"`, name, MaxPads-1)
}

// A Control is one key, button, trigger or half of an axis, on one device.
type Control struct {
	device  device
	control control
}

// FindControl returns the control with a name, such as "space", "mouse:left",
// "pad1:a" or "joy0:+x". A pad without a number is pad 0, and "shift" is the left one.
func FindControl(name string) (Control, error) {
	c, err := findChannel(strings.ToLower(name))
	switch {
	case err != nil:
		return Control{}, fmt.Errorf("input: %w", err)
	case c.axis != noAxis:
		return Control{}, fmt.Errorf("input: %q has no level; it travels", name)
	case c.either[0] >= firstPad:
		return Control{max(c.device, 1), c.either[0]}, nil
	}
	return Control{keyboard, c.either[0]}, nil
}

// Name returns the control's own name without its device's number, as [Raw.Control] has it.
func (c Control) Name() string { return words().names[c.control] }

// An axis is one direction in which the mouse or its wheel travels.
type axis uint8

const (
	noAxis axis = iota
	mouseLeft
	mouseRight
	mouseUp
	mouseDown
	wheelLeft
	wheelRight
	wheelUp
	wheelDown
)

// travelPerPoint scales mouse motion as Nebula does. A wheel notch counts 1.
const travelPerPoint = 0.1

// travel returns how far e goes along a, or 0 if it goes another way.
func (a axis) travel(e Event) float32 {
	if (a >= wheelLeft) != (e.kind == eventWheel) {
		return 0
	}
	var t float32
	switch a {
	case mouseLeft, wheelLeft:
		t = -e.x
	case mouseRight, wheelRight:
		t = e.x
	case mouseUp, wheelDown:
		t = -e.y
	case mouseDown, wheelUp:
		t = e.y
	}
	if e.kind == eventMotion {
		t *= travelPerPoint
	}
	return max(t, 0)
}

func (a axis) name() string {
	return [...]string{"", "mouse:-x", "mouse:+x", "mouse:-y", "mouse:+y", "wheel:left", "wheel:right", "wheel:up", "wheel:down"}[a]
}
