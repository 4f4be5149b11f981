package scriptjs

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// reloaded gives each behaviour the class that its module now exports, and
// another chance to one that had stopped. Call it between ticks.
func (b *behaviours) reloaded() {
	p := b.plugin
	for _, c := range slices.Clone(b.classes) {
		instances := slices.DeleteFunc(slices.Concat(c.simulated, c.local), func(in *instance) bool { return in.gone })
		if len(instances) == 0 {
			continue
		}
		m, err := p.load(c.source)
		if err != nil {
			continue // whoever reloads has said why
		}
		rt := p.runtime()
		if f := rt.do(&rt.tickScope, p.limits.startUp, func() { rt.adopt(c, m) }); f != nil {
			rt.report(f.in(m.Name))
			continue
		}
		for _, in := range instances {
			switch {
			case in.gone:
			case in.object == nil:
				in.begun, in.stopped, in.dark = false, false, false
				b.begin(in)
			case in.constructor != c.constructor:
				if f := rt.do(&in.inTicks, p.limits.call, func() { rt.swap(in) }); f != nil {
					rt.report(f)
				}
			}
		}
	}
}

// swap keeps the object where it can, since its listeners and awaits hold it.
// A fresh one shows which fields and keys of state are new.
func (rt *runtime) swap(in *instance) {
	defer func(outer *stream) { rt.random.aside = outer }(rt.random.aside)
	rt.random.aside = rt.random.cosmetic
	old := in.object
	if in.stopped || hasPrivateMembers(in.class.constructor) {
		rt.renew(in)
		return
	}
	// What the constructor sets up, the old one has set up already.
	rt.scope = &scope{owner: &instance{e: in.e, source: in.source, class: in.class, stopped: true}, presenting: in.e.IsLocal()}
	fresh := rt.construct(in)
	rt.scope = &in.inTicks
	if hasFunctions(fresh) {
		rt.renew(in)
		return
	}
	fillIn(old.Get("state"), fresh.Get("state"))
	fillIn(old, fresh)
	rethrow(old.SetPrototype(fresh.Prototype()))
	in.dark = false
	rt.bind(in, old)
}

// renew treats a behaviour as a restore would: it gets a new object with the
// old state, loses its closures and resumes.
func (rt *runtime) renew(in *instance) {
	old := in.object
	in.life++
	in.inTicks.life, in.inFrames.life = in.life, in.life
	in.stopped, in.dark = false, false
	fresh := rt.construct(in)
	fillIn(old.Get("state"), fresh.Get("state"))
	put(fresh, "state", old.Get("state"))
	rt.bind(in, fresh)
	rt.callHook(in, "resume")
}

// hasPrivateMembers reports whether a class has what an older object cannot gain.
func hasPrivateMembers(constructor *goja.Object) bool {
	for c := constructor; c != nil; c = c.Prototype() {
		if _, ok := goja.AssertConstructor(c); ok && strings.Contains(c.String(), ".#") {
			return true
		}
	}
	return false
}

// hasFunctions reports whether an object has code that no prototype replaces.
func hasFunctions(object *goja.Object) bool {
	return slices.ContainsFunc(object.Keys(), func(name string) bool {
		_, ok := goja.AssertFunction(object.Get(name))
		return ok
	})
}

// fillIn gives an object the properties of another that it lacks.
func fillIn(into, from goja.Value) {
	a, isObject := into.(*goja.Object)
	b, ok := from.(*goja.Object)
	if isObject && ok && handlerOf(a) == nil && !isList(a) {
		for _, key := range b.Keys() {
			if a.Get(key) == nil {
				put(a, key, b.Get(key))
			}
		}
	}
}
