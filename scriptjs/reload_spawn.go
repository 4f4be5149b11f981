package scriptjs

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

// site is a line of a module that makes objects without names. It is known by
// its text, so that lines may come, go and move around it.
type site struct {
	what, line string
	list       []*declaration

	by   *evaluation // that reached it last
	tick uint64      // in which that began
	next int
}

// siteHere returns the top-level line that is running, or nil if that began in
// an earlier tick: such a loop plays the game, and declares nothing.
func (rt *runtime) siteHere(what string) *site {
	ev, line := rt.scope.module, ""
	for _, f := range slices.Backward(rt.vm.CaptureCallStack(0, nil)) {
		if f.SrcName() == ev.source.Name {
			line = ev.source.Line(f.Position().Line)
			break
		}
	}
	sites := rt.reloads.sites[ev.id]
	i := slices.IndexFunc(sites, func(s *site) bool { return s.what == what && s.line == line })
	if i < 0 { // it may be an edit of a line that is gone
		i = slices.IndexFunc(sites, func(s *site) bool { return s.what == what && s.by != ev && !ev.source.HasLine(s.line) })
	}
	if i < 0 {
		i, sites = len(sites), append(sites, &site{what: what})
		rt.reloads.sites[ev.id] = sites
	}
	s, now := sites[i], rt.app.Systems.Clock().Tick
	if s.by != ev {
		s.line, s.by, s.tick, s.next = line, ev, now, 0
	} else if s.tick != now {
		return nil
	}
	return s
}

// earlier returns the living object that the site made at this point before, or nil.
func (s *site) earlier() *declaration {
	if s.next < len(s.list) && s.list[s.next].node.alive() {
		return s.list[s.next]
	}
	return nil
}

func (rt *runtime) record(s *site, d *declaration) goja.Value {
	if s.next < len(s.list) {
		rt.inPlaceOf(s.list[s.next], d)
	} else {
		s.list = append(s.list, d)
	}
	s.next++
	return d.node.object
}

func (rt *runtime) declareSpawn(call goja.FunctionCall) goja.Value {
	if !rt.declaring() || !goja.IsString(call.Argument(0)) {
		return rt.spawn(call)
	}
	class := call.Argument(0).String()
	s := rt.siteHere(class)
	if s == nil {
		return rt.spawn(call)
	}
	w := written{own: rt.properties(call.Argument(1), "a new "+class)}
	if d := s.earlier(); d != nil {
		s.next++
		return rt.redeclare(d, w, nil)
	}
	return rt.record(s, rt.declared(rt.spawn(call), class, w, nil))
}

// declareMany is spawnMany at the top level. It makes only the missing objects.
func (rt *runtime) declareMany(call goja.FunctionCall, plain native) goja.Value {
	if _, ok := goja.AssertFunction(call.Argument(2)); ok && len(call.Arguments) == 3 {
		call.Arguments = slices.Insert(slices.Clone(call.Arguments), 2, goja.Undefined())
	}
	count := call.Argument(1).ToFloat()
	each, hasEach := goja.AssertFunction(call.Argument(3))
	if !goja.IsString(call.Argument(0)) || !goja.IsNumber(call.Argument(1)) || count != float64(int(count)) || count < 0 || count > guard.MaxItems ||
		!hasEach && !absent(call.Argument(3)) {
		return plain(call) // which words the error
	}
	class := call.Argument(0).String()
	s := rt.siteHere("many " + class)
	if s == nil {
		return plain(call)
	}
	props := rt.properties(call.Argument(2), "a new "+class)
	shared, nodes := rt.stampsOf("", props, true), []any{}
	writtenFor := func(i int) written {
		w := written{shared: props}
		if hasEach {
			own, err := each(nil, rt.vm.ToValue(i))
			rethrow(err)
			w.own = rt.properties(own, "spawnMany: the function's result")
		}
		return w
	}
	for len(nodes) < int(count) {
		if d := s.earlier(); d != nil {
			s.next++
			nodes = append(nodes, rt.redeclare(d, writtenFor(len(nodes)), shared))
			continue
		}
		first, missing := len(nodes), 1
		if s.next >= len(s.list) {
			missing = int(count) - first
		}
		var fresh []*declaration
		made, err := rt.registry.SpawnMany(class, missing, props, func(i int) (map[string]any, error) {
			w := writtenFor(first + i)
			fresh = append(fresh, &declaration{by: rt.scope.module, class: class, made: true})
			rt.stampAll(fresh[i], w, shared)
			return w.own, nil
		})
		if err != nil {
			panic(rt.errorf("spawnMany: %v", err))
		}
		for i, e := range made {
			fresh[i].node = rt.nodeOf(e)
			nodes = append(nodes, rt.record(s, fresh[i]))
		}
	}
	return rt.vm.NewArray(nodes...)
}
