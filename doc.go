// Package carina is a data-oriented 3D game engine. [New] returns a [Game] with
// the usual plugins, and [Game.Main] runs it with the engine's command line.
//
//	func main() {
//		g := carina.New(carina.Config{Title: "Box"})
//		g.Spawn("/game/camera", camera.Orbit(geom.V3(3, 2, 4), geom.Vec3{}))
//		box := g.Spawn("/game/box", render.Shape{Color: geom.RGB(1, 0.4, 0)})
//		g.OnTick("spin", func(t systems.Tick) {
//			g.Scene.Transforms.Get(box).Rotation = geom.Euler(0, float32(t.Time), 0)
//		})
//		g.Main()
//	}
//
//	For                                   see package
//	entities, components and queries      ecs
//	systems, their order and workers      systems
//	hooks, plugins and failures           app
//	paths, and reaching Go from scripts   registry
//	positions and parents                 scene, geom
//	shapes, cameras, lights and 2D        render, camera
//	glTF models and their animation       model, anim
//	particles, input and sound            particles, input, audio
//	JavaScript and TypeScript             scriptjs
//	typed commands, also from afar        console, remote
//	files, packs and hot reload           asset, files
//	settings, languages, named values     prefs, locale, variables
//	Nebula scenes                         nebula
//	copying and hashing the simulation    snapshot
//	measuring a system                    bench
//
// # Environment
//
// CARINA_SIMD=off picks the scalar kernels, which give the same results.
// CARINA_HOME is the default for the Dir of a [Config].
// CARINA_USER names another folder for "user:".
//
// # Building
//
// Windows, OpenGL and sound need cgo. With CGO_ENABLED=0 a game still builds,
// and runs headless. The build tag carina_debug catches a system that uses
// what it did not declare.
package carina
