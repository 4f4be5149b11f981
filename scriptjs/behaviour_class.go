package scriptjs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/scriptjs/internal/loader"
)

// class is what the behaviours with one source share.
type class struct {
	source           asset.ID
	simulated, local []*instance  // in the order they started
	constructor      *goja.Object // nil until it is needed
	props            []Prop       // in the order of their declaration
	evaluation       *evaluation  // that exported it
	warned           bool
	rows             [2]row
}

func (c *class) list(local bool) *[]*instance {
	if local {
		return &c.local
	}
	return &c.simulated
}

func (b *behaviours) classIndex(source asset.ID) (int, bool) {
	return slices.BinarySearchFunc(b.classes, source, func(c *class, id asset.ID) int { return cmp.Compare(c.source, id) })
}

func (b *behaviours) classOf(source asset.ID) *class {
	i, found := b.classIndex(source)
	if !found {
		b.classes = slices.Insert(b.classes, i, &class{source: source})
	}
	return b.classes[i]
}

// adopt makes a module's default export the class, and reads its props.
func (rt *runtime) adopt(c *class, m *loader.Module) {
	exported := rt.evaluate(m).ToObject(rt.vm).Get("default")
	if _, ok := goja.AssertConstructor(exported); !ok {
		panic(rt.errorf("a behaviour's module needs a class as its default export, as in: export default class extends Behaviour { ... }"))
	}
	if constructor := exported.ToObject(rt.vm); constructor != c.constructor {
		c.props = rt.declaredProps(constructor, c.source)
		c.constructor, c.warned = constructor, false
	}
	c.evaluation = rt.modules[m]
}

func (rt *runtime) installBehaviours() {
	b := rt.plugin.behaviours
	rt.define(rt.vm.GlobalObject(), loader.PropsName, func(call goja.FunctionCall) goja.Value {
		if in := b.building.in; in != nil && call.Argument(0).ToObject(rt.vm).Prototype() == b.building.prototype {
			return in.props.object
		}
		return call.Argument(1)
	})
	rt.installMethodTimers(rt.basePrototype())
}

func (rt *runtime) basePrototype() *goja.Object {
	return rt.engine.Get(behaviourClass).ToObject(rt.vm).Get("prototype").ToObject(rt.vm)
}

// begin constructs a behaviour, and calls its start or resume.
func (rt *runtime) begin(in *instance, m *loader.Module) {
	rt.adopt(in.class, m)
	first := "start"
	if in.saved != nil {
		// The game that was saved did not draw these numbers.
		defer func(outer *stream) { rt.random.aside = outer }(rt.random.aside)
		first, rt.random.aside = "resume", rt.random.cosmetic
	}
	object := rt.construct(in, in.class.constructor)
	if in.saved != nil {
		put(object, "state", rt.decodeState(in.saved))
	}
	rt.bind(in, object)
	in.saved, in.starting = nil, in.saved == nil
	rt.callHook(in, first)
	in.starting = false
}

func (rt *runtime) callHook(in *instance, name string) {
	if fn := rt.hookOf(in.object, name); fn != nil && !in.stopped {
		_, err := fn(in.object)
		rethrow(err)
	}
}

// construction is a behaviour whose constructor is running.
type construction struct {
	in        *instance
	prototype goja.Value
}

func (rt *runtime) construct(in *instance, constructor *goja.Object) *goja.Object {
	b := rt.plugin.behaviours
	defer func(outer construction) { b.building = outer }(b.building)
	if b.building, in.node = (construction{in, constructor.Get("prototype")}), rt.nodeOf(in.e); in.props == nil {
		in.props = rt.newPropsView(in)
	}
	in.props.refresh() // so that a value which the class refuses is reported now
	construct, _ := goja.AssertConstructor(constructor)
	object, err := construct(nil, in.node.object)
	rethrow(err)
	if props := object.Get("props"); !absent(props) && props != in.props.object {
		panic(rt.errorf("a behaviour's props must be a field of its class, as in: props = { speed: 2 }"))
	}
	rethrow(object.DefineDataProperty("props", in.props.object, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_TRUE))
	if put(object, "node", in.node.object); absent(object.Get("state")) {
		put(object, "state", rt.vm.NewObject())
	}
	return object
}

func (rt *runtime) hookOf(object *goja.Object, name string) goja.Callable {
	v := object.Get(name)
	fn, ok := goja.AssertFunction(v)
	if !ok && !absent(v) {
		panic(rt.errorf("a behaviour's %s must be a method, not %s", name, rt.brief(v)))
	}
	return fn
}

// bind makes an object the instance's, and looks up its hooks.
func (rt *runtime) bind(in *instance, object *goja.Object) {
	var hooks [2]native
	for kind, name := range [...]string{tickHook: "tick", updateHook: "update"} {
		if rt.hookOf(object, name) != nil {
			r := &in.class.rows[kind]
			if fn := object.Get(name); fn != r.method {
				r.method, r.call = fn, directCall(fn)
			}
			hooks[kind] = r.call
			rt.plugin.behaviours.schedule(in.class, kind)
		}
	}
	in.destroy, in.signal = rt.hookOf(object, "destroy"), rt.hookOf(object, "signal")
	in.object, in.hooks, in.constructor = object, hooks, in.class.constructor
	if c := in.class; !c.warned {
		c.warned = true
		for _, name := range rt.methodNames(object) {
			if meant := hookMeant(name); meant != "" && absent(object.Get(meant)) {
				rt.app.Log.Warn(fmt.Sprintf("%s: the engine never calls %s(); did you mean the hook %s()?", rt.app.Assets.Describe(c.source), name, meant))
			}
		}
	}
}

// methodNames lists the methods of a behaviour's own classes, without running getters.
func (rt *runtime) methodNames(object *goja.Object) (names []string) {
	describe, _ := goja.AssertFunction(rt.vm.Get("Object").ToObject(rt.vm).Get("getOwnPropertyDescriptor"))
	for o := object; o != nil && o != rt.prototypes.object && o != rt.basePrototype(); o = o.Prototype() {
		for _, name := range o.GetOwnPropertyNames() {
			descriptor, err := describe(nil, o, rt.vm.ToValue(name))
			rethrow(err)
			if _, ok := goja.AssertFunction(descriptor.ToObject(rt.vm).Get("value")); ok && name != "constructor" {
				names = append(names, name)
			}
		}
	}
	return names
}

// hookMeant returns the hook that a method's name looks like, or "". Nearness
// alone would not do, since kick and restart are fine names.
func hookMeant(name string) string {
	switch name {
	case "Awake", "onLoad", "_ready", "ready":
		return "start"
	case "FixedUpdate", "fixedUpdate", "_physics_process":
		return "tick"
	case "onFrame", "_process":
		return "update"
	}
	letters := func(word string) string { return string(slices.Sorted(slices.Values([]byte(word)))) }
	bare := strings.Trim(strings.TrimPrefix(strings.ToLower(strings.Trim(name, "_")), "on"), "_")
	for _, hook := range [...]string{"start", "resume", "tick", "update", "signal", "destroy"} {
		if name != hook && letters(bare) == letters(hook) {
			return hook
		}
	}
	return ""
}
