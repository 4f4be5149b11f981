package shapes

import (
	"math"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

func solids(wire bool) map[*drawlist.Mesh]float64 {
	return map[*drawlist.Mesh]float64{ // to the volume of the true shape
		Box(wire): 1, Octahedron(wire): 1.0 / 6, Sphere(wire): math.Pi / 6, Fine.Cylinder(wire): math.Pi / 4,
		Fine.Cone(wire): math.Pi / 12, Fine.Capsule(0.25, wire): math.Pi/8 + math.Pi/12, Fine.Capsule(0.5, wire): math.Pi / 6,
		Plane(wire): 0, Quad(wire): 0,
	}
}

// The signed volume is right only if the surface is closed and every face winds outwards.
func TestSolidsEncloseTheirVolumeWithOutwardNormals(t *testing.T) {
	for m, want := range solids(false) {
		if err := m.Validate(); err != nil {
			t.Fatal(err)
		}
		var volume float64
		for tri := range slices.Chunk(m.Indices, 3) {
			a, b, c := m.Positions[tri[0]], m.Positions[tri[1]], m.Positions[tri[2]]
			volume += float64(a.Dot(b.Cross(c))) / 6
			face := b.Sub(a).Cross(c.Sub(a)).Normalize()
			for _, i := range tri {
				if m.Normals != nil && m.Normals[i].Dot(face) < 0.95 {
					t.Fatalf("%s: normal %v on a face towards %v", m.Name, m.Normals[i], face)
				}
			}
		}
		if math.Abs(volume-want) > 0.02*want+1e-6 {
			t.Errorf("%s: volume %g, want %g", m.Name, volume, want)
		}
	}
}

func TestShapesAreTheirOwnMirrorImage(t *testing.T) {
	for _, wire := range []bool{false, true} {
		for m := range solids(wire) {
			for i, p := range m.Positions {
				found := false
				for j, q := range m.Positions {
					found = found || q.Distance(geom.V3(-p.X, p.Y, p.Z)) < 1e-6 &&
						(wire || m.UVs[j].Distance(geom.V2(1-m.UVs[i].X, m.UVs[i].Y)) < 1e-6)
				}
				if a := p.Abs(); !found || max(a.X, a.Y, a.Z) > 0.5 {
					t.Fatalf("%s: vertex %v has no mirror twin, or is outside the unit cube", m.Name, p)
				}
			}
		}
	}
}

func TestWireBoxIsItsTwelveEdges(t *testing.T) {
	m := Box(true)
	edges := map[[2]uint32]bool{}
	for e := range slices.Chunk(m.Indices, 2) {
		if m.Positions[e[0]].Distance(m.Positions[e[1]]) == 1 {
			edges[[2]uint32(e)] = true
		}
	}
	if m.Primitive != drawlist.Lines || len(m.Indices) != 24 || len(edges) != 12 {
		t.Errorf("%d indices make %d edges", len(m.Indices), len(edges))
	}
}
