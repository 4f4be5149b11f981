package nebula

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

// Encode returns e and its subtree as a text scene. Objects of the engine's own
// classes become their Nebula counterparts, and what the format cannot hold is
// a warning in the log. The root's name is not in the text: it is the file's.
func (p *Plugin) Encode(e ecs.Entity) ([]byte, error) {
	if !p.app.World.Alive(e) {
		return nil, fmt.Errorf("cannot save %s: it was destroyed", p.app.Registry.Describe(e))
	}
	w := &writer{Plugin: p}
	c, name := p.counterpart(e)
	fmt.Fprintf(w, "# ---\n# $parser:ntclserver$ $class:%s$\n# ---\n", name)
	w.object(e, c, 0)
	w.WriteString("# ---\n# Eof\n")
	if w.err != nil {
		return nil, w.err
	}
	for _, loss := range w.losses[:min(len(w.losses), maxWarnings)] {
		p.warnf("%s", loss)
	}
	if len(w.losses) > maxWarnings {
		p.warnf("%d more objects have what a Nebula scene cannot hold", len(w.losses)-maxWarnings)
	}
	return w.Bytes(), nil
}

// counterpart returns the class as which e is saved, which is nil for a plain
// object, and the name under which it is.
func (p *Plugin) counterpart(e ecs.Entity) (*class, string) {
	c := p.classOf(e)
	switch t := p.transforms.Read(e); {
	case p.foreigns.Has(e):
		return c, p.className(e)
	case c != nil:
	case p.app.Registry.ClassOf(e).Name == envClass:
		return nil, "nenv"
	case p.veil.models.Has(e):
		c = p.shape
	case p.veil.lights.Has(e):
		c = p.light
	case p.veil.emitters.Has(e):
		c = p.emitter
	case t == nil || registryx.IsImplicit(p.app.Registry, e) && *t == scene.At(0, 0, 0):
		return nil, "nroot"
	default:
		c = p.transform
	}
	return c, c.name
}

type writer struct {
	*Plugin
	bytes.Buffer
	losses []string
	err    error
}

func (w *writer) line(depth int, words ...string) {
	w.WriteString(strings.Repeat("\t", depth) + strings.Join(words, " ") + "\n")
}

func (w *writer) object(e ecs.Entity, c *class, depth int) {
	var kept foreign
	if f := w.foreigns.Read(e); f != nil {
		kept = *f
	}
	if kept.Early == 0 && len(kept.Commands) > 0 {
		w.children(e, depth)
		w.own(e, c, depth)
	} else {
		w.own(e, c, depth)
		w.kept(kept.Commands[:kept.Early], depth)
		w.children(e, depth)
	}
	w.kept(kept.Commands[kept.Early:], depth)
}

func (w *writer) kept(commands [][]string, depth int) {
	for _, command := range commands {
		words := []string{"." + command[0]}
		for _, arg := range command[1:] {
			words = append(words, spell(arg, plainValue))
		}
		w.line(depth, words...)
	}
}

// own writes the commands that are made from e's components.
func (w *writer) own(e ecs.Entity, c *class, depth int) {
	var st state
	if c != nil {
		st = w.current(e, c)
		for i, f := range c.fields {
			if i == 0 || !slices.Contains(f.rivals, c.fields[i-1].name) {
				w.field(e, c, f, st, depth)
			}
		}
	}
	lost := w.unheld(e, c, st)
	if c == nil && w.app.Registry.ClassOf(e).Name == envClass && !w.env(e, depth) {
		lost = append(lost, "its reference to an object")
	}
	if len(lost) > 0 {
		w.losses = append(w.losses, fmt.Sprintf("%s is saved without what a Nebula scene cannot hold: %s",
			w.app.Registry.Describe(e), strings.Join(lost, ", ")))
	}
}

func (w *writer) children(e ecs.Entity, depth int) {
	children := slices.DeleteFunc(slices.Collect(w.app.World.Children(e)), w.isOfMesh)
	for i, name := range w.names(children) {
		c, className := w.counterpart(children[i])
		name = spell(name, plainName)
		w.line(depth, "new", className, name)
		w.line(depth+1, "sel", name)
		w.object(children[i], c, depth+1)
		w.line(depth, "sel", "..")
	}
}

// isOfMesh reports whether e and all beneath it are nodes that a model's file brings.
func (w *writer) isOfMesh(e ecs.Entity) bool {
	for child := range w.app.World.Children(e) {
		if !w.isOfMesh(child) {
			return false
		}
	}
	return ecs.NewMap[model.Node](w.app.World).Has(e)
}

// names makes one up for each sibling that has none.
func (w *writer) names(siblings []ecs.Entity) []string {
	var named, unnamed []string
	for _, e := range siblings {
		if name := w.app.Registry.Name(e); name != "" {
			named = append(named, name)
		} else {
			unnamed = append(unnamed, "unnamed")
		}
	}
	unnamed = registry.SafeNames(append(named, unnamed...))[len(named):]
	names := make([]string, len(siblings))
	for i, e := range siblings {
		if names[i] = w.app.Registry.Name(e); names[i] == "" {
			names[i], unnamed = unnamed[0], unnamed[1:]
		}
	}
	return names
}

// field writes the commands of f and of its rivals.
func (w *writer) field(e ecs.Entity, c *class, f *field, st state, depth int) {
	values := []setting(st.Settings)
	if f.list {
		values = st.Items
	} else if f.always {
		values = []setting{st.Settings.get(f, "")}
	}
	for _, v := range values {
		if v.Field != f.name && !slices.Contains(f.rivals, v.Field) {
			continue
		}
		own := f
		if v.Field != f.name {
			own = c.fields[slices.IndexFunc(c.fields, func(other *field) bool { return other.name == v.Field })]
		}
		if own.always || own.list || own.key == 's' || !v.equal(own.fresh("")) {
			w.command(e, own, v, depth)
		}
	}
}

func (w *writer) command(e ecs.Entity, f *field, v setting, depth int) {
	words := []string{"." + f.command()}
	switch f.key {
	case 's':
		words = append(words, quote(v.Key))
	case 'i':
		words = append(words, v.Key)
	}
	if f == hints {
		words[0] = ".addhints"
	}
	for i, letter := range f.letters {
		switch letter {
		case 's':
			words = append(words, quote(v.Text))
		case 'b':
			words = append(words, strconv.FormatBool(v.flag()))
		case 'i':
			words = append(words, strconv.FormatInt(int64(v.Numbers[i]), 10))
		default:
			if x := v.Numbers[i]; math.IsNaN(x) || math.IsInf(x, 0) {
				w.err = fmt.Errorf("cannot save %s: its %s has the number %v", w.app.Registry.Describe(e), f.name, x)
			}
			words = append(words, formatFloat(v.at(i)))
		}
	}
	w.line(depth, words...)
}

// formatFloat gives Nebula's six decimals, or more if x needs them.
func formatFloat(x float32) string {
	if x == 0 {
		return "0.000000" // without a sign
	}
	text := strconv.FormatFloat(float64(x), 'f', 6, 32)
	if back, _ := strconv.ParseFloat(text, 64); float32(back) != x {
		return strconv.FormatFloat(float64(x), 'f', -1, 32)
	}
	return text
}

var (
	plainName  = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)
	plainValue = regexp.MustCompile(`^(true|false|-?[0-9]+(\.[0-9]+)?)$`)
	// Nebula escapes nothing, and so cannot read back a string with one of these.
	escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, `[`, `\[`, `]`, `\]`, "\n", `\n`, "\r", `\r`)
)

func quote(text string) string { return `"` + escapes.Replace(text) + `"` }

func spell(word string, plain *regexp.Regexp) string {
	if plain.MatchString(word) {
		return word
	}
	return quote(word)
}
