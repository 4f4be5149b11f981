// Package typings describes what a registry holds: to TypeScript as one file of
// declarations, and to people as the manual's reference.
package typings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// Game says what is known beside the registry. Without one, any name of a
// component or an action is accepted.
type Game struct{ Actions []string }

const header = "// Written by `carina types`. Run that again after adding a component, a function or an action.\n" +
	"// Units are metres, seconds and radians. Y is up.\n\n"

// Declarations returns the text of carina.d.ts.
func Declarations(r *registry.Registry, game *Game) string {
	w := &writer{r: r, core: readCore(), speller: speller{comments: true}}
	w.names(game)
	w.components()
	w.classes()
	w.signals()
	w.messages(game)
	w.functions(functionTree(r))
	// Within a module's declaration, nothing may say "declare" again.
	written := strings.NewReplacer("\ndeclare ", "\n", "\nexport declare ", "\nexport ").Replace(strings.Join(w.core.lines, "\n"))
	return header + module("carina", written+"\n"+w.String()) + "\n" + module("carina:test", read("test.d.ts"))
}

func module(name, body string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "declare module %q {\n", name)
	// Without the empty export, every name would be exported.
	for line := range strings.Lines(strings.TrimSpace(body) + "\n\nexport {};\n") {
		if line != "\n" {
			b.WriteString("  ")
		}
		b.WriteString(line)
	}
	return b.String() + "}\n"
}

type writer struct {
	strings.Builder
	speller
	r    *registry.Registry
	core *core
}

func (w *writer) line(indent, doc, format string, args ...any) {
	if doc != "" {
		w.WriteString(indent + comment(doc) + "\n")
	}
	w.WriteString(indent + fmt.Sprintf(format, args...) + "\n")
}

func (w *writer) end() { w.WriteString("}\n\n") }

func (w *writer) names(game *Game) {
	const anyOther = " | (string & {})"
	component, action := "keyof Components", "keyof Actions"
	if game == nil {
		game, component = &Game{}, component+anyOther
	}
	if len(game.Actions) == 0 {
		action += anyOther
	}
	w.line("", "", "// From the registry\n")
	w.line("", "", "type ComponentName = %s;", component)
	w.line("", "", "// biome-ignore lint/suspicious/noExplicitAny: the registry does not know their types.\ntype Untyped = any;")
	w.line("", "A function that the engine calls.", "export type Callback = (...args: Untyped[]) => unknown;")
	w.line("", "The name of an input action.", "export type Action = %s;\n", action)
	w.line("", "The actions that the game binds as it starts.", "export interface Actions {")
	for _, name := range slices.Sorted(slices.Values(game.Actions)) {
		w.line("  ", "", "%s: true;", key(name))
	}
	w.end()
}

// member declares one under a name, unless the written part does.
func (w *writer) member(owner, name string, m *registry.Member, doc string) {
	if !w.core.takes(owner, name, doc) {
		w.line("  ", doc, "%s", w.declare(name, m))
	}
}

func (s speller) declare(name string, m *registry.Member) string {
	if name = key(name); m.Kind == registry.Method {
		return fmt.Sprintf("%s(%s): %s;", name, s.parameters(m), s.result(m))
	}
	switch out, in := s.value(m, got), s.value(m, given); {
	case m.ReadOnly && registryx.Lanes(m) != nil:
		return fmt.Sprintf("readonly %s: Readonly<%s>;", name, out)
	case m.ReadOnly:
		return fmt.Sprintf("readonly %s: %s;", name, out)
	case in == out:
		return fmt.Sprintf("%s: %s;", name, out)
	default:
		return fmt.Sprintf("get %s(): %s;\n  set %[1]s(value: %[3]s);", name, out, in)
	}
}

func (w *writer) component(name string, t *registry.Type) {
	w.line("", t.Doc, "export interface %s {", name)
	for _, m := range t.Members() {
		w.member(name, m.Name, m, describe(m))
		for _, alias := range m.Aliases {
			w.member(name, alias, m, "Another name for "+m.Name+".")
		}
	}
	w.end()
}

func sortedTypes(r *registry.Registry) []*registry.Type {
	return slices.SortedFunc(slices.Values(r.Types()), func(a, b *registry.Type) int { return cmp.Compare(a.Name, b.Name) })
}

func sortedClasses(r *registry.Registry) []registry.Class {
	return slices.SortedFunc(slices.Values(r.Classes()), func(a, b registry.Class) int { return cmp.Compare(a.Name, b.Name) })
}

func (w *writer) components() {
	w.component("Common", w.r.Common())
	for _, t := range sortedTypes(w.r) {
		w.component(t.Name+"Component", t)
	}
	w.line("", "The components by name.", "export interface Components {")
	for _, t := range sortedTypes(w.r) {
		w.line("  ", t.Doc, "%s: %sComponent;", key(t.Name), t.Name)
	}
	w.end()
}

func (w *writer) signals() {
	docs, params := map[string][]string{}, map[string][]string{}
	for _, t := range sortedTypes(w.r) {
		for _, s := range t.Signals() {
			docs[s.Name] = append(docs[s.Name], t.Name+": "+s.Doc)
			if len(s.Params) >= len(params[s.Name]) {
				params[s.Name] = s.Params
			}
		}
	}
	w.line("", "The components' signals by name, with their arguments.", "export interface Signals {")
	for _, name := range slices.Sorted(maps.Keys(docs)) {
		var list []string
		for i, param := range params[name] {
			list = append(list, parameterName(param, i)+": Untyped")
		}
		w.line("  ", strings.Join(docs[name], " "), "%s: [%s];", key(name), strings.Join(list, ", "))
	}
	w.end()
}

// space is the module, or an object in it that holds functions.
type space struct {
	typeName string // empty for the module
	members  map[string]*registry.Member
	inner    map[string]*space
}

func functionTree(r *registry.Registry) *space {
	fresh := func(name string) *space { return &space{name, map[string]*registry.Member{}, map[string]*space{}} }
	root := fresh("")
	for _, m := range r.Functions() {
		s, path := root, strings.Split(m.Name, ".")
		for _, name := range path[:len(path)-1] {
			if s.inner[name] == nil {
				letters := []rune(name + " ")
				title := strings.ToUpper(string(letters[:1])) + string(letters[1:len(letters)-1])
				s.inner[name] = fresh(strings.TrimSuffix(s.typeName, "Functions") + title + "Functions")
			}
			s = s.inner[name]
		}
		s.members[path[len(path)-1]] = m
	}
	return root
}

func (w *writer) functions(root *space) {
	// A reserved word, such as delete, can be exported but not declared.
	export := func(name, doc, kind, rest string) {
		switch {
		case w.core.takes("", name, doc):
		case isName(name):
			w.line("", doc, "export %s %s%s;", kind, name, rest)
		case identifier.MatchString(name):
			w.line("", doc, "%s _%s%s;\nexport { _%[2]s as %[2]s };", kind, name, rest)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(root.members)) {
		if m := root.members[name]; m.Kind == registry.Method {
			export(name, m.Doc, "function", fmt.Sprintf("(%s): %s", w.parameters(m), w.result(m)))
		} else {
			export(name, m.Doc, "const", ": "+w.value(m, got))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(root.inner)) {
		if identifier.MatchString(name) {
			export(name, "", "const", ": "+root.inner[name].typeName)
			w.space(root.inner[name])
		}
	}
}

func (w *writer) space(s *space) {
	w.line("", "", "export interface %s {", s.typeName)
	for _, name := range slices.Sorted(maps.Keys(s.members)) {
		w.member(s.typeName, name, s.members[name], s.members[name].Doc)
	}
	inner := slices.Sorted(maps.Keys(s.inner))
	for _, name := range inner {
		w.line("  ", "", "readonly %s: %s;", key(name), s.inner[name].typeName)
	}
	w.end()
	for _, name := range inner {
		w.space(s.inner[name])
	}
}
