package scriptjs

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/compile"
	"github.com/carina-engine/carina/systems"
)

// mostSystemErrors is how many entities may throw before a system gives up the
// rest of its tick.
const mostSystemErrors = 16

// scriptSystems is what the systems of one interpreter share.
type scriptSystems struct {
	all      []*scriptSystem
	compiler *compile.Compiler
	running  *scope // of the one that is being interpreted
	machines machines
}

// scriptSystem calls a function for each entity that has some components.
type scriptSystem struct {
	*hook
	rt        *runtime
	name      string
	function  *goja.Object
	body      native
	wantsNode bool
	forgets   bool // it keeps no view, so its calls need none of their own
	types     []*registry.Type
	query     *ecs.Query

	entities []ecs.Entity // a copy, since the function may move rows
	next     int
	revision uint64

	compiled compiledSystem
}

func (rt *runtime) system(call goja.FunctionCall) goja.Value {
	const signature = "system(name, components, callback)"
	s := &scriptSystem{rt: rt, name: rt.text(call.Argument(0), signature, "name")}
	where := fmt.Sprintf("system %q", s.name)
	names, ok := rt.items(call.Argument(1))
	if !ok {
		panic(rt.errorf("%s: expected a list of components' names, got %s", where, rt.brief(call.Argument(1))))
	}
	s.types, s.query = rt.selection(names, where)
	s.hook = rt.newHook(call.Argument(2), where, false)
	s.scope.owner = nil
	if s.body, ok = call.Argument(2).Export().(native); !ok {
		panic(rt.errorf("%s: expected a plain function", where))
	}
	// A node outlives the call, so one is made only for a function that takes it.
	s.function = call.Argument(2).ToObject(rt.vm)
	declared := int(s.function.Get("length").ToInteger())
	s.wantsNode = declared == 0 || declared > len(s.types)+1
	s.forgets = rt.systems.compiler.Forgets(s.function, len(s.types), s.lanes)
	rt.ask(func() error {
		if rt.app.Systems.Has("script." + s.name) {
			return fmt.Errorf("%s exists already; choose another name", where)
		}
		rt.app.Systems.Add(systems.TickGame, "script."+s.name, s.run)
		rt.systems.all = append(rt.systems.all, s)
		return nil
	})
	return nil
}

func (s *scriptSystem) run(systems.Tick) {
	if s.stopped || s.query.Count() == 0 || s.runCompiled() {
		return
	}
	rt := s.rt
	rt.systems.running = s.scope
	defer func() { rt.systems.running = nil }()
	s.entities, s.next, s.revision = s.entities[:0], 0, s.query.Revision()
	for c := range s.query.Chunks() {
		s.entities = append(s.entities, c.Entities()...)
	}
	for errors := 0; !s.stopped && s.next < len(s.entities) && errors < mostSystemErrors; errors++ {
		rt.origin = s.origin
		if f := rt.do(s.scope, rt.plugin.limits.call, s.visit); f != nil {
			s.stopped = f.runaway
			f.subject = fmt.Sprintf("system %q, on %s", s.name, rt.registry.Describe(s.entities[max(s.next, 1)-1]))
			rt.report(f.in(s.origin))
		}
	}
}

// visit goes on from the entity after the last one that threw.
func (s *scriptSystem) visit() {
	rt, n := s.rt, len(s.types)
	args, views := make([]goja.Value, n+1, n+2), make([]*view, n)
	if args[n] = rt.vm.ToValue(rt.tickLength()); s.wantsNode {
		args = args[:n+2]
	}
	for s.next < len(s.entities) {
		e := s.entities[s.next]
		s.next++
		if s.query.Revision() != s.revision && !s.matches(e) {
			continue
		}
		of := reference{e: e, restores: rt.restores}
		if s.wantsNode {
			of.node = rt.nodeOf(e)
			args[n+1] = of.node.object
		}
		for i, t := range s.types {
			if views[i] != nil {
				views[i].moveTo(of)
			} else if args[i] = rt.newView(of, t); s.forgets {
				views[i], _ = args[i].Export().(*view)
			}
		}
		rt.watchdog.Lap()
		s.body(goja.FunctionCall{This: goja.Undefined(), Arguments: args})
	}
}

func (s *scriptSystem) lanes(view int, name string) (lanes []string, isField bool) {
	m, err := s.types[view].Member(name)
	if err != nil || m.Kind != registry.Field || inherited(name) {
		return nil, false
	}
	return registryx.Lanes(m), true
}

// moveTo points a view, and the vectors that it has handed out, at another entity.
func (v *view) moveTo(of reference) {
	v.reference = of
	for _, kept := range v.views {
		v.rt.asVector(kept.object).of = of
	}
}

// removeSystem takes out a system that a script declared.
func (rt *runtime) removeSystem(name string) {
	rt.app.Systems.Remove("script." + name)
	rt.systems.all = slices.DeleteFunc(rt.systems.all, func(s *scriptSystem) bool { return s.name == name })
}
