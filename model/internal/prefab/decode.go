package prefab

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/format/nmesh"
	"github.com/carina-engine/carina/internal/format/obj"
)

// nebula marks the files that fromMesh makes. It is no valid UTF-8, so no JSON can hold it.
const nebula = "\xffNebula2"

// Decode makes the prefab of a file in any of the formats, and reads the files
// that it refers to with read. Content decides the format; the name, which is
// for messages, does so only for OBJ, which has no signature, and for a file
// whose start is damaged or unusual.
func Decode(name string, data []byte, read func(reference string) ([]byte, error)) (*Prefab, error) {
	var file *gltf.File
	var notes []error
	var err error
	switch extension := strings.ToLower(path.Ext(name)); {
	case nmesh.IsBinary(data), extension == ".nvx2" && !nmesh.IsText(data):
		file, err = fromMesh(nmesh.DecodeBinary(data))
	case nmesh.IsText(data), extension == ".n3d2":
		file, err = fromMesh(nmesh.DecodeText(data))
	case extension == ".obj" && !bytes.HasPrefix(data, []byte("glTF")):
		file, notes, err = obj.Decode(data, read)
	default:
		file, err = gltf.Decode(data, read)
	}
	if err != nil {
		return nil, err
	}
	p, err := Build(name, file)
	if err != nil {
		return nil, err
	}
	if file.Generator == nebula { // whose one node is of our making
		p.Nodes[0].Wanted, p.WantsNodes = false, false
	}
	for _, note := range notes {
		p.Notes = append(p.Notes, fmt.Errorf("%s: %w", name, note))
	}
	return p, nil
}

// fromMesh makes one node with a primitive for each group. Nebula2 and glTF
// agree on axes, winding and texture coordinates. Vertex colours are left out,
// since a shader decides what they mean, and so are weights, whose skeleton is
// in another file.
func fromMesh(m *nmesh.Mesh, err error) (*gltf.File, error) {
	if err != nil {
		return nil, err
	}
	first := func(floats int, components ...nmesh.Components) []float32 {
		for _, c := range components {
			if m.Components&c != 0 {
				return m.Extract(c, floats)
			}
		}
		return nil
	}
	positions, normals := first(3, nmesh.Coord, nmesh.Coord4), first(3, nmesh.Normal)
	uvs := first(2, nmesh.UV0, nmesh.UV1, nmesh.UV2, nmesh.UV3)
	primitives := make([]gltf.Primitive, len(m.Groups))
	for i, g := range m.Groups {
		share := func(all []float32, floats int) []float32 {
			if all == nil {
				return nil
			}
			return all[floats*g.FirstVertex:][:floats*g.Vertices]
		}
		indices := make([]uint32, 3*g.Triangles)
		for k := range indices {
			indices[k] = m.Indices[3*g.FirstTriangle+k] - uint32(g.FirstVertex)
		}
		primitives[i] = gltf.Primitive{
			Indices:   indices,
			Positions: share(positions, 3), Normals: share(normals, 3), TexCoords: [2][]float32{share(uvs, 2)},
		}
	}
	node := gltf.Node{Name: "mesh", Parent: gltf.None, InScene: true, Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}, Skin: gltf.None}
	matte := gltf.DefaultMaterial()
	matte.Metallic = 0
	return &gltf.File{Generator: nebula, Nodes: []gltf.Node{node}, Meshes: []gltf.Mesh{{Primitives: primitives}}, Materials: []gltf.Material{matte}}, nil
}
