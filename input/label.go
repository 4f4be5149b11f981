package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Label returns what to call a control in a prompt. A key that types has the
// character of the user's layout, so "w" is "Z" on a French keyboard.
func (p *Plugin) Label(control string) (string, error) {
	b, err := parseBinding(control)
	if err != nil {
		return "", fmt.Errorf("input: %w", err)
	}
	return recorded(p, "input.label:"+b.text, func() string { return p.label(b) }), nil
}

// Prompt returns the label of what works an action, on the device that the player
// used last if the action has a control there. It is empty if there is none.
func (pl Player) Prompt(action string) (string, error) {
	p := pl.plugin
	names, err := p.partsNamed(action)
	if err != nil {
		return "", err
	}
	return recorded(p, pl.question("input.prompt", action), func() string {
		p.loadChoices()
		if len(names) > 1 { // as in "W A S D"
			names = []string{names[2], names[0], names[3], names[1]}
		}
		var labels []string
		for _, name := range names {
			if all := p.controlsOf(name, pl.number); len(all) > 0 {
				kind := p.seats.pads[p.seats.lastUsed[pl.number]].kind
				b := all[max(slices.IndexFunc(all, func(b binding) bool { return b.kind() == kind }), 0)]
				labels = append(labels, p.label(b))
			}
		}
		if len(labels) == len(parts) {
			if whole, ok := strings.CutSuffix(labels[0], " Up"); ok && labels[1] == whole+" Left" && labels[2] == whole+" Down" && labels[3] == whole+" Right" {
				return whole
			}
		}
		return strings.Join(labels, " ")
	}), nil
}

func (c channel) kind() DeviceKind {
	switch first := c.either[0]; {
	case first.isRaw():
		return Joystick
	case first >= firstPad:
		return Gamepad
	}
	return Keyboard
}

func (p *Plugin) label(b binding) string {
	var chord []string
	for _, c := range append(slices.Clip(b.qualifiers), b.channel) {
		chord = append(chord, p.channelLabel(c))
	}
	return [...]string{whileLong: "Hold ", onLong: "Hold ", onDouble: "Double "}[b.trigger] + strings.Join(chord, "+")
}

func (p *Plugin) channelLabel(c channel) string {
	first := c.either[0]
	name := cmp.Or(c.axis.name(), words().names[first])
	switch {
	case first.isModifier() && c.either[1] != 0:
		name = strings.TrimPrefix(name, "left")
	case first.isRaw():
		return "Joystick " + strings.ToUpper(strings.TrimPrefix(name[len("joy:"):], "btn"))
	case first.isKey() && (Key(first) >= KeyA && Key(first) <= KeyZ || Key(first) >= KeyMinus):
		// Digits keep their own, which a French keyboard has only with Shift.
		if label := strings.TrimSpace(p.host.keyLabel(Key(first))); label != "" {
			return strings.ToUpper(label)
		}
	}
	if label, ok := labels[name]; ok {
		return label
	}
	title := func(word string) string { return strings.ToUpper(word[:min(len(word), 1)]) + word[min(len(word), 1):] }
	name = strings.TrimPrefix(name, "pad:")
	for _, head := range [...]string{"left", "right", "num", "page", "mouse:", "wheel:"} {
		if rest, ok := strings.CutPrefix(name, head); ok && rest != "" {
			return title(strings.TrimSuffix(head, ":")) + " " + title(rest)
		}
	}
	return title(name)
}

// labels are those that cannot be made of the name.
var labels = map[string]string{
	"minus": "-", "equal": "=", "leftbracket": "[", "rightbracket": "]", "backslash": `\`, "semicolon": ";", "apostrophe": "'",
	"grave": "`", "comma": ",", "period": ".", "slash": "/", "nonusbackslash": "<",
	"numadd": "Num +", "numsubtract": "Num -", "nummultiply": "Num *", "numdivide": "Num /", "numdecimal": "Num .", "numequal": "Num =",
	"capslock": "Caps Lock", "scrolllock": "Scroll Lock", "printscreen": "Print Screen",
	"left": "Arrow Left", "right": "Arrow Right", "up": "Arrow Up", "down": "Arrow Down",
	"mouse:left": "Left Click", "mouse:right": "Right Click", "mouse:middle": "Middle Click",
	"mouse:-x": "Mouse Left", "mouse:+x": "Mouse Right", "mouse:-y": "Mouse Up", "mouse:+y": "Mouse Down",
	"pad:left": "D-pad Left", "pad:right": "D-pad Right", "pad:up": "D-pad Up", "pad:down": "D-pad Down",
	"pad:leftthumb": "Left Stick Click", "pad:rightthumb": "Right Stick Click",
	"pad:-leftx": "Left Stick Left", "pad:+leftx": "Left Stick Right", "pad:-lefty": "Left Stick Up", "pad:+lefty": "Left Stick Down",
	"pad:-rightx": "Right Stick Left", "pad:+rightx": "Right Stick Right", "pad:-righty": "Right Stick Up", "pad:+righty": "Right Stick Down",
}
