package pcm

import (
	"bytes"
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

// Window returns another File for the same bytes.
func (f *File) Window() *File { return NewFile(f.r, f.Size) }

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

// Find returns the offset of the first byte of a value from at to just before
// end, or end if there is none.
func (f *File) Find(value byte, at, end int64) (int64, error) {
	for at < min(end, f.Size) {
		b, err := f.Peek(at, int(min(end-at, 512)))
		if err != nil {
			return 0, err
		}
		if i := bytes.IndexByte(b, value); i >= 0 {
			return at + int64(i), nil
		}
		at += int64(len(b))
	}
	return end, nil
}

// SkipID3 returns the offset after the ID3v2 tags that begin at an offset.
func (f *File) SkipID3(at int64) (int64, error) {
	for {
		b, err := f.Peek(at, 10)
		if err != nil || len(b) < 10 || string(b[:3]) != "ID3" {
			return at, err
		}
		size := 10 + (int64(b[6]&0x7F)<<21 | int64(b[7]&0x7F)<<14 | int64(b[8]&0x7F)<<7 | int64(b[9]&0x7F))
		if b[3] >= 4 && b[5]&0x10 != 0 {
			size += 10 // a footer
		}
		if size > f.Size-at {
			return at, fmt.Errorf("the sound file is cut short: its ID3 tag at byte %d has %d of %d bytes", at, f.Size-at, size)
		}
		at += size
	}
}
