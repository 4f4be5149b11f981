package console

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/tcl"
	"github.com/carina-engine/carina/registry"
)

var topics = map[string]string{
	"classes":    "what new can make",
	"components": "what addcomponent can add",
	"services":   "the objects under /sys/servers",
	"functions":  "the engine's functions and values",
	"objects":    "the commands of every object",
	"tcl":        "variables, procedures, loops and lists",
}

// page is a text of help.
type page struct {
	strings.Builder
	*Session
}

func (s *Session) help(args []string) (string, error) {
	h := &page{Session: s}
	if len(args) == 0 {
		h.overview()
	} else if !h.topic(args[0]) && !h.command(args[0]) && !h.class(args[0]) && !h.object(args[0]) && !h.member(args[0]) {
		names := slices.Concat(slices.Collect(maps.Keys(topics)), s.plugin.classNames(), s.plugin.componentNames(), s.callCandidates(args[0]))
		return "", fmt.Errorf("there is no help on %s%s", tcl.Brief(args[0]), tcl.Hint(args[0], names))
	}
	_, err := io.WriteString(s.out(), strings.TrimLeft(h.String(), "\n"))
	return "", err
}

func (h *page) heading(name, doc string) {
	fmt.Fprintf(h, "\n%s\n", strings.TrimSpace(name+": "+doc))
}

func (h *page) row(left, right string) {
	const width = 32
	if left = strings.TrimSpace(left); len(left) > width && right != "" {
		left += "\n" + strings.Repeat(" ", width+2)
	}
	h.WriteString(strings.TrimRight(fmt.Sprintf("  %-*s  %s", width, left, right), " ") + "\n")
}

func (h *page) rows(commands map[string]command) {
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		h.row(name+" "+commands[name].usage, commands[name].doc)
	}
}

func (h *page) overview() {
	h.heading("Commands", "")
	h.row("PATH.COMMAND [ARG...]", "Calls an object; .COMMAND and COMMAND call the current one.")
	h.rows(h.plugin.commands)
	h.heading("More help", "")
	h.row("help PATH", "an object's commands and signals; help . is the current one")
	h.row("help NAME", "a class, a component or a command")
	for _, name := range slices.Sorted(maps.Keys(topics)) {
		h.row("help "+name, topics[name])
	}
}

func (h *page) topic(name string) bool {
	r := h.plugin.registry
	switch name {
	case "classes":
		for _, c := range r.Classes() {
			h.row(c.Name, h.docOf(c))
		}
	case "components":
		for _, t := range r.Types() {
			h.row(t.Name, t.Doc)
		}
	case "services":
		servers, _ := r.Lookup("/sys/servers")
		for _, e := range h.plugin.children(servers) {
			h.row(r.Path(e), h.docOf(r.ClassOf(e)))
		}
	case "functions":
		for _, m := range r.Functions() {
			h.function(m)
		}
	case "objects":
		h.rows(h.plugin.objectCommands)
		for _, c := range r.Common().Commands() {
			if _, hidden := h.plugin.objectCommands[c.Name]; !hidden {
				h.commandRow(c)
			}
		}
	case "tcl":
		for _, name := range tcl.Builtins() {
			h.command(name)
		}
	default:
		return false
	}
	return true
}

func (h *page) docOf(c registry.Class) string {
	if c.Doc == "" && len(c.Components) > 0 {
		if t, err := h.plugin.registry.Type(c.Components[0]); err == nil {
			return t.Doc
		}
	}
	return c.Doc
}

func (h *page) command(name string) bool {
	p := h.plugin
	if usage, doc, ok := h.interp.Describe(name); ok {
		h.row(name+" "+usage, doc)
	} else if c, ok := p.commands[name]; ok {
		h.row(name+" "+c.usage, c.doc)
	} else if m := p.function(name); m != nil {
		h.function(m)
	} else if _, err := p.registry.Class(name); err != nil {
		for _, name := range p.functionsIn(name) {
			h.function(p.function(name))
		}
	}
	return h.Len() > 0
}

func (h *page) function(m *registry.Member) {
	c := registryx.FunctionCommand(m, !m.ReadOnly)
	c.Name, c.Params = strings.ToLower(c.Name), slices.Clone(c.Params)
	if m.Kind != registry.Method && !m.ReadOnly {
		c.Params[0].Name, c.Params[0].Optional = "value", true
	}
	h.commandRow(c)
}

func (h *page) commandRow(c registry.Command) {
	m := c.Member
	notes := []string{m.Doc}
	switch low, high := !math.IsInf(m.Min, 0), !math.IsInf(m.Max, 0); {
	case m.Kind != registry.Field:
	case low && high:
		notes = append(notes, fmt.Sprintf("(%v to %v)", m.Min, m.Max))
	case low:
		notes = append(notes, fmt.Sprintf("(at least %v)", m.Min))
	case high:
		notes = append(notes, fmt.Sprintf("(at most %v)", m.Max))
	}
	if m.Kind != registry.Method && m.ReadOnly {
		notes = append(notes, "(read-only)")
	}
	if m.Kind != registry.Method && len(c.Params) == 0 && m.Choices() != nil {
		notes = append(notes, "("+strings.Join(m.Choices(), ", ")+")")
	}
	if len(m.Aliases) > 0 {
		notes = append(notes, "(also "+strings.ToLower(strings.Join(m.Aliases, ", "))+")")
	}
	h.row(c.Usage(), strings.TrimSpace(strings.Join(notes, " ")))
}

// component shows each member once: by its setter, if it has one.
func (h *page) component(t *registry.Type) {
	h.heading(t.Name, t.Doc)
	var shown []*registry.Member
	for _, c := range t.Commands() {
		m := c.Member
		if settable := m.Kind != registry.Method && !m.ReadOnly; slices.Contains(shown, m) || settable && len(c.Params) == 0 {
			continue
		} else if settable {
			c.Name = "get/" + c.Name
		}
		shown = append(shown, m)
		h.commandRow(c)
	}
	for _, signal := range t.Signals() {
		h.row("signal "+signal.String(), signal.Doc)
	}
}

func (h *page) class(name string) bool {
	r := h.plugin.registry
	class, err := r.Class(name)
	if err != nil {
		t, err := r.Type(h.plugin.componentName(name))
		if err == nil {
			h.component(t)
		}
		return err == nil
	}
	fmt.Fprintf(h, "%s is a class", class.Name)
	if class.Name == objectClass {
		h.WriteString(", the base of all. Every object has:\n")
		return h.topic("objects")
	}
	fmt.Fprintf(h, ", based on %s.\n", cmp.Or(class.Base, objectClass))
	for ; err == nil; class, err = r.Class(class.Base) {
		for _, name := range class.Components {
			t, _ := r.Type(name) // a class's components are registered
			h.component(t)
		}
	}
	return true
}

func (h *page) object(path string) bool {
	r := h.plugin.registry
	e, err := h.cursor.Find(path)
	if err != nil {
		return false
	}
	fmt.Fprintf(h, "%s is of class %s. See also help objects.\n", r.Describe(e), r.ClassOf(e).Name)
	declared := 0
	for _, t := range r.TypesOf(e) {
		h.component(t)
		declared += len(t.Signals())
	}
	for i, signal := range r.Signals(e)[declared:] {
		if i == 0 {
			h.heading("Its own signals", "")
		}
		h.row(signal.String(), signal.Doc)
	}
	return true
}

// member explains an object's command or, if there is no such, its namesakes in
// all components.
func (h *page) member(word string) bool {
	p := h.plugin
	e, name, err := h.target(word)
	if name = strings.ToLower(name); err == nil && h.memberOf(e, name) {
		return true
	}
	for _, t := range p.registry.Types() {
		for _, c := range t.Commands() {
			if strings.EqualFold(c.Name, word) {
				h.heading(t.Name, "")
				h.commandRow(c)
			}
		}
	}
	return h.Len() > 0
}

func (h *page) memberOf(e ecs.Entity, name string) bool {
	p := h.plugin
	if c, ok := p.objectCommands[name]; ok && !p.componentHas(e, name) {
		h.row(name+" "+c.usage, c.doc)
	} else if p.accepts(e, name) {
		c, _ := p.registry.Command(e, name)
		h.commandRow(c)
	}
	return h.Len() > 0
}
