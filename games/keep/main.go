// Keep is the engine's showpiece: cross the lake at dusk, win three embers back
// from the guards, and light the beacon. The Go files hold its components and
// systems, scripts its behaviour and menus, and scenes/keep.scene.json its level.
package main

import (
	"embed"

	"github.com/carina-engine/carina"
)

//go:embed game.toml anims gui meshes particles prefabs renderpath scenes scripts shaders sounds textures
var assets embed.FS

func main() { newGame().Main() }

func newGame() *carina.Game {
	g := carina.New(carina.Config{Assets: assets})
	addQuest(g)
	addCombat(g)
	addHover(g)
	addFlames(g)
	return g
}
