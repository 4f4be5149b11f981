// Art makes the rally's land, course, models and sounds, so that the repository
// needs nobody else's. Run it with go generate.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

//go:generate go run . ../assets

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: art FOLDER")
		os.Exit(2)
	}
	land := newLand()
	for name, build := range map[string]func() ([]byte, error){
		"heights.png": land.heightmap, "road.png": land.roadmap, "course.json": land.course, "grain.png": grain, "crate.png": crate,
		"car.glb": car().glb, "wheel.glb": wheel().glb, "pine.glb": pine().glb, "rock.glb": rock().glb, "ramp.glb": ramp().glb,
		"engine.wav": wav(0.5, engine()), "skid.wav": wav(1, skid()), "thud.wav": wav(0.35, thud()), "knock.wav": wav(0.2, knock()),
		"beep.wav": wav(0.3, notes(0, 440)), "gate.wav": wav(0.5, notes(0.08, 784, 1175)), "finish.wav": wav(1, notes(0.13, 523, 659, 784, 1047)),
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
