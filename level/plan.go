package level

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/level/internal/scenefile"
	"github.com/carina-engine/carina/registry"
)

// plan is an object in the form in which it is made.
type plan struct {
	of      *catalog
	mould   registryx.Mould
	checked bool
	more    []any       // this package's components
	late    []lateValue // what is set once the whole tree is there
	derives bool        // late has a property that sets other members, as euler does
	unknown map[key]any
	alien   bool // the class is unknown
	warned  bool
	refusal error // why the first of the values that are withheld was refused

	observed map[key]any // what the deriving properties made of the members
	baseline map[key]any
}

type lateValue struct {
	setting
	member *registry.Member
}

// mould returns one for a class, or else for a stand-in with the error.
func (p *Plugin) mould(class string) (registryx.Mould, error) {
	m, err := registryx.NewMould(p.r, class)
	if err != nil {
		p.known.doubts = true
		if m, _ = registryx.NewMould(p.r, defaultClass); m == nil {
			m, _ = registryx.NewMould(p.r, "Object") // every registry has it
		}
	}
	return m, err
}

// settable returns the member that a key means, if there is one that can be set.
func (p *Plugin) settable(k key) *registry.Member {
	if t := registryx.TypeNamed(p.r, k.component); t != nil && t.Has(k.member) {
		if m, err := t.Member(k.member); err == nil && m.Kind != registry.Method && !m.ReadOnly {
			return m
		}
	}
	return nil
}

func (p *Plugin) planOf(o *object) (*plan, error) {
	if o.plan != nil && o.plan.of == p.known && !o.plan.mould.Stale() {
		return o.plan, nil
	}
	mould, alien := p.mould(o.class)
	pl := &plan{of: p.known, mould: mould, alien: alien != nil}
	derived := math.MaxInt // the first layer whose fields a property may overwrite
	if p.hasInit(o.class) {
		derived = 0
	}
	for _, k := range slices.SortedFunc(maps.Keys(o.settings), key.compare) {
		s, t, m := o.settings[k], registryx.TypeNamed(p.r, k.component), p.settable(k)
		switch {
		case t != nil && s.value == (removed{}):
			mould.Remove(t)
		case t != nil && s.value == (present{}):
			mould.Add(t)
		case m == nil:
			if p.known.doubts = true; pl.unknown == nil {
				pl.unknown = map[key]any{}
			}
			pl.unknown[k] = s.value
		default:
			if path, ok := s.value.(string); ok && m.Type == reflect.TypeFor[ecs.Entity]() {
				s.value = scenefile.Ref(path)
			}
			mould.Add(t)
			if pl.late = append(pl.late, lateValue{s, m}); !registryx.Stored(m) {
				pl.derives, derived = true, min(derived, s.layer)
			} else if m.Kind == registry.Field {
				if err := mould.Set(m, thaw(s.value, nil)); err != nil {
					return nil, s.at.errorf("%s.%s: %w", t.Name, m.Name, err)
				}
			}
		}
	}
	pl.late = slices.DeleteFunc(pl.late, func(v lateValue) bool {
		return v.member.Kind == registry.Field && v.layer <= derived && !refers(v.value)
	})
	slices.SortStableFunc(pl.late, func(a, b lateValue) int { return cmp.Or(a.layer-b.layer, int(a.member.Kind)-int(b.member.Kind)) })
	if o.link.Source != "" {
		pl.more = append(pl.more, o.link)
	}
	if o.number != 0 {
		pl.more = append(pl.more, slot{int32(o.number), o.class})
	}
	o.plan = pl
	return pl, nil
}

func (p *Plugin) hasInit(class string) bool {
	for class != "" && p.known.blanks[class] != nil {
		c, err := p.r.Class(class)
		if err != nil || c.Init != nil || c.Base == "" {
			return c.Init != nil
		}
		class = p.blank(c.Base).class
	}
	return false
}

// check plans a tree and runs its components' checks, which load its assets.
func (p *Plugin) check(o *object) error {
	pl, err := p.planOf(o)
	if err != nil {
		return err
	}
	if pl.refusal != nil && !p.lenient() {
		return pl.refusal
	}
	for !pl.checked {
		t, err := pl.mould.Check()
		if pl.checked = err == nil; err != nil {
			at := o.at
			for _, k := range slices.SortedFunc(maps.Keys(o.settings), key.compare) {
				if m := p.settable(k); k.component == t.Name && (k.member == "" || m != nil && m.Type == assetType) {
					at = o.settings[k].at
				}
			}
			refusal := at.errorf("%s: %w", t.Name, err)
			if !p.lenient() || !p.withhold(o, pl, t, err) {
				return refusal
			}
			pl.refusal = cmp.Or(pl.refusal, refusal)
		}
	}
	for _, child := range o.children {
		if err := p.check(child); err != nil {
			return err
		}
	}
	return nil
}

// tell warns of what is unknown in an object.
func (p *Plugin) tell(o *object, pl *plan) {
	if pl.warned = true; pl.alien && !p.warned[o.class] {
		p.warned[o.class] = true
		_, err := registryx.NewMould(p.r, o.class)
		p.warn(o.at, o.class, err.Error())
	}
	for _, k := range slices.SortedFunc(maps.Keys(pl.unknown), key.compare) {
		at, subject := o.settings[k].at, k.component+"."+k.member
		known := registryx.TypeNamed(p.r, k.component) != nil
		if withheld := known && (k.member == "" || p.settable(k) != nil); !withheld && !p.warned[at.file+"\n"+subject] && (k.member == "" || known) {
			p.warn(at, subject, p.whyUnknown(o, k))
		}
	}
}

func (p *Plugin) whyUnknown(o *object, k key) string {
	t := registryx.TypeNamed(p.r, k.component)
	if t == nil {
		names := slices.Concat(scenefile.Keywords, slices.Collect(maps.Keys(p.known.shorthands[o.class])))
		for _, t := range p.r.Types() {
			names = append(names, t.Name)
		}
		return "there is no component or member " + quoted(k.component) + suggest.Hint(k.component, names)
	} else if _, err := t.Member(k.member); err != nil {
		return err.Error()
	}
	return k.component + "." + k.member + " cannot be set"
}

// baselineOf returns what saving would find in an untouched object. Members of
// components that it lacks are absent.
func (p *Plugin) baselineOf(o *object) (*plan, error) {
	pl, err := p.planOf(o)
	if err != nil || pl.baseline != nil {
		return pl, err
	}
	values := map[key]any{}
	for _, t := range pl.mould.Types() {
		values[key{component: t.Name}] = present{}
		for _, m := range p.stored(t) {
			values[key{t.Name, m.Name}] = freeze(pl.mould.Get(m.Member), m.narrow, nil)
		}
	}
	for _, v := range pl.late {
		if k := (key{v.member.Owner.Name, v.member.Name}); v.member.Kind == registry.Field {
			values[k] = withRefs(values[k], v.value)
		} else if registryx.Stored(v.member) {
			values[k] = v.value
		}
	}
	if pl.derives && pl.observed == nil {
		maps.Copy(values, p.rehearse(pl))
	}
	maps.Copy(values, pl.observed)
	maps.Copy(values, pl.unknown)
	pl.baseline = values
	return pl, nil
}

// rehearse returns what a plan's deriving properties make of its members, for an
// object that has not been made as it is: each instance overrides it, or came
// from a save. It tries them on a local entity, which the simulation cannot notice.
func (p *Plugin) rehearse(pl *plan) map[key]any {
	e := p.w.Spawn(ecs.Local{})
	defer p.w.Destroy(e)
	for _, t := range pl.mould.Types() {
		if slices.ContainsFunc(pl.late, func(v lateValue) bool { return v.member.Owner == t && !registryx.Stored(v.member) }) {
			fields := map[string]any{}
			for _, m := range p.stored(t) {
				if m.Kind == registry.Field {
					fields[m.Name] = pl.mould.Get(m.Member)
				}
			}
			_ = p.r.Add(e, t.Name, fields) // what fails is saved as an override, which loses nothing
		}
	}
	before := p.valuesOf(e, nil)
	for _, v := range pl.late {
		if p.w.Has(e, v.member.Owner.ID) {
			_ = v.member.Set(e, thaw(v.value, nil))
		}
	}
	after := p.valuesOf(e, nil)
	maps.DeleteFunc(after, func(k key, value any) bool { return reflect.DeepEqual(before[k], value) })
	return after
}

// storedMember is a member that scenes hold.
type storedMember struct {
	*registry.Member
	narrow bool // its fractions are all float32
}

func (p *Plugin) stored(t *registry.Type) []storedMember {
	members, ok := p.known.stored[t]
	if !ok {
		for _, m := range t.Members() {
			if registryx.Stored(m) && t.Name != linkName {
				members = append(members, storedMember{m, isNarrow(m.Type, 0)})
			}
		}
		p.known.stored[t] = members
	}
	return members
}
