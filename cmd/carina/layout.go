package main

import (
	"cmp"
	"embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/suggest"
)

func isLayout(file string) bool {
	return slices.Contains([]string{".layout", ".xml"}, strings.ToLower(filepath.Ext(file)))
}

// skinFlags say what a layout does not: its skin, its default font and its dialect.
type skinFlags struct {
	files   []string
	font    string
	dialect gui.Dialect
}

func (s *skinFlags) define(flags *flag.FlagSet) *flag.FlagSet {
	flags.Func("load", "load a scheme, looknfeel, imageset or font `FILE` before a layout (repeatable)", func(file string) error {
		s.files = append(s.files, file)
		return nil
	})
	flags.StringVar(&s.font, "font", "", "give a layout the default font `NAME` (default: one of the loaded skin)")
	flags.Func("dialect", "read a layout without a version as CEGUI `VERSION` does: 0.6 (default) or 0.7", func(version string) error {
		dialect, ok := map[string]gui.Dialect{"0.5": gui.Dialect06, "0.6": gui.Dialect06, "0.7": gui.Dialect07, "0.8": gui.Dialect07}[version]
		if !ok {
			return errors.New("expected 0.6 or 0.7")
		}
		s.dialect = dialect
		return nil
	})
	return flags
}

// layoutGame returns a game that runs nothing, but has the files of the one that a layout lies in.
func layoutGame(file string, config carina.Config) (*carina.Game, error) {
	config.Title, config.Assets = filepath.Base(file), embed.FS{}
	g := carina.New(config)
	if _, err := os.Stat(file); err != nil { // it may start with an assign
		return g, nil
	}
	_, err := adoptHome(g, file)
	return g, err
}

// load loads the skin, and then the layout.
func (s *skinFlags) load(g *carina.Game, file string) (gui.Widget, error) {
	id, err := cli.NameFile(g.Assets, file)
	if err == nil {
		err = g.Assets.Exists(id)
	}
	if err != nil {
		return gui.Widget{}, err
	}
	near := &neighbourhood{assets: g.Assets, layout: id}
	if path, err := g.Assets.Path(id); err == nil && filepath.IsAbs(path) {
		if err := near.reach(g.Assets.Describe(id)); err != nil {
			return gui.Widget{}, err
		}
	}
	g.GUI.SetDialect(s.dialect)
	if err := s.loadSkin(g.GUI, near); err != nil {
		return gui.Widget{}, err
	}
	return g.GUI.LoadAt(id, "layout")
}

func (s *skinFlags) loadSkin(p *gui.Plugin, near *neighbourhood) error {
	var ids []asset.ID
	for _, file := range s.files {
		id, err := near.find(file)
		if err != nil {
			return err
		}
		ids = append(ids, id)
	}
	if len(ids) == 0 {
		ids = cli.SchemesFor(near.assets, near.layout, near.files(), p.Types())
	}
	font := s.font
	for _, id := range ids {
		before := p.Fonts()
		if err := p.LoadSkin(id); err != nil {
			return err
		}
		font = cmp.Or(font, cmp.Or(slices.DeleteFunc(p.Fonts(), func(name string) bool { return slices.Contains(before, name) })...))
	}
	if font != "" && !slices.Contains(p.Fonts(), font) {
		if id, err := near.find(font + ".font"); err == nil {
			if err := p.LoadSkin(id); err != nil {
				return err
			}
		}
	}
	if err := p.SetDefaultFont(font); err != nil {
		return fmt.Errorf("--font: %w", err)
	}
	return nil
}

// skinFolders are those in which CEGUI's programs keep their files, side by side.
var skinFolders = []string{"schemes", "looknfeel", "imagesets", "fonts", "layouts"}

// neighbourhood is the files around a layout.
type neighbourhood struct {
	assets  *asset.Server
	layout  asset.ID
	assigns int
}

// assign makes a folder's files readable, and returns what their names start with.
func (n *neighbourhood) assign(dir string) (string, error) {
	n.assigns++
	name := fmt.Sprint("skin", n.assigns, ":")
	return name, n.assets.AssignDir(name, dir)
}

// reach makes the skin folders that lie next to a file's own readable.
func (n *neighbourhood) reach(file string) error {
	for _, folder := range skinFolders {
		if dir := filepath.Join(filepath.Dir(file), "..", folder); isFolder(dir) {
			if _, err := n.assign(dir); err != nil {
				return err
			}
		}
	}
	return nil
}

// files lists those beside the layout, and then those in the skin folders.
func (n *neighbourhood) files() (ids []asset.ID) {
	places := []string{"."}
	for _, folder := range skinFolders {
		places = append(places, "../"+folder, folder)
	}
	for _, place := range places {
		names, _ := n.assets.List(n.layout.Relative(place)) // most are not there
		for _, name := range names {
			ids = append(ids, n.layout.Relative(place+"/"+name))
		}
	}
	return ids
}

// find looks for a file of the command line by its path or its assign, and then around the layout.
func (n *neighbourhood) find(file string) (asset.ID, error) {
	if info, err := os.Stat(file); err == nil && !info.IsDir() {
		prefix, err := n.assign(filepath.Dir(file))
		return asset.ID(prefix + filepath.Base(file)), errors.Join(err, n.reach(file))
	}
	if strings.Contains(file, ":") {
		return asset.ID(file), nil
	}
	if id := n.layout.Relative(file); n.assets.Exists(id) == nil {
		return id, nil
	}
	var names []string
	for _, id := range n.files() {
		name := filepath.Base(n.assets.Describe(id))
		if names = append(names, name); strings.EqualFold(name, file) {
			return id, nil
		}
	}
	return "", fmt.Errorf("--load %s: there is no such file here, beside the layout, or in a folder %s next to the layout's%s",
		file, strings.Join(skinFolders[:3], ", ")+" or fonts", suggest.Hint(file, names))
}
