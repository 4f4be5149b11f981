// Package editor gives the flag --edit to a game that imports it, and lets Go code
// extend the editor.
//
//	import _ "github.com/carina-engine/carina/editor"
//
// That is all that a game needs, and "carina edit" adds it to one that lacks it. The
// game's registered components appear by themselves. [Extend] adds panels, menu commands
// and importers; scripts in the game's folder "editor" can do the same. A game that runs
// without --edit spends no time on any of it.
package editor
