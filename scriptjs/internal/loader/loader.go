// Package loader turns a game's JavaScript, TypeScript and JSON files into
// programs for goja, which knows neither modules nor types.
//
// Each file becomes a function of its own, so that a module which several entry
// points import still runs only once.
package loader

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/text/encoding/unicode"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

// Engine is the name of the module that the engine supplies.
const Engine = "carina"

var syntaxes = map[string]api.Loader{
	".js": api.LoaderJS, ".mjs": api.LoaderJS, ".ts": api.LoaderTS, ".mts": api.LoaderTS, ".json": api.LoaderJSON,
}

// Module is one file. Its Program evaluates to a function of require, module
// and exports, as in CommonJS.
type Module struct {
	ID      asset.ID
	Name    string // for messages
	Program *goja.Program
	Imports map[string]*Module // by the text in the import statement
	Static  []*Module          // of its import statements, in order
	// Awaits reports a top-level await, which makes the function async. Async
	// is also true of the modules that import such a one.
	Awaits, Async bool

	source string
	syntax api.Loader
	sum    uint64
	lines  []string
	static map[string]bool // the keys of Imports that are not only given to import()
}

// Loader keeps the modules that have compiled.
type Loader struct {
	assets  *asset.Server
	modules map[asset.ID]*Module
	entries []asset.ID          // the modules that were asked for by name
	seen    map[asset.ID]uint64 // a hash of each file as last read; 0 if that failed
}

// New returns a loader that reads through assets.
func New(assets *asset.Server) *Loader {
	guard.LimitRegexps()
	return &Loader{assets: assets, modules: map[asset.ID]*Module{}, seen: map[asset.ID]uint64{}}
}

// Load compiles a module and all that it imports, and runs none of it. If there
// is anything to compile, it asks engine for the names that Engine exports.
func (l *Loader) Load(id asset.ID, engine func() []string) (*Module, error) {
	if file, err := l.assets.Resolve(id); err == nil && l.modules[file] != nil {
		return l.entered(l.modules[file]), nil
	}
	b := &batch{Loader: l, fresh: map[asset.ID]*Module{}, engine: engine()}
	entry, err := b.read(id)
	if err == nil {
		err = b.link(entry)
	}
	if err == nil {
		err = b.compile(entry)
	}
	if err == nil {
		err = b.settleAwaits()
	}
	if err != nil {
		return nil, err
	}
	for id, m := range b.fresh {
		l.modules[id] = m
	}
	return l.entered(entry), nil
}

func (l *Loader) entered(m *Module) *Module {
	if !slices.Contains(l.entries, m.ID) {
		l.entries = append(l.entries, m.ID)
	}
	return m
}

// batch holds one Load's new modules until all have compiled.
type batch struct {
	*Loader
	mu     sync.Mutex // esbuild calls back on several goroutines
	fresh  map[asset.ID]*Module
	engine []string
}

func (b *batch) module(file asset.ID) *Module {
	if m := b.modules[file]; m != nil {
		return m
	}
	return b.fresh[file]
}

func (b *batch) read(id asset.ID) (*Module, error) {
	file, err := b.assets.Resolve(id)
	if err != nil {
		return nil, err
	}
	if m := b.module(file); m != nil {
		return m, nil
	}
	data, sum, err := b.follow(id)
	if err != nil {
		return nil, err
	}
	m := &Module{ID: file, Name: b.assets.Describe(id), Imports: map[string]*Module{}, syntax: syntaxes[extension(string(file))]}
	if m.sum, m.static = sum, map[string]bool{}; m.syntax == api.LoaderNone {
		return nil, fmt.Errorf("%s: a script's name must end in .js, .ts or .json", m.Name)
	}
	if err := m.decode(data); err != nil {
		return nil, err
	}
	b.fresh[file] = m
	return m, nil
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// maxBrackets keeps esbuild's parser within its stack. It is far above what goja
// compiles, since those in strings and comments count too.
const maxBrackets = 50_000

func (m *Module) decode(data []byte) error {
	if bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF}) {
		// The decoder replaces what it cannot read, and so never fails.
		data, _ = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
	}
	m.source = strings.TrimPrefix(string(data), "\uFEFF")
	lineAt := func(offset int) int { return 1 + strings.Count(m.source[:offset], "\n") }
	brackets := 0
	for i, c := range m.source {
		switch c {
		case '(', '[', '{':
			if brackets++; brackets > maxBrackets {
				return fmt.Errorf("%s:%d: brackets are nested deeper than the limit of %d", m.Name, lineAt(i), maxBrackets)
			}
		case ')', ']', '}':
			brackets = max(0, brackets-1)
		}
		if c == 0 || c == utf8.RuneError && !strings.HasPrefix(m.source[i:], "\uFFFD") {
			return fmt.Errorf("%s:%d: this is not UTF-8 text; save the file as UTF-8", m.Name, lineAt(i))
		}
	}
	if m.syntax == api.LoaderJSON {
		if i := guard.TooDeep(m.source); i >= 0 {
			return fmt.Errorf("%s:%d: the JSON is nested deeper than the limit of %d", m.Name, lineAt(i), guard.MaxNesting)
		}
	}
	if strings.HasPrefix(m.source, "#!") {
		m.source = "//" + m.source[2:] // it would end up inside a function
	}
	return nil
}

// resolve finds the file that an import means, as TypeScript does.
func (b *batch) resolve(from *Module, specifier string) (*Module, error) {
	id := asset.ID(specifier)
	switch {
	case strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../"):
		id = from.ID.Relative(specifier)
	case !strings.Contains(specifier, ":"):
		return nil, fmt.Errorf(`there is no such module; import %q, a file such as "./%s", or one in an assign such as "scripts:%[2]s"`,
			Engine, path.Base(specifier))
	}
	candidates := []asset.ID{id + ".ts", id + ".js", id + "/index.ts", id + "/index.js", id}
	if ext := extension(specifier); ext == ".js" {
		candidates = []asset.ID{id, id[:len(id)-len(ext)] + ".ts"}
	} else if syntaxes[ext] != api.LoaderNone {
		candidates = []asset.ID{id}
	}
	var first error
	for _, candidate := range candidates {
		m, err := b.read(candidate)
		if err == nil || !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return m, err
		}
		if first == nil {
			first = err
		}
	}
	return nil, first
}
