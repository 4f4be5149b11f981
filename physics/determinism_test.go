package physics_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// meddledGame is a heap that a system keeps changing in every way, before the
// step and after it, up to a tick. Then it settles.
func meddledGame(t *testing.T, seed, until uint64) game {
	g := newGame(t)
	g.Systems.Clock().Seed = seed
	g.floor()
	g.spawn("/gate", scene.At(0, 1, 0), physics.Collider{Trigger: true, Size: geom.V3(3, 1, 3)})
	g.spawn("/odd", scaledAt(geom.V3(0.3, 0.2, 0), geom.V3(-0.9, 0.9, 0.9)).Rotated(geom.V3(0, 1, 0), 1))
	for i := range 12 {
		path := []string{"/odd/", "/plain/"}[i%2] + string(rune('a'+i))
		g.spawn(path, scene.At(float32(i%3)*1.1, 0.6+float32(i/3)*1.1, float32(i%2)/3),
			physics.Collider{Shape: []physics.ShapeKind{physics.Box, physics.Hull, physics.Box, physics.Cylinder, physics.Sphere}[i%5]},
			physics.RigidBody{AngularDamping: 3, Damping: 1})
	}
	things := ecs.NewQuery(g.World, ecs.With[physics.Collider]())
	floor, _ := g.Registry.Lookup("/floor")
	meddle := func(t systems.Tick) {
		if t.Number > until || t.Rand.IntN(3) > 0 {
			return
		}
		e, _ := things.At(t.Rand.IntN(things.Count()))
		other, _ := things.At(t.Rand.IntN(things.Count()))
		if e != floor && other != floor {
			g.meddle(t.Rand, e, other)
		}
	}
	g.OnTick("before", meddle)
	g.Systems.Add(systems.TickNetwork, "after", meddle)
	return g
}

func (g game) meddle(r *rand.Rand, e, other ecs.Entity) {
	switch place := g.scene.Transforms.Get(e); r.IntN(12) {
	case 0:
		g.World.Destroy(e)
	case 1, 2:
		twin := g.World.Clone(e)
		g.scene.Transforms.Get(twin).Position.Y += 2
	case 3:
		if g.World.SetParent(e, other) == nil {
			g.scene.Transforms.Get(e).Position = geom.V3(0, 1.05, 0)
		}
	case 4:
		if !g.Bodies.Remove(e) {
			g.Bodies.Set(e, physics.RigidBody{})
		}
	case 5:
		if b := g.Bodies.Get(e); b != nil {
			b.Kinematic, b.Velocity, b.AngularVelocity = !b.Kinematic, geom.Vec3{}, geom.Vec3{}
		}
	case 6:
		place.Position.X += 0.05
	case 7:
		place.Position.Z += 0.3
		g.scene.Teleport(e)
	case 8:
		place.Scale = place.Scale.Mul(0.9)
	case 9:
		g.Colliders.Get(e).Trigger = !g.Colliders.Get(e).Trigger
	case 10:
		g.ApplyForceAt(e, geom.V3(900, 0, 0), g.at(other))
	case 11:
		g.ApplyImpulse(e, geom.V3(0, 200, 0))
	}
}

func TestNothingButTheInputDecidesTheHash(t *testing.T) {
	const ticks, until = 240, 100
	run := func(g game, after func(tick int)) (hashes []uint64) {
		reader := g.Events.Reader("test") // its unread events are in the hash
		g.OnTick("read", func(systems.Tick) { reader.Read() })
		for tick := range ticks {
			g.ticks(1)
			after(tick)
			hashes = append(hashes, g.hash())
		}
		return hashes
	}
	for seed := range uint64(seedsOfMeddling()) {
		want := run(meddledGame(t, seed, until), func(int) {})
		same := func(how string, got []uint64) {
			for tick := range got {
				if got[tick] != want[tick] {
					t.Errorf("seed %d: %s, the hash differs from tick %d", seed, how, tick+1)
					return
				}
			}
		}

		g := meddledGame(t, seed, until)
		g.Systems.SetWorkers(4)
		same("on 4 workers, with frames that query", run(g, func(int) { g.topAt(0, 0) }))

		g = meddledGame(t, seed, until)
		var s snapshot.Snapshot
		var saves [][]byte
		same("restored after every tick", run(g, func(tick int) {
			g.must(g.Snapshots.Take(&s))
			if g.must(g.Snapshots.Restore(&s)); tick == 40 || tick == ticks-20 {
				data, err := g.Snapshots.Marshal(&s)
				g.must(err)
				saves = append(saves, data)
			}
		}))

		for i, from := range []int{41, ticks - 19} {
			g = meddledGame(t, seed, until)
			reader := g.Events.Reader("test")
			g.OnTick("read", func(systems.Tick) { reader.Read() })
			loaded, err := g.Snapshots.Unmarshal(saves[i])
			g.must(err)
			g.must(g.Snapshots.Restore(loaded))
			got := slices.Clone(want[:from])
			for range 19 {
				g.ticks(1)
				got = append(got, g.hash())
			}
			same("loaded in a new game", got)
		}

		if seed == 0 {
			t.Run("scalar", func(t *testing.T) {
				t.Setenv("CARINA_SIMD", "off")
				same("without vector kernels", run(meddledGame(t, seed, until), func(int) {}))
			})
		}
	}
}

func seedsOfMeddling() int {
	if testing.Short() {
		return 1
	}
	return 3
}
