package scripttest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/inputx"
	"github.com/carina-engine/carina/internal/suggest"
)

// Player holds actions and works devices in place of a person. The game keeps its
// own source of actions, such as a replay, until the first is held.
type Player struct {
	Input   *input.Plugin
	held    []input.State
	pointer geom.Vec2
	plugged [input.MaxPads]bool
}

// Hold sets an action's level for the ticks and frames to come; 0 releases it.
func (p *Player) Hold(action string, level float32, player int) error {
	if actions := p.Input.Actions(); !slices.Contains(actions, action) {
		return fmt.Errorf("no action is named %q%s", action, suggest.Hint(action, actions))
	} else if slices.Contains(actions, action+".up") && slices.Contains(actions, action+".left") {
		return fmt.Errorf("%q is a 2D action; press a part, such as %q", action, action+".up")
	} else if player < 0 || player >= input.MaxPlayers {
		return fmt.Errorf("players are numbered from 0 to %d, so there is no %d", input.MaxPlayers-1, player)
	} else if !(level >= 0 && level <= 1) {
		return fmt.Errorf("an action's level runs from 0 to 1, and %v is outside that", level)
	}
	if p.held = slices.DeleteFunc(p.held, func(s input.State) bool { return s.Action == action && int(s.Player) == player }); level > 0 {
		p.held = append(p.held, input.State{Action: action, Level: level, Player: uint8(player)})
	}
	p.Input.SetSource(p)
	inputx.SetFrameSource(p.Input, p)
	return nil
}

// ReleaseAll lets go of every action.
func (p *Player) ReleaseAll() { p.held = nil }

// AppendStates implements [input.Source].
func (p *Player) AppendStates(states []input.State, tick uint64) []input.State {
	return append(p.Input.DeviceSource().AppendStates(states, tick), p.held...)
}

// SetControl moves a key, a button, a trigger or half an axis, and plugs in its pad.
func (p *Player) SetControl(name string, level float32) error {
	c, err := input.FindControl(name)
	if err != nil {
		return err
	} else if !(level >= 0 && level <= 1) {
		return fmt.Errorf("a control's level runs from 0 to 1, and %v is outside that", level)
	}
	device, _, _ := strings.Cut(strings.ToLower(name), ":")
	if kind := strings.TrimRight(device, "0123456789"); kind == "pad" || kind == "joy" {
		if pad, _ := strconv.Atoi(device[len(kind):]); !p.plugged[pad] {
			err = p.Plug(pad, kind == "pad")
		}
	}
	p.Input.Push(input.ControlEvent(c, level))
	return err
}

// Plug plugs in a gamepad or a raw joystick.
func (p *Player) Plug(pad int, gamepad bool) error {
	return p.setPlugged(pad, true, input.PlugEvent(pad, "Test pad", gamepad))
}

// Unplug takes a pad away.
func (p *Player) Unplug(pad int) error { return p.setPlugged(pad, false, input.UnplugEvent(pad)) }

func (p *Player) setPlugged(pad int, plugged bool, e input.Event) error {
	if pad < 0 || pad >= input.MaxPads {
		return fmt.Errorf("pads are numbered from 0 to %d, so there is no %d", input.MaxPads-1, pad)
	}
	p.plugged[pad] = plugged
	p.Input.Push(e)
	return nil
}

// PointAt puts the pointer at a place in the window, with no motion.
func (p *Player) PointAt(at geom.Vec2) {
	p.pointer = at
	p.Input.Push(input.PointerEvent(at.X, at.Y))
}

// MoveMouse gives motion, which takes the pointer along unless that is captured.
func (p *Player) MoveMouse(by geom.Vec2) {
	p.Input.Push(input.MotionEvent(by.X, by.Y))
	if p.Input.PointerMode() != input.PointerCaptured {
		p.PointAt(p.pointer.Add(by))
	}
}

// Scroll turns the wheel away from the player.
func (p *Player) Scroll(notches float32) { p.Input.Push(input.WheelEvent(0, notches)) }

// Type types characters, which work no action. A newline, a tab and a backspace tap those keys.
func (p *Player) Type(text string) {
	for _, char := range text {
		if k, isKey := map[rune]input.Key{'\n': input.KeyEnter, '\t': input.KeyTab, '\b': input.KeyBackspace}[char]; isKey {
			p.Input.Push(input.KeyEvent(k, true), input.KeyEvent(k, false))
		}
		p.Input.Push(input.TextEvent(char))
	}
}
