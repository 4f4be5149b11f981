package registry

import (
	"reflect"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// poll is [Member.Get] for one who asks in every frame, and passes the last answer.
// It reports whether the value is another now. While a number, a boolean, a string,
// a vector or a colour stays the same, it does not allocate.
func (m *Member) poll(e ecs.Entity, last any) (value any, changed bool, err error) {
	if m.Owner != nil && m.Owner.has(e) && (m.Kind == Field && m.fieldIs(e, last) || m.Kind == Property && m.propertyIs(e, last)) {
		return last, false, nil
	}
	value, err = m.Get(e)
	return value, !reflect.DeepEqual(value, last), err
}

// fieldIs reports true only if the field is known to have a value.
func (m *Member) fieldIs(e ecs.Entity, value any) bool {
	p := unsafe.Add(m.r.world.ReadPointer(e, m.Owner.ID), m.field.offset)
	v := reflect.NewAt(m.Type, p).Elem()
	switch want := value.(type) {
	case bool:
		return v.Kind() == reflect.Bool && v.Bool() == want
	case string:
		return v.Kind() == reflect.String && v.String() == want || v.CanUint() && m.choiceIs(v.Uint(), want) || v.CanInt() && m.choiceIs(uint64(v.Int()), want)
	case float64:
		return v.CanFloat() && v.Float() == want || v.CanInt() && float64(v.Int()) == want || v.CanUint() && float64(v.Uint()) == want
	case geom.Vec2:
		return holds(m.Type, p, want)
	case geom.Vec3:
		return holds(m.Type, p, want)
	case geom.Quat:
		return holds(m.Type, p, want)
	case geom.Color:
		return holds(m.Type, p, want)
	case ecs.Entity:
		return holds(m.Type, p, want)
	case nil:
		return holds(m.Type, p, ecs.Entity{})
	}
	return false
}

func (m *Member) choiceIs(index uint64, name string) bool {
	if m.choices == nil {
		m.choices = m.Choices()
	}
	return index < uint64(len(m.choices)) && m.choices[index] == name
}

func holds[T comparable](typ reflect.Type, p unsafe.Pointer, want T) bool {
	return typ == reflect.TypeFor[T]() && *(*T)(p) == want
}

// propertyIs is fieldIs for a property, whose getter it calls without reflection.
func (m *Member) propertyIs(e ecs.Entity, value any) bool {
	get := m.get.Interface()
	switch want := value.(type) {
	case bool:
		return returns(get, e, want)
	case string:
		return returns(get, e, want)
	case float64:
		return returns(get, e, want) || returns(get, e, float32(want)) || returns(get, e, int(want))
	case geom.Vec2:
		return returns(get, e, want)
	case geom.Vec3:
		return returns(get, e, want)
	case geom.Quat:
		return returns(get, e, want)
	case geom.Color:
		return returns(get, e, want)
	}
	return false
}

func returns[T comparable](get any, e ecs.Entity, want T) bool {
	switch get := get.(type) {
	case func(ecs.Entity) T:
		return get(e) == want
	case func(ecs.Entity) (T, error):
		got, err := get(e)
		return err == nil && got == want
	}
	return false
}
