package input

import (
	"cmp"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

func (p *Plugin) register(r *registry.Registry) {
	p.registerQuestions(r)
	p.registerMaps(r)
	p.registerRebinding(r)
	r.Value("input.pointer", "Where the mouse is, in pixels from the window's top left; at a click, where the button went down.", p.Pointer, nil)
	r.Value("input.pointerMode", "Whether the pointer is free, hidden, or captured so that the mouse gives raw motion without edges.", p.PointerMode, p.SetPointerMode)
	r.Value("input.pointerShape", "The pointer's picture, where it is not over the interface.", p.PointerShape, p.SetPointerShape)
	r.Value("input.typed", "The characters and editing keys of this tick or frame, in order and with repeats.", p.Typed, nil)
	r.Function("input.edit(line)", "Returns a line of text with this tick's or frame's typing, pasting and Backspace applied to its end.", p.Edit)
	r.Value("input.clipboard", "The text on the clipboard.", p.Clipboard, p.SetClipboard)
	r.Value("input.devices", "The keyboard, and the gamepads and joysticks that are plugged in.", p.Devices, nil)
	r.Value("input.players", "The numbers of the players who were given a device, or have joined with one.", p.Players, nil)
	r.Function("input.assign(player, devices)", `Gives a player one device or a list, such as "keyboard" or ["pad0"], in place of any others. With an empty list the player leaves.`,
		func(player int, devices any) error {
			return p.withList(&player, devices, Player.Assign)
		})
	r.Function("input.joinWith(controls)", `Lets a device that is nobody's become the next player's by one of these controls, such as ["pad:start", "enter"]. An empty list ends that.`,
		func(controls any) error {
			return p.withList(nil, controls, func(_ Player, list ...string) error { return p.JoinWith(list...) })
		})
}

func (p *Plugin) registerQuestions(r *registry.Registry) {
	r.Function("input.held(action, player?)", "Whether the action is down.", checked(p, p.check, Player.Held))
	r.Function("input.pressed(action, player?)", "Whether the action has just gone down. It is true once for each press.", checked(p, p.check, Player.Pressed))
	r.Function("input.released(action, player?)", "Whether the action has just come up.", checked(p, p.check, Player.Released))
	r.Function("input.value(action, player?)", "1 while a key or button holds the action, or from 0 to 1 for a stick or trigger, plus its travel.", checked(p, p.check, Player.Value))
	r.Function("input.travel(action, player?)", "How far the mouse moved the action: 0.1 a point, and 1 a notch of the wheel.", checked(p, p.check, Player.Travel))
	r.Function("input.vector(action, player?)", "A 2D action, with x to the right and y upwards. Keys and sticks give a length of 1 at most.",
		checked[geom.Vec2](p, p.check2D, Player.Vector))
	r.Function("input.axis(negative, positive, player?)", "The value of the second action less that of the first.",
		func(negative, positive string, player int) (float32, error) {
			if err := cmp.Or(p.check(negative), p.check(positive), checkPlayer(player)); err != nil {
				return 0, err
			}
			return p.Player(player).Axis(negative, positive), nil
		})
}

func (p *Plugin) registerMaps(r *registry.Registry) {
	r.Function("input.bind(action, controls, player?)", `Makes one control or a list of them work an action, such as "space" or ["wasd", "pad:leftstick"], for all players or for one.`,
		func(action string, controls any, player *int) error {
			return p.withList(player, controls, func(pl Player, list ...string) error {
				if player == nil {
					return p.Bind(action, list...)
				}
				return pl.Bind(action, list...)
			})
		})
	r.Function("input.load(file)", "Binds the actions of a map in a TOML file, and follows its changes.", func(file asset.ID) error { return p.Load(file) })
	r.Function("input.define(map)", "Binds the actions of a map that is given as an object, with the keys of a map's file.", p.Define)
	switcher := func(all func(string) error, one func(Player, string) error) func(string, *int) error {
		return func(name string, player *int) error {
			if player == nil {
				return all(name)
			} else if err := checkPlayer(*player); err != nil {
				return err
			}
			return one(p.Player(*player), name)
		}
	}
	r.Function("input.pushContext(name, player?)", "Puts a map's context on top of the stack, for all players or for one. What is down at that moment presses nothing.",
		switcher(p.PushContext, Player.PushContext))
	r.Function("input.popContext(name?, player?)", "Takes a context off the stack; by default the top one.", switcher(p.PopContext, Player.PopContext))
	r.Function("input.context(player?)", `The name of a player's top context, or "game".`, func(player int) (string, error) {
		return forPlayer(p, player, func(pl Player) (string, error) { return pl.Context(), nil })
	})
}

func (p *Plugin) registerRebinding(r *registry.Registry) {
	r.Function("input.listen(options?, player?)", "Waits for the next control that a player works, and gives its name, or \"\" if they cancel. That press works no action.",
		func(options ListenOptions, player int) (*registry.Future[string], error) {
			return forPlayer(p, player, func(pl Player) (*registry.Future[string], error) { return pl.Listen(options) })
		})
	r.Function("input.stopListening()", `Ends input.listen with "".`, p.StopListening)
	r.Function("input.rebind(action, controls, player?)", "Gives an action a player's own controls in place of the game's, and keeps them in the preferences.",
		func(action string, controls any, player int) error {
			return p.withList(&player, controls, func(pl Player, list ...string) error { return pl.Rebind(action, list...) })
		})
	r.Function("input.resetControls(action?, player?)", "Gives an action the game's controls again; by default all actions.", func(action string, player int) error {
		if err := checkPlayer(player); err != nil {
			return err
		}
		return p.Player(player).ResetControls(action)
	})
	r.Function("input.controls(action, player?)", "The controls that work an action.", func(action string, player int) ([]string, error) {
		return forPlayer(p, player, func(pl Player) ([]string, error) { return pl.Controls(action) })
	})
	r.Function("input.conflicts(action, control, player?)", "The other actions of the same context that a control works already.",
		func(action, control string, player int) ([]string, error) {
			return forPlayer(p, player, func(pl Player) ([]string, error) { return pl.Conflicts(action, control) })
		})
	r.Function("input.label(control)", `What to call a control, on the user's keyboard layout: "w" is "Z" on a French one.`, p.Label)
	r.Function("input.prompt(action, player?)", "The label of what works an action, on the device that the player used last.", func(action string, player int) (string, error) {
		return forPlayer(p, player, func(pl Player) (string, error) { return pl.Prompt(action) })
	})
}

// checked gives a script an exception for a misspelt action.
func checked[T any](p *Plugin, check func(string) error, ask func(Player, string) T) func(string, int) (T, error) {
	return func(action string, player int) (answer T, err error) {
		if err = cmp.Or(check(action), checkPlayer(player)); err == nil {
			answer = ask(p.Player(player), action)
		}
		return answer, err
	}
}

func forPlayer[T any](p *Plugin, player int, do func(Player) (T, error)) (answer T, err error) {
	if err := checkPlayer(player); err != nil {
		return answer, err
	}
	return do(p.Player(player))
}

// withList takes one name or a list of them, for a player or else the first.
func (p *Plugin) withList(player *int, names any, do func(Player, ...string) error) error {
	number := *cmp.Or(player, new(int))
	list, err := listOf(names)
	if err = cmp.Or(err, checkPlayer(number)); err != nil {
		return err
	}
	return do(p.Player(number), list...)
}
