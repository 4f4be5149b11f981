package level_test

import (
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/scene"
)

func Example() {
	a, places, levels := app.New(), &scene.Plugin{}, &level.Plugin{} // a Game has them as Scene and Levels
	files := fstest.MapFS{"door.scene.json": {Data: []byte(`{"version": 1, "children": [{"name": "knob"}]}`)}}
	if err := errors.Join(a.Use(places, levels), a.Assets.AssignFS("home", files)); err != nil {
		log.Fatal(err)
	}
	door, err := levels.Instantiate("door.scene.json", "/house/door")
	if err != nil {
		log.Fatal(err)
	}
	places.Transforms.Get(a.Registry.Child(door, "knob")).Position.Y = 0.9

	text, err := levels.Encode(a.World.Parent(door))
	fmt.Println(string(text), errors.Join(err, a.Close()))
	// Output:
	// {
	//   "version": 1,
	//   "class": "Node",
	//   "children": [
	//     {
	//       "name": "door",
	//       "prefab": "door.scene.json",
	//       "overrides": {
	//         "knob": {
	//           "Transform": { "position": [0, 0.9, 0] }
	//         }
	//       }
	//     }
	//   ]
	// }
	//  <nil>
}
