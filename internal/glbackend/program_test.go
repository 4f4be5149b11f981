//go:build cgo && linux

package glbackend

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/glsl"
	"github.com/carina-engine/carina/internal/shapes"
)

func surfaceShader(t *testing.T, text string) *drawlist.Shader {
	t.Helper()
	f, err := glsl.Parse("own.glsl", "own.glsl", []byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	surface, err := glsl.NewSurface(f)
	if err != nil {
		t.Fatal(err)
	}
	return &drawlist.Shader{File: f, Surface: surface}
}

func TestAUsersShaderIsLitAndTakesParams(t *testing.T) {
	s, quad, m := compilesMany(t), shapes.Quad(false), matte(0, 0, 0)
	// Its names are ones that the engine's shaders have too.
	m.Shader = surfaceShader(t, `
		uniform vec3 color : source_color = vec3(0.5, 0, 0);
		uniform float up = 0, eye : hint_range(0, 1) = 0;
		uniform bool sun;
		uniform sampler2D normalMap : hint_default_black;
		varying float position;
		struct Light { float up; };
		float shade(float x) { if (x < 0) discard; return x + dFdx(0.0); }
		void vertex() { VERTEX.y += up; position = TIME * AMOUNT; }
		void fragment() {
			Light one = Light(1);
			EMISSION = color * one.up + vec3(0, shade(position), texture(normalMap, UV).b);
			ALBEDO = vec3(sun ? 0.5 : 0);
			METALLIC = 1;
		}`)
	p := s.frame(func(l *drawlist.List) {
		l.Lights = append(l.Lights, sun(0, 0, 1))
		given := m
		given.Inputs = &drawlist.Inputs{Time: 2, Amount: 0.25, Params: []drawlist.Param{
			{Name: "color", Value: vec4{0.1}}, {Name: "up", Value: vec4{2}}, {Name: "sun", Value: vec4{1}},
			{Name: "normalMap", Texture: smallTexture(drawlist.Data, 1, 0, 0, 51, 255)},
		}}
		s.put(quad, given, at(-2, 0, 0))
		s.put(quad, m, at(0, 0, 0))
		given.Inputs = &drawlist.Inputs{Time: 1, Amount: -1}
		s.put(quad, given, at(2, 0, 0))
	})
	const metal = 0.5 / 4 // what a wholly rough one reflects head on
	p.want("with params", -2, 2, 0.1+metal, 0.5+metal, 0.2+metal)
	p.want("where it was", -2, 0, 0, 0, 0)
	p.wantShown("with the file's values", 0, 0, 0.5, 0, 0)
	p.want("discarded", 2, 0, 0, 0, 0)
}

func TestAUsersShaderSetsSpecular(t *testing.T) {
	s, quad, m := compilesMany(t), shapes.Quad(false), matte(0, 0, 0)
	m.Gloss, m.Shader = 0.5, surfaceShader(t, "const float TAU = 1.0; // its own\nvoid fragment() { SPECULAR *= AMOUNT * TAU * sin(PI / 2); }")
	p := s.frame(func(l *drawlist.List) {
		l.Lights = append(l.Lights, sun(0, 0, 1))
		for i := range 3 {
			m.Inputs = &drawlist.Inputs{Amount: float32(i)}
			s.put(quad, m, at(float32(i), 0, 0))
		}
	})
	for i, f0 := range []float64{0, 0.04, 0.16} {
		peak := f0 / 4 / (0.25 * 0.25) // GGX head on, with an alpha of 1/4
		p.want("the peak of a highlight", float64(i), 0, peak, peak, peak)
	}
}

func TestABadShaderIsReportedOnceAndTheLastGoodOneStays(t *testing.T) {
	s, quad, m := compilesMany(t), shapes.Quad(false), flat(0, 0, 1)
	draw := func(*drawlist.List) { s.put(quad, m, at(0, 0, 0)) }
	change := func(text, want string) {
		t.Helper()
		s.ReleaseShader(m.Shader)
		m.Shader = surfaceShader(t, text)
		if err := s.submit(draw); (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	change("/* one\ntwo */ void fragment() {\n\tALBEDO = missing;\n}", "own.glsl:3: `missing' undeclared")
	s.frame(draw).want("with no good version", 0, 0, 0, 0, 1)
	change("void fragment() { ALBEDO = vec3(1, 0, 0); }", "")
	change("void fragment() { ALBEDO = vec3(0, 1, 0); }\n\nvoid vertex() { VERTEX = 1; }", "own.glsl:3: ")
	change("void fragment() {\n\tALBEDO = vec3(1) vec3(2);\n}", "own.glsl:2: syntax error")
	s.frame(draw).want("after two bad versions", 0, 0, 1, 0, 0)
}

func TestAFrameGoesOnWithoutGPUMemory(t *testing.T) {
	s, quad, statue, m := newStage(t), shapes.Quad(false), shapes.Quad(false), flat(1, 0.5, 1)
	statue.Name, m.Texture = "statue.glb", smallTexture(drawlist.SRGBA, 1, 0, 0, 0, 255)
	for range 3 { // until nothing else needs memory
		s.frame(func(*drawlist.List) {
			s.put(quad, m, at(0, 0, 0))
			s.put(quad, m, at(0, 0, 0))
		})
	}
	m.Texture = &drawlist.Texture{Name: "wall.png", Width: 1, Height: 1, Pixels: make([]byte, 4)}
	refusals := 2
	s.sink.renderer.failUpload = func() error {
		if refusals--; refusals >= 0 {
			return errors.New("the GPU is out of memory")
		}
		return nil
	}
	draw := func(*drawlist.List) {
		s.put(statue, m, at(-2, 0, 0))
		s.put(quad, m, at(2, 0, 0))
	}
	err := s.submit(draw)
	for _, want := range []string{"mesh statue.glb: the GPU is out of memory", "texture wall.png (1x1): the GPU is out of memory"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	p := s.frame(draw)
	p.want("the mesh is left out", -2, 0, 0, 0, 0)
	p.want("the texture is white", 2, 0, 1, 0.5, 1)
}

// liveObjects asks the driver about every name that it can have handed out.
func (s *stage) liveObjects(most uint32) (counts [5]int) {
	_ = s.sink.Do(func(*Renderer) error {
		for kind, is := range [...]func(uint32) bool{gl.IsTexture, gl.IsBuffer, gl.IsVertexArray, gl.IsProgram, gl.IsShader} {
			for name := range most {
				if is(name + 1) {
					counts[kind]++
				}
			}
		}
		return nil
	})
	return counts
}

func TestLoadingAndUnloadingLeaksNoObjects(t *testing.T) {
	const cycles = 1000
	s := compilesMany(t)
	cycle := func(i int) {
		mesh, m := shapes.Quad(false), flat(1, 1, 1)
		m.Texture = smallTexture(drawlist.SRGBA, 1, 255, 0, 0, 255)
		// A mesh's program takes long to make, so most cycles link a small one.
		small := &drawlist.Shader{File: &glsl.File{Name: "small.glsl"}}
		_ = s.sink.Do(func(r *Renderer) error {
			r.useWith(variant{name: "line"}, small)
			return nil
		})
		switch i % 250 {
		case 0:
			m.Shader = surfaceShader(t, "void fragment() { ALBEDO.g = 1; }")
		case 50:
			m.Shader = surfaceShader(t, "void fragment() { ALBEDO.g = missing; }")
		}
		err := s.submit(func(*drawlist.List) {
			s.put(mesh, m, at(0, 0, 0))
			s.ReleaseShader(small)
			s.ReleaseMesh(mesh)
			s.ReleaseTexture(m.Texture)
			s.ReleaseShader(m.Shader)
		})
		if (err != nil) != (i%250 == 50) {
			t.Fatalf("cycle %d: %v", i, err)
		}
	}
	for i := range 4 {
		cycle(i)
	}
	before := s.liveObjects(4 * cycles)
	for i := range cycles {
		cycle(i)
	}
	if after := s.liveObjects(4 * cycles); after != before || before[3] == 0 {
		t.Errorf("textures, buffers, vertex arrays, programs and shaders went from %v to %v", before, after)
	}
}
