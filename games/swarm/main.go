// Swarm is a game of crowds: run from fountain to fountain through a whirl of
// shards and a herd of shy creatures. Go systems move the crowds, and
// assets/hero.ts steers the hero.
package main

import (
	"embed"
	"errors"
	"fmt"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
)

//go:embed assets
var assets embed.FS

const (
	arena     = 70 // metres from the centre to the rim
	mostItems = 2_000_000
)

var up = geom.V3(0, 1, 0)

func main() { newGame(carina.Config{}).Main() }

func newGame(config carina.Config) *carina.Game {
	config.Title, config.Assets = "Swarm", assets
	g := carina.New(config)
	meshes := g.Flags.Uint("meshes", 50_000, "whirl `N` shards")
	creatures := g.Flags.Uint("creatures", 200, "let `N` animated creatures roam")
	sparks := g.Flags.Uint("particles", 50_000, "keep `N` particles in the air")
	g.OnOpen(func() error {
		if max(*meshes, *creatures, *sparks) > mostItems {
			return fmt.Errorf("--meshes, --creatures and --particles can each be at most %d", mostItems)
		}
		addStage(g)
		addFountains(g, int(*sparks))
		hero := g.Spawn("/game/hero", scene.At(0, 0, 24), model.New("assets/hero.glb"), scriptjs.Script("assets/hero.ts"))
		addShards(g, hero, int(*meshes))
		addCreatures(g, hero, int(*creatures))
		return bindKeys(g)
	})
	return g
}

func addStage(g *carina.Game) {
	g.Render.SetClearColor(geom.RGB(0.05, 0.07, 0.14))
	g.Render.SetAmbient(geom.RGB(0.45, 0.5, 0.68), geom.RGB(0.22, 0.2, 0.26))
	g.Spawn("/game/camera", render.Camera{})
	g.Spawn("/game/moon", scene.At(3, 5, 4).LookingAt(geom.Vec3{}), render.Light{Color: geom.RGB(1, 0.93, 0.82)})
	g.Spawn("/game/ground", render.Shape{
		Kind: render.Plane, Size: geom.V3(6*arena, 1, 6*arena), Texture: "assets/ground.png", Tiling: 1.5 * arena,
		Color: geom.RGB(0.6, 0.62, 0.8),
	})
}

func bindKeys(g *carina.Game) error {
	return errors.Join(
		g.Input.Bind("forward", "w", "up"), g.Input.Bind("back", "s", "down"),
		g.Input.Bind("left", "a", "left"), g.Input.Bind("right", "d", "right"),
		g.Input.Bind("turnLeft", "q", "mouse:left&mouse:-x"), g.Input.Bind("turnRight", "e", "mouse:left&mouse:+x"),
		g.Input.Bind("zoomIn", "wheel:up"), g.Input.Bind("zoomOut", "wheel:down"),
		g.Input.Bind("quit", "escape"),
	)
}

// onRing returns the point of the ground at an angle and a distance from the centre.
func onRing(angle, distance float32) geom.Vec3 {
	sin, cos := geom.Sincos(angle)
	return geom.V3(sin, 0, cos).Mul(distance)
}

// rainbow returns a bright colour that goes once round the hues as t goes from 0 to 1.
func rainbow(t float32) geom.Color {
	hues := [...]geom.Color{
		geom.RGB(1, 0.75, 0.2), geom.RGB(1, 0.3, 0.35), geom.RGB(0.75, 0.35, 1), geom.RGB(0.2, 0.6, 1), geom.RGB(0.2, 0.95, 0.75),
	}
	t *= float32(len(hues))
	i := int(t)
	return hues[i%len(hues)].Lerp(hues[(i+1)%len(hues)], t-float32(i))
}
