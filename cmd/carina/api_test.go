package main

import (
	"testing"

	"github.com/spf13/pflag"

	"github.com/carina-engine/carina/internal/apilist"
)

func TestTheCommandsAndFlagsAreAsListed(t *testing.T) {
	var lines []string
	for _, c := range rootCommand().Commands() {
		lines = append(lines, c.Name())
		c.Flags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, c.Name()+" --"+f.Name+" "+f.Value.Type())
			if f.Shorthand != "" {
				lines = append(lines, c.Name()+" -"+f.Shorthand+" is --"+f.Name)
			}
		})
	}
	apilist.Check(t, "commands", lines)
}
