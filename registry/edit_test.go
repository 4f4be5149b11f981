package registry_test

import (
	"errors"
	"testing"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

func TestEditStoresOnlyWhatPassesTheChecks(t *testing.T) {
	type Span struct{ Low, High int }
	w := ecs.NewWorld()
	r := registry.New(w, snapshot.New(w))
	registry.Component[Span](r).Default(Span{High: 10}).Check(func(s *Span) error {
		if s.Low > s.High {
			return errors.New("is upside down")
		}
		return nil
	})
	typ, _ := r.Type("Span")
	e, spans := w.Spawn(), ecs.NewMap[Span](w)
	setLow := func(low int) error {
		return registryx.Edit(typ, e, func(p unsafe.Pointer) error { (*Span)(p).Low = low; return nil })
	}
	if setLow(11) == nil || spans.Has(e) {
		t.Fatal("a refused component was added")
	}
	for _, low := range []int{3, 4} {
		if err := setLow(low); err != nil || setLow(11) == nil || *spans.Read(e) != (Span{low, 10}) {
			t.Fatalf("got %v, %v", spans.Read(e), err)
		}
	}
	if w.Destroy(e); setLow(1) == nil {
		t.Error("a dead entity was edited")
	}
}
