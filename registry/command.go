package registry

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
)

// Command is a member in the console's spelling: a method's name in lower
// case, or a field's or property's after "get" or "set". A vector is given as
// its numbers, one argument each or all in one.
type Command struct {
	Name   string
	Member *Member
	Params []Param
}

func commandsOf(m *Member) (commands []Command) {
	for _, name := range slices.Concat([]string{m.Name}, m.Aliases) {
		name = strings.ToLower(name)
		if m.Kind == Method {
			commands = append(commands, Command{name, m, m.Params})
			continue
		}
		if commands = append(commands, Command{"get" + name, m, nil}); !m.ReadOnly {
			commands = append(commands, Command{"set" + name, m, []Param{{Name: m.Name, Type: m.Type}}})
		}
	}
	return commands
}

// Commands lists the component's members as commands. A method hides a field's
// command of the same name.
func (t *Type) Commands() []Command {
	if t.commands == nil {
		for _, methods := range []bool{true, false} {
			for _, m := range t.members {
				for _, c := range commandsOf(m) {
					if m.Kind == Method == methods && !slices.ContainsFunc(t.commands, c.namesake) {
						t.commands = append(t.commands, c)
					}
				}
			}
		}
	}
	return slices.Clip(t.commands)
}

func (c Command) namesake(other Command) bool { return c.Name == other.Name }

// owners lists what e has members from, in the order in which they hide one another.
func (r *Registry) owners(e ecs.Entity) (types []*Type) {
	for _, t := range slices.Concat(r.ClassOf(e).types, r.types) {
		if t.has(e) && !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	return append(types, r.common)
}

// Commands lists the commands that e accepts.
func (r *Registry) Commands(e ecs.Entity) (commands []Command) {
	for _, t := range r.owners(e) {
		for _, c := range t.Commands() {
			if !slices.ContainsFunc(commands, c.namesake) {
				commands = append(commands, c)
			}
		}
	}
	return commands
}

// Command returns the command of e with a name, in any letter case. A name such
// as "Shape:getsize" picks the component.
func (r *Registry) Command(e ecs.Entity, name string) (Command, error) {
	if err := r.checkAlive(e); err != nil {
		return Command{}, err
	}
	owner, wanted, qualified := strings.Cut(strings.ToLower(name), ":")
	if !qualified {
		wanted = owner
	}
	var names []string
	for _, t := range r.owners(e) {
		for _, c := range t.Commands() {
			if c.Name == wanted && (!qualified || strings.EqualFold(t.Name, owner)) {
				return c, nil
			}
		}
	}
	for _, c := range r.Commands(e) {
		if c.Member.ReadOnly && "set"+c.Name[3:] == wanted {
			return Command{}, c.Member.fail(e, errReadOnly)
		} else if qualified {
			c.Name = c.Member.Owner.Name + ":" + c.Name
		}
		names = append(names, c.Name)
	}
	hint := suggest.Hint(name, names)
	if component, member, dotted := strings.Cut(name, "."); dotted && !qualified { // as a script picks a component
		if _, err := r.Command(e, component+":"+member); err == nil {
			hint = fmt.Sprintf("; did you mean %q?", component+":"+member)
		}
	}
	return Command{}, fmt.Errorf("%s has no command %s%s", r.Describe(e), describe(name), hint)
}

// functionCommand returns a registered function as a command, or a value's
// getter or, with set, its setter.
func functionCommand(m *Member, set bool) Command {
	if set && m.Kind != Method {
		return Command{m.Name, m, []Param{{Name: m.Name, Type: m.Type}}}
	}
	return Command{m.Name, m, m.Params}
}

// Usage returns the command with its arguments, such as "setposition X Y Z".
func (c Command) Usage() string {
	words := []string{c.Name}
	for _, p := range c.Params {
		typ := elementOf(p.Type)
		word := strings.ToUpper(p.Name)
		switch lanes, names := vectorLanes(typ), namesOf(typ); {
		case typ == colorType:
			word = "R G B [A]"
		case lanes != nil:
			word = strings.ToUpper(strings.Join(lanes, " "))
		case names != nil:
			word = strings.Join(names, "|")
		case typ.Kind() == reflect.Bool:
			word = "true|false"
		case typ.Kind() == reflect.Array && typ.Len() > 1:
			word = fmt.Sprintf("%s1 ... %[1]s%d", word, typ.Len())
		case typ.Kind() == reflect.Slice || p.Rest:
			word += "..."
		}
		if p.Optional {
			word = "[" + word + "]"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func elementOf(typ reflect.Type) reflect.Type {
	if typ.Kind() == reflect.Pointer {
		return typ.Elem()
	}
	return typ
}

// Run gives the command to e. The arguments are Words or any other values; the
// paths among them start at from.
func (c Command) Run(e, from ecs.Entity, args ...any) (any, error) {
	m := c.Member
	values, err := (&gatherer{r: m.r, from: from, args: args}).all(c.Params)
	switch {
	case err != nil:
		return nil, c.misused(e, err)
	case m.Kind == Method:
		if _, err := m.arguments(values); err != nil {
			return nil, c.misused(e, err)
		}
		return m.Call(e, values...)
	case len(c.Params) == 0:
		return m.Get(e)
	}
	return nil, m.Set(e, values[0])
}

func (c Command) misused(e ecs.Entity, err error) error {
	name := c.Name
	if m := c.Member; m.Owner != nil {
		name = m.r.Describe(e) + "." + name
	}
	if argument, ok := errors.AsType[*argumentError](err); ok {
		err = argument.cause
	}
	return fmt.Errorf("%s: %w; usage: %s", name, err, c.Usage())
}
