package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// restless is a cube of 1 m that never sleeps.
func (g game) restless(mass, x, y, z float32) ecs.Entity {
	return g.spawn("", scene.At(x, y, z), physics.Collider{}, physics.RigidBody{Mass: mass, NoSleep: true})
}

// stands checks that a box stays within 5 cm of where it is, and ends at rest.
func (g game) stands(top ecs.Entity, seconds int) {
	g.t.Helper()
	start := g.at(top)
	var furthest float32
	for range 60 * seconds {
		g.ticks(1)
		furthest = max(furthest, g.at(top).Distance(start))
	}
	speed := g.rigid(top).Velocity.Len()
	g.t.Logf("the top strayed %.1f mm, and ends at %.2f mm/s", 1000*furthest, 1000*speed)
	g.near("the furthest that the top strayed", furthest, 0, 0.05)
	g.near("its last speed", speed, 0, 0.02)
}

// shortened returns a minute, or under -short some seconds.
func shortened(seconds int) int {
	if testing.Short() {
		return seconds
	}
	return 60
}

func TestStackOfTwentyStands(t *testing.T) {
	for name, jitter := range map[string]float32{"exact": 0, "untidy": 0.02} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			g.floor()
			random := rand.New(rand.NewPCG(1, 2))
			var top ecs.Entity
			for i := range 20 {
				top = g.restless(1, jitter*(2*random.Float32()-1), 0.5+float32(i), jitter*(2*random.Float32()-1))
				ecs.NewMap[scene.Transform](g.World).Get(top).Rotation = geom.AxisAngle(geom.V3(0, 1, 0), 5*jitter*random.Float32())
			}
			g.stands(top, shortened(2))
		})
	}
}

func TestPyramidOfTwentyRowsStands(t *testing.T) {
	g := newGame(t)
	g.floor()
	var top ecs.Entity
	for row := range 20 {
		for i := range 20 - row {
			top = g.restless(1, float32(i)+float32(row)/2, 0.5+float32(row), 0)
		}
	}
	g.stands(top, shortened(1))
}

// With four supports a box, this is the first to shake if contacts are too stiff.
func TestSquarePyramidComesToRest(t *testing.T) {
	if testing.Short() {
		t.Skip("a thousand boxes")
	}
	const rows = 14
	g := newGame(t)
	g.floor()
	var boxes []ecs.Entity
	for row := range rows {
		side, inset := rows-row, float32(row)/2
		for i := range side * side {
			boxes = append(boxes, g.restless(1, float32(i%side)+inset, 0.5+float32(row), float32(i/side)+inset))
		}
	}
	g.ticks(90)
	var fastest float32
	for _, e := range boxes {
		fastest = max(fastest, g.rigid(e).Velocity.Len())
	}
	g.near("the greatest speed", fastest, 0, 0.002)
}

func TestHeavyBoxRestsOnALightOne(t *testing.T) {
	for name, offset := range map[string]float32{"centred": 0, "aside": 0.2} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			g.floor()
			light := g.restless(1, 0, 0.5, 0)
			g.stands(g.restless(100, offset, 1.5, offset/2), shortened(10))
			g.nearVec("the light box", g.at(light), geom.V3(0, 0.5, 0), 0.02)
		})
	}
}
