package ship

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/pack"
)

// A collector reads through an asset server, and so packs only what the game can reach.
type collector struct {
	assets  *asset.Server
	pack    pack.Writer
	home    string   // the place of the game's folder
	exclude []string // the manifest's patterns
	log     io.Writer

	folders map[string]bool // for each place that is packed, whether it is a folder
	files   []string
}

// collect writes a game's pack, and lists the files in it.
func collect(ctx context.Context, to io.Writer, layout cli.Layout, script string, log io.Writer) ([]string, error) {
	home, err := filepath.EvalSymlinks(layout.Dir)
	if err != nil {
		return nil, err
	}
	manifest, err := cli.ReadManifest(os.DirFS(home), home)
	if err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(layout.Folders)), func(name string) bool { return name == "home" })
	if _, onDisk := layout.Folders["home"]; onDisk {
		names = slices.Insert(names, 0, "home")
	}
	placeOf := places(append(slices.Collect(maps.Values(layout.Folders)), home))
	c := &collector{
		assets: asset.New(), pack: pack.NewWriter(to), home: placeOf(home), exclude: manifest.Exclude, log: log, folders: map[string]bool{},
	}
	defer c.assets.Close()
	index := pack.Index{ID: layout.ID, Script: script, Home: c.home}
	err = c.assets.AssignDir("home", home)
	for _, name := range names {
		index.Assigns = append(index.Assigns, pack.Assign{Name: name, Place: placeOf(layout.Folders[name])})
		err = cmp.Or(err, c.assets.AssignDir(name, layout.Folders[name]))
	}
	// Outer folders come first, so that a zip pack is known to be there before an assign into it.
	for _, assign := range slices.SortedStableFunc(slices.Values(index.Assigns), func(a, b pack.Assign) int { return len(a.Place) - len(b.Place) }) {
		if err == nil && !c.withinFile(assign.Place) {
			err = c.folder(ctx, asset.ID(assign.Name+":"), assign.Place, nil)
		}
	}
	if err == nil && manifest.Found() { // a game that embeds its assets may have it beside them
		err = c.file("home:"+cli.ManifestName, path.Join(c.home, cli.ManifestName))
	}
	if err != nil {
		return nil, err
	}
	return c.files, c.pack.Close(index)
}

// places returns a function that names a folder from the nearest one that holds them all.
func places(dirs []string) func(dir string) string {
	split := func(dir string) []string {
		return strings.FieldsFunc(filepath.ToSlash(dir), func(c rune) bool { return c == '/' })
	}
	shared := split(dirs[0])
	for _, dir := range dirs {
		parts, n := split(dir), 0
		for n < min(len(parts), len(shared)) && parts[n] == shared[n] {
			n++
		}
		shared = shared[:n]
	}
	return func(dir string) string { return path.Clean(strings.Join(split(dir)[len(shared):], "/")) }
}

func (c *collector) withinFile(place string) bool {
	for ; place != "."; place = path.Dir(place) {
		if isFolder, packed := c.folders[place]; packed && !isFolder {
			return true
		}
	}
	return false
}

// folder packs a folder. above holds those that led to it, as they are on disk.
func (c *collector) folder(ctx context.Context, id asset.ID, place string, above []string) error {
	if _, packed := c.folders[place]; packed {
		return nil
	}
	dir, _ := c.assets.Path(id) // List tells of a failure
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	if slices.Contains(above, dir) {
		fmt.Fprintf(c.log, "warning: %s is left out: it is a link to a folder that holds it\n", c.assets.Describe(id))
		return nil
	}
	names, err := c.assets.List(id)
	if err != nil || len(above) > 0 && slices.Contains(names, markerName) {
		return err
	}
	c.folders[place] = true
	if err := c.pack.Folder(place); err != nil {
		return err
	}
	tested := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, ".test.") })
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.IsDir() { // a link to one too
			name = strings.TrimSuffix(name, "/") + "/"
		}
		child, at := id+asset.ID(name), path.Join(place, name)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case cli.ForDevelopment(name), tested && name == "screenshots/", c.excluded(at):
		case strings.Contains(name, `\`) || strings.ToValidUTF8(name, "") != name:
			fmt.Fprintf(c.log, "warning: %q is left out: a name must be UTF-8, without a backslash\n", filepath.Join(dir, name))
		case c.assets.Exists(child) != nil:
			fmt.Fprintf(c.log, "warning: left out: %v\n", c.assets.Exists(child))
		case strings.HasSuffix(name, "/"):
			err = c.folder(ctx, child, at, append(slices.Clip(above), dir))
		default:
			err = c.file(child, at)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// excluded matches a pattern with a slash from the game's folder, and any other to the last name.
func (c *collector) excluded(place string) bool {
	fromHome, _ := filepath.Rel(c.home, place) // both are relative
	fromHome = filepath.ToSlash(fromHome)
	return fromHome == cli.PluginFolder || slices.ContainsFunc(c.exclude, func(pattern string) bool {
		name := path.Base(place)
		if pattern = strings.TrimSuffix(pattern, "/"); strings.Contains(pattern, "/") {
			name, pattern = fromHome, path.Join(".", pattern)
		}
		matched, _ := path.Match(pattern, name) // the manifest has checked it
		return matched
	})
}

func (c *collector) file(id asset.ID, place string) error {
	if _, packed := c.folders[place]; packed {
		return nil
	}
	r, err := c.assets.Open(id)
	if err != nil {
		return fmt.Errorf("%w\nTo leave it out, list it under [build] exclude in %s", err, cli.ManifestName)
	}
	defer r.Close()
	var start [4]byte
	if _, err := r.ReadAt(start[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", c.assets.Describe(id), err)
	} else if string(start[:]) == elf.ELFMAG || strings.EqualFold(path.Ext(place), ".exe") {
		return nil // what go build left; a packed program could not be started anyway
	}
	c.folders[place], c.files = false, append(c.files, string(id))
	if err := c.pack.File(place, io.NewSectionReader(r, 0, r.Size())); err != nil {
		return fmt.Errorf("cannot pack %s: %w", c.assets.Describe(id), err)
	}
	return nil
}
