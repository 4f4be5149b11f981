//go:build cgo

package glbackend

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

func (r *Renderer) drawOverlay(l *drawlist.List) error {
	if len(l.Overlay) == 0 {
		return nil
	}
	if _, err := r.use(variant{name: "overlay"}); err != nil {
		return err
	}
	if err := r.bind(colorUnit, l.Atlas); err != nil {
		return err
	}
	var v drawlist.Vertex2D
	gl.BindVertexArray(r.names.overlayVAO)
	send(&r.flat, l.Overlay)
	attribute(0, 4, gl.FLOAT, unsafe.Sizeof(v), unsafe.Offsetof(v.X))
	attribute(1, 4, gl.UNSIGNED_BYTE, unsafe.Sizeof(v), unsafe.Offsetof(v.Color))
	gl.Disable(gl.DEPTH_TEST)
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	gl.BlendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
	gl.DrawArrays(gl.TRIANGLES, 0, int32(len(l.Overlay)))
	r.calls++
	return nil
}
