package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/scripttest"
	"github.com/carina-engine/carina/internal/suggest"
)

func testCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "test [GAME | FILE]",
		Short: "Run a game's tests",
		Long: `Run the tests in a game's *.test.js and *.test.ts files, each in a fresh game,
headless and as fast as it goes. GAME is by default the working directory. Other
flags, such as --seed, go to each game. A FILE of tests runs alone, in the game
of the nearest folder above it that has one.`,
		Example: "  carina test examples/script\n  carina test games/swarm --match hero -v\n  carina test games/keep --soak 30m",
	}
	var (
		runner scripttest.Runner
		run    testRun
	)
	own := cli.NewFlagSet()
	match := own.String("match", "", "run only the tests whose \"FILE: NAME\" matches `REGEXP`")
	own.BoolVarP(&run.verbose, "verbose", "v", false, "also list the tests that pass, with what they print")
	own.BoolVar(&runner.Update, "update", false, "write the screenshots that are missing or differ")
	own.DurationVar(&runner.Timeout, "timeout", time.Minute, "fail a test after `DURATION` of real time; 0 for never")
	soakFor := own.Duration("soak", 0, "in place of the tests, play at random for `DURATION` of game time")
	return passing(c, func(game string, flags []string) (err error) {
		if runner.Flags, err = takeFlags(own, flags); err != nil {
			return err
		}
		run.out, run.runner = c.OutOrStdout(), &runner
		switch run.match, err = regexp.Compile(*match); {
		case err != nil:
			return cli.Usagef("--match: %v", err)
		case runner.Timeout < 0 || *soakFor < 0:
			return cli.Usagef("--timeout and --soak cannot be negative")
		case scripttest.IsTestFile(game):
			if game, run.only, err = gameAbove(game); err != nil {
				return err
			}
		}
		return withLauncher(c, cmp.Or(game, "."), func(dir string, launch scripttest.Launch) error {
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second interrupt ends even a game that hangs
			if *soakFor > 0 {
				return soakGame(ctx, launch, *soakFor, runner.Flags, run.out)
			}
			runner.Dir, runner.Launch = dir, launch
			return run.all(ctx)
		})
	}, own, hidden(cli.NewRun().RunFlags()))
}

// gameAbove returns the folder of the game that a file is in, and its name there.
func gameAbove(file string) (game, name string, err error) {
	if _, err := os.Stat(file); err != nil {
		return "", "", fmt.Errorf("%s: %w", file, errors.Unwrap(err))
	}
	name = filepath.Base(file)
	for game = filepath.Dir(file); ; game = filepath.Join(game, "..") {
		for _, entry := range []string{"game.toml", "main.js", "main.ts", "main.go"} {
			if _, err := os.Stat(filepath.Join(game, entry)); err == nil {
				return game, name, nil
			}
		}
		whole, err := filepath.Abs(game)
		if err != nil || whole == filepath.Dir(whole) {
			return "", "", fmt.Errorf("%s is in no game: no folder above it has game.toml, main.js, main.ts or main.go", file)
		}
		name = filepath.Base(whole) + "/" + name
	}
}

// testRun prints and counts the outcomes.
type testRun struct {
	runner  *scripttest.Runner
	out     io.Writer
	match   *regexp.Regexp
	verbose bool
	only    string // the one file to run, if not all

	titles                  []string
	passed, failed, skipped int
}

func (r *testRun) all(ctx context.Context) error {
	start := time.Now()
	files, err := []string{r.only}, error(nil)
	if r.only == "" {
		files, err = r.runner.Files()
	}
	for i := 0; i < len(files) && err == nil; i++ {
		err = r.file(ctx, files[i])
	}
	switch {
	case err != nil:
		return err
	case r.passed+r.failed+r.skipped == 0:
		return cli.Usagef("no test matches %q%s", r.match, suggest.Hint(r.match.String(), r.titles))
	}
	fmt.Fprintf(r.out, "%d passed, %d failed, %d skipped in %.2f s\n", r.passed, r.failed, r.skipped, time.Since(start).Seconds())
	if r.failed > 0 {
		return cli.Status(1)
	}
	return nil
}

var errTestsInterrupted = errors.New("the tests were interrupted")

func (r *testRun) file(ctx context.Context, file string) error {
	listed := r.runner.List(ctx, file)
	switch {
	case ctx.Err() != nil:
		return errTestsInterrupted
	case listed.Misused && listed.Output != "":
		return cli.Usagef("%s", strings.TrimPrefix(strings.SplitN(listed.Output, "\n", 2)[0], "error: "))
	case listed.Misused:
		return cli.Usagef("%s", listed.Failure)
	case listed.Failure != "":
		r.report(file, listed)
		return nil
	}
	for _, t := range listed.Tests {
		title := file + ": " + t.Name
		switch r.titles = append(r.titles, t.Name); {
		case !r.match.MatchString(title):
		case t.Skip:
			r.skipped++
			fmt.Fprintln(r.out, "skip", title)
		default:
			outcome := r.runner.Run(ctx, file, t)
			if ctx.Err() != nil {
				return errTestsInterrupted
			}
			r.report(title, outcome)
		}
	}
	return nil
}

func (r *testRun) report(title string, o scripttest.Outcome) {
	indented := func(prefix, text string) {
		for line := range strings.Lines(text) {
			fmt.Fprintln(r.out, prefix+strings.TrimSuffix(line, "\n"))
		}
	}
	verdict, count := "ok  ", &r.passed
	if o.Failure != "" {
		verdict, count = "FAIL", &r.failed
	}
	if *count++; o.Failure != "" || r.verbose {
		fmt.Fprintf(r.out, "%s %s (%d ticks, %.2f s)\n", verdict, title, o.Ticks, o.Took.Seconds())
		indented("     ", o.Failure)
		indented("     | ", o.Output)
	}
	for _, file := range o.Updated {
		fmt.Fprintln(r.out, "wrote", file)
	}
}
