//go:build cgo

package glbackend

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

const mirrorLevels = 6

// mirrorMap holds a mirror's picture in its corner. It only grows, since the picture's size changes with
// every move of the camera.
type mirrorMap struct {
	canvas        depthCanvas
	texture       uint32
	width, height int32
}

func (r *Renderer) drawMirror(l *drawlist.List, v *drawlist.View) error {
	m := &r.environment.mirrors[v.Slot]
	width, height := int32(v.Viewport.Dx()), int32(v.Viewport.Dy())
	if width > m.width || height > m.height {
		const step = 128
		rounded := func(n int32) int32 { return min((n+step-1)/step*step, int32(r.maxSide)) }
		if err := m.resize(max(rounded(width), m.width), max(rounded(height), m.height)); err != nil {
			return err
		}
	}
	bindName(mirrorUnit, gl.TEXTURE_2D, 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, m.canvas.fbo)
	gl.Viewport(0, 0, width, height)
	if err := r.drawReflection(l, v); err != nil {
		return err
	}
	bindName(mirrorUnit, gl.TEXTURE_2D, m.texture)
	if v.Blurred {
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
		gl.GenerateMipmap(gl.TEXTURE_2D)
	} else {
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	}
	return nil
}

func (m *mirrorMap) resize(width, height int32) error {
	if m.texture == 0 {
		m.texture = newName(gl.GenTextures)
	}
	m.canvas.resize(width, height)
	bindName(mirrorUnit, gl.TEXTURE_2D, m.texture)
	for level := range int32(mirrorLevels) {
		gl.TexImage2D(gl.TEXTURE_2D, level, gl.RGBA16F, width>>level, height>>level, 0, gl.RGBA, gl.HALF_FLOAT, nil)
	}
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, mirrorLevels-1)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, m.texture, 0)
	if err := lastError(); err != nil {
		m.width, m.height = 0, 0
		return fmt.Errorf("a %dx%d mirror: %w", width, height, err)
	}
	m.width, m.height = width, height
	return nil
}

// mirrorView returns the picture that a material has for the entered view, or nil.
func (r *Renderer) mirrorView(m *drawlist.Material) *drawlist.View {
	if m.Planar != nil {
		for _, v := range m.Planar.Views {
			if v.Viewer == r.view {
				return v
			}
		}
	}
	return nil
}

// bindMirror shows a mirror's picture to the current program.
func (r *Renderer) bindMirror(p *program, v *drawlist.View) {
	m := &r.environment.mirrors[v.Slot]
	bindName(mirrorUnit, gl.TEXTURE_2D, m.texture)
	gl.UniformMatrix4fv(p.at("mirrorMatrix"), 1, false, &v.ViewProjection[0])
	x, y := 1/float32(m.width), 1/float32(m.height)
	gl.Uniform4f(p.at("mirrorPart"), float32(v.Viewport.Dx())*x, float32(v.Viewport.Dy())*y, x/2, y/2)
	focus := float32(0)
	if v.Blurred {
		focus = v.Projection[5] * float32(v.Viewport.Dy()) / 2
	}
	gl.Uniform1f(p.at("mirrorFocus"), focus)
}
