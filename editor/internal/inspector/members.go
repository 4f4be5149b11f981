package inspector

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/inside/ecsx"
	"github.com/carina-engine/carina/internal/inside/levelx"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// mostRead is how many of the selected objects are read for what shows. A change goes to all.
const mostRead = 256

// component describes a section. It holds nothing of the registry's, since a reload may
// define a component anew, and it is compared to tell when that has happened.
type component struct {
	name, doc  string
	neededBy   string
	found      bool // by the filter
	main, more []member
}

type member struct {
	spec   spec
	method bool
	// standard is its prefab's value or its default. It resets if all the objects have the same.
	standard any
	resets   bool
}

func (p *pane) sample() []ecs.Entity { return p.targets[:min(len(p.targets), mostRead)] }

func (p *pane) survey() (plan []component) {
	if len(p.targets) == 0 {
		return nil
	}
	w, r, first := p.core.World, p.core.Registry, p.targets[0]
	var inherited []map[*registry.Member]any
	for _, e := range p.sample() {
		inherited = append(inherited, levelx.Inherited(p.core.Levels, p.core.Root(), e))
	}
	for _, t := range r.Types() {
		// The root's link to the file that is being edited is the editor's own.
		if slices.ContainsFunc(p.targets, func(e ecs.Entity) bool { return !w.Has(e, t.ID) }) || t.Name == "Scene" && p.core.Selected(p.core.Root()) {
			continue
		}
		c := component{name: t.Name, doc: t.Doc, found: p.filter != ""}
		if other, needed := ecsx.Requirer(w, first, t.ID); needed {
			c.neededBy = w.Info(other).Type.Name()
		}
		all := t.Members()
		stores := slices.ContainsFunc(all, registryx.Stored)
		for _, m := range all {
			switch described, ok := p.describeMember(m, inherited); {
			case !ok:
			case registryx.Stored(m) || c.found || !stores && !m.ReadOnly && !described.method:
				c.main = append(c.main, described)
			default:
				c.more = append(c.more, described)
			}
		}
		if !c.found || len(c.main) > 0 {
			plan = append(plan, c)
		}
	}
	return plan
}

func (p *pane) describeMember(m *registry.Member, inherited []map[*registry.Member]any) (d member, shown bool) {
	if !strings.Contains(strings.ToLower(m.Name+"\n"+inWords(m.Name)+"\n"+m.Owner.Name), p.filter) {
		return d, false
	}
	if m.Kind == registry.Method {
		needs := slices.ContainsFunc(m.Params, func(param registry.Param) bool { return !param.Optional })
		return member{spec: spec{name: m.Name, doc: m.Doc}, method: true}, m.Effect && !needs
	}
	d = member{spec: specOf(m), resets: registryx.Stored(m) && m.Owner.Name != "Scene"}
	d.spec.extensions = p.core.Extensions(m)
	for i, e := range p.sample() {
		standard, ok := inherited[i][m]
		if !ok && d.resets {
			standard = p.blank.Get(m)
		}
		keys, isDeclared := declaredOf(m, e)
		if isDeclared {
			standard = keys.overlaid(fields(standard))
		}
		if i == 0 {
			d.spec.like, d.spec.order, d.standard = keys.defaults, keys.order, standard
		} else if !reflect.DeepEqual(keys.defaults, d.spec.like) {
			return d, false
		}
		d.resets = d.resets && reflect.DeepEqual(standard, d.standard)
	}
	return d, d.spec.kind() != hiddenKind
}

// declared is what a component says of the keys of a member of type [registry.Values].
type declared struct {
	order            []string
	defaults, values map[string]any
}

// declaredOf asks the method that is named after a member, as listProps is after props. That
// returns an object with a name, a default and a value for each key that the member takes.
func declaredOf(m *registry.Member, e ecs.Entity) (d declared, ok bool) {
	if m.Type != reflect.TypeFor[registry.Values]() {
		return d, false
	}
	lister, err := m.Owner.Member("list" + strings.ToUpper(m.Name[:1]) + m.Name[1:])
	if err != nil || lister.Effect {
		return d, false
	}
	list, err := lister.Call(e)
	d = declared{order: []string{}, defaults: map[string]any{}, values: map[string]any{}}
	for _, item := range items(list) {
		name := as[string](fields(item)["name"])
		d.order, d.defaults[name], d.values[name] = append(d.order, name), fields(item)["default"], fields(item)["value"]
	}
	return d, err == nil
}

// overlaid returns the defaults with some other values, in the defaults' types.
func (d declared) overlaid(given map[string]any) map[string]any {
	all := maps.Clone(d.defaults)
	for key, value := range given {
		if typ := reflect.TypeOf(all[key]); typ != nil {
			if typed := reflect.New(typ); registryx.ConvertInto(typed.Interface(), value) == nil {
				value = typed.Elem().Interface()
			}
		}
		all[key] = value
	}
	return all
}

// read returns a member's value, with those of its declared keys.
func read(m *registry.Member, e ecs.Entity) (any, error) {
	value, err := m.Get(e)
	if d, ok := declaredOf(m, e); ok && err == nil {
		maps.Copy(fields(value), d.values)
	}
	return value, err
}

// write changes what read returns. Of declared keys it stores only those that differ from their defaults.
func write(m *registry.Member, e ecs.Entity, c change) error {
	old, err := read(m, e)
	if err != nil {
		return err
	}
	value := c(old)
	if d, ok := declaredOf(m, e); ok {
		given, _ := m.Get(e) // read has just done so
		stored := map[string]any{}
		for key, now := range fields(value) {
			standard, known := d.defaults[key]
			if before, had := fields(given)[key]; had && reflect.DeepEqual(now, fields(old)[key]) {
				stored[key] = before // which may be the path of an object that is yet to come
			} else if !known || !reflect.DeepEqual(now, standard) {
				stored[key] = now
			}
		}
		value = stored
	}
	return m.Set(e, value)
}

func (p *pane) addMember(section *Section, owner string, d member) {
	c, targets, sample := p.core, p.targets, p.sample()
	find := func() (*registry.Member, error) {
		t, err := c.Registry.Type(owner)
		if err != nil {
			return nil, err
		}
		return t.Member(d.spec.name)
	}
	forEach := func(label string, do func(*registry.Member, ecs.Entity) error) error {
		return c.Change(label, func() error {
			m, err := find()
			for i := 0; i < len(targets) && err == nil; i++ {
				if c.World.Alive(targets[i]) { // the game may have destroyed it while a value was typed
					err = do(m, targets[i])
				}
			}
			return err
		})
	}
	if d.method {
		section.whenOpen(func() {
			b := gui.Add[gui.Button](section.body, p.sheet.freeName(section.body, d.spec.name))
			b.SetText(inWords(d.spec.name))
			b.SetTooltip(d.spec.doc)
			b.SetMargin(indent, 0, 0, 0)
			b.OnClicked(func() {
				c.Fail(forEach(inWords(d.spec.name), func(m *registry.Member, e ecs.Entity) error {
					_, err := m.Call(e)
					return err
				}))
			})
		})
		return
	}
	sp := d.spec
	if d.resets {
		sp.standard = func() any { return d.standard }
	}
	section.add(sp, func() []any {
		m, err := find()
		if err != nil {
			return nil
		}
		values := make([]any, len(sample))
		for i, e := range sample {
			values[i], _ = read(m, e) // what cannot be read shows as nothing
		}
		return values
	}, func(edit change) error {
		err := forEach("Set "+inWords(sp.name), func(m *registry.Member, e ecs.Entity) error { return write(m, e, edit) })
		// Beside the field of one object, its path and the field's name say nothing.
		if err != nil && len(targets) == 1 {
			return errors.New(strings.TrimPrefix(err.Error(), c.Registry.Describe(targets[0])+"."+sp.name+": "))
		}
		return err
	})
}
