package obj

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf"
)

const square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

type folder map[string]string

func (f folder) read(name string) ([]byte, error) {
	if text, ok := f[name]; ok {
		return []byte(text), nil
	}
	return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}

func decoded(t rapid.TB, text string, files folder) *gltf.File {
	t.Helper()
	f, warnings, err := Decode([]byte(text), files.read)
	if err != nil || warnings != nil {
		t.Fatal(err, warnings)
	}
	return f
}

func pngOf(texels ...color.NRGBA) string {
	var out bytes.Buffer
	_ = png.Encode(&out, paint(image.Pt(len(texels), 1), func(x, _ int) color.NRGBA { return texels[x] }))
	return out.String()
}

func grey(level uint8) color.NRGBA { return color.NRGBA{R: level, G: level, B: level, A: 255} }

func TestSpellingsMeanTheSame(t *testing.T) {
	plain := square + "f 1 2 3 4\n"
	wide := "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00"
	for _, text := range []string{
		strings.ReplaceAll(plain, "\n", "\r\n"), strings.ReplaceAll(plain, "\n", "\r"), strings.ReplaceAll(plain, " ", " \t"),
		"\ufeff" + plain, wide, square + "f -4 -3 -2 -1", square + "f 1 2 \\\r\n 3 4 # a square", "f 1 2 3 4\n" + square,
		square + "f 1// 2/ 3/0/0 +4\x1a", "# C:\\art\\\n" + plain,
	} {
		if got, want := decoded(t, text, nil), decoded(t, plain, nil); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", text, got, want)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"v 0 0":                      "line 1: v needs 3 numbers, and has 2",
		"\r\nv 0,5 0 0":              `line 2: v: "0,5" is not a number: write decimals with a point`,
		"v 0 nan 0":                  "not a finite number",
		"v 0 1.#INF 0":               "not a finite number",
		square + "f 1 2":             "line 5: f needs at least 3 vertices",
		square + "f 0 1 2":           "line 5: f: there is no vertex 0",
		square + "\nf 1 2 5":         "line 6: there is no vertex 5: the file has 4",
		square + "f 1//1 2 3":        "line 5: there is no normal 1",
		square + "f 1 2 -5":          "line 5: f: -5 counts back past the first vertex",
		square + "f 1 2 99999999999": "is not a vertex",
		"<html>":                     "not an OBJ model",
	} {
		if _, _, err := Decode([]byte(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, _, err := decode([]byte(square+strings.Repeat("f 1 2 3\n", 1000)), nil, 1<<16); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestFaultsOfLibrariesAreWarnings(t *testing.T) {
	files := folder{"bad.mtl": "newmtl a\nKd red\n"}
	for start, want := range map[string]string{
		"mtllib gone.mtl\nusemtl a\n": "line 1: the materials of a library that cannot be read are plain: gone.mtl",
		"mtllib bad.mtl\nusemtl a\n":  `bad.mtl: line 2: Kd: "red" is not`,
		"\nusemtl b\n":                `line 2: no library has the material "b"`,
		"surf 0 1 0 1\n":              "line 1: curves and surfaces",
	} {
		f, warnings, err := Decode([]byte(start+square+"f 1 2 3"), files.read)
		if err != nil || len(f.Meshes) != 1 || len(warnings) != 1 || !strings.Contains(warnings[0].Error(), want) {
			t.Errorf("%q: got %v and %v, want the warning %q", start, err, warnings, want)
		}
	}
}

func TestObjectsHoldGroups(t *testing.T) {
	f := decoded(t, square+"f 1 2 3\no Old House\ng door\nf 1 2 3\ng default\nl 1 2 3\ng door\nf 1 3 4\no empty\no\ng loose\np 1", nil)
	var got []string
	for _, n := range f.Nodes {
		p := f.Meshes[n.Mesh].Primitives[0]
		got = append(got, fmt.Sprintf("%s %d %d %d", n.Name, n.Parent, p.Mode, len(p.Indices)))
	}
	if want := []string{" -1 0 3", "Old House -1 1 4", "door 1 0 6", "loose -1 2 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSmoothingGroupsAndColours(t *testing.T) {
	const roof = "v 0 0 0 0.5 1 0\nv 0 1 0\nv 1 0 0\nv 0 0 1\n" // faces that look along +Z and +X
	half := float32(math.Sqrt(0.5))
	for faces, want := range map[string]geom.Vec3{
		"s 1\nf 1 3 2\nf 1 2 4":        {X: half, Z: half},
		"s 1\nf 1 3 2\ns 2\nf 1 2 4":   {Z: 1},
		"s off\nf 1 3 2\ns 1\nf 1 2 4": {Z: 1},
		"vn 0 2 0\nf 1//1 3//1 2//1":   {Y: 1},
	} {
		p := decoded(t, roof+faces, nil).Meshes[0].Primitives[0]
		if got := geom.Vec3Of([3]float32(p.Normals)); got.Distance(want) > 1e-6 {
			t.Errorf("%q: the normal is %v, want %v", faces, got, want)
		}
		if math.Abs(float64(p.Colors[0])-0.214) > 1e-3 || !slices.Equal(p.Colors[1:8], []float32{1, 0, 1, 1, 1, 1, 1}) {
			t.Errorf("the colours are %v", p.Colors)
		}
	}
}

// covers checks that the triangles of a face add up to its area, and so do not overlap.
func covers(t rapid.TB, outline []geom.Vec2, turn geom.Quat) {
	var vertices, face strings.Builder
	var area float32
	for i, p := range outline {
		v, next := turn.Rotate(geom.V3(p.X, p.Y, 0)), outline[(i+1)%len(outline)]
		fmt.Fprintln(&vertices, "v", v.X, v.Y, v.Z)
		fmt.Fprint(&face, " ", i+1)
		area += p.X*next.Y - p.Y*next.X
	}
	p := decoded(t, vertices.String()+"f"+face.String(), nil).Meshes[0].Primitives[0]
	var sum float32
	at := func(i uint32) geom.Vec3 { return geom.Vec3Of([3]float32(p.Positions[3*i:])) }
	for c := range slices.Chunk(p.Indices, 3) {
		sum += at(c[1]).Sub(at(c[0])).Cross(at(c[2]).Sub(at(c[0]))).Len()
	}
	if len(p.Indices) != 3*(len(outline)-2) || math.Abs(float64(sum-area)) > 1e-3*float64(area) {
		t.Fatalf("%d indices cover %v, want %v", len(p.Indices), sum/2, area/2)
	}
}

func TestConcaveFacesAreCovered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		radii := rapid.SliceOfN(rapid.IntRange(1, 9), 4, 40).Draw(t, "radii")
		var star []geom.Vec2
		for i, r := range radii {
			sin, cos := geom.Sincos(2 * math.Pi * float32(i) / float32(len(radii)))
			star = append(star, geom.Vec2{X: float32(r) * cos, Y: float32(r) * sin})
		}
		covers(t, star, geom.AxisAngle(geom.V3(1, 2, 3).Normalize(), float32(rapid.IntRange(0, 60).Draw(t, "turn"))/10))
	})
	var frame []geom.Vec2 // with a hole, and a corner in mid-edge
	for p := range slices.Chunk([]float32{0, 0, 2, 0, 4, 0, 4, 4, 0, 4, 0, 0, 1, 1, 1, 3, 3, 3, 3, 1, 1, 1}, 2) {
		frame = append(frame, geom.Vec2{X: p[0], Y: p[1]})
	}
	for i := range frame {
		covers(t, slices.Concat(frame[i:], frame[:i]), geom.QuatIdentity())
	}
}

func art() folder {
	return folder{
		"my lib/a b.mtl": "newmtl Material #2\nKd 0 0 0\nNs 250\nKe 2\nmap_Kd -s 2 4 1 -o 0.5 0.25 -clamp on tex\\old wood.png\n" +
			"map_d C:\\Users\\me\\cut.png\nmap_Pm cut.png\nbump -bm 3 ..\\far\\ramp.png\nnewmtl glass\nKd .1 .2 .3\nTr 0.75\nmap_Ke gone.png",
		"my lib/tex/old wood.png": pngOf(color.NRGBA{R: 200, A: 255}),
		"my lib/cut.png":          pngOf(grey(0), grey(255)),
		"my lib/ramp.png":         pngOf(grey(0), grey(100), grey(200)),
	}
}

const textured = "mtllib my lib\\a b.mtl\n" + square + "vt 0.25 0.125\nusemtl Material #2\nf 1/1 2/1 3/1\nusemtl glass\nf 1 3 4"

func TestMaterials(t *testing.T) {
	f := decoded(t, textured, art())
	m, glass := f.Materials[0], f.Materials[1]
	pixels := func(t *gltf.Texture) []byte { return f.Images[t.Image].Picture.Pix }
	if m.BaseColor != [4]float32{1, 1, 1, 1} || m.Roughness != 0.5 || m.Metallic != 1 || m.Emissive != [3]float32{2, 2, 2} || m.AlphaMode != gltf.Mask {
		t.Errorf("got %+v", m)
	}
	if got := pixels(m.BaseColorTexture); !bytes.Equal(got, []byte{200, 0, 0, 0, 200, 0, 0, 255}) {
		t.Errorf("colour and opacity: %v", got)
	}
	if got := pixels(m.MetalRoughTexture); !bytes.Equal(got, []byte{0, 255, 0, 255, 0, 255, 255, 255}) {
		t.Errorf("roughness and metalness: %v", got)
	}
	if got := pixels(m.NormalTexture)[4:]; got[0] >= 128 || got[1] != 128 || m.NormalScale != 3 {
		t.Errorf("ground that rises to the right has the normal %v", got[:3])
	}
	// In the file's terms v is 0.125 * 4 + 0.25, counted from the bottom.
	x, uv := m.BaseColorTexture.Transform, f.Meshes[0].Primitives[0].TexCoords[0]
	if u, v := uv[0]*x.Scale[0]+x.Offset[0], uv[1]*x.Scale[1]+x.Offset[1]; u != 1 || v != 0.25 || m.BaseColorTexture.Sampler.WrapS != gltf.Clamp {
		t.Errorf("the map is read at %v, %v", u, v)
	}
	if glass.BaseColor != [4]float32{.1, .2, .3, .25} || glass.AlphaMode != gltf.Blend {
		t.Errorf("got %+v", glass)
	}
	if err := f.Images[glass.EmissiveTexture.Image].Err; err == nil || !strings.Contains(err.Error(), "my lib/a b.mtl: line 12: my lib/gone.png") {
		t.Errorf("a missing picture: %v", err)
	}
}

func TestBlackWithABrightHighlightIsAMetal(t *testing.T) {
	for values, want := range map[string]float32{"Kd 0 0 0\nKs 0.9 0.7 0.2": 1, "Kd 0 0 0\nKs 0.5 0.5 0.5": 0, "Kd 0 0 0\nKs 0.9\nPm 0": 0} {
		m := decoded(t, "mtllib m\nusemtl a\n"+square+"f 1 2 3", folder{"m": "newmtl a\n" + values}).Materials[0]
		if m.Metallic != want || m.BaseColor[0] != 0.9*want {
			t.Errorf("%q gives %+v", values, m)
		}
	}
}

func FuzzDecode(f *testing.F) {
	const library = "my lib/a b.mtl"
	f.Add(textured, art()[library])
	f.Add(square+"v .5 .2 0 1 0 0\nvn 0 0 1\no a\ng b\ns 1\nf 1 5 2 3 -2//1\nl 1 2\np 3", "")
	files := art()
	f.Fuzz(func(t *testing.T, text, materials string) {
		files[library] = materials
		file, _, err := decode([]byte(text), files.read, 1<<22)
		if err != nil {
			return
		}
		for _, m := range file.Meshes {
			for _, p := range m.Primitives {
				n := len(p.Positions) / 3
				for width, values := range map[int][]float32{2: p.TexCoords[0], 3: p.Normals, 4: p.Colors} {
					if values != nil && len(values) != width*n || slices.ContainsFunc(values, func(v float32) bool { return v-v != 0 }) {
						t.Fatalf("%v for %d vertices", values, n)
					}
				}
				if int(slices.Max(p.Indices)) >= n || len(p.Indices)%(3-int(p.Mode)) != 0 || p.Material >= len(file.Materials) {
					t.Fatalf("%+v", p)
				}
			}
		}
	})
}
