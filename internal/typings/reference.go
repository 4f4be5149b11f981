package typings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/registry"
)

// Reference returns the manual's reference pages by their file names. help runs
// the console's command of that name.
func Reference(r *registry.Registry, help func(topic string) string) map[string]string {
	found := services(r)
	isService := func(name string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(found)), func(c registry.Class) bool { return c.Name == name })
	}
	fresh := func(title, intro string) *page {
		p := &page{r: r, core: readCore()}
		fmt.Fprintf(p, "<!-- Generated from the registry: go test ./internal/typings -update -->\n# %s\n\n%s\n", title, intro)
		return p
	}
	const back = "Part of the [reference](reference.md)."

	index := fresh("Reference", `Everything that scripts and the console can reach. [`+"`carina types`"+`](typescript.md) gives an editor the same facts, with a game's own.

| Page | Holds |
|---|---|
| this one | classes, and what every object has |
| Components, [A to L](reference-components-a-l.md) and [M to Z](reference-components-m-z.md) | their fields, methods and signals |
| [Widgets](reference-widgets.md) | the classes of the interface |
| [Functions](reference-functions.md) | the exports of "carina" |
| [Types](reference-types.md) | vectors and the other types of scripts, the globals, and "carina:test" |
| [Services](reference-services.md) | the objects under /sys/servers |
| [Console](reference-console.md) | its commands |
| [Nebula](reference-nebula.md) | the classes of .n2 scenes |

In the console, a method is its name in lower case, and a property is `+"`getNAME` and `setNAME`.")
	nebula := fresh("Nebula's classes", back+" See [Nebula](nebula.md) for what they draw.")
	widgets := fresh("Widgets", back+" See [the interface](gui.md) for their use.")
	pages := map[string]*page{
		"reference.md": index, nebulaPage: nebula, widgetsPage: widgets,
		earlyComponents: fresh("Components, A to L", back), lateComponents: fresh("Components, M to Z", back),
	}
	index.classes(func(c registry.Class) bool { return !isService(c.Name) && !isNebulaClass(c) && !isWidgetClass(c) })
	index.heading("Every object", r.Common().Doc+" A component's member of the same name hides one of the second table.")
	index.written("Handle", "")
	index.component(r.Common(), "Common")
	nebula.classes(isNebulaClass)
	widgets.classes(isWidgetClass)
	for _, t := range sortedTypes(r) {
		if p := pages[pageOf(t.Name)]; !isService(t.Name) {
			p.heading(t.Name, t.Doc)
			p.component(t, t.Name+"Component")
		}
	}

	servers := fresh("Services", back+" `lookup` returns them by these paths.")
	for _, name := range slices.Sorted(maps.Keys(found)) {
		servers.heading("/sys/servers/"+name, docOf(r, found[name])+" Its class is "+found[name].Name+".")
		for _, t := range ownTypes(r, found[name]) {
			servers.component(t, t.Name+"Component")
		}
	}

	functions := fresh("Functions", back)
	functions.functions()
	types := fresh("Types", back)
	types.typesAndTests()
	pages["reference-types.md"] = types

	commands := fresh("Console commands", back+" See [the console](console.md) for its language.")
	for _, topic := range [][2]string{{"", "Commands"}, {"objects", "Of every object"}, {"functions", "Functions"}, {"tcl", "The language"}} {
		commands.heading(topic[1], "As `"+strings.TrimSpace("help "+topic[0])+"` lists them.")
		fmt.Fprintf(commands, "\n```text\n%s\n```\n", strings.Trim(help(topic[0]), "\n"))
	}
	pages["reference-services.md"], pages["reference-functions.md"], pages["reference-console.md"] = servers, functions, commands
	texts := map[string]string{}
	for file, p := range pages {
		texts[file] = p.String()
	}
	return texts
}

const (
	earlyComponents = "reference-components-a-l.md"
	lateComponents  = "reference-components-m-z.md"
	nebulaPage      = "reference-nebula.md"
	widgetsPage     = "reference-widgets.md"
)

func pageOf(component string) string {
	switch {
	case isNebula(component):
		return nebulaPage
	case isWidget(component):
		return widgetsPage
	case component < "M":
		return earlyComponents
	}
	return lateComponents
}

func isNebula(component string) bool { return strings.HasPrefix(component, "Nebula") }

func isNebulaClass(c registry.Class) bool { return slices.ContainsFunc(c.Components, isNebula) }

func isWidget(component string) bool { return strings.HasSuffix(component, "Widget") }

func isWidgetClass(c registry.Class) bool { return slices.ContainsFunc(c.Components, isWidget) }

type page struct {
	strings.Builder
	speller
	r       *registry.Registry
	core    *core
	inTable bool
}

func (p *page) heading(title, doc string) {
	if fmt.Fprintf(p, "\n## %s\n", title); doc != "" {
		fmt.Fprintf(p, "\n%s\n", escape(doc))
	}
	p.inTable = false
}

var escape = strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;", "\n", " ").Replace

func (p *page) row(code, doc string) {
	if !p.inTable {
		p.WriteString("\n| Use | Meaning |\n|---|---|\n")
	}
	p.inTable = true
	if code = strings.ReplaceAll(code, "|", `\|`); strings.Contains(code, "`") {
		code = "` " + code + " `"
	}
	fmt.Fprintf(p, "| `%s` | %s |\n", code, escape(doc))
}

func (p *page) classes(belongs func(registry.Class) bool) {
	p.heading("Classes", "An object has the members of its components.")
	p.WriteString("\n| Class | Base | Components | Meaning |\n|---|---|---|---|\n")
	for _, c := range slices.DeleteFunc(sortedClasses(p.r), func(c registry.Class) bool { return !belongs(c) }) {
		var links []string
		for _, t := range allTypes(p.r, c) {
			links = append(links, fmt.Sprintf("[%s](%s#%s)", t.Name, pageOf(t.Name), strings.ToLower(t.Name)))
		}
		fmt.Fprintf(p, "| %s | %s | %s | %s |\n", c.Name, c.Base, strings.Join(links, ", "), escape(docOf(p.r, c)))
	}
}

// member lists one under a name, by its written type if it has one.
func (p *page) member(owner, prefix, name string, m *registry.Member) {
	doc := describe(m)
	if len(m.Aliases) > 0 {
		doc += " Also " + strings.Join(m.Aliases, ", ") + "."
	}
	for _, d := range slices.Backward(p.core.declarations) {
		if d.owner == owner && d.name == name && d.kind != "interface" && d.kind != "type" {
			p.row(prefix+p.core.signature(d), doc)
			return
		}
	}
	switch {
	case m.Kind == registry.Method:
		p.row(fmt.Sprintf("%s%s(%s): %s", prefix, name, p.parameters(m), p.result(m)), doc)
	case m.ReadOnly:
		p.row(prefix+name+": "+p.value(m, got), doc+" Read-only.")
	default:
		p.row(prefix+name+": "+p.value(m, got), doc)
	}
}

func (p *page) component(t *registry.Type, owner string) {
	p.inTable = false
	for _, m := range t.Members() {
		p.member(owner, "", m.Name, m)
	}
	for _, s := range t.Signals() {
		p.row("signal "+s.String(), s.Doc)
	}
}

// written lists the documented members of a written type.
func (p *page) written(owner, prefix string) {
	for _, d := range p.core.declarations {
		if d.owner == owner && d.doc != "" {
			p.row(prefix+p.core.signature(d), d.doc)
		}
	}
}

func (p *page) functions() {
	root := functionTree(p.r)
	p.heading(`"carina"`, "")
	p.exports(func(name string) bool { return root.members[name] == nil })
	for _, name := range slices.Sorted(maps.Keys(root.members)) {
		p.member("", "", name, root.members[name])
	}
	p.spaces(root, "")
}

func (p *page) typesAndTests() {
	p.types()
	p.heading("Globals", "")
	p.written("global", "")

	p.core = parseCore(read("test.d.ts"))
	p.heading(`"carina:test"`, "See [testing](testing.md).")
	p.exports(func(string) bool { return true })
	p.types()
}

// exports lists the written functions and constants that are not objects of functions.
func (p *page) exports(wanted func(name string) bool) {
	for _, d := range p.core.declarations {
		if (d.kind == "function" || d.kind == "const" && !p.core.opensBlock(d)) && d.doc != "" && wanted(d.name) {
			p.row(p.core.signature(d), d.doc)
		}
	}
}

func (p *page) spaces(s *space, prefix string) {
	for _, name := range slices.Sorted(maps.Keys(s.inner)) {
		inner := s.inner[name]
		p.heading(prefix+name, "")
		for _, member := range slices.Sorted(maps.Keys(inner.members)) {
			p.member(inner.typeName, prefix+name+".", member, inner.members[member])
		}
		p.spaces(inner, prefix+name+".")
	}
}

// types gives a section to each written class, interface and object with
// documented members, but for those that other pages show.
func (p *page) types() {
	done := []string{"Handle", "Common"}
	for _, d := range p.core.declarations {
		refines := strings.HasSuffix(d.name, "Component") || strings.HasSuffix(d.name, "Functions")
		documented := slices.ContainsFunc(p.core.declarations, func(m declaration) bool { return m.owner == d.name && m.doc != "" })
		if d.owner == "" && d.name != "" && documented && !refines && !slices.Contains(done, d.name) {
			done = append(done, d.name)
			p.heading(d.name, d.doc)
			p.written(d.name, "")
		}
	}
}
