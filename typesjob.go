package carina

import (
	"cmp"
	"io"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/editing/launch"
	"github.com/carina-engine/carina/internal/typings"
)

// writeTypings starts the game, to learn what it defines and binds. One that
// fails to start needs its typings all the more, so it gets what there is.
func (g *Game) writeTypings(job cli.Job) error {
	g.Stdout, g.Log = io.Discard, app.NewLog(io.Discard)
	if err := g.applyFlags(); err != nil {
		return err
	}
	var request struct{ Lenient bool }
	if _, err := job.Request(&request); err != nil {
		return err
	}
	if launch.Declare != nil {
		launch.Declare(g.App)
	}
	var answer cli.Typings
	var game *typings.Game
	err := g.RunFrames(1) // behaviours' modules run in the first tick
	if err = cmp.Or(g.Err(), err); err != nil {
		answer.Failure = err.Error()
	} else if !request.Lenient {
		game = &typings.Game{Actions: g.Input.Actions()}
	}
	answer.Text = typings.Declarations(g.Registry, game)
	return cmp.Or(job.Reply(answer), error(cli.Status(0)))
}
