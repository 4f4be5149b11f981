package editor

import (
	"os"
	"path/filepath"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/editing/launch"
	"github.com/carina-engine/carina/internal/stage"
)

func init() {
	launch.Open = open
	launch.Declare = func(a *app.App) { new(Editor).register(a.Registry) }
}

func open(a *app.App, g launch.Game) (start func(), err error) {
	c, err := core.New(a)
	if err != nil {
		return nil, err
	}
	c.Title, c.Entry, c.RunEntry = g.Title, g.Entry, g.RunEntry
	c.EntryChanged.On(func() { g.SetEntry(c.Entry) })
	e := &Editor{core: c, panels: map[string]*panel{}}
	if e.shell, err = openPanes(c); err != nil {
		return nil, err
	}
	e.register(a.Registry)
	service, _ := a.Registry.Lookup("/sys/servers/editor")
	e.OnChange(func() { a.Fail(a.Registry.Emit(service, "changed")) })
	editing.Of(a.World).Failed = c.Tolerate
	return func() {
		c.Start(fileNamed(c, g.File))
		if e.runPlugins(); len(c.Problems()) > 0 {
			e.shell.Show("Problems")
		}
	}, nil
}

func (e *Editor) runPlugins() {
	s := stage.Of(e.core.World)
	defer func(was bool) { s.Guest = was }(s.Guest)
	s.Guest = false // their frame systems run while editing
	var problems []core.Problem
	for _, plugin := range extensionsOf(e.core.App).plugins {
		if err := plugin(e); err != nil {
			problems = append(problems, e.core.ProblemOf(err.Error()))
			e.core.Fail(err)
		}
	}
	e.core.SetProblems("plugins", problems...)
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
