package main

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina/internal/cli"
)

// buildFacts tell one build of this command from another.
type buildFacts struct {
	Version string `json:"version"`
	Go      string `json:"go"`
	OS      string `json:"os"`
	Arch    string `json:"arch"`
	Cgo     bool   `json:"cgo"`
}

func ownBuild() buildFacts {
	b := buildFacts{Version: "(devel)", Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH, Cgo: true}
	if info, ok := debug.ReadBuildInfo(); ok {
		if info.Main.Version != "" { // that of a checkout names its commit
			b.Version = info.Main.Version
		}
		b.Cgo = !slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"})
	}
	return b
}

func (b buildFacts) String() string {
	text := fmt.Sprintf("%s %s/%s %s", b.Version, b.OS, b.Arch, b.Go)
	if !b.Cgo {
		text += " without cgo"
	}
	return text
}

func versionCommand() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:     "version",
		Short:   "Print this command's version",
		Long:    "Print the engine's version, and the system and the Go that this command was built with.",
		Example: "  carina version\n  carina version --json",
		Args:    noArguments,
		RunE: func(c *cobra.Command, _ []string) error {
			if asJSON {
				return printIndented(c.OutOrStdout(), ownBuild())
			}
			_, err := fmt.Fprintln(c.OutOrStdout(), "carina version", ownBuild())
			return err
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return c
}

func noArguments(c *cobra.Command, args []string) error {
	if len(args) > 0 {
		return cli.Usagef("carina %s takes no argument, and got %q", c.Name(), args[0])
	}
	return nil
}

func printIndented(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
