package ecs

import (
	"cmp"
	"slices"
	"unsafe"
)

// column holds one component for every row of a table. Past the last row, raw
// columns hold leftovers and the others hold zeros, which keep nothing alive.
type column struct {
	data  unsafe.Pointer
	size  uintptr
	raw   bool
	comp  *component
	marks *marks // nil unless a query watches the component
}

func (c *column) at(row uint32) unsafe.Pointer { return unsafe.Add(c.data, uintptr(row)*c.size) }

// copyRow copies one value of c's type.
func (c *column) copyRow(dst, src unsafe.Pointer) {
	switch size := c.size; {
	case !c.raw:
		c.comp.copyTyped(dst, src, 1)
	case size == 4:
		*(*[4]byte)(dst) = *(*[4]byte)(src)
	case size-8 <= 8:
		copySmall(dst, src, size-8)
	default:
		copy(bytesAt(dst, size), bytesAt(src, size))
	}
}

// copySmall copies 8+extra bytes as two words that may overlap, which beats a
// call for the commonest sizes. extra is at most 8.
func copySmall(dst, src unsafe.Pointer, extra uintptr) {
	*(*[8]byte)(dst) = *(*[8]byte)(src)
	*(*[8]byte)(unsafe.Add(dst, extra)) = *(*[8]byte)(unsafe.Add(src, extra))
}

// small reports whether copySmall can copy c.
func (c *component) small() bool { return c.raw && c.size-8 <= 8 && !c.defined }

// sized reports whether c has bytes to copy, or may come to.
func (c *component) sized() bool { return c.size > 0 || c.defined }

// rank orders a table's columns: small ones, other sized ones, tags.
func (c *component) rank() int {
	switch {
	case c.small():
		return 0
	case c.sized():
		return 1
	}
	return 2
}

// table holds the entities that have one set of components.
type table struct {
	// What a query loop reads comes first, in one cache line.
	entities []Entity // its capacity is that of every column
	w        *World
	revision uint64 // the world's structure count when rows last came, went or moved
	id       uint32 // what records know it by; a batch move may change it
	// Whether adding or removing a row involves more than its bytes:
	// observers, change marks or relations.
	onAdd, onRemove bool
	onlySmall       bool // a row is nothing but its small columns
	pool            *pool
	small           []column // the front of sized
	sized           []column // the front of columns, without the tags
	watched         []*column

	columns []column
	ids     []ID // sorted by name
	set     idSet
	edges   map[*table]*edge
	recent  recentEdge
}

// tableFor returns the table of a set of components and all that they require.
func (w *World) tableFor(set idSet) *table {
	if t := w.bySet[set]; t != nil {
		return t
	}
	full := w.withRequired(set)
	t := w.bySet[full]
	if t == nil {
		t = w.newTable(full)
	}
	if !w.Frozen() {
		w.bySet[set] = t
	}
	return t
}

func (w *World) newTable(set idSet) *table {
	w.checkMade()
	w.checkUnfrozen()
	var comps []*component
	for _, c := range w.components {
		if set.has(c.ID) {
			comps = append(comps, c)
		}
	}
	t := &table{w: w, id: uint32(len(w.tables)), set: set, pool: &w.pools[0], columns: make([]column, len(comps))}
	if set.has(localID) {
		t.pool = &w.pools[1]
	}
	slices.SortFunc(comps, func(a, b *component) int { return cmp.Compare(a.Name, b.Name) })
	for _, c := range comps {
		t.ids = append(t.ids, c.ID)
	}
	t.ids = slices.Clip(t.ids) // callers may append to it
	slices.SortStableFunc(comps, func(a, b *component) int { return a.rank() - b.rank() })
	for i, c := range comps {
		t.columns[i] = column{data: c.allocate(0), size: c.size, raw: c.raw, comp: c}
		if c.small() {
			t.small = t.columns[:i+1]
		}
		if c.sized() {
			t.sized = t.columns[:i+1]
		}
	}
	t.refreshHooks()
	t.enlist()
	w.made = append(w.made, t)
	w.bySet[set] = t
	return t
}

// enlist enters t under its id, in the world and in its components.
func (t *table) enlist() {
	setAt(&t.w.tables, t.id, t)
	for i := range t.columns {
		col := &t.columns[i]
		setAt(&col.comp.columns, t.id, col)
		setAt(&col.comp.bases, t.id, col.data)
	}
}

// refreshHooks brings a table up to date with its components' observers,
// watchers and relations.
func (t *table) refreshHooks() {
	t.watched, t.onAdd, t.onRemove = nil, false, false
	for i := range t.columns {
		col := &t.columns[i]
		c := col.comp
		if c.watched {
			if col.marks == nil {
				col.marks = newMarks(cap(t.entities), t.w.version.Load())
			}
			t.watched = append(t.watched, col)
		}
		t.onAdd = t.onAdd || c.watched || len(c.onAdd) > 0
		t.onRemove = t.onRemove || c.relation != nil || len(c.onRemove) > 0
	}
	t.onlySmall = len(t.small) == len(t.sized) && len(t.watched) == 0
}

func (w *World) refreshHooks(c *component) {
	w.checkUnfrozen()
	for id, col := range c.columns {
		if col != nil {
			w.tables[id].refreshHooks()
		}
	}
}

// compareTables orders tables by their components' names, simulated ones
// first. Queries use this order, so it does not matter which table was made
// first, and a restored world runs as the original did.
func (w *World) compareTables(a, b *table) int {
	if a.pool != b.pool {
		return cmp.Compare(a.pool.flag, b.pool.flag)
	}
	return slices.CompareFunc(a.ids, b.ids, func(x, y ID) int {
		return cmp.Compare(w.components[x].Name, w.components[y].Name)
	})
}

// reserve makes room for n more rows.
func (t *table) reserve(n int) {
	if need := len(t.entities) + n; need > cap(t.entities) {
		t.resize(grownCapacity(cap(t.entities), need))
	}
}

func (t *table) resize(capacity int) {
	t.entities = append(make([]Entity, 0, capacity), t.entities...)
	for i := range t.sized {
		col := &t.sized[i]
		data := col.comp.allocate(capacity)
		col.comp.copyRows(data, col.data, len(t.entities))
		t.setData(col, data)
	}
	for _, col := range t.watched {
		col.marks.resize(capacity)
	}
}

func (t *table) setData(col *column, data unsafe.Pointer) {
	col.data, col.comp.bases[t.id] = data, data
}

// removeRow fills a row with the last one. Calls are kept to the end, so that
// nothing before them leaves the registers.
func (t *table) removeRow(row uint32) {
	entities := t.entities
	last := uint32(len(entities) - 1)
	t.entities = t.entities[:len(entities)-1]
	if row != last {
		moved, small := entities[len(entities)-1], t.small
		entities[row] = moved
		t.pool.records[moved.index()].row = row
		for i := range small {
			col := &small[i]
			copySmall(col.at(row), col.at(last), col.size-8)
		}
	}
	if !t.onlySmall {
		t.removeRest(row, last)
	}
}

func (t *table) removeRest(row, last uint32) {
	for i := len(t.small); i < len(t.sized); i++ {
		col := &t.sized[i]
		if row != last {
			col.copyRow(col.at(row), col.at(last))
		}
		if !col.raw {
			col.comp.clearTyped(col.at(last), 1)
		}
	}
	for _, col := range t.watched {
		col.marks.move(row, last)
	}
}

// truncate drops every row.
func (t *table) truncate() {
	for i := range t.sized {
		if col := &t.sized[i]; !col.raw {
			col.comp.clearTyped(col.data, len(t.entities))
		}
	}
	t.entities = t.entities[:0]
}
