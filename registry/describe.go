package registry

import "reflect"

// describeFields describes the properties of a struct that a member takes or returns.
// They belong to no component, so they cannot be read or set.
func describeFields(structure reflect.Type) (members []*Member) {
	for _, f := range fieldsOf(structure) {
		members = append(members, &Member{
			Name: f.name, Doc: f.doc, Kind: Field, Type: f.typ, ReadOnly: f.readOnly, Min: f.limits.min, Max: f.limits.max, field: f,
		})
	}
	return members
}

// uniform reports whether one number may be given for all of a vector's.
func (m *Member) uniform() bool { return m.field.limits.uniform }

// bits reports whether a field is a set of bits, as its tag says.
func (m *Member) bits() bool { return m.field.limits.bits }

// Default returns the value that a component's field has when it is created by
// name, and nil for any other member.
func (m *Member) Default() any {
	if m.Kind != Field || m.Owner == nil {
		return nil
	}
	return export(m.field.in(m.Owner.initial.Addr().UnsafePointer()), 0)
}
