package typings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/registry"
)

// The names that a class's interface would clash with or hide.
var takenNames = strings.Fields(`Action Actions Array Callback Classes Common ComponentName Components Exclude Iterable Omit Partial
	Promise Readonly Record Services Signals Untyped any boolean never number object string symbol undefined unknown`)

func (w *writer) interfaceOf(class string) string {
	switch {
	case class == "" || class == "Object":
		return "Handle"
	case class != "Node" && w.core.hasType(class), !isName(class), slices.Contains(takenNames, class),
		strings.HasSuffix(class, "Component"), strings.HasSuffix(class, "Functions"):
		return class + "Class"
	}
	return class
}

// ownTypes returns the components that a class adds to its base's.
func ownTypes(r *registry.Registry, c registry.Class) (types []*registry.Type) {
	for _, name := range c.Components {
		t, _ := r.Type(name) // a class's components are registered
		types = append(types, t)
	}
	return types
}

func docOf(r *registry.Registry, c registry.Class) string {
	if types := ownTypes(r, c); c.Doc == "" && len(types) > 0 {
		return types[0].Doc
	}
	return c.Doc
}

// allTypes returns a class's components, in the order in which they hide one
// another's members.
func allTypes(r *registry.Registry, c registry.Class) (types []*registry.Type) {
	for {
		for _, t := range ownTypes(r, c) {
			if !slices.Contains(types, t) {
				types = append(types, t)
			}
		}
		if c.Base == "" {
			return types
		}
		c, _ = r.Class(c.Base) // a class's base is registered
	}
}

// class declares an interface that extends those of the components. As at run
// time, a member hides its namesakes in later components and in Common.
func (w *writer) class(name string, c registry.Class) {
	seen := map[string]string{}
	for _, d := range w.core.declarations {
		if d.owner == "Handle" {
			seen[d.name] = ""
		}
	}
	var parts []string
	var body strings.Builder
	for _, t := range append(allTypes(w.r, c), w.r.Common()) {
		part := t.Name + "Component"
		if t == w.r.Common() {
			part = "Handle"
		}
		var hidden, accessors []string
		var again strings.Builder
		for _, m := range t.Members() {
			for _, name := range append([]string{m.Name}, m.Aliases...) {
				text := w.declare(name, m)
				if other, ok := seen[name]; ok && other != text {
					hidden = append(hidden, name)
				} else if seen[name] = text; !ok && strings.HasPrefix(text, "get "+key(name)+"()") {
					accessors = append(accessors, name)
					again.WriteString("\n  " + comment(describe(m)) + "\n  " + text)
				}
			}
		}
		if hidden != nil {
			// Omit would leave a property only the type that it is read as.
			part = fmt.Sprintf("Omit<%s, %s>", part, union(append(hidden, accessors...)))
			body.WriteString(again.String())
		}
		parts = append(parts, part)
	}
	if body.Len() > 0 {
		body.WriteString("\n")
	}
	w.line("", docOf(w.r, c), "export interface %s extends %s {%s}", name, strings.Join(parts, ", "), body.String())
}

func (w *writer) classes() {
	classes := sortedClasses(w.r)
	for _, c := range classes {
		if name := w.interfaceOf(c.Name); name != "Handle" {
			w.class(name, c)
		}
	}
	w.WriteString("\n")
	w.line("", "The classes by name.", "export interface Classes {")
	for _, c := range classes {
		w.line("  ", docOf(w.r, c), "%s: %s;", key(c.Name), w.interfaceOf(c.Name))
	}
	w.end()
	w.line("", "The services by their names under /sys/servers.", "export interface Services {")
	found := services(w.r)
	for _, name := range slices.Sorted(maps.Keys(found)) {
		w.line("  ", docOf(w.r, found[name]), "%s: %s;", key(name), w.interfaceOf(found[name].Name))
	}
	w.end()
}

func services(r *registry.Registry) map[string]registry.Class {
	found := map[string]registry.Class{}
	all, _ := r.Search(r.Root(), "/sys/servers/*") // the pattern is well-formed
	for _, e := range all {
		found[r.Name(e)] = r.ClassOf(e)
	}
	return found
}
