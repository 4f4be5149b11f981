//go:build cgo

package glbackend

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
)

const depthFormat = gl.DEPTH_COMPONENT24

// target is a framebuffer. The one that frames are drawn into has sRGB colour, so that blending is linear.
type target struct {
	targetSpec
	fbo     uint32
	texture uint32
	depth   uint32 // a renderbuffer, once something has needed one
	idle    int    // frames since it was used
}

// targetSpec tells targets apart.
type targetSpec struct {
	name          string
	copy          bool // of the target of that name, for shaders to read
	format        uint32
	width, height int32
	samples       int32 // 0 without MSAA
	mipmaps       bool
}

// bind makes the frame's target current at the given size.
func (t *target) bind(width, height int32) error {
	if width != t.width || height != t.height {
		t.free()
		t.targetSpec = targetSpec{name: "frame", format: gl.SRGB8_ALPHA8, width: width, height: height}
		t.make()
		t.addDepth()
		if err := t.verify(lastError()); err != nil {
			return err
		}
	}
	t.enter()
	return nil
}

func (t *target) enter() {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.fbo)
	gl.Viewport(0, 0, t.width, t.height)
}

// make gives t its storage, and leaves its framebuffer bound.
func (t *target) make() {
	gl.GenFramebuffers(1, &t.fbo)
	gl.GenTextures(1, &t.texture)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.fbo)
	if t.samples > 0 {
		bindUnit(colorUnit, gl.TEXTURE_2D_MULTISAMPLE, t.texture)
		gl.TexImage2DMultisample(gl.TEXTURE_2D_MULTISAMPLE, t.samples, t.format, t.width, t.height, true)
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D_MULTISAMPLE, t.texture, 0)
		return
	}
	var layout, attachment uint32 = gl.RGBA, gl.COLOR_ATTACHMENT0
	var magnify, minify int32 = gl.LINEAR, gl.LINEAR
	if t.format == depthFormat {
		layout, attachment, magnify, minify = gl.DEPTH_COMPONENT, gl.DEPTH_ATTACHMENT, gl.NEAREST, gl.NEAREST
		gl.DrawBuffer(gl.NONE)
		gl.ReadBuffer(gl.NONE)
	}
	bindUnit(colorUnit, gl.TEXTURE_2D, t.texture)
	gl.TexImage2D(gl.TEXTURE_2D, 0, int32(t.format), t.width, t.height, 0, layout, gl.FLOAT, nil)
	if t.mipmaps {
		minify = gl.LINEAR_MIPMAP_LINEAR
		gl.GenerateMipmap(gl.TEXTURE_2D)
	}
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, minify)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magnify)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	gl.BindTexture(gl.TEXTURE_2D, 0)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, t.texture, 0)
}

// addDepth gives t, whose framebuffer is bound, a depth buffer.
func (t *target) addDepth() {
	gl.GenRenderbuffers(1, &t.depth)
	gl.BindRenderbuffer(gl.RENDERBUFFER, t.depth)
	gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, t.samples, depthFormat, t.width, t.height)
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, t.depth)
}

// verify takes the driver's word on what was just made for t. If that failed, it frees t and names it.
func (t *target) verify(err error) error {
	if status := gl.CheckFramebufferStatus(gl.FRAMEBUFFER); err == nil && status != gl.FRAMEBUFFER_COMPLETE {
		err = fmt.Errorf("the OpenGL driver refused the framebuffer (status %#x)", status)
	}
	if err != nil {
		err = t.fault(err)
		t.free()
	}
	return err
}

func (s *targetSpec) fault(err error) error {
	if s.samples > 0 {
		return fmt.Errorf("render target %s (%dx%d, %dx MSAA): %w", s.name, s.width, s.height, s.samples, err)
	}
	return fmt.Errorf("render target %s (%dx%d): %w", s.name, s.width, s.height, err)
}

func (t *target) free() {
	gl.DeleteFramebuffers(1, &t.fbo)
	gl.DeleteTextures(1, &t.texture)
	gl.DeleteRenderbuffers(1, &t.depth)
	*t = target{}
}

func bindUnit(unit, kind, texture uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(kind, texture)
}

// targetPool holds the targets that recent frames have used. Cameras of one size share theirs.
type targetPool struct {
	targets []*target
}

// maxIdle is the frames after which an unused target is freed. Glass that comes and goes keeps its copies.
const maxIdle = 120

// age begins a frame.
func (p *targetPool) age() {
	for _, t := range p.targets {
		t.idle++
	}
	p.sweep(maxIdle)
}

func (p *targetPool) sweep(idle int) {
	p.targets = slices.DeleteFunc(p.targets, func(t *target) bool {
		if t.idle > idle {
			t.free()
		}
		return t.fbo == 0
	})
}

// borrow returns a target for this frame. It may change what framebuffer and colour texture are bound.
func (r *Renderer) borrow(spec targetSpec) (*target, error) {
	p := &r.post.pool
	for _, t := range p.targets {
		if t.targetSpec == spec {
			t.idle = 0
			return t, nil
		}
	}
	if int(max(spec.width, spec.height)) > r.maxSide {
		return nil, spec.fault(fmt.Errorf("this GPU takes at most %d a side", r.maxSide))
	}
	p.sweep(1) // or dragging a window's edge would pile up a set for each size
	t := &target{targetSpec: spec}
	t.make()
	if err := t.verify(r.uploadError()); err != nil {
		return nil, err
	}
	p.targets = append(p.targets, t)
	return t, nil
}

// Present copies the last frame to the context's own framebuffer, byte for byte.
func (r *Renderer) Present() {
	t := &r.target
	if t.width == 0 {
		return
	}
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.fbo)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	gl.BlitFramebuffer(0, 0, t.width, t.height, 0, 0, t.width, t.height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
}

// Picture returns a copy of the last frame, opaque and in sRGB.
func (r *Renderer) Picture() (*image.RGBA, error) {
	t := &r.target
	if t.width == 0 {
		return nil, errors.New("no frame has been drawn yet")
	}
	img := image.NewRGBA(image.Rect(0, 0, int(t.width), int(t.height)))
	rows := make([]byte, len(img.Pix))
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.fbo)
	gl.ReadPixels(0, 0, t.width, t.height, gl.RGBA, gl.UNSIGNED_BYTE, address(rows))
	if err := lastError(); err != nil {
		return nil, fmt.Errorf("reading the frame back: %w", err)
	}
	for top := 0; top < len(rows); top += img.Stride {
		copy(img.Pix[top:top+img.Stride], rows[len(rows)-top-img.Stride:]) // OpenGL's rows go up
	}
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 0xff
	}
	return img, nil
}
