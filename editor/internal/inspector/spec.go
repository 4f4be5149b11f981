package inspector

import (
	"math"
	"reflect"
	"strings"
	"unicode"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// spec is what is known of a value before it is seen.
type spec struct {
	name, doc  string
	typ        reflect.Type // nil for a free value
	limits     *limits
	choices    []string
	extensions []string
	readOnly   bool
	bits       bool
	uniform    bool       // one number may stand for all of a vector's
	standard   func() any // returns the default; nil if there is none
	// like is a free value's pattern: a list's first item is that of all, and a map that is not empty has just its keys.
	like  any
	order []string // of those keys, if they have one
}

type limits struct{ min, max float64 }

func specOf(m *registry.Member) spec {
	return spec{name: m.Name, doc: m.Doc, typ: m.Type, limits: &limits{m.Min, m.Max}, readOnly: m.ReadOnly, bits: registryx.Bits(m), uniform: registryx.Uniform(m)}
}

// bounds returns its limits, within those of its type.
func (s spec) bounds() limits {
	l := limits{math.Inf(-1), math.Inf(1)}
	if s.limits != nil {
		l = *s.limits
	}
	if s.whole() {
		size := math.Ldexp(1, s.typ.Bits())
		least := -size / 2
		if s.typ.Kind() >= reflect.Uint {
			least = 0
		}
		l.min, l.max = max(l.min, least), min(l.max, least+size-1)
	}
	return l
}

func (l limits) clamp(x float64) float64 { return min(max(x, l.min), l.max) }

// ranged reports whether it has been given both limits.
func (s spec) ranged() bool {
	return s.limits != nil && s.limits.max > s.limits.min && !math.IsInf(s.limits.max-s.limits.min, 0)
}

func (s spec) whole() bool {
	return s.typ != nil && s.typ.Kind() >= reflect.Int && s.typ.Kind() <= reflect.Uintptr
}

// angle reports whether its doc says that its numbers are radians, and nothing else.
func (s spec) angle() bool {
	before, _, found := strings.Cut(strings.ToLower(s.doc), "radians")
	return found && !strings.Contains(before, "degrees") && !strings.Contains(s.doc, "metre") && !s.whole()
}

// kind is a family of types that share a control.
type kind uint8

const (
	freeKind kind = iota
	hiddenKind
	flagKind
	choiceKind
	bitsKind
	numberKind
	optionalKind
	textKind
	fileKind
	pathKind
	objectKind
	vectorKind
	rotationKind
	colorKind
	listKind
	structKind
	mapKind
)

var namedKinds = map[reflect.Type]kind{
	reflect.TypeFor[asset.ID](): fileKind, reflect.TypeFor[registry.Ref](): pathKind, reflect.TypeFor[ecs.Entity](): objectKind,
	reflect.TypeFor[registry.Values](): mapKind, reflect.TypeFor[registry.Callable](): hiddenKind,
}

func (s spec) kind() kind {
	typ := s.typ
	if s.names() != nil {
		return choiceKind
	} else if typ == nil {
		return freeKind
	} else if k, ok := namedKinds[typ]; ok {
		return k
	}
	switch k := typ.Kind(); {
	case s.bits && k == reflect.Uint32:
		return bitsKind
	case k >= reflect.Int && k <= reflect.Float64:
		return numberKind
	case k == reflect.Bool:
		return flagKind
	case k == reflect.String:
		return textKind
	case k == reflect.Slice || k == reflect.Array:
		return listKind
	case k == reflect.Map:
		return mapKind
	case k == reflect.Pointer:
		return optionalKind
	case k == reflect.Interface:
		return freeKind
	case k != reflect.Struct:
		return hiddenKind
	case is[geom.Vec2](typ) || is[geom.Vec3](typ):
		return vectorKind
	case is[geom.Quat](typ):
		return rotationKind
	case is[geom.Color](typ):
		return colorKind
	}
	return structKind
}

func is[T any](typ reflect.Type) bool { return typ.ConvertibleTo(reflect.TypeFor[T]()) }

// names returns what it can be, if it is a choice.
func (s spec) names() []string {
	if s.choices == nil && s.whole() {
		if e, ok := reflect.Zero(s.typ).Interface().(interface{ Names() []string }); ok {
			return e.Names()
		}
	}
	return s.choices
}

// inner returns the spec of its items, or of what it points to.
func (s spec) inner(name string) spec {
	in := spec{name: name, doc: s.doc, limits: s.limits, extensions: s.extensions, readOnly: s.readOnly}
	if s.typ != nil && s.typ.Kind() != reflect.Struct {
		in.typ = s.typ.Elem()
	}
	if list, _ := s.like.([]any); len(list) > 0 {
		in.like = list[0]
	}
	return in
}

// blank returns a value for a new item.
func (s spec) blank() any {
	switch s.kind() {
	case freeKind:
		return s.like
	case numberKind:
		return s.bounds().clamp(0)
	case rotationKind:
		return geom.QuatIdentity()
	case colorKind:
		return geom.RGB(1, 1, 1)
	case structKind:
		fields := map[string]any{}
		for _, m := range registryx.FieldsOf(s.typ) {
			fields[m.Name] = specOf(m).blank()
		}
		return fields
	case listKind:
		list := []any{}
		for s.typ.Kind() == reflect.Array && len(list) < s.typ.Len() {
			list = append(list, s.inner("").blank())
		}
		return list
	default:
		return registry.Export(reflect.Zero(s.typ).Interface())
	}
}

// inWords turns "maxHP" into "Max HP", and "turn_speed" into "Turn Speed".
func inWords(name string) string {
	var words []rune
	letters := []rune(strings.ReplaceAll(name, "_", " "))
	for i, c := range letters {
		switch {
		case i == 0 || letters[i-1] == ' ':
			c = unicode.ToUpper(c)
		case unicode.IsUpper(c) && (unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])):
			words = append(words, ' ')
		}
		words = append(words, c)
	}
	return string(words)
}
