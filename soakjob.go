package carina

import (
	"context"
	"io"
	"log/slog"
	"os"

	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/soak"
)

// soak plays a copy of the game at random.
func (g *Game) soak(job cli.Job, stdout, stderr io.Writer) error {
	var order soak.Order
	if _, err := job.Request(&order); err != nil {
		return err
	}
	files, home := g.config.Assets, job.File("home")
	if files == nil {
		files = os.DirFS(g.config.Dir)
	}
	if err := soak.Copy(home, files); err != nil {
		return err
	} else if err := g.Assets.AssignDir("home", home); err != nil {
		return err
	}
	run := soak.Soak{App: g.App, Input: g.Input, GUI: g.GUI, Saves: g.Saves, Scripts: g.Scripts, Home: home, Out: stdout}
	g.Stdout, g.Log = io.Discard, slog.New(soak.Warnings{Handler: g.Log.Handler()})
	g.recording.off = true // it grows with the input, up to its own limit
	if g.flags.AudioOut != "" {
		g.flags.AudioOut = os.DevNull // half an hour would be 345 MB
	}
	g.flags.Drive = func(ctx context.Context) error { return run.Run(ctx, order.Length) }
	return g.execute(stdout, stderr)
}
