//go:build cgo

package glbackend

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

// The attribute locations of mesh.vert.
const (
	atPosition = iota
	atNormal
	atUV
	atColor
	atJoints
	atWeights
	atRow     // of the table of instances
	atTangent = 12
	atUV2     = 13
)

// mesh is the device's copy of a drawlist.Mesh.
type mesh struct {
	vao     uint32
	buffers [2]uint32 // vertices, indices
	mode    uint32
	count   int32
	indexed bool
	joints  int // how many skin matrices one instance reads
	morphs  morphs
}

func (r *Renderer) mesh(src *drawlist.Mesh) (*mesh, error) {
	if m := r.meshes[src]; m != nil {
		return m, nil
	}
	if err := src.Validate(); err != nil {
		return nil, err
	}
	m := &mesh{
		mode:    [...]uint32{drawlist.Triangles: gl.TRIANGLES, drawlist.Lines: gl.LINES, drawlist.Points: gl.POINTS}[src.Primitive],
		count:   int32(len(src.Positions)),
		indexed: len(src.Indices) > 0,
	}
	for _, j := range src.Joints {
		m.joints = max(m.joints, int(max(j[0], j[1], j[2], j[3]))+1)
	}
	if m.joints > r.maxTexels/texelsPerSkin {
		return nil, fmt.Errorf("mesh %s: %d joints, but this GPU takes %d", src.Name, m.joints, r.maxTexels/texelsPerSkin)
	}
	m.upload(src)
	m.morphs = r.uploadMorphs(src)
	if err := r.uploadError(); err != nil {
		m.free()
		*m = mesh{} // which is never drawn
		r.report(fmt.Errorf("mesh %s: %w", src.Name, err))
	}
	r.meshes[src] = m
	return m, nil
}

func (m *mesh) upload(src *drawlist.Mesh) {
	gl.GenVertexArrays(1, &m.vao)
	gl.GenBuffers(int32(len(m.buffers)), &m.buffers[0])
	gl.BindVertexArray(m.vao)
	gl.BindBuffer(gl.ARRAY_BUFFER, m.buffers[0])
	size := sizeOf(src.Positions) + sizeOf(src.Normals) + sizeOf(src.UVs) + sizeOf(src.Colors) + sizeOf(src.Joints) + sizeOf(src.Weights) +
		sizeOf(src.Tangents) + sizeOf(src.UVs2)
	gl.BufferData(gl.ARRAY_BUFFER, size, nil, gl.STATIC_DRAW)
	offset := floats(atPosition, 0, src.Positions)
	offset = floats(atNormal, offset, src.Normals)
	offset = floats(atUV, offset, src.UVs)
	offset = floats(atTangent, offset, src.Tangents)
	offset = floats(atUV2, offset, src.UVs2)
	offset = floats(atColor, offset, src.Colors)
	offset = floats(atWeights, offset, src.Weights)
	if len(src.Joints) > 0 {
		write(offset, src.Joints)
		gl.EnableVertexAttribArray(atJoints)
		gl.VertexAttribIPointerWithOffset(atJoints, 4, gl.UNSIGNED_SHORT, 0, uintptr(offset))
	}
	gl.EnableVertexAttribArray(atRow)
	gl.VertexAttribDivisor(atRow, 1)
	if m.indexed {
		m.count = int32(len(src.Indices))
		gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, m.buffers[1])
		gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, sizeOf(src.Indices), address(src.Indices), gl.STATIC_DRAW)
	}
}

// floats uploads an attribute made of float32s, if the mesh has it, and returns the offset just past it.
func floats[T any](at uint32, offset int, values []T) int {
	if len(values) > 0 {
		gl.EnableVertexAttribArray(at)
		gl.VertexAttribPointerWithOffset(at, int32(unsafe.Sizeof(values[0])/4), gl.FLOAT, false, 0, uintptr(offset))
	}
	return write(offset, values)
}

func (m *mesh) free() {
	m.morphs.free()
	gl.DeleteVertexArrays(1, &m.vao)
	gl.DeleteBuffers(int32(len(m.buffers)), &m.buffers[0])
}

func (r *Renderer) freeMesh(src *drawlist.Mesh) {
	if m := r.meshes[src]; m != nil {
		m.free()
		delete(r.meshes, src)
	}
}
