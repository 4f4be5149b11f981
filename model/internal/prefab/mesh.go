package prefab

import (
	"fmt"
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/gltf"
)

// shape is a primitive as some nodes show it.
type shape struct {
	number  int // see Part
	batch   *drawlist.Batch
	targets []gltf.Target
	sizes   []float32  // by target, its longest offset
	reach   []geom.Box // of the vertices that each joint has weight on, or one of them all
}

// shapeKey tells apart the ways in which nodes show one mesh.
type shapeKey struct {
	mesh    int
	skinned bool
	weights string
}

func (b *builder) shapesOf(n *gltf.Node) ([]shape, error) {
	key := shapeKey{n.Mesh, n.Skin != gltf.None, fmt.Sprint(n.Weights)}
	shapes, ok := b.shapes[key]
	if ok {
		return shapes, nil
	}
	primitives := b.file.Meshes[n.Mesh].Primitives
	for i := range primitives {
		p := &primitives[i]
		if len(p.Indices) == 0 {
			continue
		}
		const vertexBytes, targetBytes = 96, 32
		if err := b.charge(int64(len(p.Positions)/3)*int64(vertexBytes+targetBytes*len(p.Targets)) + 4*int64(len(p.Indices))); err != nil {
			return nil, err
		}
		mesh := b.buildMesh(p, n)
		mesh.Name = fmt.Sprintf("%s meshes[%d].primitives[%d]", b.Rig.Source, n.Mesh, i)
		play, sizes := addMorphs(mesh, p, n.Weights, b.spans[n.Mesh])
		shapes = append(shapes, shape{b.numbers[n.Mesh] + i, &drawlist.Batch{Mesh: mesh, Material: b.material(p.Material)}, p.Targets, sizes, reachOf(mesh, play)})
	}
	b.shapes[key] = shapes
	return shapes, nil
}

func (b *builder) buildMesh(p *gltf.Primitive, n *gltf.Node) *drawlist.Mesh {
	kinds := [...]drawlist.Primitive{gltf.Triangles: drawlist.Triangles, gltf.Lines: drawlist.Lines, gltf.Points: drawlist.Points}
	m := &drawlist.Mesh{
		Primitive: kinds[p.Mode],
		Indices:   p.Indices,
		Positions: group(p.Positions, 3, vec3),
		Normals:   group(p.Normals, 3, vec3),
		Colors:    group(p.Colors, 4, four),
	}
	if n.Skin != gltf.None {
		m.Joints, m.Weights = group(p.Joints, 4, four), group(p.Weights, 4, four)
	}
	for i, t := range p.Targets {
		displace(m.Positions, t.Positions, n.Weights[i])
		displace(m.Normals, t.Normals, n.Weights[i])
	}
	for i, normal := range m.Normals {
		m.Normals[i] = normal.Normalize()
	}
	m.UVs, m.UVs2 = group(p.TexCoords[0], 2, vec2), group(p.TexCoords[1], 2, vec2)
	if m.Normals != nil { // or else the format has tangents ignored
		m.Tangents = tangentsOf(p, n.Weights)
	}
	return m
}

// group turns a flat array into one of values with n numbers each.
func group[N, T any](flat []N, n int, value func([]N) T) []T {
	if len(flat) == 0 {
		return nil
	}
	out := make([]T, 0, len(flat)/n)
	for v := range slices.Chunk(flat, n) {
		out = append(out, value(v))
	}
	return out
}

func vec2(v []float32) geom.Vec2 { return geom.Vec2{X: v[0], Y: v[1]} }
func vec3(v []float32) geom.Vec3 { return geom.V3(v[0], v[1], v[2]) }
func four[N any](v []N) [4]N     { return [4]N(v) }

// displace adds a morph target's offsets, if it has any.
func displace(vectors []geom.Vec3, offsets []float32, weight float32) {
	if weight == 0 || offsets == nil {
		return
	}
	for i, v := range vectors {
		vectors[i] = v.Add(vec3(offsets[3*i:]).Mul(weight))
	}
}

// tangentsOf returns nil if any tangent has no direction: the UVs are a better guide then.
func tangentsOf(p *gltf.Primitive, weights []float32) [][4]float32 {
	tangents, directions := group(p.Tangents, 4, four), group(p.Tangents, 4, vec3)
	for i, t := range p.Targets {
		displace(directions, t.Tangents, weights[i])
	}
	for i, d := range directions {
		if d = d.Normalize(); d == (geom.Vec3{}) || !d.IsFinite() {
			return nil
		}
		tangents[i] = [4]float32{d.X, d.Y, d.Z, float32(math.Copysign(1, float64(tangents[i][3])))}
	}
	return tangents
}

// reachOf takes the offsets that each vertex may have, or nil.
func reachOf(m *drawlist.Mesh, play []geom.Box) []geom.Box {
	reach := []geom.Box{geom.EmptyBox()}
	for v, position := range m.Positions {
		box := geom.Box{Min: position, Max: position}
		if play != nil {
			box = geom.Box{Min: position.Add(play[v].Min), Max: position.Add(play[v].Max)}
		}
		if m.Joints == nil {
			reach[0] = reach[0].Union(box)
			continue
		}
		for k, joint := range m.Joints[v] {
			if m.Weights[v][k] == 0 {
				continue
			}
			for len(reach) <= int(joint) {
				reach = append(reach, geom.EmptyBox())
			}
			reach[joint] = reach[joint].Union(box)
		}
	}
	return reach
}
