//go:build cgo

package glbackend

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

const (
	texelsPerMatrix = 3
	rowSize         = 4
)

// instancing keeps the tables of instances on the device.
type instancing struct {
	tables map[*drawlist.Table]*table
	bound  *table

	rows    stream
	staged  []uint32
	offsets []int // of each call's rows in the stream

	// A table that is too long for a buffer texture is sent a window at a time.
	window   table
	matrices []geom.Affine
	looks    []drawlist.Look
}

// table is the device's copy of a drawlist.Table.
type table struct {
	matrices, looks column
	capacity        int
	tooLong         bool
}

// column is a buffer that shaders read as a texture.
type column struct{ buffer, texture uint32 }

// sendInstances uploads what has changed in the frame's tables.
func (r *Renderer) sendInstances(l *drawlist.List) {
	in := &r.instances
	if in.tables == nil {
		in.tables = map[*drawlist.Table]*table{}
	}
	in.bound, r.skinFirst, r.skinEnd = nil, 0, 0
	room := r.maxTexels / texelsPerMatrix
	for _, src := range l.Tables {
		t := in.tables[src]
		if t == nil {
			t = &table{tooLong: true}
			in.tables[src] = t
		}
		lacking := t.tooLong
		if t.tooLong = src.Len() > room; t.tooLong {
			continue
		}
		if lacking {
			src.Resend()
		}
		capacity := min(src.Capacity, room)
		update(&t.matrices, capacity, &src.Matrices)
		update(&t.looks, capacity, &src.Looks)
		if t.capacity != capacity {
			t.capacity = capacity
			if err := r.uploadError(); err != nil {
				r.report(fmt.Errorf("a table of %d instances: %w", capacity, err))
			}
		}
	}
}

func update[T any](c *column, capacity int, u *drawlist.Upload[T]) {
	var item T
	size := int(unsafe.Sizeof(item))
	if c.open(); u.Whole {
		gl.BufferData(gl.ARRAY_BUFFER, capacity*size, nil, gl.DYNAMIC_DRAW)
	}
	for _, run := range u.Runs {
		write(run.First*size, run.Items)
	}
}

// open binds the buffer to ARRAY_BUFFER.
func (c *column) open() {
	if c.buffer == 0 {
		gl.GenBuffers(1, &c.buffer)
		gl.GenTextures(1, &c.texture)
	}
	gl.BindBuffer(gl.ARRAY_BUFFER, c.buffer)
}

func (c *column) bind(unit, format uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(gl.TEXTURE_BUFFER, c.texture)
	gl.TexBuffer(gl.TEXTURE_BUFFER, format, c.buffer)
}

func (in *instancing) bind(t *table) {
	t.matrices.bind(instanceUnit, gl.RGBA32F)
	t.looks.bind(lookUnit, gl.RGBA32UI)
	in.bound = t
}

// sendRows uploads the rows of calls, and notes where each has them.
func (r *Renderer) sendRows(calls []drawlist.Call) {
	in := &r.instances
	in.staged, in.offsets = in.staged[:0], in.offsets[:0]
	for i := range calls {
		in.offsets = append(in.offsets, len(in.staged))
		if c := &calls[i]; in.tables[c.Table].tooLong {
			for row := range uint32(c.Len()) {
				in.staged = append(in.staged, row)
			}
		} else {
			in.staged = append(in.staged, c.Rows...)
		}
	}
	if len(in.staged) > 0 {
		send(&in.rows, in.staged)
	}
}

// drawInstances draws the bound mesh for a call's instances from lo up to hi.
func (r *Renderer) drawInstances(m *mesh, p *program, c *drawlist.Call, offset, lo, hi int) {
	in, symmetric := &r.instances, int32(0)
	if c.Table.Symmetric {
		symmetric = 1
	}
	gl.Uniform1i(p.at("symmetricMesh"), symmetric)
	t := in.tables[c.Table]
	if !t.tooLong {
		if in.bound != t {
			in.bind(t)
		}
		r.drawRows(m, offset+lo, hi-lo)
		return
	}
	for room := r.maxTexels / texelsPerMatrix; lo < hi; lo += room {
		rows := c.Rows[lo:min(lo+room, hi)]
		in.fillWindow(c.Table, rows)
		r.drawRows(m, offset, len(rows))
	}
}

func (in *instancing) fillWindow(from *drawlist.Table, rows []uint32) {
	in.matrices, in.looks = in.matrices[:0], in.looks[:0]
	for _, row := range rows {
		m, look := from.Row(row)
		in.matrices, in.looks = append(in.matrices, *m), append(in.looks, *look)
	}
	in.window.matrices.open()
	gl.BufferData(gl.ARRAY_BUFFER, sizeOf(in.matrices), address(in.matrices), gl.STREAM_DRAW)
	in.window.looks.open()
	gl.BufferData(gl.ARRAY_BUFFER, sizeOf(in.looks), address(in.looks), gl.STREAM_DRAW)
	in.bind(&in.window)
}

// drawRows draws n of the rows that have been sent. OpenGL 4.1 has no base instance, so the attribute is
// pointed at the first.
func (r *Renderer) drawRows(m *mesh, first, n int) {
	gl.BindBuffer(gl.ARRAY_BUFFER, r.instances.rows.current())
	gl.VertexAttribIPointerWithOffset(atRow, 1, gl.INT, rowSize, uintptr(first*rowSize))
	if m.indexed {
		gl.DrawElementsInstanced(m.mode, m.count, gl.UNSIGNED_INT, nil, int32(n))
	} else {
		gl.DrawArraysInstanced(m.mode, 0, m.count, int32(n))
	}
	r.calls++
}
