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
component("Drift", { velocity: [0, 0, 0] });
spawnMany("Node", %d, { Drift: {} }, (i) => ({ Drift: { velocity: [i %% 7, 1, -(i %% 5)] } }));
system("drift", ["Transform", "Drift"], (t, d, dt) => {
	t.position.x += d.velocity.x * dt;
	t.position.y += d.velocity.y * dt;
	t.position.z += d.velocity.z * dt;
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

	transforms, velocities, dt := make([]scene.Transform, n), make([]geom.Vec3, n), 1/float64(a.Systems.TickRate())
	for i := range velocities {
		velocities[i] = geom.V3(float32(i%7), 1, -float32(i%5))
	}
	floor := Side{
		Pass: func() { drift(transforms, velocities, dt) },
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
func drift(transforms []scene.Transform, velocities []geom.Vec3, dt float64) {
	velocities = velocities[:len(transforms)]
	for i := range transforms {
		p, v := &transforms[i].Position, &velocities[i]
		p.X = float32(float64(p.X) + float64(float64(v.X)*dt))
		p.Y = float32(float64(p.Y) + float64(float64(v.Y)*dt))
		p.Z = float32(float64(p.Z) + float64(float64(v.Z)*dt))
	}
}

func sumPosition(p geom.Vec3) uint64 {
	return uint64(math.Float32bits(p.X)) + 3*uint64(math.Float32bits(p.Y)) + 5*uint64(math.Float32bits(p.Z))
}
