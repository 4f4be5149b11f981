package scriptjs

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

// instance is one entity's behaviour.
type instance struct {
	// What each tick reads comes first, to share a cache line.
	hooks  [2]native // tick and update
	object *goja.Object

	stopped  bool // it gets no more calls, and its timers are void
	dark     bool // the same, but only for frames, whose errors must not reach the simulation
	gone     bool // its entity no longer has it
	farewell bool // it is gone, and its destroy hook has yet to run
	begun    bool // it was constructed, or that was tried
	starting bool // its start hook has not returned

	inTicks, inFrames scope
	e                 ecs.Entity
	class             *class
	source            asset.ID
	constructor       *goja.Object // of object
	life              uint32       // counts the objects that hot reload has replaced
	saved             []byte       // its state, from a restore until it resumes
	node              *node
	destroy, signal   goja.Callable
	props             *propsView
	timers            []*timer // those that name a method
	handle            *goja.Object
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
	// leaving holds those that have ended just before their component goes,
	// and so must not start again.
	leaving  map[ecs.Entity]*instance
	classes  []*class    // by source
	reached  [2]asset.ID // the last class of each hook's round so far
	building construction
	asleep   bool // a restore has brought some that have yet to resume
	record   *behaviourStates
	lineage  lineage
	batch    batch
}

type group struct {
	query    *ecs.Query
	seen     ecs.Version
	list     []*instance // in the order they started
	attached int         // how many of them are not gone
}

func newBehaviours(p *Plugin) *behaviours {
	w := p.app.World
	b := &behaviours{
		plugin: p, id: ecs.IDOf[Behaviour](w), components: ecs.NewMap[Behaviour](w),
		of: map[ecs.Entity]*instance{}, leaving: map[ecs.Entity]*instance{},
		simulated: group{query: ecs.NewQuery(w, ecs.Watch[Behaviour]())},
		local:     group{query: ecs.NewQuery(w, ecs.Watch[Behaviour](), ecs.With[ecs.Local]())},
		record:    ecs.Resource[behaviourStates](w),
	}
	b.record.live = b
	ecs.OnRemove(w, func(e ecs.Entity, _ *Behaviour, _ *ecs.Commands) {
		b.detach(b.of[e])
		delete(b.leaving, e)
	})
	b.register()
	registryx.Tap(p.app.Registry, b.components.Has, b.deliver)
	// Before anything else in a tick can look for them or send them a signal.
	p.app.Systems.Add(systems.TickInput, "scriptjs.resume", func(systems.Tick) { b.wake() })
	return b
}

func (b *behaviours) group(local bool) *group {
	if local {
		return &b.local
	}
	return &b.simulated
}

func (b *behaviours) attach(e ecs.Entity, source asset.ID) *instance {
	in := b.enlist(e, source)
	b.of[e] = in
	b.group(e.IsLocal()).attached++
	return in
}

func (b *behaviours) enlist(e ecs.Entity, source asset.ID) *instance {
	in, g := &instance{e: e, source: source, class: b.classOf(source)}, b.group(e.IsLocal())
	in.inTicks, in.inFrames = scope{owner: in, presenting: e.IsLocal()}, scope{owner: in, presenting: true}
	list := in.class.list(e.IsLocal())
	g.list, *list = append(g.list, in), append(*list, in)
	return in
}

// detach runs no script, since an observer calls it.
func (b *behaviours) detach(in *instance) {
	if in != nil && !in.gone {
		in.farewell = !in.stopped && (in.destroy != nil || in.saved != nil)
		in.gone, in.stopped = true, true
		delete(b.of, in.e)
		b.group(in.e.IsLocal()).attached--
	}
}

// retire ends an instance now, before its component goes.
func (b *behaviours) retire(in *instance) {
	if in != nil {
		b.leaving[in.e] = in
		b.end(in)
	}
}

func (b *behaviours) end(in *instance) {
	if in.saved != nil && (!in.stopped || in.farewell) {
		b.begin(in) // its destroy hook needs its state
	}
	if b.detach(in); !in.farewell {
		return
	}
	if in.farewell = false; in.destroy == nil {
		return
	}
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
			b.end(in)
		}
	}
	done := func(in *instance) bool { return in.gone && !in.farewell }
	g.list = slices.DeleteFunc(g.list, done)
	for _, c := range b.classes {
		*c.list(local) = slices.DeleteFunc(*c.list(local), done)
	}
}

// stop silences an instance after an error. With kin it silences all of its
// class, each of which would otherwise spend the limit in turn.
func (b *behaviours) stop(in *instance, kin, inFrame bool) {
	all := []*instance{in}
	if kin {
		all = slices.Concat(all, in.class.simulated, in.class.local)
	}
	for _, other := range all {
		if inFrame && !other.e.IsLocal() {
			other.dark = true
		} else {
			other.stopped, other.farewell = true, other.farewell && !kin
		}
	}
}

// settle makes the instances of a group match its components.
func (b *behaviours) settle(local bool) {
	g := b.group(local)
	for c := range g.query.Changed(&g.seen) {
		for i, component := range b.components.ReadColumn(c) {
			if in := b.of[c.Entities()[i]]; in != nil && in.source != component.Source {
				b.detach(in)
			}
		}
	}
	if b.retireGone(local); g.query.Count() == g.attached {
		return
	}
	first := len(g.list)
	for c := range g.query.Chunks() {
		for i, component := range b.components.ReadColumn(c) {
			if e := c.Entities()[i]; b.of[e] == nil {
				delete(b.leaving, e)
				b.attach(e, component.Source)
			}
		}
	}
	b.beginAll(g.list[first:])
}

// beginAll tries a file that does not load only once.
func (b *behaviours) beginAll(instances []*instance) {
	broken := map[asset.ID]bool{}
	for _, in := range instances {
		if broken[in.source] {
			in.begun, in.stopped, in.farewell = true, true, false
		} else {
			broken[in.source] = !b.begin(in)
		}
	}
}

// begin constructs an instance and calls its start or resume, unless that was
// done. It reports false if the module does not load.
func (b *behaviours) begin(in *instance) bool {
	p := b.plugin
	if in.begun || in.stopped && in.saved == nil || in.gone && !in.farewell {
		return true
	}
	in.begun = true
	m, err := p.load(in.source)
	if err != nil {
		in.stopped, in.farewell = true, false
		p.app.Fail(fmt.Errorf("%w (in the behaviour of %s)", err, in.describe(p.app.Registry)))
		return false
	}
	rt, limit := p.runtime(), p.limits.call
	if p.app.Systems.Clock().Tick <= 1 || in.class.constructor == nil && in.saved != nil {
		limit = p.limits.startUp
	}
	// One that had stopped is only constructed so that its state can be read.
	quiet := in.stopped
	if f := rt.do(&in.inTicks, limit, func() { rt.begin(in, m) }); f != nil && !quiet {
		rt.report(f)
	}
	return true
}

// reach returns the instance of e, or nil. It starts one that has yet to start,
// except that a frame cannot do that to the simulation.
func (b *behaviours) reach(e ecs.Entity) *instance {
	in, c := b.of[e], b.components.Read(e)
	if c == nil {
		return nil
	} else if old := b.leaving[e]; old != nil {
		return old
	} else if !e.IsLocal() && b.presenting() || in != nil && in.begun && in.source == c.Source {
		return in
	}
	if source := c.Source; in == nil || in.source != source {
		b.detach(in) // its destroy hook runs by the end of the tick
		in = b.attach(e, source)
	}
	b.begin(in)
	return in
}

// presenting reports whether a frame's script is running.
func (b *behaviours) presenting() bool {
	rt := b.plugin.rt
	return rt != nil && rt.depth > 0 && rt.presenting()
}

// deliver gives a signal to the hook of its node's behaviour.
func (b *behaviours) deliver(e ecs.Entity, signal string, args []any) error {
	if !e.IsLocal() {
		if b.presenting() {
			return nil
		}
		b.wake() // others listen once they have resumed
	}
	in := b.reach(e)
	if in == nil || in.stopped || in.signal == nil {
		return nil
	}
	c := callable{rt: b.plugin.rt, hook: &hook{scope: &in.inTicks, fn: func(_ goja.Value, values ...goja.Value) (goja.Value, error) {
		return in.signal(in.object, values...)
	}}}
	return c.Notify(append([]any{signal}, args...)...)
}
