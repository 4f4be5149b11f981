package ecs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

type layoutReader []byte

func (r *layoutReader) bytes(n int) []byte {
	b := (*r)[:n]
	*r = (*r)[n:]
	return b
}

func (r *layoutReader) word() int { return int(binary.NativeEndian.Uint32(r.bytes(4))) }

// component reads a name. It returns a nil component at the 0 that ends a list.
func (r *layoutReader) component(w *World) (*component, error) {
	n := r.word()
	name := r.bytes(n + -n&3)[:n]
	c := w.byName[string(name)]
	if c == nil && n > 0 {
		return nil, fmt.Errorf("ecs: this world has no component %s; register it first, as IDOf does", name)
	}
	return c, nil
}

// layout is a parsed layout, which still points into the bytes.
type layout struct {
	slots, live int
	free        layoutReader
	tables      []layoutTable
	links       []layoutLinks
	generations []uint32 // of the live entities by index; made only if needed
}

type layoutTable struct {
	t        *table
	entities []byte
}

type layoutLinks struct {
	rel   *relation
	pairs layoutReader
}

func (l *layout) parse(w *World, r layoutReader) error {
	l.slots = r.word()
	l.free = r.bytes(8 * r.word())
	for rows := r.word(); rows != 0; rows = r.word() {
		var set idSet
		for range r.word() {
			c, err := r.component(w)
			if err != nil {
				return err
			}
			set.add(c.ID)
		}
		t := w.tableFor(set)
		if t.set != set {
			return errors.New("ecs: this world's components have other requirements than the layout's")
		}
		l.live += rows
		l.tables = append(l.tables, layoutTable{t, r.bytes(8 * rows)})
	}
	for {
		c, err := r.component(w)
		if c == nil {
			return err
		}
		if c.relation == nil {
			return fmt.Errorf("ecs: %v is not a relation in this world", c)
		}
		l.links = append(l.links, layoutLinks{c.relation, r})
		for r.word() != 0 {
			r.word()
		}
	}
}

// holds reports whether a simulated entity is alive in the layout.
func (l *layout) holds(e Entity) bool {
	if len(l.generations) == 0 {
		l.generations = slices.Grow(l.generations, l.slots)[:l.slots]
		clear(l.generations)
		for _, saved := range l.tables {
			for r := layoutReader(saved.entities); len(r) > 0; {
				index := r.word()
				l.generations[index] = uint32(r.word())
			}
		}
	}
	return int(e.id) < l.slots && l.generations[e.id] == e.gen
}

// emptied lets go of the bytes, and keeps the lists' memory.
func (l *layout) emptied() layout {
	clear(l.tables)
	clear(l.links)
	return layout{tables: l.tables[:0], links: l.links[:0], generations: l.generations[:0]}
}

// restoreLayout replaces the simulated entities by those that
// appendLayout wrote, all marked as changed, and without calling
// observers. The caller must write every value: those that hold pointers are
// zero, and the others are leftovers. Local entities remain; those linked to an
// entity that no longer exists are cleaned up as if it had been destroyed. If
// the layout names a type that this world lacks, nothing changes. The bytes are
// trusted like memory: never pass any that came from outside the program.
func (w *World) restoreLayout(b []byte) error {
	w.change()
	// Borrowed, not shared: a local entity's observer may queue any call.
	l := w.spareLayout
	w.spareLayout = layout{}
	defer func() { w.spareLayout = l.emptied() }()
	if err := l.parse(w, b); err != nil {
		return err
	}
	// The observers of one clean-up may make more orphans.
	for rounds := 0; w.cleanUpOrphans(&l); rounds++ {
		if rounds == maxAftermath {
			panic("ecs: observers keep linking local entities to those that a restore removes")
		}
	}
	w.change()
	for _, t := range w.simulated().matches() {
		t.truncate()
		t.revision = w.structure
	}
	w.pools[0].restore(&l)
	for _, saved := range l.tables {
		w.restoreRows(saved.t, saved.entities)
	}
	w.restoreLinks(l.links)
	return nil
}

// restore sets up every slot but those of the live entities.
func (p *pool) restore(l *layout) {
	p.records, p.free = slices.Grow(p.records[:0], l.slots)[:l.slots], p.free[:0]
	p.records[0].gen = lastGeneration
	if 1+l.live+len(l.free)/8 < l.slots {
		fill(p.records, record{gen: lastGeneration})
	}
	for r := l.free; len(r) > 0; {
		index := uint32(r.word())
		p.free, p.records[index].gen = append(p.free, index), uint32(r.word())
	}
}

func (w *World) restoreRows(t *table, entities []byte) {
	n := len(entities) / 8
	t.reserve(n)
	t.entities = t.entities[:n]
	copy(asBytes(t.entities), entities)
	records, id := t.pool.records, t.id
	for row, e := range t.entities {
		records[e.id] = record{e.gen, id, uint32(row)}
	}
	w.markArrival(t.whole())
}

func (w *World) restoreLinks(saved []layoutLinks) {
	w.links = 0
	for _, rel := range w.relations {
		rel.links[0].clear()
		rel.ends[0][0].clear()
		for range rel.localSources {
			w.links++
		}
	}
	p := &w.pools[0]
	for _, l := range saved {
		for source := l.pairs.word(); source != 0; source = l.pairs.word() {
			l.rel.link(p.entity(uint32(source)), p.entity(uint32(l.pairs.word())))
		}
	}
}

// cleanUpOrphans deals with local sources whose targets the layout lacks, and
// reports whether there were any.
func (w *World) cleanUpOrphans(l *layout) (found bool) {
	for _, rel := range w.relations {
		var orphans []Entity
		for source := range rel.localSources {
			if target := rel.target(source); !target.IsLocal() && !l.holds(target) {
				orphans = append(orphans, source)
			}
		}
		for _, e := range orphans {
			if w.Alive(e) {
				rel.cleanUp(e)
				found = true
			}
		}
	}
	return found
}

func (r *relation) localSources(yield func(Entity) bool) {
	for id, col := range r.comp.columns {
		if t := r.w.tables[id]; col != nil && t.set.has(localID) {
			for _, e := range t.entities {
				if !r.target(e).IsZero() && !yield(e) {
					return
				}
			}
		}
	}
}
