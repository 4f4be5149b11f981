package scriptjs_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
)

func ExamplePlugin_Call() {
	const mine = `
		import { Behaviour } from "carina";
		export default class extends Behaviour {
			props = { hp: 10 };
			state = { hp: this.props.hp };
			hurt(amount: number) { return this.state.hp -= amount; }
		}`
	a, scripts := app.New(), &scriptjs.Plugin{}
	if err := a.Assets.AssignFS("home", fstest.MapFS{"mine.ts": {Data: []byte(mine)}}); err != nil {
		log.Fatal(err)
	}
	if err := a.Use(&scene.Plugin{}, scripts); err != nil {
		log.Fatal(err)
	}
	e := a.World.Spawn(scriptjs.Script("mine.ts").With("hp", 25))
	fmt.Println(scripts.Call(e, "hurt", 4))
	fmt.Println(a.Close())
	// Output:
	// 21 <nil>
	// <nil>
}
