package ai

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
)

func TestNearbyMatchesAScanWhateverChanges(t *testing.T) {
	for _, scale := range []float32{0.1, 30, 5000} {
		g, r := newGame(t), rand.New(rand.NewPCG(5, 6))
		place := func() geom.Vec3 { return geom.V3(r.Float32(), r.Float32()/4, r.Float32()).Mul(scale) }
		carts := []ecs.Entity{{}, g.spawn("/a", scene.At(0, 0, 0)), g.spawn("/a/b", scene.At(0, 0, 0)), g.spawn("/c", scene.At(scale/2, 0, 0))}
		var all []ecs.Entity
		add := func() {
			all = append(all, g.spawn("", scene.Transform{Position: place()}, Presence{Factions: 1 << r.IntN(3)}))
		}
		for range 100 {
			add()
		}
		for step := range 700 {
			i := r.IntN(len(all))
			switch e, roll := all[i], r.IntN(100); {
			case roll < 50:
				g.scene.Transforms.Get(e).Position = place()
			case roll < 62:
				add()
			case roll < 72:
				g.World.Destroy(e)
				all = slices.Delete(all, i, i+1)
			case roll < 77:
				g.Presences.Remove(e)
			case roll < 84:
				g.Presences.Set(e, Presence{Factions: 1 << r.IntN(3)})
			case roll < 94:
				g.must(g.World.SetParent(e, carts[r.IntN(len(carts))]))
			case roll < 96:
				g.scene.Transforms.Get(carts[1+r.IntN(3)]).Position = place().Mul(0.2)
			case roll < 98:
				g.must(g.World.SetParent(carts[2], carts[1+2*r.IntN(2)]))
			case roll < 99:
				g.ticks(1)
			}
			center, radius := place(), []float32{scale / 5, scale, float32(math.Inf(1))}[r.IntN(3)]
			o := NearbyOptions{Factions: r.Uint32N(8), Ignore: all[0], Most: r.IntN(3) * r.IntN(30)}
			want := slices.DeleteFunc(slices.Clone(all[1:]), func(e ecs.Entity) bool {
				c := g.Presences.Read(e)
				return c == nil || o.Factions != 0 && c.Factions&o.Factions == 0 || g.at(e).Distance(center) > radius
			})
			slices.SortFunc(want, func(a, b ecs.Entity) int {
				return cmp.Compare(g.at(a).Sub(center).LenSq(), g.at(b).Sub(center).LenSq())
			})
			if want = want[:min(len(want), cmp.Or(o.Most, len(want)))]; !slices.Equal(g.Nearby(nil, center, radius, o), want) {
				t.Fatalf("scale %v, step %d: found %v, want %v", scale, step, g.Nearby(nil, center, radius, o), want)
			}
			if e, found := g.Nearest(center, radius, o); found != (len(want) > 0) || found && e != want[0] {
				t.Fatalf("scale %v, step %d: the nearest is %v, of %v", scale, step, e, want)
			}
		}
	}
}

// BenchmarkNearby has each of a crowd ask for its neighbours, about 12, once a tick.
func BenchmarkNearby(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		for _, moving := range []bool{false, true} {
			b.Run(fmt.Sprintf("%d/movingBetween=%v", n, moving), func(b *testing.B) {
				g, r, side := newGame(b), rand.New(rand.NewPCG(7, 8)), 5*geom.Sqrt(float32(n))
				var all, found []ecs.Entity
				for range n {
					all = append(all, g.spawn("", scene.At(side*r.Float32(), 0, side*r.Float32()), Presence{}))
				}
				b.ReportAllocs()
				for b.Loop() {
					_ = g.Systems.StepTick()
					for _, e := range all {
						if moving {
							g.scene.Transforms.Get(e).Position.X += 0.001
						}
						found = g.Nearby(found[:0], g.scene.Transforms.Read(e).Position, 10, NearbyOptions{Ignore: e})
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/query")
			})
		}
	}
}
