package save

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Info describes a save.
type Info struct {
	Slot     string         // the slot's name
	Time     int64          // when it was saved, in milliseconds since 1970
	Tick     uint64         // the last tick before it
	Seconds  float64        // the game time that had passed
	Version  int            // the game's version of its data
	Size     int64          // the file's size in bytes
	Meta     map[string]any // the values that were given with it
	Previous bool           // whether the save before it can be found as SLOT.previous
	Problem  string         // why it cannot be loaded, as far as its header shows; else empty
}

func (h *header) info(slot string) Info {
	info := Info{Slot: slot, Time: h.Time, Tick: h.Tick, Seconds: h.Seconds, Version: h.Version, Size: int64(h.length) + h.Stored, Meta: h.Meta}
	if info.Meta == nil {
		info.Meta = map[string]any{}
	}
	return info
}

// Inspect describes the save in a file, and names its game. It tests the
// checksums, and needs no game.
func Inspect(path string) (game string, info Info, err error) {
	var h header
	file, err := readFile(path)
	if err == nil {
		h, err = verify(file)
	}
	if err != nil {
		return "", info, fmt.Errorf("%s: %w", path, err)
	}
	return h.Game, h.info(strings.TrimSuffix(filepath.Base(path), extension)), nil
}

// place is where a save is.
type place struct {
	name, path string
	slot       bool
}

var (
	slotPattern = regexp.MustCompile(`^[\pL\pN_]([\pL\pM\pN_ -]{0,46}[\pL\pM\pN_])?$`)
	// Windows takes these for devices, whatever their extension.
	devicePattern = regexp.MustCompile(`(?i)^(con|prn|aux|nul|(com|lpt)\pN)$`)
)

func (p *Plugin) folder() (string, error) { return p.app.Assets.Path("user:saves") }

// slot finds a slot, which may be the previous one of another unless it is to be
// written.
func (p *Plugin) slot(given string, writing bool) (place, error) {
	name := strings.TrimPrefix(given, "user:")
	base, previous := strings.CutSuffix(name, previousSuffix)
	switch {
	case !slotPattern.MatchString(base):
		return place{}, fmt.Errorf("%.80q cannot name a slot: use up to 48 letters, digits and underscores, with spaces or hyphens between them", given)
	case devicePattern.MatchString(base):
		return place{}, fmt.Errorf("%q cannot name a slot, since Windows keeps that name for a device", given)
	case previous && writing:
		return place{}, fmt.Errorf("%q is kept for the save before the last in %q", given, base)
	}
	folder, err := p.folder()
	return place{name, filepath.Join(folder, name+extension), true}, err
}

// slotOrFile takes for a file whatever has a folder or the extension.
func (p *Plugin) slotOrFile(given string, writing bool) (place, error) {
	if !strings.HasPrefix(given, "user:") && (strings.ContainsAny(given, `/\`) || strings.HasSuffix(given, extension)) {
		return place{given, given, false}, nil
	}
	return p.slot(given, writing)
}

// ask puts a question to the disk, once the saves under way are on it. A replay
// gets the answer that was recorded.
func ask[T any](p *Plugin, question string, read func() (T, error)) (answer T, err error) {
	data, err := p.journal.Sample("saves."+question, func() ([]byte, error) {
		p.await()
		answer, err := read()
		if err != nil {
			return nil, err
		}
		return json.Marshal(answer)
	})
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	return answer, err
}

// List describes the slots, newest first, from their headers alone. A save that
// cannot be loaded is listed with its problem.
func (p *Plugin) List() ([]Info, error) { return ask(p, "list", p.list) }

func (p *Plugin) list() ([]Info, error) {
	folder, err := p.folder()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	list := []Info{}
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), extension)
		at, err := p.slot(name, true)
		if !ok || err != nil || at.name != name {
			continue
		}
		h, size, err := peek(at.path)
		info := h.info(name)
		if err = cmp.Or(err, p.accept(&h)); err != nil {
			info.Problem = err.Error()
		}
		_, _, err = peek(previousOf(at.path))
		info.Size, info.Previous = size, err == nil
		list = append(list, info)
	}
	slices.SortStableFunc(list, func(a, b Info) int { return cmp.Compare(b.Time, a.Time) })
	return list, nil
}

// Exists reports whether a slot holds a file.
func (p *Plugin) Exists(slot string) (bool, error) {
	return ask(p, "exists:"+slot, func() (bool, error) {
		at, err := p.slot(slot, false)
		if err != nil {
			return false, err
		}
		_, err = os.Lstat(at.path)
		return err == nil, nil
	})
}

// Remove deletes a slot's save and its previous one, if they are there.
func (p *Plugin) Remove(slot string) error {
	_, err := ask(p, "remove:"+slot, func() (bool, error) {
		at, err := p.slot(slot, false)
		if err != nil || p.journal.Playing() {
			return false, err
		}
		for _, path := range [...]string{previousOf(at.path), at.path} {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return false, fmt.Errorf("cannot remove %q: %w", at.name, cause(err))
			}
		}
		return true, nil
	})
	return err
}
