// Carina makes, runs, tests and ships games, and shows their files.
package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/pack"
	"github.com/carina-engine/carina/internal/suggest"
)

func main() {
	if pack.Shipped() { // carina build gave a copy of this program a script game
		withNetwork(carina.Config{}).Main()
	}
	os.Exit(execute(os.Args[1:], os.Stdout, os.Stderr))
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "carina",
		Short:         "Carina makes, runs, tests and ships games, and shows their files.",
		Version:       ownBuild().String(),
		Args:          cobra.ArbitraryArgs,
		RunE:          noCommand,
		SilenceErrors: true, SilenceUsage: true, DisableFlagsInUseLine: true,
		CompletionOptions:  cobra.CompletionOptions{DisableDefaultCmd: true},
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
	}
	root.AddCommand(newCommand(), runCommand(), editCommand(), viewCommand(), inspectCommand(), consoleCommand(), testCommand(), benchCommand(), typesCommand())
	root.AddCommand(buildCommand(), doctorCommand(), versionCommand())
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error { return cli.FlagError(c.Flags(), err) })
	return root
}

func execute(args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	return cli.Report(stderr, root.Execute())
}

func noCommand(c *cobra.Command, args []string) error {
	if len(args) == 0 {
		c.SetOut(c.ErrOrStderr())
		if err := c.Help(); err != nil {
			return err
		}
		return cli.Status(2)
	}
	var names []string
	for _, command := range c.Commands() {
		names = append(names, command.Name())
	}
	return cli.Usagef("there is no command %q%s", args[0], suggest.Hint(args[0], names))
}
