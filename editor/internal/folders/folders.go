// Package folders lists a game's files as the editor shows them: without what is hidden or generated.
package folders

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
)

// MaxFiles is the most that [All] returns.
const MaxFiles = 100_000

// Home is the game's folder. The IDs of the files in it have no assign.
const Home asset.ID = "home:"

// An Entry is a file or a folder. A folder's ID ends in a slash or a colon.
type Entry struct {
	ID     asset.ID
	Name   string
	Folder bool
}

// Roots returns the game's folder, and then the assigned ones that lie outside it.
func Roots(assets *asset.Server) []Entry {
	assigns := assets.Assigns()
	roots := []Entry{{ID: Home, Name: string(Home), Folder: true}}
	for _, name := range slices.Sorted(maps.Keys(assigns)) {
		within, err := filepath.Rel(assigns["home"], assigns[name])
		if !filepath.IsAbs(assigns[name]) || err == nil && filepath.IsLocal(within) || IsPrivate(name) {
			continue
		}
		roots = append(roots, Entry{ID: asset.ID(name + ":"), Name: name + ":", Folder: true})
	}
	return roots
}

// IsPrivate reports whether an assign belongs to this machine or this run, and holds none of the game's files.
func IsPrivate(assign string) bool {
	return slices.Contains([]string{"user", "temp", "bin"}, strings.ToLower(assign))
}

// In returns the ID of a name in a folder.
func In(folder asset.ID, name string) asset.ID {
	return asset.ID(strings.TrimPrefix(string(folder), string(Home)) + name)
}

// Split returns the folder that a file or a folder is in, and its name.
func Split(file asset.ID) (folder asset.ID, name string) {
	whole := strings.TrimSuffix(string(file), "/")
	at := strings.LastIndexAny(whole, ":/") + 1
	return cmp.Or(file[:at], Home), whole[at:]
}

// List returns a folder's folders and then its files, each in alphabetical order.
func List(assets *asset.Server, folder asset.ID) ([]Entry, error) {
	names, err := assets.List(folder)
	var entries []Entry
	for _, name := range names {
		if bare, isFolder := strings.CutSuffix(name, "/"); !skipped(folder, name) {
			entries = append(entries, Entry{ID: In(folder, name), Name: bare, Folder: isFolder})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		if a.Folder == b.Folder {
			return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
		} else if a.Folder {
			return -1
		}
		return 1
	})
	return entries, err
}

func skipped(folder asset.ID, name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || name == "node_modules/" ||
		folder == Home && slices.Contains([]string{"dist/", "build/", "vendor/", "carina.d.ts"}, name)
}

// All returns the files in and below the roots that end in one of some extensions, or
// all without any. A folder that links lead to more than once is read once.
func All(assets *asset.Server, extensions ...string) (files []asset.ID) {
	seen := map[string]bool{}
	for waiting := Roots(assets); len(waiting) > 0; waiting = waiting[1:] {
		if dir := Dir(assets, waiting[0].ID); seen[dir] {
			continue
		} else if dir != "" {
			seen[dir] = true
		}
		entries, _ := List(assets, waiting[0].ID) // one that cannot be read offers nothing
		for _, e := range entries {
			if e.Folder {
				waiting = append(waiting, e)
			} else if HasExtension(e.ID, extensions) {
				if files = append(files, e.ID); len(files) == MaxFiles {
					return files
				}
			}
		}
	}
	return files
}

// Dir returns where a folder is on disk, after all links, or "" if it is not.
func Dir(assets *asset.Server, folder asset.ID) string {
	dir, err := assets.Path(folder)
	if err != nil || !filepath.IsAbs(dir) {
		return ""
	}
	dir, _ = filepath.EvalSymlinks(dir) // it is empty after an error
	return dir
}

// HasExtension reports whether a name ends in one of some extensions, in any letter case, or none is given.
func HasExtension(file asset.ID, extensions []string) bool {
	name := strings.ToLower(string(file))
	return len(extensions) == 0 || slices.ContainsFunc(extensions, func(e string) bool { return strings.HasSuffix(name, strings.ToLower(e)) })
}

// binary has the endings of the files that are not written as text.
var binary = strings.Fields(`.glb .gltf .obj .bin .nvx2 .nax2 .png .jpg .jpeg .bmp .tga .dds .hdr .gif .webp .wav .ogg .mp3 .flac
	.webm .mp4 .ttf .otf .ttc .woff .zip .exe .blend .fbx .psd`)

// IsText reports whether a file is, by its name, one to open in the editor.
func IsText(file asset.ID) bool { return !HasExtension(file, binary) }
