package particles_test

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/scene"
)

// A fountain runs for half a second, on top of one burst.
func Example() {
	a, effects := app.New(), &particles.Plugin{}
	defer a.Close()
	if err := a.Use(&scene.Plugin{}, effects); err != nil {
		fmt.Println(err)
		return
	}
	fountain := a.World.Spawn(scene.At(0, 1, 0), particles.Emitter{
		Rate: 2000, Lifetime: 1.5,
		Velocity: geom.V3(0, 7, 0), Spread: 0.2, Gravity: geom.V3(0, -9.8, 0),
		Size: 0.08, EndSize: 0.04, Color: geom.RGB(0.3, 0.6, 1), Additive: true,
	})
	if err := errors.Join(effects.Burst(fountain, 500), a.RunFrames(30)); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(effects.Stats().Live, "particles")
	// Output: 1500 particles
}

// An explosion is one line, and leaves nothing behind.
func ExamplePlugin_Play() {
	a, effects := app.New(), &particles.Plugin{}
	defer a.Close()
	if err := a.Use(&scene.Plugin{}, effects); err != nil {
		fmt.Println(err)
		return
	}
	if err := errors.Join(effects.Play("explosion", geom.V3(0, 0, -9)), a.RunFrames(300)); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(effects.Stats().Live, "particles")
	// Output: 0 particles
}
