package ai_test

import (
	"fmt"
	"log"

	"github.com/carina-engine/carina/ai"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

const cook = `
[blackboard]
fire = "trigger"

[[tree.selector]]
name = "escape"
when = "fire"
do = "idle()"

[[tree.selector]]
name = "work"
do = "boil('eggs', 180)"
`

func ExamplePlugin_DefineLeaf() {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	a, brains := app.New(), &ai.Plugin{} // a carina.Game has this as g.AI
	must(a.Use(&scene.Plugin{}, &physics.Plugin{}, brains))
	must(a.Open())

	must(brains.DefineLeaf("boil(food: text, seconds: number)", func(l *ai.Leaf) ai.Outcome {
		if l.Elapsed < float64(l.Number(1)) {
			return ai.Running
		}
		return ai.Success
	}, func(l *ai.Leaf) {
		fmt.Println("leaves the", l.Text(0))
	}))
	must(brains.DefineTree("cook", cook))
	e := a.World.Spawn(ai.Brain{Tree: "cook"})

	must(a.Systems.StepTick())
	fmt.Println(brains.ActiveBranch(e))
	must(brains.SetKey(e, "fire", true))
	must(a.Systems.StepTick())
	fmt.Println(brains.ActiveBranch(e))
	must(a.Close())
	// Output:
	// work/boil('eggs', 180)
	// leaves the eggs
	// escape/idle()
}
