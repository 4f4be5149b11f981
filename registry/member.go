package registry

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
)

// Kind says how a member is used.
type Kind uint8

// The kinds of member.
const (
	Field    Kind = iota // stored in the component
	Property             // read and written like a field, through functions
	Method               // called
)

// Member is a named part of a component, or a registered function or value.
// Do not change its fields.
type Member struct {
	Name, Doc string
	Kind      Kind
	Owner     *Type        // nil for a function or value
	Type      reflect.Type // of the value, or of a method's result; nil if it has none
	Params    []Param
	ReadOnly  bool
	// Effect reports that a method is known to change its object: it has no
	// result, or is marked with [Builder.Effects].
	Effect bool
	// Simulated reports that a member is marked with [Builder.Simulated].
	Simulated bool
	// Lasting reports that a method is marked with [Builder.Lasting].
	Lasting  bool
	Aliases  []string
	Min, Max float64 // the range of a field's numbers; infinite where it has none

	r           *Registry
	field       field
	numbers     numbers
	get, set    reflect.Value // a method is in get
	takesEntity bool
	choices     []string // kept by Poll
}

// Param describes a method's parameter.
type Param struct {
	Name     string
	Type     reflect.Type
	Optional bool
	Rest     bool // it takes all further arguments, each a Type
}

// numbers says how to reach a field's floating-point numbers without reflection.
type numbers struct {
	count int // 0 if it is not made of them
	bits  int
}

func numbersOf(typ reflect.Type) numbers {
	if typ.Kind() == reflect.Float32 || typ.Kind() == reflect.Float64 {
		return numbers{1, typ.Bits()}
	}
	return numbers{len(vectorLanes(typ)), 32}
}

// lanes returns the names of the numbers of a vector, rotation or colour, and
// nil for any other member. Do not change the slice.
func (m *Member) lanes() []string {
	if m.Kind == Method {
		return nil
	}
	return vectorLanes(m.Type)
}

// offset returns where a field lies in its component, for loops over whole
// columns. It changes if the component is redefined. direct is false if the
// field is read-only or the component has checks, so that only Set may write it.
func (m *Member) offset() (offset uintptr, direct bool) {
	return m.field.offset, m.Kind == Field && !m.ReadOnly && m.Owner != nil && len(m.Owner.checks) == 0
}

// Choices returns the names that an enumeration accepts, and nil for any other
// member.
func (m *Member) Choices() []string {
	if m.Kind == Method {
		return nil
	}
	return namesOf(m.Type)
}

// fail puts the object's and the member's name before an error.
func (m *Member) fail(e ecs.Entity, err error) error {
	if m.Owner == nil {
		return fmt.Errorf("%s: %w", m.Name, err)
	}
	if m.Owner == m.r.common && strings.Contains(err.Error(), m.r.Describe(e)) {
		return err // the registry's own errors name the object
	}
	return fmt.Errorf("%s.%s: %w", m.r.Describe(e), m.Name, err)
}

// present returns an error unless e has the member.
func (m *Member) present(e ecs.Entity) error {
	if m.Owner == nil || m.Owner.has(e) {
		return nil
	}
	if err := m.r.checkAlive(e); err != nil {
		return fmt.Errorf("cannot use %s: %w", m.Name, err)
	}
	return fmt.Errorf("%s has no component %s", m.r.Describe(e), m.Owner.Name)
}

// Get returns the value of a field or property of e.
func (m *Member) Get(e ecs.Entity) (any, error) {
	if err := m.present(e); err != nil {
		return nil, err
	}
	switch m.Kind {
	case Field:
		return export(m.field.in(m.r.world.ReadPointer(e, m.Owner.ID)), 0), nil
	case Property:
		return m.invoke(e, m.get, nil)
	default:
		return nil, m.fail(e, errors.New("is a method; call it"))
	}
}

// Set changes a field or property of e.
func (m *Member) Set(e ecs.Entity, value any) error {
	if err := m.present(e); err != nil {
		return err
	}
	if m.Kind != Field {
		converted, err := m.convert(value)
		if err != nil {
			return m.fail(e, err)
		}
		_, err = m.invoke(e, m.set, []reflect.Value{converted})
		return err
	}
	t, w := m.Owner, m.r.world
	whole := t.copyOf(w.ReadPointer(e, t.ID))
	err := m.storeIn(whole, value, e.IsLocal())
	if err == nil {
		err = t.check(whole)
	}
	if err != nil {
		return m.fail(e, err)
	}
	reflect.NewAt(t.typ, w.Pointer(e, t.ID)).Elem().Set(whole)
	return nil
}

var errReadOnly = errors.New("is read-only")

// convert prepares a property's new value.
func (m *Member) convert(value any) (reflect.Value, error) {
	if m.Kind == Method {
		return reflect.Value{}, errors.New("is a method; it cannot be set")
	} else if m.ReadOnly {
		return reflect.Value{}, errReadOnly
	}
	converted := reflect.New(m.Type).Elem()
	return converted, store(converted, value, unlimited.finding(m.r), 0)
}

// storeIn sets the field in a copy of its component.
func (m *Member) storeIn(whole reflect.Value, value any, local bool) error {
	if m.ReadOnly {
		return errReadOnly
	}
	dst := m.field.in(whole.Addr().UnsafePointer())
	if err := store(dst, value, m.field.limits.finding(m.r), 0); err != nil {
		return err
	}
	if !local {
		if target := localIn(dst); !target.IsZero() {
			return fmt.Errorf("%s is local, and the simulation cannot refer to it", m.r.Describe(target))
		}
	}
	return nil
}

// localIn returns a local entity that v holds, or the zero Entity.
func localIn(v reflect.Value) (found ecs.Entity) {
	switch kind := v.Kind(); {
	case !v.CanInterface():
	case v.Type() == entityType:
		if e, _ := reflect.TypeAssert[ecs.Entity](v); e.IsLocal() {
			return e
		}
	case kind == reflect.Struct:
		for i := 0; i < v.NumField() && found.IsZero(); i++ {
			found = localIn(v.Field(i))
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for i := 0; i < v.Len() && found.IsZero(); i++ {
			found = localIn(v.Index(i))
		}
	}
	return found
}

// number returns the value of a numeric member, with lane 0, or the number of
// a vector that lanes names at that index. For a floating-point field
// it is much faster than Get.
func (m *Member) number(e ecs.Entity, lane int) (float64, error) {
	if uint(lane) < uint(m.numbers.count) {
		if p := m.r.world.ReadPointer(e, m.Owner.ID); p != nil {
			if p = unsafe.Add(p, m.field.offset); m.numbers.bits == 64 {
				return *(*float64)(p), nil
			}
			return float64(*(*float32)(unsafe.Add(p, 4*lane))), nil
		}
	}
	items, err := m.items(e, lane)
	if err != nil {
		return 0, err
	}
	x, _ := numberOf(items[lane])
	return x, nil
}

// setNumber changes what number returns.
func (m *Member) setNumber(e ecs.Entity, lane int, x float64) error {
	if uint(lane) < uint(m.numbers.count) && !m.ReadOnly && len(m.Owner.checks) == 0 && m.field.limits.check(x, m.numbers.bits) == nil {
		if p := m.r.world.Pointer(e, m.Owner.ID); p != nil {
			if p = unsafe.Add(p, m.field.offset); m.numbers.bits == 64 {
				*(*float64)(p) = x
			} else {
				*(*float32)(unsafe.Add(p, 4*lane)) = float32(x)
			}
			return nil
		}
	}
	items, err := m.items(e, lane)
	if err != nil {
		return err
	}
	if items[lane] = x; m.lanes() == nil {
		return m.Set(e, x)
	}
	return m.Set(e, items)
}

// items lists a member's numbers, of which lane must be one.
func (m *Member) items(e ecs.Entity, lane int) (items []any, err error) {
	value, err := m.Get(e)
	if err != nil {
		return nil, err
	}
	if _, ok := value.(float64); ok {
		items = []any{value}
	} else if typ := vectorType(m.Type); typ != nil {
		items, _ = lanesOf(typ, value, false)
	}
	if lane < 0 || lane >= len(items) {
		return nil, m.fail(e, fmt.Errorf("has no number %d", lane))
	}
	return items, nil
}
