package main

import (
	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

// Flicker makes a Light waver like a flame's.
type Flicker struct {
	Mean float32 `doc:"The intensity that it wavers about." min:"0"`
}

func addFlames(g *carina.Game) {
	registry.Component[Flicker](g.Registry).Doc("Makes a Light waver like a flame's.").Default(Flicker{Mean: 5})
	flames := ecs.NewQuery2[render.Light, Flicker](g.World, ecs.ReadOnly[Flicker]())
	g.OnTick("flames.flicker", func(t systems.Tick) {
		for light, f := range flames.Each() {
			light.Intensity = geom.Lerp(light.Intensity, f.Mean*geom.Lerp(0.4, 1.6, t.Rand.Float32()), min(8*t.Dt, 1))
		}
	}, systems.Uses(flames))
}
