package ecs_test

import (
	"reflect"
	"runtime"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
)

func TestRedefineKeepsEveryRow(t *testing.T) {
	type (
		tag   struct{}
		small struct{ N int64 }
		wide  struct {
			S string
			N int64
		}
		other struct{ N int64 }
	)
	types := []reflect.Type{reflect.TypeFor[tag](), reflect.TypeFor[small](), reflect.TypeFor[wide]()}
	write := func(v reflect.Value, n int64) {
		if v.NumField() > 0 {
			v.FieldByName("N").SetInt(n)
		}
		if v.NumField() > 1 {
			v.FieldByName("S").SetString(strconv.FormatInt(n, 10))
		}
	}
	read := func(v reflect.Value) int64 {
		if v.NumField() == 0 {
			return 0
		}
		return v.FieldByName("N").Int()
	}
	rapid.Check(t, func(t *rapid.T) {
		w, typ := ecs.NewWorld(), rapid.SampledFrom(types).Draw(t, "first")
		id, _ := w.Define("Changing", typ)
		q, model := ecs.NewQuery(w, ecs.WithID(id)), map[ecs.Entity]int64{}
		for step, op := range rapid.SliceOf(rapid.IntRange(0, 5)).Draw(t, "ops") {
			switch e, ok := q.At(step % max(1, q.Count())); {
			case op < 2:
				v := reflect.New(typ).Elem()
				write(v, int64(step))
				model[w.Spawn(ecs.Value{ID: id, Data: v.Interface()})] = read(v)
			case op == 2:
				typ = rapid.SampledFrom(types).Draw(t, "next")
				if err := w.Redefine(id, typ, func(to, from reflect.Value) { write(to, read(from)) }); err != nil {
					t.Fatal(err)
				}
				for e := range model {
					model[e] *= int64(min(1, typ.NumField()))
				}
			case ok && op == 3:
				w.Destroy(e)
				delete(model, e)
			case ok && !w.Remove(e, ecs.IDOf[other](w)):
				w.Set(e, other{7})
			}
		}
		runtime.GC()
		for e, n := range model {
			want := reflect.New(typ).Elem()
			write(want, n)
			if got := reflect.NewAt(typ, w.ReadPointer(e, id)).Elem(); !got.Equal(want) || q.Count() != len(model) {
				t.Fatalf("%v has %v, want %v; %d of %d entities match", e, got, want, q.Count(), len(model))
			}
		}
	})
}

func TestRedefineRefusesTypesThatGoCodeHolds(t *testing.T) {
	type fixed struct{ N int }
	w, typ := ecs.NewWorld(), reflect.TypeFor[struct{ S string }]()
	id, _ := w.Define("Preset", reflect.TypeFor[struct{ N int }]())
	ecs.NewSpawner1[fixed](w, id)
	for _, id := range []ecs.ID{id, ecs.IDOf[fixed](w)} {
		if err := w.Redefine(id, typ, nil); err == nil || w.Info(id).Type == typ {
			t.Errorf("%s was redefined", w.Info(id).Name)
		}
	}
}
