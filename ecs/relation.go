package ecs

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"unsafe"
)

// Cleanup says what becomes of a relation's sources when its target dies.
type Cleanup uint8

const (
	// RemoveRelation takes the relation's component from each source. Where
	// another component requires it, it stays, without a target.
	RemoveRelation Cleanup = iota
	// DestroySource destroys each source.
	DestroySource
)

// Relation links entities, the sources, to one target each. R is an ordinary
// component that every source has, so queries, maps and observers work on it.
// The target is kept beside the tables, so sources with different targets
// share a table.
type Relation[R any] struct{ r *relation }

// NewRelation returns the relation that component R stands for.
func NewRelation[R any](w *World, cleanup Cleanup) Relation[R] {
	c := componentOf[R](w)
	if c.relation == nil {
		w.checkUnfrozen()
		c.relation = &relation{w: w, comp: c, cleanup: cleanup}
		// Sorted, so that the order of clean-ups does not depend on that of set-up.
		w.relations = append(w.relations, c.relation)
		slices.SortFunc(w.relations, func(a, b *relation) int { return cmp.Compare(a.comp.Name, b.comp.Name) })
		w.refreshHooks(c)
	} else if c.relation.cleanup != cleanup {
		panic(fmt.Sprintf("ecs: relation %v was made with another Cleanup; pass the same one each time", c))
	}
	return Relation[R]{c.relation}
}

// Access declares that a system writes R. For reading alone, see [Reads].
func (r Relation[R]) Access() Access { return accessTo(r.r.comp, true) }

// Set links source to target and gives it the component. To observers, a new
// target is a removal and an addition. It is an error if either entity is
// dead, or if a simulated entity would refer to a local one.
func (r Relation[R]) Set(source, target Entity, value R) error {
	return r.r.set(source, target, func(dst unsafe.Pointer) { *(*R)(dst) = value })
}

// SetLater queues Set. If the target has died by then, the source is cleaned up.
func (r Relation[R]) SetLater(cmd *Commands, source, target Entity, value R) {
	first := len(cmd.values)
	*(*R)(cmd.stash(r.r.comp)) = value
	cmd.push(command{op: opRelate, entity: source, target: target, id: r.r.comp.ID, first: first})
}

// Remove unlinks source and takes the component, and reports whether it had one.
func (r Relation[R]) Remove(source Entity) bool { return r.r.w.removeOne(source, r.r.comp) }

// Target returns what source is linked to, or the zero Entity.
func (r Relation[R]) Target(source Entity) Entity { return r.r.liveTarget(source) }

// Sources yields the entities linked to target: the simulated ones in the
// order they were linked, then the local ones.
func (r Relation[R]) Sources(target Entity) iter.Seq[Entity] { return r.r.sources(target) }

// relation keeps each target's sources in doubly linked lists. Local sources
// have lists of their own, so that no simulated data refers to them.
type relation struct {
	w       *World
	comp    *component
	cleanup Cleanup
	tree    bool              // has no cycles, and a limited depth
	links   [2]paged[link]    // by the source's space and index
	ends    [2][2]paged[ends] // by the sources' space, then the target's space and index
}

type link struct {
	target     Entity
	next, prev uint32 // sources' indices; 0 ends the list
}

type ends struct{ first, last uint32 }

// target needs a live source.
func (r *relation) target(source Entity) Entity {
	return r.links[source.space()].get(source.index()).target
}

func (r *relation) liveTarget(source Entity) Entity {
	if !r.w.Alive(source) {
		return Entity{}
	}
	return r.target(source)
}

func (r *relation) firstIn(space uint32, target Entity) Entity {
	if first := r.ends[space][target.space()].get(target.index()).first; first != 0 {
		return r.w.pools[space].entity(first)
	}
	return Entity{}
}

// firstSource needs a live target.
func (r *relation) firstSource(target Entity) Entity {
	if first := r.firstIn(0, target); !first.IsZero() {
		return first
	}
	return r.firstIn(1, target)
}

func (r *relation) nextSource(source Entity) Entity {
	switch l := r.links[source.space()].get(source.index()); {
	case l.next != 0:
		return r.w.pools[source.space()].entity(l.next)
	case source.IsLocal():
		return Entity{}
	default:
		return r.firstIn(1, l.target)
	}
}

func (r *relation) sources(target Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		if !r.w.Alive(target) {
			return
		}
		structure := r.w.structure
		for s := r.firstSource(target); !s.IsZero() && yield(s); s = r.nextSource(s) {
			r.w.checkStructure(structure)
		}
	}
}

func (r *relation) link(source, target Entity) {
	links := &r.links[source.space()]
	list := r.ends[source.space()][target.space()].at(target.index())
	*links.at(source.index()) = link{target: target, prev: list.last}
	if list.last != 0 {
		links.at(list.last).next = source.index()
	} else {
		list.first = source.index()
	}
	list.last = source.index()
	r.w.links++
}

func (r *relation) unlink(source Entity) {
	links := &r.links[source.space()]
	l := links.get(source.index())
	if l.target.IsZero() {
		return
	}
	list := r.ends[source.space()][l.target.space()].at(l.target.index())
	if l.prev != 0 {
		links.at(l.prev).next = l.next
	} else {
		list.first = l.next
	}
	if l.next != 0 {
		links.at(l.next).prev = l.prev
	} else {
		list.last = l.prev
	}
	*links.at(source.index()) = link{}
	r.w.links--
}

func (r *relation) check(source, target Entity) error {
	switch {
	case source.isPending() || target.isPending():
		return fmt.Errorf("ecs: cannot set %v from %v to %v with a pending handle: %s", r.comp, source, target, pendingAdvice)
	case !r.w.Alive(source):
		return fmt.Errorf("ecs: cannot set %v on %v: it is not alive", r.comp, source)
	case !r.w.Alive(target):
		return fmt.Errorf("ecs: cannot set %v on %v: the target, %v, is not alive", r.comp, source, target)
	case target.IsLocal() && !source.IsLocal():
		return fmt.Errorf("ecs: simulated %v cannot refer to %v; make it local too", source, target)
	case r.tree:
		return r.checkTree(source, target)
	}
	return nil
}

// set links two entities; write stores the component's value.
func (r *relation) set(source, target Entity, write func(unsafe.Pointer)) error {
	if err := r.check(source, target); err != nil {
		return err
	}
	w, rec := r.w, r.w.mustFind(source)
	switch col := r.comp.columnIn(rec.table); {
	case col == nil:
		g := w.addEdge(rec.table, r.comp)
		w.moveBlank(rec, g)
		r.link(source, target)
		write(w.writable(rec, r.comp))
		w.moved(rec, g)
	case r.target(source) == target:
		write(w.writable(rec, r.comp))
	default:
		row := r.release(source)
		r.link(source, target)
		write(w.writable(rec, r.comp))
		w.notify(row, col, r.comp.onAdd)
	}
	w.settle()
	return nil
}

// release unlinks a source that keeps the component, and returns its row.
func (r *relation) release(source Entity) Chunk {
	w, rec := r.w, r.w.mustFind(source)
	w.change()
	t := w.tables[rec.table]
	w.notify(t.row(rec.row), r.comp.columns[t.id], r.comp.onRemove)
	r.unlink(source)
	t.revision = w.structure
	w.markArrival(t.row(rec.row))
	return t.row(rec.row)
}

// orphan takes the relation from a live source whose target is going.
func (r *relation) orphan(source Entity) {
	w, rec := r.w, r.w.mustFind(source)
	if _, required := w.requirer(source, r.comp.ID); required {
		row := r.release(source)
		w.notify(row, r.comp.columns[rec.table], r.comp.onAdd)
	} else if r.comp.columnIn(rec.table) != nil {
		w.removeAlong(rec, w.removeEdge(rec.table, r.comp))
	}
}

// cleanUp treats a live source as if its target had been destroyed.
func (r *relation) cleanUp(source Entity) {
	if r.cleanup == DestroySource {
		r.w.Destroy(source)
		return
	}
	r.orphan(source)
	r.w.settle()
}
