package scriptjs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/internal/inside/registryx"
)

// declaration is an object or a component that top-level code asked for.
type declaration struct {
	by          *evaluation
	node        *node
	class       string
	made        bool // it was not there before
	shared, own []stamp
	result      goja.Value // of a registered function
	place       string     // the path that such a function was given for its object
}

// addition is a component of an entity.
type addition struct {
	e         ecs.Entity
	component string
}

func (rt *runtime) installReloading() {
	rt.reloads = reloads{
		named: map[string]*declaration{}, added: map[addition][]*declaration{},
		sites: map[asset.ID][]*site{}, components: map[string]*definition{}, edited: map[*node]bool{},
	}
	if p := rt.plugin; p.settleRules == nil {
		p.settleRules = registryx.TrackAuthors(rt.registry, p.author)
	}
	plain, _ := rt.prototypes.node.Get("add").Export().(native)
	rt.define(rt.prototypes.node, "add", func(call goja.FunctionCall) goja.Value {
		if n, ok := handlerOf(call.This).(*node); ok && rt.declaring() {
			return rt.declareAdd(n, call)
		}
		return plain(call)
	})
}

// declaring reports whether the running code is a module's top level.
func (rt *runtime) declaring() bool {
	ev := rt.scope.module
	return rt.scope.top && !rt.presenting() && !ev.retired && (ev.running || ev.source.Awaits && !ev.finished)
}

// claim makes the running module the owner of an earlier declaration.
func (rt *runtime) claim(d *declaration) {
	if a := rt.reloads.attempt; a != nil {
		a.claimed = append(a.claimed, claim{d, d.by})
	}
	d.by = rt.scope.module
}

func (rt *runtime) declared(made goja.Value, class string, w written, shared []stamp) *declaration {
	n, _ := handlerOf(made).(*node)
	d := &declaration{by: rt.scope.module, node: n, class: class, made: true}
	rt.stampAll(d, w, shared)
	return d
}

func (rt *runtime) redeclare(d *declaration, w written, shared []stamp) goja.Value {
	rt.claim(d)
	rt.ask(func() error { return rt.applyEdits(d, w, shared) })
	return d.node.object
}

func (rt *runtime) declareCreate(call goja.FunctionCall) goja.Value {
	if !rt.declaring() || !goja.IsString(call.Argument(0)) || !goja.IsString(call.Argument(1)) {
		return rt.create(call)
	}
	class, at := call.Argument(0).String(), call.Argument(1).String()
	w, d := written{own: rt.properties(call.Argument(2), at)}, rt.reloads.named[at]
	e, there := rt.registry.Lookup(at)
	if d != nil && there && !d.node.alive() { // a load has brought another in its place
		d.node = rt.nodeOf(e)
	}
	switch {
	case d == nil || !d.node.alive():
	case !d.by.retired:
		return rt.create(call)
	case d.class == class:
		return rt.redeclare(d, w, nil)
	case d.made:
		rt.destroyNode(d.node)
		there = false
	}
	was := ""
	if there {
		was = rt.registry.ClassOf(e).Name
	}
	fresh := rt.declared(rt.create(call), class, w, nil)
	fresh.made = was != rt.registry.ClassOf(fresh.node.e).Name
	rt.reloads.named[at] = rt.inPlaceOf(d, fresh)
	return fresh.node.object
}

// inPlaceOf keeps an earlier declaration's record for a new one, so that a
// failed reload leaves the old code its object.
func (rt *runtime) inPlaceOf(old, fresh *declaration) *declaration {
	if old == nil {
		return fresh
	}
	rt.claim(old)
	*old = *fresh
	return old
}

func (rt *runtime) declareAdd(n *node, call goja.FunctionCall) goja.Value {
	t := n.componentType(call, "add(component, properties?)")
	key := addition{n.entity(), t.Name}
	w, list := written{component: t.Name, own: rt.properties(call.Argument(1), n.String()+"."+t.Name)}, rt.reloads.added[key]
	if i := slices.IndexFunc(list, func(d *declaration) bool { return d.by.retired && d.node == n }); i >= 0 {
		return rt.redeclare(list[i], w, nil)
	}
	had := rt.world.Has(key.e, t.ID)
	d := rt.declared(n.add(call), "", w, nil)
	if d.made = !had; len(list) < mostAdditions {
		rt.reloads.added[key] = append(list, d)
	}
	return n.object
}

// mostAdditions keeps a top-level loop that adds and awaits from growing for ever.
const mostAdditions = 16

func (rt *runtime) destroyNode(n *node) {
	rt.destroy(goja.FunctionCall{Arguments: []goja.Value{n.object}})
}

// author is an evaluation, as the registry knows it.
type author struct {
	rt *runtime
	ev *evaluation
}

// author returns the top-level code that is running, or nil.
func (p *Plugin) author() inside.Author {
	if rt := p.rt; rt != nil && rt.scope.module != nil && (rt.scope.top || rt.scope.module.running) {
		return author{rt, rt.scope.module}
	}
	return nil
}

// Withdrawn implements [inside.Author].
func (a author) Withdrawn() bool { return a.ev.rejected || a.rt.superseded(a.ev) }

// superseded reports retired code whose successor has said all that it will. A module
// that still awaits may yet ask again for what the old one did.
func (rt *runtime) superseded(ev *evaluation) bool {
	if !ev.retired {
		return false
	}
	current := rt.modules[rt.plugin.loader.Loaded(ev.id)]
	return current == nil || current.finished
}

// dropUndeclared removes what only retired code asked for.
func (rt *runtime) dropUndeclared() {
	r := &rt.reloads
	dropped := func(d *declaration) bool { return rt.superseded(d.by) }
	var doomed []*node
	kept := map[ecs.Entity]bool{} // all that is above something declared
	sift := func(d *declaration) bool {
		if !dropped(d) {
			for e := rt.world.Parent(d.node.e); d.node.alive() && !e.IsZero() && !kept[e]; e = rt.world.Parent(e) {
				kept[e] = true
			}
		} else if d.made {
			doomed = append(doomed, d.node)
		}
		return dropped(d)
	}
	for _, at := range slices.Sorted(maps.Keys(r.named)) {
		if sift(r.named[at]) {
			delete(r.named, at)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(r.sites)) {
		r.sites[id] = slices.DeleteFunc(r.sites[id], func(s *site) bool {
			s.list = slices.DeleteFunc(s.list, sift)
			return len(s.list) == 0
		})
	}
	var bare []addition
	for key, list := range r.added {
		made := slices.ContainsFunc(list, func(d *declaration) bool { return d.made && d.node.alive() })
		if list = slices.DeleteFunc(list, dropped); len(list) > 0 {
			r.added[key], list[0].made = list, made
			continue
		}
		if delete(r.added, key); made {
			bare = append(bare, key)
		}
	}
	for _, n := range doomed {
		if n.alive() && !kept[n.e] {
			rt.destroyNode(n)
		}
	}
	slices.SortFunc(bare, func(a, b addition) int {
		return cmp.Or(cmp.Compare(a.component, b.component), cmp.Compare(a.e.String(), b.e.String()))
	})
	for _, key := range bare {
		_, _ = rt.registry.Remove(key.e, key.component) // its entity may be gone, or need it
	}
}
