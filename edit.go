package carina

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/editing/launch"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/render"
)

const editorWidth, editorHeight = 1440, 900

// prepareEditor follows --edit, before the game opens.
func (g *Game) prepareEditor() error {
	f := g.flags
	switch {
	case launch.Open == nil:
		return cli.Usagef("--edit needs the editor: add import _ %q to the game, or use carina edit", cli.EditorPackage)
	case f.Record != "" || f.Replay != "" || f.Bench:
		return cli.Usagef("the editor is not recorded, replayed or benchmarked; use carina run or carina bench")
	}
	editing.Of(g.World).FitScreen = f.Size.Width == 0
	g.DropDown.SetEnabled(false) // the editor has a console of its own
	if g.config.Assets != nil {
		if dir := sourceFolder(g.config.Assets, cmp.Or(g.config.Dir, "."), 2); dir == "" {
			g.Log.Warn("the game's files are embedded, and their folder was not found, so nothing can be saved; start the editor in the game's folder")
		} else if err := g.Assets.AssignDir("home", dir); err != nil {
			return err
		}
	}
	return g.Render.SetDisplayMode(render.DisplayMode{Width: editorWidth, Height: editorHeight})
}

// sourceFolder finds the folder that files were embedded from: dir, or one at most so
// many levels below it.
func sourceFolder(embedded fs.FS, dir string, levels int) string {
	names, _ := fs.ReadDir(embedded, ".") // with none, any folder will do
	if !slices.ContainsFunc(names, func(e fs.DirEntry) bool {
		_, err := os.Stat(filepath.Join(dir, e.Name()))
		return err != nil
	}) {
		return dir
	}
	below, _ := os.ReadDir(dir) // what cannot be read is not the one
	for _, e := range below {
		if e.IsDir() && levels > 0 {
			if found := sourceFolder(embedded, filepath.Join(dir, e.Name()), levels-1); found != "" {
				return found
			}
		}
	}
	return ""
}

// openEditor takes the place of [Game.start]. Only the devices and the editor itself
// can fail: the game's mistakes are the editor's to show.
func (g *Game) openEditor() error {
	s := stage.Of(g.World)
	s.Guest = false
	defer func() { s.Guest = true }() // the game's hooks come next
	if err := g.openDevices(); err != nil {
		return err
	} else if err := g.openRemote(); err != nil {
		return err
	}
	game := launch.Game{Title: g.config.Title, Entry: g.config.Entry, RunEntry: func() error { return g.runEntry(g.config.Entry) }}
	game.SetEntry = func(id asset.ID) { g.config.Entry = id }
	if g.flags.Edit != cli.EditGame {
		game.File = g.flags.Edit
	}
	start, err := launch.Open(g.App, game)
	if err != nil {
		return err
	}
	g.tellUntold()
	g.OnOpen(func() error {
		g.OnOpen(func() error { start(); return nil }) // also after the hooks that the game's hooks add
		return nil
	})
	return nil
}
