package registry

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
)

// maxNesting ends the conversion of a value that contains itself.
const maxNesting = 256

var (
	entityType   = reflect.TypeFor[ecs.Entity]()
	callableType = reflect.TypeFor[Callable]()
	anyType      = reflect.TypeFor[any]()
	errorType    = reflect.TypeFor[error]()
	errNesting   = fmt.Errorf("the value is nested more than %d deep", maxNesting)
)

// enumeration is an integer type whose values have names.
type enumeration interface{ Names() []string }

// Convert turns a value into a T as a field or a parameter of that type would.
func Convert[T any](value any) (T, error) {
	var result T
	err := store(reflect.ValueOf(&result).Elem(), value, unlimited, 0)
	return result, err
}

// convertInto is [Convert] into what a pointer points to. Of a struct it sets only
// the fields that value names.
func convertInto(pointer, value any) error {
	return store(reflect.ValueOf(pointer).Elem(), value, unlimited, 0)
}

// store converts value into dst, which is addressable. After an error dst may
// be partly written.
func store(dst reflect.Value, value any, l limits, depth int) error {
	typ := dst.Type()
	if path, ok := value.(string); ok && typ == entityType && l.paths != nil && strings.HasPrefix(path, "/") {
		target, err := l.paths.Find(path)
		if err != nil {
			return err
		}
		value = target
	}
	switch kind := typ.Kind(); {
	case depth > maxNesting:
		return errNesting
	case isNumber(kind):
		return storeNumber(dst, value, l)
	case vectorLanes(typ) != nil:
		return storeVector(dst, value, l)
	case l.oneOrMore && kind == reflect.Slice && reflect.ValueOf(value).Kind() != reflect.Slice:
		dst.Set(reflect.MakeSlice(typ, 1, 1))
		return store(dst.Index(0), value, l, depth+1)
	case value == nil && (kind == reflect.Pointer || typ == entityType || kind == reflect.Interface && typ != callableType):
		dst.SetZero()
	case value == nil:
		return mismatch(typ, value)
	case kind == reflect.Slice || kind == reflect.Array:
		return storeList(dst, value, l, depth)
	case reflect.TypeOf(value).AssignableTo(typ):
		dst.Set(reflect.ValueOf(value))
	case kind == reflect.Pointer:
		dst.Set(reflect.New(typ.Elem()))
		return store(dst.Elem(), value, l, depth+1)
	case typ == valuesType:
		return storeValues(dst, value)
	case kind == reflect.Struct && typ != entityType:
		return storeStruct(dst, value, l.paths, depth)
	case (kind == reflect.String || kind == reflect.Bool) && reflect.TypeOf(value).Kind() == kind:
		dst.Set(reflect.ValueOf(value).Convert(typ))
	default:
		return mismatch(typ, value)
	}
	return nil
}

func numberOf(value any) (float64, bool) {
	if x, ok := value.(float64); ok {
		return x, true
	}
	switch v := reflect.ValueOf(value); {
	case v.CanFloat():
		return v.Float(), true
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	}
	return 0, false
}

// check tests a number that is to be stored in so many bits of floating point.
func (l limits) check(x float64, bits int) error {
	switch {
	case l.infinite && math.IsInf(x, 1):
	case x-x != 0:
		return fmt.Errorf("expected a finite number, got %s", describe(x))
	case bits == 32 && math.Abs(x) > math.MaxFloat32:
		return fmt.Errorf("%v is too large", x)
	case x < l.min:
		return fmt.Errorf("%v is below the least value, %v%s", x, l.min, l.degreesHint(x))
	case x > l.max:
		return fmt.Errorf("%v is above the greatest value, %v%s", x, l.max, l.degreesHint(x))
	}
	return nil
}

// degreesHint returns a clause for an angle that would be in range, were it in degrees.
func (l limits) degreesHint(x float64) string {
	if angle := x * math.Pi / 180; l.radians && angle >= l.min && angle <= l.max {
		return fmt.Sprintf("; it is in radians, and %v degrees are %.3g", x, angle)
	}
	return ""
}

func namesOf(typ reflect.Type) []string {
	if typ.NumMethod() > 0 && typ.Kind() >= reflect.Int && typ.Kind() <= reflect.Uint64 {
		if e, ok := reflect.Zero(typ).Interface().(enumeration); ok {
			return e.Names()
		}
	}
	return nil
}

func storeNumber(dst reflect.Value, value any, l limits) error {
	x, ok := numberOf(value)
	if names := namesOf(dst.Type()); names != nil {
		name, named := value.(string)
		if ok = reflect.TypeOf(value) == dst.Type() && x >= 0 && int(x) < len(names); named {
			if x, ok = float64(slices.Index(names, name)), true; x < 0 {
				return fmt.Errorf("%w%s", mismatch(dst.Type(), value), suggest.Hint(name, names))
			}
		}
	}
	if !ok {
		return mismatch(dst.Type(), value)
	}
	if dst.CanFloat() {
		dst.SetFloat(x)
		return l.check(x, dst.Type().Bits())
	}
	if err := l.check(x, 64); err != nil {
		return err
	}
	if l.bits && x < 0 && x >= math.MinInt32 {
		x += 1 << 32
	}
	switch {
	case reflect.TypeOf(value) == dst.Type():
		dst.Set(reflect.ValueOf(value))
	case x != math.Trunc(x):
		return mismatch(dst.Type(), value)
	case dst.CanInt() && math.Abs(x) < 1<<63 && !dst.OverflowInt(int64(x)):
		dst.SetInt(int64(x))
	case dst.CanUint() && x >= 0 && x < 1<<64 && !dst.OverflowUint(uint64(x)):
		dst.SetUint(uint64(x))
	default:
		return fmt.Errorf("%v does not fit in a %v", x, dst.Kind())
	}
	return nil
}

func storeList(dst reflect.Value, value any, l limits, depth int) error {
	list := reflect.ValueOf(value)
	if list.Kind() != reflect.Slice && list.Kind() != reflect.Array || dst.Kind() == reflect.Array && list.Len() != dst.Len() {
		return mismatch(dst.Type(), value)
	}
	if dst.Kind() == reflect.Slice {
		dst.Set(reflect.MakeSlice(dst.Type(), list.Len(), list.Len()))
	}
	for i := range list.Len() {
		if err := store(dst.Index(i), list.Index(i).Interface(), l, depth+1); err != nil {
			return within(i, err)
		}
	}
	return nil
}

// storeStruct sets the fields that value names, and leaves the others.
func storeStruct(dst reflect.Value, value any, paths *Registry, depth int) error {
	props, ok := value.(map[string]any)
	if !ok {
		return mismatch(dst.Type(), value)
	}
	fields := map[string]field{}
	for _, f := range fieldsOf(dst.Type()) {
		fields[f.name] = f
	}
	for _, name := range slices.Sorted(maps.Keys(props)) {
		f, ok := fields[name]
		if !ok {
			return &partError{fmt.Errorf("there is no property %q%s", name, suggest.HintOrList(name, slices.Sorted(maps.Keys(fields)))), name}
		}
		if err := store(f.in(dst.Addr().UnsafePointer()), props[name], f.limits.finding(paths), depth+1); err != nil {
			return within(name, err)
		}
	}
	return nil
}

// within says in which part of a value an error lies.
func within(part any, err error) error {
	if errors.Is(err, errNesting) {
		return err
	} else if _, index := part.(int); index {
		return &partError{fmt.Errorf("item %d: %w", part, err), part}
	}
	return &partError{fmt.Errorf("%s: %w", part, err), part}
}

// partError lets the reader of a file find the line of the part.
type partError struct {
	error
	part any // a name or an index
}

func (e *partError) Part() any     { return e.part }
func (e *partError) Unwrap() error { return e.error }

func mismatch(typ reflect.Type, value any) error {
	return fmt.Errorf("expected %s, got %s", expected(typ), describe(value))
}

func expected(typ reflect.Type) string {
	switch kind := typ.Kind(); {
	case typ == entityType:
		return "an entity"
	case typ == callableType:
		return "a function"
	case typ == colorType:
		return `a colour: [r, g, b], [r, g, b, a] or "#rrggbb"`
	case vectorLanes(typ) != nil:
		return "[" + strings.Join(vectorLanes(typ), ", ") + "]"
	case namesOf(typ) != nil:
		return `one of "` + strings.Join(namesOf(typ), `", "`) + `"`
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "a number"
	case isNumber(kind):
		return "a whole number"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.String:
		return "a string"
	case kind == reflect.Array:
		return fmt.Sprintf("a list of %d", typ.Len())
	case kind == reflect.Slice:
		return "a list"
	}
	return "an object"
}

func describe(value any) string {
	const longest = 40
	switch v := value.(type) {
	case nil:
		return "nothing"
	case string:
		if r := []rune(v); len(r) > longest {
			v = string(r[:longest]) + "…"
		}
		return strconv.Quote(v)
	case float64:
		return strings.NewReplacer("+Inf", "Infinity", "Inf", "Infinity").Replace(fmt.Sprint(v))
	case bool, int, ecs.Entity:
		return fmt.Sprint(v)
	case []any:
		return fmt.Sprintf("a list of %d", len(v))
	case map[string]any:
		return "an object"
	case Callable:
		return "a function"
	}
	return "a " + reflect.TypeOf(value).String()
}

// export turns a Go value into one of the types that the registry returns.
func export(v reflect.Value, depth int) any {
	switch typ := v.Type(); {
	case depth > maxNesting:
		return nil
	case typ == entityType:
		if v.IsZero() {
			return nil
		}
		return v.Interface()
	case typ == valuesType:
		values, _ := reflect.TypeAssert[Values](v)
		return values.Map()
	case isNumber(typ.Kind()):
		x, _ := numberOf(v.Interface())
		if names := namesOf(typ); x >= 0 && x < float64(len(names)) {
			return names[int(x)]
		}
		return x
	case vectorLanes(typ) != nil:
		return v.Convert(vectorType(typ)).Interface()
	}
	switch v.Kind() {
	case reflect.Bool:
		return v.Bool()
	case reflect.String:
		return v.String()
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return nil
		} else if callable, ok := v.Interface().(Callable); ok {
			return callable
		} else if future, ok := v.Interface().(Awaitable); ok {
			return future
		}
		return export(v.Elem(), depth+1)
	case reflect.Slice, reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = export(v.Index(i), depth+1)
		}
		return list
	case reflect.Map:
		props := map[string]any{}
		for key, value := range v.Seq2() {
			props[fmt.Sprint(key)] = export(value, depth+1)
		}
		return props
	case reflect.Struct:
		whole, props := reflect.New(v.Type()), map[string]any{}
		whole.Elem().Set(v)
		for _, f := range fieldsOf(v.Type()) {
			props[f.name] = export(f.in(whole.UnsafePointer()), depth+1)
		}
		return props
	default:
		return nil
	}
}
