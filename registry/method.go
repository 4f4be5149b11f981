package registry

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
)

// shape returns a function's parameters, without the entity that a
// component's member takes first, and the type of its result.
func shape(owner *Type, name string, fn any) (params []reflect.Type, result reflect.Type) {
	misuse := func(rule string) {
		panic(fmt.Sprintf("registry: the function of %s is a %T, but must %s", name, fn, rule))
	}
	typ := reflect.TypeOf(fn)
	if typ == nil || typ.Kind() != reflect.Func {
		misuse("be a function")
	}
	for param := range typ.Ins() {
		params = append(params, param)
	}
	if owner != nil {
		if len(params) == 0 || params[0] != entityType {
			misuse("take an ecs.Entity first")
		}
		params = params[1:]
	}
	results := typ.NumOut()
	if results > 0 && typ.Out(results-1) == errorType {
		results--
	}
	if results > 1 {
		misuse("return at most a value and an error")
	} else if results == 1 {
		result = typ.Out(0)
	}
	return params, result
}

func newMethod(r *Registry, owner *Type, signature, doc string, fn any) *Member {
	name, list, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	types, result := shape(owner, name, fn)
	m := &Member{
		Name: name, Doc: doc, Kind: Method, Owner: owner, Type: result, Effect: result == nil, takesEntity: owner != nil,
		Min: unlimited.min, Max: unlimited.max, r: r, get: reflect.ValueOf(fn),
	}
	names := strings.Fields(strings.ReplaceAll(list, ",", " "))
	if len(names) != len(types) {
		panic(fmt.Sprintf("registry: the signature %q must name each parameter of its %T", signature, fn))
	}
	for i, typ := range types {
		param, optional := strings.CutSuffix(names[i], "?")
		p := Param{Name: strings.TrimPrefix(param, "..."), Type: typ, Optional: optional}
		if p.Rest = i == len(types)-1 && m.get.Type().IsVariadic(); p.Rest {
			p.Type, p.Optional = typ.Elem(), true
		}
		m.Params = append(m.Params, p)
	}
	return m
}

func newProperty(r *Registry, owner *Type, name, doc string, get, set any) *Member {
	params, typ := shape(owner, name, get)
	if len(params) > 0 || typ == nil {
		panic(fmt.Sprintf("registry: the getter of %s is a %T, but must only return the value", name, get))
	}
	m := &Member{
		Name: name, Doc: doc, Kind: Property, Owner: owner, Type: typ, ReadOnly: set == nil, takesEntity: owner != nil,
		Min: unlimited.min, Max: unlimited.max, r: r, get: reflect.ValueOf(get),
	}
	if set != nil {
		if params, _ = shape(owner, name, set); len(params) != 1 || params[0] != typ {
			panic(fmt.Sprintf("registry: the setter of %s is a %T, but must take a %v", name, set, typ))
		}
		m.set = reflect.ValueOf(set)
	}
	return m
}

// Signature returns a method's name and parameters as they were registered.
func (m *Member) Signature() string {
	names := make([]string, len(m.Params))
	for i, p := range m.Params {
		if names[i] = p.Name; p.Rest {
			names[i] = "..." + p.Name
		} else if p.Optional {
			names[i] += "?"
		}
	}
	return m.Name + "(" + strings.Join(names, ", ") + ")"
}

// Call calls a method of e, or a function. A nil argument counts as left out.
func (m *Member) Call(e ecs.Entity, args ...any) (any, error) {
	if err := m.present(e); err != nil {
		return nil, err
	}
	if m.Kind != Method {
		return nil, m.fail(e, errors.New("is not a method"))
	}
	converted, err := m.arguments(args)
	if err != nil {
		return nil, m.fail(e, err)
	}
	return m.invoke(e, m.get, converted)
}

// argumentError is a value that does not suit its parameter.
type argumentError struct {
	param, signature string
	cause            error
}

func (e *argumentError) Error() string {
	return fmt.Sprintf("argument %q of %s: %v", e.param, e.signature, e.cause)
}

func (m *Member) arguments(args []any) ([]reflect.Value, error) {
	params := m.Params
	if last := len(params) - 1; last >= 0 && params[last].Rest {
		params = append(params[:last:last], slices.Repeat(params[last:], max(len(args)-last, 0))...)
	}
	if len(args) > len(params) {
		return nil, fmt.Errorf("too many arguments: got %d for %s", len(args), m.Signature())
	}
	converted := make([]reflect.Value, len(params), len(params)+1)
	for i, p := range params {
		var arg any
		if i < len(args) {
			arg = args[i]
		}
		if converted[i] = reflect.New(p.Type).Elem(); arg == nil && p.Optional {
			continue
		}
		err := store(converted[i], arg, unlimited.finding(m.r), 0)
		if i >= len(args) && p.Type == anyType {
			err = errors.New("it is missing") // only the method knows what it takes
		} else if i >= len(args) {
			err = fmt.Errorf("expected %s, got nothing", expected(p.Type))
		} else if target, ok := arg.(ecs.Entity); ok && err == nil {
			err = m.r.checkAlive(target)
		}
		if err != nil {
			return nil, &argumentError{p.Name, m.Signature(), err}
		}
	}
	return converted, nil
}

func (m *Member) invoke(e ecs.Entity, fn reflect.Value, args []reflect.Value) (result any, err error) {
	if m.takesEntity {
		args = append(args, reflect.Value{})
		copy(args[1:], args)
		args[0] = reflect.ValueOf(e)
	}
	for _, v := range fn.Call(args) {
		if v.Type() != errorType {
			result = export(v, 0)
		} else if !v.IsNil() {
			err, _ = reflect.TypeAssert[error](v)
			return nil, m.fail(e, err)
		}
	}
	return result, nil
}
