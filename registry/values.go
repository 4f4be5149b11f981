package registry

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Values is a set of named values that a component can hold and a snapshot can
// save: booleans, numbers, strings, vectors, simulated entities, and lists and
// maps of those. As a member it reads and sets as a map. It never changes once
// made, and its zero value is empty.
type Values struct {
	items []parcel // names and values in turn, by name
}

var valuesType = reflect.TypeFor[Values]()

// NewValues returns a copy of a map, or an error that names what cannot be saved.
func NewValues(values map[string]any) (v Values, err error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		p, err := pack(values[name], false, 1)
		if errors.Is(err, errLocal) {
			err = errors.New("a local object must be given by its path")
		}
		if err != nil {
			return Values{}, within(name, err)
		}
		v.items = append(v.items, parcel{Kind: stringParcel, Text: name}, p)
	}
	return v, nil
}

// Map returns a copy of the values, in the forms that members return.
func (v Values) Map() map[string]any {
	values, _ := parcel{Kind: mapParcel, Items: v.items}.unpack().(map[string]any)
	return values
}

// Equal reports whether two sets hold the same. For copies of one it is immediate.
func (v Values) Equal(other Values) bool {
	return len(v.items) == len(other.items) &&
		(len(v.items) == 0 || &v.items[0] == &other.items[0] || reflect.DeepEqual(v.items, other.items))
}

func storeValues(dst reflect.Value, value any) error {
	props, ok := value.(map[string]any)
	if !ok {
		return fmt.Errorf("expected an object, got %s", describe(value))
	}
	v, err := NewValues(props)
	dst.Set(reflect.ValueOf(v))
	return err
}

// values takes pairs of a name and one value.
func (g *gatherer) values() (any, error) {
	props := map[string]any{}
	for len(g.args) > 0 {
		name, err := g.one(reflect.TypeFor[string]())
		if err != nil {
			return nil, err
		}
		if props[fmt.Sprint(name)], err = g.one(anyType); err != nil {
			return nil, err
		}
	}
	return props, nil
}
