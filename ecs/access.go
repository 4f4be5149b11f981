package ecs

// Access is a set of components, resources and events that something reads or
// writes. A scheduler runs systems together only if theirs do not conflict.
type Access struct {
	reads  idSet // includes writes
	writes idSet
}

// Accessor is a query, map, event queue, reader or Access.
type Accessor interface{ Access() Access }

// Reads declares reading the component or resource T.
func Reads[T any](w *World) Access { return accessTo(componentOf[T](w), false) }

// Writes declares writing the component or resource T.
func Writes[T any](w *World) Access { return accessTo(componentOf[T](w), true) }

func accessTo(c *component, write bool) (a Access) {
	a.reads.add(c.ID)
	if write {
		a.writes.add(c.ID)
	}
	return a
}

// Access returns a itself.
func (a Access) Access() Access { return a }

// Union returns the access of both.
func (a Access) Union(b Access) Access {
	for i := range a.reads {
		a.reads[i] |= b.reads[i]
		a.writes[i] |= b.writes[i]
	}
	return a
}

// Conflicts reports whether one writes what the other reads or writes.
func (a Access) Conflicts(b Access) bool {
	return a.writes.intersects(&b.reads) || b.writes.intersects(&a.reads)
}

// Freeze makes structural changes panic until [World.Thaw], so that several
// goroutines can use the world. With the build tag carina_debug, and unless
// allowed is nil, any access outside it panics too: at once if it goes
// through this package, or in Thaw if it is a write through a kept or
// read-only pointer.
func (w *World) Freeze(allowed *Access) {
	w.blocked |= frozen
	w.guard.begin(w, allowed)
}

// Thaw ends a [World.Freeze].
func (w *World) Thaw() {
	w.blocked &^= frozen
	w.guard.end(w)
}

// Frozen reports whether the world is between Freeze and Thaw.
func (w *World) Frozen() bool { return w.blocked&frozen != 0 }
