package soak

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Copy copies a game's files into a folder, without the hidden ones and
// node_modules.
func Copy(to string, game fs.FS) error {
	return fs.WalkDir(game, ".", func(name string, entry fs.DirEntry, err error) error {
		switch skipped := name != "." && (strings.HasPrefix(path.Base(name), ".") || path.Base(name) == "node_modules"); {
		case err != nil:
			return err
		case skipped && entry.IsDir():
			return fs.SkipDir
		case skipped:
			return nil
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o700)
		}
		data, err := fs.ReadFile(game, name)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), data, 0o600)
	})
}

// One more line end makes no difference to these kinds of file.
var (
	scriptFiles = []string{".js", ".mjs", ".ts", ".mts"}
	otherFiles  = []string{".json", ".layout", ".xml", ".scheme", ".looknfeel", ".glsl", ".gltf", ".obj"}
)

// reload saves a script and another of the game's files anew, as an editor would.
func (s *Soak) reload() error {
	var scripts, others []string
	err := filepath.WalkDir(s.Home, func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains(scriptFiles, path.Ext(name)) {
			scripts = append(scripts, name)
		} else if slices.Contains(otherFiles, path.Ext(name)) {
			others = append(others, name)
		}
		return err
	})
	for _, names := range [][]string{scripts, others} {
		if err != nil || len(names) == 0 {
			continue
		}
		name := names[s.random.IntN(len(names))]
		var data []byte
		if data, err = os.ReadFile(name); err == nil {
			err = os.WriteFile(name, append(data, '\n'), 0o600)
		}
	}
	if err != nil {
		return err
	}
	s.reloaded++
	s.App.Assets.Refresh()
	if err := s.frame(s.App.Systems.TickRate()); err != nil {
		return err
	}
	return s.Scripts.Reload()
}
