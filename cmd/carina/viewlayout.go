package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/guix"
	"github.com/carina-engine/carina/systems"
)

// viewLayout shows a layout with working widgets. It prints the functions that its events would call.
func viewLayout(c *cobra.Command, file string, flags []string) error {
	g, err := layoutGame(file, carina.Config{})
	if err != nil {
		return errors.Join(err, g.Close())
	}
	var skin skinFlags
	skin.define(g.Flags)
	g.OnOpen(func() error {
		const grey = 64.0 / 255
		g.Render.SetClearColor(geom.RGB(grey, grey, grey))
		guix.SetScriptCaller(g.GUI, func(module asset.ID, function string, _ []any) error {
			_, err := fmt.Fprintln(g.Stdout, "event calls", strings.TrimPrefix(string(module)+"#"+function, "#"))
			return err
		}, nil)
		g.OnFrame("view.keys", func(systems.Tick) {
			if g.Input.Pressed("stats") {
				g.Render.ShowStats(!g.Render.ShowsStats())
			}
			if g.Input.Pressed("quit") {
				g.Quit()
			}
		})
		_, err := skin.load(g, file)
		return errors.Join(err, g.Input.Bind("quit", "escape"), g.Input.Bind("stats", "f3"))
	})
	return play(c, g, flags)
}
