package carina

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/pack"
)

// Mode says which devices a game opens.
type Mode uint8

// The modes. The simulation is the same in all of them.
const (
	Window    Mode = iota // a window and sound
	Offscreen             // the same picture and sound, with no window or display
	Headless              // no graphics and no devices
)

// Config describes a game. Its zero value is usable. A game.toml in the game's
// Assets or folder overrides it, and the command line overrides both.
type Config struct {
	ID            string // names the game's files on the user's machine; by default the folder's name
	Title         string // of the window; by default the ID
	Width, Height int    // of the picture; 1280 by 720 if zero
	Mode          Mode
	// Assets is what "home:" stands for, such as an embed.FS with the folders
	// meshes, textures, sounds and scripts. Without it, that is the folder Dir.
	Assets fs.FS
	// Dir is the game's folder. By default it is the one given to the carina
	// command, or else, without Assets, the working directory.
	Dir string
	// Entry is the script that runs when the game opens, in place of the entry
	// of game.toml.
	Entry    asset.ID
	TickRate int // ticks in a second, up to 1,000; 60 if zero
	Seed     uint64
	// NoConsole turns the drop-down console off. In what carina build makes, it always is.
	NoConsole bool
}

// complete applies the game's manifest and the defaults.
func (c *Config) complete() (m cli.Manifest, err error) {
	if pack.Shipped() {
		return c.completeShipped()
	}
	if c.Dir = cmp.Or(c.Dir, os.Getenv(cli.HomeVariable)); c.Assets != nil {
		m, err = cli.ReadManifest(c.Assets, "")
	} else {
		c.Dir = cmp.Or(c.Dir, ".")
	}
	name := filepath.Base(os.Args[0])
	if c.Dir != "" {
		if !m.Found() && err == nil {
			m, err = cli.ReadManifest(os.DirFS(c.Dir), c.Dir)
		}
		// A game with its own Assets is the same game wherever it is run from.
		if absolute, failed := filepath.Abs(c.Dir); failed == nil && c.Assets == nil {
			name = filepath.Base(absolute)
		}
	}
	c.follow(&m, name)
	return m, err
}

func (c *Config) follow(m *cli.Manifest, name string) {
	c.ID, c.Entry = cmp.Or(m.ID, c.ID, name), cmp.Or(c.Entry, asset.ID(m.Entry))
	c.NoConsole = c.NoConsole || m.NoConsole
	c.Title = cmp.Or(m.Title, c.Title, c.ID)
	c.Width, c.Height = cmp.Or(m.Window.Width, c.Width, 1280), cmp.Or(m.Window.Height, c.Height, 720)
}
