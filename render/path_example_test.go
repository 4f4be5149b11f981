package render_test

import (
	"fmt"
	"testing/fstest"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func ExamplePlugin_SetRenderPath() {
	a, gfx := app.New(), &render.Plugin{}
	defer a.Close()
	a.Fail(a.Use(&scene.Plugin{}, gfx))
	a.Fail(a.Assets.AssignFS("renderpath", fstest.MapFS{
		"fade.xml": {Data: []byte(`<RenderPath version="1" extends="default">
			<Float name="fade" value="0"/>
			<Pass name="fade" shader="fade.glsl" when="fade"/>
		</RenderPath>`)},
		"fade.glsl": {Data: []byte(`uniform float fade;
			vec4 effect(vec2 uv) { return texture(source, uv) * (1 - fade); }`)},
	}))
	a.Fail(gfx.SetRenderPath("renderpath:fade.xml"))
	a.Fail(gfx.SetPathVariable("fade", 0.5))
	fmt.Println(gfx.PathVariable("fade"))
	// Output: [0.5 0 0 0] <nil>
}
