package mesh

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
)

// town is 1,000 solids on 200 by 200 m.
func town() []Solid { return append(clutter(rand.New(rand.NewPCG(1, 1)), 200, 1000), slab(200)) }

func BenchmarkBake(b *testing.B) {
	terrain := hills(200, 201, func(x, z float64) float64 { return 6 * math.Sin(x/9) * math.Cos(z/7) })
	for name, solids := range map[string][]Solid{"town": town(), "terrain": {terrain}, "plain": {slab(1000)}} {
		b.Run(name, func(b *testing.B) {
			var m *Mesh
			for b.Loop() {
				m = New(adult)
				_, _ = m.Update(solids, alone)
			}
			b.ReportMetric(float64(m.Polygons()), "polygons")
		})
	}
}

func BenchmarkDoor(b *testing.B) {
	solids := append(town(), box(3, 1, 3, 1, 2, 0.1))
	m, open := baked(b, adult, solids...), 0
	for b.Loop() {
		open = 1 - open
		_, _ = m.Update(solids[:len(solids)-open], alone)
	}
}

func BenchmarkQuery(b *testing.B) {
	m, s := baked(b, adult, town()...), new(Scratch)
	start, _ := m.Nearest(geom.V3(-98, 0, -90))
	var from, far, near [256]geom.Vec3
	for i := range from {
		from[i], _ = m.Random(s, start, 300, uint64(i))
		far[i], _ = m.Random(s, start, 300, uint64(i+len(from)))
		near[i], _ = m.Random(s, from[i], 20, uint64(i))
	}
	if from[0].Distance(far[0]) < 10 {
		b.Fatal("the start is shut in")
	}
	var way []Waypoint
	for name, query := range map[string]func(i int){
		"path across": func(i int) { way, _ = m.Path(s, way[:0], from[i], far[i]) },
		"path nearby": func(i int) { way, _ = m.Path(s, way[:0], from[i], near[i]) },
		"move":        func(i int) { m.Move(from[i], from[i].Add(geom.V3(0.04, 0, 0.04))) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				query(i % len(from))
			}
		})
	}
}
