package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/datafile"
	"github.com/carina-engine/carina/internal/suggest"
)

const (
	// ManifestName is the name of the file that describes a game.
	ManifestName    = "game.toml"
	manifestVersion = 1
	// The TOML parser recurses on nesting, which this size keeps harmless.
	largestManifest = 1 << 20
)

// Manifest is a game.toml; docs/command-line.md describes it.
type Manifest struct {
	ID, Title, Entry string
	Window           struct {
		Width, Height       int
		Icon                string
		Fullscreen, NoVSync bool
	}
	NoConsole  bool
	Assigns    map[string]string
	Exclude    []string // patterns of the files that are not shipped
	renderPath string

	file, dir string // dir is empty if the file is embedded
	source    []byte
}

// ReadManifest reads the game.toml in a folder on disk, or else in an embedded
// one. It returns an empty Manifest if there is none.
func ReadManifest(files fs.FS, dir string) (Manifest, error) {
	file := filepath.Join(dir, ManifestName)
	info, err := fs.Stat(files, ManifestName)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Manifest{}, nil
	case err == nil && (!info.Mode().IsRegular() || info.Size() > largestManifest):
		return Manifest{}, fmt.Errorf("%s: must be a plain file of at most 1 MiB", file)
	}
	data, err := fs.ReadFile(files, ManifestName)
	if err != nil {
		return Manifest{}, fmt.Errorf("%s: %w", file, cmp.Or(errors.Unwrap(err), err))
	}
	m, err := parseManifest(file, data)
	m.dir = dir
	return m, err
}

// Found reports whether there was such a file.
func (m *Manifest) Found() bool { return m.file != "" }

// Apply makes the assigns and binds the actions.
func (m *Manifest) Apply(assets *asset.Server, define func(inputMap map[string]any) error) error {
	for _, name := range slices.Sorted(maps.Keys(m.Assigns)) {
		var err error
		switch target := m.Assigns[name]; {
		case filepath.IsAbs(target):
			err = assets.AssignDir(name, target)
		case strings.Contains(target, ":"):
			err = assets.AssignAlias(name, asset.ID(target))
		case m.dir == "":
			err = assets.AssignAlias(name, asset.ID("home:"+path.Clean(target)))
		default:
			err = assets.AssignDir(name, filepath.Join(m.dir, target))
		}
		if err != nil {
			return m.errorAt(err, "assigns", name)
		}
	}
	file, err := datafile.Parse(m.source, manifestVersion)
	if err != nil {
		return fmt.Errorf("%s: %w", m.file, err)
	}
	if inputMap, given := file.Top["input"].(map[string]any); given {
		if err := file.Locate(datafile.At(define(inputMap), "input")); err != nil {
			return fmt.Errorf("%s:%s", m.file, strings.TrimPrefix(err.Error(), "line "))
		}
	}
	return nil
}

// ChooseRenderPath gives set the render path, if the file names one.
func (m *Manifest) ChooseRenderPath(set func(name string) error) error {
	if m.renderPath == "" {
		return nil
	}
	if err := set(m.renderPath); err != nil {
		return m.errorAt(err, "render", "path")
	}
	return nil
}

func parseManifest(file string, data []byte) (m Manifest, err error) {
	m = Manifest{file: file, Assigns: map[string]string{}}
	var top map[string]any
	if top, m.source, err = datafile.Decode(data); err != nil {
		if located, ok := strings.CutPrefix(err.Error(), "line "); ok {
			return m, fmt.Errorf("%s:%s", file, located)
		}
		return m, fmt.Errorf("%s: %w", file, err)
	}
	// The version comes first: a newer file may have keys that are unknown here.
	if v, given := top["version"]; given && v != int64(manifestVersion) {
		return m, m.errorAt(fmt.Errorf("this carina reads version %d, not %v", manifestVersion, v), "version")
	}
	return m, m.table(top, nil, readers{
		"version": unread,
		"id":      m.text(&m.ID), "title": m.text(&m.Title), "entry": m.text(&m.Entry),
		"console": m.flag(&m.NoConsole, false),
		"window": func(v any, key []string) error {
			return m.table(v, key, readers{
				"width": m.side(&m.Window.Width), "height": m.side(&m.Window.Height), "icon": m.text(&m.Window.Icon),
				"fullscreen": m.flag(&m.Window.Fullscreen, true), "vsync": m.flag(&m.Window.NoVSync, false),
			})
		},
		"render":  func(v any, key []string) error { return m.table(v, key, readers{"path": m.text(&m.renderPath)}) },
		"build":   func(v any, key []string) error { return m.table(v, key, readers{"exclude": m.exclude}) },
		"assigns": func(v any, key []string) error { return m.table(v, key, readers{anyKey: m.assign}) },
		"input":   func(v any, key []string) error { return m.table(v, key, readers{anyKey: unread}) },
	})
}

// A reader takes the value at a key. anyKey stands for all keys of a table.
type (
	reader  = func(value any, key []string) error
	readers map[string]reader
)

const anyKey = "*"

func (m *Manifest) table(value any, key []string, known readers) error {
	table, ok := value.(map[string]any)
	if !ok {
		return m.errorAt(fmt.Errorf("expected a table, such as [%s]", key[0]), key...)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		read, full := known[anyKey], append(slices.Clip(key), name)
		if read == nil {
			read = known[name]
		}
		if read == nil {
			return m.errorAt(fmt.Errorf("unknown key%s", suggest.Hint(name, slices.Collect(maps.Keys(known)))), full...)
		}
		if err := read(table[name], full); err != nil {
			return err
		}
	}
	return nil
}

func (m *Manifest) text(into *string) reader {
	return func(value any, key []string) error {
		var ok bool
		if *into, ok = value.(string); !ok {
			return m.errorAt(errors.New("expected text in quotes"), key...)
		}
		return nil
	}
}

// flag notes whether the value is the given one.
func (m *Manifest) flag(into *bool, when bool) reader {
	return func(value any, key []string) error {
		on, ok := value.(bool)
		if *into = on == when; !ok {
			return m.errorAt(errors.New("expected true or false"), key...)
		}
		return nil
	}
}

func (m *Manifest) side(into *int) reader {
	return func(value any, key []string) error {
		n, _ := value.(int64)
		if *into = int(n); n < 1 || n > MaxSide {
			return m.errorAt(fmt.Errorf("expected a whole number from 1 to %d", MaxSide), key...)
		}
		return nil
	}
}

func (m *Manifest) assign(value any, key []string) error {
	var target string
	err := m.text(&target)(value, key)
	m.Assigns[key[1]] = target
	return err
}

func (m *Manifest) exclude(value any, key []string) error {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	for _, item := range items {
		pattern, ok := item.(string)
		if _, err := path.Match(pattern, ""); !ok || err != nil {
			return m.errorAt(fmt.Errorf(`expected patterns such as ["tools", "*.blend"], and %v is none`, item), key...)
		}
		m.Exclude = append(m.Exclude, pattern)
	}
	return nil
}

func unread(any, []string) error { return nil }

// errorAt puts the file, line and key before an error.
func (m *Manifest) errorAt(err error, key ...string) error {
	place := make([]any, len(key))
	for i, part := range key {
		place[i] = part
	}
	return fmt.Errorf("%s:%d: %s: %w", m.file, datafile.Line(m.source, place...), strings.Join(key, "."), err)
}
