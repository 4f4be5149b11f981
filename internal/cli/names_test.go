package cli_test

import (
	"testing"

	"github.com/spf13/pflag"

	"github.com/carina-engine/carina/internal/cli"
)

// Joining two sets drops the second flag of a name without a word.
func TestNoTwoFlagsShareAName(t *testing.T) {
	r := cli.NewRun()
	r.BenchFlags().VisitAll(func(f *pflag.Flag) {
		if r.RunFlags().Lookup(f.Name) != nil || f.Shorthand != "" && r.RunFlags().ShorthandLookup(f.Shorthand) != nil {
			t.Errorf("--%s is a flag of both runs and benchmarks", f.Name)
		}
	})
}
