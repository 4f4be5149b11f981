package scriptjs

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// declarable returns a registered function that knows when top-level code calls it.
func (rt *runtime) declarable(m *registry.Member, plain native) native {
	var declare func(goja.FunctionCall, native) goja.Value
	switch {
	case m.Owner == nil && m.Name == "spawnMany":
		declare = rt.declareMany
	case m.Owner == rt.registry.Common() && m.Name == "post",
		m.Type == reflect.TypeFor[ecs.Entity]() && (m.Owner == nil || m.Effect),
		m.Type != nil && m.Type.Implements(reflect.TypeFor[registry.Awaitable]()):
		declare = func(call goja.FunctionCall, plain native) goja.Value { return rt.declareCall(m, call, plain) }
	default:
		return plain
	}
	return func(call goja.FunctionCall) goja.Value {
		if rt.declaring() {
			return declare(call, plain)
		}
		return plain(call)
	}
}

// declareCall does not repeat an unedited call that made an object, posted a
// signal or kept its promise. A level that it loaded would start over.
func (rt *runtime) declareCall(m *registry.Member, call goja.FunctionCall, plain native) goja.Value {
	s := rt.siteHere(m.Name + "()")
	if s == nil {
		return plain(call)
	}
	var args []any
	for _, arg := range call.Arguments {
		value, _ := rt.toEngine(arg) // the call itself tells of a bad one
		args = append(args, value)
	}
	this, _ := handlerOf(call.This).(*node)
	if this != nil {
		args = append(args, this.e)
	}
	stamps, makes := []stamp{{sum: sumOf(args)}}, m.Type == reflect.TypeFor[ecs.Entity]()
	rt.followPlace(s)
	if d := s.earlier(); d != nil && slices.Equal(d.own, stamps) && !(makes && rt.reloads.edited[this]) && !unkept(d.result) {
		s.next++
		rt.claim(d)
		return d.result
	} else if d != nil && d.made {
		rt.destroyNode(d.node)
	}
	all := rt.everything()
	before := all.Count()
	d := &declaration{by: rt.scope.module, own: stamps, result: plain(call), made: makes}
	if !makes {
		root, _ := rt.registry.Lookup("/") // which outlives everything
		d.node = rt.nodeOf(root)
	} else if all.Count() > before {
		if d.node, _ = handlerOf(d.result).(*node); d.node != nil {
			if at := rt.registry.Path(d.node.e); at != "" && slices.Contains(args, any(at)) {
				d.place = at
			}
		}
	}
	if d.node != nil {
		rt.record(s, d)
	}
	return d.result
}

// followPlace gives a site's next call the object that the game, or a load, has
// put at the path of the one that it made. It could not make another there.
func (rt *runtime) followPlace(s *site) {
	if s.next >= len(s.list) {
		return
	}
	if d := s.list[s.next]; d.place != "" && !d.node.alive() {
		if e, there := rt.registry.Lookup(d.place); there {
			d.node = rt.nodeOf(e)
			d.result = d.node.object
		}
	}
}

// unkept reports a promise that was rejected, or that waits for retired code.
func unkept(v goja.Value) bool {
	if v.ExportType() != reflect.TypeFor[*goja.Promise]() {
		return false
	}
	return v.Export().(*goja.Promise).State() != goja.PromiseStateFulfilled
}

func (rt *runtime) everything() *ecs.Query {
	if rt.queries[""] == nil {
		rt.queries[""] = ecs.NewQuery(rt.world, ecs.IncludeLocal())
	}
	return rt.queries[""]
}
