// Package craft makes flat-shaded models and sounds for the games' art generators.
package craft

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf" //nolint:depguard // A build tool, which the game does not link.
)

// Mesh is made of flat faces, each of one colour.
type Mesh struct {
	gltf.Primitive
	Roughness float32
}

// Hex returns the sRGB colour 0xRRGGBB.
func Hex(rgb uint32) geom.Color {
	return geom.RGB(float32(rgb>>16)/255, float32(rgb>>8&255)/255, float32(rgb&255)/255)
}

// Face adds a convex polygon that looks away from a point inside.
func (m *Mesh) Face(paint geom.Color, inside geom.Vec3, corners ...geom.Vec3) {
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

// Loft joins rings of as many points, and closes the ends. It asks for the
// colour of each side after each ring; the ends are the rings -1 and the last.
func (m *Mesh) Loft(paint func(ring, side int) geom.Color, rings ...[]geom.Vec3) {
	last := len(rings) - 1
	m.Face(paint(-1, 0), middle(rings[last]), rings[0]...)
	m.Face(paint(last, 0), middle(rings[0]), rings[last]...)
	for r, a := range rings[:last] {
		for i, b := 0, rings[r+1]; i < len(a); i++ {
			j := (i + 1) % len(a)
			m.Face(paint(r, i), middle(a).Lerp(middle(b), 0.5), a[i], a[j], b[j], b[i])
		}
	}
}

// Plain paints a whole loft in one colour.
func Plain(c geom.Color) func(int, int) geom.Color { return func(int, int) geom.Color { return c } }

// Section is a ring across Z, from the X and Y of its left half, going up.
func Section(z float32, half ...float32) []geom.Vec3 {
	ring := make([]geom.Vec3, len(half))
	for i := range len(half) / 2 {
		ring[i], ring[len(ring)-1-i] = geom.V3(half[2*i], half[2*i+1], z), geom.V3(-half[2*i], half[2*i+1], z)
	}
	return ring
}

// Box adds a box along the axes.
func (m *Mesh) Box(paint geom.Color, center, size geom.Vec3) {
	end := func(z float32) []geom.Vec3 {
		ring := Section(z, 0.5, -0.5, 0.5, 0.5)
		for i := range ring {
			ring[i] = ring[i].Scale(size).Add(center)
		}
		return ring
	}
	m.Loft(Plain(paint), end(-0.5), end(0.5))
}

// Circle returns a ring of points at even angles.
func Circle(count int, point func(sin, cos float32) geom.Vec3) (ring []geom.Vec3) {
	for i := range count {
		ring = append(ring, point(geom.Sincos(2*math.Pi*float32(i)/float32(count))))
	}
	return ring
}

// GLB returns the mesh as a file.
func (m *Mesh) GLB() ([]byte, error) {
	material := gltf.DefaultMaterial()
	material.Metallic, material.Roughness = 0, m.Roughness
	return gltf.Encode(&gltf.File{
		Meshes: []gltf.Mesh{{Primitives: []gltf.Primitive{m.Primitive}}}, Materials: []gltf.Material{material},
		Nodes: []gltf.Node{{Name: "mesh", InScene: true, Parent: gltf.None, Skin: gltf.None, Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}}},
	})
}

// Pine stands on the origin, and is 8 m high.
func Pine() *Mesh {
	m := &Mesh{Roughness: 1}
	random := rand.New(rand.NewPCG(4, 4))
	ring := func(count int, y, radius float32) []geom.Vec3 {
		return Circle(count, func(sin, cos float32) geom.Vec3 {
			return geom.V3(sin, 0.25*random.Float32(), cos).Mul(radius * (0.85 + 0.3*random.Float32())).Add(geom.V3(0, y, 0))
		})
	}
	m.Loft(Plain(Hex(0x5b412c)), ring(5, -0.6, 0.32), ring(5, 2.4, 0.2))
	for tier := range uint32(4) {
		y := 1.3 + 1.4*float32(tier)
		m.Loft(Plain(Hex(0x2a5530+0x060c03*tier)), ring(7, y, 2.2-0.42*float32(tier)), ring(7, y+2.6, 0))
	}
	return m
}

// Rock is about 2 m across.
func Rock() *Mesh {
	m := &Mesh{Roughness: 1}
	random := rand.New(rand.NewPCG(5, 5))
	ring := func(y, radius float32) []geom.Vec3 {
		return Circle(7, func(sin, cos float32) geom.Vec3 {
			return geom.V3(sin*radius, y, cos*radius).Mul(0.8 + 0.4*random.Float32())
		})
	}
	m.Loft(func(int, int) geom.Color { return Hex(0x77746e + 0x060606*random.Uint32N(4)) }, ring(-0.6, 0.8), ring(0, 1.05), ring(0.5, 0.8), ring(0.8, 0.35))
	return m
}

// Add adds a copy of another mesh, moved, turned and evenly scaled.
func (m *Mesh) Add(part *Mesh, at geom.Vec3, turn geom.Quat, scale float32) {
	for i := 0; i < len(part.Positions); i += 3 {
		p := turn.Rotate(geom.V3(part.Positions[i], part.Positions[i+1], part.Positions[i+2])).Mul(scale).Add(at)
		n := turn.Rotate(geom.V3(part.Normals[i], part.Normals[i+1], part.Normals[i+2]))
		m.Indices = append(m.Indices, uint32(len(m.Indices)))
		m.Positions, m.Normals = append(m.Positions, p.X, p.Y, p.Z), append(m.Normals, n.X, n.Y, n.Z)
	}
	m.Colors = append(m.Colors, part.Colors...)
}
