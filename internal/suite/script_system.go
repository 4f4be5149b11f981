package suite

import (
	"errors"
	"fmt"
	"math"
	"testing/fstest"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
)

func scriptSystemWorkloads() []Workload {
	return []Workload{{Name: "script/system", N: 100_000, Target: 8, Make: makeScriptSystem}}
}

const driftScript = `import { component, spawnMany, system } from "carina";
component("Drift", { speed: 1 });
spawnMany("Node", %d, { Drift: {} }, (i) => ({ Drift: { speed: i %% 7 } }));
system("drift", ["Transform", "Drift"], (t, d, dt) => {
	t.position.x += d.speed * dt;
	t.position.y += d.speed * dt;
	t.position.z += d.speed * dt;
});`

// makeScriptSystem sets a compiled system, on one worker, against a Go loop.
func makeScriptSystem(n int) (Pair, error) {
	a, scripts := app.New(), &scriptjs.Plugin{}
	a.Systems.SetWorkers(1)
	err := a.Assets.AssignFS("home", fstest.MapFS{"drift.js": {Data: fmt.Appendf(nil, driftScript, n)}})
	if err == nil {
		err = a.Use(&scene.Plugin{}, scripts)
	}
	if err == nil {
		err = scripts.Run("drift.js")
	}
	if err != nil {
		return Pair{}, errors.Join(err, a.Close())
	}
	engine := Side{
		Pass: func() {
			if err := a.Systems.RunSystem("script.drift"); err != nil {
				panic(err)
			}
		},
		Sum: func() (sum uint64) {
			for _, t := range ecs.NewQuery1[scene.Transform](a.World).Each() {
				sum += sumPosition(t.Position)
			}
			return sum
		},
	}

	transforms, speeds, dt := make([]scene.Transform, n), make([]float64, n), 1/float64(a.Systems.TickRate())
	for i := range speeds {
		speeds[i] = float64(i % 7)
	}
	floor := Side{
		Pass: func() { drift(transforms, speeds, dt) },
		Sum: func() (sum uint64) {
			for i := range transforms {
				sum += sumPosition(transforms[i].Position)
			}
			return sum
		},
	}
	return Pair{Engine: engine, Floor: floor, Close: func() { _ = a.Close() }}, nil
}

// drift rounds as JavaScript does, so that the checksums agree.
func drift(transforms []scene.Transform, speeds []float64, dt float64) {
	speeds = speeds[:len(transforms)]
	for i := range transforms {
		p, step := &transforms[i].Position, float64(speeds[i]*dt)
		p.X = float32(float64(p.X) + step)
		p.Y = float32(float64(p.Y) + step)
		p.Z = float32(float64(p.Z) + step)
	}
}

func sumPosition(p geom.Vec3) uint64 {
	return uint64(math.Float32bits(p.X)) + 3*uint64(math.Float32bits(p.Y)) + 5*uint64(math.Float32bits(p.Z))
}
