package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina/cmd/carina/internal/ship"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/suggest"
)

var targets = []string{"linux", "windows"}

func buildCommand() *cobra.Command {
	var (
		b       ship.Build
		engine  string
		verbose bool
	)
	c := &cobra.Command{
		Use:   "build [GAME]",
		Short: "Make a folder to give to players",
		Long: `Make a folder with one program that holds the game and its files, and the licences
to go with it. Players need neither Go nor carina, and the development features are
off. GAME is a folder, by default the working directory.

The packed game is started for one tick and all its scripts are compiled. If that
fails, the output stays as it was. A script game for this system needs no Go.`,
		Example: "  carina build games/comet\n  carina build . --target windows --out ../release",
		RunE: func(c *cobra.Command, args []string) error {
			switch {
			case len(args) > 1:
				return cli.Usagef("build takes one game, not %d; name the output with --out", len(args))
			case !slices.Contains(targets, b.Target):
				return cli.Usagef("--target is linux or windows, not %q%s", b.Target, suggest.Hint(b.Target, targets))
			}
			b.Dir, b.Log = cmp.Or(append(args, ".")...), c.ErrOrStderr()
			made, err := buildGame(b, engine)
			if err != nil {
				return err
			}
			for i := 0; verbose && i < len(made.Files); i++ {
				fmt.Fprintln(c.OutOrStdout(), made.Files[i])
			}
			packed := ""
			if len(made.Files) > 0 { // a Go game may embed them all
				packed = fmt.Sprintf("; files packed: %d", len(made.Files))
			}
			_, err = fmt.Fprintf(c.OutOrStdout(), "Built %s (%.1f MB%s).\n", made.Program, float64(made.Size)/1e6, packed)
			return err
		},
	}
	f := c.Flags()
	f.SortFlags = false
	f.StringVarP(&b.Out, "out", "o", "", "build into `DIR` (default GAME/dist/ID-TARGET)")
	f.StringVar(&b.Target, "target", runtime.GOOS, "build for `SYSTEM`: linux or windows")
	f.BoolVarP(&verbose, "verbose", "v", false, "list the files that are packed")
	cli.AddAssignFlag(f, &b.Assigns)
	f.StringVar(&engine, "engine", "", "compile a script game for another system from this `CHECKOUT` or version; by default that of this command")
	return c
}

func buildGame(b ship.Build, engine string) (made ship.Result, err error) {
	if info, err := cli.Stat(b.Dir); err != nil {
		return made, err
	} else if filepath.Base(b.Dir) == cli.ManifestName {
		b.Dir = filepath.Dir(b.Dir)
	} else if !info.IsDir() {
		return made, cli.Usagef("%s is a file, and build packs a whole folder; name one with game.toml, main.js, main.ts or Go sources", b.Dir)
	}
	if b.Target != runtime.GOOS {
		if _, err := ship.Toolchain(b.Target); err != nil {
			return made, err
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if b.Scratch, err = os.MkdirTemp("", "carina-build-"); err != nil {
		return made, err
	}
	defer os.RemoveAll(b.Scratch)
	if isGoGame(b.Dir) {
		err = prepareGoGame(ctx, &b, engine)
	} else {
		err = prepareScriptGame(ctx, &b, engine)
	}
	if err != nil {
		return made, err
	}
	return b.Run(ctx)
}

// compileFor builds a main package into the build's scratch folder.
func compileFor(ctx context.Context, b *ship.Build, target, dir string, args ...string) (string, error) {
	// A game that embeds its assets and has no id takes its program's name, as under carina run.
	name, err := filepath.Abs(b.Dir)
	if err != nil {
		return "", err
	}
	file := filepath.Join(b.Scratch, target, filepath.Base(name))
	if target == "windows" {
		file += ".exe"
	}
	fmt.Fprintf(b.Log, "Compiling for %s. The first time takes a few minutes.\n", target)
	return file, ship.Compile(ctx, target, dir, file, b.Log, args...)
}

func prepareGoGame(ctx context.Context, b *ship.Build, engine string) error {
	if engine != "" {
		return cli.Usagef("--engine is for a script game; a Go game's go.mod names its engine")
	}
	source, err := filepath.Abs(b.Dir)
	if err != nil {
		return err
	}
	b.Program = func() (file, _ string, err error) {
		if file = b.Host; b.Target != runtime.GOOS {
			file, err = compileFor(ctx, b, b.Target, b.Dir, ".")
		}
		return file, source, err
	}
	b.Host, err = compileFor(ctx, b, runtime.GOOS, b.Dir, ".")
	return err
}

// prepareScriptGame has this command play the game: the running program, or else
// its sources compiled for the target.
func prepareScriptGame(ctx context.Context, b *ship.Build, engine string) error {
	config, err := scriptGame(b.Dir)
	if err != nil {
		return err
	}
	dir, err := filepath.Abs(b.Dir)
	if err != nil {
		return err
	}
	b.Script, b.Args = string(config.Entry), []string{"run", dir}
	if b.Host, err = os.Executable(); err != nil {
		return err
	}
	if b.Target == runtime.GOOS && engine == "" {
		if !ownBuild().Cgo {
			fmt.Fprintln(b.Log, "warning: this carina was built without cgo, so the game will run only with --headless")
		}
		b.Program = func() (string, string, error) { return b.Host, "", nil }
		return nil
	}
	e, err := findEngine(engine)
	if err != nil {
		return err
	}
	b.Program = func() (file, source string, err error) {
		if e.dir != "" {
			file, err = compileFor(ctx, b, b.Target, e.dir, "./cmd/carina")
			return file, e.dir, err
		}
		mod, _, err := e.moduleFiles("player")
		if err == nil {
			err = os.WriteFile(filepath.Join(b.Scratch, "go.mod"), mod, 0o600)
		}
		if err == nil {
			file, err = compileFor(ctx, b, b.Target, b.Scratch, "-mod=mod", engineModule+"/cmd/carina")
		}
		return file, "", err
	}
	return nil
}
