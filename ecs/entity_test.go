package ecs

import "testing"

func TestASlotRetiresBeforeItsGenerationWraps(t *testing.T) {
	for _, destroy := range []func(*World, Entity){func(w *World, e Entity) { w.Destroy(e) }, func(w *World, _ Entity) { w.Reset() }} {
		w := NewWorld()
		w.Destroy(w.Spawn())
		w.pools[0].records[1].gen = lastGeneration - 2
		last := w.Spawn()
		alive := w.appendLayout(nil)
		destroy(w, last)
		retired := w.appendLayout(nil)
		for _, layout := range [][]byte{alive, retired} {
			if err := w.restoreLayout(layout); err != nil {
				t.Fatal(err)
			}
		}
		if next := w.Spawn(); next.Index() == last.Index() || w.Alive(last) {
			t.Errorf("%v follows %v, whose being alive is %v", next, last, w.Alive(last))
		}
	}
}
