// Package launch lets a game open the editor, if its program imports that.
package launch

import (
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
)

// Game is what the editor is told of a game.
type Game struct {
	Title string
	// File is the one to open, as a path on disk or an asset's id. It may be empty.
	File string
	// Entry is the file that the game starts with, if it has one, and RunEntry runs it.
	Entry    asset.ID
	RunEntry func() error
	// SetEntry gives an entry to a game that had none.
	SetEntry func(asset.ID)
}

// Package editor sets these when it is imported.
var (
	// Open puts the editor on the screen, before the game's own OnOpen hooks. start is
	// for after them.
	Open func(a *app.App, g Game) (start func(), err error)
	// Declare registers what the editor gives to scripts, for their typings.
	Declare func(a *app.App)
)
