package main

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/scripttest"
)

const typingsName = "carina.d.ts"

func typesCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "types [GAME]",
		Short: "Write a game's TypeScript declarations",
		Long: `Write carina.d.ts into a game's folder. The game runs headless for one tick, so
that its own components, functions and actions are declared; other flags go to it.
GAME is by default the working directory. If no game is there, the file declares
the engine alone.`,
		Example: "  carina types\n  carina types games/swarm --out -",
	}
	own := cli.NewFlagSet()
	out := own.StringP("out", "o", "", "write to `FILE` instead, or with - to standard output")
	return passing(c, func(game string, flags []string) error {
		flags, err := takeFlags(own, flags)
		if err != nil {
			return err
		}
		if _, err := scriptGame("."); game == "" && (isGoGame(".") || !errors.Is(err, errNoGame)) {
			game = "."
		}
		return writeTypes(c, game, *out, flags)
	}, own, hidden(cli.NewRun().RunFlags()))
}

// hidden keeps flags out of a command's help.
func hidden(set *pflag.FlagSet) *pflag.FlagSet {
	set.VisitAll(func(f *pflag.Flag) { f.Hidden = true })
	return set
}

// takeFlags parses a command's own flags, and returns the rest for the game.
func takeFlags(own *pflag.FlagSet, args []string) (rest []string, err error) {
	var taken []string
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		f := own.Lookup(strings.TrimPrefix(name, "--"))
		if len(name) == 2 && name[0] == '-' {
			f = own.ShorthandLookup(name[1:])
		}
		if f == nil || !strings.HasPrefix(name, "-") {
			rest = append(rest, args[i])
		} else if taken = append(taken, args[i]); f.NoOptDefVal == "" && !hasValue && i+1 < len(args) {
			i++
			taken = append(taken, args[i])
		}
	}
	if err := own.Parse(taken); err != nil {
		return nil, cli.FlagError(own, err)
	}
	return rest, nil
}

// writeTypes writes a game's typings, or the engine's if game is empty. file is
// by default carina.d.ts in the game's folder.
func writeTypes(c *cobra.Command, game, file string, flags []string) error {
	write := func(dir string, launch scripttest.Launch) error {
		job, err := cli.NewJob(cli.TypesJob, struct{ Lenient bool }{game == ""})
		if err != nil {
			return err
		}
		defer job.Remove()
		var answer cli.Typings
		status := launch(context.Background(), job, slices.Concat([]string{job.Flag()}, flags), c.ErrOrStderr())
		if err := job.Answer(&answer); status == 2 {
			return cli.Status(2)
		} else if err != nil {
			return fmt.Errorf("%s: %w; a Go game must end in Main or Execute", game, err)
		}
		if file == "-" {
			_, err = fmt.Fprint(c.OutOrStdout(), answer.Text)
		} else {
			err = os.WriteFile(cmp.Or(file, filepath.Join(dir, typingsName)), []byte(answer.Text), 0o666)
		}
		if err == nil && answer.Failure != "" {
			return fmt.Errorf("%s\nThe typings were written, but lack what the game declares after that", answer.Failure)
		}
		return err
	}
	if game == "" {
		return write(".", inProcess(carina.Config{Assets: embed.FS{}}))
	}
	return withLauncher(c, game, write)
}
