//go:build cgo

package glbackend

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

const (
	instanceSize  = int(unsafe.Sizeof(drawlist.Instance{}))
	texelsPerSkin = 3
)

// sendInstances uploads the instances of every call.
func (r *Renderer) sendInstances(l *drawlist.List) {
	size := 0
	for _, v := range l.Views {
		for _, calls := range v.Passes() {
			for i := range calls {
				calls[i].Offset = size
				size += sizeOf(calls[i].Instances)
			}
		}
	}
	r.instances.next(size)
	for _, v := range l.Views {
		for _, calls := range v.Passes() {
			for i := range calls {
				write(calls[i].Offset, calls[i].Instances)
			}
		}
	}
	r.skinFirst, r.skinEnd = 0, 0
}

// drawCalls draws any of the entered view's calls, in the order given.
func (r *Renderer) drawCalls(l *drawlist.List, calls []drawlist.Call) error {
	if l.Debug == drawlist.ShowWireframe && r.view.Purpose != drawlist.Shadow {
		gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE)
		defer gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	}
	for i := range calls {
		c := &calls[i]
		m, err := r.mesh(c.Mesh)
		if err != nil {
			return err
		}
		p, err := r.useMaterial(c, r.viewFeatures)
		if err != nil {
			return err
		}
		gl.BindVertexArray(m.vao)
		if m.joints == 0 {
			r.drawInstances(m, c.Offset, len(c.Instances))
		} else if err := r.drawSkinned(l, c, m, p); err != nil {
			return err
		}
	}
	return nil
}

// drawInstances draws n instances of the bound mesh. OpenGL 4.1 has no base instance, so the attributes
// are pointed at the first.
func (r *Renderer) drawInstances(m *mesh, offset, n int) {
	const stride = int32(instanceSize)
	var in drawlist.Instance
	at := uintptr(offset)
	gl.BindBuffer(gl.ARRAY_BUFFER, r.instances.current())
	for row := range uintptr(3) {
		gl.VertexAttribPointerWithOffset(atRow0+uint32(row), 4, gl.FLOAT, false, stride, at+row*unsafe.Sizeof(in.Matrix[0]))
	}
	gl.VertexAttribPointerWithOffset(atTint, 4, gl.UNSIGNED_SHORT, true, stride, at+unsafe.Offsetof(in.Tint))
	gl.VertexAttribIPointerWithOffset(atSkin, 1, gl.UNSIGNED_INT, stride, at+unsafe.Offsetof(in.Skin))
	gl.VertexAttribPointerWithOffset(atRepeat, 1, gl.FLOAT, false, stride, at+unsafe.Offsetof(in.Repeat))
	if m.indexed {
		gl.DrawElementsInstanced(m.mode, m.count, gl.UNSIGNED_INT, nil, int32(n))
	} else {
		gl.DrawArraysInstanced(m.mode, 0, m.count, int32(n))
	}
	r.calls++
}

// drawSkinned draws a call in one piece if all of the frame's skin matrices fit in a buffer texture. A
// driver may stop at 65,536 texels; then a window slides over the matrices, and the call is split wherever
// an instance falls outside it.
func (r *Renderer) drawSkinned(l *drawlist.List, c *drawlist.Call, m *mesh, p *program) error {
	room := r.maxTexels / texelsPerSkin
	done := 0
	flush := func(end int) {
		if end > done {
			gl.Uniform1i(p.at("skinBase"), int32(r.skinFirst))
			r.drawInstances(m, c.Offset+done*instanceSize, end-done)
			done = end
		}
	}
	for i := range c.Instances {
		first := int(c.Instances[i].Skin)
		if first >= r.skinFirst && first+m.joints <= r.skinEnd {
			continue
		}
		if first+m.joints > len(l.Skins) {
			return fmt.Errorf("mesh %s: an instance needs skin matrices %d to %d, but the frame has %d",
				c.Mesh.Name, first, first+m.joints-1, len(l.Skins))
		}
		flush(i)
		r.skinFirst = min(first, max(len(l.Skins)-room, 0))
		r.skinEnd = min(r.skinFirst+room, len(l.Skins))
		bindTexels(r.names.skinTexture, send(&r.skins, l.Skins[r.skinFirst:r.skinEnd]))
	}
	flush(len(c.Instances))
	return nil
}

// bindTexels shows a buffer to shaders as an array of vec4.
func bindTexels(texture, buffer uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + bufferUnit)
	gl.BindTexture(gl.TEXTURE_BUFFER, texture)
	gl.TexBuffer(gl.TEXTURE_BUFFER, gl.RGBA32F, buffer)
}
