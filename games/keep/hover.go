package main

import (
	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// Hover turns a thing and lets it bob about its parent's origin, as pickups do.
type Hover struct {
	Spin float32 `doc:"Radians a second."`
	Bob  float32 `doc:"Metres up and down." min:"0"`
}

func addHover(g *carina.Game) {
	registry.Component[Hover](g.Registry).Doc("Turns and bobs.").Default(Hover{Spin: 2.2, Bob: 0.1})
	hovering := ecs.NewQuery2[scene.Transform, Hover](g.World, ecs.ReadOnly[Hover]())
	g.OnTick("hover", func(t systems.Tick) {
		wave, _ := geom.Sincos(float32(2.5 * t.Time))
		for place, h := range hovering.Each() {
			place.Position.Y, place.Rotation = h.Bob*wave, geom.Euler(0, h.Spin*float32(t.Time), 0)
		}
	}, systems.Uses(hovering))
}
