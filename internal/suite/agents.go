package suite

import (
	"fmt"
	"math"

	"github.com/carina-engine/carina/ai"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// The ticks in which the agents set out, untimed, and those that are timed.
const (
	agentWarmUp = 60
	agentSteps  = 60
)

func agentWorkloads() []Workload {
	return []Workload{
		{Name: "ai/agents-1k", N: 1000, Steps: agentSteps, Make: makeAgents},
		{Name: "ai/agents-10k", N: 10_000, Steps: agentSteps, Make: makeAgents},
	}
}

// makeAgents times whole ticks of the engine, on all workers, while agents wander
// among pillars on a navigation mesh, one to four square metres.
func makeAgents(n int) (Pair, error) {
	var a *app.App
	closeApp := func() {
		if a != nil {
			_ = a.Close() // none of its plugins has anything to close
		}
	}
	check := func(err error) {
		if err != nil {
			panic(fmt.Errorf("ai/agents: %w", err))
		}
	}
	run := func(ticks int) {
		for range ticks {
			check(a.Systems.StepTick())
		}
	}
	return Pair{
		Engine: Side{
			Prepare: func() {
				closeApp()
				a = app.New()
				var plugin ai.Plugin
				check(a.Use(&scene.Plugin{}, &physics.Plugin{}, &plugin))
				check(a.Open())
				check(plugin.SetPathsPerTick(n/25 + 1))
				spawnWanderers(a, n)
				run(agentWarmUp)
			},
			Pass: func() { run(agentSteps) },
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

func spawnWanderers(a *app.App, n int) {
	const pitch, pillarPitch, roam = 2, 10, 10
	side := int(math.Ceil(math.Sqrt(float64(n))))
	width := side * pitch
	a.World.Spawn(scene.At(float32(width/2), -0.5, float32(width/2)), physics.Collider{Size: geom.V3(float32(width), 1, float32(width))})
	for x := 2 * pitch; x < width; x += pillarPitch {
		for z := 2 * pitch; z < width; z += pillarPitch {
			a.World.Spawn(scene.At(float32(x), 1, float32(z)), physics.Collider{Size: geom.V3(1, 2, 1)})
		}
	}
	a.World.Spawn(scene.At(0, 0, 0), ai.NavMesh{CellSize: 0.2})
	var wanderer ai.Agent
	wanderer.Wander(roam, 0)
	for i := range n {
		a.World.Spawn(scene.At(float32(i%side*pitch+1), 0, float32(i/side*pitch+1)), wanderer)
	}
}
