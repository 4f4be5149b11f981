// Art makes the keep's models, pictures, sounds and music. Its two figures come
// from games/swarm/art. Run both with go generate.
package main

import "github.com/carina-engine/carina/games/internal/craft"

//go:generate go run . ..

func main() {
	files := craft.Files{
		"textures/bricks.png": bricks, "textures/paving.png": paving,
		"textures/logo.png": logo, "textures/ember.png": emberIcon, "textures/coin.png": coinIcon, "textures/heart.png": heartIcon,
		"sounds/dusk.flac": dusk, "sounds/warden.flac": march,
	}
	for name, mesh := range map[string]*craft.Mesh{
		"wall": wall(), "gate": gate(), "tower": tower(), "keep": keep(), "stairs": stairs(), "bridge": bridge(), "fountain": fountain(), "beacon": beacon(),
		"portcullis": portcullis(), "torch": torch(), "brazier": brazier(), "barrel": barrel(), "crate": crate(), "stall": stall(),
		"sword": craft.Sword(), "mace": mace(), "coin": craft.Coin(), "potion": potion(),
		"islet": islet(), "maple": maple(), "pine": craft.Pine(), "rock": craft.Rock(), "hill": craft.Hill(), "flowers": meadow(),
	} {
		files["meshes/"+name+".glb"] = mesh.GLB
	}
	for name, build := range sounds() {
		files["sounds/"+name+".wav"] = build
	}
	craft.Write(files)
}
