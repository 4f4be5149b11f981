// Package asset finds a game's files by short names and caches what is made
// from them.
//
// A name such as "meshes:fox.glb" starts with an assign, which stands for a
// folder, a zip pack, an embedded file system or another name. A name without
// one is in "home:", the game's own folder. No name reaches a file outside the
// assigned folders.
//
//	To                            use
//	say where files are           Server.AssignDir, Server.AssignFS, Server.AssignAlias
//	read and write bytes          Server.Read, Server.Write, Server.Remove, Server.List
//	read a large file in parts    Server.Open, LoadReader
//	make a thing of a file, once  Load, LoadFile
//	load ahead                    Server.AddKind, Server.Preload
//	follow changes to files       Server.Watch, Server.Refresh, Server.Generation, Server.Follow
//	give memory back              Server.Unload, Server.AddHolder, OnRelease
//
// In a game, the plugin of package files does the watching and calls
// [Server.Update].
package asset

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
)

// MaxFileSize is the size in bytes of the largest file or zip pack, and of the
// largest file that a pack unpacks to.
const MaxFileSize = 1 << 30

const (
	longestName = 4096
	// mostRemembered bounds what is kept about mistaken names.
	mostRemembered = 4096
)

// ID names an asset. Components hold it as it is, so it means the same in
// every process, and in snapshots.
type ID string

// Relative returns the ID of a file that id refers to, such as a model's texture.
func (id ID) Relative(reference string) ID {
	if absolute(reference) {
		return ID(reference) // to be refused under its own name
	}
	assign, rest := id.split()
	return ID(assign + ":" + path.Join(path.Dir(slashed(rest)), reference))
}

func (id ID) split() (assign, rest string) {
	if assign, rest, ok := strings.Cut(string(id), ":"); ok && !strings.ContainsAny(assign, `/\`) {
		return assign, rest
	}
	return "home", string(id)
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// absolute reports whether a name starts at the top of a disk, on any system.
func absolute(name string) bool {
	return name != "" && (name[0] == '/' || name[0] == '\\') || len(name) > 1 && name[1] == ':'
}

// Server holds the assigns and the cache. It is safe for concurrent use.
type Server struct {
	generation atomic.Uint64
	unapplied  atomic.Bool // Update has work
	refreshing sync.Mutex

	mu      sync.Mutex // guards the rest, and is never held while a file is read
	assigns map[string]target
	mounts  []*mount // in the order of assigning
	epoch   int      // counts changes to the assigns
	known   map[ID]file
	packs   map[file]*pack
	warn    func(message string)
	warned  map[ID]bool

	cache, failed map[cacheKey]*entry
	reloads       []reload
	dropped       []*entry // gone from the cache, and yet to be released
	releases      map[reflect.Type]func(any)
	holders       []func(keep func(ID))
	kinds         map[string]func(ID) error // by extension
	loadings      map[*Loading]bool
	watcher       *watcher
}

// New returns a server whose "home:" is the working directory. "meshes:",
// "textures:", "anims:", "sounds:", "maps:", "particles:", "scripts:", "gfxlib:"
// and "renderpath:" are the folders of those names in it.
func New() *Server {
	s := &Server{
		assigns: map[string]target{}, known: map[ID]file{}, packs: map[file]*pack{}, warned: map[ID]bool{},
		cache: map[cacheKey]*entry{}, failed: map[cacheKey]*entry{}, releases: map[reflect.Type]func(any){},
		kinds: map[string]func(ID) error{}, loadings: map[*Loading]bool{},
		warn: func(message string) { fmt.Fprintln(os.Stderr, "warning:", message) },
	}
	_ = s.AssignPath("home", ".") // without a working directory there is no home
	for _, name := range []string{"meshes", "textures", "anims", "sounds", "maps", "particles", "scripts", "gfxlib", "renderpath", "gui"} {
		s.assigns[name] = target{alias: ID("home:" + name)}
	}
	return s
}

// OnWarning sets where warnings go, in place of standard error. Any goroutine
// may call the function.
func (s *Server) OnWarning(warn func(message string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.warn = warn
}

func (s *Server) warnf(format string, args ...any) {
	s.mu.Lock()
	warn := s.warn
	s.mu.Unlock()
	warn(fmt.Sprintf(format, args...))
}

// Close ends the watching and preloading, and closes the zip packs. Files can
// still be read afterwards.
func (s *Server) Close() (err error) {
	s.Watch(false)
	for _, l := range s.underWay() {
		l.cancelled.Store(true)
		<-l.finished
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.packs {
		err = errors.Join(err, p.source.Close())
	}
	clear(s.packs)
	return err
}

// Resolve returns the one spelling that every name of id's file shares. The
// file need not exist.
func (s *Server) Resolve(id ID) (ID, error) {
	f, err := s.identify(id)
	if err != nil {
		return "", err
	}
	return s.spell(f), nil
}

// Describe names id's file for a person: by its path on disk, if it has one.
func (s *Server) Describe(id ID) string {
	if l, err := s.locate(id); err == nil && l.files == nil {
		return filepath.Join(l.shown, filepath.FromSlash(l.name))
	}
	return string(id)
}

// Path returns the absolute path that a name stands for, at which nothing need
// be. For a file system that is not a folder, it returns the name within that.
func (s *Server) Path(id ID) (string, error) {
	l, err := s.locate(id)
	switch {
	case err != nil:
		return "", err
	case l.files != nil:
		return l.assign + ":" + l.name, nil
	}
	return l.file().name, nil
}
