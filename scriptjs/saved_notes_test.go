package scriptjs

import (
	"testing"

	"pgregory.net/rapid"
)

func TestNotesWithstandDamage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mark := rapid.SampledFrom([]string{noteMark, progressMark, handlesMark}).Draw(t, "mark")
		data := rapid.SliceOf(rapid.Byte()).Draw(t, "data")
		n := readNotes([]string{mark + string(data)})
		if held := len(n.finished) + len(n.passes) + len(n.waits) + len(n.timers) + len(n.batches); held > len(data) {
			t.Fatalf("%d bytes gave %d notes", len(data), held)
		}
	})
}
