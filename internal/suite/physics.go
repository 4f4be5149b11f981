package suite

import (
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

const pileSteps = 300

func physicsWorkloads() []Workload {
	return []Workload{{Name: "physics/pile", N: 1000, Steps: pileSteps, Make: makePile}}
}

// makePile times whole ticks of the engine, on all workers, while boxes fall
// into a heap.
func makePile(n int) (Pair, error) {
	var a *app.App
	closeApp := func() {
		if a != nil {
			_ = a.Close() // none of its plugins has anything to close
		}
	}
	check := func(err error) {
		if err != nil {
			panic(fmt.Errorf("physics/pile: %w", err))
		}
	}
	return Pair{
		Engine: Side{
			Prepare: func() {
				closeApp()
				a = app.New()
				check(a.Use(&scene.Plugin{}, &physics.Plugin{}))
				check(a.Open())
				spawnPile(a, n)
			},
			Pass: func() {
				for range pileSteps {
					check(a.Systems.StepTick())
				}
			},
			Sum: func() uint64 {
				check(a.Err())
				sum, err := a.Snapshots.Hash()
				check(err)
				return sum
			},
		},
		Close: closeApp,
	}, nil
}

// spawnPile makes a floor, and above it ten layers of boxes like loose brickwork.
func spawnPile(a *app.App, n int) {
	const layers, pitch, shift, friction = 10, 1.25, 0.6, 0.5
	side := 10
	for layers*side*side < n {
		side++
	}
	width := 200 + 2*pitch*float32(side-10)
	a.World.Spawn(scene.At(0, -1, 0), physics.Collider{Size: geom.V3(width, 2, width), Friction: friction})
	// A generator that the same scene in another language can repeat.
	seed := uint32(1)
	jitter := func() float32 {
		seed = seed*1664525 + 1013904223
		return float32(float32(seed>>8)/(1<<24)*0.2) - 0.1
	}
	for i := range n {
		layer := i / (side * side)
		place := func(cell int) float32 {
			return float32(float32(cell)*pitch) + float32(float32(layer%2)*shift) + jitter()
		}
		a.World.Spawn(
			scene.At(place(i%side), 1+float32(float32(layer)*pitch), place(i/side%side)),
			physics.Collider{Friction: friction}, physics.RigidBody{Mass: 1, NoSleep: true},
		)
	}
}
