package craft

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/geom"
)

// Colours that props share.
const (
	Gold  = 0xffc93c
	Steel = 0xdfe6f0
	Wood  = 0x8a5a33
)

// Ring is a level circle.
func Ring(sides int, radius, y float32) []geom.Vec3 {
	return Circle(sides, func(sin, cos float32) geom.Vec3 { return geom.V3(sin*radius, y, cos*radius) })
}

// Lathe adds a solid of revolution about Y, from pairs of a radius and a height.
func (m *Mesh) Lathe(paint func(ring, side int) geom.Color, sides int, profile ...float32) {
	var rings [][]geom.Vec3
	for ; len(profile) > 0; profile = profile[2:] {
		rings = append(rings, Ring(sides, profile[0], profile[1]))
	}
	m.Loft(paint, rings...)
}

// Flat paints a whole loft in the colour 0xRRGGBB.
func Flat(rgb uint32) func(int, int) geom.Color { return Plain(Hex(rgb)) }

// Vary returns a colour that is lighter or darker by chance.
func Vary(random *rand.Rand, rgb uint32, by float32) geom.Color {
	c, light := Hex(rgb), 1+by*(random.Float32()-0.5)
	return geom.RGB(min(c.R*light, 1), min(c.G*light, 1), min(c.B*light, 1))
}

// Held turns what was built upright to point along +Z, as a fist holds it.
func Held(upright *Mesh) *Mesh {
	m := &Mesh{Roughness: 0.4}
	m.Add(upright, geom.Vec3{}, geom.Euler(math.Pi/2, 0, 0), 1)
	return m
}

// Sword is a metre long, and made to be held.
func Sword() *Mesh {
	m := &Mesh{}
	m.Lathe(Flat(Wood), 6, 0.028, -0.12, 0.028, 0.1)
	m.Lathe(Flat(Gold), 6, 0, -0.2, 0.05, -0.15, 0, -0.1)
	m.Box(Hex(Gold), geom.V3(0, 0.11, 0), geom.V3(0.07, 0.05, 0.3))
	blade := func(width, y float32) []geom.Vec3 {
		return Circle(4, func(sin, cos float32) geom.Vec3 { return geom.V3(0.35*width*sin, y, width*cos) })
	}
	m.Loft(Flat(Steel), blade(0.06, 0.13), blade(0.075, 0.8), blade(0, 0.98))
	return Held(m)
}

// Coin stands on its edge, and faces +Z.
func Coin() *Mesh {
	m := &Mesh{}
	m.Lathe(func(ring, _ int) geom.Color {
		if ring < 0 || ring == 3 {
			return Hex(0xf2a51e)
		}
		return Hex(Gold)
	}, 14, 0.25, -0.05, 0.34, -0.035, 0.34, 0.035, 0.25, 0.05)
	m.Lathe(Flat(0xffe68a), 4, 0, -0.1, 0.17, -0.05, 0.17, 0.05, 0, 0.1)
	return Held(m)
}

// Hill is a far shore, of radius 1.
func Hill() *Mesh {
	m, random := &Mesh{Roughness: 1}, rand.New(rand.NewPCG(7, 7))
	var rings [][]geom.Vec3
	for _, at := range []geom.Vec2{{X: 1, Y: -0.05}, {X: 0.75, Y: 0.1}, {X: 0.45, Y: 0.26}, {X: 0.2, Y: 0.5}, {X: 0.01, Y: 0.66}} {
		rings = append(rings, Circle(11, func(sin, cos float32) geom.Vec3 {
			return geom.V3(sin*at.X, at.Y, cos*at.X).Mul(1 + 0.35*at.X*(random.Float32()-0.5)).Add(geom.V3(0, 0.12*at.X*at.Y*random.Float32(), 0))
		}))
	}
	m.Loft(func(ring, _ int) geom.Color {
		return Vary(random, []uint32{0x4f8a45, 0x3f7545, 0x7c8490, 0xe9eef5}[min(max(ring, 0), 3)], 0.15)
	}, rings...)
	return m
}

// Flowers is a tuft of grass with a few blooms.
func Flowers() *Mesh {
	m, random := &Mesh{Roughness: 1}, rand.New(rand.NewPCG(8, 8))
	for i := range 9 {
		blade := &Mesh{}
		blade.Lathe(Flat(0x74b548), 3, 0.04, 0, 0, 0.34)
		if i%3 == 0 {
			blade.Lathe(Flat([]uint32{0xffffff, 0xffd84a, 0xff8fb0}[i/3]), 4, 0, 0.27, 0.07, 0.34, 0, 0.38)
		}
		at := geom.V3(random.Float32()-0.5, 0, random.Float32()-0.5)
		m.Add(blade, at.Mul(0.6), geom.Euler(at.Z, 0, -at.X), 0.7+0.5*random.Float32())
	}
	return m
}
