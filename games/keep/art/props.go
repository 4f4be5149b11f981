package main

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/games/internal/craft"
	"github.com/carina-engine/carina/geom"
)

const (
	iron   = 0x3a3c46
	timber = 0x5e3d24
	coals  = 0xff8030
)

// portcullis closes a gate.
func portcullis() *craft.Mesh {
	m := &craft.Mesh{Roughness: 0.5}
	for i := range 9 {
		box(m, iron, 0.48*float32(i-4), 0, 0, 0.11, 4.7, 0.11)
		box(m, iron, 0, 0.45+0.5*float32(i), 0, 4.1, 0.09, 0.16)
	}
	return m
}

// torch hangs on a wall behind it, and burns at the origin.
func torch() *craft.Mesh {
	m := &craft.Mesh{Roughness: 0.7}
	m.Lathe(craft.Flat(timber), 5, 0.035, -0.8, 0.06, -0.2)
	m.Lathe(craft.Flat(iron), 6, 0.06, -0.28, 0.16, -0.02, 0.13, -0.02)
	box(m, iron, 0, -0.55, -0.25, 0.06, 0.06, 0.5)
	box(m, iron, 0, -0.75, -0.47, 0.18, 0.45, 0.06)
	return m
}

// brazier burns a metre up.
func brazier() *craft.Mesh {
	m := &craft.Mesh{Roughness: 0.6}
	m.Lathe(craft.Flat(iron), 8, 0.32, 0, 0.28, 0.08, 0.09, 0.2, 0.08, 0.6, 0.36, 0.78, 0.46, 1, 0.4, 1)
	m.Lathe(craft.Flat(coals), 6, 0.38, 0.98, 0.15, 1.08)
	return m
}

func barrel() *craft.Mesh {
	m, random := &craft.Mesh{Roughness: 0.8}, rand.New(rand.NewPCG(2, 2))
	m.Lathe(func(ring, _ int) geom.Color {
		if ring == 1 || ring == 4 {
			return craft.Hex(iron)
		}
		return craft.Vary(random, craft.Wood, 0.3)
	}, 10, 0.38, 0, 0.44, 0.2, 0.46, 0.29, 0.49, 0.55, 0.46, 0.81, 0.44, 0.9, 0.38, 1.1)
	return m
}

// crate is a cube of a metre.
func crate() *craft.Mesh {
	m, side := &craft.Mesh{Roughness: 0.9}, &craft.Mesh{}
	box(m, 0xa87845, 0, 0.02, 0, 0.92, 0.95, 0.92)
	box(side, timber, 0.44, 0, 0.44, 0.13, 1, 0.13)
	for _, y := range []float32{0, 0.87} {
		box(side, timber, 0, y, 0.45, 0.76, 0.125, 0.1)
	}
	prism(side, timber, 0.45, 0.485, -0.4, 0.1, -0.28, 0.1, 0.4, 0.9, 0.28, 0.9)
	for i := range 4 {
		m.Add(side, geom.Vec3{}, geom.AxisAngle(up, math.Pi/2*float32(i)), 1)
	}
	return m
}

// stall is a counter under a striped awning, which is open towards -X.
func stall() *craft.Mesh {
	m := &craft.Mesh{Roughness: 1}
	for _, z := range []float32{-1.6, 1.6} {
		box(m, timber, -1.1, 0, z, 0.14, 2.35, 0.14)
		box(m, timber, 1.1, 0, z, 0.14, 3.05, 0.14)
	}
	box(m, craft.Wood, -0.8, 0, 0, 0.7, 0.85, 3)
	box(m, timber, -0.8, 0.85, 0, 0.9, 0.08, 3.3)
	for i := range 7 {
		z, cloth := 0.52*(float32(i)-3.5), []uint32{0xb5303a, 0xeadfc8}[i%2]
		prism(m, cloth, z, z+0.52, -1.5, 2.24, 1.3, 3.12, 1.3, 3.17, -1.5, 2.29)
		box(m, cloth, -1.5, 1.98, z+0.26, 0.04, 0.3, 0.52)
	}
	return m
}

func mace() *craft.Mesh {
	m, flange := &craft.Mesh{}, &craft.Mesh{}
	m.Lathe(craft.Flat(timber), 6, 0.03, -0.2, 0.035, 0.7)
	m.Lathe(craft.Flat(iron), 6, 0.05, 0.58, 0.1, 0.75, 0, 1)
	prism(flange, craft.Steel, -0.015, 0.015, 0, 0.58, 0.18, 0.78, 0, 0.93, -0.18, 0.78)
	for i := range 3 {
		m.Add(flange, geom.Vec3{}, geom.AxisAngle(up, math.Pi/3*float32(i)), 1)
	}
	return craft.Held(m)
}

func potion() *craft.Mesh {
	m := &craft.Mesh{Roughness: 0.2}
	m.Lathe(craft.Flat(0xff2d55), 8, 0.12, -0.25, 0.25, -0.12, 0.25, 0.05, 0.09, 0.18)
	m.Lathe(craft.Flat(craft.Steel), 8, 0.08, 0.17, 0.07, 0.3, 0.11, 0.32)
	m.Lathe(craft.Flat(craft.Wood), 6, 0.06, 0.32, 0.07, 0.41)
	return m
}

// islet has a level lawn about 10 m in radius, on cliffs.
func islet() *craft.Mesh {
	const sides = 22
	m, random := &craft.Mesh{Roughness: 1}, rand.New(rand.NewPCG(3, 3))
	var rings [][]geom.Vec3
	for _, at := range []geom.Vec2{{X: 13.5, Y: -4}, {X: 11.3, Y: -1.9}, {X: 10.7, Y: -0.6}, {X: 10, Y: 0}, {X: 7.5}, {X: 5}, {X: 2.5}, {X: 0.01}} {
		rings = append(rings, craft.Circle(sides, func(sin, cos float32) geom.Vec3 {
			radius := at.X + min(at.X/4, 0.9)*(random.Float32()-0.5)
			return geom.V3(sin*radius, at.Y*(0.8+0.4*random.Float32()), cos*radius)
		}))
	}
	for r, outer := range rings[:len(rings)-1] {
		inner, rgb := rings[r+1], []uint32{0x5b5a58, 0x77716a, 0x5c7a38, 0x62883c}[min(r, 3)]
		for i := range sides {
			j := (i + 1) % sides
			m.Face(craft.Vary(random, rgb, 0.12), geom.V3(0, -20, 0), outer[i], outer[j], inner[j])
			m.Face(craft.Vary(random, rgb, 0.12), geom.V3(0, -20, 0), outer[i], inner[j], inner[i])
		}
	}
	return m
}

// maple is an autumn tree, 5 m high.
func maple() *craft.Mesh {
	m, random := &craft.Mesh{Roughness: 1}, rand.New(rand.NewPCG(6, 6))
	m.Lathe(craft.Flat(timber), 6, 0.36, -0.2, 0.2, 0.6, 0.15, 3)
	for i := range 8 {
		leaves, hue := &craft.Mesh{}, []uint32{0xd9622b, 0xe8922e, 0xc4452c}[i%3]
		leaves.Lathe(func(int, int) geom.Color { return craft.Vary(random, hue, 0.2) }, 6, 0.35, -0.8, 0.95, -0.35, 0.95, 0.35, 0.35, 0.8)
		sin, cos := geom.Sincos(2.4 * float32(i))
		out := 1.35 - 0.16*float32(i)
		m.Add(leaves, geom.V3(sin*out, 2.9+0.22*float32(i), cos*out), geom.Euler(random.Float32(), 3*random.Float32(), 0), 0.85+0.3*random.Float32())
	}
	return m
}

// meadow is a patch of tufts, 4 m across.
func meadow() *craft.Mesh {
	m, random := &craft.Mesh{Roughness: 1}, rand.New(rand.NewPCG(9, 9))
	for i := range 6 {
		sin, cos := geom.Sincos(2.4 * float32(i))
		m.Add(craft.Flowers(), geom.V3(sin, 0, cos).Mul(0.8*geom.Sqrt(float32(i))), geom.AxisAngle(up, float32(i)), 0.9+0.5*random.Float32())
	}
	return m
}
