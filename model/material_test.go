package model_test

import (
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/model"
)

func TestEveryMapReachesTheDrawList(t *testing.T) {
	g, f, m := newGame(t), slider(false), gltf.DefaultMaterial()
	p := &f.Meshes[0].Primitives[0]
	p.Material, p.Normals, p.Tangents = 0, []float32{0, 0, 1, 0, 0, 1, 0, 0, 1}, []float32{2, 0, 0, -1, 1, 0, 0, 1, 1, 0, 0, 1}
	p.TexCoords = [2][]float32{{0, 0, 1, 0, 0, 1}, {5, 5, 6, 5, 5, 6}}
	for i, slot := range [drawlist.MapCount]**gltf.Texture{
		drawlist.ColorMap: &m.BaseColorTexture, drawlist.EmissiveMap: &m.EmissiveTexture, drawlist.NormalMap: &m.NormalTexture,
		drawlist.MetalRoughMap: &m.MetalRoughTexture, drawlist.OcclusionMap: &m.OcclusionTexture,
		drawlist.TransmissionMap: &m.TransmissionTexture, drawlist.ThicknessMap: &m.ThicknessTexture,
	} {
		*slot, f.Images = &gltf.Texture{Image: i, TexCoord: i % 2}, append(f.Images, gltf.Image{Data: []byte(texel(byte(i)))})
	}
	m.NormalTexture.Transform = &gltf.UVTransform{Offset: [2]float32{10, 20}, Rotation: math.Pi / 2, Scale: [2]float32{2, 3}}
	m.NormalScale, m.Transmission, m.IOR, m.Thickness = 2, 0.5, 1.25, 3
	f.Materials = []gltf.Material{m}
	g.add("a.glb", f)
	drawn := g.record()
	g.World.Spawn(model.New("a.glb"))
	g.frames(1)
	mesh, got := drawn.calls[0].Mesh, drawn.calls[0].Material
	for i, texture := range got.Textures() {
		if int(texture.Pixels[0]) != i || (texture.Format == drawlist.Data) != (i > drawlist.EmissiveMap) || got.Mappings[i].Second != (i%2 == 1) {
			t.Errorf("map %d is %+v, at %+v", i, texture, got.Mappings[i])
		}
	}
	// A quarter turn takes +U to -V, as V points down.
	x := got.Mappings[drawlist.NormalMap].Transform
	if u, v := x[0][0]+x[0][1]+x[0][2], x[1][0]+x[1][1]+x[1][2]; math.Hypot(float64(u-13), float64(v-18)) > 1e-5 {
		t.Errorf("(1, 1) goes to (%v, %v)", u, v)
	}
	if got.NormalScale != 2 || got.OcclusionStrength != 1 || got.Metallic != 1 || got.Transmission != 0.5 || got.IOR != 1.25 || got.Thickness != 3 {
		t.Errorf("got %+v", got)
	}
	if mesh.UVs[1].X != 1 || mesh.UVs2[1].X != 6 || mesh.Tangents[0] != [4]float32{1, 0, 0, -1} {
		t.Errorf("got %+v", mesh)
	}
}

func TestAMissingMTLIsOnlyAWarningUntilItComes(t *testing.T) {
	g := newGame(t)
	g.write("a.obj", "mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
	drawn := g.record()
	g.World.Spawn(model.New("a.obj"))
	if g.frames(2); g.Err() != nil || len(drawn.calls) != 1 || strings.Count(g.log.String(), "a.obj: line 1: ") != 1 {
		t.Errorf("%v; %d calls; the log is %q", g.Err(), len(drawn.calls), &g.log)
	}
	g.write("a.mtl", "newmtl red\nKd 1 0 0")
	if g.reload(); drawn.calls[0].Material.Color != [4]float32{1, 0, 0, 1} {
		t.Errorf("the colour is %v", drawn.calls[0].Material.Color)
	}
}
