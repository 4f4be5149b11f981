package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina/internal/cli"
)

func isGoGame(dir string) bool {
	entries, _ := os.ReadDir(dir) // what is not a folder is no Go game
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return strings.HasSuffix(e.Name(), ".go") && !strings.HasSuffix(e.Name(), "_test.go")
	})
}

// goGame is a game's program, built into a temporary folder.
type goGame struct {
	program, home string
	signals       chan os.Signal
}

// withGoGame builds a game, and removes the program once use has returned.
func withGoGame(c *cobra.Command, dir string, use func(goGame) error, buildFlags ...string) error {
	home, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "carina-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// Signals are caught from here on, so that the folder is always removed.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)

	// Given a folder, go build names the program, and refuses a library.
	build := exec.Command("go", slices.Concat([]string{"build"}, buildFlags, []string{"-o", scratch + string(filepath.Separator), "."})...)
	build.Dir, build.Stdout, build.Stderr = dir, c.ErrOrStderr(), c.ErrOrStderr()
	if err := supervise(build, signals); errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is a Go game, and the go command is not installed; see https://go.dev/dl/", dir)
	} else if err != nil {
		return fmt.Errorf("%s does not build: %w", dir, err)
	}
	built, err := os.ReadDir(scratch)
	if err != nil || len(built) != 1 {
		return errors.Join(fmt.Errorf("building %s gave no program", dir), err)
	}
	return use(goGame{filepath.Join(scratch, built[0].Name()), home, signals})
}

// command runs the game in this working directory, so that the files named by
// flags are where the user means them.
func (g goGame) command(ctx context.Context, flags []string) *exec.Cmd {
	command := exec.CommandContext(ctx, g.program, flags...)
	command.Env = append(os.Environ(), cli.HomeVariable+"="+g.home)
	return command
}

func runGoGame(c *cobra.Command, dir string, flags []string) error {
	return withGoGame(c, dir, func(g goGame) error { return g.run(c, flags) })
}

// run gives the game this process's input and outputs, and passes on its exit status.
func (g goGame) run(c *cobra.Command, flags []string) error {
	game := g.command(context.Background(), flags)
	game.Stdin, game.Stdout, game.Stderr = os.Stdin, c.OutOrStdout(), c.ErrOrStderr()
	err := supervise(game, g.signals)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return cli.Status(exit.ExitCode())
	}
	return err
}

// launch implements [scripttest.Launch]. The game has the job's "user:" from its
// first line on.
func (g goGame) launch(ctx context.Context, job cli.Job, flags []string, output io.Writer) int {
	game := g.command(ctx, flags)
	game.Env = append(game.Env, cli.UserVariable+"="+job.User())
	game.Stdout, game.Stderr, game.WaitDelay = output, output, time.Second
	if err := supervise(game, g.signals); game.ProcessState == nil {
		fmt.Fprintln(output, "error:", err)
	}
	return game.ProcessState.ExitCode()
}

// supervise runs a command and passes signals on to it.
func supervise(command *exec.Cmd, signals <-chan os.Signal) error {
	if err := command.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	for {
		select {
		case err := <-done:
			return err
		case s := <-signals:
			_ = command.Process.Signal(s) // it may have ended meanwhile
		}
	}
}
