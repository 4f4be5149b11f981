package registry

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/carina-engine/carina/geom"
)

var (
	quatType  = reflect.TypeFor[geom.Quat]()
	colorType = reflect.TypeFor[geom.Color]()

	// vectors are the structs of float32 that are given as lists of numbers.
	vectors = map[reflect.Type][]string{
		reflect.TypeFor[geom.Vec2](): {"x", "y"},
		reflect.TypeFor[geom.Vec3](): {"x", "y", "z"},
		quatType:                     {"x", "y", "z", "w"},
		colorType:                    {"r", "g", "b", "a"},
	}
)

// brightest leaves room for a colour that overshoots 1.
const brightest = 4

// vectorType returns the geom type that typ is, or is defined as, or nil.
func vectorType(typ reflect.Type) reflect.Type {
	if typ.Kind() != reflect.Struct {
		return nil
	} else if vectors[typ] != nil {
		return typ
	}
	for known := range vectors {
		if typ.ConvertibleTo(known) {
			return known
		}
	}
	return nil
}

func vectorLanes(typ reflect.Type) []string { return vectors[vectorType(typ)] }

func storeVector(dst reflect.Value, value any, l limits) error {
	typ := vectorType(dst.Type())
	names := vectors[typ]
	given, err := lanesOf(typ, value, l.uniform)
	if err != nil {
		return err
	}
	if typ == colorType && len(given) == 3 {
		given = append(given[:3:3], 1.0)
	}
	if len(given) != len(names) {
		return mismatch(typ, value)
	}
	lanes := unsafe.Slice((*float32)(dst.Addr().UnsafePointer()), len(names))
	for i, item := range given {
		x, ok := numberOf(item)
		if !ok {
			return fmt.Errorf("%s: expected a number, got %s", names[i], describe(item))
		}
		if err := l.check(x, 32); err != nil {
			return within(names[i], err)
		}
		if typ == colorType && x > brightest {
			return fmt.Errorf(`%s: %v is too bright: a colour's numbers run from 0 to 1, not to 255; "#rrggbb" works too`, names[i], x)
		}
		lanes[i] = float32(x)
	}
	if typ == quatType && dst.IsZero() {
		return errors.New("[0, 0, 0, 0] is not a rotation; no turn at all is [0, 0, 0, 1]")
	}
	return nil
}

// lanesOf lists the items of any spelling of a vector, or returns nil.
func lanesOf(typ reflect.Type, value any, uniform bool) (items []any, err error) {
	names := vectors[typ]
	switch v := value.(type) {
	case nil:
	case []any:
		return v, nil
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if !slices.Contains(names, name) {
				return nil, fmt.Errorf("expected %s, got an object with %q", expected(typ), name)
			}
		}
		for _, name := range names {
			if item, ok := v[name]; ok || name != "a" {
				items = append(items, item)
			}
		}
	case string:
		if bytes, err := hex.DecodeString(strings.TrimPrefix(v, "#")); typ == colorType && err == nil && strings.HasPrefix(v, "#") {
			for _, b := range bytes {
				items = append(items, float64(b)/255)
			}
		}
	default:
		switch given := reflect.ValueOf(value); {
		case isNumber(given.Kind()) && uniform:
			items = slices.Repeat([]any{value}, len(names))
		case vectorType(given.Type()) == typ:
			for _, lane := range given.Fields() {
				items = append(items, lane.Float())
			}
		case given.Kind() == reflect.Slice || given.Kind() == reflect.Array:
			for _, item := range given.Seq2() {
				items = append(items, item.Interface())
			}
		}
	}
	return items, nil
}
