package typings

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// direction says whether a script gives a value, which may then be spelt in
// several ways, or gets one.
type direction bool

const (
	given direction = true
	got   direction = false
)

var vectorNames = map[string]string{"xy": "Vec2", "xyz": "Vec3", "xyzw": "Quat", "rgba": "Color"}

// speller words Go types in TypeScript.
type speller struct {
	comments bool           // a struct's fields carry their documentation
	within   []reflect.Type // to end at a type that contains itself
}

func (s speller) spell(typ reflect.Type, way direction) string {
	if slices.Contains(s.within, typ) {
		return "unknown"
	}
	s.within = append(slices.Clip(s.within), typ)
	m := registry.Member{Kind: registry.Field, Type: typ}
	switch kind := typ.Kind(); {
	case typ == reflect.TypeFor[ecs.Entity]():
		return either(way, "Handle | `/${string}`", "Node")
	case typ == reflect.TypeFor[registry.Callable]():
		return "Callback"
	case typ.Implements(reflect.TypeFor[registry.Awaitable]()) && kind == reflect.Pointer:
		if result := reflect.Zero(typ).Interface().(registry.Awaitable).ResultType(); result != nil {
			return "Promise<" + s.spell(result, got) + ">"
		}
		return "Promise<void>"
	case registryx.Lanes(&m) != nil:
		return vectorNames[strings.Join(registryx.Lanes(&m), "")] + either(way, "Like", "")
	case m.Choices() != nil:
		return union(m.Choices())
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.String:
		return "string"
	case kind >= reflect.Int && kind <= reflect.Float64:
		return "number"
	case kind == reflect.Pointer:
		return s.spell(typ.Elem(), way) + either(way, "", " | null")
	case kind == reflect.Slice || kind == reflect.Array:
		return either(way, "readonly ", "") + listOf(s.spell(typ.Elem(), way))
	case kind == reflect.Map:
		return "Record<string, " + s.spell(typ.Elem(), way) + ">"
	case kind == reflect.Struct:
		return s.object(typ, way)
	}
	return "unknown"
}

func (s speller) object(typ reflect.Type, way direction) string {
	var fields []string
	for _, m := range registryx.FieldsOf(typ) {
		field := key(m.Name) + either(way, "?: ", ": ") + s.value(m, way)
		for f := range typ.Fields() {
			if f.Tag.Get("carina") == m.Name+",always" {
				field = strings.TrimSuffix(field, " | null")
			} else if way == given && f.Tag.Get("carina") == m.Name+",oneOrMore" {
				field += " | " + s.spell(f.Type.Elem(), way) + " | null"
			}
		}
		if doc := describe(m); s.comments && doc != "" {
			field = comment(doc) + " " + field
		}
		fields = append(fields, field)
	}
	if fields == nil {
		return "Record<string, unknown>"
	}
	return "{ " + strings.Join(fields, "; ") + " }"
}

// value returns the type of a field or a property.
func (s speller) value(m *registry.Member, way direction) string {
	text := s.spell(m.Type, way)
	switch {
	case m.Type == reflect.TypeFor[ecs.Entity]():
		return text + " | null"
	case way == given && registryx.Uniform(m):
		return text + " | number"
	case way == got && (m.Type.Kind() == reflect.Slice || m.Type.Kind() == reflect.Array) && !strings.HasPrefix(text, "Record"):
		return "readonly " + text // a copy, which scripts get frozen
	}
	return text
}

// parameters returns a method's, as they stand between its brackets.
func (s speller) parameters(m *registry.Member) string {
	list := make([]string, len(m.Params))
	required := false // one that may be left out cannot stand before one that may not
	for i, p := range slices.Backward(m.Params) {
		name, typ := parameterName(p.Name, i), s.spell(p.Type, given)
		switch {
		case strings.HasPrefix(m.Name, "input.") && slices.Contains([]string{"action", "negative", "positive"}, p.Name) && typ == "string":
			typ = "Action"
		case strings.HasPrefix(m.Name, "input.") && (p.Name == "controls" || p.Name == "devices"):
			typ = "string | readonly string[]"
		case typ == "unknown" && p.Name == "target" && slices.Contains([]string{"lookAt", "reach", "aim"}, m.Name):
			typ = "Vec3Like | Handle | string"
		}
		switch {
		case p.Rest:
			list[i] = "..." + name + ": " + listOf(typ)
		case p.Optional && required:
			list[i] = name + ": " + typ + " | undefined"
		case p.Optional:
			list[i] = name + "?: " + typ
		default:
			list[i], required = name+": "+typ, true
		}
	}
	return strings.Join(list, ", ")
}

func (s speller) result(m *registry.Member) string {
	switch {
	case m.Type != nil:
		return s.spell(m.Type, got)
	case m.Owner != nil:
		return "this"
	}
	return "void"
}

func either(way direction, ifGiven, ifGot string) string {
	if way == given {
		return ifGiven
	}
	return ifGot
}

func listOf(item string) string {
	if strings.Contains(item, " ") && !strings.HasSuffix(item, "}") {
		item = "(" + item + ")"
	}
	return item + "[]"
}

func union(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, " | ")
}

var (
	identifier = regexp.MustCompile(`^[\pL_$][\pL\d_$]*$`)
	reserved   = strings.Fields(`arguments await break case catch class const continue debugger default delete do else enum eval
		export extends false finally for function if implements import in instanceof interface let new null package private
		protected public return static super switch this throw true try typeof var void while with yield`)
)

func isName(name string) bool {
	return identifier.MatchString(name) && !slices.Contains(reserved, name)
}

// key quotes a property's name where it needs that. A method called new would
// otherwise be a constructor.
func key(name string) string {
	if identifier.MatchString(name) && name != "new" {
		return name
	}
	return strconv.Quote(name)
}

func parameterName(name string, index int) string {
	switch {
	case isName(name):
		return name
	case identifier.MatchString(name):
		return name + "Name"
	}
	return "argument" + strconv.Itoa(index+1)
}

// describe returns a member's documentation, with its range and its default.
func describe(m *registry.Member) string {
	notes := []string{m.Doc}
	switch low, high := !math.IsInf(m.Min, 0), !math.IsInf(m.Max, 0); {
	case m.Kind != registry.Field:
	case low && high:
		notes = append(notes, fmt.Sprintf("Range: %s to %s.", literal(m.Min), literal(m.Max)))
	case low:
		notes = append(notes, fmt.Sprintf("At least %s.", literal(m.Min)))
	case high:
		notes = append(notes, fmt.Sprintf("At most %s.", literal(m.Max)))
	}
	if value := m.Default(); value != nil && !m.ReadOnly && !reflect.ValueOf(value).IsZero() && literal(value) != "" {
		notes = append(notes, "Default: "+literal(value)+".")
	}
	return strings.TrimSpace(strings.Join(notes, " "))
}

// literal words a simple value, and returns "" for any other.
func literal(value any) string {
	switch v := value.(type) {
	case float64:
		if float64(float32(v)) == v && v != math.Trunc(v) {
			return strconv.FormatFloat(v, 'f', -1, 32)
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(v)
	case string:
		return strconv.Quote(v)
	case geom.Vec2, geom.Vec3, geom.Quat, geom.Color:
		var lanes []string
		for _, lane := range reflect.ValueOf(v).Fields() {
			lanes = append(lanes, literal(lane.Float()))
		}
		return "[" + strings.Join(lanes, ", ") + "]"
	}
	return ""
}
