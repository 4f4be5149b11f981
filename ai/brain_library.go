package ai

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ai/internal/tree"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
)

// leafKind is the definition of a leaf.
type leafKind struct {
	tree.Signature
	run       func(*Leaf) Outcome
	interrupt func(*Leaf)            // may be nil
	lasting   bool                   // it takes time, so it is no test
	check     func(*tree.Call) error // further to the signature; may be nil
	owner     ender                  // nil, or the script's function
}

// ender is a script's function, which ends when its module is reloaded.
type ender interface{ Ended() bool }

func (k *leafKind) ended() bool { return k.owner != nil && k.owner.Ended() }

// keptDefinitions is how many of one leaf's are kept. A reload that fails brings
// the one before it back.
const keptDefinitions = 4

// boundTree is a program with its leaves. With an error it has none of those,
// and may have no program.
type boundTree struct {
	id       asset.ID
	program  *tree.Program
	leaves   []*leafKind // by Call.Index
	err      error
	reported bool
}

// treeLibrary keeps the trees and leaves that a game has defined.
type treeLibrary struct {
	app     *app.App
	defined map[asset.ID]*tree.Program
	leaves  map[string][]*leafKind // the last is in force
	scripts []*leafKind            // those that can end

	generation uint64 // of the assets
	bound      map[asset.ID]*boundTree
	latest     *boundTree
	// good has the last two programs of each tree that had no mistake, newest
	// first. Brains that have not thought since an edit still fit the older.
	good map[asset.ID][2]*tree.Program
}

func newTreeLibrary(a *app.App) *treeLibrary {
	return &treeLibrary{
		app: a, defined: map[asset.ID]*tree.Program{}, leaves: map[string][]*leafKind{},
		bound: map[asset.ID]*boundTree{}, good: map[asset.ID][2]*tree.Program{},
	}
}

func isTreeFile(id asset.ID) bool { return strings.HasSuffix(strings.ToLower(string(id)), ".toml") }

// treeKey names a defined tree among the registry's declarations.
type treeKey string

// defineTree takes the results of a compiler.
func (l *treeLibrary) defineTree(name string, program *tree.Program, err error) error {
	if name == "" || isTreeFile(asset.ID(name)) {
		return errors.New(`a tree needs a name, and one that does not end in ".toml"`)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	id := asset.ID(name)
	old := l.defined[id]
	l.defined[id] = program
	l.app.Registry.Declare(treeKey(name), func() {
		if l.defined[id] = old; old == nil {
			delete(l.defined, id)
		}
		l.renew()
	})
	l.renew()
	return nil
}

func (l *treeLibrary) defineLeaf(signature string, k leafKind) (err error) {
	if k.Signature, err = tree.ParseSignature(signature); err != nil {
		return err
	}
	l.dropEnded()
	kinds := l.leaves[k.Name]
	if len(kinds) == keptDefinitions {
		// The first stays, since it may be the engine's.
		l.scripts = slices.DeleteFunc(l.scripts, func(other *leafKind) bool { return other == kinds[1] })
		kinds = slices.Delete(kinds, 1, 2)
	}
	if l.leaves[k.Name] = append(kinds, &k); k.owner != nil {
		l.scripts = append(l.scripts, &k)
	}
	l.renew()
	return nil
}

// dropEnded forgets the leaves of scripts that are gone.
func (l *treeLibrary) dropEnded() {
	if !slices.ContainsFunc(l.scripts, (*leafKind).ended) {
		return
	}
	for _, k := range l.scripts {
		l.leaves[k.Name] = slices.DeleteFunc(l.leaves[k.Name], (*leafKind).ended)
	}
	l.scripts = slices.DeleteFunc(l.scripts, (*leafKind).ended)
	l.renew()
}

// refresh notices reloaded files.
func (l *treeLibrary) refresh() {
	if now := l.app.Assets.Generation(); now != l.generation {
		l.generation = now
		l.renew()
	}
}

func (l *treeLibrary) renew() {
	clear(l.bound)
	l.latest = nil
}

func (l *treeLibrary) program(id asset.ID) (*tree.Program, error) {
	if isTreeFile(id) {
		return asset.Load(l.app.Assets, id, tree.Parse)
	} else if program := l.defined[id]; program != nil {
		return program, nil
	}
	var known []string
	for _, name := range slices.Sorted(maps.Keys(l.defined)) {
		known = append(known, string(name))
	}
	return nil, tree.Unknown(`a file's name would end in ".toml", and no tree is defined as`, string(id), known)
}

// tree never returns nil. An edit that names a wrong leaf leaves the tree as it was.
func (l *treeLibrary) tree(id asset.ID) *boundTree {
	if l.latest != nil && l.latest.id == id {
		return l.latest
	} else if l.latest = l.bound[id]; l.latest != nil {
		return l.latest
	}
	t := &boundTree{id: id}
	if t.program, t.err = l.program(id); t.err == nil {
		t = l.bind(id, t.program)
	}
	if good := l.good[id]; t.err == nil && good[0] != t.program {
		l.good[id] = [2]*tree.Program{t.program, good[0]}
	} else if t.err != nil && good[0] != nil {
		if old := l.bind(id, good[0]); old.err == nil {
			l.app.Log.Warn(t.err.Error() + "; the tree stays as it was")
			t = old
		}
	}
	l.bound[id], l.latest = t, t
	return t
}

// fitting returns a tree that a state can run on, if that is still known.
func (l *treeLibrary) fitting(s *brainState) *boundTree {
	if s.Tree == "" {
		return nil
	} else if t := l.tree(s.Tree); t.err == nil && s.Run.Fits(t.program) {
		return t
	}
	for _, program := range l.good[s.Tree] {
		if program != nil && s.Run.Fits(program) {
			t := &boundTree{id: s.Tree, program: program}
			for _, c := range program.Calls {
				k, _ := l.leafFor(c) // one that is gone cannot be interrupted
				t.leaves = append(t.leaves, k)
			}
			return t
		}
	}
	return nil
}

func (l *treeLibrary) bind(id asset.ID, program *tree.Program) *boundTree {
	leaves := make([]*leafKind, len(program.Calls))
	for i, c := range program.Calls {
		var err error
		if leaves[i], err = l.leafFor(c); err != nil {
			return &boundTree{id: id, program: program, err: fmt.Errorf("%s: %w", id, program.Blame(c, err))}
		}
	}
	return &boundTree{id: id, program: program, leaves: leaves}
}

func (l *treeLibrary) leafFor(c *tree.Call) (*leafKind, error) {
	kinds, known := l.leaves[c.Name]
	if !known {
		return nil, tree.Unknown("there is no leaf", c.Name, slices.Sorted(maps.Keys(l.leaves)))
	} else if len(kinds) == 0 {
		return nil, fmt.Errorf("the leaf %q has ended: its script was stopped, or no longer defines it", c.Name)
	}
	k := kinds[len(kinds)-1]
	err := k.Check(c)
	if err == nil && k.lasting && c.Test {
		err = fmt.Errorf("%s takes time, so it cannot be in a condition", c.Name)
	} else if err == nil && k.check != nil {
		err = k.check(c)
	}
	if err != nil {
		return nil, err
	}
	return k, nil
}
