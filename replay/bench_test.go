package replay_test

import (
	"testing"

	"github.com/carina-engine/carina/input"
)

// BenchmarkFrame is a frame of a nearly empty game whose mouse never rests.
func BenchmarkFrame(b *testing.B) {
	for _, c := range []struct {
		name  string
		every int
	}{{"plain", 0}, {"recorded", -1}, {"hashed", 1}} {
		b.Run(c.name, func(b *testing.B) {
			g := newGame(b, "")
			if g.Replay.CheckEvery = c.every; c.every != 0 {
				g.record()
			}
			g.wander(10)
			for i := 0; b.Loop(); i++ {
				g.Input.Push(input.MotionEvent(float32(i%9+1), 0))
				if err := g.RunFrames(1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
