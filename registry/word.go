package registry

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/tcl"
)

// Word is an argument that was typed. It becomes whatever is wanted where it is
// given to a [Command]: a number, a boolean, a string, or the object at that path.
type Word string

// convertWords is convertInto for what was typed, as a [Command]'s last parameter
// takes it: for a struct, the words `n 5 at {0 1 0}`, or one word that lists those.
func (r *Registry) convertWords(pointer any, words ...any) error {
	dst, g := reflect.ValueOf(pointer).Elem(), gatherer{r: r, args: words}
	values, err := g.all([]Param{{Type: dst.Type()}})
	if err != nil {
		return err
	}
	return store(dst, values[0], unlimited, 0)
}

// gatherer deals a flat list of arguments out to parameters.
type gatherer struct {
	r    *Registry
	from ecs.Entity
	args []any
}

func (g *gatherer) all(params []Param) (values []any, err error) {
	given := len(g.args)
	for i, p := range params {
		last := i == len(params)-1
		for p.Rest && len(g.args) > 0 {
			var value any
			if value, err = g.one(p.Type); err != nil {
				return nil, err
			}
			values = append(values, value)
		}
		if len(g.args) == 0 && p.Optional {
			break
		}
		if i == len(params)-2 && p.Type == anyType && params[i+1].Optional {
			if list := g.beforeOptions(elementOf(params[i+1].Type)); list != nil {
				values = append(values, list)
				continue
			}
		}
		value, err := g.take(elementOf(p.Type), last)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if len(g.args) > 0 {
		return nil, fmt.Errorf("too many arguments: got %d", given)
	}
	return values, nil
}

// beforeOptions takes as a list the words that come before the name of an option,
// if there are several.
func (g *gatherer) beforeOptions(options reflect.Type) (list []any) {
	if !isRecord(options) || isNumbers(options) {
		return nil
	}
	fields := fieldsOf(options)
	for _, arg := range g.args {
		word, typed := arg.(Word)
		name, _, _ := strings.Cut(strings.TrimSpace(string(word)), " ")
		if !typed || slices.ContainsFunc(fields, func(f field) bool { return strings.EqualFold(f.name, name) }) {
			break
		}
		list = append(list, guess(string(word)))
	}
	if len(list) < 2 {
		return nil
	}
	g.args = g.args[len(list):]
	return list
}

// take uses up one parameter's arguments. The last may have all that are left.
func (g *gatherer) take(typ reflect.Type, last bool) (any, error) {
	if len(g.args) > 0 && !isScalar(g.args[0]) {
		return g.one(typ)
	} else if g.isList(typ, last) {
		return g.list(typ)
	}
	return g.parts(typ, last)
}

// parts is take for a value whose parts are an argument each.
func (g *gatherer) parts(typ reflect.Type, last bool) (any, error) {
	var count int
	item := reflect.TypeFor[float64]()
	switch kind := typ.Kind(); {
	case typ == colorType && len(g.args) > 0 && strings.HasPrefix(fmt.Sprint(g.args[0]), "#"):
		return g.one(reflect.TypeFor[string]())
	case vectorLanes(typ) != nil && last && len(g.args) == 1:
		return g.one(item) // a uniform field takes one number
	case typ == colorType && len(g.args) == 3:
		count = 3
	case vectorLanes(typ) != nil:
		count = len(vectorLanes(typ))
	case kind == reflect.Array:
		count, item = typ.Len(), typ.Elem()
	case kind == reflect.Slice && last:
		count, item = -1, typ.Elem()
	case kind == reflect.Interface && last && len(g.args) > 1:
		count, item = -1, typ
	case typ == valuesType:
		return g.values()
	case kind == reflect.Struct && typ != entityType:
		return g.structure(typ)
	default:
		return g.one(typ)
	}
	list := []any{}
	for len(list) < count || count < 0 && len(g.args) > 0 {
		value, err := g.take(item, false)
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	return list, nil
}

func isNumbers(typ reflect.Type) bool { return isNumber(typ.Kind()) || vectorLanes(typ) != nil }

func isRecord(typ reflect.Type) bool {
	return typ.Kind() == reflect.Struct && typ != entityType && typ != valuesType
}

// isList reports whether the next argument holds all of a value's parts, as {0 0 -9} does.
func (g *gatherer) isList(typ reflect.Type, last bool) bool {
	if len(g.args) == 0 {
		return false
	}
	text := strings.TrimSpace(fmt.Sprint(g.args[0]))
	several := strings.ContainsFunc(text, unicode.IsSpace)
	if typ.Kind() != reflect.Slice {
		return several && (vectorLanes(typ) != nil || typ.Kind() == reflect.Array || isRecord(typ))
	}
	item := typ.Elem()
	numbers := isNumbers(item) || item.Kind() == reflect.Array
	if !last {
		return numbers || isRecord(item)
	}
	return len(g.args) == 1 && (numbers || isRecord(item)) && (text == "" || text[0] == '{' || several && numbers)
}

// list takes a value's parts from one word.
func (g *gatherer) list(typ reflect.Type) (value any, err error) {
	text := fmt.Sprint(g.args[0])
	words, err := tcl.Split(text)
	if err != nil {
		return nil, err
	}
	g.args = g.args[1:]
	inner := gatherer{r: g.r, from: g.from}
	for _, word := range words {
		inner.args = append(inner.args, Word(word))
	}
	if value, err = inner.parts(typ, true); errors.Is(err, errTooFew) || err == nil && len(inner.args) > 0 {
		return nil, mismatch(typ, text)
	}
	return value, err
}

// structure takes pairs of a field's name and its value.
func (g *gatherer) structure(typ reflect.Type) (any, error) {
	props, fields := map[string]any{}, fieldsOf(typ)
	for len(props) == 0 || len(g.args) > 0 {
		name, err := g.one(reflect.TypeFor[string]())
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.name, fmt.Sprint(name)) })
		if i < 0 {
			var names []string
			for _, f := range fields {
				names = append(names, f.name)
			}
			return nil, fmt.Errorf("expected one of %s and its value, got %s", strings.Join(names, ", "), describe(name))
		}
		typ := elementOf(fields[i].typ)
		if fields[i].limits.oneOrMore {
			typ = typ.Elem()
		}
		if props[fields[i].name], err = g.take(typ, false); err != nil {
			return nil, err
		}
	}
	return props, nil
}

func isScalar(value any) bool {
	_, word := value.(Word)
	_, number := numberOf(value)
	return word || number
}

func (g *gatherer) one(typ reflect.Type) (any, error) {
	if len(g.args) == 0 {
		return nil, errTooFew
	}
	arg := g.args[0]
	g.args = g.args[1:]
	word, typed := arg.(Word)
	if path, ok := arg.(string); ok && typ == entityType {
		word, typed = Word(path), true
	}
	if !typed {
		return arg, nil
	}
	text := string(word)
	x, notNumber := strconv.ParseFloat(text, 64)
	truth, isTruth := truths[strings.ToLower(text)]
	switch kind := typ.Kind(); {
	case typ == entityType && text == "null":
		return nil, nil
	case typ == entityType:
		return g.r.FindFrom(cmp.Or(g.from, g.r.Root()), text)
	case kind == reflect.Interface:
		return guess(text), nil
	case kind == reflect.Bool && isTruth:
		return truth, nil
	case kind == reflect.String:
		return text, nil
	case namesOf(typ) != nil:
		if i := slices.IndexFunc(namesOf(typ), func(name string) bool { return strings.EqualFold(name, text) }); i >= 0 {
			text = namesOf(typ)[i]
		}
		return text, nil
	case notNumber != nil || kind == reflect.Bool:
		return nil, mismatch(typ, text)
	}
	return x, nil
}

// guess reads a word for which no type is wanted. What only Go would take for a
// number, such as 007, 0x10 or nan, stays text.
func guess(text string) (value any) {
	if decimal.MatchString(text) {
		if x, err := strconv.ParseFloat(text, 64); err == nil {
			return x
		}
	}
	if json.Unmarshal([]byte(text), &value) != nil || value == nil {
		return text
	}
	return value
}

var (
	decimal   = regexp.MustCompile(`^[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)
	errTooFew = errors.New("too few arguments")
	truths    = map[string]bool{"true": true, "on": true, "yes": true, "1": true, "false": false, "off": false, "no": false, "0": false}
)
