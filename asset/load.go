package asset

import (
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"sync"
)

type cacheKey struct {
	file file
	typ  reflect.Type
}

// entry is an asset, or an attempt at one.
type entry struct {
	id     ID
	typ    reflect.Type
	decode func(*File) (any, error)
	done   chan struct{} // closed when the attempt ends

	inParts bool // decode takes a Reader, not the bytes
	settled bool // it has a value
	value   any
	sources []source // its own file first
}

// source is a file as it was when an asset was made from it.
type source struct {
	id           ID
	named, found file        // where its name leads, by its letters and in fact
	top          string      // the assigned folder, if that is on disk
	info         fs.FileInfo // of the file or its pack; nil if there was none
}

func unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	onDisk := os.SameFile(a, a)
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode() && (!onDisk || os.SameFile(a, b))
}

// File is what a decode function of [LoadFile] is given.
type File struct {
	ID   ID
	Data []byte
	// Reload says that there is an earlier asset, which stays if decode fails.
	// That is better than one with a placeholder for a damaged part.
	Reload bool

	server  *Server
	reader  *Reader // in place of Data, for LoadReader
	mu      sync.Mutex
	sources []source
}

// Read returns the bytes of another file, such as a model's texture, and makes
// the asset depend on it, even if it is missing.
func (f *File) Read(id ID) ([]byte, error) {
	data, from, err := f.server.read(id)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sources = append(f.sources, from)
	return data, err
}

// Load returns the T that decode makes of a file, from the cache if it was
// loaded before under any of its names. If another goroutine is making it, Load
// waits for that. An error starts with the file's name, and is not cached.
//
// decode is kept, and called on another goroutine when the file changes.
func Load[T any](s *Server, id ID, decode func(data []byte) (T, error)) (T, error) {
	if value, ok := s.cached(id, reflect.TypeFor[T]()).(T); ok {
		return value, nil
	}
	return LoadFile(s, id, func(f *File) (T, error) { return decode(f.Data) })
}

// LoadFile is [Load] for an asset that is made from more files than one.
func LoadFile[T any](s *Server, id ID, decode func(f *File) (T, error)) (T, error) {
	typ := reflect.TypeFor[T]()
	if value, ok := s.cached(id, typ).(T); ok {
		return value, nil
	}
	made, err := s.load(&entry{id: id, typ: typ, decode: func(f *File) (any, error) { return decode(f) }})
	value, _ := made.(T)
	return value, err
}

func (s *Server) cached(id ID, typ reflect.Type) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.cache[cacheKey{s.known[id], typ}]; e != nil {
		return e.value
	}
	return nil
}

func (s *Server) load(e *entry) (any, error) {
	f, err := s.identify(e.id)
	if err != nil {
		return nil, err
	}
	key := cacheKey{f, e.typ}
	s.mu.Lock()
	for other := s.cache[key]; other != nil; other = s.cache[key] {
		if other.settled {
			defer s.mu.Unlock()
			return other.value, nil
		}
		s.mu.Unlock()
		<-other.done
		s.mu.Lock()
	}
	e.done, s.cache[key] = make(chan struct{}), e
	s.mu.Unlock()

	value, sources, err := s.attempt(e, false)

	s.mu.Lock()
	defer s.mu.Unlock()
	defer close(e.done)
	delete(s.cache, key)
	delete(s.failed, key)
	switch e.sources = sources; {
	case slices.ContainsFunc(sources, s.moved) || sources[0].info != nil && sources[0].found != f:
		delete(s.known, e.id) // the name has come to mean another file
	case err == nil:
		e.value, e.settled, s.cache[key] = value, true, e
	case len(s.failed) < mostRemembered:
		s.failed[key] = e // to hear when it is mended
	}
	s.watcher.nudge()
	return value, err
}

// attempt reads and decodes. A decoder's panic becomes an error, since nothing
// could catch it on a background goroutine.
func (s *Server) attempt(e *entry, again bool) (value any, sources []source, err error) {
	f := &File{ID: e.id, Reload: again, server: s}
	defer func() {
		if fault := recover(); fault != nil {
			err = s.about(e.id, fmt.Errorf("its decoder panicked: %v", fault))
		}
		sources = f.sources
	}()
	if e.inParts {
		f.sources = make([]source, 1)
		if f.reader, f.sources[0], err = s.reader(e.id); err != nil {
			return nil, nil, err
		}
		defer func() { _ = f.reader.Close() }() // it was only read
	} else if f.Data, err = f.Read(e.id); err != nil {
		return nil, nil, err
	}
	if value, err = e.decode(f); err != nil {
		return nil, nil, s.about(e.id, err)
	}
	return value, nil, nil
}

// Loaded lists the files of the cached assets, sorted, as [Server.Resolve]
// spells them.
func (s *Server) Loaded() []ID {
	var ids []ID
	for key := range s.entries(false) {
		ids = append(ids, s.spell(key.file))
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// entries returns copies of the assets, and perhaps of the failed attempts.
func (s *Server) entries(failed bool) map[cacheKey]held {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := make(map[cacheKey]held, len(s.cache))
	if failed {
		for key, e := range s.failed {
			all[key] = held{e, e.sources, false}
		}
	}
	for key, e := range s.cache {
		if e.settled {
			all[key] = held{e, e.sources, true}
		}
	}
	return all
}

// held is an entry with the fields that only the lock makes safe to read.
type held struct {
	entry   *entry
	sources []source
	settled bool
}
