package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/profile"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/internal/suite"
)

// suiteOptions are the flags of the engine's own suite.
type suiteOptions struct {
	match           string
	time            time.Duration
	items           int
	json, benchstat bool
}

func (o *suiteOptions) flags() *pflag.FlagSet {
	f := cli.NewFlagSet()
	f.StringVar(&o.match, "match", "", "without GAME: run the workloads whose names match `REGEXP`")
	f.DurationVar(&o.time, "time", time.Second, "without GAME: spend `DURATION` on each workload")
	f.IntVar(&o.items, "items", 0, "without GAME: give each workload `N` items instead of its usual number")
	f.BoolVar(&o.json, "json", false, "print JSON")
	f.BoolVar(&o.benchstat, "benchstat", false, "print Go benchmark text, for benchstat")
	return f
}

func benchCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "bench [GAME]",
		Short: "Measure a game system by system, or the engine against its floors",
		Long: `With GAME, measure that game system by system. Without it, run the engine's own
suite: each workload beside its floor, the best plain Go for the same job.`,
		Example: `  carina bench --match scene/
  carina bench games/swarm --save before.json
  carina bench games/swarm --baseline before.json --threshold 10
  carina bench games/swarm --sweep workers=1,2,4 --plot workers.svg`,
	}
	var o suiteOptions
	suiteFlags, run := o.flags(), cli.NewRun()
	run.BenchFlags().Lookup("bench").Hidden = true
	return passing(c, func(game string, flags []string) error {
		if game != "" {
			return benchGame(c, game, flags, suiteFlags, run.BenchFlags())
		}
		if err := suiteFlags.Parse(flags); err != nil {
			if name, _ := strings.CutPrefix(err.Error(), "unknown flag: --"); c.Flags().Lookup(name) != nil {
				return cli.Usagef("--%s is for measuring a game; name one", name)
			}
			return cli.FlagError(c.Flags(), err)
		}
		return runSuite(o, c.OutOrStdout(), c.ErrOrStderr())
	}, suiteFlags, run.BenchFlags(), run.RunFlags())
}

// benchGame explains a flag that only the suite takes. A Go game may have its
// own of that name, so there the explanation waits until the game refuses it.
func benchGame(c *cobra.Command, game string, flags []string, suiteFlags, benchFlags *pflag.FlagSet) error {
	var misplaced string
	for _, arg := range flags {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if strings.HasPrefix(arg, "-") && suiteFlags.Lookup(name) != nil && benchFlags.Lookup(name) == nil {
			misplaced = fmt.Sprintf("carina bench's --%s is for the engine's suite; leave out the game to run that", name)
		}
	}
	if misplaced != "" && !isGoGame(game) {
		return cli.Usagef("%s", misplaced)
	}
	err := runGame(c, game, append(flags, "--bench"))
	if misplaced != "" && errors.Is(err, cli.Status(2)) {
		fmt.Fprintln(c.ErrOrStderr(), "Note:", misplaced)
	}
	return err
}

func (o *suiteOptions) workloads() ([]suite.Workload, error) {
	const fewestItems, mostItems = 1000, 10_000_000
	pattern, err := regexp.Compile(o.match)
	switch {
	case err != nil:
		return nil, cli.Usagef("--match: %v", err)
	case o.json && o.benchstat:
		return nil, cli.Usagef("--json and --benchstat are two formats for one output; choose one")
	case o.items != 0 && (o.items < fewestItems || o.items > mostItems):
		return nil, cli.Usagef("--items must be from %d to %d", fewestItems, mostItems)
	}
	var names []string
	chosen := slices.DeleteFunc(suite.Workloads(), func(w suite.Workload) bool {
		names = append(names, w.Name)
		return !pattern.MatchString(w.Name)
	})
	if len(chosen) == 0 {
		return nil, cli.Usagef("no workload matches %q%s", o.match, suggest.Hint(o.match, names))
	}
	return chosen, nil
}

func runSuite(o suiteOptions, stdout, stderr io.Writer) error {
	workloads, err := o.workloads()
	if err != nil {
		return err
	}
	if !o.json && !o.benchstat {
		fmt.Fprintf(stdout, "%v\n\n%-26s %8s %10s %10s %7s %7s %7s\n", profile.ThisMachine(), "workload", "items", "ns/item", "floor ns", "ratio", "target", "allocs")
	}
	progress := profile.NewProgress(stderr, len(workloads))
	for i, w := range workloads {
		if o.items > 0 {
			w.N, w.Target = o.items, 0 // a target is for the usual number
		}
		progress.Update(i, w.Name)
		result, err := suite.Measure(w, o.time)
		if progress.Clear(); errors.Is(err, suite.ErrUnavailable) {
			fmt.Fprintln(stderr, "warning: skipped", err)
			continue
		}
		if err == nil {
			err = o.print(stdout, result)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *suiteOptions) print(w io.Writer, r suite.Result) (err error) {
	switch {
	case o.json:
		err = json.NewEncoder(w).Encode(r)
	case o.benchstat && r.FloorNs == 0:
		_, err = fmt.Fprintf(w, "BenchmarkSuite/%s %d %.4g ns/item %g allocs/op\n", r.Name, r.N, r.Ns, r.Allocs)
	case r.FloorNs == 0:
		_, err = fmt.Fprintf(w, "%-26s %8d %10.2f %10s %7s %7s %7g\n", r.Name, r.N, r.Ns, "", "", "", r.Allocs)
	case o.benchstat:
		_, err = fmt.Fprintf(w, "BenchmarkSuite/%s %d %.4g ns/item %.4g floors %g allocs/op\n", r.Name, r.N, r.Ns, r.Ratio, r.Allocs)
	default:
		target, verdict := "", ""
		if r.Target > 0 {
			target = fmt.Sprintf("%.2f", r.Target)
			if r.Ratio > r.Target {
				verdict = "  over target"
			}
		}
		_, err = fmt.Fprintf(w, "%-26s %8d %10.2f %10.2f %7.3f %7s %7g%s\n", r.Name, r.N, r.Ns, r.FloorNs, r.Ratio, target, r.Allocs, verdict)
	}
	return err
}
