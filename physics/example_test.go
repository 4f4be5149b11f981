package physics_test

import (
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// A crate falls on a floor. A game made by carina.New has the plugin as g.Physics.
func Example() {
	a, p := app.New(), &physics.Plugin{}
	defer a.Close()
	if err := a.Use(&scene.Plugin{}, p); err != nil {
		panic(err)
	}
	a.World.Spawn(scene.At(0, -0.5, 0), physics.Collider{Size: geom.V3(20, 1, 20)})
	crate := a.World.Spawn(scene.At(0, 3, 0), physics.Collider{}, physics.RigidBody{Mass: 2})
	events := p.Events.Reader("landings")

	if err := a.RunFrames(120); err != nil {
		panic(err)
	}
	fmt.Println("touched:", events.Read()[0].Kind == physics.Entered)
	hit, _ := p.RayCast(geom.V3(0, 9, 0), geom.V3(0, -1, 0), physics.Unlimited, physics.Query{})
	fmt.Printf("the crate: %v, top at %.2f, asleep: %v\n", hit.Entity == crate, hit.Point.Y, p.Bodies.Read(crate).Asleep)
	// Output:
	// touched: true
	// the crate: true, top at 1.00, asleep: true
}
