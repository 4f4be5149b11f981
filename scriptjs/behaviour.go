package scriptjs

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/loader"
	"github.com/carina-engine/carina/systems"
)

// instance is one entity's behaviour.
type instance struct {
	e      ecs.Entity
	source asset.ID
	saved  []byte // its state, from a restore until it resumes

	node                  *node
	object                *goja.Object
	tick, update, destroy goja.Callable
	inTicks, inFrames     scope

	stopped  bool // it gets no more calls, and its timers are void
	gone     bool // its entity no longer has it
	farewell bool // it is gone, and its destroy hook has yet to run
}

func (in *instance) describe(r *registry.Registry) string {
	if in.node != nil {
		return in.node.String()
	}
	return r.Describe(in.e)
}

// behaviours keeps an instance for each entity that has a Behaviour. Those of
// the simulation start and end only in ticks, and local ones only in frames.
type behaviours struct {
	plugin           *Plugin
	id               ecs.ID
	components       ecs.Map[Behaviour]
	simulated, local group
	of               map[ecs.Entity]*instance
	record           *behaviourStates
}

type group struct {
	query    *ecs.Query
	list     []*instance // in the order they started
	attached int         // how many of them are not gone
	starting []*instance
}

func newBehaviours(p *Plugin) *behaviours {
	w := p.app.World
	b := &behaviours{
		plugin: p, id: ecs.IDOf[Behaviour](w), components: ecs.NewMap[Behaviour](w), of: map[ecs.Entity]*instance{},
		simulated: group{query: ecs.NewQuery(w, ecs.With[Behaviour]())},
		local:     group{query: ecs.NewQuery(w, ecs.With[Behaviour](), ecs.With[ecs.Local]())},
		record:    ecs.Resource[behaviourStates](w),
	}
	b.record.live = b
	ecs.OnRemove(w, func(e ecs.Entity, _ *Behaviour, _ *ecs.Commands) { b.detach(b.of[e]) })
	return b
}

func (b *behaviours) group(local bool) *group {
	if local {
		return &b.local
	}
	return &b.simulated
}

func (b *behaviours) attach(e ecs.Entity, source asset.ID) *instance {
	in, g := &instance{e: e, source: source}, b.group(e.IsLocal())
	in.inTicks, in.inFrames = scope{owner: in, presenting: e.IsLocal()}, scope{owner: in, presenting: true}
	b.of[e], g.list, g.starting = in, append(g.list, in), append(g.starting, in)
	g.attached++
	return in
}

// detach runs no script, since an observer calls it.
func (b *behaviours) detach(in *instance) {
	if in != nil && !in.gone {
		in.farewell = !in.stopped && in.destroy != nil
		in.gone, in.stopped = true, true
		delete(b.of, in.e)
		b.group(in.e.IsLocal()).attached--
	}
}

// retire ends an instance now.
func (b *behaviours) retire(in *instance) {
	if b.detach(in); in == nil || !in.farewell {
		return
	}
	in.farewell = false
	// The hook runs for no owner, so that a timer which it sets still fires.
	rt := b.plugin.rt
	if f := rt.call(&scope{presenting: in.e.IsLocal()}, b.plugin.limits.call, in.destroy, in.object); f != nil {
		f.scope = &in.inTicks
		rt.report(f)
	}
}

// retireTree ends the behaviours of e and its descendants, while their nodes
// can still be used.
func (b *behaviours) retireTree(e ecs.Entity) {
	if len(b.of) == 0 {
		return
	}
	tree := []ecs.Entity{e}
	for i := 0; i < len(tree); i++ {
		tree = slices.AppendSeq(tree, b.plugin.app.World.Children(tree[i]))
	}
	for _, e := range tree {
		b.retire(b.of[e])
	}
}

// retireGone ends the instances whose component was removed or changed.
func (b *behaviours) retireGone(local bool) {
	g := b.group(local)
	if g.attached == len(g.list) {
		return
	}
	for _, in := range g.list {
		if in.gone {
			b.retire(in)
		}
	}
	g.list = slices.DeleteFunc(g.list, func(in *instance) bool { return in.gone && !in.farewell })
}

// stop silences an instance after an error. With kin it silences all of its
// class, each of which would otherwise spend the limit in turn.
func (b *behaviours) stop(in *instance, kin bool) {
	if in.stopped = true; kin {
		for _, other := range slices.Concat(b.simulated.list, b.local.list) {
			if other.source == in.source {
				other.stopped, other.farewell = true, false
			}
		}
	}
}

// settle makes the instances of a group match its components.
func (b *behaviours) settle(local bool) {
	g := b.group(local)
	for _, in := range g.list {
		if c := b.components.Read(in.e); c == nil || c.Source != in.source {
			b.detach(in)
		}
	}
	b.retireGone(local)
	if g.query.Count() != g.attached {
		for c := range g.query.Chunks() {
			for i, component := range b.components.ReadColumn(c) {
				if e := c.Entities()[i]; b.of[e] == nil {
					b.attach(e, component.Source)
				}
			}
		}
	}
	if len(g.starting) > 0 {
		starting := g.starting
		g.starting = nil
		b.start(starting)
	}
}

func (b *behaviours) start(instances []*instance) {
	p := b.plugin
	modules := map[asset.ID]*loader.Module{} // nil after an error
	for _, in := range instances {
		m, tried := modules[in.source]
		if !tried && !in.stopped {
			var err error
			if m, err = p.load(in.source); err != nil {
				p.app.Fail(fmt.Errorf("%w (in the behaviour of %s)", err, in.describe(p.app.Registry)))
			}
			modules[in.source] = m
		}
		if in.stopped = in.stopped || m == nil; in.stopped {
			continue
		}
		rt, limit := p.runtime(), p.limits.call
		if p.app.Systems.Clock().Tick <= 1 {
			limit = p.limits.startUp
		}
		if f := rt.do(&in.inTicks, limit, func() { rt.begin(in, m) }); f != nil {
			rt.report(f)
		}
	}
}

// begin constructs a behaviour, and calls its start or resume.
func (rt *runtime) begin(in *instance, m *loader.Module) {
	construct, ok := goja.AssertConstructor(rt.evaluate(m).ToObject(rt.vm).Get("default"))
	if !ok {
		panic(rt.errorf("a behaviour's module needs a class as its default export, as in: export default class extends Behaviour { ... }"))
	}
	first, saved := "start", in.saved
	if saved != nil {
		// The game that was saved did not draw these numbers.
		defer func(outer *stream) { rt.random.aside = outer }(rt.random.aside)
		first, rt.random.aside = "resume", rt.random.cosmetic
	}
	in.node = rt.nodeOf(in.e)
	object, err := construct(nil, in.node.object)
	rethrow(err)
	put(object, "node", in.node.object)
	if saved != nil {
		put(object, "state", rt.decodeState(saved))
	} else if absent(object.Get("state")) {
		put(object, "state", rt.vm.NewObject())
	}
	hook := func(name string) goja.Callable {
		v := object.Get(name)
		fn, ok := goja.AssertFunction(v)
		if !ok && !absent(v) {
			panic(rt.errorf("a behaviour's %s must be a method, not %s", name, rt.brief(v)))
		}
		return fn
	}
	in.object, in.saved, in.tick, in.update, in.destroy = object, nil, hook("tick"), hook("update"), hook("destroy")
	if fn := hook(first); fn != nil && !in.stopped {
		_, err = fn(object)
		rethrow(err)
	}
}

func (b *behaviours) tick(systems.Tick) {
	if b.settle(false); len(b.of) == 0 || b.plugin.rt == nil {
		return
	}
	rt := b.plugin.rt
	args := []goja.Value{rt.vm.ToValue(rt.tickLength())}
	for _, list := range [...][]*instance{b.simulated.list, b.local.list} {
		for _, in := range list {
			b.call(in, &in.inTicks, in.tick, args)
		}
	}
}

func (b *behaviours) update(t systems.Tick) {
	if b.settle(true); len(b.of) == 0 || b.plugin.rt == nil {
		return
	}
	args := []goja.Value{b.plugin.rt.vm.ToValue(float64(t.Dt))}
	for _, list := range [...][]*instance{b.simulated.list, b.local.list} {
		for _, in := range list {
			b.call(in, &in.inFrames, in.update, args)
		}
	}
}

func (b *behaviours) call(in *instance, s *scope, hook goja.Callable, args []goja.Value) {
	if rt := b.plugin.rt; hook != nil && !in.stopped {
		if f := rt.call(s, b.plugin.limits.call, hook, in.object, args...); f != nil {
			rt.report(f)
		}
	}
}
