package gui

import (
	"reflect"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
)

var (
	entityType = reflect.TypeFor[ecs.Entity]()
	errorType  = reflect.TypeFor[error]()
)

// narrow returns a widget as a class's handle, all of which are laid out as Widget is.
func narrow[H Handle](w Widget) (h H) {
	if unsafe.Sizeof(h) != unsafe.Sizeof(w) {
		panic("gui: a handle must be one of the package's own, such as gui.Button")
	}
	return *(*H)(unsafe.Pointer(&w))
}

// outward returns the type that the registry sees in place of one of a function's.
func outward(typ reflect.Type) reflect.Type {
	switch {
	case typ.Implements(handleType):
		return entityType
	case typ.Kind() == reflect.Slice && typ.Elem().Implements(handleType):
		return reflect.SliceOf(entityType)
	}
	return typ
}

// byEntity turns a function that takes and returns handles into one that takes and
// returns entities, and an error.
func (p *Plugin) byEntity(fn any) any {
	inner := reflect.ValueOf(fn)
	typ := inner.Type()
	var ins, outs []reflect.Type
	for in := range typ.Ins() {
		ins = append(ins, outward(in))
	}
	for out := range typ.Outs() {
		if out != errorType {
			outs = append(outs, outward(out))
		}
	}
	outs = append(outs, errorType)
	call := inner.Call
	if typ.IsVariadic() {
		call = inner.CallSlice
	}
	return reflect.MakeFunc(reflect.FuncOf(ins, outs, typ.IsVariadic()), func(args []reflect.Value) []reflect.Value {
		results := make([]reflect.Value, len(outs))
		for i, out := range outs {
			results[i] = reflect.Zero(out)
		}
		for i, arg := range args {
			var err error
			if args[i], err = p.toHandle(arg, typ.In(i)); err != nil {
				results[len(outs)-1] = reflect.ValueOf(&err).Elem()
				return results
			}
		}
		for i, result := range call(args) {
			results[min(i, len(outs)-1)] = toEntity(result)
			if result.Type() == errorType {
				results[len(outs)-1] = result
			}
		}
		return results
	}).Interface()
}

func (p *Plugin) toHandle(v reflect.Value, typ reflect.Type) (reflect.Value, error) {
	if v.Type() == typ {
		return v, nil
	}
	if typ.Kind() == reflect.Slice {
		list := reflect.MakeSlice(typ, v.Len(), v.Len())
		for i := range v.Len() {
			item, err := p.toHandle(v.Index(i), typ.Elem())
			if err != nil {
				return v, err
			}
			list.Index(i).Set(item)
		}
		return list, nil
	}
	var w Widget
	var err error
	if e, _ := reflect.TypeAssert[ecs.Entity](v); !e.IsZero() {
		w, err = p.widgetAs(e, p.classOfHandle[typ])
	}
	return reflect.NewAt(typ, unsafe.Pointer(&w)).Elem(), err
}

func toEntity(v reflect.Value) reflect.Value {
	switch typ := outward(v.Type()); {
	case typ == v.Type():
		return v
	case typ == entityType:
		h, _ := reflect.TypeAssert[Handle](v)
		return reflect.ValueOf(h.base().Entity())
	default:
		list := reflect.MakeSlice(typ, v.Len(), v.Len())
		for i := range v.Len() {
			list.Index(i).Set(toEntity(v.Index(i)))
		}
		return list
	}
}
