package console

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/tcl"
	"github.com/carina-engine/carina/registry"
)

// dispatch runs a command that the language lacks.
func (s *Session) dispatch(words []string) (string, error) {
	p, word, args := s.plugin, words[0], words[1:]
	s.abandon()
	s.word = word
	if c, ok := p.commands[word]; ok {
		if err := c.check(word, args); err != nil {
			return "", err
		}
		return c.run(s, ecs.Entity{}, args)
	}
	if m := p.function(word); m != nil {
		if m.Kind != registry.Method && m.ReadOnly && len(args) > 0 {
			return "", fmt.Errorf("%s is read-only, and takes no arguments", m.Name)
		}
		return s.runMember(registryx.FunctionCommand(m, len(args) > 0), ecs.Entity{}, args)
	}
	e, name, err := s.target(word)
	if err == nil {
		if result, accepted, err := s.call(e, name, args); accepted {
			return result, err
		}
	}
	return "", s.explain(word, e, name, err)
}

// explain says what is wrong with a word that is no command, given what target
// made of it.
func (s *Session) explain(word string, e ecs.Entity, name string, err error) error {
	p := s.plugin
	space, _, dotted := strings.Cut(word, ".")
	functions := p.functionsIn(space)
	if _, missing := s.cursor.Find(word); missing == nil {
		return fmt.Errorf("%s is an object, not a command; try sel, dir or help with it", tcl.Brief(word))
	} else if err != nil && functions != nil {
		return fmt.Errorf("there is no function %s%s", tcl.Brief(word), tcl.Hint(word, functions))
	} else if err != nil {
		return err
	} else if !dotted {
		return fmt.Errorf("there is no command %s, in the console or on %s%s",
			tcl.Brief(name), p.registry.Describe(e), tcl.Hint(name, append(s.commandNames(), p.commandsOf(e)...)))
	}
	names := p.commandsOf(e)
	for _, function := range functions {
		names = append(names, function[len(space)+1:])
	}
	return fmt.Errorf("%s has no command %s%s", p.registry.Describe(e), tcl.Brief(name), tcl.Hint(name, names))
}

// target splits a call at its last dot. Without a path, it is the current object's.
func (s *Session) target(word string) (e ecs.Entity, name string, err error) {
	i := strings.LastIndexByte(word, '.')
	if name = word[i+1:]; name == "" || strings.Contains(name, "/") {
		return e, "", fmt.Errorf("%s is no command; a call has the form path.command", tcl.Brief(word))
	} else if i <= 0 {
		return s.cursor.Current(), name, nil
	}
	e, err = s.cursor.Find(word[:i])
	return e, name, err
}

func (s *Session) call(e ecs.Entity, name string, args []string) (result string, accepted bool, err error) {
	p, lower := s.plugin, strings.ToLower(name)
	for _, try := range p.interceptors {
		if result, handled, err := try(s, e, lower, args); handled || err != nil {
			return result, true, err
		}
	}
	if c, ok := p.objectCommands[lower]; ok && !p.componentHas(e, lower) {
		if err := c.check(lower, args); err != nil {
			return "", true, fmt.Errorf("%s.%s: %w", p.registry.Describe(e), lower, err)
		}
		result, err = c.run(s, e, args)
		return result, true, err
	}
	if len(name) > longestName {
		return "", false, nil
	}
	c, err := p.registry.Command(e, name)
	if err != nil {
		// The registry has the better words for a qualified or a read-only name.
		field, setter := strings.CutPrefix(lower, "set")
		return "", strings.Contains(name, ":") || setter && p.componentHas(e, "get"+field), err
	}
	result, err = s.runMember(c, e, args)
	return result, true, err
}

const longestName = 256

func (s *Session) runMember(c registry.Command, e ecs.Entity, args []string) (string, error) {
	value, err := c.Run(e, s.cursor.Current(), wordsOf(args)...)
	if m := c.Member; err != nil || m.Type == nil || m.Kind != registry.Method && len(c.Params) > 0 {
		return "", err
	}
	if future, ok := value.(registry.Awaitable); ok && c.Member.Lasting {
		s.show(future, s.logFailure)
		return "", nil
	} else if ok {
		return s.Wait(future)
	}
	return s.plugin.format(value, c.Member.Type), nil
}

func wordsOf(args []string) []any {
	words := make([]any, len(args))
	for i, arg := range args {
		words[i] = registry.Word(arg)
	}
	return words
}

func typeHas(t *registry.Type, command string) bool {
	return slices.ContainsFunc(t.Commands(), func(c registry.Command) bool { return c.Name == command })
}

func (p *Plugin) componentHas(e ecs.Entity, command string) bool {
	return slices.ContainsFunc(p.registry.TypesOf(e), func(t *registry.Type) bool { return typeHas(t, command) })
}

func (p *Plugin) function(name string) *registry.Member {
	if !strings.HasPrefix(name, ".") && !strings.Contains(name, "/") {
		for _, m := range p.registry.Functions() {
			if strings.EqualFold(m.Name, name) {
				return m
			}
		}
	}
	return nil
}

// functionsIn lists the functions and values whose names start with space and a dot.
func (p *Plugin) functionsIn(space string) (names []string) {
	for _, m := range p.registry.Functions() {
		if strings.HasPrefix(m.Name, space+".") {
			names = append(names, strings.ToLower(m.Name))
		}
	}
	return names
}

// commandNames lists the commands that need no object.
func (s *Session) commandNames() []string {
	names := slices.Concat(tcl.Builtins(), s.interp.Procs(), slices.Collect(maps.Keys(s.plugin.commands)))
	for _, m := range s.plugin.registry.Functions() {
		names = append(names, strings.ToLower(m.Name))
	}
	return names
}

func (p *Plugin) commandsOf(e ecs.Entity) []string {
	names := slices.Collect(maps.Keys(p.objectCommands))
	for _, c := range p.registry.Commands(e) {
		names = append(names, c.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// format prints a value as Nebula does. The registry returns every number as a
// float64, so the declared type, which may be nil, says how to print one.
func (p *Plugin) format(value any, typ reflect.Type) string {
	if typ == nil {
		typ = reflect.TypeFor[any]()
	}
	for typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	var items []string
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case ecs.Entity:
		return p.pathOf(v)
	case registry.Callable:
		return "function"
	case float64:
		if k := typ.Kind(); k == reflect.Float32 || k == reflect.Float64 {
			return formatFloat(v, typ.Bits())
		}
		return strings.TrimSuffix(formatFloat(v, 64), ".0")
	case []any:
		for _, item := range v {
			items = append(items, p.format(item, partOf(typ, "")))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			items = append(items, key, p.format(v[key], partOf(typ, key)))
		}
	default:
		vector := reflect.ValueOf(value)
		if vector.Kind() != reflect.Struct {
			return fmt.Sprint(value)
		}
		for _, lane := range vector.Fields() {
			if !lane.CanFloat() {
				return fmt.Sprint(value)
			}
			items = append(items, formatFloat(lane.Float(), lane.Type().Bits()))
		}
	}
	return tcl.Join(items)
}

// partOf returns the type of a list's items or of a field, or nil.
func partOf(typ reflect.Type, field string) reflect.Type {
	switch typ.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map:
		return typ.Elem()
	case reflect.Struct:
		f, _ := typ.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, field) })
		return f.Type
	default:
		return nil
	}
}

func (p *Plugin) pathOf(e ecs.Entity) string {
	if !p.app.World.Alive(e) {
		return "null"
	}
	return p.registry.Describe(e)
}

func (p *Plugin) pathsOf(objects []ecs.Entity) string {
	paths := make([]string, len(objects))
	for i, e := range objects {
		paths[i] = p.pathOf(e)
	}
	return tcl.Join(paths)
}

// formatFloat leaves out the sign of a zero, which in a member means nothing to a reader.
func formatFloat(x float64, bits int) string {
	if x == 0 {
		x = 0
	}
	return tcl.FormatFloat(x, bits)
}
