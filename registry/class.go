package registry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
)

const (
	objectClass = "Object"
	// folderClass is that of the parents made on the way to a path, if it is
	// registered.
	folderClass = "Node"
)

// Class is a named set of components that can be created by that name.
type Class struct {
	Name, Doc  string
	Base       string   // a class whose components this one has too; may be empty
	Components []string // registered names
	Local      bool     // its objects are no part of the simulation; see [ecs.Local]
	// Init, if not nil, finishes each object that is created by the name of this
	// class or of one based on it, after the base's Init. An error undoes the
	// creation.
	Init func(e ecs.Entity) error

	types []*Type // its own, then its base's
}

// AddClass registers a class. It panics if the name is taken, or if the base or
// a component is not registered.
func (r *Registry) AddClass(c Class) {
	if r.classOf[c.Name] != nil || !isIdentifier(c.Name) {
		panic(fmt.Sprintf("registry: the class name %q is taken or malformed; choose another", c.Name))
	}
	c.types = nil
	for _, name := range c.Components {
		t, err := r.Type(name)
		if err != nil {
			panic(fmt.Sprintf("registry: class %s: %v", c.Name, err))
		}
		c.types = append(c.types, t)
	}
	if c.Base != "" {
		base, err := r.class(c.Base)
		if err != nil {
			panic(fmt.Sprintf("registry: class %s: %v", c.Name, err))
		}
		c.Base, c.Local = base.Name, c.Local || base.Local
		for _, t := range base.types {
			if !c.has(t) {
				c.types = append(c.types, t)
			}
		}
	}
	r.classes, r.classOf[c.Name] = append(r.classes, &c), &c
}

// AliasClass gives a class other names, which work in any letter case.
func (r *Registry) AliasClass(class string, aliases ...string) {
	c, err := r.class(class)
	if err != nil {
		panic("registry: " + err.Error())
	}
	for _, alias := range aliases {
		if other := r.classAka[strings.ToLower(alias)]; other != nil && other != c {
			panic(fmt.Sprintf("registry: %q is an alias of %s already", alias, other.Name))
		}
		r.classAka[strings.ToLower(alias)] = c
	}
}

// Class returns the class with a name or an alias, in any letter case.
func (r *Registry) Class(name string) (Class, error) {
	c, err := r.class(name)
	if err != nil {
		i := slices.IndexFunc(r.classes, func(c *Class) bool { return strings.EqualFold(c.Name, name) })
		if i < 0 {
			return Class{}, err
		}
		c = r.classes[i]
	}
	return *c, nil
}

// IsA reports whether e is of a class, or of one that is based on it. Every
// class is based on Object.
func (r *Registry) IsA(e ecs.Entity, class string) (bool, error) {
	wanted, err := r.Class(class)
	if err = cmp.Or(r.checkAlive(e), err); err != nil {
		return false, err
	}
	name := r.ClassOf(e).Name
	for name != "" && name != wanted.Name {
		name = r.classOf[name].Base
	}
	return name != "" || wanted.Name == objectClass, nil
}

func (r *Registry) initialise(c *Class, e ecs.Entity) (err error) {
	if c.Base != "" {
		err = r.initialise(r.classOf[c.Base], e)
	}
	if err == nil && c.Init != nil {
		if err = c.Init(e); err != nil {
			err = fmt.Errorf("%s: %w", r.Describe(e), err)
		}
	}
	return err
}

// Classes lists the classes in the order of registration.
func (r *Registry) Classes() (classes []Class) {
	for _, c := range r.classes {
		classes = append(classes, *c)
	}
	return classes
}

// addClassHint adds a function that is asked about a name that is no class's. It
// returns how to make what that name may mean, or "".
func (r *Registry) addClassHint(hint func(name string) string) {
	r.classHints = append(r.classHints, hint)
}

func (r *Registry) class(name string) (*Class, error) {
	if c := cmp.Or(r.classOf[name], r.classAka[strings.ToLower(name)]); c != nil {
		return c, nil
	}
	if r.typeNamed[name] != nil {
		return nil, fmt.Errorf("%s is a component, not a class; create a %s and add it", name, r.folder().Name)
	}
	for _, ask := range r.classHints {
		if hint := ask(name); hint != "" {
			return nil, fmt.Errorf("there is no class %q; %s", name, hint)
		}
	}
	return nil, fmt.Errorf("there is no class %q%s", name, suggest.Hint(name, slices.AppendSeq(slices.Collect(maps.Keys(r.classOf)), maps.Keys(r.classAka))))
}

func (r *Registry) folder() *Class {
	if c := r.classOf[folderClass]; c != nil {
		return c
	}
	return r.classOf[objectClass]
}

func (c Class) has(t *Type) bool { return slices.Contains(c.types, t) }

// ClassOf returns the class that e was created as. For an entity without a
// name, that is the class with the most components, all of which it has.
func (r *Registry) ClassOf(e ecs.Entity) Class {
	if o := r.objects.Read(e); o != nil && r.classOf[o.Class] != nil {
		return *r.classOf[o.Class]
	}
	return *r.inferClass(e)
}

func (r *Registry) inferClass(e ecs.Entity) *Class {
	best := r.classes[0]
	for _, c := range r.classes {
		if len(c.types) > len(best.types) && !slices.ContainsFunc(c.types, func(t *Type) bool { return !r.world.Has(e, t.ID) }) {
			best = c
		}
	}
	return best
}

// Has reports whether the component has a member with a name or an alias.
func (t *Type) Has(member string) bool { return t.named[member] != nil }

// EveryObject returns the builder of [Registry.Common], whose methods and
// properties every entity has.
func EveryObject(r *Registry) Builder[struct{}] { return Builder[struct{}]{r.common} }
