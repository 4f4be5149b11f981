package ecs_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/carina-engine/carina/ecs"
)

func TestAStructuralChangeEndsALoopBeforeItsNextStep(t *testing.T) {
	changes := map[string]func(*ecs.World, ecs.Entity){
		"spawn":   func(w *ecs.World, _ ecs.Entity) { w.Spawn(Position{}, Velocity{}) },
		"destroy": func(w *ecs.World, e ecs.Entity) { w.Destroy(e) },
		"add":     func(w *ecs.World, e ecs.Entity) { w.Set(e, Tag{}) },
		"shrink":  func(w *ecs.World, _ ecs.Entity) { w.Shrink() },
	}
	for name, change := range changes {
		w := ecs.NewWorld()
		root := w.Spawn()
		var last ecs.Entity
		steps := 0
		step := func() {
			steps++
			change(w, last)
		}
		for _, loop := range []func(){
			func() { ecs.NewQuery1[Position](w).Each()(func(ecs.Entity, *Position) bool { step(); return true }) },
			func() {
				ecs.NewQuery2[Position, Velocity](w).Each()(func(*Position, *Velocity) bool { step(); return true })
			},
			func() { ecs.NewQuery(w).Entities()(func(ecs.Entity) bool { step(); return true }) },
			func() { ecs.NewQuery(w).Chunks()(func(ecs.Chunk) bool { step(); return true }) },
			func() { w.Children(root)(func(ecs.Entity) bool { step(); return true }) },
			func() {
				ecs.NewQuery(w, ecs.Watch[Position]()).Changed(new(ecs.Version))(func(ecs.Chunk) bool { step(); return true })
			},
		} {
			for range 3 {
				last = w.Spawn(Position{}, Velocity{})
				must(t, w.SetParent(last, root))
			}
			steps = 0
			mustPanic(t, "inside a query loop", loop)
			equal(t, name+": steps", steps, 1)
		}
	}
}

func TestAChangeJustBeforeLeavingALoopIsAllowed(t *testing.T) {
	w := ecs.NewWorld()
	ecs.NewSpawner1[Position](w).Batch(3, Position{})
	q := ecs.NewQuery1[Position](w)
	for e := range q.Each() {
		w.Destroy(e)
		break
	}
	equal(t, "count", q.Count(), 2)
}

func TestAStaleOrForeignChunkIsRefused(t *testing.T) {
	w, other := ecs.NewWorld(), ecs.NewWorld()
	e := w.Spawn(Position{})
	other.Spawn(Position{})
	q := ecs.NewQuery1[Position](w)
	c := slices.Collect(q.Chunks())[0]
	mustPanic(t, "another world", func() { ecs.NewQuery1[Position](other).Columns(c) })
	mustPanic(t, "another world", func() { ecs.NewMap[Position](other).Column(c) })
	w.Destroy(e)
	w.Spawn(Position{})
	mustPanic(t, "structural change", func() { q.Columns(c) })
	mustPanic(t, "structural change", func() { c.Entities() })
	mustPanic(t, "structural change", func() { c.Slice(0, 1) })
	mustPanic(t, "structural change", func() { ecs.NewMap[Position](w).ReadColumn(c) })
}

func TestQueriesAndCommandsOfAnotherWorldAreRefused(t *testing.T) {
	w, other := ecs.NewWorld(), ecs.NewWorld()
	names, cmd := ecs.NewMap[Name](w), ecs.NewCommands(other)
	ecs.NewMap[Health](other).SetLater(cmd, other.Spawn(), 1)
	mustPanic(t, "another world", func() { names.SetLater(cmd, w.Spawn(), Name{"x"}) })
	mustPanic(t, "another world", func() { names.SetAll(ecs.NewQuery(other), Name{}) })
	mustPanic(t, "another world", func() { names.RemoveAll(ecs.NewQuery(other)) })
}

func TestQueryOptions(t *testing.T) {
	w := ecs.NewWorld()
	w.Require(ecs.IDOf[Name](w), ecs.IDOf[Health](w))
	w.Spawn(Position{})
	w.Spawn(Position{}, Velocity{})
	w.Spawn(Position{}, Tag{})
	w.Spawn(Position{}, ecs.Local{})
	w.Spawn(Name{})
	velocity, tag := ecs.IDOf[Velocity](w), ecs.IDOf[Tag](w)
	equal(t, "all", count(w), 4)
	equal(t, "with", count(w, ecs.With[Position]()), 3)
	equal(t, "without", count(w, ecs.With[Position](), ecs.Without[Tag]()), 2)
	equal(t, "locals too", count(w, ecs.IncludeLocal()), 5)
	equal(t, "locals alone", count(w, ecs.With[ecs.Local]()), 1)
	equal(t, "exclusive", count(w, ecs.Exclusive(), ecs.With[Position]()), 1)
	equal(t, "exclusive with locals", ecs.NewQuery1[Position](w, ecs.Exclusive(), ecs.IncludeLocal()).Count(), 2)
	equal(t, "exclusive with a requirement", count(w, ecs.Exclusive(), ecs.With[Name]()), 1)
	equal(t, "either", count(w, ecs.Where(func(has func(ecs.ID) bool) bool { return has(velocity) || has(tag) })), 2)
	for _, i := range []int{-1, 4} {
		_, found := ecs.NewQuery(w).At(i)
		equal(t, "an entity out of range", found, false)
	}
	mustPanic(t, "twice", func() { ecs.NewQuery2[Position, Position](w) })
	mustPanic(t, "not among", func() { ecs.NewQuery1[Position](w, ecs.ReadOnly[Velocity]()) })
}

func TestQueryOrderIgnoresWhichTableCameFirst(t *testing.T) {
	kinds := [][]any{{Health(0)}, {Health(1), Tag{}}, {Health(2), Position{}}, {Health(3), Velocity{}}}
	order := func() (seen []Health) {
		w := ecs.NewWorld()
		q := ecs.NewQuery1[Health](w)
		for _, kind := range kinds {
			w.Spawn(kind...)
			q.Count()
		}
		for _, h := range q.Each() {
			seen = append(seen, *h)
		}
		return seen
	}
	first := order()
	slices.Reverse(kinds)
	if second := order(); !slices.Equal(first, second) {
		t.Errorf("orders %v and %v", first, second)
	}
}

func TestRevisionFollowsMatchingRowsAlone(t *testing.T) {
	w := ecs.NewWorld()
	q := ecs.NewQuery1[Position](w)
	e, a, b := w.Spawn(Position{}), w.Spawn(), w.Spawn()
	moves := func(change func()) bool {
		before := q.Revision()
		change()
		return q.Revision() != before
	}
	equal(t, "another table", moves(func() { w.Spawn(Tag{}) }), false)
	equal(t, "a write", moves(func() { w.Set(e, Position{X: 1}) }), false)
	equal(t, "reserve", moves(func() { ecs.NewSpawner1[Position](w).Reserve(100) }), true)
	equal(t, "shrink", moves(w.Shrink), true)
	equal(t, "a parent", moves(func() { must(t, w.SetParent(e, a)) }), true)
	equal(t, "another parent", moves(func() { must(t, w.SetParent(e, b)) }), true)
	equal(t, "death with the parent", moves(func() { w.Destroy(b) }), true)
}

func TestAccessConflicts(t *testing.T) {
	w := ecs.NewWorld()
	mover := ecs.NewQuery2[Position, Velocity](w, ecs.ReadOnly[Velocity](), ecs.With[Tag]()).Access()
	equal(t, "two readers", mover.Conflicts(ecs.Reads[Velocity](w)), false)
	equal(t, "a filter", mover.Conflicts(ecs.Writes[Tag](w)), false)
	equal(t, "it writes", mover.Conflicts(ecs.Reads[Position](w)), true)
	equal(t, "the other writes", mover.Conflicts(ecs.NewMap[Velocity](w).Access()), true)
	equal(t, "a union", ecs.Reads[Name](w).Union(mover).Conflicts(ecs.Reads[Position](w)), true)
}

// The race detector does half of the checking here.
func TestAFrozenWorldIsSharedSafely(t *testing.T) {
	w := ecs.NewWorld()
	w.Require(ecs.IDOf[Name](w), ecs.IDOf[Health](w))
	ecs.NewSpawner2[Position, Velocity](w).Batch(400, Position{}, Velocity{})
	q, positions, velocities := ecs.NewQuery(w, ecs.Watch[Position]()), ecs.NewMap[Position](w), ecs.NewMap[Velocity](w)
	tag, buffers := ecs.IDOf[Tag](w), make([]*ecs.Commands, 4)
	w.Freeze(nil)
	var workers sync.WaitGroup
	for i := range buffers {
		buffers[i] = ecs.NewCommands(w)
		workers.Go(func() {
			for c := range q.Chunks() {
				for _, e := range c.Slice(100*i, 100*i+100).Entities() {
					positions.Get(e).X++
					w.Remove(e, tag)
					buffers[i].Spawn(Health(1))
				}
			}
			e, _ := q.First()
			for _, change := range []func(){
				func() { w.Spawn(Name{}) }, func() { w.Set(e, Tag{}, Name{}) }, func() { w.Destroy(e) },
				func() { velocities.Remove(e) }, func() { _ = buffers[i].Apply() }, func() { ecs.IDOf[Likes](w) },
				func() { ecs.NewQuery(w, ecs.Watch[Velocity]()) }, func() { ecs.NewRelation[Tag](w, ecs.RemoveRelation) },
				func() { ecs.OnAdd(w, func(ecs.Entity, *Tag, *ecs.Commands) {}) },
			} {
				mustPanic(t, "in parallel", change)
			}
		})
	}
	workers.Wait()
	w.Thaw()
	for _, cmd := range buffers {
		must(t, cmd.Apply())
	}
	equal(t, "spawned", count(w, ecs.With[Health]()), 400)
	for e := range q.Entities() {
		equal(t, "writes", positions.Read(e).X, 1)
	}
}
