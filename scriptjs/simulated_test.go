package scriptjs_test

import (
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

func TestOnlyTicksChangeTheSimulationThroughAService(t *testing.T) {
	type weather struct{}
	for _, owner := range []string{"weather", `lookup("/sys/servers/weather")`} {
		for _, change := range []string{".wind = [1, 0, 0]", ".wind = { x: 1, y: 0, z: 0 }", ".blow()"} {
			for hook, want := range map[string]float32{"onTick": 1, "onFrame": 0} {
				g := newGame(t, nil)
				var wind geom.Vec3
				registry.Service(g.Registry, "weather", weather{}).
					Property("wind", "", func(ecs.Entity) geom.Vec3 { return wind }, func(_ ecs.Entity, v geom.Vec3) { wind = v }).
					Method("blow()", "", func(ecs.Entity) int { wind.X = 1; return 1 }).
					Simulated("wind", "blow").Module("weather")
				g.run(hook + `(() => { ` + owner + change + ` })`).frames(1)
				if hook == "onFrame" {
					g.logged(1, "cannot change the simulation")
				}
				if wind.X != want {
					t.Errorf("after %s%s in %s the wind is %v", owner, change, hook, wind)
				}
			}
		}
	}
}
