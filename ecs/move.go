package ecs

import (
	"fmt"
	"slices"
)

// edge is the plan for moving rows from one table to another.
type edge struct {
	from, to *table
	kept     []columnPair
	small    []columnPair // the front of kept
	added    []*column    // of to
	removed  []*column    // of from
}

// edgeCache holds the edges of one kind of change, by the id of their source.
type edgeCache []*edge

// from returns nil also if the id has since passed to another table.
func (c edgeCache) from(table uint32) *edge {
	if int(table) < len(c) && c[table] != nil && c[table].from.id == table {
		return c[table]
	}
	return nil
}

func (c *edgeCache) keep(e *edge) *edge {
	setAt((*[]*edge)(c), e.from.id, e)
	return e
}

// recentEdge is a table's last change of several components. Such changes come
// in runs, and finding one afresh means hashing a whole set of ids.
type recentEdge struct {
	add, remove []ID
	edge        *edge
}

type columnPair struct{ from, to *column }

func (t *table) edgeTo(to *table) *edge {
	if e := t.edges[to]; e != nil {
		return e
	}
	e := &edge{from: t, to: to}
	for i := range to.columns {
		col := &to.columns[i]
		switch old := col.comp.columnIn(t.id); {
		case old == nil:
			e.added = append(e.added, col)
		case col.comp.sized():
			if e.kept = append(e.kept, columnPair{old, col}); col.comp.small() {
				e.small = e.kept
			}
		}
	}
	for i := range t.columns {
		if col := &t.columns[i]; !to.set.has(col.comp.ID) {
			e.removed = append(e.removed, col)
		}
	}
	if t.edges == nil {
		t.edges = map[*table]*edge{}
	}
	t.edges[to] = e
	return e
}

// edgeBetween is the edge to a set of components, for an entity that exists.
func (w *World) edgeBetween(from *table, set idSet) *edge {
	w.checkUnblocked() // before any cache is written, which other goroutines may be reading
	to := w.tableFor(set)
	if to.pool != from.pool {
		panic("ecs: an entity is local or simulated for life; give the Local tag to Spawn")
	}
	return from.edgeTo(to)
}

// addEdge is the edge that adds c to a table without it.
func (w *World) addEdge(table uint32, c *component) *edge {
	if e := c.addEdges.from(table); e != nil {
		return e
	}
	set := w.tables[table].set
	set.add(c.ID)
	return c.addEdges.keep(w.edgeBetween(w.tables[table], set))
}

// removeEdge is the edge that removes c from a table with it.
func (w *World) removeEdge(table uint32, c *component) *edge {
	if e := c.removeEdges.from(table); e != nil {
		return e
	}
	return c.removeEdges.keep(w.edgeChanging(w.tables[table], nil, []ID{c.ID}))
}

// edgeFor is the edge that adds and removes components, or nil if that leaves
// the table's set as it is.
func (w *World) edgeFor(from *table, add []given, remove []ID) *edge {
	switch {
	case len(add) == 1 && len(remove) == 0 && !from.set.has(add[0].comp.ID):
		return w.addEdge(from.id, add[0].comp)
	case len(add) == 0 && len(remove) == 1 && w.component(remove[0]).columnIn(from.id) != nil:
		return w.removeEdge(from.id, w.components[remove[0]])
	}
	recent := &from.recent
	if slices.Equal(recent.remove, remove) && sameComponents(recent.add, add) {
		return recent.edge
	}
	g := w.edgeChanging(from, add, remove)
	if g != nil {
		*recent = recentEdge{appendIDs(recent.add[:0], add), append(recent.remove[:0], remove...), g}
	}
	return g
}

func (w *World) edgeChanging(from *table, add []given, remove []ID) *edge {
	set := from.set
	for _, id := range remove {
		set.remove(w.component(id).ID)
	}
	if set = addTo(set, add); set == from.set {
		return nil
	}
	w.checkUnblocked()
	if len(remove) > 0 {
		for _, id := range w.tableFor(set).ids {
			for _, needed := range w.components[id].requires {
				if from.set.has(needed.ID) && !set.has(needed.ID) {
					panic(requiredError(needed, w.components[id]).Error())
				}
			}
		}
	}
	return w.edgeBetween(from, set)
}

func requiredError(needed, by *component) error {
	return fmt.Errorf("ecs: %v is required by %v; remove that first", needed, by)
}

// requirer returns a component of e that keeps id from being removed.
func (w *World) requirer(e Entity, id ID) (ID, bool) {
	for _, other := range w.ComponentsOf(e) {
		for _, needed := range w.components[other].requires {
			if needed.ID == id && other != id {
				return other, true
			}
		}
	}
	return 0, false
}

// move carries one entity along an edge and returns its new row. The added
// columns are left for the caller to write.
func (w *World) move(r *record, g *edge) uint32 {
	from, to := g.from, g.to
	if len(to.entities) == cap(to.entities) {
		to.reserve(1)
	}
	old, row := r.row, uint32(len(to.entities))
	to.entities = to.entities[:row+1]
	to.entities[row] = from.entities[old]
	r.table, r.row = to.id, row
	from.revision, to.revision = w.structure, w.structure
	for _, pair := range g.small {
		copySmall(pair.to.at(row), pair.from.at(old), pair.to.size-8)
	}
	if len(g.kept) > len(g.small) {
		g.copyRest(row, old)
	}
	from.removeRow(old)
	return row
}

func (g *edge) copyRest(to, from uint32) {
	for _, pair := range g.kept[len(g.small):] {
		pair.to.copyRow(pair.to.at(to), pair.from.at(from))
	}
}

// removeAlong takes the edge's removed components from a live entity.
func (w *World) removeAlong(r *record, g *edge) {
	w.change()
	if g.from.onRemove {
		w.leaving(g.from.row(r.row), g.removed)
	}
	row := w.move(r, g)
	if g.to.onAdd {
		w.arrived(g.to.row(row), nil)
	}
}

// moveBlank takes a live entity along an edge and zeroes what it gains. The
// caller writes the values, then calls moved.
func (w *World) moveBlank(r *record, g *edge) {
	w.change()
	if len(g.removed) > 0 {
		w.leaving(g.from.row(r.row), g.removed)
	}
	row := w.move(r, g)
	for _, col := range g.added {
		col.comp.clearRows(col.at(row), 1)
	}
}

// moved finishes a move. A nil edge stands for none.
func (w *World) moved(r *record, g *edge) {
	if g != nil && g.to.onAdd {
		w.arrived(g.to.row(r.row), g.added)
	}
}
