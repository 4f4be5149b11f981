package main

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/games/internal/craft"
	"github.com/carina-engine/carina/games/online/arena/island"
	"github.com/carina-engine/carina/geom"
)

const (
	grass  = 0x62a544
	cliff  = 0x8b7d6b
	stone  = 0xb5ad9c
	marble = 0xe0d9c8
	paving = 0xc4b392
	mortar = 0x766c5a
	roof   = 0xc9453a
)

// mason builds one piece, on the origin.
type mason struct {
	*craft.Mesh
	random *rand.Rand
}

func (m mason) mottled(rgb uint32, by float32) func(int, int) geom.Color {
	return func(int, int) geom.Color { return craft.Vary(m.random, rgb, by) }
}

// level is every piece of the island but its trees, and the paving.
func level() *craft.Mesh {
	whole, random := &craft.Mesh{Roughness: 0.95}, rand.New(rand.NewPCG(6, 6))
	for _, p := range island.Pieces() {
		m, radius, height := mason{&craft.Mesh{}, random}, p.Size.X/2, p.Size.Y
		switch p.Kind {
		case island.Land:
			m.land(radius, height)
		case island.Dais:
			m.Lathe(m.mottled(marble, 0.12), 24, radius, 0, radius, height-0.05, radius-0.05, height)
		case island.Column:
			m.Lathe(m.mottled(marble, 0.1), 10, 1.25*radius, 0, 1.25*radius, 0.2, radius, 0.3, 0.85*radius, height-0.3, 1.2*radius, height-0.18, 1.2*radius, height)
		case island.Brazier:
			m.Lathe(m.mottled(stone, 0.15), 8, 1.1*radius, 0, 0.7*radius, 0.25, 0.6*radius, height-0.3)
			m.Lathe(craft.Flat(0x3a3640), 8, 0.6*radius, height-0.3, 1.15*radius, height-0.05, 1.15*radius, height)
		case island.Tower:
			m.tower(radius, height)
		case island.Wall:
			m.wall(p.Size)
		case island.Deck:
			m.deck(p.Size)
		case island.Crate:
			m.crate(height)
		}
		whole.Add(m.Mesh, p.Foot, geom.Euler(0, p.Yaw, 0), 1)
	}
	mason{whole, random}.pave()
	return whole
}

// land is grass in rings of triangles, over a ragged cliff.
func (m mason) land(radius, height float32) {
	sides, bands := max(9, int(2.2*radius)), 1+int(radius/2.5)
	inner := craft.Ring(sides, 0, height)
	for band := 1; band <= bands; band++ {
		outer := craft.Ring(sides, radius*float32(band)/float32(bands), height)
		for i := range sides {
			j := (i + 1) % sides
			m.Face(craft.Vary(m.random, grass, 0.1), geom.Vec3{}, inner[i], outer[i], outer[j])
			m.Face(craft.Vary(m.random, grass, 0.1), geom.Vec3{}, inner[i], outer[j], inner[j])
		}
		inner = outer
	}
	ragged := func(out, down float32) []geom.Vec3 {
		return craft.Circle(sides, func(sin, cos float32) geom.Vec3 {
			r := radius + out*(0.5+m.random.Float32())
			return geom.V3(sin*r, height-down*(0.8+0.4*m.random.Float32()), cos*r)
		})
	}
	for band, outer := range [][]geom.Vec3{ragged(0.12, 0.25), ragged(0.25, 1), ragged(1.1, 2), ragged(3.5, 4)} {
		for i := range sides {
			j := (i + 1) % sides
			m.Face(craft.Vary(m.random, []uint32{0x4e8c3a, cliff, cliff, paving}[band], 0.25), geom.V3(0, -9, 0), inner[i], outer[i], outer[j], inner[j])
		}
		inner = outer
	}
}

// pave lays a round plaza of flagstones, and paths to the bridge and the castle.
func (m mason) pave() {
	slab := func(rgb uint32, corners ...geom.Vec3) {
		m.Face(craft.Vary(m.random, rgb, 0.16), geom.V3(0, -1, 0), corners...)
	}
	slab(mortar, craft.Ring(48, 8.72, 0.01)...)
	for row := range 5 {
		in, count := 3.7+float32(row), 24+6*row
		out, gap, rgb := in+0.93, 0.035/(2*math.Pi*in), uint32(paving)
		if row == 4 {
			rgb = 0xb0705a
		}
		for i := range count {
			from, to := (float32(i)+0.5*float32(row))/float32(count)+gap, (float32(i)+1+0.5*float32(row))/float32(count)-gap
			slab(rgb, island.Around(from, in, 0.02), island.Around(from, out, 0.02), island.Around(to, out, 0.02), island.Around(to, in, 0.02))
		}
	}
	for z := float32(-15); z < 18; z += 0.95 {
		for x := float32(-1.3); x < 1 && (z > 8.7 || z < -9.4); x += 0.9 {
			corner := func(dx, dz float32) geom.Vec3 {
				return geom.V3(x+dx+0.12*m.random.Float32(), 0.02, z+dz+0.12*m.random.Float32())
			}
			slab(paving, corner(0, 0), corner(0.78, 0), corner(0.78, 0.8), corner(0, 0.8))
		}
	}
}

func (m mason) tower(radius, height float32) {
	const courses = 11
	var profile []float32
	for i := range courses + 1 {
		profile = append(profile, radius, height*float32(i)/courses)
	}
	m.Lathe(m.mottled(stone, 0.22), 14, append(profile, radius+0.35, height+0.3, radius+0.35, height+0.8)...)
	m.Lathe(m.mottled(roof, 0.2), 14, radius+0.7, height+0.8, radius*0.75, height+2, radius*0.3, height+3.5, 0, height+5)
	m.Lathe(craft.Flat(gold), 4, 0.04, height+4.8, 0.04, height+6.2)
	m.Box(craft.Hex(0x3572d4), geom.V3(0.5, height+5.85, 0), geom.V3(1, 0.55, 0.03))
	m.Box(craft.Hex(0x232030), geom.V3(0, height-1.2, radius-0.1), geom.V3(0.45, 1, 0.25))
	m.Box(craft.Hex(0x3572d4), geom.V3(0, 2.9, radius), geom.V3(1, 2.4, 0.06))
	m.Box(craft.Hex(gold), geom.V3(0, 4.1, radius), geom.V3(1.3, 0.1, 0.12))
	m.Face(craft.Hex(gold), geom.Vec3{}, craft.Circle(4, func(sin, cos float32) geom.Vec3 { return geom.V3(0.3*sin, 3+0.55*cos, radius+0.04) })...)
}

// wall faces a core of mortar with blocks, and caps it with slabs.
func (m mason) wall(size geom.Vec3) {
	const joint = 0.04
	m.Box(craft.Hex(mortar), geom.V3(0, size.Y/2-0.01, 0), size.Sub(geom.V3(0.06, 0.02, 0.06)))
	count := func(length, each float32) int { return max(1, int(length/each+0.5)) }
	nx, ny, nz := count(size.X, 1.1), count(size.Y, 0.55), count(size.Z, 1.1)
	block := size.Scale(geom.V3(1/float32(nx), 1/float32(ny), 1/float32(nz)))
	for i := range nx * ny * nz {
		x, y, z := i%nx, i/nx%ny, i/nx/ny
		if x > 0 && x < nx-1 && z > 0 && z < nz-1 && y < ny-1 {
			continue
		}
		at := geom.V3(float32(x)+0.5, float32(y)+0.5, float32(z)+0.5).Scale(block).Sub(geom.V3(size.X/2, -joint/2, size.Z/2))
		m.Box(craft.Vary(m.random, stone, 0.22), at, block.Sub(geom.V3(joint, joint, joint)))
	}
}

func (m mason) deck(size geom.Vec3) {
	const planks = 16
	for i := range planks {
		z := size.Z * ((float32(i)+0.5)/planks - 0.5)
		m.Box(craft.Vary(m.random, 0xa9743f, 0.25), geom.V3(0, size.Y/2, z), geom.V3(size.X, size.Y, size.Z/planks-0.04))
		if i%5 == 0 {
			for _, x := range []float32{-1, 1} {
				m.Box(craft.Hex(wood), geom.V3(x*(size.X/2+0.1), -1, z), geom.V3(0.2, 3.2, 0.2))
			}
		}
	}
}

func (m mason) crate(side float32) {
	const beam = 0.12
	middle, edge := geom.V3(0, side/2, 0), (side-beam)/2
	m.Box(craft.Hex(0xc8934f), middle, geom.V3(1, 1, 1).Mul(side-0.06))
	for _, a := range []float32{-edge, edge} {
		for _, b := range []float32{-edge, edge} {
			m.Box(craft.Hex(wood), middle.Add(geom.V3(a, 0, b)), geom.V3(beam, side, beam))
			m.Box(craft.Hex(wood), middle.Add(geom.V3(0, a, b)), geom.V3(side, beam, beam))
			m.Box(craft.Hex(wood), middle.Add(geom.V3(a, b, 0)), geom.V3(beam, beam, side))
		}
	}
}
