package registry

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
)

// draft holds components that are being filled in by name. Nothing reaches the
// world until all of them have passed their checks.
type draft struct {
	r       *Registry
	base    ecs.Entity // whose present values the components start from, if any
	class   *Class     // that it is created as, if it is new
	local   bool
	types   []*Type
	values  []reflect.Value
	setters []setter
	// zeros are the fields that were given as zero. An observer may take a
	// zero for "use the default", as suits Go callers, so they are set again.
	zeros   []*Member
	touched []*Type // those of which a field was set
}

// setter is a property's value. It waits until the entity exists.
type setter struct {
	member *Member
	value  reflect.Value
}

func (s setter) apply(e ecs.Entity) error {
	_, err := s.member.invoke(e, s.member.set, []reflect.Value{s.value})
	return err
}

// value returns the draft of a component, starting one if needed.
func (d *draft) value(t *Type) reflect.Value {
	i := slices.Index(d.types, t)
	if i < 0 {
		i, d.types = len(d.types), append(d.types, t)
		d.values = append(d.values, t.copyOf(d.r.world.ReadPointer(d.base, t.ID)))
	}
	return d.values[i]
}

// fill sets members of the given components. With nested, a component's name
// adds it, with the members in its value. Errors start where the object's name
// ends.
func (d *draft) fill(types []*Type, props map[string]any, nested bool) error {
	for _, t := range types {
		d.value(t)
	}
	names := make([]string, 0, 8)
	for name := range props {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, name := range names {
		var err error
		if i := slices.IndexFunc(types, func(t *Type) bool { return t.named[name] != nil }); i >= 0 {
			err = d.set(types[i].named[name], props[name])
		} else if t := d.r.typeNamed[name]; nested && t != nil && t.service == nil {
			inner, ok := props[name].(map[string]any)
			if !ok {
				return fmt.Errorf(".%s: expected an object, got %s", name, describe(props[name]))
			}
			if err = d.fill([]*Type{t}, inner, false); err != nil {
				err = fmt.Errorf(".%s%w", name, err)
			}
		} else {
			err = fmt.Errorf(" %w", d.r.noMember(name, types))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) set(m *Member, value any) (err error) {
	if m.Kind == Field {
		whole := d.value(m.Owner)
		d.touched, d.zeros = append(d.touched, m.Owner), slices.DeleteFunc(d.zeros, func(zero *Member) bool { return zero == m })
		if err = m.storeIn(whole, value, d.local); m.field.in(whole.Addr().UnsafePointer()).IsZero() {
			d.zeros = append(d.zeros, m)
		}
	} else {
		s := setter{member: m}
		s.value, err = m.convert(value)
		d.setters = append(d.setters, s)
	}
	if err != nil {
		return fmt.Errorf(".%s: %w", m.Name, err)
	}
	return nil
}

// components checks the drafts, and returns them as World.Spawn takes them.
func (d *draft) components() ([]any, error) {
	components := make([]any, len(d.types), len(d.types)+2)
	for i, t := range d.types {
		if err := d.allowed(t); err != nil {
			return nil, err
		}
		if err := t.check(d.values[i]); err != nil {
			return nil, fmt.Errorf(": %w", err)
		}
		components[i] = ecs.Value{ID: t.ID, Data: d.values[i].Addr().Interface()}
	}
	return components, nil
}

func (d *draft) allowed(t *Type) error {
	if t.service != nil {
		return fmt.Errorf(": %s belongs to one of the engine's services", t.Name)
	}
	if !d.local && d.r.localOnly(t.ID) {
		return fmt.Errorf(": %s is for local objects; create one of its class", t.Name)
	}
	return nil
}

// complete does what needs the entity to exist.
func (d *draft) complete(e ecs.Entity) error {
	for _, m := range d.zeros {
		if p := d.r.world.Pointer(e, m.Owner.ID); p != nil {
			m.field.in(p).SetZero()
		}
	}
	// A property may need one whose name comes later, so a refusal is not yet final.
	var refused []setter
	for _, s := range d.setters {
		if s.apply(e) != nil {
			refused = append(refused, s)
		}
	}
	for _, s := range refused {
		if err := s.apply(e); err != nil {
			return err
		}
	}
	if d.class != nil {
		return d.r.initialise(d.class, e)
	}
	return nil
}

// commit gives the drafts to the base entity, and puts back what it had if a
// property then refuses its value.
func (d *draft) commit(components []any) error {
	w, e := d.r.world, d.base
	var before []any
	had := slices.Clone(w.ComponentsOf(e))
	for _, t := range d.r.TypesOf(e) {
		if len(d.setters) > 0 || d.class != nil {
			before = append(before, ecs.Value{ID: t.ID, Data: t.copyOf(w.ReadPointer(e, t.ID)).Interface()})
		}
	}
	w.Set(e, components...)
	err := d.complete(e)
	if err != nil && w.Alive(e) {
		w.Set(e, before...)
		w.Remove(e, slices.DeleteFunc(slices.Clone(w.ComponentsOf(e)), func(id ecs.ID) bool { return slices.Contains(had, id) })...)
	}
	return err
}

// localOnly reports whether a component is what makes some class local.
func (r *Registry) localOnly(id ecs.ID) bool {
	return slices.ContainsFunc(r.classes, func(c *Class) bool {
		return c.Local && len(c.Components) > 0 && c.types[0].ID == id
	})
}

// Export turns a Go value into one of the types that members return.
func Export(value any) any {
	if value == nil {
		return nil
	}
	return export(reflect.ValueOf(value), 0)
}
