package scriptjs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
)

// openPrerequisites makes a snapshot list the modules that had run, and how far.
// A process that loads it gets as far first, so that their components and hooks
// exist, and so that their top-level code does not change the loaded world later.
func (p *Plugin) openPrerequisites() {
	var names, next []string
	list := func() []string {
		if p.rt == nil {
			return nil
		}
		next = next[:0]
		for _, id := range p.rt.reloads.entries {
			next = append(next, string(id))
		}
		if next = append(next, p.rt.progressNote(), p.rt.handlesNote()); !slices.Equal(next, names) {
			names = slices.Clone(next)
		}
		return names
	}
	snapshotx.SetPrerequisites(p.app.Snapshots, list, p.meet)
}

func (p *Plugin) meet(names []string, portable bool) (err error) {
	isNote := func(name string) bool { return strings.HasPrefix(name, noteMark) }
	notes := readNotes(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isNote(name) }))
	notes.portable = portable
	for _, name := range names {
		if !portable || isNote(name) {
			continue
		}
		// An earlier module may not have reached what this one needs.
		if p.rt != nil && p.loader.Loaded(asset.ID(name)) == nil {
			p.rt.catchUp(notes)
		}
		err = cmp.Or(err, p.Run(asset.ID(name)))
	}
	if rt := p.rt; rt != nil {
		if portable {
			rt.catchUp(notes)
		}
		rt.startUp.restoring = notes
		rt.notePaths()
	}
	return err
}
