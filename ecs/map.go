package ecs

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Map reaches component T of any entity. It is a small value: make it once
// and copy it freely. The pointers and slices it returns are valid until the
// next structural change.
type Map[T any] struct {
	w *World
	c *component
}

// NewMap returns the map of component T.
func NewMap[T any](w *World) Map[T] { return Map[T]{w, componentOf[T](w)} }

// checkMade is for the calls whose speed does not matter, and for debug builds.
func (m Map[T]) checkMade() {
	if m.c == nil {
		panic(fmt.Sprintf("ecs: this Map of %v is the zero value; make it with NewMap", reflect.TypeFor[T]()))
	}
}

// ID returns the id of T.
func (m Map[T]) ID() ID { return m.c.ID }

// Access declares that a system writes T. For reading alone, see [Reads].
func (m Map[T]) Access() Access {
	m.checkMade()
	return accessTo(m.c, true)
}

// inlined calls fn. A function literal is not charged to the function around
// it, and is itself inlined where it is called once, as an iterator's is. So a
// method whose body goes through here costs its callers no call. Such methods
// must not call each other: the compiler takes that for recursion, and stops.
func inlined[T any](fn func() T) T { return fn() }

// inlinedBody is inlined for a method with several results.
func inlinedBody(fn func()) { fn() }

// Get returns e's component for writing, and marks it as changed. It returns
// nil if e is dead or has none.
func (m Map[T]) Get(e Entity) *T {
	if debug {
		m.checkMade()
	}
	return (*T)(inlined(func() unsafe.Pointer {
		if debug || m.c.watched {
			return m.w.get(e, m.c)
		}
		if r := m.w.slot(e); r.gen == e.gen && m.c.isIn(r.table) {
			return unsafe.Add(m.c.bases[r.table], uintptr(r.row)*unsafe.Sizeof(*new(T)))
		}
		return nil
	}))
}

// Read is Get for reading only: it marks nothing.
func (m Map[T]) Read(e Entity) *T {
	if debug {
		m.checkMade()
	}
	return (*T)(inlined(func() unsafe.Pointer {
		m.w.checkAccess(m.c, false)
		if r := m.w.slot(e); r.gen == e.gen && m.c.isIn(r.table) {
			return unsafe.Add(m.c.bases[r.table], uintptr(r.row)*unsafe.Sizeof(*new(T)))
		}
		return nil
	}))
}

// Has reports whether e is alive and has the component.
func (m Map[T]) Has(e Entity) bool {
	if debug {
		m.checkMade()
	}
	return inlined(func() bool {
		r := m.w.slot(e)
		return r.gen == e.gen && m.c.isIn(r.table)
	})
}

// Set adds the component to a live entity, or overwrites the one it has.
func (m Map[T]) Set(e Entity, value T) {
	if debug {
		m.checkMade()
	}
	w := m.w
	r := w.slot(e)
	if r.gen != e.gen {
		panic(notAlive(e))
	}
	if m.c.columnIn(r.table) != nil {
		*(*T)(w.writable(r, m.c)) = value
		return
	}
	w.change()
	g := w.addEdge(r.table, m.c)
	row := w.move(r, g)
	if len(g.added) > 1 {
		for _, col := range g.added {
			col.comp.clearRows(col.at(row), 1)
		}
	}
	*(*T)(unsafe.Add(m.c.bases[g.to.id], uintptr(row)*unsafe.Sizeof(value))) = value
	if g.to.onAdd {
		w.arrived(g.to.row(row), g.added)
		w.settle()
	}
}

// Remove takes the component from an entity, and reports whether it had one.
func (m Map[T]) Remove(e Entity) bool {
	if debug {
		m.checkMade()
	}
	return m.w.removeOne(e, m.c)
}

func (w *World) removeOne(e Entity, c *component) bool {
	r := w.slot(e)
	if r.gen != e.gen || c.columnIn(r.table) == nil {
		return false
	}
	w.removeAlong(r, w.removeEdge(r.table, c))
	w.settle()
	return true
}

// tryRemove is removeOne for callers that cannot know what e has by now.
func (w *World) tryRemove(e Entity, c *component) error {
	if by, ok := w.requirer(e, c.ID); ok {
		return requiredError(c, w.components[by])
	}
	w.removeOne(e, c)
	return nil
}

// SetLater queues Set. It does not allocate.
func (m Map[T]) SetLater(cmd *Commands, e Entity, value T) {
	first := len(cmd.values)
	*(*T)(cmd.stash(m.c)) = value
	cmd.push(command{op: opSet, entity: e, first: first})
}

// RemoveLater queues Remove.
func (m Map[T]) RemoveLater(cmd *Commands, e Entity) { cmd.Remove(e, m.c.ID) }

// SetAll is Set for every entity that a query matches, a table at a time.
func (m Map[T]) SetAll(q Selection, value T) {
	m.checkMade()
	m.w.setAll(q, m.c, func(c Chunk, _ bool) { fill(rowsOf[T](m.c, c), value) })
}

// SetAllFunc is SetAll with a function that writes each entity's value, which
// starts as zero where the component is new.
func (m Map[T]) SetAllFunc(q Selection, set func(e Entity, value *T)) {
	m.checkMade()
	m.w.setAll(q, m.c, func(c Chunk, added bool) {
		values := rowsOf[T](m.c, c)
		if added {
			clear(values)
		}
		m.w.blocked |= observing
		defer m.w.unblock()
		for i, e := range c.Entities() {
			set(e, &values[i])
		}
	})
}

// RemoveAll is Remove for every entity that a query matches, a table at a time.
func (m Map[T]) RemoveAll(q Selection) {
	m.checkMade()
	m.w.removeAll(q, m.c)
}

// Column returns the component for each row of a chunk and marks those rows as
// changed. It returns nil if the chunk's entities have none, which is how a
// query loop uses an optional component.
func (m Map[T]) Column(c Chunk) []T { return sliceOrNil[T](m.w.columnPointer(c, m.c, true), c) }

// ReadColumn is Column for reading only.
func (m Map[T]) ReadColumn(c Chunk) []T { return sliceOrNil[T](m.w.columnPointer(c, m.c, false), c) }

func sliceOrNil[T any](p unsafe.Pointer, c Chunk) []T {
	if p == nil {
		return nil
	}
	return unsafe.Slice((*T)(p), c.Len())
}
