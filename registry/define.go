package registry

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// Prop is a member's name with a value for it.
type Prop struct {
	Name  string
	Value any
}

// Define registers a new component whose fields have the given names and
// default values. A default decides its field's type: a number, a boolean, a
// string, a list of two or three numbers for a vector, any other list of
// numbers, a geom value, or nil for an entity.
func (r *Registry) Define(name string, fields ...Prop) (*Type, error) {
	if err := r.checkTypeName(name); err != nil {
		return nil, err
	}
	initial, err := layOut(name, fields)
	if err != nil {
		return nil, err
	}
	id, err := r.world.Define(name, initial.Type())
	if err != nil {
		return nil, err
	}
	t := r.addType(name, id)
	t.initial, t.defined = initial, true
	return t, nil
}

// layOut returns a struct with the given fields and values.
func layOut(name string, fields []Prop) (reflect.Value, error) {
	layout, initial := make([]reflect.StructField, len(fields)), make([]reflect.Value, len(fields))
	for i, f := range fields {
		switch {
		case !isIdentifier(f.Name):
			return reflect.Value{}, fmt.Errorf("%s: %q cannot name a field: use letters, digits and underscores", name, f.Name)
		case slices.ContainsFunc(fields[:i], func(other Prop) bool { return other.Name == f.Name }):
			return reflect.Value{}, fmt.Errorf("%s has two fields named %q", name, f.Name)
		}
		typ := typeOfDefault(f.Value)
		if typ == nil {
			return reflect.Value{}, fmt.Errorf("%s.%s: a field is a number, a boolean, a string, a list of numbers or null for an entity, not %s",
				name, f.Name, describe(f.Value))
		}
		initial[i] = reflect.New(typ).Elem()
		if err := store(initial[i], f.Value, unlimited, 0); err != nil {
			return reflect.Value{}, fmt.Errorf("%s.%s: %w", name, f.Name, err)
		}
		layout[i] = reflect.StructField{Name: fmt.Sprintf("F%d", i), Type: typ, Tag: reflect.StructTag(`carina:"` + f.Name + `"`)}
	}
	whole := reflect.New(reflect.StructOf(layout)).Elem()
	for i, v := range initial {
		whole.Field(i).Set(v)
	}
	return whole, nil
}

func typeOfDefault(value any) reflect.Type {
	switch v := value.(type) {
	case nil:
		return reflect.TypeFor[ecs.Entity]()
	case int, float32:
		return reflect.TypeFor[float64]()
	case float64, bool, string, ecs.Entity, geom.Vec2, geom.Vec3, geom.Quat, geom.Color:
		return reflect.TypeOf(v)
	case []any:
		switch len(v) {
		case 2:
			return reflect.TypeFor[geom.Vec2]()
		case 3:
			return reflect.TypeFor[geom.Vec3]()
		}
		return reflect.TypeFor[[]float64]()
	}
	return nil
}
