//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/renderpath"
)

// canvas is one of a path's targets while a camera is drawn: all of a target, or a viewport of the frame's.
type canvas struct {
	*target
	declared            *renderpath.Target
	x, y, width, height int32
	drawn               bool
	copied              uint32 // a texture that holds what it does now, or 0
}

// startCanvases forgets the last camera's canvases, and returns the one that this camera's picture ends on.
func (r *Renderer) startCanvases(l *drawlist.List, v *drawlist.View) (*canvas, error) {
	p := &r.post
	p.canvases, p.depthOn, p.depthCopy, p.clearDepth = p.canvases[:0], nil, 0, nil
	if n := len(p.path.Targets); cap(p.canvases) < n {
		p.canvases = make([]canvas, 0, n) // they are held by address, so it must never grow
	}
	declared := p.path.Targets[renderpath.Frame]
	if v.Purpose == drawlist.Picture {
		return r.canvasFor(v, declared)
	}
	p.canvases = append(p.canvases, canvas{
		target: &r.target, declared: declared, x: int32(v.Viewport.Min.X), y: int32(l.Surface.Height - v.Viewport.Max.Y),
		width: int32(v.Viewport.Dx()), height: int32(v.Viewport.Dy()),
	})
	return &p.canvases[0], nil
}

// findCanvas returns nil if no pass of this camera has touched the target.
func (p *post) findCanvas(declared *renderpath.Target) *canvas {
	for i := range p.canvases {
		if p.canvases[i].declared == declared {
			return &p.canvases[i]
		}
	}
	return nil
}

func (r *Renderer) canvasFor(v *drawlist.View, declared *renderpath.Target) (*canvas, error) {
	p := &r.post
	if c := p.findCanvas(declared); c != nil {
		return c, nil
	}
	side := func(fixed, full int) int32 {
		if fixed > 0 {
			return int32(fixed)
		}
		return max(int32(float32(full)*declared.Scale+0.5), 1)
	}
	spec := targetSpec{
		name: declared.Name, width: side(declared.Width, v.Viewport.Dx()), height: side(declared.Height, v.Viewport.Dy()),
		format: [...]uint32{
			renderpath.Bytes: gl.SRGB8_ALPHA8, renderpath.Half: gl.RGBA16F, renderpath.Float: gl.RGBA32F,
			renderpath.OneHalf: gl.R16F, renderpath.OneFloat: gl.R32F,
		}[declared.Format],
	}
	if declared.Multisample {
		spec.samples = p.samples
	}
	t, err := r.borrow(spec)
	if err != nil {
		return nil, err
	}
	p.canvases = append(p.canvases, canvas{target: t, declared: declared, width: spec.width, height: spec.height})
	return &p.canvases[len(p.canvases)-1], nil
}

// encoded reports whether c holds colours as a display shows them.
func (c *canvas) encoded() bool { return c.format == gl.SRGB8_ALPHA8 }

// enter binds c to be drawn on, in linear colours.
func (c *canvas) enter() {
	gl.BindFramebuffer(gl.FRAMEBUFFER, c.fbo)
	gl.Viewport(c.x, c.y, c.width, c.height)
	gl.Enable(gl.FRAMEBUFFER_SRGB)
	c.drawn, c.copied = true, 0
}

// paint binds c to be drawn over. The first time, it has the background.
func (r *Renderer) paint(l *drawlist.List, c *canvas) {
	if c.drawn {
		c.enter()
	} else {
		c.clear(l.Clear)
	}
}

// clear fills c with an exact colour.
func (c *canvas) clear(color vec4) {
	c.enter()
	gl.ClearColor(color[0], color[1], color[2], 0)
	c.wipe(gl.COLOR_BUFFER_BIT)
}

func (c *canvas) wipe(buffers uint32) {
	if c.width != c.target.width || c.height != c.target.height {
		gl.Scissor(c.x, c.y, c.width, c.height)
		gl.Enable(gl.SCISSOR_TEST)
	}
	gl.Clear(buffers)
	gl.Disable(gl.SCISSOR_TEST)
}

func linear(c vec4) vec4 { return drawlist.Linear(geom.RGB(c[0], c[1], c[2])) }

// copyTo copies c's colour or depth as it is stored.
func (c *canvas) copyTo(fbo uint32, x, y int32, buffers uint32) {
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	gl.DepthMask(true)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, c.fbo)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, fbo)
	gl.BlitFramebuffer(c.x, c.y, c.x+c.width, c.y+c.height, x, y, x+c.width, y+c.height, buffers, gl.NEAREST)
}

// bringDepth binds c with the depth of what has been drawn so far, on whichever canvas, or else cleared.
func (r *Renderer) bringDepth(c *canvas, clearTo *float32) error {
	if c.enter(); c.depth == 0 {
		c.addDepth()
		if err := c.verify(r.uploadError()); err != nil {
			return err
		}
	}
	from := r.post.depthOn
	r.post.depthOn, r.post.depthCopy = c, 0
	switch {
	case clearTo == nil && from == c:
	case clearTo == nil && from != nil && from.width == c.width && from.height == c.height && c.samples == from.samples:
		from.copyTo(c.fbo, c.x, c.y, gl.DEPTH_BUFFER_BIT)
		c.enter()
	case clearTo == nil && from != nil:
		return r.stretchDepth(from, c)
	default:
		if gl.DepthMask(true); clearTo != nil {
			gl.ClearDepth(float64(*clearTo))
		}
		c.wipe(gl.DEPTH_BUFFER_BIT)
		gl.ClearDepth(1)
	}
	return nil
}

// stretchDepth draws one canvas's depth on another, whose pixels or samples lie elsewhere.
func (r *Renderer) stretchDepth(from, to *canvas) error {
	texture, err := r.depthOf(from)
	if err == nil {
		_, err = r.use(variant{name: "post+post_depth"})
	}
	if err != nil {
		return err
	}
	to.enter()
	bindUnit(sceneDepthUnit, gl.TEXTURE_2D, texture)
	r.setBlended(false)
	gl.DepthFunc(gl.ALWAYS)
	gl.ColorMask(false, false, false, false)
	r.drawTriangle()
	gl.ColorMask(true, true, true, true)
	gl.DepthFunc(gl.LEQUAL)
	return nil
}

func (r *Renderer) depthOf(c *canvas) (uint32, error) {
	t, err := r.borrow(targetSpec{name: "sceneDepth", format: depthFormat, width: c.width, height: c.height})
	if err != nil {
		return 0, err
	}
	c.copyTo(t.fbo, 0, 0, gl.DEPTH_BUFFER_BIT)
	return t.texture, nil
}

// readable returns a texture with what c holds, as it is stored. If c is about to be drawn on, that is a copy.
func (r *Renderer) readable(l *drawlist.List, c *canvas, drawnOn bool) (uint32, error) {
	if !c.drawn {
		c.clear(l.Clear)
	}
	if c.copied != 0 {
		return c.copied, nil
	} else if !drawnOn && c.samples == 0 && !c.encoded() {
		return c.texture, nil
	}
	spec, f := targetSpec{name: c.name, copy: true, format: c.format, width: c.width, height: c.height}, feature(0)
	if c.encoded() {
		spec.format, f = gl.RGBA8, postEncoded
	}
	t, err := r.borrow(spec)
	if err != nil {
		return 0, err
	}
	if c.samples == 0 {
		c.copyTo(t.fbo, 0, 0, gl.COLOR_BUFFER_BIT)
	} else if err := r.filter(l, "post+post_resolve", f, c.texture, t, c.samples); err != nil {
		return 0, err
	}
	c.copied = t.texture
	return c.copied, nil
}
