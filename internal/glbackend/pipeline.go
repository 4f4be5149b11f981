//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

// Draw draws a list into the renderer's own framebuffer. An empty surface leaves the last frame there.
func (r *Renderer) Draw(l *drawlist.List) (err error) {
	defer r.release(l, &err)
	s := l.Surface
	if s.Empty() {
		return nil
	}
	if err := r.CheckSize(s.Width, s.Height); err != nil {
		return err
	}
	r.calls = 0
	r.sendInstances(l)
	if err := r.prepareLights(l); err != nil {
		return err
	}
	if err := r.prepareEnvironment(l); err != nil {
		return err
	}
	if err := r.target.bind(int32(s.Width), int32(s.Height)); err != nil {
		return err
	}
	gl.Enable(gl.FRAMEBUFFER_SRGB)
	gl.DepthMask(true)
	gl.ClearColor(l.Clear[0], l.Clear[1], l.Clear[2], 1)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	if err := r.drawScene(l, l.View); err != nil {
		return err
	}
	return r.drawOverlay(l)
}

// enter makes v the view that drawCalls draws for, with the state for opaque meshes. The caller binds the
// framebuffer and sets the viewport.
func (r *Renderer) enter(l *drawlist.List, v *drawlist.View) {
	gl.Enable(gl.DEPTH_TEST)
	gl.DepthMask(true)
	gl.Disable(gl.BLEND)
	r.sendFrame(v)
	if r.view, r.viewFeatures = v, depthOnly; v.Purpose != drawlist.Shadow {
		r.viewFeatures = r.bindLights(l, v) | r.bindEnvironment(l, v)
	}
}

// drawScene draws all that a view shows into the bound framebuffer, in linear light and with no effects.
func (r *Renderer) drawScene(l *drawlist.List, v *drawlist.View) error {
	r.enter(l, v)
	if err := r.drawCalls(l, v.Opaque); err != nil {
		return err
	}
	if err := r.drawSky(l, v); err != nil {
		return err
	}
	if err := r.drawCalls(l, v.Glass); err != nil {
		return err
	}
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
	if err := r.drawLines(l); err != nil {
		return err
	}
	gl.DepthMask(false)
	if err := r.drawCalls(l, v.Blended); err != nil {
		return err
	}
	gl.Disable(gl.CULL_FACE)
	return r.drawSprays(l)
}
