//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/internal/drawlist"
)

type vec4 = [4]float32

// block is the contents of a uniform block, and the buffers that carry it.
type block[T any] struct {
	value  []T // just one, since passing the address of a field would allocate
	stream stream
}

// edit returns the block's value, which send then uploads.
func (b *block[T]) edit() *T {
	if b.value == nil {
		b.value = make([]T, 1)
	}
	return &b.value[0]
}

func (b *block[T]) send(binding uint32) {
	gl.BindBufferBase(gl.UNIFORM_BUFFER, binding, send(&b.stream, b.value))
}

// frameBlock is the Frame uniform block of frame.glsl, in std140 layout.
type frameBlock struct {
	viewProjection       mgl32.Mat4
	eye, right, up, back vec4
	pixelToClip          vec4
}

func (r *Renderer) sendFrame(v *drawlist.View) {
	f := r.frame.edit()
	*f = frameBlock{
		viewProjection: v.ViewProjection,
		pixelToClip:    vec4{2 / float32(v.Viewport.Dx()), -2 / float32(v.Viewport.Dy()), -1, 1},
	}
	for i, row := range v.Camera {
		f.right[i], f.up[i], f.back[i], f.eye[i] = row[0], row[1], row[2], row[3]
	}
	if v.Orthographic {
		f.back[3] = 1
	}
	r.frame.send(frameBinding)
}
