//go:build cgo && linux

package glbackend

import (
	"errors"
	"image"
	"io/fs"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/renderpath"
	"github.com/carina-engine/carina/internal/overlay"
	"github.com/carina-engine/carina/internal/shapes"
	"github.com/carina-engine/carina/internal/testenv"
)

// pathFiles holds a path, as "path.xml", and its shaders.
type pathFiles map[string]string

func (pathFiles) Resolve(_, reference string) string { return reference }

func (f pathFiles) Read(id string) (renderpath.File, error) {
	if _, ok := f[id]; !ok {
		return renderpath.File{}, fs.ErrNotExist
	}
	return renderpath.File{ID: id, Name: id, Data: []byte(f[id])}, nil
}

func (f pathFiles) parse(t *testing.T) *renderpath.Path {
	t.Helper()
	file, _ := f.Read("path.xml")
	path, err := renderpath.Parse(file, f)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// pathStage draws through a path, from a view whose lens agrees with its depth.
type pathStage struct {
	*stage
	path *renderpath.Path
	post drawlist.Post
	quad *drawlist.Mesh
}

func newPathStage(t *testing.T) *pathStage {
	t.Helper()
	return &pathStage{
		stage: newStage(t), path: renderpath.Shipped(renderpath.Default), quad: shapes.Quad(false),
		post: drawlist.Post{ToneMap: drawlist.Neutral, BloomThreshold: 1},
	}
}

func newLongPathStage(t *testing.T) *pathStage {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles more shaders")
	}
	return newPathStage(t)
}

func (s *pathStage) through(fill func(*drawlist.List)) func(*drawlist.List) {
	return func(l *drawlist.List) {
		l.Path, l.Post = s.path, s.post
		fill(l)
	}
}

func (s *pathStage) shoot(fill func(*drawlist.List)) shot {
	s.t.Helper()
	return s.frame(s.through(fill))
}

func (s *pathStage) square(m drawlist.Material, x, y, z, size float32) {
	s.put(s.quad, m, &geom.Affine{{size, 0, 0, x}, {0, size, 0, y}, {0, 0, 1, z}})
}

// glowing sends this light, which is tone mapped.
func glowing(r, g, b float32) drawlist.Material {
	return drawlist.Material{Color: [4]float32{0, 0, 0, 1}, Emissive: [3]float32{r, g, b}}
}

// neutral is PBR Neutral as its specification gives it.
func neutral(r, g, b float64) (float64, float64, float64) {
	const f90, start, desaturation = 0.04, 0.76, 0.15
	offset := f90
	if x := min(r, g, b); x <= 2*f90 {
		offset = x - x*x/(4*f90)
	}
	r, g, b = r-offset, g-offset, b-offset
	p := max(r, g, b)
	if p <= start {
		return r, g, b
	}
	shown := 1 - (1-start)*(1-start)/(p+1-2*start)
	keep := 1 / (desaturation*(p-shown) + 1)
	one := func(c float64) float64 { return c*shown/p*keep + shown*(1-keep) }
	return one(r), one(g), one(b)
}

func (s shot) wantNeutral(what string, x, y, r, g, b float64) {
	s.t.Helper()
	r, g, b = neutral(r, g, b)
	s.want(what, x, y, r, g, b)
}

func (s shot) linearAt(x, y int) float64 {
	return float64(geom.RGB(float32(s.RGBAAt(x, y).G)/255, 0, 0).Linear().R)
}

func TestLightIsToneMappedAndExactColoursAreNot(t *testing.T) {
	s := newPathStage(t)
	scene := func(l *drawlist.List) {
		l.Clear = [4]float32{1, 0, 0.25, 1}
		s.square(glowing(0.2, 0.1, 0.02), -3, 3, 0, 1.5)
		s.square(glowing(4, 1, 0.25), -1, 3, 0, 1.5)
		s.square(flat(0, 1, 1), 1, 3, 0, 1.5)
		veil := flat(0, 1, 0)
		veil.Color[3], veil.Alpha = 0.5, drawlist.Blend
		s.square(veil, 3, 3, 0, 1.5)
		s.square(glowing(4, 4, 4), 2, -2, 1, 2)
		const y = -2 - 1.0/16
		l.Lines = append(l.Lines, debugdraw.Segment{From: geom.V3(-4, y, 0), To: geom.V3(4, y, 0), Color: geom.RGB(1, 1, 0)})
	}
	for _, c := range []struct {
		path    string
		samples int
	}{{renderpath.Default, 0}, {renderpath.Default, 4}, {renderpath.Cheap, 0}} {
		s.path, s.post.Samples, s.post.Exposure, s.post.Dither = renderpath.Shipped(c.path), c.samples, 2, true
		p := s.shoot(scene)
		p.wantNeutral(c.path+": dim light", -3, 3, 0.4, 0.2, 0.04)
		p.wantNeutral(c.path+": bright light", -1, 3, 8, 2, 0.5)
		p.want(c.path+": unlit", 1, 3, 0, 1, 1)
		p.want(c.path+": unlit and see-through", 3, 3, 0.5, 0.5, 0.125)
		p.want(c.path+": the clear colour", 0, 0, 1, 0, 0.25)
		p.want(c.path+": a line", -2, -2, 1, 1, 0)
		p.wantNeutral(c.path+": a line behind a wall", 2, -2, 8, 8, 8)
		if testing.Short() {
			break
		}
	}
}

func TestEachCurveKeepsGreyGreyAndInOrder(t *testing.T) {
	s := newLongPathStage(t)
	// What each makes of middle grey: AgX is built to show it near half of the display's range.
	for curve, middle := range map[drawlist.ToneMap]float64{drawlist.Clipped: 0.18, drawlist.ACES: 0.213, drawlist.AgX: 0.215} {
		s.post.ToneMap = curve
		lights := []float32{0, 0.02, 0.18, 0.9, 1e9}
		p := s.shoot(func(*drawlist.List) {
			for i, v := range lights {
				s.square(glowing(v, v, v), float32(i-2), 0, 0, 1)
			}
		})
		p.want("black", -2, 0, 0, 0, 0)
		p.want("middle grey", 0, 0, middle, middle, middle)
		p.want("more than a half float holds", 2, 0, 1, 1, 1)
		for i := 1; i < len(lights); i++ {
			if p.linearAt(16+8*i, 32) <= p.linearAt(8+8*i, 32) {
				t.Errorf("curve %d shows %v no brighter than %v", curve, lights[i], lights[i-1])
			}
		}
	}
}

func TestBloomSpreadsBrightAreasButNotFireflies(t *testing.T) {
	s := newLongPathStage(t)
	s.post.Bloom = 0.15
	halo := func(light, size float32) float64 {
		p := s.shoot(func(*drawlist.List) { s.square(glowing(light, light, light), 1.0/16, 1.0/16, 0, size) })
		if near, far := p.linearAt(32, 44), p.linearAt(32, 62); near < far {
			t.Errorf("the halo grows from %v to %v", near, far)
		}
		return p.linearAt(32, 44)
	}
	dim, lamp, firefly := halo(0.99, 2), halo(8, 2), halo(50000, 1.0/8)
	// The firefly sends 24 times the lamp's light.
	if dim != 0 || lamp < 0.02 || firefly > lamp/5 {
		t.Errorf("halos: %v below the threshold, %v of a lamp, %v of one pixel", dim, lamp, firefly)
	}
}

func TestAntialiasingFollowsABrightEdge(t *testing.T) {
	s := newLongPathStage(t)
	// roughness is how far the light in each column is from that under a straight edge, in pixels.
	roughness := func() (sum float64) {
		const slope = 1.0 / 8
		p := s.shoot(func(*drawlist.List) {
			s.put(s.quad, glowing(500, 500, 500), &geom.Affine{{16, 0, 0, 0}, {16 * slope, 16, 0, -8}, {0, 0, 1, 0}})
		})
		for x := 16; x < 48; x++ {
			covered := 0.0
			for y := range side {
				if s.post.FXAA {
					covered += float64(p.RGBAAt(x, y).G) / 255 // which it blends
				} else {
					covered += p.linearAt(x, y)
				}
			}
			sum += math.Abs(covered - (32 + (float64(x)+0.5-32)*slope))
		}
		return sum / 32
	}
	plain := roughness()
	s.post.Samples = 4
	msaa := roughness()
	s.post.Samples, s.post.FXAA = 0, true
	if fxaa := roughness(); plain < 0.2 || msaa > 0.1 || fxaa > 0.1 {
		t.Errorf("off by %.3f with none, %.3f with MSAA and %.3f with FXAA", plain, msaa, fxaa)
	}
}

func TestDitherShowsWhatLiesBetweenTwoSteps(t *testing.T) {
	s := newLongPathStage(t)
	s.post = drawlist.Post{Dither: true}
	mean := func(step float32) (sum float64) {
		v := geom.RGB(step/255, 0, 0).Linear().R
		p := s.shoot(func(*drawlist.List) { s.square(glowing(v, v, v), 0, 0, 0, 8) })
		for i := 0; i < len(p.Pix); i += 4 {
			sum += float64(p.Pix[i])
		}
		return sum / side / side
	}
	if a, b, c := mean(60), mean(60.25), mean(60.5); math.Abs(b-a-0.25) > 0.1 || math.Abs(c-b-0.25) > 0.1 {
		t.Errorf("quarter steps show as %.2f, %.2f and %.2f", a, b, c)
	}
}

func TestEffectsReadVariablesDepthAndTime(t *testing.T) {
	s := newLongPathStage(t)
	s.path = pathFiles{
		"path.xml": `<RenderPath extends="default">
			<Float name="gain" value="1"/>
			<Pass name="light" shader="light.glsl" before="bloom"><Float4 name="tint" value="0 0 0.25"/></Pass>
			<Pass name="swap" shader="swap.glsl" when="gain"/>
		</RenderPath>`,
		"light.glsl": `uniform float gain; uniform vec3 tint;
			vec4 effect(vec2 uv) { return vec4(vec3(gain * sceneDistance(uv) / 200, time * scenePosition(uv).z, 0) + tint + texture(source, uv).rgb, 1); }`,
		"swap.glsl": `vec4 effect(vec2 uv) { return texture(source, uv).bgra; }`,
	}.parse(t)
	scene := func(*drawlist.List) { s.square(flat(0, 0, 0.5), 2, 2, 20, 2) }
	for _, samples := range []int{0, 4} {
		s.post = drawlist.Post{Time: 0.01, Samples: samples}
		s.shoot(scene).want("both passes", 2, 2, 0.75, 0.2, 0.4)
		s.post.Variables = map[string][4]float32{"gain": {}}
		s.shoot(scene).want("one turned off", 2, 2, 0, 0.2, 0.75)
	}
}

func TestTheScreenSectionFollowsThe2D(t *testing.T) {
	s := newLongPathStage(t)
	s.path = pathFiles{
		"path.xml":  `<RenderPath extends="cheap"><Section name="screen"><Pass name="swap" shader="swap.glsl"/></Section></RenderPath>`,
		"swap.glsl": `vec4 effect(vec2 uv) { return texture(source, uv).bgra; }`,
	}.parse(t)
	var painter overlay.Painter
	p := s.shoot(func(l *drawlist.List) {
		l.Clear = [4]float32{0, 0.5, 1, 1}
		painter.Paint(l, []overlay.Item{{Kind: overlay.Box, B: geom.V2(32, 32), Color: geom.RGB(1, 0, 0)}})
	})
	p.want("a red rectangle", -2, 2, 0, 0, 1)
	p.want("the background", 2, -2, 1, 0.5, 0)
}

func TestABadShaderIsReportedOnceAndTheLastGoodPathGoesOn(t *testing.T) {
	s := newPathStage(t)
	with := func(shader string) *renderpath.Path {
		return pathFiles{"a.glsl": shader, "path.xml": "<RenderPath extends='cheap'><Float name='level' value='1'/>\n<Pass name='a' shader='a.glsl'/></RenderPath>"}.parse(t)
	}
	nothing := func(*drawlist.List) {}
	s.path = with("uniform float level; vec4 effect(vec2 uv) { return vec4(0, level, 0, 1); }")
	s.shoot(nothing)
	for want, shader := range map[string]string{
		"a.glsl:3: ": "// one\nvec4 effect(vec2 uv) {\n\treturn oops;\n}",
		"a.glsl: ":   "float other() { return 1.0; }",
		"path.xml:2: pass a: a.glsl: uniform lvl needs": "uniform float lvl; vec4 effect(vec2 uv) { return vec4(lvl); }",
		"uniform lut needs a <Texture>":                 "uniform sampler2D lut; vec4 effect(vec2 uv) { return texture(lut, uv); }",
		"uniform m must be a float":                     "uniform mat4 m; vec4 effect(vec2 uv) { return m[0]; }",
	} {
		s.path = with(shader)
		if err := s.submit(s.through(nothing)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		s.shoot(nothing).want(want, 0, 0, 0, 1, 0)
	}
}

func TestPhasesPickAndSort(t *testing.T) {
	s := newPathStage(t)
	s.post = drawlist.Post{}
	scene := func(*drawlist.List) {
		near, far, weapon, stray := flat(1, 0, 0), flat(0, 1, 0), flat(0, 0, 1), flat(1, 1, 0)
		near.Color[3], near.Alpha, far.Color[3], far.Alpha = 0.5, drawlist.Blend, 0.5, drawlist.Blend
		weapon.Sequence, stray.Sequence = "weapon", "unheard of"
		s.square(near, -2, 2, 1, 2)
		s.square(far, -2, 2, 0, 2)
		s.square(weapon, 2, 2, -5, 1)
		s.square(stray, 2, 2, 0, 3)
	}
	s.path = pathFiles{"path.xml": `<RenderPath version="1">
		<Pass name="a"><Phase><Sequence shader="opaque"/></Phase><Phase sort="FrontToBack"><Sequence shader="alpha"/></Phase></Pass>
		<Pass name="b" clearDepth="1"><Phase><Sequence shader="weapon"/></Phase></Pass>
	</RenderPath>`}.parse(t)
	p := s.shoot(scene)
	p.want("the far one last", -2, 2, 0.25, 0.5, 0)
	p.want("a sequence of its own, over cleared depth", 2, 2, 0, 0, 1)
	p.want("a sequence that the path lacks", 3, 3, 1, 1, 0)
	s.path = renderpath.Shipped(renderpath.Cheap)
	p = s.shoot(scene)
	p.want("the near one last", -2, 2, 0.5, 0.25, 0)
	p.want("hidden", 2, 2, 1, 1, 0)
}

func TestASmallerSceneTargetStillHidesLines(t *testing.T) {
	s := newLongPathStage(t)
	s.path = pathFiles{"path.xml": `<RenderPath extends="default"><RenderTarget name="scene" format="A16B16G16R16F" relSize="0.5"/></RenderPath>`}.parse(t)
	p := s.shoot(func(l *drawlist.List) {
		s.square(flat(0, 0, 1), 2, 0, 1, 2)
		l.Lines = append(l.Lines, debugdraw.Segment{From: geom.V3(-4, -1.0/16, 0), To: geom.V3(4, -1.0/16, 0), Color: geom.RGB(1, 0, 0)})
	})
	p.want("in the open", -2, 0, 1, 0, 0)
	p.want("behind", 2, 0, 0, 0, 1)
}

func TestALineOnASlopeShowsUnderMSAA(t *testing.T) {
	s := newLongPathStage(t)
	s.post.Samples = 4
	for _, slope := range []float32{-40, 40} {
		s.shoot(func(l *drawlist.List) {
			const y = -1.0 / 16
			s.put(s.quad, flat(0, 0, 1), &geom.Affine{{8, 0, 0, 0}, {0, 1, 0, y}, {0, slope, 1, 0}})
			l.Lines = append(l.Lines, debugdraw.Segment{From: geom.V3(-4, y, 0), To: geom.V3(4, y, 0), Color: geom.RGB(1, 0, 0)})
		}).want("the line", 0, 0, 1, 0, 0)
	}
}

func TestGlassSeesTheSameSceneOnEveryPath(t *testing.T) {
	s := newLongPathStage(t)
	scene := s.everything()
	for _, c := range []struct {
		path    string
		samples int
	}{{renderpath.Default, 0}, {renderpath.Default, 4}, {renderpath.Cheap, 0}} {
		s.path, s.post = renderpath.Shipped(c.path), drawlist.Post{ToneMap: drawlist.Neutral, Exposure: 2, Samples: c.samples}
		const passes = 2 * 0.96 // glass reflects 4%
		s.frame(scene).wantNeutral(c.path, 2, 2, 0.5*passes, 0.25*passes, 0.1*passes)
	}
}

func TestBillboardsAreLightAndFadeInFog(t *testing.T) {
	s := newLongPathStage(t)
	white := &drawlist.Texture{Width: 1, Height: 1, Pixels: []byte{255, 255, 255, 255}}
	for _, density := range []float32{0, 0.01} {
		p := s.shoot(func(l *drawlist.List) {
			l.Fog = drawlist.Fog{Density: density}
			s.square(glowing(0, 0, 0), 0, 0, -1, 8)
			s.Billboards(1, white, true)[0] = drawlist.Billboard{Size: 2, Color: [4]float32{2, 1, 0.5, 1}}
		})
		left := math.Exp(-100 * float64(density))
		p.wantNeutral("100 m away", 0, 0, 2*left, left, 0.5*left)
	}
}

func TestNebulasPathsDrawAScene(t *testing.T) {
	s := newLongPathStage(t)
	for _, name := range []string{"dx7", "dx9"} {
		data, err := os.ReadFile(testenv.Shared(t, "nebula/data/shaders/"+name+"_renderpath.xml"))
		if err != nil {
			t.Fatal(err)
		}
		s.path, s.post = pathFiles{"path.xml": string(data)}.parse(t), drawlist.Post{}
		p := s.shoot(func(l *drawlist.List) {
			veil := flat(0, 1, 0)
			veil.Color[3], veil.Alpha = 0.5, drawlist.Blend
			s.square(glowing(0.5, 0, 0), 0, 0, 0, 6)
			s.square(veil, 2, 2, 1, 1)
			s.square(veil, -2, 2, -1, 1)
			s.Billboards(1, nil, true)[0] = drawlist.Billboard{Position: geom.V3(2+1.0/16, -2-1.0/16, 1), Size: 1, Color: [4]float32{0, 0, 1, 1}}
			l.Lines = append(l.Lines, debugdraw.Segment{From: geom.V3(-4, -1.0/16, -1), To: geom.V3(4, -1.0/16, -1), Color: geom.RGB(1, 1, 1)})
		})
		p.want(name+": blended", 2, 2, 0.25, 0.5, 0)
		p.want(name+": blended, and hidden", -2, 2, 0.5, 0, 0)
		p.want(name+": a particle", 2, -2, 0.5, 0, 1)
		p.want(name+": a line", 3.5, 0, 1, 1, 1)
		p.want(name+": a hidden line", 0, 0, 0.5, 0, 0)
	}
}

func TestCamerasDrawIntoViewportsAndTextures(t *testing.T) {
	s := newLongPathStage(t)
	s.post.FXAA = true
	picture := &drawlist.Texture{Name: "camera:a", Width: 32, Height: 32, Format: drawlist.Rendered}
	monitor := flat(1, 1, 1)
	monitor.Texture = picture
	for _, name := range []string{renderpath.Default, renderpath.Cheap} {
		s.path = renderpath.Shipped(name)
		p := s.shoot(func(l *drawlist.List) {
			l.Clear, l.Viewport = [4]float32{0, 0, 1, 1}, image.Rect(0, 0, 32, 32)
			s.square(monitor, 0, 0, 0, 8)
			corner := &geom.Affine{{4, 0, 0, -2}, {0, 4, 0, 2}, {0, 0, 1, 0}}
			film, inset := s.AddView(drawlist.Picture), s.AddView(drawlist.Screen)
			film.Lens, film.Target, film.Viewport = l.Lens, picture, image.Rect(0, 0, 32, 32)
			film.Draw(&drawlist.Batch{Mesh: s.quad, Material: flat(1, 0, 0)}, corner, drawlist.White(), 0)
			inset.Lens, inset.Viewport = l.Lens, image.Rect(32, 32, 64, 64)
			inset.Draw(&drawlist.Batch{Mesh: s.quad, Material: flat(0, 1, 0)}, corner, drawlist.White(), 0)
		})
		p.want(name+": the texture's top left", -3, 3, 1, 0, 0)
		p.want(name+": the texture's bottom left", -3, 1, 0, 0, 1)
		p.want(name+": the inset's top left", 1, -1, 0, 1, 0)
		p.want(name+": the inset's background", 3, -3, 0, 0, 1)
		p.want(name+": no camera", 2, 2, 0, 0, 0)
	}
}

// everything turns on all effects, and returns a scene that needs every target.
func (s *pathStage) everything() func(*drawlist.List) {
	s.post.Bloom, s.post.Samples, s.post.FXAA, s.post.Dither = 0.15, 4, true, true
	pane := &drawlist.Batch{Mesh: s.quad, Material: matte(1, 1, 1)}
	pane.Material.Transmission, pane.Material.Gloss = 1, 1
	wall := &drawlist.Batch{Mesh: s.quad, Material: glowing(0.5, 0.25, 0.1)}
	near, far := &geom.Affine{{2, 0, 0, 2}, {0, 2, 0, 2}, {0, 0, 1, 1}}, &geom.Affine{{8, 0, 0, 0}, {0, 8, 0, 0}, {0, 0, 1, 0}}
	return s.through(func(l *drawlist.List) {
		if s.Active() {
			s.View().Draw(pane, near, drawlist.White(), 0)
			s.View().Draw(wall, far, drawlist.White(), 0)
			l.Lines = append(l.Lines, debugdraw.Segment{})
		}
	})
}

func TestResizingWithEveryEffect(t *testing.T) {
	s := newLongPathStage(t)
	scene := s.everything()
	first := s.frame(scene)
	pool := &s.sink.renderer.post.pool
	set := len(pool.targets)
	for _, size := range [][2]int{{0, 0}, {800, 0}, {1, 1}, {3, 97}, {65, 63}, {128, 128}, {side, side}} {
		if err := s.sink.Resize(size[0], size[1]); err != nil {
			t.Fatal(err)
		}
		frames := 2
		if size[1] == 0 {
			frames = 10
		}
		for range frames {
			s.frame(scene)
		}
		if len(pool.targets) > 2*set {
			t.Errorf("%d targets at %v, where one size needs %d", len(pool.targets), size, set)
		}
	}
	if string(s.frame(scene).Pix) != string(first.Pix) {
		t.Error("the picture changed")
	}
	if n := testing.AllocsPerRun(10, func() { _ = s.submit(scene) }); n != 0 {
		t.Errorf("%g allocations", n)
	}

	var textures []uint32
	for _, target := range pool.targets {
		textures = append(textures, target.texture)
	}
	s.path = renderpath.Shipped(renderpath.Cheap)
	for range maxIdle + 1 {
		s.shoot(func(*drawlist.List) {})
	}
	_ = s.sink.Do(func(*Renderer) error {
		for _, id := range textures {
			if gl.IsTexture(id) {
				t.Errorf("texture %d outlived its path", id)
			}
		}
		return nil
	})
}

func TestATargetThatDoesNotFitIsNamedAndTheSceneIsStillDrawn(t *testing.T) {
	s := newPathStage(t)
	scene := func(*drawlist.List) { s.square(flat(0, 1, 0), 0, 0, 0, 2) }
	s.path = renderpath.Shipped(renderpath.Cheap)
	s.shoot(scene)
	s.sink.renderer.failUpload = func() error { return errors.New("the GPU is out of memory") }
	s.path, s.post.Samples = renderpath.Shipped(renderpath.Default), 4
	const want = "render target scene (64x64, 4x MSAA): the GPU is out of memory"
	if err := s.submit(s.through(scene)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
	s.shoot(scene).want("without the path", 0, 0, 0, 1, 0)
	s.sink.renderer.failUpload, s.post.Samples = nil, 0
	if s.shoot(scene); len(s.sink.renderer.post.pool.targets) != 1 {
		t.Error("the path was not tried again with fewer samples")
	}
}

func TestALitMatteColourShowsAsItself(t *testing.T) {
	s := newPathStage(t)
	colors := [][3]float32{{}, {0.0144, 0.0144, 0.0144}, {0.051, 0.03, 0.0144}, {0.6, 0.3, 0.1}, {0.5, 0, 0}}
	for _, s.post.ToneMap = range []drawlist.ToneMap{drawlist.Neutral, drawlist.Clipped} {
		p := s.shoot(func(l *drawlist.List) {
			l.Lights = append(l.Lights, sun(0, 0, 1))
			for i, c := range colors {
				s.square(matte(c[0], c[1], c[2]), float32(i-2), 0, 0, 1)
			}
		})
		for i, c := range colors {
			p.want("in a light of 1", float64(i-2), 0, float64(c[0]), float64(c[1]), float64(c[2]))
		}
	}
}
