package gltf

import (
	"bytes"
	"slices"
	"testing"
)

// FuzzDecode checks that no input panics, and that whatever is accepted keeps
// the package's promises. The JSON and the binary data are mutated apart, since
// few changes to a whole GLB get past its lengths.
func FuzzDecode(f *testing.F) {
	text, bin, err := split(richGLB(f))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(text, bin)
	f.Add(triangle(f), []byte{})
	f.Add(triangle(f, dataURI(triangleBuffer()), "a%20.bin", `"indices": 1`, `"mode": 5`), triangleBuffer())
	f.Add(richGLB(f), []byte{})
	f.Fuzz(func(t *testing.T, text, bin []byte) {
		if !bytes.HasPrefix(text, []byte(glbMagic)) {
			text = pack(text, bin)
		}
		const room = 1 << 20 // the real limit would allow slow inputs
		if file, err := decode(text, func(string) ([]byte, error) { return bin, nil }, room); err == nil {
			checkPromises(t, file)
		}
	})
}

func checkPromises(t *testing.T, f *File) {
	t.Helper()
	promise := func(ok bool, what string) {
		t.Helper()
		if !ok {
			t.Fatal("broken promise: ", what)
		}
	}
	within := func(i, n int) bool { return i >= None && i < n }
	promise(len(f.ParentsFirst()) == len(f.Nodes), "a forest")
	for _, m := range f.Meshes {
		for _, p := range m.Primitives {
			n := len(p.Positions) / 3
			fits := func(v []float32, width int) bool {
				return (v == nil || len(v) == n*width) && !slices.ContainsFunc(v, notFinite)
			}
			promise(fits(p.Positions, 3) && fits(p.Normals, 3) && fits(p.Colors, 4) && fits(p.Tangents, 4) && fits(p.Weights, 4) &&
				fits(p.TexCoords[0], 2) && fits(p.TexCoords[1], 2) && len(p.Joints) == len(p.Weights), "attributes")
			promise(len(p.Indices)%(3-int(p.Mode)) == 0 && (len(p.Indices) == 0 || int(slices.Max(p.Indices)) < n), "indices")
			promise(within(p.Material, len(f.Materials)), "material")
			for _, target := range p.Targets {
				promise(fits(target.Positions, 3) && fits(target.Normals, 3) && fits(target.Tangents, 3), "morph target")
			}
		}
	}
	for _, m := range f.Materials {
		promise(m.BaseColorTexture == nil || m.BaseColorTexture.Image < len(f.Images), "image")
	}
	for _, n := range f.Nodes {
		promise(within(n.Mesh, len(f.Meshes)) && within(n.Skin, len(f.Skins)), "node")
		if n.Mesh == None {
			continue
		}
		for _, p := range f.Meshes[n.Mesh].Primitives {
			promise(len(p.Targets) <= len(n.Weights), "morph weights")
			promise(n.Skin == None || p.Joints == nil || int(slices.Max(p.Joints)) < len(f.Skins[n.Skin].Joints), "joints")
		}
	}
	for _, a := range f.Animations {
		for _, c := range a.Channels {
			width := []int{3, 4, 3, len(f.Nodes[c.Node].Weights)}[c.Path] * []int{1, 1, 3}[c.Interpolation]
			promise(len(c.Times) > 0 && slices.IsSorted(c.Times) && len(c.Values) == width*len(c.Times), "keys")
		}
	}
}
