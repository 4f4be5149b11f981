package registry

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
)

// Type is a registered component. Do not change its fields.
type Type struct {
	Name, Doc string
	ID        ecs.ID

	r        *Registry
	typ      reflect.Type
	initial  reflect.Value // what creation by name starts from
	edited   reflect.Value // room for the copy that Edit makes
	members  []*Member
	named    map[string]*Member
	checks   []func(unsafe.Pointer) error
	service  *service
	defined  bool // by Registry.Define
	signals  []Signal
	commands []Command // made on first use
}

// Members lists the component's fields, properties and methods.
func (t *Type) Members() []*Member { return slices.Clone(t.members) }

// IsService reports whether the component is a service's, which no other object can be given.
func (t *Type) IsService() bool { return t.service != nil }

// Member returns the member with a name. Its error does not name an object.
func (t *Type) Member(name string) (*Member, error) {
	if m := t.named[name]; m != nil {
		return m, nil
	}
	var names []string
	for _, m := range t.members {
		names = append(names, m.Name)
	}
	return nil, fmt.Errorf("%s has no property %q%s", t.Name, name, suggest.Hint(name, names))
}

func (r *Registry) addType(name string, id ecs.ID) *Type {
	typ := r.world.Info(id).Type
	t := &Type{Name: name, ID: id, r: r, typ: typ, initial: reflect.New(typ).Elem(), named: map[string]*Member{}}
	r.types, r.typeNamed[name], r.typeOf[id] = append(r.types, t), t, t
	if typ.Kind() == reflect.Struct {
		for _, f := range fieldsOf(typ) {
			t.add(t.fieldMember(f))
			for _, alias := range f.aliases {
				t.alias(alias, f.name)
			}
		}
	}
	return t
}

func (t *Type) fieldMember(f field) *Member {
	return &Member{
		Name: f.name, Doc: f.doc, Kind: Field, Owner: t, Type: f.typ, ReadOnly: f.readOnly,
		Min: f.limits.min, Max: f.limits.max, r: t.r, field: f, numbers: numbersOf(f.typ),
	}
}

func (t *Type) has(e ecs.Entity) bool {
	if t == t.r.common {
		return t.r.world.Alive(e)
	}
	return t.r.world.Has(e, t.ID)
}

func (t *Type) add(m *Member) {
	t.index(m.Name, m)
	t.members = append(t.members, m)
}

func (t *Type) mustHave(name string) *Member {
	m, err := t.Member(name)
	if err != nil {
		panic("registry: " + err.Error())
	}
	return m
}

func (t *Type) alias(alias, name string) {
	m := t.mustHave(name)
	t.index(alias, m)
	m.Aliases = append(m.Aliases, alias)
}

func (t *Type) index(name string, m *Member) {
	if t.named[name] != nil {
		panic(fmt.Sprintf("registry: %s has two members named %q; rename or hide one", t.Name, name))
	}
	if t.named[name], t.commands = m, nil; t != t.r.common {
		t.r.aliases[name] = append(t.r.aliases[name], m)
	}
}

// copyOf returns a copy of the value at p, or of the initial one if p is nil,
// to be changed and checked before it replaces anything.
func (t *Type) copyOf(p unsafe.Pointer) reflect.Value {
	v := reflect.New(t.typ).Elem()
	if p != nil {
		v.Set(reflect.NewAt(t.typ, p).Elem())
	} else {
		v.Set(t.initial)
		relink(v, nil)
	}
	return v
}

func (t *Type) check(v reflect.Value) error {
	for _, check := range t.checks {
		if err := check(v.Addr().UnsafePointer()); err != nil {
			return err
		}
	}
	return nil
}

// Builder adds to the registration of component T.
type Builder[T any] struct{ t *Type }

// Component registers T under its Go name, with its exported fields. It panics
// if T is saved but cannot be; see package snapshot. Called again, it returns
// the same registration.
func Component[T any](r *Registry) Builder[T] { return ComponentAs[T](r, reflect.TypeFor[T]().Name()) }

// ComponentAs is [Component] under another name.
func ComponentAs[T any](r *Registry, name string) Builder[T] {
	id := ecs.IDOf[T](r.world)
	if t := r.typeOf[id]; t != nil {
		return Builder[T]{t}
	}
	if err := r.checkTypeName(name); err != nil {
		panic(fmt.Sprintf("registry: %v; give %v another with ComponentAs", err, reflect.TypeFor[T]()))
	}
	if err := r.snapshots.Check(id); err != nil {
		panic("registry: " + err.Error())
	}
	return Builder[T]{r.addType(name, id)}
}

func (r *Registry) checkTypeName(name string) error {
	switch {
	case !isIdentifier(name):
		return fmt.Errorf("%q cannot name a component: use letters, digits and underscores", name)
	case r.typeNamed[name] != nil:
		return fmt.Errorf("the component name %q is taken", name)
	}
	return nil
}

// Doc says what the component is for.
func (b Builder[T]) Doc(doc string) Builder[T] {
	if b.t.Doc = doc; b.t.service != nil {
		b.t.r.classOf[b.t.Name].Doc = doc
	}
	return b
}

// Default sets the value that the component starts from when it is created by
// name.
func (b Builder[T]) Default(value T) Builder[T] {
	b.t.initial.Set(reflect.ValueOf(value))
	return b
}

// Check adds a test that a new or changed value must pass before it is stored
// by name. This is the place to load the files that the value names.
func (b Builder[T]) Check(check func(*T) error) Builder[T] {
	b.t.checks = append(b.t.checks, func(p unsafe.Pointer) error { return check((*T)(p)) })
	return b
}

// Method adds a method. The signature is its name and those of its parameters,
// such as "play(clip, speed?)". One marked "?" may be left out, and is then
// zero; make it a pointer to tell that from a given zero. A variadic one is
// written "...args". fn takes an
// [ecs.Entity] that has the component, then the parameters, and returns
// nothing, a value, an error or both.
func (b Builder[T]) Method(signature, doc string, fn any) Builder[T] {
	b.t.add(newMethod(b.t.r, b.t, signature, doc, fn))
	return b
}

// Property adds a member that reads and writes like a field. get is a
// func(ecs.Entity) V. set is nil, or a func(ecs.Entity, V) that may return an
// error.
func (b Builder[T]) Property(name, doc string, get, set any) Builder[T] {
	b.t.add(newProperty(b.t.r, b.t, name, doc, get, set))
	return b
}

// Effects marks methods that change their object although they return a value,
// so that a frame's scripts cannot call them on the simulation.
func (b Builder[T]) Effects(methods ...string) Builder[T] {
	for _, name := range methods {
		b.t.mustHave(name).Effect = true
	}
	return b
}

// Simulated marks a service's methods and properties that change the simulation,
// although the service is local, so that a frame's scripts cannot call or set them.
// It comes before [Builder.Module].
func (b Builder[T]) Simulated(members ...string) Builder[T] {
	for _, name := range members {
		b.t.mustHave(name).Simulated = true
	}
	return b
}

// Lasting marks methods that start something in game time, and whose [Future]
// only tells of its end. The console does not wait for those.
func (b Builder[T]) Lasting(methods ...string) Builder[T] {
	for _, name := range methods {
		b.t.mustHave(name).Lasting = true
	}
	return b
}

// Alias gives a member another name.
func (b Builder[T]) Alias(alias, member string) Builder[T] {
	b.t.alias(alias, member)
	return b
}

// Class adds a class with the component's name and documentation, whose
// objects have the components of the base class and this one.
func (b Builder[T]) Class(base string) Builder[T] {
	b.t.r.AddClass(Class{Name: b.t.Name, Doc: b.t.Doc, Base: base, Components: []string{b.t.Name}})
	return b
}
