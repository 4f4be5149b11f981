package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/scripttest"
	"github.com/carina-engine/carina/network"
)

func runCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "run GAME",
		Short: "Play a game",
		Long: `Play a game. GAME is a folder with game.toml, main.js or main.ts, or one file:
JavaScript, TypeScript, or an .n2 that holds a Nebula scene or console commands.
A folder with Go sources is built and run; --help after it lists its own flags.`,
		Example: "  carina run examples/script\n  carina run games/swarm --offscreen --frames 120 --screenshot swarm.png",
	}
	return passing(c, func(game string, flags []string) error {
		if game == "" {
			return hintMissing(c, "a game: a folder or a script")
		}
		return runGame(c, game, flags)
	}, cli.NewRun().RunFlags())
}

// withNetwork returns a game of scripts. A Go game adds the network itself.
func withNetwork(config carina.Config) *carina.Game {
	g := carina.New(config)
	g.Fail(g.Use(&network.Plugin{Game: g.Saves.Game}))
	return g
}

func runGame(c *cobra.Command, game string, flags []string) error {
	if isGoGame(game) {
		return runGoGame(c, game, flags)
	}
	config, err := scriptGame(game)
	if err != nil {
		return err
	}
	g := withNetwork(config)
	if manifest, _ := cli.ReadManifest(os.DirFS(config.Dir), config.Dir); isNebula(game) && !manifest.Found() { // the game tells of a bad one
		if err := assignExport(g.Assets, game); err != nil {
			return errors.Join(err, g.Close())
		}
	}
	return play(c, g, flags)
}

// withLauncher gives use a way to start a game anew, as often as it likes.
func withLauncher(c *cobra.Command, game string, use func(dir string, launch scripttest.Launch) error) error {
	if isGoGame(game) {
		return withGoGame(c, game, func(g goGame) error { return use(game, g.launch) })
	}
	config, err := scriptGame(game)
	if err != nil {
		return err
	}
	return use(config.Dir, inProcess(config))
}

func inProcess(config carina.Config) scripttest.Launch {
	return func(_ context.Context, _ cli.Job, flags []string, output io.Writer) int {
		return withNetwork(config).Execute(flags, output, output)
	}
}

var errNoGame = errors.New("is not a game")

// scriptGame finds a game's folder and its entry script.
func scriptGame(game string) (carina.Config, error) {
	config := carina.Config{Dir: game}
	info, err := cli.Stat(game)
	if err != nil {
		return config, err
	}
	if !info.IsDir() {
		config.Dir = filepath.Dir(game)
		switch ext := strings.ToLower(filepath.Ext(game)); {
		case filepath.Base(game) == cli.ManifestName:
		case strings.HasSuffix(strings.ToLower(game), ".scene.json"):
			return sceneGame(game)
		case slices.Contains([]string{".glb", ".gltf", ".obj", ".n3d2", ".nvx2"}, ext):
			return config, cli.Usagef("%s is a model, not a game; try carina view", game)
		case slices.Contains([]string{".js", ".mjs", ".ts", ".mts", ".n2"}, ext):
			config.Entry = asset.ID("home:" + filepath.Base(game))
			return config, nil
		default:
			return config, cli.Usagef("%s is not a game: want a folder, or a .js, .ts or .n2 file", game)
		}
	}
	if m, err := cli.ReadManifest(os.DirFS(config.Dir), config.Dir); err != nil || m.Entry != "" {
		return config, err
	}
	for _, name := range []string{"main.js", "main.ts"} {
		if _, err := os.Stat(filepath.Join(config.Dir, name)); err == nil {
			config.Entry = asset.ID(name)
			return config, nil
		}
	}
	return config, fmt.Errorf("%s %w: it has no main.js, no main.ts, no Go sources and no %s that names an entry", config.Dir, errNoGame, cli.ManifestName)
}
