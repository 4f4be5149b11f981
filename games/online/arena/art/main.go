// Art makes the online game's island, tools and sounds. Its two figures come
// from games/swarm/art. Run both with go generate.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/carina-engine/carina/games/internal/craft"
)

//go:generate go run . ../view/assets

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: art FOLDER")
		os.Exit(2)
	}
	for name, build := range map[string]func() ([]byte, error){
		"island.glb": level().GLB, "pine.glb": craft.Pine().GLB, "rock.glb": craft.Rock().GLB, "hill.glb": hill().GLB, "flowers.glb": flowers().GLB,
		"sword.glb": sword().GLB, "wand.glb": wand().GLB, "hammer.glb": hammer().GLB, "coin.glb": coin().GLB,
		"sword.wav": craft.WAV(0.25, swish()), "wand.wav": craft.WAV(0.3, zap), "hammer.wav": craft.WAV(0.6, thump(60, 7)),
		"hit.wav": craft.WAV(0.2, thump(190, 24)), "jump.wav": craft.WAV(0.15, hop), "splash.wav": craft.WAV(0.6, splash()),
		"coin.wav":   craft.WAV(0.4, craft.Notes(0.07, 988, 1319)),
		"defeat.wav": craft.WAV(0.9, craft.Notes(0.14, 392, 311, 262, 196)),
		"reward.wav": craft.WAV(1, craft.Notes(0.1, 523, 659, 784, 1047, 1319)),
	} {
		data, err := build()
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], name), data, 0o644)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "art: %s: %v\n", name, err)
			os.Exit(1)
		}
	}
}
