package scriptjs

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/loader"
)

// Prop is an editable property of a behaviour.
type Prop struct {
	Name    string `doc:"Its key in the class's props."`
	Type    string `doc:"One of number, boolean, string, node, vec2, vec3, quat, color, list and object."`
	Default any    `doc:"The class's value."`
	Value   any    `doc:"The node's value."`
}

func propType(value any) string {
	switch value.(type) {
	case float64:
		return "number"
	case bool:
		return "boolean"
	case string:
		return "string"
	case geom.Vec2:
		return "vec2"
	case geom.Vec3:
		return "vec3"
	case geom.Quat:
		return "quat"
	case geom.Color:
		return "color"
	case []any:
		return "list"
	case map[string]any:
		return "object"
	}
	return "node"
}

// declaredProps reads the defaults of a class, after those of its bases.
func (rt *runtime) declaredProps(constructor *goja.Object, source asset.ID) (props []Prop) {
	defer func(s *scope, aside *stream) { rt.scope, rt.random.aside = s, aside }(rt.scope, rt.random.aside)
	rt.random.aside = newStream("props of " + string(source))
	var chain []*goja.Object
	for c := constructor; c != nil; c = c.Prototype() {
		chain = append(chain, c)
	}
	this, all := rt.vm.NewObject(), rt.vm.NewObject()
	put(this, "props", all)
	for _, c := range slices.Backward(chain) {
		if declare, ok := goja.AssertFunction(c.Get(loader.PropsName)); ok && slices.Contains(c.GetOwnPropertyNames(), loader.PropsName) {
			declared, err := declare(this)
			rethrow(err)
			o, ok := declared.(*goja.Object)
			if !ok || o.Prototype() != rt.prototypes.object {
				panic(rt.errorf("a behaviour's props must be a plain object, not %s", rt.brief(declared)))
			}
			for _, key := range o.Keys() {
				put(all, key, o.Get(key))
			}
		}
	}
	for _, name := range all.Keys() {
		value, err := rt.toEngine(all.Get(name))
		if err == nil && holds[ecs.Entity](value) {
			err = errors.New("the default of a node must be null")
		} else if err == nil && holds[registry.Callable](value) {
			err = errors.New("a default cannot be a function")
		}
		if err != nil {
			panic(rt.errorf("props.%s: %v", keyText(name), err))
		}
		props = append(props, Prop{Name: name, Type: propType(value), Default: value, Value: value})
	}
	return props
}

// holds reports whether a value is or contains a T.
func holds[T any](value any) bool {
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, holds[T])
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), holds[T])
	}
	_, ok := value.(T)
	return ok
}

func as[T any](value any) (any, error) { return registry.Convert[T](value) }

// conform converts a value to the type of a default. A path given for a node
// becomes a registry.Ref.
func conform(value, like any) (_ any, err error) {
	switch like := like.(type) {
	case float64:
		return as[float64](value)
	case bool:
		return as[bool](value)
	case string:
		return as[string](value)
	case geom.Vec2:
		return as[geom.Vec2](value)
	case geom.Vec3:
		return as[geom.Vec3](value)
	case geom.Quat:
		return as[geom.Quat](value)
	case geom.Color:
		return as[geom.Color](value)
	case []any:
		return conformList(value, like)
	case map[string]any:
		return conformObject(value, like)
	}
	if path, ok := value.(string); ok {
		return registry.Ref(path), nil
	}
	return as[ecs.Entity](value)
}

// conformList takes the type of the items from the default's first, if it has one.
func conformList(value any, like []any) (any, error) {
	list, err := registry.Convert[[]any](value)
	for i := 0; i < len(list) && len(like) > 0 && err == nil; i++ {
		if list[i], err = conform(list[i], like[0]); err != nil {
			err = fmt.Errorf("item %d: %w", i, err)
		}
	}
	return list, err
}

// conformObject lays a value over the default. An empty default takes any keys.
func conformObject(value any, like map[string]any) (any, error) {
	given, err := registry.Convert[map[string]any](value)
	if err != nil || len(like) == 0 {
		return given, err
	}
	merged := maps.Clone(like)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		inner, ok := like[key]
		if !ok {
			return nil, fmt.Errorf("there is no property %q%s", key, suggest.Hint(key, slices.Sorted(maps.Keys(like))))
		} else if merged[key], err = conform(given[key], inner); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	return merged, nil
}

func (c *class) propIndex(name string) int {
	return slices.IndexFunc(c.props, func(p Prop) bool { return p.Name == name })
}

func (c *class) propNames() (names []string) {
	for _, p := range c.props {
		names = append(names, p.Name)
	}
	return names
}

func (c *class) noProp(name string) error {
	return fmt.Errorf("%s has no prop %q%s", c.source, name, suggest.Hint(name, c.propNames()))
}

// resolve returns the props with a node's values. One that does not suit the
// class is left at its default, and is an error.
func (c *class) resolve(values registry.Values) (props []Prop, err error) {
	props, given := slices.Clone(c.props), values.Map()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if i := c.propIndex(name); i < 0 {
			err = errors.Join(err, c.noProp(name))
		} else if value, bad := conform(given[name], props[i].Default); bad != nil {
			err = errors.Join(err, fmt.Errorf("the prop %q of %s: %w", name, c.source, bad))
		} else {
			props[i].Value = value
		}
	}
	return props, err
}

// found returns a copy of a prop's value in which paths have become entities.
func (b *behaviours) found(e ecs.Entity, value any) any {
	switch v := value.(type) {
	case registry.Ref:
		target, _ := b.plugin.app.Registry.Deref(e, v)
		return b.found(e, target)
	case ecs.Entity:
		if v.IsZero() {
			return nil
		}
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = b.found(e, item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			object[key] = b.found(e, item)
		}
		return object
	}
	return value
}

// propsView is this.props. The component is the only store, so that a change
// from anywhere shows at once.
type propsView struct {
	rt     *runtime
	in     *instance
	object *goja.Object

	values registry.Values // what props was worked out from
	class  *goja.Object
	props  []Prop
	cached []goja.Value // nil where a script could change it, or a path is to be looked up
}

func (rt *runtime) newPropsView(in *instance) *propsView {
	v := &propsView{rt: rt, in: in}
	v.object = rt.vm.NewDynamicObject(v)
	return v
}

// refresh keeps the last values once the component has gone, for the destroy hook.
func (v *propsView) refresh() {
	rt, in, values := v.rt, v.in, v.values
	if c := rt.plugin.behaviours.components.Read(in.e); c != nil && c.Source == in.source {
		values = c.Props
	}
	if v.class == in.class.constructor && values.Equal(v.values) {
		v.values = values
		return
	}
	var err error
	if v.props, err = in.class.resolve(values); err != nil {
		rt.app.Fail(fmt.Errorf("%s: %w", in.describe(rt.registry), err))
	}
	v.values, v.class, v.cached = values, in.class.constructor, make([]goja.Value, len(v.props))
}

func (v *propsView) Get(key string) goja.Value {
	v.refresh()
	for i := range v.props {
		if p := &v.props[i]; p.Name != key {
			continue
		} else if v.cached[i] != nil {
			return v.cached[i]
		}
		value := v.props[i].Value
		result := v.rt.toScript(v.rt.plugin.behaviours.found(v.in.e, value), true)
		if !holds[registry.Ref](value) && !holds[geom.Vec2](value) && !holds[geom.Vec3](value) && !holds[geom.Quat](value) && !holds[geom.Color](value) {
			v.cached[i] = result
		}
		return result
	}
	if inherited(key) {
		return nil
	}
	panic(v.rt.errorf("%v", v.in.class.noProp(key)))
}

func (v *propsView) Set(key string, value goja.Value) bool {
	rt, e := v.rt, v.in.node.entity()
	rt.checkWritable(e)
	converted, err := rt.toEngine(value)
	if err == nil && v.in.gone {
		err = errors.New("the behaviour has ended")
	} else if err == nil {
		err = rt.plugin.behaviours.setProp(e, key, converted)
	}
	if err != nil {
		panic(rt.errorf("%v: %v", v.in.node, err))
	}
	return true
}

func (v *propsView) Has(key string) bool { return v.in.class.propIndex(key) >= 0 }
func (v *propsView) Delete(string) bool  { return false }
func (v *propsView) Keys() []string      { return v.in.class.propNames() }
