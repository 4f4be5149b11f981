package input

import (
	"cmp"

	"github.com/carina-engine/carina/registry"
)

func (p *Plugin) register(r *registry.Registry) {
	r.Function("input.held(action)", "Whether the action is down.", checked(p, p.Held))
	r.Function("input.pressed(action)", "Whether the action has just gone down. It is true once for each press.", checked(p, p.Pressed))
	r.Function("input.released(action)", "Whether the action has just come up.", checked(p, p.Released))
	r.Function("input.value(action)", "1 while a key or button holds the action, plus its travel.", checked(p, p.Value))
	r.Function("input.travel(action)", "How far the mouse moved the action: 0.1 a point, and 1 a notch of the wheel.", checked(p, p.Travel))
	r.Function("input.axis(negative, positive)", "The value of the second action less that of the first.",
		func(negative, positive string) (float32, error) {
			if err := cmp.Or(p.check(negative), p.check(positive)); err != nil {
				return 0, err
			}
			return p.Axis(negative, positive), nil
		})
	r.Value("input.pointer", "Where the mouse is, in pixels from the window's top left; at a click, where the button went down.", p.Pointer, nil)
	r.Function("input.bind(action, controls)", `Makes one control or a list of them work an action, such as "space" or ["w", "up"].`, p.bindAny)
}

// checked gives a script an exception for a misspelt action.
func checked[T any](p *Plugin, ask func(string) T) func(string) (T, error) {
	return func(action string) (answer T, err error) {
		if err = p.check(action); err == nil {
			answer = ask(action)
		}
		return answer, err
	}
}

func (p *Plugin) bindAny(action string, controls any) error {
	if one, ok := controls.(string); ok {
		return p.Bind(action, one)
	}
	list, err := registry.Convert[[]string](controls)
	if err != nil {
		return err
	}
	return p.Bind(action, list...)
}
