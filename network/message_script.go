package network

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
)

var (
	fieldTypes = map[string]reflect.Type{
		"bool": reflect.TypeFor[bool](), "string": reflect.TypeFor[string](), "entity": reflect.TypeFor[ecs.Entity](),
		"number": reflect.TypeFor[float64](), "float32": reflect.TypeFor[float32](),
		"int8": reflect.TypeFor[int8](), "int16": reflect.TypeFor[int16](), "int32": reflect.TypeFor[int32](), "int64": reflect.TypeFor[int64](),
		"uint8": reflect.TypeFor[uint8](), "uint16": reflect.TypeFor[uint16](), "uint32": reflect.TypeFor[uint32](), "uint64": reflect.TypeFor[uint64](),
		"vec2": reflect.TypeFor[geom.Vec2](), "vec3": reflect.TypeFor[geom.Vec3](), "quat": reflect.TypeFor[geom.Quat](), "color": reflect.TypeFor[geom.Color](),
	}
	// secret, the type, a string's length, a range, and a list with its length
	fieldSyntax = regexp.MustCompile(`^(secret )?(\w+)(?:\((?:(\d+)|(-?[\d.]+?)\.\.(-?[\d.]+))\))?(\[(\d*)\])?$`)
	fieldName   = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)
)

// structOf makes a struct with tags from a script's fields, such as
// {text: "string(200)", at: "vec3", items: [{id: "int32"}, 50]}.
func structOf(fields any) (reflect.Type, error) {
	props, ok := fields.(map[string]any)
	if !ok {
		return nil, errors.New(`the fields are an object, such as { text: "string(200)" }`)
	}
	var layout []reflect.StructField
	for i, name := range slices.Sorted(maps.Keys(props)) {
		typ, tags, err := fieldOf(props[name])
		if !fieldName.MatchString(name) {
			return nil, fmt.Errorf("%q cannot name a field: use letters, digits and underscores", name)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		layout = append(layout, reflect.StructField{Name: fmt.Sprintf("F%d", i), Type: typ, Tag: reflect.StructTag(`carina:"` + name + `" ` + tags)})
	}
	return reflect.StructOf(layout), nil
}

func fieldOf(field any) (typ reflect.Type, tags string, err error) {
	switch f := field.(type) {
	case string:
		return parseField(f)
	case map[string]any:
		typ, err = structOf(f)
		return typ, "", err
	case []any:
		if len(f) == 2 {
			tags = fmt.Sprintf(`net:"max=%v"`, f[1])
		} else if len(f) != 1 {
			break
		}
		if typ, err = structOf(f[0]); err != nil {
			return nil, "", err
		}
		return reflect.SliceOf(typ), tags, nil
	}
	return nil, "", errors.New(`a field is a type such as "int32" or "string(200)", an object of fields, or [object, most] for a list of those`)
}

func parseField(text string) (typ reflect.Type, tags string, err error) {
	parts := fieldSyntax.FindStringSubmatch(text)
	if parts == nil {
		return nil, "", fmt.Errorf(`%q is not a type such as "string(200)", "int32(0..100)", "vec3[8]" or "secret string"`, text)
	} else if typ = fieldTypes[parts[2]]; typ == nil {
		return nil, "", fmt.Errorf("there is no type %q%s", parts[2], suggest.HintOrList(parts[2], slices.Sorted(maps.Keys(fieldTypes))))
	}
	options, length := []string{strings.TrimSpace(parts[1])}, "max="
	if parts[6] != "" {
		if typ, length = reflect.SliceOf(typ), "each="; parts[7] != "" {
			options = append(options, "max="+parts[7])
		}
	}
	switch isText := parts[2] == "string"; {
	case parts[3] != "" && !isText, parts[4] != "" && (isText || parts[2] == "bool" || parts[2] == "entity"):
		return nil, "", fmt.Errorf(`%q: a string has a length, as in "string(16)", and a number a range, as in "int32(0..9)"`, text)
	case parts[3] != "":
		options = append(options, length+parts[3])
	case parts[4] != "":
		tags = fmt.Sprintf(`min:%q max:%q `, parts[4], parts[5])
	}
	return typ, tags + fmt.Sprintf("net:%q", strings.Join(options, ",")), nil
}

type defineOptions struct {
	Number     uint32 `doc:"its number on the wire; by default one is made from the name"`
	Unreliable bool   `doc:"it goes in a datagram, which may be lost or overtaken"`
}

func (p *Plugin) defineForScript(_ ecs.Entity, name string, to Direction, fields any, options defineOptions) error {
	if fields == nil {
		fields = map[string]any{}
	}
	typ, err := structOf(fields)
	if err != nil {
		return fmt.Errorf("the message %s: %w", name, err)
	}
	t := &messageType{number: options.Number, name: name, direction: to, unreliable: options.Unreliable, typ: typ, scripted: true}
	old := p.named[name]
	return p.declare(messageTerm+name, func() error { return p.define(t) }, func() { p.setType(name, old) })
}

// sendForScript converts a message, whose fields that are left out are zero.
func (p *Plugin) sendForScript(name string, message any, send func(*messageType, reflect.Value) error) error {
	t, err := p.typeNamed(name)
	if err != nil {
		return err
	}
	v := reflect.New(t.typ)
	if words := typedWords(message); words != nil {
		err = registryx.ConvertWords(p.app.Registry, v.Interface(), words...)
	} else if message != nil && message != "" {
		err = registryx.ConvertInto(v.Interface(), message)
	}
	if err != nil {
		return fmt.Errorf("cannot send %s: %w", name, err)
	}
	return send(t, v.Elem())
}

// typedWords returns the words of a message as the console gives one, or else nil.
// The console cannot know the message's type, so `{n 5}` comes as text, and `n 5` as a list.
func typedWords(message any) (words []any) {
	if text, ok := message.(string); ok && len(strings.Fields(text)) > 1 {
		return []any{registry.Word(text)}
	}
	list, _ := message.([]any)
	for _, item := range list {
		switch item.(type) {
		case string, float64, bool:
			item = registry.Word(fmt.Sprint(item))
		}
		words = append(words, item)
	}
	return words
}

// action is a Go function that a script can call.
type action func()

func (a action) Call(...any) (any, error) {
	a()
	return nil, nil
}

func (p *Plugin) isSignal(name string) bool {
	return slices.ContainsFunc(p.app.Registry.Signals(p.self), func(s registry.Signal) bool { return s.Name == name })
}

// onForScript hears a message, or else one of the service's signals.
func (p *Plugin) onForScript(name string, handler registry.Callable) (registry.Callable, error) {
	t, missing := p.typeNamed(name)
	if missing != nil {
		if !p.isSignal(name) {
			return nil, missing
		}
		on, err := p.app.Registry.Common().Member("on")
		if err != nil {
			return nil, err
		}
		stop, err := on.Call(p.self, name, handler)
		cancel, _ := stop.(registry.Callable)
		return cancel, err
	}
	stopped := false
	// The list may be being walked, so it is replaced, not edited.
	t.listeners = slices.DeleteFunc(slices.Clone(t.listeners), func(l *listener) bool { return l.ended != nil && l.ended() })
	t.listeners = append(t.listeners, &listener{
		ended: func() bool { return stopped || registry.Ended(handler) },
		hear: func(from PlayerID, v reflect.Value) {
			p.app.Fail(registry.Notify(handler, float64(from), registry.Export(v.Interface())))
		},
	})
	return action(func() { stopped = true }), nil
}

// describeMessages lists the definitions, by number.
func (p *Plugin) describeMessages(ecs.Entity) (lines []string) {
	for _, t := range slices.SortedFunc(maps.Values(p.types), func(a, b *messageType) int { return cmp.Compare(a.number, b.number) }) {
		lines = append(lines, t.name+": "+t.shape())
	}
	return lines
}
