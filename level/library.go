package level

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/level/internal/scenefile"
	"github.com/carina-engine/carina/registry"
)

// place is a line of a file.
type place struct {
	file string
	line int
}

func (at place) String() string {
	if at.line == 0 {
		return at.file
	}
	return at.file + ":" + strconv.Itoa(at.line)
}

func (at place) errorf(format string, args ...any) error {
	return fmt.Errorf("%v: %w", at, fmt.Errorf(format, args...))
}

// document is a file that has been read.
type document struct {
	name string // for messages
	hash uint64
	root *scenefile.Node
}

// template is a file with its prefabs and overrides worked in.
type template struct {
	*document
	source   asset.ID
	number   int // counts the templates as they are made
	version  uint64
	size     int
	depth    int     // of prefabs within prefabs
	instance *object // its root
	inherits *object // that of the prefab which its root is an instance of, if any
}

// library holds the files as the simulation knows them. One that has been read
// changes only through the journal, and a change is tried on a copy first.
type library struct {
	p         *Plugin
	documents map[asset.ID]*document // by the one spelling of each name
	templates map[asset.ID]*template
	opening   []*document
}

func (p *Plugin) newLibrary(documents map[asset.ID]*document) *library {
	l := &library{p: p, documents: map[asset.ID]*document{}, templates: map[asset.ID]*template{}}
	maps.Copy(l.documents, documents)
	return l
}

// with returns a library in which some files have the given text, and whether
// that replaces another.
func (l *library) with(files []file) (next *library, changed bool, err error) {
	next = l.p.newLibrary(l.documents)
	for _, f := range files {
		id, err := l.p.app.Assets.Resolve(f.ID)
		if err != nil {
			return nil, false, err
		}
		old := l.documents[id]
		if old == nil || old.hash != xxhash.Sum64(f.Text) {
			if next.documents[id], err = l.p.parse(f); err != nil {
				return nil, false, err
			}
			changed = changed || old != nil
		}
	}
	if !changed {
		maps.Copy(next.templates, l.templates)
	}
	return next, changed, nil
}

// parse is safe on any goroutine.
func (p *Plugin) parse(f file) (_ *document, err error) {
	d := &document{name: p.app.Assets.Describe(f.ID), hash: xxhash.Sum64(f.Text)}
	if root, ok := p.parsed.Load(d.hash); ok {
		d.root, _ = root.(*scenefile.Node)
		return d, nil
	}
	d.root, err = scenefile.Parse(f.Text)
	if mistake, ok := errors.AsType[*scenefile.Error](err); ok {
		return nil, place{d.name, mistake.Line}.errorf("%s", mistake.Cause)
	}
	return d, err
}

func (l *library) document(source asset.ID) (*document, error) {
	if source == "" {
		return nil, errors.New("the scene's file name is empty")
	}
	assets := l.p.app.Assets
	id, err := assets.Resolve(source)
	if d := l.documents[id]; d != nil || err != nil {
		return d, err
	}
	text, err := assets.Read(source)
	if err != nil {
		return nil, err
	}
	d, err := l.p.parse(file{source, text})
	if err == nil {
		l.documents[id] = d
	}
	return d, err
}

func (l *library) template(source asset.ID) (*template, error) {
	if t := l.templates[source]; t != nil {
		return t, nil
	}
	d, err := l.document(source)
	if err != nil {
		return nil, err
	}
	if i := slices.Index(l.opening, d); i >= 0 {
		var names []string
		for _, open := range l.opening[i:] {
			names = append(names, open.name)
		}
		return nil, refusal{fmt.Errorf("a scene cannot contain itself: %s → %s", strings.Join(names, " → "), d.name)}
	} else if len(l.opening) >= scenefile.MaxNesting {
		return nil, errTooDeep(l.opening[0])
	}
	l.opening = append(l.opening, d)
	r := resolver{library: l, file: d.name, version: d.hash}
	root, err := r.define(d.root)
	if l.opening = l.opening[:len(l.opening)-1]; err != nil {
		return nil, err
	} else if r.depth >= scenefile.MaxNesting {
		return nil, errTooDeep(d)
	}
	t := &template{document: d, version: r.version, size: r.size, depth: r.depth + 1, instance: root}
	if root.link.Source != "" {
		t.inherits = l.templates[root.link.Source].instance
	}
	root.name, root.link = "", link{source, t.version}
	l.p.made++
	t.source, t.number = source, l.p.made
	l.templates[source], l.p.versions[t.version] = t, t
	l.p.watch(source)
	return t, nil
}

// refusal is an error that names its files, and needs no trail of the prefabs
// that led to it.
type refusal struct{ error }

func errTooDeep(d *document) error {
	return refusal{fmt.Errorf("%s: its prefabs pass the nesting limit of %d", d.name, scenefile.MaxNesting)}
}

func mix(a, b uint64) uint64 {
	return xxhash.Sum64(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, a), b))
}

// templateOf returns what an instance was made from, or the present file if the
// instance came with a saved game and the file has changed since.
func (p *Plugin) templateOf(l link) (*template, error) {
	if t := p.versions[l.Version]; t != nil {
		return t, nil
	}
	return p.library.template(l.Source)
}

// catalog caches what is worked out from the registry and the assets.
type catalog struct {
	generation     uint64
	types, classes int
	doubts         bool // something was unknown, and may be registered later
	blanks         map[string]*object
	shorthands     map[string]map[string]key // by class
	parts          map[string]*object
	stored         map[*registry.Type][]storedMember
}

// sync drops what is out of date, and reports whether it did.
func (p *Plugin) sync() bool {
	generation := p.app.Assets.Generation()
	if k := p.known; k != nil && k.generation == generation && (!k.doubts || k.types == len(p.r.Types()) && k.classes == len(p.r.Classes())) {
		return false
	}
	p.known = &catalog{
		generation: generation, types: len(p.r.Types()), classes: len(p.r.Classes()),
		blanks: map[string]*object{}, shorthands: map[string]map[string]key{}, parts: map[string]*object{},
		stored: map[*registry.Type][]storedMember{},
	}
	clear(p.library.templates)
	return true
}

// blank returns an object of a class with nothing set.
func (p *Plugin) blank(class string) *object {
	o := p.known.blanks[class]
	if o == nil {
		o = &object{class: class}
		if c, err := p.r.Class(class); err == nil {
			o.class = c.Name
		}
		p.known.blanks[class] = o
	}
	return o
}

// shorthand returns the member of a class that a name means.
func (p *Plugin) shorthand(class, name string) (key, bool) {
	members := p.known.shorthands[class]
	if members == nil {
		members = map[string]key{}
		m, _ := p.mould(class)
		for _, t := range slices.Backward(m.Types()) {
			for _, member := range t.Members() {
				for _, name := range append([]string{member.Name}, member.Aliases...) {
					members[name] = key{t.Name, member.Name}
				}
			}
		}
		p.known.shorthands[class] = members
	}
	k, ok := members[name]
	return k, ok
}
