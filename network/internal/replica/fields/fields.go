// Package fields turns a component's fields into the words and blobs of package
// replica, and back.
package fields

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/network/internal/replica"
	"github.com/carina-engine/carina/network/internal/wire"
)

// maxLeaves is the most numbers, strings and slices in one component.
const maxLeaves = 4096

// Layout is how a struct is sent. Its zero value has no fields.
type Layout struct {
	// Part has a field for each call of Add.
	Part replica.Part
	// Shape describes the fields; two layouts with the same one fit each other.
	Shape string
	// Refers reports that some field holds an entity.
	Refers bool

	leaves []leaf
	depth  int
}

// leaf is a number, an entity (of kind Struct), a string or a slice.
type leaf struct {
	kind    reflect.Kind
	offset  uintptr
	perUnit float64 // steps of a rounded floating-point number; 0 if it is exact
	names   int64   // of an enumeration
	field   string
	typ     reflect.Type
	item    *Layout // of a slice
}

// Add appends a field. Its floating-point numbers are rounded to multiples of
// step, unless that is 0.
func (l *Layout) Add(name string, typ reflect.Type, offset uintptr, step float64, private bool) error {
	first, like := len(l.leaves), leaf{offset: offset, field: name}
	if step > 0 {
		like.perUnit = 1 / step
	}
	if err := l.add(typ, like); err != nil {
		return fmt.Errorf("the field %s %w", name, err)
	}
	f := replica.Field{Private: private}
	for _, x := range l.leaves[first:] {
		if x.kind == reflect.String || x.kind == reflect.Slice {
			f.Blobs++
		} else {
			f.Words++
		}
	}
	l.Part.Fields = append(l.Part.Fields, f)
	l.Shape += " " + name + ":" + describe(l.leaves[first:])
	if step > 0 {
		if l.Shape += fmt.Sprint("/", step); !rounds(l.leaves[first:]) {
			return fmt.Errorf("the field %s has no floating-point numbers to round", name)
		}
	}
	if private {
		l.Shape += "/owner"
	}
	return nil
}

func rounds(leaves []leaf) bool {
	return slices.ContainsFunc(leaves, func(x leaf) bool {
		return x.kind == reflect.Float32 || x.kind == reflect.Float64 || x.item != nil && rounds(x.item.leaves)
	})
}

func describe(leaves []leaf) string {
	var names []string
	for len(leaves) > 0 {
		x, n := leaves[0], 1
		for x.item == nil && n < len(leaves) && leaves[n].kind == x.kind {
			n++
		}
		name := x.kind.String()
		if x.item != nil {
			name = "[" + describe(x.item.leaves) + "]"
		} else if x.kind == reflect.Struct {
			name = "entity"
		}
		if n > 1 {
			name = fmt.Sprint(name, "*", n)
		}
		names, leaves = append(names, name), leaves[n:]
	}
	return strings.Join(names, "+")
}

// Unsent reports whether a struct field is unexported, or tagged to stay at home.
func Unsent(f reflect.StructField) bool {
	name, _, _ := strings.Cut(f.Tag.Get("carina"), ",")
	return name == "-" || f.Tag.Get("net") == "-" || !f.IsExported() && (!f.Anonymous || f.Type.Kind() != reflect.Struct)
}

func (l *Layout) add(typ reflect.Type, x leaf) error {
	const deepest = 8
	switch x.kind, x.typ = typ.Kind(), typ; {
	case len(l.leaves) == maxLeaves:
		return fmt.Errorf("passes the limit of %d numbers and strings in a component; use a slice", maxLeaves)
	case typ == reflect.TypeFor[ecs.Entity]():
		l.Refers = true
	case x.kind == reflect.Struct || x.kind == reflect.Array:
		return l.addInside(typ, x)
	case x.kind == reflect.Slice:
		if l.depth == deepest {
			return fmt.Errorf("has slices more than %d deep", deepest)
		}
		x.item = &Layout{depth: l.depth + 1}
		if err := x.item.add(typ.Elem(), leaf{field: x.field, perUnit: x.perUnit}); err != nil {
			return err
		} else if len(x.item.leaves) == 0 {
			return errors.New("is a slice of items with nothing to send")
		}
		l.Refers = l.Refers || x.item.Refers
	case x.kind >= reflect.Int && x.kind <= reflect.Uint64:
		if enum, ok := reflect.TypeAssert[interface{ Names() []string }](reflect.Zero(typ)); ok {
			x.names = int64(len(enum.Names()))
		}
	case x.kind != reflect.Bool && x.kind != reflect.String && x.kind != reflect.Float32 && x.kind != reflect.Float64:
		return fmt.Errorf("holds a %v, which cannot be sent; omit it", typ)
	}
	l.leaves = append(l.leaves, x)
	return nil
}

func (l *Layout) addInside(typ reflect.Type, x leaf) (err error) {
	start := x.offset
	if typ.Kind() == reflect.Array {
		for i := 0; i < typ.Len() && err == nil; i++ {
			x.offset = start + uintptr(i)*typ.Elem().Size()
			err = l.add(typ.Elem(), x)
		}
		return err
	}
	for f := range typ.Fields() {
		if x.offset = start + f.Offset; err == nil && !Unsent(f) {
			err = l.add(f.Type, x)
		}
	}
	return err
}

// finite makes NaN zero, and keeps x within a bound.
func finite(x, most float64) float64 {
	switch {
	case x >= -most && x <= most:
		return x
	case math.IsNaN(x):
		return 0
	}
	return math.Copysign(most, x)
}

func (x *leaf) round(value float64) int64 {
	return int64(math.RoundToEven(finite(value*x.perUnit, 1<<53)))
}

func (x *leaf) word(p unsafe.Pointer, entities wire.Entities) int64 {
	switch x.kind {
	case reflect.Float32:
		if x.perUnit != 0 {
			return x.round(float64(*(*float32)(p)))
		}
		return int64(math.Float32bits(float32(finite(float64(*(*float32)(p)), math.MaxFloat32))))
	case reflect.Float64:
		if x.perUnit != 0 {
			return x.round(*(*float64)(p))
		}
		return int64(math.Float64bits(finite(*(*float64)(p), math.MaxFloat64)))
	case reflect.Struct:
		return int64(entities.IDOf(*(*ecs.Entity)(p)))
	case reflect.Bool, reflect.Uint8:
		return int64(*(*uint8)(p))
	case reflect.Int8:
		return int64(*(*int8)(p))
	case reflect.Uint16:
		return int64(*(*uint16)(p))
	case reflect.Int16:
		return int64(*(*int16)(p))
	case reflect.Uint32:
		return int64(*(*uint32)(p))
	case reflect.Int32:
		return int64(*(*int32)(p))
	case reflect.Uint:
		return int64(*(*uint)(p))
	case reflect.Int:
		return int64(*(*int)(p))
	default:
		return *(*int64)(p)
	}
}

func (x *leaf) setWord(p unsafe.Pointer, word int64, entities wire.Entities) error {
	if x.names > 0 && (word < 0 || word >= x.names) {
		return fmt.Errorf("%s cannot be %d", x.field, word)
	}
	switch x.kind {
	case reflect.Float32, reflect.Float64:
		return x.setFloat(p, word)
	case reflect.Struct:
		*(*ecs.Entity)(p) = entities.EntityOf(uint64(word))
	case reflect.Bool:
		*(*bool)(p) = word != 0
	case reflect.Int8, reflect.Uint8:
		*(*int8)(p) = int8(word)
	case reflect.Int16, reflect.Uint16:
		*(*int16)(p) = int16(word)
	case reflect.Int32, reflect.Uint32:
		*(*int32)(p) = int32(word)
	case reflect.Int, reflect.Uint:
		*(*int)(p) = int(word)
	default:
		*(*int64)(p) = word
	}
	return nil
}

func (x *leaf) setFloat(p unsafe.Pointer, word int64) error {
	value, most := math.Float64frombits(uint64(word)), math.MaxFloat64
	if x.kind == reflect.Float32 {
		value, most = float64(math.Float32frombits(uint32(word))), math.MaxFloat32
	}
	if x.perUnit != 0 {
		value = float64(word) / x.perUnit
	}
	switch {
	case finite(value, most) != value:
		return fmt.Errorf("%s is not finite", x.field)
	case x.kind == reflect.Float32:
		*(*float32)(p) = float32(value)
	default:
		*(*float64)(p) = value
	}
	return nil
}
