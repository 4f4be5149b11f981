package scriptjs

import (
	"errors"
	"fmt"
	"maps"
	"reflect"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

// With returns the component with a value for one of its class's props. It
// panics if no prop could hold the value; the name and the type are checked
// when the behaviour starts.
func (c Behaviour) With(prop string, value any) Behaviour {
	values := c.Props.Map()
	values[prop] = value
	var err error
	if c.Props, err = registry.NewValues(values); err != nil {
		panic(fmt.Sprintf("scriptjs: %v; a prop holds booleans, numbers, strings, vectors, entities, []any and map[string]any", err))
	}
	return c
}

// Props lists the props of the class in a module, in the order of their
// declaration. It runs the module's top-level code, but not the constructor.
func (p *Plugin) Props(source asset.ID) ([]Prop, error) {
	if p.app == nil || p.closed {
		return nil, errNotOpen
	}
	return p.behaviours.propsOf(ecs.Entity{}, Script(source))
}

// Call calls a method of an entity's behaviour, which it starts if need be.
// Arguments and the result are values as package registry has them; an async
// method's result is nil. An exception is returned, and stops nothing. Call it
// between ticks, or from a tick's system that runs alone.
func (p *Plugin) Call(e ecs.Entity, method string, args ...any) (any, error) {
	if p.app == nil || p.closed {
		return nil, errNotOpen
	}
	result, err := p.behaviours.call(e, method, args...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.app.Registry.Describe(e), err)
	}
	return result, nil
}

func (b *behaviours) register() {
	propsOf := func(e ecs.Entity) ([]Prop, error) { return b.propsOf(e, *b.components.Read(e)) }
	registry.ComponentAs[Behaviour](b.plugin.app.Registry, "Script").
		Check(b.check).
		Property("behaviour", "The running behaviour, for other scripts to read and call.",
			func(e ecs.Entity) registry.Callable { return behaviourOf{b, e} }, nil).
		Method("call(method, ...args)", "Calls a method of the behaviour, and returns its result.", b.call).
		Method("setProp(name, value)", "Sets one of the behaviour's props.", b.setProp).
		Method("getProp(name)", "Returns one of the behaviour's props.", func(e ecs.Entity, name string) (any, error) {
			props, err := propsOf(e)
			if err != nil {
				return nil, err
			}
			c := b.classOf(b.components.Read(e).Source)
			if i := c.propIndex(name); i >= 0 {
				return props[i].Value, nil
			}
			return nil, c.noProp(name)
		}).
		Method("listProps()", "Lists the behaviour's props, each with its name, type, default and value.",
			func(e ecs.Entity) (list []map[string]any, err error) {
				props, err := propsOf(e)
				for _, p := range props {
					list = append(list, map[string]any{"name": p.Name, "type": p.Type, "default": p.Default, "value": p.Value})
				}
				return list, err
			}).
		Effects("call")
}

var errUnfinished = errors.New("its module has yet to export the class")

// declared returns a class whose props are known.
func (b *behaviours) declared(source asset.ID) (*class, error) {
	p := b.plugin
	m, err := p.load(source)
	if err != nil {
		return nil, err
	}
	rt, c := p.runtime(), b.classOf(source)
	if ev := rt.modules[m]; ev != nil && ev.running {
		return nil, errUnfinished
	} else if ev != nil && c.evaluation == ev {
		return c, nil
	} else if f := rt.do(&rt.tickScope, p.limits.startUp, func() { rt.adopt(c, m) }); f != nil {
		return nil, f.in(m.Name)
	}
	return c, nil
}

// check leaves the props of a class that attaches itself to its start.
func (b *behaviours) check(component *Behaviour) error {
	if component.Props.Equal(registry.Values{}) {
		return nil
	}
	c, err := b.declared(component.Source)
	if errors.Is(err, errUnfinished) {
		return nil
	} else if err == nil {
		_, err = c.resolve(component.Props)
	}
	return err
}

func (b *behaviours) propsOf(e ecs.Entity, component Behaviour) ([]Prop, error) {
	c, err := b.declared(component.Source)
	if err != nil {
		return nil, err
	}
	props, _ := c.resolve(component.Props) // the behaviour reports what it refuses
	for i, p := range props {
		props[i].Default, props[i].Value = b.found(e, p.Default), b.found(e, p.Value)
	}
	return props, nil
}

func (b *behaviours) setProp(e ecs.Entity, name string, value any) error {
	component := *b.components.Read(e)
	c, err := b.declared(component.Source)
	if err != nil {
		return err
	}
	one, err := registry.NewValues(map[string]any{name: value})
	if err == nil {
		_, err = c.resolve(one)
	}
	if err != nil {
		return err
	}
	values := component.Props.Map()
	maps.Copy(values, one.Map())
	all, err := registry.NewValues(values)
	if stored := b.components.Get(e); stored != nil && err == nil {
		stored.Props = all
	}
	return err
}

func (b *behaviours) call(e ecs.Entity, method string, args ...any) (result any, err error) {
	in := b.reach(e)
	if in == nil {
		return nil, errors.New("it has no behaviour")
	} else if in.stopped {
		return nil, errors.New("its behaviour has stopped")
	} else if in.object == nil {
		return nil, errors.New("its behaviour is still being constructed")
	}
	rt := b.plugin.rt
	rt.checkDepth()
	f := rt.do(&in.inTicks, b.plugin.limits.call, func() {
		fn, missing := rt.methodOf(in, method)
		if err = missing; err == nil {
			result, err = rt.resultOf(rt.callWith(fn, in.object, args))
		}
	})
	if f != nil {
		return nil, f
	}
	return result, err
}

func (rt *runtime) methodOf(in *instance, name string) (goja.Callable, error) {
	return rt.methodIn(in.object, in.source, name)
}

func (rt *runtime) methodIn(object *goja.Object, source asset.ID, name string) (goja.Callable, error) {
	if fn, ok := goja.AssertFunction(object.Get(name)); ok && !inherited(name) {
		return fn, nil
	}
	return nil, fmt.Errorf("%s has no method %q%s", source, name, suggest.Hint(name, rt.methodNames(object)))
}

// behaviourOf is the value of the member "behaviour". Called, it takes a
// method's name and its arguments; a script gets a behaviourHandle in its place.
type behaviourOf struct {
	b *behaviours
	e ecs.Entity
}

// Call implements [registry.Callable].
func (of behaviourOf) Call(args ...any) (any, error) {
	if len(args) == 0 {
		return nil, errors.New("name a method of the behaviour")
	}
	return of.b.plugin.Call(of.e, fmt.Sprint(args[0]), args[1:]...)
}

// behaviourHandle stands for whichever behaviour its node has, so it outlasts a
// restore. Methods run on behalf of that behaviour, and not of their caller: what
// they start must not end with the bullet that called them.
type behaviourHandle struct {
	rt   *runtime
	node *node
}

func (rt *runtime) handleOf(e ecs.Entity) goja.Value {
	rt.checkDepth()
	in := rt.plugin.behaviours.reach(e)
	if in == nil || in.object == nil {
		return goja.Null()
	} else if in.handle == nil {
		in.handle = rt.vm.NewDynamicObject(&behaviourHandle{rt, in.node})
	}
	rethrow(in.handle.SetPrototype(in.object.Prototype())) // for instanceof
	return in.handle
}

func (h *behaviourHandle) instance() *instance {
	in := h.rt.plugin.behaviours.reach(h.node.entity())
	if in == nil || in.object == nil {
		panic(h.rt.errorf("%v has no running behaviour", h.node))
	}
	return in
}

// within runs code of a behaviour for another script.
func (h *behaviourHandle) within(in *instance, run func()) {
	rt, outer := h.rt, h.rt.scope
	if rt.scope = &in.inTicks; outer.presenting || rt.framing {
		rt.scope = &in.inFrames
	}
	defer func() { rt.scope = outer }()
	run()
}

func (h *behaviourHandle) member(in *instance, key string) (v goja.Value) {
	if h.within(in, func() { v = in.object.Get(key) }); v == nil && !inherited(key) {
		names := append(h.rt.methodNames(in.object), in.object.Keys()...)
		panic(h.rt.errorf("the behaviour of %v has no property %q%s", h.node, key, suggest.Hint(key, names)))
	}
	return v
}

func (h *behaviourHandle) Get(key string) goja.Value {
	v := h.member(h.instance(), key)
	if _, ok := goja.AssertFunction(v); !ok || inherited(key) {
		return v
	}
	return guard.Function(h.rt.vm, key, func(call goja.FunctionCall) goja.Value {
		in, result := h.instance(), goja.Undefined()
		fn, err := h.rt.methodOf(in, key)
		if err != nil {
			panic(h.rt.errorf("%v", err))
		} else if !in.stopped {
			h.within(in, func() { result, err = fn(in.object, call.Arguments...) })
		}
		rethrow(err)
		return result
	})
}

func (h *behaviourHandle) Set(key string, value goja.Value) bool {
	in := h.instance()
	h.member(in, key)
	h.within(in, func() { rethrow(in.object.Set(key, value)) })
	return true
}

func (h *behaviourHandle) Has(key string) bool { return h.instance().object.Get(key) != nil }
func (h *behaviourHandle) Delete(string) bool  { return false }
func (h *behaviourHandle) Keys() []string      { return h.instance().object.Keys() }

// callWith calls a script's function with the engine's values.
func (rt *runtime) callWith(fn goja.Callable, this goja.Value, args []any) goja.Value {
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		values[i] = rt.toScript(arg, false)
	}
	returned, err := fn(this, values...)
	rethrow(err)
	return returned
}

// resultOf converts what a script's function returned. A promise gives nil.
func (rt *runtime) resultOf(returned goja.Value) (any, error) {
	if returned.ExportType() == reflect.TypeFor[*goja.Promise]() {
		return nil, nil
	}
	result, err := rt.toEngine(returned)
	if err != nil {
		return nil, resultError{err}
	}
	return result, nil
}

// resultError is that of a function which ran well, but returned what the engine cannot take.
type resultError struct{ cause error }

func (e resultError) Error() string { return "the function's result: " + e.cause.Error() }

// OnlyResult tells package registry that a connection, which wants no result, has not failed.
func (resultError) OnlyResult() {}

// checkDepth ends a recursion that passes through Go, where unwinding takes
// time with the square of the depth.
func (rt *runtime) checkDepth() {
	if rt.depth > guard.MaxNesting {
		rt.vm.Interrupt(fmt.Errorf("callbacks are nested deeper than the limit of %d; is this recursion endless?", guard.MaxNesting))
	}
}
