package gui_test

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// A bar follows the player's health, and a button heals. A game from carina.New has
// these plugins already, and this one as g.GUI.
func Example() {
	type Health struct{ HP, MaxHP float32 }
	a, ui := app.New(), &gui.Plugin{}
	registry.Component[Health](a.Registry)
	err := a.Use(&scene.Plugin{}, &input.Plugin{}, &render.Plugin{}, ui)
	player, placing := a.Registry.Place("/game/player", Health{HP: 40, MaxHP: 100})

	hud := gui.Add[gui.Row](ui.Root(), "hud")
	bar, heal := gui.Add[gui.ProgressBar](hud, "health"), gui.Add[gui.Button](hud, "heal")
	err = errors.Join(err, placing,
		bar.Bind("max", "/game/player.maxHP"),
		bar.Bind("value", "/game/player.hp"),
		bar.Bind("text", "{/game/player.hp} of {/game/player.maxHP}"))
	heal.SetText("Heal")
	heal.OnClicked(func() { ecs.NewMap[Health](a.World).Get(player).HP += 25 })
	fmt.Println(bar.Text())

	heal.Click()
	err = errors.Join(err, a.RunFrames(2))
	fmt.Println(bar.Text(), errors.Join(err, a.Close()))
	// Output:
	// 40 of 100
	// 65 of 100 <nil>
}
