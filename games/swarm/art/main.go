// Art makes the swarm's models, ground texture and sound, and the
// figures of the examples and the other games, so that the repository needs
// nobody else's. Run it with go generate, which gives it the game's folder of
// assets.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

//go:generate go run . ../assets

// piece is one generated file.
type piece struct {
	name  string // from the folder of assets
	build func() ([]byte, error)
}

func pieces() []piece {
	return []piece{
		{"hero.glb", hero},
		{"creature.glb", creature},
		{"ground.png", ground},
		{"chime.wav", chime},
		{"../../../examples/character/meshes/knight.glb", knight},
		{"../../../examples/crowd/meshes/knight.glb", knight},
		{"../../online/arena/view/assets/champion.glb", champion},
		{"../../online/arena/view/assets/huntress.glb", huntress},
		{"../../keep/meshes/hero.glb", wanderer},
		{"../../keep/meshes/guard.glb", sentry},
	}
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: art FOLDER")
		os.Exit(2)
	}
	for _, p := range pieces() {
		data, err := p.build()
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], p.name), data, 0o644)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "art: %s: %v\n", p.name, err)
			os.Exit(1)
		}
	}
}
