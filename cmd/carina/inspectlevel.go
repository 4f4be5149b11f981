package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/level"
)

// sceneGame returns a game that starts with a scene. Its folder is the nearest
// game's above the file, since a scene names its assets from there.
func sceneGame(file string) (carina.Config, error) {
	if _, err := cli.Stat(file); err != nil {
		return carina.Config{}, err
	}
	home, name := filepath.Dir(file), filepath.Base(file)
	above, err := filepath.Abs(home)
	for dir, within := home, name; err == nil; dir, above = filepath.Join(dir, ".."), filepath.Dir(above) {
		if slices.ContainsFunc([]string{cli.ManifestName, "main.js", "main.ts", "main.go"}, func(sign string) bool {
			_, err := os.Stat(filepath.Join(above, sign))
			return err == nil
		}) {
			home, name = dir, within
			break
		} else if above == filepath.Dir(above) {
			break
		}
		within = filepath.Base(above) + "/" + within
	}
	return carina.Config{Dir: home, Entry: asset.ID("home:" + name)}, err
}

// sceneObject is what inspect prints of an object.
type sceneObject struct {
	Path       string     `json:"path"`
	Class      string     `json:"class"`
	Prefab     asset.ID   `json:"prefab,omitempty"`
	Components []string   `json:"components"`
	Position   [3]float32 `json:"worldPosition"`
}

func inspectLevel(c *cobra.Command, file string, assigns cli.Pairs, asJSON bool) (err error) {
	config, err := sceneGame(file)
	if err != nil {
		return err
	}
	g := carina.New(carina.Config{Mode: carina.Headless, Dir: config.Dir})
	defer func() { err = errors.Join(err, g.Close()) }()
	g.Stdout, g.Log = c.ErrOrStderr(), app.NewLog(c.ErrOrStderr())
	if _, err := locate(g.Assets, file, assigns); err != nil {
		return err
	}
	root, err := g.Levels.Instantiate(config.Entry, level.CurrentPath)
	if err != nil {
		return err
	}
	objects := listObjects(g, root, ".", nil)
	if asJSON {
		return json.NewEncoder(c.OutOrStdout()).Encode(map[string]any{"objects": objects})
	}
	return printLevel(c.OutOrStdout(), objects)
}

func listObjects(g *carina.Game, e ecs.Entity, path string, objects []sceneObject) []sceneObject {
	at := g.Scene.WorldOf(e).Translation()
	o := sceneObject{path, g.Registry.ClassOf(e).Name, g.Levels.Source(e), []string{}, [3]float32{at.X, at.Y, at.Z}}
	for _, t := range g.Registry.TypesOf(e) {
		o.Components = append(o.Components, t.Name)
	}
	slices.Sort(o.Components)
	objects = append(objects, o)
	for child := range g.World.Children(e) {
		name := cmp.Or(g.Registry.Name(child), "(unnamed)")
		objects = listObjects(g, child, strings.TrimPrefix(path+"/", "./")+name, objects)
	}
	return objects
}

func printLevel(w io.Writer, objects []sceneObject) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "path\tclass\tworld position\tcomponents\tprefab")
	for _, o := range objects {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", o.Path, o.Class, formatPoint(o.Position), strings.Join(o.Components, " "), cmp.Or(o.Prefab, "-"))
	}
	return table.Flush()
}
