package asset

import (
	"errors"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// AddKind tells Preload how to load the files with some extensions, such as
// ".png" or ".keys.toml". load calls [Load], and must be safe on any goroutine.
func (s *Server) AddKind(load func(id ID) error, extensions ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, extension := range extensions {
		s.kinds[strings.ToLower(extension)] = load
	}
}

func (s *Server) kind(id ID) func(ID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := strings.ToLower(string(id))
	last := path.Ext(name)
	if load := s.kinds[path.Ext(strings.TrimSuffix(name, last))+last]; load != nil {
		return load
	}
	return s.kinds[last]
}

// Loading is the work of one [Server.Preload].
type Loading struct {
	ids        []ID
	errs       []error
	next, done atomic.Int64
	cancelled  atomic.Bool
	finished   chan struct{}
}

// Progress returns how many files are loaded or have failed, and how many
// there are.
func (l *Loading) Progress() (done, total int) { return int(l.done.Load()), len(l.ids) }

// Wait returns once all files are done, with the errors of those that failed.
func (l *Loading) Wait() error {
	<-l.finished
	return errors.Join(l.errs...)
}

// Preload starts to load files into the cache on other goroutines. A folder or
// zip pack stands for all the files in and below it that have a kind. Any other
// file without a kind only has to exist.
func (s *Server) Preload(ids ...ID) *Loading {
	l := &Loading{finished: make(chan struct{})}
	for _, id := range ids {
		l.ids = s.expand(l.ids, id)
	}
	l.errs = make([]error, len(l.ids))
	s.mu.Lock()
	s.loadings[l] = true
	s.mu.Unlock()
	go func() {
		var workers sync.WaitGroup
		for range min(max(runtime.GOMAXPROCS(0)-1, 1), len(l.ids)) { // one CPU is left to the frames
			workers.Go(func() { s.work(l) })
		}
		workers.Wait()
		s.mu.Lock()
		delete(s.loadings, l)
		s.mu.Unlock()
		close(l.finished)
	}()
	return l
}

func (s *Server) expand(ids []ID, id ID) []ID {
	if s.kind(id) != nil {
		return append(ids, id)
	}
	names, err := s.List(id)
	if err != nil {
		return append(ids, id)
	}
	assign, folder := id.split()
	for _, name := range names {
		child := ID(assign + ":" + path.Join(folder, name))
		switch folder := strings.HasSuffix(name, "/"); {
		case strings.HasPrefix(name, "."): // version control's and editors' own files
		case strings.Contains(name, `\`): // no ID leads to it
		case folder:
			ids = s.expand(ids, child)
		case s.kind(child) != nil:
			ids = append(ids, child)
		}
	}
	return ids
}

func (s *Server) work(l *Loading) {
	for i := l.next.Add(1) - 1; i < int64(len(l.ids)); i = l.next.Add(1) - 1 {
		switch load := s.kind(l.ids[i]); {
		case l.cancelled.Load():
			l.errs[i] = s.about(l.ids[i], errors.New("the server was closed first"))
		case load != nil:
			l.errs[i] = load(l.ids[i])
		default:
			l.errs[i] = s.Exists(l.ids[i])
		}
		l.done.Add(1)
	}
}

func (s *Server) underWay() []*Loading {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.loadings))
}
