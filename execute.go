package carina

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/pack"
	"github.com/carina-engine/carina/internal/profile"
	"github.com/carina-engine/carina/systems"
)

// mostFramesASecond keeps a display that has no vertical sync from taking a
// whole CPU.
const mostFramesASecond = 500

// Main runs the game as the process's command line says, and exits. The flags
// are the engine's, which --help lists, those in g.Flags and those defined with
// package flag; do not call flag.Parse. Call Main from the main goroutine.
func (g *Game) Main() {
	flag.VisitAll(func(f *flag.Flag) {
		if g.Flags.Lookup(f.Name) == nil {
			g.Flags.Var(f.Value, f.Name, f.Usage)
		}
	})
	g.recording.guarded = true
	if pack.Shipped() {
		os.Exit(g.executeShipped())
	}
	os.Exit(g.Execute(os.Args[1:], os.Stdout, os.Stderr))
}

// Execute is Main for given arguments and outputs. It opens, runs and closes
// the game, and returns the exit status: 0, 1 after any failure, or 2 for wrong
// arguments. An interrupt ends the run as [app.App.Quit] does.
func (g *Game) Execute(args []string, stdout, stderr io.Writer) (status int) {
	g.Stdout, g.Log = stdout, app.NewLog(g.recording.logTo(stderr))
	var err error
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *systems.Panic:
			err = g.recording.crashed(value)
		default:
			err = g.recording.crashed(fmt.Errorf("panic: %v\n\n%s", value, debug.Stack()))
		}
		status = cli.Report(stderr, errors.Join(err, g.Close(), g.Err()))
		g.recording.crash.close()
	}()

	own := cli.NewFlagSet()
	own.AddGoFlagSet(g.Flags)
	g.recording.own = own
	all := cli.NewFlagSet()
	all.AddFlagSet(own)
	switch err = g.flags.Parse(all, args); {
	case errors.Is(err, pflag.ErrHelp):
		g.printHelp(stdout, own)
		err = nil
	case err != nil:
	case g.flags.Version:
		_, err = fmt.Fprintf(stdout, "%s, %s\n", g.config.Title, build())
	case g.flags.Check:
		err = g.checkShipped()
	case g.flags.Console:
		err = g.runConsole(stdout, stderr)
	case g.flags.Job != "":
		err = g.doJob(cli.Job(g.flags.Job), stdout, stderr)
	case g.flags.Benchmark.Sweeping():
		err = profile.Sweep(&g.flags.Benchmark, rerunner(all, stderr), stdout, stderr)
	default:
		err = g.execute(stdout, stderr)
	}
	return status
}

func (g *Game) printHelp(w io.Writer, own *pflag.FlagSet) {
	fmt.Fprintf(w, "Usage: %s [flags]\n\n", filepath.Base(os.Args[0]))
	if own.HasFlags() {
		fmt.Fprintf(w, "Flags of %s:\n%s\n", g.config.Title, own.FlagUsages())
	}
	fmt.Fprintf(w, "Flags of the engine:\n%s", g.flags.RunFlags().FlagUsages())
	if g.flags.BenchFlags().HasFlags() {
		fmt.Fprintf(w, "\nBenchmarking:\n%s", g.flags.BenchFlags().FlagUsages())
	}
}

// begin does all that the command line asks for before the first frame.
func (g *Game) begin() error {
	if err := g.applyFlags(); err != nil {
		return err
	}
	prepare := g.openReplay
	if g.flags.Edit != "" {
		prepare = g.prepareEditor
	}
	if err := prepare(); err != nil {
		return err
	}
	if err := g.Open(); err != nil {
		return err
	}
	if err := g.settings.check(); err != nil && g.flags.Edit == "" { // its script may be broken
		return err
	}
	return g.applySaveFlags()
}

func (g *Game) execute(stdout, stderr io.Writer) error {
	f := g.flags
	if f.Bench {
		g.Stdout = stderr // the report may be for a program to read
	}
	if err := g.begin(); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends even a game that hangs
	err := errors.Join(g.play(ctx, stdout, stderr), g.Replay.Stop())
	if err == nil && f.Save != "" {
		err = g.saveAtEnd()
	}
	if err == nil && f.Screenshot != "" {
		err = g.Screenshot(f.Screenshot)
	}
	if f.Profile {
		f.Benchmark.PrintTimings(g.Stdout, g.Systems.Profile())
		profile.PrintScriptSystems(g.Stdout, g.scriptSystems())
	}
	if err == nil && f.Hash {
		var hash uint64
		if hash, err = g.Snapshots.Hash(); err == nil {
			_, err = fmt.Fprintf(g.Stdout, "hash %016x\n", hash)
		}
	}
	return err
}

func (g *Game) applyFlags() error {
	f, c := g.flags, &g.config
	switch {
	case f.Headless:
		c.Mode = Headless
	// A benchmark should need no display, but only Linux can draw without one.
	case f.Offscreen, f.Bench && c.Mode == Window && runtime.GOOS == "linux":
		c.Mode = Offscreen
	}
	if f.Size.Width > 0 {
		c.Width, c.Height = f.Size.Width, f.Size.Height
	}
	if f.SeedGiven {
		g.Systems.Clock().Seed = f.Seed
	}
	if f.Interpret {
		g.Scripts.SetInterpret(true)
	}
	if f.Workers > 0 {
		g.Systems.SetWorkers(f.Workers)
	}
	g.settings.given = f.Settings
	journal.Of(g.World).Exact = f.Frames > 0
	// Better to hear of a wrong folder now than after the run.
	if f.Screenshot != "" {
		if _, err := os.Stat(filepath.Dir(f.Screenshot)); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.Screenshot, errors.Unwrap(err))
		}
	}
	return f.Assigns.Assign(g.Assets)
}

func (g *Game) play(ctx context.Context, stdout, stderr io.Writer) (err error) {
	switch f := g.flags; {
	case f.Drive != nil:
		return f.Drive(ctx)
	case f.Bench:
		subject := g.subject(ctx)
		subject.Replayed = f.Replay != ""
		return profile.Run(subject, f.Frames, &f.Benchmark, stdout, stderr)
	case f.Frames > 0:
		for n := 0; n < f.Frames && err == nil && ctx.Err() == nil && !g.Quitting(); n++ {
			err = g.RunFrames(1)
		}
		if err == nil && ctx.Err() != nil {
			err = fmt.Errorf("interrupted before frame %d", f.Frames)
		}
		return err
	case g.config.Mode == Window:
		return g.Run(ctx, mostFramesASecond)
	default:
		return g.Run(ctx, g.Systems.TickRate())
	}
}

// Screenshot writes the last frame to a PNG file. Call it between frames, or
// from a system that runs alone.
func (g *Game) Screenshot(path string) error {
	picture, err := g.Render.Picture()
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(file, picture), file.Close())
}
