package cli

import (
	"slices"

	"github.com/spf13/pflag"
)

// ConsoleFlag is the hidden flag by which the carina command has a game open a
// console. Its value is a script, or empty. Unlike a [Job] it needs no folder,
// which a console that is ended by a signal would leave behind.
const ConsoleFlag = "carina-console"

// SuitsConsole reports whether a flag of the engine means something to a console.
func SuitsConsole(name string) bool {
	return slices.Contains([]string{ConsoleFlag, "assign", "set", "seed", "load", "history", "interpret", "workers", "remote", "headless"}, name)
}

// checkConsole refuses the flags that a console would ignore.
func (r *Run) checkConsole() (err error) {
	for _, set := range []*pflag.FlagSet{r.run, r.benchmark} {
		set.VisitAll(func(f *pflag.Flag) {
			if f.Changed && !SuitsConsole(f.Name) {
				err = Usagef("--%s is for carina run or carina bench, not for a console", f.Name)
			}
		})
	}
	return err
}
