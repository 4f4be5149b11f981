package scriptjs_test

import (
	"errors"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
)

// A behaviour in TypeScript works on a component that Go has registered.
func ExampleScript() {
	type Health struct{ HP float32 }
	const poison = `
		import { Behaviour } from "carina";
		export default class extends Behaviour {
			tick(dt: number) {
				if ((this.node.hp -= 60 * dt) <= 0) this.node.destroy();
			}
			destroy() { console.log(this.node.path, "has died"); }
		}`

	a := app.New()
	defer a.Close()
	if err := errors.Join(
		a.Use(&scene.Plugin{}, &scriptjs.Plugin{}),
		a.Assets.AssignFS("scripts", fstest.MapFS{"poison.ts": {Data: []byte(poison)}}),
	); err != nil {
		fmt.Println(err)
	}
	registry.Component[Health](a.Registry)
	_, err := a.Registry.Place("/game/knight", Health{HP: 10}, scriptjs.Script("scripts:poison.ts"))
	fmt.Println(err, a.RunFrames(10))
	// Output:
	// /game/knight has died
	// <nil> <nil>
}

func TestTheExampleGamePlays(t *testing.T) {
	g := carina.New(carina.Config{Mode: carina.Headless})
	defer g.Close()
	scripts, err := app.Find[*scriptjs.Plugin](g.App)
	if err == nil {
		err = errors.Join(g.Assets.AssignDir("home", "../examples/script"), scripts.Run("main.js"), g.RunFrames(900), g.Err())
	}
	if err != nil {
		t.Fatal(err)
	}
	score, _ := g.Registry.Lookup("/game/score")
	landed := 0.0
	for _, name := range []string{"caught", "missed"} {
		m, err := g.Registry.Member(score, name)
		if err != nil {
			t.Fatal(err)
		}
		n, _ := registryx.Number(m, score, 0)
		landed += n
	}
	// A gem appears every 0.7 s and falls for 3.4 to 5.6 s of the 15.
	if landed < 14 || landed > 17 {
		t.Errorf("%v gems have landed", landed)
	}
}
