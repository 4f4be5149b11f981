package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/cli"
)

// layoutFacts is what inspect prints of a layout. A rectangle is x, y, width and height.
type layoutFacts struct {
	Display     [2]int                `json:"display"`
	Windows     map[string][4]float32 `json:"windows"`
	AutoWindows map[string][4]float32 `json:"autoWindows"`
	Hidden      []string              `json:"hidden"`
}

func inspectLayout(c *cobra.Command, file string, skin *skinFlags, size cli.Size, assigns cli.Pairs, asJSON bool) (err error) {
	g, err := layoutGame(file, carina.Config{Mode: carina.Headless, Width: size.Width, Height: size.Height})
	defer func() { err = errors.Join(err, g.Close()) }()
	g.Stdout, g.Log = c.ErrOrStderr(), app.NewLog(c.ErrOrStderr())
	if err = errors.Join(err, assigns.Assign(g.Assets)); err != nil {
		return err
	}
	if err := g.Open(); err != nil {
		return err
	}
	root, err := skin.load(g, file)
	if err != nil {
		return err
	}
	all := root.Inspect()
	if !asJSON {
		return printWindows(c.OutOrStdout(), all)
	}
	facts := layoutFacts{[2]int{size.Width, size.Height}, map[string][4]float32{}, map[string][4]float32{}, []string{}}
	for _, w := range all {
		if w.Part {
			facts.AutoWindows[w.Name] = rectOf(w)
		} else if facts.Windows[w.Name] = rectOf(w); !w.Showing {
			facts.Hidden = append(facts.Hidden, w.Name)
		}
	}
	return json.NewEncoder(c.OutOrStdout()).Encode(facts)
}

func rectOf(w gui.Placement) [4]float32 {
	return [4]float32{w.Rect.X, w.Rect.Y, w.Rect.Width, w.Rect.Height}
}

func printWindows(out io.Writer, all []gui.Placement) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "window\ttype\tx\ty\twidth\theight\tshows")
	for _, w := range all {
		if r := rectOf(w); !w.Part {
			fmt.Fprintf(table, "%s\t%s\t%.6g\t%.6g\t%.6g\t%.6g\t%t\n", w.Name, w.Type, r[0], r[1], r[2], r[3], w.Showing)
		}
	}
	return table.Flush()
}
