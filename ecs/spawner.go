package ecs

import (
	"fmt"
	"slices"
	"unsafe"
)

// spawner is the part of the typed spawners that does not depend on their types.
type spawner struct {
	w     *World
	t     *table
	typed []*column // in the order of the type parameters
	rest  []preset  // the table's other columns
	edges edgeCache // those that add the spawner's components
}

// preset is a column that every spawn fills with the same value.
type preset struct {
	col   *column
	value unsafe.Pointer
}

func (s *spawner) init(w *World, comps []*component, extra []any) {
	presets := w.resolve(nil, extra)
	set := addTo(idSet{}, presets)
	for _, c := range comps {
		if set.has(c.ID) {
			panic(fmt.Sprintf("ecs: a spawner names %v twice", c))
		}
		set.add(c.ID)
	}
	s.w, s.t = w, w.tableFor(set)
	for _, c := range comps {
		s.typed = append(s.typed, c.columns[s.t.id])
	}
	for i := range s.t.sized {
		col := &s.t.sized[i]
		if slices.Contains(s.typed, col) {
			continue
		}
		col.comp.pinned = true
		p := preset{col, col.comp.allocate(0)}
		for _, g := range presets {
			if g.comp == p.col.comp {
				g.store(p.value)
			}
		}
		s.rest = append(s.rest, p)
	}
}

// Reserve makes room for n more of the spawner's entities, so that spawning
// them does not allocate.
func (s *spawner) Reserve(n int) {
	s.w.change()
	s.t.pool.reserve(n)
	s.t.reserve(n)
	s.t.revision = s.w.structure
}

// finish completes rows whose columns are written, and returns their entities.
func (s *spawner) finish(c Chunk) []Entity {
	s.w.spawned(c)
	entities := c.Entities()
	if len(s.w.aftermath.list) > 0 {
		entities = slices.Clone(entities) // the observers' commands may move the rows
		s.w.settle()
	}
	return entities
}

func (s *spawner) finishOne(row uint32) {
	for _, p := range s.rest {
		p.col.copyRow(p.col.at(row), p.value)
	}
	s.w.spawned(s.t.row(row))
	s.w.settle()
}

// A batch that fits in the cache is fastest one array at a time. A larger one
// goes through all of them side by side, a few rows at a time, which keeps
// memory busy while the ids are worked out.
const (
	cachedBatchBytes = 24 << 20
	stepRows         = 64
)

// beginBatch adds n rows. The caller writes the typed columns of head, which
// is all of them or the first few, and finishBatch does the rest.
func (s *spawner) beginBatch(n int) (rows, head Chunk) {
	rowBytes := unsafe.Sizeof(Entity{}) + unsafe.Sizeof(record{})
	for i := range s.t.sized {
		rowBytes += s.t.sized[i].size
	}
	if n <= stepRows || uint64(n)*uint64(rowBytes) <= cachedBatchBytes {
		rows = s.spawnRows(n)
		return rows, rows
	}
	rows = s.w.addRows(s.t, n)
	head = rows.Slice(0, stepRows)
	s.fillPresets(head)
	return rows, head
}

func (s *spawner) finishBatch(c, head Chunk) []Entity {
	if head == c {
		return s.finish(c)
	}
	t := s.t
	reused := t.pool.takeFree(c.Len())
	for row := c.lo; row < c.hi; row += stepRows {
		n := int(min(stepRows, c.hi-row))
		some := min(n, len(reused))
		t.pool.occupy(t.entities[row:][:n], reused[:some], t.id, row)
		reused = reused[some:]
		for i := 0; row > c.lo && i < len(t.sized); i++ {
			col := &t.sized[i]
			col.comp.copyRows(col.at(row), col.at(c.lo), n)
		}
	}
	return s.finish(c)
}

// spawnRows creates n rows and leaves the typed columns for the caller to write.
func (s *spawner) spawnRows(n int) Chunk {
	t, c := s.t, s.w.addRows(s.t, n)
	t.pool.occupy(t.entities[c.lo:], t.pool.takeFree(n), t.id, c.lo)
	s.fillPresets(c)
	return c
}

func (s *spawner) fillPresets(c Chunk) {
	for _, p := range s.rest {
		p.col.comp.fillRows(p.col.at(c.lo), p.value, c.Len())
	}
}

// spawnBlank creates n rows with the typed columns zeroed. It blocks structural
// changes until finishBlank.
func (s *spawner) spawnBlank(n int) Chunk {
	c := s.spawnRows(n)
	for _, col := range s.typed {
		col.comp.clearRows(col.at(c.lo), n)
	}
	s.w.markArrival(c) // now, in case the caller's function panics
	s.w.blocked |= observing
	return c
}

func (s *spawner) finishBlank(c Chunk) []Entity {
	s.w.unblock()
	return s.finish(c)
}

// spawnGiven carries out a queued spawn.
func (s *spawner) spawnGiven(values []given) Entity {
	e, row := s.w.spawnRow(s.t)
	for i, col := range s.typed {
		col.copyRow(col.at(row), values[i].pointer)
	}
	s.finishOne(row)
	return e
}

// extend gives a live entity the spawner's components, and leaves the typed
// ones for the caller to write. The edge is nil if it had them all.
func (s *spawner) extend(e Entity) (*record, *edge) {
	w := s.w
	r := w.mustFind(e)
	g := s.edges.from(r.table)
	if g == nil {
		from := w.tables[r.table]
		if from.set.contains(&s.t.set) {
			return r, nil
		}
		set := from.set
		for _, id := range s.t.ids {
			set.add(id)
		}
		g = s.edges.keep(w.edgeBetween(from, set))
	}
	w.change()
	row := w.move(r, g)
	for _, p := range s.rest {
		if c := p.col.comp; !g.from.set.has(c.ID) {
			p.col.copyRow(c.columns[r.table].at(row), p.value)
		}
	}
	return r, g
}

func (s *spawner) finishSet(r *record, g *edge) {
	s.w.moved(r, g)
	s.w.settle()
}
