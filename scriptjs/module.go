package scriptjs

import (
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

const behaviourClass = "Behaviour"

// ownExports are the functions of "carina" that do not come from the registry.
func ownExports() map[string]func(*runtime, goja.FunctionCall) goja.Value {
	return map[string]func(*runtime, goja.FunctionCall) goja.Value{
		"create": (*runtime).declareCreate, "spawn": (*runtime).declareSpawn, "lookup": (*runtime).lookup, "query": (*runtime).query,
		"destroy": (*runtime).destroy, "component": (*runtime).component, "system": (*runtime).declareSystem,
		"onTick": (*runtime).addOnTick, "onFrame": (*runtime).addOnFrame, "wait": (*runtime).wait, "waitTicks": (*runtime).waitTicks,
	}
}

func exportNames(r *registry.Registry) []string {
	names := append([]string{behaviourClass}, mathsExports...)
	for name := range ownExports() {
		names = append(names, name)
	}
	for _, m := range r.Functions() {
		name, _, _ := strings.Cut(m.Name, ".")
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (rt *runtime) installEngine() {
	rt.engine = rt.vm.CreateObject(nil)
	exports := ownExports()
	for _, name := range slices.Sorted(maps.Keys(exports)) {
		fn := exports[name]
		put(rt.engine, name, guard.Function(rt.vm, name, func(call goja.FunctionCall) goja.Value { return fn(rt, call) }))
	}
	class, err := rt.vm.RunString(`(class Behaviour { constructor(node) { this.node = node; this.state = {}; } })`)
	rethrow(err)
	put(rt.engine, behaviourClass, class)
	rt.installMaths()
}

// exportRegistered adds what has been registered since the last import.
func (rt *runtime) exportRegistered() {
	for _, m := range rt.registry.Functions() {
		switch i := strings.LastIndexByte(m.Name, '.'); {
		case i >= 0:
			rt.namespace(m.Name[:i]).add(m.Name[i+1:], m)
		case m.Kind == registry.Method:
			put(rt.engine, m.Name, rt.method(m))
		default:
			get := rt.vm.ToValue(func(goja.FunctionCall) goja.Value { return rt.read(&target{rt: rt}, m) })
			rethrow(rt.engine.DefineAccessorProperty(m.Name, get, nil, goja.FLAG_TRUE, goja.FLAG_TRUE))
		}
	}
}

// namespace is an object of registered functions and values, such as time.
type namespace struct {
	target
	name    string
	object  *goja.Object
	keys    []string
	members map[string]*registry.Member // nil for a namespace within this one
}

func (rt *runtime) namespace(name string) *namespace {
	if n := rt.spaces[name]; n != nil {
		return n
	}
	n := &namespace{target: target{rt: rt}, name: name, members: map[string]*registry.Member{}}
	n.object, rt.spaces[name] = rt.vm.NewDynamicObject(n), n
	if i := strings.LastIndexByte(name, '.'); i >= 0 {
		rt.namespace(name[:i]).add(name[i+1:], nil)
	} else {
		put(rt.engine, name, n.object)
	}
	return n
}

func (n *namespace) add(key string, m *registry.Member) {
	if !n.Has(key) {
		n.keys, n.members[key] = append(n.keys, key), m
	}
}

func (n *namespace) Get(key string) goja.Value {
	switch m, ok := n.members[key]; {
	case m != nil:
		return n.rt.read(&n.target, m)
	case ok:
		return n.rt.spaces[n.name+"."+key].object
	case inherited(key):
		return nil
	}
	panic(n.missing(key))
}

func (n *namespace) Set(key string, value goja.Value) bool {
	m, ok := n.members[key]
	if !ok {
		panic(n.missing(key))
	} else if m != nil {
		n.rt.write(ecs.Entity{}, m, value)
	}
	return m != nil
}

func (n *namespace) missing(key string) *goja.Object {
	return n.rt.errorf("%s has no property %q%s", n.name, key, suggest.Hint(key, n.keys))
}

func (n *namespace) Has(key string) bool {
	_, ok := n.members[key]
	return ok
}

func (n *namespace) Delete(string) bool { return false }
func (n *namespace) Keys() []string     { return slices.Clone(n.keys) }
