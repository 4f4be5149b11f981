package input_test

import (
	"fmt"
	"testing"

	"github.com/carina-engine/carina/input"
)

// BenchmarkFrame is a tick and a frame of 28 actions, in which each player moves a
// stick and presses or releases a button.
func BenchmarkFrame(b *testing.B) {
	for _, players := range []int{1, 4} {
		b.Run(fmt.Sprint(players, "players"), func(b *testing.B) {
			g := newGame(b, "space", "pad:a")
			g.must(g.in.Bind("move", "wasd", "pad:leftstick"))
			for i := range 23 {
				g.must(g.in.Bind(fmt.Sprint("other", i), fmt.Sprint("f", i+1), "pad:b"))
			}
			var events [2][]input.Event
			for player := range players {
				pad := fmt.Sprint("pad", player)
				g.must(g.in.Player(player).Assign(pad))
				for i, level := range []float32{0.7, 0.9} {
					events[i] = append(events[i], set(pad+":+leftx", level), set(pad+":-lefty", level), set(pad+":a", float32(i)))
				}
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				g.ticks = g.ticks[:0]
				g.in.Push(events[i%2]...)
				g.must(g.RunFrames(1))
			}
		})
	}
}
