package editor

import (
	"os"
	"path/filepath"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/editing/launch"
)

func init() { launch.Open = open }

func open(a *app.App, g launch.Game) (start func(), err error) {
	c, err := core.New(a)
	if err != nil {
		return nil, err
	}
	c.Title, c.Entry, c.RunEntry = g.Title, g.Entry, g.RunEntry
	if _, err = openPanes(c); err != nil {
		return nil, err
	}
	editing.Of(a.World).Failed = c.Tolerate
	return func() { c.Start(fileNamed(c, g.File)) }, nil
}

// fileNamed reads the command line's file as a path, or else as an asset's id.
func fileNamed(c *core.Core, name string) asset.ID {
	if full, err := filepath.Abs(name); err == nil && name != "" {
		if _, err := os.Stat(full); err == nil {
			return c.FileID(full)
		}
	}
	return asset.ID(name)
}
