package main

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf" //nolint:depguard // A build tool, which the game does not link.
)

// mesh is made of flat faces, each of one colour.
type mesh struct {
	gltf.Primitive
	roughness float32
}

func hex(rgb uint32) geom.Color {
	return geom.RGB(float32(rgb>>16)/255, float32(rgb>>8&255)/255, float32(rgb&255)/255)
}

// face adds a convex polygon that looks away from a point inside.
func (m *mesh) face(paint geom.Color, inside geom.Vec3, corners ...geom.Vec3) {
	paint = paint.Linear()
	for i := 2; i < len(corners); i++ {
		a, b, c := corners[0], corners[i-1], corners[i]
		normal := b.Sub(a).Cross(c.Sub(a))
		if normal.Len() < 1e-6 {
			continue
		}
		if normal = normal.Normalize(); normal.Dot(a.Sub(inside)) < 0 {
			b, c, normal = c, b, normal.Neg()
		}
		for _, p := range []geom.Vec3{a, b, c} {
			m.Indices = append(m.Indices, uint32(len(m.Indices)))
			m.Positions, m.Normals = append(m.Positions, p.X, p.Y, p.Z), append(m.Normals, normal.X, normal.Y, normal.Z)
			m.Colors = append(m.Colors, paint.R, paint.G, paint.B, 1)
		}
	}
}

func middle(points []geom.Vec3) (sum geom.Vec3) {
	for _, p := range points {
		sum = sum.Add(p.Mul(1 / float32(len(points))))
	}
	return sum
}

// loft joins rings of as many points, and closes the ends. It asks for the
// colour of each side after each ring; the ends are the rings -1 and the last.
func (m *mesh) loft(paint func(ring, side int) geom.Color, rings ...[]geom.Vec3) {
	last := len(rings) - 1
	m.face(paint(-1, 0), middle(rings[last]), rings[0]...)
	m.face(paint(last, 0), middle(rings[0]), rings[last]...)
	for r, a := range rings[:last] {
		for i, b := 0, rings[r+1]; i < len(a); i++ {
			j := (i + 1) % len(a)
			m.face(paint(r, i), middle(a).Lerp(middle(b), 0.5), a[i], a[j], b[j], b[i])
		}
	}
}

func plain(c geom.Color) func(int, int) geom.Color { return func(int, int) geom.Color { return c } }

// section is a ring across Z, from the X and Y of its left half, going up.
func section(z float32, half ...float32) []geom.Vec3 {
	ring := make([]geom.Vec3, len(half))
	for i := range len(half) / 2 {
		ring[i], ring[len(ring)-1-i] = geom.V3(half[2*i], half[2*i+1], z), geom.V3(-half[2*i], half[2*i+1], z)
	}
	return ring
}

func (m *mesh) box(paint geom.Color, center, size geom.Vec3) {
	end := func(z float32) []geom.Vec3 {
		ring := section(z, 0.5, -0.5, 0.5, 0.5)
		for i := range ring {
			ring[i] = ring[i].Scale(size).Add(center)
		}
		return ring
	}
	m.loft(plain(paint), end(-0.5), end(0.5))
}

func circle(count int, point func(sin, cos float32) geom.Vec3) (ring []geom.Vec3) {
	for i := range count {
		ring = append(ring, point(geom.Sincos(2*math.Pi*float32(i)/float32(count))))
	}
	return ring
}

func (m *mesh) glb() ([]byte, error) {
	material := gltf.DefaultMaterial()
	material.Metallic, material.Roughness = 0, m.roughness
	return gltf.Encode(&gltf.File{
		Meshes: []gltf.Mesh{{Primitives: []gltf.Primitive{m.Primitive}}}, Materials: []gltf.Material{material},
		Nodes: []gltf.Node{{Name: "mesh", InScene: true, Parent: gltf.None, Skin: gltf.None, Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}}},
	})
}

// car is a hatchback with a stripe and a wing, which faces +Z.
func car() *mesh {
	m := &mesh{roughness: 0.35}
	blue, white, yellow, black, glass := hex(0x1659d6), hex(0xf2f2ee), hex(0xffc61a), hex(0x1c1d21), hex(0x14222e)
	hull := func(z, width, floor, deck float32) []geom.Vec3 {
		return section(z, width-0.06, floor, width, floor+0.14, width, deck-0.12, width-0.1, deck, 0.22, deck+0.03)
	}
	m.loft(func(ring, side int) geom.Color {
		return []geom.Color{black, blue, white, blue, yellow, blue, white, blue, black, black}[max(side, 1-max(min(ring+1, 5-ring), 0))]
	}, hull(-1.95, 0.74, -0.12, 0.28), hull(-1.7, 0.82, -0.26, 0.32), hull(-0.2, 0.82, -0.28, 0.3), hull(0.9, 0.82, -0.28, 0.28), hull(1.7, 0.8, -0.24, 0.18), hull(2, 0.68, -0.18, 0.1))
	cabin := func(z, width, roof float32) []geom.Vec3 { return section(z, 0.72, 0.27, width, roof-0.04, 0.22, roof) }
	m.loft(func(ring, side int) geom.Color {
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
	m.box(yellow, geom.V3(0, 0.8, -1.72), geom.V3(1.6, 0.04, 0.36))
	m.box(black, geom.V3(0, -0.12, -1.93), geom.V3(1.56, 0.16, 0.16))
	m.box(black, geom.V3(0, -0.16, 1.98), geom.V3(1.46, 0.12, 0.16))
	m.box(white, geom.V3(0, 0.1, -1.95), geom.V3(0.44, 0.12, 0.03))
	m.box(black, geom.V3(0, 0.83, -0.1), geom.V3(0.3, 0.07, 0.34))
	for _, x := range []float32{-1, 1} {
		m.box(black, geom.V3(0.55*x, 0.55, -1.72), geom.V3(0.04, 0.48, 0.16))
		m.box(blue, geom.V3(0.8*x, 0.8, -1.72), geom.V3(0.03, 0.18, 0.42))
		m.box(blue, geom.V3(0.84*x, 0.38, 0.62), geom.V3(0.18, 0.1, 0.08))
		m.box(hex(0xfff6d0), geom.V3(0.46*x, 0.01, 2), geom.V3(0.32, 0.11, 0.05))
		m.box(hex(0xd02020), geom.V3(0.88*x, -0.06, -1.68), geom.V3(0.28, 0.36, 0.02))
		for _, z := range []float32{-1.22, 1.25} {
			m.box(blue, geom.V3(0.88*x, 0.13, z), geom.V3(0.28, 0.07, 0.92))
		}
	}
	return m
}

// wheel turns about X, and has a radius of 0.38.
func wheel() *mesh {
	m := &mesh{roughness: 0.8}
	ring := func(x, radius float32) []geom.Vec3 {
		return circle(15, func(sin, cos float32) geom.Vec3 { return geom.V3(x, radius*sin, radius*cos) })
	}
	m.loft(func(_, side int) geom.Color { return hex(0x1a1a1c + 0x080706*uint32(side%3)) }, ring(-0.15, 0.32), ring(-0.11, 0.38), ring(0.11, 0.38), ring(0.15, 0.32))
	m.loft(func(_, side int) geom.Color { return hex([]uint32{0x26262a, 0xf2f2ee, 0xf2f2ee}[side%3]) }, ring(-0.17, 0.05), ring(-0.152, 0.24), ring(0.152, 0.24), ring(0.17, 0.05))
	return m
}

// pine stands on the origin, and is 8 m high.
func pine() *mesh {
	m := &mesh{roughness: 1}
	random := rand.New(rand.NewPCG(4, 4))
	ring := func(count int, y, radius float32) []geom.Vec3 {
		return circle(count, func(sin, cos float32) geom.Vec3 {
			return geom.V3(sin, 0.25*random.Float32(), cos).Mul(radius * (0.85 + 0.3*random.Float32())).Add(geom.V3(0, y, 0))
		})
	}
	m.loft(plain(hex(0x5b412c)), ring(5, -0.6, 0.32), ring(5, 2.4, 0.2))
	for tier := range uint32(4) {
		y := 1.3 + 1.4*float32(tier)
		m.loft(plain(hex(0x2a5530+0x060c03*tier)), ring(7, y, 2.2-0.42*float32(tier)), ring(7, y+2.6, 0))
	}
	return m
}

// rock is about 2 m across.
func rock() *mesh {
	m := &mesh{roughness: 1}
	random := rand.New(rand.NewPCG(5, 5))
	ring := func(y, radius float32) []geom.Vec3 {
		return circle(7, func(sin, cos float32) geom.Vec3 {
			return geom.V3(sin*radius, y, cos*radius).Mul(0.8 + 0.4*random.Float32())
		})
	}
	m.loft(func(int, int) geom.Color { return hex(0x77746e + 0x060606*random.Uint32N(4)) }, ring(-0.6, 0.8), ring(0, 1.05), ring(0.5, 0.8), ring(0.8, 0.35))
	return m
}

// ramp is striped, and rises along +Z from the origin to 1.3 m in 8 m. Both its
// toe and its base go on below the ground.
func ramp() *mesh {
	m := &mesh{roughness: 0.8}
	var rings [][]geom.Vec3
	for z := float32(-2); z <= 8; z++ {
		rings = append(rings, section(z, 3.2, -1.5, 3.2, 1.3*z/8))
	}
	m.loft(func(ring, side int) geom.Color {
		if side != 1 {
			return hex(0x6b4a2e)
		}
		return hex([]uint32{0xf2f2ee, 0xe5452d}[ring%2])
	}, rings...)
	return m
}
