package save_test

import (
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// BenchmarkShapes times a world of 50,000 shapes. Only capture and load hold up a frame.
func BenchmarkShapes(b *testing.B) {
	g, r := newGame(b, b.TempDir(), carina.Config{}), rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		g.World.Spawn(scene.At(r.Float32(), r.Float32(), r.Float32()), ecs.IDOf[render.Shape](g.World))
	}
	g.run(1)
	g.must(g.Saves.SaveNow("s", nil))
	b.Run("capture", func(b *testing.B) {
		for b.Loop() {
			var taken snapshot.Snapshot
			g.must(g.Snapshots.Take(&taken))
			_, err := g.Snapshots.Marshal(&taken)
			g.must(err)
		}
	})
	b.Run("save", func(b *testing.B) {
		for b.Loop() {
			g.must(g.Saves.SaveNow("s", nil))
		}
		b.ReportMetric(float64(len(g.read("s"))), "file-bytes")
	})
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			g.must(g.Saves.LoadNow("s"))
		}
	})
}
