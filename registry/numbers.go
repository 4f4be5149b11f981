package registry

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
)

// getNumbers returns a numeric member's value as the first item, or the numbers
// of a vector in the order of lanes. For a floating-point field it
// does not allocate.
func (m *Member) getNumbers(e ecs.Entity) (values [4]float64, err error) {
	if m.numbers.count > 0 {
		if p := m.r.world.ReadPointer(e, m.Owner.ID); p != nil {
			if p = unsafe.Add(p, m.field.offset); m.numbers.bits == 64 {
				return [4]float64{*(*float64)(p)}, nil
			}
			for i, x := range unsafe.Slice((*float32)(p), m.numbers.count) {
				values[i&3] = float64(x)
			}
			return values, nil
		}
	}
	items, err := m.items(e, 0)
	for i, item := range items {
		values[i], _ = numberOf(item)
	}
	return values, err
}

// setNumbers changes all that getNumbers returns, or nothing, with the
// checks of [Member.Set].
func (m *Member) setNumbers(e ecs.Entity, values [4]float64) error {
	if m.plainly(&values) {
		if len(m.Owner.checks) > 0 {
			return m.setChecked(e, &values)
		} else if p := m.r.world.Pointer(e, m.Owner.ID); p != nil {
			m.putNumbers(p, &values)
			return nil
		}
	}
	if lanes := m.lanes(); lanes != nil {
		return m.Set(e, []any{values[0], values[1], values[2], values[3]}[:len(lanes)])
	}
	return m.Set(e, values[0])
}

// plainly reports whether m is a floating-point field that takes the values.
// All else is left to Set, which words the errors.
func (m *Member) plainly(values *[4]float64) bool {
	const large = 3e38
	n := m.numbers.count
	if n == 0 || m.ReadOnly {
		return false
	}
	for _, x := range values[:n] {
		if !(x >= m.Min && x <= m.Max && x > -large && x < large) {
			return false
		}
	}
	// Four numbers are a rotation, which is not zero, or a colour, which is not too bright.
	if n == 4 {
		most := max(values[0], values[1], values[2], values[3])
		return most <= brightest && max(most, -min(values[0], values[1], values[2], values[3])) > 1e-30
	}
	return true
}

func (m *Member) putNumbers(component unsafe.Pointer, values *[4]float64) {
	p := unsafe.Add(component, m.field.offset)
	if m.numbers.bits == 64 {
		*(*float64)(p) = values[0]
		return
	}
	lanes := unsafe.Slice((*float32)(p), m.numbers.count)
	for i := range lanes {
		lanes[i] = float32(values[i&3])
	}
}

// setChecked changes a copy of the component, which is kept for the next call.
func (m *Member) setChecked(e ecs.Entity, values *[4]float64) error {
	if err := m.present(e); err != nil {
		return err
	}
	r, t := m.r, m.Owner
	for int(t.ID) >= len(r.spares) {
		r.spares = append(r.spares, reflect.Value{})
	}
	whole := r.spares[t.ID]
	if r.spares[t.ID] = (reflect.Value{}); !whole.IsValid() || whole.Type() != t.typ {
		whole = reflect.New(t.typ).Elem()
	}
	defer func() { r.spares[t.ID] = whole }()
	whole.Set(reflect.NewAt(t.typ, r.world.ReadPointer(e, t.ID)).Elem())
	m.putNumbers(whole.Addr().UnsafePointer(), values)
	if err := t.check(whole); err != nil {
		return m.fail(e, err)
	}
	reflect.NewAt(t.typ, r.world.Pointer(e, t.ID)).Elem().Set(whole)
	return nil
}

// numbersOf returns what getNumbers would after [Member.Set] with a value,
// or Set's error, and changes nothing. It does not ask a property's setter.
func (m *Member) numbersOf(e ecs.Entity, value any) (values [4]float64, err error) {
	if err := m.present(e); err != nil {
		return values, err
	}
	var v reflect.Value
	switch {
	case m.Kind == Property && m.Type.Kind() == reflect.Interface: // such as a length, which may also be a text
		number, isNumber := numberOf(value)
		if now, _ := m.Get(e); !isNumber || math.IsNaN(number-number) || reflect.TypeOf(now) != reflect.TypeFor[float64]() {
			return values, m.fail(e, fmt.Errorf("can only go from one number to another, not from %s to %s", describe(now), describe(value)))
		}
		return [4]float64{number}, nil
	case m.Kind == Method || m.lanes() == nil && (!isNumber(m.Type.Kind()) || m.Choices() != nil):
		err = errors.New("is not a number, a vector, a rotation or a colour")
	case m.Kind == Field:
		whole := m.Owner.copyOf(m.r.world.ReadPointer(e, m.Owner.ID))
		if v, err = m.field.in(whole.Addr().UnsafePointer()), m.storeIn(whole, value, e.IsLocal()); err == nil {
			err = m.Owner.check(whole)
		}
	default:
		v, err = m.convert(value)
	}
	if err != nil {
		return values, m.fail(e, err)
	} else if m.lanes() == nil {
		values[0], _ = numberOf(v.Interface())
	}
	for i := range m.lanes() {
		values[i] = v.Field(i).Float()
	}
	return values, nil
}
