package carina

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/pflag"

	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/profile"
)

// subject is the game as --bench measures it.
func (g *Game) subject(ctx context.Context) profile.Subject {
	return profile.Subject{
		Name: g.config.Title, Systems: g.Systems, Renderer: g.Render.Renderer(), SIMD: g.SIMD(),
		Scripts:   g.scriptSystems,
		Err:       g.Err,
		DrawCalls: func() int { return g.Render.Stats().DrawCalls },
		Entities:  func() int { return g.World.Stats().Entities },
		Step: func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if g.Quitting() {
				return profile.ErrStopped
			}
			return g.RunFrames(1)
		},
	}
}

func (g *Game) scriptSystems() (list []profile.ScriptSystem) {
	for _, s := range g.Scripts.Systems() {
		list = append(list, profile.ScriptSystem(s))
	}
	return list
}

// rerunner returns a function that runs this program again, with a flag, or
// else a script's setting, at another value. Each point of a sweep gets a
// process of its own, so that none inherits another's heap.
func rerunner(flags *pflag.FlagSet, stderr io.Writer) func(name, value string, extra ...string) ([]byte, error) {
	return func(name, value string, extra ...string) ([]byte, error) {
		program, err := os.Executable()
		if err != nil {
			return nil, err
		}
		swept := "--set=" + name + "=" + value
		if flags.Lookup(name) != nil {
			swept = "--" + name + "=" + value
		}
		command := exec.Command(program, slices.Concat(os.Args[1:], []string{swept}, extra)...)
		command.Stderr = stderr
		out, err := command.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 2 {
			err = cli.Status(2)
		}
		return out, err
	}
}
