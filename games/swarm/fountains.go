package main

import (
	"fmt"
	"math"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

const fountains = 8

// addFountains makes the hero's goals, which share the particles.
func addFountains(g *carina.Game, sparks int) {
	const lifetime, variation = 2.4, 0.4
	meanLife := float32(lifetime * (1 - variation/2))
	for i := range fountains {
		turn := (float32(i) + 0.5) / fountains
		at, color := onRing(2*math.Pi*turn, float32(10+i%2*18)), rainbow(turn)
		spark := geom.RGBA(color.R, color.G, color.B, 0.8)
		g.Spawn(fmt.Sprintf("/game/fountains/%d", i), scene.At(at.X, 0.4, at.Z),
			render.Shape{Kind: render.Cylinder, Size: geom.V3(1.2, 0.8, 1.2), Color: color},
			audio.Sound{Source: "assets/chime.wav", Spatial: true, Radius: 12, Pitch: 1 + float32(i)/fountains},
			particles.Emitter{
				Rate: float32(sparks) / fountains / meanLife, Lifetime: lifetime, LifetimeVariation: variation, SpeedVariation: variation,
				Velocity: geom.V3(0, 8, 0), Spread: 0.24, Gravity: geom.V3(0, -6, 0), Drag: 0.1,
				Size: 0.1, EndSize: 0.16, Color: spark, Additive: true,
			})
	}
	g.Spawn("/game/marker", scene.At(0, 0, 0).Rotated(geom.V3(1, 0, 0), math.Pi),
		render.Shape{Kind: render.Cone, Size: geom.V3(1.2, 1.4, 1.2), Color: geom.RGB(1, 0.95, 0.5), Unlit: true})
}
