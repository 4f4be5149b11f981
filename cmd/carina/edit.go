package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina"
	_ "github.com/carina-engine/carina/editor" // for --edit
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/editing"
)

func editCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "edit GAME",
		Short: "Edit a game's scenes, interfaces and scripts",
		Long: `Open the editor. GAME is a game's folder, or a scene, a layout or a script in one.
A folder with Go sources is built first, so that its own components are known.`,
		Example: "  carina edit examples/editor\n  carina edit examples/level/prefabs/lamp.scene.json",
	}
	flags := cli.NewRun().RunFlags()
	for _, name := range []string{"edit", "record", "replay", "check-every"} {
		flags.Lookup(name).Hidden = true
	}
	return passing(c, func(game string, flags []string) error {
		if game == "" {
			return hintMissing(c, "a game: a folder, or a file in one")
		}
		return editGame(c, game, flags)
	}, flags)
}

func editGame(c *cobra.Command, game string, flags []string) error {
	info, err := cli.Stat(game)
	if err != nil {
		return err
	}
	dir, edit := game, "--edit"
	if !info.IsDir() {
		around, err := sceneGame(game)
		if err != nil {
			return err
		}
		dir, edit = around.Dir, "--edit="+game
	}
	if flags = append([]string{edit}, flags...); isGoGame(dir) {
		return editGoGame(c, dir, flags)
	}
	config, err := scriptGame(dir)
	// A folder without an entry is a game yet to be written, unless the file is its entry.
	// The game itself tells of a mistake in game.toml.
	if errors.Is(err, errNoGame) && slices.Contains([]string{".js", ".mjs", ".ts", ".mts"}, strings.ToLower(filepath.Ext(game))) && !info.IsDir() {
		if config, err = scriptGame(game); err != nil {
			return err
		}
	}
	g := withNetwork(carina.Config{Dir: dir, Entry: config.Entry})
	editing.Of(g.World).OfScripts = true
	return play(c, g, flags)
}

// editGoGame builds a game with one more file, which imports the editor.
func editGoGame(c *cobra.Command, dir string, flags []string) error {
	home, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "carina-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	source, overlay := filepath.Join(scratch, "editor.go"), filepath.Join(scratch, "overlay.json")
	replace, err := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(home, "carina_edit_import.go"): source}})
	if err = errors.Join(err, os.WriteFile(overlay, replace, 0o600),
		os.WriteFile(source, fmt.Appendf(nil, "package main\n\nimport _ %q\n", cli.EditorPackage), 0o600)); err != nil {
		return err
	}
	return withGoGame(c, dir, func(g goGame) error { return g.run(c, flags) }, "-overlay", overlay)
}
