//go:build cgo

package glbackend

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// Lines and the overlay hold sRGB colours and are written as they are, so they show exactly the colour asked for.

type lineVertex struct {
	position geom.Vec3
	color    geom.Color
}

func (r *Renderer) drawLines(l *drawlist.List) error {
	if len(l.Lines) == 0 {
		return nil
	}
	if _, err := r.use(variant{name: "line"}); err != nil {
		return err
	}
	r.lineVertices = r.lineVertices[:0]
	for _, s := range l.Lines {
		r.lineVertices = append(r.lineVertices, lineVertex{s.From, s.Color}, lineVertex{s.To, s.Color})
	}
	var v lineVertex
	gl.BindVertexArray(r.names.lineVAO)
	send(&r.lines, r.lineVertices)
	attribute(0, 3, gl.FLOAT, unsafe.Sizeof(v), unsafe.Offsetof(v.position))
	attribute(1, 4, gl.FLOAT, unsafe.Sizeof(v), unsafe.Offsetof(v.color))
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	gl.DrawArrays(gl.LINES, 0, int32(len(r.lineVertices)))
	gl.Enable(gl.FRAMEBUFFER_SRGB)
	r.calls++
	return nil
}

// attribute reads n floats, or integers scaled to [0, 1], from the bound buffer.
func attribute(at uint32, n int32, kind uint32, stride, offset uintptr) {
	gl.EnableVertexAttribArray(at)
	gl.VertexAttribPointerWithOffset(at, n, kind, kind != gl.FLOAT, int32(stride), offset)
}
