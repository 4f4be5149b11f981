package physics_test

import (
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

func ExampleVehicle() {
	a, p := app.New(), &physics.Plugin{}
	defer a.Close()
	if err := a.Use(&scene.Plugin{}, p); err != nil {
		panic(err)
	}
	a.World.Spawn(scene.At(0, -0.5, 0), physics.Collider{Size: geom.V3(400, 1, 400)})
	car := a.World.Spawn(scene.At(0, 1, 0), physics.Collider{Size: geom.V3(1.7, 0.6, 4)}, physics.Vehicle{TopSpeed: 20})
	for _, x := range []float32{-0.8, 0.8} {
		for _, z := range []float32{-1.3, 1.3} {
			if err := a.World.SetParent(a.World.Spawn(scene.At(x, -0.3, z), physics.Wheel{}), car); err != nil {
				panic(err)
			}
		}
	}

	p.Vehicles.Get(car).Throttle = 1
	if err := a.RunFrames(360); err != nil {
		panic(err)
	}
	v := p.Vehicles.Read(car)
	fmt.Printf("%.0f m/s in gear %d\n", v.Speed, v.Gear)
	// Output: 20 m/s in gear 5
}
