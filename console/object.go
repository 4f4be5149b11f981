package console

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/tcl"
	"github.com/carina-engine/carina/registry"
)

// The registry's base class, and Nebula's names for it.
const objectClass, rootAlias, objectAlias = "Object", "nroot", "nobject"

func (p *Plugin) addObjectCommands() {
	r, w := p.registry, p.app.World
	getter := func(name, doc string, get func(ecs.Entity) string) {
		p.AddObjectCommand(name, "", doc, func(_ *Session, e ecs.Entity, _ []string) (string, error) { return get(e), nil })
	}
	getter("getname", "Returns the last part of its path.", func(e ecs.Entity) string { return cmp.Or(r.Name(e), "/") })
	getter("getfullname", "Returns its path.", p.pathOf)
	getter("getparent", "Returns its parent, or null.", func(e ecs.Entity) string { return p.pathOf(w.Parent(e)) })
	getter("getchildren", "Lists its children's paths.", func(e ecs.Entity) string { return p.pathsOf(p.children(e)) })
	getter("gethead", "Returns its first child, or null.", func(e ecs.Entity) string { return p.nextNamed(w.NextChild, e, ecs.Entity{}) })
	getter("gettail", "Returns its last child, or null.", func(e ecs.Entity) string { return p.nextNamed(w.PreviousChild, e, ecs.Entity{}) })
	getter("getsucc", "Returns its next sibling, or null.", func(e ecs.Entity) string { return p.nextNamed(w.NextChild, w.Parent(e), e) })
	getter("getpred", "Returns its previous sibling, or null.", func(e ecs.Entity) string { return p.nextNamed(w.PreviousChild, w.Parent(e), e) })
	getter("getclass", "Returns its class; nroot for a plain object or a parent made on the way.", func(e ecs.Entity) string { return p.lineage(e)[0] })
	getter("getclasses", "Lists its class and those that it is based on.", func(e ecs.Entity) string { return tcl.Join(p.lineage(e)) })
	getter("getcmds", "Lists its commands as Nebula's signatures, such as v_setposition_fff.", p.signatures)
	getter("getinstancesize", "Returns the bytes that its components take in their columns.", func(e ecs.Entity) string { return strconv.Itoa(p.size(e, false)) })
	getter("gettreesize", "Returns the bytes that its subtree's components take in their columns.", func(e ecs.Entity) string { return strconv.Itoa(p.size(e, true)) })
	getter("getcomponents", "Lists its components.", func(e ecs.Entity) string {
		var names []string
		for _, t := range r.TypesOf(e) {
			names = append(names, t.Name)
		}
		return tcl.Join(names)
	})

	p.AddObjectCommand("setname", "NAME", "Changes the last part of its path.", func(_ *Session, e ecs.Entity, args []string) (string, error) {
		return "", r.Rename(e, args[0])
	})
	p.AddObjectCommand("setparent", "PATH", "Puts it under another parent, with the same name and local transform.",
		p.withObject(func(e, parent ecs.Entity) (string, error) { return "", r.SetParent(e, parent) }))
	p.AddObjectCommand("getrelpath", "PATH", "Returns the path that leads from it to another object.",
		p.withObject(func(e, other ecs.Entity) (string, error) { return r.RelativePath(e, other), nil }))
	p.AddObjectCommand("clone", "PATH", "Copies it with its subtree. A relative path starts at the current object.",
		func(s *Session, e ecs.Entity, args []string) (string, error) {
			at, err := s.cursor.Absolute(args[0])
			if err == nil {
				e, err = r.Clone(e, at)
			}
			return p.pathOf(e), err
		})
	p.AddObjectCommand("sort", "", "Orders its children by name.", func(_ *Session, e ecs.Entity, _ []string) (string, error) { return "", p.sort(e) })
	p.AddObjectCommand("isa", "CLASS", "Tells whether it is of a class, or of one that is based on that.",
		func(_ *Session, e ecs.Entity, args []string) (string, error) {
			is, err := r.IsA(e, args[0])
			return strconv.FormatBool(is), p.warn(err)
		})
	p.AddObjectCommand("isinstanceof", "CLASS", "Tells whether it is of just that class.", func(_ *Session, e ecs.Entity, args []string) (string, error) {
		class, err := r.Class(args[0])
		return strconv.FormatBool(class.Name == r.ClassOf(e).Name || class.Name == objectClass && registryx.IsImplicit(r, e)), p.warn(err)
	})
	p.AddObjectCommand("addcomponent", "COMPONENT [MEMBER VALUE...]", "Adds a component and sets members. A vector is one word, such as {1 2 3}.", (*Session).addComponent)
	p.AddObjectCommand("removecomponent", "COMPONENT", "Removes a component, and tells whether it was there.",
		func(_ *Session, e ecs.Entity, args []string) (string, error) {
			had, err := r.Remove(e, p.componentName(args[0]))
			return strconv.FormatBool(had), err
		})
}

// warn logs an error where Nebula answers false.
func (p *Plugin) warn(err error) error {
	if err != nil {
		p.app.Log.Warn(err.Error())
	}
	return nil
}

func (p *Plugin) withObject(run func(e, other ecs.Entity) (string, error)) func(*Session, ecs.Entity, []string) (string, error) {
	return func(s *Session, e ecs.Entity, args []string) (string, error) {
		other, err := s.cursor.Find(args[0])
		if err != nil {
			return "", err
		}
		return run(e, other)
	}
}

// nextNamed steps through a parent's children to one that has a name.
func (p *Plugin) nextNamed(step func(parent, from ecs.Entity) ecs.Entity, parent, from ecs.Entity) string {
	e := step(parent, from)
	for !e.IsZero() && p.registry.Name(e) == "" {
		e = step(parent, e)
	}
	return p.pathOf(e)
}

func (p *Plugin) lineage(e ecs.Entity) (names []string) {
	if !registryx.IsImplicit(p.registry, e) {
		for c := p.registry.ClassOf(e); c.Name != objectClass; c, _ = p.registry.Class(cmp.Or(c.Base, objectClass)) {
			names = append(names, c.Name)
		}
	}
	return append(names, rootAlias, objectAlias)
}

func (p *Plugin) size(e ecs.Entity, deep bool) (bytes int) {
	w := p.app.World
	for _, id := range w.ComponentsOf(e) {
		bytes += int(w.Info(id).Type.Size())
	}
	if deep {
		for child := range w.Children(e) {
			bytes += p.size(child, true)
		}
	}
	return bytes
}

func (p *Plugin) sort(e ecs.Entity) error {
	children := p.children(e)
	slices.SortFunc(children, func(a, b ecs.Entity) int { return strings.Compare(p.registry.Name(a), p.registry.Name(b)) })
	for _, child := range children {
		// Only a new child goes to the end.
		if err := errors.Join(p.app.World.SetParent(child, ecs.Entity{}), p.app.World.SetParent(child, e)); err != nil {
			return err
		}
	}
	return nil
}

// componentName returns the registered spelling of a name in any letter case.
func (p *Plugin) componentName(name string) string {
	spelling := name
	for _, t := range p.registry.Types() {
		if t.Name == name {
			return name
		} else if strings.EqualFold(t.Name, name) {
			spelling = t.Name
		}
	}
	return spelling
}

func (s *Session) addComponent(e ecs.Entity, args []string) (string, error) {
	r := s.plugin.registry
	t, err := r.Type(s.plugin.componentName(args[0]))
	if err == nil && len(args)%2 == 0 {
		err = fmt.Errorf("%s has no value; usage: addcomponent COMPONENT [MEMBER VALUE...]", tcl.Brief(args[len(args)-1]))
	}
	props := map[string]any{}
	for i := 1; i < len(args) && err == nil; i += 2 {
		name := args[i]
		for _, m := range t.Members() {
			if strings.EqualFold(m.Name, name) {
				name = m.Name
			}
		}
		var m *registry.Member
		if m, err = t.Member(name); err == nil {
			props[m.Name], err = s.parse(args[i+1], m.Type, 0)
		}
	}
	if err != nil {
		return "", fmt.Errorf("%s.addcomponent: %w", r.Describe(e), err)
	}
	return "", r.Add(e, t.Name, props)
}

// parse turns a word into a value for a type. What does not fit stays text, for
// the registry to refuse.
func (s *Session) parse(word string, typ reflect.Type, depth int) (any, error) {
	if typ == nil || depth > 2 || typ.Kind() == reflect.String {
		return word, nil
	}
	items, err := tcl.Split(word)
	switch x, notNumber := strconv.ParseFloat(word, 64); {
	case typ == reflect.TypeFor[ecs.Entity]():
		if word == "null" {
			return nil, nil
		}
		return s.cursor.Find(word)
	case typ.Kind() == reflect.Bool && slices.Contains([]string{"true", "false", "1", "0"}, word):
		return strconv.ParseBool(word)
	case typ.Kind() == reflect.Slice, len(items) > 1:
		list := make([]any, len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			list[i], err = s.parse(items[i], cmp.Or(partOf(typ, ""), reflect.TypeFor[float64]()), depth+1)
		}
		return list, err
	case notNumber == nil:
		return x, nil
	}
	return word, nil
}

func (p *Plugin) signatures(e ecs.Entity) string {
	var all []string
	for _, c := range p.registry.Commands(e) {
		if _, hidden := p.objectCommands[c.Name]; hidden && c.Member.Owner == p.registry.Common() {
			continue
		}
		inputs, output := "", letters(c.Member.Type)
		for _, param := range c.Params {
			inputs += letters(param.Type)
		}
		if c.Member.Kind != registry.Method && inputs != "" {
			output = "v"
		}
		all = append(all, output+"_"+c.Name+"_"+cmp.Or(inputs, "v"))
	}
	return tcl.Join(all)
}

// letters returns Nebula's letters for a type, with "a" for any.
func letters(typ reflect.Type) string {
	if typ == nil {
		return "v"
	}
	_, named := typ.MethodByName("Names")
	switch zero := reflect.Zero(typ); {
	case typ.Kind() == reflect.Pointer:
		return letters(typ.Elem())
	case typ == reflect.TypeFor[ecs.Entity]():
		return "o"
	case typ.Kind() == reflect.String, named:
		return "s"
	case typ.Kind() == reflect.Bool:
		return "b"
	case zero.CanFloat():
		return "f"
	case zero.CanInt(), zero.CanUint():
		return "i"
	case typ.Kind() == reflect.Interface:
		return "a"
	case typ.Kind() == reflect.Struct && strings.HasSuffix(typ.PkgPath(), "/geom") && zero.Field(0).CanFloat():
		return strings.Repeat("f", typ.NumField())
	}
	return "l"
}
