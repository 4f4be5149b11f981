package loader

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/carina-engine/carina/asset"
)

// follow reads a file, and remembers what it found, even if that was nothing.
func (l *Loader) follow(id asset.ID) (data []byte, sum uint64, err error) {
	if data, err = l.assets.Follow(id); err == nil {
		sum = xxhash.Sum64(data)
	}
	l.seen[id] = sum
	return data, sum, err
}

// Changed reports whether any file that was asked for is not as it was when it
// was last read.
func (l *Loader) Changed() (changed bool) {
	for id, before := range l.seen {
		_, now, _ := l.follow(id)
		changed = changed || now != before
	}
	return changed
}

// Swap is what a [Loader.Reload] did.
type Swap struct {
	// Edited names the files that have changed.
	Edited []string
	// Stale holds their modules, and those that import them.
	Stale map[*Module]bool
	// Undo brings the stale modules back.
	Undo func()
}

// Reload compiles the modules whose files have changed, and their importers, in
// place of the old ones. After an error, all are as they were.
func (l *Loader) Reload(engine []string) (Swap, error) {
	before := l.modules
	swap := Swap{Stale: map[*Module]bool{}, Undo: func() { l.modules = before }}
	importers, missing := map[*Module][]*Module{}, map[asset.ID]bool{}
	var queue []*Module
	for _, id := range slices.Sorted(maps.Keys(before)) {
		m := before[id]
		for _, imported := range m.Imports {
			importers[imported] = append(importers[imported], m)
		}
		_, sum, err := l.follow(id)
		if missing[id] = errors.Is(err, fs.ErrNotExist); sum != m.sum {
			queue = append(queue, m)
		}
	}
	// A deleted file that nothing imports may be in use yet, or about to return.
	queue = slices.DeleteFunc(queue, func(m *Module) bool { return missing[m.ID] && importers[m] == nil })
	for _, m := range queue {
		swap.Edited = append(swap.Edited, m.Name)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if m := queue[0]; !swap.Stale[m] {
			swap.Stale[m], queue = true, append(queue, importers[m]...)
		}
	}
	l.modules = maps.Clone(before)
	maps.DeleteFunc(l.modules, func(_ asset.ID, m *Module) bool { return swap.Stale[m] })
	for _, id := range l.entries {
		if !swap.Stale[before[id]] || missing[id] {
			continue
		}
		if _, err := l.Load(id, func() []string { return engine }); err != nil {
			swap.Undo()
			return Swap{}, err
		}
	}
	return swap, nil
}

// Loaded returns the module of a file as [Module.ID] spells it, or nil.
func (l *Loader) Loaded(id asset.ID) *Module { return l.modules[id] }

// Line returns a line of the source, counting from 1, without its indentation.
func (m *Module) Line(number int) string {
	if m.lines == nil {
		m.lines = strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(m.source), "\n")
	}
	if number < 1 || number > len(m.lines) {
		return ""
	}
	return strings.TrimSpace(m.lines[number-1])
}

// HasLine reports whether the source holds a text that [Module.Line] returned.
func (m *Module) HasLine(text string) bool { return strings.Contains(m.source, text) }
