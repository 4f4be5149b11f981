package drawlist

import (
	"fmt"

	"github.com/carina-engine/carina/geom"
)

// Primitive says what a mesh's vertices make.
type Primitive uint8

// The primitives. Strips, fans and loops are unrolled by whoever loads them.
const (
	Triangles Primitive = iota // counter-clockwise seen from the front
	Lines
	Points
)

// Mesh is geometry. Every attribute but Positions is optional, and has one value for each position when
// present. A mesh must not change once it has been drawn.
type Mesh struct {
	Name      string // for error messages
	Primitive Primitive
	Positions []geom.Vec3
	Normals   []geom.Vec3  // without them triangles are shaded flat, and lines and points are unlit
	UVs       []geom.Vec2  // (0, 0) is a texture's top left corner
	UVs2      []geom.Vec2  // the second set
	Tangents  [][4]float32 // as in glTF; without them a normal map takes its frame from the UVs
	Colors    [][4]float32 // linear
	Joints    [][4]uint16  // counted from an instance's Skin; they make the mesh skinned
	Weights   [][4]float32 // of Joints; each vertex's sum to 1
	Indices   []uint32     // without them the vertices are taken in order
	Morphs    []Morph      // applied before skinning
}

// Morph is offsets that an instance adds to a mesh by a weight. Either list may be empty.
type Morph struct{ Positions, Normals []geom.Vec3 }

// WeightMatrices returns how many of List.Skins, from an instance's Morph on, hold its weights, twelve to each.
func (m *Mesh) WeightMatrices() int { return (len(m.Morphs) + 11) / 12 }

// Validate reports the first reason why a device could not draw m safely.
func (m *Mesh) Validate() error {
	n := len(m.Positions)
	for _, a := range [...]struct {
		name string
		len  int
	}{
		{"normals", len(m.Normals)}, {"texture coordinates", len(m.UVs)}, {"colours", len(m.Colors)},
		{"second texture coordinates", len(m.UVs2)}, {"tangents", len(m.Tangents)},
		{"joint sets", len(m.Joints)}, {"weight sets", len(m.Weights)},
	} {
		if a.len != 0 && a.len != n {
			return fmt.Errorf("mesh %s: %d %s for %d positions", m.Name, a.len, a.name, n)
		}
	}
	for _, t := range m.Morphs {
		if len(t.Positions) != 0 && len(t.Positions) != n || len(t.Normals) != 0 && len(t.Normals) != n {
			return fmt.Errorf("mesh %s: a morph target does not fit its %d positions", m.Name, n)
		}
	}
	if len(m.Joints) != len(m.Weights) {
		return fmt.Errorf("mesh %s: joints and weights must come together", m.Name)
	}
	if m.Primitive > Points {
		return fmt.Errorf("mesh %s: unknown primitive %d", m.Name, m.Primitive)
	}
	for _, i := range m.Indices {
		if uint64(i) >= uint64(n) {
			return fmt.Errorf("mesh %s: index %d is past its %d vertices", m.Name, i, n)
		}
	}
	return nil
}
