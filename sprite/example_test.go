package sprite_test

import (
	"fmt"
	"log"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/sprite"
)

func Example() {
	a, sprites := app.New(), &sprite.Plugin{}
	if err := a.Use(&scene.Plugin{}, &render.Plugin{}, sprites); err != nil {
		log.Fatal(err)
	}
	camera := a.World.Spawn(scene.At(160, 90, 0), sprite.Camera2D{Size: geom.V2(320, 180)})
	ground := a.World.Spawn(sprite.TileMap{Columns: 20, Rows: 12})
	hero := a.World.Spawn(scene.At(40, 40, 0), sprite.Flipbook{Count: 4, FPS: 8})
	if err := a.RunFrames(15); err != nil {
		log.Fatal(err)
	}

	fmt.Println("frame", sprites.Sprites.Read(hero).Frame)
	middle := sprites.ScreenToWorld(camera, geom.V2(640, 360)) // of a 1280x720 window
	fmt.Println(sprites.WorldToCell(ground, middle))
	// Output:
	// frame 2
	// 10 5
}
