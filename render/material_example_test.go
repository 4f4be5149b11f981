package render_test

import (
	"fmt"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
)

func ExampleMaterial_SetParam() {
	lava := render.Material{Shader: "lava.glsl", Roughness: 0.8, Emission: geom.RGB(1, 0.3, 0)}
	if err := lava.SetParam("speed", 2); err != nil {
		fmt.Println(err)
	}
	fmt.Println(lava.Params.Map())
	// Output: map[speed:2]
}
