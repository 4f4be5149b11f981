package gametest

import (
	"context"
	"io"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/scripttest"
)

// Scripts runs the *.test.js and *.test.ts files under a folder as carina test
// does, with a subtest for each file and test. Each gets a game from newGame,
// with the flags.
func Scripts(t *testing.T, dir string, newGame func() *carina.Game, flags ...string) {
	t.Helper()
	runner := scripttest.Runner{
		Dir: dir, Flags: flags, Update: updating(),
		Launch: func(_ context.Context, _ cli.Job, args []string, output io.Writer) int {
			return newGame().Execute(args, output, output)
		},
	}
	files, err := runner.Files()
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			listed := runner.List(t.Context(), file)
			if listed.Failure != "" {
				report(t, listed)
			}
			for _, test := range listed.Tests {
				t.Run(test.Name, func(t *testing.T) {
					if test.Skip {
						t.SkipNow()
					}
					report(t, runner.Run(t.Context(), file, test))
				})
			}
		})
	}
}

// report writes without a Go file and line, since the script's are what matters.
func report(t *testing.T, o scripttest.Outcome) {
	text := o.Output
	for _, file := range o.Updated {
		text += "wrote " + file + "\n"
	}
	if o.Failure != "" {
		text += o.Failure + "\n"
		defer t.FailNow()
	}
	_, _ = io.WriteString(t.Output(), text) // a test's log cannot fail
}
