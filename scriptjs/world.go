package scriptjs

import (
	"errors"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

func (rt *runtime) create(call goja.FunctionCall) goja.Value {
	const signature = "create(class, path, properties?)"
	class, at := rt.text(call.Argument(0), signature, "class"), rt.text(call.Argument(1), signature, "path")
	props := rt.properties(call.Argument(2), at)
	if rt.presenting() && !rt.makesLocal(class, at) {
		panic(rt.errorf("%s: %v", at, errPresenting))
	}
	var e ecs.Entity
	rt.ask(func() (err error) {
		e, err = rt.registry.Create(class, at, props)
		return err
	})
	return rt.nodeOf(e).object
}

func (rt *runtime) spawn(call goja.FunctionCall) goja.Value {
	class := rt.text(call.Argument(0), "spawn(class, properties?)", "class")
	props := rt.properties(call.Argument(1), "a new "+class)
	if rt.presenting() && !rt.makesLocal(class, "") {
		panic(rt.errorf("a new %s: %v", class, errPresenting))
	}
	var e ecs.Entity
	rt.ask(func() (err error) {
		e, err = rt.registry.Spawn(class, props)
		return err
	})
	return rt.nodeOf(e).object
}

// spawnMany takes the place of the registered function, whose callback would
// turn exceptions into text and start the limits anew for each entity.
func (rt *runtime) spawnMany(call goja.FunctionCall) goja.Value {
	const signature = "spawnMany(class, count, properties?, each?)"
	a := operands{&callSite{rt: rt, signature: signature}, call.Arguments}
	class, count, shared, last := rt.text(a.at(0), signature, "class"), a.number(1), a.at(2), a.at(3)
	if count != math.Trunc(count) || math.Abs(count) > 1<<53 {
		panic(a.wrong(1, "a whole number"))
	}
	if _, ok := goja.AssertFunction(shared); ok && absent(last) {
		shared, last = nil, shared
	}
	fn, ok := goja.AssertFunction(last)
	if !ok && !absent(last) {
		panic(a.wrong(3, "a function"))
	}
	where := "a new " + class
	props := rt.properties(shared, where)
	if rt.presenting() && !rt.makesLocal(class, "") {
		panic(rt.errorf("%s: %v", where, errPresenting))
	}
	var made []ecs.Entity
	var thrown any // by the callback, to be passed on once the entities are gone
	var each func(i int) (map[string]any, error)
	if fn != nil {
		each = func(i int) (own map[string]any, err error) {
			errand := rt.watchdog.Resume(0)
			defer func() {
				if rt.watchdog.Resume(errand); own == nil {
					if thrown = recover(); thrown != nil {
						err = errors.New("the callback threw")
					}
				}
			}()
			result, err := fn(goja.Undefined(), rt.vm.ToValue(i))
			rethrow(err)
			return rt.properties(result, where), nil
		}
	}
	rt.ask(func() (err error) {
		if made, err = rt.registry.SpawnMany(class, int(count), props, each); thrown != nil {
			return nil
		}
		return err
	})
	if thrown != nil {
		panic(thrown)
	}
	nodes := make([]any, len(made))
	for i, e := range made {
		nodes[i] = rt.nodeOf(e).object
	}
	return rt.vm.NewArray(nodes...)
}

// makesLocal reports whether an object of a class at a path, if it has one,
// and the parents made on the way, would all be local.
func (rt *runtime) makesLocal(class, at string) bool {
	local := slices.ContainsFunc(rt.registry.Classes(), func(c registry.Class) bool { return c.Name == class && c.Local })
	for above := path.Dir(path.Clean(at)); strings.HasPrefix(above, "/"); above, local = path.Dir(above), false {
		if e, ok := rt.registry.Lookup(above); ok || above == "/" {
			return local || e.IsLocal()
		}
	}
	return local
}

func (rt *runtime) lookup(call goja.FunctionCall) goja.Value {
	at := rt.text(call.Argument(0), "lookup(path)", "path")
	if !strings.HasPrefix(at, "/") {
		panic(rt.errorf("lookup(path): the path %q must start with a slash", at))
	}
	e, _ := rt.registry.Lookup(at)
	return rt.nodeOrNull(e)
}

func (rt *runtime) destroy(call goja.FunctionCall) goja.Value {
	e := rt.entityAt(call.Argument(0), "destroy(node)")
	rt.checkWritable(e)
	at := rt.registry.Path(e)
	if at != "/" && !strings.HasPrefix(at+"/", "/sys/") { // these may refuse, and then nothing must have ended
		rt.plugin.behaviours.retireTree(e)
	}
	if rt.world.Alive(e) { // a destroy hook may have been quicker
		if n := rt.nodes[e]; n != nil {
			n.path = at
		}
		rt.ask(func() error { return rt.registry.Destroy(e) })
	}
	return nil
}

// entityAt returns the live entity that a node or a path stands for.
func (rt *runtime) entityAt(v goja.Value, where string) (e ecs.Entity) {
	if n, ok := handlerOf(v).(*node); ok {
		return n.entity()
	} else if !goja.IsString(v) {
		panic(rt.errorf("%s: expected a node or a path, got %s", where, rt.brief(v)))
	}
	at := rt.text(v, where, "path")
	rt.ask(func() (err error) {
		e, err = rt.registry.Find(at)
		return err
	})
	return e
}

func (rt *runtime) component(call goja.FunctionCall) goja.Value {
	name := rt.text(call.Argument(0), "component(name, fields?)", "name")
	var fields []registry.Prop
	if values := rt.properties(call.Argument(1), name); values != nil {
		for _, key := range call.Argument(1).ToObject(rt.vm).Keys() {
			fields = append(fields, registry.Prop{Name: key, Value: values[key]})
		}
	}
	rt.ask(func() error { return rt.defineComponent(name, fields) })
	rt.forgetMembers()
	return nil
}

// typeNamed is Registry.Type with a cache, which also tells a component's name
// from a member's without the cost of wording an error.
func (rt *runtime) typeNamed(name string) (t *registry.Type, err error) {
	if t = rt.types[name]; t == nil {
		if t, err = rt.registry.Type(name); err == nil {
			rt.types[name] = t
		}
	}
	return t, err
}

// selection returns the components that a list names, and their query.
func (rt *runtime) selection(names []goja.Value, where string) (types []*registry.Type, q *ecs.Query) {
	if len(names) == 0 {
		panic(rt.errorf("%s: name at least one component", where))
	}
	var key string
	for _, name := range names {
		t, err := rt.typeNamed(rt.text(name, where, "component"))
		if err != nil {
			panic(rt.errorf("%s: %v", where, err))
		}
		if slices.Contains(types, t) {
			panic(rt.errorf("%s: %s is listed twice", where, t.Name))
		}
		types, key = append(types, t), key+" "+t.Name
	}
	if rt.queries[key] == nil {
		var options []ecs.Option
		for _, t := range types {
			options = append(options, ecs.WithID(t.ID))
		}
		rt.queries[key] = ecs.NewQuery(rt.world, options...)
	}
	return types, rt.queries[key]
}

func (rt *runtime) query(call goja.FunctionCall) goja.Value {
	names := call.Arguments
	if list, ok := rt.items(call.Argument(0)); ok && len(names) == 1 {
		names = list
	}
	_, q := rt.selection(names, "query(...components)")
	nodes := make([]any, 0, q.Count())
	for c := range q.Chunks() {
		for _, e := range c.Entities() {
			nodes = append(nodes, rt.nodeOf(e).object)
		}
	}
	return rt.vm.NewArray(nodes...)
}
