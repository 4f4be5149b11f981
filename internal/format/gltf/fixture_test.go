package gltf

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
)

// raw lays values out as a buffer holds them.
func raw(values ...any) []byte {
	var b []byte
	for _, v := range values {
		var err error
		if b, err = binary.Append(b, binary.LittleEndian, v); err != nil {
			panic(err)
		}
	}
	return b
}

func dataURI(b []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(b)
}

// triangleBuffer holds, at bytes 0, 36, 40, 48, 52 and 64: positions, indices,
// key times, a sparse index, a sparse value and two translation keys.
func triangleBuffer() []byte {
	return raw(
		[]float32{0, 0, 0, 1, 0, 0, 0, 1, 0}, []uint8{0, 1, 2, 0}, []float32{0, 2},
		[]uint8{2, 0, 0, 0}, []float32{0, 5, 0}, []float32{0, 0, 0, 4, 0, 0},
	)
}

// triangle returns an animated, textured .gltf file after replacing pairs of
// old and new text.
func triangle(tb testing.TB, edits ...string) []byte {
	tb.Helper()
	text := fmt.Sprintf(`{"asset": {"version": "2.0"},
"scenes": [{"nodes": [0]}],
"nodes": [{"name": "é", "children": [1]}, {"mesh": 0}, {"name": "spare"}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
"textures": [{"source": 0}], "images": [{"uri": "data:,image"}],
"animations": [{"samplers": [{"input": 2, "output": 3}],
  "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}],
"accessors": [
  {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
    "indices": {"bufferView": 0, "byteOffset": 48, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 52}}},
  {"bufferView": 0, "byteOffset": 36, "componentType": 5121, "count": 3.0, "type": "SCALAR"},
  {"bufferView": 0, "byteOffset": 40, "componentType": 5126, "count": 2, "type": "SCALAR"},
  {"bufferView": 0, "byteOffset": 64, "componentType": 5126, "count": 2e0, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 88}],
"buffers": [{"uri": %q, "byteLength": 88}]}`, dataURI(triangleBuffer()))
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(text, edits[i]) {
			tb.Fatalf("the fixture has no %q", edits[i])
		}
		text = strings.Replace(text, edits[i], edits[i+1], 1)
	}
	return []byte(text)
}

// rich returns a File that uses every feature that Encode writes.
func rich() *File {
	identity := [16]float32{0: 1, 5: 1, 10: 1, 15: 1}
	node := func(name string, parent int) Node {
		return Node{
			Name: name, Parent: parent, InScene: true,
			Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}, Mesh: None, Skin: None,
		}
	}
	nodes := []Node{node("tip", 1), node("root", None), node("body", None), node("offstage", None)}
	nodes[0].Translation, nodes[0].Rotation, nodes[0].Scale = [3]float32{1, 2, 3}, [4]float32{1, 0, 0, 0}, [3]float32{-1, 2, 2}
	nodes[1].Matrix = &identity
	nodes[2].Mesh, nodes[2].Skin, nodes[2].Weights = 0, 0, []float32{0.5}
	nodes[3].InScene = false
	corners := []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}
	return &File{
		Nodes: nodes,
		Meshes: []Mesh{{Name: "flag", Primitives: []Primitive{{
			Indices: []uint32{0, 1, 2}, Positions: corners,
			Normals:   []float32{0, 0, 1, 0, 0, 1, 0, 0, 1},
			TexCoords: [2][]float32{{0, 0, 1, 0, 0, 1}, {1, 1, 0, 1, 1, 0}},
			Colors:    []float32{1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0.5},
			Joints:    []uint16{0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0},
			Weights:   []float32{1, 0, 0, 0, 0.25, 0.75, 0, 0, 1, 0, 0, 0},
			Targets:   []Target{{Positions: corners, Normals: corners}},
		}, {Mode: Lines, Material: None, Indices: []uint32{0, 2}, Positions: corners}}}},
		Skins: []Skin{{Joints: []int{1, 0}, InverseBind: [][16]float32{identity, identity}}},
		Materials: []Material{{
			Name: "cloth", BaseColor: [4]float32{0.5, 1, 1, 1}, Roughness: 0.5, Emissive: [3]float32{1, 0, 0},
			NormalTexture: &Texture{TexCoord: 1}, NormalScale: 2, OcclusionTexture: &Texture{}, OcclusionStrength: 0.5, MetalRoughTexture: &Texture{},
			Transmission: 0.5, TransmissionTexture: &Texture{}, IOR: 1.25, Thickness: 3, ThicknessTexture: &Texture{},
			AttenuationColor: [3]float32{1, 0.5, 0}, AttenuationDistance: 4,
			AlphaMode: Mask, AlphaCutoff: 0.25, DoubleSided: true, Unlit: true, EmissiveTexture: &Texture{},
			BaseColorTexture: &Texture{
				TexCoord: 1, Sampler: Sampler{WrapS: Clamp, WrapT: Mirror, Nearest: true, NoMipmaps: true},
				Transform: &UVTransform{Offset: [2]float32{1, 2}, Rotation: 3, Scale: [2]float32{4, 5}},
			},
		}},
		Images: []Image{{Name: "images[0]", Data: []byte("image")}},
		Animations: []Animation{{Name: "wave", Channels: []Channel{
			{Node: 0, Path: Rotation, Interpolation: Step, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 1, 0, 0, 0}},
			{Node: 0, Path: Scale, Interpolation: Cubic, Times: []float32{0}, Values: corners},
			{Node: 2, Path: Weights, Times: []float32{0, 1}, Values: []float32{0, 1}},
		}}},
	}
}

func richGLB(tb testing.TB) []byte {
	tb.Helper()
	data, err := Encode(rich())
	if err != nil {
		tb.Fatal(err)
	}
	return data
}
