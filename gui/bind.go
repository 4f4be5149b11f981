package gui

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/locale"
	"github.com/carina-engine/carina/registry"
)

// binding keeps one property of a widget equal to its source.
type binding struct {
	n        *node
	property string // a member, or a layout's name for one
	source   string
	where    string // in a layout, if it is from one
	pieces   []piece

	ended, warned bool
	patient       bool // its objects may be about to get their components
	texts         textsVersion
	written       any // nil until it has been
}

// textsVersion changes whenever the locale server's texts may have.
type textsVersion struct{ settings, files uint64 }

// bindings is all of them, in the order in which they were made.
type bindings struct {
	all      []*binding
	locale   *locale.Plugin // nil in an App without one
	switches uint64         // counts its changes
}

func (p *Plugin) followLocale() {
	p.bindings.locale, _ = app.Find[*locale.Plugin](p.app)
	if server, ok := p.app.Registry.Lookup("/sys/servers/locale"); ok {
		_, err := p.app.Registry.Listen(server, "changed", func([]any) error {
			p.bindings.switches++
			return nil
		})
		p.app.Fail(err)
	}
}

// Bind makes a property follow a source, in place of any that it followed. The property
// is a script's name, such as "value", or a layout's, such as "CurrentValue". The source is
//
//	/game/player.hp                 a member of whatever is at a path
//	@menu.quit                      a text of the locale server
//	{@score}: {/game/player.hp:1}   a text with those in braces
//
// or "" to end the binding. The property is set now, and then in each frame in which
// the source has changed, without signals. docs/gui-bindings.md has the details.
func (w Widget) Bind(property, source string) error { return w.bind(property, source, "") }

// Bindings returns the sources of its bound properties.
func (w Widget) Bindings() map[string]string {
	sources := map[string]string{}
	for _, b := range w.bindings {
		sources[b.property] = b.source
	}
	return sources
}

// setBindings adds to them, as the member "properties" does to those.
func (w Widget) setBindings(values registry.Values) error {
	sources := values.Map()
	for _, property := range slices.Sorted(maps.Keys(sources)) {
		if err := w.Bind(property, propertyText(sources[property])); err != nil {
			return err
		}
	}
	return nil
}

func (w Widget) bindingValues() (registry.Values, error) {
	sources := map[string]any{}
	for property, source := range w.Bindings() {
		sources[property] = source
	}
	return registry.NewValues(sources)
}

func (n *node) bind(property, source, where string) (err error) {
	if n.w.Destroyed() {
		return nil
	}
	b := &binding{n: n, property: property, source: source, where: where, patient: true}
	if err = b.checkProperty(); err == nil && source != "" {
		b.pieces, err = parseSource(source)
	}
	if err != nil {
		return fmt.Errorf("cannot bind %s to %q: %w", property, source, err)
	}
	n.unbind(property)
	if source != "" {
		n.bindings, n.p.bindings.all = append(n.bindings, b), append(n.p.bindings.all, b)
		n.p.presently(b.update)
		b.patient = false
	}
	return nil
}

func (n *node) unbind(property string) {
	n.bindings = slices.DeleteFunc(n.bindings, func(b *binding) bool {
		b.ended = b.property == property || isText(b.property) && isText(property)
		return b.ended
	})
}

func isText(property string) bool {
	return property == "text" || property == "markup" || property == "Text"
}

// member returns the property as the registry has it, or nil if it is a layout's.
func (b *binding) member() *registry.Member {
	return registryx.MemberNamed(b.n.p.app.Registry, b.n.e, b.property)
}

func (b *binding) checkProperty() error {
	_, inLayouts := b.n.w.Property(b.property)
	switch m := b.member(); {
	case m != nil && (m.Kind == registry.Method || m.ReadOnly || m.Name == "bindings"):
		return fmt.Errorf("%s cannot be set", b.property)
	case m != nil || inLayouts:
		return nil
	case b.property != "" && b.property[0] >= 'A' && b.property[0] <= 'Z':
		_, err := Widget{b.n}.Property(b.property)
		return err
	}
	_, err := b.n.p.app.Registry.Member(b.n.e, b.property)
	return err
}

func boundProperty(declared ui.Binding) string {
	if declared.Markup {
		return "markup"
	}
	return declared.Name
}

// bindDeclared makes the bindings of a layout, but for those that an earlier version had too.
func (n *node) bindDeclared(earlier []ui.Binding) {
	for _, declared := range n.w.Bindings {
		if hasBinding(earlier, declared) {
			continue
		}
		if err := n.bind(boundProperty(declared), declared.Value, declared.Where()); err != nil {
			n.p.library.Warnf("%s: %v", declared.Where(), err)
		}
	}
}

func hasBinding(list []ui.Binding, b ui.Binding) bool {
	return slices.ContainsFunc(list, func(other ui.Binding) bool { return other.Name == b.Name && other.Value == b.Value })
}

// presently runs what only presents: it signals nothing, and what it reads is not recorded.
func (p *Plugin) presently(present func()) {
	simulating, silent := p.journal.SetSimulating(false), p.silent
	p.silent = true
	present()
	p.journal.SetSimulating(simulating)
	p.silent = silent
}

func (p *Plugin) updateBindings() {
	all := &p.bindings.all
	*all = slices.DeleteFunc(*all, (*binding).over)
	for _, b := range *all {
		if !b.over() {
			b.update()
		}
	}
}

func (b *binding) over() bool { return b.ended || b.n.w.Destroyed() }

func (b *binding) complains() bool { return !b.warned && !b.patient }

// warn reports a binding's first mistake.
func (b *binding) warn(err error) {
	where := b.where
	if b.warned = true; where == "" {
		where = Widget{b.n}.Path()
	}
	b.n.p.library.Warnf("%s: %s is bound to %q, but %v", where, b.property, b.source, err)
}

func (b *binding) update() {
	p := b.n.p
	texts := textsVersion{p.bindings.switches + 1, p.app.Assets.Generation()}
	changed := texts != b.texts
	b.texts = texts
	for _, piece := range b.pieces {
		for i := range piece.references {
			changed = piece.references[i].poll(b) || changed
		}
	}
	if !changed {
		return
	}
	value := b.evaluate()
	if value == nil || reflect.DeepEqual(value, b.written) {
		return
	}
	var err error
	if b.written = value; b.member() != nil {
		err = b.member().Set(b.n.e, value)
	} else {
		err = b.n.w.SetProperty(b.property, propertyText(value))
	}
	if err != nil && !b.warned {
		b.warn(err)
	}
}

// kind returns Bool, Float64 or String for a property that takes just those, and else Invalid.
func (b *binding) kind() reflect.Kind {
	if m := b.member(); m != nil {
		switch kind := m.Type.Kind(); {
		case kind == reflect.Bool || kind == reflect.String:
			return kind
		case kind <= reflect.Float64 && m.Choices() == nil:
			return reflect.Float64
		}
		return reflect.Invalid
	}
	now, _ := b.n.w.Property(b.property)
	_, err := strconv.ParseFloat(now, 64)
	switch {
	case b.property == "Text" || b.property == "TooltipText" || b.property == "Placeholder":
		return reflect.String
	case now == "true" || now == "false":
		return reflect.Bool
	case err == nil:
		return reflect.Float64
	}
	return reflect.Invalid
}

// evaluate returns the property's value, or nil to leave it as it is.
func (b *binding) evaluate() any {
	if only, kind := b.pieces[0], b.kind(); len(b.pieces) == 1 && only.id == "" && only.references != nil && kind != reflect.String {
		switch value := only.references[0].value(); {
		case kind == reflect.Bool:
			return truthy(value)
		case kind == reflect.Float64 && (value == nil || value == false):
			return 0.0
		case kind == reflect.Float64 && value == true:
			return 1.0
		default:
			return value
		}
	}
	_, typed := b.n.w.Behaviour.(ui.Typer)
	var text strings.Builder
	for _, piece := range b.pieces {
		filling := b.fill(piece)
		if b.property == "markup" && !typed {
			filling = Escape(filling)
		}
		text.WriteString(piece.literal + filling)
	}
	return text.String()
}

// fill returns the text of a piece that is a hole.
func (b *binding) fill(hole piece) string {
	p := b.n.p
	switch {
	case hole.id == "" && hole.references == nil:
		return ""
	case hole.id == "":
		return show(p.app.Registry, hole.references[0].value(), hole.references[0].decimals)
	case p.bindings.locale == nil:
		return hole.id
	}
	var args []any
	named := map[string]any{}
	for _, ref := range hole.references {
		value := ref.value()
		var arg any = show(p.app.Registry, value, ref.decimals)
		if _, counts := value.(float64); counts || value == nil && (ref.key == "count" || ref.key == "") {
			arg, _ = strconv.ParseFloat(arg.(string), 64) // rounded as asked; a missing one is 0
		}
		if args = append(args, arg); ref.key != "" {
			named[ref.key] = arg
		}
	}
	if len(named) > 0 {
		args = []any{named}
	}
	return p.bindings.locale.Text(hole.id, args...)
}

// colorText writes a colour as a layout does.
func colorText(c geom.Color) string {
	rgba := c.Hex()[1:] + "ff"
	return rgba[6:8] + rgba[:6]
}
