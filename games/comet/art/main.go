// Art makes Comet's pictures, map and sounds, so that the repository needs nobody
// else's. Run it with go generate.
package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"github.com/carina-engine/carina/games/internal/craft"
)

//go:generate go run . ..

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: art FOLDER")
		os.Exit(2)
	}
	for name, build := range map[string]func() ([]byte, error){
		"textures/ship.png": encoded(ship()), "textures/drone.png": encoded(drone()), "textures/shot.png": encoded(shot()),
		"textures/orb.png": encoded(orb()), "textures/rock.png": encoded(rock()), "textures/comet.png": encoded(comet()),
		"textures/blast.png": encoded(blast()), "textures/title.png": encoded(title()), "textures/tiles.png": encoded(tiles()),
		"maps/space.json": level,
		"sounds/shot.wav": craft.WAV(0.14, sweep(1400, 300, 26)), "sounds/orb.wav": craft.WAV(0.2, sweep(260, 520, 18)),
		"sounds/hit.wav": craft.WAV(0.1, burst(0.5, 50)), "sounds/blast.wav": craft.WAV(0.7, burst(0.1, 8)),
		"sounds/start.wav": craft.WAV(0.8, craft.Notes(0.07, 440, 523, 659, 880)), "sounds/over.wav": craft.WAV(1.4, craft.Notes(0.2, 440, 349, 294, 220)),
		"sounds/music.wav": craft.WAV(musicSeconds, music()),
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

func encoded(picture image.Image) func() ([]byte, error) {
	return func() ([]byte, error) {
		var b bytes.Buffer
		err := png.Encode(&b, picture)
		return b.Bytes(), err
	}
}
