package anim

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/suggest"
)

// library keeps the graphs, and a binding for each rig that one is used with.
type library struct {
	app     *app.App
	finder  *rig.Finder[ecs.Entity]
	none    *plan
	defined map[asset.ID]*plan

	// edition grows when the bindings are to be made again.
	edition, generation uint64

	mutex    sync.Mutex
	bindings map[pairing]*binding
	fitted   map[fitting]*plan // the last that had no mistake
}

// fitting is a pairing that keeps no model in memory.
type fitting struct {
	model string
	graph asset.ID
}

type pairing struct {
	rig   *rig.Rig
	graph asset.ID
}

func newLibrary(a *app.App, finder *rig.Finder[ecs.Entity]) *library {
	l := &library{app: a, finder: finder, defined: map[asset.ID]*plan{}, edition: 1, bindings: map[pairing]*binding{}, fitted: map[fitting]*plan{}}
	l.none, _ = newPlan(Graph{}) // which has no mistake
	return l
}

func isFile(graph asset.ID) bool { return strings.HasSuffix(strings.ToLower(string(graph)), ".toml") }

// Define gives a graph a name, for [Animator.Graph]. Like a file, it is part of the
// game and not of a save. Defining a name again is like reloading a file: characters
// keep their states and parameters by name.
func (p *Plugin) Define(name string, g Graph) error {
	if name == "" || isFile(asset.ID(name)) {
		return errors.New(`a graph needs a name, and one that does not end in ".toml"`)
	}
	made, err := newPlan(g)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	p.library.defined[asset.ID(name)] = made
	p.library.renew()
	return nil
}

// refresh notices reloaded files. No worker may be running.
func (l *library) refresh() {
	if now := l.app.Assets.Generation(); now != l.generation {
		l.generation = now
		l.renew()
	}
}

func (l *library) renew() {
	l.edition++
	clear(l.bindings)
}

func (l *library) plan(graph asset.ID) (*plan, error) {
	switch {
	case graph == "":
		return l.none, nil
	case isFile(graph):
		return asset.Load(l.app.Assets, graph, parsePlan)
	case l.defined[graph] != nil:
		return l.defined[graph], nil
	}
	var known []string
	for _, name := range slices.Sorted(maps.Keys(l.defined)) {
		known = append(known, string(name))
	}
	return nil, fmt.Errorf(`no graph is defined as %q, and a file's name would end in ".toml"; those defined are %q%s`, graph, known, suggest.Hint(string(graph), known))
}

// bind is safe on any worker. Its result is never nil, but may hold an error.
func (l *library) bind(r *rig.Rig, graph asset.ID) *binding {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	key := pairing{r, graph}
	if b := l.bindings[key]; b != nil {
		return b
	}
	var b *binding
	if made, err := l.plan(graph); err == nil {
		b = l.newBinding(r, graph, made)
	} else {
		b = l.newBinding(r, graph, l.none)
		b.err = err
	}
	if fit := (fitting{r.Source, graph}); b.err == nil {
		l.fitted[fit] = b.plan
	} else if last := l.fitted[fit]; last != nil {
		if old := l.newBinding(r, graph, last); old.err == nil {
			l.app.Log.Warn(b.err.Error() + "; the graph stays as it was")
			b = old
		}
	}
	l.bindings[key] = b
	return b
}
