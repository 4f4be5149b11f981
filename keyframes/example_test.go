package keyframes_test

import (
	"fmt"
	"log"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/keyframes"
	"github.com/carina-engine/carina/scene"
)

func Example() {
	a, scenes := app.New(), &scene.Plugin{}
	if err := a.Use(scenes, &keyframes.Plugin{}); err != nil {
		log.Fatal(err)
	}
	rise, err := keyframes.New(keyframes.Clip{Tracks: []keyframes.Track{{
		Member: "position.y",
		Keys:   []keyframes.Key{{Time: 0, Value: 0}, {Time: 2, Value: 6}},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	lift := a.World.Spawn(scene.At(1, 0, 0), rise)
	if err := a.RunFrames(60); err != nil {
		log.Fatal(err)
	}
	fmt.Println(scenes.Transforms.Read(lift).Position.Y)
	// Output: 3
}
