package play

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/snapshot"
)

type ballast struct{ Bytes []byte }

func TestTheHistoryKeepsToItsSpanAndBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := ecs.NewWorld()
		store, load := snapshot.New(w), ecs.Resource[ballast](w)
		h := history{span: 50, budget: 20_000}
		hashes, tick := map[int]uint64{}, 0
		for range rapid.IntRange(1, 4).Draw(t, "stretches") {
			load.Bytes = make([]byte, rapid.IntRange(1, 4000).Draw(t, "size"))
			tick = max(tick-rapid.IntRange(0, 30).Draw(t, "back"), 0)
			h.cut(tick)
			for range 120 {
				tick++
				if load.Bytes[0]++; !h.due(tick) {
					continue
				} else if err := h.take(store, tick); err != nil {
					t.Fatal(err)
				}
				hashes[tick], _ = store.Hash()
				bytes := 0
				for _, m := range h.moments {
					if bytes += m.state.Size(); m.state.Hash() != hashes[m.tick] || tick-m.tick > h.span {
						t.Fatalf("at tick %d it has a wrong or old moment %d", tick, m.tick)
					}
				}
				if bytes != h.bytes || bytes > h.budget {
					t.Fatalf("it has %d bytes, and counts %d", bytes, h.bytes)
				}
			}
			if reach := tick - h.moments[0].tick; reach < h.span/2 {
				t.Fatalf("it reaches back only %d ticks", reach)
			}
		}
		load.Bytes = make([]byte, h.budget)
		if h.take(store, tick+1) == nil {
			t.Fatal("it took a world that is beyond its budget")
		}
	})
}
