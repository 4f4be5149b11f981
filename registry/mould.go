package registry

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
)

// mould is an object whose fields are converted and checked once, so that making
// it many times is cheap.
type mould struct {
	r     *Registry
	class *Class
	parts []mouldPart
	zeros []*Member // given as zero, which an observer may take for "the default"
}

type mouldPart struct {
	t      *Type
	value  reflect.Value
	boxed  any // as World.Spawn takes it
	sliced bool
}

// newMould returns a mould with the components of a class, at their defaults.
// Other packages know it as a registryx.Mould.
func (r *Registry) newMould(class string) (any, error) {
	c, err := r.class(class)
	if err != nil {
		return nil, err
	}
	m := &mould{r: r, class: c}
	for _, t := range c.types {
		m.Add(t)
	}
	return m, nil
}

func (m *mould) part(t *Type) *mouldPart {
	for i := range m.parts {
		if m.parts[i].t == t {
			return &m.parts[i]
		}
	}
	return nil
}

// Add adds a component at its default, unless it is there.
func (m *mould) Add(t *Type) {
	if m.part(t) == nil {
		v := t.copyOf(nil)
		m.parts = append(m.parts, mouldPart{t: t, value: v, boxed: ecs.Value{ID: t.ID, Data: v.Addr().Interface()}})
	}
}

// Remove takes a component away. Another that requires it brings it back.
func (m *mould) Remove(t *Type) {
	m.parts = slices.DeleteFunc(m.parts, func(p mouldPart) bool { return p.t == t })
}

// Types lists the components: those of the class, then the added ones.
func (m *mould) Types() []*Type {
	types := make([]*Type, len(m.parts))
	for i, p := range m.parts {
		types[i] = p.t
	}
	return types
}

// Set sets a field, and adds its component if need be.
func (m *mould) Set(member *Member, value any) error {
	if member.Kind != Field {
		return errors.New("is not a field")
	}
	m.Add(member.Owner)
	whole := m.part(member.Owner).value
	err := member.storeIn(whole, value, m.class.Local)
	if member.field.in(whole.Addr().UnsafePointer()).IsZero() {
		m.zeros = append(m.zeros, member)
	}
	return err
}

// Get returns the value of a member that is stored, as [Member.Get] would. If
// its component is not in the mould, that is its default.
func (m *mould) Get(member *Member) any {
	whole := member.Owner.initial
	if p := m.part(member.Owner); p != nil {
		whole = p.value
	}
	if member.Kind == Field {
		return export(member.field.in(whole.Addr().UnsafePointer()), 0)
	}
	if f, ok := member.hiddenField(); ok {
		return export(whole.FieldByIndex(f.Index), 0)
	}
	return nil
}

// stored reports whether a member is part of what describes an object: a field
// that can be set, or a property that guards a hidden field of its name and type.
func (m *Member) stored() bool {
	if m.ReadOnly || m.Kind != Property {
		return !m.ReadOnly && m.Kind == Field
	}
	_, ok := m.hiddenField()
	return ok
}

func (m *Member) hiddenField() (f reflect.StructField, ok bool) {
	if m.Owner == nil || m.Owner.typ == nil || m.Owner.typ.Kind() != reflect.Struct {
		return f, false
	}
	f, ok = m.Owner.typ.FieldByName(strings.ToUpper(m.Name[:1]) + m.Name[1:])
	return f, ok && f.Type == m.Type
}

// Check runs the components' checks, and returns the first that fails with its
// error. Call it after the last Set and before Cast.
func (m *mould) Check() (*Type, error) {
	for i := range m.parts {
		p := &m.parts[i]
		switch p.sliced = holdsLinks(p.t.typ); {
		case p.t.service != nil:
			return p.t, errors.New("belongs to one of the engine's services")
		case !m.class.Local && m.r.localOnly(p.t.ID):
			return p.t, errors.New("is for local objects; create one of its class")
		}
		if err := p.t.check(p.value); err != nil {
			return p.t, err
		}
	}
	return nil, nil
}

// Stale reports that one of the components has been defined anew, so that the
// mould must be made again.
func (m *mould) Stale() bool {
	return slices.ContainsFunc(m.parts, func(p mouldPart) bool { return p.value.Type() != p.t.typ })
}

// Cast makes an object with further components, given as to [ecs.World.Spawn].
// Without a name it needs no parent.
func (m *mould) Cast(parent ecs.Entity, name string, more ...any) (ecs.Entity, error) {
	r, w := m.r, m.r.world
	components := append(make([]any, 0, len(m.parts)+len(more)+2), more...)
	if name != "" {
		if parent = cmp.Or(parent, r.Root()); SafeName(name) != name {
			return ecs.Entity{}, fmt.Errorf("%q cannot be a name", name)
		}
		if err := r.checkVacant(ecs.Entity{}, edge{parent, name}); err != nil {
			return ecs.Entity{}, err
		}
		components = append(components, object{Name: name, Class: m.class.Name})
	}
	for _, p := range m.parts {
		if p.sliced {
			own := p.t.copyOf(p.value.Addr().UnsafePointer())
			relink(own, nil)
			p.boxed = ecs.Value{ID: p.t.ID, Data: own.Addr().Interface()}
		}
		components = append(components, p.boxed)
	}
	if m.class.Local || parent.IsLocal() {
		components = append(components, ecs.Local{})
	}
	e := w.Spawn(components...)
	for _, zero := range m.zeros {
		if p := w.Pointer(e, zero.Owner.ID); p != nil {
			zero.field.in(p).SetZero()
		}
	}
	err := w.SetParent(e, parent)
	if err == nil {
		err = r.initialise(m.class, e)
	}
	if err != nil {
		w.Destroy(e)
		return ecs.Entity{}, err
	}
	return e, nil
}

// Initialise runs the class's Init on an object that was made otherwise.
func (m *mould) Initialise(e ecs.Entity) error { return m.r.initialise(m.class, e) }

// onParts sets the function that is told of each object that has children as soon
// as it is created by its class's name, other than by a mould.
// The parts are the children of fresh, which is e unless setParts says otherwise.
func (r *Registry) onParts(note func(e, fresh ecs.Entity)) { r.noteParts = note }

// setParts says that e, were it created now, would have the children that fresh has.
// It is for a class whose children follow its members.
func (r *Registry) setParts(e, fresh ecs.Entity) {
	if r.noteParts != nil {
		r.noteParts(e, fresh)
	}
}

func (r *Registry) created(e ecs.Entity) {
	if r.noteParts != nil && !r.world.NextChild(e, ecs.Entity{}).IsZero() {
		r.noteParts(e, e)
	}
}

// namedType is [Registry.Type] with nil in place of an error.
func (r *Registry) namedType(name string) *Type { return r.typeNamed[name] }

// Child returns the child with a name, or the zero Entity.
func (r *Registry) Child(parent ecs.Entity, name string) ecs.Entity {
	return r.index[edge{parent, name}]
}
