package input

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A trigger says when a key or button works its action.
type trigger uint8

const (
	whileHeld trigger = iota
	onDown
	onUp
	whileLong // held for longPress or more
	onLong    // as that time is reached
	onDouble  // down for the second time within doublePress
)

// In seconds of real time.
const longPress, doublePress = 1.0, 0.5

// parts are the endings of the four actions that make a 2D one.
var parts = [...]string{".left", ".right", ".up", ".down"}

// A binding is the parsed form of "qualifier&device:channel.state".
type binding struct {
	channel
	text       string
	trigger    trigger
	qualifiers []channel // all must be down
	mapped     bool      // it comes from Map, not from Bind
	// since is, in a reader, the serial of the last event before the binding began
	// to count. A control that went down by then does not hold it.
	since uint64
}

// same reports whether two bindings differ in spelling at most.
func (b binding) same(o binding) bool {
	return b.channel == o.channel && b.trigger == o.trigger && slices.Equal(b.qualifiers, o.qualifiers)
}

// clashes reports whether one gesture is meant for both. A chord and its last
// key alone are different gestures, and so are a tap and a long or double press.
func (b binding) clashes(o binding) bool {
	gesture := [...]uint8{whileLong: 1, onLong: 1, onDouble: 2}
	within := func(some, others []channel) bool {
		return !slices.ContainsFunc(some, func(q channel) bool { return !slices.ContainsFunc(others, q.overlaps) })
	}
	return b.overlaps(o.channel) && gesture[b.trigger] == gesture[o.trigger] &&
		within(b.qualifiers, o.qualifiers) && within(o.qualifiers, b.qualifiers)
}

// A proposal is the bindings for one action.
type proposal struct {
	action   string
	bindings []binding
}

// parseBindings returns one proposal, or four if the controls are 2D ones.
func parseBindings(action string, texts []string) ([]proposal, error) {
	if action == "" {
		return nil, errors.New("an action needs a name")
	}
	all := []proposal{{action: action}}
	for i, text := range texts {
		ways := spread(text)
		if i == 0 && len(ways) > 1 {
			all = partsOf(action)
		}
		if len(ways) != len(all) {
			if _, err := parseBinding(ways[0]); err != nil {
				return nil, fmt.Errorf("cannot bind %q to %.80q: %w", action, text, err)
			}
			return nil, fmt.Errorf("cannot bind %q to both %q and %q, since only one of them is 2D; bind a part, such as %q", action, texts[0], text, action+parts[2])
		}
		for j, way := range ways {
			b, err := parseBinding(way)
			if err != nil {
				return nil, fmt.Errorf("cannot bind %q to %.80q: %w", action, text, err)
			}
			all[j].bindings = append(all[j].bindings, b)
		}
	}
	return all, nil
}

func partsOf(action string) []proposal {
	all := make([]proposal, len(parts))
	for i, part := range parts {
		all[i].action = action + part
	}
	return all
}

// spread returns a 2D control's four, and any other as it is.
func spread(text string) []string {
	start := strings.LastIndex(text, "&") + 1
	name, number := cutNumber(strings.ToLower(strings.TrimSpace(text[start:])))
	ways, is2D := words().planes[name]
	if !is2D {
		return []string{text}
	}
	for i, way := range ways {
		ways[i] = text[:start] + strings.Replace(way, ":", number+":", 1)
	}
	return ways[:]
}

// cutNumber turns "pad1:a" into "pad:a" and "1".
func cutNumber(name string) (plain, number string) {
	kind, rest, ok := strings.Cut(name, ":")
	if bare := strings.TrimRight(kind, "0123456789"); ok && (bare == "pad" || bare == "joy") {
		return bare + ":" + rest, kind[len(bare):]
	}
	return name, ""
}

func findChannel(name string) (channel, error) {
	v := words()
	plain, number := cutNumber(name)
	c, known := v.channels[plain]
	switch _, is2D := v.planes[plain]; {
	case name == "":
		return c, errors.New(`a name is missing; keys are spelt out, as in "space" and "period"`)
	case is2D:
		return c, fmt.Errorf("%q is a 2D control, which does not fit here", name)
	case !known:
		return c, fmt.Errorf("no key, button or axis is named %.80q%s", name, v.hint(name))
	case number != "":
		n, err := strconv.Atoi(number)
		if err != nil || n >= MaxPads {
			return c, fmt.Errorf("pads and joysticks are numbered from 0 to %d", MaxPads-1)
		}
		c.device = device(n + 1)
	}
	return c, nil
}

func parseBinding(text string) (binding, error) {
	chord := strings.Split(strings.ToLower(text), "&")
	var b binding
	for i, part := range chord {
		chord[i] = strings.TrimSpace(part)
		c, t, err := parsePart(chord[i])
		switch {
		case err != nil:
			return b, err
		case i == len(chord)-1:
			b.channel, b.trigger = c, t
		case c.axis != noAxis || t != whileHeld:
			return b, fmt.Errorf("only a held key or button can come before &, and %q is not one", part)
		default:
			b.qualifiers = append(b.qualifiers, c)
		}
	}
	b.text = strings.Join(chord, "&")
	return b, nil
}

func parsePart(part string) (channel, trigger, error) {
	name, state, hasState := strings.Cut(part, ".")
	c, err := findChannel(name)
	switch {
	case err != nil || !hasState:
		return c, whileHeld, err
	case c.axis != noAxis && !c.asButton:
		return c, 0, fmt.Errorf("%q is an axis, which takes no state", name)
	}
	states := []string{whileHeld: "pressed", onDown: "down", onUp: "up", whileLong: "long", onLong: "longdown", onDouble: "double"}
	switch t := slices.Index(states, state); {
	case t < 0:
		return c, 0, fmt.Errorf("the state %q is not one of %s", state, strings.Join(states, ", "))
	case c.axis != noAxis && trigger(t) >= whileLong:
		return c, 0, fmt.Errorf("%q is never held, so it has no state %q", name, state)
	default:
		return c, trigger(t), nil
	}
}
