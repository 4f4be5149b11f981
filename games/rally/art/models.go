package main

import (
	"github.com/carina-engine/carina/games/internal/craft"
	"github.com/carina-engine/carina/geom"
)

// car is a hatchback with a stripe and a wing, which faces +Z.
func car() *craft.Mesh {
	m := &craft.Mesh{Roughness: 0.35}
	blue, white, yellow, black, glass := craft.Hex(0x1659d6), craft.Hex(0xf2f2ee), craft.Hex(0xffc61a), craft.Hex(0x1c1d21), craft.Hex(0x14222e)
	hull := func(z, width, floor, deck float32) []geom.Vec3 {
		return craft.Section(z, width-0.06, floor, width, floor+0.14, width, deck-0.12, width-0.1, deck, 0.22, deck+0.03)
	}
	m.Loft(func(ring, side int) geom.Color {
		return []geom.Color{black, blue, white, blue, yellow, blue, white, blue, black, black}[max(side, 1-max(min(ring+1, 5-ring), 0))]
	}, hull(-1.95, 0.74, -0.12, 0.28), hull(-1.7, 0.82, -0.26, 0.32), hull(-0.2, 0.82, -0.28, 0.3), hull(0.9, 0.82, -0.28, 0.28), hull(1.7, 0.8, -0.24, 0.18), hull(2, 0.68, -0.18, 0.1))
	cabin := func(z, width, roof float32) []geom.Vec3 {
		return craft.Section(z, 0.72, 0.27, width, roof-0.04, 0.22, roof)
	}
	m.Loft(func(ring, side int) geom.Color {
		switch {
		case ring == 1 && side == 2:
			return yellow
		case ring == 1 && side%2 == 1:
			return white
		case ring != 1 && side%4 == 0:
			return blue
		}
		return glass
	}, cabin(-1.72, 0.68, 0.34), cabin(-1.2, 0.57, 0.78), cabin(0.15, 0.57, 0.8), cabin(0.9, 0.68, 0.32))
	m.Box(yellow, geom.V3(0, 0.8, -1.72), geom.V3(1.6, 0.04, 0.36))
	m.Box(black, geom.V3(0, -0.12, -1.93), geom.V3(1.56, 0.16, 0.16))
	m.Box(black, geom.V3(0, -0.16, 1.98), geom.V3(1.46, 0.12, 0.16))
	m.Box(white, geom.V3(0, 0.1, -1.95), geom.V3(0.44, 0.12, 0.03))
	m.Box(black, geom.V3(0, 0.83, -0.1), geom.V3(0.3, 0.07, 0.34))
	for _, x := range []float32{-1, 1} {
		m.Box(black, geom.V3(0.55*x, 0.55, -1.72), geom.V3(0.04, 0.48, 0.16))
		m.Box(blue, geom.V3(0.8*x, 0.8, -1.72), geom.V3(0.03, 0.18, 0.42))
		m.Box(blue, geom.V3(0.84*x, 0.38, 0.62), geom.V3(0.18, 0.1, 0.08))
		m.Box(craft.Hex(0xfff6d0), geom.V3(0.46*x, 0.01, 2), geom.V3(0.32, 0.11, 0.05))
		m.Box(craft.Hex(0xd02020), geom.V3(0.88*x, -0.06, -1.68), geom.V3(0.28, 0.36, 0.02))
		for _, z := range []float32{-1.22, 1.25} {
			m.Box(blue, geom.V3(0.88*x, 0.13, z), geom.V3(0.28, 0.07, 0.92))
		}
	}
	return m
}

// wheel turns about X, and has a radius of 0.38.
func wheel() *craft.Mesh {
	m := &craft.Mesh{Roughness: 0.8}
	ring := func(x, radius float32) []geom.Vec3 {
		return craft.Circle(15, func(sin, cos float32) geom.Vec3 { return geom.V3(x, radius*sin, radius*cos) })
	}
	m.Loft(func(_, side int) geom.Color { return craft.Hex(0x1a1a1c + 0x080706*uint32(side%3)) }, ring(-0.15, 0.32), ring(-0.11, 0.38), ring(0.11, 0.38), ring(0.15, 0.32))
	m.Loft(func(_, side int) geom.Color { return craft.Hex([]uint32{0x26262a, 0xf2f2ee, 0xf2f2ee}[side%3]) }, ring(-0.17, 0.05), ring(-0.152, 0.24), ring(0.152, 0.24), ring(0.17, 0.05))
	return m
}

// ramp is striped, and rises along +Z from the origin to 1.3 m in 8 m. Both its
// toe and its base go on below the ground.
func ramp() *craft.Mesh {
	m := &craft.Mesh{Roughness: 0.8}
	var rings [][]geom.Vec3
	for z := float32(-2); z <= 8; z++ {
		rings = append(rings, craft.Section(z, 3.2, -1.5, 3.2, 1.3*z/8))
	}
	m.Loft(func(ring, side int) geom.Color {
		if side != 1 {
			return craft.Hex(0x6b4a2e)
		}
		return craft.Hex([]uint32{0xf2f2ee, 0xe5452d}[ring%2])
	}, rings...)
	return m
}
