//go:build cgo

package glbackend

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// Up to this many bytes a stream asks for fresh memory each time. That never waits for the GPU, even when
// the stream is sent once for each of many views.
const smallStream = 1 << 20

// stream holds data that is replaced every frame. It takes turns among three buffers, so that an upload
// does not wait for the GPU to finish with the frame before.
type stream struct {
	buffers [3]uint32
	sizes   [3]int
	turn    int
}

// next binds the next buffer to ARRAY_BUFFER, with room for size bytes, and returns it.
func (s *stream) next(size int) uint32 {
	if s.buffers[0] == 0 {
		gl.GenBuffers(int32(len(s.buffers)), &s.buffers[0])
	}
	s.turn = (s.turn + 1) % len(s.buffers)
	gl.BindBuffer(gl.ARRAY_BUFFER, s.current())
	switch have := &s.sizes[s.turn]; {
	case size <= smallStream:
		*have = max(size, 16)
		gl.BufferData(gl.ARRAY_BUFFER, *have, nil, gl.STREAM_DRAW)
	case size > *have:
		*have = size + size/2
		gl.BufferData(gl.ARRAY_BUFFER, *have, nil, gl.STREAM_DRAW)
	}
	return s.current()
}

func (s *stream) current() uint32 { return s.buffers[s.turn] }

// send puts items in a stream's next buffer, which it leaves bound to ARRAY_BUFFER and returns.
func send[T any](s *stream, items []T) uint32 {
	buffer := s.next(sizeOf(items))
	write(0, items)
	return buffer
}

// write copies items into the buffer bound to ARRAY_BUFFER, and returns the offset just past them.
func write[T any](offset int, items []T) int {
	if len(items) > 0 {
		gl.BufferSubData(gl.ARRAY_BUFFER, offset, sizeOf(items), address(items))
	}
	return offset + sizeOf(items)
}

func sizeOf[T any](items []T) int {
	var item T
	return len(items) * int(unsafe.Sizeof(item))
}

// address is gl.Ptr without its reflection, which allocates. T must hold no pointers.
func address[T any](items []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(items)) }
