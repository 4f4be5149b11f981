package asset

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	shipped "github.com/carina-engine/carina/internal/pack"
	"github.com/carina-engine/carina/internal/suggest"
)

var (
	errNoName   = errors.New("no file is named")
	errNoFolder = errors.New("is not a folder or a .zip pack")
	errAbsolute = errors.New("an absolute path lies outside the game's files; give its folder an assign with --assign or in game.toml")
)

// location is where an ID leads, by its letters alone.
type location struct {
	*mount
	name     string // within the mount
	misspelt bool   // it took a change of letter case or of slashes
}

// file tells files apart, whatever they are called.
type file struct {
	in   *mount // nil on disk
	name string // absolute on disk
}

func (l location) file() file {
	if l.files != nil {
		return file{l.mount, l.name}
	}
	return file{name: filepath.Join(l.dir(), filepath.FromSlash(l.name))}
}

func (s *Server) locate(id ID) (location, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.follow(id)
}

// follow is locate for a caller that holds the lock.
func (s *Server) follow(id ID) (location, error) {
	switch {
	case id == "":
		return location{}, errNoName
	case len(id) > longestName:
		return location{}, fmt.Errorf("%.60s...: the name is over the limit of %d bytes", id, longestName)
	case absolute(string(id)):
		return location{}, fmt.Errorf("%s: %w", id, errAbsolute)
	}
	assign, name := id.split()
	misspelt := false
	for range len(s.assigns) + 1 {
		to, ok := s.assigns[assign]
		if !ok {
			names := slices.Sorted(maps.Keys(s.assigns))
			i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, assign) })
			if i < 0 {
				return location{}, fmt.Errorf("%s: there is no assign %q%s", id, assign, suggest.Hint(assign, names))
			}
			to, misspelt = s.assigns[names[i]], true
		}
		misspelt = misspelt || strings.Contains(name, `\`)
		name = path.Join(".", slashed(name))
		if to.mount != nil {
			l, ok := s.within(to.mount, name)
			if !ok {
				return l, fmt.Errorf("%s: lies outside the folder of %q and of every other assign; give its folder an assign", id, assign+":")
			}
			l.misspelt = l.misspelt || misspelt
			return l, nil
		}
		var folder string
		assign, folder = to.alias.split()
		name = folder + "/" + name
	}
	return location{}, fmt.Errorf("%s: the assign %q leads back to itself", id, assign)
}

// within finds where a clean name leads from m. One that climbs out of m must
// come down in an assigned folder.
func (s *Server) within(m *mount, name string) (location, bool) {
	l := location{mount: m, name: name}
	if from, ok := m.files.(shipped.Folder); ok {
		return s.withinShipped(from, name)
	}
	if name != ".." && !strings.HasPrefix(name, "../") {
		return l, true
	} else if m.files != nil {
		return l, false
	}
	if l, ok := s.landing(l.file().name, exactly); ok {
		return l, true
	}
	l, ok := s.landing(l.file().name, strings.EqualFold)
	l.misspelt = true
	return l, ok
}

// withinShipped is within for the folders in a shipped game's program. They lie to
// each other as they did on disk, so a file has the same name as it had there.
func (s *Server) withinShipped(from shipped.Folder, name string) (location, bool) {
	for _, m := range s.mounts {
		if folder, ok := m.files.(shipped.Folder); ok {
			if name, ok := from.Reach(name, folder); ok {
				return location{mount: m, name: name}, true
			}
		}
	}
	return location{}, false
}

func exactly(a, b string) bool { return a == b }

// landing finds the earliest assigned folder that holds an absolute path.
func (s *Server) landing(at string, same func(a, b string) bool) (location, bool) {
	for _, m := range s.mounts {
		if name, ok := m.holds(at, same); ok && !m.private() {
			return location{mount: m, name: name}, true
		}
	}
	return location{}, false
}

func (m *mount) holds(at string, same func(a, b string) bool) (name string, ok bool) {
	if m.files != nil {
		return "", false
	}
	dir := strings.TrimSuffix(m.dir(), string(filepath.Separator))
	if len(at) < len(dir) || !same(at[:len(dir)], dir) || len(at) > len(dir) && at[len(dir)] != filepath.Separator {
		return "", false
	}
	return path.Join(".", filepath.ToSlash(at[len(dir):])), true
}

// spell returns a file's name under the earliest assign that holds it.
func (s *Server) spell(f file) ID {
	if f.in != nil {
		return ID(f.in.assign + ":" + f.name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if l, ok := s.landing(f.name, exactly); ok {
		return ID(l.assign + ":" + l.name)
	}
	for _, m := range s.mounts {
		if name, ok := m.holds(f.name, exactly); ok {
			return ID(m.assign + ":" + name)
		}
	}
	return ID(f.name) // its assign has just been changed
}

// identify returns the file that a name means, and asks the disk only once for
// one that exists.
func (s *Server) identify(id ID) (file, error) {
	s.mu.Lock()
	f, ok := s.known[id]
	epoch := s.epoch
	s.mu.Unlock()
	if ok {
		return f, nil
	}
	l, err := s.locate(id)
	if err != nil {
		return file{}, err
	}
	h, err := s.find(id, l, false)
	if h.close(); err != nil {
		return l.file(), nil // reading it will say why
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if epoch == s.epoch {
		s.known[id] = h.file
	}
	return h.file, nil
}
