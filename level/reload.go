package level

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/systems"
)

const changeCommand = "level.change"

// change is the journal's record of files that have new text.
type change struct {
	Files []file
	// From is the tree that the file was written from, if it is to be an instance.
	From uint64 `json:",omitempty"`
}

func (p *Plugin) openReloads() {
	p.journal.Handle(changeCommand, func(data []byte) {
		var c change
		err := json.Unmarshal(data, &c)
		if err == nil {
			err = p.applyChange(c)
		}
		if err != nil {
			p.app.Log.Warn(fmt.Sprintf("%v; keeping what was loaded before", err))
		}
	})
	p.app.Systems.Add(systems.FrameUpdate, "level.watch", func(systems.Tick) {
		p.advance() // a replay may have ended with a load pending
		if now := p.app.Assets.Generation(); now != p.watchedAt && !p.journal.Playing() {
			p.watchedAt = now
			p.postChanges()
		}
	})
}

// cached gives the asset server a reason to watch a file.
func (p *Plugin) cached(source asset.ID) *[]byte {
	text, _ := asset.Load(p.app.Assets, source, func(data []byte) (*[]byte, error) { return &data, nil }) // nil if it has gone
	return text
}

func (p *Plugin) watch(source asset.ID) {
	if p.watched[source] == nil {
		p.watched[source] = p.cached(source)
	}
}

func (p *Plugin) postChanges() {
	var c change
	for _, source := range slices.Sorted(maps.Keys(p.watched)) {
		text := p.cached(source)
		if text != nil && text != p.watched[source] {
			p.watched[source], p.refused[source] = text, true
		}
		// A file that was refused may be right once another has changed too.
		if d, err := p.library.document(source); text == nil || err != nil || d.hash == xxhash.Sum64(*text) {
			delete(p.refused, source)
		} else if p.refused[source] {
			c.Files = append(c.Files, file{source, *text})
		}
	}
	if len(c.Files) > 0 {
		p.journal.Post(changeCommand, encode(c))
	}
}

func (p *Plugin) applyChange(c change) error {
	var saved *capture
	if from := ecs.EntityFromBits(c.From); p.w.Alive(from) && len(c.Files) == 1 {
		var err error
		if saved, _, err = p.describe(from); err != nil {
			return err
		}
	}
	return p.adopt(c.Files, func() error {
		for _, f := range c.Files {
			o, err := p.ready(f.ID, nil)
			if err != nil {
				return err
			}
			if delete(p.refused, f.ID); saved != nil {
				saved.renumber()
				p.links.Set(saved.root, o.link)
			}
		}
		return nil
	})
}

// adopt takes files as the truth if use succeeds with them, and then brings the
// instances of those that have changed up to date.
func (p *Plugin) adopt(files []file, use func() error) error {
	p.sync()
	before := p.library
	next, changed, err := before.with(files)
	if err != nil {
		return err
	}
	p.library = next
	if err := use(); err != nil {
		p.library = before
		clear(before.templates) // the registry may have changed meanwhile
		return err
	}
	if changed {
		defer p.editor.Reload(false)()
		p.refresh()
		p.forgetVersions()
	}
	return nil
}

// keptVersions is how many of a file's latest versions are remembered, so that
// instances which a restore brings back can tell their overrides from the edits.
const keptVersions = 2

// forgetVersions drops the older ones that no instance is of. An editor keeps
// them all, since its history may go back to any.
func (p *Plugin) forgetVersions() {
	if p.editor.Reloading != nil {
		return
	}
	used := map[uint64]bool{}
	for e := range p.instances.Entities() {
		used[p.links.Read(e).Version] = true
	}
	newer := map[asset.ID]int{}
	for _, t := range slices.SortedFunc(maps.Values(p.versions), func(a, b *template) int { return b.number - a.number }) {
		if newer[t.source]++; newer[t.source] > keptVersions && !used[t.version] {
			delete(p.versions, t.version)
		}
	}
}

func (p *Plugin) refresh() {
	type instance struct {
		e     ecs.Entity
		depth int
	}
	var all []instance
	for c := range p.instances.Chunks() {
		for _, e := range c.Entities() {
			depth := 0
			for above := e; !above.IsZero(); above = p.w.Parent(above) {
				depth++
			}
			all = append(all, instance{e, depth})
		}
	}
	// Those further out come first, and take care of what they inherit.
	slices.SortStableFunc(all, func(a, b instance) int { return cmp.Compare(a.depth, b.depth) })
	failed := map[link]bool{}
	for _, i := range all {
		if p.Source(i.e) == "" || failed[*p.links.Read(i.e)] {
			continue
		}
		if p.editor.Pinned && i.e == p.Current() {
			if err := (workshop{p}).refreshPinned(i.e); err != nil {
				p.app.Log.Warn(fmt.Sprintf("%s is not up to date: %v", CurrentPath, err))
			}
			continue
		}
		was := *p.links.Read(i.e)
		t, err := p.library.template(was.Source)
		if failed[was] = err != nil; err == nil && t.version != was.Version {
			err = p.become(i.e, was.Source)
		}
		if err != nil {
			p.app.Log.Warn(fmt.Sprintf("%s is not up to date: %v", p.r.Describe(i.e), err))
		}
	}
}
