package replay

import (
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/snapshot"
)

// history is a ring of snapshots, each with the answers that the ticks after it
// got. A command is always followed by a snapshot, so that reaching a tick again
// never means repeating one.
type history struct {
	budget int // in bytes; 0 keeps nothing
	keys   []*key
	now    int  // the ticks that led to the present state
	stale  bool // a command came after the last key
	noting bool // a live tick's answers go to the last key

	again []pastAnswer // of the tick that is running again
	ahead [][]pastAnswer
}

// key is the state before a tick.
type key struct {
	state     snapshot.Snapshot
	now, step int
	answers   []pastAnswer
	starts    []int // of each tick, in answers
	extra     int   // the answers' bytes
}

type pastAnswer struct {
	kind string
	answer
}

// take adds a key for the tick that has a step's number, if one is due.
func (h *history) take(store *snapshot.Store, step, every int) error {
	if h.budget == 0 {
		return nil
	}
	if n := len(h.keys); n > 0 {
		switch last := h.keys[n-1]; {
		case step <= last.step, !h.stale && h.now-last.now < every:
			return nil
		case last.now == h.now:
			h.keys = h.keys[:n-1]
		}
	}
	k := h.makeRoom()
	k.now, k.step, k.answers, k.starts, k.extra = h.now, step, k.answers[:0], k.starts[:0], 0
	if err := store.Take(&k.state); err != nil {
		h.budget, h.keys = 0, nil
		return err
	}
	h.keys, h.stale = append(h.keys, k), false
	return nil
}

// makeRoom drops the oldest keys until one more fits, and returns one to fill.
func (h *history) makeRoom() (free *key) {
	size := func(k *key) int { return k.state.Size() + k.extra }
	total, dropped := 0, 0
	for i, k := range h.keys {
		if total += size(k); i == len(h.keys)-1 {
			total += size(k)
		}
	}
	for ; dropped < len(h.keys) && total > h.budget; dropped++ {
		free = h.keys[dropped]
		total -= size(free)
	}
	if h.keys = slices.Delete(h.keys, 0, dropped); free == nil {
		free = &key{}
	}
	return free
}

// reach returns how many ticks back the oldest key lies.
func (h *history) reach() int {
	if len(h.keys) == 0 {
		return 0
	}
	return h.now - h.keys[0].now
}

// before returns the index of the last key that is not after a tick, or of the first.
func (h *history) before(now int) (i int) {
	for i+1 < len(h.keys) && h.keys[i+1].now <= now {
		i++
	}
	return i
}

// beginTick starts on a live tick's answers.
func (h *history) beginTick() {
	if len(h.ahead) > 0 {
		h.again, h.ahead = h.ahead[0], h.ahead[1:]
	}
	if h.noting = len(h.keys) > 0; h.noting {
		k := h.keys[len(h.keys)-1]
		k.starts = append(k.starts, len(k.answers))
	}
}

func (h *history) note(kind string, a answer) {
	if h.noting {
		k := h.keys[len(h.keys)-1]
		k.answers = append(k.answers, pastAnswer{kind, a})
		k.extra += int(unsafe.Sizeof(pastAnswer{})) + len(a.data)
	}
}

// recall returns what a question got when this tick first ran.
func (h *history) recall(kind string) (a answer, ok bool) {
	for i, past := range h.again {
		if past.kind == kind {
			copy(h.again[1:], h.again[:i])
			h.again = h.again[1:]
			return past.answer, true
		}
	}
	return a, false
}

// cut forgets what came after the key i, but lines up the answers of its first ticks.
func (h *history) cut(i, ticks int) {
	k := h.keys[i]
	h.keys, h.ahead = slices.Delete(h.keys, i+1, len(h.keys)), nil
	starts := append(k.starts, len(k.answers)) //nolint:gocritic // the key gives up both slices below
	for t := range min(ticks, len(starts)-1) {
		h.ahead = append(h.ahead, k.answers[starts[t]:starts[t+1]])
	}
	k.answers, k.starts, k.extra = nil, nil, 0
}
