package carina

import (
	"io"

	"github.com/carina-engine/carina/internal/repl"
)

// runConsole is carina console. Unlike the other jobs it keeps the player's
// "user:", whose saves and preferences one comes to look at.
func (g *Game) runConsole(stdout, stderr io.Writer) error {
	g.recording.guarded, g.flags.Headless = false, true
	if err := g.begin(); err != nil {
		return err
	}
	parts := repl.Game{App: g.App, Console: g.Console, Files: g.Files, Prefs: g.Prefs, Remote: g.Remote}
	return repl.Run(parts, g.flags.ConsoleScript, stdout, stderr)
}
