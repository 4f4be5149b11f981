//go:build cgo

package glbackend

import (
	"math"
	"math/bits"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

const cubeFaces = 6

// cube is a cube map, or an array of them, in linear light.
type cube struct {
	id, target   uint32
	side, levels int32
}

// resize gives the cube new, undefined contents. With no layers it is a plain cube map.
func (c *cube) resize(side, levels, layers int32) {
	if c.id == 0 {
		c.id = newName(gl.GenTextures)
	}
	c.side, c.levels, c.target = side, levels, gl.TEXTURE_CUBE_MAP
	if layers > 0 {
		c.target = gl.TEXTURE_CUBE_MAP_ARRAY
	}
	bindName(environmentUnit, c.target, c.id)
	for level := range levels {
		n := side >> level
		if layers > 0 {
			gl.TexImage3D(c.target, level, gl.RGBA16F, n, n, layers*cubeFaces, 0, gl.RGBA, gl.HALF_FLOAT, nil)
			continue
		}
		for face := range uint32(cubeFaces) {
			gl.TexImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X+face, level, gl.RGBA16F, n, n, 0, gl.RGBA, gl.HALF_FLOAT, nil)
		}
	}
	gl.TexParameteri(c.target, gl.TEXTURE_MAX_LEVEL, levels-1)
	gl.TexParameteri(c.target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	gl.Enable(gl.TEXTURE_CUBE_MAP_SEAMLESS)
}

// attach makes a face the colour of the bound framebuffer. In an array, faces count on through the layers.
func (c *cube) attach(face int, level int32) {
	if c.target == gl.TEXTURE_CUBE_MAP {
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_CUBE_MAP_POSITIVE_X+uint32(face), c.id, level)
	} else {
		gl.FramebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, c.id, level, int32(face))
	}
	gl.Viewport(0, 0, c.side>>level, c.side>>level)
}

// levelsTo counts the levels from one side down to another, both powers of two.
func levelsTo(side, last int32) int32 { return int32(bits.Len32(uint32(side / last))) }

func newName(generate func(int32, *uint32)) (name uint32) {
	generate(1, &name)
	return name
}

// cubeTools are what filling a cube map takes.
type cubeTools struct {
	fbo, vao uint32
	taps     []vec4
	rays     []geom.Vec3
}

// begin binds a framebuffer without depth, and the state for covering it.
func (t *cubeTools) begin() {
	if t.fbo == 0 {
		t.fbo = newName(gl.GenFramebuffers)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.fbo)
	gl.Disable(gl.BLEND)
	gl.Disable(gl.SCISSOR_TEST)
}

// cover runs a program of sky.vert for every pixel. The ray at (x, y) in clip space is x*right + y*up + middle.
func (t *cubeTools) cover(p *program, right, up, middle geom.Vec3) {
	if t.vao == 0 {
		t.vao = newName(gl.GenVertexArrays)
	}
	t.rays = append(t.rays[:0], right, up, middle)
	gl.UniformMatrix3fv(p.at("clipToRay"), 1, false, &t.rays[0].X)
	gl.Disable(gl.CULL_FACE)
	gl.BindVertexArray(t.vao)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
}

func (t *cubeTools) coverFace(p *program, face int) {
	right, up, back := drawlist.CubeFace(face % cubeFaces)
	t.cover(p, right, up, back.Neg())
}

// levelRoughness is the roughness that a level of a filtered cube map is for.
func levelRoughness(level, levels int32) float64 {
	return 1 - math.Sqrt(1-float64(level)/float64(levels-1))
}

// aim spreads taps over the GGX lobe of a surface seen head on. Each reads the level of the source whose
// texels are as large as its share of the lobe, so that few taps give no noise.
func (t *cubeTools) aim(roughness float64, count int, side int32) {
	t.taps = t.taps[:0]
	if roughness == 0 {
		t.taps = append(t.taps, vec4{0, 0, 1, 0})
		return
	}
	alpha2 := roughness * roughness * roughness * roughness
	texel := 4 * math.Pi / float64(cubeFaces*side*side)
	above := 1 / (1 + alpha2) // the share of the lobe that is above the surface
	for i := range count {
		u := above * (float64(i) + 0.5) / float64(count)
		half2 := (1 - u) / (1 + (alpha2-1)*u) // the squared cosine of the half vector
		z, d := 2*half2-1, half2*(alpha2-1)+1
		share := above * 4 * math.Pi * d * d / (alpha2 * float64(count))
		sin, cos := math.Sincos(2 * math.Pi * math.Phi * float64(i))
		radius := math.Sqrt(1 - z*z)
		t.taps = append(t.taps, vec4{float32(radius * cos), float32(radius * sin), float32(z), float32(max(0.5*math.Log2(share/texel)+0.5, 0))})
	}
}

// prefilter blurs source, which has mipmaps, into every level of some faces of a cube of the same size.
func (r *Renderer) prefilter(source, into *cube, firstFace, faces int) error {
	t := &r.environment.cubes
	p, err := r.use(variant{name: "skyfilter"})
	if err != nil {
		return err
	}
	t.begin()
	bindName(environmentUnit, gl.TEXTURE_CUBE_MAP, source.id)
	for level := range into.levels {
		t.aim(levelRoughness(level, into.levels), min(4<<level, 64), source.side)
		gl.Uniform4fv(p.at("taps"), int32(len(t.taps)), &t.taps[0][0])
		gl.Uniform1i(p.at("tapCount"), int32(len(t.taps)))
		for face := firstFace; face < firstFace+faces; face++ {
			into.attach(face, level)
			t.coverFace(p, face)
		}
	}
	return nil
}

// makeMipmaps averages each level of a cube map into the next. glGenerateMipmap would do, but on llvmpipe its
// first use takes several times as long as all the rest of the sky.
func (r *Renderer) makeMipmaps(c *cube) error {
	t := &r.environment.cubes
	p, err := r.use(variant{name: "skyfilter"})
	if err != nil {
		return err
	}
	t.begin()
	bindName(environmentUnit, c.target, c.id)
	gl.Uniform1i(p.at("tapCount"), 1)
	for level := range c.levels - 1 {
		gl.TexParameteri(c.target, gl.TEXTURE_MAX_LEVEL, level) // what is drawn on must not be readable
		gl.Uniform4f(p.at("taps"), 0, 0, 1, float32(level))
		for face := range cubeFaces {
			c.attach(face, level+1)
			t.coverFace(p, face)
		}
	}
	gl.TexParameteri(c.target, gl.TEXTURE_MAX_LEVEL, c.levels-1)
	return nil
}
