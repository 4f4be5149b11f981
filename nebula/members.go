package nebula

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

// addMembers registers what sets and gets a field.
func addMembers[T any](p *Plugin, b registry.Builder[T], f *field) {
	value, number, title := f.goType(), reflect.TypeFor[int](), f.title()
	key, keyAnd := "", ""
	switch f.key {
	case 's':
		key, keyAnd = "name", "name, "
	case 'i':
		key, keyAnd = "layer", "layer, "
	}
	set := f.function(value, nil, func(e ecs.Entity, key string, arg reflect.Value) (reflect.Value, error) {
		v, err := f.decode(key, arg)
		switch {
		case err != nil:
		case f.list:
			st := p.states.Get(e)
			if st.Items = append(st.Items, v); f == animator {
				p.player.animated.Set(e, animated{})
			}
		default:
			err = p.set(e, f, v)
		}
		return reflect.Value{}, err
	})
	get := f.function(nil, value, func(e ecs.Entity, key string, _ reflect.Value) (reflect.Value, error) {
		return f.encode(p.get(e, f, key)), nil
	})
	switch {
	case f.list:
		b.Method("add"+title+"("+keyAnd+"value)", "Adds "+f.doc+".", set)
		b.Method("getNum"+title+"s("+key+")", "Counts what add"+title+" has added.",
			f.function(nil, number, func(e ecs.Entity, key string, _ reflect.Value) (reflect.Value, error) {
				return reflect.ValueOf(len(p.items(e, f, key))), nil
			}))
		b.Method("get"+title+"At("+keyAnd+"index)", "Returns "+f.doc+". The first has index 0.",
			f.function(number, value, func(e ecs.Entity, key string, arg reflect.Value) (reflect.Value, error) {
				items, i := p.items(e, f, key), int(arg.Int())
				if i < 0 || i >= len(items) {
					return reflect.Zero(value), fmt.Errorf("the index is %d, but there are %d", i, len(items))
				}
				return f.encode(items[i]), nil
			}))
	case f.methods || f.key != 0:
		b.Method("set"+title+"("+keyAnd+"value)", "Sets "+f.doc+".", set)
		b.Method("get"+title+"("+key+")", "Returns "+f.doc+".", get)
	default:
		b.Property(f.name, f.doc, get, set)
	}
}

// function makes a func(ecs.Entity, key, in) (out, error), which lacks the key
// if f has none, and in and out where they are nil.
func (f *field) function(in, out reflect.Type, run func(e ecs.Entity, key string, arg reflect.Value) (reflect.Value, error)) any {
	ins, outs := []reflect.Type{reflect.TypeFor[ecs.Entity]()}, []reflect.Type{reflect.TypeFor[error]()}
	switch f.key {
	case 's':
		ins = append(ins, reflect.TypeFor[string]())
	case 'i':
		ins = append(ins, reflect.TypeFor[uint8]())
	}
	if in != nil {
		ins = append(ins, in)
	}
	if out != nil {
		outs = slices.Insert(outs, 0, out)
	}
	return reflect.MakeFunc(reflect.FuncOf(ins, outs, false), func(args []reflect.Value) []reflect.Value {
		key := ""
		switch f.key {
		case 's':
			key = args[1].String()
		case 'i':
			key = strconv.FormatUint(args[1].Uint(), 10)
		}
		e, _ := reflect.TypeAssert[ecs.Entity](args[0])
		result, err := run(e, key, args[len(args)-1])
		if out == nil {
			return []reflect.Value{reflect.ValueOf(&err).Elem()}
		}
		return []reflect.Value{result, reflect.ValueOf(&err).Elem()}
	}).Interface()
}

func (p *Plugin) items(e ecs.Entity, f *field, key string) (items []setting) {
	for _, v := range p.states.Read(e).Items {
		if v.Field == f.name && v.Key == key {
			items = append(items, v)
		}
	}
	return items
}

// registerExtras adds the commands that are no field's getter or setter.
func (p *Plugin) registerExtras() {
	r := p.app.Registry
	bits := func(e ecs.Entity) int32 { return int32(p.get(e, hints, "").Numbers[0]) }
	setBits := func(e ecs.Entity, to int32) error { return p.set(e, hints, setting{Numbers: []float64{float64(to)}}) }
	registry.Component[sceneNode](r).
		Method("addHints(bits)", "Sets some bits of the hints.", func(e ecs.Entity, b int32) error { return setBits(e, bits(e)|b) }).
		Method("clearHints(bits)", "Clears some bits of the hints.", func(e ecs.Entity, b int32) error { return setBits(e, bits(e)&^b) }).
		Method("hasHints(bits)", "Reports whether all these bits of the hints are set.", func(e ecs.Entity, b int32) bool { return bits(e)&b == b }).
		Method("removeAnimator(path)", "Undoes addAnimator.", func(e ecs.Entity, path string) {
			st := p.states.Get(e)
			st.Items = slices.DeleteFunc(slices.Clone(st.Items), func(v setting) bool { return v.Field == animator.name && v.Text == path })
		})

	transform := registry.Component[transformNode](r)
	for _, pivot := range []*field{rotatePivot, scalePivot} {
		transform.Method("has"+pivot.title()+"()", "Reports whether "+pivot.name+" is away from the origin.", func(e ecs.Entity) bool {
			return p.get(e, pivot, "").vector() != geom.Vec3{}
		})
	}
	for lane, axis := range []string{"X", "Y", "Z"} {
		setLane := func(f *field) func(ecs.Entity, float32) error {
			return func(e ecs.Entity, x float32) error {
				numbers := slices.Clone(p.get(e, f, "").Numbers)
				numbers[lane] = float64(x)
				return p.set(e, f, setting{Numbers: numbers})
			}
		}
		transform.Method("setPos"+axis+"(value)", "Sets one number of setPosition.", setLane(position))
		transform.Method("setEuler"+axis+"(degrees)", "Sets one angle of setEuler.", setLane(euler))
	}
	registry.Component[shaderAnimator](r).Alias("vectorName", paramName.name)
}
