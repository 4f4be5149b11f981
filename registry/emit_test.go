package registry

import (
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/snapshot"
)

func TestARestoreDoesNotGiveADeadLocalObjectsListenersToItsNamesake(t *testing.T) {
	w := ecs.NewWorld()
	store := snapshot.New(w)
	r := New(w, store)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var heard []int
	var button ecs.Entity
	for i := range 2 {
		w.Destroy(button)
		var err error
		button, err = r.Place("/sys/button", ecs.Local{})
		must(err)
		must(r.AddSignal(button, "clicked()", ""))
		_, err = r.Listen(button, "clicked", func([]any) error {
			heard = append(heard, i)
			return nil
		})
		must(err)
	}
	var s snapshot.Snapshot
	must(store.Take(&s))
	must(store.Restore(&s))
	if must(r.Emit(button, "clicked")); len(heard) != 1 || heard[0] != 1 {
		t.Errorf("the listeners %v have heard it", heard)
	}
}
