package registry

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
)

// Redefine gives a component that [Registry.Define] made other fields or
// defaults. Its entities keep the value of each field whose name stays, unless
// its new type cannot take that; all other fields start from their defaults.
// The Type stays valid, and so do the members whose name and type stay. The
// others fail from then on. Snapshots taken with other fields are refused.
func (r *Registry) Redefine(name string, fields ...Prop) error {
	t, err := r.Type(name)
	if err != nil {
		return err
	} else if !t.defined {
		return fmt.Errorf("the component name %q is taken", name)
	}
	initial, err := layOut(name, fields)
	if err != nil {
		return err
	}
	if tell := r.editor.Redefining; tell != nil && !reflect.DeepEqual(initial.Interface(), t.initial.Interface()) {
		tell()
	}
	if initial.Type() == t.typ {
		t.initial = initial
		return nil
	}
	from := make([]int, len(fields))
	for i, f := range fields {
		from[i] = slices.IndexFunc(t.members, func(m *Member) bool { return m.Name == f.Name })
	}
	err = r.world.Redefine(t.ID, initial.Type(), func(to, old reflect.Value) {
		to.Set(initial)
		relink(to, nil)
		for i, j := range from {
			if j >= 0 {
				carry(to.Field(i), old.Field(j))
			}
		}
	})
	if err != nil {
		return err
	}
	t.typ, t.initial = initial.Type(), initial
	t.replaceFields()
	return nil
}

// carry copies a field's value, if its new type can take it.
func carry(to, from reflect.Value) {
	if to.Type() == from.Type() {
		to.Set(from)
	} else if v := reflect.New(to.Type()).Elem(); store(v, export(from, 0), unlimited, 0) == nil {
		to.Set(v)
	}
}

// replaceFields makes the members match the component's new type.
func (t *Type) replaceFields() {
	r, old := t.r, t.named
	for name, m := range old {
		r.aliases[name] = slices.DeleteFunc(r.aliases[name], func(other *Member) bool { return other == m })
	}
	t.members, t.named, t.commands = nil, map[string]*Member{}, nil
	for _, f := range fieldsOf(t.typ) {
		m := t.fieldMember(f)
		if kept := old[f.name]; kept != nil && kept.Type == m.Type {
			*kept, m = *m, kept
			delete(old, f.name)
		}
		t.add(m)
		// Where components share a name, the first registered still wins.
		slices.SortStableFunc(r.aliases[f.name], func(a, b *Member) int {
			return slices.Index(r.types, a.Owner) - slices.Index(r.types, b.Owner)
		})
	}
	for _, m := range old {
		m.withdraw()
	}
}

// withdraw makes a field that is gone fail for those who still hold it.
func (m *Member) withdraw() {
	gone := reflect.ValueOf(fmt.Errorf("%s has changed, and no longer has this field", m.Owner.Name))
	entity, failure := reflect.TypeFor[ecs.Entity](), reflect.TypeFor[error]()
	get := reflect.FuncOf([]reflect.Type{entity}, []reflect.Type{m.Type, failure}, false)
	set := reflect.FuncOf([]reflect.Type{entity, m.Type}, []reflect.Type{failure}, false)
	m.Kind, m.field, m.numbers, m.takesEntity = Property, field{}, numbers{}, true
	m.get = reflect.MakeFunc(get, func([]reflect.Value) []reflect.Value { return []reflect.Value{reflect.Zero(m.Type), gone} })
	m.set = reflect.MakeFunc(set, func([]reflect.Value) []reflect.Value { return []reflect.Value{gone} })
}
