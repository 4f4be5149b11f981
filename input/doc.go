// Package input turns keys, the mouse, gamepads and joysticks into named actions
// and text.
//
//	To                                     use
//	name an action and give it controls    Plugin.Bind, Plugin.Load, Plugin.Define
//	act for as long as it is down          Plugin.Held
//	act once for each press or release     Plugin.Pressed, Plugin.Released
//	steer                                  Plugin.Vector, Plugin.Axis, Plugin.Value, Plugin.Travel
//	put a menu over the game               Plugin.PushContext, Plugin.PopContext
//	have several players                   Plugin.Player, Plugin.JoinWith, Player.Assign
//	let them choose their controls         Player.Listen, Player.Conflicts, Player.Rebind
//	name a key in a prompt                 Player.Prompt, Plugin.Label
//	take text                              Plugin.Edit, Plugin.Typed, Plugin.Clipboard
//	capture or hide the pointer            Plugin.SetPointerMode
//	get events before the game does        Plugin.Intercept
//	feed in a device                       Plugin.Push
//	drive a game from a test or a replay   Plugin.SetSource
//	control a tool or a view camera        Plugin.NewView
//
// No press is lost or doubled, at any frame rate: a tap that begins and ends
// between two ticks is pressed in the next and released in the one after.
package input
