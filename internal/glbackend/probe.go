//go:build cgo

package glbackend

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// probeMaps holds what the probes show. They take turns with one source cube.
type probeMaps struct {
	source, filtered cube
	canvas           depthCanvas
}

type probeBlock struct {
	toBox        geom.Affine
	extent, look vec4
}

// depthCanvas is a framebuffer with a depth buffer, to which its user attaches a colour.
type depthCanvas struct{ fbo, depth uint32 }

func (c *depthCanvas) resize(width, height int32) {
	if c.fbo == 0 {
		c.fbo, c.depth = newName(gl.GenFramebuffers), newName(gl.GenRenderbuffers)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, c.fbo)
	gl.BindRenderbuffer(gl.RENDERBUFFER, c.depth)
	gl.RenderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT24, width, height)
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, c.depth)
}

// drawReflection clears the bound framebuffer, and draws a view into it.
func (r *Renderer) drawReflection(l *drawlist.List, v *drawlist.View) error {
	gl.Disable(gl.SCISSOR_TEST)
	gl.DepthMask(true)
	gl.ClearColor(l.Clear[0], l.Clear[1], l.Clear[2], 1)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	return r.drawScene(l, v)
}

func (r *Renderer) drawProbeFace(l *drawlist.List, v *drawlist.View) error {
	const side = drawlist.ProbeSide
	p := &r.environment.probes
	if p.source.id == 0 {
		p.source.resize(side, levelsTo(side, 2), 0)
		p.filtered.resize(side, levelsTo(side, 4), drawlist.MaxProbes)
		p.canvas.resize(side, side)
		if err := lastError(); err != nil {
			return fmt.Errorf("reflection probes: %w", err)
		}
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, p.canvas.fbo)
	p.source.attach(v.Face, 0)
	if err := r.drawReflection(l, v); err != nil || v.Face < cubeFaces-1 {
		return err
	}
	if err := r.makeMipmaps(&p.source); err != nil {
		return err
	}
	return r.prefilter(&p.source, &p.filtered, v.Slot*cubeFaces, cubeFaces)
}

// bind lists the probes that a view can see, and reports whether there are any. A probe's own view has none,
// so that its picture does not depend on earlier ones.
func (p *probeMaps) bind(b *environmentBlock, l *drawlist.List, v *drawlist.View) bool {
	n := 0
	for i := range l.Probes {
		probe := &l.Probes[i]
		if v.OfProbe || !v.Frustum.Touches(geom.Sphere{Center: probe.ToBox.Inverse().Translation(), Radius: probe.Half.Len() + probe.Blend}) {
			continue
		}
		b.probes[n] = probeBlock{probe.ToBox, padded(probe.Half, 1/max(probe.Blend, 0.01)), vec4{float32(probe.Slot), probe.Intensity}}
		if probe.Interior {
			b.probes[n].look[2] = 1
		}
		n++
	}
	if b.probeCount[0] = int32(n); n > 0 {
		bindName(probeUnit, gl.TEXTURE_CUBE_MAP_ARRAY, p.filtered.id)
	}
	return n > 0
}
