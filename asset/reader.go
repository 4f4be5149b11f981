package asset

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"reflect"
)

// A Reader reads any part of a file in constant memory. It is for one goroutine
// at a time. In a compressed entry of a pack, going far back means unpacking it
// again from its start.
type Reader struct {
	at     io.ReaderAt
	size   int64
	closer io.Closer // nil if there is nothing to close
}

// ReadAt implements [io.ReaderAt].
func (r *Reader) ReadAt(p []byte, offset int64) (int, error) { return r.at.ReadAt(p, offset) }

// Size returns the file's length in bytes.
func (r *Reader) Size() int64 { return r.size }

// Close lets go of the file.
func (r *Reader) Close() error {
	if r.closer == nil {
		return nil
	}
	return r.closer.Close()
}

// Open is [Server.Read] for a file that is too large to hold in memory.
func (s *Server) Open(id ID) (*Reader, error) {
	r, _, err := s.reader(id)
	return r, err
}

// LoadReader is [Load] for an asset that needs only parts of its file. The
// Reader is closed when decode returns.
func LoadReader[T any](s *Server, id ID, decode func(r *Reader) (T, error)) (T, error) {
	typ := reflect.TypeFor[T]()
	if value, ok := s.cached(id, typ).(T); ok {
		return value, nil
	}
	made, err := s.load(&entry{id: id, typ: typ, inParts: true, decode: func(f *File) (any, error) { return decode(f.reader) }})
	value, _ := made.(T)
	return value, err
}

func (s *Server) reader(id ID) (*Reader, source, error) {
	h, from, err := s.inspect(id)
	defer h.close()
	if err != nil {
		return nil, from, err
	}
	r, err := h.reader()
	if err != nil {
		return nil, from, s.about(id, err)
	}
	return r, from, nil
}

func (h *handle) reader() (*Reader, error) {
	if err := h.readable(); err != nil {
		return nil, err
	}
	size := h.info.Size()
	if at := h.stored(); at != nil {
		return &Reader{at: at, size: size}, nil
	}
	f, err := h.files.Open(h.name)
	if err != nil {
		return nil, cause(err)
	}
	if at, ok := f.(io.ReaderAt); ok {
		return &Reader{at, size, f}, nil
	}
	r := &rereader{files: h.files, name: h.name, file: f, size: size, recent: make([]byte, 0, min(size+1, 2*rereadWindow))}
	return &Reader{r, size, r}, nil
}

// stored returns the bytes of a pack's entry, if that is not compressed.
func (h *handle) stored() io.ReaderAt {
	header, ok := h.info.Sys().(*zip.FileHeader)
	if h.pack == nil || !ok || header.Method != zip.Store {
		return nil
	}
	for _, entry := range h.pack.File {
		if &entry.FileHeader == header {
			raw, _ := entry.OpenRaw() // opening it the usual way reports the fault
			at, _ := raw.(io.ReaderAt)
			return at
		}
	}
	return nil
}

// rereadWindow is how far back a rereader can go without starting over.
const rereadWindow = 128 << 10

// A rereader gives random access to a file that can only be read in order.
type rereader struct {
	files  fs.FS
	name   string
	file   fs.File
	size   int64
	start  int64 // where recent lies in the file
	recent []byte
}

func (r *rereader) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, fs.ErrInvalid
	}
	if offset < r.start {
		f, err := r.files.Open(r.name)
		if err != nil {
			return 0, cause(err)
		}
		_ = r.file.Close() // it was only read
		r.file, r.start, r.recent = f, 0, r.recent[:0]
	}
	for n < len(p) && err == nil {
		switch at := offset + int64(n); {
		case at >= r.size:
			err = io.EOF
		case at-r.start < int64(len(r.recent)):
			n += copy(p[n:], r.recent[at-r.start:])
		default:
			err = r.more()
		}
	}
	return n, err
}

func (r *rereader) more() error {
	if len(r.recent) == cap(r.recent) {
		old := (len(r.recent) + 1) / 2
		r.start += int64(old)
		r.recent = r.recent[:copy(r.recent, r.recent[old:])]
	}
	n, err := io.ReadAtLeast(r.file, r.recent[len(r.recent):cap(r.recent)], 1)
	r.recent = r.recent[:len(r.recent)+n]
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("it ends before its %d bytes", r.size)
	}
	return cause(err)
}

func (r *rereader) Close() error { return r.file.Close() }
