package ecs_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
)

func TestRequiredComponents(t *testing.T) {
	w := ecs.NewWorld()
	names, positions, health := ecs.NewMap[Name](w), ecs.NewMap[Position](w), ecs.NewMap[Health](w)
	w.Require(names.ID(), positions.ID())
	w.Require(positions.ID(), health.ID())
	for route, give := range map[string]func(ecs.Entity){
		"Map.Set":     func(e ecs.Entity) { names.Set(e, Name{}) },
		"World.Set":   func(e ecs.Entity) { w.Set(e, Name{}) },
		"Spawner.Set": func(e ecs.Entity) { ecs.NewSpawner1[Name](w).Set(e, Name{}) },
		"SetAll":      func(ecs.Entity) { names.SetAll(ecs.NewQuery(w), Name{}) },
	} {
		w.Spawn(Name{}, Position{X: 9}, Health(9)) // leaves its bytes behind
		w.Reset()
		e := w.Spawn()
		give(e)
		equal(t, route+": position", *positions.Read(e), Position{})
		equal(t, route+": health", *health.Read(e), 0)
		w.Reset()
	}

	free, e := w.Spawn(Position{}), w.Spawn(Name{}, Health(3))
	equal(t, "a given value", *health.Read(e), 3)
	by, _ := ecsx.Requirer(w, e, health.ID())
	equal(t, "requirer", by, positions.ID())
	mustPanic(t, "required by ecs_test.Name", func() { positions.Remove(e) })
	mustPanic(t, "required by ecs_test.Name", func() { w.Exchange(free, []ecs.ID{positions.ID()}, Name{}) })
	mustPanic(t, "required by ecs_test.Name", func() { positions.RemoveAll(ecs.NewQuery(w)) })
	equal(t, "refusals change nothing", positions.Has(free) && !names.Has(free), true)
	equal(t, "removed together", w.Remove(e, names.ID(), positions.ID(), health.ID()), true)
	mustPanic(t, "in use already", func() { w.Require(names.ID(), health.ID()) })
}

func TestAnEntityIsLocalOrSimulatedForLife(t *testing.T) {
	w := ecs.NewWorld()
	w.Require(ecs.IDOf[Name](w), ecs.IDOf[ecs.Local](w))
	simulated, local := w.Spawn(), w.Spawn(Name{})
	equal(t, "local by requirement", local.IsLocal(), true)
	mustPanic(t, "for life", func() { w.Set(simulated, ecs.Local{}) })
	mustPanic(t, "for life", func() { w.Set(simulated, Name{}) })
	mustPanic(t, "for life", func() { ecs.NewSpawner1[Name](w).Set(simulated, Name{}) })
	mustPanic(t, "for life", func() { w.Remove(local, ecs.IDOf[Name](w), ecs.IDOf[ecs.Local](w)) })
	equal(t, "locals", w.Stats().Local, 1)
}

func TestRunTimeComponents(t *testing.T) {
	w := ecs.NewWorld()
	typ := reflect.TypeFor[Position]()
	a, _ := w.Define("a", typ)
	b, _ := w.Define("b", typ)
	e := w.Spawn(ecs.Value{ID: a, Data: Position{X: 1}}, b)
	w.Set(e, a)
	equal(t, "a", *(*Position)(w.Pointer(e, a)), Position{X: 1})
	equal(t, "b", *(*Position)(w.Pointer(e, b)), Position{})
	equal(t, "the Go type is another component", w.Has(e, w.IDOfType(typ)), false)
	equal(t, "name", w.Info(b).Name, "b")
	_, err := w.Define("a", typ)
	mustFail(t, "exists already", err)
	_, err = w.Define("c", nil)
	mustFail(t, "needs a name and a type", err)
	mustPanic(t, "must be a", func() { w.Set(e, ecs.Value{ID: a, Data: 1}) })
	mustPanic(t, "must be a", func() { w.Set(e, ecs.Value{ID: a, Data: (*Position)(nil)}) })
	mustPanic(t, "no component has id", func() { w.Has(e, 999) })
	mustPanic(t, "pass a value", func() { w.Spawn(&Position{}) })
	mustPanic(t, "pass a value", func() { w.Spawn(nil) })
	mustPanic(t, "not alive", func() { w.Set(ecs.Entity{}, a) })
}

func TestAValueIsReadWhenItIsGiven(t *testing.T) {
	w := ecs.NewWorld()
	health, cmd := ecs.NewMap[Health](w), ecs.NewCommands(w)
	e := w.Spawn(Health(1))
	w.Spawn(Health(2)) // moves into e's row when e leaves
	w.Set(e, Tag{}, ecs.Value{ID: health.ID(), Data: health.Read(e)})
	equal(t, "pointing into a table", *health.Read(e), 1)

	reused := Health(3)
	cmd.Set(e, ecs.Value{ID: health.ID(), Data: &reused})
	reused++
	must(t, cmd.Apply())
	equal(t, "queued", *health.Read(e), 3)
}

func TestHandlesAsNumbersAndText(t *testing.T) {
	w := ecs.NewWorld()
	want := map[ecs.Entity]ecs.Entity{w.Spawn(): w.Spawn(ecs.Local{}), w.Spawn(): {}}
	text, err := json.Marshal(want)
	must(t, err)
	var got map[ecs.Entity]ecs.Entity
	must(t, json.Unmarshal(text, &got))
	equal(t, "the same after JSON", maps.Equal(got, want), true)

	e := w.Spawn()
	equal(t, "bits", ecs.EntityFromBits(e.Bits()), e)
	w.Destroy(e)
	freeSlot := e.Bits() + 1<<32
	equal(t, "a free slot's generation", ecs.EntityFromBits(freeSlot), ecs.Entity{})
	for _, bad := range []string{"", "-1", "x", fmt.Sprint(freeSlot)} {
		mustFail(t, "not an entity handle", e.UnmarshalText([]byte(bad)))
	}
	equal(t, "messages", fmt.Sprint(ecs.Entity{}, e, w.Spawn(), w.Spawn(ecs.Local{}), ecs.NewCommands(w).Spawn()),
		"no entity entity 3v0 entity 3v1 local entity 2v0 pending entity 0")
}

func TestLimitOfEntities(t *testing.T) {
	w := ecs.NewWorld()
	s := ecs.NewSpawner1[Position](w)
	s.Spawn(Position{})
	mustPanic(t, "limit of 268435456", func() { s.Batch(ecs.MaxEntities, Position{}) })
	mustPanic(t, "limit of 268435456", func() { s.Reserve(ecs.MaxEntities) })
	mustPanic(t, "cannot spawn -1", func() { s.Batch(-1, Position{}) })
	if stats := w.Stats(); stats.Entities != 1 || stats.Bytes > 1000 {
		t.Errorf("the refusals left %+v", stats)
	}
}

func TestLimitOfComponents(t *testing.T) {
	w := ecs.NewWorld()
	var last ecs.ID
	for w.Components() < ecs.MaxComponents {
		last, _ = w.Define(fmt.Sprint(w.Components()), reflect.TypeFor[Health]())
	}
	w.Spawn(last)
	equal(t, "the last id works", count(w, ecs.WithID(last)), 1)
	_, err := w.Define("more", reflect.TypeFor[Health]())
	mustFail(t, "limit of 1024", err)
	mustPanic(t, "limit of 1024", func() { ecs.IDOf[Position](w) })
}

func TestAResourceOutlivesReset(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Resource[Name](w).Text = "kept"
	w.Reset()
	equal(t, "value", ecs.Resource[Name](w).Text, "kept")
}

func TestSteadyUseAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld()
	s, extra := ecs.NewSpawner2[Position, Name](w, Health(1)), ecs.NewSpawner2[Velocity, Tag](w)
	q, velocities := ecs.NewQuery2[Position, Name](w, ecs.Watch[Position]()), ecs.NewMap[Velocity](w)
	likes, cmd, events := ecs.NewRelation[Likes](w, ecs.RemoveRelation), ecs.NewCommands(w), ecs.NewEvents[Health](w)
	reader := events.Reader("test")
	ecs.OnAdd(w, func(_ ecs.Entity, _ *Velocity, cmd *ecs.Commands) { events.SendLater(cmd, 1) })
	var since ecs.Version
	frame := func() {
		a, b := s.Spawn(Position{}, Name{"a"}), s.Batch(50, Position{}, Name{})[0]
		must(t, likes.Set(a, b, Likes{1000}))
		must(t, w.SetParent(w.Clone(a), a))
		extra.Set(a, Velocity{}, Tag{})
		velocities.Remove(a)
		velocities.SetLater(cmd, s.SpawnLater(cmd, Position{}, Name{}), Velocity{})
		must(t, cmd.Apply())
		for p := range q.Each() {
			p.X++
		}
		for c := range q.Changed(&since) {
			q.Columns(c)
		}
		for range w.Children(a) {
			continue
		}
		velocities.SetAll(q, Velocity{})
		velocities.RemoveAll(q)
		reader.Read()
		w.Destroy(b)
		q.DestroyAll()
	}
	for range 10 {
		frame()
	}
	equal(t, "allocations", testing.AllocsPerRun(20, frame), 0)

	s.Reserve(2000)
	equal(t, "allocations after Reserve", testing.AllocsPerRun(1, func() { s.Batch(1000, Position{}, Name{}) }), 0)
}

// Whether a game is drawn decides which observers and local entities exist,
// and must not decide the simulation's ids.
func TestObserversAndLocalChildrenDoNotChangeIDs(t *testing.T) {
	run := func(disturb func(*ecs.World, ecs.Entity)) []ecs.Entity {
		w := ecs.NewWorld()
		s := ecs.NewSpawner1[Position](w)
		disturb(w, s.Batch(5, Position{})[2])
		ecs.NewQuery(w).DestroyAll()
		return s.Batch(5, Position{})
	}
	plain := run(func(*ecs.World, ecs.Entity) {})
	observed := run(func(w *ecs.World, _ ecs.Entity) { ecs.OnRemove(w, func(ecs.Entity, *Position, *ecs.Commands) {}) })
	drawn := run(func(w *ecs.World, e ecs.Entity) { must(t, w.SetParent(w.Spawn(ecs.Local{}), e)) })
	if !slices.Equal(plain, observed) || !slices.Equal(plain, drawn) {
		t.Errorf("ids %v, observed %v, with a local child %v", plain, observed, drawn)
	}
}
