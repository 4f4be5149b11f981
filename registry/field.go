package registry

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unsafe"

	"github.com/carina-engine/carina/internal/naming"
)

// field is an exported struct field with what its tags say.
type field struct {
	name, doc string
	typ       reflect.Type
	offset    uintptr
	aliases   []string
	files     []string
	readOnly  bool
	limits    limits
}

// limits is what a field asks of its numbers.
type limits struct {
	min, max float64
	uniform  bool
	// bits takes a negative 32-bit number, as JavaScript's ~ and << give, for its bits.
	bits bool
	// infinite takes Infinity, and oneOrMore a lone item for a list.
	infinite, oneOrMore bool
	radians             bool // its documentation says that it is in them
	// paths, unless it is nil, finds the entities that are given as absolute paths.
	paths *Registry
}

func (l limits) finding(paths *Registry) limits {
	l.paths = paths
	return l
}

var unlimited = limits{min: math.Inf(-1), max: math.Inf(1)}

func (f *field) in(structure unsafe.Pointer) reflect.Value {
	return reflect.NewAt(f.typ, unsafe.Add(structure, f.offset)).Elem()
}

// fieldsOf lists the fields that can be reached by name, those of embedded
// structs included.
func fieldsOf(typ reflect.Type) (fields []field) {
	for sf := range typ.Fields() {
		options := strings.Split(sf.Tag.Get("carina"), ",")
		switch {
		case options[0] == "-":
		case sf.Anonymous && options[0] == "" && sf.Type.Kind() == reflect.Struct && sf.Type != entityType:
			for _, inner := range fieldsOf(sf.Type) {
				inner.offset += sf.Offset
				fields = append(fields, inner)
			}
		case sf.IsExported() && isData(sf.Type):
			f := field{
				name: options[0], doc: sf.Tag.Get("doc"), typ: sf.Type, offset: sf.Offset,
				aliases:  strings.Fields(strings.ReplaceAll(sf.Tag.Get("alias"), ",", " ")),
				files:    strings.Fields(sf.Tag.Get("file")),
				readOnly: slices.Contains(options[1:], "readonly"),
				limits: limits{
					min: tagNumber(sf, "min", unlimited.min), max: tagNumber(sf, "max", unlimited.max),
					uniform: slices.Contains(options[1:], "uniform"), bits: slices.Contains(options[1:], "bits"),
					infinite: slices.Contains(options[1:], "infinite"), oneOrMore: slices.Contains(options[1:], "oneOrMore"),
					radians: strings.Contains(sf.Tag.Get("doc"), "adians"),
				},
			}
			if f.name == "" {
				f.name = naming.LowerFirstWord(sf.Name)
			}
			fields = append(fields, f)
		}
	}
	return fields
}

// files returns the words of a field's file tag, which say what kinds of file it
// names. Do not change the slice.
func (m *Member) files() []string { return m.field.files }

func isData(typ reflect.Type) bool {
	switch kind := typ.Kind(); kind {
	case reflect.Array, reflect.Slice:
		return typ.Elem() != typ && isData(typ.Elem())
	case reflect.Pointer: // tells an option that is left out from one that is 0
		return isNumbers(typ.Elem())
	case reflect.Bool, reflect.String, reflect.Struct:
		return true
	default:
		return isNumber(kind)
	}
}

func isNumber(kind reflect.Kind) bool { return kind >= reflect.Int && kind <= reflect.Float64 }

func tagNumber(sf reflect.StructField, key string, absent float64) float64 {
	text, ok := sf.Tag.Lookup(key)
	if !ok {
		return absent
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("registry: the %s tag of field %s must be a number, not %q", key, sf.Name, text))
	}
	return x
}

func isIdentifier(name string) bool {
	for i, c := range name {
		if c != '_' && !unicode.IsLetter(c) && (i == 0 || !unicode.IsDigit(c)) {
			return false
		}
	}
	return name != ""
}
