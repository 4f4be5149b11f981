package pcm

import (
	"fmt"
	"io"
)

const readAhead = 16 << 10

// A File is a window onto a file's bytes that moves to where it is asked.
type File struct {
	Size int64

	r     io.ReaderAt
	start int64 // of buf in the file
	buf   []byte
}

// NewFile reads from the first size bytes of r.
func NewFile(r io.ReaderAt, size int64) *File { return &File{r: r, Size: size} }

// Reserve makes room, so that no later Peek of up to n bytes allocates.
func (f *File) Reserve(n int) {
	if n = int(min(int64(max(n, readAhead)), f.Size)); n > cap(f.buf) {
		f.buf = make([]byte, 0, n)
	}
}

// Peek returns the n bytes at an offset, or as many as the file has there.
// They last until the next call.
func (f *File) Peek(at int64, n int) ([]byte, error) {
	if n = int(min(int64(n), f.Size-at)); n <= 0 {
		return nil, nil
	}
	if at < f.start || at+int64(n) > f.start+int64(len(f.buf)) {
		f.Reserve(n)
		f.start, f.buf = at, f.buf[:min(int64(max(n, readAhead)), f.Size-at)]
		if got, err := f.r.ReadAt(f.buf, at); got < len(f.buf) {
			f.buf = f.buf[:0]
			if err == nil || err == io.EOF {
				err = io.ErrUnexpectedEOF
			}
			return nil, fmt.Errorf("cannot read byte %d of %d: %w", at+int64(got), f.Size, err)
		}
	}
	return f.buf[at-f.start:][:n:n], nil
}
