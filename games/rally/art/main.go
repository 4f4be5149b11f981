// Art makes the rally's land, course, models and sounds, so that the repository
// needs nobody else's. Run it with go generate.
package main

import "github.com/carina-engine/carina/games/internal/craft"

//go:generate go run . ../assets

func main() {
	land := newLand()
	craft.Write(craft.Files{
		"heights.png": land.heightmap, "road.png": land.roadmap, "course.json": land.course, "grain.png": grain, "crate.png": crate,
		"car.glb": car().GLB, "wheel.glb": wheel().GLB, "pine.glb": craft.Pine().GLB, "rock.glb": craft.Rock().GLB, "ramp.glb": ramp().GLB,
		"engine.wav": craft.WAV(0.5, engine()), "skid.wav": craft.WAV(1, skid()), "thud.wav": craft.WAV(0.35, thud()), "knock.wav": craft.WAV(0.2, knock()),
		"beep.wav": craft.WAV(0.3, craft.Notes(0, 440)), "gate.wav": craft.WAV(0.5, craft.Notes(0.08, 784, 1175)), "finish.wav": craft.WAV(1, craft.Notes(0.13, 523, 659, 784, 1047)),
	})
}
