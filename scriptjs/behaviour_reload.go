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
			case in.object == nil || in.starting && in.constructor != c.constructor:
				for _, t := range in.timers {
					t.stopped = t.stopped || in.saved == nil
				}
				in.begun, in.object = false, nil
				rt.revive(in)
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
// A fresh object of each class shows which fields are new or were edited.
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
	var before *goja.Object
	rt.random.aside = newStream("reload")
	_ = rt.vm.Try(func() { before = rt.construct(in, in.constructor) }) // it may need a prop that is gone
	rt.random.aside = newStream("reload")
	fresh := rt.construct(in, in.class.constructor)
	rt.scope, rt.random.aside = &in.inTicks, rt.random.cosmetic
	if hasFunctions(fresh) {
		rt.renew(in)
		return
	}
	fillIn(old.Get("state"), fresh.Get("state"))
	fillIn(old, fresh)
	for _, key := range fresh.Keys() {
		if before != nil && key != "state" && key != "props" && before.Get(key) != nil && rt.inspect(before.Get(key)) != rt.inspect(fresh.Get(key)) {
			put(old, key, fresh.Get(key))
		}
	}
	rethrow(old.SetPrototype(fresh.Prototype()))
	in.dark = false
	rt.bind(in, old)
}

// renew treats a behaviour as a restore would: it gets a new object with the
// old state, loses its closures and resumes.
func (rt *runtime) renew(in *instance) {
	old := in.object
	rt.revive(in)
	fresh := rt.construct(in, in.class.constructor)
	fillIn(old.Get("state"), fresh.Get("state"))
	put(fresh, "state", old.Get("state"))
	rt.bind(in, fresh)
	rt.callHook(in, "resume")
}

// revive ends an instance's closures, and lets it and its other timers run again.
func (rt *runtime) revive(in *instance) {
	in.life++
	in.inTicks.life, in.inFrames.life = in.life, in.life
	in.stopped, in.dark = false, false
	now := rt.app.Systems.Clock().Tick
	for _, t := range in.timers {
		if !t.stopped && !t.queued {
			t.exact = max(t.exact, float64(now))
			t.after(0, now)
			rt.timers.enqueue(t)
		}
	}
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
