package main

import (
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/repl"
	"github.com/carina-engine/carina/remote"
)

func consoleCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "console [GAME] [SCRIPT]",
		Short: "Type commands to a headless engine or a running game",
		Long: `Type commands to a headless engine, to the game in the folder GAME, opened
headless, or to a game that runs with --remote. A Go game is built first, and
takes its own flags too. The command help lists the others. Piped input gets one
line for each result, and goes on after an error. A SCRIPT prints only what it
puts, and stops at an error.`,
		Example: "  carina console\n  carina console games/swarm --seed 7\n  echo '/sys/servers.getchildren' | carina console\n" +
			"  carina console --connect " + remote.DefaultAddress,
		DisableFlagParsing: true,
	}
	own, engine := cli.NewFlagSet(), cli.NewRun().RunFlags()
	address := own.String("connect", "", "talk to the game at `ADDR`, such as "+remote.DefaultAddress)
	engine.VisitAll(func(f *pflag.Flag) { f.Hidden = f.Hidden || f.Name == "headless" || !cli.SuitsConsole(f.Name) })
	engine.Lookup("remote").Usage = "let other consoles connect at `ADDR`; game time then passes between lines"
	c.Flags().SortFlags = false
	c.Flags().AddFlagSet(own)
	c.Flags().AddFlagSet(engine)
	c.RunE = func(c *cobra.Command, args []string) error {
		names, flags := splitNames(c.Flags(), args)
		if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
			return c.Help()
		}
		var game, script string
		if len(names) > 0 && isFolder(names[0]) {
			game, names = names[0], names[1:]
		}
		if len(names) > 0 {
			script = names[0]
		}
		switch flags, err := takeFlags(own, flags); {
		case err != nil:
			return err
		case len(names) > 1 && game == "":
			return cli.Usagef("carina console takes at most one script, and %s is not a game's folder", script)
		case len(names) > 1:
			return cli.Usagef("carina console takes at most one script after the game")
		case slices.Contains(names, ""):
			return cli.Usagef("the script's name is empty")
		case !own.Changed("connect"):
			return openConsole(c, game, slices.Concat([]string{"--" + cli.ConsoleFlag + "=" + script}, flags))
		case game != "" || len(flags) > 0:
			return cli.Usagef("--connect talks to a game that is running, so it takes neither a game's folder nor other flags")
		}
		return repl.Connect(*address, script, c.OutOrStdout(), c.ErrOrStderr())
	}
	return c
}

// splitNames parts files from flags. A word after an unknown flag, which may be a
// Go game's own, counts as its value.
func splitNames(known *pflag.FlagSet, args []string) (names, flags []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return append(names, args[i+1:]...), flags
		} else if !strings.HasPrefix(arg, "-") {
			names = append(names, arg)
			continue
		}
		flags = append(flags, arg)
		if strings.Contains(arg, "=") || i+1 == len(args) {
			continue
		}
		if f := known.Lookup(strings.TrimLeft(arg, "-")); f == nil && !strings.HasPrefix(args[i+1], "-") || f != nil && f.NoOptDefVal == "" {
			i++
			flags = append(flags, args[i])
		}
	}
	return names, flags
}

// openConsole starts a game, or the engine alone if game is empty.
func openConsole(c *cobra.Command, game string, flags []string) error {
	if game == "" {
		return play(c, withNetwork(carina.Config{}), flags)
	} else if !isGoGame(game) {
		return runGame(c, game, flags)
	}
	return withGoGame(c, game, func(g goGame) error {
		// The terminal sends Ctrl-C to the game itself. Passed on as well, it would
		// count twice, and end the console instead of one command.
		if repl.IsTerminal(os.Stdin) {
			dropped := make(chan os.Signal, 1)
			signal.Notify(dropped, os.Interrupt)
			defer signal.Stop(dropped)
			g.signals = make(chan os.Signal, 1)
			signal.Notify(g.signals, syscall.SIGTERM)
			defer signal.Stop(g.signals)
		}
		return g.run(c, flags)
	})
}
