package tween_test

import (
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/tween"
)

func Example() {
	a, nodes, tweens := app.New(), &scene.Plugin{}, &tween.Plugin{}
	a.Fail(a.Use(nodes, tweens)) // carina.New has done this; use Game.Tweens
	door, _ := a.Registry.Create("Node", "/door", nil)

	opened, err := tweens.Start(door, tween.To{"position": geom.V3(0, 3, 0)}, 0.5, tween.Options{Ease: tween.OutCubic})
	if err != nil {
		panic(err)
	}
	opened.Then(func(arrived bool, _ error) {
		fmt.Println(arrived, nodes.WorldOf(door).Point(geom.Vec3{}), a.Systems.Clock().Tick)
	})
	a.Fail(a.RunFrames(60))
	// Output: true {0 3 0} 30
}
