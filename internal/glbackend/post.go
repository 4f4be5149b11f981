//go:build cgo

package glbackend

import (
	"cmp"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/renderpath"
)

// post is the device's side of the render path.
type post struct {
	path          *renderpath.Path // in use
	asked, good   *renderpath.Path // the last that a list named, and the last that compiled
	tried, failed attempt
	plain         *renderpath.Path // for a list that names none
	users         map[*renderpath.Shader]*effect
	builtins      map[variant]*effect
	samples       int32
	fxaa          bool
	maxSamples    int32
	software      bool

	pool            targetPool
	vao, pictureFBO uint32
	cameras         []*drawlist.View
	screen          drawlist.View // stands for the whole frame
	picked          picked
	sorter          drawlist.Sorter
	layerer         drawlist.Layerer
	seeThrough      []drawlist.Call // of a reflection

	// These are of the camera that is being drawn.
	canvases   []canvas
	depthOn    *canvas  // where the scene's depth is
	depthCopy  uint32   // a texture that holds it, or 0
	clearDepth *float32 // asked for, and not yet done

	// A local whose address OpenGL takes would be allocated.
	toWorld mgl32.Mat4
	bound   int32
}

func (p *post) open(name string) {
	p.plain, p.builtins = renderpath.Shipped(renderpath.Cheap), map[variant]*effect{}
	gl.GenVertexArrays(1, &p.vao)
	var color, depth int32
	gl.GetIntegerv(gl.MAX_COLOR_TEXTURE_SAMPLES, &color)
	gl.GetIntegerv(gl.MAX_SAMPLES, &depth)
	p.maxSamples, p.software = min(color, depth), isSoftware(name)
}

func isSoftware(renderer string) bool {
	for _, word := range [...]string{"llvmpipe", "softpipe", "swiftshader", "software", "basic render"} {
		if strings.Contains(strings.ToLower(renderer), word) {
			return true
		}
	}
	return false
}

// choosePath settles the frame's path and antialiasing. A path whose shaders fail is reported once, and the
// last good one goes on.
func (r *Renderer) choosePath(l *drawlist.List) {
	p := &r.post
	if p.plain == nil {
		p.open(r.name)
	}
	p.path = p.good
	if asked := cmp.Or(l.Path, p.plain); asked != p.asked {
		p.asked = asked
		if users, err := r.compile(asked); err == nil {
			r.freeEffects(p.users)
			p.path, p.users = asked, users
		} else if r.report(err); p.path == nil {
			p.path = renderpath.Shipped(renderpath.Default)
		}
	}
	switch p.samples, p.fxaa = int32(l.Post.Samples), l.Post.FXAA; {
	case l.Post.Automatic && (p.software || p.maxSamples < 4):
		p.samples, p.fxaa = 0, true
	case l.Post.Automatic:
		p.samples, p.fxaa = 4, false
	}
	if p.samples = min(p.samples, p.maxSamples); p.samples < 2 {
		p.samples = 0
	}
	p.good = p.path
	if p.tried = (attempt{p.path, l.Surface, p.samples, l.Post.Bloom != 0}); p.tried == p.failed {
		p.path = p.plain
	}
}

// attempt is what decides how much memory a path needs.
type attempt struct {
	path    *renderpath.Path
	surface drawlist.Surface
	samples int32
	bloom   bool
}

// giveUp draws straight into the frame, until something changes that may let the path's targets fit.
func (p *post) giveUp() {
	p.failed, p.path = p.tried, p.plain
	p.pool.sweep(-1)
}

// value returns a variable of the engine or of the path.
func (r *Renderer) value(l *drawlist.List, name string) vec4 {
	number := func(on bool) vec4 {
		if on {
			return vec4{1}
		}
		return vec4{}
	}
	switch name {
	case "exposure":
		return vec4{exposureOf(l)}
	case "bloom":
		return vec4{l.Post.Bloom}
	case "bloomThreshold":
		return vec4{l.Post.BloomThreshold}
	case "fxaa":
		return number(r.post.fxaa)
	case "dither":
		return number(l.Post.Dither)
	case "time":
		return vec4{l.Post.Time}
	}
	if v, ok := l.Post.Variables[name]; ok {
		return v
	}
	v := r.post.path.Variables[name]
	if v.Alias != "" {
		return r.value(l, v.Alias)
	}
	return v.Value
}

// runShader draws a full-screen pass.
func (r *Renderer) runShader(l *drawlist.List, v *drawlist.View, pass *renderpath.Pass, c *canvas) error {
	e, err := r.effectFor(l, pass, c)
	if err != nil {
		return err
	}
	// Making a texture readable may draw, so nothing is bound until all are.
	var inputs [maxInputs]input
	for i, name := range e.samplers {
		if inputs[i], err = r.input(l, pass, c, name); err != nil {
			return err
		}
	}
	for i, in := range inputs[:len(e.samplers)] {
		if in.image == nil {
			bindUnit(uint32(i), gl.TEXTURE_2D, in.texture)
		} else if err := r.bind(uint32(i), in.image); err != nil {
			return err
		}
	}
	if pass.Blend == renderpath.Replace && pass.Shader.Builtin != "" {
		c.enter()
	} else {
		r.paint(l, c) // a user's shader may discard
	}
	if pass.Shader.Builtin != "tonemap" {
		gl.Disable(gl.FRAMEBUFFER_SRGB)
	}
	if gl.Disable(gl.DEPTH_TEST); pass.Shader.Builtin == "fxaa" && c.samples == 0 {
		if err := r.maskEdges(c, inputs[0].texture); err != nil {
			return err
		}
		defer unmask()
	}
	r.activate(e.program)
	r.setUniforms(l, v, pass, e)
	gl.Uniform2f(e.at("resolution"), float32(c.width), float32(c.height))
	gl.Enable(gl.BLEND)
	switch pass.Blend {
	case renderpath.Replace:
		gl.Disable(gl.BLEND)
	case renderpath.Add:
		gl.BlendFuncSeparate(gl.ONE, gl.ONE, gl.ZERO, gl.ONE)
	case renderpath.Alpha:
		gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE)
	case renderpath.Multiply:
		gl.BlendFuncSeparate(gl.ZERO, gl.SRC_COLOR, gl.ZERO, gl.ONE)
	}
	r.drawTriangle()
	return nil
}

// maskEdges makes the next triangle reach only those pixels of c that FXAA would change. A software renderer
// runs all of a shader for every pixel, whatever it branches on, but does skip what fails the depth test.
func (r *Renderer) maskEdges(c *canvas, picture uint32) error {
	mask, err := r.borrow(targetSpec{name: "edges", format: depthFormat, width: c.target.width, height: c.target.height})
	if err != nil {
		return err
	}
	p, err := r.use(variant{name: "post+post_edges"})
	if err != nil {
		return err
	}
	bindUnit(0, gl.TEXTURE_2D, picture)
	gl.Uniform2f(p.at("resolution"), float32(c.width), float32(c.height))
	gl.BindFramebuffer(gl.FRAMEBUFFER, mask.fbo)
	r.setBlended(false)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	r.drawTriangle()
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, c.texture, 0)
	gl.DrawBuffer(gl.COLOR_ATTACHMENT0)
	gl.DepthMask(false)
	gl.DepthFunc(gl.EQUAL)
	return nil
}

func unmask() {
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, 0, 0)
	gl.DrawBuffer(gl.NONE)
	gl.DepthFunc(gl.LEQUAL)
}

// input is what a sampler reads: a file's picture, or else a texture of the path's.
type input struct {
	image   *drawlist.Texture
	texture uint32
}

func (r *Renderer) input(l *drawlist.List, pass *renderpath.Pass, c *canvas, name string) (in input, err error) {
	p := &r.post
	if name == "sceneDepth" {
		if p.depthOn == nil {
			return input{image: r.texturing.white}, nil
		} else if p.depthCopy == 0 {
			p.depthCopy, err = r.depthOf(p.depthOn)
		}
		return input{texture: p.depthCopy}, err
	}
	v := textureVariable(p.path, pass, name)
	if from := p.findCanvas(v.Target); from != nil {
		in.texture, err = r.readable(l, from, from == c)
		return in, err
	}
	return input{image: cmp.Or(l.Post.Images[v.Image], r.texturing.black)}, nil
}

func (r *Renderer) setUniforms(l *drawlist.List, v *drawlist.View, pass *renderpath.Pass, e *effect) {
	for _, u := range e.numbers {
		own, ok := pass.Variables[u.name]
		x := own.Value
		if !ok || own.Alias != "" {
			x = r.value(l, cmp.Or(own.Alias, u.name))
		}
		switch u.kind {
		case gl.FLOAT, gl.BOOL:
			gl.Uniform1f(u.at, x[0])
		case gl.INT:
			gl.Uniform1i(u.at, int32(x[0]))
		case gl.FLOAT_VEC2:
			gl.Uniform2f(u.at, x[0], x[1])
		case gl.FLOAT_VEC3:
			gl.Uniform3f(u.at, x[0], x[1], x[2])
		case gl.FLOAT_VEC4:
			gl.Uniform4f(u.at, x[0], x[1], x[2], x[3])
		}
	}
	d := depthToDistance(v)
	gl.Uniform4f(e.at("postDepth"), d[0], d[1], d[2], d[3])
	if at := e.at("postToWorld"); at >= 0 {
		r.post.toWorld = v.Camera.Mgl().Mul4(v.Projection.Inv())
		gl.UniformMatrix4fv(at, 1, false, &r.post.toWorld[0])
	}
}

// filter draws one of the engine's shaders that no path names, from a texture with so many samples.
func (r *Renderer) filter(l *drawlist.List, name string, f feature, from uint32, to *target, samples int32) error {
	p, err := r.use(variant{name, f})
	if err != nil {
		return err
	}
	to.enter()
	if samples > 0 {
		bindUnit(0, gl.TEXTURE_2D_MULTISAMPLE, from)
	} else {
		bindUnit(0, gl.TEXTURE_2D, from)
	}
	gl.Uniform1i(p.at("count"), samples)
	gl.Uniform1f(p.at("exposure"), exposureOf(l))
	gl.Uniform2f(p.at("resolution"), float32(to.width), float32(to.height))
	gl.Disable(gl.DEPTH_TEST)
	gl.Disable(gl.BLEND)
	r.drawTriangle()
	return nil
}

func (r *Renderer) drawTriangle() {
	gl.Disable(gl.CULL_FACE)
	gl.BindVertexArray(r.post.vao)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
}
