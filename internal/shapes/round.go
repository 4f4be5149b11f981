package shapes

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

const meridians = 8 // of a wire shape

// Detail is the number of segments in a full circle. It is a multiple of 8.
type Detail int

// The levels of detail.
const (
	Fine     Detail = 32
	Coarse   Detail = 16
	Coarsest Detail = 8
)

// Sphere is Fine.Sphere.
func Sphere(wire bool) *drawlist.Mesh { return Fine.Sphere(wire) }

// ring is a point of an outline that is spun around Y. Outlines go from the top down.
type ring struct {
	radius, y float32
	normal    geom.Vec2 // outwards and upwards
	v         float32
	wire      bool // a wire shape shows this ring
}

// Sphere is a ball with a texture wrapped around it like a map of the world.
func (d Detail) Sphere(wire bool) *drawlist.Mesh {
	quarter := int(d) / 4
	outline := append(d.dome(0, 0.5), d.dome(1, 0.5)[1:]...)
	for i := range outline {
		outline[i].v = float32(i) / float32(2*quarter)
	}
	return d.spin("sphere", outline, wire)
}

// Capsule is an upright tube closed by two domes, each of the given height, which is at most 0.5. Scaled
// to d by h by d, it has half spheres for ends if that height is d/2h.
func (d Detail) Capsule(domeHeight float32, wire bool) *drawlist.Mesh {
	return d.spin("capsule", append(d.dome(0, domeHeight), d.dome(1, domeHeight)...), wire)
}

// dome is the top (half 0) or bottom (half 1) end of a capsule.
func (d Detail) dome(half int, height float32) []ring {
	quarter := int(d) / 4
	outline := make([]ring, quarter+1)
	for i := range outline {
		sin, cos := d.turn(half*quarter + i)
		y := (0.5-height)*float32(1-2*half) + height*cos
		outline[i] = ring{
			radius: sin / 2, y: y, v: 0.5 - y,
			normal: geom.V2(sin*height, cos/2).Normalize(),
			wire:   i%(quarter/2) == 0,
		}
	}
	return outline
}

// Cylinder is an upright closed tube.
func (d Detail) Cylinder(wire bool) *drawlist.Mesh {
	out := geom.V2(1, 0)
	m := d.spin("cylinder", []ring{{0.5, 0.5, out, 0, true}, {0.5, -0.5, out, 1, true}}, wire)
	if !wire {
		d.addLid(m, 1)
		d.addLid(m, -1)
	}
	return m
}

// Cone stands on its base, with its tip up.
func (d Detail) Cone(wire bool) *drawlist.Mesh {
	out := geom.V2(2, 1).Normalize()
	// Normals are blended across a triangle, which shows as streaks unless those near the tip are short.
	var outline []ring
	for _, v := range [...]float32{0, 0.04, 0.15, 0.45, 1} {
		outline = append(outline, ring{v / 2, 0.5 - v, out, v, v == 1})
	}
	m := d.spin("cone", outline, wire)
	if !wire {
		d.addLid(m, -1)
	}
	return m
}

// turn returns the sine and cosine of a number of segments, exact at each quarter.
func (d Detail) turn(segments int) (sin, cos float32) {
	quarter := int(d) / 4
	around := int(d)
	s, c := math.Sincos(2 * math.Pi * float64(segments) / float64(around))
	if segments%quarter == 0 {
		s, c = math.Round(s), math.Round(c)
	}
	return float32(s), float32(c)
}

// spin sweeps an outline around Y. The texture's seam is at the back, towards -Z.
func (d Detail) spin(name string, outline []ring, wire bool) *drawlist.Mesh {
	around := int(d)
	m := &drawlist.Mesh{Name: name}
	for _, r := range outline {
		for i := range around + 1 {
			sin, cos := d.turn(i - around/2)
			m.Positions = append(m.Positions, geom.V3(r.radius*sin, r.y, r.radius*cos))
			if !wire {
				m.Normals = append(m.Normals, geom.V3(r.normal.X*sin, r.normal.Y, r.normal.X*cos))
				m.UVs = append(m.UVs, geom.V2(float32(i)/float32(around), r.v))
			}
		}
	}
	if wire {
		m.Primitive, m.Indices = drawlist.Lines, d.spunLines(outline)
	} else {
		m.Indices = d.spunTriangles(outline)
	}
	return m
}

func (d Detail) spunTriangles(outline []ring) (indices []uint32) {
	around := int(d)
	for row := range len(outline) - 1 {
		upper, lower := outline[row], outline[row+1]
		if upper.y == lower.y {
			continue
		}
		for i := range around {
			a := uint32(row*(around+1) + i)
			b := a + uint32(around) + 1
			// The diagonals of the two halves mirror each other, so that a texture's distortion does too.
			below, above := b, a+1
			if i >= around/2 {
				below, above = b+1, a
			}
			if upper.radius > 0 {
				indices = append(indices, a, below, a+1)
			}
			if lower.radius > 0 {
				indices = append(indices, above, b, b+1)
			}
		}
	}
	return indices
}

func (d Detail) spunLines(outline []ring) (indices []uint32) {
	around := int(d)
	for row, r := range outline {
		for i := range around {
			a := uint32(row*(around+1) + i)
			if r.wire && r.radius > 0 {
				indices = append(indices, a, a+1)
			}
			if i%(around/meridians) == 0 && row+1 < len(outline) {
				indices = append(indices, a, a+uint32(around)+1)
			}
		}
	}
	return indices
}

// addLid closes the top (side 1) or the bottom (side -1) of a tube.
func (d Detail) addLid(m *drawlist.Mesh, side float32) {
	around := int(d)
	first := uint32(len(m.Positions))
	for i := range around {
		sin, cos := d.turn(i)
		p := geom.V3(side*sin/2, side/2, cos/2)
		m.Positions = append(m.Positions, p)
		m.Normals = append(m.Normals, geom.V3(0, side, 0))
		m.UVs = append(m.UVs, geom.V2(0.5+p.X, 0.5+side*p.Z))
		if i >= 2 {
			m.Indices = append(m.Indices, first, first+uint32(i-1), first+uint32(i))
		}
	}
}
