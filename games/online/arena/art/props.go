package main

import (
	"github.com/carina-engine/carina/games/internal/craft"
	"github.com/carina-engine/carina/geom"
)

const (
	gold  = craft.Gold
	wood  = craft.Wood
	slate = 0x596279
)

func wand() *craft.Mesh {
	m := &craft.Mesh{}
	m.Lathe(craft.Flat(0x4b2f66), 6, 0.02, -0.2, 0.03, 0.55)
	m.Lathe(craft.Flat(gold), 6, 0.03, 0.52, 0.07, 0.6, 0.03, 0.62)
	m.Lathe(craft.Flat(0x5ff0ff), 4, 0, 0.58, 0.1, 0.72, 0, 0.92)
	return craft.Held(m)
}

func hammer() *craft.Mesh {
	m := &craft.Mesh{}
	m.Lathe(craft.Flat(wood), 6, 0.032, -0.2, 0.036, 0.85)
	m.Box(craft.Hex(slate), geom.V3(0, 0.7, 0), geom.V3(0.24, 0.24, 0.42))
	for _, z := range []float32{-0.2, 0.2} {
		m.Box(craft.Hex(gold), geom.V3(0, 0.7, z), geom.V3(0.28, 0.28, 0.07))
	}
	return craft.Held(m)
}
