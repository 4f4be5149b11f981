package scriptjs

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

var handlerTypes = [...]reflect.Type{
	reflect.TypeFor[*node](), reflect.TypeFor[*vector](), reflect.TypeFor[*view](), reflect.TypeFor[*namespace](),
	reflect.TypeFor[*behaviourHandle](), reflect.TypeFor[*propsView](),
}

// handlerOf returns the Go side of one of the engine's objects, or nil. It asks
// for the type first, since exporting any other object copies it deeply.
func handlerOf(v goja.Value) any {
	if o, ok := v.(*goja.Object); ok && slices.Contains(handlerTypes[:], o.ExportType()) {
		return o.Export()
	}
	return nil
}

func absent(v goja.Value) bool { return v == nil || goja.IsUndefined(v) || goja.IsNull(v) }

// textOf refuses a string that doubling has made longer than memory: goja joins
// its parts only when it is read.
func (rt *runtime) textOf(s goja.String) string {
	if s.Length() > guard.MaxBytes {
		panic(rt.errorf("a string of %d characters is over the limit of 1 GiB", s.Length()))
	}
	return s.String()
}

// text returns an argument that must be a string.
func (rt *runtime) text(v goja.Value, where, name string) string {
	s, ok := v.(goja.String)
	if !ok {
		panic(rt.errorf("%s: expected a string for the %s, got %s", where, name, rt.brief(v)))
	}
	return rt.textOf(s)
}

// items returns the items of an array or a typed array.
func (rt *runtime) items(v goja.Value) ([]goja.Value, bool) {
	o, ok := v.(*goja.Object)
	if !ok || !isList(o) {
		return nil, false
	}
	n := o.Get("length").ToInteger()
	if n > guard.MaxItems {
		panic(rt.errorf("a list of %d items is over the limit of %d", n, guard.MaxItems))
	}
	items := make([]goja.Value, n)
	for i := range items {
		if items[i] = o.GetIdx(int64(i)); items[i] == nil {
			items[i] = goja.Undefined()
		}
	}
	return items, true
}

func isList(o *goja.Object) bool {
	if o.ClassName() == "Array" {
		return true
	}
	typ := o.ExportType()
	return typ != nil && typ.Kind() == reflect.Slice && typ.Elem().Kind() >= reflect.Int && typ.Elem().Kind() <= reflect.Float64
}

// properties converts the object that fills in something new. It may be left out.
func (rt *runtime) properties(v goja.Value, where string) map[string]any {
	if absent(v) {
		return nil
	}
	value, err := rt.toEngine(v)
	props, ok := value.(map[string]any)
	if err != nil {
		panic(rt.errorf("%s: %v", where, err))
	} else if !ok {
		panic(rt.errorf("%s: expected an object of properties, got %s", where, rt.brief(v)))
	}
	return props
}

var errTangled = fmt.Errorf("the value contains itself, or passes the limit of %d levels or %d items", guard.MaxNesting, guard.MaxItems)

// toEngine converts a value to the types that package registry takes.
func (rt *runtime) toEngine(v goja.Value) (any, error) {
	c := conversion{rt: rt}
	return c.convert(v, 0)
}

type conversion struct {
	rt    *runtime
	items int
}

func (c *conversion) convert(v goja.Value, depth int) (any, error) {
	if c.items++; depth > guard.MaxNesting || c.items > guard.MaxItems {
		return nil, errTangled
	}
	switch v := v.(type) {
	case goja.String:
		return c.rt.textOf(v), nil
	case *goja.Object:
		return c.object(v, depth)
	}
	if absent(v) {
		return nil, nil
	} else if goja.IsNumber(v) {
		return v.ToFloat(), nil
	} else if b, ok := v.Export().(bool); ok {
		return b, nil
	}
	return nil, fmt.Errorf("the engine cannot take %s", c.rt.brief(v))
}

func (c *conversion) object(o *goja.Object, depth int) (_ any, err error) {
	rt := c.rt
	switch h := handlerOf(o).(type) {
	case *node:
		if !h.alive() {
			return nil, fmt.Errorf("%v was destroyed", h)
		}
		return h.e, nil
	case *vector:
		return h.geom(), nil
	case *behaviourHandle:
		return nil, fmt.Errorf("the engine cannot take the behaviour of %v; give its node", h.node)
	case *propsView:
		return c.properties(o, depth)
	case *view:
		props := map[string]any{}
		for _, m := range h.typ.Members() {
			if m.Kind == registry.Field && !m.ReadOnly {
				props[m.Name] = rt.get(h.entity(), m)
			}
		}
		return props, nil
	}
	if items, ok := rt.items(o); ok {
		list := make([]any, len(items))
		for i, item := range items {
			if list[i], err = c.convert(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	if _, ok := goja.AssertFunction(o); ok {
		return &callable{rt, o, rt.newHook(o, "", false)}, nil
	} else if o.ExportType() != reflect.TypeFor[map[string]any]() {
		return nil, fmt.Errorf("the engine cannot take %s", rt.brief(o))
	}
	return c.properties(o, depth)
}

func (c *conversion) properties(o *goja.Object, depth int) (_ any, err error) {
	props := map[string]any{}
	for _, key := range o.Keys() {
		if value := o.Get(key); !goja.IsUndefined(value) {
			if props[key], err = c.convert(value, depth+1); errors.Is(err, errTangled) {
				return nil, err
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return props, nil
}

// toScript converts what package registry returns.
func (rt *runtime) toScript(value any, frozen bool) goja.Value {
	var o *goja.Object
	switch v := value.(type) {
	case nil, bool, float64, string, int, int64, uint64, float32:
		return rt.vm.ToValue(v)
	case ecs.Entity:
		return rt.nodeOrNull(v)
	case geom.Vec2:
		return rt.vectorOf(0, v.X, v.Y)
	case geom.Vec3:
		return rt.vectorOf(1, v.X, v.Y, v.Z)
	case geom.Quat:
		return rt.vectorOf(2, v.X, v.Y, v.Z, v.W)
	case geom.Color:
		return rt.vectorOf(3, v.R, v.G, v.B, v.A)
	case registry.Awaitable:
		return rt.promiseOf(v)
	case behaviourOf:
		return rt.handleOf(v.e)
	case *callable:
		return v.object
	case registry.Callable:
		return guard.Function(rt.vm, "", func(call goja.FunctionCall) goja.Value { return rt.callGo(v, call) })
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = rt.toScript(item, frozen)
		}
		o = rt.vm.NewArray(items...)
	case map[string]any:
		o = rt.vm.NewObject()
		for _, key := range slices.Sorted(maps.Keys(v)) {
			put(o, key, rt.toScript(v[key], frozen))
		}
	default:
		panic(rt.errorf("a script cannot take a %T; package registry lists the values that it can", value))
	}
	if frozen {
		rt.freeze(goja.FunctionCall{This: goja.Undefined(), Arguments: []goja.Value{o}})
	}
	return o
}

// callGo calls a function that Go code gave to a script.
func (rt *runtime) callGo(fn registry.Callable, call goja.FunctionCall) goja.Value {
	var result any
	rt.ask(func() (err error) {
		args := make([]any, len(call.Arguments))
		for i, arg := range call.Arguments {
			if args[i], err = rt.toEngine(arg); err != nil {
				return err
			}
		}
		result, err = fn.Call(args...)
		return err
	})
	return rt.toScript(result, false)
}

// callable is a script's function in the hands of Go code.
type callable struct {
	rt     *runtime
	object *goja.Object
	*hook
}

// Ended is for [registry.Ended]. A function that a reload may yet bring back has not.
func (c *callable) Ended() bool {
	return c.rt.ended || c.over() && (c.scope.module == nil || !c.scope.module.onTrial)
}

// Call implements [registry.Callable]. Once the function has reached a limit,
// or the behaviour that gave it has ended, it does nothing. An exception in a
// behaviour's function stops that behaviour, and not another that led to the call.
func (c *callable) Call(args ...any) (any, error) { return c.call(args, true) }

// Notify is Call for [registry.Notify], and does not look at the result.
func (c *callable) Notify(args ...any) error {
	_, err := c.call(args, false)
	return err
}

func (c *callable) call(args []any, wanted bool) (result any, err error) {
	rt := c.rt
	if rt.plugin.closed {
		return nil, errNotOpen
	} else if c.over() || rt.silent(c.scope) {
		return nil, nil
	}
	rt.checkDepth()
	f := rt.do(c.scope, rt.plugin.limits.call, func() {
		if returned := rt.callWith(c.fn, nil, args); wanted {
			if result, err = rt.resultOf(returned); err != nil {
				panic(rt.errorf("%v", err))
			}
		}
	})
	if f == nil {
		return result, nil
	}
	c.stopped = f.runaway
	if owner := c.scope.owner; owner != nil && (rt.depth == 0 || f.abort == nil && owner != rt.scope.owner) {
		rt.report(f.in(c.origin))
		return nil, nil
	}
	return nil, f.in(c.origin)
}
