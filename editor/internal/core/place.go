package core

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/registry"
)

// fileKinds has the words that a file tag may use in place of endings.
var fileKinds = map[string][]string{
	"picture": {".png", ".jpg", ".jpeg", ".dds", ".tga", ".bmp"},
	"model":   {".glb", ".gltf", ".obj", ".n3d2", ".nvx2"},
	"sound":   {".wav", ".ogg", ".oga", ".mp3", ".flac"},
	"film":    {".mp4", ".m4v", ".mov", ".webm", ".mkv", ".ogv", ".avi"},
	"font":    {".ttf", ".otf", ".ttc", ".woff"},
	"script":  {".js", ".ts", ".mjs", ".mts"},
}

var endingInDoc = regexp.MustCompile(`[ *"]((?:\.[a-z][a-z0-9]*)+)`)

// Extensions returns the endings of the files that a member of type [asset.ID] takes:
// those of its file tag, or else those that its documentation names. It returns nil if
// neither says.
func (c *Core) Extensions(m *registry.Member) (endings []string) {
	for _, word := range registryx.Files(m) {
		if kind, known := fileKinds[word]; known {
			endings = append(endings, kind...)
		} else {
			endings = append(endings, strings.ToLower(word))
		}
	}
	if endings == nil && m.Type == reflect.TypeFor[asset.ID]() {
		for _, match := range endingInDoc.FindAllStringSubmatch(m.Doc, -1) {
			endings = append(endings, match[1])
		}
	}
	return endings
}

// taker is a class with a member that takes a kind of file.
type taker struct {
	class  string
	member *registry.Member
	rank   int
}

// takers lists the classes for a file. Those with the longest ending come first, then
// those whose source it is, then those that were registered first.
func (c *Core) takers(file asset.ID) (all []taker) {
	name := strings.ToLower(path.Base(string(file)))
	for _, class := range c.Registry.Classes() {
		t := registryx.TypeNamed(c.Registry, class.Name)
		if t == nil || class.Local || name == "game.toml" {
			continue
		}
		for _, m := range t.Members() {
			for _, ending := range c.Extensions(m) {
				if rank := 2 * len(ending); strings.HasSuffix(name, ending) && registryx.Stored(m) && m.Type.Kind() == reflect.String {
					if m.Name == "source" {
						rank++
					}
					all = append(all, taker{class.Name, m, rank})
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b taker) int { return b.rank - a.rank })
	return all
}

// CanPlace reports whether [Core.Place] knows what to make of a file, by its name.
func (c *Core) CanPlace(file asset.ID) bool {
	importer, _ := byEnding(c.importers, file)
	return importer != nil || level.IsScene(string(file)) || len(c.takers(file)) > 0
}

func stem(file asset.ID) string {
	name := path.Base(strings.ReplaceAll(string(file), ":", "/"))
	before, _, _ := strings.Cut(name, ".")
	return cmp.Or(before, name)
}

// Place adds an object for a file at a point in world space: an instance of a prefab,
// what an importer makes, or an object of the class that has a member for such files.
func (c *Core) Place(file asset.ID, parent ecs.Entity, point geom.Vec3) (ecs.Entity, error) {
	return c.add("Place "+path.Base(string(file)), parent, func(parent ecs.Entity) (ecs.Entity, error) {
		e, err := c.objectFor(file, parent)
		if above := c.Scene.WorldOf(parent); err == nil && c.Scene.Transforms.Has(e) && above.Determinant() != 0 {
			local := above.Inverse().Point(point)
			err = c.Registry.Add(e, "Transform", map[string]any{"position": local})
		}
		return e, err
	})
}

func (c *Core) objectFor(file asset.ID, parent ecs.Entity) (ecs.Entity, error) {
	if importer, _ := byEnding(c.importers, file); importer != nil {
		return c.imported(importer, file, parent)
	} else if level.IsScene(string(file)) {
		e, err := c.Levels.InstantiateUnder(file, parent, c.freeName(stem(file), parent))
		return e, cmp.Or(err, c.checkAcyclic(e))
	}
	var first error
	for _, t := range c.takers(file) {
		e, err := c.makeUnder(parent, stem(file), func(at string) (ecs.Entity, error) {
			return c.Registry.Create(t.class, at, map[string]any{t.member.Owner.Name: map[string]any{t.member.Name: string(file)}})
		})
		if first = cmp.Or(first, err); err == nil {
			return e, nil
		}
	}
	return ecs.Entity{}, cmp.Or(first, fmt.Errorf("no class and no importer takes %s", file))
}

// Importer fills an empty node with what a file describes.
type Importer func(file asset.ID, root ecs.Entity) error

// SetImporter says how the files with an ending are imported; with nil, they are not.
// It returns the importer that it replaces.
func (c *Core) SetImporter(ending string, importer Importer) (old Importer) {
	ending = strings.ToLower(ending)
	if old, c.importers[ending] = c.importers[ending], importer; importer == nil {
		delete(c.importers, ending)
	}
	return old
}

// importedSuffix is added to a file's name for the prefab that its importer makes.
const importedSuffix = level.Extension

// CanImport reports whether a plugin imports a file, by its name.
func (c *Core) CanImport(file asset.ID) bool {
	importer, _ := byEnding(c.importers, file)
	return importer != nil
}

// Import is [Core.Place] at the origin, except that a file which the scene has instances of
// only brings those up to date.
func (c *Core) Import(file asset.ID) (root ecs.Entity, err error) {
	if importer, _ := byEnding(c.importers, file); importer == nil {
		return root, c.shown(fmt.Errorf("no plugin imports %s", file))
	}
	prefab := c.FileID(string(file)) + importedSuffix
	c.walk(c.Root(), func(e ecs.Entity) bool {
		if root.IsZero() && c.Levels.Source(e) == prefab {
			root = e
		}
		return root.IsZero()
	})
	err = c.Change("Import "+path.Base(string(file)), func() error {
		made, err := c.Place(file, ecs.Entity{}, geom.Vec3{})
		if root.IsZero() {
			root = made
		} else if err == nil {
			c.World.Destroy(made)
			c.Select(root)
		}
		return err
	})
	return root, err
}

// imported runs an importer, and leaves its work as an instance of a prefab beside the file.
func (c *Core) imported(importer Importer, file asset.ID, parent ecs.Entity) (ecs.Entity, error) {
	if c.mode != Editing {
		return ecs.Entity{}, errors.New("stop the game to import a file")
	}
	// At the origin and with a path, whatever the parent is.
	root, err := c.Create("Node", ecs.Entity{})
	if err == nil {
		err = importer(file, root)
	}
	if err == nil {
		err = c.SavePrefab(root, c.FileID(string(file))+importedSuffix)
	}
	if err == nil {
		err = c.Registry.Rename(root, c.freeName(stem(file), parent, c.Root()))
	}
	if err == nil && parent != c.Root() {
		err = c.Registry.SetParent(root, parent)
	}
	return root, err
}
