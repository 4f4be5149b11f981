// Art makes the online game's island, tools and sounds. Its two figures come
// from games/swarm/art. Run both with go generate.
package main

import "github.com/carina-engine/carina/games/internal/craft"

//go:generate go run . ../view/assets

func main() {
	craft.Write(craft.Files{
		"island.glb": level().GLB, "pine.glb": craft.Pine().GLB, "rock.glb": craft.Rock().GLB, "hill.glb": craft.Hill().GLB, "flowers.glb": craft.Flowers().GLB,
		"sword.glb": craft.Sword().GLB, "wand.glb": wand().GLB, "hammer.glb": hammer().GLB, "coin.glb": craft.Coin().GLB,
		"sword.wav": craft.WAV(0.25, craft.Swish()), "wand.wav": craft.WAV(0.3, zap), "hammer.wav": craft.WAV(0.6, craft.Thump(60, 7)),
		"hit.wav": craft.WAV(0.2, craft.Thump(190, 24)), "jump.wav": craft.WAV(0.15, craft.Hop), "splash.wav": craft.WAV(0.6, craft.Splash()),
		"coin.wav":   craft.WAV(0.4, craft.Notes(0.07, 988, 1319)),
		"defeat.wav": craft.WAV(0.9, craft.Notes(0.14, 392, 311, 262, 196)),
		"reward.wav": craft.WAV(1, craft.Notes(0.1, 523, 659, 784, 1047, 1319)),
	})
}
