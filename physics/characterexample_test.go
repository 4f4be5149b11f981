package physics_test

import (
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

func ExampleCharacter() {
	a, p := app.New(), &physics.Plugin{}
	if err := a.Use(&scene.Plugin{}, p); err != nil {
		panic(err)
	}
	defer func() { _ = a.Close() }()

	a.World.Spawn(scene.At(0, -0.5, 0), physics.Collider{Size: geom.V3(20, 1, 20)})
	a.World.Spawn(scene.At(4, 0.1, 0), physics.Collider{Size: geom.V3(4, 0.2, 4)}) // a step
	hero := a.World.Spawn(physics.Character{Walk: geom.V3(3, 0, 0)})
	for range 60 {
		_ = a.Systems.StepTick()
	}
	c := p.Characters.Get(hero)
	fmt.Printf("%.2f m/s, grounded: %v, jumps: %v\n", c.Velocity().X, c.Grounded(), c.Jump(1.2))
	// Output: 3.00 m/s, grounded: true, jumps: true
}
