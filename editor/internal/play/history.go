package play

import (
	"fmt"
	"slices"

	"github.com/carina-engine/carina/snapshot"
)

// history holds snapshots of the last ticks. The larger they are, the further apart they lie.
type history struct {
	span   int // the ticks to reach back
	budget int // the most bytes

	moments []moment // oldest first
	bytes   int
	spare   *snapshot.Snapshot
}

// moment is the state after so many ticks of a play. The game's clock would not do, since a load sets it.
type moment struct {
	tick  int
	state *snapshot.Snapshot
}

// due reports whether a tick is far enough from the last moment for the span to fit the budget.
func (h *history) due(tick int) bool {
	if len(h.moments) == 0 {
		return true
	}
	last := h.moments[len(h.moments)-1]
	return (tick-last.tick)*h.budget >= last.state.Size()*h.span
}

// take adds the present, in place of any moments from its tick on.
func (h *history) take(store *snapshot.Store, tick int) error {
	h.cut(tick - 1)
	state := h.spare
	if h.spare = nil; state == nil {
		state = &snapshot.Snapshot{}
	}
	if err := store.Take(state); err != nil {
		return err
	} else if state.Size() > h.budget/2 {
		return fmt.Errorf("the world takes %d MB, and the timeline has %d", state.Size()>>20, h.budget>>20)
	}
	h.moments, h.bytes = append(h.moments, moment{tick, state}), h.bytes+state.Size()
	old := 0
	for ; h.bytes > h.budget || tick-h.moments[old].tick > h.span; old++ {
		h.spare = h.moments[old].state
		h.bytes -= h.spare.Size()
	}
	h.moments = slices.Delete(h.moments, 0, old)
	return nil
}

// cut forgets what came after a tick.
func (h *history) cut(tick int) {
	for n := len(h.moments); n > 0 && h.moments[n-1].tick > tick; n-- {
		h.spare = h.moments[n-1].state
		h.moments, h.bytes = slices.Delete(h.moments, n-1, n), h.bytes-h.spare.Size()
	}
}

// index returns that of the last moment that is not after a tick, or of the first.
func (h *history) index(tick int) int {
	i, found := slices.BinarySearchFunc(h.moments, tick, func(m moment, tick int) int { return m.tick - tick })
	if found {
		return i
	}
	return max(i-1, 0)
}

func (h *history) clear() { h.moments, h.bytes, h.spare = nil, 0, nil }
